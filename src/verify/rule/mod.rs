//! Measures one rule against the meaning of the operation that it replaces.

mod device;
mod trial;
mod vector;

use super::error::{Error, Mismatch};
use super::inputs::Inputs;
use super::promise::{Facts, Promise};
use super::report::{Datum, Measure, RuleReport, Table, Witness};
use super::{Progress, Sampling, curve, lane_types};
use crate::interpret::math::{Truth, has_truth, truth};
use crate::interpret::model::{Model, decode, encode};
use crate::interpret::{Library, Machine, Program, Stop, signed};
use crate::ir::{Op, Type};
use crate::pass::sample::Sample;
use crate::rules::{self, Bound, Known};
use alloc::{vec, vec::Vec};
use device::Device;

/// Far more than the longest loop that a rule has.
const FUEL: u64 = 1 << 18;

pub struct RuleCheck {
    pub sample: Sample,
    pub promise: Promise,
    pub before: Program,
    pub after: Program,
    pub worst_cases: Vec<Model>,
}

/// Each lane's results, and for each row why it stopped short, if it did.
type Results = (Vec<u64>, Vec<Option<Stop>>);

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
    /// Of a pair, the operation that gives this field, if there is one.
    op: Op,
    operands: [f64; 2],
    truth: Option<Truth>,
    expected: u64,
    /// The error is counted in the last places of this, if it is larger than the truth.
    size: f64,
    /// The operands are as the reader proved them to be.
    is_possible: bool,
}

#[derive(Clone, Copy)]
struct Verdict {
    /// In which only a wrong infinity stays one.
    error: Error,
    is_met: bool,
    /// Expected, and actual.
    results: [u64; 2],
}

impl Verdict {
    fn excused(case: Case) -> Verdict {
        Verdict { error: Error::NONE, is_met: true, results: [case.expected; 2] }
    }

    fn or_better(self, other: Verdict) -> Verdict {
        if other.is_better(self) { other } else { self }
    }

    fn is_better(self, other: Verdict) -> bool {
        (!self.is_met, self.error.size()) < (!other.is_met, other.error.size())
    }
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
        lane_types(&self.parameters())
    }

    fn start<'a>(&'a self, report: &'a mut RuleReport) -> Run<'a> {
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
        let (library, lanes, result) = (Library::default(), self.lanes(), self.result().element());
        Run { check: self, library, lanes, result, sources, of_constants, report }
    }

    pub fn run(&self, mut inputs: Inputs, report: &mut RuleReport, progress: &mut Progress) {
        let (mut run, shape) = (self.start(report), self.result());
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
    fn execute(&self, program: &Program, model: Model, inputs: Table) -> Results {
        let mut machine = Machine::new(&self.library, model);
        (machine.run(program, inputs.columns, inputs.rows, FUEL), machine.stops)
    }

    /// The operation's own results, unless it has a reference that is more precise than that.
    fn computed(&self, model: Model, inputs: Table) -> Option<Results> {
        (!has_truth(self.operation(0))).then(|| self.execute(&self.check.before, model, inputs))
    }

    /// What gives this lane of the result. A pair's fields are measured as two lanes.
    fn operation(&self, lane: usize) -> Op {
        let op = self.check.sample.op;
        op.fields().map_or(op, |fields| fields[lane])
    }

    /// With each of the first two operands as its model reads it.
    fn case(&self, models: [Model; 2], inputs: Table, at: usize, computed: Option<u64>) -> Case {
        let (op, row) = (self.operation(at / inputs.rows), at % inputs.rows);
        let operand = |index: usize| {
            let (ty, constant, column) = self.sources[index];
            let bits = constant.unwrap_or_else(|| inputs.columns[column * inputs.rows + row]);
            if ty.is_float() { models[index].read(bits, ty) } else { signed(bits, ty) as f64 }
        };
        let (promise, ty) = (&self.check.promise, self.result);
        let [mut x, y] = [operand(0), operand(1)];
        let is_possible = Known::admits(op, self.check.sample.imm, [x, y]);
        if promise.forgives {
            x = rules::meant(op, promise.rounding_type, [x, y]);
        }
        let truth = match computed {
            _ if promise.forgives && op == Op::Sqrt => Some(Truth::exactly(libm::sqrt(x))),
            Some(_) => None,
            None => truth(op, ty, x, y),
        };
        let expected = truth.map(|it| encode(it.nearest(), ty)).or(computed).unwrap_or(0);
        let size = promise.bound.size_at(x);
        Case { op, operands: [x, y], truth, expected, size, is_possible }
    }

    /// Gives each row's error with correctly rounded primitives, and on the worst device.
    fn batch(&mut self, inputs: Table) -> [Vec<f64>; 2] {
        let (check, rows) = (self.check, inputs.rows);
        let computed = self.computed(Model::default(), inputs);
        let rounded = self.execute(&check.after, Model::default(), inputs);
        let devices: Vec<Device> =
            check.worst_cases.iter().map(|&model| self.on_device(model, inputs)).collect();
        let mut errors = [vec![f64::NAN; rows], vec![f64::NAN; rows]];
        for (at, row) in (0..rounded.0.len()).zip((0..rows).cycle()) {
            let case =
                self.case([Model::default(); 2], inputs, at, computed.as_ref().map(|it| it.0[at]));
            let Some(case) = self.with_vector_truth(case, inputs, at) else { continue };
            let facts = self.facts(inputs, row, case);
            if !self.is_promised(case, facts, computed.as_ref(), row) {
                continue;
            }
            self.report.samples += f64::from(u8::from(at < rows));
            let actual = rounded.1[row].is_none().then_some(rounded.0[at]);
            let verdict = self.judge(case, actual, check.promise.bound);
            errors[0][row] = self.record(false, verdict, inputs, row);
            if check.promise.reaches(case.operands) {
                let each = devices.iter().map(|it| self.judge_on(it, case, facts, inputs, at));
                let worst = each.reduce(|a, b| if a.is_better(b) { b } else { a });
                errors[1][row] = self.record(true, worst.unwrap_or(verdict), inputs, row);
            }
        }
        errors
    }

    #[inline]
    fn is_promised(
        &self,
        case: Case,
        facts: Facts,
        computed: Option<&Results>,
        row: usize,
    ) -> bool {
        let is_undefined = self.check.promise.is_poison(case.operands, self.result)
            || !case.is_possible
            || computed.is_some_and(|it| it.1[row].is_some());
        self.check.promise.covers(facts) && !is_undefined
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
        // Nor need one be that is rounded up to the least normal number.
        facts.has_subnormal |= self.check.promise.bound == Bound::NearIfNormal
            && f64::from_bits(case.expected).abs() == f64::MIN_POSITIVE;
        facts
    }

    /// `actual` is `None` if the program stopped short.
    fn judge(&self, case: Case, actual: Option<u64>, bound: Bound) -> Verdict {
        let (ty, results) = (self.result, [case.expected, actual.unwrap_or(0)]);
        let Some(actual) = actual else {
            return Verdict { error: Error::gross(Mismatch::None), is_met: false, results };
        };
        let mut error = match case.truth {
            Some(truth) if self.check.sample.op == Op::Tan && case.size > 0.0 => {
                Error::of_tangent(truth.nearest(), decode(actual, ty), ty)
            }
            Some(truth) if case.size > 0.0 => Error::of(truth, actual, ty).beside(case.size, ty),
            Some(truth) => Error::of(truth, actual, ty),
            None => Error::between(case.expected, actual, ty),
        };
        if error.mismatch == Mismatch::ZeroSign && !self.check.promise.minds_zero_signs() {
            error.mismatch = Mismatch::None;
        }
        if bound == Bound::EitherNeighbour && actual.abs_diff(case.expected) == 1 {
            // So is the largest float an infinity's.
            error.ulp = error.ulp.min(1.0);
        }
        let is_met =
            actual == case.expected || bound.is_met(error, ty, case.operands, decode(actual, ty));
        if error.mismatch == Mismatch::Infinity && is_met {
            error.mismatch = Mismatch::None;
        }
        Verdict { error, is_met, results }
    }

    /// Gives the error's size.
    #[inline]
    fn record(&mut self, is_worst: bool, verdict: Verdict, inputs: Table, row: usize) -> f64 {
        let (ulp, before) = (verdict.error.size(), &self.check.before);
        let measure = if is_worst { &mut self.report.worst_case } else { &mut self.report.rounded };
        let is_usual = verdict.is_met && verdict.error.mismatch == Mismatch::None;
        if !is_usual || measure.worst.as_ref().is_none_or(|worst| worst.ulp < ulp) {
            measure.note(verdict, &|| {
                let [expected, actual] = verdict
                    .results
                    .map(|bits| Datum::read(before.result.element(), &mut [bits].into_iter()));
                Witness { input: inputs.data(row, &before.parameters), expected, actual, ulp }
            });
        }
        ulp
    }
}

impl Measure {
    #[inline(never)]
    fn note(&mut self, Verdict { error, is_met, .. }: Verdict, witness: &dyn Fn() -> Witness) {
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
