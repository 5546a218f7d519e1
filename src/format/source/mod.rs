//! What source languages share. Each call at risk goes to a helper, which is built in the IR,
//! lowered by the same rules as any other format's code, and printed by the language's table.

mod helpers;
mod language;
mod operation;
mod print;
#[cfg(test)]
mod tests;

pub use helpers::Helpers;
pub use language::{LanguageTable, Scalar, Spelling, Syntax};
pub use operation::{Operand, Operation, SourceType};
