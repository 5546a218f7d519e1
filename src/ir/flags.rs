//! An instruction's flags, and the predicates of comparisons.

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Flags: u16 {
        const REASSOC = 1;
        const NNAN = 1 << 1;
        const NINF = 1 << 2;
        const NSZ = 1 << 3;
        const ARCP = 1 << 4;
        const CONTRACT = 1 << 5;
        const AFN = 1 << 6;
        const FAST = (1 << 7) - 1;

        const NUW = 1 << 7;
        const NSW = 1 << 8;
        /// On floats, for SPIR-V: the driver may not fuse or regroup it, or its replacement.
        const EXACT = 1 << 9;
        const DISJOINT = 1 << 10;
        const NNEG = 1 << 11;
        const SAMESIGN = 1 << 12;

        /// A rule or a comment asked for the target's own operation, unreliable or not. A load or
        /// a store is of a whole word, where its origin's bytes may be only some of those.
        const PRIMITIVE = 1 << 13;
        /// Written as the target's own call (`dx.op`) instead of an intrinsic, or as part of a min3.
        const SELECTED = 1 << 14;
        /// An intrinsic keeps `tail` and the attributes of the call that it comes from. Any other
        /// call, or an alloca, has only been moved, and keeps all of its text.
        const AS_WRITTEN = 1 << 15;
    }
}

/// Float predicates are ordered (`O`) or unordered (`U`); integer ones signed or not.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[rustfmt::skip]
pub enum Predicate {
    False, Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une, True,
    Eq, Ne, Above, AboveEq, Below, BelowEq, Sgt, Sge, Slt, Sle,
}

impl Predicate {
    /// The number of float predicates, which come first.
    pub const FLOATS: usize = 16;

    #[rustfmt::skip]
    pub const NAMES: [&str; 26] = [
        "false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
        "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
        "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
    ];
}
