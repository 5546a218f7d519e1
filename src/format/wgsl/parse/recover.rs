//! Goes on past text that cannot be parsed until a preprocessor has run.
//!
//! A failure is excused where a hole or a directive may be its cause. The statement's tokens are
//! then set aside, and the parser goes on after them. Any other failure is a mistake.

use super::{Failure, Parsed, Parser, Start, Syntax};
use crate::format::wgsl::lex::{Kind, Token};

impl Parser<'_, '_> {
    /// Whether the current hole stands for whole statements or declarations.
    pub(super) fn is_lone_hole(&self) -> bool {
        use Kind::*;
        match self.next_kind() {
            Equals | Compound | Dot | OpenBracket | OpenTemplate | Plus | Minus => false,
            // On one line, `${keyword} x = 1` may be a declaration.
            Word | OpenParen | Star | And => self.starts_line(self.at + 1),
            _ => true,
        }
    }

    pub(super) fn pass_lone_hole(&mut self) {
        self.last_hole = Some(self.advance());
    }

    pub(super) fn excuse_missing_brace(&mut self, opener: u32) -> Parsed {
        if self.last_hole.is_none_or(|hole| hole < opener) && !self.is_template() {
            return Err(Failure::Mistake(&"`}`"));
        }
        self.tree.is_open_ended = true;
        Ok(())
    }

    fn between(&self, first: u32, end: u32) -> &[Token] {
        &self.tokens[first as usize..end as usize]
    }

    /// For a failure at the current token, in a statement or declaration that began at `first`.
    fn is_excused(&self, first: u32) -> bool {
        let is_hole = |token: &Token| token.kind == Kind::Hole;
        let is_split = |first, last| self.lexed.branches.split(first..last + 1);
        let is_beside_hole =
            self.between(self.at.saturating_sub(1), self.at + 1).iter().any(is_hole);
        let may_close_hole =
            matches!(self.kind, Kind::Comma | Kind::CloseParen | Kind::CloseBracket)
                && self.between(first, self.at).iter().any(is_hole);
        // As the `2;` of `let a = #if A 1; #else 2; #endif` does.
        let may_end_statement_before = || {
            let ends = |it: &Token| {
                matches!(it.kind, Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace)
            };
            let before = self.between(0, first - 1).iter().rposition(ends).map_or(0, |at| at + 1);
            self.resumed_at == first || is_split(before as u32, first - 1)
        };
        // What a branch begins with must be able to follow what is before it.
        let branches = &self.lexed.branches;
        let opens_branch = self.at > first
            && branches.around(self.at).is_some_and(|branch| branch.start == self.at)
            && branches.around(self.at - 1).is_none_or(|branch| branch.end > self.at);
        is_beside_hole
            || may_close_hole
            || is_split(first, self.at - u32::from(opens_branch))
            || first > 0
                && self.token(first).follows_directive
                && (self.kind == Kind::Else || may_end_statement_before())
    }

    fn set_aside_from(&mut self, first: u32) {
        self.lexed.set_aside(&self.tokens[first as usize..self.at as usize]);
        self.resumed_at = self.at;
    }

    /// Goes on after the statement's `;`, or with its blocks.
    #[cold]
    pub(super) fn recover_in_block(
        &mut self,
        failure: Failure,
        start: Start,
        depth: u32,
    ) -> Parsed {
        let Failure::Expected(what) = failure else { return Err(failure) };
        // The blocks of an `if` that were read before the failure stand.
        let nodes = &self.tree.nodes[start.node as usize..];
        let read = nodes.iter().rposition(|node| node.syntax == Syntax::Block);
        let mut first = read.map_or(start.token, |block| nodes[block].end);
        if !self.is_excused(first) {
            return Err(Failure::Mistake(what));
        }
        self.tree.nodes.truncate(start.node as usize + read.map_or(0, |block| block + 1));
        self.depth = depth;
        loop {
            let is_switch = self.token(first).kind == Kind::Switch;
            let is_for = self.token(first).kind == Kind::For;
            while !matches!(self.kind, Kind::OpenBrace | Kind::CloseBrace | Kind::End) {
                let passed = self.advance();
                if self.token(passed).kind == Kind::Semicolon && !is_for {
                    self.set_aside_from(first);
                    return Ok(());
                }
            }
            self.set_aside_from(first);
            if self.kind == Kind::OpenBrace {
                if is_switch { self.cases() } else { self.block() }?;
            }
            if self.kind != Kind::Else {
                return Ok(());
            }
            first = self.at;
        }
    }

    /// Goes on after the declaration, or with its body if it is a function.
    #[cold]
    pub(super) fn recover_in_module(&mut self, failure: Failure, start: Start) -> Parsed {
        let Failure::Expected(what) = failure else { return Err(failure) };
        // A template may be only statements, or may have had a function opened by a hole.
        let is_two_words = (self.kind, self.next_kind()) == (Kind::Word, Kind::Word);
        let is_statement = self.at == start.token && !is_two_words && self.is_template();
        if !is_statement && !self.is_excused(start.token) {
            return Err(Failure::Mistake(what));
        }
        self.tree.nodes.truncate(start.node as usize);
        let is_hole_header = self.kind == Kind::Hole && self.next_kind() == Kind::OpenBrace;
        let keyword = self.between(start.token, self.at).iter().position(|it| it.kind.declares());
        let keyword = keyword.map(|offset| start.token + offset as u32);
        let declared = keyword.map(|at| self.token(at).kind);
        if declared == Some(Kind::Fn) || declared.is_none() && is_hole_header {
            let name = keyword.map_or(self.at, |at| at + 1);
            self.pass_until(|kind| matches!(kind, Kind::OpenBrace | Kind::Fn));
            self.set_aside_from(start.token);
            if self.kind == Kind::OpenBrace {
                self.body(start, name, false)?;
            }
            return Ok(());
        }
        let mut open =
            self.between(start.token, self.at).iter().map(|it| it.kind.nesting()).sum::<i32>();
        while !matches!(self.kind, Kind::Fn | Kind::End) {
            let kind = self.kind;
            self.advance();
            open += kind.nesting();
            if open <= 0 && matches!(kind, Kind::Semicolon | Kind::CloseBrace) {
                break;
            }
        }
        self.set_aside_from(start.token);
        self.tree.is_open_ended |= declared.is_none() || open > 0;
        Ok(())
    }

    fn pass_until(&mut self, is_end: fn(Kind) -> bool) {
        while self.kind != Kind::End && !is_end(self.kind) {
            self.advance();
        }
    }

    /// Whether the text is from a JavaScript template.
    fn is_template(&mut self) -> bool {
        let is_script = |it: &Token| it.kind == Kind::Hole && self.lexed.text(it).contains("${");
        *self.is_template.get_or_insert_with(|| self.tokens.iter().any(is_script))
    }
}
