//! Gives every expression and declaration its type and its stage. It never fails: what it cannot
//! work out is unknown, and so is only what depends on that.

mod call;
mod constant;
mod context;
mod declaration;
mod expression;
pub mod predeclared;
mod scope;
mod types;

pub use constant::Constant;
pub use scope::Meaning;
pub use types::{Outcome, Scalar, Shape, Space, Type};

use super::lex::{Kind, Lexed, Token, Word};
use super::parse::{NodeId, Syntax, Tree};
use crate::collections::Dictionary;
use alloc::{vec, vec::Vec};
use predeclared::BuiltIn;
use scope::Scopes;
use types::Types;

/// When a value is worked out. An expression's stage is the latest of its operands'.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Stage {
    Const,
    Override,
    Unknown,
    RunTime,
}

/// What is known of a node. For a type, or a function, `ty` is that type or its result.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Fact {
    pub ty: Type,
    pub stage: Stage,
    /// Where it lies, if it is a place in memory. `ty` is then what is stored there.
    pub space: Option<Space>,
}

impl Fact {
    const UNKNOWN: Fact = Fact::value(Type::Unknown, Stage::Unknown);

    const fn value(ty: Type, stage: Stage) -> Fact {
        Fact { ty, stage, space: None }
    }

    /// What holds for a node that may be either.
    fn either(self, other: Fact) -> Fact {
        let stage = if self.stage == other.stage { self.stage } else { Stage::Unknown };
        let space = if self.space == other.space { self.space } else { Some(Space::Unknown) };
        Fact { ty: self.ty.either(other.ty), stage, space }
    }
}

/// A parsed file, and what is known of it.
pub struct Module<'m> {
    pub lexed: &'m Lexed<'m>,
    pub tree: &'m Tree,
    pub types: Types,
    /// Once it is resolved, only module scope is left.
    pub scopes: Scopes,
    /// By node.
    facts: Vec<Fact>,
    /// By node.
    links: Vec<Link>,
    /// By struct and word.
    fields: Dictionary<Type>,
    /// By declaration.
    constants: Dictionary<Option<Constant>>,
    /// Reused for each call's.
    arguments: Vec<NodeId>,
}

/// What a node refers to.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    None,
    /// A name's one declaration.
    Declaration(NodeId),
    /// A call goes to the built-in of its name, unless a conditional declaration hides that.
    BuiltIn {
        is_sure: bool,
    },
}

pub fn resolve<'m>(lexed: &'m Lexed<'m>, tree: &'m Tree) -> Module<'m> {
    let mut module = Module {
        lexed,
        tree,
        types: Types::default(),
        scopes: Scopes::new(lexed),
        facts: vec![Fact::UNKNOWN; tree.nodes.len()],
        links: vec![Link::None; tree.nodes.len()],
        fields: Dictionary::default(),
        constants: Dictionary::default(),
        arguments: Vec::new(),
    };
    for &root in &tree.roots {
        match tree[root].syntax {
            Syntax::Block => module.scopes.confine(tree[root].tokens()),
            Syntax::MustBeConstant => {}
            _ => module.declare(root),
        }
    }
    module.scopes.end_module_scope();
    module.resolve_module_scope();
    for &root in tree.roots.iter().filter(|&&root| tree[root].syntax == Syntax::Function) {
        module.resolve_body(root);
    }
    module
}

impl<'m> Module<'m> {
    #[inline(always)]
    pub fn fact(&self, id: NodeId) -> Fact {
        self.facts[id as usize]
    }

    #[inline(always)]
    pub fn pivot(&self, id: NodeId) -> &'m Token {
        &self.lexed.tokens[self.tree[id].pivot as usize]
    }

    /// The word that a name uses, or that a declaration introduces.
    #[inline(always)]
    pub fn word(&self, id: NodeId) -> Option<Word> {
        let pivot = self.pivot(id);
        (pivot.kind == Kind::Word).then_some(pivot.word)
    }

    /// The one declaration that a name can stand for.
    pub fn declaration_of(&self, name: NodeId) -> Option<NodeId> {
        let Link::Declaration(declaration) = self.links[name as usize] else { return None };
        Some(declaration)
    }

    /// The built-in that a call may go to, and whether it is sure to.
    #[inline(always)]
    pub fn built_in(&self, call: NodeId) -> Option<(&'static BuiltIn, bool)> {
        let Link::BuiltIn { is_sure } = self.links[call as usize] else { return None };
        Some((self.scopes.built_in(self.pivot(call).word)?, is_sure))
    }

    /// Whether a call to this makes a scalar or a vector of its arguments.
    pub fn is_constructor(&self, callee: NodeId) -> bool {
        let Fact { ty, stage, .. } = self.fact(callee);
        stage == Stage::Const && matches!(ty, Type::Numeric(_, Shape::Scalar | Shape::Vector(_)))
    }

    /// Whether some build may leave this token out.
    pub fn is_conditional(&self, token: u32) -> bool {
        let next = self.tree.conditional.partition_point(|tokens| tokens.end <= token);
        self.tree.conditional.get(next).is_some_and(|tokens| tokens.contains(&token))
            || self.lexed.branches.around(token).is_some()
    }

    /// Whether a directive stands inside it, so that its parts may never be compiled together.
    #[inline(always)]
    pub fn is_split(&self, id: NodeId) -> bool {
        self.lexed.branches.split(self.tree[id].tokens())
    }

    #[inline(always)]
    fn declare(&mut self, id: NodeId) {
        let node = &self.tree[id];
        let Some(word) = self.word(id) else { return };
        let sure_for = match self.lexed.branches.around(node.pivot) {
            _ if node.is_conditional => 0..0,
            Some(branch) => branch,
            None => scope::EVERYWHERE,
        };
        self.scopes.declare(word, id, node.pivot, sure_for);
    }

    /// The nodes that other declarations depend on: all but a function's body.
    fn head(&self, root: NodeId) -> core::ops::Range<NodeId> {
        let node = &self.tree[root];
        node.first..if node.syntax == Syntax::Function { self.tree[root - 1].first } else { root }
    }

    /// Each declaration goes after those that it names. One in a circle finds the others unknown.
    fn resolve_module_scope(&mut self) {
        let mut is_begun = vec![false; self.tree.nodes.len()];
        // Each declaration that is under way, and its nodes that are yet to be looked at.
        let mut path = Vec::new();
        for &root in &self.tree.roots {
            if !core::mem::replace(&mut is_begun[root as usize], true) {
                path.push((root, self.head(root)));
            }
            while let Some((root, rest)) = path.last_mut() {
                let (root, id) = (*root, rest.start);
                if id == rest.end {
                    self.facts[root as usize] = self.declaration(root, Space::Handle);
                    path.pop();
                    continue;
                }
                let word = self.word(id).filter(|_| self.tree[id].syntax == Syntax::Name);
                let mut named = word.into_iter().flat_map(|word| self.scopes.declarations(word));
                if let Some(needed) = named.find(|&it| !is_begun[it as usize]) {
                    is_begun[needed as usize] = true;
                    path.push((needed, self.head(needed)));
                } else {
                    drop(named);
                    rest.start += 1;
                    self.visit(id);
                }
            }
        }
    }

    fn resolve_body(&mut self, function: NodeId) {
        let head = self.head(function);
        for id in head.clone().filter(|&id| self.tree[id].syntax == Syntax::Parameter) {
            self.declare(id);
        }
        for id in head.end..function {
            self.visit(id);
        }
        self.scopes.leave(self.tree[function].start);
        if (head.end..function)
            .any(|id| self.tree[id].syntax.is_expression() && !self.fact(id).ty.is_known())
        {
            self.learn_from_context(function);
        }
    }

    #[inline(always)]
    fn visit(&mut self, id: NodeId) {
        let node = &self.tree[id];
        self.facts[id as usize] = match node.syntax {
            Syntax::Block if node.is_conditional => return self.scopes.confine(node.tokens()),
            Syntax::Block | Syntax::For => return self.scopes.leave(node.start),
            Syntax::Const | Syntax::Let | Syntax::Var => {
                let fact = self.declaration(id, Space::Function);
                self.declare(id);
                fact
            }
            Syntax::Parameter | Syntax::Field => self.declaration(id, Space::Function),
            Syntax::Annotation => self.fact(id - 1),
            syntax if syntax.is_expression() => self.expression(id),
            _ => return,
        };
    }

    /// Only a constant can have an abstract type.
    #[inline(always)]
    fn settled(&mut self, ty: Type, stage: Stage) -> Fact {
        let scalar = self.types.deepest_scalar(ty);
        if stage == Stage::Const || !scalar.is_abstract() {
            return Fact::value(ty, stage);
        }
        let scalar = if stage == Stage::Unknown { Scalar::Unknown } else { scalar.concrete() };
        Fact::value(self.types.with_scalar(ty, scalar), stage)
    }
}
