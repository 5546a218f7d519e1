//! What `lower` gives back.

use crate::error::{Diagnostic, Locator, Place, Span};
use crate::ir::{Symbol, Symbols};
use crate::pass::Applied;
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::fmt;

pub struct Lowered<'a> {
    /// Borrowed from the input if there was nothing to lower.
    pub code: Cow<'a, str>,
    pub warnings: Vec<Diagnostic>,
    pub(crate) input: &'a str,
    pub(crate) records: Vec<Record>,
    pub(crate) symbols: Symbols,
}

/// A rewrite, before anyone has asked for its names and its line.
pub(crate) struct Record {
    pub applied: Applied,
    pub function: Symbol,
    pub span: Span,
}

/// One rule, applied to one instruction of the input.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Rewrite<'a> {
    /// As the `expand` and `keep` options name it.
    pub operation: &'static str,
    /// As the input's format spells it: `<4 x float>`.
    pub ty: String,
    pub rule: &'static str,
    pub function: &'a str,
    pub place: Place,
}

impl Lowered<'_> {
    /// In the input's order. The work of describing them is done here, not in `lower`.
    pub fn rewrites(&self) -> impl ExactSizeIterator<Item = Rewrite<'_>> {
        let mut order: Vec<_> = self.records.iter().map(|it| it.span.start).zip(0u32..).collect();
        order.sort_unstable();
        let mut locator = Locator::new(self.input);
        order.into_iter().map(move |(_, index)| {
            let Record { applied, function, span } = &self.records[index as usize];
            Rewrite {
                operation: applied.op.name(applied.ty),
                ty: self.symbols.type_name(applied.ty),
                rule: applied.rule,
                function: self.symbols.name(*function).trim_matches('"'),
                place: locator.locate(*span),
            }
        })
    }
}

impl fmt::Debug for Lowered<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Lowered");
        fields.field("code", &self.code).field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
