//! Fills in an unknown type from the place where the value is used. In `return pow(a, b);` the
//! function's result type is that of the call, whatever `a` and `b` may be.
//!
//! That holds for run-time values alone: a constant may be abstract, and be converted there.

use super::predeclared::{BuiltIn, Gives};
use super::{Fact, Module, Scalar, Shape, Stage, Type};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use alloc::vec::Vec;

/// Each call looks through them again.
const MAX_SIGNATURE_NODES: u32 = 1024;

impl Module<'_> {
    /// Parents come before their children, so that what is learnt goes down an expression.
    pub(super) fn learn_from_context(&mut self, function: NodeId) {
        let (tree, mut children) = (self.tree, Vec::new());
        // Another branch may have another header.
        let header = self.lexed.branches.around(tree[function].pivot);
        let is_under_header = |token| header.as_ref().is_none_or(|branch| branch.contains(&token));
        for id in (tree[function - 1].first..function).rev() {
            let ty = self.fact(id).ty;
            let (scalar, shape) = ty.numeric();
            match (tree[id].syntax, self.pivot(id).kind) {
                (Syntax::Block | Syntax::For, _) => {}
                _ if self.is_split(id) => {}
                (Syntax::Return, _) if is_under_header(tree[id].pivot) => {
                    self.learn(id - 1, self.fact(function).ty)
                }
                (Syntax::Let | Syntax::Var, _) => {
                    tree.initializer(id).into_iter().for_each(|it| self.learn(it, ty))
                }
                (Syntax::Parenthesized, _) | (Syntax::Unary, Kind::Minus) => self.learn(id - 1, ty),
                (Syntax::Assignment, operator) => {
                    let [target, value] = tree.pair(id);
                    let (scalar, shape) = self.fact(target).ty.numeric();
                    let is_alike = operator == Kind::Equals || shape == Shape::Scalar;
                    // A shift's count has a type of its own.
                    if operator == Kind::Equals || scalar.is_float() {
                        self.learn(
                            value,
                            Type::Numeric(scalar, if is_alike { shape } else { Shape::Unknown }),
                        );
                    }
                }
                (
                    Syntax::Binary,
                    Kind::Plus | Kind::Minus | Kind::Star | Kind::Slash | Kind::Percent,
                ) => {
                    let shape = if shape == Shape::Scalar { shape } else { Shape::Unknown };
                    tree.pair(id)
                        .into_iter()
                        .for_each(|it| self.learn(it, Type::Numeric(scalar, shape)));
                }
                (Syntax::Call, _) => {
                    tree.list_children(id, &mut children);
                    match self.built_in(id) {
                        Some((built_in, true)) if children.len() > built_in.same_scalar.into() => {
                            self.learn_from_built_in(built_in, &children[1..], ty)
                        }
                        _ => self.learn_from_callee(children[0], &children[1..], scalar),
                    }
                }
                _ => {}
            }
        }
    }

    fn learn_from_built_in(&mut self, built_in: &BuiltIn, arguments: &[NodeId], result: Type) {
        let (mut scalar, mut shape) = self.operating_type(built_in, arguments);
        if matches!(built_in.gives, Gives::T | Gives::Element) {
            scalar = scalar.common(result.numeric().0);
        }
        if built_in.gives == Gives::T {
            shape = shape.common(result.numeric().1);
        }
        for &argument in arguments.iter().take(built_in.alike.into()) {
            self.learn(argument, Type::Numeric(scalar, shape));
        }
    }

    fn learn_from_callee(&mut self, callee: NodeId, arguments: &[NodeId], scalar: Scalar) {
        let tree = self.tree;
        // A constructor may convert a lone argument, and not several.
        if let Fact { ty: Type::Numeric(..), stage: Stage::Const, .. } = self.fact(callee)
            && arguments.len() > 1
        {
            let part = Type::Numeric(scalar, Shape::Unknown);
            return arguments.iter().for_each(|&argument| self.learn(argument, part));
        }
        let signature =
            self.declaration_of(callee).and_then(|it| tree.child(it, Syntax::Signature));
        let Some(signature) = signature.filter(|&it| it - tree[it].first < MAX_SIGNATURE_NODES)
        else {
            return;
        };
        let parameters =
            tree.children_backward(signature).filter(|&it| tree[it].syntax == Syntax::Parameter);
        // Otherwise nothing says which argument is for which.
        if parameters.clone().count() == arguments.len()
            && parameters.clone().all(|it| !tree[it].is_conditional)
            && !self.is_split(signature)
        {
            for (&argument, parameter) in arguments.iter().rev().zip(parameters) {
                self.learn(argument, self.fact(parameter).ty);
            }
        }
    }

    fn learn(&mut self, id: NodeId, expected: Type) {
        let fact = &mut self.facts[id as usize];
        let Type::Numeric(scalar, shape) = expected else { return };
        if fact.stage == Stage::RunTime && !fact.ty.is_known() && !scalar.is_abstract() {
            let (own_scalar, own_shape) = fact.ty.numeric();
            fact.ty = Type::Numeric(own_scalar.common(scalar), own_shape.common(shape));
        }
    }
}
