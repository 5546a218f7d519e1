//! A buffer for text that arrives a few bytes at a time.

use alloc::vec::Vec;

/// Keeps zeroed room ahead of its end, so that a short piece is a few fixed-size moves. In wasm
/// a copy of unknown length is a call into the engine, which costs more than the piece does.
#[derive(Default)]
pub struct Text {
    bytes: Vec<u8>,
    len: usize,
    /// Once it is longer than this, it is of no use, and takes no more long pieces.
    limit: Option<usize>,
}

const SHORT: usize = 32;

impl Text {
    pub fn with_limit(limit: usize) -> Text {
        Text { limit: Some(limit), ..Text::default() }
    }

    /// Its limit, if it is past that.
    pub fn passed_limit(&self) -> Option<usize> {
        self.limit.filter(|&limit| self.len > limit)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.bytes.truncate(self.len);
        self.bytes
    }

    /// A hint that about this much more will come.
    pub fn expect(&mut self, more: usize) {
        let more = more.min(self.limit.unwrap_or(usize::MAX).saturating_sub(self.len));
        if self.bytes.capacity() - self.len < more / 2 {
            // Without the memory, it grows as it goes.
            let _ = self.bytes.try_reserve_exact(more + more / 2);
        }
    }

    #[inline(always)]
    fn room(&mut self) -> &mut [u8; SHORT] {
        let end = self.len + SHORT;
        if end > self.bytes.len() {
            return self.grow();
        }
        (&mut self.bytes[self.len..end]).try_into().expect("the range is that long")
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) -> &mut [u8; SHORT] {
        self.bytes.resize(self.len + self.len.clamp(8 * SHORT, 1 << 16), 0);
        self.room()
    }

    /// For a literal, whose length the compiler knows.
    #[inline(always)]
    pub fn lit<const N: usize>(&mut self, piece: &[u8; N]) {
        self.room()[..N].copy_from_slice(piece);
        self.len += N;
    }

    #[inline]
    pub fn str(&mut self, piece: &str) {
        self.push(piece.as_bytes());
    }

    pub fn push(&mut self, piece: &[u8]) {
        /// Covers any length from N to 2N with two moves that overlap.
        #[inline(always)]
        fn ends<const N: usize>(room: &mut [u8; SHORT], piece: &[u8]) {
            room[..N].copy_from_slice(&piece[..N]);
            room[piece.len() - N..piece.len()].copy_from_slice(&piece[piece.len() - N..]);
        }
        match piece.len() {
            0 => {}
            1 => self.room()[0] = piece[0],
            2..4 => ends::<2>(self.room(), piece),
            4..8 => ends::<4>(self.room(), piece),
            8..16 => ends::<8>(self.room(), piece),
            16..=SHORT => ends::<16>(self.room(), piece),
            _ if self.passed_limit().is_some() => return,
            length if self.len + length <= self.bytes.len() => {
                self.bytes[self.len..][..length].copy_from_slice(piece);
            }
            _ => {
                self.bytes.truncate(self.len);
                self.bytes.extend_from_slice(piece);
            }
        }
        self.len += piece.len();
    }

    /// Copies part of another buffer, whose spare room makes it one move.
    #[inline(always)]
    pub fn copy(&mut self, from: &Text, start: usize, length: usize) {
        self.push_from(&from.bytes, start, length);
    }

    /// Part of `from`, in one move if it is short and enough follows it.
    #[inline(always)]
    pub fn push_from(&mut self, from: &[u8], start: usize, length: usize) {
        match from[start..].first_chunk() {
            Some(chunk) if length <= SHORT => {
                *self.room() = *chunk;
                self.len += length;
            }
            _ => self.push(&from[start..start + length]),
        }
    }

    #[inline]
    pub fn number(&mut self, number: u64) {
        if number < 10 { self.lit(&[b'0' + number as u8]) } else { self.long_number(number) }
    }

    #[inline(never)]
    fn long_number(&mut self, number: u64) {
        if let Ok(small @ ..100) = u8::try_from(number) {
            return self.lit(&[b'0' + small / 10, b'0' + small % 10]);
        }
        let length = number.ilog10() as usize + 1;
        let mut rest = number;
        for digit in self.room()[..length].iter_mut().rev() {
            (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        self.len += length;
    }
}

/// An unsigned decimal of up to 19 digits.
#[inline(never)]
pub fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.is_empty() || digits.len() > 19 {
        return None;
    }
    let step = |sum, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + u64::from(digit - b'0'));
    digits.iter().try_fold(0, step)
}

#[inline(never)]
pub fn hexadecimal(digits: &str) -> Option<u64> {
    let step = |sum: u64, digit: u8| {
        Some((sum < 1 << 60).then_some(sum << 4)? | u64::from(char::from(digit).to_digit(16)?))
    };
    digits.bytes().try_fold(0, step).filter(|_| !digits.is_empty())
}
