//! WGSL, edited in place: each call at risk goes to a helper, which is built in the IR, lowered by
//! the same rules as any other format's code, and printed after the source.

mod declarations;
mod edit;
mod limits;
mod read;
pub(super) mod spelling;
mod tokens;
mod view;

use super::source::Helpers;
use super::{MAX_OUTPUT_BYTES, MAX_WARNINGS, identify};
use crate::error::{Code, Diagnostic, Span};
use crate::format::{Lowered, Record, Request};
use crate::ir::{Fault, Language, Value};
use crate::options::{Options, Pass, Target};
use crate::pass::Applied;
use alloc::{borrow::Cow, format, vec::Vec};
use edit::Editor;
use read::Site;

pub(crate) fn lower_request<'a>(
    input: &'a [u8],
    request: &Request,
) -> Result<Lowered<'a>, Diagnostic> {
    let options = &with_target(request)?;
    let filename = options.filename.as_deref();
    let text = super::as_text(input, filename)?;
    let render =
        |fault: Fault<Span>| identify::explain(fault.render(text, filename), input, identify::WGSL);
    let tokens = tokens::tokenize(text, limits::MAX_TOKENS + 1);
    limits::check(&tokens).map_err(render)?;
    let editor = Editor::new(text, &tokens);
    let declared = editor.declared.clone();
    let hides = |name: &str| declared.iter().any(|token| token.text == name);
    let request = Request { options, ..*request };
    let helpers = Helpers::new(&spelling::WGSL, &request, &editor.prefix, &hides)?;
    lower_text(editor, helpers, filename).map_err(render)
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

fn lower_text<'a>(
    mut editor: Editor<'a, '_>,
    mut helpers: Helpers,
    filename: Option<&str>,
) -> Result<Lowered<'a>, Fault<Span>> {
    let (text, tokens) = (editor.source, editor.tokens);
    let parsed = read::parse(text, tokens, &|name| editor.hides(name))?;
    let (mut calls, mut records) = (Vec::new(), Vec::new());
    let sites = read::sites(&parsed, tokens, &|op, ty| helpers.is_wanted(op, ty))?;
    for site in &sites {
        let span = tokens[site.pivot].span;
        let Some(caller) = site.function else {
            helpers.warnings.push(left_in_override(site, span));
            continue;
        };
        let function = helpers.symbols().intern(caller);
        if let Some(helper) = helpers.get(&site.operation, span)? {
            let (op, ty, rule) = (site.operation.op, helper.ty, helper.rule);
            let applied = Applied { instruction: Value::NONE, op, ty, rule };
            let source_name = op.name_in(Language::Wgsl, ty);
            records.push(Record { applied, source_name, function, span });
            calls.push((site, helper.name.clone()));
        }
    }
    let mut code = Cow::Borrowed(text);
    if !calls.is_empty() {
        editor.appendix += helpers.text();
        editor
            .uncover_built_ins(&calls, &helpers, &|name| read::is_public(&parsed.module, name))?;
        calls.iter().for_each(|(site, name)| editor.redirect(site, name, &mut helpers));
        code = Cow::Owned(editor.finish());
        if code.len() > MAX_OUTPUT_BYTES {
            return Err(limits::past(&tokens[0], MAX_OUTPUT_BYTES >> 20, "MiB of output"));
        }
    }
    let warnings = helpers.warnings.drain(..).take(MAX_WARNINGS);
    let warnings = warnings.map(|fault| fault.render(text, filename)).collect();
    Ok(Lowered {
        code,
        warnings,
        input: text,
        records,
        symbols: core::mem::take(helpers.symbols()),
    })
}

fn left_in_override(site: &Site, span: Span) -> Fault<Span> {
    let name = site.operation.op.name_in(Language::Wgsl, site.operation.result.ty);
    let message = format!("{name} is left as it is: an override expression cannot call a helper");
    Fault::new(Code::Imprecise, span, message)
}
