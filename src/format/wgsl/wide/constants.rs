//! Works out constant expressions, which cannot call a helper, and puts literals in their place.
//!
//! Here lowerkit is the compiler. It runs the IR's interpreter, and so rounds correctly.

use super::value::{Value, call, element, part_count, part_type};
use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Stage, Type};
use crate::format::wgsl::walk::children;
use crate::ir::float;
use alloc::{rc::Rc, string::String, vec::Vec};

#[derive(Clone)]
pub enum Constant {
    Numbers(Value),
    /// An array or a struct, by its constructor's arguments. With none, it is all zeros.
    Made(Rc<[NodeId]>),
}

impl Emulator<'_> {
    /// Replaces the largest constants that compute with a wide type, or become one. Gives the
    /// declaration's other nodes, each before its children.
    pub(super) fn fold_constants(&mut self, root: NodeId) -> Outcome<Vec<NodeId>> {
        let (tree, mut others) = (self.module.tree, Vec::new());
        // The nodes from this one on stand where no helper can be called.
        let (mut constant_from, mut next) = (NodeId::MAX, root + 1);
        while next > tree[root].first {
            let id = next - 1;
            let needs_constants = match tree[id].syntax {
                Syntax::Function => false,
                Syntax::Const | Syntax::MustBeConstant | Syntax::Attribute | Syntax::Name => true,
                _ => id == root,
            };
            let may_call = id < constant_from;
            if needs_constants {
                constant_from = constant_from.min(tree[id].first);
            }
            next = if self.fold(id, may_call)? { tree[id].first } else { *others.push_mut(id) };
        }
        Ok(others)
    }

    fn fold(&mut self, id: NodeId, may_call: bool) -> Outcome<bool> {
        let (module, fact) = (self.module, self.module.fact(id));
        let (own, wanted) = (module.types.deepest_scalar(fact.ty), self.wanted[id as usize]);
        let has_no_other_form = own.is_abstract() && self.lacking.has(wanted)
            || module.tree[id].syntax == Syntax::Literal && self.lacking.has(own);
        if !has_no_other_form && !self.computes(id) && !self.is_index(id) {
            return Ok(false);
        }
        let constant = if fact.stage == Stage::Const { self.constant(id) } else { None };
        self.enter(id);
        let Some(constant) = constant else {
            return match fact.stage {
                _ if may_call && !has_no_other_form => Ok(false),
                Stage::Const => {
                    self.refuse("lowerkit cannot work out this constant, or it has no value")
                }
                _ => self
                    .refuse("an override expression cannot call a helper; move it into a function"),
            };
        };
        let literal =
            self.literal(&constant, fact.ty, if wanted == Scalar::Unknown { own } else { wanted })?;
        self.patches.replace_node(id, &literal);
        Ok(true)
    }

    /// Of a constant of the type `ty`, once that is made of this scalar.
    fn literal(&mut self, constant: &Constant, ty: Type, scalar: Scalar) -> Outcome<String> {
        let (arguments, Type::Array(inner)) = (constant, ty) else {
            let Constant::Numbers(value) = constant else { return self.misfit() };
            let value = self.converted(value, scalar)?;
            let literal = self.spell(&value)?;
            self.literal_bytes += literal.len();
            return self.check_size().map(|()| literal);
        };
        let Constant::Made(arguments) = arguments else { return self.misfit() };
        let (element, mut elements) = (self.module.types.inside(inner), Vec::new());
        for &argument in arguments.iter() {
            let Some(constant) = self.known(argument) else { return self.misfit() };
            let literal = self.literal(&constant, element, scalar)?;
            elements.push(self.padded(Type::Numeric(scalar, element.numeric().1), literal)?);
        }
        let name = self.array_name(ty, scalar)?;
        self.literal_bytes += name.len();
        Ok(call(&name, &elements))
    }

    fn converted(&mut self, value: &Value, scalar: Scalar) -> Outcome<Value> {
        match value.ty {
            _ if scalar == Scalar::Unknown => Ok(value.clone()),
            Type::Numeric(..) => self.convert(value, scalar),
            Type::Outcome(parts, _, shape) => {
                let ty = Type::Outcome(parts, scalar, shape);
                self.gather(ty, &|it, index| {
                    it.convert(&it.part(value, index)?, part_type(ty, index).numeric().0)
                })
            }
            _ => Ok(value.clone()),
        }
    }

    /// The operand's value as its place takes it, if it is a constant that can be worked out.
    pub(super) fn constant_operand(&mut self, id: NodeId) -> Option<Value> {
        let Constant::Numbers(value) = self.constant(id)? else { return None };
        self.converted(&value, self.wanted[id as usize]).ok()
    }

    /// Of the arrays that a uniform may hold, which are all declared outside of functions.
    pub(super) fn compute_counts(&mut self) {
        let (module, tree) = (self.module, self.module.tree);
        let roots = tree.roots.iter().filter(|&&root| tree[root].syntax != Syntax::Function);
        for id in roots.flat_map(|&root| tree[root].first..root) {
            if let (Syntax::Name, Type::Array(inner)) = (tree[id].syntax, self.ty(id))
                && module.types.count(inner).is_none()
                && let Some(count) = children(tree, id).get(1).copied()
                && let Some(count) = self.constant_operand(count)
            {
                let count = u32::try_from(count.lanes[0]).ok();
                let shared = self.counts.entry(self.ty(id).code(), || count);
                *shared = shared.filter(|_| *shared == count);
            }
        }
    }

    fn known(&self, id: NodeId) -> Option<Constant> {
        self.constants.get(u64::from(id))?.clone()
    }

    /// Each node goes after those that it is made from. One in a circle finds the others unknown.
    fn constant(&mut self, id: NodeId) -> Option<Constant> {
        let mut pending = Vec::from([(id, false)]);
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                let constant = self.evaluate(id);
                *self.constants.entry(u64::from(id), || None) = constant;
            } else if self.module.fact(id).stage == Stage::Const
                && self.constants.get(u64::from(id)).is_none()
            {
                self.constants.entry(u64::from(id), || None);
                pending.push((id, true));
                pending.extend(self.operands(id).into_iter().map(|operand| (operand, false)));
            }
        }
        self.known(id)
    }

    /// The nodes that this one's value is made from.
    pub(super) fn operands(&self, id: NodeId) -> Vec<NodeId> {
        let (module, tree) = (self.module, self.module.tree);
        match tree[id].syntax {
            Syntax::Name => {
                module.declaration_of(id).and_then(|it| tree.initializer(it)).into_iter().collect()
            }
            Syntax::Call => children(tree, id).split_off(1),
            _ => children(tree, id),
        }
    }

    fn evaluate(&mut self, id: NodeId) -> Option<Constant> {
        let (module, ty, operands) = (self.module, self.ty(id), self.operands(id));
        let object = operands.first().map_or(Type::Unknown, |&it| self.ty(it));
        let constant = match (module.tree[id].syntax, ty, object) {
            _ if !ty.is_known() => None,
            (Syntax::Literal, ..) => {
                Some(Constant::Numbers(Value::splat(ty, self.literal_bits(id)?)))
            }
            (Syntax::Name | Syntax::Parenthesized, ..) => self.known(*operands.first()?),
            (Syntax::Call, Type::Array(_) | Type::Struct(_), _) => {
                Some(Constant::Made(operands.into()))
            }
            (Syntax::Index, ..) => {
                let Constant::Numbers(index) = self.known(id - 1)? else { return None };
                self.part_of(operands[0], usize::try_from(index.lanes[0]).ok()?, ty)
            }
            (Syntax::Member, _, Type::Struct(structure)) => {
                self.part_of(id - 1, self.members.position(module, structure, id)?, ty)
            }
            (Syntax::Member, _, Type::Outcome(..)) => self.part_of(
                id - 1,
                usize::from(module.lexed.text(module.pivot(id)) != "fract"),
                ty,
            ),
            _ => {
                let values = operands.iter().map(|&it| self.constant_operand(it));
                let values: Vec<_> = values.collect::<Option<_>>()?;
                self.recipe(id, &values).ok().map(Constant::Numbers)
            }
        };
        // What a name or a part stands for may have been abstract where it was written.
        match constant? {
            Constant::Numbers(value) => {
                let value = self.converted(&value, ty.numeric().0).ok()?;
                (value.ty == ty).then_some(Constant::Numbers(value))
            }
            made => Some(made),
        }
    }

    fn part_of(&self, object: NodeId, index: usize, ty: Type) -> Option<Constant> {
        match self.known(object)? {
            Constant::Numbers(value) if index < part_count(value.ty) => {
                self.part(&value, index).ok().map(Constant::Numbers)
            }
            Constant::Numbers(_) => None,
            Constant::Made(arguments) if !arguments.is_empty() => {
                self.known(*arguments.get(index)?)
            }
            _ if let Type::Numeric(..) = ty => Some(Constant::Numbers(Value::splat(ty, 0))),
            zeros => Some(zeros),
        }
    }

    fn literal_bits(&self, id: NodeId) -> Option<u64> {
        let (token, ty) = (self.module.pivot(id), element(self.ty(id).numeric().0));
        if token.kind != Kind::Number {
            return Some((token.kind == Kind::True).into());
        }
        let number = self.module.lexed.number(token);
        match ty.ty.is_float() {
            true => Some(float::to_bits(number.nearest()?, ty.ty))
                .filter(|&bits| bits != float::infinity(ty.ty)),
            false => number.whole().filter(|&bits| bits <= ty.ty.mask() >> u32::from(ty.is_signed)),
        }
    }
}
