//! Gives each rewrite its instructions in the output, and its shared functions. A replacement ends
//! in the id that it replaces, and every id that we add is past the input's bound.

use super::codes::{FUNCTION, FUNCTION_CALL, FUNCTION_END};
use super::module::{BOUND_WORD, HEADER_WORDS, Instruction, instructions};
use super::retype::Operands;
use crate::collections::{Dictionary, Span};
use crate::format::Record;
use crate::format::trace::Helpers;

pub fn follow(records: &mut [Record], input: &[u32], output: &[u32]) {
    let (bound, mut helpers) = (input[BOUND_WORD], Helpers::default());
    let mut replacements: Dictionary<Span> = Dictionary::default();
    let (mut start, mut function) = (0, None);
    for it in instructions(output, HEADER_WORDS..output.len()) {
        match (it.opcode(), function) {
            (FUNCTION, _) if it.word(2) >= bound => function = Some(it),
            (FUNCTION_END, Some(head)) => {
                helpers.define(&head.word(2).to_le_bytes(), Span::new(4 * head.at, 4 * it.end()));
                function = None;
            }
            (FUNCTION_CALL, _) => helpers.mention(&it.word(3).to_le_bytes(), 4 * it.at),
            _ => {}
        }
        let id = value_of(it);
        if id < bound {
            replacements.entry(u64::from(id), || Span::new(4 * start, 4 * it.end()));
            start = it.end();
        }
    }
    for Record { span, trail, .. } in records.iter_mut().filter(|it| !it.span.is_empty()) {
        let id = value_of(Instruction::new(input, span.start as usize / 4));
        trail.spans.extend(replacements.get(u64::from(id)).filter(|_| id != 0));
        helpers.follow(&mut trail.spans);
    }
}

/// The id of the value that the instruction gives, or zero.
fn value_of(it: Instruction) -> u32 {
    if Operands::of(it.opcode()).is_some_and(|it| it.results == 2) { it.word(2) } else { 0 }
}
