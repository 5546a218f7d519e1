//! exp over exp2.
//!
//! exp2(x·log2(e)) loses as many bits as the product has before its point. So precise first takes
//! k·ln 2 out of x, exactly, and multiplies by 2^k. A half is computed as a float, which has
//! those bits to spare.
//!
//! Measured over every half, and every float from 2^-31 to 128 in size, with a correctly rounded
//! exp2:
//!
//! | Mode | Type | Worst error | At |
//! | --- | --- | --- | --- |
//! | precise | half | 0.51 ULP | 0.02268982 |
//! | precise | float | 1.48 ULP | 54.7504387 |
//! | fast, upstream | half | 10.1 ULP | 10.375 |
//! | fast, upstream | float | 64.2 ULP | 88.7198868 |

use super::coefficients::LN_2_F32;
use super::numeric::{is_half, mad, narrow_unbounded, widen};
use super::{Bound, Modes, Rule};
use crate::ir::{Builder, Kinds, Op, Term};
use core::f64::consts::LOG2_E;

const SCALED: Bound = Bound::Coarse { ulp: 65, half: 11 };

pub const RULES: &[Rule] = &[
    Rule::new("exp.precise", Op::Exp, Kinds::F16_F32, Modes::PRECISE, Bound::Ulp(2), precise),
    Rule::new("exp.fast", Op::Exp, Kinds::F16_F32, Modes::FAST, SCALED, |_, x| scaled(x[0])),
    Rule::new("exp.upstream", Op::Exp, Kinds::FLOAT, Modes::UPSTREAM, SCALED, upstream),
];

fn scaled(x: Term) -> Term {
    (f64::from(LOG2_E as f32) * x).apply(Op::Exp2)
}

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if is_half(b) {
        return narrow_unbounded(b, scaled(widen(b, x)), b.assumed());
    }
    // The clamp keeps 2^k finite and non-zero, and leaves overflow and underflow to exp(r).
    let k = (x * LOG2_E).apply(Op::FTrunc).max(-149.0).min(127.0);
    let [high, low] = LN_2_F32;
    let r = mad(b, k, -low, mad(b, k, -high, x));
    scaled(r) * k.apply(Op::Exp2)
}

fn upstream<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    scaled(operands[0]).at_call_site()
}
