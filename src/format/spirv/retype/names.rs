//! The names of the instructions that compute, for rewrites and errors.

use super::grammar::{NAMED, NAMES, op};
use crate::format::spirv::module::{Instruction, Module};

/// Added to the number of an instruction of GLSL.std.450.
const EXTENDED: u16 = 0x8000;

/// What [`name_of`] knows the instruction by.
pub fn code_of(module: &Module, it: Instruction) -> u16 {
    match it.opcode() {
        op::EXT_INST if it.word(3) == module.glsl => EXTENDED | it.word(4) as u16,
        opcode => opcode,
    }
}

#[inline(never)]
pub fn name_of(code: u16) -> Option<&'static str> {
    NAMES.split_ascii_whitespace().nth(NAMED.binary_search(&code).ok()?)
}
