//! Takes f64 and i64 out of a module. See `docs/doubles-spirv.md`.
//!
//! A scalar is carried as a vector of two words, the low one first, which has its size and its
//! alignment in every layout. A vector or a matrix is an array of those, which has not, so a buffer
//! that holds one is declared anew as words. Each operation is a call to a helper.

mod extended;
pub mod interface;
pub mod loops;
mod matrix;
mod moves;
mod operand;
mod subgroup;

use super::grammar::{decoration, op, rounding};
use super::graph::{Number, Traits, WHOLE};
use super::place::{Form, Place};
use super::{Emulator, Outcome};
use crate::format::spirv::codes::{COMPARISONS, SPELLING};
use crate::format::spirv::{module::Instruction, read::decode};
use crate::ir::{Op, Type};
use operand::{Operand, type_for};

const NO_FORM: &str = "it has no form in 32 bits";

fn is_atomic(opcode: u16) -> bool {
    matches!(
        opcode,
        op::ATOMIC_LOAD
            ..=op::ATOMIC_XOR | op::ATOMIC_F_MIN_EXT | op::ATOMIC_F_MAX_EXT | op::ATOMIC_F_ADD_EXT
    )
}

impl Emulator<'_> {
    /// Writes an instruction that only 64 bits make special. False leaves it to the common path.
    pub(super) fn split_instruction(&mut self, it: Instruction) -> Outcome<bool> {
        let is_split = |word| self.graph.number_of(it.word(word)).is_split;
        match it.opcode() {
            op::CONSTANT if is_split(2) => self.split_constant(it),
            op::SPEC_CONSTANT if is_split(2) => self.split_specialization(it)?,
            _ if self.is_global => return Ok(false),
            op::SELECTION_MERGE | op::LABEL => {
                self.merge_at = (it.opcode() != op::LABEL).then_some(self.code.len());
                return Ok(false);
            }
            op::ACCESS_CHAIN..=op::ARRAY_LENGTH | op::IN_BOUNDS_PTR_ACCESS_CHAIN
                if self.graph.has_long_indices && self.counts_past_a_word(it) =>
            {
                return Err("a descriptor's buffer may be longer than 32 bits can count");
            }
            op::ARRAY_LENGTH if is_split(2) && self.place(it.word(3)).is_none() => {
                let length = self.on_words(op::ARRAY_LENGTH, &it.words[3..]);
                let length = self.long_length(length);
                self.replace(it, length);
            }
            op::SWITCH if is_split(1) => self.switch(it),
            op::ATOMIC_STORE if is_split(4) => return Err("no 32-bit atomics can stand for it"),
            opcode if is_atomic(opcode) && opcode != op::ATOMIC_STORE && is_split(2) => {
                return Err("no 32-bit atomics can stand for it");
            }
            op::ACCESS_CHAIN | op::IN_BOUNDS_ACCESS_CHAIN
                if self.staged(self.graph.type_of(it.word(3))).is_some() =>
            {
                self.staged_chain(it)?;
            }
            op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN | op::IN_BOUNDS_PTR_ACCESS_CHAIN
                if (4..it.words.len()).any(is_split) && self.place(it.word(3)).is_none() =>
            {
                self.short_chain(it)?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Of an access chain or an `OpArrayLength`.
    fn counts_past_a_word(&self, it: Instruction) -> bool {
        let (base, is_split) =
            (self.graph.type_of(it.word(3)), |id| self.graph.number_of(id).is_split);
        let is_unbounded =
            self.graph.pointer(base).is_some_and(|it| self.graph.has(it.1, Traits::UNSIZED));
        let is_long = |&id: &u32| is_split(id) && self.graph.constant(id).is_none();
        let counts =
            if it.opcode() == op::ARRAY_LENGTH { it.words.get(2..3) } else { it.words.get(4..) };
        is_unbounded
            && !self.graph.is_address(base)
            && counts.unwrap_or_default().iter().any(is_long)
    }

    /// Writes an access chain with no index of 64 bits.
    fn short_chain(&mut self, it: Instruction) -> Outcome {
        let base_type = self.graph.type_of(it.word(3));
        let (class, pointee) = self.graph.pointer(base_type).unwrap_or_default();
        let is_unbounded = self.graph.has(pointee, Traits::UNSIZED)
            || matches!(it.opcode(), op::PTR_ACCESS_CHAIN | op::IN_BOUNDS_PTR_ACCESS_CHAIN);
        // An address may move by more than a word can count.
        if self.graph.is_address(base_type) && is_unbounded {
            return self.chain(it, Place::new(it.word(3), class, Form::Words, pointee));
        }
        let mut operands = it.words[3..].to_vec();
        operands[1..].iter_mut().for_each(|id| *id = self.index(*id));
        self.put(it.opcode(), &[it.word(1), it.word(2)], &operands);
        Ok(())
    }

    /// Gives the result of an instruction that takes or gives 64 bits, with its declared type.
    pub(super) fn compute_split(&mut self, it: Instruction) -> Outcome<u32> {
        self.graph.mark(it.word(2), Traits::EMULATED);
        if let Some(value) = self.moved(it)? {
            return Ok(value);
        }
        let (to, [a, b]) = (self.graph.number(it.word(1)), [it.word(3), it.word(4)]);
        let result = match it.opcode() {
            op::EXT_INST if it.word(3) == self.module.glsl => return self.extended_instruction(it),
            op::TRANSPOSE | op::MATRIX_TIMES_SCALAR..=op::OUTER_PRODUCT => {
                return self.product_of(it);
            }
            op::I_ADD_CARRY | op::I_SUB_BORROW => return self.with_carry(it),
            op::CONVERT_F_TO_U..=op::F_CONVERT => self.conversion(it)?,
            op::S_NEGATE | op::NOT => {
                let x = self.operand(a)?;
                let (op, bits) = if it.opcode() == op::NOT { (Op::Xor, !0) } else { (Op::Sub, 0) };
                let constant = self.literal(Type::I64, bits);
                self.each(op, &[constant, x])
            }
            op::SHIFT_RIGHT_LOGICAL..=op::SHIFT_LEFT_LOGICAL => {
                let (x, count) = (self.operand(a)?, self.operand(b)?);
                let count = self.zero_extended(count);
                self.each(self.operation(it)?, &[x, count])
            }
            op::BIT_FIELD_INSERT..=op::BIT_FIELD_U_EXTRACT => {
                let ops = [Op::InsertBits, Op::SExtractBits, Op::UExtractBits];
                let mut operands = self.operands(&it.words[3..])?;
                operands.iter_mut().rev().take(2).for_each(|it| *it = self.low_words(*it));
                self.checked(ops[usize::from(it.opcode() - op::BIT_FIELD_INSERT)], &operands)?
            }
            op::I_EQUAL..=op::F_UNORD_GREATER_THAN_EQUAL => {
                let predicate = COMPARISONS.iter().position(|&code| it.opcode() == code.into());
                let operands = self.operands(&[a, b])?;
                self.compare(predicate.ok_or(NO_FORM)? as u8, operands[0], operands[1])
            }
            op::VECTOR_TIMES_SCALAR => {
                let operands = self.operands(&[a, b])?;
                self.each(Op::FMul, &operands)
            }
            op::FMA_KHR => {
                let operands = self.operands(&it.words[3..])?;
                self.checked(Op::Fma, &operands)?
            }
            _ => {
                let op = self.operation(it)?;
                let operands = self.operands(decode(&self.module, it).1)?;
                self.checked(op, &operands)?
            }
        };
        self.declared_as(result, to)
    }

    fn operation(&self, it: Instruction) -> Outcome<Op> {
        let code = usize::from(decode(&self.module, it).0);
        SPELLING.operation.get(code).copied().flatten().ok_or(NO_FORM)
    }

    fn conversion(&mut self, it: Instruction) -> Outcome<Operand> {
        let to = self.graph.number(it.word(1));
        let direction = self.graph.decoration(it.word(2), WHOLE, decoration::FP_ROUNDING_MODE);
        let is_exact = it.opcode() == op::F_CONVERT && to.width == 64;
        let truncates = self.module.controls.truncates.types().any(|ty| ty.width() == to.width);
        if to.is_float && !is_exact && direction.map_or(truncates, |it| it != rounding::RTE) {
            return Err("it rounds in a stated direction other than to nearest even");
        }
        let is_signed = matches!(it.opcode(), op::S_CONVERT | op::CONVERT_S_TO_F);
        let (x, ty) = (self.operand_read_as(it.word(3), is_signed)?, type_for(to)?.element());
        let op = match it.opcode() {
            // Through a float it would round twice.
            op::F_CONVERT if to.width == 16 => {
                return Ok(self.each_then(Op::ToHalf, Type::F16, (Op::FromHalf, 0, ty), &[x]));
            }
            op::F_CONVERT if to.width == 32 => Op::FPTrunc,
            op::U_CONVERT | op::S_CONVERT if to.width < 64 => Op::Trunc,
            _ => self.operation(it)?,
        };
        let mut result = self.each_to(op, 0, ty, &[x]);
        // A result that was built from bits has not been through the flush that the mode demands.
        if ty == Type::F32 && self.module.controls.flushes.contains(ty.kind()) {
            result.id = self.with(op::F_MUL, self.number_for(result.ty), result.id, 1f32.to_bits());
        }
        Ok(result)
    }

    /// A sum or a difference, and its carry or its borrow.
    fn with_carry(&mut self, it: Instruction) -> Outcome<u32> {
        let op = if it.opcode() == op::I_ADD_CARRY { Op::UAddOverflow } else { Op::USubOverflow };
        let operands = self.operands(&[it.word(3), it.word(4)])?;
        let [value, carries] = self.each_pair(op, [Type::I64, Type::I1], &operands);
        let carry = self.each_to(Op::ZExt, 0, Type::I64, &[carries]);
        Ok(self.emit(op::COMPOSITE_CONSTRUCT, it.word(1), &[value.id, carry.id]))
    }

    fn split_constant(&mut self, it: Instruction) {
        let words = [self.word(it.word(3)), self.word(it.word(4))];
        self.put(op::CONSTANT_COMPOSITE, &[self.wide(it.word(1)), it.word(2)], &words);
    }

    /// Each word is a specialization constant of its own.
    fn split_specialization(&mut self, it: Instruction) -> Outcome {
        let (word, words) = (self.ty(Number::WORD), [self.new_id(), self.new_id()]);
        self.put(op::SPEC_CONSTANT, &[word, words[0], it.word(3)], &[]);
        self.put(op::SPEC_CONSTANT, &[word, words[1], it.word(4)], &[]);
        self.put(op::SPEC_CONSTANT_COMPOSITE, &[self.wide(it.word(1)), it.word(2)], &words);
        let Some(low) = self.graph.decoration(it.word(2), WHOLE, decoration::SPEC_ID) else {
            return Ok(());
        };
        let high = low.checked_add(HIGH_WORD_ID).filter(|&it| !self.graph.has_spec_id(it));
        let high = high.ok_or("the SpecId for its high word, 32768 more than its own, is taken")?;
        self.decorate(&[words[0], decoration::SPEC_ID, low]);
        self.decorate(&[words[1], decoration::SPEC_ID, high]);
        Ok(())
    }
}

/// Added to a constant's SpecId. It is fixed so that all stages agree, and Metal and WebGPU allow
/// ids up to 65535.
const HIGH_WORD_ID: u32 = 32768;
