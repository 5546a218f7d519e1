//! Constants, and those that specialization works out.
//!
//! No constant can round a float to a half. So one that does, and any that is made from it, is
//! worked out at the start of each function instead.

use super::grammar::op;
use super::graph::Traits;
use super::operands::Role;
use super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;
use crate::ir::{Type, float};
use alloc::vec::Vec;

/// The words of the ordinary instruction that does what a specialization constant's does.
fn as_computation(it: Instruction) -> Vec<u32> {
    let (opcode, operands) = match it.opcode() {
        op::SPEC_CONSTANT_OP => (it.word(3) & 0xFFFF, 4),
        _ => (op::COMPOSITE_CONSTRUCT.into(), 3),
    };
    [&[opcode, it.word(1), it.word(2)], it.words.get(operands..).unwrap_or_default()].concat()
}

impl Emulator<'_> {
    /// A half, or a specialization constant's default. A small integer's word is extended already.
    pub(super) fn half_constant(&mut self, it: Instruction) {
        let bits = it.word(3) & 0xFFFF;
        let size = match bits & 0x7FFF {
            special @ 0x7C00.. => 0x7F80_0000 | special << 13,
            size => float::to_bits(float::from_bits(size.into(), Type::F16), Type::F32) as u32,
        };
        self.put(it.opcode(), &[self.wide(it.word(1)), it.word(2), bits >> 15 << 31 | size], &[]);
    }

    /// An `OpSpecConstantOp` or an `OpSpecConstantComposite`.
    pub(super) fn specialized(&mut self, it: Instruction) -> Outcome {
        let words = as_computation(it);
        let named = Instruction { at: it.at, words: &words };
        let (shape, is_small) = (self.graph.operands(named), self.graph.is_small(it.word(1)));
        if shape.results != 2 {
            return Err("the specialization constant names an instruction that has no value");
        }
        let rounds = named.opcode() == op::F_CONVERT && is_small;
        if rounds || self.any_operand(named, shape, &|id| self.graph.has(id, Traits::DEFERRED)) {
            self.graph.mark(it.word(2), Traits::DEFERRED | Traits::REMOVED);
            self.deferred.push(it.word(2));
        } else if shape.role == Role::Moves || !is_small && !self.meets_small(named, shape) {
            self.copy(it, true);
        } else if shape.role == Role::Computes && is_allowed_in_constants(named.opcode()) {
            let value = self.compute(named, shape)?;
            self.replace(named, value);
        } else {
            return Err("the specialization constant has no form in 32 bits");
        }
        Ok(())
    }

    /// The instruction, with this function's own value for each deferred constant.
    fn with_deferred_values(&self, it: Instruction) -> Outcome<Vec<u32>> {
        let (shape, mut words) = (self.graph.operands(it), it.words.to_vec());
        for (index, id) in words.iter_mut().enumerate() {
            if shape.is_id(index) && self.graph.has(*id, Traits::DEFERRED) {
                if self.is_global || it.opcode() == op::VARIABLE {
                    return Err("a constant that is rounded to a half is needed outside any code");
                }
                *id = self.wide(*id);
            }
        }
        Ok(words)
    }

    /// As `instruction`, in a module that has deferred constants.
    pub(super) fn instruction_among_deferred(&mut self, it: Instruction) -> Outcome {
        let is_debug = it.opcode() == op::EXT_INST && self.is_non_semantic(it.word(3));
        match it.opcode() {
            op::SPEC_CONSTANT_OP | op::SPEC_CONSTANT_COMPOSITE => return self.instruction(it),
            op::FUNCTION => self.awaits_deferred = true,
            // A function's variables must come first.
            op::FUNCTION_PARAMETER | op::FUNCTION_END | op::LABEL | op::VARIABLE => {}
            op::LINE | op::NO_LINE => {}
            _ if is_debug && (self.is_global || self.awaits_deferred) => {
                return self.instruction(it);
            }
            _ if core::mem::take(&mut self.awaits_deferred) => self.work_out_deferred()?,
            _ => {}
        }
        self.instruction(Instruction { at: it.at, words: &self.with_deferred_values(it)? })
    }

    fn work_out_deferred(&mut self) -> Outcome {
        for constant in self.deferred.clone() {
            let it = self.graph.definition(constant);
            let mut words =
                self.with_deferred_values(Instruction { words: &as_computation(it), ..it })?;
            words[2] = self.new_id();
            self.graph.node_mut(words[2]).ty = it.word(1);
            self.graph.node_mut(constant).wide = words[2];
            let named = Instruction { words: &words, ..it };
            let value = self.compute(named, self.graph.operands(named))?;
            self.replace(named, value);
        }
        Ok(())
    }
}

/// A shader's constant has no cast, and none between integers and floats.
fn is_allowed_in_constants(opcode: u16) -> bool {
    opcode != op::BITCAST && !(op::CONVERT_F_TO_U..=op::CONVERT_U_TO_F).contains(&opcode)
}
