//! Takes apart and puts together the results of operations that give several values.

use crate::ir::{Function, Node, Op, Type, Value};
use alloc::{vec, vec::Vec};

/// The operation that a tuple comes from. The reader allows one `insertvalue` in between.
pub fn root(f: &Function, tuple: Value) -> Value {
    if f[tuple].op == Op::InsertWord { f.operand(tuple, 0) } else { tuple }
}

/// Copies a tuple, field by field, into a tuple or vector of type `ty`.
pub fn rebuild(f: &mut Function, tuple: Value, ty: Type, order: &mut Vec<Value>) -> Value {
    let mut whole = f.poison(ty);
    for index in 0..4 {
        let Some(field) = f[tuple].ty.field(index.into()) else { break };
        let word = f.derive(tuple, Node::new(Op::Word, field).with_imm(index), &[tuple]);
        whole = if ty.is_tuple() {
            f.derive(tuple, Node::new(Op::InsertWord, ty).with_imm(index), &[whole, word])
        } else {
            let lane = f.constant(Type::I32, index.into());
            f.derive(tuple, Node::new(Op::InsertElement, ty), &[whole, word, lane])
        };
        order.extend([word, whole]);
    }
    whole
}

/// Leaves the chosen operations with no users but those that name a field. The rest, such as a
/// `ret` or a phi, get a copy.
pub fn rebuild_where_whole(
    f: &mut Function,
    order: &mut Vec<Value>,
    chosen: &dyn Fn(&Node) -> bool,
) {
    let first_whole = |op| usize::from(matches!(op, Op::Word | Op::InsertWord));
    // Each tuple that needs a copy stands for it until it is made.
    let mut copies = vec![Value::NONE; f.value_count()];
    for &user in &f.order {
        for &used in &f.operands(user)[first_whole(f[user].op)..] {
            if f[used].ty.is_tuple() && chosen(&f[root(f, used)]) {
                copies[used.index()] = used;
            }
        }
    }
    order.clear();
    for position in 0..f.order.len() {
        let value = f.order[position];
        order.push(value);
        if copies[value.index()] == value {
            copies[value.index()] = rebuild(f, value, f[value].ty, order);
        }
    }
    for position in 0..f.order.len() {
        let user = f.order[position];
        let first = first_whole(f[user].op);
        for used in &mut f.operands_mut(user)[first..] {
            if copies[used.index()] != Value::NONE {
                *used = copies[used.index()];
            }
        }
    }
    f.commit(order);
}

/// Reads each field or lane straight from where it was inserted, and drops the insertions that
/// then have no use. `insert` is `InsertWord` or `InsertElement`.
pub fn forward_inserts(f: &mut Function, insert: Op, order: &mut Vec<Value>) {
    let extract = if insert == Op::InsertWord { Op::Word } else { Op::ExtractElement };
    let place = |f: &Function, value: Value| match insert {
        Op::InsertWord => Some(u64::from(f[value].imm)),
        _ => f.bits(*f.operands(value).last()?),
    };
    let inserted = |f: &Function, user: Value| {
        let (wanted, mut source) = (place(f, user)?, user);
        // Bounded, since in unreachable code a chain may be a ring.
        for _ in 0..Type::MAX_LANES {
            source = Some(f.operand(source, 0)).filter(|&it| f[it].op == insert)?;
            if place(f, source)? == wanted {
                return Some(f.operand(source, 1));
            }
        }
        None
    };
    order.clear();
    for position in 0..f.order.len() {
        let value = f.order[position];
        match (f[value].op == extract).then(|| inserted(f, value)).flatten() {
            Some(found) => f.replace(value, found),
            None => order.push(value),
        }
    }
    f.commit(order);
    drop_unused(f, &|f, value| f[value].op == insert && f.is_new(value));
}

/// Drops each instruction that `is_spare`, unless one that stays needs it.
pub fn drop_unused(f: &mut Function, is_spare: &dyn Fn(&Function, Value) -> bool) {
    let mut stays = vec![false; f.value_count()];
    let mut pending: Vec<Value> = f.order.iter().copied().filter(|&it| !is_spare(f, it)).collect();
    while let Some(value) = pending.pop() {
        if !core::mem::replace(&mut stays[value.index()], true) && f[value].op != Op::Debug {
            pending.extend(f.operands(value));
        }
    }
    f.order.retain(|value| stays[value.index()]);
}
