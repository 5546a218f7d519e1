//! Refuses what would overflow the stack: naga recurses along each of these without a limit.

use super::tokens::{self, Token};
use crate::error::{Code, Fault, Span};
use crate::ir::Map;
use alloc::{format, vec, vec::Vec};

/// Twice what Tint allows.
const MAX_OPERATORS: u32 = 1024;
/// Twice what Tint allows.
const MAX_ELSES: u32 = 256;
const MAX_DECLARATIONS: usize = 1024;

pub fn check(tokens: &[Token]) -> Result<(), Fault<Span>> {
    let chains = [
        (deep_expression(tokens), MAX_OPERATORS as usize, "operators"),
        (long_else_chain(tokens), MAX_ELSES as usize, "`else` branches"),
        (deep_declaration(tokens), MAX_DECLARATIONS, "declarations that each need the next"),
    ];
    for (token, limit, what) in chains {
        if let Some(token) = token {
            let message = format!("this is past the limit of {limit} {what}");
            return Err(Fault::new(Code::Limit, tokens[token].span, message));
        }
    }
    Ok(())
}

/// Counts the operators since the last separator, in each open bracket.
fn deep_expression(tokens: &[Token]) -> Option<usize> {
    let byte = |at: usize| tokens.get(at).map_or(0, |token| token.text.as_bytes()[0]);
    let (mut at_opening, mut depth, mut prefixes) = (Vec::new(), 0, 0);
    for index in 0..tokens.len() {
        let first = byte(index);
        match first {
            b'(' | b'[' => {
                depth += 1;
                at_opening.push(depth);
            }
            b')' | b']' => depth = at_opening.pop().map_or(0, |inside| inside - 1),
            b',' | b';' | b'{' | b'}' => depth = at_opening.last().copied().unwrap_or(0),
            b'.' if byte(index + 1) > b'9' => depth += 1,
            b'&' | b'|' | b'<' | b'>' if byte(index + 1) == first => {}
            // Those of `vec3<f32>` are no operators.
            b'<' if byte(index + 2) != b'>' => depth += 1,
            b'>' if byte(index.wrapping_sub(2)) != b'<' => depth += 1,
            b'=' if byte(index + 1) == b'=' => depth += 1,
            b'+' | b'-' | b'*' | b'/' | b'%' | b'&' | b'|' | b'^' | b'!' | b'~' => depth += 1,
            _ => {}
        }
        // A run of prefix operators takes more stack than a chain does.
        prefixes = if matches!(first, b'-' | b'!' | b'~' | b'*' | b'&') { prefixes + 1 } else { 0 };
        depth += u32::from(first == b']') + if prefixes > 4 { 7 } else { 0 };
        if depth > MAX_OPERATORS {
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

/// Walks from each module-scope declaration to those that it names, depth first.
fn deep_declaration(tokens: &[Token]) -> Option<usize> {
    let names: Vec<_> = tokens::declared(tokens).collect();
    if names.len() <= MAX_DECLARATIONS {
        return None;
    }
    let mut by_name = Map::default();
    for (index, name) in names.iter().enumerate() {
        by_name.insert(name.text, index);
    }
    let start = |index: usize| {
        names.get(index).map_or(tokens.len(), |name| tokens::within(tokens, name.span).start)
    };
    let body = |index: usize| (index, start(index) + 1..start(index + 1));
    // The longest chain from each, or 0 before its visit.
    let mut heights = vec![0; names.len()];
    for root in 0..names.len() {
        let mut path = vec![body(root)];
        while let Some((index, rest)) = path.last_mut() {
            let index = *index;
            heights[index] = heights[index].max(1);
            match tokens.get(rest.clone()).and_then(<[_]>::first).map(|it| by_name.get(it.text)) {
                None => drop(path.pop()),
                Some(Some(&used)) if heights[used] == 0 => path.push(body(used)),
                Some(used) => {
                    rest.start += 1;
                    if let Some(&used) = used.filter(|&&used| used != index) {
                        heights[index] = heights[index].max(heights[used] + 1);
                    }
                }
            }
            if heights[index] > MAX_DECLARATIONS {
                return Some(start(index));
            }
        }
    }
    None
}
