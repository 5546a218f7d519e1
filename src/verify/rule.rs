//! Measures one rule against the meaning of the operation that it replaces.

use super::error::{Error, Mismatch};
use super::inputs::Inputs;
use super::promise::{Facts, Promise};
use super::report::{Datum, Measure, RuleReport, Table, Witness};
use super::{Progress, Sampling, curve, lane_types};
use crate::interpret::math::{Truth, has_truth, truth};
use crate::interpret::model::{Model, decode, encode};
use crate::interpret::{Library, Machine, Program, Stop, signed};
use crate::ir::{Op, Type};
use crate::rules::Bound;
use crate::sample::Sample;
use alloc::{vec, vec::Vec};

/// Far more than the longest loop that a rule has.
const FUEL: u64 = 1 << 18;

/// With primitives at their worst, a result this near the largest float may go either way.
const NEAR_OVERFLOW: f64 = 1.0 / 512.0;

pub struct RuleCheck {
    pub sample: Sample,
    pub promise: Promise,
    pub before: Program,
    pub after: Program,
    pub worst_case: Model,
}

/// A half that travels as an i16 is generated and judged as a half.
fn as_half(ty: Type, is_half: bool) -> Type {
    if is_half { ty.of(Type::F16) } else { ty }
}

struct Run<'a> {
    check: &'a RuleCheck,
    library: Library,
    lanes: Vec<Type>,
    result: Type,
    /// Where the first two operands come from: a constant, or else this column.
    sources: [(Type, Option<u64>, usize); 2],
    of_constants: Facts,
    report: &'a mut RuleReport,
}

/// One lane of one input's result.
#[derive(Clone, Copy)]
struct Case {
    operands: [f64; 2],
    truth: Option<Truth>,
    expected: u64,
}

#[derive(Clone, Copy)]
struct Verdict {
    /// In which only a wrong infinity stays one.
    error: Error,
    is_met: bool,
}

impl RuleCheck {
    pub fn inputs(&self, sampling: &Sampling) -> Inputs {
        let lanes = self.lanes();
        // A second operand needs many more, and a double's reference is slow.
        let default = if lanes.contains(&Type::F64) { 1 << 12 } else { 1 << 14 };
        let samples = sampling.samples.unwrap_or(default << usize::from(lanes.len() > 1));
        let (index, count) = sampling.part.unwrap_or((0, 1));
        Inputs::new(lanes, &self.after.constants, samples, sampling.seed).part(index, count)
    }

    fn lanes(&self) -> Vec<Type> {
        let is_half = self.sample.op == Op::FromHalfBits;
        lane_types(&self.before.parameters).into_iter().map(|ty| as_half(ty, is_half)).collect()
    }

    pub fn run(&self, mut inputs: Inputs, report: &mut RuleReport, progress: &mut Progress) {
        let (mut column, mut of_constants) = (0, Facts::default());
        let sources = [0, 1].map(|index| {
            let (ty, bits) =
                self.sample.operands.get(index).copied().unwrap_or((Type::I1, Some(0)));
            column += usize::from(bits.is_none());
            (ty.element(), bits, column.max(1) - 1)
        });
        self.sample
            .operands
            .iter()
            .for_each(|&(ty, bits)| of_constants.note(bits.unwrap_or(0), ty.element()));
        let shape = as_half(self.before.result, self.sample.op == Op::ToHalfBits);
        let (library, lanes, result) = (Library::default(), self.lanes(), shape.element());
        let mut run = Run { check: self, library, lanes, result, sources, of_constants, report };
        let mut columns = Vec::new();
        while let rows @ 1.. = inputs.fill(&mut columns, self.after.batch_size()) {
            run.batch(Table { columns: &columns, rows });
            progress.advance(rows as u64);
        }
        // The curve's inputs are judged too, but may repeat those above.
        let samples = run.report.samples;
        let has_curve = shape.is_float() && !shape.is_vector();
        let curve = has_curve.then(|| curve::trace(&self.lanes(), &mut |inputs| run.batch(inputs)));
        (report.curve, report.samples, report.exhaustive) =
            (curve.flatten(), samples, inputs.is_exhaustive);
        report.status = match (&report.rounded.failure, &report.worst_case.failure) {
            _ if report.samples == 0.0 => "skipped",
            (None, None) => "passed",
            _ => "failed",
        };
        report.reason = (report.samples == 0.0).then(|| "has no input within its promise".into());
    }
}

impl Run<'_> {
    fn execute(
        &self,
        program: &Program,
        model: Model,
        inputs: Table,
    ) -> (Vec<u64>, Vec<Option<Stop>>) {
        let mut machine = Machine::new(&self.library, model);
        (machine.run(program, inputs.columns, inputs.rows, FUEL), machine.stops)
    }

    /// The operation's own results, unless it has a reference that is more precise than that.
    fn computed(&self, model: Model, inputs: Table) -> Option<Vec<u64>> {
        (!has_truth(self.check.sample.op))
            .then(|| self.execute(&self.check.before, model, inputs).0)
    }

    fn case(&self, inputs: Table, row: usize, computed: Option<u64>) -> Case {
        let operand = |(ty, constant, column): (Type, Option<u64>, usize)| {
            let bits = constant.unwrap_or_else(|| inputs.columns[column * inputs.rows + row]);
            if ty.is_float() { decode(bits, ty) } else { signed(bits, ty) as f64 }
        };
        let operands @ [x, y] = [operand(self.sources[0]), operand(self.sources[1])];
        let truth =
            if computed.is_some() { None } else { truth(self.check.sample.op, self.result, x, y) };
        let expected =
            computed.unwrap_or_else(|| encode(truth.map_or(0.0, Truth::nearest), self.result));
        Case { operands, truth, expected }
    }

    /// Gives each row's error, under each model.
    fn batch(&mut self, inputs: Table) -> [Vec<f64>; 2] {
        let (check, rows) = (self.check, inputs.rows);
        let computed = self.computed(Model::default(), inputs);
        let rounded = self.execute(&check.after, Model::default(), inputs);
        let worst = check
            .worst_case
            .is_worst_case
            .then(|| self.execute(&check.after, check.worst_case, inputs));
        // A formula's steps are each as bad as the target makes them.
        let is_formula = check.promise.bound == Bound::Formula;
        let formula = is_formula.then(|| self.computed(check.worst_case, inputs)).flatten();
        let mut errors = [vec![f64::NAN; rows], vec![f64::NAN; rows]];
        for (at, row) in (0..rounded.0.len()).zip((0..rows).cycle()) {
            let mut case = self.case(inputs, row, computed.as_ref().map(|it| it[at]));
            let facts = self.facts(inputs, row, case);
            if !check.promise.covers(facts) || check.promise.is_poison(case.operands) {
                continue;
            }
            self.report.samples += f64::from(u8::from(at < rows));
            let mut verdict =
                self.judge(case, rounded.1[row].is_none().then_some(rounded.0[at]), false);
            errors[0][row] =
                self.record(false, verdict, inputs, row, [case.expected, rounded.0[at]]);
            let (results, stops) = worst.as_ref().unwrap_or(&rounded);
            if worst.is_some() {
                let actual = stops[row].is_none().then_some(results[at]);
                case.expected = formula.as_ref().map_or(case.expected, |formula| formula[at]);
                verdict = self.judge(case, actual, true);
                if facts.has_subnormal
                    && verdict.error.size() > 1.0 - f64::EPSILON
                    && check.promise.may_flush()
                {
                    verdict = self.allow_flushing(verdict, case, inputs, at, actual);
                }
            }
            errors[1][row] = self.record(true, verdict, inputs, row, [case.expected, results[at]]);
        }
        errors
    }

    #[inline]
    fn facts(&self, inputs: Table, row: usize, case: Case) -> Facts {
        let mut facts = self.of_constants;
        inputs.row(row).zip(&self.lanes).for_each(|(bits, &ty)| facts.note(bits, ty));
        let has_negative_zero = facts.has_negative_zero;
        facts.note(case.expected, self.result);
        facts.has_negative_zero = has_negative_zero;
        // A result that underflows all the way is not normal either.
        facts.has_subnormal |= case
            .truth
            .is_some_and(|it| it.high != 0.0 && decode(case.expected, self.result) == 0.0);
        facts
    }

    /// `actual` is `None` if the program stopped short.
    fn judge(&self, case: Case, actual: Option<u64>, is_worst: bool) -> Verdict {
        let (promise, ty) = (&self.check.promise, self.result);
        let Some(actual) = actual else {
            return Verdict { error: Error::gross(Mismatch::None), is_met: false };
        };
        let mut error = match case.truth {
            Some(truth) => Error::of(truth, actual, ty),
            None => Error::between(case.expected, actual, ty),
        };
        if error.mismatch == Mismatch::ZeroSign && !promise.minds_zero_signs() {
            error.mismatch = Mismatch::None;
        }
        let is_met =
            actual == case.expected || promise.is_met(error, ty, case.operands, decode(actual, ty));
        let is_loose = is_worst && !promise.holds_at_worst();
        if error.mismatch == Mismatch::Infinity
            && (is_met || is_loose && error.relative <= NEAR_OVERFLOW)
        {
            error.mismatch = Mismatch::None;
        }
        let is_gross = matches!(error.mismatch, Mismatch::Nan | Mismatch::Infinity);
        Verdict { error, is_met: is_met || is_loose && !is_gross }
    }

    /// The best verdict, if the subnormal f32 operands or result may have been taken for zeros.
    #[cold]
    fn allow_flushing(
        &self,
        mut best: Verdict,
        case: Case,
        inputs: Table,
        at: usize,
        actual: Option<u64>,
    ) -> Verdict {
        let model = self.check.worst_case;
        let row =
            inputs.row(at % inputs.rows).zip(&self.lanes).map(|(bits, &ty)| model.flush(bits, ty));
        let flushed = Table { columns: &row.collect::<Vec<_>>(), rows: 1 };
        let computed = self.computed(Model::default(), flushed).map(|it| it[at / inputs.rows]);
        let of_zeros = self.case(flushed, 0, computed);
        if !self.check.promise.covers(self.facts(flushed, 0, of_zeros)) {
            return Verdict { error: Error::NONE, is_met: true };
        }
        for mut case in [case, of_zeros] {
            if model.flush(case.expected, self.result) != case.expected {
                (case.truth, case.expected) = (None, model.flush(case.expected, self.result));
            }
            let verdict = self.judge(case, actual, true);
            if (!verdict.is_met, verdict.error.size()) < (!best.is_met, best.error.size()) {
                best = verdict;
            }
        }
        best
    }

    /// Gives the error's size.
    #[inline]
    fn record(
        &mut self,
        is_worst: bool,
        verdict: Verdict,
        inputs: Table,
        row: usize,
        results: [u64; 2],
    ) -> f64 {
        let (ulp, before) = (verdict.error.size(), &self.check.before);
        let measure = if is_worst { &mut self.report.worst_case } else { &mut self.report.rounded };
        let is_usual = verdict.is_met && verdict.error.mismatch == Mismatch::None;
        if !is_usual || measure.worst.as_ref().is_none_or(|worst| worst.ulp < ulp) {
            measure.note(verdict, &|| {
                let [expected, actual] = results
                    .map(|bits| Datum::read(before.result.element(), &mut [bits].into_iter()));
                Witness { input: inputs.data(row, &before.parameters), expected, actual, ulp }
            });
        }
        ulp
    }
}

impl Measure {
    #[inline(never)]
    fn note(&mut self, Verdict { error, is_met }: Verdict, witness: &dyn Fn() -> Witness) {
        if !is_met {
            self.failure.get_or_insert_with(witness);
        }
        let tally = match error.mismatch {
            Mismatch::None if self.worst.as_ref().is_some_and(|worst| worst.ulp >= error.ulp) => {
                return;
            }
            Mismatch::None => return self.worst = Some(witness()),
            Mismatch::Nan => &mut self.wrong_nans,
            Mismatch::Infinity => &mut self.wrong_infinities,
            Mismatch::ZeroSign => &mut self.wrong_zeros,
        };
        tally.count += 1.0;
        tally.first.get_or_insert_with(witness);
    }
}
