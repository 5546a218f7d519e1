//! Declares each variable that holds lacking types anew: as words, or with what takes their place.

use super::amount::Amount;
use super::grammar::{class, decoration, op};
use super::graph::{Number, Traits};
use super::layout::Shape;
use super::place::{Form, Place};
use super::{Emulator, Outcome};
use crate::format::spirv::module::{Instruction, instructions};
use crate::format::spirv::write::push;
use alloc::vec::Vec;

/// The least `maxComputeSharedMemorySize` that Vulkan allows.
const WORKGROUP_BYTES: u32 = 16384;

/// Whether the host sees the bytes of a variable in this storage class.
pub fn is_buffer(class: u32) -> bool {
    matches!(
        class,
        class::STORAGE_BUFFER
            | class::UNIFORM
            | class::PUSH_CONSTANT
            | class::SHADER_RECORD_BUFFER_KHR
    )
}

impl Emulator<'_> {
    /// Widened, small types need no atomics and no decoding, but take more room.
    pub(super) fn must_pack_workgroup(&self) -> bool {
        let globals = self.module.preamble_end..self.module.functions_start();
        let mut total = 0u32;
        for it in instructions(self.graph.words, globals).filter(|it| it.opcode() == op::VARIABLE) {
            if let Some((class::WORKGROUP, ty)) = self.graph.pointer(it.word(1)) {
                // A driver may put them in any order, so each may need padding.
                let node = self.graph.node(ty);
                total =
                    total.saturating_add(node.wide_size).saturating_add(node.wide_alignment.into());
            }
        }
        total > WORKGROUP_BYTES
    }

    pub(super) fn variable(&mut self, it: Instruction) -> Outcome {
        let (class, ty) = self.graph.pointer(it.word(1)).unwrap_or_default();
        let is_block = self.graph.is_decorated(ty, decoration::BLOCK);
        let can_pack = self.packs_workgroup && !self.graph.has(it.word(2), Traits::PASSED);
        if self.graph.is_reshaped(ty) {
            if is_buffer(class) || class == class::WORKGROUP && (is_block || can_pack) {
                return self.pack(it, class, ty, is_block);
            }
            let is_placed =
                |member| self.graph.decoration(ty, member, decoration::OFFSET).is_some();
            let is_captured = self.graph.is_decorated(it.word(2), decoration::OFFSET)
                || self.is_struct(ty) && (0..self.part_count(ty)?).any(is_placed);
            if class == class::OUTPUT && is_captured {
                return Err(
                    "transform feedback captures this output, so it cannot change its size",
                );
            }
            if self.staged(it.word(1)).is_some() {
                return self.staged_variable(it, class, ty);
            }
        }
        self.copy(it, true);
        Ok(())
    }

    fn pack(&mut self, it: Instruction, class: u32, ty: u32, is_block: bool) -> Outcome {
        // The arrays of descriptors around a block, from the outside in.
        let (mut block, mut arrays) = (ty, Vec::new());
        while is_buffer(class) && !self.is_struct(block) {
            arrays.push(self.graph.definition(block));
            block = self.part_type(block, 2)?;
        }
        let form = match class {
            class::UNIFORM if self.graph.is_decorated(block, decoration::BLOCK) => Form::Quads,
            class::WORKGROUP if !is_block => Form::Bare,
            _ => Form::Words,
        };
        // A stage's push constants may begin past those of another.
        let offset = |member| self.graph.decoration(block, member, decoration::OFFSET);
        let start = match class {
            class::PUSH_CONSTANT => (0..self.part_count(block)?).filter_map(offset).min(),
            _ => None,
        };
        let start = start.unwrap_or(0) & !3;
        let mut words = self.words_for(block, form, start)?;
        for array in arrays.iter().rev() {
            let (element, id) = (words, self.new_id());
            self.put(array.opcode(), &[id, element], &array.words[3..]);
            words = id;
        }
        let mut operands =
            Vec::from([self.declare(op::TYPE_POINTER, &[class, words]), it.word(2), class]);
        if it.words.len() > 4 {
            // Workgroup memory can only be set to zeros.
            operands.push(self.declare(op::CONSTANT_NULL, &[words]));
        }
        self.put(op::VARIABLE, &operands, &[]);
        let place = Place {
            arrays_left: arrays.len(),
            offset: Amount::known(start.wrapping_neg()),
            ..Place::new(it.word(2), class, form, block)
        };
        self.places.entry(u64::from(it.word(2)), || place);
        Ok(())
    }

    /// The type that holds a block's bytes from `start` on.
    fn words_for(&mut self, block: u32, form: Form, start: u32) -> Outcome<u32> {
        let lanes = if form == Form::Quads { 4 } else { 1 };
        let count = if self.graph.has(block, Traits::UNSIZED) {
            None
        } else {
            let size = self.size(Shape::of(block))?;
            let count = self.units_for(size.plus(start.wrapping_neg()), 4 * lanes);
            Some(self.value(count))
        };
        let array = self.array_of_words(lanes, count, form != Form::Bare);
        if form == Form::Bare {
            return Ok(array);
        }
        let is_old_storage = self.graph.is_decorated(block, decoration::BUFFER_BLOCK);
        let kind = if is_old_storage { decoration::BUFFER_BLOCK } else { decoration::BLOCK };
        let words = self.block_of(array, kind, start);
        let members = self.part_count(block)?;
        // NonReadable is left out, since an atomic reads.
        for (decoration, least) in [
            (decoration::NON_WRITABLE, members),
            (decoration::COHERENT, 1),
            (decoration::VOLATILE, 1),
        ] {
            let has = |&member: &u32| self.graph.decoration(block, member, decoration).is_some();
            if (0..members).filter(has).count() >= least as usize {
                push(&mut self.decorations, op::MEMBER_DECORATE, &[words, 0, decoration], &[]);
            }
        }
        self.namesakes.push((block, words));
        Ok(words)
    }

    fn array_of_words(&mut self, lanes: u32, count: Option<u32>, has_layout: bool) -> u32 {
        let (element, array) = (self.ty(Number::WORD.with_lanes(lanes)), self.new_id());
        let opcode = if count.is_some() { op::TYPE_ARRAY } else { op::TYPE_RUNTIME_ARRAY };
        push(&mut self.globals, opcode, &[array, element], count.as_slice());
        if has_layout {
            self.decorate(&[array, decoration::ARRAY_STRIDE, 4 * lanes]);
        }
        array
    }

    fn block_of(&mut self, array: u32, kind: u32, offset: u32) -> u32 {
        let block = self.new_id();
        push(&mut self.globals, op::TYPE_STRUCT, &[block, array], &[]);
        self.decorate(&[block, kind]);
        push(
            &mut self.decorations,
            op::MEMBER_DECORATE,
            &[block, 0, decoration::OFFSET, offset],
            &[],
        );
        block
    }

    /// What a buffer's address points to, in place of a type that is reshaped.
    pub(super) fn addressed_words(&mut self) -> u32 {
        if self.addressed_block == 0 {
            let array = self.array_of_words(1, None, true);
            self.casts_addresses = true;
            self.addressed_block = self.block_of(array, decoration::BLOCK, 0);
        }
        self.addressed_block
    }
}
