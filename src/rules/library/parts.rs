//! modf and OpenCL's fract, which give a number's fraction and its whole part.
//!
//! Both are exact, except that `fract` of a number from -0.5 to 0 is rounded, and stays below 1.

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, float};
use crate::rules::numeric::{widen, with_sign_of};
use crate::rules::{Rule, basic::ours};

pub const RULES: &[Rule] = &[
    ours("modf", Op::Modf, Kinds::FLOAT, modf),
    ours("fract", Op::FractAndFloor, Kinds::FLOAT, fract).rounded_by_device(),
];

fn modf<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    let whole = x.apply(Op::FTrunc);
    let mut fraction = x - whole;
    if !b.assumes(Flags::NINF) && !b.reassociates() {
        fraction = fraction.unless(x.eq(whole), 0.0);
    }
    b.pair(if minds_zeros(b) { signed_as(b, fraction.abs(), x) } else { fraction }, whole)
}

/// The fraction of a zero or an infinity is a zero of that sign.
fn fract<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty) = (operands[0], operands[0].ty());
    let floor = x.apply(Op::Floor);
    let mut fraction = (x - floor).min(b.bits(ty, float::to_bits(1.0, ty) - 1));
    if !b.assumes(Flags::NNAN) && !b.reassociates() {
        // In this form, llc makes one instruction of all that for an AMD GPU.
        fraction = fraction.unless(x.compare(Predicate::Uno, 0.0), x);
    }
    if !b.assumes(Flags::NINF | Flags::NSZ) && !b.reassociates() {
        let is_edge = x.eq(0.0) | x.abs().eq(f64::INFINITY);
        fraction = fraction.unless(is_edge, signed_as(b, x.constant(0.0), x));
    }
    b.pair(fraction, floor)
}

fn minds_zeros(b: &Builder) -> bool {
    !b.assumes(Flags::NSZ) && !b.reassociates()
}

/// Without `copysign`, a half's sign is read from a float, since the device may lack i16.
fn signed_as<'b>(b: &'b Builder, magnitude: Term<'b>, x: Term<'b>) -> Term<'b> {
    let sign = if b.has(Op::CopySign, x.ty()) { x } else { widen(b, x) };
    with_sign_of(b, magnitude, sign, Flags::empty())
}
