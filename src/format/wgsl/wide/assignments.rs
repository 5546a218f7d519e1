//! Turns `a += b` into `a = add(a, b)`, and `a++` likewise.

use super::value::Value;
use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::predeclared::When;
use crate::format::wgsl::resolve::{Scalar, Shape, Stage, Type};
use crate::format::wgsl::walk::{declared_callee, is_stepped};
use alloc::{format, string::String, vec::Vec};

impl Emulator<'_> {
    pub(super) fn rewrite_assignment(&mut self, id: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        let is_statement = matches!(tree[self.parent(id)].syntax, Syntax::Block | Syntax::For);
        match tree[id].syntax {
            Syntax::Assignment
                if module.pivot(id).kind == Kind::Compound && self.is_wide(tree.pair(id)[0]) =>
            {
                self.rewrite_compound(id)
            }
            syntax
                if syntax.is_expression()
                    && is_statement
                    && self.is_wide(id)
                    && is_stepped(module, id) =>
            {
                self.rewrite_step(id)
            }
            _ => Ok(()),
        }
    }

    fn rewrite_compound(&mut self, id: NodeId) -> Outcome {
        let (tree, mut parameters) = (self.module.tree, Vec::new());
        let [target, value] = tree.pair(id);
        self.add_parameter(target, &mut parameters)?;
        self.add_parameter(value, &mut parameters)?;
        self.enter(id);
        let result = self.recipe(id, &parameters)?;
        let (function, copy) = (self.function_for(&parameters, &result)?, self.copy_of(target)?);
        self.patches.replace(tree[id].pivot, &format!("= {function}({copy},"));
        self.patches.surround(value, "", ")");
        self.hold_indices(id, target, tree[id].end);
        Ok(())
    }

    fn rewrite_step(&mut self, target: NodeId) -> Outcome {
        let (lexed, ty, sign) = (self.module.lexed, self.ty(target), self.module.tree[target].end);
        self.span = lexed.tokens[sign as usize].span;
        if !matches!(ty, Type::Numeric(Scalar::I64 | Scalar::U64, Shape::Scalar)) {
            return self.misfit();
        }
        let old = Value::of_code(ty, self.copy_of(target)?);
        let new =
            self.binary(lexed.text(&lexed.tokens[sign as usize]), &old, &Value::splat(ty, 1), ty)?;
        let new = self.spell(&new)?;
        self.patches.replace_all(sign..sign + 2, &[" = ", &new].concat());
        self.hold_indices(target, target, sign + 2);
        Ok(())
    }

    /// The target's indices, if to work them out again could give others, or change something.
    fn indices_to_hold(&self, target: NodeId) -> Vec<NodeId> {
        let (module, tree, mut indices) = (self.module, self.module.tree, Vec::new());
        let has_effect = |id: NodeId| {
            tree[id].syntax == Syntax::Call
                && match module.built_in(id) {
                    Some((built_in, _)) => built_in.when != When::Always,
                    None => declared_callee(module, id).is_some(),
                }
        };
        let mut part = Some(target).filter(|_| (tree[target].first..target).any(has_effect));
        while let Some(id) = part {
            part = match tree[id].syntax {
                Syntax::Index => Some(tree.pair(id)[0]),
                Syntax::Member | Syntax::Parenthesized | Syntax::Unary => Some(id - 1),
                _ => None,
            };
            let is_held =
                tree[id].syntax == Syntax::Index && module.fact(id - 1).stage != Stage::Const;
            indices.extend(is_held.then(|| id - 1));
        }
        indices
    }

    fn holder(&self, index: NodeId) -> String {
        format!("{}index{index}", self.prefix)
    }

    /// The target's text for its second use. In its first, each index that is held is stored.
    fn copy_of(&mut self, target: NodeId) -> Outcome<String> {
        let (indices, mut stores) = (self.indices_to_hold(target), Vec::new());
        for &index in &indices {
            let hold = self.declare(
                "fn",
                "hold",
                "(p: ptr<function, u32>, x: u32) -> u32 {\n  *p = x;\n  return x;\n}",
            )?;
            let (holder, unsigned) =
                (self.holder(index), self.type_name(Type::scalar(Scalar::U32))?);
            stores.push(format!("{hold}(&{holder}, {unsigned}({}))", self.patches.text(index)));
            self.patches.replace_node(index, &holder);
        }
        let copy = self.patches.text(target);
        indices
            .iter()
            .zip(stores)
            .for_each(|(&index, store)| self.patches.replace_node(index, &store));
        Ok(copy)
    }

    /// Declares the holders, in a block around the statement or around the `for` that it heads.
    /// `end` is the token after it.
    fn hold_indices(&mut self, statement: NodeId, target: NodeId, end: u32) {
        let (tree, parent) = (self.module.tree, self.parent(statement));
        let tokens = match tree[parent].syntax {
            Syntax::For => tree[parent].tokens(),
            _ => tree[statement].start..end + 1,
        };
        for index in self.indices_to_hold(target) {
            self.patches.surround_tokens(
                tokens.clone(),
                &format!("{{ var {} = 0u; ", self.holder(index)),
                " }",
            );
        }
    }
}
