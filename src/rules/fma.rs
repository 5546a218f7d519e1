//! A correctly rounded fma for halves and floats, from f32 and i32 arithmetic alone.
//!
//! Both hold the result exactly as a sum of floats, and round the small part to odd, so that the
//! last rounding acts as the only one (Boldo and Melquiond's method).

use super::bits::shift_to_nearest;
use super::exponent::{frexp, power};
use super::numeric::widen;
use super::{Rule, basic::ours, round::narrow_to_nearest};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type};

/// `fast` gets the same: unfused, a product can overflow or cancel where the result does not.
pub const RULES: &[Rule] = &[
    ours("fma", Op::Fma, Kinds::F16, of_halves).rounded_by_device(),
    ours("fma", Op::Fma, Kinds::F32, of_floats).rounded_by_device(),
];

const SIGN: i64 = 1 << 31;
const FRACTION_BITS: i64 = 23;
const LEADING_ONE: i64 = 1 << FRACTION_BITS;
const INFINITY: i64 = 0xFF << FRACTION_BITS;

/// The rounded sum, and exactly what it lost.
fn two_sum<'b>(x: Term<'b>, y: Term<'b>) -> [Term<'b>; 2] {
    let sum = x + y;
    let y_part = sum - x;
    [sum, (x - (sum - y_part)) + (y - y_part)]
}

/// x + y, rounded toward zero, with its last bit set if that lost anything.
fn sum_to_odd<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    let [sum, lost] = two_sum(x, y);
    let bits = sum.to_bits();
    let odd = (bits - ((bits ^ lost.to_bits()) >> 31)) | 1;
    sum.unless(lost.compare(Predicate::One, 0.0), odd.bitcast(Type::F32))
}

/// The product of two halves is exact as a float.
fn of_halves<'b>(b: &'b Builder, x: &[Term<'b>]) -> Term<'b> {
    let sum = sum_to_odd(widen(b, x[0]) * widen(b, x[1]), widen(b, x[2]));
    narrow_to_nearest(b, sum, Type::F16)
}

/// The rounded product, and exactly what it lost: parts of 12 bits multiply exactly.
fn two_product<'b>(x: Term<'b>, y: Term<'b>) -> [Term<'b>; 2] {
    let top = |x: Term<'b>| (x.to_bits() & !0xFFF).bitcast(Type::F32);
    let (x1, y1, product) = (top(x), top(y), x * y);
    let (x0, y0) = (x - x1, y - y1);
    [product, x1 * y1 - product + x1 * y0 + x0 * y1 + x0 * y0]
}

/// Works on the fractions, where nothing overflows or is subnormal, and scales last.
fn of_floats<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    /// From this many binades above the product, the addend is the result.
    const DOMINANT: i64 = 27;
    /// From this many below, only its sign matters.
    const NEGLIGIBLE: i64 = -60;
    let [x, x_exponent] = frexp(b, operands[0]);
    let [y, y_exponent] = frexp(b, operands[1]);
    let [z, z_exponent] = frexp(b, operands[2]);
    let exponent = x_exponent + y_exponent;
    let gap = (z_exponent - exponent).max(NEGLIGIBLE).min(DOMINANT);
    let [product, product_rest] = two_product(x, y);
    let [sum, sum_rest] = two_sum(product, z * power(b, z.ty(), gap));
    let [result, lost] = two_sum(sum, sum_to_odd(sum_rest, product_rest));
    // A zero, an infinity or a NaN needs no scaling, and is the plain sum.
    let is_plain = result.compare(Predicate::Ueq, 0.0);
    let result = is_plain.select(sum, scale(result, lost, exponent));
    let is_dwarfed = gap.eq(DOMINANT) & product.abs().lt(1.0) | product.eq(0.0);
    result.unless(is_dwarfed & z.ne(0.0), operands[2])
}

/// (x + lost) * 2^exponent, where x is that sum rounded. A subnormal is rounded in integers,
/// with two more bits to say on which side `lost` lies.
fn scale<'b>(x: Term<'b>, lost: Term<'b>, exponent: Term<'b>) -> Term<'b> {
    let bits = x.to_bits();
    let biased = ((bits & INFINITY) >> FRACTION_BITS) + exponent;
    let fraction = bits & (LEADING_ONE - 1);
    let normal = (biased << FRACTION_BITS | fraction).unless(biased.ge(0xFF), INFINITY);
    let side = ((bits ^ lost.to_bits()).with(Op::AShr, 31) | 1).unless(lost.eq(0.0), 0);
    let wide = ((fraction | LEADING_ONE) << 2) + side;
    let subnormal = shift_to_nearest(wide, (3i64 - biased).max(1).min(30));
    (biased.gt(0).select(normal, subnormal) | bits & SIGN).bitcast(Type::F32)
}
