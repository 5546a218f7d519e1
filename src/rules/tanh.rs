//! tanh.
//!
//! Below 0.625 it is an odd polynomial. Above, it is 1 - 2 / (e^2x + 1), which no longer cancels
//! there, and which an overflow only takes to 1. Without exp2, the same polynomial serves for
//! e^2x as well.
//!
//! Measured over every half and float, and samples of doubles, with a correctly rounded exp2:
//!
//! | Mode | Type | Worst error | At |
//! | --- | --- | --- | --- |
//! | precise | half | 1.41 ULP | 0.7294922 |
//! | precise | float | 1.63 ULP | 0.63153702 |
//! | precise | double | 1.69 ULP | 0.8972744319099062 |
//! | fast | half | 0.51 ULP | 0.02830505 |
//! | fast | float, double | 2.1e-5 relative | 0.00781249953 |

use super::coefficients::{TANH_F16, TANH_F32, TANH_F64};
use super::numeric::{fast_rule, is_half, mad, narrow, polynomial, precise_rule, widen};
use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, fraction_bits, power_of_two};
use crate::ir::{Kinds, Op, Type};
use core::f64::consts::{LN_2, LOG2_E};

const FAST: Bound = Bound::Relative { millionths: 30, half: 1 };
const UPSTREAM: Bound = Bound::Stated("0 for a tiny input, NaN for a large one");

pub const RULES: &[Rule] = &[
    precise_rule("tanh.precise", Op::Tanh, [2, 8], precise),
    fast_rule("tanh.fast", Op::Tanh, FAST, fast).resting_on(Op::Tanh, f64::INFINITY),
    Rule::new("tanh.upstream", Op::Tanh, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM, upstream)
        .needing(Op::Exp2),
];

/// Where the interval of the polynomials ends.
const NEAR_ZERO: f64 = 0.625;

/// From here on, tanh rounds to 1.
fn saturation(ty: Type) -> f64 {
    match ty.element() {
        Type::F16 => 5.0,
        Type::F32 => 10.0,
        _ => 20.0,
    }
}

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if !b.has_primitive(Op::Exp2, x.ty()) {
        return narrow(b, without_exp2(b, widen(b, x)));
    }
    // A driver that assumes no infinity must not meet the overflow.
    let size = if b.reassociates() { x.abs().min(saturation(x.ty())) } else { x.abs() };
    size.ge(NEAR_ZERO).select(signed(b, shortfall(size), x), near_zero(b, x))
}

/// With |x| = k·ln(2)/2 + r and t = tanh(r), e^2|x| is 2^k·(1 + t) / (1 - t).
fn without_exp2<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let size = x.abs();
    let is_far = size.ge(NEAR_ZERO);
    let size = size.min(saturation(x.ty()));
    let k = mad(b, size, 2.0 * LOG2_E, 0.5).fptosi(Type::I32);
    // The error in r grows with k, but tanh flattens faster, so one part of ln 2 is enough.
    let r = mad(b, k.sitofp(x.ty()), -LN_2 / 2.0, size);
    let t = near_zero(b, is_far.select(r, x));
    let biased = k + i64::from(exponent_bias(Type::F32));
    let power = (biased << i64::from(fraction_bits(Type::F32))).bitcast(Type::F32).convert(x.ty());
    let shortfall = mad(b, t, 2.0, -2.0) / mad(b, power - 1.0, t, power + 1.0);
    is_far.select(signed(b, shortfall, x), t)
}

/// A product, since the sum x + x³·P would turn -0 into +0.
fn near_zero<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let coefficients: &[f64] = match x.ty().element() {
        Type::F16 => &TANH_F16,
        Type::F32 => &TANH_F32,
        _ => &TANH_F64,
    };
    let square = x * x;
    x * mad(b, polynomial(b, square, coefficients), square, 1.0)
}

/// tanh(x) - 1.
fn shortfall(x: Term) -> Term {
    -2.0 / ((x * (2.0 * LOG2_E)).apply(Op::Exp2).primitive() + 1.0)
}

/// 1 + shortfall, with the sign of a non-zero x.
fn signed<'b>(b: &'b Builder, shortfall: Term<'b>, x: Term<'b>) -> Term<'b> {
    if b.has(Op::CopySign, x.ty()) {
        return (shortfall + 1.0).with(Op::CopySign, x);
    }
    let sign = sign(b, x);
    mad(b, shortfall, sign, sign)
}

/// ±1, for a non-zero x.
fn sign<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if b.has(Op::CopySign, x.ty()) {
        return x.constant(1.0).with(Op::CopySign, x);
    }
    x.lt(0.0).select(x.constant(-1.0), 1.0)
}

fn fast<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    let is_bounded = b.absolute_error(Op::Tanh, x.ty()) > 0.0;
    if b.has_primitive(Op::Tanh, x.ty()) && is_bounded {
        // The target's own may be a quotient of exponentials, which overflow.
        let limit = saturation(x.ty());
        return x.max(-limit).min(limit).apply(Op::Tanh).primitive();
    }
    if !b.has_primitive(Op::Exp2, Type::F32) {
        return precise(b, operands);
    }
    let single = x.convert(Type::F32);
    let far = shortfall(single) + 1.0;
    let far = if is_half(b) { narrow(b, far) } else { far.convert(x.ty()) };
    // Below this, x itself is nearer than what cancellation leaves.
    far.unless(single.abs().lt(power_of_two(-7)), x)
}

/// LLPC's sinh / cosh, in which the two halves cancel.
fn upstream<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    let exponent = x * f64::from(LOG2_E as f32);
    let [rising, falling] = [exponent, 0.0 - exponent].map(|power| power.apply(Op::Exp2));
    let quotient = (rising - falling) / (rising + falling);
    let limit = sign(b, x);
    quotient.unless(x.abs().eq(f64::INFINITY), limit)
}
