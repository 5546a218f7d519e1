//! The rules. Each is a function from a [`Builder`] and operands to a value, and a row in its
//! file's `RULES`. It is written once for every width, for scalars and vectors, and for all
//! formats. It may use any operation, which is lowered in turn, and it asks the builder about
//! capabilities, never about a target's name.

mod area;
mod asin;
mod atan;
mod atan2;
mod basic;
mod bits;
mod classify;
mod coefficients;
mod exp;
mod exponent;
mod fma;
mod frem;
mod guard;
mod guard_remainder;
mod half;
mod hlsl;
mod log;
mod numeric;
mod overflow;
mod packing;
mod pow;
mod quadrant;
mod reduce;
mod round;
mod sinh;
mod tanh;
mod trig;
mod trinary;
mod wide;

pub use basic::APPROXIMATE;

use crate::ir::{Builder, Kinds, Op, Term, Type};
use crate::options::Accuracy;
use core::fmt;

pub const FAMILIES: &[&[Rule]] = &[
    // First, since where a guard applies it displaces the plain rule.
    guard::RULES,
    guard_remainder::RULES,
    area::RULES,
    asin::RULES,
    atan::RULES,
    atan2::RULES,
    basic::RULES,
    classify::RULES,
    exp::RULES,
    frem::RULES,
    half::RULES,
    hlsl::RULES,
    log::RULES,
    pow::RULES,
    sinh::RULES,
    tanh::RULES,
    bits::RULES,
    exponent::RULES,
    fma::RULES,
    overflow::RULES,
    reduce::RULES,
    round::RULES,
    trinary::RULES,
    packing::RULES,
    trig::RULES,
];

pub type Build = for<'b> fn(&'b Builder, &[Term<'b>]) -> Term<'b>;

pub struct Rule {
    /// As rewrites show it: `atan2.precise`.
    pub name: &'static str,
    pub op: Op,
    pub kinds: Kinds,
    /// The modes in which it serves a target that lacks the operation.
    pub if_missing: Modes,
    /// The modes in which it replaces the target's own, unreliable, operation.
    pub if_unreliable: Modes,
    /// An operation that the target must have, on the same type.
    pub needs: Option<Op>,
    /// It serves only a target that reassociates.
    pub is_guard: bool,
    pub bound: Bound,
    pub build: Build,
}

impl Rule {
    /// Serves in `modes`. As LLVM does, `upstream` leaves an unreliable operation alone.
    pub const fn new(
        name: &'static str,
        op: Op,
        kinds: Kinds,
        modes: Modes,
        bound: Bound,
        build: Build,
    ) -> Rule {
        let if_unreliable = modes.difference(Modes::UPSTREAM);
        Rule {
            name,
            op,
            kinds,
            if_missing: modes,
            if_unreliable,
            needs: None,
            is_guard: false,
            bound,
            build,
        }
    }

    pub const fn if_unreliable(self, modes: Modes) -> Rule {
        Rule { if_unreliable: modes, ..self }
    }

    pub const fn guarding(self) -> Rule {
        Rule { is_guard: true, ..self }
    }

    pub const fn needing(self, op: Op) -> Rule {
        Rule { needs: Some(op), ..self }
    }
}

bitflags::bitflags! {
    /// A set of [`Accuracy`] modes.
    #[derive(Clone, Copy)]
    pub struct Modes: u8 {
        const PRECISE = 1 << Accuracy::Precise as u8;
        const FAST = 1 << Accuracy::Fast as u8;
        const UPSTREAM = 1 << Accuracy::Upstream as u8;
        const OURS = Self::PRECISE.bits() | Self::FAST.bits();
        const ALL = Self::OURS.bits() | Self::UPSTREAM.bits();
    }
}

/// What a rule promises, given correctly rounded primitives.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Bound {
    Exact,
    /// Within this many units in the last place, with NaNs, infinities and zeros right.
    Ulp(u32),
    /// As `Ulp`, with a limit of its own for a half.
    Coarse {
        ulp: u32,
        half: u32,
    },
    /// Within this many millionths of the result; for a half, within `half` ULP.
    Relative {
        millionths: u32,
        half: u32,
    },
    /// Correctly rounded wherever the inputs and the true result are zero or normal. The sign of
    /// a zero result is not promised.
    ExactIfNormal,
    /// Within 1e-3 of the result, or for a half 2 ULP, wherever the inputs and the true result
    /// are zero or normal. The sign of a zero result is not promised.
    CloseIfNormal,
    /// Fast `frem`'s: exact on small whole numbers, and otherwise in range.
    InRange,
    /// The operation is defined by a formula that rounds at each step, and this is that formula.
    Formula,
    /// A fault of upstream's, in words. `verify` holds such a rule to the `precise` promise.
    Stated(&'static str),
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Bound::Exact => formatter.write_str("exact"),
            Bound::Ulp(units) => write!(formatter, "{units} ULP"),
            Bound::Coarse { ulp, half } => write!(formatter, "{ulp} ULP; half: {half} ULP"),
            Bound::Relative { millionths, half } => {
                write!(formatter, "{millionths}e-6 relative; half: {half} ULP")
            }
            Bound::ExactIfNormal => formatter.write_str("exact on normal numbers"),
            Bound::CloseIfNormal => {
                formatter.write_str("1e-3 relative on normal numbers; half: 2 ULP")
            }
            Bound::InRange => formatter.write_str(
                "exact on whole numbers up to 2^20; else from zero to abs(b), on a's side",
            ),
            Bound::Formula => formatter.write_str("its formula, rounded at each step"),
            Bound::Stated(promise) => formatter.write_str(promise),
        }
    }
}

/// The first rule that fits.
pub fn find(
    op: Op,
    ty: Type,
    mode: Accuracy,
    is_missing: bool,
    reassociates: bool,
) -> Option<&'static Rule> {
    let mode = Modes::from_bits_retain(1 << mode as u8);
    FAMILIES.iter().copied().flatten().find(|rule| {
        let modes = if is_missing { rule.if_missing } else { rule.if_unreliable };
        rule.op == op
            && rule.kinds.contains(ty.kind())
            && modes.contains(mode)
            && (reassociates || !rule.is_guard)
    })
}

/// The rule behind a rewrite, if it was a rule and not a pass.
pub fn named(name: &str, op: Op, ty: Type) -> Option<&'static Rule> {
    let fits = |rule: &&Rule| rule.name == name && rule.op == op && rule.kinds.contains(ty.kind());
    FAMILIES
        .iter()
        .copied()
        .flatten()
        .find(fits)
        .or((name == APPROXIMATE.name).then_some(&APPROXIMATE))
}
