//! Readers and writers. Formats meet only in the IR.

pub mod llvm;
pub mod spirv;
#[cfg(feature = "wgsl")]
pub mod wgsl;

use crate::error::{Code, Diagnostic, Fault, Span};
use crate::{Lowered, request::Request};
use alloc::format;

/// Far above any real module, and low enough that wasm's memory holds the work.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// Just under the longest string that JavaScript engines allow.
pub const MAX_OUTPUT_BYTES: usize = 500 << 20;

/// Each warning counts lines from the top of the input, and nobody reads more.
const MAX_WARNINGS: usize = 100;

#[rustfmt::skip]
const BINARY_FORMATS: &[(&[u8], &str)] = &[
    (b"BC\xC0\xDE", "LLVM bitcode; disassemble it with llvm-dis"),
    (b"\xDE\xC0\x17\x0B", "LLVM bitcode; disassemble it with llvm-dis"),
    (b"DXBC", "a DXIL container; disassemble it with dxc -dumpbin"),
    (b"\x03\x02\x23\x07", "SPIR-V that was read as text; pass its bytes"),
    (b"\x07\x23\x02\x03", "SPIR-V that was read as text; pass its bytes"),
    (b"\xFF\xFE", "UTF-16; save it as UTF-8"),
    (b"\xFE\xFF", "UTF-16; save it as UTF-8"),
];

pub fn check_input_size(bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = format!("the input is past the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Err(Diagnostic::new(Code::Limit, message))
}

pub fn lower_text<'a>(input: &'a [u8], options: &Request) -> Result<Lowered<'a>, Diagnostic> {
    llvm::lower(as_text(input, options.filename.as_deref())?, options)
}

fn is_spirv_assembly(input: &[u8]) -> bool {
    let input = input.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(input);
    let mut lines = input.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_start);
    let first = lines.find(|line| line.first().is_some_and(|&byte| byte != b';'));
    first.is_some_and(|line| line.starts_with(b"OpCapability"))
}

/// The input as text, or an error that says what it is instead.
pub fn as_text<'a>(input: &'a [u8], filename: Option<&str>) -> Result<&'a str, Diagnostic> {
    check_input_size(input.len())?;
    let binary = BINARY_FORMATS.iter().find(|(magic, _)| input.starts_with(magic));
    let assembly = is_spirv_assembly(input).then_some("SPIR-V assembly; assemble it with spirv-as");
    if let Some(what) = binary.map(|it| it.1).or(assembly) {
        let name = crate::error::excerpt(filename.unwrap_or("the input"));
        return Err(Diagnostic::new(Code::InvalidInput, format!("{name} is {what}")));
    }
    simdutf8::basic::from_utf8(input).map_err(|_| {
        let valid = input.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let message = "the next byte is not UTF-8; save the file as UTF-8".into();
        let end = Span::new(valid.len(), valid.len());
        Fault::new(Code::InvalidInput, end, message).render(valid, filename)
    })
}

/// Lowers LLVM IR or SPIR-V for the request's observer alone.
pub fn observe(input: &[u8], request: &Request) -> Result<(), Diagnostic> {
    if spirv::is_binary(input) {
        spirv::lower(input, request).map(drop)
    } else {
        lower_text(input, request).map(drop)
    }
}
