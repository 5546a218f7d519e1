//! Where a stretch of text lies once edits have been made around it.

use crate::collections::Span;
use alloc::vec::Vec;

/// In order, where each edit's text lies, and what it replaced.
#[derive(Default)]
pub struct Shifts(pub Vec<(Span, Span)>);

impl Shifts {
    /// Adds an edit after all the others.
    pub fn push(&mut self, replaced: Span, length: usize) {
        let start = self.after(self.0.len(), replaced.start);
        self.0.push((Span { start, end: start + length as u32 }, replaced));
    }

    /// With all that replaced a part of it, and without what was inserted at its ends.
    pub fn of(&self, span: Span) -> Span {
        let before = self.0.partition_point(|it| it.1.end <= span.start);
        let start = match self.0.get(before) {
            Some((written, replaced)) if replaced.start <= span.start => written.start,
            _ => self.after(before, span.start),
        };
        let end = self.after(self.0.partition_point(|it| it.1.start < span.end), span.end);
        Span { start, end: end.max(start) }
    }

    /// Where the position lies after the first `count` edits.
    fn after(&self, count: usize, position: u32) -> u32 {
        let (written, replaced) = self.0[..count].last().copied().unwrap_or_default();
        written.end + position.saturating_sub(replaced.end)
    }
}
