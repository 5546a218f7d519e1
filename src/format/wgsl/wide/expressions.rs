//! Turns each expression that computes with a wide type into a call, and lanes into elements.

use super::built_ins::EXCHANGES;
use super::value::{Value, call};
use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{Node, NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Shape, Stage, Type};
use crate::format::wgsl::walk::{built_in_name, children, declared_callee, is_stepped, lane_named};
use alloc::{format, string::String, vec::Vec};

/// Tint allows 128 brackets in each other, and counts the blocks around them too.
const MAX_DEPTH: u16 = 120;

/// In `a + b + c + …`, the operators past this depth share calls.
const CHAIN_DEPTH: u16 = 16;

/// As many as the largest matrix has scalars.
const MAX_PARAMETERS: usize = 16;

/// The operators up to this node, whose call is left to the next.
pub struct Chain {
    node: NodeId,
    parameters: Vec<Value>,
    result: Value,
}

impl Emulator<'_> {
    /// Whether the expression needs a recipe. Any other only names a value, or moves it.
    pub(super) fn computes(&self, id: NodeId) -> bool {
        let (module, tree) = (self.module, self.module.tree);
        let has_wide_operand = || tree.children_backward(id).any(|it| self.is_wide(it));
        match tree[id].syntax {
            Syntax::Unary => self.is_wide(id) && module.pivot(id).kind != Kind::Star,
            Syntax::Binary => has_wide_operand(),
            Syntax::Member => [self.ty(id), self.object_type(id - 1)]
                .iter()
                .all(|&it| self.lacking.lanes(it).is_some()),
            Syntax::Call if self.is_wide(id) || has_wide_operand() => {
                match built_in_name(module, id) {
                    "" => {
                        declared_callee(module, id).is_none()
                            && matches!(self.ty(id), Type::Numeric(..))
                    }
                    "workgroupUniformLoad" => false,
                    name => {
                        !(EXCHANGES.contains(&name) && self.ty(id).numeric().1 == Shape::Scalar)
                    }
                }
            }
            _ => false,
        }
    }

    /// A member or an index may be taken straight from a pointer.
    pub(super) fn object_type(&self, id: NodeId) -> Type {
        match self.ty(id) {
            Type::Pointer(_, target) => self.module.types.inside(target),
            ty => ty,
        }
    }

    /// Whether its parent takes a member or an element of it.
    pub(super) fn is_object(&self, id: NodeId) -> bool {
        let (tree, parent) = (self.module.tree, self.parent(id));
        matches!(tree[parent].syntax, Syntax::Member | Syntax::Index)
            && tree[parent].start == tree[id].start
    }

    pub(super) fn rewrite_expression(&mut self, id: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        let (syntax, ty) = (tree[id].syntax, self.ty(id));
        if !syntax.is_expression() {
            return Ok(());
        }
        let inner_depth = tree.children_backward(id).map(|it| self.depths[it as usize]).max();
        self.depths[id as usize] = inner_depth.unwrap_or(0)
            + u16::from(matches!(syntax, Syntax::Call | Syntax::Index | Syntax::Parenthesized));
        match (syntax, ty) {
            _ if self.computes(id) => self.redirect(id)?,
            // A call needs no brackets.
            (Syntax::Parenthesized, _) if self.computes(id - 1) => {
                [tree[id].start, tree[id].end - 1]
                    .into_iter()
                    .for_each(|it| self.patches.replace(it, ""));
                self.depths[id as usize] -= 1;
            }
            (Syntax::Member, _)
                if let Some(lanes) = self.lacking.lanes(self.object_type(id - 1)) =>
            {
                self.rewrite_lane(id, lanes)?
            }
            (Syntax::Index, _) if self.lacking.lanes(ty) == Some(3) => {
                self.patches.surround(id, "", self.unpadding(ty))
            }
            (Syntax::Call, Type::Array(inner))
                if self.lacking.lanes(module.types.inside(inner)) == Some(3)
                    && declared_callee(module, id).is_none()
                    && module.built_in(id).is_none() =>
            {
                let padded = self.element_name(module.types.inside(inner))?;
                self.operands(id).into_iter().for_each(|it| self.patches.pass_to(it, &padded));
            }
            _ => {}
        }
        if matches!(ty, Type::Pointer(..))
            && self.lacking.has_parts(self.object_type(id))
            && self.is_object(id)
        {
            self.patches.surround(id, "(*", ")");
        }
        if self.is_index(id) {
            let wide = Value::of_code(ty, parameter(0));
            let index = self.convert(&wide, Scalar::U32)?;
            let function = self.function_for(&[wide], &index)?;
            self.patches.pass_to(id, &function);
        }
        Ok(())
    }

    fn rewrite_lane(&mut self, id: NodeId, lanes: u8) -> Outcome {
        let (module, pivot) = (self.module, self.module.tree[id].pivot);
        let lane = lane_named(module.lexed.text(module.pivot(id)).as_bytes()[0]);
        if lane >= lanes.into() {
            return self.misfit();
        }
        self.patches.replace(pivot - 1, "");
        self.patches.replace(pivot, &format!("[{lane}]"));
        Ok(())
    }

    /// Adds a parameter for the operand, which knows its value if that is a constant.
    pub(super) fn add_parameter(
        &mut self,
        operand: NodeId,
        parameters: &mut Vec<Value>,
    ) -> Outcome<Value> {
        let ty = match (self.object_type(operand), self.wanted[operand as usize]) {
            _ if parameters.len() == MAX_PARAMETERS => return self.misfit(),
            (Type::Numeric(own, shape), Scalar::Unknown) => Type::Numeric(own.concrete(), shape),
            (Type::Numeric(own, shape), wanted) if own.is_abstract() => {
                Type::Numeric(wanted, shape)
            }
            (ty @ Type::Numeric(..), _) => ty,
            _ => return self.misfit(),
        };
        let is_constant = self.module.fact(operand).stage == Stage::Const;
        let constant = if is_constant { self.constant_operand(operand) } else { None };
        let (lanes, code) =
            (constant.map(|it| it.lanes).unwrap_or_default(), Some(parameter(parameters.len())));
        Ok(parameters.push_mut(Value { ty, lanes, code }).clone())
    }

    fn redirect(&mut self, id: NodeId) -> Outcome {
        let (tree, nodes) = (self.module.tree, self.operands(id));
        let Node { syntax, pivot, .. } = tree[id];
        let (mut parameters, mut operands) = (Vec::new(), Vec::new());
        if let Some(chain) = self.chains.pop_if(|chain| nodes.first() == Some(&chain.node)) {
            (parameters, operands) = (chain.parameters, Vec::from([chain.result]));
        }
        for &node in &nodes[operands.len()..] {
            operands.push(self.add_parameter(node, &mut parameters)?);
        }
        self.enter(id);
        let (result, parent) = (self.recipe(id, &operands)?, self.parent(id));
        match syntax {
            Syntax::Binary => self.patches.replace(pivot, ","),
            Syntax::Unary => self.patches.replace(pivot, ""),
            Syntax::Member if self.is_assigned(id) => {
                return self.refuse("a swizzle is assigned to; assign each lane");
            }
            Syntax::Member => self.patches.replace_all(pivot - 1..pivot + 1, ""),
            _ => {}
        }
        // A matrix's text is named once for each column.
        let is_plain = |it: NodeId| !matches!(self.ty(it).numeric().1, Shape::Matrix { .. });
        let goes_on = syntax == Syntax::Binary
            && tree[parent].syntax == Syntax::Binary
            && tree.pair(parent)[0] == id
            && tree.pair(parent).into_iter().all(is_plain)
            && self.is_wide(id);
        if goes_on && self.depths[id as usize] >= CHAIN_DEPTH && parameters.len() < MAX_PARAMETERS {
            self.chains.push(Chain { node: id, parameters, result });
            return Ok(());
        }
        let function = self.function_for(&parameters, &result)?;
        if syntax == Syntax::Call {
            self.patches.replace_node(children(tree, id)[0], &function);
        } else {
            self.patches.pass_to(id, &function);
            self.depths[id as usize] += 1;
        }
        if self.depths[id as usize] > MAX_DEPTH {
            return self.past_limit("calls in each other; give a part of the expression a name");
        }
        Ok(())
    }

    /// Wholly or in part.
    fn is_assigned(&self, mut id: NodeId) -> bool {
        let tree = self.module.tree;
        while self.is_object(id) || tree[self.parent(id)].syntax == Syntax::Parenthesized {
            id = self.parent(id);
        }
        let parent = self.parent(id);
        tree[parent].syntax == Syntax::Assignment && tree.pair(parent)[0] == id
            || is_stepped(self.module, id)
    }

    /// The name of a function that takes the parameters, and gives the result.
    pub(super) fn function_for(&mut self, parameters: &[Value], result: &Value) -> Outcome<String> {
        let (body, names) =
            (self.spell(result)?, Vec::from_iter((0..parameters.len()).map(parameter)));
        match body.strip_suffix(&call("", &names)) {
            Some(callee) if !callee.contains('(') => {
                return Ok(callee.into());
            }
            _ => {}
        }
        let mut list = Vec::new();
        for (name, Value { ty, .. }) in names.iter().zip(parameters) {
            list.push([name, ": ", &self.type_name(*ty)?].concat());
        }
        let stem =
            self.source_name.filter(|it| it.starts_with(char::is_alphabetic)).unwrap_or("value");
        let result = self.type_name(result.ty)?;
        self.declare(
            "fn",
            &[stem, "_"].concat(),
            &format!("({}) -> {result} {{\n  return {body};\n}}", list.join(", ")),
        )
    }
}

/// As the helpers name theirs.
pub fn parameter(index: usize) -> String {
    char::from(b'a' + index as u8).into()
}
