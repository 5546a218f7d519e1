//! Where in its source a part of a binary was compiled from.

use super::Span;
use alloc::{string::String, vec::Vec};

/// A line of the source that a binary was compiled from.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub struct Source<Name = String> {
    /// As the compiler named it.
    pub file: Name,
    /// From 1.
    pub line: u32,
    /// As the compiler counted it, if it did.
    pub column: Option<u32>,
}

#[derive(Default)]
pub struct Sources {
    pub files: Vec<String>,
    /// In order: an offset in the binary, and from there on the place in `files`, the line and the
    /// column. A line or a column of 0 is not known.
    pub changes: Vec<(u32, [u32; 3])>,
}

impl Sources {
    #[inline(never)]
    pub fn of(&self, span: Span) -> Option<Source<&str>> {
        let passed = self.changes.partition_point(|change| change.0 <= span.start);
        let [file, line, column] = self.changes[..passed].last()?.1;
        let (file, column) = (self.files.get(file as usize)?, (column != 0).then_some(column));
        (line != 0).then_some(Source { file, line, column })
    }
}
