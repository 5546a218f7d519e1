//! Puts the output together: each section of the input, and what was added to it.

use super::{Writer, push};
use crate::error::{Fault, Span};
use crate::format::spirv::codes::*;
use crate::format::spirv::module::{
    BOUND_WORD, HEADER_WORDS, LOWERED_NAME, MAX_BOUND, Marks, instructions, too_many_ids,
};
use alloc::vec::Vec;

#[inline(never)]
pub fn push_named(out: &mut Vec<u32>, opcode: Opcode, head: &[u32], name: &[u8]) {
    let mut words = alloc::vec![0; name.len() / 4 + 1];
    for (index, &byte) in name.iter().enumerate() {
        words[index / 4] |= u32::from(byte) << (index % 4 * 8);
    }
    push(out, opcode, head, &words);
}

impl Writer<'_> {
    pub fn check_bound(&self) -> Result<(), Fault<Span>> {
        if self.bound > MAX_BOUND { Err(too_many_ids()) } else { Ok(()) }
    }

    /// `None` if nothing has changed. `sheds_trinary` drops the extension if it is left unused.
    pub fn finish(mut self, sheds_trinary: bool) -> Option<Vec<u32>> {
        let module = &mut self.module;
        let mentions_trinary = module.has_trinary_extension || module.trinary != 0;
        let drops_trinary = sheds_trinary && mentions_trinary && module.trinary_uses == 0;
        if self.code.is_empty()
            && self.shared.is_empty()
            && self.marked.is_empty()
            && !drops_trinary
        {
            return None;
        }
        if drops_trinary && module.trinary != 0 {
            module.mark(module.trinary, Marks::REMOVED);
        }
        let words = module.words;
        let mut out = self.preamble(drops_trinary);
        let functions = self.module.functions_start();
        let functions_end = self.module.functions.last().map_or(words.len(), |last| last.end);
        let sections = [
            &self.decorations[..],
            &words[self.module.preamble_end..functions],
            &self.globals,
            &self.code,
            &words[self.copied..functions_end],
            &self.shared,
            &self.identities,
            // Graphs come after all functions.
            &words[functions_end..],
        ];
        out.reserve(sections.iter().map(|section| section.len()).sum());
        sections.iter().for_each(|section| out.extend_from_slice(section));
        Some(out)
    }

    fn preamble(&self, drops_trinary: bool) -> Vec<u32> {
        let module = &self.module;
        let mut out = module.words[..HEADER_WORDS].to_vec();
        out[BOUND_WORD] = self.bound;
        let mut adds_extension = module.trinary_uses > 0 && !module.has_trinary_extension;
        let mut marks = Vec::new();
        self.marked.iter().for_each(|&id| push_named(&mut marks, NAME, &[id], LOWERED_NAME));
        for it in instructions(module.words, HEADER_WORDS..module.preamble_end) {
            let opcode = it.opcode();
            // Ahead of the input's names, since tools show the last name that an id is given.
            if matches!(opcode, NAME | 6 | DECORATE..=75 | MODULE_PROCESSED | DECORATE_ID..) {
                out.append(&mut marks);
            }
            if opcode != CAPABILITY && core::mem::take(&mut adds_extension) {
                push_named(&mut out, EXTENSION, &[], TRINARY_NAME);
            }
            if opcode == MEMORY_MODEL {
                let sets = [(module.glsl, GLSL_NAME), (module.trinary, TRINARY_NAME)];
                for ((had, name), id) in sets.into_iter().zip(self.imported) {
                    if id != had {
                        push_named(&mut out, EXT_INST_IMPORT, &[id], name);
                    }
                }
            }
            let target = module.id(it.word(1)).marks;
            let is_dropped = match opcode {
                EXTENSION => drops_trinary && it.string(1) == TRINARY_NAME,
                DECORATE if it.word(2) == FP_ROUNDING_MODE => target.contains(Marks::UNROUNDED),
                EXT_INST_IMPORT | NAME | DECORATE | DECORATE_ID | DECORATE_STRING => {
                    target.contains(Marks::REMOVED)
                }
                _ => false,
            };
            if !is_dropped {
                out.extend_from_slice(it.words);
            }
        }
        out.append(&mut marks);
        out
    }
}
