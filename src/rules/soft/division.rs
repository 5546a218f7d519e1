//! Division of 64-bit integers, which is exact. As in WGSL, x / 0 is x and x % 0 is 0.
//!
//! - A run-time divisor has a reciprocal of 28 bits. Each of three steps takes off as many divisors
//!   as that says are left, which is never too many, and then at most one is.
//! - A constant is a shift, a short division by digits of 16 bits, or else a product with its
//!   reciprocal, by Granlund and Montgomery's method.

use super::Shape::{Called, Whole};
use super::integer::long;
use super::words::{Words, as_bit, high_product};
use super::{Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op};
use crate::rules::{frem::frozen, srem::size};

pub const RULES: &[Rule] = &[
    exact("udiv.soft", Op::UDiv, Kinds::I64, Called, |b, x| long(b, divide(b, x)[0])),
    exact("urem.soft", Op::URem, Kinds::I64, Called, |b, x| long(b, divide(b, x)[1])),
    exact("sdiv.soft", Op::SDiv, Kinds::I64, Whole, |b, x| {
        let quotient = size(b, x[0]) / size(b, x[1]);
        quotient.unless((x[0] ^ x[1]).lt(0), -quotient)
    }),
];

/// 2^63 / y, for any y from `top` to `top + 1`, where `top` has its high bit set. It is never too
/// large, and too small by at most 6 parts in 2^31, as a run of every `top` shows.
///
/// A division by the first 16 bits gives 15 of the result's, and a step of Newton's doubles them.
pub fn reciprocal<'b>(b: &'b Builder, top: Term<'b>) -> Term<'b> {
    let top = frozen(b, top);
    let seed = (top.constant(-1) / ((top >> 16) + 1)) << 15;
    let shortfall = i64::from(i32::MAX) - high_product(seed, top);
    seed + high_product(seed, shortfall << 1) - 2
}

/// The quotient, and the remainder.
fn divide<'b>(b: &'b Builder, operands: &[Term<'b>]) -> [Words<'b>; 2] {
    let (x, divisor) = (Words::of(operands[0]), Words::of(operands[1]));
    match operands[1].as_bits().map(|constant| constant.max(1)) {
        Some(power) if power.is_power_of_two() => {
            [x >> i64::from(power.ilog2()), x.zip(Op::And, x.constant(power - 1))]
        }
        Some(small @ ..0x1_0000) => by_digits(x, small as i64),
        Some(constant) => {
            let quotient = by_product(x, constant);
            [quotient, x - quotient * divisor]
        }
        None => by_steps(b, x, divisor.with_low(divisor.low() | as_bit(divisor.is_zero()))),
    }
}

fn by_steps<'b>(b: &'b Builder, x: Words<'b>, divisor: Words<'b>) -> [Words<'b>; 2] {
    let zeros = divisor.leading_zeros();
    let (inverse, scale) = (reciprocal(b, (divisor << zeros).high()), 63i64 - zeros);
    let [quotient, rest] = (0..3).fold([x.constant(0), x], |[quotient, rest], _| {
        let some = rest.times_fraction(inverse) >> scale;
        [quotient + some, rest - some * divisor]
    });
    let is_done = rest.is_below(divisor);
    [quotient + Words::from_word(as_bit(!is_done)), (rest - divisor).unless(is_done, rest)]
}

fn by_digits(x: Words, divisor: i64) -> [Words; 2] {
    let middle = (x.high() % divisor) << 16 | x.low() >> 16;
    let last = (middle % divisor) << 16 | x.low() & 0xFFFF;
    let low = (middle / divisor) << 16 | (last / divisor);
    [Words::new(low, x.high() / divisor), Words::from_word(last % divisor)]
}

/// The reciprocal has 65 bits. Its leading one stands for x, which is added without overflow.
fn by_product(x: Words, divisor: u64) -> Words {
    let (bits, divisor) = (divisor.ilog2(), u128::from(divisor));
    let inverse = (((2 << bits) - divisor) << 64) / divisor + 1;
    let [_, part] = x.whole_product(x.constant(inverse as u64)).halves();
    (((x - part) >> 1) + part) >> i64::from(bits)
}
