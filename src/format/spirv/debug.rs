//! Reads the source's lines from `OpLine`, and from NonSemantic.Shader.DebugInfo.

use super::codes::*;
use super::module::{HEADER_WORDS, Instruction};
use crate::collections::Dictionary;
use crate::error::Sources;
use alloc::string::String;

/// A version follows.
const SET_NAME: &[u8] = b"NonSemantic.Shader.DebugInfo.";
const DEBUG_SOURCE: u32 = 35;
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

const NOWHERE: [u32; 3] = [0; 3];

/// It places errors too, so it reads any words for as long as they are whole instructions.
pub fn sources(words: &[u32]) -> Sources {
    let (mut sources, mut set, mut at) = (Sources::default(), 0, HEADER_WORDS);
    // By id: a constant's value, or the place of a string among the files.
    let mut numbers = Dictionary::<usize>::default();
    // Each kind has its own instruction to end it.
    let (mut plain, mut rich) = (NOWHERE, NOWHERE);
    while words.get(at).is_some_and(|&it| (1..=words.len() - at).contains(&(it as usize >> 16))) {
        let it = Instruction::new(words, at);
        let number = |index| numbers.get(u64::from(it.word(index))).map_or(!0, |&it| it as u32);
        let mut defined = None;
        match it.opcode() {
            EXT_INST_IMPORT if it.string(2).starts_with(SET_NAME) => set = it.word(1),
            STRING => {
                defined = Some((it.word(1), sources.files.len() as u32));
                sources.files.push(String::from_utf8_lossy(&it.string(2)).into());
            }
            // Strings come first, and without one there is no file to name.
            FUNCTION if sources.files.is_empty() => break,
            CONSTANT if set != 0 => defined = Some((it.word(2), it.word(3))),
            LINE => plain = [number(1), it.word(2), it.word(3)],
            NO_LINE => plain = NOWHERE,
            EXT_INST if it.word(3) == set => match it.word(4) {
                DEBUG_SOURCE => defined = Some((it.word(2), number(5))),
                DEBUG_LINE => rich = [number(5), number(6), number(8)],
                DEBUG_NO_LINE => rich = NOWHERE,
                _ => {}
            },
            _ => {}
        }
        if let Some((id, number)) = defined {
            numbers.entry(u64::from(id), || number as usize);
        }
        let current = if rich == NOWHERE { plain } else { rich };
        if sources.changes.last().map_or(NOWHERE, |last| last.1) != current {
            sources.changes.push((4 * at as u32, current));
        }
        if ends_block(it.opcode()) {
            (plain, rich) = (NOWHERE, NOWHERE);
        }
        at = it.end();
    }
    sources.changes.push((4 * at as u32, NOWHERE));
    sources
}

fn ends_block(opcode: Opcode) -> bool {
    // OpTerminateInvocation, OpIgnoreIntersectionKHR, OpTerminateRayKHR and OpEmitMeshTasksEXT.
    matches!(opcode, BRANCH..=255 | FUNCTION_END | 4416 | 4448 | 4449 | 5294)
}
