//! Numbers byte strings from 0, in the order in which they are first seen.

use super::{Span, Text};
use alloc::vec::Vec;

/// Up to this length, a string's digest and length tell it from all others.
const SHORT: usize = 16;

const FIRST_SLOTS: usize = 64;

struct Entry {
    digest: (u64, u64),
    span: Span,
}

#[derive(Default)]
pub struct Interner {
    /// Open addressing, at most a quarter full. One more than an entry's number, or 0.
    slots: Vec<u32>,
    entries: Vec<Entry>,
    text: Text,
}

fn mix(state: u64, word: u64) -> u64 {
    let mixed = (state ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    mixed ^ mixed >> 29
}

/// A short string's two ends, which may overlap. For a long one, the first stands for all the rest.
#[inline(always)]
fn digest(key: &[u8]) -> (u64, u64) {
    match (key.first_chunk(), key.last_chunk(), key.first_chunk(), key.last_chunk()) {
        (Some(first), Some(last), ..) => {
            let first =
                if key.len() > SHORT { hash_words(key) } else { u64::from_le_bytes(*first) };
            (first, u64::from_le_bytes(*last))
        }
        (.., Some(first), Some(last)) => {
            (u32::from_le_bytes(*first).into(), u32::from_le_bytes(*last).into())
        }
        _ if key.is_empty() => (0, 0),
        _ => (u16::from_le_bytes([key[0], key[key.len() / 2]]).into(), key[key.len() - 1].into()),
    }
}

#[inline(never)]
fn hash_words(key: &[u8]) -> u64 {
    key.as_chunks()
        .0
        .iter()
        .fold(key.len() as u64, |hash, word| mix(hash, u64::from_le_bytes(*word)))
}

impl Interner {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Where the string lies when all are joined in their order.
    pub fn span(&self, number: usize) -> Span {
        self.entries[number].span
    }

    #[inline(never)]
    pub fn get(&self, number: usize) -> &[u8] {
        &self.text.as_bytes()[self.entries[number].span.range()]
    }

    #[inline(never)]
    pub fn find(&self, key: &[u8]) -> Option<usize> {
        self.slots.first()?;
        (self.slots[self.slot(key, digest(key))] as usize).checked_sub(1)
    }

    #[inline(never)]
    pub fn intern(&mut self, key: &[u8]) -> usize {
        if self.slots.len() <= 4 * self.len() {
            self.grow();
        }
        let digest = digest(key);
        let slot = self.slot(key, digest);
        if self.slots[slot] == 0 {
            let span = Span::new(self.text.len(), self.text.len() + key.len());
            self.entries.push(Entry { digest, span });
            self.text.push(key);
            self.slots[slot] = self.len() as u32;
        }
        self.slots[slot] as usize - 1
    }

    /// The key's slot, or the empty one where it belongs.
    #[inline(always)]
    fn slot(&self, key: &[u8], digest: (u64, u64)) -> usize {
        // Only a product's top bits depend on all of the key.
        let hash = (mix(mix(0, digest.0), digest.1) >> 32) as u32;
        let mut slot = (hash >> (32 - self.slots.len().trailing_zeros())) as usize;
        loop {
            slot = slot.wrapping_add(1) & (self.slots.len() - 1);
            let number = (self.slots[slot] as usize).wrapping_sub(1);
            let Some(Entry { digest: known, span }) = self.entries.get(number) else { return slot };
            if *known == digest
                && (span.end - span.start) as usize == key.len()
                && (key.len() <= SHORT || self.get(number) == key)
            {
                return slot;
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.slots = alloc::vec![0; FIRST_SLOTS.max(2 * self.slots.len())];
        for (number, entry) in self.entries.iter().enumerate() {
            let slot = self.slot(self.get(number), entry.digest);
            self.slots[slot] = number as u32 + 1;
        }
    }

    #[inline(never)]
    pub fn clear(&mut self) {
        // Clearing takes time by capacity, which one huge function must not leave high.
        self.slots.truncate((16 * self.len()).next_power_of_two().max(FIRST_SLOTS));
        self.slots.fill(0);
        self.entries.clear();
        self.text.clear();
    }
}

#[test]
fn spreads_names_that_differ_only_at_the_end() {
    for stem in ["v", "arrayidx", "a.rather.long.name."] {
        let mut interner = Interner::default();
        for number in 0..10_000 {
            interner.intern(alloc::format!("{stem}{number}").as_bytes());
        }
        let longest_run = interner.slots.split(|&slot| slot == 0).map(<[_]>::len).max();
        assert!(longest_run < Some(16), "{stem}: {longest_run:?}");
    }
}

#[test]
fn tells_apart_keys_that_differ_in_one_byte_or_in_length() {
    let mut keys = Vec::new();
    for length in 0..2 * SHORT {
        for changed in 0..=length {
            keys.push(Vec::from_iter((0..length).map(|index| u8::from(index == changed))));
        }
    }
    let mut interner = Interner::default();
    for (number, key) in keys.iter().enumerate() {
        assert_eq!((interner.find(key), interner.intern(key)), (None, number));
    }
    for (number, key) in keys.iter().enumerate() {
        assert_eq!((interner.find(key), interner.get(number)), (Some(number), &key[..]));
    }
}
