//! log, log2 and log10, and the logarithms that other rules build on.
//!
//! Without the target's log2, x is split into 2^k·(1 + f), with 1 + f in [√½, √2). A float's
//! log2(1 + f) is then f·P(f); a double's comes from ln(1 + f) = 2·atanh(s), with s = f / (2 + f).
//!
//! Over the target's log2, a logarithm is that times a constant. Precise first lifts a subnormal
//! into the normal range, since a GPU's log2 reads it as zero. Where k is 0 it takes f·P(f)
//! instead, if that log2 has only an absolute bound there.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | log | 1.79 | 1.80 at 0.939450741 | 1.47 at 5.702454382787677 |
//! | log2 | 0.51 | 1.45 at 1.41220701 | 1.42 at 0.7463589872911613 |
//! | log10 | 1.11 | 2.18 at 1.5580914 | 2.30 at 0.8673174609120546 |

use super::coefficients::{
    ATANH_COARSE, ATANH_F32, ATANH_F64, LOG2_COARSE, LOG2_CUBIC_F32, LOG2_CUBIC_F64, LOG2_F32,
    LOG2_LINEAR_F32, LOG2_LINEAR_F64, LOG2_TAIL_F32, LOG2_TAIL_F64,
};
use super::numeric::{
    GRADE_BELOW, LIFT, NONE_AT_WORST, by_type, exponent_shift, fast_rule, graded, is_half,
    is_rough, mad, narrow, polynomial, precise_rule, quotient, top_word, widen, with_top_word,
};
use super::wide::{Wide, excess};
use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Flags, Kinds, Op, Type};
use core::f32::consts as single;
use core::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG10_2, SQRT_2};

const fn llvms(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::UPSTREAM, Bound::Ulp(4), build).at_worst(NONE_AT_WORST)
}

const fn fast(name: &'static str, op: Op) -> Rule {
    fast_rule(name, op, GRADE_BELOW, log).resting_on(Op::Log2, f64::INFINITY)
}

const LOG2: Rule = precise_rule("log2.precise", Op::Log2, [3, 14], log);

pub const RULES: &[Rule] = &[
    precise_rule("log.precise", Op::Log, [3, 14], log),
    fast("log.fast", Op::Log),
    llvms("log.upstream", Op::Log, |_, x| upstream(x[0], single::LN_2)),
    precise_rule("log10.precise", Op::Log10, [3, 14], log),
    fast("log10.fast", Op::Log10),
    llvms("log10.upstream", Op::Log10, |_, x| upstream(x[0], single::LN_2 / single::LN_10)),
    LOG2,
    fast("log2.fast", Op::Log2).if_unreliable(Modes::empty()),
    // Upstream's sequences need a log2. On a double, LLVM reports an error.
    Rule { kinds: Kinds::F16_F32, if_missing: Modes::UPSTREAM, ..LOG2 },
];

fn upstream(x: Term, factor: f32) -> Term {
    f64::from(factor) * x.apply(Op::Log2).at_call_site()
}

fn log<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let factor = match b.operation() {
        Op::Log => LN_2,
        Op::Log10 => LOG10_2,
        _ => 1.0,
    };
    let x = operands[0];
    // The least logarithm of a half is about 2^-11.
    let is_fine = b.has(Op::Log2, x.ty()) && b.absolute_error(Op::Log2, x.ty()) < power_of_two(-20);
    let x = if is_fine { x } else { widen(b, x) };
    narrow(b, scaled_log2(b, x, factor, b.assumed()))
}

/// pow multiplies a logarithm's error, and so needs a better one than its result's type suggests.
fn is_for_pow(b: &Builder) -> bool {
    matches!(b.operation(), Op::Pow | Op::Powi | Op::Powr)
}

/// The target's approximate log2 of a float, if it has one and that is enough.
fn approximation(b: &Builder, ty: Type) -> Option<&'static str> {
    let is_enough = b.assumes(Flags::AFN) || is_half(b) && !is_for_pow(b);
    b.approximate_log2().filter(|_| is_enough && ty.element() == Type::F32)
}

/// Whether a log2 of the target's serves here, and has only an absolute bound near 1.
pub fn is_coarse_near_one(b: &Builder, ty: Type) -> bool {
    let is_primitive = b.has_primitive(Op::Log2, ty) || approximation(b, ty).is_some();
    is_primitive && b.absolute_error(Op::Log2, ty) > 0.0
}

/// log2(x)·factor. x is a half only if the target has a log2 for it.
pub fn scaled_log2<'b>(b: &'b Builder, x: Term<'b>, factor: f64, assumed: Flags) -> Term<'b> {
    let scaled = |log2: Term<'b>| if factor == 1.0 { log2 } else { log2 * factor };
    if let Some(name) = approximation(b, x.ty()) {
        return scaled(b.call(name, Type::F32, x));
    }
    if b.has_primitive(Op::Log2, x.ty()) {
        if is_rough(b) {
            return scaled(x.apply(Op::Log2).primitive());
        }
        let [lifted, is_subnormal] = lift(x);
        let offset = is_subnormal.select(x.constant(-f64::from(LIFT) * factor), 0.0);
        let far = mad(b, lifted.apply(Op::Log2).primitive(), factor, offset);
        if !is_coarse_near_one(b, x.ty()) {
            return far;
        }
        let [middle, radius] = [SQRT_2 + FRAC_1_SQRT_2, SQRT_2 - FRAC_1_SQRT_2].map(|it| it / 2.0);
        let f = x - 1.0;
        let near = scaled(f * polynomial(b, f, &LOG2_F32));
        return far.unless((x - middle).abs().lt(radius), near);
    }
    let [k, f] = split(b, x);
    let finite = if x.ty().element() == Type::F64 {
        mad(b, ln_near_one(b, f), factor / LN_2, scaled(k))
    } else {
        let is_coarse = is_rough(b) && !is_for_pow(b);
        let coefficients: &[f64] = if is_coarse { &LOG2_COARSE } else { &LOG2_F32 };
        scaled(mad(b, f, polynomial(b, f, coefficients), k))
    };
    with_limits(finite, x, assumed)
}

/// A logarithm of x, with the cases put right in which x is not positive and finite.
pub fn with_limits<'b>(mut log: Term<'b>, x: Term<'b>, assumed: Flags) -> Term<'b> {
    if !assumed.contains(Flags::NNAN) {
        log = x.gt(0.0).select(log, f64::NAN);
    }
    if !assumed.contains(Flags::NINF) {
        log = log.unless(x.eq(0.0), f64::NEG_INFINITY).unless(x.eq(f64::INFINITY), x);
    }
    log
}

/// x, times 2^[`LIFT`] if it is subnormal, and whether it is.
fn lift(x: Term) -> [Term; 2] {
    let is_subnormal = x.lt(power_of_two(1 - exponent_bias(x.ty())));
    [is_subnormal.select(x * power_of_two(LIFT), x), is_subnormal]
}

/// k and f, both of x's type, for a positive and finite x.
pub fn split<'b>(b: &'b Builder, x: Term<'b>) -> [Term<'b>; 2] {
    let (k, f) = if is_half(b) {
        split_normal(b, x)
    } else {
        let [lifted, is_subnormal] = lift(x);
        let (k, f) = split_normal(b, lifted);
        (is_subnormal.select(k - i64::from(LIFT), k), f)
    };
    [k.sitofp(x.ty()), f]
}

/// k, as an i32, and f.
fn split_normal<'b>(b: &'b Builder, x: Term<'b>) -> (Term<'b>, Term<'b>) {
    let least = by_type(x, single::FRAC_1_SQRT_2.to_bits(), (FRAC_1_SQRT_2.to_bits() >> 32) as u32);
    let k = (top_word(x) - i64::from(least)).with(Op::AShr, exponent_shift(x));
    (k, with_top_word(b, x, &|top| top - (k << exponent_shift(x))) - 1.0)
}

/// ln(1 + f). Since 2s = f - s·f, the leading term is f itself, and the divide's error hardly shows.
pub fn ln_near_one<'b>(b: &'b Builder, f: Term<'b>) -> Term<'b> {
    let s = quotient(b, f, f + 2.0);
    let square = s * s;
    let tail = square * graded(b, square, &[&ATANH_COARSE, &ATANH_F32, &ATANH_F64]);
    mad(b, s, tail + tail - f, f)
}

/// ln(1 + t), for a finite t that is not negative or, if it `is_signed`, is above -1.
pub fn of_one_plus<'b>(b: &'b Builder, t: Term<'b>, is_signed: bool) -> Term<'b> {
    let (k, f) = split_normal(b, t + 1.0);
    // While k is small, what the sum rounded off would show.
    let f = f.unless(k.eq(1), mad(b, t, 0.5, -0.5)).unless(k.eq(0), t);
    let f = if is_signed { f.unless(k.eq(-1), mad(b, t, 2.0, 1.0)) } else { f };
    mad(b, k.sitofp(t.ty()), LN_2, ln_near_one(b, f))
}

/// log2 of a positive and finite x, with about 9 bits more than a float, or 12 more than a double.
pub fn wide_log2<'b>(b: &'b Builder, x: Term<'b>) -> Wide<'b> {
    let [k, f] = split(b, x);
    // The remainder puts s right, however sloppy the divide.
    let divisor = Wide::exact(f.constant(2.0)).plus(Wide::exact(f));
    let reciprocal = 1.0 / divisor.high;
    let ratio = f * reciprocal;
    let over = excess(b, ratio, divisor.high, f);
    let over = divisor.low.map_or(over, |low| mad(b, ratio, low, over));
    let s = Wide { high: ratio, low: Some(over * -reciprocal) };

    let square = s.times(b, s);
    let tail = polynomial(b, square.high, by_type(x, &LOG2_TAIL_F32, &LOG2_TAIL_F64));
    let tail = Wide::exact(square.high * tail);
    let cubic = Wide::constant(x, &LOG2_CUBIC_F32, &LOG2_CUBIC_F64).plus(tail);
    let linear = Wide::constant(x, &LOG2_LINEAR_F32, &LOG2_LINEAR_F64).plus(square.times(b, cubic));
    Wide::exact(k).plus(s.times(b, linear))
}
