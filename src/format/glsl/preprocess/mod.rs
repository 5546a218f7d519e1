//! The preprocessor. It gives the tokens that the compiler may see, with the macros expanded.
//!
//! A condition may depend on the device, or on a name that the app is yet to define. The branches
//! of such an `#if` all stay, one after another, and a macro that they define is not expanded.

mod condition;
mod directive;
mod macros;

pub use directive::not_for_webgl;
pub use macros::{Invocation, Macros};

use super::Outcome;
use super::lex::{Kind, Lexer, Token};
use super::words::Words;
use crate::collections::Span;
use crate::error::{Code, Fault};
use alloc::{format, vec, vec::Vec};
use directive::Group;
use macros::Input;

/// Some 15 MB of source. All that macros make and take counts too.
const MAX_TOKENS: usize = 1 << 22;

/// Of brackets, of statements, of `#if`, and of macros in each other's arguments.
pub const MAX_NESTING: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Version {
    Es100,
    Es300,
    /// The file does not say, and the app may yet.
    Either,
}

/// A branch of an `#if` that may or may not be taken. Number 0 stands for the whole file.
#[derive(Clone, Copy, Default)]
pub struct Branch {
    pub parent: u32,
    /// The first of the same `#if`.
    pub eldest: u32,
    /// Those within it have the numbers up to this.
    pub last_within: u32,
}

pub struct Preprocessed<'s> {
    pub source: &'s str,
    pub words: Words,
    /// The first and the last are of the kind `End`, so that each of the others has neighbours.
    pub tokens: Vec<Token>,
    pub macros: Macros,
    /// Number 0 is none.
    pub invocations: Vec<Invocation>,
    pub branches: Vec<Branch>,
    /// In order, the text that was skipped.
    pub dead: Vec<Span>,
    pub version: Version,
    /// It has an `#include` or a `${…}`.
    pub has_holes: bool,
    /// No other text uses its macros.
    pub is_whole: bool,
    /// The first place that is in no branch, and after all that must come before a declaration.
    pub after_header: u32,
}

struct Preprocessor<'s> {
    out: Preprocessed<'s>,
    lexer: Lexer<'s>,
    is_finished: bool,
    groups: Vec<Group>,
    branch: u32,
    /// Whether `after_header` must yet be moved past the open branches.
    is_in_header: bool,
    /// Whether the text so far has code that is in no branch, and has any `{`.
    has_sure_code: bool,
    has_braces: bool,
    /// The invocation that is being expanded, or 0.
    invocation: u32,
    directives: u32,
    budget: usize,
}

/// With `is_finished`, nothing is added to the text before the driver gets it.
pub fn preprocess(source: &str, is_finished: bool) -> Outcome<Preprocessed<'_>> {
    let lexer = Lexer::new(source);
    let out = Preprocessed {
        source,
        words: Words::new(),
        tokens: vec![Token::default()],
        macros: Macros::default(),
        invocations: vec![Invocation::default()],
        branches: vec![Branch { last_within: u32::MAX, ..Branch::default() }],
        dead: Vec::new(),
        version: if is_finished { Version::Es100 } else { Version::Either },
        has_holes: false,
        is_whole: is_finished,
        after_header: lexer.at as u32,
    };
    let mut it = Preprocessor {
        out,
        lexer,
        is_finished,
        groups: Vec::new(),
        branch: 0,
        is_in_header: false,
        has_sure_code: false,
        has_braces: false,
        invocation: 0,
        directives: 0,
        budget: MAX_TOKENS,
    };
    let mut input = Input::of_source();
    loop {
        let token = it.expanded(&mut input, 0)?;
        it.out.tokens.push(token);
        if token.kind == Kind::End {
            break;
        }
    }
    match it.groups.last() {
        Some(group) => Err(syntax(group.opener, "this has no `#endif`")),
        None => Ok(it.out),
    }
}

pub fn syntax(span: Span, message: &str) -> Fault<Span> {
    Fault::new(Code::Syntax, span, message.into())
}

pub fn check_nesting(depth: usize, span: Span, what: &str) -> Outcome {
    if depth < MAX_NESTING {
        return Ok(());
    }
    let message = format!("this is past the limit of {MAX_NESTING} {what} in each other");
    Err(Fault::new(Code::Limit, span, message))
}

impl Preprocessor<'_> {
    fn spend(&mut self, tokens: usize, span: Span) -> Outcome {
        self.budget = self.budget.checked_sub(tokens).ok_or_else(|| {
            let message =
                format!("this is past the limit of {MAX_TOKENS} tokens, with macros expanded");
            let invocation = &self.out.invocations[self.invocation as usize];
            Fault::new(
                Code::Limit,
                if self.invocation == 0 { span } else { invocation.span },
                message,
            )
        })?;
        Ok(())
    }

    /// The next of the source's own that is not dead. Directives are carried out on the way.
    fn source_token(&mut self) -> Outcome<Token> {
        loop {
            let mut token = self.lexer.next(&mut self.out.words)?;
            self.spend(1, token.span)?;
            match token.kind {
                Kind::Directive if self.directive(token.span)? => continue,
                Kind::Directive => token.kind = Kind::Hole,
                Kind::Hole => self.note_hole(token.span),
                _ => {}
            }
            self.has_sure_code |= self.branch == 0 && token.kind != Kind::Hole;
            self.has_braces |= token.kind == Kind::OpenBrace;
            return Ok(Token { branch: self.branch, ..token });
        }
    }

    /// One that has its line to itself, before any code, may bring an `#extension`.
    fn note_hole(&mut self, span: Span) {
        self.out.has_holes = true;
        let rest = self.out.source[span.end as usize..].trim_start_matches([' ', '\t']);
        if !self.lexer.is_in_directive && rest.starts_with(['\r', '\n']) && self.is_before_code() {
            self.extend_header();
        }
    }

    fn is_before_code(&self) -> bool {
        let last = self.out.tokens[self.out.tokens.len() - 1];
        last.kind == Kind::End
            || last.kind == Kind::Hole && self.is_in_header
            || last.kind == Kind::Hole && last.span.end <= self.out.after_header
    }

    /// A driver that takes an `#extension` after code takes it after the helpers too, and that code
    /// may need them.
    fn is_past_header(&self) -> bool {
        self.has_sure_code && self.has_braces
    }

    fn extend_header(&mut self) {
        (self.out.after_header, self.is_in_header) = (self.lexer.at as u32, self.branch != 0);
    }
}

impl Preprocessed<'_> {
    pub fn looks_finished(&self) -> bool {
        self.version != Version::Either && !self.has_holes
    }

    pub fn text(&self, token: &Token) -> &str {
        &self.source[token.span.range()]
    }

    /// Where the token is, or the use of the macro that it came from.
    pub fn place(&self, token: &Token) -> Span {
        match token.invocation {
            0 => token.span,
            number => self.invocations[number as usize].span,
        }
    }

    /// Whether the branch `outer` is taken whenever `inner` is.
    pub fn encloses(&self, outer: u32, inner: u32) -> bool {
        (outer..=self.branches[outer as usize].last_within).contains(&inner)
    }
}
