//! Cuts GLSL into tokens, one at a time, so that the preprocessor can skip what is dead.

use super::Outcome;
use super::words::{Word, Words};
use crate::collections::Span;
use crate::error::{Code, Fault};
use crate::format::KEEP;
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum Kind {
    Word,
    Number,
    OpenParen,
    OpenBracket,
    OpenBrace,
    CloseParen,
    CloseBracket,
    CloseBrace,
    Comma,
    Semicolon,
    Dot,
    Question,
    Colon,
    /// `=`, or one such as `+=`.
    Assign,
    /// `++` or `--`.
    Step,
    /// `+` or `-`.
    Additive,
    /// `*` or `/`.
    Multiplicative,
    /// `==` or `!=`.
    Equality,
    /// `&&`, `||` or `^^`.
    Logical,
    /// Any other operator, or a stray character.
    Other,
    /// Text that is yet to come: a `${…}`, or what an `#include` brings.
    Hole,
    /// The `#` that begins a directive.
    Directive,
    /// Of a directive, of the source, or of whatever else is being read.
    #[default]
    End,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Marks: u8 {
        /// A comment exempts it from lowering.
        const KEPT = 1;
        /// Its text is in a `#define`.
        const IN_BODY = 1 << 1;
        /// It names a macro that was being expanded when it was met, and so never expands.
        const SPENT = 1 << 2;
        /// It may be a macro, depending on the device or on what the app defines.
        const UNSURE = 1 << 3;
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token {
    pub kind: Kind,
    pub marks: Marks,
    pub word: Word,
    pub span: Span,
    /// The innermost of the `#if` branches around it that may or may not be taken; or 0.
    pub branch: u32,
    /// The use of a macro that it came from, outermost; or 0.
    pub invocation: u32,
}

impl Kind {
    pub fn is_opener(self) -> bool {
        matches!(self, Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace)
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace)
    }
}

/// What joins two lines.
pub const CONTINUATION: [char; 3] = ['\\', '\r', '\n'];

pub struct Lexer<'s> {
    source: &'s [u8],
    pub at: usize,
    starts_line: bool,
    /// Then a line break ends what is read.
    pub is_in_directive: bool,
}

#[inline(always)]
pub fn is_in_word(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut byte) = ([true; 256], 0u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    TABLE[usize::from(byte)]
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str) -> Self {
        let at = if source.starts_with('\u{FEFF}') { 3 } else { 0 };
        Lexer { source: source.as_bytes(), at, starts_line: true, is_in_directive: false }
    }

    /// The byte at `at`, or past any line breaks there that a backslash takes away; and its end.
    #[inline]
    fn joined(&self, mut at: usize) -> (u8, usize) {
        loop {
            at += match self.source[at..] {
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', b'\r' | b'\n', ..] => 2,
                [byte, ..] => return (byte, at + 1),
                [] => return (b'\n', at),
            };
        }
    }

    fn take(&mut self, wanted: impl Fn(u8) -> bool) -> bool {
        let (byte, end) = self.joined(self.at);
        let is_taken = wanted(byte);
        if is_taken {
            self.at = end;
        }
        is_taken
    }

    /// To a line break that no backslash takes away; or, with `b'/'` to stop at, to that.
    fn skip_to_line_end(&mut self, stop: u8) {
        while let Some(found) = memchr::memchr3(b'\n', b'\r', stop, &self.source[self.at..]) {
            self.at += found;
            if self.source[self.at] == b'/' || self.source[..self.at].last() != Some(&b'\\') {
                return;
            }
            self.at += if self.source[self.at..].starts_with(b"\r\n") { 2 } else { 1 };
        }
        self.at = self.source.len();
    }

    /// Passes blanks and comments. Tells whether one of those exempts what follows.
    #[inline(always)]
    fn skip_gap(&mut self) -> Outcome<bool> {
        // Most gaps are one blank, or none.
        self.at += usize::from(self.source.get(self.at) == Some(&b' '));
        match self.source.get(self.at) {
            Some(0..=b' ' | b'/' | b'\\') => self.skip_long_gap(),
            _ => Ok(false),
        }
    }

    #[inline(never)]
    fn skip_long_gap(&mut self) -> Outcome<bool> {
        let mut is_kept = false;
        while let Some(&byte) = self.source.get(self.at) {
            match byte {
                b' ' | b'\t' | 0x0B | 0x0C => self.at += 1,
                b'\n' | b'\r' if self.is_in_directive => break,
                b'\n' | b'\r' => (self.at, self.starts_line) = (self.at + 1, true),
                b'\\' if matches!(self.source.get(self.at + 1), Some(b'\n' | b'\r')) => {
                    self.at += if self.source[self.at + 1..].starts_with(b"\r\n") { 3 } else { 2 };
                }
                b'/' => match self.joined(self.at + 1) {
                    (second @ (b'/' | b'*'), inside) => {
                        let text = self.source[inside..].trim_ascii_start();
                        is_kept |= text.starts_with(KEEP.as_bytes());
                        self.skip_comment(second == b'*', inside)?;
                    }
                    _ => break,
                },
                _ => break,
            }
        }
        Ok(is_kept)
    }

    fn skip_comment(&mut self, is_block: bool, inside: usize) -> Outcome {
        let opener = Span::new(self.at, inside);
        self.at = inside;
        if !is_block {
            self.skip_to_line_end(b'\n');
            return Ok(());
        }
        while let Some(found) = memchr::memchr(b'*', &self.source[self.at..]) {
            self.at += found + 1;
            if self.take(|byte| byte == b'/') {
                return Ok(());
            }
        }
        Err(Fault::new(Code::Syntax, opener, "this comment is never closed".into()))
    }

    /// Goes on to the next directive, or within a directive to its end.
    pub fn skip_text(&mut self) -> Outcome {
        loop {
            self.skip_gap()?;
            match self.source.get(self.at) {
                None | Some(b'\n' | b'\r') => return Ok(()),
                Some(b'#') if self.starts_line => return Ok(()),
                _ => (self.at, self.starts_line) = (self.at + 1, false),
            }
            self.skip_to_line_end(b'/');
        }
    }

    /// Goes to the start of the line after the directive.
    pub fn end_directive(&mut self) -> Outcome {
        self.skip_text()?;
        self.take(|byte| byte == b'\r');
        self.at += usize::from(self.source.get(self.at) == Some(&b'\n'));
        (self.is_in_directive, self.starts_line) = (false, true);
        Ok(())
    }

    pub fn next(&mut self, words: &mut Words) -> Outcome<Token> {
        let marks = if self.skip_gap()? { Marks::KEPT } else { Marks::empty() };
        let (start, mut word) = (self.at, 0);
        let kind = match self.source.get(start) {
            None | Some(b'\n' | b'\r') => Kind::End,
            Some(b'0'..=b'9') => self.number(),
            Some(b'.') if self.joined(start + 1).0.is_ascii_digit() => self.number(),
            Some(&byte) if is_in_word(byte) => {
                word = self.word(words);
                Kind::Word
            }
            Some(1..b' ') => {
                let message = "this is a control character".into();
                return Err(Fault::new(Code::Syntax, Span::new(start, start + 1), message));
            }
            Some(&byte) => {
                self.at += 1;
                self.mark(byte)
            }
        };
        self.starts_line = false;
        Ok(Token { kind, marks, word, span: Span::new(start, self.at), branch: 0, invocation: 0 })
    }

    fn word(&mut self, words: &mut Words) -> Word {
        let rest = &self.source[self.at..];
        let spelling = &rest[..rest.iter().take_while(|&&byte| is_in_word(byte)).count()];
        self.at += spelling.len();
        if self.source.get(self.at) != Some(&b'\\') {
            return words.intern(spelling);
        }
        let mut joined = Vec::from(spelling);
        while self.take(is_in_word) {
            joined.push(self.source[self.at - 1]);
        }
        words.intern(&joined)
    }

    fn number(&mut self) -> Kind {
        let is_hexadecimal = matches!(self.source[self.at..], [b'0', b'x' | b'X', ..]);
        while self.take(|byte| is_in_word(byte) || byte == b'.') {
            if matches!(self.source[self.at - 1], b'e' | b'E') && !is_hexadecimal {
                self.take(|byte| matches!(byte, b'+' | b'-'));
            }
        }
        Kind::Number
    }

    /// `first` has been taken.
    fn mark(&mut self, first: u8) -> Kind {
        match first {
            b'(' => Kind::OpenParen,
            b'[' => Kind::OpenBracket,
            b'{' => Kind::OpenBrace,
            b')' => Kind::CloseParen,
            b']' => Kind::CloseBracket,
            b'}' => Kind::CloseBrace,
            b',' => Kind::Comma,
            b';' => Kind::Semicolon,
            b'.' => Kind::Dot,
            b'?' => Kind::Question,
            b':' => Kind::Colon,
            b'#' if self.starts_line => Kind::Directive,
            b'$' if self.source.get(self.at) == Some(&b'{') => self.hole(),
            b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'&' | b'|' | b'^' | b'=' | b'!' => {
                self.operator(first)
            }
            _ => Kind::Other,
        }
    }

    fn operator(&mut self, first: u8) -> Kind {
        let is_doubled = b"+-<>&|^".contains(&first) && self.take(|byte| byte == first);
        match first {
            b'+' | b'-' if is_doubled => Kind::Step,
            b'&' | b'|' | b'^' if is_doubled => Kind::Logical,
            _ if self.take(|byte| byte == b'=') => match first {
                b'=' | b'!' => Kind::Equality,
                b'<' | b'>' if !is_doubled => Kind::Other,
                _ => Kind::Assign,
            },
            b'=' => Kind::Assign,
            b'+' | b'-' => Kind::Additive,
            b'*' | b'/' => Kind::Multiplicative,
            _ => Kind::Other,
        }
    }

    /// To the brace that closes it, or else to the end.
    fn hole(&mut self) -> Kind {
        let mut depth = 0;
        while let Some(&byte) = self.source.get(self.at) {
            self.at += 1;
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            if depth == 0 {
                break;
            }
        }
        Kind::Hole
    }
}
