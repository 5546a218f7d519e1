//! Shows the input's line, with carets under a place.

use crate::error::Span;
use alloc::{string::String, vec};
use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, Chars, Config};
use core::ops::Range;

/// Bytes shown on either side of the place, since a line can be megabytes long.
const CONTEXT: usize = 120;

pub fn frame(text: &str, span: Span, line: u32) -> String {
    let at = span.start as usize;
    let before = &text[text.ceil_char_boundary(at.saturating_sub(CONTEXT))..at];
    let after = &text[at..text.floor_char_boundary(at + CONTEXT)];
    let before = before.rsplit(['\n', '\u{FEFF}']).next().unwrap_or_default();
    let after = after.split(['\n', '\r']).next().unwrap_or_default();
    let marked = before.len()..before.len() + after.len().min(span.range().len());
    // A terminal would act on control characters.
    let tame = |c: char| if c.is_ascii_control() && c != '\t' { '?' } else { c };
    let excerpt = Excerpt { text: before.chars().chain(after.chars()).map(tame).collect(), line };
    let diagnostic = Diagnostic::error().with_labels(vec![Label::primary((), marked)]);
    let config = Config { chars: Chars::ascii(), ..Config::default() };
    let rendered = term::emit_into_string(&config, &excerpt, &diagnostic).unwrap_or_default();
    // The first two lines say what the message already does.
    rendered.splitn(3, '\n').last().unwrap_or_default().trim_end().into()
}

/// A file of one line, which knows its number in the real file.
struct Excerpt {
    text: String,
    line: u32,
}

impl<'a> Files<'a> for Excerpt {
    type FileId = ();
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok("")
    }

    fn source(&'a self, (): ()) -> Result<&'a str, Error> {
        Ok(&self.text)
    }

    fn line_index(&'a self, (): (), _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, (): (), _: usize) -> Result<usize, Error> {
        Ok(self.line as usize)
    }

    fn line_range(&'a self, (): (), _: usize) -> Result<Range<usize>, Error> {
        Ok(0..self.text.len())
    }
}
