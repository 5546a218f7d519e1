//! Operations that are a line or two of simpler ones. All are exact, bar the first two.

use super::{Bound, Modes, Rule};
use crate::ir::{Builder, Flags, Kinds, Node, Op, Predicate, Term, Type, float};

/// For an operation that a target has only as an approximation, when the mode allows one.
pub static APPROXIMATE: Rule =
    Rule::new("afn", Op::Sin, Kinds::FLOAT, Modes::FAST, Bound::Ulp(1), afn);

const fn exact(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
    Rule::new(name, op, kinds, Modes::ALL, Bound::Exact, build)
}

/// LLVM has no expansion for these.
const fn ours(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
    Rule::new(name, op, kinds, Modes::OURS, Bound::Exact, build)
}

pub const RULES: &[Rule] = &[
    Rule::new("fmuladd", Op::FMulAdd, Kinds::FLOAT, Modes::ALL, Bound::Formula, fmuladd),
    exact("fneg", Op::FNeg, Kinds::FLOAT, |_, x| -0.0 - x[0]),
    exact("freeze", Op::Freeze, Kinds::ANY, |_, x| x[0]),
    exact("abs", Op::Abs, Kinds::INT, |_, x| x[0].max(-x[0])),
    exact("usub.sat", Op::USubSat, Kinds::INT, usub_sat),
    exact("fshl", Op::Fshl, Kinds::INT, fshl),
    exact("fshr", Op::Fshr, Kinds::INT, fshr),
    ours("copysign", Op::CopySign, Kinds::FLOAT, copysign),
    // The rounding mode is always to nearest even, and a GPU raises no exceptions.
    ours("rint", Op::Rint, Kinds::FLOAT, |_, x| x[0].apply(Op::RoundEven)),
    ours("nearbyint", Op::NearbyInt, Kinds::FLOAT, |_, x| x[0].apply(Op::RoundEven)),
    ours("smin", Op::SMin, Kinds::INT, |_, x| pick(Predicate::Slt, x)),
    ours("smax", Op::SMax, Kinds::INT, |_, x| pick(Predicate::Sgt, x)),
    ours("umin", Op::UMin, Kinds::INT, |_, x| pick(Predicate::Below, x)),
    ours("umax", Op::UMax, Kinds::INT, |_, x| pick(Predicate::Above, x)),
];

fn afn<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    b.keep_flags(Flags::FAST);
    b.emit(Node::new(b.operation(), b.result_type()).with_flags(Flags::AFN), operands)
}

fn fmuladd<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    b.keep_flags(Flags::FAST);
    operands[0] * operands[1] + operands[2]
}

fn pick<'b>(predicate: Predicate, operands: &[Term<'b>]) -> Term<'b> {
    operands[0].compare(predicate, operands[1]).select(operands[0], operands[1])
}

fn usub_sat<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [a, b] = [operands[0], operands[1]];
    let borrows = a.compare(Predicate::Below, b);
    (a - b).unless(borrows, 0)
}

/// A funnel's two shifts, which sum to the width less one. The last bit is shifted apart, since
/// a shift by the whole width is poison.
fn funnel_shifts(count: Term) -> [Term; 2] {
    let last = i64::from(count.ty().width()) - 1;
    [count & last, !count & last]
}

fn fshl<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [shift, rest] = funnel_shifts(operands[2]);
    (operands[0] << shift) | (operands[1] >> 1 >> rest)
}

fn fshr<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [shift, rest] = funnel_shifts(operands[2]);
    (operands[0] << 1 << rest) | (operands[1] >> shift)
}

/// By bits, so that subnormals and NaNs come through.
fn copysign<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let merge = |magnitude: Term<'b>, sign: Term<'b>| {
        let bit = float::sign_bit(sign.ty()) as i64;
        (magnitude & !bit) | (sign & bit)
    };
    let [magnitude, sign] = [operands[0], operands[1]];
    if magnitude.ty().element() == Type::F64 {
        let ([low, high], [_, signed]) = (magnitude.split_double(), sign.split_double());
        return b.join_double(low, merge(high, signed));
    }
    merge(magnitude.to_bits(), sign.to_bits()).bitcast(magnitude.ty())
}
