//! Writes instructions, and declares the types and constants that they need.

use super::Emulator;
use super::address::PAIR;
use super::grammar::op;
use super::graph::{Number, Traits};
use crate::format::spirv::{codes::Opcode, module::Instruction, write::push};
use alloc::vec::Vec;

impl Emulator<'_> {
    pub(super) fn new_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    pub(super) fn section(&mut self) -> &mut Vec<u32> {
        if self.is_global { &mut self.globals } else { &mut self.code }
    }

    /// Writes an instruction whose operands are all given.
    #[inline(never)]
    pub(super) fn put(&mut self, opcode: Opcode, head: &[u32], tail: &[u32]) {
        self.newest.0 = 0;
        push(self.section(), opcode, head, tail);
    }

    /// Writes an instruction that has a result, and gives its id. Outside a function it is a
    /// specialization constant.
    #[inline(never)]
    pub(super) fn emit(&mut self, opcode: Opcode, ty: u32, operands: &[u32]) -> u32 {
        let (id, at) = (self.new_id(), self.section().len());
        match self.is_global {
            true => self.put(op::SPEC_CONSTANT_OP, &[ty, id, opcode.into()], operands),
            false => self.put(opcode, &[ty, id], operands),
        }
        self.newest = (id, at);
        id
    }

    #[inline(never)]
    pub(super) fn typed(&mut self, opcode: Opcode, number: Number, operands: &[u32]) -> u32 {
        let ty = self.ty(number);
        self.emit(opcode, ty, operands)
    }

    #[inline(never)]
    pub(super) fn on_words(&mut self, opcode: Opcode, operands: &[u32]) -> u32 {
        self.typed(opcode, Number::WORD, operands)
    }

    /// An operation on 32-bit integers whose second operand is the same constant in every lane.
    #[inline(never)]
    pub(super) fn with(&mut self, opcode: Opcode, number: Number, id: u32, bits: u32) -> u32 {
        let constant = self.constant(number, bits);
        self.typed(opcode, number, &[id, constant])
    }

    #[inline(never)]
    pub(super) fn word_with(&mut self, opcode: Opcode, id: u32, bits: u32) -> u32 {
        self.with(opcode, Number::WORD, id, bits)
    }

    #[inline(never)]
    pub(super) fn lane(&mut self, number: Number, vector: u32, lane: u32) -> u32 {
        self.typed(op::COMPOSITE_EXTRACT, number.with_lanes(1), &[vector, lane])
    }

    /// The instruction as it is, but for its result's type.
    pub(super) fn copy(&mut self, it: Instruction, has_type: bool) {
        let (at, wide) = (self.section().len(), self.wide(it.word(1)));
        self.put(it.opcode(), &it.words[1..], &[]);
        if has_type {
            self.section()[at + 1] = wide;
        }
    }

    /// Gives `value` the id of the instruction that it replaces, so that no use needs patching.
    #[inline(never)]
    pub(super) fn replace(&mut self, it: Instruction, value: u32) {
        let ty = self.wide(it.word(1));
        let is_newest = value != 0 && value == self.newest.0;
        if !is_newest && self.is_global {
            // A specialization constant has no OpCopyObject.
            let always =
                self.constant(Number::BOOL.with_lanes(self.graph.number(it.word(1)).lanes), 1);
            self.emit(op::SELECT, ty, &[always, value, value]);
        } else if !is_newest {
            self.emit(op::COPY_OBJECT, ty, &[value]);
        }
        let (id, at) = core::mem::take(&mut self.newest);
        self.section()[at + 2] = it.word(2);
        self.inherit_origin(value, it.word(2));
        if !self.has_origin(id) {
            self.bound -= u32::from(id + 1 == self.bound);
        }
    }

    /// The type that takes this one's place.
    #[inline(never)]
    pub(super) fn wide(&self, ty: u32) -> u32 {
        Some(self.graph.node(ty).wide).filter(|&it| it != 0).unwrap_or(ty)
    }

    /// The id of a type, or of a constant whose type is the first operand. A type that the input
    /// declares further down moves up to here, since it may not be declared twice.
    #[inline(never)]
    pub(super) fn declare(&mut self, opcode: Opcode, operands: &[u32]) -> u32 {
        let mut id = *self.module.declared.slot(opcode, operands);
        if id == 0 {
            id = self.new_id();
            *self.module.declared.slot(opcode, operands) = id;
        } else if self.graph.node(id).at == 0 || self.graph.has(id, Traits::WRITTEN) {
            return id;
        }
        self.graph.mark(id, Traits::WRITTEN);
        match opcode {
            ..=op::TYPE_FUNCTION => push(&mut self.globals, opcode, &[id], operands),
            _ => push(&mut self.globals, opcode, &[operands[0], id], &operands[1..]),
        }
        id
    }

    #[inline(never)]
    pub(super) fn ty(&mut self, number: Number) -> u32 {
        let Number { width, lanes, is_float, is_signed, is_split, .. } = number.wide();
        if is_split {
            let pair = self.ty(PAIR);
            return if lanes > 1 { self.array_of(pair, lanes) } else { pair };
        }
        let scalar = match width {
            1 => self.declare(op::TYPE_BOOL, &[]),
            _ if is_float => self.declare(op::TYPE_FLOAT, &[width]),
            _ => self.declare(op::TYPE_INT, &[width, is_signed.into()]),
        };
        if lanes > 1 { self.declare(op::TYPE_VECTOR, &[scalar, lanes]) } else { scalar }
    }

    /// With no layout.
    #[inline(never)]
    pub(super) fn array_of(&mut self, element: u32, count: u32) -> u32 {
        let count = self.word(count);
        self.declare(op::TYPE_ARRAY, &[element, count])
    }

    /// The same in every lane. The type has at most 32 bits.
    #[inline(never)]
    pub(super) fn constant(&mut self, number: Number, bits: u32) -> u32 {
        let ty = self.ty(number);
        match number {
            Number { lanes: lanes @ 2.., .. } => {
                let lane = self.constant(number.with_lanes(1), bits);
                let operands = [ty, lane, lane, lane, lane];
                self.declare(op::CONSTANT_COMPOSITE, &operands[..=lanes as usize])
            }
            Number { width: 1, .. } => {
                self.declare(op::CONSTANT_TRUE + u16::from(bits == 0), &[ty])
            }
            _ => self.declare(op::CONSTANT, &[ty, bits]),
        }
    }

    #[inline(never)]
    pub(super) fn word(&mut self, bits: u32) -> u32 {
        self.constant(Number::WORD, bits)
    }

    #[inline(never)]
    pub(super) fn decorate(&mut self, operands: &[u32]) {
        push(&mut self.decorations, op::DECORATE, operands, &[]);
    }
}
