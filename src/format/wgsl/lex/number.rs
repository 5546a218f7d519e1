//! Number literals.

use crate::ir::float;

/// A literal, in its parts: `0x1.8p-3h` has the digits `1.8`, the exponent `-3` and the suffix `h`.
pub struct Number<'a> {
    is_hexadecimal: bool,
    digits: &'a str,
    exponent: &'a str,
    pub suffix: &'a str,
    pub length: usize,
}

impl<'a> Number<'a> {
    /// The one that `text` begins with. Any letters that follow count as its suffix.
    pub fn at_start(text: &'a str) -> Number<'a> {
        let bytes = text.as_bytes();
        let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
        let is_hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
        let past_digits = |mut at: usize, has_letters: bool| {
            while byte(at).is_ascii_digit() || has_letters && byte(at).is_ascii_hexdigit() {
                at += 1;
            }
            at
        };
        let (start, marker) = if is_hexadecimal { (2, b'p') } else { (0, b'e') };
        let mut end = past_digits(start, is_hexadecimal);
        if byte(end) == b'.' {
            end = past_digits(end + 1, is_hexadecimal);
        }
        let (digits, mut exponent) = (&text[start..end], "");
        let first_digit = end + 1 + usize::from(matches!(byte(end + 1), b'+' | b'-'));
        if byte(end).to_ascii_lowercase() == marker && byte(first_digit).is_ascii_digit() {
            exponent = &text[end + 1..past_digits(first_digit, false)];
            end += 1 + exponent.len();
        }
        let length = end + super::scan::word(&bytes[end..]);
        Number { is_hexadecimal, digits, exponent, suffix: &text[end..length], length }
    }

    pub fn is_fractional(&self) -> bool {
        !self.exponent.is_empty() || self.digits.bytes().any(|byte| byte == b'.')
    }

    pub fn is_well_formed(&self) -> bool {
        let fits = match self.suffix.as_bytes() {
            [] | [b'f' | b'h'] | [b'l', b'f'] => true,
            [b'i' | b'u'] | [b'l', b'i' | b'u'] => !self.is_fractional(),
            _ => false,
        };
        fits && !matches!(self.digits.as_bytes(), [] | [b'.'])
    }

    /// The nearest double, and whether that is the literal's very value.
    pub fn value(&self) -> Option<(f64, bool)> {
        if let Some(exact) = self.exact_value() {
            return Some((exact, true));
        }
        let exponent = if self.exponent.is_empty() { "0" } else { self.exponent };
        let nearest = float::parse(&alloc::format!("0{}e{exponent}", self.digits));
        nearest.filter(|_| !self.is_hexadecimal).map(|nearest| (nearest, false))
    }

    /// The nearest double, which may be infinite.
    pub fn nearest(&self) -> Option<f64> {
        if self.is_hexadecimal { self.nearest_to_hexadecimal() } else { Some(self.value()?.0) }
    }

    /// For one with no fraction and no exponent.
    pub fn whole(&self) -> Option<u64> {
        let radix = if self.is_hexadecimal { 16 } else { 10 };
        self.digits.chars().try_fold(0u64, |whole, digit| {
            whole.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())
        })
    }

    fn nearest_to_hexadecimal(&self) -> Option<f64> {
        let before_point = self.digits.find('.').unwrap_or(self.digits.len());
        let exponent: i16 =
            if self.exponent.is_empty() { 0 } else { self.exponent.parse().ok()? };
        let (mut whole, mut twos) = (0u64, i32::from(exponent) + 4 * before_point as i32);
        for digit in self.digits.chars().filter_map(|digit| digit.to_digit(16)) {
            match whole >> 60 {
                0 => (whole, twos) = (whole << 4 | u64::from(digit), twos - 4),
                // A digit this far down can only break a tie.
                _ => whole |= u64::from(digit != 0),
            }
        }
        let spare = (11 - whole.leading_zeros() as i32).max(-1074 - twos).clamp(0, 65);
        let (whole, below_half) = (u128::from(whole), ((1 << spare) - 1) >> 1);
        let odd = if spare == 0 { 0 } else { whole >> spare & 1 };
        Some(libm::scalbn(((whole + below_half + odd) >> spare) as f64, twos + spare))
    }

    /// As `whole * 2^twos`, where the whole number fits in a double.
    fn exact_value(&self) -> Option<f64> {
        let (before, after) = self.digits.split_once('.').unwrap_or((self.digits, ""));
        let after = after.trim_end_matches('0');
        let radix = if self.is_hexadecimal { 16 } else { 10 };
        let mut whole = 0u128;
        for digit in before.chars().chain(after.chars()) {
            whole = whole.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())?;
        }
        let exponent: i16 =
            if self.exponent.is_empty() { 0 } else { self.exponent.parse().ok()? };
        let places = i32::from(i16::try_from(after.len()).ok()?);
        let twos = i32::from(exponent) - if self.is_hexadecimal { 4 * places } else { places };
        if !self.is_hexadecimal {
            // A power of ten is one of two and one of five.
            let fives = 5u128.checked_pow(twos.unsigned_abs())?;
            whole = match twos {
                0.. => whole.checked_mul(fives)?,
                _ => whole.is_multiple_of(fives).then(|| whole / fives)?,
            };
        }
        let fits = whole as f64 as u128 == whole && whole < 1 << 127 && twos.abs() < 800;
        fits.then(|| whole as f64 * float::power_of_two(twos))
    }
}

#[test]
fn a_literal_is_exact_only_if_a_double_holds_all_of_it() {
    let value = |text| Number::at_start(text).value();
    for (text, exact) in [("0x1.8p1h", 3.0), ("0xFFu", 255.0), ("25e-2", 0.25), (".5f", 0.5)] {
        assert_eq!(value(text), Some((exact, true)), "{text}");
    }
    for (text, near) in [("0.3h", 0.3), ("2.00000000000000000001", 2.0), ("1e23", 1e23)] {
        assert_eq!(value(text), Some((near, false)), "{text}");
    }
    assert_eq!(value("0x1.000000000000001p0"), None);
}

#[test]
fn a_hexadecimal_literal_is_rounded_once_to_the_even_double() {
    for (text, bits) in [
        ("0x1.00000000000008p0", 0x3FF0_0000_0000_0000),
        ("0x1.00000000000018p0", 0x3FF0_0000_0000_0002),
        ("0x1.000000000000080000000001p0", 0x3FF0_0000_0000_0001),
        ("0x1.fffffffffffffp1023lf", 0x7FEF_FFFF_FFFF_FFFF),
        ("0x100000000000000000.p-68", 0x3FF0_0000_0000_0000),
        ("0x.8p-1073", 1),
        ("0x1p-1075", 0),
        ("0x1.000000000000001p-1075", 1),
    ] {
        assert_eq!(Number::at_start(text).nearest().map(f64::to_bits), Some(bits), "{text}");
    }
}
