//! Mins and maxes of which llc makes something better than a min3, if it can see them.

use crate::ir::{Function, Op, Value};

/// How far down a chain to look for a repeated operand.
const REACH: usize = 3;

/// Calls `mark` on each instruction of each such pattern that ends at `root`.
pub fn find(function: &Function, root: Value, mark: &mut impl FnMut(Value)) {
    let op = function[root].op;
    if op.three_operand_form().is_none() {
        return;
    }
    for (first, second) in both_ways(function, root) {
        if is_clamp(function, op, first, second) {
            [root, first].into_iter().for_each(&mut *mark);
        }
        if let Some(twin) = median_twin(function, op, first, second) {
            [root, first, second, twin].into_iter().for_each(&mut *mark);
        }
        if mark_repeat(function, op, first, second, REACH, mark) {
            mark(root);
        }
        let beside = if function[second].op == op { function.operands(second) } else { &[] };
        if beside.iter().any(|&operand| mark_repeat(function, op, first, operand, REACH, mark)) {
            [root, second].into_iter().for_each(&mut *mark);
        }
    }
}

pub fn is_min(op: Op) -> bool {
    matches!(op, Op::SMin | Op::UMin | Op::MinNum | Op::MinimumNum)
}

/// Whether one is a min and the other the matching max.
#[inline(never)]
pub fn are_opposite(a: Op, b: Op) -> bool {
    let pairs = [(Op::SMin3, Op::SMax3), (Op::UMin3, Op::UMax3), (Op::FMin3, Op::FMax3)];
    let Some((a, b)) = a.three_operand_form().zip(b.three_operand_form()) else { return false };
    pairs.contains(&(a, b)) || pairs.contains(&(b, a))
}

/// Whether the two may be a clamp. `opt` turns the min of a signed one into `umin` if it can.
pub fn are_mixed(outer: Op, inner: Op) -> bool {
    are_opposite(outer, inner) || (outer, inner) == (Op::UMin, Op::SMax)
}

fn both_ways(function: &Function, value: Value) -> impl Iterator<Item = (Value, Value)> {
    let operands = function.operands(value).first_chunk();
    operands.into_iter().flat_map(|&[a, b]| [(a, b), (b, a)])
}

/// min(max(x, low), high), which is a med3 or an output modifier.
fn is_clamp(function: &Function, op: Op, bounded: Value, bound: Value) -> bool {
    let is_constant = |&it: &Value| function[it].op.is_constant();
    are_opposite(op, function[bounded].op)
        && is_constant(&bound)
        && function.operands(bounded).iter().any(is_constant)
}

/// The max(a, b) of max(min(a, b), min(max(a, b), c)), which is a med3.
fn median_twin(function: &Function, op: Op, low: Value, middle: Value) -> Option<Value> {
    if !are_opposite(op, function[low].op) || function[middle].op != function[low].op {
        return None;
    }
    function.operands(middle).iter().copied().find(|&twin| {
        function[twin].op == op
            && both_ways(function, twin).any(|(a, b)| function.operands(low) == [a, b])
    })
}

/// Whether the chain holds `operand` already, or a second constant. llc then drops a link.
fn mark_repeat(
    function: &Function,
    op: Op,
    link: Value,
    operand: Value,
    reach: usize,
    mark: &mut impl FnMut(Value),
) -> bool {
    let is_constant = |it: Value| function[it].op.is_constant();
    let mut repeats = |&it: &Value| {
        it == operand
            || (is_constant(it) && is_constant(operand))
            || mark_repeat(function, op, it, operand, reach - 1, mark)
    };
    let found =
        reach > 0 && function[link].op == op && function.operands(link).iter().any(&mut repeats);
    if found {
        mark(link);
    }
    found
}
