//! ldexp, frexp and sqrt, which work on a float's exponent. All are correctly rounded.

use super::numeric::{LIFT, top_word, widen};
use super::{Rule, basic::ours, bits::resize, round::narrow_to_nearest};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type, float};

pub const RULES: &[Rule] = &[
    ours("ldexp", Op::Ldexp, Kinds::FLOAT, ldexp).rounded_by_device(),
    ours("frexp", Op::Frexp, Kinds::FLOAT, |b, x| {
        let [fraction, exponent] = frexp(b, widen(b, x[0]));
        let fraction = fraction.convert(x[0].ty());
        b.pair(if fraction.ty().width() == 16 { fraction.primitive() } else { fraction }, exponent)
    }),
    // A float has more than twice a half's bits, so it can be rounded again.
    ours("sqrt", Op::Sqrt, Kinds::F16, |b, x| {
        narrow_to_nearest(b, widen(b, x[0]).apply(Op::Sqrt), Type::F16)
    })
    .rounded_by_device(),
    ours("sqrt", Op::Sqrt, Kinds::F32_F64, sqrt).rounded_by_device(),
];

/// For a step of another rule, where the target's own square root must meet no special value.
pub static FINITE_SQRT: Rule = ours("sqrt.finite", Op::Sqrt, Kinds::FLOAT, |_, x| {
    let is_ordinary = x[0].gt(0.0) & x[0].lt(f64::INFINITY);
    let root = is_ordinary.select(x[0], 1.0).apply(Op::Sqrt).primitive();
    is_ordinary.select(root, x[0].unless(x[0].lt(0.0), f64::NAN))
});

/// Where the exponent begins, in the word that holds it.
fn exponent_shift(ty: Type) -> i64 {
    i64::from(float::fraction_bits(ty) % 32)
}

/// 2^n, for an i32 in the range of normal exponents.
pub(super) fn power<'b>(b: &'b Builder, ty: Type, n: Term<'b>) -> Term<'b> {
    let word = (n + i64::from(float::exponent_bias(ty))) << exponent_shift(ty);
    match ty.element() {
        Type::F64 => b.join_double(word.constant(0), word),
        _ => resize(word, ty.as_int()).bitcast(ty),
    }
}

/// Three factors reach from the least subnormal to overflow. The largest comes last, so an
/// earlier product rounds only if the result is zero anyway.
fn ldexp<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, mut n, ty) = (operands[0], operands[1], operands[0].ty());
    let most = i64::from(float::exponent_bias(ty));
    if let Some(n) = n.as_int().filter(|n| (1 - most..=most).contains(n)) {
        return x * float::power_of_two(n as i32);
    }
    n = match n.ty().element() {
        Type::I64 => n.max(-4 * most).min(4 * most).trunc(Type::I32),
        _ => n.cast(Op::SExt, Type::I32),
    };
    n = n.splat(ty.lanes());
    let clamp = |n: Term<'b>| n.max(1 - most).min(most);
    let last = clamp(n);
    let rest = n - last;
    let middle = clamp(rest);
    x * power(b, ty, clamp(rest - middle)) * power(b, ty, middle) * power(b, ty, last)
}

/// floor(log2 |x|), as an i32, for a float or a double that is finite and not zero.
pub(super) fn binade<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if b.favors(Op::Frexp, x.ty()) {
        return x.apply(Op::Frexp).field(1) - 1;
    }
    let size = x.abs();
    let bias = float::exponent_bias(x.ty());
    let is_small = size.lt(float::power_of_two(1 - bias));
    let word = top_word(size.unless(is_small, size * float::power_of_two(LIFT)));
    let excess = is_small.select(word.constant(i64::from(bias + LIFT)), i64::from(bias));
    (word >> exponent_shift(x.ty())) - excess
}

/// A float's or a double's fraction, in [0.5, 1), and its exponent. A zero, an infinity or a NaN
/// is its own fraction. It goes by bits, so that flushing cannot hide a subnormal.
pub(super) fn frexp<'b>(b: &'b Builder, x: Term<'b>) -> [Term<'b>; 2] {
    let (ty, is_double) = (x.ty(), x.ty().element() == Type::F64);
    let (shift, bias) = (exponent_shift(ty), i64::from(float::exponent_bias(ty)));
    let field = (2 * bias + 1) << shift;
    let word = if is_double { x.high_word() } else { x.to_bits() };
    let is_small = (word & field).eq(0);
    let (low, word, scaled_by) = if is_double {
        let [low, high] = x.unless(is_small, x * float::power_of_two(54)).split_double();
        (low, high, 54)
    } else {
        let normal = (word & 0x7F_FFFF).uitofp(ty).to_bits() | word & 0x8000_0000;
        (word, is_small.select(normal, word), 149)
    };
    let biased = (word & field) >> shift;
    let is_special = (biased - 1).compare(Predicate::AboveEq, 2 * bias);
    let word = is_special.select(word, word & !field | (bias - 1) << shift);
    let exponent = biased - is_small.select(biased.constant(bias - 1 + scaled_by), bias - 1);
    let fraction = if is_double { b.join_double(low, word) } else { word.bitcast(ty) };
    [fraction, exponent.unless(is_special, 0)]
}

/// Scales x to m in [1, 4). Two steps of Newton's method take an f32 estimate to within an ULP,
/// and Tuckerman's test settles the last bit: r is right if r(r - ulp) < m <= r(r + ulp).
fn sqrt<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty) = (operands[0], operands[0].ty());
    let fma = |x, y, z| b.apply(Op::Fma, &[x, y, z]);
    let [fraction, exponent] = frexp(b, x);
    let m = fraction * (exponent & 1).eq(0).select(x.constant(4.0), 2.0);
    let estimate = reciprocal_root(b, m.convert(Type::F32)).convert(ty);
    let (root, half_reciprocal) = (m * estimate, estimate * 0.5);
    let error = fma(-root, half_reciprocal, x.constant(0.5));
    let (root, half_reciprocal) =
        (fma(root, error, root), fma(half_reciprocal, error, half_reciprocal));
    let root = fma(fma(-root, root, m), half_reciprocal, root);
    let ulp = float::power_of_two(-(float::fraction_bits(ty) as i32));
    let (above, below, minus_m) = (root + ulp, root - ulp, -m);
    let root = root
        .unless(fma(root, above, minus_m).lt(0.0), above)
        .unless(fma(root, below, minus_m).ge(0.0), below);
    let root = root * power(b, ty, (exponent - 1).with(Op::AShr, 1));
    let special = fraction.unless(fraction.lt(0.0), f64::NAN);
    (fraction.gt(0.0) & fraction.lt(1.0)).select(root, special)
}

/// 1 / sqrt(m) to 20 bits or more, for a float in [1, 4].
fn reciprocal_root<'b>(b: &'b Builder, m: Term<'b>) -> Term<'b> {
    if b.has(Op::Rsqrt, m.ty()) || b.has(Op::Sqrt, m.ty()) {
        return m.apply(Op::Rsqrt);
    }
    // Halving and negating the exponent in the bits is within 9%, which each step squares.
    let guess = (((3 * 127i64) << 22) - (m.to_bits() >> 1)).bitcast(Type::F32);
    let half = m * 0.5;
    (0..4).fold(guess, |y, _| y * (1.5 - half * y * y))
}
