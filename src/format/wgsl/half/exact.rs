//! Finds the values that are sure to be halves already, and so need no rounding: a weight that is
//! copied to a tile, or four bits of a word.
//!
//! Any scalar type may hold such a value. A variable does if all that is ever assigned to it does.

use super::evaluate::{Evaluator, nearest_half};
use super::{built_in_name, children, declared_callee, is_of_halves, is_stepped, parameters};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Module, Scalar, Space, Stage};
use alloc::{vec, vec::Vec};

/// Every whole number up to this is a half.
const MAX_WHOLE: f64 = 2048.0;

/// They give halves whatever they take.
const GIVE_HALVES: &[&str] = &["sign", "step", "unpack2x16float", "unpack4xI8", "unpack4xU8"];

/// They give halves if they take them.
#[rustfmt::skip]
const KEEP_HALVES: &[&str] = &[
    "abs", "ceil", "clamp", "floor", "max", "min", "quadBroadcast", "round", "saturate", "select",
    "subgroupBroadcast", "subgroupBroadcastFirst", "subgroupMax", "subgroupMin", "subgroupShuffle",
    "subgroupShuffleDown", "subgroupShuffleUp", "subgroupShuffleXor", "transpose", "trunc",
];

const NO_FLOW: u32 = u32::MAX;

struct Flows<'f, 'm> {
    module: &'m Module<'m>,
    parents: &'f [NodeId],
    evaluator: &'f mut Evaluator<'m>,
    /// By node: the latest of the flows from it.
    latest: Vec<u32>,
    /// Where each goes, and the one before it from the same node.
    flows: Vec<(NodeId, u32)>,
    /// The nodes that are known to be inexact, and are yet to be followed.
    sources: Vec<NodeId>,
}

/// By node: whether its value, once f16 is emulated, may be one that no half has.
pub fn find_inexact<'m>(
    module: &'m Module<'m>,
    parents: &[NodeId],
    evaluator: &mut Evaluator<'m>,
) -> Vec<bool> {
    let (tree, count) = (module.tree, module.tree.nodes.len());
    let (latest, flows, sources) = (vec![NO_FLOW; count], Vec::new(), Vec::new());
    let mut graph = Flows { module, parents, evaluator, latest, flows, sources };
    for &root in &tree.roots {
        (tree[root].first..=root).for_each(|id| graph.visit(id, root));
    }
    let mut inexact = vec![false; count];
    while let Some(id) = graph.sources.pop() {
        if !core::mem::replace(&mut inexact[id as usize], true) {
            let mut next = graph.latest[id as usize];
            while let Some(&(to, earlier)) = graph.flows.get(next as usize) {
                graph.sources.push(to);
                next = earlier;
            }
        }
    }
    inexact
}

impl Flows<'_, '_> {
    fn flow(&mut self, from: NodeId, to: NodeId) {
        let earlier = core::mem::replace(&mut self.latest[from as usize], self.flows.len() as u32);
        self.flows.push((to, earlier));
    }

    fn visit(&mut self, id: NodeId, root: NodeId) {
        let (module, tree) = (self.module, self.module.tree);
        match tree[id].syntax {
            Syntax::Var if id == root && module.fact(id).space != Some(Space::Private) => {
                self.sources.push(id)
            }
            Syntax::Const | Syntax::Let | Syntax::Var => {
                tree.initializer(id).into_iter().for_each(|value| self.assign(value, id))
            }
            Syntax::Override => self.sources.push(id),
            // An entry point's come from outside.
            Syntax::Parameter
                if tree.child(self.parents[id as usize], Syntax::Attribute).is_some() =>
            {
                self.sources.push(id)
            }
            Syntax::Return => self.assign(id - 1, root),
            Syntax::Assignment => {
                let [target, value] = tree.pair(id);
                match self.variable_of(target) {
                    Some(variable) if module.pivot(id).kind == Kind::Equals => {
                        self.assign(value, variable)
                    }
                    variable => self.sources.extend(variable),
                }
            }
            syntax if syntax.is_expression() => self.expression(id),
            _ => {}
        }
    }

    /// An abstract value that becomes a half is rounded.
    fn assign(&mut self, value: NodeId, to: NodeId) {
        let module = self.module;
        let is_abstract = module.types.deepest_scalar(module.fact(value).ty).is_abstract();
        if !(is_abstract && is_of_halves(module, module.fact(to).ty)) {
            self.flow(value, to);
        }
    }

    fn variable_of(&self, mut place: NodeId) -> Option<NodeId> {
        let tree = self.module.tree;
        loop {
            place = match tree[place].syntax {
                Syntax::Index => tree.pair(place)[0],
                Syntax::Member | Syntax::Parenthesized | Syntax::Unary => place - 1,
                _ => return self.module.declaration_of(place),
            };
        }
    }

    fn expression(&mut self, id: NodeId) {
        let (module, tree, fact) = (self.module, self.module.tree, self.module.fact(id));
        let (syntax, operator) = (tree[id].syntax, module.pivot(id).kind);
        let is_followed = tree[self.parents[id as usize]].syntax == Syntax::Unary;
        let lets_pointer_out = syntax == Syntax::Unary && operator == Kind::And && !is_followed;
        if lets_pointer_out || is_stepped(module, id) {
            self.sources.extend(self.variable_of(id));
        }
        if syntax == Syntax::Call {
            self.pass_arguments(id);
        }
        let is_shared = !matches!(fact.space, None | Some(Space::Function | Space::Private));
        let is_rounded = is_shared || fact.stage == Stage::Const;
        if is_rounded && is_of_halves(module, fact.ty) || fact.ty.numeric().0 == Scalar::Bool {
            return;
        }
        if let Some(value) = self.evaluator.value(id) {
            return self.sources.extend((nearest_half(value) != value).then_some(id));
        }
        match (syntax, operator) {
            (Syntax::Name, _) if let Some(declaration) = module.declaration_of(id) => {
                let is_override = tree[declaration].syntax == Syntax::Override;
                if !(is_override && is_of_halves(module, fact.ty)) {
                    self.flow(declaration, id);
                }
            }
            (Syntax::Index, _) => self.flow(tree.pair(id)[0], id),
            (Syntax::Member | Syntax::Parenthesized, _) | (Syntax::Unary, Kind::Minus) => {
                self.flow(id - 1, id)
            }
            (Syntax::Binary, Kind::And)
                if tree.pair(id).into_iter().any(|it| self.is_small(it)) => {}
            (Syntax::Binary, Kind::Shift) if module.lexed.text(module.pivot(id)) == ">>" => {
                self.flow(tree.pair(id)[0], id)
            }
            (Syntax::Call, _) => self.call(id),
            _ => self.sources.push(id),
        }
    }

    fn is_small(&mut self, id: NodeId) -> bool {
        self.evaluator.value(id).is_some_and(|value| (0.0..MAX_WHOLE).contains(&value))
    }

    fn pass_arguments(&mut self, call: NodeId) {
        let tree = self.module.tree;
        let Some(function) = declared_callee(self.module, call) else { return };
        for (&argument, parameter) in
            children(tree, call)[1..].iter().zip(parameters(tree, function))
        {
            self.assign(argument, parameter);
        }
    }

    fn call(&mut self, id: NodeId) {
        let (module, tree) = (self.module, self.module.tree);
        let scalar_of = |id: NodeId| module.types.deepest_scalar(module.fact(id).ty);
        let (name, children, scalar) =
            (built_in_name(module, id), children(tree, id), scalar_of(id));
        let arguments = &children[1..];
        match (declared_callee(module, id), module.built_in(id)) {
            (Some(callee), _) if tree[callee].syntax == Syntax::Function => self.flow(callee, id),
            (_, Some(_)) if GIVE_HALVES.contains(&name) => {}
            (_, Some(_)) if name == "workgroupUniformLoad" && scalar == Scalar::F16 => {}
            (_, Some(_)) if name == "bitcast" && scalar == Scalar::F16 => {
                let is_identity = arguments.iter().any(|&it| scalar_of(it) == Scalar::F16);
                self.sources.extend(is_identity.then_some(id));
            }
            (_, Some((built_in, _))) if KEEP_HALVES.contains(&name) => {
                let operands = arguments.iter().take(built_in.alike.into());
                operands.for_each(|&argument| self.assign(argument, id));
            }
            (_, None) if module.fact(id).ty.is_known() => {
                for &argument in arguments {
                    match (scalar_of(argument), scalar) {
                        (from, Scalar::F16) if from != Scalar::F16 => {}
                        // It may wrap or saturate.
                        (Scalar::I32, Scalar::U32)
                        | (Scalar::F16 | Scalar::F32, Scalar::I32 | Scalar::U32) => {
                            self.sources.push(id)
                        }
                        _ => self.flow(argument, id),
                    }
                }
            }
            _ => self.sources.push(id),
        }
    }
}
