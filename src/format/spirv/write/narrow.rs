//! Reaches the bits of halves and doubles with 32-bit integers, so that no capability is added.

use super::Writer;
use crate::format::spirv::codes::*;
use crate::ir::{Kinds, Type};

impl Writer<'_> {
    /// Whether the type is a narrow integer that lives in the low bits of a 32-bit one.
    pub(super) fn is_carried(&self, ty: Type) -> bool {
        ((Kinds::I8 | Kinds::I16) - self.module.computes_with).contains(ty.kind())
    }

    /// Clears the bits above a carried integer.
    pub(super) fn wrapped(&mut self, id: u32, ty: Type) -> u32 {
        if !self.is_carried(ty) {
            return id;
        }
        let mask = self.constant(ty, ty.mask());
        self.typed(BITWISE_AND, ty, &[id, mask])
    }

    /// Fills the bits above a carried integer with its sign.
    pub(super) fn sign_extended(&mut self, id: u32, ty: Type) -> u32 {
        if !self.is_carried(ty) {
            return id;
        }
        let spare = self.constant(ty, u64::from(32 - ty.width()));
        let raised = self.typed(SHIFT_LEFT, ty, &[id, spare]);
        self.typed(SHIFT_RIGHT_ARITHMETIC, ty, &[raised, spare])
    }

    /// Assembles a value from its lanes. A scalar is its own lane 0.
    #[inline(never)]
    pub(super) fn by_lane(&mut self, ty: Type, lane: &mut dyn FnMut(&mut Self, u32) -> u32) -> u32 {
        let mut lanes = [0; 4];
        for (index, id) in lanes[..ty.lanes().max(1)].iter_mut().enumerate() {
            *id = lane(self, index as u32);
        }
        match ty.lanes() {
            0 => lanes[0],
            count => self.typed(COMPOSITE_CONSTRUCT, ty, &lanes[..count]),
        }
    }

    #[inline(never)]
    fn lane(&mut self, id: u32, ty: Type, index: u32) -> u32 {
        if ty.is_vector() { self.typed(COMPOSITE_EXTRACT, ty.element(), &[id, index]) } else { id }
    }

    /// For each lane of `whole`, one of the two `part`s that `code` splits it into.
    fn split(&mut self, code: Opcode, id: u32, whole: Type, part: Type, which: u32) -> u32 {
        self.by_lane(whole.of(part), &mut |writer, index| {
            let lane = writer.lane(id, whole, index);
            let pair = writer.typed(code, part.with_lanes(2), &[lane]);
            writer.typed(COMPOSITE_EXTRACT, part, &[pair, which])
        })
    }

    /// For each lane of `parts`, the `whole` that `code` makes of the two.
    fn join(&mut self, code: Opcode, ids: [u32; 2], parts: Type, whole: Type) -> u32 {
        self.by_lane(parts.of(whole), &mut |writer, index| {
            let lanes = ids.map(|id| writer.lane(id, parts, index));
            let pair = writer.typed(COMPOSITE_CONSTRUCT, parts.with_lanes(2), &lanes);
            writer.typed(code, whole, &[pair])
        })
    }

    pub(super) fn double_word(&mut self, double: u32, ty: Type, which: u8) -> u32 {
        self.split(BITCAST, double, ty.of(Type::F64), Type::I32, which.into())
    }

    pub(super) fn make_double(&mut self, low: u32, high: u32, ty: Type) -> u32 {
        self.join(BITCAST, [low, high], ty.of(Type::I32), Type::F64)
    }

    /// A half's bits go by way of a word that holds two. A module that only stores halves can do
    /// nothing else with one than convert it, which is exact for any value that is a half already.
    pub(super) fn bitcast(&mut self, mut id: u32, from: Type, to: Type) -> u32 {
        let has = |kinds| self.module.computes_with.contains(kinds);
        let (has_halves, has_shorts) = (has(Kinds::F16), has(Kinds::I16));
        let (words, floats) = (from.of(Type::I32), from.of(Type::F32));
        if has_halves && has_shorts || from.width() != 16 || to.width() != 16 {
            return self.typed(BITCAST, to, &[id]);
        }
        if to.is_float() {
            if has_shorts {
                id = self.typed(U_CONVERT, words, &[id]);
            }
            if has_halves {
                return self.split(BITCAST, id, words, Type::F16, 0);
            }
            let wide = self.split(UNPACK_HALF, id, words, Type::F32, 0);
            return self.typed(F_CONVERT, to, &[wide]);
        }
        let (code, parts) = if has_halves { (BITCAST, from) } else { (PACK_HALF, floats) };
        if !has_halves {
            id = self.typed(F_CONVERT, floats, &[id]);
        }
        let zero = self.constant(parts, 0);
        id = self.join(code, [id, zero], parts, Type::I32);
        if has_shorts { self.typed(U_CONVERT, to, &[id]) } else { id }
    }
}
