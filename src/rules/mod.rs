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
mod bound;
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
mod library;
mod log;
#[cfg(all(test, not(target_arch = "wasm32")))]
pub mod nested;
mod numeric;
mod overflow;
mod packing;
mod pow;
mod quadrant;
mod reduce;
mod risk;
mod round;
mod set;
mod sinh;
pub mod soft;
mod srem;
mod tanh;
mod trig;
mod trinary;
mod wide;
mod words;

pub use basic::APPROXIMATE;
pub use bound::Bound;
pub use exponent::FINITE_SQRT;
pub use guard::{Known, edge::meant, trig::is_reduced_fully};
pub use risk::{Case, Rank, Risk};
pub use set::RuleSet;
pub use trig::SINCOS_APART;

use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};
use crate::options::Accuracy;
use crate::target::{Legality, Support};

/// The first rule that fits is used, so the order counts.
const FAMILIES: &[&[Rule]] = &[
    // First, since where a guard applies it displaces the plain rule.
    guard::atan2::RULES,
    guard::edge::RULES,
    guard::geometry::RULES,
    guard::hyperbolic::RULES,
    guard::pow::RULES,
    guard::rounding::RULES,
    guard::trig::RULES,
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
    srem::RULES,
    trinary::RULES,
    packing::RULES,
    trig::RULES,
    words::RULES,
];

pub type Build = for<'b> fn(&'b Builder, &[Term<'b>]) -> Term<'b>;

#[derive(Clone, Copy)]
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
    /// Given correctly rounded primitives.
    pub bound: Bound,
    /// With any target's primitives at their worst, before the two below add to it.
    at_worst: Bound,
    /// It takes on this primitive's absolute error, and then holds for a last operand up to this size.
    rests_on: Option<(Op, f64)>,
    /// Its result is rounded by the device.
    is_rounded: bool,
    shape: soft::Shape,
    /// Calls `build` as the shape says. Only a program with soft rules then has the code for lanes.
    apply: for<'b> fn(&Rule, &'b Builder, &[Term<'b>]) -> Term<'b>,
    build: Build,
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
            at_worst: bound,
            rests_on: None,
            is_rounded: false,
            shape: soft::Shape::Whole,
            apply: |rule, b, operands| (rule.build)(b, operands),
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

    /// Without this, the rule's own bound must hold at worst too.
    pub const fn at_worst(self, bound: Bound) -> Rule {
        Rule { at_worst: bound, ..self }
    }

    pub const fn resting_on(self, primitive: Op, reach: f64) -> Rule {
        Rule { rests_on: Some((primitive, reach)), ..self }
    }

    pub const fn rounded_by_device(self) -> Rule {
        Rule { is_rounded: true, ..self }
    }

    /// Builds the replacement of an instruction with these operands.
    pub fn apply<'b>(&self, b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
        (self.apply)(self, b, operands)
    }

    /// What it promises on `ty`, with this target's primitives at their worst.
    pub fn worst_case(&self, ty: Type, legality: &Legality) -> Bound {
        let limits = legality.limits;
        let is_there = |op| {
            !matches!(legality.support(op, ty), Support::Missing | Support::Carried)
                || op == Op::Log2 && legality.approximate_log2.is_some() && ty != Type::F64
        };
        let inherited = self.rests_on.filter(|&(op, _)| is_there(op));
        let inherited = inherited.map(|(op, reach)| (limits.absolute_error(op, Type::F32), reach));
        match (self.at_worst, inherited) {
            _ if limits.is_exact() || legality.split.contains(ty.kind()) => self.bound,
            _ if self.is_rounded && !limits.rounds_to_nearest => Bound::EitherNeighbour,
            (Bound::Relative { millionths, half }, Some((absolute, reach))) if absolute > 0.0 => {
                Bound::Hardware { millionths, half, absolute, reach }
            }
            (bound, _) => bound,
        }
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
