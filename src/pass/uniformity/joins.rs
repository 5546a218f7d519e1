//! Where lanes that part at a branch meet again, and which loops they leave at different times.
//!
//! The graph is first made acyclic. Each loop gets a *repeat* node, which takes its back edges
//! and leads to its exits: a lane that goes round again can only come out through those. Each
//! side of the branch then carries its own label forward, and two labels make a join.

use super::{Fuel, Graph, Loops, lists::Lists};
use alloc::{collections::BinaryHeap, vec, vec::Vec};
use core::cmp::Reverse;

pub(super) enum Effect {
    /// At this block.
    PathsMeet(u32),
    /// The loop with this header, while others go round again.
    LanesLeave(u32),
}

#[derive(Clone, Copy, Default)]
struct Edge {
    target: usize,
    /// The block whose branch it stands for.
    via: u32,
}

/// How the current walk has reached a node.
#[derive(Clone, Copy)]
struct Arrival {
    /// The branch target or join that leads here.
    label: usize,
    via: u32,
    labels_differ: bool,
    blocks_differ: bool,
}

#[derive(Clone, Default)]
struct Node {
    /// Its place in a topological order. It has none in or after an irreducible loop.
    rank: Option<u32>,
    /// Set while it is in the frontier.
    arrival: Option<Arrival>,
    paths_meet: bool,
    lanes_leave: bool,
}

pub(super) struct Joins<'a> {
    loops: &'a Loops,
    /// Blocks keep their numbers. A header's repeat node is `block_count` further on.
    block_count: usize,
    nodes: Vec<Node>,
    edges: Lists<Edge>,
    frontier: BinaryHeap<Reverse<(u32, usize)>>,
    effects: Vec<Effect>,
}

impl<'a> Joins<'a> {
    pub fn new(Graph { cfg, loops, .. }: Graph<'a>, fuel: &mut Fuel) -> Option<Joins<'a>> {
        let block_count = cfg.block_count();
        let repeat = |header: u32| block_count + header as usize;
        let mut edges = Vec::new();
        for &from in cfg.reverse_postorder() {
            for &to in cfg.successors(from) {
                let target = if loops.contains(to, from) { repeat(to) } else { to as usize };
                let edge = Edge { target, via: from };
                edges.push((from as usize, edge));
                let mut around = loops.innermost(from);
                while let Some(left) = around.filter(|&header| !loops.contains(header, to)) {
                    fuel.spend(1)?;
                    edges.push((repeat(left), edge));
                    around = loops.parent(left);
                }
            }
        }
        let mut joins = Joins {
            loops,
            block_count,
            nodes: vec![Node::default(); 2 * block_count],
            edges: Lists::new(2 * block_count, edges.iter().copied()),
            frontier: BinaryHeap::new(),
            effects: Vec::new(),
        };
        joins.rank_nodes(&edges);
        Some(joins)
    }

    fn rank_nodes(&mut self, edges: &[(usize, Edge)]) {
        let mut unranked_sources = vec![0_u32; self.nodes.len()];
        for &(_, Edge { target, .. }) in edges {
            unranked_sources[target] += 1;
        }
        let mut ready = vec![0];
        for rank in 0.. {
            let Some(node) = ready.pop() else { break };
            self.nodes[node].rank = Some(rank);
            for &Edge { target, .. } in self.edges.of(node) {
                unranked_sources[target] -= 1;
                if unranked_sources[target] == 0 && target != 0 {
                    ready.push(target);
                }
            }
        }
    }

    /// Follows a divergent branch until its paths have all met or ended. `None` if it cannot.
    pub fn walk(&mut self, branch: u32, fuel: &mut Fuel) -> Option<()> {
        while let Some(Reverse((_, stale))) = self.frontier.pop() {
            self.nodes[stale].arrival = None;
        }
        self.advance(branch as usize, None, fuel)?;
        while self.frontier.len() > 1 {
            let Reverse((_, node)) = self.frontier.pop()?;
            let header = node.checked_sub(self.block_count).map(|header| header as u32);
            if let Some(header) = header.filter(|&header| self.loops.contains(header, branch))
                && self.others_are_just_outside(header)
                && !core::mem::replace(&mut self.nodes[node].lanes_leave, true)
            {
                self.effects.push(Effect::LanesLeave(header));
            }
            let label = self.nodes[node].arrival.take().map(|arrival| arrival.label);
            self.advance(node, label, fuel)?;
        }
        Some(())
    }

    /// Whether lanes that left this loop are still in the one around it. If they left that too,
    /// the lanes that stay in it remain in step.
    fn others_are_just_outside(&self, header: u32) -> bool {
        let nearest = self.frontier.peek().map(|&Reverse((_, node))| node % self.block_count);
        let around = self.loops.parent(header).zip(nearest);
        around.is_none_or(|(parent, block)| self.loops.contains(parent, block as u32))
    }

    /// What walks have found since the last call. Nothing is reported twice.
    pub fn new_effects(&mut self) -> impl Iterator<Item = Effect> {
        self.effects.drain(..)
    }

    /// Hands the label to the node's successors. Without one, each starts its own.
    fn advance(&mut self, from: usize, label: Option<usize>, fuel: &mut Fuel) -> Option<()> {
        fuel.spend(self.edges.of(from).len())?;
        for &Edge { target, via } in self.edges.of(from) {
            let label = label.unwrap_or(target);
            let node = &mut self.nodes[target];
            let Some(arrival) = &mut node.arrival else {
                self.frontier.push(Reverse((node.rank?, target)));
                node.arrival =
                    Some(Arrival { label, via, labels_differ: false, blocks_differ: false });
                continue;
            };
            if arrival.label != label {
                (arrival.label, arrival.labels_differ) = (target, true);
            }
            // Lanes that all take one exit, however late, pick the same entry of a phi.
            arrival.blocks_differ |= arrival.via != via;
            if arrival.labels_differ
                && arrival.blocks_differ
                && !core::mem::replace(&mut node.paths_meet, true)
            {
                self.effects.push(Effect::PathsMeet((target % self.block_count) as u32));
            }
        }
        Some(())
    }
}
