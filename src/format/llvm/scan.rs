//! Looks at many bytes of text at once. A loop over a token's bytes would end in a mispredicted
//! branch, which costs more than the rest of the token does.

use wide::{i8x16, u8x16};

#[derive(Clone, Copy)]
pub enum Class {
    Blank,
    Name,
    Digit,
}

/// What each of 64 bytes is.
#[derive(Clone)]
pub struct Window {
    start: usize,
    /// By class: bit n is set if byte n is not of it.
    others: [u64; 3],
}

impl Window {
    pub const EMPTY: Window = Window { start: 0, others: [0; 3] };

    /// Where the bytes of this class that begin at `at` end.
    #[inline(always)]
    pub fn end_of_run(&mut self, text: &[u8], at: usize, class: Class) -> usize {
        let offset = at.wrapping_sub(self.start);
        match self.others[class as usize].wrapping_shr(offset as u32) {
            ahead if ahead != 0 && offset < 64 => at + ahead.trailing_zeros() as usize,
            _ => self.slide(text, at, class),
        }
    }

    #[inline(never)]
    fn slide(&mut self, text: &[u8], mut at: usize, class: Class) -> usize {
        loop {
            self.start = at;
            match text.get(at..).and_then(<[u8]>::first_chunk) {
                Some(bytes) => self.classify(bytes),
                None => self.classify_last(text),
            }
            match self.others[class as usize] {
                0 => at += 64,
                others => return at + others.trailing_zeros() as usize,
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn classify_last(&mut self, text: &[u8]) {
        let (mut bytes, rest) = ([0; 64], text.get(self.start..).unwrap_or_default());
        bytes[..rest.len()].copy_from_slice(rest);
        self.classify(&bytes);
    }

    #[inline(never)]
    fn classify(&mut self, bytes: &[u8; 64]) {
        let [a, b, c, d] = bytes.as_chunks().0 else { return };
        let (a, b, c, d) = (classes(a), classes(b), classes(c), classes(d));
        let others = |class: usize| {
            !(u64::from(a[class] | b[class] << 16) | u64::from(c[class] | d[class] << 16) << 32)
        };
        self.others = [others(0), others(1), others(2)];
    }
}

/// By class: bit n is set if byte n is of it.
#[inline(always)]
fn classes(bytes: &[u8; 16]) -> [u32; 3] {
    // Signed, since x86 has no unsigned comparison: the range is moved to begin at -128.
    #[inline(always)]
    fn within(bytes: i8x16, first: u8, last: u8) -> i8x16 {
        let moved = bytes + i8x16::splat((0x80 - first) as i8);
        moved.simd_lt(i8x16::splat((0x81 + (last - first)) as i8))
    }
    let bytes: i8x16 = wide::bytemuck::cast(*bytes);
    let is = |byte: u8| bytes.simd_eq(i8x16::splat(byte as i8));
    let digits = within(bytes, b'0', b'9');
    let letters = within(bytes | i8x16::splat(0x20), b'a', b'z');
    let names = letters | digits | within(bytes, b'-', b'.') | is(b'_') | is(b'$');
    let blanks = is(b' ') | within(bytes, b'\t', b'\n') | is(b'\r');
    [blanks.to_bitmask(), names.to_bitmask(), digits.to_bitmask()]
}

const ONES: u64 = u64::MAX / 0xFF;

/// Eight bytes, the first lowest, with zeros past the end of the text.
#[inline(always)]
fn eight(text: &[u8], at: usize) -> u64 {
    #[cold]
    #[inline(never)]
    fn last(rest: &[u8]) -> u64 {
        rest.iter().rev().fold(0, |bytes, &byte| bytes << 8 | u64::from(byte))
    }
    let rest = &text[at..];
    rest.first_chunk().map_or_else(|| last(rest), |bytes| u64::from_le_bytes(*bytes))
}

/// Up to sixteen bytes of a piece that is not empty, and then zeros.
#[inline(always)]
pub fn prefix(text: &[u8], start: usize, length: usize) -> (u64, u64) {
    let keep = |count: usize| u64::MAX >> (64 - 8 * count);
    match length {
        ..=8 => (eight(text, start) & keep(length), 0),
        _ => (eight(text, start), eight(text, start + 8) & keep(length.min(16) - 8)),
    }
}

/// The number that these bytes spell, if they are all digits.
#[inline(always)]
pub fn digits(text: &[u8], start: usize, length: usize) -> Option<u64> {
    if !(1..=8).contains(&length) {
        return crate::collections::decimal(&text[start..start + length]);
    }
    let ones = (eight(text, start) ^ (ONES * 0x30)) << (64 - 8 * length);
    let tens = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let hundreds = (tens.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    let is_number = (ones | ones.wrapping_add(ONES * (0x80 - 10))) & (ONES * 0x80) == 0;
    is_number.then_some(hundreds.wrapping_mul(10_000 << 32 | 1) >> 32)
}

/// How many bytes come before `byte`: 32 if it is not among the next sixteen.
#[inline(always)]
pub fn distance(text: &[u8], start: usize, byte: u8) -> usize {
    let found = |bytes: &[u8; 16]| u8x16::from_array(*bytes).simd_eq(u8x16::splat(byte));
    text[start..].first_chunk().map_or(0, |it| found(it).to_bitmask()).trailing_zeros() as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ends_a_run_where_a_loop_would() {
        type Belongs = fn(u8) -> bool;
        let classes: [(Class, u8, Belongs); 3] = [
            (Class::Blank, b' ', |byte| b" \t\r\n".contains(&byte)),
            (Class::Name, b'a', super::super::lexer::is_name_byte),
            (Class::Digit, b'7', |byte| byte.is_ascii_digit()),
        ];
        for (class, filler, belongs) in classes {
            for byte in 0..=u8::MAX {
                let (mut text, mut window) = ([filler; 200], Window::EMPTY);
                text[usize::from(byte) % 150] = byte;
                for at in 0..=text.len() {
                    let run = text[at..].iter().take_while(|&&byte| belongs(byte)).count();
                    assert_eq!(window.end_of_run(&text, at, class), at + run);
                }
            }
        }
    }

    #[test]
    fn reads_digits_as_a_loop_would() {
        for (at, byte) in (0..10).flat_map(|at| (0..=u8::MAX).map(move |byte| (at, byte))) {
            let mut text = *b"9870654321";
            text[at] = byte;
            for (start, length) in (0..=10).flat_map(|length| [(0, length), (10 - length, length)])
            {
                let expected = crate::collections::decimal(&text[start..start + length]);
                assert_eq!(digits(&text, start, length), expected);
            }
        }
    }
}
