//! Changes to a source, which are gathered in any order and made at once.

use crate::collections::{Span, order_by};
use alloc::{string::String, vec::Vec};

#[derive(Default)]
pub struct Edits {
    /// What goes, and what of `texts` comes in its place.
    list: Vec<(Span, Span)>,
    texts: String,
}

/// In order, where each edit's text lies in what [`Edits::apply`] gives, and what it replaced.
pub struct Origins(pub(super) Vec<(Span, Span)>);

impl Origins {
    /// Where a stretch of the edited text came from. One in an edit's text came from what that
    /// replaced. One in the appendix lies past the end of the source.
    pub fn of(&self, edited: Span) -> Span {
        let before = &self.0[..self.0.partition_point(|it| it.0.start <= edited.start)];
        let (written, replaced) = before.last().copied().unwrap_or_default();
        match edited.start.checked_sub(written.end).map(|further| replaced.end + further) {
            Some(start) => Span { start, end: start + edited.end - edited.start },
            None => replaced,
        }
    }
}

impl Edits {
    /// Of two that overlap, the first stands.
    pub fn replace(&mut self, span: Span, pieces: &[&str]) {
        let start = self.texts.len();
        pieces.iter().for_each(|piece| self.texts += piece);
        self.list.push((span, Span::new(start, self.texts.len())));
    }

    /// Insertions at one place keep their order, and go before a replacement there.
    pub fn insert(&mut self, at: u32, pieces: &[&str]) {
        self.replace(Span { start: at, end: at }, pieces);
    }

    /// The length that [`Edits::apply`] adds, at most.
    pub fn growth(&self) -> usize {
        self.texts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn origins(&self) -> Origins {
        let (mut list, mut copied, mut written) = (Vec::new(), 0, 0);
        for (span, text) in self.in_order() {
            let Some(kept) = span.start.checked_sub(copied) else { continue };
            let start = written + kept;
            (copied, written) = (span.end, start + text.end - text.start);
            list.push((Span { start, end: written }, span));
        }
        Origins(list)
    }

    fn in_order(&self) -> impl Iterator<Item = (Span, Span)> {
        let order = order_by(&self.list, |(span, _)| 2 * span.start + u32::from(!span.is_empty()));
        order.map(|index| self.list[index])
    }

    /// The edited source and then the appendix, whose lines end as the source's do.
    pub fn apply(&self, source: &str, appendix: &str) -> String {
        let mut code = String::with_capacity(source.len() + self.growth() + appendix.len() + 1);
        let mut copied = 0;
        for (span, text) in self.in_order() {
            if let Some(kept) = source.get(copied..span.start as usize) {
                code += kept;
                code += &self.texts[text.range()];
                copied = span.end as usize;
            }
        }
        code += &source[copied..];
        let newline = newline_of(source);
        if !source.ends_with('\n') && !appendix.is_empty() {
            code += newline;
        }
        appendix.lines().for_each(|line| code.extend([line, newline]));
        code
    }
}

pub fn newline_of(source: &str) -> &'static str {
    let is_crlf = source.split_once('\n').is_some_and(|(line, _)| line.ends_with('\r'));
    if is_crlf { "\r\n" } else { "\n" }
}
