//! Follows the macros that could not be expanded, since a branch decides what they are.

use super::{Context, Outline};
use crate::format::glsl::lex::{Kind, Marks, Token};
use crate::format::glsl::words::Meaning;
use alloc::vec::Vec;

/// Where such a macro may put its text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reach {
    None,
    /// Only where any function may be called.
    InFunctions,
    Anywhere,
}

/// Works out `reach`, and `is_obscure` for all the text that was not read.
pub fn follow(outline: &mut Outline) {
    let Outline { file, facts, unread, is_obscure, reach, .. } = outline;
    let mut obscure = |tokens: &[Token]| {
        for (at, token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Word) {
            let is_called = tokens.get(at + 1).is_none_or(|next| next.kind == Kind::OpenParen);
            is_obscure[token.word as usize] |=
                !is_called || file.words.meaning(token.word) == Meaning::Name;
        }
    };
    obscure(unread);
    let read = file.tokens.iter().zip(facts.iter().map(|fact| fact.context == Context::Body));
    let mut pending: Vec<_> = (read.chain(unread.iter().map(|token| (token, false))))
        .filter(|(token, _)| token.marks.contains(Marks::UNSURE))
        .map(|(token, is_free)| (token.word, is_free))
        .collect();
    while let Some((word, is_free)) = pending.pop() {
        let found = if is_free { Reach::InFunctions } else { Reach::Anywhere };
        let may_fix = |token: &Token| {
            use Meaning::*;
            token.kind == Kind::OpenBracket
                || token.kind == Kind::Word
                    && matches!(
                        file.words.meaning(token.word),
                        Const | Case | Loop | SamplingWithOffset
                    )
        };
        if reach[word as usize] >= found {
            continue;
        }
        let bodies = || file.macros.named(word).filter_map(|it| it.body.as_deref());
        let is_free = is_free && !bodies().flatten().any(may_fix);
        reach[word as usize] = if is_free { Reach::InFunctions } else { Reach::Anywhere };
        for body in bodies() {
            obscure(body);
            pending.extend(
                body.iter().filter(|it| it.kind == Kind::Word).map(|it| (it.word, is_free)),
            );
        }
    }
}
