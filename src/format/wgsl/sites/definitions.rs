//! Shows the IR how an expression is defined, so that it can work out its range. It sees through a
//! `let`, a `const`, and a function's `var` that nothing writes to again.

use super::signature::may_be_wanted;
use crate::format::source::Helpers;
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::predeclared::When;
use crate::format::wgsl::resolve::{Module, Scalar, Shape, Space, Type as WgslType};
use crate::ir::{Definition, Definitions, Language, Op, Range, Type};
use alloc::{vec, vec::Vec};
use core::cell::OnceCell;

/// Two expressions that have more nodes than this count as different.
const MAX_COMPARED: u32 = 64;

pub struct Expressions<'e, 'm, 'h> {
    pub module: &'m Module<'m>,
    pub helpers: &'e Helpers<'h>,
    /// By declaration: whether it may be written to.
    pub written: &'e OnceCell<Vec<bool>>,
}

/// The type that is sure to hold no more digits, and no wider a range, than the scalar does.
pub fn float_type(scalar: Scalar) -> Type {
    if matches!(scalar, Scalar::F16 | Scalar::Unknown) { Type::F16 } else { Type::F32 }
}

/// Whether the two are spelt alike, and call nothing that could give two results.
pub fn are_equal(module: &Module, first: NodeId, second: NodeId) -> bool {
    let (tree, lexed) = (module.tree, module.lexed);
    let count = first - tree[first].first;
    if count != second - tree[second].first || count >= MAX_COMPARED {
        return false;
    }
    let is_pure = |id: NodeId| match tree[id].syntax {
        Syntax::Call => match module.built_in(id) {
            Some((built_in, is_sure)) => is_sure && built_in.when == When::Always,
            None => tree.children_backward(id).last().is_some_and(|it| module.is_constructor(it)),
        },
        _ => module.pivot(id).kind != Kind::Hole,
    };
    let spelling = |id: NodeId| {
        let tokens = &lexed.tokens[tree[id].start as usize..tree[id].end as usize];
        tokens.iter().map(|token| lexed.text(token))
    };
    spelling(first).eq(spelling(second))
        && (tree[first].first..=first).all(is_pure)
        && !module.is_split(first)
        && !module.is_split(second)
}

/// Where a preprocessor is yet to run, it may bring in an assignment to anything.
fn find_written(module: &Module) -> Vec<bool> {
    let (tree, lexed) = (module.tree, module.lexed);
    let is_finished = lexed.unread.is_empty()
        && tree.conditional.is_empty()
        && lexed.tokens.iter().all(|token| token.kind != Kind::Hole && !token.follows_directive);
    let mut written = vec![!is_finished; tree.nodes.len()];
    for id in 0..tree.nodes.len() as NodeId {
        let mut target = match tree[id].syntax {
            Syntax::Assignment => tree.pair(id)[0],
            Syntax::Unary if module.pivot(id).kind == Kind::And => id - 1,
            _ => continue,
        };
        loop {
            target = match tree[target].syntax {
                Syntax::Index => tree.pair(target)[0],
                Syntax::Member | Syntax::Parenthesized => target - 1,
                _ => break,
            };
        }
        if let Some(declaration) = module.declaration_of(target) {
            written[declaration as usize] = true;
        }
    }
    written
}

impl Expressions<'_, '_, '_> {
    fn initializer(&self, name: NodeId) -> Option<NodeId> {
        let module = self.module;
        let declaration = module.declaration_of(name)?;
        let is_fixed = match module.tree[declaration].syntax {
            Syntax::Let | Syntax::Const => true,
            // An integer's `++` is not in the tree.
            Syntax::Var if module.fact(declaration).ty.numeric().0.is_float() => {
                module.fact(declaration).space == Some(Space::Function)
                    && !self.written.get_or_init(|| find_written(module))[declaration as usize]
            }
            _ => false,
        };
        module.tree.initializer(declaration).filter(|_| is_fixed && !module.is_split(declaration))
    }

    /// Whether it is sure to be a scalar or a vector.
    fn has_lanes(&self, id: NodeId) -> bool {
        matches!(self.module.fact(id).ty.numeric().1, Shape::Scalar | Shape::Vector(_))
    }

    fn find(&self, id: NodeId) -> Option<Definition> {
        let (module, tree) = (self.module, self.module.tree);
        let scalar = module.fact(id).ty.numeric().0;
        let ty = float_type(scalar);
        if let Some(constant) = module.constant(id, scalar) {
            return Some(Definition::Within(Range::around(constant.value, constant.error)));
        }
        if matches!(scalar, Scalar::U32 | Scalar::Bool) {
            return Some(Definition::Within(Range::NOT_NEGATIVE));
        }
        let gathered = |id: NodeId| Definition::Gathered(ty, [id].into());
        let (op, operands) = match (tree[id].syntax, module.pivot(id).kind) {
            _ if module.is_split(id) => return None,
            (Syntax::Name, _) => return self.initializer(id).map(gathered),
            (Syntax::Parenthesized, _) => return Some(gathered(id - 1)),
            (Syntax::Member, _) => return self.has_lanes(id - 1).then(|| gathered(id - 1)),
            (Syntax::Call, _) => return self.call(id, scalar),
            // An integer wraps.
            _ if !scalar.is_float() => return None,
            (Syntax::Unary, Kind::Minus) => (Op::FNeg, Vec::from([id - 1])),
            (Syntax::Binary, _) if tree.pair(id).iter().all(|&it| self.has_lanes(it)) => {
                (self.operation(id, ty)?, tree.pair(id).into())
            }
            _ => return None,
        };
        Some(Definition::Computed(op, ty, operands))
    }

    fn is_lowered(&self, op: Op) -> bool {
        may_be_wanted(&[op], Scalar::Unknown, self.helpers)
    }

    /// That of an operator or a built-in, unless it is expanded.
    fn operation(&self, id: NodeId, ty: Type) -> Option<Op> {
        let op = match self.module.lexed.text(self.module.pivot(id)) {
            "distance" => Op::Length,
            "mix" => Op::Lerp,
            name => Op::all_named(Language::Wgsl, name).find(|op| op.works_on(ty, false))?,
        };
        (!self.is_lowered(op) || self.helpers.minds_ranges(op, ty)).then_some(op)
    }

    fn call(&self, id: NodeId, scalar: Scalar) -> Option<Definition> {
        let (module, ty, mut arguments) = (self.module, float_type(scalar), Vec::new());
        module.tree.list_children(id, &mut arguments);
        let callee = arguments.remove(0);
        let is_typed = |&it: &NodeId| module.fact(it).ty.numeric().0 != Scalar::Unknown;
        match module.built_in(id) {
            Some((_, true)) if scalar.is_float() || scalar == Scalar::Unknown => {
                if module.lexed.text(module.pivot(id)) == "select" {
                    // Its condition may differ from lane to lane.
                    return Some(Definition::Gathered(ty, arguments.get(..2)?.into()));
                }
                Some(Definition::Computed(self.operation(id, ty)?, ty, arguments))
            }
            None if module.is_constructor(callee) && arguments.iter().all(is_typed) => {
                let is_exact = scalar.is_float() || scalar == Scalar::AbstractInt;
                is_exact.then_some(Definition::Gathered(ty, arguments))
            }
            _ => None,
        }
    }
}

impl Definitions for Expressions<'_, '_, '_> {
    fn definition(&self, id: NodeId) -> Definition {
        self.find(id).unwrap_or(Definition::Within(Range::ANY))
    }

    fn are_equal(&self, first: NodeId, second: NodeId) -> bool {
        let module = self.module;
        let may_change = |id: NodeId| {
            let name = module.lexed.text(module.pivot(id));
            matches!(module.tree[id].syntax, Syntax::Call | Syntax::Binary)
                && Op::all_named(Language::Wgsl, name).any(|op| self.is_lowered(op))
        };
        are_equal(module, first, second) && !(module.tree[first].first..=first).any(may_change)
    }

    fn is_scalar(&self, id: NodeId) -> bool {
        matches!(self.module.fact(id).ty, WgslType::Numeric(_, Shape::Scalar))
    }
}
