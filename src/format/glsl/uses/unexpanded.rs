//! Finds the calls that are not among the tokens: in branches that were not read, and in macros
//! that were not expanded.

use super::{Finder, Obstacle, Use, Verdict};
use crate::collections::Dictionary;
use crate::format::glsl::lex::{Kind, Marks, Token};
use crate::format::glsl::outline::Reach;
use crate::format::glsl::words::{BuiltIn, Meaning};
use alloc::{vec, vec::Vec};

impl Finder<'_> {
    pub(super) fn unexpanded(&mut self) {
        let (outline, file) = (self.outline, &self.outline.file);
        self.each_call(&outline.unread, &|_| Verdict::Left(Obstacle::Preprocessor));

        let mut is_declared = vec![false; file.words.len()];
        for variable in &outline.variables {
            is_declared[outline.token(variable.name).word as usize] = true;
        }
        // Then a macro may be used before the helpers.
        let is_late = file.tokens[..self.first_token].iter().any(|it| it.kind == Kind::OpenBrace);
        let mut is_used = Dictionary::default();
        for it in self.found.iter().filter(|it| it.token.marks.contains(Marks::IN_BODY)) {
            is_used.entry(u64::from(it.token.span.start), || ());
        }
        for definition in &file.macros.all {
            let (own, body) =
                (definition.name.word, definition.body.as_deref().unwrap_or_default());
            let reach = outline.reach[own as usize];
            if reach == Reach::None && file.is_whole {
                continue;
            }
            self.each_call(body, &|(name, verdict)| match reach {
                Reach::None if is_used.get(u64::from(name.span.start)).is_some() => Verdict::Stays,
                Reach::InFunctions if !is_late => {
                    let is_macro =
                        name.word != own && file.macros.named(name.word).next().is_some();
                    let is_theirs = is_macro || is_declared[name.word as usize];
                    if is_theirs { Verdict::Left(Obstacle::Name) } else { verdict }
                }
                _ => Verdict::Left(Obstacle::Macro),
            });
        }
    }

    /// `judge` is given each name that is at risk, and the verdict on the name alone.
    fn each_call(&mut self, tokens: &[Token], judge: &dyn Fn((&Token, Verdict)) -> Verdict) {
        let arities = arities(tokens);
        for (index, &token) in tokens.iter().enumerate().filter(|it| it.1.kind == Kind::Word) {
            let Meaning::BuiltIn(row) = self.outline.file.words.meaning(token.word) else {
                continue;
            };
            if !self.is_wanted[usize::from(row)] {
                continue;
            }
            let built_in = match arities.get(index + 1) {
                Some(&arity) => BuiltIn::called(row, arity),
                // A macro may stand for the name alone.
                None => BuiltIn::named(row).next(),
            };
            let is_sure = index + 1 < tokens.len() || BuiltIn::named(row).count() == 1;
            let verdict = match built_in.map_or(Verdict::Stays, |it| self.by_name(&token, it)) {
                Verdict::Stays => Verdict::Stays,
                verdict if is_sure => judge((&token, verdict)),
                _ => judge((&token, Verdict::Left(Obstacle::Preprocessor))),
            };
            self.found.push(Use { token, at: None, operand_length: 0, verdict });
        }
    }
}

/// By token: for a `(`, how many arguments it opens, and otherwise 0.
fn arities(tokens: &[Token]) -> Vec<usize> {
    let (mut arities, mut open) = (vec![0; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match (token.kind, open.last()) {
            (Kind::OpenParen, _) => arities[*open.push_mut(at)] = 1,
            (Kind::Comma, Some(&opener)) => arities[opener] += 1,
            (Kind::CloseParen, _) => _ = open.pop(),
            _ => {}
        }
    }
    arities
}
