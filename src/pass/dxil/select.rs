//! `dxil-op-lower`: turns each intrinsic that is a DXIL operation into its `dx.op` call.

use super::make_editable;
use crate::error::Code;
use crate::ir::Fault;
use crate::ir::{Flags, Function, Kinds, Node, Op, Type, Value};
use crate::options::Accuracy;
use crate::pass::{Report, legalize::refuse, tuples};
use crate::target::Profile;
use crate::target::dxil::{CLASS_TESTS, Operation, Stages, wave};
use alloc::{format, string::String, vec::Vec};

/// What an operation asks of its call and of the module.
struct Demands {
    name: &'static str,
    has_version: bool,
    has_overload: bool,
    stages: Stages,
}

impl Demands {
    /// In LLVM's words.
    fn unmet(&self, profile: &Profile) -> Option<String> {
        let minor = profile.shader_model.1;
        let reason = if !self.has_version {
            format!("No valid overloads for DXIL version 1.{minor}")
        } else if !self.has_overload {
            "Invalid overload type".into()
        } else if !self.stages.intersects(profile.stages) {
            "Invalid stage".into()
        } else if profile.omits_stage && profile.accuracy == Accuracy::Upstream {
            format!(
                "LLVM says \"LLVM ERROR: 1.{minor}: Unknown Compilation Target Shader Stage specified\""
            )
        } else {
            return None;
        };
        Some(format!("Cannot create {} operation: {reason}", self.name))
    }
}

fn is_overload(kinds: Kinds, ty: Type) -> bool {
    !ty.is_vector() && kinds.contains(ty.kind())
}

/// Why an operation cannot be had.
pub fn objection(operation: &Operation, ty: Type, profile: &Profile) -> Option<String> {
    let demands = Demands {
        name: operation.name,
        has_version: profile.shader_model >= operation.first_shader_model(),
        has_overload: is_overload(operation.kinds, ty),
        stages: if operation.needs_threads() { Stages::THREADED } else { Stages::all() },
    };
    demands.unmet(profile)
}

#[inline(never)]
pub fn select_operations(
    f: &mut Function,
    profile: &Profile,
    order: &mut Vec<Value>,
    report: &mut Report,
) -> Result<(), Fault> {
    order.clear();
    let (mut counts_bits, mut has_tuples, mut gathers) = (false, false, false);
    for position in 0..f.order.len() {
        let mut value = f.order[position];
        let Node { op, flags, ty: result, .. } = f[value];
        has_tuples |= result.is_tuple();
        let selected = match op {
            Op::Call if select_call(f, value, profile, order)? => {
                report.record(f, value, "dx.op");
                // Only a ballot still gives a vector.
                gathers |= result.is_vector();
                continue;
            }
            Op::CtPop => Op::CountBits,
            Op::IsFPClass => {
                let mask = f.signed(f.operand(value, 1));
                CLASS_TESTS.iter().find(|it| Some(it.0) == mask).map_or(op, |it| it.1)
            }
            _ => op,
        };
        let operation = Operation::of(selected).filter(|_| !flags.contains(Flags::SELECTED));
        let operation = operation.map(|it| (it, f.operating_type(value)));
        if let Some((operation, ty)) = operation.filter(|it| !profile.legality.is_kept(op, it.1)) {
            if let Some(reason) = objection(operation, ty, profile) {
                return Err(refuse(f, value, profile, &reason));
            }
            // A rule's own primitive is part of that rule's rewrite.
            if !flags.contains(Flags::PRIMITIVE)
                || f[f.origin(value)].flags.contains(Flags::PRIMITIVE)
            {
                report.record(f, value, "dx.op");
            }
            if op == Op::CtPop {
                count_bits(f, value, order);
                counts_bits = true;
                continue;
            } else if op == Op::IsFPClass {
                let test = f.derive(value, Node::new(selected, result), &[f.operand(value, 0)]);
                f.replace(core::mem::replace(&mut value, test), test);
            }
            make_editable(f, &mut value);
            f[value].flags = f[value].flags & Flags::PRIMITIVE | Flags::SELECTED;
        }
        order.push(value);
    }
    f.commit(order);
    if counts_bits {
        cancel_count_casts(f, order);
    }
    if gathers {
        tuples::forward_inserts(f, Op::InsertElement, order);
    }
    if has_tuples {
        select_words(f, order);
    }
    Ok(())
}

/// Selects a wave operation or its like, and says whether the call was one.
#[inline(never)]
fn select_call(
    f: &mut Function,
    call: Value,
    profile: &Profile,
    order: &mut Vec<Value>,
) -> Result<bool, Fault> {
    let Some((operation, &(_, constants))) = wave::find(f, call) else { return Ok(false) };
    // A convergence token in a bundle has no counterpart in DXIL.
    let is_argument = |it: &Value| !f.symbols.is_token(f[*it].ty);
    let mut operands: Vec<Value> = f.operands(call).iter().copied().filter(is_argument).collect();
    let (result, t) = (f[call].ty, operands.get(1).map_or(Type::VOID, |&first| f[first].ty));
    let is_vector_ballot = operation.opcode == wave::BALLOT && result == Type::I32.with_lanes(4);
    let mut node = Node::new(Op::Call, if is_vector_ballot { Type::QUAD } else { result });
    let types = operands[1..].iter().map(|&it| Some(f[it].ty));
    if !operation.operands.iter().map(|slot| slot.resolve(t)).eq(types)
        || operation.result.resolve(t) != Some(node.ty)
    {
        return Err(Fault::new(Code::InvalidIr, call, "invalid intrinsic signature".into()));
    }
    let as_llvm = profile.accuracy == Accuracy::Upstream;
    let demands = Demands {
        name: operation.name,
        has_version: true,
        has_overload: operation.kinds.is_empty() || is_overload(operation.kinds, t),
        stages: operation.stages(constants, profile.shader_model, as_llvm),
    };
    if let Some(reason) = demands.unmet(profile) {
        return Err(refuse(f, call, profile, &reason));
    }
    let name = match t.suffix().filter(|_| !operation.kinds.is_empty()) {
        Some(suffix) => format!("dx.op.{}.{suffix}", operation.class),
        None => format!("dx.op.{}", operation.class),
    };
    operands[0] = f.constant(Type::I32, operation.opcode.into());
    operands.insert(0, f.global(&name));
    let constant_type = if operation.opcode == wave::BARRIER { Type::I32 } else { Type::I8 };
    operands.extend(constants.iter().map(|&it| f.constant(constant_type, it.into())));
    node.imm = if operation.opcode == wave::LANE_INDEX { wave::ONLY_READS } else { 0 };
    let mut selected = call;
    if !f.is_new(call) {
        selected = f.derive(call, node, &[]);
        f.replace(call, selected);
    }
    f.define(selected, node.with_flags(Flags::SELECTED), &operands);
    order.push(selected);
    if is_vector_ballot {
        let vector = tuples::rebuild(f, selected, result, order);
        f.replace(call, vector);
    }
    Ok(true)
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

/// A struct that an operation gives has a type of its own, which its users must spell.
fn select_words(f: &mut Function, order: &mut Vec<Value>) {
    tuples::rebuild_where_whole(f, order, &|node| node.flags.contains(Flags::SELECTED));
    order.clone_from(&f.order);
    for value in order.iter_mut() {
        if matches!(f[*value].op, Op::Word | Op::InsertWord)
            && f[tuples::root(f, f.operand(*value, 0))].flags.contains(Flags::SELECTED)
        {
            make_editable(f, value);
        }
    }
    f.commit(order);
}
