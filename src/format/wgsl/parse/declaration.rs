//! The module, its declarations, and attributes.

use super::{Failure, Parsed, Parser, Start, Syntax};
use crate::format::wgsl::lex::{Kind, imported_words};

impl Parser<'_, '_> {
    pub(super) fn module(&mut self) -> Parsed {
        self.declarations_until(Kind::End)
    }

    fn declarations_until(&mut self, closer: Kind) -> Parsed {
        while self.kind != closer && self.kind != Kind::End {
            let (start, depth) = (self.start(), self.depth);
            if let Err(failure) = self.declaration() {
                self.depth = depth;
                self.recover_in_module(failure, start)?;
            }
            self.end_condition(start);
            if self.start().node > start.node {
                self.tree.roots.push(self.start().node - 1);
            }
        }
        Ok(())
    }

    /// WESL's `@if(…) { … }`. Its declarations are roots, and an empty block follows them.
    fn conditional_declarations(&mut self, start: Start) -> Parsed {
        self.tree.nodes.truncate(start.node as usize);
        let opener = self.descend()?;
        self.declarations_until(Kind::CloseBrace)?;
        if !self.eat(Kind::CloseBrace) {
            return Err(Failure::Mistake(&"`}`"));
        }
        self.depth -= 1;
        self.finish_declaration(
            Syntax::Block,
            Start { token: opener, ..self.start() },
            opener,
            true,
        );
        Ok(())
    }

    /// The last node that it leaves, if any, is a root.
    fn declaration(&mut self) -> Parsed {
        let start = self.start();
        let is_conditional = self.attributes()?;
        // naga_oil's `virtual fn` and `override fn`, and WESL's `public`.
        let is_modifier = self.kind == Kind::Override
            || matches!(self.text(self.at), "virtual" | "public" | "private");
        if is_modifier && (self.next_kind().declares() || self.next_kind() == Kind::Import) {
            self.advance();
        }
        match self.kind {
            Kind::Const | Kind::Override | Kind::Var => {
                return self.variable(start, is_conditional);
            }
            Kind::Fn => return self.function(start, is_conditional),
            Kind::OpenBrace if is_conditional => return self.conditional_declarations(start),
            Kind::Struct => return self.structure(start, is_conditional),
            Kind::Alias => return self.alias(start, is_conditional),
            Kind::Hole if self.next_kind() != Kind::OpenBrace && self.is_lone_hole() => {
                self.pass_lone_hole()
            }
            Kind::Semicolon => drop(self.advance()),
            Kind::Import | Kind::Enable | Kind::Requires | Kind::Diagnostic => {
                self.list_of_names()?
            }
            // Babylon.js and PlayCanvas make a field of it, in a struct of their own.
            Kind::Word if self.is_engine_input() => {
                self.go_to(self.at + 3);
                self.annotation()?;
                self.expect(Kind::Semicolon, &"`;`")?;
            }
            Kind::ConstAssert => {
                self.tree.nodes.truncate(start.node as usize);
                self.constant_after_token()?;
                return self.expect(Kind::Semicolon, &"`;`");
            }
            _ => return Err(Failure::Expected(&"a declaration")),
        }
        self.tree.nodes.truncate(start.node as usize);
        Ok(())
    }

    fn is_engine_input(&self) -> bool {
        matches!(self.text(self.at), "uniform" | "varying" | "attribute")
            && self.token(self.at + 2).kind == Kind::Colon
    }

    /// A directive or an import, up to its `;`.
    fn list_of_names(&mut self) -> Parsed {
        let (is_import, keyword) = (self.kind == Kind::Import, self.advance());
        loop {
            match self.kind {
                Kind::Word | Kind::Hole | Kind::Comma | Kind::Dot => {}
                Kind::OpenParen | Kind::CloseParen
                    if self.token(keyword).kind == Kind::Diagnostic => {}
                Kind::PathSeparator | Kind::OpenBrace | Kind::CloseBrace | Kind::Star
                    if is_import => {}
                _ => break,
            }
            self.advance();
        }
        if is_import {
            let paths = &self.tokens[keyword as usize..self.at as usize];
            let is_sure =
                self.condition_from.is_none() && self.lexed.branches.around(keyword).is_none();
            self.lexed.foreign.extend(imported_words(paths).map(|word| (word, is_sure)));
        }
        self.expect(Kind::Semicolon, &"`;`")
    }

    /// Gives whether one of them is a condition.
    #[inline(always)]
    pub(super) fn attributes(&mut self) -> Parsed<bool> {
        let mut is_conditional = false;
        while self.kind == Kind::At {
            is_conditional |= self.attribute()?;
        }
        Ok(is_conditional)
    }

    fn attribute(&mut self) -> Parsed<bool> {
        let start = self.start();
        self.advance();
        let name = match self.kind {
            Kind::If | Kind::Else | Kind::Diagnostic | Kind::Const => self.advance(),
            _ => self.name()?,
        };
        let text = self.text(name);
        let is_condition = matches!(text, "if" | "elif" | "else");
        // Their arguments are words of their own, which name no declaration.
        let is_closed = is_condition || matches!(text, "builtin" | "diagnostic" | "interpolate");
        if self.kind == Kind::OpenParen && text != "else" {
            self.arguments()?;
        }
        if is_closed {
            self.tree.nodes.truncate(start.node as usize);
        }
        if is_condition {
            self.condition_from.get_or_insert(start.token);
        }
        self.finish(Syntax::Attribute, start, name);
        Ok(is_condition)
    }

    /// After a statement or a declaration, which ends any `@if` that began in it.
    #[inline(always)]
    pub(super) fn end_condition(&mut self, start: Start) {
        if let Some(from) = self.condition_from.take_if(|from| *from >= start.token) {
            self.tree.conditional.push(from..self.at);
        }
    }

    pub(super) fn finish_declaration(
        &mut self,
        syntax: Syntax,
        start: Start,
        name: u32,
        is_conditional: bool,
    ) {
        self.finish(syntax, start, name);
        let id = self.tree.nodes.len() - 1;
        self.tree.nodes[id].is_conditional = is_conditional;
    }

    /// A `const`, `override`, `let` or `var`, with its `;`.
    pub(super) fn variable(&mut self, start: Start, is_conditional: bool) -> Parsed {
        let syntax = match self.kind {
            Kind::Const => Syntax::Const,
            Kind::Override => Syntax::Override,
            Kind::Let => Syntax::Let,
            _ => Syntax::Var,
        };
        self.advance();
        if self.kind == Kind::OpenTemplate {
            let before = self.tree.nodes.len();
            self.template_arguments()?;
            self.tree.nodes.truncate(before);
        }
        let name = self.name()?;
        if self.eat(Kind::Colon) {
            self.annotation()?;
        }
        if self.eat(Kind::Equals) {
            self.expression()?;
        } else if matches!(syntax, Syntax::Const | Syntax::Let) {
            return Err(Failure::Expected(&"`=`"));
        }
        self.expect(Kind::Semicolon, &"`;`")?;
        self.finish_declaration(syntax, start, name, is_conditional);
        Ok(())
    }

    fn annotation(&mut self) -> Parsed {
        let start = self.start();
        if !matches!(self.kind, Kind::Word | Kind::Hole) {
            return Err(Failure::Expected(&"a type"));
        }
        self.templated_name()?;
        self.finish(Syntax::Annotation, start, start.token);
        Ok(())
    }

    fn alias(&mut self, start: Start, is_conditional: bool) -> Parsed {
        self.advance();
        let name = self.name()?;
        self.expect(Kind::Equals, &"`=`")?;
        self.annotation()?;
        self.expect(Kind::Semicolon, &"`;`")?;
        self.finish_declaration(Syntax::Alias, start, name, is_conditional);
        Ok(())
    }

    fn structure(&mut self, start: Start, is_conditional: bool) -> Parsed {
        self.advance();
        let name = self.name()?;
        self.expect(Kind::OpenBrace, &"`{`")?;
        self.typed_names(Syntax::Field, Kind::CloseBrace, &"`,` or `}`")?;
        self.finish_declaration(Syntax::Struct, start, name, is_conditional);
        Ok(())
    }

    /// Fields or parameters, and the bracket that closes them. A hole may stand for any number.
    fn typed_names(&mut self, syntax: Syntax, closer: Kind, what: &'static &str) -> Parsed {
        while self.kind != closer {
            let start = self.start();
            let mut is_conditional = self.attributes()?;
            if self.kind == Kind::Hole && self.next_kind() != Kind::Colon {
                let hole = self.advance();
                self.finish_declaration(syntax, start, hole, true);
                self.eat(Kind::Comma);
                continue;
            }
            let name = self.name()?;
            self.expect(Kind::Colon, &"`:`")?;
            self.annotation()?;
            let is_last = !self.eat(Kind::Comma);
            // The comma may be in a hole, or in one branch alone.
            let next = self.token(self.at);
            let may_go_on = next.kind == Kind::Hole || next.follows_directive;
            is_conditional |= is_last && next.kind == Kind::Hole;
            self.finish_declaration(syntax, start, name, is_conditional);
            if is_last && !(may_go_on && (self.eat(Kind::Comma) || self.starts_typed_name())) {
                break;
            }
        }
        self.expect(closer, what)
    }

    fn starts_typed_name(&self) -> bool {
        matches!(self.kind, Kind::Hole | Kind::At) || self.next_kind() == Kind::Colon
    }

    fn function(&mut self, start: Start, is_conditional: bool) -> Parsed {
        self.advance();
        let mut name = self.name()?;
        // What naga_oil's `override fn` replaces is in another file, and not in this one's scope.
        while self.kind == Kind::PathSeparator {
            name = self.advance();
            self.name()?;
        }
        self.expect(Kind::OpenParen, &"`(`")?;
        self.typed_names(Syntax::Parameter, Kind::CloseParen, &"`,` or `)`")?;
        if self.eat(Kind::Arrow) {
            self.attributes()?;
            self.annotation()?;
        }
        self.finish(Syntax::Signature, start, name);
        // No function is inside another, so this is module scope.
        self.tree.is_open_ended = false;
        self.body(start, name, is_conditional)
    }

    pub(super) fn body(&mut self, start: Start, name: u32, is_conditional: bool) -> Parsed {
        self.block()?;
        self.finish_declaration(Syntax::Function, start, name, is_conditional);
        Ok(())
    }
}
