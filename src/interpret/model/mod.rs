//! How primitives round: correctly, or as badly as a target's limits allow.

mod built_in;

use super::math::{Pair, sum};
use crate::ir::{Kinds, Op, Type, float};
use crate::target::Legality;
use crate::target::limits::{IEEE, Limits};
use alloc::vec::Vec;

/// One device. The default is IEEE 754 with correctly rounded functions.
#[derive(Clone, Copy)]
pub struct Model {
    pub limits: &'static Limits,
    specials: Specials,
    flushes: Kinds,
    rounding: Rounding,
    /// 1 or -1. Of two devices that differ in this, one errs upward wherever the other errs down.
    lean: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Rounding {
    Nearest,
    Inward,
    Outward,
    EitherWay,
}

/// What is computed right for a NaN, an infinity or -0.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Everything,
    Arithmetic,
    Nothing,
}

impl Default for Model {
    fn default() -> Model {
        let (flushes, rounding) = (Kinds::empty(), Rounding::Nearest);
        Model { limits: &IEEE, specials: Specials::Everything, flushes, rounding, lean: 1.0 }
    }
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
    Model { rounding: Rounding::Inward, ..Model::default() }.write(value, Type::F16)
}

/// The distance between the floats around `value`.
pub fn last_place(value: f64, ty: Type) -> f64 {
    let binade = libm::frexp(value).1.max(2 - float::exponent_bias(ty)) - 1;
    libm::scalbn(1.0, binade - float::fraction_bits(ty) as i32)
}

impl Model {
    /// Devices that are as bad as the target allows, each in its own way. None if it is exact.
    pub fn worst_cases(legality: &Legality) -> Vec<Model> {
        use Rounding::*;
        let limits = legality.limits;
        let specials = match (legality.reassociates, limits.built_ins_keep_specials) {
            (true, _) => Specials::Nothing,
            (false, false) => Specials::Arithmetic,
            (false, true) => Specials::Everything,
        };
        let ways: &[(Rounding, f64)] = match limits.rounds_to_nearest {
            _ if limits.is_exact() => &[],
            true => &[(Nearest, 1.0), (Nearest, -1.0)],
            false => &[(Inward, 1.0), (Inward, -1.0), (Outward, 1.0), (EitherWay, -1.0)],
        };
        let device = |&(rounding, lean): &(Rounding, f64)| {
            // Flushing would hide what rounding outward makes of an underflow.
            let flushes = if rounding == Outward { Kinds::empty() } else { limits.flushes };
            Model { limits, specials, flushes, rounding, lean }
        };
        ways.iter().map(device).collect()
    }

    /// Whether the device may give anything for `op` on a NaN or an infinity, and either zero for -0.
    #[inline(always)]
    pub fn mishandles_specials(self, op: Op) -> bool {
        match self.specials {
            Specials::Everything => false,
            Specials::Arithmetic => op.is_intrinsic() && !matches!(op, Op::IsNan | Op::IsInf),
            Specials::Nothing => !matches!(op, Op::Select | Op::Bitcast | Op::Freeze | Op::FNeg),
        }
    }

    /// A device that flushes as this one does, and is otherwise exact.
    pub fn only_flushing(self) -> Model {
        Model { flushes: self.flushes, ..Model::default() }
    }

    /// The same device, were it to compute right with NaNs and infinities.
    pub fn with_sound_specials(self) -> Model {
        Model { specials: Specials::Everything, ..self }
    }

    /// 1 or -1, by a hash: which way an error falls is up to the device, but is the same each time.
    pub fn direction(self, x: f64) -> f64 {
        self.lean * 1f64.copysign(f64::from_bits(x.to_bits().wrapping_mul(0x9E37_79B9_7F4A_7C15)))
    }

    #[inline(always)]
    pub fn flush(self, bits: u64, ty: Type) -> u64 {
        let (sign, exponent) = match ty {
            Type::F32 => (0x8000_0000, 0x7F80_0000),
            Type::F64 => (1 << 63, 0x7FF << 52),
            _ => (0x8000, 0x7C00),
        };
        if bits & exponent == 0 && self.flushes.contains(ty.kind()) { bits & sign } else { bits }
    }

    /// An operand of arithmetic.
    #[inline(always)]
    pub fn read(self, bits: u64, ty: Type) -> f64 {
        decode(self.flush(bits, ty), ty)
    }

    /// A result of arithmetic.
    #[inline(always)]
    pub fn write(self, value: f64, ty: Type) -> u64 {
        self.round(value, || 0.0, ty)
    }

    /// As `write`, for a result that is `value` plus what a double has `lost` of it.
    #[inline(always)]
    fn round(self, value: f64, lost: impl FnOnce() -> f64, ty: Type) -> u64 {
        let bits = match self.rounding {
            Rounding::Nearest => encode(value, ty),
            _ => self.round_directed(value, lost(), ty),
        };
        self.flush(bits, ty)
    }

    #[inline(never)]
    fn round_directed(self, value: f64, lost: f64, ty: Type) -> u64 {
        let nearest = encode(value, ty);
        let beyond = if value.is_finite() { value - decode(nearest, ty) + lost } else { lost };
        let shortfall = beyond * 1f64.copysign(value);
        let goes_out = self.rounding == Rounding::Outward
            || self.rounding == Rounding::EitherWay && self.direction(value) > 0.0;
        // Neighbours differ by one in their bits, from zero through to infinity.
        nearest + u64::from(goes_out && shortfall > 0.0) - u64::from(!goes_out && shortfall < 0.0)
    }

    /// A double has over twice the bits of a float, so rounding to nearest twice does no harm.
    #[inline(always)]
    pub fn add(self, x: f64, y: f64, ty: Type) -> u64 {
        self.round(x + y, || lost_unless_overflow(x, y, x + y, sum(x, y).1), ty)
    }

    #[inline(always)]
    pub fn multiply(self, x: f64, y: f64, ty: Type) -> u64 {
        let lost = || if ty == Type::F64 { libm::fma(x, y, -(x * y)) } else { 0.0 };
        self.round(x * y, || lost_unless_overflow(x, y, x * y, lost()), ty)
    }

    #[inline(always)]
    pub fn divide(self, x: f64, y: f64, ty: Type, is_afn: bool) -> u64 {
        let is_exact = self.limits.divides_exactly.contains(ty.kind());
        if is_exact && (!is_afn || self.limits.is_exact()) {
            return self.write(x / y, ty);
        }
        self.sloppy_divide(x, y, ty)
    }

    fn sloppy_divide(self, x: f64, y: f64, ty: Type) -> u64 {
        // Past this, a reciprocal is subnormal.
        let is_huge = y.abs() > float::power_of_two(float::exponent_bias(ty) - 1);
        if ty == Type::F32 && self.limits.divides_by_reciprocal {
            let rounding =
                if self.direction(y) > 0.0 { Rounding::Outward } else { Rounding::Inward };
            return self.multiply(
                x,
                self.read(Model { rounding, ..self }.write(1.0 / y, ty), ty),
                ty,
            );
        }
        if is_huge && self.flushes.contains(ty.kind()) {
            return self.multiply(x, 0f64.copysign(y), ty);
        }
        self.off_by(2.5, x / y, self.direction(x + y), ty)
    }

    /// Up to `units` ULP from `exact`, unless that is a zero, an infinity or a NaN.
    fn off_by(self, units: f64, exact: f64, direction: f64, ty: Type) -> u64 {
        let nearest = decode(encode(exact, ty), ty);
        if nearest == 0.0 || !nearest.is_finite() {
            return self.flush(encode(exact, ty), ty);
        }
        // Rounding adds the last half, and a double's truth has been rounded once already.
        let units = if ty == Type::F64 { libm::floor(units - 0.5).max(1.0) } else { units - 0.5 };
        let size = (exact.abs() + direction * units * last_place(exact, ty)).max(0.0);
        self.flush(encode(size.copysign(exact), ty), ty)
    }
}

/// Where finite doubles overflowed, the truth is nearer zero than their `result`.
fn lost_unless_overflow(x: f64, y: f64, result: f64, lost: f64) -> f64 {
    if result.is_infinite() && x.is_finite() && y.is_finite() { -result } else { lost }
}
