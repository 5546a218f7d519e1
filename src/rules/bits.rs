//! Counting and reordering bits. All are exact.

use super::{Rule, basic::ours};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};

pub const RULES: &[Rule] = &[
    ours("ctlz", Op::Ctlz, Kinds::INT, count_zeros),
    ours("cttz", Op::Cttz, Kinds::INT, count_zeros),
    ours("ctpop", Op::CtPop, Kinds::INT, ctpop),
    ours("countbits", Op::CountBits, Kinds::I64, |_, x| x[0].apply(Op::CtPop).trunc(Type::I32)),
    ours("bswap", Op::BSwap, Kinds::I16_TO_I64, |_, x| reverse(x[0], 8)),
    ours("bitreverse", Op::BitReverse, Kinds::INT, bitreverse),
    ours("firstbitlow", Op::FirstBitLow, Kinds::INT, |b, x| first_bit(b, Op::Cttz, x[0])),
    ours("firstbituhigh", Op::FirstBitUHigh, Kinds::INT, |b, x| first_bit(b, Op::Ctlz, x[0])),
    ours("firstbitshigh", Op::FirstBitSHigh, Kinds::INT, |b, x| {
        first_bit(b, Op::Ctlz, x[0] ^ sign_mask(x[0]))
    }),
];

/// All ones where `x` is negative, and zero elsewhere.
pub(super) fn sign_mask(x: Term) -> Term {
    x.with(Op::AShr, i64::from(x.ty().width()) - 1)
}

/// Truncates or zero-extends.
pub(super) fn resize(x: Term, element: Type) -> Term {
    if element.width() < x.ty().width() { x.trunc(element) } else { x.zext(element) }
}

/// x / 2^count, to nearest even, for a count of at least 1.
pub(super) fn shift_to_nearest<'b>(x: Term<'b>, count: Term<'b>) -> Term<'b> {
    let almost_half = (1i64 << (count - 1)) - 1;
    (x + almost_half + (x >> count & 1)) >> count
}

/// `run` ones, then `run` zeros, and so on up.
fn stripes(run: i64) -> i64 {
    (u64::MAX / ((1 << run) + 1)) as i64
}

/// DXIL's searches count from the end that they start at, and give all ones for zero.
fn count_zeros<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty) = (operands[0], operands[0].ty());
    let (is_leading, width) = (b.operation() == Op::Ctlz, i64::from(ty.width()));
    let search = if is_leading { Op::FirstBitUHigh } else { Op::FirstBitLow };
    let mut wide = if width < 32 { x.zext(Type::I32) } else { x };
    if is_leading && width == 32 && b.serves_shader() && !b.has(search, ty) {
        // From a float's exponent. With the second bit clear, no rounding reaches the next one.
        let exponent = (x & !(x >> 1)).uitofp(Type::F32).to_bits() >> 23;
        return ((127i64 + 31) - exponent).with(Op::UMin, 32);
    }
    if !b.has(search, wide.ty()) {
        let doublings = 0..width.ilog2();
        let zeros = match is_leading {
            true => !doublings.fold(x, |smeared, step| smeared | smeared >> (1 << step)),
            false => !x & (x - 1),
        };
        return zeros.apply(Op::CtPop);
    }
    if is_leading && width < 32 {
        wide = wide << (32 - width);
    }
    let (count, is_never_zero) = (wide.apply(search), operands[1].as_int() == Some(-1));
    resize(if is_never_zero { count } else { count.with(Op::UMin, width) }, ty)
}

fn first_bit<'b>(b: &'b Builder, count: Op, x: Term<'b>) -> Term<'b> {
    resize(b.apply(count, &[x, b.int(Type::I1, 0)]), Type::I32).unless(x.eq(0), -1)
}

/// Sums ever wider fields, and then all the bytes with one multiply.
fn ctpop<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, width) = (operands[0], i64::from(operands[0].ty().width()));
    if width < 32 && b.has(Op::CtPop, Type::I32) || width == 1 {
        return x.zext(Type::I32).apply(Op::CtPop).trunc(x.ty());
    }
    let bytes = (0..3).fold(x, |sums, step| {
        let run = 1 << step;
        (sums & stripes(run)) + (sums >> run & stripes(run))
    });
    (bytes * 0x0101_0101_0101_0101) >> (width - 8)
}

fn bitreverse<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, width) = (operands[0], i64::from(operands[0].ty().width()));
    if width < 32 && b.has(Op::BitReverse, Type::I32) {
        return (x.zext(Type::I32).apply(Op::BitReverse) >> (32 - width)).trunc(x.ty());
    }
    reverse(x, 1)
}

/// Reverses the fields of `run` bits, by swapping ever wider neighbours.
fn reverse(mut x: Term, mut run: i64) -> Term {
    let half = i64::from(x.ty().width()) / 2;
    while run < half {
        x = (x & stripes(run)) << run | x >> run & stripes(run);
        run *= 2;
    }
    if half == 0 { x } else { x << half | x >> half }
}
