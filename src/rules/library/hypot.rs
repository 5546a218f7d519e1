//! hypot.
//!
//! It is √(x² + y²), with both divided by the larger's power of two, so that no square overflows
//! and none that matters underflows. A half is computed as a float, which needs no such scale.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | hypot | 0.51 | 1.17 at 0.00000272990974, 2.89129503e-7 | 1.17 at -4.1687357595692025e-244, -3.1241046444545704e-245 |

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op, float::exponent_bias};
use crate::rules::numeric::{
    GRADE_BELOW, exponent_shift, fast_rule, is_half, mad, narrow_unbounded, precise_rule, root,
    top_word, widen,
};
use crate::rules::{Rule, exp::from_exponent};

pub const RULES: &[Rule] = &[
    precise_rule("hypot.precise", Op::Hypot, [2, 10], hypot),
    fast_rule("hypot.fast", Op::Hypot, GRADE_BELOW, hypot),
];

fn hypot<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [x, y] = [widen(b, operands[0]).abs(), widen(b, operands[1]).abs()];
    let plain = |x: Term<'b>, y: Term<'b>| root(b, mad(b, x, x, y * y));
    let mut length = if is_half(b) {
        plain(x, y)
    } else {
        let bias = i64::from(exponent_bias(x.ty()));
        // Both this power and its reciprocal are normal.
        let n = (top_word(x).max(top_word(y)) >> exponent_shift(x)).max(1).min(2 * bias - 1);
        let down = from_exponent(b, 2 * bias - n, x);
        plain(x * down, y * down) * from_exponent(b, n, x)
    };
    if !b.assumes(Flags::NINF) {
        // Even beside a NaN.
        length = length.unless(x.eq(f64::INFINITY) | y.eq(f64::INFINITY), f64::INFINITY);
    }
    narrow_unbounded(b, length, b.assumed())
}
