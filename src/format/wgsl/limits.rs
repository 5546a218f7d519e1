//! Refuses what would overflow naga's stack, or take it minutes or gigabytes.

use super::tokens::Token;
use crate::error::{Code, Fault, Span};
use alloc::{format, vec::Vec};

pub const MAX_TOKENS: usize = 1 << 21;
/// naga's time grows with the square of a function's length.
const MAX_FUNCTION_TOKENS: usize = 1 << 18;
/// Twice what Tint allows.
const MAX_OPERATORS: u32 = 1024;
/// Twice what Tint allows.
const MAX_ELSES: u32 = 256;

pub fn check(tokens: &[Token]) -> Result<(), Fault<Span>> {
    if let Some(excess) = tokens.get(MAX_TOKENS) {
        return Err(past(excess, MAX_TOKENS, "tokens"));
    }
    let found = [
        (deep_expression(tokens), MAX_OPERATORS as usize, "operators"),
        (long_else_chain(tokens), MAX_ELSES as usize, "`else` branches"),
        (long_function(tokens), MAX_FUNCTION_TOKENS, "tokens in a function"),
    ];
    for (token, limit, what) in found {
        if let Some(token) = token {
            return Err(past(&tokens[token], limit, what));
        }
    }
    Ok(())
}

#[cold]
pub fn past(token: &Token, limit: usize, what: &str) -> Fault<Span> {
    Fault::new(Code::Limit, token.span, format!("this is past the limit of {limit} {what}"))
}

fn long_function(tokens: &[Token]) -> Option<usize> {
    let mut start = None;
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "fn" if token.depth == 0 => start = Some(index),
            "}" if token.depth == 0 => start = None,
            _ if start.is_some_and(|start| index - start >= MAX_FUNCTION_TOKENS) => return start,
            _ => {}
        }
    }
    None
}

/// What lies in one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Group {
    /// Since the last separator: its own operators, and the height of its tallest inner group.
    operators: u32,
    inner: u32,
    /// Before that separator.
    tallest: u32,
}

impl Group {
    fn height(self) -> u32 {
        self.tallest.max(self.operators + self.inner)
    }
}

/// A chain's first operand lies under all of its operators, so a group's height adds to theirs.
fn deep_expression(tokens: &[Token]) -> Option<usize> {
    let byte = |at: usize| tokens.get(at).map_or(0, |token| token.text.as_bytes()[0]);
    let (mut around, mut group, mut prefixes) = (Vec::new(), Group::default(), 0);
    for index in 0..tokens.len() {
        let first = byte(index);
        let is_operator = match first {
            b'(' | b'[' => {
                around.push(core::mem::take(&mut group));
                false
            }
            b')' | b']' => {
                let height = group.height() + 1;
                group = around.pop().unwrap_or_default();
                group.inner = group.inner.max(height);
                first == b']'
            }
            b',' | b';' | b'{' | b'}' => {
                group = Group { tallest: group.height(), ..Group::default() };
                false
            }
            b'.' => byte(index + 1) > b'9',
            b'&' | b'|' | b'<' | b'>' if byte(index + 1) == first => false,
            // Those of `vec3<f32>` are no operators.
            b'<' => byte(index + 2) != b'>',
            b'>' => byte(index.wrapping_sub(2)) != b'<',
            b'=' => byte(index + 1) == b'=',
            _ => {
                matches!(first, b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~')
            }
        };
        // A run of prefix operators takes more stack than a chain does.
        prefixes = if matches!(first, b'-' | b'!' | b'~' | b'*' | b'&') { prefixes + 1 } else { 0 };
        group.operators += u32::from(is_operator) + if prefixes > 4 { 7 } else { 0 };
        if group.height() > MAX_OPERATORS {
            return Some(index);
        }
    }
    None
}

/// Each `else` is a level within the one before.
fn long_else_chain(tokens: &[Token]) -> Option<usize> {
    let (mut at_opening, mut depth) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        match token.text {
            "{" => at_opening.push(depth),
            "}" => {
                at_opening.pop();
                if tokens.get(index + 1).is_none_or(|next| next.text != "else") {
                    depth = at_opening.last().copied().unwrap_or(0);
                }
            }
            "else" if depth == MAX_ELSES => return Some(index),
            "else" => depth += 1,
            _ => {}
        }
    }
    None
}
