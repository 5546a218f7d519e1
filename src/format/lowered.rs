//! What `lower` gives back.

use super::trace::{Trace, Trail, traces};
use super::{Request, Wanted};
use crate::collections::order_by;
use crate::error::{Diagnostic, Lines, Locator, Place, Source, Sources, Span};
use crate::ir::{Symbol, Symbols};
use crate::options::Options;
use crate::pass::Applied;
use crate::rules::Rank;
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
    /// `None` if the records have their risks and counts.
    pub(crate) again: Option<Again<'a>>,
}

/// How to lower the input once more, so that only a caller who reads the rewrites pays for them.
pub(crate) struct Again<'a> {
    input: &'a [u8],
    options: Options,
    records: fn(&[u8], &Request) -> Option<Vec<Record>>,
}

/// A rewrite, before anyone has asked for its names and its line.
pub(crate) struct Record {
    pub applied: Applied,
    pub source_name: &'static str,
    pub function: Symbol,
    pub span: Span,
    pub trail: Trail,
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
    /// What goes wrong if it is left as it is, or else why it is rewritten. The words are for
    /// people, and may change: `NaN if the vector is zero`.
    pub risk: &'static str,
    pub rank: Rank,
    /// The instructions that it gains, with any call inlined. One on a vector counts once.
    pub added: u32,
    pub place: Place,
    /// In SPIR-V with debug information, what the instruction was compiled from.
    pub source: Option<Source<&'a str>>,
}

impl<'a> Lowered<'a> {
    pub(crate) fn into_bytes(self) -> Lowered<'a, [u8]> {
        let Lowered { code, warnings, input, lines, sources, records, symbols, again } = self;
        let code = match code {
            Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
            Cow::Owned(text) => Cow::Owned(text.into_bytes()),
        };
        Lowered { code, warnings, input, lines, sources, records, symbols, again }
    }
}

impl<'a, C: ToOwned + ?Sized> Lowered<'a, C> {
    /// `records` must lower as this was lowered.
    pub(crate) fn explained_by(
        self,
        input: &'a [u8],
        options: &Options,
        records: fn(&[u8], &Request) -> Option<Vec<Record>>,
    ) -> Self {
        let again = || Again { input, options: options.clone(), records };
        Lowered { again: (!self.records.is_empty()).then(again), ..self }
    }

    /// One for each of the [`rewrites`](Self::rewrites). This too lowers again.
    pub fn traces(&self) -> Vec<Trace> {
        let found = self.again.as_ref().and_then(|Again { input, options, records }| {
            traces(options, &|request| records(input, request).ok_or(())).ok()
        });
        found.unwrap_or_default()
    }

    /// In the input's order. The work of describing them is done here, by lowering again.
    pub fn rewrites(&self) -> impl ExactSizeIterator<Item = Rewrite<'_>> {
        let explained = self.again.as_ref().and_then(|Again { input, options, records }| {
            records(input, &Request { wanted: Wanted::Rewrites, ..options.into() })
        });
        let mut locator = Locator::new(self.input, self.lines);
        order_by(&self.records, |it| it.span.start).map(move |index| {
            let Record { applied, source_name, function, span, .. } =
                &explained.as_ref().unwrap_or(&self.records)[index];
            Rewrite {
                operation: applied.op.name(applied.ty),
                source_name,
                ty: self.symbols.type_name(applied.ty),
                rule: applied.rule,
                risk: applied.risk.1,
                rank: applied.risk.0,
                added: applied.added,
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
