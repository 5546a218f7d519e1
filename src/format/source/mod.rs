//! What source languages share. Each call at risk goes to a helper, which is built in the IR,
//! lowered by the same rules as any other format's code, and printed by the language's table.

#![cfg_attr(not(feature = "wgsl"), allow(dead_code, reason = "some of it serves only WGSL"))]

mod draft;
mod edits;
mod helpers;
mod language;
mod operation;
mod options;
mod print;
mod site;
#[cfg(test)]
mod tests;
mod tools;
mod trace;

pub use draft::{Changes, Draft};
pub use edits::Edits;
#[cfg(feature = "glsl")]
pub use edits::newline_of;
pub use helpers::Helpers;
pub use language::{LanguageTable, Scalar, Spelling, Syntax};
pub use operation::{Constant, Operand, Operation, SourceType};
pub use options::with_target;
pub use site::{Rewriter, Site, prefix};
pub use tools::Tools;
