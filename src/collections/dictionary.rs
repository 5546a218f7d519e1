//! A map, over the interner.

use super::Interner;
use alloc::vec::Vec;

pub trait Key {
    fn bytes(self) -> impl AsRef<[u8]>;
}

impl Key for &[u8] {
    fn bytes(self) -> impl AsRef<[u8]> {
        self
    }
}

impl Key for u64 {
    fn bytes(self) -> impl AsRef<[u8]> {
        self.to_le_bytes()
    }
}

impl Key for (u64, u64) {
    fn bytes(self) -> impl AsRef<[u8]> {
        (u128::from(self.0) << 64 | u128::from(self.1)).to_le_bytes()
    }
}

pub struct Dictionary<V> {
    keys: Interner,
    values: Vec<V>,
}

impl<V> Default for Dictionary<V> {
    fn default() -> Self {
        Dictionary { keys: Interner::default(), values: Vec::new() }
    }
}

impl<V> Dictionary<V> {
    pub fn get(&self, key: impl Key) -> Option<&V> {
        self.values.get(self.keys.find(key.bytes().as_ref())?)
    }

    /// The key's value, which `first` gives if it has none yet.
    #[inline]
    pub fn entry(&mut self, key: impl Key, first: impl FnOnce() -> V) -> &mut V {
        let index = self.keys.intern(key.bytes().as_ref());
        if index == self.values.len() {
            self.values.push(first());
        }
        &mut self.values[index]
    }

    /// In the order in which they were added.
    pub fn keys(&self) -> impl Iterator<Item = &[u8]> {
        (0..self.keys.len()).map(|index| self.keys.get(index))
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.values.clear();
    }
}
