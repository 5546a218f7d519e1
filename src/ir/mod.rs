//! The one IR that every format is read into: SSA in arenas, one function at a time.

mod attributes;
mod cfg;
mod flags;
pub mod float;
mod function;
mod layout;
mod names;
mod node;
mod ops;
mod range;
mod signature;
mod structure;
mod symbols;
mod types;
mod validate;
mod variables;

pub use cfg::Cfg;
pub use flags::{Flags, Predicate};
pub use function::{Function, Role, SHARED_PREFIX, Value};
pub use layout::{Layout, MAX_NESTING};
pub use names::Language;
pub use node::Node;
pub use ops::{Op, ROUNDING_MODES};
pub use range::{Definition, Definitions, Range, Ranges};
pub use signature::Slot;
pub use structure::Statement;
pub use symbols::{Aggregate, Foreign, Symbol, Symbols};
pub use types::{Kinds, Type};
pub use validate::{check_types, validate};
pub use variables::Variable;

/// A fault at an instruction, unless another kind of place is named.
pub type Fault<At = Value> = crate::error::Fault<At>;
