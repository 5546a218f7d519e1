//! sin, cos, sincos and tan.
//!
//! [`reduce`] writes |x| as k·π/2 + r. The last two bits of k pick ±sin(r) or ±cos(r), and for
//! tan, tan(r) or -1/tan(r); each is a polynomial. A half is computed as a float. Fast leaves the
//! work to a target that has the operation at all. sincos gives the bits that sin and cos do.
//!
//! Worst precise errors in ULP, fused or not, on 40,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | sin | 0.53 | 1.45 at -12930.7949 | 1.39 at 155838068578267.72 |
//! | cos | 0.53 | 1.43 at 1.31961358 | 1.35 at 75018187.30436842 |
//! | tan | 0.51 | 2.91 at 32026.9668 | 2.24 at -2.088606393812648 |

use super::coefficients::{
    COS_COARSE, COS_F32, COS_F64, SIN_COARSE, SIN_F32, SIN_F64, TAN_COARSE, TAN_F32, TAN_F64,
};
use super::numeric::{
    GRADE_BELOW, HALF_OVERFLOW, fast_rule, flip_sign, graded, is_half, mad, narrow, odd,
    overflow_saturates, precise_rule, quotient, top_word, widen,
};
use super::{Bound, Modes, Rule, quadrant::reduce};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op};

pub const RULES: &[Rule] = &[
    precise_rule("sin.precise", Op::Sin, [3, 6], sin_or_cos),
    fast_rule("sin.fast", Op::Sin, GRADE_BELOW, sin_or_cos).if_unreliable(Modes::empty()),
    precise_rule("cos.precise", Op::Cos, [3, 6], sin_or_cos),
    fast_rule("cos.fast", Op::Cos, GRADE_BELOW, sin_or_cos).if_unreliable(Modes::empty()),
    precise_rule("sincos.precise", Op::Sincos, [3, 6], sin_or_cos),
    fast_rule("sincos.fast", Op::Sincos, GRADE_BELOW, sin_or_cos),
    SINCOS_APART,
    precise_rule("tan.precise", Op::Tan, [4, 10], tan),
    fast_rule("tan.fast", Op::Tan, GRADE_BELOW, tan).if_unreliable(Modes::empty()),
];

/// For where the target's own sine and cosine will do. The legalizer knows when that is.
pub const SINCOS_APART: Rule =
    Rule::new("sincos.apart", Op::Sincos, Kinds::FLOAT, Modes::empty(), Bound::BuiltIn, |b, x| {
        b.keep_flags(Flags::FAST);
        b.pair(x[0].apply(Op::Sin), x[0].apply(Op::Cos))
    });

/// An angle k·π/2 + r, as far as its sine and its cosine have steps in common.
pub struct Angle<'b> {
    k: Term<'b>,
    is_even: Term<'b>,
    sin_r: Term<'b>,
    cos_r: Term<'b>,
}

impl<'b> Angle<'b> {
    pub fn new(b: &'b Builder, [k, r]: [Term<'b>; 2]) -> Self {
        let square = r * r;
        let sin_r = odd(b, r, square, &[&SIN_COARSE, &SIN_F32, &SIN_F64]);
        let cos_r = mad(b, square, graded(b, square, &[&COS_COARSE, &COS_F32, &COS_F64]), 1.0);
        Angle { k, is_even: (k & 1).eq(0), sin_r, cos_r }
    }

    /// Negated once more if `x` is given, and is negative.
    pub fn sine(&self, b: &'b Builder, x: Option<Term<'b>>) -> Term<'b> {
        let sign = self.k << 30;
        let sign = x.map_or(sign, |x| sign ^ top_word(x));
        flip_sign(b, self.is_even.select(self.sin_r, self.cos_r), sign)
    }

    /// The sine of a quarter turn more.
    pub fn cosine(&self, b: &'b Builder) -> Term<'b> {
        flip_sign(b, self.is_even.select(self.cos_r, self.sin_r), (self.k + 1) << 30)
    }
}

fn sin_or_cos<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let angle = Angle::new(b, reduce(b, x.abs()));
    let sine = || narrow(b, angle.sine(b, Some(x)));
    let cosine = || narrow(b, angle.cosine(b));
    match b.operation() {
        Op::Sin => sine(),
        Op::Cos => cosine(),
        _ => b.pair(sine(), cosine()),
    }
}

fn tan<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let [k, r] = reduce(b, x.abs());
    let tangent = odd(b, r, r * r, &[&TAN_COARSE, &TAN_F32, &TAN_F64]);
    let mut tangent = (k & 1).eq(0).select(tangent, quotient(b, -1.0, tangent));
    if is_half(b) && overflow_saturates(b, b.assumed()) {
        // tan(177.5) is the one half that overflows.
        tangent = tangent.unless(tangent.le(-HALF_OVERFLOW), f64::NEG_INFINITY);
    }
    narrow(b, flip_sign(b, tangent, top_word(x)))
}
