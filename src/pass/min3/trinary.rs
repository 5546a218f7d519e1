//! Folds chains into SPIR-V's Min3, Max3 and Mid3, which take any width and any vector.
//!
//! Their result is undefined for a NaN, so each float link must have ruled NaNs out. Its reader
//! shows a link only the links of its own block, so no fold moves work into a loop.

use super::{
    Report, pairs,
    patterns::{are_opposite, is_min},
    rule_name, three_operand_form,
};
use crate::ir::{Flags, Function, Node, Op, Value};
use crate::target::{Profile, Support};
use alloc::{vec, vec::Vec};

const NO_SPECIALS: Flags = Flags::NNAN.union(Flags::NSZ);

struct Match {
    op: Op,
    operands: [Value; 3],
    /// The links that it absorbs. Some may repeat.
    inner: [Value; 3],
}

pub fn fold(function: &mut Function, profile: &Profile, report: &mut Report) {
    let mut uses = vec![0u32; function.value_count()];
    for &value in &function.order {
        function.operands(value).iter().for_each(|operand| uses[operand.index()] += 1);
    }
    let mut absorbed = vec![false; uses.len()];
    let mut order = Vec::with_capacity(function.order.len());
    for position in (0..function.order.len()).rev() {
        let mut value = function.order[position];
        if absorbed[value.index()] {
            continue;
        }
        if let Some(Match { op, operands, inner }) = find(function, profile, &uses, value) {
            inner.iter().for_each(|link| absorbed[link.index()] = true);
            let is_median = matches!(op, Op::SMid3 | Op::UMid3 | Op::FMid3);
            report.record(function, value, if is_median { "mid3" } else { rule_name(op) });
            let folded = function.derive(value, Node::new(op, function[value].ty), &operands);
            function.replace(core::mem::replace(&mut value, folded), folded);
        }
        order.push(value);
    }
    order.reverse();
    function.commit(&mut order);
}

fn find(function: &Function, profile: &Profile, uses: &[u32], outer: Value) -> Option<Match> {
    let form = |link: Value| {
        let Node { op, ty, flags, .. } = function[link];
        let is_plain = !function.is_new(link) && (ty.is_int() || flags.contains(NO_SPECIALS));
        three_operand_form(profile, op, ty).filter(|_| is_plain)
    };
    let op = form(outer)?;
    let (legality, ty) = (&profile.legality, function[outer].ty);
    let fits = |op, inner: [Value; 3]| {
        inner.iter().all(|&link| uses[link.index()] == 1 && form(link).is_some())
            && legality.support(op, ty) == Support::Native
            && !legality.is_kept(op, ty)
    };
    let median = match op {
        Op::SMin3 | Op::SMax3 => Op::SMid3,
        Op::UMin3 | Op::UMax3 => Op::UMid3,
        _ => Op::FMid3,
    };
    for [first, second] in both_ways(function, outer) {
        let found = median_of(function, outer, first, second);
        if let Some((operands, inner)) = found.or_else(|| clamp_of(function, outer, first, second))
            && fits(median, inner)
        {
            return Some(Match { op: median, operands, inner });
        }
    }
    let pair = pairs(function, outer).find(|pair| fits(op, [pair.inner; 3]))?;
    Some(Match { op, operands: pair.operands, inner: [pair.inner; 3] })
}

#[inline(never)]
fn both_ways(function: &Function, value: Value) -> [[Value; 2]; 2] {
    let [a, b] = [0, 1].map(|index| function.operands(value)[index]);
    [[a, b], [b, a]]
}

type Parts = ([Value; 3], [Value; 3]);

/// max(min(a, b), min(max(a, b), c)), or the same with min and max swapped.
fn median_of(function: &Function, outer: Value, low: Value, middle: Value) -> Option<Parts> {
    let op = function[outer].op;
    if !are_opposite(op, function[low].op) || function[middle].op != function[low].op {
        return None;
    }
    let [a, b] = both_ways(function, low)[0];
    let is_twin = |it: Value| function[it].op == op && both_ways(function, it).contains(&[a, b]);
    let &[twin, c] = both_ways(function, middle).iter().find(|pair| is_twin(pair[0]))?;
    Some(([a, b, c], [low, middle, twin]))
}

/// min(max(x, low), high) or max(min(x, high), low), for constants that are in order.
fn clamp_of(function: &Function, outer: Value, inner: Value, bound: Value) -> Option<Parts> {
    let op = function[outer].op;
    if !are_opposite(op, function[inner].op) {
        return None;
    }
    both_ways(function, inner).iter().find_map(|&[x, other]| {
        let [low, high] = if is_min(op) { [other, bound] } else { [bound, other] };
        let is_in_order = match op {
            Op::SMin | Op::SMax => function.signed(low)? <= function.signed(high)?,
            Op::UMin | Op::UMax => function.bits(low)? <= function.bits(high)?,
            _ => function.float(low)? <= function.float(high)?,
        };
        is_in_order.then_some(([x, low, high], [inner; 3]))
    })
}
