//! Instructions that only move 64 bits about, and so need no helper.

use super::super::address::PAIR;
use super::super::grammar::op;
use super::super::graph::Number;
use super::super::{Emulator, Outcome};
use super::operand::Operand;
use crate::format::spirv::module::Instruction;
use crate::ir::Type;
use alloc::vec::Vec;

impl Emulator<'_> {
    /// `None` for an instruction that computes.
    pub(super) fn moved(&mut self, it: Instruction) -> Outcome<Option<u32>> {
        let (opcode, ty) = (it.opcode(), self.wide(it.word(1)));
        let (to, from) = (self.graph.number(it.word(1)), self.graph.number_of(it.word(3)));
        let mut operands = it.words[3..].to_vec();
        match opcode {
            op::BITCAST | op::CONVERT_PTR_TO_U | op::CONVERT_U_TO_PTR => {
                return self.recast(it.word(3), it.word(1)).map(Some);
            }
            op::VECTOR_EXTRACT_DYNAMIC..=op::VECTOR_SHUFFLE if from.is_split => {
                return Ok(Some(self.picked_lanes(it)?.id));
            }
            op::COMPOSITE_CONSTRUCT if to.is_split => {
                let mut lanes = Vec::new();
                for part in self.operands(&operands)? {
                    lanes.append(&mut self.lanes_of(part));
                }
                return Ok(Some(self.gather_checked(&lanes, to)?.id));
            }
            op::SELECT if to.is_split => {
                let parts = self.operands(&[it.word(3), it.word(4), it.word(5)])?;
                let chosen = self.by_lane(to.lanes as usize, &mut |emulator, lane| {
                    let [test, yes, no] = [0, 1, 2].map(|at| emulator.lane_of(parts[at], lane));
                    emulator.choose(test.id, yes, no)
                });
                return Ok(Some(chosen.id));
            }
            // Only an index or a count has 64 bits.
            op::VECTOR_EXTRACT_DYNAMIC
            | op::VECTOR_INSERT_DYNAMIC
            | op::SHIFT_RIGHT_LOGICAL..=op::SHIFT_LEFT_LOGICAL
            | op::BIT_FIELD_INSERT..=op::BIT_FIELD_U_EXTRACT
            | op::GROUP_NON_UNIFORM_BALLOT_BIT_EXTRACT
                if !from.is_split =>
            {
                operands.iter_mut().for_each(|id| *id = self.index(*id));
            }
            // These take an array as they take a vector, or two words as they take 64 bits.
            op::COMPOSITE_CONSTRUCT..=op::COPY_OBJECT
            | op::SELECT
            | op::CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR
            | op::READ_CLOCK_KHR => {}
            _ => return self.across_invocations(it),
        }
        Ok(Some(self.emit(opcode, ty, &operands)))
    }

    fn gather_checked(&mut self, lanes: &[Operand], to: Number) -> Outcome<Operand> {
        let fits = lanes.len() == to.lanes as usize && to.lanes > 0;
        if fits { Ok(self.gather(lanes)) } else { Err("it has the wrong number of lanes") }
    }

    /// The same bits, as the input's type `to`.
    pub(super) fn recast(&mut self, value: u32, to: u32) -> Outcome<u32> {
        let from = self.graph.type_of(value);
        self.casts_addresses |= self.graph.is_address(from) || self.graph.is_address(to);
        let is_array =
            |ty| matches!(self.graph.number(ty), Number { is_split: true, lanes: 2.., .. });
        match self.wide(to) {
            same if same == self.wide(from) => Ok(value),
            _ if is_array(from) || is_array(to) => self.bitcast(value, to),
            ty => Ok(self.emit(op::BITCAST, ty, &[value])),
        }
    }

    /// A shuffle, or a dynamic extract or insert.
    fn picked_lanes(&mut self, it: Instruction) -> Outcome<Operand> {
        let (first, second) = (self.operand(it.word(3))?, self.operand(it.word(4))?);
        match it.opcode() {
            op::VECTOR_EXTRACT_DYNAMIC => Ok(self.extracted(first, second)),
            op::VECTOR_INSERT_DYNAMIC => {
                let index = self.operand(it.word(5))?;
                Ok(self.with_lane(first, index, second))
            }
            _ => {
                let (count, mut lanes) = (first.lane_count(), Vec::new());
                for &index in &it.words[5..] {
                    lanes.push(match (index as usize).checked_sub(count) {
                        Some(lane) if lane < second.lane_count() => self.lane_of(second, lane),
                        // An index of -1 leaves the lane undefined.
                        _ => self.lane_of(first, index as usize % count),
                    });
                }
                self.gather_checked(&lanes, self.graph.number(it.word(1)))
            }
        }
    }

    /// A carried scalar. Before SPIR-V 1.4, each word needs a condition of its own.
    #[inline(never)]
    fn choose(&mut self, test: u32, yes: Operand, no: Operand) -> Operand {
        let tests = self.typed(op::COMPOSITE_CONSTRUCT, Number::BOOL.with_lanes(2), &[test, test]);
        self.make(op::SELECT, yes.ty, &[tests, yes.id, no.id])
    }

    fn is_lane(&mut self, index: Operand, lane: usize) -> u32 {
        let lane = self.word(lane as u32);
        self.typed(op::I_EQUAL, Number::BOOL, &[index.id, lane])
    }

    pub(super) fn extracted(&mut self, vector: Operand, index: Operand) -> Operand {
        let (index, mut chosen) = (self.low_words(index), self.lane_of(vector, 0));
        for lane in 1..vector.lane_count() {
            let (test, value) = (self.is_lane(index, lane), self.lane_of(vector, lane));
            chosen = self.choose(test, value, chosen);
        }
        chosen
    }

    pub(super) fn with_lane(&mut self, vector: Operand, index: Operand, value: Operand) -> Operand {
        let index = self.low_words(index);
        self.by_lane(vector.lane_count(), &mut |emulator, lane| {
            let (test, old) = (emulator.is_lane(index, lane), emulator.lane_of(vector, lane));
            emulator.choose(test, value, old)
        })
    }

    /// Switches on the number of the case that matches, counted from 1.
    pub(super) fn switch(&mut self, it: Instruction) {
        // Nothing may come between the two.
        let mut merge = self.code.split_off(self.merge_at.unwrap_or(self.code.len()));
        let (mut selector, mut targets) = (self.word(0), Vec::from([it.word(2)]));
        let cases = it.words.get(3..).unwrap_or_default().as_chunks().0;
        for (number, &[low, high, label]) in (1..).zip(cases) {
            let case = self.literal(Type::I64, u64::from(low) | u64::from(high) << 32).id;
            let words_match =
                self.typed(op::I_EQUAL, Number::BOOL.with_lanes(PAIR.lanes), &[it.word(1), case]);
            let operands =
                [self.typed(op::ALL, Number::BOOL, &[words_match]), self.word(number), selector];
            selector = self.on_words(op::SELECT, &operands);
            targets.extend([number, label]);
        }
        self.code.append(&mut merge);
        self.put(op::SWITCH, &[selector], &targets);
    }

    /// An `OpArrayLength` that has 64 bits.
    pub(in super::super) fn long_length(&mut self, length: u32) -> u32 {
        self.zero_extended(Operand::new(length, Type::I32)).id
    }
}
