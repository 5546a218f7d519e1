//! Float constants as bit patterns, so that -0 and NaN payloads survive.

use super::Type;
use lexical_parse_float::FromLexical;

/// Relative. It covers a few roundings of a half.
pub const ESTIMATE_ERROR: f64 = power_of_two(-8);

/// Stored significand bits of a float type.
#[inline]
pub fn fraction_bits(ty: Type) -> u32 {
    match ty.element() {
        Type::F16 => 10,
        Type::F32 => 23,
        _ => 52,
    }
}

#[inline]
pub fn exponent_bias(ty: Type) -> i32 {
    (1 << (ty.width() - fraction_bits(ty) - 2)) - 1
}

#[inline]
pub fn sign_bit(ty: Type) -> u64 {
    1 << (ty.width() - 1)
}

/// The bits of +inf, which are also the exponent's mask.
pub fn infinity(ty: Type) -> u64 {
    sign_bit(ty) - (1 << fraction_bits(ty))
}

pub fn largest_finite(ty: Type) -> u64 {
    infinity(ty) - 1
}

pub fn largest_subnormal(ty: Type) -> u64 {
    (1 << fraction_bits(ty)) - 1
}

/// 2^n, for n in the normal range of a double.
pub const fn power_of_two(n: i32) -> f64 {
    f64::from_bits(((1023 + n) as u64) << 52)
}

/// Rounds once, to nearest even. A NaN keeps the top of its payload.
pub fn to_bits(value: f64, ty: Type) -> u64 {
    let dropped = 52 - fraction_bits(ty);
    if dropped == 0 {
        return value.to_bits();
    }
    let sign = if value.is_sign_negative() { sign_bit(ty) } else { 0 };
    let fraction = value.to_bits() & ((1 << 52) - 1);
    if value.is_nan() {
        return sign | infinity(ty) | (fraction >> dropped).max(1);
    }
    let exponent = (value.abs().to_bits() >> 52) as i32 - 1023 + exponent_bias(ty);
    // Each step below the normal range drops one more bit.
    let shift = (dropped as i32 + (1 - exponent).max(0)).min(63);
    let significand = fraction | 1 << 52;
    let odd = (significand >> shift) & 1;
    let rounded = (significand + (1 << (shift - 1)) - 1 + odd) >> shift;
    let magnitude = (((exponent - 1).max(0) as u64) << fraction_bits(ty)) + rounded;
    sign | magnitude.min(infinity(ty))
}

/// A decimal, correctly rounded. Core's own parser has a table of 10 KB that does not compress.
#[inline(never)]
pub fn parse(text: &str) -> Option<f64> {
    f64::from_lexical(text.as_bytes()).ok()
}

/// Exact. Goes by bits, since a hardware conversion would quiet a signalling NaN.
pub fn from_bits(bits: u64, ty: Type) -> f64 {
    let stored = fraction_bits(ty);
    if stored == 52 {
        return f64::from_bits(bits);
    }
    let fraction = bits & ((1 << stored) - 1);
    let exponent = ((bits & infinity(ty)) >> stored) as i32;
    let magnitude = if bits & infinity(ty) == infinity(ty) {
        f64::INFINITY.to_bits() | fraction << (52 - stored)
    } else {
        let significand = fraction | u64::from(exponent != 0) << stored;
        let unit = power_of_two(exponent.max(1) - exponent_bias(ty) - stored as i32);
        (significand as f64 * unit).to_bits()
    };
    f64::from_bits(magnitude | u64::from(bits & sign_bit(ty) != 0) << 63)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_half_survives_widening() {
        for bits in 0..=0xFFFF {
            assert_eq!(to_bits(from_bits(bits, Type::F16), Type::F16), bits);
        }
    }

    #[test]
    fn narrowing_to_half_rounds_once() {
        assert_eq!(to_bits(1.0 + power_of_two(-11) + power_of_two(-30), Type::F16), 0x3C01);
        assert_eq!(to_bits(1.0 + power_of_two(-11), Type::F16), 0x3C00);
        assert_eq!(to_bits(65520.0, Type::F16), 0x7C00);
    }

    #[test]
    fn narrowing_to_float_agrees_with_the_hardware() {
        let mut bits = 1u64;
        for _ in 0..200_000 {
            bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let value = f64::from_bits(bits);
            if !value.is_nan() {
                assert_eq!(to_bits(value, Type::F32), u64::from((value as f32).to_bits()));
            }
        }
    }
}
