//! Steps that the transcendental rules share.

use crate::ir::{Builder, Flags, Op, Operand, Term, Type};

/// The least magnitude that rounds to infinity as a half.
const HALF_OVERFLOW: f64 = 65520.0;

/// `x * y + z`. The target may fuse it or not, so a bound must hold both ways.
pub fn mad<'b>(b: &'b Builder, x: Term<'b>, y: impl Operand<'b>, z: impl Operand<'b>) -> Term<'b> {
    b.apply(Op::FMulAdd, &[x, y.beside(x), z.beside(x)])
}

/// `coefficients[0] + coefficients[1] * x + ...`, by Horner's scheme.
pub fn polynomial<'b>(b: &'b Builder, x: Term<'b>, coefficients: &[f64]) -> Term<'b> {
    let terms = coefficients.iter().rev().map(|&coefficient| x.constant(coefficient));
    terms.reduce(|sum, coefficient| mad(b, sum, x, coefficient)).unwrap_or_else(|| x.constant(0.0))
}

/// Whether a float or a double has its sign bit set. Under `nsz`, -0 need not count.
pub fn is_negative(x: Term, assumed: Flags) -> Term {
    match x.ty().element() {
        _ if assumed.contains(Flags::NSZ) => x.lt(0.0),
        Type::F64 => x.high_word().lt(0),
        _ => x.to_bits().lt(0),
    }
}

/// Gives `magnitude`, which is not negative, the sign of `x`.
pub fn with_sign_of<'b>(
    b: &'b Builder,
    magnitude: Term<'b>,
    x: Term<'b>,
    assumed: Flags,
) -> Term<'b> {
    if b.has(Op::CopySign, x.ty()) {
        return magnitude.with(Op::CopySign, x);
    }
    is_negative(x, assumed).select(-magnitude, magnitude)
}

/// Whether the instruction being replaced works on halves.
pub fn is_half(b: &Builder) -> bool {
    b.result_type().element() == Type::F16
}

/// A half as a float, and anything wider as it is.
pub fn widen<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    match (x.ty().element(), x.as_float()) {
        (Type::F16, Some(number)) => b.float(x.ty().of(Type::F32), number),
        (Type::F16, None) => x.convert(Type::F32),
        _ => x,
    }
}

/// Undoes [`widen`]. Any rounding is within 1 ULP, so the target's own conversion will do.
pub fn narrow<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if is_half(b) && x.ty().element() != Type::F16 { x.convert(Type::F16).primitive() } else { x }
}

/// [`narrow`] for a magnitude that may overflow, which rounding toward zero would keep finite.
pub fn narrow_unbounded<'b>(b: &'b Builder, x: Term<'b>, assumed: Flags) -> Term<'b> {
    if !is_half(b) || assumed.contains(Flags::NINF) || b.has(Op::ToHalf, x.ty()) {
        return narrow(b, x);
    }
    narrow(b, x.unless(x.ge(HALF_OVERFLOW), f64::INFINITY))
}
