//! Finds an extension in the `enable` directives, and takes it out of them.

use super::lex::{Kind, Lexed};
use super::patches::Patches;

/// The tokens that name any of these extensions.
pub fn tokens<'m>(lexed: &'m Lexed, names: &'m [&str]) -> impl Iterator<Item = usize> + 'm {
    let mut is_in_enable = false;
    (0..lexed.tokens.len()).filter(move |&at| {
        let token = &lexed.tokens[at];
        is_in_enable = token.kind == Kind::Enable || is_in_enable && token.kind != Kind::Semicolon;
        is_in_enable && names.contains(&lexed.text(token))
    })
}

/// A directive that names no other goes as a whole.
pub fn remove(lexed: &Lexed, names: &[&str], patches: &mut Patches) {
    let kind = |at: usize| lexed.tokens[at].kind;
    let is_other =
        |at: usize| kind(at) == Kind::Word && !names.contains(&lexed.text(&lexed.tokens[at]));
    for first in (0..lexed.tokens.len()).filter(|&at| kind(at) == Kind::Enable) {
        let last =
            (first..lexed.tokens.len()).find(|&at| kind(at) == Kind::Semicolon).unwrap_or(first);
        if !(first..last).any(is_other) {
            patches.replace_all(first as u32..last as u32 + 1, "");
            continue;
        }
        for at in (first..last).filter(|&at| kind(at) == Kind::Word && !is_other(at)) {
            // A comma may end the list.
            let end = at + 1 + usize::from(kind(at + 1) == Kind::Comma);
            patches.replace_all(at as u32..end as u32, "");
        }
    }
}
