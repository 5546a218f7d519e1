//! Conversions from or to a double or an i64. Each rounds once: to nearest even, or toward zero if
//! it gives an integer. A half goes by way of a float, which holds more than twice its bits.
//!
//! Out of an integer's range, the result is as in WGSL: the nearest one that the float's type can
//! hold, and 0 for a NaN. The saturating conversions give the nearest of all.

use super::Shape::{ByLane, Called, Whole};
use super::integer::{extended, long};
use super::number::{BIAS, Double, GUARDED, INFINITY, Number, SIGN, STORED};
use super::words::{Words, leading_zeros, sticky};
use super::{Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type, float};
use crate::rules::bits::{resize, shift_to_nearest, sign_mask};
use crate::rules::{frem as single, half, numeric::widen};

pub const RULES: &[Rule] = &[
    exact("fpext.soft", Op::FPExt, Kinds::F32, Called, |b, x| widened(x[0]).join(b)),
    exact("fptrunc.soft", Op::FPTrunc, Kinds::F64, Called, narrow),
    exact("f64-to-f16.soft", Op::ToHalf, Kinds::F64, Whole, |b, x| {
        to_half(b, half::rounded_to_odd(b, x[0]))
    }),
    exact("f64-to-f16.bits.soft", Op::ToHalfBits, Kinds::F64, Whole, |b, x| {
        half::rounded_to_odd(b, x[0]).apply(Op::EncodeHalf).trunc(Type::I16)
    }),
    exact("uitofp.soft", Op::UIToFP, Kinds::INT, Called, from_integer),
    exact("sitofp.soft", Op::SIToFP, Kinds::INT, Called, from_integer),
    exact("fptoui.soft", Op::FPToUI, Kinds::FLOAT, Called, to_integer),
    exact("fptosi.soft", Op::FPToSI, Kinds::FLOAT, Called, to_integer),
    exact("fptoui.sat.soft", Op::FPToUISat, Kinds::FLOAT, Called, to_integer),
    exact("fptosi.sat.soft", Op::FPToSISat, Kinds::FLOAT, Called, to_integer),
    exact("asdouble.soft", Op::MakeDouble, Kinds::I32, ByLane, |b, x| b.join_double(x[0], x[1])),
    exact("splitdouble.soft", Op::SplitDouble, Kinds::F64, Whole, |b, x| {
        let [low, high] = x[0].split_double();
        b.pair(low, high)
    }),
];

/// What a double's stored exponent has more than a float's.
const REBIAS: i64 = 1023 - 127;

fn to_half<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    half::narrow_any_way(b, x.apply(Op::RoundToHalf))
}

/// A float's value.
fn widened(x: Term) -> Double {
    let bits = x.to_bits();
    let size = bits & !SIGN;
    // This takes a subnormal's leading one to where it adds 1 to the exponent.
    let shift = (leading_zeros(size) - 8).max(0);
    let moved = Words::from_word(size << shift) << (STORED - 23);
    let finite = (moved.high() + ((REBIAS - shift) << 20)).unless(size.eq(0), 0);
    let quiet = size.gt(single::INFINITY).select(size.constant(1 << 19), 0);
    let high = finite.unless(size.ge(single::INFINITY), moved.high() | INFINITY | quiet);
    Double { size: moved.with_high(high), sign: bits }
}

/// The nearest float's size, from [`GUARDED`].
fn nearest_float(Number { exponent, significand }: Number) -> Term {
    const MOST: i64 = 253;
    let (exponent, digits) = (exponent - REBIAS, significand.high() | sticky(significand.low()));
    let in_range = exponent.max(0);
    let dropped = in_range - exponent + (GUARDED - 32 - 23);
    let rounded = shift_to_nearest(digits, dropped.min(31)).unless(dropped.gt(31), 0);
    (rounded + (in_range << 23)).unless(exponent.gt(MOST), single::INFINITY)
}

fn narrow<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = Double::of(operands[0]);
    // A subnormal double is far too small to matter.
    let size = nearest_float(Number::as_normal(x.size, GUARDED));
    (size.unless(x.class().gt(INFINITY), single::QUIET_NAN) | x.sign & SIGN).bitcast(Type::F32)
}

fn from_integer<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (is_signed, ty) = (b.operation() == Op::SIToFP, b.result_type().element());
    let x = extended(operands[0], is_signed);
    let sign = if is_signed { sign_mask(x.high()) } else { x.low().constant(0) };
    if operands[0].ty() != Type::I64 {
        // One word is exact as a double.
        let size = (x.low() ^ sign) - sign;
        let zeros = leading_zeros(size);
        let significand = Words::from_word(size << (zeros & 31)) << (STORED - 31);
        let exponent = ((BIAS + 31) - zeros).unless(size.eq(0), 0);
        return Double { size: Number { exponent, significand }.packed(), sign }.join(b);
    }
    let top =
        Number { exponent: sign.constant(BIAS), significand: x.negated(sign) }.normalized(0, 63);
    let halved = top.significand >> 1;
    let significand = halved.with_low(halved.low() | top.significand.low() & 1);
    if ty == Type::F64 {
        let size = Number { exponent: top.exponent.max(0), significand }.rounded_in_range();
        return Double { size, sign }.join(b);
    }
    let float = (nearest_float(Number { significand, ..top }) | sign & SIGN).bitcast(Type::F32);
    // Whatever a float has rounded is past the largest half.
    if ty == Type::F16 { to_half(b, float) } else { float }
}

fn to_integer<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (op, from, ty) = (b.operation(), operands[0].ty(), b.result_type().element());
    let x =
        if from == Type::F64 { Double::of(operands[0]) } else { widened(widen(b, operands[0])) };
    let is_signed = matches!(op, Op::FPToSI | Op::FPToSISat);
    let bits = ty.width() - u32::from(is_signed);
    let (mut greatest, mut least) = (ty.mask() >> u32::from(is_signed), 1 << bits.min(63));
    if op.is_cast() {
        let largest = float::from_bits(float::largest_finite(from), from) as u64;
        let spare = bits.saturating_sub(float::fraction_bits(from) + 1);
        (greatest, least) = ((greatest >> spare << spare).min(largest), largest.min(least));
    }

    let Number { exponent, significand } = Number::as_normal(x.size, 63);
    let (is_negative, zero) = (x.sign.lt(0), significand.constant(0));
    let limit = zero.constant(greatest);
    let limit = if is_signed { limit.unless(is_negative, zero.constant(least)) } else { limit };
    let size = significand >> ((BIAS + 63) - exponent);
    let size = size.unless(exponent.ge(BIAS + i64::from(bits)), limit);
    let is_nothing = exponent.lt(BIAS) | x.class().gt(INFINITY);
    let whole = match is_signed {
        true => size.unless(is_nothing, zero).negated(sign_mask(x.sign)),
        false => size.unless(is_nothing | is_negative, zero),
    };
    if ty == Type::I64 { long(b, whole) } else { resize(whole.low(), ty) }
}
