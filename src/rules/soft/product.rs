//! Products of doubles, ldexp and frexp. All are correctly rounded. Fast leaves out the product of
//! the low words, and is within 0.52 ULP. A constant power of two only changes the exponent.

use super::Shape::{Called, Whole};
use super::number::{BIAS, Double, GUARDED, Grade, INFINITY, Number, STORED, is_ordinary};
use super::words::{Words, high_product, sticky};
use super::{Rule, exact, fast};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};
use alloc::vec::Vec;

pub const RULES: &[Rule] = &[
    fast("fmul.soft.fast", Op::FMul, |b, x| {
        by_power(b, x, Grade::Fast).unwrap_or_else(|| rough(b, x))
    }),
    exact("fmul.soft", Op::FMul, Kinds::F64, Called, |b, x| {
        by_power(b, x, Grade::Precise).unwrap_or_else(|| precise(b, x))
    }),
    exact("ldexp.soft", Op::Ldexp, Kinds::F64, Called, ldexp),
    exact("frexp.soft", Op::Frexp, Kinds::F64, Whole, frexp),
];

/// n, for the bits of a normal double that is 2^n or -2^n.
pub fn exponent_of_power(bits: u64) -> Option<i64> {
    let number = f64::from_bits(bits);
    (number.is_normal() && bits << 12 == 0).then(|| libm::ilogb(number).into())
}

/// The product or the quotient, if the second operand is a constant power of two.
pub fn by_power<'b>(b: &'b Builder, operands: &[Term<'b>], grade: Grade) -> Option<Term<'b>> {
    let (x, factor) = (operands[0], operands[1].as_bits()?);
    let n = exponent_of_power(factor)? * if b.operation() == Op::FDiv { -1 } else { 1 };
    let scaled = match grade {
        Grade::Precise => x.with(Op::Ldexp, b.int(Type::I32, n)),
        Grade::Fast => {
            let x = Double::of(x);
            let number = Number::of(x.size, STORED, grade);
            let number = Number { exponent: number.exponent + n, ..number };
            Double { size: number.or_limit(number.packed()), ..x }.join(b)
        }
    };
    Some(if f64::from_bits(factor) < 0.0 { -scaled } else { scaled })
}

/// From factors at [`GUARDED`] and one above, and the upper two words of their product.
fn normalized<'b>(x: Number<'b>, y: Number<'b>, upper: Words<'b>) -> Number<'b> {
    let carried = upper.high() >> (GUARDED - 32);
    let significand = (upper << 1).unless(carried.ne(0), upper);
    Number { exponent: x.exponent + y.exponent + carried - BIAS, significand }
}

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, y) = (Double::of(operands[0]), Double::of(operands[1]));
    let (larger, smaller) = x.by_size(y);
    // If the larger is subnormal too, the product is zero whatever its digits are.
    let big = Number::as_normal(larger.size, GUARDED).or_infinite(larger.size);
    let small = Number::as_stored(smaller).normalized(STORED, GUARDED + 1);
    let [lost, upper] = big.significand.whole_product(small.significand).halves();
    let number = normalized(big, small, upper.with_low(upper.low() | sticky(lost.any())));
    // Times zero, an infinity is a NaN too.
    let is_nan = larger.class().ge(sticky(smaller.any()) + INFINITY);
    Double { size: number.rounded(Grade::Precise), sign: x.sign ^ y.sign }.join_unless(b, is_nan)
}

fn rough<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let doubles = [0, 1].map(|index| Double::of(operands[index]));
    let x = Number::of(doubles[0].size, GUARDED, Grade::Fast);
    let y = Number::of(doubles[1].size, GUARDED + 1, Grade::Fast);
    let (u, v) = (x.significand, y.significand);
    let across = |high, low| Words::from_word(rough_high_product(b, high, low));
    let upper =
        Words::product(u.high(), v.high()) + across(u.high(), v.low()) + across(v.high(), u.low());
    let size = normalized(x, y, upper).rounded(Grade::Fast);
    Double { size, sign: doubles[0].sign ^ doubles[1].sign }.join(b)
}

/// Where a product is made of halves, this skips their carries, and so may be 2 too small.
fn rough_high_product<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    if b.has(Op::UMul, Type::I32) {
        return high_product(x, y);
    }
    let (x_high, y_high) = (x >> 16, y >> 16);
    x_high * y_high + ((x_high * (y & 0xFFFF)) >> 16) + (((x & 0xFFFF) * y_high) >> 16)
}

fn ldexp<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    /// It takes any number out of range, and neither zero nor an infinity into it.
    const ENOUGH: i64 = 2200;
    let (x, n) = (Double::of(operands[0]), operands[1]);
    let clamp = |n: Term<'b>| n.max(-ENOUGH).min(ENOUGH);
    let n = match n.ty() {
        Type::I64 => clamp(n).trunc(Type::I32),
        _ => clamp(n.cast(Op::SExt, Type::I32)),
    };
    let number = Number::of(x.size, GUARDED, Grade::Precise);
    let size = Number { exponent: number.exponent + n, ..number }.rounded(Grade::Precise);
    Double { size, ..x }.join_unless(b, x.class().gt(INFINITY))
}

/// A zero, an infinity or a NaN is its own fraction.
fn frexp<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (ty, mut exponents) = (operands[0].ty(), Vec::new());
    let fractions = b.vector(ty, |lane| {
        let x = Double::of(operands[0].known_lane(lane));
        let (number, is_ordinary) =
            (Number::of(x.size, STORED, Grade::Precise), is_ordinary(x.class()));
        exponents.push(is_ordinary.select(number.exponent - (BIAS - 1), 0));
        let fraction = Number { exponent: number.exponent.constant(BIAS - 1), ..number }.packed();
        Double { size: x.size.unless(is_ordinary, fraction), ..x }.join(b)
    });
    b.pair(fractions, b.vector(ty.of(Type::I32), |lane| exponents[lane]))
}
