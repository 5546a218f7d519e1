//! Lists that share one array: of a value's users, or of a node's edges.

use crate::ir::{Function, Op, Value};
use alloc::{vec, vec::Vec};

pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// Groups the items by their key, which is below `keys`.
    pub fn new(keys: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Lists<T> {
        let mut starts = vec![0; keys + 1];
        pairs.clone().for_each(|(key, _)| starts[key] += 1);
        for key in 0..keys {
            starts[key + 1] += starts[key];
        }
        // Each list is filled from its end, which leaves its start behind.
        let mut items = vec![T::default(); starts[keys] as usize];
        pairs.for_each(|(key, item)| {
            starts[key] -= 1;
            items[starts[key] as usize] = item;
        });
        Lists { starts, items }
    }

    pub fn of(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}

/// The instructions that use each value, once for each use. Debug records are left out.
pub struct Users(Lists<Value>);

impl Users {
    pub fn compute(function: &Function) -> Users {
        let users = function.order.iter().filter(|&&user| function[user].op != Op::Debug);
        let uses = users.flat_map(|&user| {
            function.operands(user).iter().map(move |operand| (operand.index(), user))
        });
        Users(Lists::new(function.value_count(), uses))
    }

    pub fn of(&self, value: Value) -> &[Value] {
        self.0.of(value.index())
    }
}
