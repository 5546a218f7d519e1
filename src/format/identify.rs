//! Names the files that get passed by mistake.

use crate::error::{Code, Diagnostic};
use alloc::format;

/// How lines of a language begin, and what to say of it. The surest signs come first.
#[rustfmt::skip]
const LANGUAGES: [(&[u8], &str); 6] = [
    (b"define |declare |target |source_filename", "LLVM IR; use 'lowerkit', or name the file .ll"),
    (b"fn |var<|enable |@vertex|@fragment|@compute|@group(", "WGSL; use 'lowerkit/wgsl', or name the file .wgsl"),
    (b"OpCapability", "SPIR-V assembly; assemble it with spirv-as"),
    (b"#version|layout(|layout (|precision |vec2 |vec3 |vec4 |gl_", "GLSL source; compile it with glslang"),
    (b"[numthreads|cbuffer |Texture|RW|float2|float3|float4", "HLSL source; compile it with dxc"),
    (b"void |float |uniform ", "HLSL or GLSL source; compile it with dxc or glslang"),
];

/// Indices in [`LANGUAGES`].
pub const LLVM: usize = 0;
#[cfg(feature = "wgsl")]
pub const WGSL: usize = 1;

const SEARCHED_BYTES: usize = 1 << 20;

#[inline(never)]
fn refusal(what: &str) -> Diagnostic {
    Diagnostic::new(Code::InvalidInput, format!("the input is {what}"))
}

/// No text that we read begins as these do. Decoded as UTF-8, their high bytes are EF BF BD.
pub fn refuse_binary(input: &[u8]) -> Result<(), Diagnostic> {
    Err(refusal(match input {
        [b'B', b'C', 0xC0 | 0xEF, ..]
        | [0xDE, 0xC0, 0x17, 0x0B, ..]
        | [0xEF, 0xBF, _, _, _, _, 0x17, 0x0B, ..] => "LLVM bitcode; disassemble it with llvm-dis",
        [b'D', b'X', b'B', b'C', ..] => "a DXIL container; disassemble it with dxc -dumpbin",
        [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] => "SPIR-V; pass its bytes to 'lowerkit'",
        [0xFF, 0xFE, ..]
        | [0xFE, 0xFF, ..]
        | [0xEF, 0xBF, _, _, _, _, 0, _, ..]
        | [0xEF, 0xBF, _, _, _, _, _, 0, ..]
        | [1..=127, 0, _, 0, ..]
        | [0, 1..=127, 0, _, ..] => "UTF-16; save it as UTF-8",
        _ => return Ok(()),
    }))
}

/// For text that did not parse. Its error stands if any line is of the `expected` language.
#[cold]
pub fn explain(error: Diagnostic, input: &[u8], expected: usize) -> Diagnostic {
    let head = input.get(..SEARCHED_BYTES).unwrap_or(input);
    if !matches!(error.code, Code::Syntax | Code::Limit) || has_line(head, LANGUAGES[expected].0) {
        return error;
    }
    LANGUAGES.iter().find(|it| has_line(head, it.0)).map_or(error, |it| refusal(it.1))
}

#[inline(never)]
fn has_line(text: &[u8], signs: &[u8]) -> bool {
    let mut is_first = true;
    for (at, &byte) in text.iter().enumerate() {
        // Blanks, and a byte order mark.
        if byte <= b' ' || !byte.is_ascii() {
            is_first |= byte == b'\n';
        } else if core::mem::take(&mut is_first)
            && signs.split(|&byte| byte == b'|').any(|sign| text[at..].starts_with(sign))
        {
            return true;
        }
    }
    false
}
