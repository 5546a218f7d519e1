//! pow and powi over exp2 and log2.
//!
//! The magnitude is exp2(y·log2|x|), and libm's signs and special cases are put around it. The
//! rounding of that product is an error of up to 1.4 ULP in the result for each unit of its size.
//! Precise computes a half as a float, which hides that. A constant operand settles some of the
//! cases, and a small whole exponent is multiplied out.
//!
//! Measured on samples, with correctly rounded exp2 and log2. Over our own log2, a float reaches
//! 194 ULP. A result that is within its error of overflowing may be infinite.
//!
//! | Mode | Type | Worst error | At (x, y) |
//! | --- | --- | --- | --- |
//! | precise | half | 0.51 ULP | 3.2186508e-6, 0.61816406 |
//! | precise | float | 161 ULP | 1.42300458e-40, -0.966475308 |
//! | fast | half | 14.6 ULP | 4.5703125, 7.28515625 |
//! | fast | float | 118 ULP | 4.36189938, 59.7555199 |

use super::numeric::{is_half, is_negative, narrow_unbounded, widen};
use super::{Bound, Build, Modes, Rule, log};
use crate::ir::{Builder, Flags, Kinds, Op, Term, Type};

const PRECISE: Bound = Bound::Coarse { ulp: 180, half: 4 };
const FAST: Bound = Bound::Coarse { ulp: 180, half: 17 };
const UPSTREAM: Bound = Bound::Stated("NaN for a negative base and for 0^0");

const fn ours(name: &'static str, op: Op, modes: Modes, bound: Bound, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F16_F32, modes, bound, build)
}

const fn llvms(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM, build)
}

pub const RULES: &[Rule] = &[
    ours("pow.precise", Op::Pow, Modes::PRECISE, PRECISE, |b, x| pow(b, x, b.assumed())),
    ours("pow.fast", Op::Pow, Modes::FAST, FAST, |b, x| pow(b, x, Flags::FAST)),
    llvms("pow.upstream", Op::Pow, |_, x| upstream(x[0], x[1])),
    ours("powi.precise", Op::Powi, Modes::PRECISE, PRECISE, |b, x| powi(b, x, b.assumed())),
    ours("powi.fast", Op::Powi, Modes::FAST, FAST, |b, x| powi(b, x, Flags::FAST)),
    llvms("powi.upstream", Op::Powi, |_, x| {
        upstream(x[0], x[1].sitofp(x[0].ty()).splat(x[0].ty().lanes()))
    }),
];

fn upstream<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    (x.apply(Op::Log2) * y).apply(Op::Exp2).at_call_site()
}

fn pow<'b>(b: &'b Builder, operands: &[Term<'b>], assumed: Flags) -> Term<'b> {
    let [x, y] = [operands[0], operands[1]];
    match (x.as_float(), y.as_float()) {
        (_, Some(exponent)) if exponent.is_finite() => constant_power(b, x, exponent, assumed),
        (Some(1.0), _) => x,
        (Some(2.0), _) => y.apply(Op::Exp2),
        (Some(base), _) if base > 0.0 && base.is_finite() => {
            magnitude(b, working(b, x, assumed), working(b, y, assumed), assumed)
        }
        _ => any_power(b, working(b, x, assumed), working(b, y, assumed), assumed),
    }
}

fn powi<'b>(b: &'b Builder, operands: &[Term<'b>], assumed: Flags) -> Term<'b> {
    let [x, n] = [operands[0], operands[1]];
    if let Some(n) = n.as_int().and_then(|n| i32::try_from(n).ok()) {
        return constant_power(b, x, n.into(), assumed);
    }
    // Even when fast: the exponent need not fit a half.
    let (x, lanes) = (widen(b, x), x.ty().lanes());
    let y = n.sitofp(Type::F32).splat(lanes);
    let power = magnitude(b, x.abs(), y, assumed).unless(y.eq(0.0), 1.0);
    let is_odd = (n & 1).ne(0).splat(lanes);
    (is_odd & is_negative(x, assumed)).select(-power, power)
}

fn any_power<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>, assumed: Flags) -> Term<'b> {
    let is_whole = |y: Term<'b>| y.apply(Op::FTrunc).eq(y);
    let halved = y * 0.5;
    let mut is_odd = halved.apply(Op::FTrunc).ne(halved);
    let mut base = x.abs();
    if !assumed.contains(Flags::NNAN | Flags::NINF | Flags::NSZ) {
        let mut is_real = is_whole(y);
        is_odd = is_odd & is_real;
        if !assumed.contains(Flags::NNAN) {
            if !assumed.contains(Flags::NINF) {
                is_real = is_real | x.eq(f64::NEG_INFINITY);
            }
            // With no real result, a negative base reaches log2 and makes the NaN.
            base = is_real.select(base, x);
        }
    }
    // These are 1 even beside a NaN or an infinity.
    let mut is_one = y.eq(0.0);
    if !assumed.contains(Flags::NNAN | Flags::NINF) {
        is_one = is_one | base.eq(1.0);
    }
    let power = magnitude(b, base, y, assumed).unless(is_one, 1.0);
    (is_odd & is_negative(x, assumed)).select(-power, power)
}

fn constant_power<'b>(b: &'b Builder, x: Term<'b>, y: f64, assumed: Flags) -> Term<'b> {
    // Each factor adds up to an ULP, and each reciprocal another.
    let multiplied = if is_half(b) && !assumed.contains(Flags::AFN) { -2..=5 } else { -16..=16 };
    let n = y as i32;
    if f64::from(n) == y && multiplied.contains(&n) {
        // The reciprocal comes first: x^-n may be subnormal where x^n overflows.
        return product(if n < 0 { 1.0 / x } else { x }, n.unsigned_abs());
    }
    if y == 0.5 {
        let root = unsigned_infinity(x, assumed).apply(Op::Sqrt);
        return if assumed.contains(Flags::NSZ) { root } else { root.abs() };
    }
    // A whole exponent may be powi's, which need not fit a half.
    let is_whole = y % 1.0 == 0.0;
    let x = if is_whole { widen(b, x) } else { working(b, x, assumed) };
    let base = if is_whole { x.abs() } else { unsigned_infinity(x, assumed) };
    let power = magnitude(b, base, x.constant(y), assumed);
    if (y % 2.0).abs() == 1.0 { is_negative(x, assumed).select(-power, power) } else { power }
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
fn unsigned_infinity(x: Term, assumed: Flags) -> Term {
    if assumed.contains(Flags::NINF) { x } else { x.unless(x.eq(f64::NEG_INFINITY), f64::INFINITY) }
}

/// An operand in the type that the mode computes in.
fn working<'b>(b: &'b Builder, x: Term<'b>, assumed: Flags) -> Term<'b> {
    if assumed.contains(Flags::AFN) { x } else { widen(b, x) }
}

/// exp2(y·log2(base)), in the result's type.
fn magnitude<'b>(b: &'b Builder, base: Term<'b>, y: Term<'b>, assumed: Flags) -> Term<'b> {
    // From 150/126 up, a subnormal's power is as much zero as zero's is.
    let underflows = y.as_float().is_some_and(|y| y >= 150.0 / 126.0);
    let log2 = if underflows || assumed.contains(Flags::AFN) {
        base.apply(Op::Log2)
    } else {
        log::precise(b, base, 1.0)
    };
    let power = narrow_unbounded(b, (log2 * y).apply(Op::Exp2), assumed);
    if is_half(b) || assumed.contains(Flags::AFN) || y.as_float().or(base.as_float()).is_some() {
        return power;
    }
    // log2 of the largest floats rounds to 128, so their first power would be infinite.
    power.unless(y.eq(1.0), base)
}
