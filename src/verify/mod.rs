//! Measures a lowering: each rule that it applied, and each function that can run on its own.

mod curve;
mod error;
mod evaluate;
mod evidence;
mod function;
mod inputs;
mod promise;
mod report;
mod rule;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use evaluate::evaluate;
pub use report::{Curve, Datum, FunctionReport, Measure, RuleReport, Tally, Verification, Witness};

use crate::error::Diagnostic;
use crate::ir::Type;
use crate::options::Options;
use crate::request::{Request, Wanted};
use alloc::vec::Vec;
use core::cell::RefCell;
use evidence::Evidence;

/// Lowers the input, in whichever format it is, and drops the result.
pub type Lower<'a> = &'a dyn Fn(&Request) -> Result<(), Diagnostic>;

/// How hard to look.
#[derive(Clone, Copy, Default, Debug)]
pub struct Sampling {
    /// Random inputs for each rule. If a rule has no more inputs than this, it gets them all.
    pub samples: Option<u64>,
    pub seed: u64,
    /// Takes part `.0` of `.1` of each rule's inputs, so that threads can share a long run.
    pub part: Option<(u32, u32)>,
}

pub struct Progress<'a> {
    done: u64,
    total: u64,
    report: &'a mut dyn FnMut(f64),
}

impl Progress<'_> {
    fn advance(&mut self, inputs: u64) {
        const EVERY: u64 = 1 << 16;
        self.done += inputs;
        if self.done % EVERY < inputs {
            (self.report)(self.done as f64 / self.total as f64);
        }
    }
}

fn lane_types(types: &[Type]) -> Vec<Type> {
    types.iter().flat_map(|ty| core::iter::repeat_n(ty.element(), ty.lanes().max(1))).collect()
}

/// `report` hears what fraction is done, now and then.
pub fn verify(
    lower: Lower,
    options: &Options,
    sampling: &Sampling,
    report: &mut dyn FnMut(f64),
) -> Result<Verification, Diagnostic> {
    /// A function's share of the work, as a number of inputs to a rule.
    const FUNCTION_WEIGHT: u64 = 1 << 12;
    let evidence = RefCell::new(Evidence::default());
    lower(&Request { options, observer: Some(&evidence), wanted: Wanted::Code })?;
    let mut evidence = evidence.into_inner();
    let checks = evidence.rules.iter().filter_map(|(_, check)| check.as_ref());
    let inputs =
        checks.fold(0u64, |sum, check| sum.saturating_add(check.inputs(sampling).remaining()));
    let total = inputs.saturating_add(FUNCTION_WEIGHT * evidence.functions.len() as u64);
    let mut progress = Progress { done: 0, total, report };
    let mut found = Verification { ok: true, ..Verification::default() };
    for (mut report, check) in core::mem::take(&mut evidence.rules) {
        if let Some(check) = check {
            check.run(check.inputs(sampling), &mut report, &mut progress);
        }
        found.ok &= report.status != "failed";
        found.rules.push(report);
    }
    for &names in &evidence.functions {
        let mut report = function::compare([&evidence.before, &evidence.after], names, sampling);
        if report.status == "differs" && evidence.is_wholly_exact(names[0]) {
            (report.status, found.ok) = ("failed", false);
        }
        found.functions.push(report);
        progress.advance(FUNCTION_WEIGHT);
    }
    Ok(found)
}
