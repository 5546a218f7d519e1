//! Reads back the calls that stand for an operation: `dx.op`, our min3, and the f16 library.

use crate::collections::{decimal, hexadecimal};
use crate::ir::{Function, Op, Type, Value, float};
use crate::target::{amdgcn_cpu::MNEMONICS, dxil::Operation};
use alloc::vec::Vec;

pub enum Argument {
    /// With the operations to apply to it first.
    Value(Value, &'static [Op]),
    Constant(u64),
}

pub fn read(function: &Function, call: Value) -> Option<(Op, Vec<Argument>)> {
    let (&callee, mut arguments) = function.operands(call).split_first()?;
    if function[callee].op == Op::Asm {
        return min3(function.asm_template(callee), function[call].ty, arguments);
    }
    let op = match function.callee(call)? {
        "__gnu_f2h_ieee" | "__truncdfhf2" => Op::ToHalfBits,
        "__gnu_h2f_ieee" => Op::FromHalfBits,
        "llvm.nvvm.lg2.approx.f" => Op::Log2,
        name if name.starts_with("dx.op.") => {
            let opcode = function.bits(*arguments.first()?)?;
            arguments = &arguments[1..];
            Operation::numbered(opcode)?.op
        }
        _ => return None,
    };
    let fits = op.signature()?.operands.len() == arguments.len();
    fits.then(|| (op, arguments.iter().map(|&value| Argument::Value(value, &[])).collect()))
}

/// From `v_min3_f32 $0, -|$1|, $2, 0x40e00000`.
fn min3(template: &str, ty: Type, arguments: &[Value]) -> Option<(Op, Vec<Argument>)> {
    let (mnemonic, operands) = template.split_once(' ')?;
    let &(op, _) = MNEMONICS.iter().find(|row| mnemonic.starts_with(row.1))?;
    let operand = |text: &str| {
        let Some((modifiers, index)) = text.split_once('$') else {
            return Some(Argument::Constant(
                ty.mask()
                    & match text.strip_prefix("0x") {
                        Some(digits) => hexadecimal(digits)?,
                        None if text.contains('.') && ty.is_float() => {
                            float::to_bits(float::parse(text)?, ty)
                        }
                        None => match text.as_bytes() {
                            [b'-', digits @ ..] => decimal(digits)?.wrapping_neg(),
                            digits => decimal(digits)?,
                        },
                    },
            ));
        };
        let modifiers: &[Op] = match modifiers {
            "" => &[],
            _ if !ty.is_float() => return None,
            "-" => &[Op::FNeg],
            "|" => &[Op::FAbs],
            _ => &[Op::FAbs, Op::FNeg],
        };
        let index = decimal(index.trim_end_matches('|').as_bytes())?.checked_sub(1)?;
        Some(Argument::Value(*arguments.get(usize::try_from(index).ok()?)?, modifiers))
    };
    let mut found = Vec::new();
    for text in operands.split(',').skip(1) {
        found.push(operand(text.trim_ascii())?);
    }
    (found.len() == 3).then_some((op, found))
}
