//! Cuts the source into tokens, and tells a template's `<` from a comparison as the
//! specification does.

mod directive;
mod number;
pub mod scan;
mod token;

pub use directive::Branches;
pub use number::Number;
pub use token::{Kind, Token, Word, imported_words};

use crate::collections::{Interner, Span};
use crate::error::{Code, Fault};
use crate::format::KEEP;
use alloc::{format, string::String, vec::Vec};

/// Some 30 MB of source. What is known of so many takes under a gigabyte.
const MAX_TOKENS: usize = 1 << 23;

#[derive(Default)]
pub struct Lexed<'a> {
    pub source: &'a str,
    /// Those of every branch of an `#if`, one after another. The last is [`Kind::End`].
    pub tokens: Vec<Token>,
    pub words: Interner,
    pub branches: Branches,
    /// Tokens that are in no tree: a macro's body, or text that cannot be parsed until a
    /// preprocessor has run. Each stretch ends with [`Kind::End`].
    pub unread: Vec<Token>,
    /// Names that come from another file or from a macro, and whether they do in every build.
    pub foreign: Vec<(Word, bool)>,
    /// Names that an `#if` asks about, which the host may thus define.
    pub tested: Vec<Word>,
    /// A branch brings in a whole file, which may declare what another branch does.
    pub includes_in_branch: bool,
    pub macros: Vec<Token>,
}

impl<'a> Lexed<'a> {
    pub fn text(&self, token: &Token) -> &'a str {
        &self.source[token.span.range()]
    }

    pub fn number(&self, token: &Token) -> Number<'a> {
        Number::at_start(&self.source[token.word as usize..])
    }

    /// Whether a number is written where it stands. The host may give a macro another value.
    pub fn is_literal(&self, number: &Token) -> bool {
        number.word == number.span.start
    }

    pub fn set_aside(&mut self, tokens: &[Token]) {
        self.unread.extend_from_slice(tokens);
        self.unread.extend(tokens.last().map(|&last| Token { kind: Kind::End, ..last }));
    }

    pub fn spelling(&self, word: Word) -> &str {
        str::from_utf8(self.words.get(word as usize)).unwrap_or_default()
    }

    pub fn find(&self, name: &str) -> Option<Word> {
        self.words.find(name.as_bytes()).map(|word| word as Word)
    }
}

pub fn lex(source: &str) -> Result<Lexed<'_>, Fault<Span>> {
    let mut lexer = Lexer::default();
    lexer.out.source = source;
    lexer.out.tokens.reserve((source.len() / 3).min(MAX_TOKENS / 2));
    lexer.read_to(source.len())?;
    lexer.check_closed()?;
    lexer.push(Kind::End, 0, 0);
    Ok(lexer.out)
}

#[derive(Default)]
struct Lexer<'a> {
    out: Lexed<'a>,
    at: usize,
    /// By word: the token that it stands for, which a macro can change.
    meanings: Vec<(Kind, Word)>,
    /// For the next token.
    is_kept: bool,
    follows_directive: bool,
    /// Each `<` that may yet open a template list, and the `depth` there.
    templates: Vec<(usize, u32)>,
    /// Of round and square brackets.
    depth: u32,
    groups: Vec<directive::Group>,
    is_in_directive: bool,
}

impl Lexer<'_> {
    fn read_to(&mut self, end: usize) -> Result<(), Fault<Span>> {
        let bytes = &self.out.source.as_bytes()[..end];
        while let Some(&first) = bytes.get(self.at) {
            if matches!(first, b' ' | b'\t'..=b'\r') {
                self.at += 1;
                continue;
            }
            if self.out.tokens.len() + self.out.unread.len() >= MAX_TOKENS {
                let message = format!("this is past the limit of {MAX_TOKENS} tokens");
                return Err(Fault::new(Code::Limit, Span::new(self.at, self.at), message));
            }
            let rest = &bytes[self.at..];
            match rest {
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => self.word(rest),
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => self.number(rest),
                [b'/', b'/', ..] => self.comment(scan::line(rest)),
                [b'/', b'*', ..] => match scan::block_comment(rest) {
                    Some(length) => self.comment(length),
                    None => return Err(self.mistake(2, "this comment is never closed".into())),
                },
                [b'#', ..] if self.is_at_directive() => self.directive()?,
                [b'$' | b'#', ..] | [b'{', b'{' | b'A'..=b'Z', ..] => self.hole(rest)?,
                [0x80..=0xFF, ..] => self.wide_character(rest),
                _ => self.punctuation(rest),
            }
        }
        Ok(())
    }

    fn mistake(&self, length: usize, message: String) -> Fault<Span> {
        Fault::new(Code::Syntax, Span::new(self.at, self.at + length), message)
    }

    #[inline(always)]
    fn push(&mut self, kind: Kind, word: Word, length: usize) {
        let is_kept = core::mem::take(&mut self.is_kept);
        let follows_directive = core::mem::take(&mut self.follows_directive);
        let span = Span::new(self.at, self.at + length);
        self.out.tokens.push(Token { kind, is_kept, follows_directive, word, span });
        self.at += length;
    }

    fn comment(&mut self, length: usize) {
        let text = &self.out.source[self.at + 2..self.at + length];
        self.is_kept |= text.trim_start().starts_with(KEEP);
        self.at += length;
    }

    #[inline(always)]
    fn intern(&mut self, name: &[u8]) -> Word {
        let word = self.out.words.intern(name);
        if word == self.meanings.len() {
            self.meanings.push((Kind::of_word(self.out.spelling(word as Word)), word as Word));
        }
        word as Word
    }

    #[inline(always)]
    fn word(&mut self, rest: &[u8]) {
        let length = scan::word(rest);
        let word = self.intern(&rest[..length]);
        // naga_oil's `#define N 4` fills in `#{N}` alone, and so `N` may be declared too.
        if self.meanings[word as usize].0 == Kind::Number
            && self.out.tokens.last().is_some_and(|token| token.kind.declares())
        {
            self.meanings[word as usize] = (Kind::Word, word);
        }
        let (kind, word) = self.meanings[word as usize];
        self.push_unless_glued(kind, word, rest, length);
    }

    fn number(&mut self, rest: &[u8]) {
        let number = Number::at_start(&self.out.source[self.at..self.at + rest.len()]);
        let kind = if number.is_well_formed() { Kind::Number } else { Kind::Stray };
        self.push_unless_glued(kind, self.at as u32, rest, number.length);
    }

    /// All of `vec${n}f` is a hole.
    #[inline(always)]
    fn push_unless_glued(&mut self, kind: Kind, word: Word, rest: &[u8], length: usize) {
        if let [b'$' | b'#' | b'{', ..] = rest[length..]
            && let Some(hole) = scan::hole(&rest[length..])
        {
            return self.push(Kind::Hole, 0, length + hole);
        }
        self.push(kind, word, length);
    }

    fn hole(&mut self, rest: &[u8]) -> Result<(), Fault<Span>> {
        let is_import = self.out.tokens.last().is_some_and(|it| it.kind == Kind::PathSeparator);
        match (scan::hole(rest).filter(|_| !is_import || rest[0] != b'{'), rest) {
            (Some(length), _) => self.push(Kind::Hole, 0, length),
            (None, [b'$' | b'#', b'{', ..]) => {
                return Err(self.mistake(2, "this hole is never closed".into()));
            }
            (None, _) => self.punctuation(rest),
        }
        Ok(())
    }

    #[cold]
    fn wide_character(&mut self, rest: &[u8]) {
        let character = scan::character(rest).unwrap_or_default();
        match character {
            _ if scan::is_blank(character) => self.at += character.len_utf8(),
            _ if unicode_ident::is_xid_start(character) => self.word(rest),
            _ => self.push(Kind::Stray, 0, character.len_utf8()),
        }
    }

    #[inline(always)]
    fn punctuation(&mut self, rest: &[u8]) {
        let (kind, length) = match rest {
            [b'>', ..] if self.close_template() => (Kind::CloseTemplate, 1),
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => (Kind::Compound, 3),
            [b'<', b'<', ..] | [b'>', b'>', ..] => (Kind::Shift, 2),
            [b'<' | b'>' | b'=' | b'!', b'=', ..] => (Kind::Comparison, 2),
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^', b'=', ..] => {
                (Kind::Compound, 2)
            }
            [b'&', b'&', ..] => (Kind::AndAnd, 2),
            [b'|', b'|', ..] => (Kind::OrOr, 2),
            [b'-', b'>', ..] => (Kind::Arrow, 2),
            [b':', b':', ..] => (Kind::PathSeparator, 2),
            _ => (single_character(rest[0]), 1),
        };
        self.follow_templates(kind, rest[0] == b'<' && length == 1);
        self.push(kind, 0, length);
    }

    fn close_template(&mut self) -> bool {
        let opener = self.templates.pop_if(|&mut (_, depth)| depth == self.depth);
        opener.inspect(|&(at, _)| self.out.tokens[at].kind = Kind::OpenTemplate).is_some()
    }

    #[inline(always)]
    fn follow_templates(&mut self, kind: Kind, is_less_than: bool) {
        match kind {
            Kind::Comparison if is_less_than => {
                let before = self.out.tokens.last().map(|token| token.kind);
                if matches!(before, Some(Kind::Word | Kind::Var | Kind::Hole)) {
                    self.templates.push((self.out.tokens.len(), self.depth));
                }
            }
            Kind::OpenParen | Kind::OpenBracket => self.depth += 1,
            Kind::CloseParen | Kind::CloseBracket | Kind::AndAnd | Kind::OrOr => {
                while self.templates.pop_if(|&mut (_, depth)| depth >= self.depth).is_some() {}
                self.depth = self.depth.saturating_add_signed(kind.nesting());
            }
            Kind::Equals | Kind::Compound | Kind::Semicolon | Kind::OpenBrace | Kind::Colon => {
                self.templates.clear();
                self.depth = 0;
            }
            _ => {}
        }
    }
}

/// `++` and `--` are two tokens each, since `a--b` is a difference.
#[inline(always)]
fn single_character(byte: u8) -> Kind {
    match byte {
        b'(' => Kind::OpenParen,
        b')' => Kind::CloseParen,
        b'[' => Kind::OpenBracket,
        b']' => Kind::CloseBracket,
        b'{' => Kind::OpenBrace,
        b'}' => Kind::CloseBrace,
        b'@' => Kind::At,
        b':' => Kind::Colon,
        b',' => Kind::Comma,
        b'.' => Kind::Dot,
        b';' => Kind::Semicolon,
        b'=' => Kind::Equals,
        b'<' | b'>' => Kind::Comparison,
        b'&' => Kind::And,
        b'|' => Kind::Or,
        b'^' => Kind::Xor,
        b'+' => Kind::Plus,
        b'-' => Kind::Minus,
        b'*' => Kind::Star,
        b'/' => Kind::Slash,
        b'%' => Kind::Percent,
        b'!' => Kind::Not,
        b'~' => Kind::Tilde,
        _ => Kind::Stray,
    }
}
