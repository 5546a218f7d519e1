//! WGSL, edited in place: each call at risk goes to a helper, which is printed after the source.
//! The steps are `lex`, `parse`, `resolve`, `sites` and `edit`.

mod edit;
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
use crate::ir::Language;
use crate::options::{Options, Pass, Target};
use alloc::format;
use edit::Editor;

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

    let prefix = prefix(source, (0..lexed.words.len()).map(|word| lexed.words.get(word)));
    let hides = |name: &str| hidden::hides(&module, name);
    let helpers = Helpers::new(&spelling::WGSL, &Request { options, ..*request }, &prefix, &hides)?;
    let mut rewriter = Rewriter::new(helpers, Language::Wgsl);
    let sites = sites::find(&module, &mut rewriter.helpers);
    Editor::new(&module, &prefix, &mut rewriter).redirect_all(&sites).map_err(render)?;
    rewriter.finish(source, Lines::Wgsl, filename).map_err(render)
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
