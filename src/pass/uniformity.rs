//! Which values are the same in every lane of an AMDGPU wave.
//!
//! Divergence starts at [`sources`] and spreads in three ways: to an instruction's users; from
//! a branch to the phis where its paths meet; and from a loop that lanes leave at different
//! times to whatever uses its values afterwards.

mod joins;
mod lists;
mod loops;
mod sources;

pub use lists::Users;
pub use loops::Loops;
pub use sources::{Convention, address_space, amdgcn_intrinsic};

use crate::ir::{Cfg, Function, Op, Value};
use alloc::{vec, vec::Vec};
use joins::{Effect, Joins};
use sources::Source;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Verdict {
    Uniform,
    Divergent,
    /// Some branch was not followed: it led into an irreducible loop, or fuel ran out.
    Unknown,
}

/// A function, with the tables that analyses read.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    pub function: &'a Function,
    pub cfg: &'a Cfg,
    pub loops: &'a Loops,
    pub users: &'a Users,
}

impl<'a> Graph<'a> {
    /// The block's label and instructions.
    pub fn block(&self, block: u32) -> &'a [Value] {
        &self.function.order[self.cfg.range(block)]
    }

    /// Reachable instructions, each after those that it uses, phis aside.
    pub fn instructions(self) -> impl DoubleEndedIterator<Item = Value> + 'a {
        self.cfg.reverse_postorder().iter().flat_map(move |&block| &self.block(block)[1..]).copied()
    }
}

/// Steps left for following branches. One branch can cost a walk over the whole function, so
/// only a limit keeps the analysis linear.
struct Fuel(usize);

impl Fuel {
    fn for_function(function: &Function) -> Fuel {
        Fuel(function.value_count().saturating_mul(16).saturating_add(4096))
    }

    fn spend(&mut self, steps: usize) -> Option<()> {
        let left = self.0.checked_sub(steps);
        self.0 = left.unwrap_or(0);
        left.map(drop)
    }
}

pub struct Uniformity {
    verdicts: Vec<Verdict>,
}

impl Uniformity {
    pub fn compute(graph: Graph) -> Uniformity {
        let Graph { function, cfg, .. } = graph;
        let mut spread = Spread {
            graph,
            verdicts: vec![Verdict::Uniform; function.value_count()],
            pending: Vec::new(),
            fuel: Fuel::for_function(function),
        };
        for value in function.params.iter().copied().chain(graph.instructions()) {
            if sources::classify(function, value) == Source::Divergent {
                spread.mark(value);
            }
        }
        let complete = spread.run();
        let mut verdicts = spread.verdicts;
        if !complete {
            // No branch can affect the entry block.
            for value in &function.order[cfg.range(0).end..] {
                if verdicts[value.index()] == Verdict::Uniform {
                    verdicts[value.index()] = Verdict::Unknown;
                }
            }
        }
        Uniformity { verdicts }
    }

    /// The verdict where the value is defined. Past a loop's exit it may yet be divergent.
    pub fn of(&self, value: Value) -> Verdict {
        self.verdicts[value.index()]
    }
}

struct Spread<'a> {
    graph: Graph<'a>,
    verdicts: Vec<Verdict>,
    pending: Vec<Value>,
    fuel: Fuel,
}

impl Spread<'_> {
    /// Says whether every divergent branch was followed to its end.
    fn run(&mut self) -> bool {
        let Graph { function, cfg, users, .. } = self.graph;
        let mut joins = None;
        let mut complete = true;
        while let Some(value) = self.pending.pop() {
            for &user in users.of(value) {
                self.mark(user);
            }
            let branch = cfg.block_of(value).filter(|&block| {
                function[value].op.is_terminator()
                    && cfg.is_reachable(block)
                    && cfg.successors(block).len() > 1
            });
            if let Some(branch) = branch {
                let joins = joins.get_or_insert_with(|| Joins::new(self.graph, &mut self.fuel));
                complete &= joins.as_mut().and_then(|joins| self.follow(joins, branch)).is_some();
            }
        }
        complete
    }

    fn mark(&mut self, value: Value) {
        if self.verdicts[value.index()] == Verdict::Uniform
            && sources::classify(self.graph.function, value) != Source::Uniform
        {
            self.verdicts[value.index()] = Verdict::Divergent;
            self.pending.push(value);
        }
    }

    fn follow(&mut self, joins: &mut Joins, branch: u32) -> Option<()> {
        let walked = joins.walk(branch, &mut self.fuel);
        let mut marked = Some(());
        for effect in joins.new_effects() {
            match effect {
                Effect::PathsMeet(block) => self.mark_phis(block),
                Effect::LanesLeave(header) => marked = marked.and(self.mark_uses_after(header)),
            }
        }
        walked.and(marked)
    }

    fn mark_phis(&mut self, block: u32) {
        let function = self.graph.function;
        let body = &self.graph.block(block)[1..];
        for &phi in body.iter().take_while(|&&value| function[value].op == Op::Phi) {
            if has_a_choice(function, phi) {
                self.mark(phi);
            }
        }
    }

    fn mark_uses_after(&mut self, header: u32) -> Option<()> {
        let Graph { cfg, loops, users, .. } = self.graph;
        for &block in loops.blocks(header) {
            for &value in &self.graph.block(block)[1..] {
                self.fuel.spend(1 + users.of(value).len())?;
                for &user in users.of(value) {
                    if cfg.block_of(user).is_some_and(|block| !loops.contains(header, block)) {
                        self.mark(user);
                    }
                }
            }
        }
        Some(())
    }
}

/// Whether the path taken to a phi can matter.
fn has_a_choice(function: &Function, phi: Value) -> bool {
    let mut incoming =
        function.operands(phi).iter().step_by(2).filter(|&&value| {
            value != phi && !matches!(function[value].op, Op::Undef | Op::Poison)
        });
    let Some(&first) = incoming.next() else { return false };
    let bits = function.bits(first);
    incoming.any(|&other| other != first && (bits.is_none() || function.bits(other) != bits))
}
