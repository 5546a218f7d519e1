//! Readers and writers. Formats meet only in the IR.

#[cfg(feature = "glsl")]
pub mod glsl;
pub mod identify;
pub mod llvm;
mod lowered;
mod request;
mod signs;
#[cfg(feature = "source")]
pub(crate) mod source;
pub mod spirv;
pub mod trace;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub(crate) use lowered::Record;
pub use lowered::{Lowered, Rewrite};
pub use request::{Request, Wanted};

use crate::error::{Code, Diagnostic, Fault, Lines, Locator, Span};
use crate::options::{Options, Target};
use alloc::{format, vec::Vec};

/// Far above any real module, and low enough that wasm's memory holds the work.
pub const MAX_INPUT_BYTES: usize = 256 << 20;

/// Just under the longest string that JavaScript engines allow.
pub const MAX_OUTPUT_BYTES: usize = 500 << 20;

/// Each warning counts lines from the top of the input, and nobody reads more.
const MAX_WARNINGS: usize = 100;

/// Begins a comment that exempts an operation from lowering. Our own output has it where a rule
/// takes the target's version on purpose, so that lowering twice changes nothing.
const KEEP: &str = "lowerkit-keep";

pub fn check_input_size(bytes: usize) -> Result<(), Diagnostic> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = format!("the input is past the limit of {} MiB", MAX_INPUT_BYTES >> 20);
    Err(Diagnostic::new(Code::Limit, message))
}

pub fn lower_text<'a>(input: &'a [u8], options: &Request) -> Result<Lowered<'a>, Diagnostic> {
    if input.is_empty() && is_meant_for_spirv(options) {
        let message = "the input is empty, and a SPIR-V binary is not".into();
        return Err(Fault::new(Code::Syntax, Span::default(), message)
            .at_word(options.filename.as_deref(), &Default::default()));
    }
    llvm::lower(as_text(input, Lines::LineFeed, options.filename.as_deref())?, options)
        .map_err(|error| identify::explain(error, input, identify::LLVM))
}

/// An empty file is valid LLVM IR, and is also what a shader compiler leaves when it fails.
fn is_meant_for_spirv(options: &Options) -> bool {
    let name = options.filename.as_deref().unwrap_or_default().to_ascii_lowercase();
    name.ends_with(".spv") || matches!(options.target, Some(Target::Vulkan | Target::WebGpu))
}

/// The input as text, or an error that says what it is instead.
pub fn as_text<'a>(
    input: &'a [u8],
    lines: Lines,
    filename: Option<&str>,
) -> Result<&'a str, Diagnostic> {
    check_input_size(input.len())?;
    identify::refuse_binary(input)?;
    simdutf8::basic::from_utf8(input).map_err(|_| {
        let length = str::from_utf8(input).err().map_or(0, |error| error.valid_up_to());
        let valid = str::from_utf8(&input[..length]).unwrap_or_default();
        let message = "the next byte is not UTF-8; save the file as UTF-8".into();
        Fault::new(Code::InvalidInput, Span::new(length, length), message)
            .render_by(&mut Locator::new(valid, lines), filename)
    })
}

/// Lowers LLVM IR or SPIR-V for the request's observer alone, and gives the warnings.
pub fn observe(input: &[u8], request: &Request) -> Result<Vec<Diagnostic>, Diagnostic> {
    if spirv::is_binary(input) {
        spirv::lower(input, request).map(|it| it.warnings)
    } else {
        lower_text(input, request).map(|it| it.warnings)
    }
}
