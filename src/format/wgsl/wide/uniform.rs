//! Gives a uniform its twin for a type. A call turns each value that is loaded from it into the type
//! that the rest of the shader has.

use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Space, Type};
use crate::format::wgsl::walk::children;
use alloc::format;

/// A place of up to so many tokens may be named three times.
const MAX_REPEATED_TOKENS: usize = 24;

impl Emulator<'_> {
    /// Through any number of brackets.
    fn is_addressed(&self, id: NodeId) -> bool {
        let (module, mut user) = (self.module, self.parent(id));
        while module.tree[user].syntax == Syntax::Parenthesized {
            user = self.parent(user);
        }
        module.tree[user].syntax == Syntax::Unary && module.pivot(user).kind == Kind::And
    }

    pub(super) fn rewrite_uniform(&mut self, id: NodeId) -> Outcome {
        let (tree, fact) = (self.module.tree, self.module.fact(id));
        let is_pointer = matches!(fact.ty, Type::Pointer(Space::Uniform, _));
        let ty = self.object_type(id);
        if !is_pointer && fact.space != Some(Space::Uniform) || !self.has_twin(ty) {
            return Ok(());
        }
        let (syntax, parent) = (tree[id].syntax, self.parent(id));
        let is_type =
            syntax == Syntax::Var || is_pointer && syntax == Syntax::Name && tree[id].first < id;
        if is_type {
            let name = self.twin(ty, 0)?.name;
            self.patches.replace_node(id - 1, &name);
            return Ok(());
        }
        if is_pointer && syntax == Syntax::Call {
            // A view of a buffer. The type is the last node in its callee's template.
            let name = self.twin(ty, 0)?.name;
            self.patches.replace_node(children(tree, id)[0] - 1, &name);
        }
        let is_value = match self.is_object(id) {
            true => self.is_loaded_whole(ty),
            false => {
                !is_pointer
                    && tree[parent].syntax != Syntax::Parenthesized
                    && !self.is_addressed(id)
            }
        };
        match syntax {
            _ if !syntax.is_expression() => {}
            _ if self.is_loaded(id) && self.is_addressed(id) => {
                return self
                    .refuse("this part of a uniform has no pointer; point to what holds it");
            }
            Syntax::Member if let Some(structure) = self.spread_in(id) => {
                self.load_spread(id, structure)?
            }
            _ if self.is_loaded(id) || !is_value => {}
            _ => {
                let load = self.twin(ty, 0)?.load;
                self.patches.pass_to(id, &load);
            }
        }
        Ok(())
    }

    /// Whether it is a spread member, or part of what is loaded whole, in any number of brackets.
    fn is_loaded(&self, mut id: NodeId) -> bool {
        while self.module.tree[id].syntax == Syntax::Parenthesized {
            id -= 1;
        }
        match self.module.tree[id].syntax {
            Syntax::Member => self.computes(id) || self.spread_in(id).is_some(),
            Syntax::Index => self.is_loaded_whole(self.object_type(self.module.tree.pair(id)[0])),
            _ => false,
        }
    }

    /// The struct, if this takes a member of it that is spread.
    fn spread_in(&self, member: NodeId) -> Option<Type> {
        let (module, object) = (self.module, self.object_type(member - 1));
        let (Type::Struct(structure), Some(3)) = (object, self.lacking.lanes(self.ty(member)))
        else {
            return None;
        };
        let (fields, at) =
            (self.members.of(structure), self.members.position(module, structure, member)?);
        self.is_spread(fields[at], fields.get(at + 1)).then_some(object)
    }

    fn load_spread(&mut self, member: NodeId, structure: Type) -> Outcome {
        let (tree, object) = (self.module.tree, member - 1);
        let is_cheap = tree[object].tokens().len() <= MAX_REPEATED_TOKENS
            && (tree[object].first..object).all(|it| tree[it].syntax != Syntax::Call);
        if is_cheap {
            let vector = self.gather_spread(&self.patches.text(object), member)?;
            self.patches.replace_node(member, &vector);
            return Ok(());
        }
        let (twin, vector) = (self.twin(structure, 0)?.name, self.type_name(self.ty(member))?);
        let body = self.gather_spread("a", member)?;
        let load = self.declare(
            "fn",
            "load",
            &format!("(a: {twin}) -> {vector} {{\n  return {body};\n}}"),
        )?;
        let opener = if matches!(self.ty(object), Type::Pointer(..)) { "(*" } else { "(" };
        self.patches.replace_all(tree[object].end..tree[member].end, ")");
        self.patches.surround(object, &[&load, opener].concat(), "");
        Ok(())
    }
}
