//! normalize and smoothstep, which divide by a length that may be zero.
//!
//! - normalize is v / √(v·v + tiny), which is zero for zero. It first scales v by a power of four,
//!   so that no square leaves a float's range and no digit changes. Fast does not, and so shortens
//!   a vector under 2^-50. Halves are worked in f32.
//! - smoothstep is its formula, which falls if the edges are swapped. With equal edges it is a step.

use super::{Known, around, guard};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type, float::power_of_two};
use crate::rules::numeric::{is_half, narrow, widen};
use crate::rules::{Bound, Modes, Rule};

const FORMULA: Bound = Bound::Formula;

pub const RULES: &[Rule] = &[
    around(guard("normalize.guard", Op::Normalize, Modes::PRECISE, Bound::Ulp(4), |b, x| {
        normalize(b, if is_half(b) { widen(b, x[0]) } else { scaled(x[0]) })
    }))
    .at_worst(Bound::Ulp(12)),
    around(guard("normalize.guard.fast", Op::Normalize, Modes::FAST, FORMULA, |b, x| {
        normalize(b, widen(b, x[0]))
    }))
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

fn normalize<'b>(b: &'b Builder, v: Term<'b>) -> Term<'b> {
    let square = if v.ty().is_vector() { v.with(Op::FDot, v) } else { v * v };
    let factor = (square + power_of_two(-126)).apply(Op::Rsqrt);
    narrow(b, v * factor.splat(v.ty().lanes()))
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
