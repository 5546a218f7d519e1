//! Reads LLVM IR text: first all that lies outside function bodies, then one body at a time.
//!
//! It reads the grammar that values and types need. Attributes and metadata are an open set,
//! so it checks that their brackets balance and moves on.

mod attributes;
mod body;
mod call;
mod constant;
mod initializer;
mod instruction;
mod locals;
mod module;
mod recent;
mod types;

pub use instruction::ONLY_VOLATILE;

use super::lexer::{Kind, Lexer, Token, is_plain_name, unescape};
use super::literal;
use super::source::{Module, Source, Use};
use super::{Dialect, keyword::Keyword, scan};
use crate::collections::Dictionary;
use crate::error::{Code, Fault, Span, excerpt};
use crate::ir::{Function, MAX_NESTING, Symbol, Type};
use alloc::{format, string::String, vec::Vec};
use core::ops::Deref;
use recent::{Recent, Spelling};

type Read<T = ()> = Result<T, Fault<Span>>;

pub struct Reader<'a> {
    pub text: &'a str,
    pub module: Module<'a>,
    pub function: Function,
    pub source: Source,
    /// Whether a `dx.op` call is read as its operation.
    pub reads_dxil: bool,
    dialect: Dialect,
    lexer: Lexer<'a>,
    nesting: u32,
    /// Named types that stand for a type we compute with.
    type_aliases: Dictionary<Type>,
    vectors: Recent<Type>,
    /// With the type that each was read as.
    floats: Recent<(Type, u64)>,
    /// Of the aggregate types being read, innermost last.
    members: Vec<Type>,
    /// What the last function type read returns.
    returned: Option<Type>,
    numbering: locals::Numbering,
    /// Of the instruction being read, with those of a vector constant on top.
    operands: Vec<Use>,
    /// The highest metadata id that is defined, and the highest that is used.
    last_metadata: Option<u64>,
    last_metadata_use: Option<(u64, Span)>,
}

/// The current token, and the end of the last one, are the reader's state too.
impl<'a> Deref for Reader<'a> {
    type Target = Lexer<'a>;

    #[inline(always)]
    fn deref(&self) -> &Lexer<'a> {
        &self.lexer
    }
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, dialect: Dialect) -> Self {
        Reader {
            text,
            module: Module::default(),
            function: Function::default(),
            source: Source::default(),
            reads_dxil: false,
            dialect,
            lexer: Lexer::new(text),
            nesting: 0,
            type_aliases: Dictionary::default(),
            vectors: Recent::new(),
            floats: Recent::new(),
            members: Vec::new(),
            returned: None,
            numbering: locals::Numbering::default(),
            operands: Vec::new(),
            last_metadata: None,
            last_metadata_use: None,
        }
    }

    /// As far as the text read so far shows.
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Takes the current token.
    #[inline(always)]
    fn advance(&mut self) -> Span {
        let taken = self.token.span;
        self.lexer.advance();
        taken
    }

    fn seek(&mut self, position: usize) {
        self.lexer.token.span = Span::new(position, position);
        self.advance();
    }

    fn peek(&self) -> Token {
        let mut ahead = self.lexer.clone();
        ahead.advance();
        ahead.token
    }

    #[inline(never)]
    fn slice(&self, span: Span) -> &'a str {
        self.text.get(span.range()).unwrap_or_default()
    }

    /// From `start` to the end of the last token taken.
    #[inline]
    fn since(&self, start: u32) -> Span {
        Span { start, end: self.end.max(start) }
    }

    /// The number that `span` spells, if it is all digits.
    #[inline(always)]
    fn digits(&self, span: Span) -> Option<u64> {
        scan::digits(self.text.as_bytes(), span.start as usize, (span.end - span.start) as usize)
    }

    /// The current token, if it is a word. Where speed matters, use its keyword.
    #[inline(never)]
    fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word { self.slice(self.token.span) } else { "" }
    }

    #[inline]
    fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    fn starts_line(&self) -> bool {
        let gap = &self.text.as_bytes()[self.end as usize..self.token.span.start as usize];
        gap.iter().any(|byte| matches!(byte, b'\n' | b'\r'))
    }

    /// Whether the current token is a name that is about to be defined.
    fn at_definition(&self) -> bool {
        use Kind::*;
        matches!(self.token.kind, Local | Global | MetadataName | MetadataId | Other)
            && self.peek().kind == Punctuation(b'=')
    }

    #[inline]
    fn eat(&mut self, punctuation: u8) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn eat_keyword(&mut self, keyword: Keyword) -> bool {
        let found = self.token.keyword == keyword;
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect_keyword(&mut self, keyword: Keyword, what: &str) -> Read {
        if self.eat_keyword(keyword) { Ok(()) } else { Err(self.expected(what)) }
    }

    #[inline(never)]
    fn eat_word(&mut self, word: &str) -> bool {
        let found = self.word() == word;
        if found {
            self.advance();
        }
        found
    }

    #[inline(always)]
    fn expect(&mut self, punctuation: u8) -> Read {
        if self.eat(punctuation) { Ok(()) } else { Err(self.expected_punctuation(punctuation)) }
    }

    #[inline(never)]
    fn expect_word(&mut self, word: &str) -> Read {
        if self.eat_word(word) { Ok(()) } else { Err(self.expected(&format!("'{word}'"))) }
    }

    fn expect_kind(&mut self, kind: Kind, what: &str) -> Read<Span> {
        if self.token.kind == kind { Ok(self.advance()) } else { Err(self.expected(what)) }
    }

    /// A string's contents, with its escapes as they are.
    fn string(&mut self) -> Read<&'a str> {
        let span = self.expect_kind(Kind::String, "a string")?;
        Ok(self.slice(Span { start: span.start + 1, end: span.end - 1 }))
    }

    #[inline]
    fn count(&mut self) -> Read<u64> {
        match self.digits(self.token.span) {
            Some(count) if self.token.kind == Kind::Integer => {
                self.advance();
                Ok(count)
            }
            _ => Err(self.expected("a number")),
        }
    }

    /// Reads items, separated by commas, and then `closer`.
    fn list(&mut self, closer: u8, item: &mut dyn FnMut(&mut Self) -> Read) -> Read {
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.too_deep());
        }
        while !self.at(closer) {
            item(self)?;
            if !self.eat(b',') {
                break;
            }
        }
        self.nesting -= 1;
        self.expect(closer)
    }

    /// The name between a token's first `skip` bytes and `end`, without quotes it does not need.
    #[inline(always)]
    fn name_in(&self, start: u32, end: u32) -> Span {
        let is_quoted = self.text.as_bytes()[start as usize] == b'"';
        let quotes = u32::from(is_quoted && self.needs_no_quotes(start, end));
        Span { start: start + quotes, end: end - quotes }
    }

    #[cold]
    #[inline(never)]
    fn needs_no_quotes(&self, start: u32, end: u32) -> bool {
        is_plain_name(self.slice(Span { start: start + 1, end: end - 1 }))
    }

    fn global_symbol(&mut self, token: Span) -> Symbol {
        let name = self.slice(self.name_in(token.start + 1, token.end));
        match name.as_bytes() {
            quoted @ [b'"', ..] => self.function.symbols.intern(&unescape(quoted)),
            _ => self.function.symbols.intern(name),
        }
    }

    fn use_global(&mut self, token: Span) -> Symbol {
        let symbol = self.global_symbol(token);
        let global = self.module.global(symbol);
        global.uses += 1;
        global.first_use.get_or_insert(token);
        symbol
    }

    /// The number in `!5` or `#5`.
    fn id(&self, token: Span) -> u64 {
        self.digits(Span { start: token.start + 1, ..token }).unwrap_or(u64::from(u32::MAX))
    }

    /// Takes any token but a bracket, and notes what it says about the module.
    fn skip_token(&mut self) -> Read {
        let span = self.token.span;
        match self.token.kind {
            Kind::Invalid | Kind::End => return Err(self.expected("more")),
            Kind::Global => drop(self.use_global(span)),
            Kind::MetadataId => {
                let id = self.id(span);
                if self.last_metadata_use.is_none_or(|(last, _)| id > last) {
                    self.last_metadata_use = Some((id, span));
                }
            }
            Kind::AttributeGroup => {
                let next = self.id(span) + 1;
                self.dialect.next_attribute_group = self.dialect.next_attribute_group.max(next);
            }
            Kind::Punctuation(b'*') => self.dialect.typed_pointers = true,
            Kind::Float => self.dialect.new_floats |= literal::has_new_form(self.slice(span)),
            Kind::Word => self.dialect.new_floats |= self.word().starts_with("f0x"),
            _ => {}
        }
        self.advance();
        Ok(())
    }

    /// Takes one token or, at an opening bracket, everything up to its match.
    fn skip(&mut self) -> Read {
        let (opener, mut depth) = (self.token.span, 0usize);
        loop {
            match self.token.kind {
                Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => depth += 1,
                Kind::Punctuation(b')' | b']' | b'}' | b'>') => {
                    depth =
                        depth.checked_sub(1).ok_or_else(|| self.expected("no closing bracket"))?;
                }
                Kind::End if depth > 0 => return Err(self.unclosed(opener)),
                _ => {}
            }
            self.skip_token()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    #[cold]
    fn expected(&self, what: &str) -> Fault<Span> {
        let found = self.slice(self.token.span);
        let message = match self.token.kind {
            Kind::End => format!("expected {what}, but the input ends"),
            Kind::Invalid if found.ends_with('"') => "this string is never closed".into(),
            Kind::Invalid if found == "/*" => "this comment is never closed".into(),
            Kind::Invalid if found == "\0" => {
                "unexpected NUL; is the input UTF-16 or binary?".into()
            }
            Kind::Invalid if !found.is_ascii() => {
                format!("unexpected character U+{:04X}", found.chars().next().map_or(0, u32::from))
            }
            _ => format!("expected {what}, found '{}'", excerpt(found)),
        };
        Fault::new(Code::Syntax, self.token.span, message)
    }

    #[cold]
    #[inline(never)]
    fn expected_punctuation(&self, punctuation: u8) -> Fault<Span> {
        self.expected(&format!("'{}'", punctuation as char))
    }

    #[cold]
    fn unclosed(&self, opener: Span) -> Fault<Span> {
        Fault::new(Code::Syntax, opener, format!("this '{}' is never closed", self.slice(opener)))
    }

    #[cold]
    fn too_deep(&self) -> Fault<Span> {
        let message = format!("nesting is past the limit of {MAX_NESTING} levels");
        Fault::new(Code::Limit, self.token.span, message)
    }

    /// An error about the text at `span`, which it quotes and follows with `problem`.
    #[cold]
    fn invalid(&self, span: Span, problem: &str) -> Fault<Span> {
        Fault::new(Code::InvalidIr, span, format!("'{}' {problem}", excerpt(self.slice(span))))
    }

    fn type_name(&self, ty: Type) -> String {
        excerpt(&self.function.symbols.type_name(ty))
    }
}
