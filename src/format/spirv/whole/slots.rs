//! The instructions that only move numbers: within composites, and to and from variables.

use super::Reader;
use crate::format::spirv::{codes::*, module::Instruction};
use crate::ir::{Node, Op, Type, Value};
use alloc::vec::Vec;

impl Reader<'_, '_> {
    pub(super) fn constant(&mut self, id: u32) -> Option<(Value, u32)> {
        let mut bits = Vec::new();
        let shape = self.shapes.constant(id, &mut bits, 0)?;
        let ty = self.shapes.ty(shape)?;
        let lanes: Vec<_> = bits.iter().map(|&it| self.f.constant(ty.element(), it)).collect();
        if !ty.is_vector() {
            return Some((lanes[0], shape));
        }
        let vector = self.f.poison(ty);
        self.f.define(vector, Node::new(Op::Vector, ty), &lanes);
        Some((vector, shape))
    }

    /// The same bits in each lane, with zeros above them or the high ones cut off.
    #[inline(never)]
    pub(super) fn with_bits(&mut self, value: Value, element: Type) -> Option<Value> {
        let from = self.f[value].ty;
        let as_int = |ty: Type| if ty.is_float() { ty.as_int() } else { ty };
        (from.width() > 0).then_some(())?;
        let bits = self.emit(Op::Bitcast, as_int(from), &[value])?;
        let bits = self.convert(Op::ZExt, bits, as_int(element))?;
        self.emit(Op::Bitcast, from.of(element), &[bits])
    }

    /// Adds the value's lanes to `slots`.
    #[inline(never)]
    pub(super) fn split(&mut self, value: Value, slots: &mut Vec<Value>) -> Option<()> {
        let wide = self.with_bits(value, Type::I64)?;
        let lanes = self.f[wide].ty.lanes();
        slots.extend((lanes == 0).then_some(wide));
        for lane in 0..lanes {
            let index = self.f.constant(Type::I32, lane as u64);
            slots.push(self.emit(Op::ExtractElement, Type::I64, &[wide, index])?);
        }
        Some(())
    }

    #[inline(never)]
    pub(super) fn join(&mut self, slots: &[Value], ty: Type) -> Option<Value> {
        (slots.len() == ty.lanes().max(1) && ty.width() > 0).then_some(())?;
        let mut wide = if ty.is_vector() { self.f.poison(ty.of(Type::I64)) } else { slots[0] };
        for (lane, &slot) in slots.iter().enumerate().take(ty.lanes()) {
            let index = self.f.constant(Type::I32, lane as u64);
            wide = self.emit(Op::InsertElement, ty.of(Type::I64), &[wide, slot, index])?;
        }
        self.with_bits(wide, ty.element())
    }

    /// A shuffle, or the making, reading or changing of a composite.
    pub(super) fn regroup(&mut self, it: Instruction) -> Option<Value> {
        let (ty, mut slots) = (self.shapes.ty(it.word(1))?, Vec::new());
        let (ids, indices) = match it.opcode() {
            COMPOSITE_CONSTRUCT => (&it.words[3..], &[][..]),
            COMPOSITE_EXTRACT => it.words[3..].split_at_checked(1)?,
            _ => it.words[3..].split_at_checked(2)?,
        };
        let (mut shape, mut last) = (0, 0);
        for &id in ids {
            let value;
            ((value, shape), last) = (self.typed(id)?, slots.len());
            self.split(value, &mut slots)?;
        }
        if it.opcode() == VECTOR_SHUFFLE {
            slots =
                indices.iter().map(|&it| *slots.get(it as usize).unwrap_or(&slots[0])).collect();
            return self.join(&slots, ty);
        }
        let mut first = 0;
        for &index in indices {
            let (member, offset) = self.shapes.member(shape, Some(index))?;
            (shape, first) = (member, first + offset);
        }
        if it.opcode() == COMPOSITE_INSERT {
            let (new, old) = slots.split_at_mut(last);
            old.get_mut(first..first + last)?.copy_from_slice(new);
            return self.join(old, ty);
        }
        let count =
            if it.opcode() == COMPOSITE_EXTRACT { self.shapes.slots(shape)? } else { slots.len() };
        self.join(slots.get(first..first + count)?, ty)
    }

    pub(super) fn variable(&mut self, shape: u32, initial: Option<Value>) -> Option<Value> {
        let count = self.f.constant(Type::I32, self.shapes.slots(shape)? as u64);
        let slot = self.f.poison(Type::I64);
        let pointer = self.emit(Op::Alloca, Type::PTR, &[count, slot])?;
        let zero = self.f.constant(self.shapes.ty(shape)?, 0);
        self.store(pointer, shape, initial.unwrap_or(zero)).map(|()| pointer)
    }

    pub(super) fn store(&mut self, pointer: Value, shape: u32, value: Value) -> Option<()> {
        (self.f[value].ty == self.shapes.ty(shape)?).then_some(())?;
        let slots = self.with_bits(value, Type::I64)?;
        self.emit(Op::Store, Type::VOID, &[slots, pointer]).map(drop)
    }

    pub(super) fn load(&mut self, pointer: u32, shape: u32) -> Option<Value> {
        let (pointer, ty) = (self.value_as(pointer, Type::PTR)?, self.shapes.ty(shape)?);
        self.shapes.slots(shape)?;
        let slots = self.emit(Op::Load, ty.of(Type::I64), &[pointer])?;
        self.with_bits(slots, ty.element())
    }

    pub(super) fn address(&mut self, base: u32, indices: &[u32]) -> Option<Value> {
        let (mut pointer, shape) = self.typed(base)?;
        let (mut shape, slot) = (self.shapes.pointee(shape)?, self.f.poison(Type::I64));
        for &id in indices {
            let known = self.shapes.number(id);
            let (member, first) = self.shapes.member(shape, known)?;
            let mut offset = self.f.constant(Type::I64, first as u64);
            if known.is_none() {
                let size = self.f.constant(Type::I64, self.shapes.slots(member)? as u64);
                let index = self.value(id)?;
                let index = self.convert(Op::SExt, index, Type::I64)?;
                offset = self.emit(Op::Mul, Type::I64, &[index, size])?;
            }
            (pointer, shape) = (self.emit(Op::Gep, Type::PTR, &[pointer, offset, slot])?, member);
        }
        Some(pointer)
    }
}
