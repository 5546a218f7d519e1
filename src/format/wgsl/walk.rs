//! Ways around a resolved module, for the steps that emulate a type.

use super::lex::{Kind, Token};
use super::parse::{NodeId, Syntax, Tree};
use super::resolve::{Module, Type};
use crate::collections::{Dictionary, Span};
use alloc::{vec, vec::Vec};

/// Tint allows as many types in each other. It bounds each recursion into a type.
pub const MAX_TYPE_DEPTH: u32 = 255;

/// Tells which types hold, or point to, a part of some kind.
#[derive(Default)]
pub struct Holders {
    by_struct: Dictionary<bool>,
    depth: u32,
}

impl Holders {
    /// `is_part` must be the same each time.
    pub fn include(
        &mut self,
        module: &Module,
        mut ty: Type,
        is_part: &dyn Fn(Type) -> bool,
    ) -> bool {
        while let Type::Array(inner) | Type::Pointer(_, inner) = ty {
            ty = module.types.inside(inner);
        }
        match ty {
            Type::Struct(id) if self.depth < MAX_TYPE_DEPTH => {
                if let Some(&known) = self.by_struct.get(u64::from(id)) {
                    return known;
                }
                self.depth += 1;
                let mut members = module.tree.children_backward(id);
                let found = members.any(|it| self.include(module, module.fact(it).ty, is_part));
                self.depth -= 1;
                *self.by_struct.entry(u64::from(id), || found)
            }
            // Too deep to tell. It has no layout either.
            Type::Struct(_) => true,
            _ => is_part(ty),
        }
    }
}

/// By node. A root is its own.
pub fn parents(tree: &Tree) -> Vec<NodeId> {
    let mut parents = vec![0; tree.nodes.len()];
    for id in 0..tree.nodes.len() as NodeId {
        parents[id as usize] = id;
        tree.children_backward(id).for_each(|child| parents[child as usize] = id);
    }
    parents
}

/// A call's callee and then its arguments, or any other node's children.
pub fn children(tree: &Tree, id: NodeId) -> Vec<NodeId> {
    let mut children = Vec::new();
    tree.list_children(id, &mut children);
    children
}

pub fn children_of_kind(tree: &Tree, id: NodeId, syntax: Syntax) -> Vec<NodeId> {
    let mut children = children(tree, id);
    children.retain(|&child| tree[child].syntax == syntax);
    children
}

pub fn parameters(tree: &Tree, function: NodeId) -> Vec<NodeId> {
    let signature = tree.child(function, Syntax::Signature);
    signature.map(|it| children_of_kind(tree, it, Syntax::Parameter)).unwrap_or_default()
}

/// The function or the struct that a call goes to, through any aliases of a struct.
pub fn declared_callee(module: &Module, call: NodeId) -> Option<NodeId> {
    let tree = module.tree;
    // Only its template's arguments come before it.
    let callee = (tree[call].first..call).find(|&id| tree[id].start == tree[call].start)?;
    let declaration = module.declaration_of(callee)?;
    match (module.tree[declaration].syntax, module.fact(callee).ty) {
        (Syntax::Function, _) => Some(declaration),
        (_, Type::Struct(structure)) => Some(structure),
        _ => None,
    }
}

/// The name of the built-in that a call goes to, or nothing.
pub fn built_in_name<'m>(module: &Module<'m>, call: NodeId) -> &'m str {
    module.built_in(call).map_or("", |_| module.lexed.text(module.pivot(call)))
}

/// By its letter in a swizzle.
pub fn lane_named(letter: u8) -> usize {
    b"xyzwrgba".iter().position(|&it| it == letter).unwrap_or(0) % 4
}

/// Whether `++` or `--` follows it. Those have no node.
pub fn is_stepped(module: &Module, id: NodeId) -> bool {
    let after = &module.lexed.tokens[module.tree[id].end as usize..];
    matches!(after, [first, second, end, ..]
            if matches!(first.kind, Kind::Plus | Kind::Minus)
                && second.kind == first.kind
                && matches!(end.kind, Kind::Semicolon | Kind::CloseParen))
}

/// What is yet to be filled in or chosen may change a buffer's layout, or store to it.
pub fn first_unfinished(module: &Module) -> Option<Span> {
    let (lexed, tree) = (module.lexed, module.tree);
    let is_open = |token: &&Token| {
        matches!(token.kind, Kind::Hole | Kind::Import | Kind::PathSeparator)
            || token.follows_directive
    };
    let conditional = tree.conditional.first().map(|it| &lexed.tokens[it.start as usize]);
    let last = lexed.tokens.last().filter(|_| tree.is_open_ended);
    let token = lexed.tokens.iter().find(is_open).or(conditional).or(lexed.unread.first()).or(last);
    token.map(|token| token.span)
}
