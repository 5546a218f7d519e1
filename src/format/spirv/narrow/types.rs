//! Declares the input's types with small types widened.
//!
//! An array, a struct or a pointer keeps its id. Any other type may be declared only once, so it
//! gives way to the wide one.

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
        let pointee = self.graph.pointer(id).filter(|it| self.graph.is_small(it.1));
        let is_only_in_memory = self.graph.is_small(id) && self.graph.has(id, Traits::UNSIZED);
        if is_only_in_memory || pointee.is_some_and(|it| is_buffer(it.0)) {
            self.graph.mark(id, Traits::REMOVED);
            return Ok(());
        }
        for ty in operands.get_mut(types).unwrap_or_default() {
            *ty = match pointee {
                Some((class::PHYSICAL_STORAGE_BUFFER, _)) => self.addressed_words(),
                _ if self.graph.has(self.wide(*ty), Traits::REMOVED) => return Err(super::ESCAPES),
                _ => self.wide(*ty),
            };
        }
        if matches!(opcode, op::TYPE_INT | op::TYPE_FLOAT) && self.graph.is_small(id) {
            operands[0] = 32;
        }
        let is_unique = matches!(opcode, op::TYPE_BOOL..=op::TYPE_MATRIX | op::TYPE_FUNCTION);
        if is_unique && operands != it.words[2..] {
            self.graph.node_mut(id).wide = self.declare(opcode, &operands);
            self.graph.mark(id, Traits::REMOVED);
        } else if !self.graph.has(id, Traits::WRITTEN) {
            self.put(opcode, &[id], &operands);
            self.graph.mark(id, Traits::WRITTEN);
        }
        Ok(())
    }
}
