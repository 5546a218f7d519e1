//! What `lower` gives back.

use crate::collections::order_by;
use crate::error::{Diagnostic, Lines, Locator, Place, Source, Sources, Span};
use crate::ir::{Symbol, Symbols};
use crate::pass::Applied;
use alloc::{borrow::Cow, borrow::ToOwned, string::String, vec::Vec};
use core::fmt;

/// `C` is `str` for an input that was a string, and `[u8]` for one that was bytes.
pub struct Lowered<'a, C: ToOwned + ?Sized = str> {
    /// Borrowed from the input if there was nothing to lower.
    pub code: Cow<'a, C>,
    pub warnings: Vec<Diagnostic>,
    /// Empty for a binary.
    pub(crate) input: &'a str,
    pub(crate) lines: Lines,
    pub(crate) sources: Sources,
    pub(crate) records: Vec<Record>,
    pub(crate) symbols: Symbols,
}

/// A rewrite, before anyone has asked for its names and its line.
pub(crate) struct Record {
    pub applied: Applied,
    pub source_name: &'static str,
    pub function: Symbol,
    pub span: Span,
}

/// One rule, applied to one instruction of the input.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Rewrite<'a> {
    /// Its name in every format: `frem`. The `expand` and `keep` options take it.
    pub operation: &'static str,
    /// Its name in the input's format: `%`, `OpFRem`.
    pub source_name: &'static str,
    /// As the input's format spells it: `<4 x float>`.
    pub ty: String,
    pub rule: &'static str,
    pub function: &'a str,
    pub place: Place,
    /// In SPIR-V with debug information, what the instruction was compiled from.
    pub source: Option<Source<&'a str>>,
}

impl<'a> Lowered<'a> {
    pub(crate) fn into_bytes(self) -> Lowered<'a, [u8]> {
        let Lowered { code, warnings, input, lines, sources, records, symbols } = self;
        let code = match code {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        };
        Lowered { code, warnings, input, lines, sources, records, symbols }
    }
}

impl<C: ToOwned + ?Sized> Lowered<'_, C> {
    /// In the input's order. The work of describing them is done here, not in `lower`.
    pub fn rewrites(&self) -> impl ExactSizeIterator<Item = Rewrite<'_>> {
        let mut locator = Locator::new(self.input, self.lines);
        order_by(&self.records, |it| it.span.start).map(move |index| {
            let Record { applied, source_name, function, span } = &self.records[index];
            Rewrite {
                operation: applied.op.name(applied.ty),
                source_name,
                ty: self.symbols.type_name(applied.ty),
                rule: applied.rule,
                function: self.symbols.name(*function).trim_matches('"'),
                place: if self.input.is_empty() {
                    Place::in_binary(*span)
                } else {
                    locator.locate(*span)
                },
                source: self.sources.of(*span),
            }
        })
    }
}

impl<C: ToOwned + fmt::Debug + ?Sized> fmt::Debug for Lowered<'_, C> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = formatter.debug_struct("Lowered");
        fields.field("code", &&*self.code).field("warnings", &self.warnings).finish_non_exhaustive()
    }
}
