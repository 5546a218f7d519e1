//! Vector reductions, which combine the lanes from first to last.

use super::basic::{exact, ours};
use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op};

const LOSES_START: Bound = Bound::Stated("none: a start that is not a constant is lost");

pub const RULES: &[Rule] = &[
    exact("reduce.add", Op::ReduceAdd, Kinds::INT, reduce),
    ours("reduce.mul", Op::ReduceMul, Kinds::INT, reduce),
    ours("reduce.and", Op::ReduceAnd, Kinds::INT, reduce),
    ours("reduce.or", Op::ReduceOr, Kinds::INT, reduce),
    ours("reduce.xor", Op::ReduceXor, Kinds::INT, reduce),
    ours("reduce.smin", Op::ReduceSMin, Kinds::INT, reduce),
    ours("reduce.smax", Op::ReduceSMax, Kinds::INT, reduce),
    ours("reduce.umin", Op::ReduceUMin, Kinds::INT, reduce),
    ours("reduce.umax", Op::ReduceUMax, Kinds::INT, reduce),
    ours("reduce.fmin", Op::ReduceFMin, Kinds::FLOAT, reduce),
    ours("reduce.fmax", Op::ReduceFMax, Kinds::FLOAT, reduce),
    ours("reduce.fminimum", Op::ReduceFMinimum, Kinds::FLOAT, reduce),
    ours("reduce.fmaximum", Op::ReduceFMaximum, Kinds::FLOAT, reduce),
    Rule::new("reduce.fadd", Op::ReduceFAdd, Kinds::FLOAT, Modes::OURS, Bound::Formula, reduce),
    Rule::new("reduce.fmul", Op::ReduceFMul, Kinds::FLOAT, Modes::OURS, Bound::Formula, reduce),
    Rule::new(
        "reduce.fadd.upstream",
        Op::ReduceFAdd,
        Kinds::FLOAT,
        Modes::UPSTREAM,
        LOSES_START,
        |_, x| {
            let is_added = x[0].as_float().is_some_and(|start| start.to_bits() != 0);
            from(is_added.then_some(x[0]), Op::FAdd, x[1])
        },
    ),
];

fn reduce<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    // These flags say the same of each step as of the whole.
    b.keep_flags(Flags::FAST);
    let step = b.operation().reduces_by().unwrap_or(Op::Add);
    let &[start, vector] = operands else { return from(None, step, operands[0]) };
    let is_neutral = start.as_float().is_some_and(|start| match step {
        Op::FMul => start == 1.0,
        _ => start == 0.0 && (start.is_sign_negative() || b.assumes(Flags::NSZ)),
    });
    from((!is_neutral).then_some(start), step, vector)
}

fn from<'b>(start: Option<Term<'b>>, step: Op, vector: Term<'b>) -> Term<'b> {
    let first = vector.lane(0);
    let first = start.map_or(first, |start| first.with(step, start));
    (1..vector.ty().lanes()).fold(first, |all, lane| all.with(step, vector.lane(lane)))
}
