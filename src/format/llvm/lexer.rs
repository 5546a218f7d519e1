//! Splits LLVM IR text into tokens.

use crate::error::Span;
use alloc::{string::String, vec::Vec};
use memchr::{memchr, memchr_iter, memchr2, memchr3};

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
    pub span: Span,
}

#[derive(Clone)]
pub struct Lexer<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

static IS_NAME_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    IS_NAME_BYTE[byte as usize]
}

/// Whether a name needs no quotes.
pub fn is_plain_name(name: &str) -> bool {
    name.bytes().all(is_name_byte)
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
}

/// One spelling for a quoted name, however it is escaped: `"\C3\A9"` is `"é"`, and `"\72"` is `r`.
#[cold]
pub fn unescape(quoted: &[u8]) -> String {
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

/// Just past the byte order mark, if there is one.
pub fn start_of_code(text: &str) -> usize {
    text.len() - text.strip_prefix('\u{FEFF}').unwrap_or(text).len()
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Lexer { bytes: text.as_bytes(), position: start_of_code(text) }
    }

    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn end_of_name(&self, mut at: usize) -> usize {
        while IS_NAME_BYTE[self.byte(at) as usize] {
            at += 1;
        }
        at
    }

    fn end_of_digits(&self, mut at: usize) -> usize {
        while self.byte(at).is_ascii_digit() {
            at += 1;
        }
        at
    }

    fn end_of_line(&self, at: usize) -> usize {
        memchr2(b'\n', b'\r', &self.bytes[at..]).map_or(self.bytes.len(), |length| at + length)
    }

    /// Given where its opening quote is.
    fn end_of_string(&self, at: usize) -> Option<usize> {
        Some(at + 2 + memchr(b'"', &self.bytes[at + 1..])?)
    }

    /// Given where its `/*` is.
    fn end_of_comment(&self, at: usize) -> Option<usize> {
        let rest = &self.bytes[at + 2..];
        Some(at + 4 + memchr_iter(b'*', rest).find(|&star| rest.get(star + 1) == Some(&b'/'))?)
    }

    #[inline(always)]
    pub fn next(&mut self) -> Token {
        let mut start = self.position;
        let (kind, end) = loop {
            let byte = self.byte(start);
            // Ahead of the match, since one space before a token is the commonest thing of all.
            if byte == b' ' {
                start += 1;
                continue;
            }
            match byte {
                b'\n' | b'\r' | b'\t' => start += 1,
                b';' => start = self.end_of_line(start),
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'.' => {
                    break self.or_label(Kind::Word, self.end_of_name(start + 1));
                }
                b'%' => break self.name(Kind::Local, start),
                b',' | b'=' | b'(' | b')' | b'<' | b'>' | b'[' | b']' | b'{' | b'}' | b'*'
                | b'|' | b':' => break (Kind::Punctuation(byte), start + 1),
                b'0'..=b'9' | b'-' | b'+' => break self.number(start),
                b'@' => break self.name(Kind::Global, start),
                b'/' if self.byte(start + 1) == b'*' => match self.end_of_comment(start) {
                    Some(end) => start = end,
                    None => break (Kind::Invalid, start + 2),
                },
                _ => break self.rare(start),
            }
        };
        self.position = end;
        Token { kind, span: Span::new(start, end) }
    }

    #[inline(always)]
    fn or_label(&self, kind: Kind, end: usize) -> (Kind, usize) {
        if self.byte(end) == b':' { (Kind::Label, end + 1) } else { (kind, end) }
    }

    #[inline(always)]
    fn name(&self, kind: Kind, sigil: usize) -> (Kind, usize) {
        match self.end_of_name(sigil + 1) {
            end if end > sigil + 1 => (kind, end),
            quote if self.byte(quote) == b'"' => {
                self.end_of_string(quote).map_or((Kind::Invalid, quote + 1), |end| (kind, end))
            }
            end => (Kind::Invalid, end),
        }
    }

    fn number(&self, start: usize) -> (Kind, usize) {
        let digits = self.end_of_digits(start + 1);
        let mut end = self.end_of_name(digits);
        if self.byte(end) == b':' {
            return (Kind::Label, end + 1);
        }
        if end == digits {
            let has_digit = self.byte(end - 1).is_ascii_digit();
            return (if has_digit { Kind::Integer } else { Kind::Invalid }, end);
        }
        // `[2x float]`
        if end == digits + 1 && self.byte(digits) == b'x' {
            return (Kind::Integer, digits);
        }
        if self.byte(end) == b'+' && matches!(self.byte(end - 1), b'e' | b'E' | b'p' | b'P') {
            end = self.end_of_digits(end + 1);
        } else if self.byte(end) == b'(' && self.bytes[..end].ends_with(b"nan") {
            end = self.end_of_name(end + 1);
            end += usize::from(self.byte(end) == b')');
        }
        (Kind::Float, end)
    }

    fn rare(&self, start: usize) -> (Kind, usize) {
        let is_numbered = self.byte(start + 1).is_ascii_digit();
        match self.byte(start) {
            b'!' if is_numbered => (Kind::MetadataId, self.end_of_digits(start + 1)),
            b'!' => {
                let mut end = self.end_of_name(start + 1);
                while self.byte(end) == b'\\' {
                    end = self.end_of_name(end + 1);
                }
                (if end == start + 1 { Kind::Punctuation(b'!') } else { Kind::MetadataName }, end)
            }
            b'#' if is_numbered => (Kind::AttributeGroup, self.end_of_digits(start + 1)),
            b'#' if self.bytes[start..].starts_with(b"#dbg_") => {
                (Kind::DebugRecord, self.end_of_name(start + 1))
            }
            b'"' => match self.end_of_string(start) {
                Some(end) => self.or_label(Kind::String, end),
                None => (Kind::Invalid, start + 1),
            },
            b'$' | b'^' => {
                let (kind, end) = self.name(Kind::Other, start);
                self.or_label(kind, end)
            }
            _ if start == self.bytes.len() => (Kind::End, start),
            first => (Kind::Invalid, start + (first.leading_ones() as usize).max(1)),
        }
    }

    /// From just inside a `{`, finds the end of its `}` without making tokens.
    pub fn end_of_braces(&self) -> Option<usize> {
        let (mut at, mut depth) = (self.position, 1usize);
        loop {
            let stop = at + memchr3(b'}', b'"', b';', &self.bytes[at..])?;
            // Openers are rare, so a second search beats one that stops at five bytes.
            if let Some(skipped) = memchr2(b'{', b'/', &self.bytes[at..stop]) {
                at = self.openers_before(stop, at + skipped, &mut depth)?;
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
