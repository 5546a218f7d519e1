//! A browser's default guards and nothing else, for `lowerkit/auto`, whose engine must be small.

use crate::collections::Span;
use crate::error::{Fault, Lines, Locator};
use crate::format::source::{Draft, Tools};
use crate::format::{self, Request, Wanted};
use crate::ir::Kinds;
use crate::options::Options;
use alloc::{borrow::Cow, string::String, vec::Vec};

pub struct Guarded<'a> {
    /// Borrowed from the source if there was nothing to lower.
    pub code: Cow<'a, str>,
    pub warnings: Vec<String>,
}

/// The shader, or the message of an error.
pub type Outcome<'a> = Result<Guarded<'a>, String>;

/// A shader that needs a type to be emulated is an error.
pub fn wgsl<'a>(source: &'a str, filename: Option<&str>, has_f16: bool) -> Outcome<'a> {
    let lacking = Kinds::F64 | Kinds::I64 | if has_f16 { Kinds::empty() } else { Kinds::F16 };
    guard(source, filename, Lines::Wgsl, &Options::default(), &|request| {
        format::wgsl::guard_only(source, request, lacking)
    })
}

/// The source is the very text that the driver gets.
#[cfg(feature = "glsl")]
pub fn glsl<'a>(source: &'a str, filename: Option<&str>) -> Outcome<'a> {
    let options = &Options { finished: Some(true), ..Options::default() };
    guard(source, filename, Lines::Glsl, options, &|request| format::glsl::guard(source, request))
}

fn guard<'a>(
    source: &'a str,
    filename: Option<&str>,
    lines: Lines,
    options: &Options,
    read: &dyn Fn(&Request) -> Result<Draft<'a>, Fault<Span>>,
) -> Outcome<'a> {
    format::check_input_size(source.len()).map_err(|error| error.message)?;
    let mut locator = Locator::new(source, lines);
    let mut describe = |fault: Fault<Span>| fault.render_briefly(&mut locator, filename).message;
    let request = Request { options, observer: None, wanted: Wanted::Code, tools: &Tools::GUARDS };
    let draft = read(&request).map_err(&mut describe)?;
    Ok(Guarded { warnings: draft.warnings().map(describe).collect(), code: draft.code })
}
