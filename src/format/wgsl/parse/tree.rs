//! The syntax tree, as one list in which each node follows its children. So it is walked with a
//! loop, however deep it is.

use alloc::vec::Vec;
use core::ops::{Index, Range};

pub type NodeId = u32;

/// Each comment names the node's pivot, and then its children.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Syntax {
    Literal,
    /// The word; its template's arguments.
    Name,
    /// `module::name`, from another file. Its first word; its template's arguments.
    Path,
    /// The hole; its template's arguments.
    Hole,
    /// The callee's first token; the callee and the arguments.
    Call,
    /// The member's name; the object.
    Member,
    /// `[`; the object and the index.
    Index,
    /// The operator; the operand.
    Unary,
    /// The operator; the operands.
    Binary,
    /// `(`; what is inside.
    Parenthesized,

    /// Its name; its arguments.
    Attribute,
    /// The type after a `:` or `->`.
    Annotation,
    // The name; attributes, an annotation and an initializer, where it has them.
    Const,
    Override,
    Let,
    Var,
    Parameter,
    Field,
    Alias,
    /// The name; attributes and fields.
    Struct,
    /// The name; attributes, parameters and an annotation.
    Signature,
    /// The name; a signature and a block.
    Function,

    /// `{`; what its statements hold, in order. An `if` or a `while` has no node of its own.
    Block,
    /// `for`; what its header holds, and its block.
    For,
    /// `=` or a compound operator; the target and the value.
    Assignment,
    /// `return`; the value.
    Return,
    /// A `const_assert`, or a selector of a `case`; the expression.
    MustBeConstant,
}

impl Syntax {
    pub fn is_expression(self) -> bool {
        use Syntax::*;
        matches!(
            self,
            Literal | Name | Path | Hole | Call | Member | Index | Unary | Binary | Parenthesized
        )
    }
}

#[derive(Clone, Copy)]
pub struct Node {
    pub syntax: Syntax,
    /// A declaration or a block under `@if`, `@elif` or `@else`. What such a block declares may
    /// outlive it.
    pub is_conditional: bool,
    /// The token that tells most about it.
    pub pivot: u32,
    /// Its first token, and the one after its last.
    pub start: u32,
    pub end: u32,
    /// The first of its descendants, or itself.
    pub first: NodeId,
}

impl Node {
    pub fn tokens(&self) -> Range<u32> {
        self.start..self.end
    }
}

#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Node>,
    /// The declarations at module scope.
    pub roots: Vec<NodeId>,
    /// The tokens that are under an `@if`, `@elif` or `@else`, in order.
    pub conditional: Vec<Range<u32>>,
    /// The text may end inside a function, as a piece of a template can.
    pub is_open_ended: bool,
}

impl Tree {
    /// From the last to the first.
    #[inline(always)]
    pub fn children_backward(&self, parent: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        let (first, mut next) = (self[parent].first, parent);
        core::iter::from_fn(move || {
            let child = (next > first).then(|| next - 1)?;
            next = self[child].first;
            Some(child)
        })
    }

    /// Replaces what `children` holds.
    pub fn list_children(&self, parent: NodeId, children: &mut Vec<NodeId>) {
        children.clear();
        for child in self.children_backward(parent) {
            children.push(child);
        }
        children.reverse();
    }

    /// The children of a node that has two.
    #[inline(always)]
    pub fn pair(&self, parent: NodeId) -> [NodeId; 2] {
        [self[parent - 1].first - 1, parent - 1]
    }

    pub fn child(&self, parent: NodeId, syntax: Syntax) -> Option<NodeId> {
        self.children_backward(parent).find(|&child| self[child].syntax == syntax)
    }

    pub fn initializer(&self, declaration: NodeId) -> Option<NodeId> {
        self.children_backward(declaration).next().filter(|&last| self[last].syntax.is_expression())
    }
}

impl Index<NodeId> for Tree {
    type Output = Node;

    #[inline(always)]
    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }
}
