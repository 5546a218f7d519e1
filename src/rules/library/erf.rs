//! erf and erfc.
//!
//! Below 1, erf is an odd polynomial. Above, it is 1 - 2^P(|x| - 1).
//!
//! From zero up, erfc is e^(-x²) / (1 + x·P(t)), with t = (x - 2) / (x + 2). P only rises from
//! 2/√π to √π, so one polynomial serves, and the error in t hardly shows. Precise carries x² in
//! twice the precision. Below zero it is 2 - erfc(-x). A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | erf | 0.51 | 2.20 at 0.00681474153 | 1.56 at 0.9739662810681247 |
//! | erfc | 0.51 | 3.20 at 2.59534359 | 3.30 at 2.3411334458859416 |

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Node, Op};
use crate::rules::coefficients::{
    ERF_COARSE, ERF_F32, ERF_F64, ERF_FAR_COARSE, ERF_FAR_F32, ERF_FAR_F64, ERFC_COARSE, ERFC_F32,
    ERFC_F64,
};
use crate::rules::numeric::{
    GRADE_BELOW, by_type, fast_rule, graded, is_rough, mad, narrow, precise_rule, quotient, widen,
    with_sign_of,
};
use crate::rules::{Rule, exp, wide::excess};

pub const RULES: &[Rule] = &[
    precise_rule("erf.precise", Op::Erf, [3, 5], erf),
    fast_rule("erf.fast", Op::Erf, GRADE_BELOW, erf),
    precise_rule("erfc.precise", Op::Erfc, [5, 16], erfc),
    fast_rule("erfc.fast", Op::Erfc, GRADE_BELOW, erfc),
];

/// Where erfc's polynomials end. It has underflowed by then.
const ERFC_END: f64 = 27.5;

fn erf<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    // A product, since the x·P of a sum x + x·P could be flushed.
    let near = x * graded(b, x * x, &[&ERF_COARSE, &ERF_F32, &ERF_F64]);
    // By the end of its polynomial, erf has rounded to 1.
    let end = if is_rough(b) { 3.25 } else { by_type(x, 3.25, 5.25) };
    let d = (size - 1.0).min(end);
    let exponent = graded(b, d, &[&ERF_FAR_COARSE, &ERF_FAR_F32, &ERF_FAR_F64]);
    let shortfall = match b.has_primitive(Op::Exp2, x.ty()) {
        true => exponent.apply(Op::Exp2).primitive(),
        false => exp::of_sum(b, exponent, None),
    };
    narrow(b, size.ge(1.0).select(with_sign_of(b, 1.0 - shortfall, x, Flags::NSZ), near))
}

fn erfc<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    // Unlike a minimum, this keeps a NaN.
    let size = size.unless(size.gt(ERFC_END), ERFC_END);
    let t = b.emit(Node::new(Op::FDiv, x.ty()).with_flags(Flags::AFN), &[size - 2.0, size + 2.0]);
    let divisor = mad(b, size, graded(b, t, &[&ERFC_COARSE, &ERFC_F32, &ERFC_F64]), 1.0);
    let minus = -size;
    let high = minus * size;
    let low = (!is_rough(b)).then(|| excess(b, minus, size, high));
    let tail = quotient(b, exp::natural(b, high, low), divisor);
    narrow(b, tail.unless(x.lt(0.0), 2.0 - tail))
}
