//! The roundings, for `expand`. They go by way of an integer, since the plain rules add and take
//! away 2^23, which a driver cancels. They are exact.

use super::guard;
use crate::builder::{Builder, Term};
use crate::ir::{Op, Type, float::power_of_two};
use crate::rules::numeric::{narrow, widen, with_sign_of};
use crate::rules::{Bound, Modes, Rule};

const fn rounding(name: &'static str, op: Op) -> Rule {
    guard(name, op, Modes::OURS, Bound::ExactIfNormal, whole)
}

pub const RULES: &[Rule] = &[
    rounding("roundeven.guard", Op::RoundEven),
    rounding("trunc.guard", Op::FTrunc),
    rounding("floor.guard", Op::Floor),
    rounding("ceil.guard", Op::Ceil),
];

fn whole<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let integer = size.fptosi(Type::I32);
    let inward = integer.sitofp(Type::F32);
    let outward = (integer + 1).sitofp(Type::F32);
    let rounded = match b.operation() {
        Op::Floor => inward.unless(x.lt(-inward), outward),
        Op::Ceil => inward.unless(x.gt(inward), outward),
        Op::RoundEven => {
            let fraction = size - inward;
            inward.unless(fraction.gt(0.5) | fraction.eq(0.5) & (integer & 1).ne(0), outward)
        }
        _ => inward,
    };
    let rounded = size.lt(power_of_two(23)).select(rounded, size);
    narrow(b, with_sign_of(b, rounded, x, b.assumed()))
}
