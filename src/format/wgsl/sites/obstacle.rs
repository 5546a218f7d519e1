//! Why a site may have to stay as it is.

use crate::collections::Span;
use crate::error::{Code, Fault, excerpt};
use crate::format::source::Operation;
use crate::format::wgsl::edit::parts_to_save;
use crate::format::wgsl::lex::{Kind, Token};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::Module;
use crate::ir::Kinds;
use alloc::{format, vec, vec::Vec};

/// `a % b % c` becomes a call in a call, and Tint allows 128 brackets in each other.
const MAX_NESTED_REMAINDERS: usize = 64;

#[derive(Clone, Copy)]
pub enum Obstacle {
    UnknownType,
    Preprocessor,
    Override,
    OpenEnd,
    Header,
    Nesting,
    OptionalType,
}

impl Obstacle {
    pub fn warning(self, name: &str, span: Span) -> Fault<Span> {
        let reason = match self {
            Obstacle::UnknownType => {
                "this file does not settle its type; state an operand's, as in `let x: f32 = …`"
            }
            Obstacle::Preprocessor => "a hole or a directive may change its operands",
            Obstacle::Override => "an override expression cannot call a helper",
            Obstacle::OpenEnd => "this text may end inside a function, where no helper can go",
            Obstacle::Header => "its target cannot be named twice in a `for` header",
            Obstacle::OptionalType => "its helper would need its type in builds that do without it",
            Obstacle::Nesting => "a browser may refuse so many calls in each other",
        };
        let is_untyped = matches!(self, Obstacle::UnknownType | Obstacle::Preprocessor);
        let code = if is_untyped { Code::UnknownType } else { Code::Imprecise };
        Fault::new(code, span, format!("{} is left as it is: {reason}", excerpt(name)))
    }
}

/// A device may lack f16 or the 64-bit types. A helper is in every build, and its site may not be.
#[derive(Default)]
pub struct OptionalTypes {
    /// Those that every build names. Worked out when first needed.
    in_every_build: Option<Kinds>,
}

impl OptionalTypes {
    pub fn allow(&mut self, module: &Module, id: NodeId, operation: &Operation) -> bool {
        let kind = operation.operating_type().ty.kind();
        if !(Kinds::F16 | Kinds::F64 | Kinds::I64).contains(kind)
            || !module.is_conditional(module.tree[id].pivot)
        {
            return true;
        }
        let kind_named = |(token, at): (&Token, u32)| match module.lexed.text(token) {
            _ if module.is_conditional(at) => Kinds::empty(),
            "f16" => Kinds::F16,
            "f64" => Kinds::F64,
            "i64" | "u64" => Kinds::I64,
            _ => Kinds::empty(),
        };
        let named = || module.lexed.tokens.iter().zip(0..).map(kind_named).collect();
        self.in_every_build.get_or_insert_with(named).contains(kind)
    }
}

/// A call needs only a new name, but a `%` needs brackets around its operands.
#[derive(Default)]
pub struct Remainders {
    /// Worked out when first needed.
    bare_holes: Option<Vec<bool>>,
    /// The first node of each that is admitted, and may hold the next.
    around: Vec<NodeId>,
}

impl Remainders {
    /// Takes each `%` or `%=` before those inside it, and gives what is in its way, if anything.
    pub fn admit(
        &mut self,
        module: &Module,
        id: NodeId,
        header_of: Option<NodeId>,
    ) -> Option<Obstacle> {
        while self.around.pop_if(|first| *first > id).is_some() {}
        if !self.has_firm_operands(module, id) {
            return Some(Obstacle::Preprocessor);
        }
        let is_assignment = module.tree[id].syntax == Syntax::Assignment;
        if is_assignment && header_of.is_some_and(|it| !fits_in_header(module, id, it)) {
            return Some(Obstacle::Header);
        }
        if self.around.len() == MAX_NESTED_REMAINDERS {
            return Some(Obstacle::Nesting);
        }
        self.around.push(module.tree[id].first);
        None
    }

    /// A hole may stand for `a + b`, and a directive may bring in an operator.
    fn has_firm_operands(&mut self, module: &Module, id: NodeId) -> bool {
        let (lexed, node) = (module.lexed, &module.tree[id]);
        let is_assignment = node.syntax == Syntax::Assignment;
        let before = lexed.tokens[node.start as usize - 1].kind;
        let may_follow_operator =
            !is_assignment && !matches!(before, Kind::OpenParen | Kind::Comma | Kind::Equals);
        let is_split =
            lexed.branches.split(node.start - u32::from(may_follow_operator)..node.end + 1);
        let bare_holes = self.bare_holes.get_or_insert_with(|| bare_holes(module));
        let [left, right] = module.tree.pair(id).map(|operand| bare_holes[operand as usize]);
        if !is_assignment {
            return !is_split && !left && !right;
        }
        // The target is written twice.
        let target = &lexed.tokens[node.start as usize..node.pivot as usize];
        !is_split && target.iter().all(|token| token.kind != Kind::Hole)
    }
}

/// There is no room there for a block, and so none to hold a pointer that a call gives.
fn fits_in_header(module: &Module, assignment: NodeId, statement: NodeId) -> bool {
    let (tree, branches) = (module.tree, &module.lexed.branches);
    let parts = parts_to_save(module, tree.pair(assignment)[0]);
    let is_whole =
        branches.around(tree[statement].start) == branches.around(tree[statement].end - 1);
    parts.is_empty() || is_whole && parts.iter().all(|&part| tree[part].syntax == Syntax::Index)
}

/// By node: whether it has a hole outside all of its brackets.
fn bare_holes(module: &Module) -> Vec<bool> {
    let (tree, mut found) = (module.tree, vec![false; module.tree.nodes.len()]);
    if module.lexed.tokens.iter().all(|token| token.kind != Kind::Hole) {
        return found;
    }
    for id in 0..found.len() as NodeId {
        let is_bare = |child: NodeId| found[child as usize];
        found[id as usize] = module.pivot(id).kind == Kind::Hole
            || match tree[id].syntax {
                Syntax::Unary | Syntax::Member => is_bare(id - 1),
                Syntax::Index => is_bare(tree.pair(id)[0]),
                Syntax::Binary => tree.pair(id).into_iter().any(is_bare),
                _ => false,
            };
    }
    found
}
