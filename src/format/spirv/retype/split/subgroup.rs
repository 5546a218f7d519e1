//! Operations across invocations that treat each word alike, and so are done to the carriers.

use super::super::grammar::op;
use super::super::graph::Number;
use super::super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;
use crate::ir::{Op, Type};

impl Emulator<'_> {
    /// `None` for any other instruction.
    pub(super) fn across_invocations(&mut self, it: Instruction) -> Outcome<Option<u32>> {
        // Among the operands, after a scope and the kind of a scan.
        let position = match it.opcode() {
            op::SUBGROUP_FIRST_INVOCATION_KHR
            | op::SUBGROUP_READ_INVOCATION_KHR
            | op::SUBGROUP_ALL_EQUAL_KHR => 0,
            op::GROUP_BROADCAST
            | op::GROUP_NON_UNIFORM_ALL_EQUAL..=op::GROUP_NON_UNIFORM_BROADCAST_FIRST
            | op::GROUP_NON_UNIFORM_SHUFFLE..=op::GROUP_NON_UNIFORM_SHUFFLE_DOWN
            | op::GROUP_NON_UNIFORM_QUAD_BROADCAST
            | op::GROUP_NON_UNIFORM_QUAD_SWAP
            | op::GROUP_NON_UNIFORM_ROTATE_KHR => 1,
            op::GROUP_NON_UNIFORM_BITWISE_AND..=op::GROUP_NON_UNIFORM_BITWISE_XOR => 2,
            _ => return Ok(None),
        };
        let (value, mut operands) = (it.word(3 + position), it.words[3..].to_vec());
        operands.iter_mut().skip(position + 1).for_each(|id| *id = self.index(*id));
        if !self.graph.number_of(value).is_split {
            return Ok(Some(self.emit(it.opcode(), it.word(1), &operands)));
        }
        let value = self.operand(value)?;
        if self.graph.is_changed(it.word(1)) {
            let moved = self.by_lane(value.lane_count(), &mut |emulator, lane| {
                operands[position] = emulator.lane_of(value, lane).id;
                emulator.make(it.opcode(), value.ty.element(), &operands)
            });
            return Ok(Some(moved.id));
        }
        let mut all_equal = self.constant(Number::BOOL, 1);
        for mut lane in self.lanes_of(value) {
            if lane.ty.is_float() {
                // A NaN equals nothing, and adding zero gives both zeros the same bits.
                let is_number = self.each_to(Op::IsNotNan, 0, Type::I1, &[lane]);
                all_equal = self.typed(op::LOGICAL_AND, Number::BOOL, &[all_equal, is_number.id]);
                let zero = self.literal(Type::F64, 0);
                lane = self.each(Op::FAdd, &[lane, zero]);
            }
            operands[position] = lane.id;
            let is_equal = self.typed(it.opcode(), Number::BOOL, &operands);
            all_equal = self.typed(op::LOGICAL_AND, Number::BOOL, &[all_equal, is_equal]);
        }
        Ok(Some(all_equal))
    }
}
