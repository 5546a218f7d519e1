//! Pointers into memory that is held as words. Each is a root and an offset in bytes, and becomes
//! an instruction only where a word is read or written.

use super::amount::Amount;
use super::grammar::{class, decoration, op};
use super::graph::{Number, Traits, WHOLE};
use super::layout::Shape;
use super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;
use alloc::vec::Vec;

/// How a root holds its words.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A block with one array.
    Words,
    /// Likewise, of vectors of four, since a uniform array's stride is 16.
    Quads,
    /// An array by itself.
    Bare,
}

#[derive(Clone)]
pub struct Place {
    /// A variable, or a buffer's address.
    pub root: u32,
    pub class: u32,
    pub form: Form,
    /// The indices that pick a block from arrays of descriptors, and how many are yet to come.
    pub selectors: Vec<u32>,
    pub arrays_left: usize,
    pub is_non_uniform: bool,
    /// An address is moved at once. Its `offset` is 0 while it has moved by whole words, else 1.
    pub offset: Amount,
    pub shape: Shape,
}

impl Place {
    pub fn new(root: u32, class: u32, form: Form, ty: u32) -> Place {
        let (selectors, offset, shape) = (Vec::new(), Amount::default(), Shape::of(ty));
        Place { root, class, form, selectors, arrays_left: 0, is_non_uniform: false, offset, shape }
    }

    pub fn is_address(&self) -> bool {
        self.class == class::PHYSICAL_STORAGE_BUFFER
    }
}

impl Emulator<'_> {
    /// `None` for a pointer that the output can use as it is.
    #[inline(never)]
    pub(super) fn place(&self, pointer: u32) -> Option<Place> {
        self.places.get(u64::from(pointer)).cloned().or_else(|| {
            let (class, ty) = self.graph.pointer(self.graph.type_of(pointer))?;
            let place = Place::new(pointer, class, Form::Words, ty);
            (place.is_address() && self.graph.is_reshaped(ty)).then_some(place)
        })
    }

    /// An access chain, or an `OpCopyObject`, which is one with no index.
    pub(super) fn chain(&mut self, it: Instruction, mut place: Place) -> Outcome {
        let (result, base) = (it.word(2), it.word(3));
        let mut address = place.is_address().then(|| self.halves_of_address(base));
        for (position, &index) in it.words.iter().enumerate().skip(4) {
            let steps_aside = position == 4
                && matches!(it.opcode(), op::PTR_ACCESS_CHAIN | op::IN_BOUNDS_PTR_ACCESS_CHAIN);
            let stride = if steps_aside {
                let stride = self.graph.decoration(
                    self.graph.type_of(base),
                    WHOLE,
                    decoration::ARRAY_STRIDE,
                );
                Amount::known(stride.ok_or("the pointer has no stride to step by")?)
            } else if place.arrays_left > 0 {
                place.arrays_left -= 1;
                place.selectors.push(self.index(index));
                place.is_non_uniform |= self.graph.is_decorated(index, decoration::NON_UNIFORM);
                continue;
            } else if self.is_struct(place.shape.ty) {
                let (member, offset);
                member = self.amount(index);
                (place.shape, offset) = self.part(place.shape, member)?;
                self.advance(&mut place, &mut address, None, offset)?;
                continue;
            } else {
                let stride;
                (place.shape, stride) = self.element(place.shape)?;
                stride
            };
            self.advance(&mut place, &mut address, Some(index), stride)?;
        }
        place.is_non_uniform |= self.graph.is_decorated(result, decoration::NON_UNIFORM);
        if let Some(address) = address {
            let pointer = self.address_from(address, it.word(1));
            self.replace(it, pointer);
            place.root = result;
            // Only its struct knew how a matrix is laid out.
            if !self.graph.is_reshaped(place.shape.ty) && place.shape.matrix_stride == 0 {
                return Ok(());
            }
        } else {
            self.graph.mark(result, Traits::REMOVED);
        }
        self.places.entry(u64::from(result), || place);
        Ok(())
    }

    /// Moves on by `stride`: once, or `index` times.
    fn advance(
        &mut self,
        place: &mut Place,
        address: &mut Option<[u32; 2]>,
        index: Option<u32>,
        stride: Amount,
    ) -> Outcome {
        if let Some(address) = address {
            let stride = stride.as_known().ok_or("the buffer has no explicit layout")?;
            place.offset.constant |= u32::from(!stride.is_multiple_of(4));
            *address = self.moved_address(*address, index, stride);
        } else {
            let count = index.map_or(Amount::known(1), |it| self.step(it));
            let distance = self.product(count, stride);
            place.offset = self.sum(place.offset, distance);
        }
        Ok(())
    }

    /// A pointer to the word at this index, or with none to the block.
    #[inline(never)]
    pub(super) fn word_pointer(&mut self, place: &Place, index: Option<Amount>, ty: u32) -> u32 {
        let mut operands = Vec::from([place.root]);
        operands.extend_from_slice(&place.selectors);
        if let Some(mut index) = index {
            if place.form != Form::Bare {
                operands.push(self.word(0));
            }
            if place.form == Form::Quads {
                let quad = self.quotient(index, 4);
                operands.push(self.value(quad));
                index = self.within_four(index);
            }
            operands.push(self.value(index));
        }
        let pointer_type = self.declare(op::TYPE_POINTER, &[place.class, ty]);
        let pointer = self.emit(op::ACCESS_CHAIN, pointer_type, &operands);
        if place.is_non_uniform {
            self.decorate(&[pointer, decoration::NON_UNIFORM]);
        }
        pointer
    }

    /// The remainder of dividing by four.
    #[inline(never)]
    pub(super) fn within_four(&mut self, amount: Amount) -> Amount {
        amount.remainder(4).map(Amount::known).unwrap_or_else(|| {
            let id = self.value(amount);
            Amount::unknown(self.word_with(op::BITWISE_AND, id, 3), 1)
        })
    }

    pub(super) fn array_length(&mut self, it: Instruction, place: &Place) -> Outcome {
        let words = self.namesakes.iter().find(|it| it.0 == place.shape.ty).map(|it| it.1);
        let words = words.filter(|_| !place.is_address()).ok_or("the array is in no descriptor")?;
        let (array, start) = self.part(place.shape, Amount::known(it.word(4)))?;
        let (stride, start) = (self.element(array)?.1.constant, start.constant);
        let block = match place.selectors.is_empty() {
            true => place.root,
            false => self.word_pointer(place, None, words),
        };
        let count = self.on_words(op::ARRAY_LENGTH, &[block, 0]);
        let mut bytes = self.word_with(op::I_MUL, count, 4);
        if start != 0 {
            // The bound range may end before the array begins.
            let (start, zero) = (self.word(start), self.word(0));
            let reaches = self.typed(op::U_GREATER_THAN, Number::BOOL, &[bytes, start]);
            let rest = self.on_words(op::I_SUB, &[bytes, start]);
            bytes = self.on_words(op::SELECT, &[reaches, rest, zero]);
        }
        let mut length = self.word_with(op::U_DIV, bytes, stride);
        if self.graph.number(it.word(1)).is_split {
            length = self.long_length(length);
        } else if self.graph.number(it.word(1)) != Number::WORD {
            return Err("the length has other than 32 bits");
        }
        self.replace(it, length);
        Ok(())
    }
}
