//! Statements, and the scopes that they open.

use super::{Context, Reader, Run};
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::Kind;
use crate::format::glsl::preprocess::{Version, check_nesting};
use crate::format::glsl::words::Meaning;

impl Reader<'_> {
    pub(super) fn close_scope(&mut self, outer: usize) {
        for (word, variable) in self.hidden.drain(outer..).rev() {
            self.bindings[word as usize].variable = variable;
        }
    }

    /// Reads the statements in the braces that open here.
    pub(super) fn block(&mut self, opener: usize, depth: usize) -> Outcome<usize> {
        let (outer, mut at, end) = (self.hidden.len(), opener + 1, self.out.partner(opener));
        while at < end {
            at = self.statement(at..end, depth + 1)?;
        }
        self.close_scope(outer);
        Ok(end + 1)
    }

    /// The body of an `if` or a loop.
    fn scoped(&mut self, run: Run, depth: usize) -> Outcome<usize> {
        let outer = self.hidden.len();
        let end = if run.is_empty() { run.end } else { self.statement(run, depth + 1)? };
        self.close_scope(outer);
        Ok(end)
    }

    /// Reads the first statement of a run that is not empty, and gives its end.
    pub(super) fn statement(&mut self, run: Run, depth: usize) -> Outcome<usize> {
        let (at, end) = (run.start, run.end);
        check_nesting(depth / 2, self.out.file.place(self.out.token(at)), "statements")?;
        let has_header = self.out.kind(at + 1) == Kind::OpenParen;
        let meaning = self.out.meaning(at);
        Ok(match (self.out.kind(at), meaning) {
            (Kind::OpenBrace, _) => self.block(at, depth)?,
            (Kind::Hole, _) if matches!(self.out.kind(at + 1), Kind::Word | Kind::Hole) => at + 1,
            (_, Meaning::If) if has_header => self.if_chain(run, depth)?,
            (_, Meaning::Loop) if has_header => {
                let outer = self.hidden.len();
                self.header(at + 1);
                let end = self.scoped(self.out.after(at + 1)..end, depth)?;
                self.close_scope(outer);
                end
            }
            (_, Meaning::Do) => {
                let after = self.scoped(at + 1..end, depth)?;
                self.scoped(after..end, depth)?
            }
            (_, Meaning::Else) => self.scoped(at + 1..end, depth)?,
            (_, Meaning::Case) => {
                let mut label = self.out.top_level(run);
                label.find(|&at| self.out.kind(at) == Kind::Colon).map_or(at + 1, |it| it + 1)
            }
            _ => self.simple(run, depth)?,
        })
    }

    fn if_chain(&mut self, Run { start: mut at, end }: Run, depth: usize) -> Outcome<usize> {
        loop {
            let body = self.out.after(at + 1);
            self.expression(at + 1..body, self.context);
            at = self.scoped(body..end, depth)?;
            if at == end || self.out.meaning(at) != Meaning::Else {
                return Ok(at);
            }
            at += 1;
            if self.out.meaning(at) != Meaning::If || self.out.kind(at + 1) != Kind::OpenParen {
                return self.scoped(at..end, depth);
            }
        }
    }

    /// ES 1.00 needs constants in a `for` header, and takes the loop's variable for one in an index.
    fn header(&mut self, opener: usize) {
        let is_strict =
            self.out.file.version != Version::Es300 && self.out.text(opener - 1) == "for";
        let context = if is_strict { self.context.max(Context::Doubtful) } else { self.context };
        let (mut at, end) = (opener + 1, self.out.partner(opener));
        while at < end {
            let stop = self.out.top_level(at..end).find(|&it| self.out.kind(it) == Kind::Semicolon);
            let part = at..stop.unwrap_or(end);
            at = part.end + 1;
            match self.head(part.clone()) {
                Some(head) => self.variables(&head, part.end, context, is_strict),
                None => self.expression(part, context),
            }
        }
    }

    /// A declaration or an expression. A macro that we cannot see may spare it the `;`.
    fn simple(&mut self, run: Run, depth: usize) -> Outcome<usize> {
        let (start, head) = (run.start, self.head(run.clone()));
        if let Some(head) = &head
            && self.out.kind(head.name + 1) == Kind::OpenParen
        {
            return self.function(start, head, depth);
        }
        let is_stop = |&at: &usize| match self.out.kind(at) {
            Kind::Semicolon => true,
            Kind::OpenBrace => head.as_ref().is_none_or(|head| at > head.name),
            _ => at > start && is_control(self.out.meaning(at)),
        };
        let stop = self.out.top_level(run.clone()).find(is_stop).unwrap_or(run.end);
        match head {
            Some(head) => self.variables(&head, stop, self.context, false),
            None if self.out.meaning(start) == Meaning::Precision => {}
            None if self.may_be_strict_loop(start) => {
                self.expression(start..stop, self.context.max(Context::Doubtful))
            }
            None => self.expression(start..stop, self.context),
        }
        let is_ended = stop < run.end && self.out.kind(stop) == Kind::Semicolon;
        Ok(stop + usize::from(is_ended))
    }

    /// `REPEAT(i, n)` and then a statement: a macro that we cannot see, perhaps for ES 1.00's `for`.
    fn may_be_strict_loop(&self, start: usize) -> bool {
        let out = &self.out;
        out.file.version != Version::Es300
            && out.meaning(start) == Meaning::Name
            && (out.kind(start), out.kind(start + 1)) == (Kind::Word, Kind::OpenParen)
            && matches!(out.kind(out.after(start + 1)), Kind::OpenBrace | Kind::Word)
    }
}

fn is_control(meaning: Meaning) -> bool {
    use Meaning::*;
    matches!(meaning, If | Else | Do | Loop | Case | Jump)
}
