//! Tells which format an input is in, and names the files that get passed by mistake.

use super::{signs::has_sign, spirv};
use crate::error::{Code, Diagnostic};
use crate::ir::Language;
use alloc::format;

/// A language that text may be in.
#[derive(Clone, Copy)]
pub struct Suspect {
    /// As [`has_sign`] takes them.
    signs: &'static [&'static str],
    /// Its name, and what to do with such a file.
    advice: &'static str,
}

#[rustfmt::skip]
pub const LLVM: Suspect = Suspect {
    signs: &[
        "^ define", "^ declare", "^ target triple", "^ target datalayout", "^ source_filename",
        "^ @ * =", "^ @ * .",
    ],
    advice: "LLVM IR; use 'lowerkit', or name the file .ll",
};

#[rustfmt::skip]
pub const WGSL: Suspect = Suspect {
    signs: &[
        "^ fn", "fn * (", "var <", "var * :", "const * =", "const * :", "override * =",
        "override * :", "alias * =", "struct * { * :", "struct * { @", "^ enable", "^ requires",
        "^ const_assert", "^ diagnostic (", "^ @ vertex", "^ @ fragment", "^ @ compute",
        // From files that are parts of a shader: WESL's, and those for naga_oil.
        "^ import * : :", "^ import {", "^ # import", "^ # define_import_path",
    ],
    advice: "WGSL; use 'lowerkit/wgsl', or name the file .wgsl",
};

#[rustfmt::skip]
const GLSL: Suspect = Suspect {
    signs: &[
        "^ # version", "^ layout (", "^ precision", "^ vec2 *", "^ vec3 *", "^ vec4 *", "^ gl_*",
        "^ varying", "^ attribute *", "^ void mainImage", "^ uniform vec*", "^ uniform sampler*",
    ],
    advice: "GLSL; use 'lowerkit/glsl', or name the file .glsl",
};

/// The surest come first.
#[rustfmt::skip]
const SUSPECTS: [Suspect; 6] = [
    LLVM,
    WGSL,
    Suspect { signs: &["^ OpCapability"], advice: "SPIR-V assembly; assemble it with spirv-as" },
    GLSL,
    Suspect {
        signs: &["^ [ numthreads", "^ cbuffer", "^ Texture*", "^ RW*", "^ float2*", "^ float3*", "^ float4*"],
        advice: "HLSL source; compile it with dxc",
    },
    Suspect {
        signs: &["^ void", "^ float", "^ uniform"],
        advice: "HLSL or GLSL source; compile HLSL with dxc, or name the file .glsl",
    },
];

/// Nothing past these tells the format.
pub const SEARCHED_BYTES: usize = 1 << 20;

/// The format to read an input as: SPIR-V by its first word, and text by its file's extension or
/// else by what it declares. Text with no sign of WGSL or GLSL is for the LLVM reader to take or explain.
pub fn identify(input: &[u8], filename: &str) -> Result<Language, Diagnostic> {
    if spirv::is_binary(input) {
        return Ok(Language::Spirv);
    }
    refuse_binary(input)?;
    let extension = filename.rsplit_once('.').unwrap_or_default().1.to_ascii_lowercase();
    Ok(match extension.as_str() {
        "wgsl" | "wesl" => Language::Wgsl,
        "glsl" | "vert" | "frag" | "vs" | "fs" | "vsh" | "fsh" | "comp" => Language::Glsl,
        "ll" | "spv" => Language::Llvm,
        _ if LLVM.fits(input) => Language::Llvm,
        _ if WGSL.fits(input) => Language::Wgsl,
        _ if GLSL.fits(input) => Language::Glsl,
        _ => Language::Llvm,
    })
}

/// Text with no sign of any language may be a few lines of GLSL.
#[cfg(feature = "glsl")]
pub fn refuse_other_than_glsl(input: &[u8]) -> Result<(), Diagnostic> {
    if GLSL.fits(input) {
        return Ok(());
    }
    let mut suspects = SUSPECTS[..SUSPECTS.len() - 1].iter();
    suspects.find(|it| it.fits(input)).map_or(Ok(()), |it| Err(refusal(it.advice)))
}

impl Suspect {
    fn fits(self, text: &[u8]) -> bool {
        has_sign(text.get(..SEARCHED_BYTES).unwrap_or(text), self.signs)
    }
}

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

/// For text that did not parse. Its error stands if it has any sign of the `expected` language.
#[cold]
pub fn explain(error: Diagnostic, input: &[u8], expected: Suspect) -> Diagnostic {
    if !matches!(error.code, Code::Syntax | Code::Limit) || expected.fits(input) {
        return error;
    }
    SUSPECTS.iter().find(|it| it.fits(input)).map_or(error, |it| refusal(it.advice))
}
