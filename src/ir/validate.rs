//! Checks that a function is well formed: types fit, and definitions dominate their uses.

use super::{Cfg, Fault, Foreign, Function, Kinds, Node, Op, Slot, Type, Value};
use crate::collections::sort;
use crate::error::{Code, excerpt};
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

/// Checks everything. Readers check types as they go, since passes rely on them.
pub fn validate(function: &Function, cfg: &mut Cfg) -> Result<(), Fault> {
    cfg.compute(function);
    let invalid = |value, message: String| Fault::new(Code::InvalidIr, value, message);
    if let Some(&from) = cfg.predecessors(0).first() {
        let branch = function.order[cfg.range(from).end - 1];
        return Err(invalid(branch, "the entry block cannot be branched to".into()));
    }
    let mut incoming = Vec::new();
    for &block in cfg.reverse_postorder() {
        let (mut previous, range) = (Op::Label, cfg.range(block));
        for (position, &value) in range.clone().zip(&function.order[range.clone()]) {
            let op = function[value].op;
            let checked = match op {
                Op::Debug => continue,
                Op::Phi if !matches!(previous, Op::Label | Op::Phi) => {
                    Err("a phi must come before the other instructions of its block")
                }
                Op::Phi => check_phi(function, cfg, block, value, &mut incoming),
                _ => check_dominance(function, cfg, block, range.start..position, value),
            };
            checked.map_err(|message| invalid(value, message.into()))?;
            if function.is_new(value) {
                check_types(function, value).map_err(|message| invalid(value, message))?;
            }
            previous = op;
        }
    }
    Ok(())
}

const NOT_DOMINATED: &str = "an operand is not defined on every path to this instruction";

/// `before` is the part of the order from the block's start to the user.
fn check_dominance(
    f: &Function,
    cfg: &Cfg,
    block: u32,
    before: Range<usize>,
    user: Value,
) -> Result<(), &'static str> {
    let available = |&operand: &Value| match cfg.block_of(operand) {
        _ if before.contains(&(cfg.position(operand) as usize)) => true,
        None => f[operand].op.is_constant() || f[operand].op == Op::Param,
        Some(_) if f[operand].op == Op::Label => true,
        Some(home) => home != block && cfg.dominates(home, block),
    };
    f.operands(user).iter().all(available).then_some(()).ok_or(NOT_DOMINATED)
}

fn check_phi(
    function: &Function,
    cfg: &Cfg,
    block: u32,
    phi: Value,
    incoming: &mut Vec<u64>,
) -> Result<(), &'static str> {
    incoming.clear();
    for &[value, label] in function.operands(phi).as_chunks().0 {
        let from = cfg.block_of(label).ok_or(NOT_DOMINATED)?;
        if cfg.block_of(value).is_some_and(|home| !cfg.dominates(home, from)) {
            return Err(NOT_DOMINATED);
        }
        incoming.push(from.into());
    }
    sort(incoming);
    let complete = incoming.iter().map(|&it| it as u32).eq(cfg.predecessors(block).iter().copied());
    complete.then_some(()).ok_or("a phi must have one entry for each branch to its block")
}

/// Checks an instruction's operand and result types against its operation.
#[inline(always)]
pub fn check_types(function: &Function, value: Value) -> Result<(), String> {
    if types_fit(function, value) { Ok(()) } else { Err(describe_misfit(function, value)) }
}

#[cold]
#[inline(never)]
fn describe_misfit(function: &Function, value: Value) -> String {
    let name = |&value: &Value| excerpt(&function.symbols.type_name(function[value].ty));
    let operands: Vec<String> = function.operands(value).iter().map(name).collect();
    let op = function[value].op;
    let lead = if op.is_directx() { "invalid intrinsic signature: " } else { "" };
    let (op, operands) = (op.llvm_name(), excerpt(&operands.join(", ")));
    format!("{lead}{op} cannot take ({operands}) and give {}", name(&value))
}

#[inline(never)]
fn types_fit(function: &Function, value: Value) -> bool {
    let (node, operands) = (&function[value], function.operands(value));
    let fits = match node.op.signature() {
        Some(signature) if signature.operands.len() != operands.len() => return false,
        Some(signature) if !matches!(node.op, Op::MatrixTranspose | Op::MatrixMultiply) => {
            let t = function.operating_type(value);
            let mut fits =
                has(function, t, signature.kinds) && fills(function, signature.result, t, node.ty);
            for (&slot, &operand) in signature.operands.iter().zip(operands) {
                fits &= fills(function, slot, t, function[operand].ty);
            }
            fits && meets_own_demands(function, node, t, operands)
        }
        _ => irregular_fits(function, node, operands),
    };
    fits || involves_foreign_vector(function, value)
}

/// No pass looks inside a foreign vector, so its lanes are left for LLVM to check.
#[cold]
#[inline(never)]
fn involves_foreign_vector(function: &Function, value: Value) -> bool {
    let is_foreign_vector =
        |&value: &Value| function.symbols.is_foreign(function[value].ty, Foreign::Vector);
    is_foreign_vector(&value) || function.operands(value).iter().any(is_foreign_vector)
}

#[inline(always)]
fn has(function: &Function, ty: Type, kinds: Kinds) -> bool {
    let foreign = if kinds == Kinds::INT { Foreign::Int } else { Foreign::Float };
    kinds.contains(ty.kind()) || function.symbols.is_foreign(ty, foreign)
}

#[inline(always)]
fn fills(function: &Function, slot: Slot, t: Type, ty: Type) -> bool {
    #[inline(never)]
    fn in_general(function: &Function, slot: Slot, t: Type, ty: Type) -> bool {
        match slot {
            Slot::Stated => ty.lanes() == t.lanes(),
            Slot::Count => {
                has(function, ty, Kinds::INT) && (ty.lanes() == 0 || ty.lanes() == t.lanes())
            }
            Slot::Condition => ty == Type::I1 || ty == t.of(Type::I1),
            _ => slot.resolve(t).is_some_and(|expected| function.agree(expected, ty)),
        }
    }
    matches!(slot, Slot::T) && ty == t || in_general(function, slot, t, ty)
}

/// What a signature cannot say.
fn meets_own_demands(function: &Function, node: &Node, t: Type, operands: &[Value]) -> bool {
    let (result, first) = (node.ty, || function[operands[0]].ty);
    match node.op {
        Op::Trunc | Op::FPTrunc | Op::ToHalf | Op::FPTruncRound => is_narrower(result, first()),
        Op::ZExt | Op::SExt | Op::FPExt | Op::FromHalf => is_narrower(first(), result),
        Op::FPToSI | Op::FPToUI | Op::FPToSISat | Op::FPToUISat | Op::SCmp | Op::UCmp => {
            has(function, result, Kinds::INT)
        }
        Op::SIToFP | Op::UIToFP => has(function, result, Kinds::FLOAT),
        Op::ICmp => !t.is_float(),
        Op::IsFPClass => function.bits(operands[1]).is_some(),
        Op::Cross => t.lanes() == 3,
        Op::Determinant2 | Op::Determinant3 | Op::Determinant4 => t.lanes() == operands.len(),
        Op::SplitDouble => t.element() == Type::F64,
        Op::MakeDouble | Op::IMul | Op::UMul => t.element() == Type::I32,
        _ => true,
    }
}

#[inline(never)]
fn irregular_fits(function: &Function, node: &Node, operands: &[Value]) -> bool {
    let (result, ty) = (node.ty, |index: usize| function[operands[index]].ty);
    let is_index = |ty: Type| !ty.is_vector() && has(function, ty, Kinds::INT);
    let size = |ty: Type| ty.width() as usize * ty.lanes().max(1);
    let is_matrix = |ty: Type, rows: usize, columns: usize| {
        let [rows, columns] = [rows, columns].map(|at| function.bits(operands[at]).unwrap_or(0));
        ty.is_vector()
            && ty.element() == result.element()
            && rows.saturating_mul(columns) == ty.lanes() as u64
    };
    match node.op {
        Op::MatrixTranspose => is_matrix(ty(0), 1, 2) && result == ty(0),
        Op::MatrixMultiply => {
            is_matrix(ty(0), 2, 3) && is_matrix(ty(1), 3, 4) && is_matrix(result, 2, 4)
        }
        Op::Bitcast => size(result) == size(ty(0)) || size(result) == 0 || size(ty(0)) == 0,
        Op::ExtractElement => ty(0).is_vector() && is_index(ty(1)),
        Op::InsertElement => {
            ty(0).is_vector() && function.agree(ty(0).element(), ty(1)) && is_index(ty(2))
        }
        Op::Shuffle => {
            let mask = ty(2).is_vector() && ty(2).element() == Type::I32;
            let constant = function[operands[2]].op.is_constant();
            ty(0).is_vector() && function.agree(ty(0), ty(1)) && mask && constant
        }
        Op::Br => match operands.len() {
            1 => ty(0) == Type::LABEL,
            _ => ty(0) == Type::I1 && ty(1) == Type::LABEL && ty(2) == Type::LABEL,
        },
        _ => true,
    }
}

/// True too where a width is not known.
fn is_narrower(narrow: Type, wide: Type) -> bool {
    narrow.width() == 0
        || wide.width() == 0
        || narrow.width() < wide.width() && narrow.is_float() == wide.is_float()
}

impl Function {
    /// Whether two types may be the same. A foreign type can have several spellings.
    #[inline(always)]
    pub fn agree(&self, a: Type, b: Type) -> bool {
        a == b || self.are_alike_and_foreign(a, b)
    }

    #[inline(never)]
    fn are_alike_and_foreign(&self, a: Type, b: Type) -> bool {
        let is_foreign = |ty| self.symbols.foreign(ty).is_some();
        // A pair of vectors is a struct to whoever spells it.
        let lanes = |ty: Type| if ty.is_tuple() { 0 } else { ty.lanes() };
        lanes(a) == lanes(b) && is_foreign(a) && is_foreign(b)
    }
}
