//! Judges a rule on one of its target's worst devices, allowing for what that may flush.

use super::{Case, Results, Run, Verdict};
use crate::interpret::math::Truth;
use crate::interpret::model::{Model, decode};
use crate::ir::float;
use crate::rules::Bound;
use crate::verify::{promise::Facts, report::Table};
use alloc::vec::Vec;

/// A batch, as one of the worst devices ran it.
pub struct Device {
    model: Model,
    pub results: Results,
    /// What it gives for an operation that is defined by a formula.
    formula: Option<Results>,
}

impl Run<'_> {
    pub(super) fn on_device(&self, model: Model, inputs: Table) -> Device {
        // A formula's steps are each as bad as the device makes them.
        let is_formula = self.check.promise.bound == Bound::Formula;
        let formula =
            is_formula.then(|| self.computed(model.with_sound_specials(), inputs)).flatten();
        Device { model, results: self.execute(&self.check.after, model, inputs), formula }
    }

    pub(super) fn judge_on(
        &self,
        device: &Device,
        case: Case,
        facts: Facts,
        inputs: Table,
        at: usize,
    ) -> Verdict {
        let (promise, row) = (&self.check.promise, at % inputs.rows);
        let actual = device.results.1[row].is_none().then_some(device.results.0[at]);
        let mut verdict = self.judge(case, actual, promise.worst_case);
        if promise.bound == Bound::BuiltIn {
            let own = device.model.built_in(case.op, case.operands[0], 0.0, self.result);
            verdict.is_met = actual == own;
        }
        if let Some(formula) = &device.formula {
            let case = Case { expected: formula.0[at], truth: None, ..case };
            if !promise.covers(self.facts(inputs, row, case)) {
                return Verdict::excused(case);
            }
            verdict = verdict.or_better(self.judge(case, actual, promise.worst_case));
            if self.is_zero(case.expected) && promise.may_flush_early {
                // It may be the formula that flushed early, and not the rule.
                let expected = case.expected | float::largest_subnormal(self.result);
                verdict = verdict.or_better(self.judge(
                    Case { expected, ..case },
                    actual,
                    promise.worst_case,
                ));
            }
        }
        let may_have_flushed = facts.has_subnormal || actual.is_some_and(|it| self.is_zero(it));
        let is_off = !verdict.is_met || verdict.error.size() > 1.0 - f64::EPSILON;
        match actual {
            Some(actual) if is_off && may_have_flushed && promise.may_flush => {
                self.allow_flushing(verdict, device.model, case, inputs, at, actual)
            }
            _ => verdict,
        }
    }

    fn is_zero(&self, result: u64) -> bool {
        self.result.is_float() && decode(result, self.result) == 0.0
    }

    /// The best verdict, if subnormal operands or a subnormal result may have been taken for zeros.
    #[cold]
    fn allow_flushing(
        &self,
        mut best: Verdict,
        model: Model,
        case: Case,
        inputs: Table,
        at: usize,
        actual: u64,
    ) -> Verdict {
        let (promise, ty) = (&self.check.promise, self.result);
        let row = Table { columns: &inputs.row(at % inputs.rows).collect::<Vec<_>>(), rows: 1 };
        let computed = self.computed(model.only_flushing(), row).map(|it| it.0[at / inputs.rows]);
        let exact = Model::default();
        let [of_zeros, of_first, of_second] = [[model, model], [model, exact], [exact, model]]
            .map(|models| self.case(models, row, at / inputs.rows, computed));
        let is_negative_zero = |x: f64| x == 0.0 && x.is_sign_negative();
        let mut facts = self.facts(row, 0, of_zeros);
        facts.has_negative_zero |= of_zeros.operands.into_iter().any(is_negative_zero);
        if !promise.covers(facts) {
            return Verdict::excused(case);
        }
        let mut consider = |verdict: Verdict| best = best.or_better(verdict);
        for case in [case, of_zeros, of_first, of_second] {
            consider(self.judge(case, Some(actual), promise.worst_case));
            // A minimum may compare as zeros, and then give an operand as it is.
            let actual = model.flush(actual, ty);
            let largest_subnormal = float::largest_subnormal(ty);
            if !self.is_zero(actual) || model.flush(largest_subnormal, ty) != 0 {
                continue;
            }
            let zero = case.expected & float::sign_bit(ty);
            let size = case.truth.map_or(decode(case.expected, ty), Truth::nearest).abs();
            if size < decode(largest_subnormal + 1, ty) {
                let case = Case { truth: None, expected: zero, ..case };
                consider(self.judge(case, Some(actual), promise.worst_case));
            } else if promise.may_flush_early {
                let before_flushing =
                    self.judge(case, Some(zero | largest_subnormal), promise.worst_case);
                consider(Verdict { results: [case.expected, actual], ..before_flushing });
            }
        }
        best
    }
}
