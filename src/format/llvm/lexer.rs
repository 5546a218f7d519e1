//! Splits LLVM IR text into tokens.

use super::keyword::Keyword;
use super::scan::{Class, Window, prefix};
use crate::error::Span;
use alloc::{string::String, vec::Vec};
use memchr::{memchr2, memchr3};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    /// A keyword, or `...`.
    Word,
    /// `name:`, `5:` or `"name":`.
    Label,
    /// `%name` or `%5`.
    Local,
    Global,
    Integer,
    Float,
    String,
    /// `!dbg`.
    MetadataName,
    /// `!5`.
    MetadataId,
    /// `#5`.
    AttributeGroup,
    /// `#dbg_value`.
    DebugRecord,
    /// `$comdat` or `^5`.
    Other,
    Punctuation(u8),
    /// A character that starts no token, or a string or comment that never ends.
    Invalid,
    End,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: Kind,
    pub keyword: Keyword,
    pub span: Span,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    window: Window,
    pub token: Token,
    /// Where the token before it ends.
    pub end: u32,
}

#[inline(always)]
fn is_punctuation(byte: u8) -> bool {
    static TABLE: [bool; 256] = {
        let (mut table, mut rest) = ([false; 256], b",=()<>[]{}*|:".as_slice());
        while let [byte, others @ ..] = rest {
            (table[*byte as usize], rest) = (true, others);
        }
        table
    };
    TABLE[usize::from(byte)]
}

pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_')
}

/// Whether a name needs no quotes.
pub fn is_plain_name(name: &str) -> bool {
    name.bytes().all(is_name_byte)
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// What a string in quotes stands for.
pub fn string_bytes(quoted: &[u8]) -> Vec<u8> {
    let (mut bytes, mut rest) = (Vec::new(), &quoted[1..quoted.len() - 1]);
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    while let [first, after @ ..] = rest {
        let mut digits = after.iter().map(digit);
        let (byte, length) = match (first, digits.next().flatten(), digits.next().flatten()) {
            (b'\\', Some(high), Some(low)) => ((high << 4 | low) as u8, 3),
            (b'\\', ..) if after.first() == Some(first) => (*first, 2),
            _ => (*first, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
    bytes
}

/// One spelling for a quoted name, however it is escaped: `"\C3\A9"` is `"é"`, and `"\72"` is `r`.
#[cold]
pub fn unescape(quoted: &[u8]) -> String {
    let bytes = string_bytes(quoted);
    let (mut spelled, is_text) = (Vec::new(), core::str::from_utf8(&bytes).is_ok());
    for byte in bytes {
        if matches!(byte, ..b' ' | b'"' | b'\\' | 127) || byte > 127 && !is_text {
            let hex = |digit: u8| b"0123456789ABCDEF"[usize::from(digit)];
            spelled.extend_from_slice(&[b'\\', hex(byte >> 4), hex(byte & 15)]);
        } else {
            spelled.push(byte);
        }
    }
    let name = String::from_utf8_lossy(&spelled);
    if is_plain_name(&name) { name.into() } else { ["\"", &name, "\""].concat() }
}

/// Where the next of either of two bytes is.
#[inline(never)]
pub fn find(text: &[u8], [first, second]: [u8; 2], from: usize) -> Option<usize> {
    Some(from + memchr2(first, second, &text[from..])?)
}

/// Just past the byte order mark, if there is one.
pub fn start_of_code(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len()
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let span = Span::new(0, start_of_code(text));
        let token = Token { kind: Kind::End, keyword: Keyword::None, span };
        let mut lexer = Lexer { bytes: text.as_bytes(), window: Window::EMPTY, token, end: 0 };
        lexer.advance();
        lexer
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn end_of(&mut self, class: Class, at: usize) -> usize {
        self.window.end_of_run(self.bytes, at, class)
    }

    fn end_of_line(&self, at: usize) -> usize {
        find(self.bytes, [b'\n', b'\r'], at).unwrap_or(self.bytes.len())
    }

    /// Given where its opening quote is.
    fn end_of_string(&self, at: usize) -> Option<usize> {
        Some(find(self.bytes, [b'"'; 2], at + 1)? + 1)
    }

    /// Given where its `/*` is.
    fn end_of_comment(&self, at: usize) -> Option<usize> {
        Some(at + 4 + self.bytes[at + 2..].windows(2).position(|pair| pair == b"*/")?)
    }

    /// Moves on to the next token. Loops and rare tokens are kept out of line, since V8 would
    /// set up for them on every call.
    #[inline(never)]
    pub fn advance(&mut self) {
        self.end = self.token.span.end;
        let start = self.end_of(Class::Blank, self.end as usize);
        self.token.span.start = start as u32;
        self.token.keyword = Keyword::None;
        let first = self.byte(start);
        // The commonest first: these tests are predicted better than one jump through a table.
        if first.is_ascii_lowercase() {
            self.word(start);
        } else if first == b'%' {
            self.name(Kind::Local, start);
        } else if is_punctuation(first) {
            self.set(Kind::Punctuation(first), start + 1);
        } else if first.is_ascii_digit() {
            self.number(start);
        } else {
            self.rare(start);
        }
    }

    #[inline(always)]
    fn word(&mut self, start: usize) {
        let end = self.end_of(Class::Name, start);
        if self.end_token(Kind::Word, end) {
            self.token.keyword = Keyword::of(prefix(self.bytes, start, end - start));
        }
    }

    #[inline(always)]
    fn name(&mut self, kind: Kind, sigil: usize) {
        match self.end_of(Class::Name, sigil + 1) {
            end if end > sigil + 1 => self.set(kind, end),
            _ => self.quoted(kind, sigil + 1),
        }
    }

    /// As [`Lexer::advance`], but with no call if `likely` is next: blanks, then punctuation.
    #[inline(always)]
    pub fn advance_to<const N: usize>(&mut self, likely: &[u8; N]) {
        let end = self.token.span.end;
        if self.bytes[end as usize..].first_chunk() != Some(likely) {
            return self.advance();
        }
        let span = Span { start: end + N as u32 - 1, end: end + N as u32 };
        self.token = Token { kind: Kind::Punctuation(likely[N - 1]), keyword: Keyword::None, span };
        self.end = end;
    }

    /// As [`Lexer::advance`], but with no call if a space and a local name are next.
    #[inline(always)]
    pub fn advance_to_local(&mut self) {
        let end = self.token.span.end;
        if self.bytes[end as usize..].first_chunk() != Some(b" %") {
            return self.advance();
        }
        (self.end, self.token.span.start, self.token.keyword) = (end, end + 1, Keyword::None);
        self.name(Kind::Local, end as usize + 1);
    }

    #[inline(always)]
    fn set(&mut self, kind: Kind, end: usize) {
        (self.token.kind, self.token.span.end) = (kind, end as u32);
    }

    /// False if a colon makes it a label instead.
    #[inline(always)]
    fn end_token(&mut self, kind: Kind, end: usize) -> bool {
        let is_label = self.byte(end) == b':';
        if is_label {
            self.set(Kind::Label, end + 1)
        } else {
            self.set(kind, end)
        }
        !is_label
    }

    /// A string, or a name after its sigil, whose quote should be at `quote`.
    #[inline(never)]
    fn quoted(&mut self, kind: Kind, quote: usize) {
        match (self.byte(quote) == b'"').then(|| self.end_of_string(quote)) {
            Some(Some(end)) if matches!(kind, Kind::Local | Kind::Global) => self.set(kind, end),
            Some(Some(end)) => drop(self.end_token(kind, end)),
            Some(None) => self.set(Kind::Invalid, quote + 1),
            None => self.set(Kind::Invalid, quote),
        }
    }

    #[inline(never)]
    fn number(&mut self, start: usize) {
        let digits = self.end_of(Class::Digit, start + 1);
        let mut end = self.end_of(Class::Name, digits);
        if !self.end_token(Kind::Integer, end) {
            return;
        }
        if end == digits {
            let has_digit = self.byte(end - 1).is_ascii_digit();
            return self.set(if has_digit { Kind::Integer } else { Kind::Invalid }, end);
        }
        // `[2x float]`
        if end == digits + 1 && self.byte(digits) == b'x' {
            return self.set(Kind::Integer, digits);
        }
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.end_of(Class::Digit, end + 1);
        } else if self.byte(end) == b'(' && self.bytes[..end].ends_with(b"nan") {
            end = self.end_of(Class::Name, end + 1);
            end += usize::from(self.byte(end) == b')');
        }
        self.set(Kind::Float, end);
    }

    #[inline(never)]
    fn rare(&mut self, start: usize) {
        let is_numbered = self.byte(start + 1).is_ascii_digit();
        let class = if is_numbered && self.byte(start) < b'$' { Class::Digit } else { Class::Name };
        let mut end = self.end_of(class, start + 1);
        match self.byte(start) {
            b'@' => self.name(Kind::Global, start),
            b'-' | b'+' => self.number(start),
            b'A'..=b'Z' | b'_' | b'.' => self.word(start),
            b'!' if is_numbered => self.set(Kind::MetadataId, end),
            b'!' => {
                while self.byte(end) == b'\\' {
                    end = self.end_of(Class::Name, end + 1);
                }
                let is_bare = end == start + 1;
                self.set(if is_bare { Kind::Punctuation(b'!') } else { Kind::MetadataName }, end);
            }
            b'#' if is_numbered => self.set(Kind::AttributeGroup, end),
            b'#' if self.bytes[start..].starts_with(b"#dbg_") => self.set(Kind::DebugRecord, end),
            b'"' => self.quoted(Kind::String, start),
            b'$' | b'^' if end > start + 1 || self.byte(end) == b':' => {
                self.end_token(Kind::Other, end);
            }
            b'$' | b'^' => self.quoted(Kind::Other, end),
            b';' => self.comments(start),
            b'/' if self.byte(start + 1) == b'*' => self.comments(start),
            _ if start == self.bytes.len() => self.set(Kind::End, start),
            first => self.set(Kind::Invalid, start + (first.leading_ones() as usize).max(1)),
        }
    }

    /// Reads the token after all the comments that begin at `at`.
    fn comments(&mut self, mut at: usize) {
        loop {
            let end = match self.bytes[at..] {
                [b';', ..] => Some(self.end_of_line(at)),
                [b'/', b'*', ..] => self.end_of_comment(at),
                _ => break,
            };
            let Some(end) = end else {
                self.token.span.start = at as u32;
                return self.set(Kind::Invalid, at + 2);
            };
            at = self.end_of(Class::Blank, end);
        }
        let end = self.end;
        self.token.span.end = at as u32;
        self.advance();
        self.end = end;
    }

    /// At a `{`, finds the end of its `}` without making tokens.
    pub fn end_of_braces(&self) -> Option<usize> {
        let (mut at, mut depth) = (self.token.span.end as usize, 1usize);
        loop {
            let stop = at + memchr3(b'}', b'"', b';', &self.bytes[at..])?;
            // Openers are rare, so a second search beats one that stops at five bytes.
            if let Some(opener) = find(&self.bytes[..stop], [b'{', b'/'], at) {
                at = self.openers_before(stop, opener, &mut depth)?;
                if at > stop {
                    continue;
                }
            }
            at = match self.bytes[stop] {
                b'"' => self.end_of_string(stop)?,
                b';' => self.end_of_line(stop),
                _ if depth == 1 => return Some(stop + 1),
                _ => {
                    depth -= 1;
                    stop + 1
                }
            };
        }
    }

    /// Counts each `{` and steps over each comment, up to `stop` or the comment that hides it.
    fn openers_before(&self, stop: usize, mut at: usize, depth: &mut usize) -> Option<usize> {
        while at < stop {
            *depth += usize::from(self.bytes[at] == b'{');
            at =
                if self.bytes[at..].starts_with(b"/*") { self.end_of_comment(at)? } else { at + 1 };
        }
        Some(at)
    }
}
