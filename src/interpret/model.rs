//! How primitives round: correctly, or as badly as a GPU is allowed to.

use super::math::{Pair, Truth, sum};
use crate::ir::{Op, Type, float};
use core::f64::consts::PI;

/// The default is IEEE 754 with correctly rounded functions.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Model {
    /// Direct3D's limits, which are the loosest that any of our GPU targets states.
    pub is_worst_case: bool,
    /// Narrowing to half goes toward zero.
    pub truncates_to_half: bool,
}

/// A float's value.
#[inline(always)]
pub fn decode(bits: u64, ty: Type) -> f64 {
    match ty {
        Type::F32 => f32::from_bits(bits as u32).into(),
        Type::F64 => f64::from_bits(bits),
        _ => float::from_bits(bits, Type::F16),
    }
}

/// Rounds to nearest even. Hosts differ in their NaNs, so there is just one.
#[inline(always)]
pub fn encode(value: f64, ty: Type) -> u64 {
    match ty {
        Type::F32 if value.is_nan() => 0x7FC0_0000,
        Type::F32 => (value as f32).to_bits().into(),
        Type::F64 if value.is_nan() => 0x7FF8 << 48,
        Type::F64 => value.to_bits(),
        _ if value.is_nan() => 0x7E00,
        _ => float::to_bits(value, Type::F16),
    }
}

/// The exact sum of two doubles, rounded to odd: a second, narrower rounding is then right.
pub fn sticky_sum(a: f64, b: f64) -> f64 {
    let Pair(high, low) = sum(a, b);
    match high.to_bits() & 1 {
        0 if low > 0.0 => high.next_up(),
        0 if low < 0.0 => high.next_down(),
        _ => high,
    }
}

pub fn half_toward_zero(value: f64) -> u64 {
    let nearest = encode(value, Type::F16);
    nearest - u64::from(decode(nearest, Type::F16).abs() > value.abs())
}

/// 1 or -1, by a hash: which way an error falls is up to the device, but is the same each time.
fn direction(x: f64) -> f64 {
    1f64.copysign(f64::from_bits(x.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15)))
}

/// Moves a finite, non-zero float by whole steps, unless that would make it anything else.
fn nudge(bits: u64, ty: Type, steps: f64) -> u64 {
    let is_ordinary = |bits: u64| (1..float::infinity(ty)).contains(&(bits & !float::sign_bit(ty)));
    let moved = bits.wrapping_add_signed(steps as i64);
    if is_ordinary(bits) && is_ordinary(moved) { moved } else { bits }
}

impl Model {
    #[inline(always)]
    pub fn flush(self, bits: u64, ty: Type) -> u64 {
        let flushes = self.is_worst_case && ty == Type::F32 && bits & 0x7F80_0000 == 0;
        if flushes { bits & 0x8000_0000 } else { bits }
    }

    /// An operand of arithmetic.
    #[inline(always)]
    pub fn read(self, bits: u64, ty: Type) -> f64 {
        decode(self.flush(bits, ty), ty)
    }

    /// A result of arithmetic.
    #[inline(always)]
    pub fn write(self, value: f64, ty: Type) -> u64 {
        self.flush(encode(value, ty), ty)
    }

    #[inline(always)]
    pub fn divide(self, x: f64, y: f64, ty: Type) -> u64 {
        if self.is_worst_case { self.sloppy_divide(x, y, ty) } else { encode(x / y, ty) }
    }

    /// Up to 2.5 ULP off. In f32 it is x * (1/y), where the reciprocal is 1 ULP off and flushes.
    fn sloppy_divide(self, x: f64, y: f64, ty: Type) -> u64 {
        if ty != Type::F32 {
            return nudge(encode(x / y, ty), ty, 2.0 * direction(x + y));
        }
        let (exact, nearest) = ((1.0 / y).abs(), encode(1.0 / y, ty));
        let steps = (exact - decode(nearest, ty).abs()).signum()
            * f64::from(u8::from(y.to_bits() << 12 != 0));
        self.write(x * self.read(nudge(nearest, ty, steps), ty), ty)
    }

    pub fn square_root(self, x: f64, ty: Type) -> u64 {
        let (exact, nearest) = (libm::sqrt(x), encode(libm::sqrt(x), ty));
        let error = exact - decode(nearest, ty);
        if self.is_worst_case && error.abs() > 0.0 {
            nudge(nearest, ty, error.signum())
        } else {
            nearest
        }
    }

    /// A transcendental primitive's result at `x`.
    pub fn approximate(self, op: Op, x: f64, truth: Truth, ty: Type) -> u64 {
        const RELATIVE: f64 = float::power_of_two(-21);
        const ABSOLUTE: f64 = 0.0008;
        let exact = truth.nearest();
        if !self.is_worst_case || ty == Type::F64 || exact == 0.0 || !x.is_finite() {
            return self.write(exact, ty);
        }
        let off = direction(x);
        let value = match op {
            Op::Sin | Op::Cos if x.abs() > 100.0 * PI => off,
            Op::Sin | Op::Cos => (exact + off * ABSOLUTE).clamp(-1.0, 1.0),
            // Drivers compute it from e^2x, which overflows.
            Op::Tanh if x.abs() > 44.0 => f64::NAN,
            Op::Tan | Op::Asin | Op::Acos | Op::Atan | Op::Sinh | Op::Cosh | Op::Tanh => {
                exact + off * ABSOLUTE
            }
            Op::Log2 if (0.5..=2.0).contains(&x) => exact + off * RELATIVE,
            _ => exact * (1.0 + off * RELATIVE),
        };
        self.write(value, ty)
    }
}
