//! The floored remainder where nothing reaches a float's bits: long division, 10 bits a trip.
//!
//! The divisor is cut into two parts of at most 13 bits, so that each part's product with a digit
//! is exact, and so is each difference. It is exact for operands from 2^-62 to 2^62 in size, which
//! is all that GLSL ES 1.00 promises a float. One trip serves while |a / d| is under 2^10.

use crate::builder::{Builder, Term};
use crate::ir::{Op, float::power_of_two};
use crate::rules::guard::kept_apart;

const DIGIT_BITS: i32 = 10;

pub fn floored<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    let (x, y) = (a.abs(), d.abs());
    let [high, low] = parts(y);
    let quotient = x / y;
    let [rest, _] = b.repeat([x, first_place(quotient)], |[rest, place]| {
        // With a half, the first difference of an x near y / 2 could need 25 bits.
        let multiple = (rest / (y * place) + 0.25).apply(Op::Floor) * place;
        let rest = kept_apart(rest - multiple * high) - multiple * low;
        ([rest, place * power_of_two(-DIGIT_BITS)], place.gt(1.0))
    });
    let rest = rest.unless(rest.lt(0.0), y - rest.abs());
    // A step could overflow where the built-in's formula does not.
    let rest =
        rest.unless(x.max(quotient).gt(power_of_two(125)), x - y * quotient.apply(Op::Floor));
    let size = rest.unless((a.lt(0.0) ^ d.lt(0.0)) & rest.ne(0.0), y - rest);
    size.unless(d.lt(0.0), -size)
}

/// A sum with a number 2^12 times as large has lost y's low bits.
fn parts(y: Term) -> [Term; 2] {
    if let Some(number) = y.as_float() {
        let high = f64::from(f32::from_bits((number as f32).to_bits() & u32::MAX << 12));
        return [y.constant(high), y.constant(number - high)];
    }
    let large = y.min(power_of_two(100)) * power_of_two(12);
    let high = kept_apart(kept_apart(y + large) - large);
    [high, y - high]
}

/// The place value of the quotient's first digit.
fn first_place(quotient: Term) -> Term {
    [6, 3, 2, 1].into_iter().fold(quotient.constant(1.0), |place, digits| {
        let higher = place * power_of_two(digits * DIGIT_BITS);
        place.unless(quotient.ge(higher), higher)
    })
}
