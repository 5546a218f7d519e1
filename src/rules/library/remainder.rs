//! IEEE 754's remainder(a, d): a less the nearest multiple of d, the even one in a tie.
//!
//! It is exact in every mode. The long division of `frem`, by twice |d|, leaves a rest from which
//! |d| is taken up to twice. Floats are worked in integers, so that flushing changes nothing.

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, Type, float::power_of_two};
use crate::rules::frem::{self, INFINITY, QUIET_NAN, SIGN};
use crate::rules::numeric::{flip_sign, narrow, top_word, widen};
use crate::rules::{Rule, basic::ours};

pub const RULES: &[Rule] = &[
    ours("remainder", Op::Remainder, Kinds::F32, in_integers),
    ours("remainder", Op::Remainder, Kinds::F16.union(Kinds::F64), in_floats),
];

/// For a `rest` from zero to twice `divisor`. Each difference that is kept is exact.
fn nearest_zero<'b>(rest: Term<'b>, divisor: Term<'b>) -> Term<'b> {
    let once = rest - divisor;
    let twice = once - divisor;
    rest.unless(rest.gt(-once), once.unless(once.ge(-twice), twice))
}

fn in_floats<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let a = widen(b, operands[0]);
    let (x, y) = (a.abs(), widen(b, operands[1]).abs());
    let period = y + y;
    let rest = match x.ty().element() {
        Type::F32 => frem::three_steps(b, x, period),
        _ if b.is_split(x.ty()) => x % period,
        _ if b.rounds_to_nearest() => frem::double_steps(b, x, period),
        _ => frem::double_steps(b, x, period.unless(y.ge(power_of_two(1023)), f64::INFINITY)),
    };
    narrow(b, flip_sign(b, nearest_zero(rest, y), top_word(a)))
}

fn in_integers<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [a, d] = [0, 1].map(|index| frem::frozen(b, operands[index]).to_bits());
    let (x, y) = (a & !SIGN, d & !SIGN);
    let (of_x, of_y) = (frem::exponent_field(x), frem::exponent_field(y));
    let low = of_x.min(of_y);
    // From two binades above x, a divisor takes nothing. Neither does an infinite one.
    let lift = ((of_y - low) >> 23).min(2).unless(y.eq(INFINITY), 2);
    // A zero gives NaN, but must not reach urem.
    let divisor = (y - of_y).max(1) << lift;
    let rest = frem::shifted_remainder(b, x - of_x, (of_x - low) >> 23, divisor << 1, 7);
    let rest = nearest_zero(rest, divisor);
    let mut result = frem::packed(rest.max(-rest), low) | (a ^ rest) & SIGN;
    if !b.assumes(Flags::NNAN) {
        // y - 1 reaches infinity for a NaN, and for a zero by wrapping.
        let is_nan = x.with(Op::UMax, y - 1).compare(Predicate::AboveEq, INFINITY);
        result = result.unless(is_nan, QUIET_NAN);
    }
    result.bitcast(Type::F32)
}
