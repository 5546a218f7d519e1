//! The verbs, which join the formats to `verify`.

#[cfg(feature = "wgsl")]
pub mod auto;
#[cfg(feature = "glsl")]
pub mod glsl;
mod input;
#[cfg(all(test, feature = "wgsl", not(target_arch = "wasm32")))]
mod nested;
#[cfg(feature = "wgsl")]
pub mod wgsl;

pub use input::Input;

use crate::error::Diagnostic;
use crate::format::{self, Lowered, spirv};
use crate::options::Options;
use crate::verify::{self, Datum, Sampling, Trial, Verification};
use alloc::vec::Vec;

/// Lowers LLVM IR text or a SPIR-V binary. A string gives a string back, and bytes give bytes.
pub fn lower<'a, I: Input + ?Sized>(
    input: &'a I,
    options: &Options,
) -> Result<Lowered<'a, I::Code>, Diagnostic> {
    input.lower(options)
}

/// Lowers the input, and measures each rule applied and each function that can run on its own.
pub fn verify(input: impl AsRef<[u8]>, options: &Options) -> Result<Verification, Diagnostic> {
    verify_with(input, options, &Sampling::default(), &mut |_| ())
}

/// As [`verify`]. `progress` hears what fraction is done, now and then.
pub fn verify_with(
    input: impl AsRef<[u8]>,
    options: &Options,
    sampling: &Sampling,
    progress: &mut dyn FnMut(f64),
) -> Result<Verification, Diagnostic> {
    verify::verify(&|request| format::observe(input.as_ref(), request), options, sampling, progress)
}

/// Runs one function of the input, as it is, with correctly rounded operations.
pub fn evaluate(
    input: impl AsRef<[u8]>,
    function: &str,
    arguments: &[Datum],
) -> Result<Datum, Diagnostic> {
    let input = input.as_ref();
    let library = match spirv::is_binary(input) {
        true => spirv::library(input)?,
        false => verify::library(&|request| format::observe(input, request))?,
    };
    verify::evaluate(library, function, arguments)
}

/// Runs one rule on each input. `report` is its place in the `rules` that [`verify`] gives.
pub fn evaluate_rule(
    input: impl AsRef<[u8]>,
    options: &Options,
    report: usize,
    inputs: &[Vec<Datum>],
) -> Result<Vec<Trial>, Diagnostic> {
    verify::evaluate_rule(&|it| format::observe(input.as_ref(), it), options, report, inputs)
}
