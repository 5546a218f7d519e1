//! Guards for drivers that may reassociate, and may assume that nothing is NaN or infinite.
//!
//! Each steers the input to where WGSL and Vulkan bound a built-in's error. Where the built-in is
//! sound it gets the input as it was, so that a right result stays what it is. None leans on the
//! order of a sum, or hides a NaN that the built-in shows.
//!
//! They have no branches, since SwiftShader runs both sides of each, and lavapipe of most. They
//! also do without `min`, `max`, `round`, shifts and conversions, which take SwiftShader 5 to 20
//! instructions each from WGSL.

pub mod atan2;
pub mod edge;
pub mod geometry;
pub mod hyperbolic;
mod known;
pub mod pow;
pub mod rounding;
pub mod trig;

pub use known::Known;

use super::{Bound, Build, Modes, Rule};
use crate::builder::Term;
use crate::ir::{Kinds, Op, Type, float::power_of_two};

const fn guard(name: &'static str, op: Op, modes: Modes, bound: Bound, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F16_F32, modes, bound, build).guarding()
}

/// A driver may round a half away from a power of two, where its last place doubles.
const CLOSE_AT_WORST: Bound = Bound::Relative { millionths: 1000, half: 3 };

const fn close(name: &'static str, op: Op, modes: Modes, build: Build) -> Rule {
    guard(name, op, modes, Bound::CloseIfNormal, build).at_worst(CLOSE_AT_WORST)
}

/// For a guard that calls the built-in. `expand` passes it by, for the software version.
const fn around(rule: Rule) -> Rule {
    Rule { if_missing: Modes::empty(), ..rule }
}

/// The target's own operation, or what `expand` makes of it.
fn built_in(x: Term, op: Op) -> Term {
    x.apply(op).primitive()
}

/// 1 with the sign of x, which is a float.
fn unit(x: Term) -> Term {
    if !x.builder().has_bits() {
        return x.lt(0.0).select(x.constant(-1.0), 1.0);
    }
    (x.to_bits() & i64::from(i32::MIN) | i64::from(1f32.to_bits())).bitcast(Type::F32)
}

/// x, which must be under 2^126. No driver can tell, so none regroups a sum across this.
pub(super) fn kept_apart(x: Term) -> Term {
    x.min(power_of_two(126))
}
