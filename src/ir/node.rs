//! A node: one parameter, constant, label or instruction, in 16 bytes.

use super::{Flags, Op, Symbol, Type};
use core::ops::Range;

#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Node {
    /// A leaf's payload, or the start and count of the operands.
    data: [u8; 7],
    /// A predicate, alignment or index: see [`Op`]. An [`Op::Const`] has none, and keeps the last
    /// of its eight bytes here.
    pub imm: u8,
    pub op: Op,
    pub flags: Flags,
    pub ty: Type,
}

const _: () = assert!(size_of::<Node>() == 16);

/// Enough for a place in the largest input, and so for anything that the input has to spell.
const HALF_BITS: u32 = 28;

impl Node {
    pub fn new(op: Op, ty: Type) -> Node {
        Node::leaf(op, ty, 0)
    }

    /// The payload is a constant's bits, or a symbol.
    pub fn leaf(op: Op, ty: Type, payload: u64) -> Node {
        let [data @ .., imm] = payload.to_le_bytes();
        Node { data, imm, op, flags: Flags::empty(), ty }
    }

    /// The same node, with two numbers as its payload.
    pub fn with_halves(self, [low, high]: [usize; 2]) -> Node {
        debug_assert!((low | high) >> HALF_BITS == 0);
        let payload =
            low as u64 | (high as u64) << HALF_BITS | u64::from(self.imm) << (2 * HALF_BITS);
        Node::leaf(self.op, self.ty, payload).with_flags(self.flags)
    }

    pub fn with_imm(self, imm: u8) -> Node {
        Node { imm, ..self }
    }

    pub fn with_flags(self, flags: Flags) -> Node {
        Node { flags, ..self }
    }

    pub fn with_type(self, ty: Type) -> Node {
        Node { ty, ..self }
    }

    pub fn payload(&self) -> u64 {
        let mut bytes = [self.imm; 8];
        bytes[..7].copy_from_slice(&self.data);
        u64::from_le_bytes(bytes)
    }

    pub fn halves(&self) -> [usize; 2] {
        let half = |bits: u64| bits as usize & ((1 << HALF_BITS) - 1);
        [half(self.payload()), half(self.payload() >> HALF_BITS)]
    }

    pub fn symbol(&self) -> Symbol {
        Symbol::new(self.halves()[0])
    }

    /// Where the operands lie in the function's pool.
    #[inline]
    pub fn operand_range(&self) -> Range<usize> {
        let [start, count] = self.halves();
        if self.op.is_leaf() { 0..0 } else { start..start + count }
    }
}
