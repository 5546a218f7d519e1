//! exp, exp2 and exp10.
//!
//! exp2(x·log2(e)) loses as many bits as the product has before its point, which only fast, and a
//! half that is computed as a float, can afford. Precise first takes k·ln 2 out of x, exactly, and
//! ends by multiplying by 2^k, so a subnormal result is right even where exp2 flushes its own.
//! Without the target's exp2, what is left is a polynomial on [-½, ½].
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | exp | 0.51 | 1.24 at -59.2554474 | 1.28 at 1.7470971490996763 |
//! | exp2 | 0.51 | 1.01 at -2.45806527 | 1.09 at -351.48724703055836 |
//! | exp10 | 0.51 | 1.32 at -35.9717979 | 1.27 at -6.756330557390295 |

use super::coefficients::{
    EXP2_COARSE, EXP2_F32, EXP2_F64, LN_2_F32, LN_2_F64, LOG10_2_F32, LOG10_2_F64,
};
use super::numeric::{
    GRADE_BELOW, NONE_AT_WORST, by_type, exponent_shift, fast_rule, graded, is_half, is_rough, mad,
    narrow_unbounded, overflow_saturates, precise_rule, widen, with_top_word,
};
use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Flags, Kinds, Op, Predicate, Type};
use core::f64::consts::{LN_2, LOG2_10, LOG2_E};

const FAST: Bound = Bound::Relative { millionths: 30, half: 11 };
const UPSTREAM: Bound = Bound::Coarse { ulp: 65, half: 11 };

pub const RULES: &[Rule] = &[
    precise_rule("exp.precise", Op::Exp, [2, 10], exp),
    fast_rule("exp.fast", Op::Exp, FAST, exp)
        .at_worst(Bound::Relative { millionths: 60, half: 64 }),
    Rule::new("exp.upstream", Op::Exp, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM, |_, x| {
        (f64::from(LOG2_E as f32) * x[0]).apply(Op::Exp2).at_call_site()
    })
    .at_worst(NONE_AT_WORST),
    precise_rule("exp2.precise", Op::Exp2, [2, 10], exp),
    fast_rule("exp2.fast", Op::Exp2, GRADE_BELOW, exp).if_unreliable(Modes::empty()),
    precise_rule("exp10.precise", Op::Exp10, [3, 10], exp),
    fast_rule("exp10.fast", Op::Exp10, GRADE_BELOW, exp),
];

struct Base {
    log2: f64,
    /// 1 / log2 for a float and for a double, in pieces whose first has an exact product with k.
    steps: [&'static [f64]; 2],
}

const TWO: Base = Base { log2: 1.0, steps: [&[1.0]; 2] };
const E: Base = Base { log2: LOG2_E, steps: [&LN_2_F32, &LN_2_F64] };
const TEN: Base = Base { log2: LOG2_10, steps: [&LOG10_2_F32, &LOG10_2_F64] };

fn exp<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (op, x) = (b.operation(), operands[0]);
    if b.has_primitive(Op::Exp2, x.ty()) {
        if op == Op::Exp && b.assumes(Flags::AFN) {
            return (LOG2_E * x).apply(Op::Exp2);
        }
        if op == Op::Exp2 {
            return around_flushing(x);
        }
    }
    let base = match op {
        Op::Exp => &E,
        Op::Exp10 => &TEN,
        _ => &TWO,
    };
    narrow_unbounded(b, power(b, base, widen(b, x), None, false), b.assumed())
}

/// The target's exp2 may flush a subnormal result, so that is made by a multiply. So is the least
/// normal one, since only exp2(0) is sure to be exact.
fn around_flushing(x: Term) -> Term {
    let least = 1 - exponent_bias(x.ty());
    let is_low = x.le(f64::from(least));
    let lifted = is_low.select(x - f64::from(least), x).apply(Op::Exp2).primitive();
    is_low.select(lifted * power_of_two(least), lifted)
}

/// 2^x, to pow's bound.
pub fn of_two<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let may_flush = b.has(Op::Exp2, x.ty()) && b.may_flush(x.ty()) && !b.assumes(Flags::AFN);
    if may_flush { around_flushing(x) } else { x.apply(Op::Exp2) }
}

/// e^x / 2, for a float or a double.
pub fn halved<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    power(b, &E, x, None, true)
}

/// e^(high + low), for floats or doubles. `low` is small, and finite unless `high` is NaN.
pub fn natural<'b>(b: &'b Builder, high: Term<'b>, low: Option<Term<'b>>) -> Term<'b> {
    power(b, &E, high, low, false)
}

/// 2^(high + low), for floats or doubles. `low` is at most a few units, and finite unless `high`
/// is NaN.
pub fn of_sum<'b>(b: &'b Builder, high: Term<'b>, low: Option<Term<'b>>) -> Term<'b> {
    power(b, &TWO, high, low, false)
}

fn power<'b>(
    b: &'b Builder,
    base: &Base,
    x: Term<'b>,
    low: Option<Term<'b>>,
    is_halved: bool,
) -> Term<'b> {
    let has_exp2 = b.has_primitive(Op::Exp2, x.ty());
    let plus_low = |x: Term<'b>| low.map_or(x, |low| x + low);
    let times_log2 = |x: Term<'b>| if base.log2 == 1.0 { x } else { x * base.log2 };
    let shifted = |x: Term<'b>, by: f64| {
        if base.log2 == 1.0 { plus_low(x) + by } else { mad(b, x, base.log2, by) }
    };
    if has_exp2 && is_rough(b) {
        // An ULP of 128 more than 1, so that the largest finite result stays finite.
        let halving = -1.0 - power_of_two(-17);
        return if is_halved { shifted(x, halving) } else { times_log2(plus_low(x)) }
            .apply(Op::Exp2)
            .primitive();
    }
    let bias = i64::from(exponent_bias(x.ty()));
    // Well past overflow and underflow, and within reach of two factors.
    let limit = 1.5 * bias as f64 / base.log2;
    let within = if has_exp2 { x } else { x.max(-limit).min(limit) };

    // n is k with a bias, which makes it positive, so that the conversion rounds down.
    let offset = if has_exp2 { bias } else { 2 * bias } - i64::from(is_halved);
    let mut n = shifted(within, offset as f64 + 0.5);
    if has_exp2 {
        // This keeps 2^k normal, and leaves overflow, underflow and NaN to exp2.
        n = n.max(1.0).min(2 * bias);
    }
    let n = n.fptosi(Type::I32);
    let k = (n - offset).sitofp(x.ty());
    let steps = base.steps[by_type(x, 0, 1)];
    let f = times_log2(plus_low(steps.iter().fold(within, |r, &step| mad(b, k, -step, r))));
    if has_exp2 {
        let mut near_one = f.apply(Op::Exp2).primitive();
        if low.is_some() && x.ty().element() == Type::F32 && b.may_flush(x.ty()) {
            // exp2's error could take the least normal powers into the range that flushes.
            near_one = near_one.unless(f.abs().lt(power_of_two(-16)), mad(b, f, LN_2, 1.0));
        }
        return near_one * from_exponent(b, n, x);
    }

    let near_one = mad(b, f, graded(b, f, &[&EXP2_COARSE, &EXP2_F32, &EXP2_F64]), 1.0);
    let power = if b.favors(Op::Ldexp, x.ty()) {
        near_one.with(Op::Ldexp, n - 2 * bias)
    } else {
        // 2^k is out of range at both ends. Half of it goes in by bits, which nothing can regroup.
        let first = n >> 1;
        let scaled = with_top_word(b, near_one, &|top| top + ((first - bias) << exponent_shift(x)));
        let factor = from_exponent(b, n - first, x);
        let power = scaled * factor;
        if overflow_saturates(b, b.assumed()) && !is_half(b) {
            // Half of it tells the largest finite number from an overflow that stopped there.
            power.unless((scaled * 0.5 * factor).ge(power_of_two(bias as i32)), f64::INFINITY)
        } else {
            power
        }
    };
    if b.assumes(Flags::NNAN) { power } else { power.unless(x.compare(Predicate::Uno, x), x) }
}

/// The power of two, of `like`'s type, that has this biased exponent.
pub fn from_exponent<'b>(b: &'b Builder, biased: Term<'b>, like: Term<'b>) -> Term<'b> {
    let top = biased << exponent_shift(like);
    match like.ty().element() {
        Type::F64 => b.join_double(top.constant(0), top),
        _ => top.bitcast(Type::F32),
    }
}
