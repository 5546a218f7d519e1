//! Fills in an unknown type from the place where the value is used. In `return pow(a, b);` the
//! function's result type is that of the call, whatever `a` and `b` may be.
//!
//! That holds for run-time values alone: a constant may be abstract, and be converted there.

use super::predeclared::{BuiltIn, Gives};
use super::{Module, Scalar, Shape, Stage, Type};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use alloc::vec::Vec;

/// WGSL promises 255.
const MAX_PARAMETERS: usize = 512;

impl Module<'_> {
    /// Parents come before their children, so that what is learnt goes down an expression.
    pub(super) fn learn_from_context(&mut self, function: NodeId) {
        let (tree, mut children) = (self.tree, Vec::new());
        for id in (tree[function - 1].first..function).rev() {
            let ty = self.fact(id).ty;
            let (scalar, shape) = ty.numeric();
            match (tree[id].syntax, self.pivot(id).kind) {
                (Syntax::Block | Syntax::For, _) => {}
                _ if self.is_split(id) => {}
                (Syntax::Return, _) => self.learn(id - 1, self.fact(function).ty),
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
                        Some((built_in, true)) => {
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
        let Some(declaration) = self.declaration_of(callee) else {
            // A lone argument may be converted, and several may not.
            if arguments.len() > 1 && matches!(self.fact(callee).ty, Type::Numeric(..)) {
                arguments
                    .iter()
                    .for_each(|&it| self.learn(it, Type::Numeric(scalar, Shape::Unknown)));
            }
            return;
        };
        let Some(signature) = tree.child(declaration, Syntax::Signature) else { return };
        let is_parameter = |&it: &NodeId| tree[it].syntax == Syntax::Parameter;
        let parameters =
            tree.children_backward(signature).take(MAX_PARAMETERS).filter(is_parameter);
        // From the last, for as long as each is sure to be there.
        let sure =
            parameters.take_while(|&it| !tree[it].is_conditional && !self.is_split(signature));
        let types: Vec<Type> = sure.take(arguments.len()).map(|it| self.fact(it).ty).collect();
        arguments.iter().rev().zip(types).for_each(|(&argument, ty)| self.learn(argument, ty));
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
