//! Lowers the shader math that a GPU target lacks or gets wrong.
//!
//! ```
//! use lowerkit::{Options, Target, lower};
//!
//! let shader = "
//! define float @angle(float %y, float %x) {
//!   %a = call float @llvm.atan2.f32(float %y, float %x)
//!   ret float %a
//! }";
//! let lowered = lower(shader, &Options { target: Some(Target::Dxil), ..Options::default() })?;
//! assert!(lowered.code.contains("@dx.op.tertiary.f32(i32 46,"));
//! assert_eq!(lowered.rewrites().next().map(|it| it.operation), Some("atan2"));
//! # Ok::<(), lowerkit::Diagnostic>(())
//! ```

#![no_std]

extern crate alloc;

#[cfg(feature = "wasm")]
mod bindings;
mod catalog;
mod collections;
mod error;
mod format;
mod frame;
mod input;
mod interpret;
mod ir;
mod lowered;
mod options;
mod pass;
mod request;
mod rules;
mod sample;
mod target;
mod verify;

pub use catalog::{RuleInfo, rules};
pub use error::{Code, Diagnostic, Place};
#[cfg(feature = "wgsl")]
pub use format::wgsl;
pub use input::Input;
pub use lowered::{Lowered, Rewrite};
pub use options::{Accuracy, Feature, Options, Pass, Target};
pub use rules::Bound;
pub use verify::{
    Curve, Datum, FunctionReport, Measure, RuleReport, Sampling, Tally, Verification, Witness,
};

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
    verify::evaluate(&|request| format::observe(input.as_ref(), request), function, arguments)
}
