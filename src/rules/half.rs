//! Conversions to and from f16: `fptrunc`, `fpext` and `llvm.convert.{to,from}.fp16`.
//!
//! Narrowing rounds in an f32 addition, or in integers where that may go either way. A double first
//! rounds to odd, so that there is in effect one rounding. Widening goes through f32.
//!
//! All are exact, also where f32 subnormals flush and the target's own conversion truncates.
//! A NaN stays a NaN, but may lose its payload.

use super::basic::{exact, ours};
use super::bits::shift_to_nearest;
use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, Type, float::power_of_two};

const fn upstream(name: &'static str, op: Op, kinds: Kinds, build: Build) -> Rule {
    Rule::new(name, op, kinds, Modes::UPSTREAM, Bound::Exact, build)
}

const WIDER: Kinds = Kinds::F64.union(Kinds::OTHER);

#[rustfmt::skip]
pub const RULES: &[Rule] = &[
    ours("f32-to-f16", Op::ToHalf, Kinds::F32, to_half).if_unreliable(Modes::PRECISE),
    ours("f32-to-f16.bits", Op::ToHalfBits, Kinds::F32, to_half_bits),
    ours("f64-to-f16", Op::ToHalf, Kinds::F64, from_double).rounded_by_device(),
    ours("f64-to-f16.bits", Op::ToHalfBits, Kinds::F64, from_double).rounded_by_device(),
    ours("f16-to-f32", Op::FromHalf, Kinds::F32, |b, x| decode(b, x[0].to_bits())),
    ours("f16-to-f32.bits", Op::FromHalfBits, Kinds::F32, from_half_bits),
    exact("f16-to-wider", Op::FromHalf, WIDER, through_float),
    exact("f16-to-wider.bits", Op::FromHalfBits, WIDER, through_float),
    exact("f16-to-bits", Op::ToHalfBits, Kinds::F16, |_, x| x[0].to_bits()),
    exact("bits-to-f16", Op::FromHalfBits, Kinds::F16, |_, x| x[0].bitcast(Type::F16)),
    upstream("to-f16.upstream", Op::ToHalf, Kinds::F32_F64, narrow_by_call),
    upstream("to-f16.upstream", Op::ToHalfBits, Kinds::F32_F64, narrow_by_call),
    upstream("f16-to-f32.upstream", Op::FromHalf, Kinds::F32, widen_by_call),
    upstream("f16-to-f32.upstream", Op::FromHalfBits, Kinds::F32, widen_by_call),
];

const F32_EXPONENT: i64 = 0xFF << 23;
const F16_SIGN: i64 = 0x8000;
const F16_QUIET_NAN: i64 = 0x7E00;
/// The fraction bits that an f32 has and an f16 lacks.
const EXTRA_BITS: i64 = 13;
/// Halfway from the largest half, 65504, to 2^16. The tie goes up, to even.
const OVERFLOW: f64 = 65520.0;

/// Narrows a float for which the direction of rounding does not matter.
pub(super) fn narrow_any_way<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let half = x.convert(Type::F16);
    if b.has_primitive(Op::ToHalf, Type::F32) { half.primitive() } else { half }
}

fn to_half<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    if b.has_primitive(Op::ToHalf, Type::F32) {
        return narrow_any_way(b, nearest_half(b, operands[0]));
    }
    encode(b, operands[0]).bitcast(Type::F16)
}

fn to_half_bits<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let is_misrounded = b.has_primitive(Op::ToHalf, Type::F32) && !b.has(Op::ToHalf, Type::F32);
    let x = if is_misrounded { nearest_half(b, operands[0]) } else { operands[0] };
    if !b.has_primitive(Op::ToHalf, Type::F32) {
        encode(b, x)
    } else if b.has(Op::LegacyF32ToF16, Type::F32) {
        // This one needs no half type, which a device may lack.
        x.apply(Op::LegacyF32ToF16).trunc(Type::I16)
    } else {
        narrow_any_way(b, x).to_bits()
    }
}

/// The float equal to the half nearest `x`: (x + c) - c, where c's last place is that half's.
fn nearest_half<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    // For x in [2^e, 2^(e+1)), c is 1.5 * 2^(e+13), so x + c stays in c's binade for either sign.
    // Subnormal halves have the last place of e = -14, where c is 0.75. From e = 115 the sum of
    // bits is a quiet NaN or negative, and the maximum makes that finite too.
    let c = (x.to_bits() & F32_EXPONENT) + (EXTRA_BITS << 23 | 1 << 22);
    let c = c.bitcast(Type::F32).max(0.75);
    let sum = x + c;
    if b.assumes(Flags::NSZ | Flags::NINF) {
        return sum - c;
    }
    // x * 0 - (c - sum) keeps the sign of a zero, which sum - c does not. x * inf overflows.
    let mut factor = x.constant(0.0);
    if !b.assumes(Flags::NINF) {
        factor = factor.unless(x.abs().ge(OVERFLOW), f64::INFINITY);
    }
    x * factor - (c - sum)
}

/// A float's nearest half, as an i16, with no help from a conversion.
pub(super) fn encode<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let size = if b.rounds_to_nearest() { size_by_addition(b, x) } else { size_by_shift(b, x) };
    (size | (x.to_bits() >> 16) & F16_SIGN).trunc(Type::I16)
}

/// The biased exponent, as a float has it, of the least normal half.
const LEAST_EXPONENT: i64 = 127 - 14;

/// In integers, which round as they are told. Each step below the normal range drops one more bit.
fn size_by_shift<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let size = x.to_bits() & 0x7FFF_FFFF;
    let exponent = (size >> 23).min(LEAST_EXPONENT);
    let rebiased = size.min(i64::from((OVERFLOW as f32).to_bits())) - ((exponent - 1) << 23);
    let bits = shift_to_nearest(rebiased, (EXTRA_BITS + LEAST_EXPONENT - exponent).min(31));
    if b.assumes(Flags::NNAN) { bits } else { bits.unless(size.gt(F32_EXPONENT), F16_QUIET_NAN) }
}

fn size_by_addition<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    const MIN_NORMAL: i64 = LEAST_EXPONENT << 23;
    let size = x.abs().min(OVERFLOW);
    let binade = (size.to_bits() & F32_EXPONENT).max(MIN_NORMAL);
    // Adding 2^13 times the binade leaves the rounded significand in the sum's low bits. Its
    // leading one, or a carry out of it, adds to the exponent, up to that of infinity.
    let significand = (size + (binade + (EXTRA_BITS << 23)).bitcast(Type::F32)).to_bits();
    let bits = significand + ((binade - MIN_NORMAL) >> EXTRA_BITS);
    if b.assumes(Flags::NNAN) {
        bits
    } else {
        bits.unless(x.compare(Predicate::Uno, x), F16_QUIET_NAN)
    }
}

/// A float that rounds to the same half as x. Of a double, it keeps the high word, with its last
/// bit set if the low word has any. That is 21 bits rounded to odd, and two more than a half's 11
/// are enough for the next rounding to act as the only one. The step to f32 is then exact, save
/// far outside the range of halves.
pub(super) fn rounded_to_odd<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if x.ty().element() == Type::F32 {
        return x;
    }
    let [low, high] = x.split_double();
    b.join_double(low.constant(0), high | low.with(Op::UMin, 1)).convert(Type::F32)
}

fn from_double<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let float = rounded_to_odd(b, operands[0]);
    match b.operation() {
        // Left to itself in fast mode, this step would round as the target does.
        Op::ToHalf if !b.has(Op::ToHalf, Type::F32) => to_half(b, &[float]),
        op => float.apply(op),
    }
}

fn from_half_bits<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let bits = operands[0];
    if !b.has(Op::FromHalf, Type::F32) {
        decode(b, bits)
    } else if b.has(Op::LegacyF16ToF32, Type::I32) {
        bits.zext(Type::I32).apply(Op::LegacyF16ToF32)
    } else {
        bits.bitcast(Type::F16).convert(Type::F32)
    }
}

/// The float equal to the half with these bits, with no help from a conversion.
pub(super) fn decode<'b>(_: &'b Builder, bits: Term<'b>) -> Term<'b> {
    let moved = bits.cast(Op::SExt, Type::I32) << EXTRA_BITS;
    // Filling the exponent's top three bits turns infinities and NaNs into a float's, and scales
    // the rest by 2^112.
    let normal = (moved & 0x7FFF_FFFF | 0x7000_0000).bitcast(Type::F32) * power_of_two(-112);
    // That read a subnormal f * 2^-14 as (1 + f) * 2^-15. Only below 2^-14 is this the smaller.
    let size = normal.min(normal + normal - power_of_two(-14));
    (size.to_bits() | moved & 0x8000_0000).bitcast(Type::F32)
}

fn through_float<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    operands[0].cast(b.operation(), Type::F32).convert(b.result_type())
}

fn narrow_by_call<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let narrowed = match operands[0].ty().element() {
        Type::F32 => b.call("__gnu_f2h_ieee", Type::I16, operands[0]),
        _ => b.call("__truncdfhf2", Type::F16, operands[0]),
    };
    narrowed.bitcast(b.result_type())
}

fn widen_by_call<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    b.call("__gnu_h2f_ieee", Type::F32, operands[0].bitcast(Type::I16))
}
