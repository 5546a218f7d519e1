//! Errors and warnings, and their places in the input.

mod frame;
mod lines;
mod source;

pub use lines::{Lines, Locator};
pub use source::{Source, Sources};

pub use crate::collections::Span;

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::fmt;
use frame::frame;

/// What kind of thing went wrong. The strings are stable.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Code {
    /// An unknown option or value.
    InvalidOption,
    /// Neither the options nor the module name a target.
    NoTarget,
    /// The input is not in a format that lowerkit reads.
    InvalidInput,
    Syntax,
    /// The input parses, but breaks a rule of the IR.
    InvalidIr,
    /// The target cannot have an operation, and no rule lowers it. As a warning: it was left as it is.
    Unsupported,
    /// The input or output is past a stated limit.
    Limit,
    /// `evaluate` was given an unknown function, or arguments that do not fit it.
    InvalidArgument,
    /// The function that `evaluate` ran has undefined behaviour.
    Trap,
    /// A warning: an operation was left to the target, which may miss the `precise` bound.
    Imprecise,
    /// A warning: an operation was left as it is, since the file does not settle its type.
    UnknownType,
}

impl Code {
    pub fn as_str(self) -> &'static str {
        match self {
            Code::InvalidOption => "invalid-option",
            Code::NoTarget => "no-target",
            Code::InvalidInput => "invalid-input",
            Code::Syntax => "syntax",
            Code::InvalidIr => "invalid-ir",
            Code::Unsupported => "unsupported",
            Code::Limit => "limit",
            Code::InvalidArgument => "invalid-argument",
            Code::Trap => "trap",
            Code::Imprecise => "imprecise",
            Code::UnknownType => "unknown-type",
        }
    }
}

/// A stretch of the input. In SPIR-V its line and column are 0: see [`Place::word`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Place {
    /// From 1.
    pub line: u32,
    /// From 1, in UTF-16 units, as editors count.
    pub column: u32,
    /// In UTF-8 bytes.
    pub offset: u32,
    /// In UTF-8 bytes.
    pub length: u32,
}

impl Place {
    pub(crate) fn in_binary(span: Span) -> Place {
        Place { line: 0, column: 0, offset: span.start, length: span.end - span.start }
    }

    /// In SPIR-V, the offset in 32-bit words.
    pub fn word(self) -> Option<u32> {
        (self.line == 0).then_some(self.offset / 4)
    }
}

/// An error or a warning.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Diagnostic {
    pub code: Code,
    /// One line. With a place, it begins `file:line:column: `, or in SPIR-V `file: word 5: `.
    /// The `source` goes before that.
    pub message: String,
    pub place: Option<Place>,
    /// In SPIR-V with debug information, what the place was compiled from.
    pub source: Option<Source>,
    /// The input's line, with carets under the place.
    pub frame: Option<String>,
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        self.frame.iter().try_for_each(|frame| write!(formatter, "\n{frame}"))
    }
}

impl core::error::Error for Diagnostic {}

impl Diagnostic {
    pub(crate) fn new(code: Code, message: String) -> Diagnostic {
        Diagnostic { code, message, place: None, source: None, frame: None }
    }

    /// Refuses `given`, and suggests the nearest of `known` or lists them.
    pub(crate) fn unknown(what: &str, given: &str, known: &[&str]) -> Diagnostic {
        // Of equals, the same length is likelier: two letters swapped.
        let rank = |name: &str| (edit_distance(given, name), given.len().abs_diff(name.len()));
        let nearest = known.iter().map(|name| (rank(name), name)).min();
        let hint = match nearest {
            Some(((distance, _), name)) if distance <= (given.len() / 3).max(2) => {
                format!("did you mean '{name}'?")
            }
            _ => format!("expected one of: {}", known.join(", ")),
        };
        Diagnostic::new(Code::InvalidOption, format!("unknown {what} '{}'; {hint}", excerpt(given)))
    }
}

fn edit_distance(given: &str, known: &str) -> usize {
    let mut row: Vec<usize> = (0..=known.len()).collect();
    for a in given.bytes().take(64) {
        let mut diagonal = row[0];
        row[0] += 1;
        for (index, b) in known.bytes().enumerate() {
            let substituted = diagonal + usize::from(!a.eq_ignore_ascii_case(&b));
            diagonal = row[index + 1];
            row[index + 1] = substituted.min(diagonal + 1).min(row[index] + 1);
        }
    }
    row[known.len()]
}

/// The user's text, made fit for a one-line message.
pub fn excerpt(text: &str) -> String {
    const MOST: usize = 200;
    let printable = text.chars().map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    printable.take(MOST).chain(text.chars().nth(MOST).map(|_| '…')).collect()
}

/// A diagnostic on its way out: at an instruction in a pass, at a [`Span`] in a reader.
/// Boxed, so that a `Result` stays small on the paths that succeed.
#[derive(Debug)]
pub struct Fault<At>(pub Box<(Code, At, String)>);

impl<At> Fault<At> {
    #[cold]
    pub fn new(code: Code, at: At, message: String) -> Self {
        Fault(Box::new((code, at, message)))
    }

    /// The same fault, at another place.
    pub fn at<Other>(self, place: Other) -> Fault<Other> {
        Fault::new(self.0.0, place, self.0.2)
    }
}

impl Fault<Span> {
    /// For a binary input, which has no lines to show.
    pub fn at_word(self, filename: Option<&str>, sources: &Sources) -> Diagnostic {
        let (code, span, message) = *self.0;
        let file = excerpt(filename.unwrap_or("<input>"));
        let mut message = format!("{file}: word {}: {message}", span.start / 4);
        let source = sources.of(span).map(|Source { file, line, column }| {
            let in_line = column.map(|column| format!(":{column}")).unwrap_or_default();
            message = format!("{}:{line}{in_line}: {message}", excerpt(file));
            Source { file: file.into(), line, column }
        });
        Diagnostic { code, message, place: Some(Place::in_binary(span)), source, frame: None }
    }

    pub fn render(self, text: &str, filename: Option<&str>) -> Diagnostic {
        self.render_by(&mut Locator::new(text, Lines::LineFeed), filename)
    }

    pub fn render_by(self, locator: &mut Locator, filename: Option<&str>) -> Diagnostic {
        let (span, mut diagnostic) = (self.0.1, self.render_briefly(locator, filename));
        diagnostic.frame =
            diagnostic.place.map(|it| frame(locator.text, locator.lines, span, it.line));
        diagnostic
    }

    /// With no frame.
    pub fn render_briefly(self, locator: &mut Locator, filename: Option<&str>) -> Diagnostic {
        let (code, span, message) = *self.0;
        let place = locator.locate(span);
        let file = excerpt(filename.unwrap_or("<input>"));
        let message = format!("{file}:{}:{}: {message}", place.line, place.column);
        Diagnostic { code, message, place: Some(place), source: None, frame: None }
    }
}
