//! Reaches the bits of halves and doubles with 32-bit integers, so that no capability is added.

use super::Writer;
use crate::format::spirv::codes::*;
use crate::ir::{Kinds, Op, Type};
use crate::target::Support;

impl Writer<'_> {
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
    pub(super) fn lane(&mut self, id: u32, ty: Type, index: u32) -> u32 {
        if ty.is_vector() { self.typed(COMPOSITE_EXTRACT, ty.element(), &[id, index]) } else { id }
    }

    /// For each lane of `whole`, one of the two `part`s that `code` splits it into.
    fn split(&mut self, code: Opcode, id: u32, whole: Type, part: Type, which: u32) -> u32 {
        self.by_lane(whole.of(part), &mut |writer, index| {
            let lane = writer.lane(id, whole, index);
            let pair = if writer.is_split(whole) {
                lane
            } else {
                writer.typed(code, part.with_lanes(2), &[lane])
            };
            if code == UNPACK_HALF {
                writer.mark_if_lowerable(pair, Op::UnpackHalf, part);
            }
            writer.typed(COMPOSITE_EXTRACT, part, &[pair, which])
        })
    }

    /// For each lane of `parts`, the `whole` that `code` makes of the two.
    fn join(&mut self, code: Opcode, ids: [u32; 2], parts: Type, whole: Type) -> u32 {
        self.by_lane(parts.of(whole), &mut |writer, index| {
            let lanes = ids.map(|id| writer.lane(id, parts, index));
            let pair = writer.typed(COMPOSITE_CONSTRUCT, parts.with_lanes(2), &lanes);
            let joined =
                if writer.is_split(whole) { pair } else { writer.typed(code, whole, &[pair]) };
            if code == PACK_HALF {
                writer.mark_if_lowerable(joined, Op::PackHalf, parts);
            }
            joined
        })
    }

    pub(super) fn double_word(&mut self, double: u32, ty: Type, which: u8) -> u32 {
        self.split(BITCAST, double, ty.of(Type::F64), Type::I32, which.into())
    }

    pub(super) fn make_double(&mut self, low: u32, high: u32, ty: Type) -> u32 {
        self.join(BITCAST, [low, high], ty.of(Type::I32), Type::F64)
    }

    pub(super) fn bitcast(&mut self, id: u32, from: Type, to: Type) -> u32 {
        let is_carried = self.is_split(from) || self.is_split(to);
        if is_carried && self.ty(from) == self.ty(to) {
            id
        } else if is_carried && from.is_vector() && to.is_vector() {
            self.by_lane(to, &mut |writer, index| {
                let lane = writer.lane(id, from, index);
                writer.typed(BITCAST, to.element(), &[lane])
            })
        } else if self.computes_with_halves() || from.width() != 16 || to.width() != 16 {
            self.typed(BITCAST, to, &[id])
        } else if to.is_float() {
            let word = self.typed(U_CONVERT, from.of(Type::I32), &[id]);
            self.word_to_half(word, to)
        } else {
            let word = self.half_to_word(id, from);
            self.typed(U_CONVERT, to, &[word])
        }
    }

    /// A module that only stores halves can do nothing else with one than convert it, which is
    /// exact for any value that is a half already.
    fn computes_with_halves(&self) -> bool {
        self.module.computes_with.contains(Kinds::F16)
    }

    /// naga cannot read a cast between a word and two halves. So we go through a float, unless the
    /// driver's conversions are in doubt, or a mode asks for every bit.
    fn casts_pairs_of_halves(&self) -> bool {
        let controls = &self.module.controls;
        let is_sound = |op| self.legality.support(op, Type::F32) == Support::Native;
        self.computes_with_halves()
            && (!(controls.keeps_specials | controls.keeps_subnormals).is_empty()
                || ![Op::ToHalf, Op::FromHalf, Op::PackHalf, Op::UnpackHalf]
                    .into_iter()
                    .all(is_sound))
    }

    pub(super) fn word_to_half(&mut self, word: u32, halves: Type) -> u32 {
        let words = halves.of(Type::I32);
        if self.casts_pairs_of_halves() {
            return self.split(BITCAST, word, words, Type::F16, 0);
        }
        let wide = self.split(UNPACK_HALF, word, words, Type::F32, 0);
        self.narrow_exactly(wide, halves)
    }

    /// Converts floats that are halves already. spirv-val lets nothing name a half that is only
    /// stored, so the mark goes on a copy of the operand.
    pub(super) fn narrow_exactly(&mut self, mut floats: u32, halves: Type) -> u32 {
        if self.legality.support(Op::ToHalf, Type::F32) != Support::Native {
            floats = self.typed(COPY_OBJECT, halves.of(Type::F32), &[floats]);
            self.marked.push(floats);
        }
        self.typed(F_CONVERT, halves, &[floats])
    }

    pub(super) fn half_to_word(&mut self, half: u32, halves: Type) -> u32 {
        let (code, parts, low) = if self.casts_pairs_of_halves() {
            (BITCAST, halves, half)
        } else {
            let floats = halves.of(Type::F32);
            let wide = self.typed(F_CONVERT, floats, &[half]);
            self.mark_if_lowerable(wide, Op::FromHalf, Type::F32);
            (PACK_HALF, floats, wide)
        };
        let zero = self.constant(parts, 0);
        self.join(code, [low, zero], parts, Type::I32)
    }
}
