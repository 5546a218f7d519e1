//! expm1.
//!
//! With x = k·ln 2 + r, it is 2^k·(e^r - 1) + (2^k - 1), and e^r - 1 is a polynomial. Half of that
//! is computed first, since 2^k overflows before the result does. A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | expm1 | 0.51 | 1.63 at 0.400616288 | 2.16 at 0.3613719486443079 |

use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Op, Type};
use crate::rules::coefficients::{EXPM1_COARSE, EXPM1_F32, EXPM1_F64, LN_2_F32, LN_2_F64};
use crate::rules::numeric::{
    GRADE_BELOW, by_type, fast_rule, graded, mad, narrow_unbounded, precise_rule, widen,
};
use crate::rules::{Rule, exp::from_exponent};
use core::f64::consts::{LN_2, LOG2_E};

pub const RULES: &[Rule] = &[
    precise_rule("expm1.precise", Op::Expm1, [3, 6], expm1),
    fast_rule("expm1.fast", Op::Expm1, GRADE_BELOW, expm1),
];

/// From here down, the result rounds to -1.
const FLAT: f64 = -40.0;

/// Up to this size it rounds to x, half of which might underflow.
const TINY: f64 = power_of_two(-60);

fn expm1<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let bias = i64::from(exponent_bias(x.ty()));
    let within = x.max(FLAT).min((bias as f64 + 1.25) * LN_2);
    // The biased exponent of 2^k / 2. It is positive, so the conversion rounds down.
    let n = mad(b, within, LOG2_E, bias as f64 - 0.5).fptosi(Type::I32);
    let k = (n - (bias - 1)).sitofp(x.ty());
    let r = by_type(x, &LN_2_F32, &LN_2_F64).iter().fold(within, |r, &step| mad(b, k, -step, r));
    let near_zero = mad(b, r * r, graded(b, r, &[&EXPM1_COARSE, &EXPM1_F32, &EXPM1_F64]), r);
    let scale = from_exponent(b, n, x);
    let half = mad(b, scale, near_zero, scale - 0.5);
    narrow_unbounded(b, x.abs().gt(TINY).select(half + half, x), b.assumed())
}
