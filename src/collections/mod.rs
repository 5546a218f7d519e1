//! The core's one hash table and one sort. Generic ones would be compiled anew for each type,
//! at some kilobytes of wasm each.

mod dictionary;
mod interner;
mod span;
mod text;

pub use dictionary::{Dictionary, Key};
pub use interner::Interner;
pub use span::Span;
pub use text::{Text, decimal, hexadecimal};

use alloc::{collections::BinaryHeap, vec::Vec};

#[inline(never)]
pub fn sort(keys: &mut Vec<u64>) {
    if !keys.is_sorted() {
        *keys = BinaryHeap::from(core::mem::take(keys)).into_sorted_vec();
    }
}

/// The indices of `items`, in ascending order of their keys. Equal keys keep their order.
pub fn order_by<T, K: Fn(&T) -> u32>(
    items: &[T],
    key: K,
) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + use<T, K> {
    let mut keys = Vec::new();
    for (index, item) in items.iter().enumerate() {
        keys.push(u64::from(key(item)) << 32 | index as u64);
    }
    sort(&mut keys);
    keys.into_iter().map(|key| key as u32 as usize)
}

#[test]
fn equal_keys_keep_their_order() {
    assert!(order_by(&[7, 2, 7, 0, 2], |&key| key).eq([3, 1, 4, 0, 2]));
}
