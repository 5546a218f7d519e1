//! log1p.
//!
//! 1 + x is split into 2^k·(1 + f), as for a logarithm. While k is small, f is made from x itself,
//! so that nothing is rounded off. A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | log1p | 0.51 | 1.53 at 0.420924991 | 1.86 at 0.4168633576798329 |

use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op};
use crate::rules::numeric::{GRADE_BELOW, fast_rule, narrow, precise_rule, widen};
use crate::rules::{Rule, log};

pub const RULES: &[Rule] = &[
    precise_rule("log1p.precise", Op::Log1p, [2, 4], log1p),
    fast_rule("log1p.fast", Op::Log1p, GRADE_BELOW, log1p),
];

fn log1p<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let mut log = log::of_one_plus(b, x, true);
    if !b.assumes(Flags::NNAN | Flags::NINF | Flags::NSZ) {
        let limit = x.eq(-1.0).select(x.constant(f64::NEG_INFINITY), f64::NAN);
        log = x.gt(-1.0).select(log, limit).unless(x.eq(0.0) | x.eq(f64::INFINITY), x);
    }
    narrow(b, log)
}
