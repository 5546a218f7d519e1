//! The control-flow graph and its dominator tree. Blocks are numbered in layout order.

use super::{Function, Op, Value};
use alloc::vec::Vec;
use core::ops::Range;

const NONE: u32 = u32::MAX;

#[derive(Clone, Default)]
struct Block {
    /// Where it lies in the function's order.
    range: Range<usize>,
    successors: Range<usize>,
    predecessors: Range<usize>,
    /// Its place in reverse postorder; `NONE` if it is unreachable.
    rank: u32,
    dominator: u32,
    /// Its subtree, in a preorder numbering of the dominator tree.
    subtree: Range<u32>,
}

#[derive(Default)]
pub struct Cfg {
    blocks: Vec<Block>,
    edges: Vec<u32>,
    /// For each value, its place in the order and its block.
    places: Vec<(u32, u32)>,
    reverse_postorder: Vec<u32>,
    stack: Vec<(u32, usize)>,
}

impl Cfg {
    /// Every label that the function uses must be in its order.
    pub fn compute(&mut self, function: &Function) {
        self.find_blocks(function);
        self.find_edges(function);
        self.rank_blocks();
        self.find_dominators();
    }

    pub fn block_count(&self) -> usize {
        self.blocks.len()
    }

    /// `None` for parameters and constants.
    pub fn block_of(&self, value: Value) -> Option<u32> {
        Some(self.places[value.index()].1).filter(|&block| block != NONE)
    }

    /// An instruction's index in the function's order.
    pub fn position(&self, value: Value) -> u32 {
        self.places[value.index()].0
    }

    /// The block's part of the function's order, from label to terminator.
    pub fn range(&self, block: u32) -> Range<usize> {
        self.block(block).range.clone()
    }

    pub fn successors(&self, block: u32) -> &[u32] {
        &self.edges[self.block(block).successors.clone()]
    }

    /// In ascending order, once for each edge.
    pub fn predecessors(&self, block: u32) -> &[u32] {
        &self.edges[self.block(block).predecessors.clone()]
    }

    /// The reachable blocks.
    pub fn reverse_postorder(&self) -> &[u32] {
        &self.reverse_postorder
    }

    pub fn is_reachable(&self, block: u32) -> bool {
        self.block(block).rank != NONE
    }

    /// A block dominates itself, and any block that is unreachable.
    pub fn dominates(&self, above: u32, below: u32) -> bool {
        !self.is_reachable(below)
            || self.block(above).subtree.contains(&self.block(below).subtree.start)
    }

    fn block(&self, block: u32) -> &Block {
        &self.blocks[block as usize]
    }

    fn find_blocks(&mut self, function: &Function) {
        self.blocks.clear();
        self.places.clear();
        self.places.resize(function.value_count(), (NONE, NONE));
        let places = &mut self.places[..];
        for (position, &value) in function.order.iter().enumerate() {
            if function[value].op == Op::Label {
                if let Some(last) = self.blocks.last_mut() {
                    last.range.end = position;
                }
                let range = position..function.order.len();
                self.blocks.push(Block { range, rank: NONE, dominator: NONE, ..Block::default() });
            }
            places[value.index()] = (position as u32, self.blocks.len() as u32 - 1);
        }
    }

    fn find_edges(&mut self, function: &Function) {
        self.edges.clear();
        for block in &mut self.blocks {
            let start = self.edges.len();
            let operands = function.operands(function.order[block.range.end - 1]);
            let labels = operands.iter().filter(|&&operand| function[operand].op == Op::Label);
            self.edges.extend(labels.map(|label| self.places[label.index()].1));
            block.successors = start..self.edges.len();
        }
        // A counting sort of the same edges, by their far end.
        for &successor in &self.edges {
            self.blocks[successor as usize].predecessors.end += 1;
        }
        let mut next = self.edges.len();
        for block in &mut self.blocks {
            let count = block.predecessors.end;
            block.predecessors = next..next;
            next += count;
        }
        self.edges.resize(next, 0);
        for block in 0..self.blocks.len() {
            for edge in self.blocks[block].successors.clone() {
                let slots = &mut self.blocks[self.edges[edge] as usize].predecessors;
                self.edges[slots.end] = block as u32;
                slots.end += 1;
            }
        }
    }

    fn rank_blocks(&mut self) {
        self.reverse_postorder.clear();
        self.blocks[0].rank = 0;
        self.stack.push((0, 0));
        while let Some((block, edge)) = self.stack.pop() {
            let Some(&successor) = self.successors(block).get(edge) else {
                self.reverse_postorder.push(block);
                continue;
            };
            self.stack.push((block, edge + 1));
            if !self.is_reachable(successor) {
                self.blocks[successor as usize].rank = 0;
                self.stack.push((successor, 0));
            }
        }
        self.reverse_postorder.reverse();
        for (rank, &block) in self.reverse_postorder.iter().enumerate() {
            self.blocks[block as usize].rank = rank as u32;
        }
    }

    /// Cooper, Harvey and Kennedy's iteration, then intervals for constant-time queries.
    fn find_dominators(&mut self) {
        self.blocks[0].dominator = 0;
        loop {
            for &block in &self.reverse_postorder[1..] {
                // Last first: many exits from one chain then take one walk up it, not one each.
                let predecessors = self.predecessors(block).iter().rev().copied();
                let known = predecessors.filter(|&from| self.block(from).dominator != NONE);
                let dominator = known.reduce(|a, b| self.common_dominator(a, b)).unwrap_or(0);
                self.blocks[block as usize].dominator = dominator;
            }
            self.number_subtrees();
            // Cheaper than a second round, which would walk the length of every loop.
            let is_settled = |&block: &u32| {
                let dominator = self.block(block).dominator;
                self.predecessors(block).iter().all(|&from| self.dominates(dominator, from))
            };
            if self.reverse_postorder.iter().all(is_settled) {
                return;
            }
        }
    }

    fn number_subtrees(&mut self) {
        self.blocks.iter_mut().for_each(|block| block.subtree = 0..0);
        // `end` first counts the descendants, then hands out their numbers.
        for &block in self.reverse_postorder[1..].iter().rev() {
            let Block { dominator, ref subtree, .. } = self.blocks[block as usize];
            self.blocks[dominator as usize].subtree.end += subtree.end + 1;
        }
        self.blocks[0].subtree = 0..1;
        for &block in &self.reverse_postorder[1..] {
            let Block { dominator, ref subtree, .. } = self.blocks[block as usize];
            let size = subtree.end + 1;
            let start = self.blocks[dominator as usize].subtree.end;
            self.blocks[dominator as usize].subtree.end += size;
            self.blocks[block as usize].subtree = start..start + 1;
        }
    }

    fn common_dominator(&self, mut a: u32, mut b: u32) -> u32 {
        while a != b {
            if self.block(a).rank > self.block(b).rank {
                a = self.block(a).dominator;
            } else {
                b = self.block(b).dominator;
            }
        }
        a
    }
}
