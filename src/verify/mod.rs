//! Measures a lowering: each rule that it applied, and each function that can run on its own.

pub mod catalog;
mod curve;
mod error;
mod evaluate;
mod evidence;
mod function;
mod inputs;
mod promise;
mod report;
mod rule;
mod summary;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

pub use evaluate::{evaluate, evaluate_rule, library};
pub use report::{
    Curve, Datum, FunctionReport, Measure, NumberType, Outcome, RuleReport, Tally, Trial,
    Verification, Witness,
};

use crate::error::{Code, Diagnostic};
use crate::format::{Request, Wanted};
use crate::ir::Type;
use crate::options::Options;
use crate::target::keeping;
use alloc::{format, vec::Vec};
use core::cell::RefCell;
use evidence::Evidence;

/// Lowers the input, in whichever format it is, and gives just the warnings.
pub type Lower<'a> = &'a dyn Fn(&Request) -> Result<Vec<Diagnostic>, Diagnostic>;

/// How hard to look.
#[derive(Clone, Copy, Default, Debug)]
pub struct Sampling {
    /// Random inputs for each rule. If a rule has no more inputs than this, it gets them all.
    pub samples: Option<u64>,
    pub seed: u64,
    /// Takes part `.0` of `.1` of each rule's inputs, so that threads can share a long run.
    pub part: Option<(u32, u32)>,
    /// Measures just the rule at this place in `rules`, and no function.
    pub report: Option<usize>,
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
    let (mut evidence, warnings) = gather(lower, options, sampling.report.is_some())?;
    if let Some(only) = sampling.report {
        evidence.check_report(only, Code::InvalidOption)?;
        for (_, (report, check)) in evidence.rules.iter_mut().enumerate().filter(|it| it.0 != only)
        {
            (report.reason, *check) = (Some("was not asked for".into()), None);
        }
    }
    let checks = evidence.rules.iter().filter_map(|(_, check)| check.as_ref());
    let inputs =
        checks.fold(0u64, |sum, check| sum.saturating_add(check.inputs(sampling).remaining()));
    let total = inputs.saturating_add(FUNCTION_WEIGHT * evidence.functions.len() as u64);
    let mut progress = Progress { done: 0, total, report };
    let mut found = Verification { warnings, ..Verification::default() };
    for (mut report, check) in core::mem::take(&mut evidence.rules) {
        if let Some(check) = check {
            check.run(check.inputs(sampling), &mut report, &mut progress);
        }
        found.rules.push(report);
    }
    // An inexact rule would excuse any difference, so the others are applied again without it.
    let mut exact_only = None;
    for lowering in &evidence.functions {
        let mut report = function::compare(&evidence, lowering, sampling);
        if report.status == "differs" && evidence.inexact.is_empty() {
            report.status = "failed";
        } else if report.status == "differs" {
            let again =
                || gather(lower, &keeping(options, &evidence.inexact, evidence.language), false);
            report =
                with_exact_rewrites_judged(report, exact_only.get_or_insert_with(again), sampling);
        }
        found.functions.push(report);
        progress.advance(FUNCTION_WEIGHT);
    }
    found.sum_up();
    Ok(found)
}

fn gather(
    lower: Lower,
    options: &Options,
    skips_functions: bool,
) -> Result<(Evidence, Vec<Diagnostic>), Diagnostic> {
    let evidence = RefCell::new(Evidence::default());
    evidence.borrow_mut().skips_functions = skips_functions;
    let warnings =
        lower(&Request { observer: Some(&evidence), wanted: Wanted::Code, ..options.into() })?;
    Ok((evidence.into_inner(), warnings))
}

/// For a function that differs. `exact_only` is a lowering with the inexact operations kept.
fn with_exact_rewrites_judged(
    report: FunctionReport,
    exact_only: &mut Result<(Evidence, Vec<Diagnostic>), Diagnostic>,
    sampling: &Sampling,
) -> FunctionReport {
    let skipped = |why: &str| FunctionReport {
        status: "skipped",
        reason: Some(format!("differs, and without its inexact rules {why}")),
        ..report.clone()
    };
    let evidence = match exact_only {
        Ok((evidence, _)) => evidence,
        Err(error) => return skipped(&format!("cannot be lowered: {}", error.message)),
    };
    // A helper that stands for an inexact operation is gone with it.
    let Some(place) = evidence.place_of(&report.name) else { return report };
    match function::compare(evidence, &evidence.functions[place], sampling) {
        FunctionReport { reason: Some(why), .. } => skipped(&why),
        FunctionReport { worst: None, .. } => report,
        exact => FunctionReport { status: "failed", rewrites: report.rewrites, ..exact },
    }
}
