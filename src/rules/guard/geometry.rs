//! normalize and smoothstep, which divide by a length that may be zero.
//!
//! - normalize is the built-in's, or zero for zero. The vector is first scaled by a power of four,
//!   so that no square leaves a float's range and no digit changes. Fast does not do that, and so
//!   takes a vector under 2^-63 for zero. Halves are worked in f32.
//! - smoothstep is its formula, which falls if the edges are swapped. With equal edges it is a step.

use super::{Known, around, built_in, guard};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type, float::power_of_two};
use crate::rules::numeric::{is_half, narrow, widen};
use crate::rules::{Bound, Modes, Rule, frem::INFINITY};

const FORMULA: Bound = Bound::Formula;

pub const RULES: &[Rule] = &[
    around(guard("normalize.guard", Op::Normalize, Modes::PRECISE, Bound::Ulp(4), normalize))
        .at_worst(Bound::Ulp(12)),
    around(guard("normalize.guard.fast", Op::Normalize, Modes::FAST, FORMULA, unscaled))
        .at_worst(Bound::Ulp(12)),
    guard("smoothstep.guard", Op::Smoothstep, Modes::OURS, FORMULA, smoothstep),
    Rule::new("smoothstep", Op::Smoothstep, Kinds::FLOAT, Modes::OURS, FORMULA, smoothstep),
];

fn normalize<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    if is_half(b) {
        return unscaled(b, operands);
    }
    let v = operands[0];
    if !b.has_bits() {
        return scaled_by_size(v);
    }
    let exponent = (v.to_bits() & INFINITY).reduce(Op::SMax);
    // It takes the largest lane to between 2 and 8. The least exponents would make it infinite.
    let scale = (exponent.max(2 << 23) & (0xFE << 23) ^ INFINITY).bitcast(Type::F32);
    built_in(v * scale.splat(v.ty().lanes()), Op::Normalize).unless(exponent.eq(0), 0.0)
}

/// With no bits to read the exponent from, three scales serve all sizes.
fn scaled_by_size(v: Term) -> Term {
    let size = v.abs().reduce(Op::MaxNum);
    let scale = size.gt(power_of_two(62)).select(size.constant(power_of_two(-66)), 1.0);
    let scale = scale.unless(size.lt(1.0 / 16.0), power_of_two(66));
    built_in(v * scale.splat(v.ty().lanes()), Op::Normalize).unless(size.eq(0.0), 0.0)
}

fn unscaled<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let v = widen(b, operands[0]);
    let square = if v.ty().is_vector() { v.with(Op::FDot, v) } else { v * v };
    narrow(b, built_in(v, Op::Normalize).unless(square.lt(f64::from(f32::MIN_POSITIVE)), 0.0))
}

fn smoothstep<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [from, to, x] = [operands[0], operands[1], operands[2]];
    let width = to - from;
    let share = (x - from) / width;
    let t = if b.reassociates() {
        share.gt(0.0).select(share.unless(share.gt(1.0), 1.0), 0.0)
    } else {
        share.max(0.0).min(1.0)
    };
    let curve = t * t * (3.0 - 2.0 * t);
    if Known::of(b).contains(Known::EDGES_FALL) {
        return curve;
    }
    curve.unless(width.eq(0.0), x.lt(from).select(x.constant(0.0), 1.0))
}
