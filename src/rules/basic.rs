//! Operations that are a line or two of simpler ones. All are exact, bar the first two.

use super::numeric::{is_negative, with_top_word};
use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Node, Op, Predicate, Type, float};

/// For an operation that a target has only as an approximation, when the mode allows one.
pub static APPROXIMATE: Rule =
    Rule::new("afn", Op::Sin, Kinds::FLOAT, Modes::FAST, Bound::Ulp(1), afn)
        .at_worst(Bound::Relative { millionths: 1, half: 1 })
        .resting_on(Op::Sin, 100.0 * core::f64::consts::PI);

pub(super) const fn exact(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
    Rule::new(name, op, kinds, Modes::ALL, Bound::Exact, build)
}

/// LLVM has no expansion for these.
pub(super) const fn ours(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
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
    ours("fabs", Op::FAbs, Kinds::FLOAT, fabs),
    ours("canonicalize", Op::Canonicalize, Kinds::FLOAT, |_, x| x[0] * 1.0),
    ours("minnum", Op::MinNum, Kinds::FLOAT, extremum),
    ours("maxnum", Op::MaxNum, Kinds::FLOAT, extremum),
    ours("minimum", Op::Minimum, Kinds::FLOAT, extremum),
    ours("maximum", Op::Maximum, Kinds::FLOAT, extremum),
    ours("minimumnum", Op::MinimumNum, Kinds::FLOAT, extremum),
    ours("maximumnum", Op::MaximumNum, Kinds::FLOAT, extremum),
    ours("scmp", Op::SCmp, Kinds::INT, |b, x| three_way(b, Predicate::Slt, x)),
    ours("ucmp", Op::UCmp, Kinds::INT, |b, x| three_way(b, Predicate::Below, x)),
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

fn three_way<'b>(b: &'b Builder, less: Predicate, x: &[Term<'b>]) -> Term<'b> {
    let ty = b.result_type();
    x[1].compare(less, x[0]).zext(ty) - x[0].compare(less, x[1]).zext(ty)
}

/// The six float minima and maxima. -0 is less than +0. `minimum` and `maximum` prefer a NaN,
/// and the others a number.
fn extremum<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (op, x, y) = (b.operation(), operands[0], operands[1]);
    let is_max = matches!(op, Op::MaxNum | Op::Maximum | Op::MaximumNum);
    let native = if is_max { Op::MaxNum } else { Op::MinNum };
    if b.assumes(Flags::NNAN | Flags::NSZ) && b.has(native, x.ty()) {
        return x.with(native, y);
    }
    let skips_nan = !matches!(op, Op::Minimum | Op::Maximum);
    if skips_nan && y.as_float().is_some_and(|bound| bound.abs() >= float::power_of_two(-14)) {
        // Beside a normal constant, neither a zero's sign nor flushing matters.
        return if is_max { x.gt(y) } else { x.lt(y) }.select(x, y);
    }
    let [low, high] = if is_max { [y, x] } else { [x, y] };
    let is_less = match x.ty().element() {
        _ if b.assumes(Flags::NSZ) => low.lt(high),
        Type::F64 => low.lt(high) | x.eq(y) & is_negative(low, Flags::empty()),
        // By bits, since subnormals may flush. Two negative floats order the other way.
        _ => {
            let (low, high) = (low.to_bits(), high.to_bits());
            low.lt(high) ^ (low & high).lt(0)
        }
    };
    let (chosen, is_nan) = (is_less.select(x, y), |x: Term<'b>| x.compare(Predicate::Uno, x));
    match op {
        _ if b.assumes(Flags::NNAN) => chosen,
        Op::Minimum | Op::Maximum => chosen.unless(x.compare(Predicate::Uno, y), f64::NAN),
        _ => chosen.unless(is_nan(x), y).unless(is_nan(y), x),
    }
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

fn fabs<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if x.ty().element() == Type::F64 {
        return with_top_word(b, x, &|top| top & i64::from(i32::MAX));
    }
    (x.to_bits() & !(float::sign_bit(x.ty()) as i64)).bitcast(x.ty())
}

/// By bits, so that subnormals and NaNs come through.
fn copysign<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let merge = |magnitude: Term<'b>, sign: Term<'b>| {
        let bit = float::sign_bit(sign.ty()) as i64;
        (magnitude & !bit) | (sign & bit)
    };
    let [magnitude, sign] = [operands[0], operands[1]];
    if magnitude.ty().element() == Type::F64 {
        let ([low, high], signed) = (magnitude.split_double(), sign.high_word());
        return b.join_double(low, merge(high, signed));
    }
    merge(magnitude.to_bits(), sign.to_bits()).bitcast(magnitude.ty())
}
