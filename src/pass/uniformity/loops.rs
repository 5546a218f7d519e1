//! The nest of natural loops. A loop is named by its header block.

use crate::ir::Cfg;
use alloc::{vec, vec::Vec};

#[derive(Clone)]
struct Member {
    is_header: bool,
    /// The loop around the block; for a header, the loop around its own.
    parent: Option<u32>,
    /// Its place in `nested`, where a header is followed by the rest of its loop.
    slot: usize,
    size: usize,
}

pub struct Loops {
    members: Vec<Member>,
    nested: Vec<u32>,
}

impl Loops {
    pub fn compute(cfg: &Cfg) -> Loops {
        let member = Member { is_header: false, parent: None, slot: usize::MAX, size: 1 };
        let mut loops = Loops {
            members: vec![member; cfg.block_count()],
            nested: vec![0; cfg.reverse_postorder().len()],
        };
        loops.find_members(cfg);
        loops.assign_slots(cfg);
        loops
    }

    pub fn innermost(&self, block: u32) -> Option<u32> {
        let member = &self.members[block as usize];
        if member.is_header { Some(block) } else { member.parent }
    }

    pub fn parent(&self, header: u32) -> Option<u32> {
        self.members[header as usize].parent
    }

    /// False if `header` heads no loop.
    pub fn contains(&self, header: u32, block: u32) -> bool {
        let Member { is_header, slot, size, .. } = self.members[header as usize];
        is_header && (slot..slot + size).contains(&self.members[block as usize].slot)
    }

    /// The loop's blocks, those of inner loops included.
    pub fn blocks(&self, header: u32) -> &[u32] {
        let Member { slot, size, .. } = self.members[header as usize];
        &self.nested[slot..slot + size]
    }

    /// Walks back from each latch, inner loops first. A finished loop is crossed in one step.
    fn find_members(&mut self, cfg: &Cfg) {
        let mut outer: Vec<u32> = (0..self.members.len() as u32).collect();
        let mut pending = Vec::new();
        let predecessors =
            |block| cfg.predecessors(block).iter().copied().filter(|&from| cfg.is_reachable(from));
        for &header in cfg.reverse_postorder().iter().rev() {
            pending.extend(predecessors(header).filter(|&from| cfg.dominates(header, from)));
            self.members[header as usize].is_header = !pending.is_empty();
            while let Some(block) = pending.pop() {
                let block = outermost(&mut outer, block);
                if block != header {
                    outer[block as usize] = header;
                    self.members[block as usize].parent = Some(header);
                    self.members[header as usize].size += self.members[block as usize].size;
                    pending.extend(predecessors(block));
                }
            }
        }
    }

    fn assign_slots(&mut self, cfg: &Cfg) {
        let mut next_outside = 0;
        let mut next_inside = vec![0; self.members.len()];
        for &block in cfg.reverse_postorder() {
            let member = &mut self.members[block as usize];
            let next = member.parent.map_or(&mut next_outside, |it| &mut next_inside[it as usize]);
            member.slot = *next;
            *next += member.size;
            next_inside[block as usize] = member.slot + 1;
            self.nested[member.slot] = block;
        }
    }
}

/// Follows `outer` to its end, and halves the path for next time.
fn outermost(outer: &mut [u32], mut block: u32) -> u32 {
    while outer[block as usize] != block {
        let further = outer[outer[block as usize] as usize];
        outer[block as usize] = further;
        block = further;
    }
    block
}
