//! normalize and smoothstep, which divide by a length that may be zero.
//!
//! - normalize is v / √max(v·v, least), which is zero for zero. It first scales v by a power of
//!   four, so that no square leaves a float's range and no digit changes. Fast does not, and so
//!   shortens a vector under 2^-63. Halves are worked in f32.
//! - smoothstep is its formula, which falls if the edges are swapped. With equal edges it is a step.

use super::{Known, around, guard};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};
use crate::rules::numeric::{is_half, narrow, widen};
use crate::rules::{Bound, Modes, Rule};

const FORMULA: Bound = Bound::Formula;

pub const RULES: &[Rule] = &[
    around(guard("normalize.guard", Op::Normalize, Modes::PRECISE, Bound::Ulp(4), normalize))
        .at_worst(Bound::Ulp(12)),
    around(guard("normalize.guard.fast", Op::Normalize, Modes::FAST, FORMULA, unscaled))
        .at_worst(Bound::Ulp(12)),
    guard("smoothstep.guard", Op::Smoothstep, Modes::OURS, FORMULA, smoothstep),
    Rule::new("smoothstep", Op::Smoothstep, Kinds::FLOAT, Modes::OURS, FORMULA, smoothstep),
];

/// v times the power of four that takes its largest lane to between 2 and 8.
fn scaled(v: Term) -> Term {
    const EXPONENT: i64 = 0xFF << 23;
    let even_exponents = v.to_bits() & (0xFE << 23);
    // The least exponents would give an infinite factor.
    let largest = even_exponents.reduce(Op::SMax).max(2 << 23);
    v * (largest ^ EXPONENT).bitcast(Type::F32).splat(v.ty().lanes())
}

fn normalize<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    if is_half(b) { unscaled(b, operands) } else { over_length(scaled(operands[0]), 1.0) }
}

fn unscaled<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    narrow(b, over_length(widen(b, operands[0]), f32::MIN_POSITIVE))
}

fn over_length(v: Term, least_square: f32) -> Term {
    let square = if v.ty().is_vector() { v.with(Op::FDot, v) } else { v * v };
    // As unsigned integers, these floats keep their order, and a NaN is the greatest.
    let square = square.to_bits().with(Op::UMax, i64::from(least_square.to_bits()));
    v * square.bitcast(Type::F32).apply(Op::Rsqrt).splat(v.ty().lanes())
}

fn smoothstep<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [from, to, x] = [operands[0], operands[1], operands[2]];
    let width = to - from;
    let share = (x - from) / width;
    let t = share.gt(0.0).select(share.unless(share.gt(1.0), 1.0), 0.0);
    let curve = t * t * (3.0 - 2.0 * t);
    if Known::of(b).contains(Known::EDGES_FALL) {
        return curve;
    }
    curve.unless(width.eq(0.0), x.lt(from).select(x.constant(0.0), 1.0))
}
