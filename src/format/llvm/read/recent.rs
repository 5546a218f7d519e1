//! Remembers what short pieces of text were read as. Vector types and float constants repeat
//! all through dense code, and take long to read.

use super::scan;

const SLOT_BITS: u32 = 6;

/// A piece of text of up to sixteen bytes, none of which is zero.
#[derive(Clone, Copy, PartialEq)]
pub struct Spelling(u64, u64);

impl Spelling {
    #[inline(always)]
    pub fn of(text: &str, start: u32, length: usize) -> Option<Spelling> {
        if length > 16 {
            return None;
        }
        let (low, high) = scan::prefix(text.as_bytes(), start as usize, length);
        Some(Spelling(low, high))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        (self.0.wrapping_add(self.1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOT_BITS))
            as usize
    }
}

pub struct Recent<T>([(Spelling, T); 1 << SLOT_BITS]);

impl<T: Copy + Default> Recent<T> {
    pub fn new() -> Self {
        Recent([(Spelling(0, 0), T::default()); _])
    }

    #[inline(always)]
    pub fn get(&self, spelling: Option<Spelling>) -> Option<T> {
        let (known, meaning) = self.0[spelling?.slot()];
        (known == spelling?).then_some(meaning)
    }

    pub fn note(&mut self, spelling: Option<Spelling>, meaning: T) {
        if let Some(spelling) = spelling {
            self.0[spelling.slot()] = (spelling, meaning);
        }
    }
}
