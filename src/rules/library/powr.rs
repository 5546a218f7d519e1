//! powr, which is 2^(y·log2(x)) and nothing else.
//!
//! That is pow's magnitude, and has its errors. The product makes OpenCL's special cases by itself:
//! NaN for a negative base, and for 0^0, ∞^0 and 1^∞.

use crate::builder::{Builder, Term};
use crate::ir::Op;
use crate::rules::numeric::{fast_rule, precise_rule, widen};
use crate::rules::pow::{FAST, FAST_AT_WORST, magnitude, not_tiny, working};
use crate::rules::{Rule, wide::Wide};

pub const RULES: &[Rule] = &[
    precise_rule("powr.precise", Op::Powr, [4, 26], powr),
    fast_rule("powr.fast", Op::Powr, FAST, powr).at_worst(FAST_AT_WORST),
];

fn powr<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    // Such a driver's log2 of a half is too coarse.
    let working = if b.reassociates() { widen } else { working };
    let [x, y] = [working(b, operands[0]), working(b, operands[1])];
    let y = y.as_float().map_or(y, |known| y.constant(not_tiny(known)));
    magnitude(b, x, Wide::exact(y))
}
