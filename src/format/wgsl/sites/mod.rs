//! Finds the calls and operators that are to be lowered, and warns of those that cannot be.

mod definitions;
mod obstacle;
mod signature;

pub use signature::source_type;

use super::lex::{Kind, Token, Word};
use super::parse::{NodeId, Syntax};
use super::resolve::predeclared::{BuiltIn, When};
use super::resolve::{Module, Scalar, Stage};
use crate::collections::order_by;
use crate::format::source::{Helpers, Site};
use crate::ir::{Language, Op, Ranges};
use crate::rules::Known;
use alloc::{vec, vec::Vec};
use core::cell::OnceCell;
use definitions::{Expressions, float_type};
use obstacle::{Obstacle, OptionalTypes, Remainders};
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
    /// Where it may have to stay a constant, if it is one: a name from elsewhere may be.
    Undecided,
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
    remainders: Remainders,
    optional_types: OptionalTypes,
    ranges: Ranges,
    /// For [`Expressions`].
    written: OnceCell<Vec<bool>>,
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
        remainders: Remainders::default(),
        optional_types: OptionalTypes::default(),
        ranges: Ranges::default(),
        written: OnceCell::new(),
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
            if module.fact(id).stage == Stage::Unknown && self.may_need_to_be_constant(id) {
                self.enter(id, Context::Undecided);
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
                Syntax::Binary if module.pivot(id).kind == Kind::Comparison => {
                    let typed = signature::of_comparison(module, id, self.helpers);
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

    /// A built-in may need the argument to be. And `array(1, 2)[i]` is abstract only if `i` is.
    fn may_need_to_be_constant(&mut self, id: NodeId) -> bool {
        let module = self.module;
        let may_be_abstract = module.fact(id).ty.numeric().0 == Scalar::Unknown
            && (module.tree[id].syntax == Syntax::Index
                || module.pivot(id).kind == Kind::Shift
                || module.built_in(id).is_some());
        self.constant_arguments.pop_if(|argument| *argument == id).is_some() || may_be_abstract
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
        let Some((built_in, is_sure)) = module.built_in(id) else {
            let callee = module.pivot(id);
            // A macro that takes a built-in's name, in some builds.
            if callee.kind == Kind::Hole && self.may_be_at_risk(callee) {
                self.consider(id, root, Typed::Unknown);
            }
            return;
        };
        if built_in.when == When::RunTimeOfConstants {
            self.note_constant_arguments(id);
        }
        let word = module.pivot(id).word;
        if !self.operations(word).is_empty() {
            let typed = self.typed_call(id, built_in, is_sure);
            self.consider(id, root, typed);
        }
    }

    /// For a name that is called, where no type is known.
    fn may_be_at_risk(&mut self, name: &Token) -> bool {
        let Module { lexed, scopes, .. } = self.module;
        let Some(word) = lexed.find(lexed.text(name)) else { return false };
        let is_declared =
            scopes.declarations(word).next().is_some() && !scopes.is_conditional(word);
        let is_macro = name.kind == Kind::Hole && scopes.is_surely_foreign(word);
        let operations = self.operations(word).to_vec();
        !is_declared
            && !is_macro
            && signature::may_be_wanted(&operations, Scalar::Unknown, self.helpers)
    }

    fn typed_call(&mut self, id: NodeId, built_in: &BuiltIn, is_sure: bool) -> Typed {
        let module = self.module;
        let operations =
            self.operations[module.pivot(id).word as usize].as_deref().unwrap_or_default();
        module.tree.list_children(id, &mut self.children);
        let arguments = (is_sure && !module.is_split(id)).then(|| &self.children[1..]);
        let mut typed =
            signature::of_call(module, id, built_in, arguments, operations, self.helpers);
        let ty = float_type(module.fact(id).ty.numeric().0);
        if let (&[op], Some(arguments)) = (operations, arguments)
            && Known::minds(op)
            && self.helpers.minds_ranges(op, ty)
            && module.fact(id).ty.numeric().0 != Scalar::F64
        {
            let source = Expressions { module, helpers: self.helpers, written: &self.written };
            match (Known::assess(op, self.ranges.of_operands(&source, ty, arguments)), &mut typed) {
                (None, _) => return Typed::Unwanted,
                (Some(known), Typed::Known(operation)) => operation.known = known,
                _ => {}
            }
        }
        typed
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
            _ if context == Context::Undecided => Obstacle::UnknownType,
            Typed::Known(ref operation) if !self.optional_types.allow(module, id, operation) => {
                Obstacle::OptionalType
            }
            _ if module.tree[id].syntax != Syntax::Call
                && let Some(obstacle) = self.remainders.admit(module, id, header_of) =>
            {
                obstacle
            }
            Typed::Known(operation) => {
                let function = self.function_name(root);
                let site = Site { operation, span: pivot.span, function, name: None };
                return self.found.push(Found { site, node: id, header_of });
            }
        };
        self.warn(pivot, obstacle);
    }

    fn function_name(&self, root: NodeId) -> &'m str {
        let (lexed, pivot) = (self.module.lexed, self.module.tree[root].pivot as usize);
        let is_path = lexed.tokens[pivot].kind == Kind::PathSeparator;
        lexed.text(&lexed.tokens[pivot + usize::from(is_path)])
    }

    /// Whether a comment before its `fn`, or before one of its attributes, exempts the function.
    fn is_kept(&self, root: NodeId) -> bool {
        let (node, tokens) = (&self.module.tree[root], &self.module.lexed.tokens);
        let mut head = tokens[node.start as usize..node.pivot as usize].iter().rev().take(256);
        node.syntax == Syntax::Function
            && head.any(|it| it.is_kept && matches!(it.kind, Kind::At | Kind::Fn))
    }

    /// Macros' bodies, and what could not be parsed.
    fn unread_text(&mut self) {
        let (module, tokens) = (self.module, &self.module.lexed.unread);
        let is_integer = |token: &Token| {
            token.kind == Kind::Number && module.lexed.number(token).suffix.ends_with(['i', 'u'])
        };
        for (token, next) in tokens.iter().zip(tokens.iter().skip(1)).filter(|it| !it.0.is_kept) {
            let is_at_risk = match (token.kind, next.kind) {
                // A macro may stand for the name alone.
                (Kind::Word, Kind::OpenParen | Kind::End) => self.may_be_at_risk(token),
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
        let name = if self.is_remainder(token) { "%" } else { self.module.lexed.text(token) };
        self.helpers.warnings.push(obstacle.warning(name, token.span));
    }
}
