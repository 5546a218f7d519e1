//! OpenCL's length and normalize.
//!
//! A power of two takes the largest lane to near 1, so that no square leaves the type's range and
//! no digit changes. Halves are worked in f32. For up to four lanes, a length is within 3 ULP and
//! a direction within 4.

use super::signs::unit;
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Node, Op, Type, float};
use crate::rules::numeric::{
    by_type, exponent_shift, is_half, mad, narrow, narrow_unbounded, top_word, widen, with_sign_of,
};
use crate::rules::{Bound, Modes, Rule};

pub const RULES: &[Rule] = &[
    Rule::new("norm", Op::Norm, Kinds::FLOAT, Modes::OURS, Bound::Ulp(3), norm)
        .at_worst(Bound::Ulp(12)),
    Rule::new("direction", Op::Direction, Kinds::FLOAT, Modes::OURS, Bound::Ulp(4), direction)
        .at_worst(Bound::Ulp(12)),
];

/// The exponent of a vector's largest lane, in its place in the top word.
struct Largest<'b> {
    field: Term<'b>,
    /// The field of an infinity or a NaN.
    full: i64,
    /// The field of the least normal number.
    least: i64,
    element: Type,
}

impl<'b> Largest<'b> {
    fn of(v: Term<'b>) -> Self {
        let least = 1 << exponent_shift(v);
        let full = i64::from(2 * float::exponent_bias(v.ty()) + 1) * least;
        let field = (top_word(v) & full).reduce(Op::SMax);
        Largest { field, full, least, element: v.ty().element() }
    }

    /// A power of two near that lane, and its reciprocal. Both are normal.
    fn scales(&self, b: &'b Builder) -> [Term<'b>; 2] {
        let Largest { field, full, least, element } = *self;
        let field = field.max(least).min(full - 2 * least);
        [field, (full - least) - field].map(|word| match element {
            Type::F64 => b.join_double(word.constant(0), word),
            _ => word.bitcast(element),
        })
    }
}

fn sum_of_squares<'b>(b: &'b Builder, v: Term<'b>, start: f64) -> Term<'b> {
    let first = v.lane(0);
    let first = if start == 0.0 { first * first } else { mad(b, first, first, start) };
    (1..v.ty().lanes()).map(|index| v.lane(index)).fold(first, |sum, x| mad(b, x, x, sum))
}

/// On a float in the middle of its range, the hardware's approximation is within 1 ULP.
fn by_hardware<'b>(b: &'b Builder, op: Op, operands: &[Term<'b>]) -> Term<'b> {
    let flags = by_type(operands[0], Flags::AFN | Flags::CONTRACT, Flags::empty());
    b.emit(Node::new(op, operands[0].ty()).with_flags(flags), operands)
}

fn norm<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    if !operands[0].ty().is_vector() {
        return operands[0].abs();
    }
    let v = widen(b, operands[0]);
    let length = |v| by_hardware(b, Op::Sqrt, &[sum_of_squares(b, v, 0.0)]);
    if is_half(b) {
        return narrow_unbounded(b, length(v), b.assumed());
    }
    let [size, scale] = Largest::of(v).scales(b);
    length(v * scale.splat(v.ty().lanes())) * size
}

/// Beside an infinity, which counts as 1, any finite lane counts as a zero.
fn direction<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    if !operands[0].ty().is_vector() {
        return unit(b, operands[0]);
    }
    let v = widen(b, operands[0]);
    let (largest, lanes) = (Largest::of(v), v.ty().lanes());
    let [_, scale] = largest.scales(b);
    let scaled = if b.assumes(Flags::NINF) {
        v * scale.splat(lanes)
    } else {
        let scaled = v * scale.unless(largest.field.eq(largest.full), 0.0).splat(lanes);
        scaled.unless(v.abs().eq(f64::INFINITY), with_sign_of(b, v.constant(1.0), v, b.assumed()))
    };
    // It is lost beside any other sum, and keeps that of a zero vector from making a NaN.
    let tiny = float::power_of_two(by_type(v, -100, -200));
    let length = by_hardware(b, Op::Sqrt, &[sum_of_squares(b, scaled, tiny)]);
    narrow(b, scaled * by_hardware(b, Op::FDiv, &[length.constant(1.0), length]).splat(lanes))
}
