//! How far a result is from the truth.

use crate::interpret::math::Truth;
use crate::interpret::model::{decode, encode, last_place};
use crate::interpret::signed;
use crate::ir::{Type, float};

#[derive(Clone, Copy, PartialEq)]
pub enum Mismatch {
    /// Two numbers, which may be equal.
    None,
    Nan,
    /// One is infinite, and the other is not that infinity.
    Infinity,
    ZeroSign,
}

#[derive(Clone, Copy)]
pub struct Error {
    pub mismatch: Mismatch,
    /// An infinity counts as the float after the largest, so a near miss stays small.
    pub ulp: f64,
    /// Below the normal range, it is relative to the least normal number.
    pub relative: f64,
    pub absolute: f64,
}

impl Error {
    pub const NONE: Error =
        Error { mismatch: Mismatch::None, ulp: 0.0, relative: 0.0, absolute: 0.0 };

    pub fn gross(mismatch: Mismatch) -> Error {
        Error { mismatch, ulp: f64::INFINITY, relative: f64::INFINITY, absolute: f64::INFINITY }
    }

    /// Between two results of one type.
    pub fn between(expected: u64, actual: u64, ty: Type) -> Error {
        if expected == actual {
            return Error::NONE;
        }
        if ty.is_float() {
            return Error::of(Truth::exactly(decode(expected, ty)), actual, ty);
        }
        let ulp = signed(expected, ty).abs_diff(signed(actual, ty)) as f64;
        Error { ulp, relative: ulp, absolute: ulp, ..Error::NONE }
    }

    pub fn of(truth: Truth, bits: u64, ty: Type) -> Error {
        let nearest = truth.nearest();
        let (expected, actual) = (decode(encode(nearest, ty), ty), decode(bits, ty));
        let mut mismatch = Mismatch::None;
        if !(expected.is_finite() && actual.is_finite()) {
            if expected == actual || expected.is_nan() && actual.is_nan() {
                return Error::NONE;
            }
            if expected.is_nan() || actual.is_nan() {
                return Error::gross(Mismatch::Nan);
            }
            mismatch = Mismatch::Infinity;
        }
        if expected == 0.0 && actual == 0.0 && expected.to_bits() != actual.to_bits() {
            return Error { mismatch: Mismatch::ZeroSign, ..Error::NONE };
        }
        // Scaled by the truth's binade, nothing underflows or overflows.
        let bias = float::exponent_bias(ty);
        let binade = ((nearest.abs().to_bits() >> 52) as i32 - 1023).clamp(1 - bias, bias);
        let (high, low) =
            (scale(truth.high, truth.exponent - binade), scale(truth.low, truth.exponent - binade));
        let got = if actual.is_finite() {
            scale(actual, -binade)
        } else {
            scale(actual.signum(), bias + 1 - binade)
        };
        let distance = (got - high - low).abs();
        if !distance.is_finite() {
            return Error::gross(mismatch);
        }
        let ulp = distance * float::power_of_two(float::fraction_bits(ty) as i32);
        Error {
            mismatch,
            ulp,
            relative: distance / if high.abs() > 1.0 { high.abs() } else { 1.0 },
            absolute: scale(distance, binade),
        }
    }

    /// What is left of it once an absolute error is allowed for.
    pub fn beyond(self, allowed: f64) -> Error {
        let share = if self.absolute > allowed { 1.0 - allowed / self.absolute } else { 0.0 };
        Error { ulp: self.ulp * share, relative: self.relative * share, ..self }
    }

    /// Counted in the last places of `size`, if those are the larger.
    pub fn beside(self, size: f64, ty: Type) -> Error {
        Error { ulp: self.ulp.min(self.absolute / last_place(size, ty)), ..self }
    }

    /// Between the angles that have these tangents, counted in the last places of 1.
    pub fn of_tangent(truth: f64, actual: f64, ty: Type) -> Error {
        let apart = (libm::atan(truth) - libm::atan(actual)).abs();
        let absolute = apart.min(core::f64::consts::PI - apart);
        let error = Error { ulp: absolute / last_place(1.0, ty), absolute, ..Error::NONE };
        if absolute.is_nan() { Error::gross(Mismatch::Nan) } else { error }
    }

    pub fn is_none(self) -> bool {
        self.mismatch == Mismatch::None && self.ulp == 0.0
    }

    /// As a report shows it.
    pub fn size(self) -> f64 {
        if self.mismatch == Mismatch::Infinity { f64::INFINITY } else { self.ulp }
    }
}

#[inline]
fn scale(value: f64, exponent: i32) -> f64 {
    if exponent.abs() < 1000 {
        value * float::power_of_two(exponent)
    } else {
        libm::scalbn(value, exponent)
    }
}
