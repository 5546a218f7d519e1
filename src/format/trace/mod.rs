//! Finds what each rewrite became in the output. Only a caller who asks for that pays for it.

mod helpers;
mod shifts;

pub(crate) use helpers::Helpers;
pub(crate) use shifts::Shifts;

use super::{Record, Request, Wanted};
use crate::collections::{Span, order_by};
use crate::options::Options;
use crate::pass::Reports;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::ops::Range;

/// What one rewrite became.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Trace {
    /// Its place in the `rules` that `verify` gives for the same input and options. `None` if it
    /// changes no arithmetic.
    pub report: Option<usize>,
    /// Bytes of the output: the changed place, and then the added functions that it calls.
    pub spans: Vec<Range<usize>>,
}

/// What a record gains when [`Wanted::Traces`].
#[derive(Default)]
pub(crate) struct Trail {
    /// In a source language, the helpers that the site was given.
    #[cfg(feature = "source")]
    pub callees: Vec<crate::ir::Symbol>,
    pub spans: Vec<Span>,
}

/// In the order of the rewrites.
pub(crate) fn traces<E>(
    options: &Options,
    lower: &dyn Fn(&Request) -> Result<Vec<Record>, E>,
) -> Result<Vec<Trace>, E> {
    let reports = RefCell::new(Reports::default());
    let request = Request { observer: Some(&reports), wanted: Wanted::Traces, ..options.into() };
    let records = lower(&request)?;
    let trace = |Record { applied, trail, .. }: &Record| Trace {
        report: applied.report.map(|it| it as usize),
        spans: trail.spans.iter().map(|it| it.range()).collect(),
    };
    Ok(order_by(&records, |it| it.span.start).map(|at| trace(&records[at])).collect())
}
