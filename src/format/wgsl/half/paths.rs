//! The ways into a variable's halves, such as `tiles[_].rows[_]`, and what is done at their ends.

use super::layout::LayoutId;
use crate::collections::{Dictionary, Span};
use crate::format::wgsl::lex::Word;
use crate::format::wgsl::parse::{NodeId, Tree};
use crate::format::wgsl::resolve::Shape;
use alloc::{string::String, vec, vec::Vec};
use core::ops::Index;

pub type PathId = u32;

#[derive(Clone, Copy)]
pub enum Step {
    Index,
    /// A struct's member, or a swizzle.
    Member(Word),
}

#[derive(Clone, Copy)]
pub struct Path {
    /// The path that it extends, and by what.
    pub last: Option<(PathId, Step)>,
    pub variable: usize,
    /// Of what it leads to.
    pub layout: LayoutId,
    /// How many of its steps are indices.
    pub indices: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Action<'m> {
    Load,
    UniformLoad,
    Store,
    /// Gives the indices, which stand for a pointer.
    Point,
    Length,
    /// Gives the indices and the value, for a compound assignment.
    Fetch,
    /// Ends that assignment, by this operator and with an operand of this shape.
    Update(&'m str, Shape),
}

/// A function that acts on a path. It takes a pointer if it begins at one, and the other indices.
pub struct Accessor<'m> {
    pub name: String,
    pub action: Action<'m>,
    pub path: PathId,
    /// How many indices the pointer holds.
    pub carried: Option<u32>,
    /// Of its first use.
    pub span: Span,
}

pub struct Paths {
    list: Vec<Path>,
    /// By path and step.
    extensions: Dictionary<PathId>,
    /// By node: where a place, a pointer or a variable leads.
    pub of_nodes: Vec<Option<PathId>>,
}

impl Index<PathId> for Paths {
    type Output = Path;

    fn index(&self, id: PathId) -> &Path {
        &self.list[id as usize]
    }
}

impl Paths {
    pub fn new(tree: &Tree) -> Self {
        Paths {
            list: Vec::new(),
            extensions: Dictionary::default(),
            of_nodes: vec![None; tree.nodes.len()],
        }
    }

    pub fn add_root(&mut self, declaration: NodeId, variable: usize, layout: LayoutId) {
        self.of_nodes[declaration as usize] = Some(self.list.len() as PathId);
        self.list.push(Path { last: None, variable, layout, indices: 0 });
    }

    pub fn extend(&mut self, path: PathId, step: Step, layout: LayoutId) -> PathId {
        let (code, added) = match step {
            Step::Index => (u64::MAX, 1),
            Step::Member(word) => (word.into(), 0),
        };
        let Path { variable, indices, .. } = self[path];
        *self.extensions.entry((path.into(), code), || {
            self.list.push(Path {
                last: Some((path, step)),
                variable,
                layout,
                indices: indices + added,
            });
            self.list.len() as PathId - 1
        })
    }

    /// From the variable on.
    pub fn steps(&self, path: PathId) -> Vec<Step> {
        let lasts = core::iter::successors(self[path].last, |&(earlier, _)| self[earlier].last);
        let mut steps: Vec<_> = lasts.map(|(_, step)| step).collect();
        steps.reverse();
        steps
    }
}

/// The type that stands for a pointer with so many indices. An array cannot be empty.
pub fn pointer_type(indices: u32) -> String {
    alloc::format!("array<u32, {}>", indices.max(1))
}
