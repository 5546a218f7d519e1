//! Finds what the builder does lane by lane and SPIR-V says in one instruction: making a vector,
//! and asking whether any or all of its lanes are true.

use crate::ir::{Function, Op, Type, Value};

/// Whether it may be only a step toward one of those, and so is written where it is used, if at all.
pub fn is_deferred(f: &Function, value: Value) -> bool {
    match f[value].op {
        Op::InsertElement => f.inserted_lanes(value).is_none(),
        Op::ExtractElement => f[value].ty == Type::I1,
        op @ (Op::Or | Op::And) => {
            combined(f, value, op).is_some_and(|(vector, count)| count < f[vector].ty.lanes())
        }
        _ => false,
    }
}

/// The vector of which an `Or` or an `And` combines all the lanes.
pub fn reduced(f: &Function, value: Value) -> Option<Value> {
    let (vector, count) = combined(f, value, f[value].op)?;
    (count == f[vector].ty.lanes()).then_some(vector)
}

/// A vector of booleans, and how many of its first lanes `value` combines with `op`.
fn combined(f: &Function, mut value: Value, op: Op) -> Option<(Value, usize)> {
    let lane = |value: Value| match *f.operands(value) {
        [vector, index] if f[value].op == Op::ExtractElement && f[value].ty == Type::I1 => {
            Some((vector, f.bits(index)?))
        }
        _ => None,
    };
    let (vector, last) = lane(f.operands(value)[1])?;
    for index in (1..=last).rev() {
        if f[value].op != op || lane(f.operands(value)[1])? != (vector, index) {
            return None;
        }
        value = f.operands(value)[0];
    }
    (lane(value)? == (vector, 0)).then_some((vector, last as usize + 1))
}
