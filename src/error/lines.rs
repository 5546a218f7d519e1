//! Lines and columns.

use super::Place;
use crate::collections::Span;
use core::ops::Range;

/// What ends a line.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Lines {
    #[default]
    LineFeed,
    /// Also a lone carriage return, a vertical tab, a form feed, and three of Unicode's.
    Wgsl,
    /// Also a lone carriage return.
    Glsl,
}

impl Lines {
    pub fn is_break(self, character: char) -> bool {
        match self {
            Lines::LineFeed => character == '\n',
            Lines::Glsl => matches!(character, '\n' | '\r'),
            Lines::Wgsl => matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}'),
        }
    }

    /// The bytes of the first line break.
    pub fn find_break(self, text: &[u8]) -> Option<Range<usize>> {
        if self == Lines::LineFeed {
            return memchr::memchr(b'\n', text).map(|at| at..at + 1);
        }
        for (at, byte) in text.iter().enumerate() {
            if (b' '..0xC2).contains(byte) {
                continue;
            }
            match text[at..] {
                [b'\r', b'\n', ..] => return Some(at..at + 2),
                [b'\n' | b'\r', ..] => return Some(at..at + 1),
                _ if self == Lines::Glsl => {}
                [0xC2, 0x85, ..] => return Some(at..at + 2),
                [b'\n'..=b'\r', ..] => return Some(at..at + 1),
                [0xE2, 0x80, 0xA8 | 0xA9, ..] => return Some(at..at + 3),
                _ => {}
            }
        }
        None
    }
}

/// Finds lines and columns for spans that come in order, in one pass over the text.
pub struct Locator<'a> {
    pub(super) text: &'a str,
    pub(super) lines: Lines,
    last: Place,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str, lines: Lines) -> Self {
        Locator { text, lines, last: Place { line: 1, column: 1, offset: 0, length: 0 } }
    }

    pub fn locate(&mut self, span: Span) -> Place {
        let mut passed = &self.text[self.last.offset as usize..span.start as usize];
        while let Some(found) = self.lines.find_break(passed.as_bytes()) {
            (self.last.line, self.last.column) = (self.last.line + 1, 1);
            passed = &passed[found.end..];
        }
        self.last.column += passed.trim_start_matches('\u{FEFF}').encode_utf16().count() as u32;
        (self.last.offset, self.last.length) = (span.start, span.end - span.start);
        self.last
    }
}
