//! sinh and cosh.
//!
//! With h = e^|x| / 2, which overflows only when they do, they are h ∓ 1/(4h). Below 1, where that
//! difference cancels, sinh is an odd polynomial. A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | sinh | 0.51 | 1.49 at 1.42238152 | 1.55 at 1.7470971490996763 |
//! | cosh | 0.51 | 1.37 at 2.41354942 | 1.42 at 1.780470237786337 |

use super::coefficients::{SINH_COARSE, SINH_F32, SINH_F64};
use super::numeric::{
    GRADE_BELOW, fast_rule, flip_sign, narrow, narrow_unbounded, odd, overflowed, precise_rule,
    quotient, top_word, widen,
};
use super::{Rule, exp};
use crate::builder::{Builder, Term};
use crate::ir::Op;

pub const RULES: &[Rule] = &[
    precise_rule("sinh.precise", Op::Sinh, [3, 14], sinh),
    fast_rule("sinh.fast", Op::Sinh, GRADE_BELOW, sinh),
    precise_rule("cosh.precise", Op::Cosh, [3, 12], cosh),
    fast_rule("cosh.fast", Op::Cosh, GRADE_BELOW, cosh),
];

fn sinh<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let near = odd(b, size, x * x, &[&SINH_COARSE, &SINH_F32, &SINH_F64]);
    let half = exp::halved(b, size);
    let magnitude = size.ge(1.0).select(half - quotient(b, 0.25, half), near);
    let magnitude = overflowed(b, magnitude, b.assumed());
    narrow(b, flip_sign(b, magnitude, top_word(x)))
}

fn cosh<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let half = exp::halved(b, widen(b, operands[0]).abs());
    narrow_unbounded(b, half + quotient(b, 0.25, half), b.assumed())
}
