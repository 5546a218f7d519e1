//! A clamp between two constants, as med3.
//!
//! Both of llc's selectors know that instruction. So a pair is folded only in the cases where
//! one of them misses it, or spends an instruction to quiet an operand first.

use super::assembly::Assembly;
use super::facts::{Facts, calls_one_of};
use super::patterns::is_min;
use super::{Operand, Pair};
use crate::ir::{Flags, Function, Op, Value, float};
use crate::pass::uniformity::{Convention, Graph};

/// The operands of a med3 that gives just what the pair does.
///
/// With a NaN, med3 is min(min(x, high), low). In that order it is `low` even if x signals.
pub fn median_operands(
    function: &Function,
    pair: Pair,
    [a, b, c]: [Operand; 3],
) -> Option<[Operand; 3]> {
    let (inner, outer) = (function[pair.inner], function[pair.outer]);
    let ty = outer.ty.element();
    let [x, b] = if a.bits(function).is_some() { [b, a] } else { [a, b] };
    let operands = if is_min(outer.op) { [x, c, b] } else { [x, b, c] };
    // Integers are read as unsigned.
    let bound = |it: Operand| {
        let bits = it.bits(function)?;
        Some(if ty.is_float() { float::from_bits(bits, ty) } else { bits as f64 })
    };
    let low = bound(operands[2])?;
    let high = bound(operands[1]).filter(|&high| low < high)?;
    if ty.is_int() {
        // umin(smax(x, low), high) is a signed clamp if neither bound has its sign bit set.
        return (high < (ty.mask() >> 1) as f64).then_some(operands);
    }
    // max(min(NaN, high), low) is `high`.
    let nan_is_right = is_min(outer.op)
        || inner.flags.contains(Flags::NNAN)
        || matches!(function[x.source].op, Op::SIToFP | Op::UIToFP);
    // med3 takes -0 to be as great as +0, so it gives `high` where min gives -0.
    let zero_is_right = high.to_bits() != 0 || (inner.flags | outer.flags).contains(Flags::NSZ);
    (nan_is_right && zero_is_right).then_some(operands)
}

impl Assembly<'_> {
    /// Whether the med3 saves an instruction under one selector, and costs none.
    pub fn median_gains(
        &self,
        pair: Pair,
        operands: &[Operand; 3],
        has_literal: bool,
        moves: usize,
    ) -> bool {
        let function = self.graph.function;
        let (x, outer) = (operands[0].source, function[pair.outer]);
        let sharers = sharers(function, pair);
        // In a longer chain, llc may pair the links some better way.
        if function[x].op.three_operand_form().is_some() {
            return false;
        }
        if outer.ty.is_int() {
            // GlobalISel misses it. With known bits, llc may need only one of the two.
            return sharers > moves && !self.facts.has(x, Facts::KNOWN_BITS);
        }
        let is_shader = Convention::of(function) == Convention::Shader;
        let one = float::to_bits(1.0, outer.ty.element());
        if (operands[1].bits(function), operands[2].bits(function)) == (Some(one), Some(0)) {
            // Free as a modifier of the instruction that makes x, and else one instruction.
            return is_from_outside(function, x) && (is_shader || !is_min(outer.op));
        }
        let is_opaque = self.is_opaque(x, pair.inner);
        // Outside shaders llc is in IEEE mode, and spends an instruction to quiet such a value.
        let quiets = is_opaque && !is_shader && !function[pair.inner].flags.contains(Flags::NNAN);
        // llc makes a med3 of a literal only if something else uses that too.
        let is_missed = is_shader
            || !is_min(outer.op)
            || (has_literal && sharers == 1)
            || (is_opaque && !quiets);
        if is_missed { sharers * (1 + usize::from(quiets)) > moves } else { quiets }
    }

    /// Whether SelectionDAG, which works block by block, cannot see what arithmetic made it.
    #[inline(never)]
    fn is_opaque(&self, value: Value, user: Value) -> bool {
        let Graph { function, cfg, .. } = self.graph;
        is_from_outside(function, value)
            || cfg.block_of(value).is_some_and(|block| Some(block) != cfg.block_of(user))
    }
}

/// How many lanes share each move of a constant.
#[inline(never)]
fn sharers(function: &Function, pair: Pair) -> usize {
    let is_splat = |&it: &Value| function[it].op != Op::Vector;
    if pair.operands.iter().all(is_splat) { function[pair.outer].ty.lanes().max(1) } else { 1 }
}

/// Whether a float comes from the caller, from memory or from a join, and not from arithmetic.
#[inline(never)]
fn is_from_outside(function: &Function, value: Value) -> bool {
    let source = match (function[value].op, function.operands(value)) {
        (Op::ExtractElement | Op::Bitcast, &[source, ..]) => source,
        _ => value,
    };
    matches!(function[source].op, Op::Param | Op::Load | Op::Phi)
        || calls_one_of(function, source, &["image.", "raw.", "struct."])
}
