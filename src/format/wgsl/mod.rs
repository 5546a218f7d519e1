//! WGSL, edited in place: each call at risk goes to a helper, which is printed after the source.
//! The steps are `lex`, `parse`, `resolve`, `sites` and `edit`. Then `half` may take f16 out.

mod edit;
mod half;
mod hidden;
mod lex;
mod parse;
mod resolve;
mod sites;
pub(super) mod spelling;
#[cfg(test)]
mod tests;

use super::source::{Helpers, Rewriter, prefix};
use super::{Lowered, Request, identify};
use crate::collections::Span;
use crate::error::{Code, Diagnostic, Fault, Lines, Locator};
use crate::ir::{Kinds, Language};
use crate::options::{Options, Pass, Target};
use alloc::{borrow::Cow, format, string::String};
use edit::Editor;
use lex::Lexed;

pub(crate) fn lower_request<'a>(
    input: &'a [u8],
    request: &Request,
) -> Result<Lowered<'a>, Diagnostic> {
    let options = &with_target(request)?;
    let filename = options.filename.as_deref();
    let source = super::as_text(input, Lines::Wgsl, filename)?;
    let render = |fault: Fault<Span>| {
        let error = fault.render_by(&mut Locator::new(source, Lines::Wgsl), filename);
        identify::explain(error, input, identify::WGSL)
    };
    let mut lexed = lex::lex(source).map_err(render)?;
    let tree = parse::parse(&mut lexed).map_err(render)?;
    let module = resolve::resolve(&lexed, &tree);

    let first_half = match options.lacking_types().contains(Kinds::F16) {
        true => half::first_use(&module).map_err(render)?,
        false => None,
    };
    let request = &Request { options, ..*request };
    let (prefix, hides) = (prefix_of(&lexed), |name: &str| hidden::hides(&module, name));
    let helpers = Helpers::new(&spelling::WGSL, request, &prefix, &hides)?;
    let mut rewriter = Rewriter::new(helpers, Language::Wgsl);
    let sites = sites::find(&module, &mut rewriter.helpers);
    Editor::new(&module, &prefix, &mut rewriter).redirect_all(&sites).map_err(render)?;
    let mut lowered = rewriter.finish(source, Lines::Wgsl, filename).map_err(render)?;
    if let Some(first_half) = first_half {
        let emulated = match &lowered.code {
            Cow::Borrowed(_) => half::emulate(&module, &prefix, request),
            Cow::Owned(guarded) => emulate_guarded(guarded, request)
                .map_err(|fault| (rewriter.edits.origin(fault.0.1, source), fault))
                .map_err(|(origin, fault)| fault.at(origin.unwrap_or(first_half))),
        };
        lowered.code = Cow::Owned(emulated.map_err(render)?);
        lowered.records.push(half::record(first_half, &mut lowered.symbols));
    }
    Ok(lowered)
}

/// The guards have been placed by what f16 means, and their helpers may use it too.
fn emulate_guarded(guarded: &str, request: &Request) -> Result<String, Fault<Span>> {
    let mut lexed = lex::lex(guarded)?;
    let tree = parse::parse(&mut lexed)?;
    half::emulate(&resolve::resolve(&lexed, &tree), &prefix_of(&lexed), request)
}

fn prefix_of(lexed: &Lexed) -> String {
    prefix(lexed.source, (0..lexed.words.len()).map(|word| lexed.words.get(word)))
}

/// The same options, with `webgpu` as the default target.
fn with_target(options: &Options) -> Result<Options, Diagnostic> {
    let target = options.target.unwrap_or(Target::WebGpu);
    let is_for_llvm = !matches!(target, Target::WebGpu | Target::Vulkan | Target::Generic);
    let mut passes = options.passes.iter().flatten();
    let pass = passes.find(|pass| !matches!(pass, Pass::Legalize | Pass::Verify));
    match is_for_llvm.then(|| target.as_str()).or(pass.map(|pass| pass.as_str())) {
        Some(name) => {
            Err(Diagnostic::new(Code::InvalidOption, format!("'{name}' does not apply to WGSL")))
        }
        None => Ok(Options { target: Some(target), ..options.clone() }),
    }
}
