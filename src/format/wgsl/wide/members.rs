//! Each struct's fields and each function's parameters, listed once for all their uses.

use crate::collections::Dictionary;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::Module;
use crate::format::wgsl::walk::{children_of_kind, parameters};
use alloc::vec::Vec;

#[derive(Default)]
pub struct Members {
    /// By declaration.
    lists: Dictionary<Vec<NodeId>>,
    /// By declaration and word.
    positions: Dictionary<usize>,
}

impl Members {
    pub fn new(module: &Module) -> Self {
        let (tree, mut members) = (module.tree, Members::default());
        for &root in &tree.roots {
            let list = match tree[root].syntax {
                Syntax::Struct => children_of_kind(tree, root, Syntax::Field),
                Syntax::Function => parameters(tree, root),
                _ => continue,
            };
            for (position, &member) in list.iter().enumerate() {
                members
                    .positions
                    .entry((root.into(), module.pivot(member).word.into()), || position);
            }
            members.lists.entry(u64::from(root), || list);
        }
        members
    }

    pub fn of(&self, declaration: NodeId) -> &[NodeId] {
        self.lists.get(u64::from(declaration)).map_or(&[], |list| list)
    }

    /// Of the field that a [`Syntax::Member`] takes.
    pub fn position(&self, module: &Module, structure: NodeId, member: NodeId) -> Option<usize> {
        self.positions.get((structure.into(), module.pivot(member).word.into())).copied()
    }
}
