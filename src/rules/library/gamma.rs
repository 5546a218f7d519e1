//! tgamma and lgamma. A half is computed as a float.
//!
//! With x = n + f, Γ(x) is Γ(1 + f) times (x - 1)·(x - 2)···(1 + f), or over x·(x + 1)···f. A loop
//! takes those factors, which are exact, and precise carries their product in twice the precision.
//! So a factorial is right to its last bit. It makes about |x| trips: 45 at most, or for a double
//! 187. The reciprocal of Γ(1 + f) is a polynomial.
//!
//! ln Γ(x) is, with a polynomial P for each:
//!
//! | x | |
//! | --- | --- |
//! | From 4 up | Stirling's (x - ½)·(ln(x) - 1) + ln √(2π) - ½ + P(1/x²) / x |
//! | From ½ to 4 | (x - 1)·(x - 2)·P((x - 1.5) / (x + 1.5)) |
//! | From 0 to ½ | ln Γ(1 + x) - ln(x) |
//! | Negative | -ln(abs(x·sin(πx)) / π) - ln Γ(-x) |
//!
//! That last difference cancels at two zeros between each pair of whole numbers below -2, so its
//! error is counted in the last places of 2x, where that is larger than the result.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | tgamma | 0.51 | 3.08 at -2.48671722 | 2.66 at 123.52026757815756 |
//! | lgamma | 0.55 | 3.76 at 3.99551845 | 3.59 at 3.99988190269232 |

use crate::builder::{Builder, Term};
use crate::ir::float::power_of_two;
use crate::ir::{Flags, Kinds, Op, Type};
use crate::rules::coefficients::{
    GAMMA_COARSE, GAMMA_F32, GAMMA_F64, LGAMMA_COARSE, LGAMMA_F32, LGAMMA_F64, LGAMMA_FAR_COARSE,
    LGAMMA_FAR_F32, LGAMMA_FAR_F64, LGAMMA_SINE_COARSE, LGAMMA_SINE_F32, LGAMMA_SINE_F64, LN_2_F32,
    LN_2_F64, STIRLING,
};
use crate::rules::numeric::{
    GRADE_BELOW, by_type, fast_rule, flip_sign, graded, is_half, is_rough, mad, narrow,
    narrow_unbounded, odd, overflowed, precise_rule, quotient, top_word, widen,
};
use crate::rules::{Bound, Modes, Rule, log, wide::excess};

const fn reflected(ulp: u32, millionths: u32) -> Bound {
    Bound::Reflected { ulp, millionths }
}

pub const RULES: &[Rule] = &[
    precise_rule("tgamma.precise", Op::Tgamma, [4, 8], tgamma),
    fast_rule("tgamma.fast", Op::Tgamma, GRADE_BELOW, tgamma),
    Rule::new("lgamma.precise", Op::Lgamma, Kinds::FLOAT, Modes::PRECISE, reflected(5, 0), lgamma)
        .at_worst(reflected(12, 0)),
    fast_rule("lgamma.fast", Op::Lgamma, reflected(2, 30), lgamma).at_worst(reflected(3, 60)),
];

fn tgamma<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    // To loop on poison is undefined, which the call was not.
    let x = if b.has(Op::Freeze, x.ty()) { x.apply(Op::Freeze) } else { x };
    // Past this even number, Γ overflows or underflows. Steps of 2 keep its sign, and its poles.
    let limit = by_type(x, 44.0, 186.0);
    let far_below = mad(b, (x * 0.5).apply(Op::RoundEven), -2.0, x) - limit;
    let x = x.unless(x.lt(-limit), far_below).unless(x.gt(limit), limit);
    let n = x.apply(Op::RoundEven);
    let (f, is_low) = (x - n, n.lt(1.0));

    // A long product is kept this much smaller, so that it stays finite.
    let (is_long, room) = (n.abs().gt(16.0), power_of_two(by_type(x, 80, 160)));
    let scale = is_long.select(x.constant(1.0 / room), 1.0);
    let count = (n - 1.0).abs().min(limit + 2.0).fptosi(Type::I32);
    let step = is_low.select(x.constant(1.0), -1.0);
    let mut product = progression(b, scale, is_low.select(x, x - 1.0), step, count);
    if !b.assumes(Flags::NNAN | Flags::NINF) {
        product = product.unless(is_low & f.eq(0.0), x.eq(0.0).select(x, f64::NAN));
    }

    let (above, below) = (product.unless(is_low, 1.0), is_low.select(product, 1.0));
    let tail = f * graded(b, f, &[&GAMMA_COARSE, &GAMMA_F32, &GAMMA_F64]);
    let gamma = quotient(b, above, mad(b, below, tail, below)) * scale.unless(n.gt(16.0), room);
    if !is_half(b) {
        return gamma;
    }
    narrow(b, flip_sign(b, overflowed(b, gamma.abs(), b.assumed()), top_word(gamma)))
}

/// `start` times `count` factors, the first of which is `first`, and each `step` from the last.
fn progression<'b>(
    b: &'b Builder,
    start: Term<'b>,
    first: Term<'b>,
    step: Term<'b>,
    count: Term<'b>,
) -> Term<'b> {
    let state = [start, start.constant(0.0), first, count];
    let [high, low, ..] = b.repeat(state, |[high, low, next, count]| {
        let factor = count.gt(0).select(next, 1.0);
        let product = high * factor;
        let low =
            if is_rough(b) { low } else { mad(b, low, factor, excess(b, high, factor, product)) };
        ([product, low, next + step, count - 1], count.gt(1))
    });
    if is_rough(b) { high } else { high + low }
}

fn lgamma<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let (is_small, is_large, is_negative) = (size.lt(0.5), size.ge(4.0), x.lt(0.0));
    let z = size.unless(is_small, size + 1.0);
    let t = quotient(b, (z - 1.5).unless(is_large, 1.0), is_large.select(z, z + 1.5));
    let log = logarithm(b, size, is_large.select(x.constant(-1.0), 0.0));

    let tail = graded(b, t * t, &[&LGAMMA_FAR_COARSE, &LGAMMA_FAR_F32, &LGAMMA_FAR_F64]);
    let far = mad(b, size - 0.5, log, mad(b, t, tail, STIRLING[0]));
    let zeros = (size - 1.0) * is_small.select(size, size - 2.0);
    // Below zero, a small x's logarithm cancels that of the reflection's factor x.
    let pole = (is_small & x.gt(0.0)).select(-log, 0.0);
    let near = mad(b, zeros, graded(b, t, &[&LGAMMA_COARSE, &LGAMMA_F32, &LGAMMA_F64]), pole);
    let of_size = is_large.select(far, near);

    let [mut result] = b.rarely([of_size], is_negative, || {
        let f = (size - size.apply(Op::RoundEven)).abs();
        let sine = odd(b, f, f * f, &[&LGAMMA_SINE_COARSE, &LGAMMA_SINE_F32, &LGAMMA_SINE_F64]);
        let log = logarithm(b, is_small.select(sine, sine * size), x.constant(0.0));
        [(-log - of_size).unless(f.eq(0.0), f64::INFINITY)]
    });
    if !b.assumes(Flags::NINF) {
        result = result.unless(size.eq(0.0) | size.eq(f64::INFINITY), f64::INFINITY);
    }
    narrow_unbounded(b, result, b.assumed())
}

/// ln(x) + `whole`, for a positive and finite x. The larger terms are added exactly.
fn logarithm<'b>(b: &'b Builder, x: Term<'b>, whole: Term<'b>) -> Term<'b> {
    let ([k, f], &[high, low]) = (log::split(b, x), by_type(x, &LN_2_F32, &LN_2_F64));
    mad(b, k, high, whole) + mad(b, k, low, log::ln_near_one(b, f))
}
