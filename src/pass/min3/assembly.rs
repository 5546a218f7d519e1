//! Decides whether a pair is right, and worth having, as AMDGPU inline assembly.
//!
//! SelectionDAG folds min3 itself, so there the aim is to lose nothing. Under GlobalISel a fold
//! saves one instruction, so it may cost at most one.

use super::Pair;
use super::bounds::Bounds;
use super::facts::{FactTable, Facts, rules_out_assembly};
use super::mixed::median_operands;
use super::operand::{Operand, is_transparent};
use super::patterns::are_opposite;
use crate::ir::{Flags, Function, Op, Type, Value, float};
use crate::options::Accuracy;
use crate::pass::uniformity::{Graph, Uniformity, Verdict};
use crate::target::{Profile, amdgcn_cpu::Cpu};
use alloc::vec::Vec;

/// Where llc holds an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Inline,
    Literal,
    Scalar,
    Vector,
    /// Uniform, but the selector decides which kind of register.
    Either,
}

pub struct Assembly<'a> {
    pub graph: Graph<'a>,
    pub cpu: Cpu,
    accuracy: Accuracy,
    pub uniformity: Uniformity,
    pub facts: FactTable<'a>,
    bounds: Bounds,
}

impl<'a> Assembly<'a> {
    pub fn new(graph: Graph<'a>, profile: &Profile) -> Option<Assembly<'a>> {
        let function = graph.function;
        if rules_out_assembly(function) {
            return None;
        }
        let name = profile.cpu.or(function.header.cpu.map(|it| function.symbols.name(it)));
        let cpu = name.and_then(Cpu::named).unwrap_or(Cpu::PORTABLE);
        let uniformity = Uniformity::compute(graph);
        let facts = FactTable::new(graph, cpu, &uniformity);
        let bounds = Bounds::new(function);
        Some(Assembly { graph, cpu, accuracy: profile.accuracy, uniformity, facts, bounds })
    }

    /// Notes that an instruction stays as it is.
    pub fn keep(&mut self, instruction: Value) {
        self.facts.note_uses_by(instruction);
    }

    /// The operands of each lane, if the pair is to be folded into `op`.
    pub fn plan(&mut self, pair: Pair, op: Op) -> Option<Vec<[Operand; 3]>> {
        let ty = self.graph.function[pair.outer].ty;
        // The assembly's result is divergent, so a uniform one would leave the scalar unit.
        let vector_work = if self.accuracy == Accuracy::Upstream { pair.inner } else { pair.outer };
        if !self.cpu.has(op, ty) || self.uniformity.of(vector_work) != Verdict::Divergent {
            return None;
        }
        let lanes = (0..ty.lanes().max(1)).map(|lane| self.plan_lane(pair, op, lane));
        let lanes: Vec<_> = lanes.collect::<Option<_>>()?;
        for operand in lanes.iter().flatten() {
            self.facts.add(operand.source, Facts::COMPUTED_WITH);
        }
        Some(lanes)
    }

    fn plan_lane(&self, pair: Pair, op: Op, lane: usize) -> Option<[Operand; 3]> {
        let function = self.graph.function;
        let mut operands = pair.operands.map(|it| Operand::trace(function, it, lane));
        if matches!(op, Op::FMed3 | Op::SMid3) {
            operands = median_operands(function, pair, operands)?;
        }
        let places = operands.map(|operand| self.place(&operand, pair.outer));
        let moves = self.read_in_place(&mut operands, places);
        let pays = || {
            let gains = if function[pair.inner].op == function[pair.outer].op {
                // On a processor that needs no move, SelectionDAG would have made none.
                (moves == 0 || self.cpu != Cpu::PORTABLE)
                    && moves + self.fusions_lost(pair, &operands) <= 1
                    && !self.has_better_form(pair, &operands)
            } else {
                self.mixed_gains(pair, op, &operands, places, moves)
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
            let inline = self.cpu.is_inline(bits, function[source].ty.element());
            return if inline { Place::Inline } else { Place::Literal };
        }
        // After its loop, a scalar register holds only the last lane's value.
        let outlives_loop =
            cfg.block_of(source).and_then(|block| loops.innermost(block)).is_some_and(|header| {
                cfg.block_of(user).is_some_and(|block| !loops.contains(header, block))
            });
        let needs_vector_unit =
            is_arithmetic(function, source) && !self.cpu.may_have(Cpu::SCALAR_FLOAT);
        match self.uniformity.of(source) {
            Verdict::Divergent => Place::Vector,
            _ if needs_vector_unit => Place::Vector,
            _ if function[source].op.is_constant() || outlives_loop => Place::Either,
            _ if self.facts.has(source, Facts::SCALAR) => Place::Scalar,
            _ => Place::Either,
        }
    }

    /// Marks the operands that the instruction has room for. Counts the rest: each costs a move.
    fn read_in_place(&self, operands: &mut [Operand; 3], places: [Place; 3]) -> usize {
        let mut scalars = 1 + usize::from(self.cpu.contains(Cpu::TWO_SCALARS));
        let mut literal = self.cpu.contains(Cpu::LITERAL);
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
            && !self.cpu.contains(Cpu::MINIMUM_NUMBER)
            && self.accuracy != Accuracy::Fast;
        let users = [pair.inner, pair.inner, pair.outer];
        operands.iter().zip(users).all(|(operand, user)| {
            let is_quiet =
                function[user].flags.contains(Flags::NNAN) || is_quiet(function, operand.source);
            let moved = operand.bits(function).filter(|_| !operand.direct);
            !self.facts.has(operand.source, Facts::HAZARD)
                && (is_quiet || !may_signal)
                && !moved.is_some_and(|bits| self.bounds.is_shared(bits))
        })
    }

    /// Instructions that llc would have merged into the pair's two, and now cannot.
    #[inline(never)]
    pub fn fusions_lost(&self, pair: Pair, operands: &[Operand; 3]) -> usize {
        let Graph { function, users, .. } = self.graph;
        let (op, ty) = (function[pair.outer].op, function[pair.outer].ty);
        let is_opposite = |it: Value| are_opposite(function[it].op, op);
        let is_merged = |it: &Operand| {
            (is_opposite(it.source) || function[it.source].op == Op::Abs)
                && users.of(it.source).len() == 1
        };
        let mut lost = 0;
        if self.cpu.may_have(Cpu::MINMAX) && ty != Type::I16 {
            lost += usize::from(operands[..2].iter().any(is_merged));
            let feeds_opposite = self.facts.has(pair.outer, Facts::FEEDS_OPPOSITE);
            lost += usize::from(is_merged(&operands[2]) || feeds_opposite);
        }
        // A two-operand instruction can read the high half of a register.
        if ty.width() == 16 {
            let is_part = |it: &&Operand| {
                matches!(function[it.source].op, Op::ExtractElement | Op::Trunc | Op::Bitcast)
            };
            lost += operands.iter().filter(is_part).count();
        }
        lost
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
            || (self.cpu.contains(Cpu::NOP_AFTER_ASSEMBLY)
                && self.facts.has(pair.outer, Facts::COMPUTED_WITH))
    }

    /// Whether llc may need fewer than two instructions anyway.
    #[inline(never)]
    pub fn has_better_form(&self, pair: Pair, operands: &[Operand; 3]) -> bool {
        let [a, b, c] = operands;
        a.reads_same_as(b)
            || a.reads_same_as(c)
            || b.reads_same_as(c)
            || operands.iter().filter_map(|it| it.bits(self.graph.function)).count() > 1
            || [pair.inner, pair.outer].iter().any(|&it| self.facts.has(it, Facts::IN_PATTERN))
    }
}

/// Whether a constant always wins or always loses, so that llc may drop its min or max.
fn has_extreme(function: &Function, pair: Pair, operands: &[Operand; 3]) -> bool {
    let ty = function[pair.outer].ty.element();
    let is_extreme = |bits: u64| match function[pair.outer].op {
        Op::SMin | Op::SMax => [ty.mask() >> 1, ty.mask() / 2 + 1].contains(&bits),
        Op::UMin | Op::UMax => [0, ty.mask()].contains(&bits),
        _ => bits & !float::sign_bit(ty) >= float::infinity(ty) - 1,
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
