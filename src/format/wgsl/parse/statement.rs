//! Statements.

use super::{Failure, Parsed, Parser, Syntax};
use crate::format::wgsl::lex::Kind;

impl Parser<'_, '_> {
    pub(super) fn block(&mut self) -> Parsed {
        self.braces(Self::statement, false)
    }

    pub(super) fn cases(&mut self) -> Parsed {
        self.braces(Self::case, false)
    }

    /// `{`, what `item` reads any number of times, and `}`.
    fn braces(&mut self, item: fn(&mut Self) -> Parsed, is_conditional: bool) -> Parsed {
        let start = self.start();
        self.attributes()?;
        if self.kind != Kind::OpenBrace {
            return Err(Failure::Expected(&"`{`"));
        }
        let opener = self.descend()?;
        while !self.eat(Kind::CloseBrace) {
            if self.kind == Kind::End {
                self.excuse_missing_brace(opener)?;
                break;
            }
            let (start, depth) = (self.start(), self.depth);
            if let Err(failure) = item(self) {
                self.recover_in_block(failure, start, depth)?;
            }
            self.end_condition(start);
        }
        self.depth -= 1;
        let branches = &self.lexed.branches;
        let may_lack_braces = branches.around(opener) != branches.around(self.at - 1);
        self.finish_declaration(Syntax::Block, start, opener, is_conditional || may_lack_braces);
        Ok(())
    }

    fn statement(&mut self) -> Parsed {
        let start = self.start();
        let is_conditional = self.attributes()?;
        match self.kind {
            Kind::OpenBrace => return self.braces(Self::statement, is_conditional),
            Kind::If => return self.if_statement(),
            Kind::For => return self.for_statement(),
            Kind::Switch | Kind::While => {
                let body = if self.kind == Kind::Switch { Self::cases } else { Self::block };
                self.advance();
                self.expression()?;
                return body(self);
            }
            Kind::Loop | Kind::Continuing => {
                self.advance();
                return self.block();
            }
            Kind::Hole if self.is_lone_hole() => {
                self.pass_lone_hole();
                return Ok(());
            }
            Kind::Let | Kind::Var | Kind::Const => {
                return self.variable(start, is_conditional);
            }
            Kind::Return => {
                let keyword = self.advance();
                if self.kind != Kind::Semicolon {
                    let value = self.start();
                    self.expression()?;
                    self.finish(Syntax::Return, value, keyword);
                }
            }
            Kind::Break => {
                self.advance();
                if self.eat(Kind::If) {
                    self.expression()?;
                }
            }
            Kind::Continue | Kind::Discard => drop(self.advance()),
            Kind::ConstAssert => self.constant_after_token()?,
            Kind::Semicolon => {}
            _ => self.assignment_or_call()?,
        }
        self.expect(Kind::Semicolon, &"`;`")
    }

    /// Passes a token, and reads an expression that the compiler must evaluate.
    pub(super) fn constant_after_token(&mut self) -> Parsed {
        self.advance();
        let start = self.start();
        self.expression()?;
        self.finish(Syntax::MustBeConstant, start, start.token);
        Ok(())
    }

    fn if_statement(&mut self) -> Parsed {
        while self.eat(Kind::If) {
            self.expression()?;
            self.block()?;
            if !self.eat(Kind::Else) {
                return Ok(());
            }
        }
        self.block()
    }

    fn for_statement(&mut self) -> Parsed {
        let start = self.start();
        self.advance();
        self.expect(Kind::OpenParen, &"`(`")?;
        if matches!(self.kind, Kind::Let | Kind::Var | Kind::Const) {
            self.variable(self.start(), false)?;
        } else {
            self.clause(Self::assignment_or_call, Kind::Semicolon, &"`;`")?;
        }
        self.clause(Self::expression, Kind::Semicolon, &"`;`")?;
        self.clause(Self::assignment_or_call, Kind::CloseParen, &"`)`")?;
        self.block()?;
        self.finish(Syntax::For, start, start.token);
        Ok(())
    }

    /// A part of a `for` header, which may be empty.
    fn clause(&mut self, read: fn(&mut Self) -> Parsed, end: Kind, what: &'static &str) -> Parsed {
        if self.kind != end {
            read(self)?;
        }
        self.expect(end, what)
    }

    fn case(&mut self) -> Parsed {
        self.attributes()?;
        match self.kind {
            Kind::Hole if self.is_lone_hole() => {
                self.pass_lone_hole();
                return Ok(());
            }
            Kind::Default => drop(self.advance()),
            Kind::Case => self.selectors()?,
            _ => return Err(Failure::Expected(&"`case`, `default` or `}`")),
        }
        self.eat(Kind::Colon);
        self.block()
    }

    /// From `case`. Each selector follows that or a comma.
    fn selectors(&mut self) -> Parsed {
        loop {
            match self.next_kind() {
                Kind::Default => self.go_to(self.at + 2),
                Kind::Colon | Kind::OpenBrace | Kind::At if self.eat(Kind::Comma) => {}
                _ => self.constant_after_token()?,
            }
            if self.kind != Kind::Comma {
                return Ok(());
            }
        }
    }

    fn assignment_or_call(&mut self) -> Parsed {
        let start = self.start();
        match self.kind {
            Kind::Underscore => {
                self.advance();
                self.expect(Kind::Equals, &"`=`")?;
                return self.expression();
            }
            Kind::Word | Kind::Hole | Kind::OpenParen | Kind::Star | Kind::And => self.unary()?,
            _ => return Err(Failure::Expected(&"a statement")),
        }
        let is_call = || self.tree.nodes.last().is_some_and(|node| node.syntax == Syntax::Call);
        match self.kind {
            Kind::Equals | Kind::Compound => {
                let operator = self.advance();
                self.expression()?;
                self.finish(Syntax::Assignment, start, operator);
            }
            Kind::Plus | Kind::Minus if self.next_kind() == self.kind => self.go_to(self.at + 2),
            _ if is_call() || self.token(self.at - 1).kind == Kind::Hole => {}
            _ => return Err(Failure::Expected(&"`=` or a call's `(`")),
        }
        Ok(())
    }
}
