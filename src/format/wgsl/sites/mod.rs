//! Finds the calls and remainders that are to be lowered, and warns of those that cannot be.

mod signature;

use super::lex::{Kind, Token, Word};
use super::parse::{NodeId, Syntax};
use super::resolve::predeclared::{BuiltIn, When};
use super::resolve::{Module, Scalar, Stage};
use crate::collections::order_by;
use crate::error::{Code, Fault, excerpt};
use crate::format::source::{Helpers, Site};
use crate::ir::{Language, Op};
use alloc::{format, vec, vec::Vec};
use core::cell::OnceCell;
use signature::Typed;

pub struct Found<'m> {
    pub site: Site<'m>,
    /// A call, a binary operator or an assignment.
    pub node: NodeId,
    /// The `for` in whose header it is.
    pub header_of: Option<NodeId>,
}

/// Where a node stands.
#[derive(Clone, Copy, PartialEq)]
enum Context {
    Body,
    Header(NodeId),
    /// Where only the compiler evaluates.
    Constant,
    /// Where an override may be used, and no function called.
    Pipeline,
}

/// Why a site stays as it is.
#[derive(Clone, Copy)]
enum Obstacle {
    UnknownType,
    Preprocessor,
    Override,
    OpenEnd,
    Header,
}

struct Finder<'f, 'm, 'h> {
    module: &'m Module<'m>,
    helpers: &'f mut Helpers<'h>,
    /// By word: the operations of that name that are wanted on some type.
    operations: Vec<Option<Vec<Op>>>,
    found: Vec<Found<'m>>,
    /// Each with the first node that it holds for.
    contexts: Vec<(NodeId, Context)>,
    /// The arguments, yet to be reached, that a built-in may need as constants.
    constant_arguments: Vec<NodeId>,
    children: Vec<NodeId>,
    bare_holes: OnceCell<Vec<bool>>,
}

/// In the source's order, the outermost first. The warnings go to `helpers`.
pub fn find<'m>(module: &'m Module<'m>, helpers: &mut Helpers) -> Vec<Found<'m>> {
    let mut finder = Finder {
        module,
        helpers,
        operations: vec![None; module.lexed.words.len()],
        found: Vec::new(),
        contexts: Vec::new(),
        constant_arguments: Vec::new(),
        children: Vec::new(),
        bare_holes: OnceCell::new(),
    };
    module.tree.roots.iter().rev().for_each(|&root| finder.declaration(root));
    finder.unread_text();
    let order = order_by(&finder.found, |it| module.tree[it.node].start);
    let mut found: Vec<_> = finder.found.into_iter().map(Some).collect();
    order.filter_map(|index| found[index].take()).collect()
}

impl<'m> Finder<'_, 'm, '_> {
    /// Backward, so that each node is reached before its children.
    fn declaration(&mut self, root: NodeId) {
        let module = self.module;
        for id in (module.tree[root].first..=root).rev() {
            let node = &module.tree[id];
            if self.constant_arguments.pop_if(|argument| *argument == id).is_some() {
                self.enter(id, Context::Constant);
            }
            match node.syntax {
                Syntax::Block => self.enter(id, Context::Body),
                Syntax::For => self.enter(id, Context::Header(id)),
                Syntax::Const | Syntax::MustBeConstant => self.enter(id, Context::Constant),
                Syntax::Attribute | Syntax::Name if node.first < id => {
                    self.enter(id, Context::Pipeline)
                }
                Syntax::Call => self.call(id, root),
                Syntax::Binary | Syntax::Assignment if self.is_remainder(module.pivot(id)) => {
                    let typed = signature::of_remainder(module, id, self.helpers);
                    self.consider(id, root, typed);
                }
                _ => {}
            }
        }
    }

    #[inline(always)]
    fn is_remainder(&self, token: &Token) -> bool {
        self.module.lexed.source.as_bytes().get(token.span.start as usize) == Some(&b'%')
    }

    fn context(&mut self, id: NodeId) -> Context {
        while self.contexts.pop_if(|(first, _)| *first > id).is_some() {}
        self.contexts.last().map_or(Context::Pipeline, |it| it.1)
    }

    fn enter(&mut self, id: NodeId, context: Context) {
        if self.context(id) != Context::Constant {
            self.contexts.push((self.module.tree[id].first, context));
        }
    }

    fn operations(&mut self, word: Word) -> &[Op] {
        let (lexed, helpers) = (self.module.lexed, &*self.helpers);
        self.operations[word as usize].get_or_insert_with(|| {
            let scalars = [Scalar::Unknown, Scalar::F64, Scalar::I64, Scalar::U64];
            let is_wanted =
                |&op: &Op| scalars.iter().any(|&it| signature::may_be_wanted(&[op], it, helpers));
            Op::all_named(Language::Wgsl, lexed.spelling(word)).filter(is_wanted).collect()
        })
    }

    fn call(&mut self, id: NodeId, root: NodeId) {
        let module = self.module;
        let Some((built_in, is_sure)) = module.built_in(id) else { return };
        if built_in.when == When::RunTimeOfConstants {
            self.note_constant_arguments(id);
        }
        let word = module.pivot(id).word;
        if !self.operations(word).is_empty() {
            let typed = self.typed_call(id, built_in, is_sure);
            self.consider(id, root, typed);
        }
    }

    fn typed_call(&mut self, id: NodeId, built_in: &BuiltIn, is_sure: bool) -> Typed {
        let module = self.module;
        let operations =
            self.operations[module.pivot(id).word as usize].as_deref().unwrap_or_default();
        module.tree.list_children(id, &mut self.children);
        let arguments = (is_sure && !module.is_split(id)).then(|| &self.children[1..]);
        signature::of_call(module, id, built_in, arguments, operations, self.helpers)
    }

    fn note_constant_arguments(&mut self, call: NodeId) {
        self.module.tree.list_children(call, &mut self.children);
        self.constant_arguments.extend(self.children[1..].iter().filter(|&&argument| {
            let fact = self.module.fact(argument);
            fact.stage == Stage::Unknown && !fact.ty.numeric().0.is_float()
        }));
    }

    fn consider(&mut self, id: NodeId, root: NodeId, typed: Typed) {
        let (module, context) = (self.module, self.context(id));
        let is_assignment = module.tree[id].syntax == Syntax::Assignment;
        let stage = if is_assignment { Stage::RunTime } else { module.fact(id).stage };
        let pivot = module.pivot(id);
        if stage == Stage::Const
            || context == Context::Constant
            || pivot.is_kept
            || self.is_kept(root)
        {
            return;
        }
        let header_of =
            if let Context::Header(statement) = context { Some(statement) } else { None };
        let obstacle = match typed {
            Typed::Unwanted => return,
            Typed::Unknown => Obstacle::UnknownType,
            _ if module.tree.is_open_ended => Obstacle::OpenEnd,
            _ if context == Context::Pipeline => Obstacle::Override,
            _ if self.is_remainder(pivot) && !self.has_firm_operands(id) => Obstacle::Preprocessor,
            _ if is_assignment && header_of.is_some_and(|it| !self.fits_in_header(id, it)) => {
                Obstacle::Header
            }
            Typed::Known(operation) => {
                let site = Site {
                    operation,
                    span: pivot.span,
                    function: module.lexed.text(module.pivot(root)),
                };
                return self.found.push(Found { site, node: id, header_of });
            }
        };
        self.warn(pivot, obstacle);
    }

    /// Whether a comment before its `fn`, or before one of its attributes, exempts the function.
    fn is_kept(&self, root: NodeId) -> bool {
        let (node, tokens) = (&self.module.tree[root], &self.module.lexed.tokens);
        let mut head = tokens[node.start as usize..node.pivot as usize].iter().rev().take(256);
        node.syntax == Syntax::Function
            && head.any(|it| it.is_kept && matches!(it.kind, Kind::At | Kind::Fn))
    }

    /// Whether the operands of a `%` are what they seem. A hole may stand for `a + b`, and a
    /// directive may bring in an operator.
    fn has_firm_operands(&self, id: NodeId) -> bool {
        let (module, node) = (self.module, &self.module.tree[id]);
        let token = |at: u32| &module.lexed.tokens[at as usize];
        let is_assignment = node.syntax == Syntax::Assignment;
        let follows_operator = !is_assignment
            && !matches!(token(node.start - 1).kind, Kind::OpenParen | Kind::Comma | Kind::Equals);
        let is_split =
            module.lexed.branches.split(node.start - u32::from(follows_operator)..node.end + 1);
        let bare_holes = self.bare_holes.get_or_init(|| bare_holes(module));
        let [left, right] = module.tree.pair(id).map(|operand| bare_holes[operand as usize]);
        !is_split && !left && (is_assignment || !right)
    }

    /// There is no room there for a block, and so none to hold a pointer that a call gives.
    fn fits_in_header(&self, assignment: NodeId, statement: NodeId) -> bool {
        let (tree, branches) = (self.module.tree, &self.module.lexed.branches);
        let parts = super::edit::parts_to_save(self.module, tree.pair(assignment)[0]);
        let is_whole =
            branches.around(tree[statement].start) == branches.around(tree[statement].end - 1);
        parts.is_empty() || is_whole && parts.iter().all(|&part| tree[part].syntax == Syntax::Index)
    }

    /// Macros' bodies, and what could not be parsed.
    fn unread_text(&mut self) {
        let (module, tokens) = (self.module, &self.module.lexed.unread);
        let is_integer = |token: &Token| {
            token.kind == Kind::Number && module.lexed.number(token).suffix.ends_with(['i', 'u'])
        };
        for (token, next) in tokens.iter().zip(tokens.iter().skip(1)).filter(|it| !it.0.is_kept) {
            let is_at_risk = match (token.kind, next.kind) {
                (Kind::Word, Kind::OpenParen)
                    if module.scopes.declarations(token.word).next().is_none() =>
                {
                    let operations = self.operations(token.word).to_vec();
                    signature::may_be_wanted(&operations, Scalar::Unknown, self.helpers)
                }
                (Kind::Percent | Kind::Compound, _)
                    if self.is_remainder(token) && !is_integer(next) =>
                {
                    signature::may_be_wanted(&[Op::FRem], Scalar::Unknown, self.helpers)
                }
                _ => false,
            };
            if is_at_risk {
                self.warn(token, Obstacle::UnknownType);
            }
        }
    }

    fn warn(&mut self, token: &Token, obstacle: Obstacle) {
        let (code, reason) = match obstacle {
            Obstacle::UnknownType => (
                Code::UnknownType,
                "this file does not settle its type. State its operands' types, as in `let x: f32 = …`",
            ),
            Obstacle::Preprocessor => (
                Code::UnknownType,
                "a hole or a directive may change its operands. Put each in a `let`",
            ),
            Obstacle::Override => (Code::Imprecise, "an override expression cannot call a helper"),
            Obstacle::OpenEnd => {
                (Code::Imprecise, "this text may end inside a function, where no helper can go")
            }
            Obstacle::Header => {
                (Code::Imprecise, "its target cannot be named twice in a `for` header")
            }
        };
        let name = if self.is_remainder(token) { "%" } else { self.module.lexed.text(token) };
        let message = format!("{} is left as it is: {reason}", excerpt(name));
        self.helpers.warnings.push(Fault::new(code, token.span, message));
    }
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
