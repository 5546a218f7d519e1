//! Float literals, as LLVM 22 and LLVM 23 read and print them.

use crate::collections::hexadecimal as hex;
use crate::ir::{Type, float};
use alloc::{format, string::String};

pub struct Parsed {
    /// `None` for a literal that is well formed, but that we carry without knowing its value.
    pub bits: Option<u64>,
    /// Only LLVM 23 and later read it.
    pub is_new: bool,
}

/// Whether its form alone shows a literal to be LLVM 23's.
pub fn has_new_form(text: &str) -> bool {
    let signs = text.bytes().take_while(|byte| matches!(byte, b'+' | b'-')).count();
    match &text.as_bytes()[signs..] {
        [b'0', b'x', digits @ ..] => digits.contains(&b'.'),
        unsigned => !unsigned.first().is_some_and(u8::is_ascii_digit),
    }
}

/// Reads a literal of type half, float or double.
pub fn parse(text: &str, ty: Type) -> Option<Parsed> {
    let known =
        |bits: u64, is_new| (bits <= ty.mask()).then_some(Parsed { bits: Some(bits), is_new });
    let is_exact = |bits: u64, value: f64| float::from_bits(bits, ty).to_bits() == value.to_bits();
    if has_new_form(text) {
        return match text.strip_prefix("f0x") {
            Some(digits) => known(hex(digits)?, true),
            None => parse_signed_form(text, ty),
        };
    }
    if let Some(digits) = text.strip_prefix("0xH") {
        return known(hex(digits).filter(|_| ty == Type::F16)?, false);
    }
    if let Some(digits) = text.strip_prefix("0x") {
        let value = f64::from_bits(hex(digits)?);
        return known(
            Some(float::to_bits(value, ty)).filter(|&bits| is_exact(bits, value))?,
            false,
        );
    }
    let value = float::parse(text)?;
    let bits = float::to_bits(value, ty);
    if is_exact(bits, value) {
        return known(bits, false);
    }
    // The digits were rounded to a double first. That matters only if it made a tie.
    let is_tie = float::to_bits(value.next_up(), ty) != float::to_bits(value.next_down(), ty);
    Some(Parsed { bits: (!is_tie).then_some(bits), is_new: true })
}

/// `+inf`, `-qnan`, `+nan(0x1)`, `+snan(0x1)` and `-0x1.8p3`.
#[inline(never)]
fn parse_signed_form(text: &str, ty: Type) -> Option<Parsed> {
    let sign = if text.starts_with('-') { float::sign_bit(ty) } else { 0 };
    let (infinity, quiet) = (float::infinity(ty), 1 << (float::fraction_bits(ty) - 1));
    let payload = |rest: &str| {
        let digits = rest.strip_prefix("(0x")?.strip_suffix(')')?;
        hex(digits).filter(|&payload| payload < quiet)
    };
    let magnitude = match text.trim_start_matches(['+', '-']) {
        "inf" => Some(infinity),
        "qnan" => Some(infinity | quiet),
        rest if rest.starts_with("nan") => Some(infinity | quiet | payload(&rest[3..])?),
        rest if rest.starts_with("snan") => Some(infinity | payload(&rest[4..])?),
        rest => {
            let (digits, exponent) = rest.strip_prefix("0x")?.split_once(['p', 'P'])?;
            let (whole, fraction) = digits.split_once('.')?;
            let scale = i64::from(exponent.parse::<i32>().ok()?) - 4 * fraction.len() as i64;
            let significand = hex(&[whole, fraction].concat());
            // Anything larger would be rounded twice.
            let small = significand.filter(|&it| it < 1 << 53 && (-1022..=970).contains(&scale));
            small.map(|it| float::to_bits(it as f64 * float::power_of_two(scale as i32), ty))
        }
    };
    Some(Parsed { bits: magnitude.map(|bits| sign | bits), is_new: true })
}

/// LLVM prints six digits where they read back as the same value, and hexadecimal otherwise.
#[inline(never)]
pub fn print(bits: u64, ty: Type, new_floats: bool) -> String {
    let value = float::from_bits(bits, ty);
    let sign = if value.is_sign_negative() { "-" } else { "+" };
    if new_floats && !value.is_finite() {
        let quiet = 1 << (float::fraction_bits(ty) - 1);
        return match (bits & quiet, bits & (quiet - 1)) {
            (0, 0) => format!("{sign}inf"),
            (0, payload) => format!("{sign}snan(0x{payload:X})"),
            (_, 0) => format!("{sign}qnan"),
            (_, payload) => format!("{sign}nan(0x{payload:X})"),
        };
    }
    if !new_floats && ty == Type::F16 {
        return format!("0xH{bits:04X}");
    }
    let decimal = value.is_finite().then(|| six_digits(value)).filter(|text| {
        parse(text, ty).is_some_and(|read| read.bits == Some(bits) && (new_floats || !read.is_new))
    });
    match decimal {
        Some(text) => text,
        None if new_floats => format!("f0x{bits:00$X}", ty.width() as usize / 4),
        None => format!("0x{:X}", value.to_bits()),
    }
}

/// Scaling by tens is a little inexact, which the caller's reading back makes harmless.
fn six_digits(value: f64) -> String {
    let (mut scaled, mut exponent) = (value.abs(), 0i32);
    while scaled >= 9.999995 {
        (scaled, exponent) = (scaled / 10.0, exponent + 1);
    }
    while scaled != 0.0 && scaled < 0.9999995 {
        (scaled, exponent) = (scaled * 10.0, exponent - 1);
    }
    let digits = (scaled * 1e5 + 0.5) as u32;
    let sign = if value.is_sign_negative() { "-" } else { "" };
    format!("{sign}{}.{:05}0e{exponent:+03}", digits / 100_000, digits % 100_000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_llvm_does() {
        for (value, ty, old, new) in [
            (1.0, Type::F32, "1.000000e+00", "1.000000e+00"),
            (-0.0, Type::F64, "-0.000000e+00", "-0.000000e+00"),
            (0.1, Type::F32, "0x3FB99999A0000000", "1.000000e-01"),
            (0.1, Type::F64, "1.000000e-01", "1.000000e-01"),
            (16777216.0, Type::F32, "0x4170000000000000", "f0x4B800000"),
            (3.140625, Type::F16, "0xH4248", "3.140630e+00"),
            (f64::INFINITY, Type::F32, "0x7FF0000000000000", "+inf"),
            (f64::from_bits(0xFFF8 << 48 | 1), Type::F64, "0xFFF8000000000001", "-nan(0x1)"),
        ] {
            let bits = float::to_bits(value, ty);
            assert_eq!([print(bits, ty, false), print(bits, ty, true)], [old, new]);
        }
    }

    #[test]
    fn reads_back_what_it_prints() {
        for (ty, step) in
            [(Type::F16, 1), (Type::F32, 0x3_0001), (Type::F64, 0x0013_0000_0000_0000)]
        {
            for bits in (0..=ty.mask() / step).map(|index: u64| index * step) {
                for new_floats in [false, true] {
                    let text = print(bits, ty, new_floats);
                    assert_eq!(parse(&text, ty).and_then(|read| read.bits), Some(bits), "{text}");
                }
            }
        }
    }

    #[test]
    fn reads_hexadecimal_floats_and_leaves_ties_unknown() {
        let bits = |text| parse(text, Type::F16).map(|read| read.bits);
        assert_eq!(bits("-0x1.8p3"), Some(Some(0xCA00)));
        assert_eq!(bits("1.00048828125000000000001"), Some(None));
        assert_eq!(bits("0x3FF0000000000001"), None);
    }
}
