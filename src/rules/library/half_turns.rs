//! sinpi, cospi and sincospi, whose angle is in half turns.
//!
//! |x| less its whole turns is k/2 + r, exactly, and the rest is as for the angle k·π/2 + π·r. A
//! whole number's sine is a zero of its own sign, and a cosine's zero is always +0.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | sinpi | 0.53 | 1.95 at 0.0803067014 | 1.77 at -1.0798908715463824 |
//! | cospi | 0.53 | 1.55 at 1.33755744 | 1.59 at -0.4203624942688726 |

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op, Type};
use crate::rules::numeric::{
    GRADE_BELOW, fast_rule, flip_sign, mad, narrow, precise_rule, top_word, widen,
};
use crate::rules::{Rule, trig::Angle};
use core::f64::consts::PI;

pub const RULES: &[Rule] = &[
    precise_rule("sinpi.precise", Op::Sinpi, [3, 6], sin_or_cos),
    fast_rule("sinpi.fast", Op::Sinpi, GRADE_BELOW, sin_or_cos),
    precise_rule("cospi.precise", Op::Cospi, [3, 6], sin_or_cos),
    fast_rule("cospi.fast", Op::Cospi, GRADE_BELOW, sin_or_cos),
    precise_rule("sincospi.precise", Op::Sincospi, [3, 6], sin_or_cos),
    fast_rule("sincospi.fast", Op::Sincospi, GRADE_BELOW, sin_or_cos),
];

fn sin_or_cos<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let angle = Angle::new(b, reduce(b, x.abs()));
    let minds_zeros = !b.assumes(Flags::NSZ) && !b.reassociates();
    let with_plus_zero = |value: Term<'b>| if minds_zeros { value + 0.0 } else { value };
    let sine = || match minds_zeros {
        true => narrow(b, flip_sign(b, with_plus_zero(angle.sine(b, None)), top_word(x))),
        false => narrow(b, angle.sine(b, Some(x))),
    };
    let cosine = || narrow(b, with_plus_zero(angle.cosine(b)));
    match b.operation() {
        Op::Sinpi => sine(),
        Op::Cospi => cosine(),
        _ => b.pair(sine(), cosine()),
    }
}

/// k, from 0 to 4, and π·r.
fn reduce<'b>(b: &'b Builder, size: Term<'b>) -> [Term<'b>; 2] {
    let within_turn = mad(b, (size * 0.5).apply(Op::FTrunc), -2.0, size);
    let mut quarters = mad(b, within_turn, 2.0, 0.5);
    if !b.assumes(Flags::NNAN | Flags::NINF) && !b.reassociates() {
        // A NaN would make k poison; this way it only makes r a NaN.
        quarters = quarters.min(4.0);
    }
    let k = quarters.fptosi(Type::I32);
    [k, mad(b, k.sitofp(size.ty()), -0.5, within_turn) * PI]
}
