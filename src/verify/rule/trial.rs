//! Runs a rule on given inputs, and judges each as a measurement would.

use super::{Case, Results, RuleCheck, Run, Verdict, as_half};
use crate::interpret::model::Model;
use crate::ir::{Op, Type};
use crate::verify::report::{Datum, Outcome, RuleReport, Table, Trial};
use alloc::vec::Vec;

impl RuleCheck {
    /// The types that a trial takes.
    pub fn parameters(&self) -> Vec<Type> {
        let is_half = self.sample.op == Op::FromHalfBits;
        self.before.parameters.iter().map(|&ty| as_half(ty, is_half)).collect()
    }

    pub fn result(&self) -> Type {
        as_half(self.before.result, self.sample.op == Op::ToHalfBits)
    }

    /// `lanes` are those of one input.
    pub fn trial(&self, lanes: &[u64]) -> Trial {
        let (report, inputs) = (&mut RuleReport::default(), Table { columns: lanes, rows: 1 });
        let (run, exact) = (self.start(report), Model::default());
        let (computed, results) =
            (run.computed(exact, inputs), run.execute(&self.after, exact, inputs));
        let mut lanes = Vec::new();
        for at in 0..results.0.len() {
            let case = run.case([exact; 2], inputs, at, computed.as_ref().map(|it| it.0[at]));
            let judged = run.with_vector_truth(case, inputs, at);
            let is_promised = judged.is_some_and(|it| {
                run.is_promised(it, run.facts(inputs, 0, it), computed.as_ref(), 0)
            });
            lanes.push((judged.unwrap_or(case), is_promised));
        }
        let rounded = run.outcome(&lanes, &results, &|_, _| None);
        lanes.iter_mut().for_each(|it| it.1 &= self.promise.reaches(it.0.operands));
        let on_device = |&model: &Model| {
            let device = run.on_device(model, inputs);
            run.outcome(&lanes, &device.results, &|case, at| {
                Some(run.judge_on(&device, case, run.facts(inputs, 0, case), inputs, at))
            })
        };
        let is_worse = |a: &Outcome, b: &Outcome| (a.broken, a.ulp) > (b.broken, b.ulp);
        let each = self.worst_cases.iter().map(on_device);
        let worst_case = each.reduce(|a, b| if is_worse(&b, &a) { b } else { a });
        Trial {
            input: inputs.data(0, &self.parameters()),
            expected: Datum::read(self.result(), &mut lanes.iter().map(|it| it.0.expected)),
            worst_case: worst_case.unwrap_or_else(|| rounded.clone()),
            rounded,
        }
    }
}

impl Run<'_> {
    /// Each lane says whether it is within the promise. `on_device` judges those that are.
    fn outcome(
        &self,
        lanes: &[(Case, bool)],
        (results, stops): &Results,
        on_device: &dyn Fn(Case, usize) -> Option<Verdict>,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        if stops[0].is_none() {
            outcome.actual = Datum::read(self.check.result(), &mut results.iter().copied());
        }
        for (at, &(case, is_promised)) in lanes.iter().enumerate() {
            let actual = stops[0].is_none().then_some(results[at]);
            let verdict = is_promised.then(|| on_device(case, at)).flatten();
            let verdict = verdict.unwrap_or(self.judge(case, actual, self.check.promise.bound));
            outcome.ulp = outcome.ulp.max(verdict.error.size());
            outcome.promised |= is_promised;
            outcome.broken |= is_promised && !verdict.is_met;
        }
        outcome
    }
}
