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
#![forbid(unsafe_code)]

extern crate alloc;

mod api;
#[cfg(feature = "wasm")]
#[doc(hidden)]
pub mod bindings;
mod builder;
mod collections;
mod error;
mod format;
mod interpret;
mod ir;
mod options;
mod pass;
mod rules;
mod target;
mod verify;

#[cfg(feature = "wgsl")]
#[doc(hidden)]
pub use api::auto;
#[cfg(feature = "glsl")]
pub use api::glsl;
#[cfg(feature = "wgsl")]
pub use api::wgsl;
pub use api::{Input, evaluate, evaluate_rule, lower, verify, verify_with};
pub use error::{Code, Diagnostic, Place, Source};
pub use format::identify::identify;
pub use format::trace::Trace;
pub use format::{Lowered, Rewrite};
pub use ir::Language;
pub use options::{Accuracy, Feature, Options, Pass, Target};
pub use rules::{Bound, Rank};
pub use verify::catalog::{RuleInfo, rules};
pub use verify::{
    Curve, Datum, FunctionReport, Measure, NumberType, Outcome, RuleReport, Sampling, Tally, Trial,
    Verification, Witness,
};
