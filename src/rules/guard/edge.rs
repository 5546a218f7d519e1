//! sqrt, asin and acos of a number that rounding has taken just out of their domain. Such a number
//! counts as the edge. Any other is the built-in's, so that sqrt(-1) still shows.

use super::{around, built_in, guard, unit};
use crate::builder::{Builder, Term};
use crate::ir::{Op, Type, float::power_of_two};
use crate::rules::numeric::{narrow, widen};
use crate::rules::{Bound, Build, Modes, Rule};

const fn at_edge(name: &'static str, op: Op, build: Build) -> Rule {
    around(guard(name, op, Modes::OURS, Bound::BuiltIn, build))
}

pub const RULES: &[Rule] = &[
    at_edge("sqrt.guard", Op::Sqrt, sqrt),
    at_edge("asin.guard", Op::Asin, arc),
    at_edge("acos.guard", Op::Acos, arc),
];

/// How far out of a domain a number of this type may be.
pub fn slack(ty: Type) -> f64 {
    power_of_two(if ty.element() == Type::F16 { -8 } else { -13 })
}

/// What the first operand counts as, in a shader.
pub fn meant(op: Op, ty: Type, [x, y]: [f64; 2]) -> f64 {
    let nearest = match op {
        Op::Sqrt => x.max(0.0),
        Op::Pow if libm::trunc(y) != y => x.max(0.0),
        Op::Asin | Op::Acos => x.clamp(-1.0, 1.0),
        Op::Acosh => x.max(1.0),
        _ => x,
    };
    if (nearest - x).abs() <= slack(ty) { nearest } else { x }
}

/// Whether the float x is from minus the slack to -0. Those have the lowest bits, as an i32.
pub(super) fn is_just_negative<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let least = -slack(b.rounding_type());
    if !b.has_bits() {
        return x.ge(least) & x.le(0.0);
    }
    x.to_bits().le(i64::from((least as f32).to_bits()))
}

fn sqrt<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    built_in(x.unless(is_just_negative(b, widen(b, x)), 0.0), Op::Sqrt)
}

fn arc<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, size) = (operands[0], operands[0].abs());
    let is_just_out = size.gt(1.0) & size.le(1.0 + slack(b.rounding_type()));
    built_in(x.unless(is_just_out, narrow(b, unit(widen(b, x)))), b.operation())
}
