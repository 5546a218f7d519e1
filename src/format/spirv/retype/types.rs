//! Declares the input's types with small types widened, and those of 64 bits carried in words.
//!
//! An array, a struct or a pointer keeps its id. Any other type may be declared only once, so it
//! gives way to the one that takes its place.

use super::address::PAIR;
use super::grammar::{class, op};
use super::graph::Traits;
use super::variables::is_buffer;
use super::{Emulator, Outcome};
use crate::format::spirv::module::Instruction;

impl Emulator<'_> {
    pub(super) fn declaration(&mut self, it: Instruction) -> Outcome {
        let (opcode, id, mut operands) = (it.opcode(), it.word(1), it.words[2..].to_vec());
        let types = match opcode {
            op::TYPE_BOOL..=op::TYPE_FLOAT => 0..0,
            op::TYPE_STRUCT | op::TYPE_FUNCTION => 0..operands.len(),
            op::TYPE_POINTER => 1..2,
            _ => 0..1,
        };
        let pointee = self.graph.pointer(id).filter(|it| self.graph.is_reshaped(it.1));
        let is_only_in_memory = self.graph.is_reshaped(id) && self.graph.has(id, Traits::UNSIZED);
        if is_only_in_memory || pointee.is_some_and(|it| is_buffer(it.0)) {
            self.graph.mark(id, Traits::REMOVED);
            return Ok(());
        }
        for ty in operands.get_mut(types).unwrap_or_default() {
            *ty = match pointee {
                Some((class::PHYSICAL_STORAGE_BUFFER, _)) => self.addressed_words(),
                Some((class::INPUT | class::OUTPUT, ty)) => self.staged_type(ty)?,
                _ if self.graph.has(self.wide(*ty), Traits::REMOVED) => return Err(super::ESCAPES),
                _ => self.wide(*ty),
            };
        }
        let is_split = self.graph.has(id, Traits::SPLIT);
        match (opcode, &mut operands[..]) {
            (op::TYPE_INT | op::TYPE_FLOAT, [width, ..]) if self.graph.is_changed(id) => {
                *width = 32
            }
            (op::TYPE_ARRAY, [_, length]) => *length = self.index(*length),
            _ => {}
        }
        let is_unique = matches!(opcode, op::TYPE_BOOL..=op::TYPE_MATRIX | op::TYPE_FUNCTION);
        if is_unique && operands != it.words[2..] {
            self.graph.node_mut(id).wide = match (opcode, &operands[..]) {
                (op::TYPE_INT | op::TYPE_FLOAT, _) if is_split => self.ty(PAIR),
                (_, &[element, count]) if is_split => self.array_of(element, count),
                _ => self.declare(opcode, &operands),
            };
            self.graph.mark(id, Traits::REMOVED);
        } else if !self.graph.has(id, Traits::WRITTEN) {
            self.put(opcode, &[id], &operands);
            self.graph.mark(id, Traits::WRITTEN);
        }
        Ok(())
    }
}
