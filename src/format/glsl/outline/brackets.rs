//! Pairs the brackets.

use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, Token};
use crate::format::glsl::preprocess::{Preprocessed, check_nesting, syntax};
use alloc::{vec, vec::Vec};

/// Gives each bracket's partner, by token, and the tokens that had to be taken out for that.
pub fn pair(file: &mut Preprocessed) -> Outcome<(Vec<u32>, Vec<Token>)> {
    if let Ok(partners) = partners(file) {
        return Ok((partners, Vec::new()));
    }
    let is_left_out = rival_branches(file);
    let unread = file.tokens.extract_if(.., |it| is_left_out[it.branch as usize]).collect();
    Ok((partners(file)?, unread))
}

fn partners(file: &Preprocessed) -> Outcome<Vec<u32>> {
    let (tokens, mut open) = (&file.tokens, Vec::<u32>::new());
    let mut partners = vec![0; tokens.len()];
    for (at, token) in (0..).zip(tokens) {
        if token.kind.is_opener() {
            check_nesting(open.len(), file.place(token), "brackets")?;
            open.push(at);
        } else if token.kind.is_closer() || token.kind == Kind::End && !open.is_empty() {
            let stray = || syntax(file.place(token), "this closes no bracket");
            let opener = open.pop().ok_or_else(stray)?;
            use Kind::*;
            match (tokens[opener as usize].kind, token.kind) {
                (OpenParen, CloseParen) | (OpenBracket, CloseBracket) | (OpenBrace, CloseBrace) => {
                }
                (OpenBrace, CloseParen | CloseBracket) => return Err(stray()),
                _ => {
                    return Err(syntax(
                        file.place(&tokens[opener as usize]),
                        "this is never closed",
                    ));
                }
            }
            (partners[opener as usize], partners[at as usize]) = (at, opener);
        }
    }
    Ok(partners)
}

/// By branch. Of those of one `#if` that each leave a bracket open, as two headers of a function
/// do, only the last can stay. Likewise of those that each close one.
fn rival_branches(file: &Preprocessed) -> Vec<bool> {
    let count = file.branches.len();
    let mut opened = vec![0; count];
    for token in &file.tokens {
        opened[token.branch as usize] +=
            i32::from(token.kind.is_opener()) - i32::from(token.kind.is_closer());
    }
    let (mut is_left_out, mut has_one) = (vec![false; count], vec![false; count]);
    for (number, branch) in file.branches.iter().enumerate().skip(1).rev() {
        if opened[number] != 0 {
            is_left_out[number] = core::mem::replace(&mut has_one[branch.eldest as usize], true);
            opened[branch.parent as usize] += if is_left_out[number] { 0 } else { opened[number] };
        }
    }
    for (number, branch) in file.branches.iter().enumerate() {
        is_left_out[number] |= is_left_out[branch.parent as usize];
    }
    is_left_out
}
