//! Quotients and remainders of doubles, by long division with digits of up to 30 bits. Each digit
//! is a product with the divisor's [`reciprocal`], and so a little too small, which the next mends.
//!
//! A quotient is correctly rounded; fast skips the last remainder, and is within 0.66 ULP. A
//! remainder is exact, and takes a trip for each 26 bits by which the exponents differ.

use super::Shape::{Called, Whole};
use super::division::reciprocal;
use super::number::{BIAS, Double, GUARDED, Grade, INFINITY, Number, STORED, has_nan, is_ordinary};
use super::product::by_power;
use super::words::{Words, as_bit, high_product, is_below, sticky};
use super::{Rule, exact, fast};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate};
use crate::rules::frem::frozen;

pub const RULES: &[Rule] = &[
    fast("fdiv.soft.fast", Op::FDiv, |b, x| quotient(b, x, Grade::Fast)),
    exact("fdiv.soft", Op::FDiv, Kinds::F64, Called, |b, x| quotient(b, x, Grade::Precise)),
    exact("frem.soft", Op::FRem, Kinds::F64, Called, remainder),
    exact("fmod.soft", Op::FMod, Kinds::F64, Whole, |_, x| {
        let rest = x[0] % x[1];
        let wraps = (rest.high_word() ^ x[1].high_word()).lt(0) & rest.ne(0.0);
        wraps.select(rest + x[1], rest.with(Op::CopySign, x[1]))
    }),
];

/// A significand at [`STORED`].
#[derive(Clone, Copy)]
struct Divisor<'b> {
    significand: Words<'b>,
    inverse: Term<'b>,
}

impl<'b> Divisor<'b> {
    fn new(b: &'b Builder, significand: Words<'b>) -> Self {
        Divisor { significand, inverse: reciprocal(b, (significand >> (STORED - 31)).low()) }
    }

    /// rest / divisor with `bits` bits after the point, for a quotient under 2^(31 - bits). It is
    /// less than 8 of the last of those too small.
    fn ratio(self, rest: Words<'b>, bits: i64) -> Term<'b> {
        high_product((rest >> (STORED - bits)).low(), self.inverse)
    }

    /// What is left once `digit` divisors are taken from `rest`. Both may have wrapped, since the
    /// difference is small.
    fn take(self, rest: Words<'b>, digit: Term<'b>) -> Words<'b> {
        rest - self.significand * Words::from_word(digit)
    }

    /// For a rest under two divisors: whether it holds one, and what is then left.
    fn last(self, rest: Words<'b>) -> (Term<'b>, Words<'b>) {
        let less = rest - self.significand;
        let fits = less.high().ge(0);
        (fits, rest.unless(fits, less))
    }
}

fn quotient<'b>(b: &'b Builder, operands: &[Term<'b>], grade: Grade) -> Term<'b> {
    if let Some(scaled) = by_power(b, operands, grade) {
        return scaled;
    }
    let doubles = [0, 1].map(|index| Double::of(operands[index]));
    let [x, y] = doubles.map(|it| Number::of(it.size, STORED, grade));
    // So that the quotient is from 1 to 2.
    let is_less = x.significand.is_below(y.significand);
    let dividend = x.significand.unless(is_less, x.significand << 1);
    let exponent = x.exponent - y.exponent - as_bit(is_less) + BIAS;
    let sign = doubles[0].sign ^ doubles[1].sign;

    let divisor = Divisor::new(b, y.significand);
    let first = divisor.ratio(dividend, GUARDED - 32);
    let rest = divisor.take(dividend << (GUARDED - 32), first);
    let second = divisor.ratio(rest, 27);
    let leading = Words::new(first.constant(0), first);
    if grade == Grade::Fast {
        // A quotient of 1 may fall just short, and is rounded back up to it.
        let significand = leading + (Words::from_word(second) << 5);
        return Double { size: Number { exponent, significand }.rounded(grade), sign }.join(b);
    }
    // Without its last three bits, it is at most one too small.
    let second = second >> 3;
    let (fits, rest) = divisor.last(divisor.take(rest << 24, second));
    let digits = leading + (Words::from_word(second + as_bit(fits)) << 8);
    let significand = digits.with_low(digits.low() | sticky(rest.any()));

    let [x, y] = doubles.map(Double::class);
    let is_nan = has_nan(x, y) | x.eq(y) & !is_ordinary(x);
    Double { size: Number { exponent, significand }.rounded(grade), sign }.join_unless(b, is_nan)
}

fn remainder<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    /// With these, a digit is under 1.5 too small, and so leaves less than two divisors.
    const DIGIT_BITS: i64 = 26;
    let doubles = [0, 1].map(|index| Double::of(operands[index]));
    let [x, y] = doubles.map(|it| Number::of(it.size, STORED, Grade::Precise));
    let classes = doubles.map(Double::class);
    let is_nan = classes[0].ge(INFINITY) | (classes[1] - 1).compare(Predicate::AboveEq, INFINITY);
    let gap = x.exponent - y.exponent;
    let is_smaller = gap.lt(0);

    let divisor = Divisor::new(b, y.significand);
    let start =
        [x.significand.low(), x.significand.high(), frozen(b, gap.unless(is_smaller | is_nan, 0))];
    let [low, high, _] = b.repeat(start, |[low, high, gap]| {
        let (rest, bits) = (Words::new(low, high), gap.min(DIGIT_BITS));
        let rest = divisor.take(rest << bits, divisor.ratio(rest, 30) >> (30i64 - bits));
        ([rest.low(), rest.high(), gap - bits], is_below(bits, gap))
    });
    let (_, significand) = divisor.last(Words::new(low, high));
    let size = Number { significand, ..y }.normalized(STORED, GUARDED).rounded(Grade::Precise);
    Double { size: size.unless(is_smaller, doubles[0].size), ..doubles[0] }.join_unless(b, is_nan)
}
