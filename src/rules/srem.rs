//! Signed remainders, for a driver that defines them only for operands that are not negative.
//!
//! Both are exact. They take the unsigned remainder of the sizes, which is also how a GPU divides,
//! and which no optimizer turns back into a signed one, as LLVM does `a - a / d * d`.

use super::{Rule, basic::ours};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};

const KINDS: Kinds = Kinds::INT.difference(Kinds::I1);

pub const RULES: &[Rule] = &[
    ours("srem", Op::SRem, KINDS, |b, x| truncated(b, x[0], x[1])),
    ours("smod", Op::SMod, KINDS, |b, x| floored(b, x[0], x[1])),
];

/// Read as unsigned, it is right for the most negative number too.
pub(super) fn size<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    match x.as_int() {
        Some(number) => x.constant(number.wrapping_abs()),
        None => b.apply(Op::Abs, &[x, b.int(Type::I1, 0)]),
    }
}

/// With the dividend's sign.
fn truncated<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    let rest = size(b, a) % size(b, d);
    rest.unless(a.lt(0), -rest)
}

/// With the divisor's sign.
fn floored<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    let positive = d.as_int().filter(|&number| number > 0);
    if let Some(power) = positive.filter(|number| number.count_ones() == 1) {
        return a & (power - 1);
    }
    let rest = truncated(b, a, d);
    // Without a logical and, which naga cannot read on vectors.
    let wraps =
        if positive.is_some() { rest.lt(0) } else { (rest ^ d).unless(rest.eq(0), 0).lt(0) };
    rest.unless(wraps, rest + d)
}
