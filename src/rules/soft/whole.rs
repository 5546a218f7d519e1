//! Rounding a double to a whole number, which is exact. It adds to the bits after the point what
//! makes them carry when they should, and then clears them.

use super::Shape::Called;
use super::number::{BIAS, Double, STORED};
use super::words::Words;
use super::{Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};

const fn rounding(name: &'static str, op: Op) -> Rule {
    exact(name, op, Kinds::F64, Called, whole)
}

pub const RULES: &[Rule] = &[
    rounding("ftrunc.soft", Op::FTrunc),
    rounding("floor.soft", Op::Floor),
    rounding("ceil.soft", Op::Ceil),
    rounding("round.soft", Op::Round),
    rounding("roundeven.soft", Op::RoundEven),
];

// In the high word.
const ONE: i64 = (BIAS + 1) << 20;
const HALF: i64 = BIAS << 20;

fn whole<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = Double::of(operands[0]);
    let (size, zero) = (x.size, x.size.constant(0));
    let fraction_bits = ((BIAS + 1 + STORED) - (size.high() >> 20)).max(0);
    let kept = size.constant(u64::MAX) << fraction_bits;
    let fraction = kept.flipped(x.sign.constant(-1));
    let to_half = |rounds_up: Term<'b>| {
        ((fraction >> 1) + Words::from_word(rounds_up)).zip(Op::And, fraction)
    };
    // Below 1 the units are not among the bits, and the result is 0 or 1.
    let (added, reaches_one) = match b.operation() {
        Op::FTrunc => (zero, b.int(Type::I1, 0)),
        Op::Round => (to_half(x.sign.constant(1)), size.high().ge(HALF)),
        Op::RoundEven => {
            let is_odd = (size >> fraction_bits).low() & 1;
            (to_half(is_odd), x.class().gt(HALF))
        }
        op => {
            let goes_out = if op == Op::Floor { x.sign.lt(0) } else { x.sign.ge(0) };
            (zero.unless(goes_out, fraction), goes_out & size.any().ne(0))
        }
    };
    let if_small = zero.with_high(reaches_one.select(x.sign.constant(ONE), 0));
    let size = (size + added).zip(Op::And, kept).unless(size.high().lt(ONE), if_small);
    Double { size, ..x }.join(b)
}
