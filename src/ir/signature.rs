//! What an operation takes and gives.

use super::{Kinds, Type};

/// The type of an operand or result, relative to the type `T` that the operation works on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    T,
    /// One lane of `T`. An operation with this result combines lanes.
    Element,
    /// As many lanes as `T`, of this element.
    Lanes(Type),
    /// As many lanes as `T`, of an element that the instruction states.
    Stated,
    /// One value for all lanes, of this type.
    Scalar(Type),
    /// A pair: `T`, and as many lanes of this element.
    With(Type),
    /// A pair of `T`.
    Twice,
    /// An integer of any width, for each lane or for all.
    Count,
    /// An `i1`, for each lane or for all.
    Condition,
}

pub struct Signature {
    /// The elements that `T` may have.
    pub kinds: Kinds,
    pub operands: &'static [Slot],
    pub result: Slot,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Has a payload in place of operands.
    Leaf,
    /// Its operands are known, but follow no fixed pattern.
    Irregular,
    /// Ends a block. Its label operands are the successors.
    Terminator,
    /// Computes a result from its operands alone.
    Pure(&'static Signature),
}

impl Slot {
    /// The slot's type for a given `T`, where that settles it.
    pub fn resolve(self, t: Type) -> Option<Type> {
        use Slot::*;
        match self {
            T => Some(t),
            Element => Some(t.element()),
            Lanes(element) => Some(t.of(element)),
            Scalar(ty) => Some(ty),
            With(second) => t.pair(second),
            Twice => t.pair(t),
            Stated | Count | Condition => None,
        }
    }
}
