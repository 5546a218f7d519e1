//! The steps to DXIL that are a change of spelling, not of arithmetic.

use super::{Report, legalize::refuse};
use crate::error::Fault;
use crate::ir::{Flags, Function, Node, Op, Type, Value};
use crate::options::Target;
use crate::target::{Profile, dxil::Operation};
use alloc::{format, string::String, vec::Vec};

/// Gives a constant lane index the type i32, since a device may lack i64.
pub fn narrow_indices(function: &mut Function, order: &mut Vec<Value>, report: &mut Report) {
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

/// Why an operation cannot be had, in LLVM's words.
pub fn objection(operation: &Operation, ty: Type, profile: &Profile) -> Option<String> {
    let reason = if profile.shader_model < operation.first_shader_model() {
        format!("No valid overloads for DXIL version 1.{}", profile.shader_model.1)
    } else if ty.is_vector() || !operation.kinds.contains(ty.kind()) {
        "Invalid overload type".into()
    } else if operation.needs_threads() && !profile.has_threads {
        "Invalid stage".into()
    } else {
        return None;
    };
    Some(format!("Cannot create {} operation: {reason}", operation.name))
}

/// Turns each intrinsic that is a DXIL operation into its `dx.op` call.
pub fn select_operations(
    function: &mut Function,
    profile: &Profile,
    order: &mut Vec<Value>,
    report: &mut Report,
) -> Result<(), Fault> {
    order.clear();
    let (mut counts_bits, mut splits_doubles) = (false, false);
    for position in 0..function.order.len() {
        let mut value = function.order[position];
        let Node { op, flags, .. } = function[value];
        let operation = Operation::of(if op == Op::CtPop { Op::CountBits } else { op });
        let operation = operation.map(|it| (it, function.operating_type(value)));
        if let Some((operation, ty)) = operation.filter(|it| !profile.legality.is_kept(op, it.1)) {
            if let Some(reason) = objection(operation, ty, profile) {
                return Err(refuse(function, value, Target::Dxil, &reason));
            }
            if !flags.contains(Flags::PRIMITIVE) {
                report.record(function, value, "dx.op");
            }
            if op == Op::CtPop {
                count_bits(function, value, order);
                counts_bits = true;
                continue;
            }
            make_editable(function, &mut value);
            function[value].flags = Flags::SELECTED;
            splits_doubles |= op == Op::SplitDouble;
        }
        order.push(value);
    }
    function.commit(order);
    if counts_bits {
        cancel_count_casts(function, order);
    }
    if splits_doubles { select_words(function, order) } else { Ok(()) }
}

/// CountBits gives an i32 for every width.
fn count_bits(function: &mut Function, ctpop: Value, order: &mut Vec<Value>) {
    let ty = function[ctpop].ty;
    let node = Node::new(Op::CountBits, Type::I32).with_flags(Flags::SELECTED);
    let mut count = function.derive(ctpop, node, &[function.operand(ctpop, 0)]);
    order.push(count);
    if ty != Type::I32 {
        let cast = if ty.width() < 32 { Op::Trunc } else { Op::ZExt };
        count = function.derive(ctpop, Node::new(cast, ty), &[count]);
        order.push(count);
    }
    function.replace(ctpop, count);
}

/// HLSL's `countbits` casts the count to i32, which is what it was to begin with.
fn cancel_count_casts(function: &mut Function, order: &mut Vec<Value>) {
    let cast_from = |f: &Function, value: Value| {
        matches!(f[value].op, Op::Trunc | Op::ZExt | Op::SExt).then(|| f.operands(value)[0])
    };
    let count_in = |f: &Function, cast| cast_from(f, cast).filter(|&it| f[it].op == Op::CountBits);
    let mut is_used = alloc::vec![false; function.value_count()];
    order.clear();
    for position in 0..function.order.len() {
        let value = function.order[position];
        match cast_from(function, value).and_then(|inner| count_in(function, inner)) {
            Some(count) if function[value].ty == Type::I32 => function.replace(value, count),
            _ => {
                function.operands(value).iter().for_each(|it| is_used[it.index()] = true);
                order.push(value);
            }
        }
    }
    order.retain(|&value| is_used[value.index()] || count_in(function, value).is_none());
    function.commit(order);
}

/// SplitDouble gives a struct type of its own, which only its `extractvalue`s can follow.
fn select_words(function: &mut Function, order: &mut Vec<Value>) -> Result<(), Fault> {
    order.clone_from(&function.order);
    for value in order.iter_mut() {
        let is_split = |&&operand: &&Value| function[operand].op == Op::SplitDouble;
        let Some(&split) = function.operands(*value).iter().find(is_split) else { continue };
        if function[*value].op != Op::Word {
            return Err(refuse(function, split, Target::Dxil, "its result is used as a whole"));
        }
        make_editable(function, value);
        function[*value].flags = Flags::SELECTED;
    }
    function.commit(order);
    Ok(())
}
