//! Constants, and those that specialization works out.
//!
//! No constant can round a float to a half, or call a helper. So one that would, and any that is
//! made from it, is worked out at the start of each function that uses it.

use super::grammar::op;
use super::graph::Traits;
use super::helpers::Site;
use super::names::code_of;
use super::operands::Role;
use super::{Emulator, Outcome};
use crate::collections::{Dictionary, order_by};
use crate::format::spirv::module::{Instruction, instructions};
use crate::ir::{Type, float};
use alloc::vec::Vec;

pub const NEEDS_CODE: &str = "a constant that only code can work out is needed outside any code";

/// The words of the ordinary instruction that does what a specialization constant's does.
fn as_computation(it: Instruction) -> Vec<u32> {
    let (opcode, operands) = match it.opcode() {
        op::SPEC_CONSTANT_OP => (it.word(3) & 0xFFFF, 4),
        _ => (op::COMPOSITE_CONSTRUCT.into(), 3),
    };
    [&[opcode, it.word(1), it.word(2)], it.words.get(operands..).unwrap_or_default()].concat()
}

impl<'a> Emulator<'a> {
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
        let (shape, is_changed) = (self.graph.operands(named), self.graph.is_changed(it.word(1)));
        if shape.results != 2 {
            return Err("the specialization constant names an instruction that has no value");
        }
        let is_concerned = is_changed || self.meets_changed(named, shape);
        let to = self.graph.number(it.word(1));
        let is_low_word = matches!(named.opcode(), op::U_CONVERT | op::S_CONVERT)
            && (to.width, to.lanes) == (32, 1);
        let needs_code = match named.opcode() {
            opcode if !self.splits => opcode == op::F_CONVERT && is_changed,
            op::VECTOR_SHUFFLE => is_concerned,
            _ => is_concerned && shape.role == Role::Computes && !is_low_word,
        };
        if needs_code || self.any_operand(named, shape, &|id| self.graph.has(id, Traits::DEFERRED))
        {
            self.graph.mark(it.word(2), Traits::DEFERRED | Traits::REMOVED);
            self.has_deferred = true;
        } else if shape.role == Role::Moves || !is_concerned {
            self.copy(it, true);
        } else if self.splits && is_low_word {
            // Adding zero changes the sign of the type, as no cast can in a constant.
            let word = self.index(named.word(3));
            let value = self.with(op::I_ADD, to, word, 0);
            self.replace(named, value);
        } else if !self.splits
            && shape.role == Role::Computes
            && is_allowed_in_constants(named.opcode())
        {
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
                    return Err(NEEDS_CODE);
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
            _ if core::mem::take(&mut self.awaits_deferred) => self.work_out_deferred(it.at)?,
            _ => {}
        }
        self.instruction(Instruction { at: it.at, words: &self.with_deferred_values(it)? })
    }

    /// The definitions of the deferred constants that the function needs from this word on.
    fn needed_constants(&self, from: usize) -> Vec<Instruction<'a>> {
        let (mut needed, mut seen) = (Vec::new(), Dictionary::<u32>::default());
        let mut note = |it: Instruction, needed: &mut Vec<Instruction<'a>>| {
            let shape = self.graph.operands(it);
            for (index, &id) in it.words.iter().enumerate() {
                let is_deferred = shape.is_id(index) && self.graph.has(id, Traits::DEFERRED);
                if is_deferred && seen.get(u64::from(id)).is_none() {
                    seen.entry(u64::from(id), || 0);
                    needed.push(self.graph.definition(id));
                }
            }
        };
        let rest = instructions(self.graph.words, from..self.graph.words.len());
        rest.take_while(|it| it.opcode() != op::FUNCTION_END).for_each(|it| note(it, &mut needed));
        let mut next = 0;
        while let Some(&it) = needed.get(next) {
            note(Instruction { words: &as_computation(it), ..it }, &mut needed);
            next += 1;
        }
        order_by(&needed, |it| it.at as u32).map(|index| needed[index]).collect()
    }

    fn work_out_deferred(&mut self, from: usize) -> Outcome {
        for it in self.needed_constants(from) {
            let constant = it.word(2);
            let mut words =
                self.with_deferred_values(Instruction { words: &as_computation(it), ..it })?;
            words[2] = self.new_id();
            self.graph.node_mut(words[2]).ty = it.word(1);
            self.graph.node_mut(constant).wide = words[2];
            let named = Instruction { words: &words, ..it };
            let (shape, site) = (self.graph.operands(named), self.site);
            self.site = Site { at: it.at, code: code_of(&self.module, named), ..site };
            let value = match self.splits {
                false => self.compute(named, shape)?,
                true if self.graph.is_changed(it.word(1)) || self.meets_changed(named, shape) => {
                    self.compute_split(named)?
                }
                true => self.emit(named.opcode(), it.word(1), &words[3..]),
            };
            self.site = site;
            self.replace(named, value);
        }
        Ok(())
    }
}

/// A shader's constant has no cast, and none between integers and floats.
fn is_allowed_in_constants(opcode: u16) -> bool {
    opcode != op::BITCAST && !(op::CONVERT_F_TO_U..=op::CONVERT_U_TO_F).contains(&opcode)
}
