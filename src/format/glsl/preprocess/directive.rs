//! Carries out the directives.

use super::{Branch, Preprocessor, Version, check_nesting, syntax};
use crate::collections::Span;
use crate::error::{Code, Fault};
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, Token};
use alloc::format;

/// An `#if` that is open.
pub struct Group {
    pub opener: Span,
    /// The branch around it.
    outer: u32,
    /// Its first branch that may or may not be taken; or 0.
    eldest: u32,
    is_dead: bool,
    /// No later branch can be taken.
    is_settled: bool,
}

pub fn not_for_webgl(span: Span, what: &str) -> Fault<Span> {
    let message = format!(
        "{what} is not WebGL's GLSL; compile the shader to SPIR-V with glslang, and lower that"
    );
    Fault::new(Code::Unsupported, span, message)
}

impl<'s> Preprocessor<'s> {
    fn is_dead(&self) -> bool {
        self.groups.last().is_some_and(|group| group.is_dead)
    }

    pub(super) fn on_line(&mut self) -> Outcome<Token> {
        let token = self.lexer.next(&mut self.out.words)?;
        self.spend(1, token.span)?;
        self.out.has_holes |= token.kind == Kind::Hole;
        Ok(token)
    }

    fn text_on_line(&mut self) -> Outcome<(&'s str, Span)> {
        let span = self.on_line()?.span;
        Ok((&self.out.source[span.range()], span))
    }

    /// Then skips what it makes dead. False if it brings in text, as `#include` does.
    pub(super) fn directive(&mut self, mut hash: Span) -> Outcome<bool> {
        let is_known = self.one_directive(hash)?;
        while self.is_dead() {
            let start = self.lexer.at;
            self.lexer.skip_text()?;
            let token = self.on_line()?;
            if token.kind == Kind::End {
                break;
            }
            hash = token.span;
            self.one_directive(hash)?;
            self.out.dead.push(Span::new(start, self.lexer.at));
        }
        Ok(is_known)
    }

    fn one_directive(&mut self, hash: Span) -> Outcome<bool> {
        self.directives += 1;
        self.lexer.is_in_directive = true;
        let (name, span) = self.text_on_line()?;
        let span = Span { start: hash.start, ..span };
        let (mut is_known, mut is_header) = (true, self.is_in_header);
        match name {
            "if" | "ifdef" | "ifndef" => self.open_group(name, span)?,
            "elif" | "else" | "endif" => self.continue_group(name, span)?,
            _ if self.is_dead() => {}
            "define" | "undef" => self.define(name == "define")?,
            "version" | "extension" => {
                is_header |= !self.is_past_header();
                if name == "version" {
                    self.version(span)?;
                }
            }
            "" | "line" | "error" => {}
            _ => {
                let is_pragma = name == "pragma";
                is_known = is_pragma && !matches!(self.text_on_line()?.0, "glslify" | "include");
                is_header |= self.is_before_code();
            }
        }
        self.lexer.end_directive()?;
        self.out.has_holes |= !is_known;
        if is_header {
            self.extend_header();
            self.is_in_header |= self.is_dead();
        }
        Ok(is_known)
    }

    fn version(&mut self, directive: Span) -> Outcome {
        let ((number, span), (profile, _)) = (self.text_on_line()?, self.text_on_line()?);
        self.out.version = match (number, profile) {
            _ if self.branch != 0 || number.starts_with('$') => Version::Either,
            ("100", _) => Version::Es100,
            ("300", "es") => Version::Es300,
            ("300", _) => return Err(syntax(span, "expected `es` after this")),
            _ if number.parse::<u16>().is_err() => {
                return Err(syntax(directive, "expected `100` or `300 es` after this"));
            }
            _ => return Err(not_for_webgl(span, &format!("version {number}"))),
        };
        Ok(())
    }

    fn open_group(&mut self, name: &str, opener: Span) -> Outcome {
        check_nesting(self.groups.len(), opener, "`#if`")?;
        let (outer, is_settled) = (self.branch, self.is_dead());
        self.groups.push(Group { opener, outer, eldest: 0, is_dead: true, is_settled });
        self.open_branch(name)
    }

    fn continue_group(&mut self, name: &str, span: Span) -> Outcome {
        let outer = self.groups.last().ok_or_else(|| syntax(span, "this has no `#if`"))?.outer;
        if self.branch != outer {
            let last = self.out.branches.len() as u32 - 1;
            self.out.branches[self.branch as usize].last_within = last;
            self.branch = outer;
        }
        if name == "endif" {
            self.groups.pop();
            return Ok(());
        }
        self.open_branch(name)
    }

    fn open_branch(&mut self, name: &str) -> Outcome {
        let innermost = self.groups.len() - 1;
        let holds = match name {
            _ if self.groups[innermost].is_settled => Some(false),
            "else" => Some(true),
            "if" | "elif" => self.condition()?,
            _ => {
                let tested = self.on_line()?;
                self.is_defined(tested).map(|it| it == (name == "ifdef"))
            }
        };
        let group = &mut self.groups[innermost];
        group.is_dead = holds == Some(false);
        group.is_settled |= holds == Some(true);
        if !group.is_dead && (holds.is_none() || group.eldest != 0) {
            self.branch = self.out.branches.len() as u32;
            if group.eldest == 0 {
                group.eldest = self.branch;
            }
            let (parent, eldest) = (group.outer, group.eldest);
            self.out.branches.push(Branch { parent, eldest, last_within: u32::MAX });
        }
        Ok(())
    }
}
