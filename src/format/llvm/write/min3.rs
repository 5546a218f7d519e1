//! Spells min3 and its kin as AMDGPU inline assembly. LLVM has an intrinsic for med3 alone, and
//! llc moves an `fneg` into that one, which changes its result for a NaN.

use super::Printer;
use crate::ir::{Flags, Function, Op, Type, Value};
use crate::target::amdgcn_cpu::{MNEMONICS, small_float, small_integer};
use alloc::{format, string::String, vec::Vec};

/// Whether the instruction is written as part of the assembly that uses it, and not by itself.
#[inline(always)]
pub fn is_absorbed(function: &Function, value: Value) -> bool {
    let node = &function[value];
    // DXIL's own fabs is selected too, but on the input's behalf, not a fold's.
    matches!(node.op, Op::FNeg | Op::FAbs | Op::Bitcast)
        && node.flags.contains(Flags::SELECTED)
        && function[function.origin(value)].op.three_operand_form().is_some()
}

impl Printer<'_> {
    #[inline(never)]
    pub(super) fn min3(&mut self, fold: Value) {
        let function = self.subject.function;
        let node = function[fold];
        let mnemonic = MNEMONICS.iter().find(|row| row.0 == node.op).map_or("", |row| row.1);
        let mut template = format!("{mnemonic}{} $0", node.ty.width());
        let mut constraints = String::from("=v");
        let mut arguments = Vec::new();
        for (index, mut value) in function.operands(fold).iter().copied().enumerate() {
            let is_direct = node.imm >> index & 1 != 0;
            if let Some(bits) = function.bits(value).filter(|_| is_direct) {
                template += &format!(", {}", immediate(bits, node.ty));
                continue;
            }
            let (mut sign, mut bar) = ("", "");
            while is_absorbed(function, value) {
                match function[value].op {
                    Op::FNeg => sign = "-",
                    Op::FAbs => bar = "|",
                    _ => {}
                }
                value = function.operands(value)[0];
            }
            arguments.push(value);
            template += &format!(", {sign}{bar}${}{bar}", arguments.len());
            constraints += if is_direct { ",s" } else { ",v" };
        }
        self.out.lit(b"call ");
        self.ty(node.ty);
        self.out.str(&format!(" asm \"{template}\", \"{constraints}\"("));
        self.typed_list(&arguments);
        self.out.lit(b") #");
        // Without these, an unused result would keep the assembly alive.
        let group = self.attribute_group(if self.subject.dialect.typed_pointers {
            "nounwind readnone"
        } else {
            "nounwind willreturn memory(none)"
        });
        self.out.number(group);
    }
}

fn immediate(bits: u64, ty: Type) -> String {
    let float = if ty.is_float() { small_float(bits, ty) } else { None };
    match (float, small_integer(bits, ty)) {
        (Some(float), _) => float.into(),
        (_, Some(integer)) => format!("{integer}"),
        _ => format!("{bits:#x}"),
    }
}
