//! Decides whether a pair is right, and worth having, as AMDGPU inline assembly.
//!
//! SelectionDAG folds min3 itself, so there the aim is to lose nothing. Under GlobalISel a fold
//! saves one instruction, so it may cost at most one.

use super::Pair;
use super::bounds::Bounds;
use super::facts::{FactTable, Facts};
use super::median::median_operands;
use super::operand::{Operand, is_transparent};
use crate::ir::{Flags, Function, Op, Value, float};
use crate::options::Accuracy;
use crate::pass::uniformity::{Graph, Uniformity, Verdict};
use crate::target::amdgcn_cpu::Generation;
use alloc::vec::Vec;

/// Where llc holds an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Inline,
    Literal,
    Scalar,
    Vector,
    /// Uniform, but the selector decides which kind of register.
    Either,
}

pub struct Assembly<'a> {
    pub graph: Graph<'a>,
    generation: Generation,
    accuracy: Accuracy,
    uniformity: Uniformity,
    pub facts: FactTable<'a>,
    bounds: Bounds,
}

impl<'a> Assembly<'a> {
    pub fn new(graph: Graph<'a>, generation: Generation, accuracy: Accuracy) -> Assembly<'a> {
        let uniformity = Uniformity::compute(graph);
        let facts = FactTable::new(graph, &uniformity);
        let bounds = Bounds::new(graph.function);
        Assembly { graph, generation, accuracy, uniformity, facts, bounds }
    }

    /// Notes that an instruction stays as it is.
    pub fn keep(&mut self, instruction: Value) {
        self.facts.note_uses_by(instruction);
    }

    /// The operands of each lane, if the pair is to be folded into `op`.
    pub fn plan(&self, pair: Pair, op: Op) -> Option<Vec<[Operand; 3]>> {
        let ty = self.graph.function[pair.outer].ty;
        // The assembly's result is divergent, so a uniform one would leave the scalar unit.
        let vector_work = if self.accuracy == Accuracy::Upstream { pair.inner } else { pair.outer };
        if !self.generation.folds(ty) || self.uniformity.of(vector_work) != Verdict::Divergent {
            return None;
        }
        (0..ty.lanes().max(1)).map(|lane| self.plan_lane(pair, op, lane)).collect()
    }

    fn plan_lane(&self, pair: Pair, op: Op, lane: usize) -> Option<[Operand; 3]> {
        let function = self.graph.function;
        let mut operands = pair.operands.map(|it| Operand::trace(function, it, lane));
        let is_median = matches!(op, Op::FMed3 | Op::SMid3);
        if is_median {
            operands = median_operands(function, pair, operands)?;
        }
        let places = operands.map(|operand| self.place(&operand, pair.outer));
        let moves = self.read_in_place(&mut operands, places);
        let pays = || {
            let parts = register_halves(function, pair, &operands);
            let gains = if is_median {
                let has_literal = places.contains(&Place::Literal);
                parts == 0 && self.median_gains(pair, &operands, has_literal, moves)
            } else {
                moves + parts <= 1 && !self.has_better_form(pair, &operands)
            };
            gains
                && !places.contains(&Place::Either)
                && !self.hides_too_much(pair, &operands)
                && (op == Op::SMid3 || !has_extreme(function, pair, &operands))
        };
        let wanted = self.accuracy == Accuracy::Upstream || pays();
        (wanted && self.is_right(pair, op, &operands)).then_some(operands)
    }

    fn place(&self, operand: &Operand, user: Value) -> Place {
        let Graph { function, cfg, loops, .. } = self.graph;
        let source = operand.source;
        if let Some(bits) = operand.bits(function) {
            let inline = self.generation.is_inline(bits, function[source].ty.element());
            return if inline { Place::Inline } else { Place::Literal };
        }
        // After its loop, a scalar register holds only the last lane's value.
        let outlives_loop =
            cfg.block_of(source).and_then(|block| loops.innermost(block)).is_some_and(|header| {
                cfg.block_of(user).is_some_and(|block| !loops.contains(header, block))
            });
        match self.uniformity.of(source) {
            Verdict::Divergent => Place::Vector,
            // The scalar unit has no float arithmetic.
            _ if is_arithmetic(function, source) => Place::Vector,
            _ if function[source].op.is_constant() || outlives_loop => Place::Either,
            _ if self.facts.has(source, Facts::SCALAR) => Place::Scalar,
            _ => Place::Either,
        }
    }

    /// Marks the operands that the instruction has room for. Counts the rest: each costs a move.
    fn read_in_place(&self, operands: &mut [Operand; 3], places: [Place; 3]) -> usize {
        let mut scalars = self.generation.scalar_operands();
        let mut literal = self.generation.has_literal();
        let mut moves = 0;
        for (operand, place) in operands.iter_mut().zip(places) {
            operand.direct = match place {
                Place::Vector | Place::Either => continue,
                Place::Inline => true,
                Place::Literal => scalars > 0 && core::mem::take(&mut literal),
                Place::Scalar => scalars > 0,
            };
            scalars -= usize::from(operand.direct && place != Place::Inline);
            moves += usize::from(!operand.direct);
        }
        moves
    }

    fn is_right(&self, pair: Pair, op: Op, operands: &[Operand; 3]) -> bool {
        let function = self.graph.function;
        // In IEEE mode the instruction turns a signalling NaN into a NaN result. `minnum`
        // allows that, and `minimumnum` does not. A median's operands are in an order that hides it.
        let skips_any_nan = |it: Value| matches!(function[it].op, Op::MinimumNum | Op::MaximumNum);
        let may_signal = (skips_any_nan(pair.outer) || skips_any_nan(pair.inner))
            && op != Op::FMed3
            && self.accuracy != Accuracy::Fast;
        let users = [pair.inner, pair.inner, pair.outer];
        operands.iter().zip(users).all(|(operand, user)| {
            let is_quiet =
                function[user].flags.contains(Flags::NNAN) || is_quiet(function, operand.source);
            let moved = operand.bits(function).filter(|_| !operand.direct);
            (is_quiet || !may_signal) && !moved.is_some_and(|bits| self.bounds.is_shared(bits))
        })
    }

    fn hides_too_much(&self, pair: Pair, operands: &[Operand; 3]) -> bool {
        let Graph { function, users, .. } = self.graph;
        let ty = function[pair.outer].ty;
        let any_source = |test: &dyn Fn(Value) -> bool| operands.iter().any(|it| test(it.source));
        let is_packed =
            |&user: &Value| matches!(function[user].op, Op::Bitcast | Op::ZExt | Op::InsertElement);
        let inspected = self.facts.has(pair.outer, Facts::INSPECTED)
            && (ty.is_float() || any_source(&|it| self.facts.has(it, Facts::KNOWN_BITS)));
        // llc drops a link if the ranges of its integers do not overlap.
        let known = operands.iter().filter(|it| self.facts.has(it.source, Facts::KNOWN_BITS));
        let compares_ranges = ty.is_int()
            && known.count() > 1
            && any_source(&|it| function[it].op.three_operand_form().is_some());
        inspected
            || compares_ranges
            || any_source(&|it| merges_into_user(function, it))
            || (ty.width() == 16 && users.of(pair.outer).iter().any(is_packed))
    }

    /// Whether llc may need fewer than two instructions anyway.
    #[inline(never)]
    fn has_better_form(&self, pair: Pair, operands: &[Operand; 3]) -> bool {
        let [a, b, c] = operands;
        a.reads_same_as(b)
            || a.reads_same_as(c)
            || b.reads_same_as(c)
            || operands.iter().filter_map(|it| it.bits(self.graph.function)).count() > 1
            || [pair.inner, pair.outer].iter().any(|&it| self.facts.has(it, Facts::IN_PATTERN))
    }
}

/// Operands that may be the high half of a register, which a two-operand instruction reads for free.
fn register_halves(function: &Function, pair: Pair, operands: &[Operand; 3]) -> usize {
    let is_half = |it: &&Operand| {
        function[pair.outer].ty.width() == 16
            && matches!(function[it.source].op, Op::ExtractElement | Op::Trunc | Op::Bitcast)
    };
    operands.iter().filter(is_half).count()
}

/// Whether a constant always wins or always loses, so that llc may drop its min or max.
fn has_extreme(function: &Function, pair: Pair, operands: &[Operand; 3]) -> bool {
    let ty = function[pair.outer].ty.element();
    let is_extreme = |bits: u64| match function[pair.outer].op {
        Op::SMin | Op::SMax => [ty.mask() >> 1, ty.mask() / 2 + 1].contains(&bits),
        Op::UMin | Op::UMax => [0, ty.mask()].contains(&bits),
        _ => bits & !float::sign_bit(ty) >= float::largest_finite(ty),
    };
    operands.iter().filter_map(|it| it.bits(function)).any(is_extreme)
}

/// Whether llc may merge the instruction, or part of it, into a plain min that uses it.
fn merges_into_user(function: &Function, value: Value) -> bool {
    match function[value].op {
        Op::And | Op::Shl | Op::LShr | Op::AShr | Op::ZExt | Op::SExt => true,
        Op::Select => function.operands(value).iter().any(|&it| is_transparent(function, it)),
        _ => false,
    }
}

/// Float instructions whose result is never a signalling NaN.
#[inline(never)]
fn is_arithmetic(function: &Function, value: Value) -> bool {
    // llc may drop x * 1 or x + 0, and pass x on as it is.
    let is_identity =
        |&it: &Value| function.float(it).is_some_and(|it| it == 0.0 || it.abs() == 1.0);
    match function[value].op {
        Op::FAdd | Op::FSub | Op::FMul | Op::Fma | Op::FMulAdd => {
            !function.operands(value).iter().any(is_identity)
        }
        Op::SIToFP | Op::UIToFP | Op::Sqrt | Op::Floor | Op::Ceil | Op::Canonicalize => true,
        _ => false,
    }
}

fn is_quiet(function: &Function, value: Value) -> bool {
    is_arithmetic(function, value)
        || matches!(function[value].op, Op::MinimumNum | Op::MaximumNum)
        || function.float(value).is_some_and(|it| !it.is_nan())
}
