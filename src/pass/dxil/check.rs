//! The last step of the default pipeline: names whatever is left that DXIL does not have.

use super::copy::MAX_BYTES;
use super::memory::{Access, accessed, is_pointer};
use super::place::{is_in_bytes, locate};
use crate::collections::Dictionary;
use crate::error::{Code, excerpt};
use crate::ir::Fault;
use crate::ir::{Cfg, Foreign, Function, Kinds, Layout, MAX_NESTING, Op, Symbols, Type, Value};
use crate::pass::edit::Editor;
use crate::pass::wide::TOO_WIDE;
use crate::target::Legality;
use alloc::{format, string::String, vec};

/// What DXIL computes with.
const NATIVE: Kinds = Kinds::I16_TO_F64.union(Kinds::I1);

const NO_BYTES: &str = "DXIL has no access of that width, and lowerkit can widen only a plain one \
    to a local or static variable, or a load from a groupshared one, with opaque pointers; use a \
    32-bit type, or inline the function that takes the pointer";
const NO_ELEMENT: &str = "DXIL reaches a variable only by its elements; use the declared type";
const NO_CAST: &str = "a constant here, or a global's initial value, has a ptrtoint or inttoptr, \
    and a pointer in DXIL is not a number; use an index into an array";

#[derive(Default)]
pub struct Checker {
    /// By aggregate: a type within it that DXIL lacks.
    lacking: Dictionary<Option<Type>>,
}

impl Checker {
    #[inline(never)]
    pub fn run(&mut self, e: &mut Editor, legality: &Legality) -> Result<(), Fault> {
        let f = &*e.f;
        let mut signature = f.params.iter().find_map(|&it| Some((it, self.lacks(f, it)?)));
        for &value in &f.order {
            let op = f[value].op;
            if is_plain_arithmetic(f, value) && !f.symbols.casts_pointers
                || op == Op::Debug
                || op == Op::Label
                || legality.is_kept(op, f.operating_type(value))
            {
                continue;
            }
            if f.symbols.casts_pointers && has_pointer_cast(f, value) {
                return Err(refuse(f, value, None, NO_CAST));
            }
            if let Some(reason) = lacks_instruction(e, value) {
                return Err(refuse(f, value, None, &reason));
            }
            let mut values = f.operands(value).iter().chain([&value]);
            match (op, values.find_map(|&it| self.lacks(f, it))) {
                (Op::Call | Op::Ret, Some(ty)) if !is_operation(f, value) => {
                    signature = signature.or(Some((value, ty)));
                }
                (_, Some(ty)) if !may_have(f, value, ty) => {
                    return Err(refuse(f, value, Some(ty), type_remedy(f, value, ty)));
                }
                _ if Access::of(e, value).is_some_and(|it| it.element(f).is_none()) => {
                    return Err(refuse(f, value, None, NO_ELEMENT));
                }
                _ => {}
            }
        }
        if let Some((value, ty)) = signature {
            let ty = excerpt(&f.symbols.type_name(ty));
            let message = format!(
                "DXIL has no {ty}, which stays in this signature; the back end must inline or change it"
            );
            e.report.warnings.push(Fault::new(Code::Unsupported, value, message));
        }
        Ok(())
    }

    #[inline(never)]
    fn lacks(&mut self, f: &Function, value: Value) -> Option<Type> {
        self.lacks_within(&f.symbols, f[value].ty, 0)
    }

    fn lacks_within(&mut self, symbols: &Symbols, ty: Type, depth: u32) -> Option<Type> {
        match symbols.foreign(ty) {
            None => (ty.element() == Type::I8).then_some(ty),
            Some(Foreign::Int | Foreign::Float | Foreign::Vector) => Some(ty),
            Some(Foreign::Pointer { .. }) => None,
            Some(Foreign::Other) => {
                let members = &symbols.aggregates.get(ty).filter(|_| depth < MAX_NESTING)?.members;
                if let Some(&known) = self.lacking.get(ty) {
                    return known;
                }
                // A type may contain itself.
                self.lacking.entry(ty, || None);
                let found =
                    members.iter().filter_map(|&it| self.lacks_within(symbols, it, depth + 1));
                let worst = found.max_by_key(|&it| !is_narrow(symbols, it));
                *self.lacking.entry(ty, || None) = worst;
                worst
            }
        }
    }
}

/// True of nearly every instruction, so it is quick.
#[inline(always)]
fn is_plain_arithmetic(f: &Function, value: Value) -> bool {
    let is_native = |it: Value| NATIVE.contains(f[it].ty.kind());
    is_native(value)
        && match f[value].op {
            Op::FAdd
            | Op::FSub
            | Op::FMul
            | Op::Add
            | Op::And
            | Op::Select
            | Op::Phi
            | Op::InsertElement => true,
            op if op == Op::ExtractElement || op.signature().is_some() => {
                f.operands(value).first().is_none_or(|&it| is_native(it))
            }
            _ => false,
        }
}

/// Whether an operand is a constant that is built on `ptrtoint` or `inttoptr`.
fn has_pointer_cast(f: &Function, value: Value) -> bool {
    f.operands(value).iter().any(|&it| match f[it].op {
        Op::Literal | Op::Global => f[it].imm == 1,
        Op::Vector | Op::ConstantGep => has_pointer_cast(f, it),
        _ => false,
    })
}

/// Whether the passes compute with it, in a wider integer.
fn is_narrow(symbols: &Symbols, ty: Type) -> bool {
    ty.element() == Type::I8 || symbols.odd_width(ty).is_some_and(|it| it < 64)
}

/// DXIL's own operations take masks and kinds as i8.
fn is_operation(f: &Function, call: Value) -> bool {
    f.callee(call).is_some_and(|name| name.starts_with("dx.op.") || name.starts_with("llvm.dx."))
}

/// Whether an instruction may have a type that DXIL lacks. A narrow integer that a signature keeps
/// needs a way in and out, and a struct may have bytes that are never touched.
fn may_have(f: &Function, value: Value, ty: Type) -> bool {
    use Op::*;
    is_narrow(&f.symbols, ty)
        && match f[value].op {
            Call | Gep | ExtractElement | InsertElement | Word | InsertWord | Member | Carried => {
                true
            }
            Alloca => f.operands(value).last().is_some_and(|&held| {
                Layout::new(&f.symbols).shape(f[held].ty).is_some_and(|it| it.kinds != Kinds::I8)
            }),
            op => op.is_cast(),
        }
}

fn type_remedy(f: &Function, value: Value, ty: Type) -> &'static str {
    let is_memory = matches!(f[value].op, Op::Alloca | Op::Load | Op::Store | Op::Atomic);
    match f.symbols.foreign(ty) {
        _ if is_memory && is_narrow(&f.symbols, ty) => NO_BYTES,
        Some(Foreign::Float) => "DXIL's floats are half, float and double; use one of those",
        Some(Foreign::Vector) => TOO_WIDE,
        _ => "DXIL's integers have 1, 16, 32 or 64 bits; use one of those",
    }
}

/// Why DXIL has no such instruction, whatever its types.
fn lacks_instruction(e: &Editor, value: Value) -> Option<String> {
    let f = &*e.f;
    let (node, operands) = (f[value], f.operands(value));
    let reason = match (node.op, operands) {
        (Op::PtrToInt | Op::PtrToAddr | Op::IntToPtr, _) => {
            "a pointer in DXIL is not a number; use an index into an array"
        }
        (Op::Jump | Op::Carried, _) if node.op == Op::Jump || node.imm == 1 => {
            "DXIL has no exceptions and no computed branches; use call, br and switch"
        }
        (Op::Carried, &[first, ..]) if is_pointer(f, first) => {
            "DXIL has no variable arguments; pass a fixed number"
        }
        (Op::Alloca, &[count, _]) if f.bits(count).is_none() => {
            "a variable in DXIL has a fixed size; use an array of the greatest length"
        }
        (Op::Atomic, []) => "DXIL has no fence; use one of the llvm.dx barriers",
        (Op::Atomic, &[_, operand, ..])
            if !is_pointer(f, operand)
                && (node.imm == 2 || !Kinds::I32_I64.contains(f[operand].ty.kind())) =>
        {
            "DXIL's atomics are xchg, cmpxchg, add, sub, and, or, xor, min and max, on i32 or i64; \
            use a loop of cmpxchg"
        }
        (Op::Atomic, _) if node.imm == 2 => {
            "DXIL loads and stores only an integer atomically; move the value as i32 or i64"
        }
        (Op::Gep, [addressed @ .., _]) if addressed.iter().any(|&it| f[it].ty.is_vector()) => {
            "DXIL has no vector of pointers; address each lane by itself"
        }
        (Op::Gep, _)
            if is_in_bytes(f, value)
                && locate(e, value).is_some_and(|it| it.has_room_for(f, 1)) =>
        {
            NO_ELEMENT
        }
        (Op::Call, &[callee, ..]) if !matches!(f[callee].op, Op::Global | Op::Literal) => {
            "DXIL has no inline assembly and no calls through a pointer; call a function by its name"
        }
        (Op::Call, _) if f.callee(value)?.starts_with("llvm.mem") => {
            return Some(format!(
                "DXIL has no such call, and lowerkit expands only one that is not volatile, has a \
                constant length of at most {MAX_BYTES} bytes, and has opaque pointers; write a loop"
            ));
        }
        _ => return None,
    };
    Some(reason.into())
}

fn refuse(f: &Function, value: Value, ty: Option<Type>, reason: &str) -> Fault {
    let origin = f.origin(value);
    let name = f.callee(origin).unwrap_or_else(|| match f[origin].op {
        op if op.is_in_llvm() => op.name(f.operating_type(origin)),
        _ => "this instruction",
    });
    let ty = ty.or(accessed(f, value).map(|it| it.0)).filter(|&it| it != Type::UNKNOWN);
    let on = ty.map(|ty| format!(" on {}", excerpt(&f.symbols.type_name(ty)))).unwrap_or_default();
    let message = format!("cannot lower {}{on} for dxil: {reason}", excerpt(name));
    Fault::new(Code::Unsupported, value, message)
}

/// DXIL's loops have one way in. `cfg` is the function's.
#[inline(never)]
pub fn check_loops(f: &Function, cfg: &Cfg) -> Result<(), Fault> {
    let mut is_seen = vec![false; cfg.block_count()];
    for &block in cfg.reverse_postorder() {
        is_seen[block as usize] = true;
        if cfg.successors(block).iter().any(|&it| is_seen[it as usize] && !cfg.dominates(it, block))
        {
            let reason = "it closes a loop that has two ways in, where DXIL allows one; \
                run LLVM's fix-irreducible pass first";
            return Err(refuse(f, f.order[cfg.range(block).end - 1], None, reason));
        }
    }
    Ok(())
}
