//! Loads, stores and atomics.

use super::amount::Amount;
use super::fields::Field;
use super::grammar::{access, class, op, scope};
use super::graph::{Number, Traits};
use super::layout::Shape;
use super::place::Place;
use super::variables::is_buffer;
use super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;
use crate::ir::Op;
use alloc::vec::Vec;

impl Emulator<'_> {
    /// The storage class and the pointee of a pointer that is not a [`Place`].
    fn widened_target(&self, pointer: u32) -> Outcome<(u32, u32)> {
        let target = self.graph.pointer(self.graph.type_of(pointer));
        target.filter(|it| !is_buffer(it.0) || !self.graph.is_reshaped(it.1)).ok_or(super::ESCAPES)
    }

    /// Readies a place for access by words, and gives the memory operands for each word.
    fn open(&mut self, place: &mut Place, operands: &[u32]) -> Outcome<Vec<u32>> {
        if place.arrays_left > 0 {
            return Err("a whole array of descriptors is copied");
        }
        let (mut operands, mut alignment) = (operands.to_vec(), 0);
        if let [mask, stated, ..] = &mut operands[..]
            && *mask & access::ALIGNED != 0
        {
            alignment = core::mem::replace(stated, 4);
        }
        if place.is_address() {
            self.start_on_word(place, alignment);
        }
        Ok(operands)
    }

    /// A pointer to the word that holds the byte `at` past the place.
    fn pointer_to(&mut self, place: &Place, at: u32) -> u32 {
        let (index, word) = (self.quotient(place.offset.plus(at), 4), self.ty(Number::WORD));
        self.word_pointer(place, Some(index), word)
    }

    /// Where that byte begins in its word.
    fn bit_of(&mut self, place: &Place, at: u32) -> Amount {
        let byte = self.within_four(place.offset.plus(at));
        self.product(byte, Amount::known(8))
    }

    pub(super) fn load(&mut self, pointer: u32, operands: &[u32]) -> Outcome<u32> {
        if let Some(value) = self.load_staged(pointer)? {
            return Ok(value);
        }
        let Some(mut place) = self.place(pointer) else {
            let (class, ty) = self.widened_target(pointer)?;
            let value = self.emit(op::LOAD, self.wide(ty), &[&[pointer], operands].concat());
            // A vertex's attribute may have more bits than its variable had.
            let wraps =
                if class == class::INPUT { Traits::SMALL_INTEGERS } else { Traits::empty() };
            return self.narrowed(value, ty, wraps);
        };
        let mut operands = self.open(&mut place, operands)?;
        operands.insert(0, 0);
        let mut latest = None;
        self.assemble(place.shape, 0, &mut |emulator, at| {
            let index = place.offset.remainder(4).map(|skew| at.wrapping_add(skew) / 4);
            let word = match latest {
                Some((loaded, word)) if index == Some(loaded) => word,
                _ => {
                    operands[0] = emulator.pointer_to(&place, at);
                    emulator.on_words(op::LOAD, &operands)
                }
            };
            latest = index.map(|index| (index, word));
            (word, emulator.bit_of(&place, at))
        })
    }

    pub(super) fn store(&mut self, pointer: u32, value: u32, operands: &[u32]) -> Outcome {
        if self.store_staged(pointer, value)? {
            return Ok(());
        }
        let Some(mut place) = self.place(pointer) else {
            let (class, ty) = self.widened_target(pointer)?;
            let is_own = matches!(class, class::FUNCTION | class::PRIVATE);
            let rounds =
                if is_own || self.has_origin(value) { Traits::empty() } else { Traits::HALVES };
            let value = self.narrowed(value, ty, rounds)?;
            self.put(op::STORE, &[pointer, value], operands);
            return Ok(());
        };
        let operands = self.open(&mut place, operands)?;
        let fields = self.fields_of(value, place.shape)?;
        let word_of =
            |it: &Field| place.offset.remainder(4).map(|skew| it.at.wrapping_add(skew) / 4);
        for fields in fields.chunk_by(|a, b| word_of(a).is_some() && word_of(a) == word_of(b)) {
            let pointer = self.pointer_to(&place, fields[0].at);
            if fields.iter().map(|it| it.width).sum::<u32>() == 32 {
                let word = self.word_of(fields);
                self.put(op::STORE, &[pointer, word], &operands);
            } else {
                self.store_part(&place, pointer, fields);
            }
        }
        Ok(())
    }

    /// Another invocation may be writing the rest of the word. One atomic clears the bits that
    /// are to be zeros and another sets the ones, so that invocations which store the same value
    /// do not disturb each other.
    fn store_part(&mut self, place: &Place, pointer: u32, fields: &[Field]) {
        let (mut zeros, mut ones) = (self.word(!0), self.word(0));
        for &field in fields {
            let (bits, bit) = (self.bits_of(field), self.bit_of(place, field.at));
            zeros = self.inserted(zeros, bits, bit, field.width);
            ones = self.inserted(ones, bits, bit, field.width);
        }
        let scope = match place.class {
            class::WORKGROUP => scope::WORKGROUP,
            // There the device's scope is a feature of its own.
            _ if self.has_vulkan_memory_model => scope::QUEUE_FAMILY,
            _ => scope::DEVICE,
        };
        let (scope, relaxed) = (self.word(scope), self.word(0));
        self.on_words(op::ATOMIC_AND, &[pointer, scope, relaxed, zeros]);
        self.on_words(op::ATOMIC_OR, &[pointer, scope, relaxed, ones]);
    }

    pub(super) fn copy_memory(&mut self, it: Instruction) -> Outcome {
        let (target, source) = (it.word(1), it.word(2));
        let operands = it.words.get(3..).unwrap_or_default();
        let sets = match *operands {
            [] | [..access::ALIGNED] | [access::ALIGNED, _] => [operands, operands],
            [access::ALIGNED, _, access::ALIGNED, _] => [&operands[..2], &operands[2..]],
            _ => return Err("the copy has memory operands other than Volatile or Aligned"),
        };
        let value = self.load(source, sets[1])?;
        self.store(target, value, sets[0])
    }

    /// An atomic of the input, on a word in memory that is held as words.
    pub(super) fn atomic(&mut self, it: Instruction, place: &Place) -> Outcome {
        let number = self.graph.number(place.shape.ty);
        if number.width != 32 || place.is_address() {
            return Err("the atomic is on a small type, or on 64 bits or an address among words");
        }
        let (start, values) = match it.opcode() {
            op::ATOMIC_STORE => (1, 3),
            op::ATOMIC_COMPARE_EXCHANGE => (3, 4),
            _ => (3, 3),
        };
        let mut operands = Vec::from([self.pointer_to(place, 0)]);
        for (index, &id) in it.words.iter().skip(start).enumerate().skip(1) {
            let is_cast = index >= values && number != Number::WORD;
            operands.push(if is_cast { self.on_words(op::BITCAST, &[id]) } else { id });
        }
        if it.opcode() == op::ATOMIC_STORE {
            self.put(op::ATOMIC_STORE, &operands, &[]);
            return Ok(());
        }
        let mut old = self.on_words(it.opcode(), &operands);
        if number != Number::WORD {
            old = self.typed(op::BITCAST, number, &[old]);
        }
        self.replace(it, old);
        Ok(())
    }

    /// Rounds the halves in a widened value, or wraps its small integers, as `which` says.
    fn narrowed(&mut self, value: u32, ty: u32, which: Traits) -> Outcome<u32> {
        let number = self.graph.number(ty);
        if !self.graph.has(ty, which) {
            return Ok(value);
        } else if number.is_float {
            return Ok(self.call(Op::RoundToHalf, number.lanes, &[value]));
        } else if number.is_small {
            return Ok(self.wrapped(value, number));
        }
        let mut parts = Vec::new();
        for index in 0..self.part_count(ty)? {
            let Shape { ty, .. } = self.part(Shape::of(ty), Amount::known(index))?.0;
            let part = self.emit(op::COMPOSITE_EXTRACT, self.wide(ty), &[value, index]);
            parts.push(self.narrowed(part, ty, which)?);
        }
        Ok(self.emit(op::COMPOSITE_CONSTRUCT, self.wide(ty), &parts))
    }
}
