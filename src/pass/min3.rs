//! Folds min(min(a, b), c) into one instruction, and max likewise. See `docs/min3.md`.
//!
//! Chains are folded from their result backwards, so each choice knows what became of its users.

mod assembly;
mod facts;
mod operand;
mod patterns;
mod rewrite;
mod trinary;

use super::Report;
use super::uniformity::{Graph, Loops, Users};
use crate::error::Fault;
use crate::ir::{Cfg, Function, Kinds, Op, Type, Value, validate};
use crate::options::Pass;
use crate::target::{Profile, Support, amdgcn_cpu::Cpu};
use alloc::{vec, vec::Vec};
use assembly::Assembly;
use operand::Operand;

/// An `outer` min that is the one user of an `inner` min.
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

pub fn fold(
    function: &mut Function,
    profile: &Profile,
    cfg: &mut Cfg,
    report: &mut Report,
) -> Result<(), Fault> {
    // A target with a median of three has all of these as instructions, and needs no assembly.
    if profile.legality.support(Op::SMid3, Type::I32) == Support::Native {
        trinary::fold(function, profile, report);
        return Ok(());
    }
    let is_candidate = |&outer: &Value| {
        pairs(function, outer).next().is_some()
            && three_operand_form(profile, function[outer].op, function[outer].ty).is_some()
    };
    // The analyses rely on definitions that come before their uses.
    if !function.order.iter().any(is_candidate) || validate(function, cfg).is_err() {
        return Ok(());
    }
    let (loops, users) = (Loops::compute(cfg), Users::compute(function));
    let graph = Graph { function, cfg, loops: &loops, users: &users };
    let mut uses = Uses::new(graph);
    let mut folds = choose(graph, profile, &mut uses);
    folds.sort_unstable_by_key(|fold| cfg.position(fold.pair.outer));
    let Uses { removed, .. } = uses;
    rewrite::apply(function, &folds, &removed, report)
}

/// Each operation and scalar type whose chains may be folded.
pub fn foldable<'a>(profile: &'a Profile) -> impl Iterator<Item = (Op, Type)> + 'a {
    let cpu = profile.cpu.and_then(Cpu::named).unwrap_or(Cpu::PORTABLE);
    let runs = profile.passes.contains(&Pass::Min3);
    let all = Op::ALL.iter().flat_map(|&op| Kinds::ANY.types().map(move |ty| (op, ty)));
    all.filter(move |&(op, ty)| {
        runs && cpu.has_min3(ty) && three_operand_form(profile, op, ty).is_some()
    })
}

pub fn rule_name(op: Op) -> &'static str {
    if matches!(op, Op::SMin | Op::UMin | Op::MinNum | Op::MinimumNum) { "min3" } else { "max3" }
}

/// What the operation folds into, if the target has that and the options allow it.
fn three_operand_form(profile: &Profile, op: Op, ty: Type) -> Option<Op> {
    let legality = &profile.legality;
    op.three_operand_form().filter(|&folded| {
        profile.folds_min3
            && legality.support(folded, ty) == Support::Native
            && !legality.is_kept(op, ty)
            && !legality.is_kept(folded, ty)
    })
}

fn pairs(function: &Function, outer: Value) -> impl Iterator<Item = Pair> {
    let op = function[outer].op;
    let sides = if op.three_operand_form().is_some() { 0..2 } else { 0..0 };
    sides.filter_map(move |side| {
        let &[left, right] = function.operands(outer) else { return None };
        let (inner, other) = if side == 0 { (left, right) } else { (right, left) };
        match *function.operands(inner) {
            [a, b] if function[inner].op == op => {
                Some(Pair { outer, inner, operands: [a, b, other] })
            }
            _ => None,
        }
    })
}

fn choose(graph: Graph, profile: &Profile, uses: &mut Uses) -> Vec<Fold> {
    let Graph { function, cfg, loops, .. } = graph;
    let Some(mut assembly) = Assembly::new(graph, profile) else { return Vec::new() };
    let loop_of = |value| cfg.block_of(value).map(|block| loops.innermost(block));
    let mut folds = Vec::new();
    let mut is_spoken_for = vec![false; function.value_count()];
    for value in graph.instructions().rev() {
        if uses.removed[value.index()] {
            continue;
        }
        let candidates = || {
            pairs(function, value).filter(|pair| {
                !is_spoken_for[value.index()]
                    && uses.counts[pair.inner.index()] == 1
                    && loop_of(pair.inner) == loop_of(value)
            })
        };
        let fold = candidates().find_map(|pair| {
            let op = three_operand_form(profile, function[value].op, function[value].ty)?;
            Some(Fold { pair, op, lanes: assembly.plan(pair)? })
        });
        if let Some(fold) = fold {
            uses.apply(&fold);
            folds.push(fold);
            continue;
        }
        assembly.keep(value);
        // llc may yet fold a pair that we refuse, but not if its inner half has become assembly.
        let refused = candidates().next();
        if let Some(pair) = refused {
            is_spoken_for[pair.inner.index()] = true;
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
