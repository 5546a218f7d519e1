//! The remainder of floats by any divisor: long division of the significands, 19 bits a trip.
//!
//! Each trip estimates its digit in floats, and takes the rest in integers, whose products may
//! wrap since their difference is small. The digit is under 2^20, where the reciprocal's
//! 2.5 ULP and two roundings come to under 0.3. So the nearest whole digit leaves less than one
//! divisor, of either sign, and only the last rest needs putting right.
//!
//! One trip serves while |a / d| is under 2^19, and for a NaN, an infinity or a zero. The widest
//! ratio takes 14. The common case is the loop's first trip, and not a path of its own, since a
//! driver that masks lanes would run both, and any driver would compile both.

use super::{Quotient, nearest};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op, Predicate, Type, float::power_of_two};
use crate::rules::frem::{INFINITY, LEADING_ONE, QUIET_NAN, SIGN, frozen};

// Exponents stay in place in a float's bits, since some drivers shift one lane at a time.
const DIGIT_BITS: i64 = 19 << 23;
const ONE: i64 = 127 << 23;

pub fn long_division<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>, quotient: Quotient) -> Term<'b> {
    let (a, d) = (frozen(b, a).to_bits(), frozen(b, d).to_bits());
    let (x, y) = (a & !SIGN, d & !SIGN);
    let is_nan = (!b.assumes(Flags::NNAN)).then(|| {
        // The difference passes infinity's for a NaN, and for a zero by wrapping.
        x.ge(INFINITY) | (y - LEADING_ONE).compare(Predicate::Above, INFINITY - LEADING_ONE)
    });
    let unless_nan =
        |usual: Term<'b>, instead| is_nan.map_or(usual, |it| usual.unless(it, instead));
    let binade = d & INFINITY;
    let shift = unless_nan(((a & INFINITY) - binade).max(0), 0);
    let (dividend, divisor) = (significand(a), significand(d));

    // `small` is the answer where x is under y. The floored one is the only rounding.
    let (dividend, small, sign) = match quotient {
        Quotient::Truncated => (dividend, x, a & SIGN),
        Quotient::Floored => {
            let wraps = (a ^ d).lt(0) & x.ne(0);
            let wrapped = (float(y) - float(x)).to_bits();
            (dividend.unless(wraps, -dividend), x.unless(wraps, wrapped), d & SIGN)
        }
    };
    let rest = shifted_remainder(b, dividend, shift, divisor);
    // The abs keeps the two factors apart, whose product may be subnormal.
    let size = (rest.sitofp(Type::F32) * power_of_two(-23)).abs() * float(binade);
    float(unless_nan(size.to_bits().unless(x.lt(y), small) | sign, QUIET_NAN))
}

/// dividend * 2^shift, modulo the divisor.
fn shifted_remainder<'b>(
    b: &'b Builder,
    dividend: Term<'b>,
    shift: Term<'b>,
    divisor: Term<'b>,
) -> Term<'b> {
    let reciprocal = (1.0 / divisor.sitofp(Type::F32)).to_bits();
    let [rest, _] = b.repeat([dividend, shift], |[rest, shift]| {
        let now = shift.min(DIGIT_BITS);
        let digit = nearest(rest.sitofp(Type::F32) * float(reciprocal + now));
        let rest = rest * integer(float(now + ONE)) - integer(digit) * divisor;
        let later = shift - now;
        ([rest, later], later.gt(0))
    });
    // As unsigned, a negative rest is the greater.
    rest.with(Op::UMin, rest + divisor)
}

fn significand(bits: Term) -> Term {
    bits & (LEADING_ONE - 1) | LEADING_ONE
}

fn float(bits: Term) -> Term {
    bits.bitcast(Type::F32)
}

/// Of a whole number under 2^22 in size. Drivers clamp a conversion, and some do so lane by lane.
fn integer(whole: Term) -> Term {
    /// Its last place is 1, so a sum with it has the number in its low bits.
    const BASE: f32 = 1.5 * 8388608.0;
    (whole + f64::from(BASE)).to_bits() - i64::from(BASE.to_bits())
}
