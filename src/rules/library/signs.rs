//! fdim and OpenCL's sign, which go by a comparison. Both are exact.

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate};
use crate::rules::numeric::with_sign_of;
use crate::rules::{Rule, basic::ours};

pub const RULES: &[Rule] = &[
    ours("fdim", Op::Fdim, Kinds::FLOAT, |_, x| (x[0] - x[1]).unless(x[0].le(x[1]), 0.0))
        .rounded_by_device(),
    ours("signum", Op::Signum, Kinds::FLOAT, signum),
];

fn signum<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, sign) = (operands[0], unit(b, operands[0]));
    if b.assumes(Flags::NNAN) { sign } else { sign.unless(x.compare(Predicate::Uno, x), 0.0) }
}

/// 1 with x's sign. A zero or a NaN is its own.
pub(super) fn unit<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    x.unless(x.compare(Predicate::One, 0.0), with_sign_of(b, x.constant(1.0), x, b.assumed()))
}
