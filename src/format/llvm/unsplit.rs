//! Names what cannot be computed in words, where the device lacks a 64-bit type.

use super::read::{ONLY_VOLATILE, Reader};
use crate::error::{Code, excerpt};
use crate::ir::{Fault, Function, Kinds, Op, Type, Value};
use crate::target::Legality;
use alloc::{format, string::String, vec::Vec};

/// An atomic is an error, since two of 32 bits are not one. The rest stays valid IR, which a back
/// end may know how to split, and gets a warning.
#[inline(never)]
pub fn check(reader: &Reader, legality: &Legality, warnings: &mut Vec<Fault>) -> Result<(), Fault> {
    let f = &reader.function;
    for &value in &f.order {
        let node = f[value];
        let is_atomic = match node.op {
            Op::Atomic => node.imm != ONLY_VOLATILE,
            _ => f.callee(value).is_some_and(is_atomic_call),
        };
        let computes = match f.callee(value) {
            Some(callee) => (node.op == Op::Intrinsic || is_directx(callee)) && !only_moves(callee),
            None => Legality::computes(node.op) && !legality.emulates_at(f, value),
        };
        let Some(ty) = (is_atomic || computes).then(|| lacking_type(f, value, legality)).flatten()
        else {
            continue;
        };
        let (name, ty) = (name(reader, value), f.symbols.type_name(ty));
        if is_atomic {
            let message = format!(
                "cannot lower {name} on {ty}: a 64-bit atomic cannot be made of 32-bit ones"
            );
            return Err(Fault::new(Code::Unsupported, value, message));
        }
        let message = format!("{name} on {ty} is left as it is, though the device lacks that type");
        warnings.push(Fault::new(Code::Unsupported, value, message));
    }
    Ok(())
}

fn is_atomic_call(callee: &str) -> bool {
    (callee.starts_with("llvm.") || callee.starts_with("dx.op.")) && callee.contains("atomic")
}

fn is_directx(callee: &str) -> bool {
    callee.starts_with("llvm.dx.") || callee.starts_with("dx.op.")
}

/// Memory keeps its types, and DXIL has operations for the way between a double and its words.
fn only_moves(callee: &str) -> bool {
    let words = [".load", "Load", ".store", "Store", "splitDouble", "makeDouble"];
    words.iter().any(|word| callee.contains(word))
}

/// Among the result and the operands. Any integer past 32 bits counts as an i64.
fn lacking_type(f: &Function, value: Value, legality: &Legality) -> Option<Type> {
    let kind = |ty: Type| if f.symbols.odd_width(ty) > Some(32) { Kinds::I64 } else { ty.kind() };
    let mut types = f.operands(value).iter().chain([&value]).map(|&it| f[it].ty);
    types.find(|&ty| legality.split.contains(kind(ty)))
}

/// Such as `llvm.vp.fadd.v2f64`, `atomicrmw add` or `load atomic`.
fn name(reader: &Reader, value: Value) -> String {
    let f = &reader.function;
    if f[value].op != Op::Atomic {
        return f.callee(value).map_or(f[value].op.llvm_name().into(), excerpt);
    }
    let text = &reader.text[reader.source.span_of(value).range()];
    let is_name = |word: &&str| !["volatile", "weak"].contains(word);
    let words = text
        .split_whitespace()
        .skip_while(|it| !["atomicrmw", "cmpxchg", "load", "store"].contains(it));
    let words: Vec<&str> = words.filter(is_name).take(2).collect();
    if words.first() == Some(&"cmpxchg") { "cmpxchg".into() } else { excerpt(&words.join(" ")) }
}
