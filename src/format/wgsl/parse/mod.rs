//! A recursive-descent parser. It checks the grammar and no more: the browser validates.

mod declaration;
mod expression;
mod recover;
mod statement;
mod tree;

pub use tree::{Node, NodeId, Syntax, Tree};

use super::lex::{Kind, Lexed, Token};
use crate::collections::Span;
use crate::error::{Code, Fault, excerpt};
use alloc::{format, vec::Vec};

/// Four times what Tint allows, and far less than would overflow the stack.
const MAX_DEPTH: u32 = 512;

/// What cannot be parsed before a preprocessor has run goes to `lexed.unread`, and the names that
/// are imported to `lexed.foreign`.
pub fn parse(lexed: &mut Lexed) -> Result<Tree, Fault<Span>> {
    let tokens = core::mem::take(&mut lexed.tokens);
    let tree = Tree { nodes: Vec::with_capacity(tokens.len() * 2 / 3), ..Tree::default() };
    let kind = tokens[0].kind;
    let mut parser = Parser {
        lexed,
        tokens,
        at: 0,
        kind,
        tree,
        depth: 0,
        last_hole: None,
        resumed_at: 0,
        condition_from: None,
        is_template: None,
    };
    let outcome = parser.module().map_err(|failure| parser.explain(failure));
    parser.lexed.tokens = parser.tokens;
    outcome.map(|()| parser.tree)
}

/// Why the parser cannot go on from its current token.
#[derive(Clone, Copy)]
enum Failure {
    /// It may yet be excused.
    Expected(&'static &'static str),
    Mistake(&'static &'static str),
    TooDeep,
}

type Parsed<T = ()> = Result<T, Failure>;

/// Where a node begins.
#[derive(Clone, Copy)]
struct Start {
    token: u32,
    node: NodeId,
}

struct Parser<'l, 'a> {
    lexed: &'l mut Lexed<'a>,
    tokens: Vec<Token>,
    /// The current token, and its kind.
    at: u32,
    kind: Kind,
    tree: Tree,
    /// Of brackets of any kind.
    depth: u32,
    /// The latest hole that stood for statements or declarations, and so may hold braces.
    last_hole: Option<u32>,
    /// The token after the latest that were set aside.
    resumed_at: u32,
    /// The first token of the outermost `@if` that is under way.
    condition_from: Option<u32>,
    /// Worked out when first needed.
    is_template: Option<bool>,
}

impl Parser<'_, '_> {
    /// The end's token, for any place past it.
    #[inline(always)]
    fn token(&self, at: u32) -> &Token {
        &self.tokens[(at as usize).min(self.tokens.len() - 1)]
    }

    fn text(&self, at: u32) -> &str {
        self.lexed.text(self.token(at))
    }

    #[inline(always)]
    fn next_kind(&self) -> Kind {
        self.token(self.at + 1).kind
    }

    #[inline(always)]
    fn go_to(&mut self, at: u32) {
        (self.at, self.kind) = (at, self.token(at).kind);
    }

    /// Gives the token that it passes.
    #[inline(always)]
    fn advance(&mut self) -> u32 {
        self.go_to(self.at + 1);
        self.at - 1
    }

    #[inline(always)]
    fn eat(&mut self, kind: Kind) -> bool {
        let is_there = self.kind == kind;
        if is_there {
            self.advance();
        }
        is_there
    }

    #[inline(always)]
    fn expect(&mut self, kind: Kind, what: &'static &'static str) -> Parsed {
        if self.eat(kind) { Ok(()) } else { Err(Failure::Expected(what)) }
    }

    fn name(&mut self) -> Parsed<u32> {
        match self.kind {
            Kind::Word | Kind::Hole => Ok(self.advance()),
            _ => Err(Failure::Expected(&"a name")),
        }
    }

    #[inline(always)]
    fn start(&self) -> Start {
        Start { token: self.at, node: self.tree.nodes.len() as NodeId }
    }

    /// Ends a node, whose children are all that have ended since its start.
    #[inline(always)]
    fn finish(&mut self, syntax: Syntax, start: Start, pivot: u32) {
        let Start { token, node: first } = start;
        let node = Node { syntax, is_conditional: false, pivot, start: token, end: self.at, first };
        self.tree.nodes.push(node);
    }

    /// Passes an opening bracket. Whoever passes its twin lowers the depth again.
    #[inline(always)]
    fn descend(&mut self) -> Parsed<u32> {
        if self.depth == MAX_DEPTH {
            return Err(Failure::TooDeep);
        }
        self.depth += 1;
        Ok(self.advance())
    }

    #[cold]
    fn explain(&self, failure: Failure) -> Fault<Span> {
        let token = self.token(self.at);
        let (Failure::Expected(&what) | Failure::Mistake(&what)) = failure else {
            let message = format!("this is past the limit of {MAX_DEPTH} brackets in each other");
            return Fault::new(Code::Limit, token.span, message);
        };
        let text = self.lexed.text(token);
        let found = match text.chars().next() {
            None => "the end of the file".into(),
            // It may not show, or may look like another.
            Some(odd) if token.kind == Kind::Stray && !odd.is_ascii_graphic() => {
                format!("the character U+{:04X}", u32::from(odd))
            }
            Some(_) => format!("`{}`", excerpt(text)),
        };
        // What is missing from the end of a line belongs there, and not on the next.
        let is_late = what == "`;`" && self.starts_line(self.at) || token.kind == Kind::End;
        let end = self.token(self.at.saturating_sub(1)).span.end;
        let span = if is_late { Span { start: end, end } } else { token.span };
        Fault::new(Code::Syntax, span, format!("expected {what}, found {found}"))
    }

    fn starts_line(&self, at: u32) -> bool {
        let after = at.checked_sub(1).map_or(0, |before| self.token(before).span.end);
        let gap = &self.lexed.source.as_bytes()[after as usize..self.token(at).span.start as usize];
        super::lex::scan::line(gap) < gap.len()
    }
}
