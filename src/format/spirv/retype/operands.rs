//! Which of an instruction's words are ids, by the grammar.

use super::grammar::{RUN_SHAPES, RUN_STARTS};
use crate::format::spirv::codes::Opcode;

/// What an instruction does with its operands.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It may depend on their widths in any way.
    Other,
    /// It passes them on as they are.
    Moves,
    Computes,
}

#[derive(Clone, Copy)]
pub struct Operands {
    /// None, an id, or a type and an id.
    pub results: usize,
    pub role: Role,
    /// The word of the first operand that is not an id.
    literal: usize,
    ids_follow: bool,
}

impl Operands {
    /// `None` for an instruction that is newer than the grammar.
    #[inline(never)]
    pub fn of(opcode: Opcode) -> Option<Operands> {
        const ALL_IDS: usize = 7;
        let shape = usize::from(RUN_SHAPES[RUN_STARTS.partition_point(|&it| it <= opcode) - 1]);
        let (results, leading_ids) = (shape & 3, shape >> 2 & 7);
        let role = *[Role::Other, Role::Moves, Role::Computes].get(shape >> 6)?;
        let literal = if leading_ids == ALL_IDS { usize::MAX } else { 1 + results + leading_ids };
        Some(Operands { results, role, literal, ids_follow: shape & 32 != 0 })
    }

    /// For an unknown instruction, any of whose words may be an id.
    pub fn guessed(has_result: bool) -> Operands {
        let results = if has_result { 2 } else { 0 };
        Operands { results, role: Role::Other, literal: usize::MAX, ids_follow: false }
    }

    /// Whether the word at this index is an id that the instruction uses, its result's type aside.
    pub fn is_id(self, index: usize) -> bool {
        index > self.results && (index < self.literal || index > self.literal && self.ids_follow)
    }
}
