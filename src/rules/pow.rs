//! pow and powi.
//!
//! The magnitude is 2^(y·log2|x|), and libm's signs and special cases are put around it. Rounding
//! that exponent costs up to 1.4 ULP for each unit of its size, which fast accepts, and which a
//! half hides by being computed as a float. Precise carries it in twice the precision.
//!
//! A constant operand settles some of the cases. A small whole exponent is multiplied out, any
//! other small one needs no wide logarithm, and a constant base has its logarithm taken here.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | pow | 0.51 | 1.05 at 8.8409583e-27, -1 | 1.13 at 0.7425215716693653, -2173.6443617406344 |

use super::numeric::{
    fast_rule, is_half, is_negative, is_rough, mad, narrow_unbounded, overflow_saturates,
    polynomial, precise_rule, widen,
};
use super::wide::{Wide, halves};
use super::{Bound, Build, Modes, Rule, exp, log};
use crate::builder::{Builder, Term};
use crate::ir::float::{fraction_bits, largest_finite, power_of_two};
use crate::ir::{Flags, Kinds, Op, Predicate, Type};
use core::f64::consts::LOG2_E;

pub const FAST: Bound = Bound::Relative { millionths: 30, half: 17 };
/// The exponent multiplies log2's absolute error, by up to 4,400 before the result overflows.
pub const FAST_AT_WORST: Bound = Bound::Relative { millionths: 2000, half: 48 };
const UPSTREAM: Bound = Bound::Stated("NaN for a negative base and for 0^0");

const fn llvms(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM, build)
}

pub const RULES: &[Rule] = &[
    precise_rule("pow.precise", Op::Pow, [4, 26], pow),
    fast_rule("pow.fast", Op::Pow, FAST, pow).at_worst(FAST_AT_WORST),
    llvms("pow.upstream", Op::Pow, |_, x| upstream(x[0], x[1])),
    precise_rule("powi.precise", Op::Powi, [4, 26], powi),
    fast_rule("powi.fast", Op::Powi, FAST, powi).at_worst(FAST_AT_WORST),
    llvms("powi.upstream", Op::Powi, |_, x| {
        upstream(x[0], x[1].sitofp(x[0].ty()).splat(x[0].ty().lanes()))
    }),
];

/// Up to this size, an exponent leaves log2(1 + f) accurate enough as it is.
const SMALL_EXPONENT: f64 = 2.5;

/// Under this exponent every positive, finite base gives 1.
const TINY_EXPONENT: f64 = power_of_two(-70);

fn upstream<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    (x.apply(Op::Log2) * y).apply(Op::Exp2).at_call_site()
}

fn pow<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [x, y] = [operands[0], operands[1]];
    match (x.as_float(), y.as_float()) {
        (_, Some(exponent)) if exponent.is_finite() => constant_power(b, x, exponent),
        (Some(1.0), _) => x,
        (Some(2.0), _) => exp::of_two(b, y),
        (Some(10.0), _) if !is_rough(b) => y.apply(Op::Exp10),
        (Some(base), _) if base > 0.0 && base.is_finite() => {
            magnitude(b, working(b, x), Wide::exact(working(b, y)))
        }
        _ => any_power(b, working(b, x), working(b, y)),
    }
}

fn powi<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [x, n] = [operands[0], operands[1]];
    // A larger exponent may not be exact in a float.
    if let Some(n) = n.as_int().filter(|n| n.unsigned_abs() <= 1 << 24) {
        return constant_power(b, x, n as f64);
    }
    // Even when fast: the exponent need not fit a half.
    let (x, lanes) = (widen(b, x), x.ty().lanes());
    let to_float = |n: Term<'b>| Wide::exact(n.sitofp(x.ty()).splat(lanes));
    let y = if is_rough(b) || n.ty().width() <= fraction_bits(x.ty()) {
        to_float(n)
    } else {
        to_float(n & !0xFF).plus(to_float(n & 0xFF))
    };
    let power = magnitude(b, x.abs(), y).unless(y.high.eq(0.0), 1.0);
    let is_odd = (n & 1).ne(0).splat(lanes);
    (is_odd & is_negative(x, b.assumed())).select(-power, power)
}

fn any_power<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    let mut is_odd = compare_to_whole(b, y * 0.5, Predicate::Une);
    let mut base = x.abs();
    if !b.assumes(Flags::NNAN | Flags::NINF | Flags::NSZ) {
        let mut is_real = compare_to_whole(b, y, Predicate::Oeq);
        is_odd = is_odd & is_real;
        if !b.assumes(Flags::NNAN) {
            if !b.assumes(Flags::NINF) {
                is_real = is_real | x.eq(f64::NEG_INFINITY);
            }
            // With no real result, a negative base reaches log2 and makes the NaN.
            base = is_real.select(base, x);
        }
    }
    // These are 1 even beside a NaN or an infinity.
    let mut is_one = y.eq(0.0);
    if !b.assumes(Flags::NNAN | Flags::NINF) {
        is_one = is_one | base.eq(1.0);
    }
    let power = magnitude(b, base, Wide::exact(y)).unless(is_one, 1.0);
    (is_odd & is_negative(x, b.assumed())).select(-power, power)
}

/// Compares y with a whole number near it.
fn compare_to_whole<'b>(b: &'b Builder, y: Term<'b>, predicate: Predicate) -> Term<'b> {
    if b.has(Op::FTrunc, y.ty()) || b.reassociates() {
        return y.apply(Op::FTrunc).compare(predicate, y);
    }
    // From here up every number is whole, so adding it rounds.
    let coarse = power_of_two(fraction_bits(y.ty()) as i32);
    let size = y.abs();
    let size = size.unless(size.gt(coarse), coarse);
    (size + coarse - coarse).compare(predicate, size)
}

fn constant_power<'b>(b: &'b Builder, x: Term<'b>, y: f64) -> Term<'b> {
    // Each factor adds up to an ULP, and each reciprocal another.
    let multiplied = match (b.assumes(Flags::AFN), is_half(b)) {
        (false, _) => -2..=5,
        (true, true) => -8..=16,
        (true, false) => -64..=64,
    };
    let n = y as i32;
    if f64::from(n) == y && multiplied.contains(&n) {
        // The reciprocal comes first: x^-n may be subnormal where x^n overflows.
        let power = product(if n < 0 { 1.0 / x } else { x }, n.unsigned_abs());
        if b.rounds_to_nearest() || matches!(n, 0 | 1) || !overflow_saturates(b, b.assumed()) {
            return power;
        }
        let largest = b.bits(x.ty(), largest_finite(x.ty()));
        return power.unless(power.abs().ge(largest), power * f64::INFINITY);
    }
    let y = not_tiny(y);
    if y.abs() == 0.5 && b.has(Op::Sqrt, x.ty()) {
        let root = unsigned_infinity(b, x).apply(Op::Sqrt);
        let root = if b.assumes(Flags::NSZ) { root } else { root.abs() };
        return if y < 0.0 { 1.0 / root } else { root };
    }
    // A whole exponent may be powi's, which need not fit a half.
    let is_whole = libm::trunc(y) == y;
    let x = if is_whole { widen(b, x) } else { working(b, x) };
    let base = if is_whole { x.abs() } else { unsigned_infinity(b, x) };
    let power = magnitude(b, base, Wide::exact(x.constant(y)));
    let is_odd = is_whole && libm::trunc(y / 2.0) != y / 2.0;
    if is_odd { is_negative(x, b.assumed()).select(-power, power) } else { power }
}

/// All smaller exponents but zero give the same results. A subnormal one could flush, or have no
/// first half, and so make NaN of an infinite logarithm.
pub fn not_tiny(y: f64) -> f64 {
    if y != 0.0 && y.abs() < TINY_EXPONENT { TINY_EXPONENT.copysign(y) } else { y }
}

/// x^n, by squaring.
pub(super) fn product(x: Term, n: u32) -> Term {
    match n {
        0 => x.constant(1.0),
        1 => x,
        _ if n.is_multiple_of(2) => product(x * x, n / 2),
        _ => product(x, n - 1) * x,
    }
}

/// -inf has a real power under any exponent, which is +inf's unless the exponent is odd.
fn unsigned_infinity<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if b.assumes(Flags::NINF) { x } else { x.unless(x.eq(f64::NEG_INFINITY), f64::INFINITY) }
}

/// An operand in the type that the mode computes in.
pub fn working<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let is_native = b.has(Op::Exp2, x.ty()) && b.has(Op::Log2, x.ty());
    if is_native && b.assumes(Flags::AFN) { x } else { widen(b, x) }
}

/// Near 1, a GPU's log2 has only an absolute bound, and may even have the wrong sign. A large y
/// would turn that into an overflow, so a series takes over there.
fn rough_log2<'b>(b: &'b Builder, base: Term<'b>, y: Term<'b>, assumed: Flags) -> Term<'b> {
    const SERIES: [f64; 4] = [LOG2_E, -LOG2_E / 2.0, LOG2_E / 3.0, -LOG2_E / 4.0];
    let log2 = log::scaled_log2(b, base, 1.0, assumed);
    // y times log2's error stays under an ULP of a half, and within fast's bound for a float.
    let modest = if is_half(b) { 1024.0 } else { 4096.0 };
    // In a half's own arithmetic, the product's rounding outweighs it.
    let is_modest =
        base.ty().element() == Type::F16 || y.as_float().is_some_and(|y| y.abs() <= modest);
    if is_modest || !log::is_coarse_near_one(b, base.ty()) {
        return log2;
    }
    let f = base - 1.0;
    log2.unless(f.abs().lt(0.02), f * polynomial(b, f, &SERIES))
}

/// 2^(y·log2(base)), in the result's type.
pub fn magnitude<'b>(b: &'b Builder, base: Term<'b>, y: Wide<'b>) -> Term<'b> {
    // A base of zero has an infinite logarithm, whatever the result.
    let assumed = b.assumed() - Flags::NINF;
    let known_log2 = base.as_float().filter(|&it| it > 0.0 && it.is_finite()).map(libm::log2);
    let exponent = match y.high.as_float() {
        _ if is_rough(b) => {
            let log2 = match known_log2 {
                Some(log2) => base.constant(log2),
                None => rough_log2(b, base, y.high, assumed),
            };
            Wide::exact(log2 * y.high)
        }
        Some(small) if small.abs() <= SMALL_EXPONENT => {
            // k times either half of y is exact.
            let ([k, f], [first, second]) = (log::split(b, base), halves(b, y.high));
            let (log, factor) = match b.has_primitive(Op::Log2, f.ty()) {
                true => ((f + 1.0).apply(Op::Log2).primitive(), small),
                false => (log::ln_near_one(b, f), small * LOG2_E),
            };
            let high = log::with_limits(k, base, assumed) * first;
            Wide { high, low: Some(mad(b, log, factor, k * second)) }
        }
        _ => {
            let log2 = match known_log2.filter(|_| base.ty().element() == Type::F32) {
                Some(log2) => {
                    let parts = [log2, log2 - f64::from(log2 as f32)];
                    Wide::constant(base, &parts, &parts)
                }
                None => {
                    let finite = log::wide_log2(b, base);
                    Wide { high: log::with_limits(finite.high, base, assumed), ..finite }
                }
            };
            // Far out of range, the low part is large or NaN, and does not matter.
            let Wide { high, low } = log2.times(b, y);
            Wide { high, low: low.map(|low| high.abs().lt(2048.0).select(low, 0.0)) }
        }
    };
    let mut power = exp::of_sum(b, exponent.high, exponent.low);
    if b.reassociates() {
        // Such a driver may make anything of the infinite logarithm.
        power = power.unless(base.eq(0.0) & y.high.gt(0.0), 0.0);
    }
    narrow_unbounded(b, power, b.assumed())
}
