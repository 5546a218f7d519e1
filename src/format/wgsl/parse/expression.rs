//! Expressions. A type is written as an expression is.

use super::{Failure, Parsed, Parser, Start, Syntax};
use crate::format::wgsl::lex::Kind;

/// Higher binds tighter. WGSL wants brackets between some of these; the browser will say so.
#[inline(always)]
fn precedence(operator: Kind) -> u8 {
    match operator {
        Kind::Star | Kind::Slash | Kind::Percent => 7,
        Kind::Plus | Kind::Minus => 6,
        Kind::Shift => 5,
        Kind::Comparison => 4,
        Kind::And | Kind::Or | Kind::Xor => 3,
        Kind::AndAnd => 2,
        Kind::OrOr => 1,
        _ => 0,
    }
}

impl Parser<'_, '_> {
    #[inline(always)]
    pub(super) fn expression(&mut self) -> Parsed {
        self.operators_above(0)
    }

    fn operators_above(&mut self, floor: u8) -> Parsed {
        let start = self.start();
        self.unary()?;
        while precedence(self.kind) > floor {
            let (level, operator) = (precedence(self.kind), self.advance());
            self.operators_above(level)?;
            self.finish(Syntax::Binary, start, operator);
        }
        Ok(())
    }

    pub(super) fn unary(&mut self) -> Parsed {
        let first = self.at;
        while matches!(self.kind, Kind::Minus | Kind::Not | Kind::Tilde | Kind::Star | Kind::And) {
            self.advance();
        }
        let start = self.start();
        self.primary()?;
        while matches!(self.kind, Kind::Dot | Kind::OpenBracket) {
            if self.eat(Kind::Dot) {
                let member = self.name()?;
                self.finish(Syntax::Member, start, member);
            } else {
                self.enclosed(Syntax::Index, start, Kind::CloseBracket, &"`]`")?;
            }
        }
        for operator in (first..start.token).rev() {
            self.finish(Syntax::Unary, Start { token: operator, ..start }, operator);
        }
        Ok(())
    }

    #[inline(always)]
    fn primary(&mut self) -> Parsed {
        let start = self.start();
        match self.kind {
            Kind::Number | Kind::True | Kind::False => {
                self.advance();
                self.finish(Syntax::Literal, start, start.token);
            }
            Kind::Word | Kind::Hole => {
                self.templated_name()?;
                if self.kind == Kind::OpenParen {
                    self.arguments()?;
                    self.finish(Syntax::Call, start, start.token);
                }
            }
            Kind::OpenParen => {
                self.enclosed(Syntax::Parenthesized, start, Kind::CloseParen, &"`)`")?
            }
            _ => return Err(Failure::Expected(&"an expression")),
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn templated_name(&mut self) -> Parsed {
        let start = self.start();
        let mut syntax = if self.kind == Kind::Hole { Syntax::Hole } else { Syntax::Name };
        self.advance();
        while self.eat(Kind::PathSeparator) {
            self.name()?;
            syntax = Syntax::Path;
        }
        if self.kind == Kind::OpenTemplate {
            self.template_arguments()?;
        }
        self.finish(syntax, start, start.token);
        Ok(())
    }

    fn enclosed(
        &mut self,
        syntax: Syntax,
        start: Start,
        closer: Kind,
        what: &'static &str,
    ) -> Parsed {
        let opener = self.descend()?;
        self.expression()?;
        self.expect(closer, what)?;
        self.depth -= 1;
        self.finish(syntax, start, opener);
        Ok(())
    }

    pub(super) fn arguments(&mut self) -> Parsed {
        self.list(Kind::CloseParen, &"`,` or `)`")
    }

    pub(super) fn template_arguments(&mut self) -> Parsed {
        self.list(Kind::CloseTemplate, &"`,` or `>`")
    }

    fn list(&mut self, closer: Kind, what: &'static &str) -> Parsed {
        self.descend()?;
        while self.kind != closer {
            self.expression()?;
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.depth -= 1;
        self.expect(closer, what)
    }
}
