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
mod ir;
mod lowered;
mod options;
mod pass;
mod rules;
mod target;

pub use catalog::{RuleInfo, rules};
pub use error::{Code, Diagnostic, Place};
pub use lowered::{Lowered, Rewrite};
pub use options::{Accuracy, Feature, Options, Pass, Target};
pub use rules::Bound;

/// Lowers a module of LLVM IR text, given as a string or as its UTF-8 bytes.
pub fn lower<'a>(
    input: &'a (impl AsRef<[u8]> + ?Sized),
    options: &Options,
) -> Result<Lowered<'a>, Diagnostic> {
    format::llvm::lower(format::as_text(input.as_ref(), options.filename.as_deref())?, options)
}
