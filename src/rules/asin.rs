//! asin and acos.
//!
//! Up to ½, asin is an odd polynomial. Above, acos(x) = 2·asin(√((1 - x) / 2)), whose argument is
//! again at most ½, and is NaN past 1. The rest is asin + acos = π/2. A half is computed as a
//! float. Fast leaves the work to a target that has the operation at all.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | asin | 0.50 | 2.13 at 0.505838037 | 2.32 at -0.5102248735397673 |
//! | acos | 0.50 | 1.21 at -0.512810528 | 1.29 at 0.6642295892509761 |

use super::coefficients::{ASIN_COARSE, ASIN_F32, ASIN_F64};
use super::numeric::{
    GRADE_BELOW, fast_rule, flip_sign, mad, narrow, odd, precise_rule, root, top_word, widen,
};
use super::{Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::Op;
use core::f64::consts::{FRAC_PI_2, PI};

pub const RULES: &[Rule] = &[
    precise_rule("asin.precise", Op::Asin, [3, 12], asin_or_acos),
    fast_rule("asin.fast", Op::Asin, GRADE_BELOW, asin_or_acos).if_unreliable(Modes::empty()),
    precise_rule("acos.precise", Op::Acos, [2, 10], asin_or_acos),
    fast_rule("acos.fast", Op::Acos, GRADE_BELOW, asin_or_acos).if_unreliable(Modes::empty()),
];

fn asin_or_acos<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, is_asin) = (widen(b, operands[0]), b.operation() == Op::Asin);
    let size = x.abs();
    let is_steep = size.gt(0.5);
    let square = is_steep.select(mad(b, size, -0.5, 0.5), x * x);
    let sine = is_steep.select(root(b, square), if is_asin { size } else { x });
    let angle = odd(b, sine, square, &[&ASIN_COARSE, &ASIN_F32, &ASIN_F64]);
    let result = if is_asin {
        flip_sign(b, is_steep.select(mad(b, angle, -2.0, FRAC_PI_2), angle), top_word(x))
    } else {
        let doubled = angle + angle;
        is_steep.select(x.lt(0.0).select(PI - doubled, doubled), FRAC_PI_2 - angle)
    };
    narrow(b, result)
}
