//! What source languages share. Each call at risk goes to a helper, which is built in the IR,
//! lowered by the same rules as any other format's code, and printed by the language's table.

mod draft;
mod edits;
mod helpers;
mod language;
mod operation;
mod print;
mod site;
#[cfg(test)]
mod tests;
mod tools;

pub use draft::{Changes, Draft};
pub use edits::Edits;
pub use helpers::Helpers;
pub use language::{LanguageTable, Scalar, Spelling, Syntax};
pub use operation::{Constant, Operand, Operation, SourceType};
pub use site::{Rewriter, Site, prefix};
pub use tools::Tools;
