//! WGSL, edited in place: each call at risk goes to a helper, which is printed after the source.
//! The guards' steps are `lex`, `parse`, `resolve`, `sites` and `edit`. Before them `wide` may take
//! the 64-bit types out, and after them `half` may take out f16.

mod edit;
mod enable;
mod half;
mod hidden;
mod lex;
mod parse;
mod patches;
mod resolve;
mod sites;
pub(super) mod spelling;
#[cfg(test)]
mod tests;
mod walk;
mod wide;

use super::source::{Changes, Draft, Helpers, Rewriter, prefix, with_target};
use super::{Lowered, Request, identify};
use crate::collections::Span;
use crate::error::{Code, Diagnostic, Fault, Lines, Locator};
use crate::ir::{Kinds, Language, Symbols};
use crate::options::Target;
use alloc::{borrow::Cow, string::String};
use edit::Editor;
use lex::Lexed;
use resolve::Module;

type Outcome<T = ()> = Result<T, Fault<Span>>;

/// It is given the symbols of the earlier steps.
type Step = fn(&Module, &Request, Symbols) -> Outcome<Changes>;

pub(crate) fn lower_request<'a>(
    input: &'a [u8],
    request: &Request,
) -> Result<Lowered<'a>, Diagnostic> {
    let options =
        &with_target(request, &[Target::WebGpu, Target::Vulkan, Target::Generic], "WGSL")?;
    let filename = options.filename.as_deref();
    let source = super::as_text(input, Lines::Wgsl, filename)?;
    match take_steps(source, &Request { options, ..*request }) {
        Ok(draft) => Ok(draft.finish(Lines::Wgsl, request)),
        Err(fault) if fault.0.0 == Code::InvalidOption => {
            Err(Diagnostic::new(fault.0.0, fault.0.2))
        }
        Err(fault) => {
            let error = fault.render_by(&mut Locator::new(source, Lines::Wgsl), filename);
            Err(identify::explain(error, input, identify::WGSL))
        }
    }
}

/// The guards alone. A source that uses one of the `lacking` types is refused.
pub(crate) fn guard_only<'a>(
    source: &'a str,
    request: &Request,
    lacking: Kinds,
) -> Outcome<Draft<'a>> {
    let mut lexed = lex::lex(source)?;
    let tree = parse::parse(&mut lexed)?;
    let module = &resolve::resolve(&lexed, &tree);
    let first_half = if lacking.contains(Kinds::F16) { half::first_use(module)? } else { None };
    let [first_double, first_long] = wide::first_uses(module, lacking);
    if let Some(span) = first_half.or(first_double).or(first_long) {
        let message = "this type needs `lowerGpu`, from 'lowerkit/wgsl', which can emulate it";
        return Err(Fault::new(Code::Unsupported, span, message.into()));
    }
    let mut draft = Draft::new(source);
    draft.apply(guard(module, request, Symbols::default()))?;
    Ok(draft)
}

fn take_steps<'a>(source: &'a str, request: &Request) -> Outcome<Draft<'a>> {
    let mut lexed = lex::lex(source)?;
    let tree = parse::parse(&mut lexed)?;
    let (module, lacking) = (&resolve::resolve(&lexed, &tree), request.lacking_types());
    let first_half = if lacking.contains(Kinds::F16) { half::first_use(module)? } else { None };
    let first_wide = wide::first_uses(module, lacking);

    let mut draft = Draft::new(source);
    if first_wide != [None; 2] && walk::first_unfinished(module).is_some() {
        let options = &wide::leave(&mut draft, first_wide, request);
        take_step(guard, &mut draft, module, &Request { options, ..*request })?;
        return Ok(draft);
    }
    if first_wide != [None; 2] {
        take_step(wide::emulate, &mut draft, module, request)?;
        wide::record(&mut draft, first_wide);
    }
    take_step(guard, &mut draft, module, request)?;
    // The guards have been placed by what f16 means, and any helper may use it too.
    if let Some(first_half) = first_half {
        half::record(&mut draft, first_half);
        take_step(half::emulate, &mut draft, module, request)?;
    }
    Ok(draft)
}

/// `first` is the source's module, which serves until some step has changed the text.
fn take_step(step: Step, draft: &mut Draft, first: &Module, request: &Request) -> Outcome {
    let symbols = core::mem::take(&mut draft.symbols);
    let outcome = match &draft.code {
        Cow::Borrowed(_) => step(first, request, symbols),
        Cow::Owned(code) => lex::lex(code).and_then(|mut lexed| {
            let tree = parse::parse(&mut lexed)?;
            step(&resolve::resolve(&lexed, &tree), request, symbols)
        }),
    };
    draft.apply(outcome)
}

fn guard(module: &Module, request: &Request, symbols: Symbols) -> Outcome<Changes> {
    let (prefix, hides) = (prefix_of(module.lexed), |name: &str| hidden::hides(module, name));
    let mut rewriter = Rewriter::new(helpers(request, &prefix, &hides)?, Language::Wgsl, symbols);
    let sites = sites::find(module, &mut rewriter.helpers);
    Editor::new(module, &prefix, &mut rewriter).redirect_all(&sites)?;
    rewriter.finish(module.lexed.source)
}

/// Only a wrong option is an error.
fn helpers<'a>(
    request: &Request<'a>,
    prefix: &str,
    hides: &'a dyn Fn(&str) -> bool,
) -> Outcome<Helpers<'a>> {
    Helpers::new(&spelling::WGSL, request, prefix, hides)
        .map_err(|error| Fault::new(Code::InvalidOption, Span::default(), error.message))
}

fn prefix_of(lexed: &Lexed) -> String {
    prefix(lexed.source, (0..lexed.words.len()).map(|word| lexed.words.get(word)))
}
