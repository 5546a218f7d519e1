//! Computes with small types in 32 bits.
//!
//! A half is a float, which need not be a half's value until it is stored. A small integer is
//! always extended as its type's sign says, so an instruction that reads it the other way extends
//! it anew, and one that may leave the range wraps its result.

use super::fields::Origin;
use super::grammar::*;
use super::graph::{Number, WHOLE};
use super::operands::{Operands, Role};
use super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;
use crate::ir::Op;

impl Emulator<'_> {
    /// Extends the low bits of each lane. The result is a `number`, whatever the value's sign was.
    #[inline(never)]
    pub(super) fn extended(&mut self, id: u32, number: Number, width: u32, is_signed: bool) -> u32 {
        if !is_signed {
            return self.with(op::BITWISE_AND, number, id, (1 << width) - 1);
        }
        let raised = self.with(op::SHIFT_LEFT_LOGICAL, number, id, 32 - width);
        self.with(op::SHIFT_RIGHT_ARITHMETIC, number, raised, 32 - width)
    }

    #[inline(never)]
    pub(super) fn wrapped(&mut self, id: u32, small: Number) -> u32 {
        self.extended(id, small, small.width, small.is_signed)
    }

    /// Whether the instruction reads the integer in this word as signed, where that matters.
    fn reads_signed(&self, it: Instruction, index: usize) -> Option<bool> {
        let (opcode, extended) = (it.opcode(), it.word(4));
        let by_name = |signed: bool, unsigned: bool| (signed || unsigned).then_some(signed);
        match opcode {
            op::I_EQUAL | op::I_NOT_EQUAL => Some(self.graph.number_of(it.word(3)).is_signed),
            op::SHIFT_RIGHT_ARITHMETIC => (index == 3).then_some(true),
            op::SHIFT_RIGHT_LOGICAL | op::BIT_COUNT => (index == 3).then_some(false),
            op::SU_DOT | op::SU_DOT_ACC_SAT => Some(index != 4),
            // The set counts in threes: for floats, for unsigned integers and for signed ones.
            op::EXT_INST if it.word(3) == self.module.trinary => Some(extended.is_multiple_of(3)),
            op::EXT_INST if extended == glsl::LDEXP => Some(true),
            op::EXT_INST => by_name(
                GLSL_READS_SIGNED.contains(&(extended as u8)),
                GLSL_READS_UNSIGNED.contains(&(extended as u8)),
            ),
            _ => by_name(READS_SIGNED.contains(&opcode), READS_UNSIGNED.contains(&opcode)),
        }
    }

    /// Gives the instruction's result. Some operand, or the result, is small.
    pub(super) fn compute(&mut self, it: Instruction, shape: Operands) -> Outcome<u32> {
        let (opcode, ty) = (it.opcode(), self.wide(it.word(1)));
        let (to, from) = (self.graph.number(it.word(1)), self.graph.number_of(it.word(3)));
        let mut operands = it.words[3..].to_vec();
        if shape.role == Role::Moves {
            return Ok(self.emit(opcode, ty, &operands));
        }
        let mut signs_agree = true;
        for (index, operand) in (3..).zip(&mut operands).filter(|it| shape.is_id(it.0)) {
            let number = self.graph.number_of(*operand);
            let is_signed = self.reads_signed(it, index).unwrap_or(number.is_signed);
            if number.is_small_integer() && is_signed != number.is_signed {
                *operand = self.extended(*operand, number, number.width, is_signed);
            }
            let is_count = index == 4
                && matches!(opcode, op::SHIFT_RIGHT_LOGICAL | op::SHIFT_RIGHT_ARITHMETIC);
            signs_agree &= is_count || is_signed == to.is_signed;
        }
        let first = operands.first().copied().unwrap_or(0);
        let mut value = match opcode {
            op::BITCAST
                if to.is_small_integer() && from.is_small_integer() && to.width == from.width =>
            {
                first
            }
            op::BITCAST => return self.bitcast(first, it.word(1)),
            op::F_CONVERT | op::S_CONVERT | op::U_CONVERT
                if from.wide().width == to.wide().width =>
            {
                // Adding zero changes the sign of the type, as no cast can in a constant.
                let is_cast = !to.is_small && from.wide() != to;
                if is_cast { self.with(op::I_ADD, to, first, 0) } else { first }
            }
            op::I_ADD_CARRY..=op::S_MUL_EXTENDED => return self.with_overflow(it, from),
            op::F_DOT2_MIX_ACC32_VALVE | op::F_DOT2_MIX_ACC16_VALVE => {
                let dot = self.emit(op::DOT, ty, &[first, it.word(4)]);
                self.emit(op::F_ADD, ty, &[dot, it.word(5)])
            }
            _ => self.emit(opcode, ty, &operands),
        };
        if to.is_small && to.is_float {
            // Any byte is a half's value.
            let converts =
                matches!(opcode, op::F_CONVERT | op::CONVERT_S_TO_F | op::CONVERT_U_TO_F);
            let is_byte = from.width == 8 && !from.is_float;
            return if converts && !is_byte { self.rounded(it, value, to) } else { Ok(value) };
        }
        let stays_in_range = matches!(
            opcode,
            op::U_DIV
                | op::U_MOD
                | op::S_REM
                | op::S_MOD
                | op::SHIFT_RIGHT_LOGICAL
                | op::SHIFT_RIGHT_ARITHMETIC
                | op::BITWISE_OR..=op::BITWISE_AND
        );
        if !to.is_small || stays_in_range && signs_agree {
            return Ok(value);
        }
        match opcode {
            op::BIT_REVERSE => value = self.with(op::SHIFT_RIGHT_LOGICAL, to, value, 32 - to.width),
            op::U_DOT_ACC_SAT => {
                value = self.at_most(value, to, op::U_LESS_THAN, (1 << to.width) - 1)
            }
            // An exclusive scan begins with the greatest or the least integer of 32 bits.
            op::S_DOT_ACC_SAT
            | op::SU_DOT_ACC_SAT
            | op::GROUP_NON_UNIFORM_S_MIN
            | op::GROUP_NON_UNIFORM_S_MAX
            | op::GROUP_S_MIN
            | op::GROUP_S_MAX
            | op::GROUP_S_MIN_NON_UNIFORM_AMD
            | op::GROUP_S_MAX_NON_UNIFORM_AMD => {
                let greatest = (1 << (to.width - 1)) - 1;
                value = self.at_most(value, to, op::S_LESS_THAN, greatest);
                value = self.at_most(value, to, op::S_GREATER_THAN, !greatest);
            }
            _ => {}
        }
        Ok(self.wrapped(value, to))
    }

    /// The value where it passes the comparison with `limit`, and elsewhere the limit.
    fn at_most(&mut self, value: u32, number: Number, comparison: u16, limit: u32) -> u32 {
        let limit = self.constant(number, limit);
        let passes = self.typed(comparison, Number::BOOL.with_lanes(number.lanes), &[value, limit]);
        self.typed(op::SELECT, number, &[passes, value, limit])
    }

    fn rounded(&mut self, it: Instruction, floats: u32, halves: Number) -> Outcome<u32> {
        let direction = self.graph.decoration(it.word(2), WHOLE, decoration::FP_ROUNDING_MODE);
        if direction.is_some_and(|it| it != rounding::RTE) {
            return Err("the conversion has a rounding mode other than to nearest even");
        }

        let rounded = self.call(Op::RoundToHalf, halves.lanes, &[floats]);
        Ok(self.note_origin(rounded, Origin::Unrounded(floats)))
    }

    /// An instruction that gives a result and its carry, its borrow or its high half.
    fn with_overflow(&mut self, it: Instruction, small: Number) -> Outcome<u32> {
        if !small.is_small_integer() {
            return Err("the operands are not of the result's type");
        }
        let is_signed = it.opcode() == op::S_MUL_EXTENDED;
        let operands = [3, 4].map(|at| self.extended(it.word(at), small, small.width, is_signed));
        let opcode = match it.opcode() {
            op::I_ADD_CARRY => op::I_ADD,
            op::I_SUB_BORROW => op::I_SUB,
            _ => op::I_MUL,
        };
        let whole = self.typed(opcode, small, &operands);
        let shift = if opcode == op::I_SUB { 31 } else { small.width };
        let high = self.with(op::SHIFT_RIGHT_LOGICAL, small, whole, shift);
        let parts = [self.wrapped(whole, small), self.wrapped(high, small)];
        Ok(self.emit(op::COMPOSITE_CONSTRUCT, it.word(1), &parts))
    }
}
