//! nextafter, logb and ilogb, which go by a float's place among the others. All are exact.

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, Type};
use crate::rules::exponent::binade;
use crate::rules::numeric::widen;
use crate::rules::{Rule, basic::ours};

pub const RULES: &[Rule] = &[
    ours("nextafter", Op::NextAfter, Kinds::FLOAT, nextafter),
    ours("logb", Op::Logb, Kinds::FLOAT, logb),
    ours("ilogb", Op::ILogb, Kinds::FLOAT, ilogb),
];

/// Neighbours differ by one in their bits, from zero through to infinity.
fn nextafter<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, toward) = (operands[0], operands[1]);
    let start = x.unless(x.eq(0.0), x.constant(0.0).with(Op::CopySign, toward));
    let rises = x.lt(toward);
    let step_of = |top: Term<'b>| (rises ^ top.lt(0)).select(top.constant(1), -1);
    let next = if x.ty().element() == Type::F64 {
        let [low, high] = start.split_double();
        let step = step_of(high);
        let next = low + step;
        let carries = step.gt(0).select(next, low).eq(0);
        b.join_double(next, high.unless(carries, high + step))
    } else {
        let bits = start.to_bits();
        (bits + step_of(bits)).bitcast(x.ty())
    };
    let next = next.unless(x.compare(Predicate::Ueq, toward), toward);
    if b.assumes(Flags::NNAN) { next } else { next.unless(x.compare(Predicate::Uno, x), x) }
}

fn logb<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    let exponent = binade(b, widen(b, x)).sitofp(x.ty());
    if b.assumes(Flags::NNAN | Flags::NINF) {
        return exponent;
    }
    let size = x.abs();
    size.lt(f64::INFINITY).select(exponent, size).unless(x.eq(0.0), f64::NEG_INFINITY)
}

fn ilogb<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    let mut exponent = binade(b, widen(b, x));
    if !b.assumes(Flags::NNAN | Flags::NINF) {
        exponent = x.abs().lt(f64::INFINITY).select(exponent, i64::from(i32::MAX));
    }
    let is_least = if b.immediate() == 1 { Predicate::Ueq } else { Predicate::Oeq };
    exponent.unless(x.compare(is_least, 0.0), i64::from(i32::MIN))
}
