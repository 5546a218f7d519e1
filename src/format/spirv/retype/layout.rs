//! Where the parts of a value lie in memory: as the decorations say, or else, in workgroup memory,
//! as tightly as whole words allow.

use super::amount::Amount;
use super::grammar::{decoration, op};
use super::graph::WHOLE;
use super::{Emulator, Outcome};

const MAX_DEPTH: u8 = 64;

/// A type, with what its struct says of the matrix that it is, holds, or is a column of.
#[derive(Clone, Copy, Default)]
pub struct Shape {
    pub ty: u32,
    pub matrix_stride: u32,
    is_row_major: bool,
}

impl Shape {
    pub fn of(ty: u32) -> Shape {
        Shape { ty, ..Shape::default() }
    }
}

impl Emulator<'_> {
    /// Every walk over a type goes through here, so that a damaged module cannot make one endless.
    #[inline(never)]
    pub(super) fn part_type(&mut self, whole: u32, word: usize) -> Outcome<u32> {
        let part = self.graph.definition(whole).word(word);
        let (whole, node) = (self.graph.node(whole), self.graph.node(part));
        self.steps_left = self.steps_left.saturating_sub(1);
        if self.steps_left == 0 || whole.depth > MAX_DEPTH {
            return Err("the value is too large to take apart");
        }
        let is_above = node.at != 0 && node.at < whole.at || self.graph.is_address(part);
        if is_above { Ok(part) } else { Err("a part's type is not defined above") }
    }

    pub(super) fn is_struct(&self, ty: u32) -> bool {
        self.graph.definition(ty).opcode() == op::TYPE_STRUCT
    }

    #[inline(never)]
    pub(super) fn part_count(&self, ty: u32) -> Outcome<u32> {
        let it = self.graph.definition(ty);
        match it.opcode() {
            op::TYPE_STRUCT => Ok(it.words.len() as u32 - 2),
            op::TYPE_VECTOR | op::TYPE_MATRIX => Ok(it.word(3)),
            op::TYPE_ARRAY => (self.graph.constant(it.word(3)))
                .ok_or("a whole array is copied, and a specialization constant sets its length"),
            _ => Err("a value among the words is of a type that is not made of numbers"),
        }
    }

    /// The part at this index, which for a struct must be known, and its offset.
    #[inline(never)]
    pub(super) fn part(&mut self, whole: Shape, index: Amount) -> Outcome<(Shape, Amount)> {
        if self.is_struct(whole.ty) {
            return self.member(whole.ty, index.as_known().ok_or("a member's index is not known")?);
        }
        let (element, stride) = self.element(whole)?;
        Ok((element, self.product(index, stride)))
    }

    fn member(&mut self, ty: u32, index: u32) -> Outcome<(Shape, Amount)> {
        let member = self.part_type(ty, index.saturating_add(2) as usize)?;
        let stated = |decoration| self.graph.decoration(ty, index, decoration);
        if let Some(offset) = stated(decoration::OFFSET) {
            let matrix_stride = stated(decoration::MATRIX_STRIDE).unwrap_or(0);
            let is_row_major = stated(decoration::ROW_MAJOR).is_some();
            return Ok((Shape { ty: member, matrix_stride, is_row_major }, Amount::known(offset)));
        }
        let mut offset = Amount::default();
        for word in 2..index as usize + 2 {
            let earlier = self.part_type(ty, word)?;
            let (start, size) = (self.aligned(offset, earlier), self.size(Shape::of(earlier))?);
            offset = self.sum(start, size);
        }
        Ok((Shape::of(member), self.aligned(offset, member)))
    }

    fn aligned(&mut self, offset: Amount, ty: u32) -> Amount {
        self.rounded_up(offset, self.graph.node(ty).alignment.max(1).into())
    }

    /// The part of an array, a matrix or a vector, and its stride.
    #[inline(never)]
    pub(super) fn element(&mut self, whole: Shape) -> Outcome<(Shape, Amount)> {
        let element = Shape { ty: self.part_type(whole.ty, 2)?, ..whole };
        let stride = match (self.graph.definition(whole.ty).opcode(), whole.is_row_major) {
            (op::TYPE_VECTOR, false) | (op::TYPE_MATRIX, true) => {
                self.graph.number(element.ty).bytes()
            }
            (op::TYPE_VECTOR | op::TYPE_MATRIX, _) => whole.matrix_stride,
            _ => self.graph.decoration(whole.ty, WHOLE, decoration::ARRAY_STRIDE).unwrap_or(0),
        };
        if stride != 0 {
            return Ok((element, Amount::known(stride)));
        }
        let size = self.size(element)?;
        Ok((element, self.aligned(size, element.ty)))
    }

    /// In bytes, to the end of its last part.
    pub(super) fn size(&mut self, shape: Shape) -> Outcome<Amount> {
        let (it, number) = (self.graph.definition(shape.ty), self.graph.number(shape.ty));
        let count = match it.opcode() {
            _ if number.lanes == 1 => return Ok(Amount::known(number.bytes())),
            _ if self.graph.is_address(shape.ty) => return Ok(Amount::known(8)),
            op::TYPE_ARRAY => self.amount(it.word(3)),
            _ => Amount::known(self.part_count(shape.ty)?),
        };
        let last = match (it.opcode(), count.as_known()) {
            (_, Some(0)) => return Ok(count),
            (op::TYPE_STRUCT, Some(count)) => {
                let offset =
                    |&index: &u32| self.graph.decoration(shape.ty, index, decoration::OFFSET);
                (0..count).max_by_key(offset).unwrap_or(0)
            }
            (_, Some(count)) => count - 1,
            (_, None) => {
                let stride = self.element(shape)?.1;
                return Ok(self.product(count, stride));
            }
        };
        let (part, offset) = self.part(shape, Amount::known(last))?;
        let size = self.size(part)?;
        Ok(self.sum(offset, size))
    }
}
