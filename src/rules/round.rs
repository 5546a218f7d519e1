//! Rounding to a whole number, or to a narrower float in a stated direction. All are exact, but
//! narrowing to a float starts from the target's own conversion, and so needs that to go to nearest.

use super::{Rule, basic::ours, half, numeric::with_sign_of};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, Type, float};

pub const RULES: &[Rule] = &[
    ours("roundeven", Op::RoundEven, Kinds::FLOAT, whole),
    ours("trunc", Op::FTrunc, Kinds::FLOAT, whole),
    ours("floor", Op::Floor, Kinds::FLOAT, whole),
    ours("ceil", Op::Ceil, Kinds::FLOAT, whole),
    ours("round", Op::Round, Kinds::FLOAT, round),
    ours("fptrunc.round", Op::FPTruncRound, Kinds::F32_F64, narrow).rounded_by_device(),
    ours("fptosi.sat", Op::FPToSISat, Kinds::FLOAT, to_integer),
    ours("fptoui.sat", Op::FPToUISat, Kinds::FLOAT, to_integer),
];

/// A whole number next to `size`, by the target's rounding. Adding 2^p, for p bits of fraction,
/// leaves none below the point. From 2^p up there are none.
fn by_addition(size: Term) -> Term {
    let limit = float::power_of_two(float::fraction_bits(size.ty()) as i32);
    size.lt(limit).select(size + limit - limit, size)
}

fn toward_zero(size: Term) -> Term {
    let near = by_addition(size);
    near.unless(near.gt(size), near - 1.0)
}

fn whole<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, op, size) = (operands[0], b.operation(), operands[0].abs());
    let rounded = match op {
        Op::FTrunc => toward_zero(size),
        Op::RoundEven if b.rounds_to_nearest() => by_addition(size),
        _ => {
            let inward = toward_zero(size);
            // Only a number that is not whole lies beyond its truncation.
            let goes_out = match op {
                Op::Floor => x.lt(-inward),
                Op::Ceil => x.gt(inward),
                _ => {
                    let (fraction, half) = (size - inward, inward * 0.5);
                    fraction.gt(0.5) | fraction.eq(0.5) & by_addition(half).ne(half)
                }
            };
            inward.unless(goes_out, inward + 1.0)
        }
    };
    with_sign_of(b, rounded, x, b.assumed())
}

/// Ties go away from zero.
fn round<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty, size) = (operands[0], operands[0].ty(), operands[0].abs());
    let rounded = if b.rounds_to_nearest() {
        // Adding 0.5 itself would take the number just below it up to 1.
        (size + b.bits(ty, float::to_bits(0.5, ty) - 1)).apply(Op::FTrunc)
    } else {
        let inward = size.apply(Op::FTrunc);
        inward.unless((size - inward).ge(0.5), inward + 1.0)
    };
    with_sign_of(b, rounded, x, b.assumed())
}

/// In every mode. Under `fast`, a plain conversion to half may round as the target does.
pub(super) fn narrow_to_nearest<'b>(b: &'b Builder, x: Term<'b>, ty: Type) -> Term<'b> {
    if ty.element() == Type::F16 && !b.rounds_to_nearest() {
        return half::encode(b, half::rounded_to_odd(b, x)).bitcast(ty);
    }
    if ty.element() != Type::F16 || b.has(Op::ToHalf, x.ty()) {
        return x.convert(ty);
    }
    x.apply(Op::ToHalfBits).bitcast(ty)
}

/// Rounds to nearest, and then moves to the neighbour if that was the wrong way. Neighbours
/// differ by one in their bits, from zero through to infinity.
fn narrow<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty) = (operands[0], b.result_type());
    // The order of `ROUNDING_MODES`.
    let [to_nearest, toward_zero, upward, downward] = [0, 1, 2, 3].map(|it| b.immediate() == it);
    if to_nearest {
        return narrow_to_nearest(b, x, ty);
    }
    // A driver that assumes no infinity must not meet one on the way to the largest number.
    let largest = float::from_bits(float::largest_finite(ty), ty);
    let is_clamped = b.reassociates() && (toward_zero || upward || downward);
    let nearest =
        narrow_to_nearest(b, if is_clamped { x.max(-largest).min(largest) } else { x }, ty);
    let (bits, back) = (nearest.to_bits(), nearest.convert(x.ty()));
    let (is_wrong, step) = if toward_zero {
        (back.abs().gt(x.abs()), bits.constant(-1))
    } else if upward || downward {
        let outward = if upward { bits.ge(0) } else { bits.lt(0) };
        (if upward { back.lt(x) } else { back.gt(x) }, outward.select(bits.constant(1), -1))
    } else {
        let next = (bits + 1).bitcast(ty).convert(x.ty());
        ((next - x).eq(x - back), bits.constant(1))
    };
    bits.unless(is_wrong, bits + step).bitcast(ty)
}

/// A limit past the range of halves is an infinity, which only an infinity reaches.
fn to_integer<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty, is_signed) = (operands[0], b.result_type(), b.operation() == Op::FPToSISat);
    let limit = float::power_of_two(ty.width() as i32 - i32::from(is_signed));
    let greatest = (ty.mask() >> u32::from(is_signed)) as i64;
    if !is_signed {
        return x.gt(0.0).select(x.fptoui(ty).unless(x.ge(limit), greatest), 0);
    }
    let within = x.fptosi(ty).unless(x.ge(limit), greatest).unless(x.le(-limit), !greatest);
    if b.assumes(Flags::NNAN) { within } else { within.unless(x.compare(Predicate::Uno, x), 0) }
}
