//! A min of a max, or the reverse, as med3, minmax or maxmin.
//!
//! Both of llc's selectors know these instructions. So a pair is folded only in the cases where
//! one of them misses it, or spends an instruction to quiet an operand first.

use super::assembly::{Assembly, Place};
use super::facts::{Facts, calls_one_of};
use super::patterns::is_min;
use super::{Operand, Pair};
use crate::ir::{Flags, Function, Op, Value, float};
use crate::pass::uniformity::{Convention, Graph, Verdict};
use crate::target::amdgcn_cpu::Cpu;

/// A value held between two constants, the lower of which is less than the higher. Integers
/// are read as unsigned.
struct Clamp {
    /// The value, the higher bound and the lower.
    operands: [Operand; 3],
    low: f64,
    high: f64,
}

#[inline(never)]
fn clamp(function: &Function, pair: Pair, [a, b, outer]: [Operand; 3]) -> Option<Clamp> {
    let ty = function[pair.outer].ty.element();
    let [x, inner] = if a.bits(function).is_some() { [b, a] } else { [a, b] };
    let operands =
        if is_min(function[pair.outer].op) { [x, outer, inner] } else { [x, inner, outer] };
    let bound = |it: Operand| {
        let bits = it.bits(function)?;
        Some(if ty.is_float() { float::from_bits(bits, ty) } else { bits as f64 })
    };
    let (high, low) = (bound(operands[1])?, bound(operands[2])?);
    (low < high).then_some(Clamp { operands, low, high })
}

/// The operands of a med3 that gives just what the pair does.
///
/// With a NaN, med3 is min(min(x, high), low). In that order it is `low` even if x signals.
pub fn median_operands(
    function: &Function,
    pair: Pair,
    operands: [Operand; 3],
) -> Option<[Operand; 3]> {
    let Clamp { operands, high, .. } = clamp(function, pair, operands)?;
    let (inner, outer) = (function[pair.inner], function[pair.outer]);
    if outer.ty.is_int() {
        // umin(smax(x, low), high) is a signed clamp if neither bound has its sign bit set.
        return (high < (outer.ty.element().mask() >> 1) as f64).then_some(operands);
    }
    // max(min(NaN, high), low) is `high`.
    let nan_is_right = is_min(outer.op)
        || inner.flags.contains(Flags::NNAN)
        || matches!(function[operands[0].source].op, Op::SIToFP | Op::UIToFP);
    // med3 takes -0 to be as great as +0, so it gives `high` where min gives -0.
    let zero_is_right = high.to_bits() != 0 || (inner.flags | outer.flags).contains(Flags::NSZ);
    (nan_is_right && zero_is_right).then_some(operands)
}

impl Assembly<'_> {
    /// Whether the pair as `op` saves an instruction under one selector, and costs none.
    pub fn mixed_gains(
        &self,
        pair: Pair,
        op: Op,
        operands: &[Operand; 3],
        places: [Place; 3],
        moves: usize,
    ) -> bool {
        let function = self.graph.function;
        // In a longer chain, llc may pair the links some better way.
        let is_link = |it: &Operand| function[it.source].op.three_operand_form().is_some();
        if operands.iter().any(is_link) || self.fusions_lost(pair, operands) > 0 {
            return false;
        }
        if op == Op::SMid3 {
            // GlobalISel misses it. With known bits, llc may need only one of the two.
            let sharers = if self.cpu == Cpu::PORTABLE { 1 } else { sharers(function, pair) };
            return sharers > moves && !self.facts.has(operands[0].source, Facts::KNOWN_BITS);
        }
        if op == Op::FMed3 {
            return self.median_gains(pair, operands, places.contains(&Place::Literal), moves);
        }
        let quiets = self.is_quieted(operands[0].source, pair.inner)
            || self.is_quieted(operands[1].source, pair.inner)
            || self.is_quieted(operands[2].source, pair.outer);
        // GlobalISel leaves a uniform inner half on the scalar unit, if that can do it.
        let inner = function[pair.inner];
        let is_scalar_work = inner.ty.is_int()
            || (self.cpu.contains(Cpu::SCALAR_FLOAT) && !inner.flags.contains(Flags::NNAN));
        let is_split = is_scalar_work && self.uniformity.of(pair.inner) == Verdict::Uniform;
        match clamp(function, pair, *operands).filter(|_| inner.ty.is_float()) {
            Some(clamp) => quiets && !is_saturation(&clamp, function[pair.outer].op),
            None => (quiets || is_split) && !self.has_better_form(pair, operands),
        }
    }

    fn median_gains(
        &self,
        pair: Pair,
        operands: &[Operand; 3],
        has_literal: bool,
        moves: usize,
    ) -> bool {
        let Graph { function, users, .. } = self.graph;
        let (x, outer) = (operands[0].source, function[pair.outer]);
        let is_opaque = self.is_opaque(x, pair.inner);
        let mut quiets = self.is_quieted(x, pair.inner);
        let is_shader = Convention::of(function) == Convention::Shader;
        let sharers = sharers(function, pair);
        // llc makes a med3 of a literal only if something else uses that too.
        let mut is_missed = is_shader
            || !is_min(outer.op)
            || (has_literal && sharers == 1)
            || (is_opaque && !quiets);

        let one = float::to_bits(1.0, outer.ty.element());
        if (operands[1].bits(function), operands[2].bits(function)) == (Some(one), Some(0)) {
            // Free as a modifier of the instruction that makes x, and else one instruction.
            is_missed = is_from_outside(function, x) && (is_shader || !is_min(outer.op));
            quiets = false;
        }
        if self.cpu == Cpu::PORTABLE && moves > 0 {
            // The newest processors need no move, so it must be paid for.
            return moves == 1 && quiets && users.of(x).len() == 1;
        }
        // Where GlobalISel only breaks even, a stray `s_nop` would be a loss.
        is_missed &= is_shader || quiets || !self.cpu.contains(Cpu::NOP_AFTER_ASSEMBLY);
        if is_missed && !self.cpu.contains(Cpu::MINMAX) {
            return sharers * (1 + usize::from(quiets)) > moves;
        }
        quiets
    }

    /// Whether llc, in IEEE mode, spends an instruction to quiet the value for its user.
    #[inline(never)]
    fn is_quieted(&self, value: Value, user: Value) -> bool {
        let function = self.graph.function;
        function[user].ty.is_float()
            && !function[user].flags.contains(Flags::NNAN)
            && Convention::of(function) != Convention::Shader
            && self.is_opaque(value, user)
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

/// min(max(x, 0), 1), which llc makes an output modifier.
fn is_saturation(clamp: &Clamp, outer: Op) -> bool {
    is_min(outer) && clamp.low == 0.0 && clamp.high == 1.0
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
