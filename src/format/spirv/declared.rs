//! Finds a type, a constant or a helper by what it is, so that none is declared twice.

use super::codes::Opcode;
use crate::ir::Symbols;
use alloc::{string::String, vec::Vec};

/// Interns each as a string, since another kind of map would cost 2 KB of wasm.
#[derive(Default)]
pub struct Declared {
    keys: Symbols,
    ids: Vec<u32>,
    key: String,
}

impl Declared {
    /// The id of the declaration with these operands beside its result. Zero until it is set.
    #[inline(never)]
    pub fn slot(&mut self, opcode: Opcode, operands: &[u32]) -> &mut u32 {
        self.key.clear();
        self.key.push(char::from(opcode as u8));
        for mut word in operands.iter().copied() {
            // Six bits a character; one with the seventh set ends the word.
            while word != 0 {
                self.key.push(char::from(word as u8 & 0x3F));
                word >>= 6;
            }
            self.key.push('@');
        }
        let index = self.keys.intern(&self.key).index();
        if index == self.ids.len() {
            self.ids.push(0);
        }
        &mut self.ids[index]
    }
}
