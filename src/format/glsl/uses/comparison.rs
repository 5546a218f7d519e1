//! Finds `x != x` and `x == x`, which test for a NaN, and which a driver may fold away.

use super::definitions::{are_equal, is_float};
use super::{Finder, Obstacle, Use, Verdict};
use crate::format::glsl::lex::Kind;
use crate::format::glsl::words::{BuiltIn, Meaning};

impl Finder<'_> {
    pub(super) fn comparison(&mut self, at: usize) {
        let outline = self.outline;
        let built_in = BuiltIn::comparison(outline.text(at) == "!=");
        let mut end = at + 1;
        while is_in_operand(outline.kind(end)) {
            end = outline.after(end);
        }
        let operand_length = end - (at + 1);
        if !(1..at).contains(&operand_length) || !self.wants(built_in) {
            return;
        }
        let (start, token) = (at - operand_length, *outline.token(at));
        let is_whole = (is_boundary(outline.kind(start - 1))
            || outline.meaning(start - 1) == Meaning::Jump)
            && is_boundary(outline.kind(end))
            && outline.token(start).branch == token.branch;
        if is_whole && are_equal(outline, start..at, at + 1..end) {
            let verdict = match is_float(outline, start..at) {
                true => Verdict::general(built_in),
                false => Verdict::Left(Obstacle::UnknownType),
            };
            let verdict = self.placed(at, outline.stage(start..at), verdict);
            self.found.push(Use { token, at: Some(at), operand_length, verdict });
        }
    }
}

fn is_in_operand(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Word | Number | Dot | Additive | Multiplicative | OpenParen | OpenBracket)
}

/// Whether it binds more loosely than `==`.
fn is_boundary(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Logical | Question | Colon | Comma | Semicolon | Assign | OpenParen | CloseParen)
}
