//! Folds min(min(a, b), c) into one instruction, and likewise max, and clamps. See `docs/min3.md`.
//!
//! Chains are folded from their result backwards, so each choice knows what became of its users.

mod assembly;
mod bounds;
mod facts;
mod median;
mod operand;
mod patterns;
mod rewrite;
mod trinary;

use super::Report;
use super::uniformity::{Graph, Loops, Users};
use crate::collections::order_by;
use crate::ir::Fault;
use crate::ir::{Cfg, Flags, Function, Kinds, Op, Type, Value, validate};
use crate::options::{Accuracy, Pass};
use crate::target::{Profile, Support, amdgcn_cpu::Generation};
use alloc::{vec, vec::Vec};
use assembly::Assembly;
use operand::Operand;
pub use patterns::are_mixed;

/// An `outer` min or max that is the one user of an `inner` one.
#[derive(Clone, Copy)]
struct Pair {
    outer: Value,
    inner: Value,
    /// The inner's two, then the outer's other. A signalling NaN can tell this order.
    operands: [Value; 3],
}

struct Fold {
    pair: Pair,
    op: Op,
    /// One entry for a scalar.
    lanes: Vec<[Operand; 3]>,
}

#[inline(never)]
pub fn fold(
    function: &mut Function,
    profile: &Profile,
    cfg: &mut Cfg,
    report: &mut Report,
) -> Result<(), Fault> {
    // A target with every median of three has all of these as instructions, and needs no assembly.
    if profile.legality.support(Op::UMid3, Type::I32) == Support::Native {
        trinary::fold(function, profile, report);
        return Ok(());
    }
    let is_candidate = |&outer: &Value| {
        // Tested in line, this spares most instructions a call.
        function[outer].op.is_intrinsic()
            && three_operand_form(profile, function[outer].op, function[outer].ty).is_some()
            && (0..2).any(|side| pair_at(function, outer, side).is_some())
    };
    let Some(generation) = generation(function, profile) else { return Ok(()) };
    // The analyses rely on definitions that come before their uses.
    if !function.order.iter().any(is_candidate) || validate(function, cfg).is_err() {
        return Ok(());
    }
    let (loops, users) = (Loops::compute(cfg), Users::compute(function));
    let graph = Graph { function, cfg, loops: &loops, users: &users };
    let mut uses = Uses::new(graph);
    let folds = choose(graph, profile, generation, &mut uses);
    let order = order_by(&folds, |fold| cfg.position(fold.pair.outer));
    let Uses { removed, .. } = uses;
    rewrite::apply(function, order.map(|index| &folds[index]), &removed, report)
}

/// The generation to fold for, if any. llc obeys a function's own processor over `-mcpu`, so where
/// that and the option differ, the fold must suit both.
fn generation(function: &Function, profile: &Profile) -> Option<Generation> {
    let own = function.header.cpu.map(|it| function.symbols.name(it));
    Generation::of(profile.cpu.or(own)?).min(Generation::of(own.or(profile.cpu)?))
}

/// Each operation and scalar type that may end a fold, with the fold's name.
pub fn foldable(profile: &Profile, found: &mut dyn FnMut(Op, Type, &'static str)) {
    let Some(generation) = profile.cpu.and_then(Generation::of) else { return };
    for &op in Op::ALL.iter().filter(|_| profile.passes.contains(&Pass::Min3)) {
        for ty in Kinds::ANY.types() {
            for &folded in forms(op) {
                if allows(profile, op, folded, ty) && generation.folds(ty) {
                    found(op, ty, rule_name(folded));
                }
            }
        }
    }
}

fn rule_name(folded: Op) -> &'static str {
    match folded {
        Op::SMin3 | Op::UMin3 | Op::FMin3 => "min3",
        Op::SMax3 | Op::UMax3 | Op::FMax3 => "max3",
        _ => "med3",
    }
}

/// What a min or max folds into: first with the same inside it, then with its opposite. Of the
/// integer medians, llc misses only that which ends in `umin`.
#[inline(never)]
fn forms(outer: Op) -> &'static [Op] {
    match outer {
        Op::SMin => &[Op::SMin3],
        Op::SMax => &[Op::SMax3],
        Op::UMin => &[Op::UMin3, Op::SMid3],
        Op::UMax => &[Op::UMax3],
        Op::MinNum | Op::MinimumNum => &[Op::FMin3, Op::FMed3],
        Op::MaxNum | Op::MaximumNum => &[Op::FMax3, Op::FMed3],
        _ => &[],
    }
}

/// Whether the target has what the operation folds into, and the options allow it.
#[inline(never)]
fn allows(profile: &Profile, op: Op, folded: Op, ty: Type) -> bool {
    let legality = &profile.legality;
    profile.folds_min3
        && (profile.accuracy != Accuracy::Upstream || op.three_operand_form() == Some(folded))
        && legality.support(folded, ty) == Support::Native
        && !legality.is_kept(op, ty)
        && !legality.is_kept(folded, ty)
}

/// What two of the operation fold into.
fn three_operand_form(profile: &Profile, op: Op, ty: Type) -> Option<Op> {
    op.three_operand_form().filter(|&folded| allows(profile, op, folded, ty))
}

/// Whether `folded`, one of the outer operation's [`forms`], is for this pair, and is allowed.
#[inline(never)]
fn fits(function: &Function, profile: &Profile, pair: &Pair, folded: Op) -> bool {
    let (outer, inner) = (&function[pair.outer], function[pair.inner].op);
    (inner == outer.op) == (outer.op.three_operand_form() == Some(folded))
        && (folded == Op::SMid3) == (outer.op == Op::UMin && inner == Op::SMax)
        && allows(profile, outer.op, folded, outer.ty)
        && !profile.legality.is_kept(inner, outer.ty)
        && !(outer.flags | function[pair.inner].flags).contains(Flags::PRIMITIVE)
}

/// The pair on one side of `outer`, if that operand is the same min or max, or its opposite.
#[inline(never)]
fn pair_at(function: &Function, outer: Value, side: usize) -> Option<Pair> {
    let op = function[outer].op;
    op.three_operand_form()?;
    let &[left, right] = function.operands(outer) else { return None };
    let (inner, other) = if side == 0 { (left, right) } else { (right, left) };
    let &[a, b] = function.operands(inner) else { return None };
    let is_nested = function[inner].op == op || are_mixed(op, function[inner].op);
    is_nested.then_some(Pair { outer, inner, operands: [a, b, other] })
}

/// The pairs whose two halves are the same operation.
fn pairs(function: &Function, outer: Value) -> impl Iterator<Item = Pair> {
    let is_chain = move |pair: &Pair| function[pair.inner].op == function[outer].op;
    (0..2).filter_map(move |side| pair_at(function, outer, side).filter(is_chain))
}

#[inline(never)]
fn choose(graph: Graph, profile: &Profile, generation: Generation, uses: &mut Uses) -> Vec<Fold> {
    let Graph { function, cfg, loops, .. } = graph;
    let mut assembly = Assembly::new(graph, generation, profile.accuracy);
    let loop_of = |value| cfg.block_of(value).map(|block| loops.innermost(block));
    let mut folds = Vec::new();
    let mut is_spoken_for = vec![false; function.value_count()];
    'values: for value in graph.instructions().rev() {
        if uses.removed[value.index()] {
            continue;
        }
        let mut refused = None;
        for side in 0..2 {
            let Some(pair) = pair_at(function, value, side) else { continue };
            if is_spoken_for[value.index()]
                || uses.counts[pair.inner.index()] != 1
                || loop_of(pair.inner) != loop_of(value)
            {
                continue;
            }
            for &op in forms(function[value].op) {
                if fits(function, profile, &pair, op)
                    && let Some(lanes) = assembly.plan(pair, op)
                {
                    let fold = Fold { pair, op, lanes };
                    uses.apply(&fold);
                    folds.push(fold);
                    continue 'values;
                }
            }
            if function[pair.inner].op == function[value].op {
                refused.get_or_insert(pair.inner);
            }
        }
        assembly.keep(value);
        // llc may yet fold a pair that we refuse, but not if its inner half has become assembly.
        if let Some(inner) = refused {
            is_spoken_for[inner.index()] = true;
        }
    }
    folds
}

/// Use counts as they will be after the folds chosen so far.
struct Uses<'a> {
    function: &'a Function,
    counts: Vec<usize>,
    removed: Vec<bool>,
    released: Vec<Value>,
}

impl<'a> Uses<'a> {
    fn new(Graph { function, users, .. }: Graph<'a>) -> Uses<'a> {
        let mut counts = vec![0; function.value_count()];
        for &value in &function.order {
            counts[value.index()] = users.of(value).len();
        }
        let removed = vec![false; function.value_count()];
        Uses { function, counts, removed, released: Vec::new() }
    }

    /// Removes the inner instruction, and whatever only the pair's operands were looked through.
    fn apply(&mut self, fold: &Fold) {
        for operand in fold.lanes.iter().flatten() {
            self.counts[operand.source.index()] += 1;
        }
        self.removed[fold.pair.inner.index()] = true;
        self.released.extend(fold.pair.operands);
        while let Some(value) = self.released.pop() {
            let count = &mut self.counts[value.index()];
            // Constants and parameters are not counted.
            *count = count.saturating_sub(1);
            if *count == 0 && operand::is_transparent(self.function, value) {
                self.removed[value.index()] = true;
                self.released.extend(self.function.operands(value));
            }
        }
    }
}
