//! A stage's inputs and outputs, which keep their locations.
//!
//! A location holds four words, so two lanes share a `uvec4`. Three or four lanes are an array of
//! two of those, or else two variables. Arrays, matrices and structs mirror the input's.

use super::super::address::PAIR;
use super::super::grammar::{class, decoration, op};
use super::super::graph::{Number, Traits};
use super::super::{Emulator, Outcome};
use super::operand::{Operand, type_for};
use crate::format::spirv::module::Instruction;
use crate::format::spirv::write::push;
use alloc::vec::Vec;

const QUAD: Number = Number { lanes: 4, ..Number::WORD };

/// A pointer to one lane of a vector, which has no instruction.
#[derive(Clone, Copy)]
pub struct Lane {
    /// A pointer, and the input's type of what it points to.
    vector: u32,
    ty: u32,
    class: u32,
    index: u32,
}

impl Emulator<'_> {
    /// The storage class and the pointee of a pointer type, if it is to vectors between stages.
    #[inline(never)]
    pub(in super::super) fn staged(&self, pointer_type: u32) -> Option<(u32, u32)> {
        self.graph.pointer(pointer_type).filter(|&(class, ty)| {
            matches!(class, class::INPUT | class::OUTPUT) && self.graph.has(ty, Traits::SPLIT_LANES)
        })
    }

    /// The type that takes the same locations as the input's `ty`.
    pub(in super::super) fn staged_type(&mut self, ty: u32) -> Outcome<u32> {
        let it = self.graph.definition(ty);
        if !self.graph.has(ty, Traits::SPLIT_LANES) {
            return Ok(self.wide(ty));
        } else if let Some(twin) = self.twin(ty) {
            return Ok(twin);
        }
        let mut operands = it.words[2..].to_vec();
        let types = if it.opcode() == op::TYPE_STRUCT { operands.len() } else { 1 };
        for (index, operand) in operands.iter_mut().enumerate().take(types) {
            let part = self.part_type(ty, index + 2)?;
            *operand = self.staged_type(part)?;
        }
        match (it.opcode(), it.word(3)) {
            (op::TYPE_VECTOR, 2) => return Ok(self.ty(QUAD)),
            (op::TYPE_VECTOR, _) => operands = [self.ty(QUAD), self.word(2)].into(),
            (op::TYPE_MATRIX, columns) => return Ok(self.array_of(operands[0], columns)),
            (op::TYPE_ARRAY, length) if let Some(count) = self.graph.constant(length) => {
                return Ok(self.array_of(operands[0], count));
            }
            (op::TYPE_ARRAY, length) if !self.graph.number_of(length).is_split => {}
            (op::TYPE_STRUCT, _) => {
                let twin = self.new_id();
                push(&mut self.globals, op::TYPE_STRUCT, &[twin], &operands);
                return Ok(*self.twins.entry(u64::from(ty), || twin));
            }
            _ => return Err("an input or an output has no fixed size"),
        }
        Ok(self.declare(op::TYPE_ARRAY, &operands))
    }

    /// Of a struct, its form between stages. Of a variable, the one at its second location.
    #[inline(never)]
    pub(in super::super) fn twin(&self, id: u32) -> Option<u32> {
        self.twins.get(u64::from(id)).copied()
    }

    /// An input or an output whose type is [`staged`](Self::staged).
    pub(in super::super) fn staged_variable(
        &mut self,
        it: Instruction,
        class: u32,
        ty: u32,
    ) -> Outcome {
        let (id, lanes) = (it.word(2), self.graph.number(ty).lanes);
        let has_initializer = it.words.len() > 4;
        if has_initializer && self.graph.definition(it.word(4)).opcode() != op::CONSTANT_NULL {
            return Err("an output that holds vectors begins with a value other than zero");
        }
        let mut variables = Vec::from([(id, self.staged_type(ty)?)]);
        // Stages must agree on a type, and an array of vertices has no such form.
        if lanes > 2 && (self.graph.has(id, Traits::ATTRIBUTE) || self.has_only_plain_stages) {
            let twin = self.new_id();
            self.twins.entry(u64::from(id), || twin);
            variables =
                [(id, self.ty(QUAD)), (twin, self.ty(QUAD.with_lanes(2 * lanes - 4)))].into();
        } else if self.graph.has(ty, Traits::SPLIT_TRIPLES) && self.graph.has_components {
            return Err(
                "three lanes take two whole locations, and a Component may share the second",
            );
        }
        for (id, ty) in variables {
            let mut operands = Vec::from([self.declare(op::TYPE_POINTER, &[class, ty]), id, class]);
            if has_initializer {
                operands.push(self.declare(op::CONSTANT_NULL, &[ty]));
            }
            self.put(op::VARIABLE, &operands, &[]);
        }
        Ok(())
    }

    /// An access chain from a pointer that is [`staged`](Self::staged). It may end in a lane.
    pub(super) fn staged_chain(&mut self, it: Instruction) -> Outcome {
        let base = it.word(3);
        let (class, mut ty) = self.staged(self.graph.type_of(base)).unwrap_or_default();
        let Some((&index, path)) = it.words[4..].split_last() else { return self.short_chain(it) };
        let mut operands = Vec::from([base]);
        for &step in path {
            let member = self.graph.constant(step).filter(|_| self.is_struct(ty)).unwrap_or(0);
            ty = self.part_type(ty, member.saturating_add(2) as usize)?;
        }
        if !self.graph.number(ty).is_split {
            return self.short_chain(it);
        }
        let mut vector = base;
        if !path.is_empty() {
            operands.extend(path.iter().map(|&step| self.index(step)));
            let staged = self.staged_type(ty)?;
            let pointer_type = self.declare(op::TYPE_POINTER, &[class, staged]);
            vector = self.emit(op::ACCESS_CHAIN, pointer_type, &operands);
        }
        self.lanes.entry(u64::from(it.word(2)), || Lane { vector, ty, class, index });
        self.graph.mark(it.word(2), Traits::REMOVED);
        Ok(())
    }

    /// Whether only a load or a store can use the pointer.
    pub(in super::super) fn is_staged_apart(&self, pointer: u32) -> bool {
        self.lanes.get(u64::from(pointer)).is_some()
            || self.twin(pointer).is_some() && self.graph.type_of(pointer) != 0
    }

    /// `None` for a pointer that is not to vectors between stages, or to a lane of one.
    pub(in super::super) fn load_staged(&mut self, pointer: u32) -> Outcome<Option<u32>> {
        if let Some(&Lane { vector, ty, index, .. }) = self.lanes.get(u64::from(pointer)) {
            let whole =
                Operand::new(self.load_whole(vector, ty)?, type_for(self.graph.number(ty))?);
            let index = self.operand(index)?;
            return Ok(Some(self.extracted(whole, index).id));
        }
        let Some((_, ty)) = self.staged(self.graph.type_of(pointer)) else { return Ok(None) };
        self.load_whole(pointer, ty).map(Some)
    }

    fn load_whole(&mut self, pointer: u32, ty: u32) -> Outcome<u32> {
        let Some(twin) = self.twin(pointer) else {
            let staged = self.staged_type(ty)?;
            let value = self.emit(op::LOAD, staged, &[pointer]);
            return self.converted(value, ty, false);
        };
        let rest = QUAD.with_lanes(2 * self.graph.number(ty).lanes - 4);
        let quads = [self.typed(op::LOAD, QUAD, &[pointer]), self.typed(op::LOAD, rest, &[twin])];
        self.vector_from(quads, ty)
    }

    /// False for a pointer that is not to vectors between stages, or to a lane of one.
    pub(in super::super) fn store_staged(&mut self, pointer: u32, value: u32) -> Outcome<bool> {
        if let Some(&lane) = self.lanes.get(u64::from(pointer)) {
            self.store_lane(lane, value)?;
        } else if let Some((_, ty)) = self.staged(self.graph.type_of(pointer)) {
            self.store_whole(pointer, value, ty)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn store_whole(&mut self, pointer: u32, value: u32, ty: u32) -> Outcome {
        let Some(twin) = self.twin(pointer) else {
            let staged = self.converted(value, ty, true)?;
            self.put(op::STORE, &[pointer, staged], &[]);
            return Ok(());
        };
        let lanes = self.lanes_of(Operand::new(value, type_for(self.graph.number(ty))?));
        for (pointer, lanes) in [pointer, twin].into_iter().zip(lanes.chunks(2)) {
            let words = if let [lane] = lanes { lane.id } else { self.quad_of(lanes) };
            self.put(op::STORE, &[pointer, words], &[]);
        }
        Ok(())
    }

    /// Word by word where it can, since other invocations of a patch may write the other lanes.
    fn store_lane(&mut self, Lane { vector, ty, class, index }: Lane, value: u32) -> Outcome {
        let (index, vector_type) = (self.operand(index)?, type_for(self.graph.number(ty))?);
        if self.twin(vector).is_some() {
            let old = Operand::new(self.load_whole(vector, ty)?, vector_type);
            let new = self.with_lane(old, index, Operand::new(value, vector_type.element()));
            return self.store_whole(vector, new.id, ty);
        }
        let (index, word) = (self.low_words(index).id, self.ty(Number::WORD));
        let (pointer_type, mut path) =
            (self.declare(op::TYPE_POINTER, &[class, word]), Vec::from([vector]));
        if vector_type.lanes() > 2 {
            path.push(self.word_with(op::SHIFT_RIGHT_LOGICAL, index, 1));
        }
        let odd = self.word_with(op::BITWISE_AND, index, 1);
        let first = self.word_with(op::I_MUL, odd, 2);
        for half in 0..2 {
            let component = self.word_with(op::I_ADD, first, half);
            let pointer =
                self.emit(op::ACCESS_CHAIN, pointer_type, &[&path[..], &[component]].concat());
            let word = self.lane(PAIR, value, half);
            self.put(op::STORE, &[pointer, word], &[]);
        }
        Ok(())
    }

    /// One lane fills both halves.
    fn quad_of(&mut self, lanes: &[Operand]) -> u32 {
        self.typed(op::COMPOSITE_CONSTRUCT, QUAD, &[lanes[0].id, lanes[lanes.len() - 1].id])
    }

    fn vector_from(&mut self, quads: [u32; 2], ty: u32) -> Outcome<u32> {
        let ty = type_for(self.graph.number(ty))?;
        let vector = self.by_lane(ty.lanes().max(1), &mut |emulator, lane| {
            let (quad, low) = (quads[lane / 2], lane as u32 % 2 * 2);
            emulator.make(op::VECTOR_SHUFFLE, ty.element(), &[quad, quad, low, low + 1])
        });
        Ok(vector.id)
    }

    /// A value of the input's type `ty`: to its form between stages, or else from it.
    fn converted(&mut self, value: u32, ty: u32, is_leaving: bool) -> Outcome<u32> {
        let (number, staged) = (self.graph.number(ty), self.staged_type(ty)?);
        let mut parts = Vec::new();
        if !self.graph.has(ty, Traits::SPLIT_LANES) {
            return Ok(value);
        } else if number.is_split && is_leaving {
            let lanes = self.lanes_of(Operand::new(value, type_for(number)?));
            parts.extend(lanes.chunks(2).map(|lanes| self.quad_of(lanes)));
        } else if number.is_split {
            let mut quad = |at| self.typed(op::COMPOSITE_EXTRACT, QUAD, &[value, at]);
            let quads = if number.lanes > 2 { [quad(0), quad(1)] } else { [value; 2] };
            return self.vector_from(quads, ty);
        } else {
            for index in 0..self.part_count(ty)? {
                let part =
                    self.part_type(ty, if self.is_struct(ty) { index as usize + 2 } else { 2 })?;
                let from = if is_leaving { self.wide(part) } else { self.staged_type(part)? };
                let id = self.emit(op::COMPOSITE_EXTRACT, from, &[value, index]);
                parts.push(self.converted(id, part, is_leaving)?);
            }
        }
        Ok(match parts[..] {
            [quad] if number.is_split => quad,
            _ => self.emit(
                op::COMPOSITE_CONSTRUCT,
                if is_leaving { staged } else { self.wide(ty) },
                &parts,
            ),
        })
    }

    /// A name or a decoration, for the twin of its target.
    pub(in super::super) fn copy_for_twin(&self, it: Instruction, out: &mut Vec<u32>) {
        let Some(twin) = self.twin(it.word(1)) else { return };
        let mut operands = it.words[2..].to_vec();
        if let (op::DECORATE, [decoration::LOCATION, location]) = (it.opcode(), &mut operands[..]) {
            *location = location.wrapping_add(1);
        }
        push(out, it.opcode(), &[twin], &operands);
    }
}
