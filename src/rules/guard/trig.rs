//! sin, cos and tan, which a driver need bound only from -π to π. There nothing changes.
//!
//! A larger angle is k·2π + r, or for tan k·π/2 + r, and the built-in gets r. Up to 2^15, k times
//! the first 8 bits of the period is exact, and so is what that leaves of the angle. r is then
//! within 2e-7 up to 1000, and within 2e-6 up to 2^15. Past that, the product is rounded.
//!
//! k comes from a rounded quotient, so r may pass ±π by 2^-21 of the angle. There the guard counts
//! on a built-in being periodic, as no specification says. To do without that takes twice the work.

use super::{around, built_in, guard, kept_apart};
use crate::builder::{Builder, Term};
use crate::ir::{Op, Type, float::power_of_two};
use crate::rules::numeric::{is_half, narrow, widen};
use crate::rules::{Bound, Build, Modes, Rule};
use core::f64::consts::{FRAC_PI_2, PI, TAU};

/// π as a float. An angle of up to this size is left alone.
pub const PLAIN: f64 = PI as f32 as f64;

/// `at_worst` is the built-in's own error, in millionths of a radian, and 2 more.
const fn reducing(name: &'static str, op: Op, at_worst: [u32; 2], build: Build) -> Rule {
    let bound = Bound::Angle { millionths: 2, half: 500, places: 1 };
    let at_worst = Bound::Angle { millionths: at_worst[0], half: at_worst[1], places: 2 };
    around(guard(name, op, Modes::OURS, bound, build)).at_worst(at_worst)
}

pub const RULES: &[Rule] = &[
    reducing("sin.guard", Op::Sin, [491, 7815], sin_or_cos),
    reducing("cos.guard", Op::Cos, [491, 7815], sin_or_cos),
    reducing("tan.guard", Op::Tan, [694, 13000], tan),
];

/// Whether what is left of the angle is sure to be from -π to π.
pub fn is_reduced_fully(angle: f64) -> bool {
    let short_of_pi = PI - libm::remainder(angle, TAU).abs();
    angle.abs() <= PLAIN || short_of_pi > angle.abs() * power_of_two(-21)
}

/// x as k·period + r, with the period in parts that have so many bits, and then what is left of it.
/// Gives k and r.
fn reduce<'b>(x: Term<'b>, period: f64, part_bits: &[u32]) -> [Term<'b>; 2] {
    // A little short, so that k is 0 for half a period.
    let k = (x * ((1.0 - power_of_two(-22)) / period) + 0.5).apply(Op::Floor);
    let (mut rest, mut left) = (x, period);
    for bits in part_bits {
        let part = f64::from_bits(left.to_bits() & u64::MAX << (53 - bits));
        rest = match rest - k * part {
            rest if !x.builder().has_bits() => kept_apart(rest),
            // k's last bit is 0. No driver can tell, so none can add up the parts.
            rest => (rest.to_bits() | k.to_bits() & 1).bitcast(Type::F32),
        };
        left -= part;
    }
    [k, rest - k * left]
}

fn sin_or_cos<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [k, r] = reduce(widen(b, operands[0]), TAU, &[8]);
    let result = narrow(b, built_in(r, b.operation()));
    if is_half(b) { result.unless(k.eq(0.0), built_in(operands[0], b.operation())) } else { result }
}

fn tan<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    // Near its zeros and its poles, a tangent needs all of r's digits.
    let ([k, r], is_large) = (reduce(x, FRAC_PI_2, &[8, 9, 9]), x.abs().gt(PLAIN));
    let tangent = built_in(x.unless(is_large, r), Op::Tan);
    let is_odd = ((k * 0.5).apply(Op::Floor) * 2.0).ne(k);
    let result = narrow(b, tangent.unless(is_large & is_odd, -1.0 / tangent));
    if is_half(b) { is_large.select(result, built_in(operands[0], Op::Tan)) } else { result }
}
