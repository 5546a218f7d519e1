//! Sums of doubles, and fma. The smaller term is shifted to the larger one's exponent, and what
//! falls off is kept as a sticky bit. All are correctly rounded; without that bit, fast is within
//! 0.51 ULP.

use super::Shape::{ByLane, Called};
use super::number::{BIAS, Double, GUARDED, Grade, INFINITY, Number, SIGN, STORED, has_nan};
use super::words::{Ends, Words, sticky};
use super::{Rule, exact, fast};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op};
use crate::rules::{bits::sign_mask, numeric::with_top_word};

pub const RULES: &[Rule] = &[
    fast("fadd.soft.fast", Op::FAdd, |b, x| sum(b, x[0], x[1], Grade::Fast)),
    fast("fsub.soft.fast", Op::FSub, |b, x| sum(b, x[0], negated(b, x[1]), Grade::Fast)),
    exact("fadd.soft", Op::FAdd, Kinds::F64, Called, |b, x| sum(b, x[0], x[1], Grade::Precise)),
    exact("fsub.soft", Op::FSub, Kinds::F64, ByLane, |b, x| x[0] + negated(b, x[1])),
    exact("fneg.soft", Op::FNeg, Kinds::F64, ByLane, |b, x| negated(b, x[0])),
    exact("fma.soft", Op::Fma, Kinds::F64, Called, fused),
];

fn negated<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    with_top_word(b, x, &|high| high ^ SIGN)
}

/// x + y, or x - y where `subtracts` is all ones: that is !(!x + y).
fn plus_or_minus<'b>(x: Words<'b>, y: Words<'b>, subtracts: Term<'b>) -> Words<'b> {
    (x.flipped(subtracts) + y).flipped(subtracts)
}

fn sum<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>, grade: Grade) -> Term<'b> {
    /// To one below [`GUARDED`], which the sum may reach.
    const RAISE: i64 = GUARDED - 1 - STORED;
    let (x, y) = (Double::of(x), Double::of(y));
    let (larger, smaller) = x.by_size(y);
    let (big, small) = (Number::as_stored(larger.size), Number::as_stored(smaller));
    let ends = if grade == Grade::Precise { Ends::Sticky } else { Ends::Unsigned };
    let gap = (big.exponent - small.exponent).with(Op::UMin, 63);
    let aligned = (small.significand << RAISE).shifted_right(gap, ends);
    let subtracts = sign_mask(x.sign ^ y.sign);
    let total = plus_or_minus(big.significand << RAISE, aligned, subtracts);

    // A subnormal sum stops short of the top. It is exact.
    let (zeros, room) = (total.leading_zeros(), big.exponent + 1);
    let (shift, is_zero) = ((zeros - 1).with(Op::UMin, room), zeros.eq(64));
    let number =
        Number { exponent: (room - shift).unless(is_zero, 0), significand: total << shift };
    let sign = larger.sign.unless(is_zero, x.sign & y.sign);
    if grade == Grade::Fast {
        return Double { size: number.rounded_or_infinite(), sign }.join(b);
    }
    let cancels_infinity = (smaller.high() & subtracts).eq(INFINITY);
    let size = number.or_infinite(larger.size).rounded_or_infinite();
    Double { size, sign }.join_unless(b, larger.class().gt(INFINITY) | cancels_infinity)
}

/// In four words, which hold the whole product with 20 bits to spare below.
fn fused<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let doubles = [0, 1, 2].map(|index| Double::of(operands[index]));
    let [x, y] = [0, 1].map(|index| Number::of(doubles[index].size, GUARDED, Grade::Precise));
    let product = Number {
        exponent: x.exponent + y.exponent - BIAS,
        significand: x.significand.whole_product(y.significand),
    };
    // There 1 is bit 124, and so bit 60 of the upper two words.
    const ONE: i64 = 2 * GUARDED - 64;
    let z = Number::of(doubles[2].size, ONE, Grade::Precise);
    let addend = z.significand.above(z.significand.constant(0));
    let signs = [doubles[0].sign ^ doubles[1].sign, doubles[2].sign];
    let subtracts = sign_mask(signs[0] ^ signs[1]);

    let gap = product.exponent - z.exponent;
    let addend_leads = gap.lt(0);
    let exponent = product.exponent.max(z.exponent);
    let aligned = addend.unless(addend_leads, product.significand);
    let aligned = aligned.shifted_right(gap.max(-gap).min(127), Ends::Sticky);
    let total = plus_or_minus(product.significand.unless(addend_leads, addend), aligned, subtracts);
    let is_reversed = sign_mask(total.high());
    let total = total.negated(is_reversed);

    let zeros = total.leading_zeros();
    let [lost, kept] = (total << (zeros - 1)).halves();
    let significand = kept.with_low(kept.low() | sticky(lost.any()));
    let is_zero = zeros.eq(128);
    let number = Number { exponent: exponent - zeros + (63 - ONE), significand }.or_zero(is_zero);
    let sign = addend_leads.select(signs[1], signs[0]) ^ is_reversed;
    let sign = sign.unless(is_zero, signs[0] & signs[1]);

    let [x, y, z] = doubles.map(Double::class);
    let (most, least) = (x.with(Op::UMax, y), x.with(Op::UMin, y));
    let is_invalid = most.eq(INFINITY) & (least.eq(0) | (z & subtracts).eq(INFINITY));
    let size = number.rounded(Grade::Precise);
    Double { size, sign }.join_unless(b, has_nan(most, z) | is_invalid)
}
