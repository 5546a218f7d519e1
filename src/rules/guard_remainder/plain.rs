//! The remainder of doubles, and the floored remainder on a target that keeps to IEEE 754.
//!
//! - Halves and floats take frem's long division, which keeps subnormals.
//! - A double loses at least one bit a trip to a single subtraction, which is exact since its
//!   operands are within a factor of 2. Where its bits are out of reach, a first loop finds the
//!   multiple to start from.
//! - The floored remainder is the truncated one, plus the divisor if their signs differ. That
//!   sum is its only rounding.

use crate::builder::{Builder, Term};
use crate::ir::{Op, Type, float::power_of_two};
use crate::rules::frem::{divide_significands, remainder, signed_as};
use crate::rules::numeric::{narrow, widen};

pub fn truncated<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let method = match operands[0].ty().element() {
        Type::F64 if b.shuns(Type::I64) => by_halving,
        Type::F64 => by_subtraction,
        _ => divide_significands,
    };
    remainder(b, operands, method)
}

/// Doubles the divisor until it is over half the dividend, and takes it off on the way back down.
fn by_halving<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    /// More than there are binades. It ends the loops even if a driver assumes away a NaN.
    const MOST_STEPS: i64 = 2048;
    let (x, y) = (a.abs(), d.abs());
    let is_plain = y.ge(f64::MIN_POSITIVE) & x.le(f64::MAX);
    let divide = || {
        let half = x * 0.5;
        let [largest, steps] = b.repeat([y, b.int(Type::I32, 0)], |[multiple, steps]| {
            let grows = is_plain & multiple.le(half);
            let again = grows.reduce(Op::Or) & steps.lt(MOST_STEPS);
            ([multiple.unless(grows, multiple + multiple), steps + 1], again)
        });
        let [rest, ..] = b.repeat([x, largest, steps], |[rest, multiple, steps]| {
            let rest = rest.unless(multiple.ge(y) & rest.ge(multiple), rest - multiple);
            ([rest, multiple * 0.5, steps - 1], steps.gt(1))
        });
        [signed_as(b, a, rest)]
    };
    b.when(is_plain, divide, || [a - (a / d).apply(Op::FTrunc) * d])[0]
}

fn by_subtraction<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    const EXPONENT: i64 = 0x7FF << 20;
    let (x, y) = (a.abs(), d.abs());
    let [low, high] = y.split_double();
    // By bits, since the loop would not end if a driver assumed this away.
    let is_plain = (high & EXPONENT).ne(0) & (x.high_word() & EXPONENT).ne(EXPONENT);
    let [rest] = b.repeat([x], |[rest]| {
        let aligned = high & !EXPONENT | rest.high_word() & EXPONENT;
        let aligned = aligned.unless(b.join_double(low, aligned).gt(rest), aligned - (1 << 20));
        let rest = rest.unless(is_plain & rest.ge(y), rest - b.join_double(low, aligned));
        ([rest], is_plain & rest.ge(y))
    });
    // A NaN for a divisor leaves the loop at once, and must not give the dividend.
    let is_plain = if b.reassociates() { is_plain } else { is_plain & y.eq(y) };
    is_plain.select(signed_as(b, a, rest), a - (a / d).apply(Op::FTrunc) * d)
}

const TINY_DOUBLE: f64 = power_of_two(-960);

pub fn floored<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [a, d] = [widen(b, operands[0]), widen(b, operands[1])];
    let (y, is_below) = (d.abs(), d.lt(0.0));
    let wraps = a.lt(0.0) ^ is_below;
    let rest = |a, d| truncated(b, &[a, d]).abs();
    let wrap = |rest: Term<'b>, y: Term<'b>| rest.unless(wraps & rest.ne(0.0), y - rest);
    let size = match b.result_type().element() {
        Type::F32 => {
            // Not the rest's abs, which a driver may flush on its way to the bits.
            let rest = truncated(b, &[a.abs(), d]);
            rest.unless(wraps & rest.to_bits().ne(0), difference(y, rest))
        }
        // Beside a tiny y the rest could flush. That by y * 2^64 cannot, and both are then lifted.
        Type::F64 if y.as_float().is_none_or(|y| y < TINY_DOUBLE) => {
            let is_tiny = y.lt(TINY_DOUBLE);
            let up = is_tiny.select(y.constant(power_of_two(64)), 1.0);
            let y = y * up;
            let first = rest(a, y);
            let lifted = || [wrap(rest(first * up, y), y) * power_of_two(-64)];
            b.when(is_tiny, lifted, || [wrap(first, y)])[0]
        }
        _ => wrap(rest(a, d), y),
    };
    narrow(b, size.unless(is_below, -size))
}

/// y - rest, for floats. A subnormal rest counts beside a tiny y, and there both are lifted.
fn difference<'b>(y: Term<'b>, rest: Term<'b>) -> Term<'b> {
    const LIFT: i64 = 149 << 23;
    if y.as_float().is_some_and(|y| y >= power_of_two(-100)) {
        return y - rest;
    }
    let bits = rest.to_bits();
    let lifted = (y.to_bits() + LIFT).bitcast(Type::F32) - bits.uitofp(Type::F32);
    let exact = (lifted.to_bits() - LIFT).max(0).bitcast(Type::F32);
    (y - rest).unless(bits.lt(1 << 23) & y.lt(power_of_two(-100)), exact)
}
