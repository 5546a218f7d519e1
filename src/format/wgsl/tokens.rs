//! Just enough lexing to edit WGSL: naga's own lexer is private, and its spans omit operators.

use crate::error::Span;
use crate::format::KEEP;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// A word, the digits of a number, or one byte of punctuation.
    pub text: &'a str,
    pub span: Span,
    /// The brackets of any kind around it. A bracket is outside its own pair.
    pub depth: u32,
    pub is_kept: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(is_word_character)
    }
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    is_line_break(c) || matches!(c, ' ' | '\t' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

pub fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}

/// Block comments nest. One that is not closed runs to the end.
fn block_comment_length(text: &[u8]) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match &text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

/// The length of the word that `text` begins with. Plain loops over bytes stay quick in a build
/// that is optimized for size.
fn word_length(text: &str) -> usize {
    let (bytes, mut at) = (text.as_bytes(), 0);
    while at < bytes.len() {
        match bytes[at] {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' => at += 1,
            0x80.. => return text.find(|c| !is_word_character(c)).unwrap_or(text.len()),
            _ => break,
        }
    }
    at
}

/// Stops at `most` tokens.
pub fn tokenize(source: &str, most: usize) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut start, mut depth, mut is_kept) = (0, 0u32, false);
    while start < source.len() && tokens.len() < most {
        let first = source.as_bytes()[start];
        if matches!(first, b' ' | b'\t'..=b'\r') {
            start += 1;
            continue;
        }
        let rest = source.split_at(start).1;
        let (length, is_token) = match (rest.as_bytes(), word_length(rest)) {
            ([b'/', b'/', ..], _) => (rest.find(is_line_break).unwrap_or(rest.len()), false),
            ([b'/', b'*', ..], _) => (block_comment_length(rest.as_bytes()), false),
            // Outside ASCII, what is no part of a word is a blank.
            ([0x80..=0xFF, ..], 0) => (rest.ceil_char_boundary(1), false),
            (_, length) => (length.max(1), true),
        };
        let text = rest.split_at(length).0;
        if is_token {
            depth = depth.saturating_sub(matches!(first, b')' | b']' | b'}').into());
            tokens.push(Token { text, span: Span::new(start, start + length), depth, is_kept });
            depth += u32::from(matches!(first, b'(' | b'[' | b'{'));
            is_kept = false;
        } else if first == b'/' {
            is_kept |= text[2..].trim_start().starts_with(KEEP);
        }
        start += length;
    }
    let mut is_in_kept_function = false;
    for token in &mut tokens {
        let is_outermost = token.depth == 0;
        is_in_kept_function |= is_outermost && token.is_kept && matches!(token.text, "fn" | "@");
        token.is_kept |= is_in_kept_function;
        is_in_kept_function &= !(is_outermost && matches!(token.text, "}" | ";"));
    }
    tokens
}

/// The indices of the tokens in a stretch of the source.
pub fn within(tokens: &[Token], span: Span) -> Range<usize> {
    let from = |offset| tokens.partition_point(|token| token.span.start < offset);
    from(span.start)..from(span.end)
}

/// The index of the `%` that joins the operands of `a % b` or `a %= b`.
pub fn remainder_operator(tokens: &[Token], range: Range<usize>) -> Option<usize> {
    let depth = tokens.get(range.start)?.depth;
    let mut outermost = range.filter(|&index| tokens[index].depth == depth);
    let is = |index: usize, text| tokens.get(index).is_some_and(|token| token.text == text);
    if let Some(compound) = outermost.clone().find(|&at| is(at, "%") && is(at + 1, "=")) {
        return Some(compound);
    }
    // The right operand holds no other operator, bar those in a template list.
    let is_shift = |at: usize| is(at + 1, "<") || is(at.wrapping_sub(1), "<");
    let mut open_lists = 0;
    outermost.rfind(|&at| {
        open_lists += i32::from(is(at, ">")) - i32::from(is(at, "<") && !is_shift(at));
        open_lists == 0 && is(at, "%")
    })
}

/// The index of the name that a declaration introduces, if its keyword is at `at`.
pub fn name_declared(tokens: &[Token], at: usize) -> Option<usize> {
    let mut after = at + 1..tokens.len();
    match tokens[at].text {
        "var" if tokens.get(at + 1)?.text == "<" => {
            // An address space, an access mode and their commas.
            after.by_ref().take(6).find(|&at| tokens[at].text == ">").and_then(|_| after.next())
        }
        "var" | "let" | "fn" | "const" | "override" | "alias" | "struct" => after.next(),
        _ => None,
    }
}

/// The indices of `keys`, in their order and then in their own. One sort serves every caller.
pub fn sorted(keys: &mut dyn Iterator<Item = [u32; 2]>) -> impl Iterator<Item = usize> + use<> {
    let mut order: Vec<_> = keys.zip(0u32..).collect();
    order.sort_unstable();
    order.into_iter().map(|(_, index)| index as usize)
}
