//! The steps to DXIL that are a change of form, not of arithmetic.

mod bitcast;
mod check;
mod copy;
mod memory;
mod place;
mod select;
mod switch;
mod words;

pub use check::{Checker, check_loops};
pub use copy::Style;
pub use select::{objection, select_operations};

use super::{Report, edit::Editor, promote, tuples};
use crate::ir::{Cfg, Function, Node, Op, Type, Value};
use crate::target::Legality;
use alloc::vec::Vec;

/// `dxil-mem-intrinsics`.
pub fn expand_copies(e: &mut Editor, style: Style) {
    if e.has(Op::Call) {
        e.sweep(&mut |e| copy::expand(e, style));
    }
}

/// The part of `dxil-legalize` that no rule can express. Most functions need none of it.
#[inline(never)]
pub fn legalize(e: &mut Editor, cfg: &mut Cfg, legality: &Legality) {
    let (f, as_llvm) = (&*e.f, e.as_llvm);
    let (mut seen, mut regroups) = ([false; Op::COUNT], false);
    for &value in &f.order {
        let Node { op, ty, .. } = f[value];
        seen[op as usize] = true;
        regroups |= op == Op::Bitcast && ty.lanes() != f[f.operands(value)[0]].ty.lanes();
    }
    let has = |op: Op| seen[op as usize];
    // For a time, LLVM expanded copies in this pass.
    if regroups || has(Op::Atomic) || as_llvm && has(Op::Call) {
        e.sweep(&mut |e| match e.f[e.at].op {
            Op::Call if as_llvm => copy::expand(e, Style { by_offset: false, moves_bytes: true }),
            _ => bitcast::regroup(e).or_else(|| bitcast::exchange_as_integer(e)),
        });
    }
    if regroups {
        tuples::forward_inserts(e.f, Op::InsertElement, e.order);
    }
    if has(Op::Load) || has(Op::Store) || has(Op::Gep) || has(Op::Alloca) {
        memory::address_by_element(e);
    }
    promote::run(e, legality);
    if has(Op::Switch) && has(Op::Unreachable) {
        switch::replace_unreachable_defaults(e, cfg);
    }
    if has(Op::Unreachable) && !as_llvm {
        switch::return_where_unreachable(e);
    }
    narrow_indices(e.f, e.order, e.report);
}

/// DXIL has no `llvm.assume`, and it computes nothing.
pub fn drop_assumptions(f: &mut Function, order: &mut Vec<Value>, report: &mut Report) {
    let is_assumption = |value| f[value].op == Op::Call && f.callee(value) == Some("llvm.assume");
    if !f.order.iter().any(|&value| is_assumption(value)) {
        return;
    }
    order.clear();
    for &value in &f.order {
        match is_assumption(value) {
            true => report.record(f, value, "assume"),
            false => order.push(value),
        }
    }
    core::mem::swap(&mut f.order, order);
}

/// Gives a constant lane index the type i32, since a device may lack i64.
fn narrow_indices(function: &mut Function, order: &mut Vec<Value>, report: &mut Report) {
    order.clone_from(&function.order);
    let mut replaced = false;
    for value in order.iter_mut() {
        if !matches!(function[*value].op, Op::ExtractElement | Op::InsertElement) {
            continue;
        }
        let last = function.operands(*value).len() - 1;
        let index = function.operands(*value)[last];
        let wide = function.bits(index).filter(|_| function[index].ty == Type::I64);
        // A foreign vector's lane type is not known, so it cannot be written anew.
        let is_vector = function[function.operands(*value)[0]].ty.is_vector();
        if let (Some(lane @ ..=0x7FFF_FFFF), true) = (wide, is_vector) {
            if !function.is_new(*value) {
                report.record(function, *value, "i32-index");
            }
            replaced |= make_editable(function, value);
            let narrow = function.constant(Type::I32, lane);
            function.operands_mut(*value)[last] = narrow;
        }
    }
    if replaced {
        function.commit(order);
    }
}

/// Swaps an instruction of the input for a copy, and says whether it did.
fn make_editable(function: &mut Function, value: &mut Value) -> bool {
    if function.is_new(*value) {
        return false;
    }
    let (mut operands, count) = ([Value::NONE; Op::MAX_OPERANDS], function.operands(*value).len());
    operands[..count].copy_from_slice(function.operands(*value));
    let copy = function.derive(*value, function[*value], &operands[..count]);
    function.replace(*value, copy);
    *value = copy;
    true
}
