//! Integer arithmetic that reports overflow or saturates. All are exact.

use super::basic::ours;
use super::{Bound, Modes, Rule, bits::sign_mask};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type};

const fn llvms(op: Op) -> Rule {
    Rule::new("mul.overflow.upstream", op, Kinds::INT, Modes::UPSTREAM, Bound::Exact, |b, x| {
        multiply(b, x, if x[0].ty().width() < 16 { Type::I16 } else { Type::I32 })
    })
}

pub const RULES: &[Rule] = &[
    ours("uadd.overflow", Op::UAddOverflow, Kinds::INT, reported),
    ours("sadd.overflow", Op::SAddOverflow, Kinds::INT, reported),
    ours("usub.overflow", Op::USubOverflow, Kinds::INT, reported),
    ours("ssub.overflow", Op::SSubOverflow, Kinds::INT, reported),
    ours("umul.overflow", Op::UMulOverflow, Kinds::INT, |b, x| multiply(b, x, Type::I32)),
    ours("smul.overflow", Op::SMulOverflow, Kinds::INT, |b, x| multiply(b, x, Type::I32)),
    llvms(Op::UMulOverflow),
    llvms(Op::SMulOverflow),
    ours("umul", Op::UMul, Kinds::I32, |b, x| b.pair(high_half(x, false), x[0] * x[1])),
    ours("imul", Op::IMul, Kinds::I32, |b, x| b.pair(high_half(x, true), x[0] * x[1])),
    ours("uadd.sat", Op::UAddSat, Kinds::INT, saturated),
    ours("sadd.sat", Op::SAddSat, Kinds::INT, saturated),
    ours("ssub.sat", Op::SSubSat, Kinds::INT, saturated),
    ours("ushl.sat", Op::UShlSat, Kinds::INT, saturated),
    ours("sshl.sat", Op::SShlSat, Kinds::INT, saturated),
];

/// The wrapped result, and whether it wrapped.
fn checked<'b>(op: Op, operands: &[Term<'b>]) -> [Term<'b>; 2] {
    use Op::*;
    let (x, y) = (operands[0], operands[1]);
    let result = match op {
        UAddOverflow | SAddOverflow | UAddSat | SAddSat => x + y,
        UShlSat | SShlSat => x << y,
        _ => x - y,
    };
    let wrapped = match op {
        UAddOverflow | UAddSat => result.compare(Predicate::Below, x),
        USubOverflow => x.compare(Predicate::Below, y),
        SAddOverflow | SAddSat => ((result ^ x) & (result ^ y)).lt(0),
        UShlSat => (result >> y).ne(x),
        SShlSat => result.with(AShr, y).ne(x),
        _ => ((result ^ x) & (x ^ y)).lt(0),
    };
    [result, wrapped]
}

fn reported<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [result, wrapped] = checked(b.operation(), operands);
    b.pair(result, wrapped)
}

/// A signed result can only overflow toward the side that the first operand is on.
fn saturated<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let ([result, wrapped], x) = (checked(b.operation(), operands), operands[0]);
    match b.operation() {
        Op::UAddSat | Op::UShlSat => result.unless(wrapped, -1),
        _ => result.unless(wrapped, sign_mask(x) ^ (x.ty().mask() >> 1) as i64),
    }
}

/// It overflows unless the high half is the low half's extension. Up to 16 bits, the whole
/// product is taken in `wide`.
fn multiply<'b>(b: &'b Builder, operands: &[Term<'b>], wide: Type) -> Term<'b> {
    let (x, y, ty) = (operands[0], operands[1], operands[0].ty());
    let is_signed = b.operation() == Op::SMulOverflow;
    let [extend, both_halves] = if is_signed { [Op::SExt, Op::IMul] } else { [Op::ZExt, Op::UMul] };
    let (high, low) = if b.has(both_halves, ty) {
        let product = x.with(both_halves, y);
        (product.field(0), product.field(1))
    } else if ty.width() > 16 {
        let low = x * y;
        (high_half(operands, is_signed), low)
    } else {
        let (low, product) = (x * y, x.cast(extend, wide) * y.cast(extend, wide));
        if is_signed {
            return b.pair(low, product.ne(low.cast(extend, wide)));
        }
        (product >> i64::from(ty.width()), low)
    };
    b.pair(low, high.ne(if is_signed { sign_mask(low) } else { high.constant(0) }))
}

/// The high half of a product, from four products of half the width.
fn high_half<'b>(operands: &[Term<'b>], is_signed: bool) -> Term<'b> {
    let (x, y, half) = (operands[0], operands[1], i64::from(operands[0].ty().width()) / 2);
    let mask = (1 << half) - 1;
    let (x0, x1, y0, y1) = (x & mask, x >> half, y & mask, y >> half);
    let lowest = x0 * y0;
    let middle = x1 * y0 + (lowest >> half);
    let (kept, carried) = (middle & mask, middle >> half);
    let other_middle = x0 * y1 + kept;
    let high = x1 * y1 + carried + (other_middle >> half);
    if !is_signed {
        return high;
    }
    let (x_sign, y_sign) = (sign_mask(x), sign_mask(y));
    high - (x_sign & y) - (y_sign & x)
}
