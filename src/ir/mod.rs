//! The one IR that every format is read into: SSA in arenas, one function at a time.

mod builder;
mod cfg;
mod flags;
pub mod float;
mod function;
mod layout;
mod ops;
mod symbols;
mod term;
mod types;
mod validate;
mod variables;

pub use builder::Builder;
pub use cfg::Cfg;
pub use flags::{Flags, Predicate};
pub use function::{Function, Node, Value};
pub use layout::{Layout, MAX_NESTING};
pub use ops::{Op, ROUNDING_MODES, Slot};
pub use symbols::{Aggregate, Foreign, Symbol, Symbols};
pub use term::{Operand, Term};
pub use types::{Kinds, Type};
pub use validate::{check_types, validate};
pub use variables::Variable;
