//! GLSL ES, edited in place: each call at risk goes to a helper, which is printed before the code.
//! The steps are `preprocess`, `outline`, `uses`, `edit` and `prelude`.

mod edit;
mod lex;
mod outline;
mod prelude;
mod preprocess;
pub(super) mod spelling;
mod uses;
mod words;

use super::source::{Changes, Draft, Helpers, LanguageTable, Rewriter, prefix, with_target};
use super::{Lowered, Request, identify};
use crate::collections::Span;
use crate::error::{Code, Diagnostic, Fault, Lines, Locator};
use crate::ir::{Language, Op, Symbols, Type};
use crate::options::{Options, Target};
use crate::target::{ModuleTarget, Profile};
use alloc::{string::String, vec::Vec};
use outline::{Outline, outline};
use prelude::Prelude;
use preprocess::{Version, preprocess};
use words::{BUILT_INS, Form};

type Outcome<T = ()> = Result<T, Fault<Span>>;

pub(crate) fn lower_request<'a>(
    input: &'a [u8],
    request: &Request,
) -> Result<Lowered<'a>, Diagnostic> {
    let options = &with_target(request, &[Target::WebGl, Target::Generic], "GLSL")?;
    let filename = options.filename.as_deref();
    let source = super::as_text(input, Lines::Glsl, filename)?;
    // Our reader passes over what it does not know, and so over most of another language.
    if options.finished.is_none() {
        identify::refuse_other_than_glsl(input)?;
    }
    match guard(source, &Request { options, ..*request }) {
        Ok(draft) => Ok(draft.finish(Lines::Glsl, request)),
        Err(fault) if fault.0.0 == Code::InvalidOption => {
            Err(Diagnostic::new(fault.0.0, fault.0.2))
        }
        Err(fault) => Err(fault.render_by(&mut Locator::new(source, Lines::Glsl), filename)),
    }
}

/// What ES 3.00 is lowered for.
pub(crate) fn profile(options: &Options) -> Result<Profile<'_>, Diagnostic> {
    let restrict = |legality: &mut _| spelling::ES_300.restrict(legality, &|_| false);
    let module = ModuleTarget { language: Language::Glsl, ..ModuleTarget::default() };
    Profile::new(options, ModuleTarget { restrict: Some(&restrict), ..module })
}

/// Whether a helper can stand in for the operation.
pub(crate) fn can_occur(op: Op, ty: Type) -> bool {
    let is_built_in = BUILT_INS.iter().any(|it| it.op == op && it.form != Form::Other);
    ty == Type::F32 && (is_built_in || op == Op::IsNotNan)
}

pub(crate) fn guard<'a>(source: &'a str, request: &Request) -> Outcome<Draft<'a>> {
    let (outline, unlikely) = read(source, request.finished)?;
    let mut draft = Draft::new(source);
    draft.apply(redirect(&outline, &unlikely, request))?;
    Ok(draft)
}

/// Where it is not said whether the text is finished, the edits must hold whatever the app defines.
/// Yet a text that looks finished most likely is, so this also gives what would then be dead.
fn read(source: &str, is_finished: Option<bool>) -> Outcome<(Outline<'_>, Vec<Span>)> {
    let read_as = |is_finished| outline(preprocess(source, is_finished)?);
    let open = match is_finished {
        Some(is_finished) => return Ok((read_as(is_finished)?, Vec::new())),
        None => read_as(false),
    };
    match open {
        Ok(open) if open.file.looks_finished() && open.file.branches.len() > 1 => {
            let unlikely = preprocess(source, true).map(|it| it.dead);
            Ok((open, unlikely.unwrap_or_default()))
        }
        Ok(open) => Ok((open, Vec::new())),
        // A branch that is never taken may hold anything.
        Err(fault) if fault.0.0 == Code::Syntax => Ok((read_as(true)?, Vec::new())),
        Err(fault) => Err(fault),
    }
}

fn redirect(outline: &Outline, unlikely: &[Span], request: &Request) -> Outcome<Changes> {
    let prefix = prefix_of(outline);
    let language =
        if outline.file.version == Version::Es100 { &spelling::ES_100 } else { &spelling::ES_300 };
    let helpers = helpers(language, outline, request, &prefix)?;
    let mut prelude = Prelude::new(outline, &prefix);
    let uses = uses::find(outline, &helpers, prelude.place.first_token, unlikely)?;
    let mut rewriter = Rewriter::new(helpers, Language::Glsl, Symbols::default());
    edit::redirect_all(outline, &uses, &mut prelude, &mut rewriter)?;
    prelude.finish(rewriter, request)
}

/// Only a wrong option is an error.
fn helpers<'a>(
    language: &'static LanguageTable,
    outline: &Outline,
    request: &Request<'a>,
    prefix: &str,
) -> Outcome<Helpers<'a>> {
    // They come before the source's declarations, which thus hide nothing from them.
    let mut helpers = Helpers::new(language, request, prefix, &|_| false)
        .map_err(|error| Fault::new(Code::InvalidOption, Span::default(), error.message))?;
    if outline.has_coarse_floats {
        helpers.expect_coarse_floats();
    }
    Ok(helpers)
}

/// Two files that share it share their helpers, so it depends on all of the code.
fn prefix_of(Outline { file, .. }: &Outline) -> String {
    let bodies = file.macros.all.iter().filter_map(|it| it.body.as_ref()).flatten();
    let source = file.source.as_bytes();
    prefix(file.source, file.tokens.iter().chain(bodies).map(|it| &source[it.span.range()]))
}
