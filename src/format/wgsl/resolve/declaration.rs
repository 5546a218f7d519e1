//! The type of each kind of declaration.

use super::{Fact, Module, Space, Stage, Type};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};

impl Module<'_> {
    /// `space` is that of a `var` that names none.
    pub(super) fn declaration(&mut self, id: NodeId, space: Space) -> Fact {
        let (tree, syntax) = (self.tree, self.tree[id].syntax);
        let ty = match syntax {
            Syntax::Struct => return self.structure(id),
            Syntax::Function => self.result_type(id),
            _ if self.is_split(id) => Type::Unknown,
            _ => match tree.child(id, Syntax::Annotation).or(tree.initializer(id)) {
                Some(source) => self.fact(source).ty,
                None => Type::Unknown,
            },
        };
        match syntax {
            Syntax::Const => {
                let initializer = tree.initializer(id).filter(|_| !self.is_split(id));
                let value = initializer.and_then(|it| self.constant(it, ty.numeric().0));
                self.constants.entry(u64::from(id), || value);
                Fact::value(ty, Stage::Const)
            }
            Syntax::Override => self.settled(ty, Stage::Override),
            Syntax::Var => {
                let space = Some(self.named_space(id).unwrap_or(space));
                Fact { space, ..self.settled(ty, Stage::RunTime) }
            }
            Syntax::Alias => Fact::value(ty, Stage::Const),
            _ => self.settled(ty, Stage::RunTime),
        }
    }

    fn named_space(&self, variable: NodeId) -> Option<Space> {
        let node = &self.tree[variable];
        let tokens = &self.lexed.tokens[node.start as usize..node.pivot as usize];
        let list = tokens
            .windows(3)
            .find(|it| it[0].kind == Kind::Var && it[1].kind == Kind::OpenTemplate)?;
        Some(Space::named(self.lexed.text(&list[2])))
    }

    fn result_type(&self, function: NodeId) -> Type {
        let Some(signature) = self.tree.child(function, Syntax::Signature) else {
            return Type::Unknown;
        };
        let Some(annotation) = self.tree.child(signature, Syntax::Annotation) else {
            return Type::Opaque;
        };
        // From the `->` to the `{`.
        let tokens = self.tree[annotation].start - 1..self.tree[annotation].end + 1;
        if self.lexed.branches.split(tokens) { Type::Unknown } else { self.fact(annotation).ty }
    }

    fn structure(&mut self, id: NodeId) -> Fact {
        for field in
            self.tree.children_backward(id).filter(|&it| self.tree[it].syntax == Syntax::Field)
        {
            if let Some(word) = self.word(field).filter(|&word| !self.scopes.is_in_doubt(word)) {
                let ty = self.fact(field).ty;
                let known = self.fields.entry((u64::from(id), u64::from(word)), || ty);
                *known = known.either(ty);
            }
        }
        Fact::value(Type::Struct(id), Stage::Const)
    }
}
