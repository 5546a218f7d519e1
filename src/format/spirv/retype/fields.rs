//! Takes a value apart into the fields of words, and puts one together from them.

use super::amount::Amount;
use super::grammar::op;
use super::graph::Number;
use super::layout::Shape;
use super::{Emulator, Outcome};
use crate::collections::order_by;
use crate::ir::{Kinds, Op};
use alloc::vec::Vec;

/// Up to a word of a value.
#[derive(Clone, Copy)]
pub struct Field {
    /// In bytes, from the value's start.
    pub at: u32,
    pub width: u32,
    /// An unsigned word whose low bits count, or a float that is yet to be encoded.
    id: u32,
    is_float: bool,
}

/// What a value was made from. Storing that saves a conversion, and keeps a NaN's payload.
#[derive(Clone)]
pub enum Origin {
    /// A half that was decoded from this word's low bits.
    Bits(u32),
    /// Halves that were rounded from these floats.
    Unrounded(u32),
    Parts(Vec<u32>),
}

/// For an offset in the value: the word that holds that byte, and the bit at which it begins.
pub type Source<'s, 'a> = &'s mut dyn FnMut(&mut Emulator<'a>, u32) -> (u32, Amount);

const HALF_PAIR: Number = Number { width: 16, lanes: 2, ..Number::FLOAT };

impl<'a> Emulator<'a> {
    #[inline(never)]
    pub(super) fn note_origin(&mut self, id: u32, origin: Origin) -> u32 {
        self.origins.entry(u64::from(id), || origin);
        id
    }

    #[inline(never)]
    pub(super) fn origin(&self, id: u32) -> Option<Origin> {
        self.origins.get(u64::from(id)).cloned()
    }

    pub(super) fn has_origin(&self, id: u32) -> bool {
        self.origin(id).is_some()
    }

    pub(super) fn inherit_origin(&mut self, from: u32, id: u32) {
        if let Some(origin) = self.origin(from) {
            self.note_origin(id, origin);
        }
    }

    /// The type in which a number's lanes are handled. The module may be allowed only to store and
    /// convert one that is narrow but not lacking.
    fn handled_as(&self, number: Number) -> Number {
        let is_native = number.is_float && self.module.computes_with.contains(Kinds::F16);
        match number.width {
            8 | 16 if !is_native => Number { width: 32, is_small: false, ..number },
            _ => number.wide(),
        }
    }

    fn resized(&mut self, value: u32, from: Number, to: Number) -> u32 {
        match to {
            _ if from == to => value,
            Number { is_float: true, .. } => self.typed(op::F_CONVERT, to, &[value]),
            _ => self.typed(op::S_CONVERT, to, &[value]),
        }
    }

    /// The part at this index, and its offset from `at`.
    fn fixed_part(&mut self, whole: Shape, index: u32, at: u32) -> Outcome<(Shape, u32)> {
        let (part, offset) = self.part(whole, Amount::known(index))?;
        let offset = offset.as_known().ok_or("a specialization constant sets the value's size")?;
        Ok((part, at.wrapping_add(offset)))
    }

    pub(super) fn assemble(
        &mut self,
        shape: Shape,
        at: u32,
        source: Source<'_, 'a>,
    ) -> Outcome<u32> {
        let number = self.graph.number(shape.ty);
        if number.lanes == 1 && number.width == 64 || self.graph.is_address(shape.ty) {
            let halves = [source(self, at).0, source(self, at.wrapping_add(4)).0];
            return Ok(self.address_from(halves, shape.ty));
        }
        let (handled, mut parts) = (self.handled_as(number), Vec::new());
        if number.lanes == 1 {
            let value = self.scalar_from(number, at, source);
            return Ok(self.resized(value, handled, number.wide()));
        }
        for index in 0..self.part_count(shape.ty)? {
            let (part, at) = self.fixed_part(shape, index, at)?;
            parts.push(match number.width {
                8 | 16 => self.scalar_from(number.with_lanes(1), at, source),
                _ => self.assemble(part, at, source)?,
            });
        }
        if handled != number.wide() {
            let vector = self.typed(op::COMPOSITE_CONSTRUCT, handled, &parts);
            return Ok(self.resized(vector, handled, number));
        }
        let whole = self.emit(op::COMPOSITE_CONSTRUCT, self.wide(shape.ty), &parts);
        Ok(self.note_origin(whole, Origin::Parts(parts)))
    }

    /// A scalar of up to 32 bits, in the type that it is handled as.
    fn scalar_from(&mut self, number: Number, at: u32, source: Source<'_, 'a>) -> u32 {
        let ((mut word, bit), handled) = (source(self, at), self.handled_as(number));
        if number.width == 1 {
            let zero = self.word(0);
            return self.typed(op::I_NOT_EQUAL, number, &[word, zero]);
        }
        // A half, or a signed integer, sheds the bits above it by itself.
        let is_ready = (number.is_float || number.is_signed) && bit.as_known() == Some(0);
        if number.width < 32 && !is_ready {
            let operands = [word, self.value(bit), self.word(number.width)];
            word = self.call(Op::ExtractField, 1, &operands);
        }
        match number.width {
            _ if handled == Number::WORD => word,
            32 => self.typed(op::BITCAST, number, &[word]),
            width if !number.is_float => self.extended(word, handled, width, true),
            _ if handled.width == 16 => {
                let pair = self.typed(op::BITCAST, HALF_PAIR, &[word]);
                self.lane(HALF_PAIR, pair, 0)
            }
            _ => {
                let half = self.call(Op::DecodeHalf, 1, &[word]);
                self.note_origin(half, Origin::Bits(word))
            }
        }
    }

    /// In the order of their offsets.
    pub(super) fn fields_of(&mut self, value: u32, shape: Shape) -> Outcome<Vec<Field>> {
        let mut fields = Vec::new();
        self.take_apart(value, shape, 0, &mut fields)?;
        Ok(order_by(&fields, |it| it.at).map(|index| fields[index]).collect())
    }

    fn take_apart(
        &mut self,
        mut value: u32,
        shape: Shape,
        at: u32,
        out: &mut Vec<Field>,
    ) -> Outcome {
        let (number, origin) = (self.graph.number(shape.ty), self.origin(value));
        if number.lanes == 1 && number.width == 64 || self.graph.is_address(shape.ty) {
            let [low, high] = self.halves_of(value, shape.ty);
            let field = |at, id| Field { at, width: 32, id, is_float: false };
            out.extend_from_slice(&[field(at, low), field(at.wrapping_add(4), high)]);
            return Ok(());
        }
        if let Some(Origin::Unrounded(floats)) = origin.as_ref().filter(|_| number.is_small) {
            value = *floats;
        }
        let handled = self.handled_as(number);
        value = self.resized(value, number.wide(), handled);
        if number.lanes == 1 {
            out.push(self.field_of(value, number, at));
            return Ok(());
        }
        for index in 0..self.part_count(shape.ty)? {
            let (part, at) = self.fixed_part(shape, index, at)?;
            let id = match &origin {
                Some(Origin::Parts(parts)) if let Some(&id) = parts.get(index as usize) => id,
                _ if number.width != 0 => self.lane(handled, value, index),
                _ => self.emit(op::COMPOSITE_EXTRACT, self.wide(part.ty), &[value, index]),
            };
            match number.width {
                8 | 16 => out.push(self.field_of(id, number.with_lanes(1), at)),
                _ => self.take_apart(id, part, at, out)?,
            }
        }
        Ok(())
    }

    /// `value` is a scalar of up to 32 bits, in the type that it is handled as.
    fn field_of(&mut self, value: u32, number: Number, at: u32) -> Field {
        let (handled, width) = (self.handled_as(number), 8 * number.bytes());
        let id = match (number.width, self.origin(value)) {
            (1, _) => {
                let operands = [value, self.word(1), self.word(0)];
                self.on_words(op::SELECT, &operands)
            }
            (16, Some(Origin::Bits(word))) => word,
            _ if handled == Number::WORD => value,
            _ if handled.width == 16 => {
                let pair = self.typed(op::COMPOSITE_CONSTRUCT, HALF_PAIR, &[value, value]);
                self.on_words(op::BITCAST, &[pair])
            }
            (16, _) if number.is_float => return Field { at, width, id: value, is_float: true },
            _ => self.on_words(op::BITCAST, &[value]),
        };
        Field { at, width, id, is_float: false }
    }

    /// The field in a word's low bits. Those above it may be anything.
    #[inline(never)]
    pub(super) fn bits_of(&mut self, field: Field) -> u32 {
        if field.is_float { self.call(Op::EncodeHalf, 1, &[field.id]) } else { field.id }
    }

    #[inline(never)]
    pub(super) fn inserted(&mut self, word: u32, bits: u32, bit: Amount, width: u32) -> u32 {
        let operands = [word, bits, self.value(bit), self.word(width)];
        self.call(Op::InsertField, 1, &operands)
    }

    /// The word that these fields fill.
    pub(super) fn word_of(&mut self, fields: &[Field]) -> u32 {
        if let [low @ Field { is_float: true, .. }, high @ Field { is_float: true, .. }] = fields {
            let floats = Number::FLOAT.with_lanes(2);
            let pair = self.typed(op::COMPOSITE_CONSTRUCT, floats, &[low.id, high.id]);
            return self.call(Op::EncodeHalves, 2, &[pair]);
        }
        let mut word = self.bits_of(fields[0]);
        for &field in &fields[1..] {
            let (bits, bit) = (self.bits_of(field), 8 * ((field.at - fields[0].at) % 4));
            word = self.inserted(word, bits, Amount::known(bit), field.width);
        }
        word
    }

    pub(super) fn bitcast(&mut self, value: u32, to: u32) -> Outcome<u32> {
        let fields = self.fields_of(value, Shape::of(self.graph.type_of(value)))?;
        let words: Vec<u32> =
            fields.chunk_by(|a, b| a.at / 4 == b.at / 4).map(|it| self.word_of(it)).collect();
        self.assemble(Shape::of(to), 0, &mut |_, at| {
            (words.get(at as usize / 4).copied().unwrap_or(0), Amount::known(at % 4 * 8))
        })
    }
}
