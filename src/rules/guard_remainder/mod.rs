//! Remainders that stay exact on a driver that reassociates, whose fma need not be fused, whose
//! divide is 2.5 ULP off, and that flushes subnormals and rounds either way.
//!
//! The truncated remainder has the dividend's sign, and the floored one has the divisor's, unless
//! it is zero. Halves
//! are worked in f32. A zero or subnormal divisor gives NaN.
//!
//! The fast floored remainder is one step and a clamp. It is exact on whole numbers up to 2^20, and
//! otherwise lies from zero to the divisor. It wraps to zero up to 8 ULP short of a multiple.

mod by_constant;
mod in_floats;
mod long_division;
mod plain;

use super::numeric::{by_type, narrow, widen};
use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};
use by_constant::{ShortDivisor, by_power_of_two};
use long_division::long_division;

const fn exact(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::PRECISE, Bound::ExactIfNormal, build)
}

pub const RULES: &[Rule] = &[
    exact("frem.guard", Op::FRem, truncated).guarding(),
    exact("fmod", Op::FMod, floored).rounded_by_device(),
    Rule::new("fmod.fast", Op::FMod, Kinds::FLOAT, Modes::FAST, Bound::InFlooredRange, fast),
];

/// How the quotient is made whole.
#[derive(Clone, Copy, PartialEq)]
enum Quotient {
    Truncated,
    Floored,
}

/// Within a half of x, and a rounding. Some drivers take a dozen steps for `RoundEven`.
fn nearest(x: Term) -> Term {
    (x + 0.5).apply(Op::Floor)
}

fn truncated<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    guarded(b, operands, Quotient::Truncated).unwrap_or_else(|| plain::truncated(b, operands))
}

fn floored<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let guarded = if b.reassociates() { guarded(b, operands, Quotient::Floored) } else { None };
    guarded.unwrap_or_else(|| plain::floored(b, operands))
}

/// The shortest method that the divisor allows. For a double there is only the first.
fn guarded<'b>(b: &'b Builder, operands: &[Term<'b>], quotient: Quotient) -> Option<Term<'b>> {
    let [a, d] = [widen(b, operands[0]), widen(b, operands[1])];
    let by_other = || match d.as_float().and_then(ShortDivisor::new) {
        _ if !b.has_bits() && quotient == Quotient::Floored => in_floats::floored(b, a, d),
        Some(divisor) => divisor.remainder(b, a, quotient),
        None => long_division(b, a, d, quotient),
    };
    let rest = by_power_of_two(a, d, quotient);
    rest.or_else(|| (a.ty().element() == Type::F32).then(by_other)).map(|rest| narrow(b, rest))
}

fn fast<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [a, d] = [widen(b, operands[0]), widen(b, operands[1])];
    narrow(b, by_power_of_two(a, d, Quotient::Floored).unwrap_or_else(|| one_step(a, d)))
}

fn one_step<'b>(a: Term<'b>, d: Term<'b>) -> Term<'b> {
    // The divide and this sum are together at most 3.5 ULP off. So 4 ULP more never fall short of
    // a whole quotient, and 7.5 ULP are under 2^-20, the least by which one of whole numbers up to
    // 2^20 can fall short of the next.
    let quotient = a / d;
    let lifted = quotient + quotient.abs() * (4.0 * by_type(a, f32::EPSILON.into(), f64::EPSILON));
    let rest = a - lifted.apply(Op::Floor) * d;
    let [least, most] = match d.as_float() {
        Some(number) => [number.min(0.0), number.max(0.0)].map(|edge| d.constant(edge)),
        None => [d.lt(0.0).select(d, 0.0), d.gt(0.0).select(d, 0.0)],
    };
    // A NaN becomes the least. Some drivers take a dozen steps for a maximum that promises that.
    let raised = rest.gt(least).select(rest, least);
    raised.unless(raised.gt(most), most)
}
