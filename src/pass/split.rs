//! Mends a function in which a rule's loop or branch has split blocks.

use crate::error::Code;
use crate::ir::Fault;
use crate::ir::{Flags, Function, Op, Value};
use alloc::{vec, vec::Vec};

/// Calls that mean something only in the entry block, or in a loop's header.
const PINNED: [&str; 3] = [
    "llvm.experimental.convergence.entry",
    "llvm.experimental.convergence.loop",
    "llvm.localescape",
];

/// `order` is the function's order before the rules, and then scratch space.
#[inline(never)]
pub fn mend(function: &mut Function, order: &mut Vec<Value>) -> Result<(), Fault> {
    retarget_phis(function, order);
    hoist_pinned(function, order)
}

/// Each phi must name the part of a block that now holds the branch.
pub fn retarget_phis(function: &mut Function, old_order: &[Value]) {
    // By value: an old label's branch, and then a branch's new label.
    let mut other_end = vec![Value::NONE; function.value_count()];
    for (order, is_old) in [(old_order, true), (&function.order, false)] {
        let mut label = Value::NONE;
        for &value in order {
            match function[value].op {
                Op::Label => label = value,
                op if op.is_terminator() && is_old => other_end[label.index()] = value,
                op if op.is_terminator() => other_end[value.index()] = label,
                _ => {}
            }
        }
    }
    for position in 0..function.order.len() {
        let phi = function.order[position];
        if function[phi].op == Op::Phi {
            for index in (1..function.operands(phi).len()).step_by(2) {
                let mut edge = function.operands(phi)[index];
                // The builder's own phis already name a branch.
                if function[edge].op == Op::Label {
                    edge = other_end[edge.index()];
                }
                function.operands_mut(phi)[index] = other_end[edge.index()];
            }
        }
    }
}

/// Moves what must not leave its block to just before the split: the pinned calls, and the entry
/// block's fixed allocas, which anywhere else would be made at run time.
fn hoist_pinned(f: &mut Function, order: &mut Vec<Value>) -> Result<(), Fault> {
    // By value: the label of the block that it is late in.
    let (mut late_in, mut label) = (vec![Value::NONE; f.value_count()], Value::NONE);
    let (mut after_split, mut is_entry) = (Vec::new(), true);
    order.clear();
    for position in 0..f.order.len() {
        let value = f.order[position];
        let node = f[value];
        let is_pinned = match node.op {
            Op::Alloca => is_entry && f.operands(value).iter().all(|&it| f[it].op.is_constant()),
            _ => f.callee(value).is_some_and(|name| PINNED.contains(&name)),
        };
        if node.op == Op::Label && !f.is_new(value) {
            order.append(&mut after_split);
            (label, is_entry) = (value, position == 0);
        }
        if after_split.is_empty() && node.op != Op::Br {
            order.push(value);
        } else if !is_pinned {
            after_split.push(value);
            late_in[value.index()] = label;
        } else if f.operands(value).iter().any(|it| late_in[it.index()] == label) {
            let message = "this must stay in its block, which a rule's loop splits; move it up";
            return Err(Fault::new(Code::Unsupported, value, message.into()));
        } else if f.is_new(value) {
            order.push(value);
        } else {
            let operands = f.operands(value).to_vec();
            let moved = f.derive(value, node.with_flags(Flags::AS_WRITTEN), &operands);
            f.replace(value, moved);
            order.push(moved);
        }
    }
    order.append(&mut after_split);
    f.commit(order);
    Ok(())
}
