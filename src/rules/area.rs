//! asinh, acosh and atanh.
//!
//! Each is ln(1 + t), for a t that is computed without cancellation:
//!
//! | Function | t |
//! | --- | --- |
//! | asinh(x) | x + x² / (1 + √(x² + 1)) |
//! | acosh(1 + d) | d + √(d² + 2d) |
//! | 2·atanh(x) | 2x / (1 - x) |
//!
//! Where x² would overflow, the first two are ln(x) + ln(2). A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | asinh | 0.50 | 1.56 at 0.469654649 | 1.99 at 0.49484130533711956 |
//! | acosh | 0.50 | 1.75 at 1.00726712 | 1.85 at 3.195717242665271 |
//! | atanh | 0.50 | 1.82 at -0.198807642 | 1.89 at -0.17300188844237133 |

use super::numeric::{
    GRADE_BELOW, fast_rule, flip_sign, mad, narrow, precise_rule, quotient, root, top_word, widen,
};
use super::{Rule, log};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op, float::power_of_two};
use core::f64::consts::LN_2;

pub const RULES: &[Rule] = &[
    precise_rule("asinh.precise", Op::Asinh, [3, 10], asinh),
    fast_rule("asinh.fast", Op::Asinh, GRADE_BELOW, asinh),
    precise_rule("acosh.precise", Op::Acosh, [3, 10], acosh),
    fast_rule("acosh.fast", Op::Acosh, GRADE_BELOW, acosh),
    precise_rule("atanh.precise", Op::Atanh, [3, 10], atanh),
    fast_rule("atanh.fast", Op::Atanh, GRADE_BELOW, atanh),
];

/// From here up, ln(1 + x) + ln(2) is asinh and acosh to a double's precision.
const HUGE: f64 = power_of_two(54);

fn asinh<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let square = x * x;
    let area = unless_huge(b, size, size + quotient(b, square, 1.0 + root(b, square + 1.0)));
    narrow(b, flip_sign(b, area, top_word(x)))
}

fn acosh<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let d = x - 1.0;
    let area = unless_huge(b, x, d + root(b, mad(b, d, d, d + d)));
    narrow(b, if b.assumes(Flags::NNAN) { area } else { area.unless(x.lt(1.0), f64::NAN) })
}

/// ln(1 + t), or what asinh and acosh both are for a huge, infinite or NaN x.
fn unless_huge<'b>(b: &'b Builder, x: Term<'b>, t: Term<'b>) -> Term<'b> {
    let is_huge = x.gt(HUGE);
    let area =
        log::of_one_plus(b, is_huge.select(x, t), false) + is_huge.select(x.constant(LN_2), 0.0);
    if b.assumes(Flags::NNAN | Flags::NINF) { area } else { x.lt(f64::INFINITY).select(area, x) }
}

fn atanh<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let mut area = log::of_one_plus(b, quotient(b, size + size, 1.0 - size), false) * 0.5;
    if !b.assumes(Flags::NNAN | Flags::NINF) {
        let limit = size.eq(1.0).select(x.constant(f64::INFINITY), f64::NAN);
        area = size.lt(1.0).select(area, limit);
    }
    narrow(b, flip_sign(b, area, top_word(x)))
}
