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
//! assert!(lowered.code.contains("@dx.op.unary.f32(i32 17,"));
//! assert_eq!(lowered.rewrites().next().map(|it| it.operation), Some("atan2"));
//! # Ok::<(), lowerkit::Diagnostic>(())
//! ```

#![no_std]

extern crate alloc;

#[cfg(feature = "wasm")]
mod bindings;
mod catalog;
mod error;
mod format;
mod frame;
mod input;
mod ir;
mod lowered;
mod options;
mod pass;
mod rules;
mod target;

pub use catalog::{RuleInfo, rules};
pub use error::{Code, Diagnostic, Place};
#[cfg(feature = "wgsl")]
pub use format::wgsl;
pub use input::Input;
pub use lowered::{Lowered, Rewrite};
pub use options::{Accuracy, Feature, Options, Pass, Target};
pub use rules::Bound;

/// Lowers LLVM IR text or a SPIR-V binary. A string gives a string back, and bytes give bytes.
pub fn lower<'a, I: Input + ?Sized>(
    input: &'a I,
    options: &Options,
) -> Result<Lowered<'a, I::Code>, Diagnostic> {
    input.lower(options)
}
