//! lround, lrint and their `ll` forms. All are exact. Out of range, where any integer is allowed,
//! they saturate: a plain conversion would be poison.

use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op};
use crate::rules::{Rule, basic::ours};

pub const RULES: &[Rule] = &[
    ours("lround", Op::LRound, Kinds::FLOAT, to_integer),
    ours("llround", Op::LLRound, Kinds::FLOAT, to_integer),
    ours("lrint", Op::LRint, Kinds::FLOAT, to_integer),
    ours("llrint", Op::LLRint, Kinds::FLOAT, to_integer),
];

fn to_integer<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let ties_go_out = matches!(b.operation(), Op::LRound | Op::LLRound);
    let whole = operands[0].apply(if ties_go_out { Op::Round } else { Op::RoundEven });
    whole.cast(Op::FPToSISat, b.result_type())
}
