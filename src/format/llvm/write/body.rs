//! Splices a changed function: copies what is left of its text, and writes the rest in place.

use super::{Printer, Subject, Text, lines, min3::is_absorbed};
use crate::collections::decimal;
use crate::error::{Code, Fault, Span};
use crate::format::KEEP;
use crate::format::llvm::lexer::{Kind, Lexer, is_name_byte};
use crate::format::llvm::source::{Module, Statement};
use crate::format::llvm::trace::Written;
use crate::ir::{Flags, Op, Type, Value};
use crate::options::Accuracy;
use alloc::format;

pub struct Splicer<'a, 'm> {
    pub printer: Printer<'a>,
    pub module: &'a mut Module<'m>,
    pub written: Option<&'a mut Written>,
    /// The input up to here has been copied or dropped.
    pub cursor: usize,
    pub newline: &'static str,
}

impl<'a> Splicer<'a, '_> {
    #[inline(never)]
    pub fn run(&mut self) -> Result<(), Fault<Span>> {
        let (function, source) = (self.printer.subject.function, self.printer.subject.source);
        let indent = lines::indent(self.input(), source.statements[1].span.start as usize);
        let mut line_break = Text::default();
        line_break.str(self.newline);
        line_break.str(indent);
        // The first statement that has been neither kept nor dropped.
        let mut next = 0;
        let mut follows_new = false;
        for &value in function.order.iter().filter(|&&value| !is_absorbed(function, value)) {
            let origin = function.origin(value);
            let home = source.local(origin).statement.map_or(0, |index| index as usize);
            while next < home && !self.is_kept(next) {
                self.remove(&source.statements[next]);
                (next, follows_new) = (next + 1, false);
            }
            if origin == value {
                self.keep(&source.statements[home]);
                self.check_size(value)?;
                (next, follows_new) = (home + 1, false);
                continue;
            }
            let is_home = next == home && !self.is_kept(home);
            if is_home {
                self.drop_span(&source.statements[home], source.statements[home].span);
                next += 1;
            } else {
                if !follows_new {
                    self.move_past(source.statements[next - 1].span.end as usize);
                }
                let is_label = function[value].op == Op::Label;
                let length = if is_label { self.newline.len() } else { line_break.len() };
                self.printer.out.copy(&line_break, 0, length);
            }
            let start = self.printer.out.len();
            self.write(value);
            if let Some(written) = &mut self.written {
                let text = Span::new(start, self.printer.out.len());
                written.note(source.span_of(origin), text, is_home, follows_new);
            }
            self.check_size(value)?;
            follows_new = true;
        }
        // A block that can no longer be reached may have been the last.
        source.statements[next..].iter().for_each(|statement| self.remove(statement));
        for &directive in &source.use_list_orders {
            self.cut(lines::whole(self.input(), directive));
        }
        self.copy_to(source.body.end as usize);
        self.check_size(source.statements[source.statements.len() - 1].value)
    }

    fn input(&self) -> &'a str {
        self.printer.subject.input
    }

    fn is_kept(&self, statement: usize) -> bool {
        self.printer.names.is_placed(self.printer.subject.source.statements[statement].value)
    }

    #[inline]
    fn copy_to(&mut self, position: usize) {
        if position > self.cursor {
            let piece = &self.input().as_bytes()[self.cursor..position];
            if is_name_byte(piece[0]) {
                self.end_token();
            }
            self.printer.out.push(piece);
            self.cursor = position;
        }
    }

    #[inline]
    fn cut(&mut self, span: Span) {
        self.copy_to(span.start as usize);
        if self.input().as_bytes()[span.range()].first().is_some_and(|&first| first > b' ') {
            self.end_token();
        }
        self.cursor = self.cursor.max(span.end as usize);
    }

    /// `float%x` and `)ret` need no space, but what takes the place of `%x` or `)` may.
    #[inline]
    fn end_token(&mut self) {
        if self.printer.out.as_bytes().last().is_some_and(|&last| is_name_byte(last)) {
            self.printer.out.lit(b" ");
        }
    }

    /// Leaves a trailing comment with the statement that it is about.
    fn move_past(&mut self, end: usize) {
        if self.cursor <= end {
            self.copy_to(lines::end_of_comment(self.input(), end).unwrap_or(end));
        }
    }

    fn write(&mut self, value: Value) {
        let printer = &mut self.printer;
        if printer.subject.function[value].op == Op::Label {
            printer.out.str(self.newline);
            printer.out.push(&printer.names.bytes(&printer.subject, value)[1..]);
            printer.out.lit(b":");
        } else if printer.subject.function.is_moved(value) {
            self.write_moved(value);
        } else {
            printer.instruction(value);
            if printer.subject.function[value].flags.contains(Flags::PRIMITIVE) {
                self.mark_as_kept(value);
            }
        }
    }

    #[inline(never)]
    fn mark_as_kept(&mut self, value: Value) {
        let Subject { input, function, accuracy, .. } = self.printer.subject;
        if accuracy == Accuracy::Upstream || function[value].op.signature().is_none() {
            return;
        }
        self.printer.out.lit(b" ; ");
        self.printer.out.str(KEEP);
        // The line may go on with more code.
        if lines::end_of_comment(input, self.cursor).is_none() {
            self.printer.out.str(self.newline);
        }
    }

    /// Copies its origin's text, with the names brought up to date.
    #[inline(never)]
    fn write_moved(&mut self, value: Value) {
        let Subject { input, function, source, .. } = self.printer.subject;
        let origin = function.origin(value);
        let Some(statement) = source.statement(origin) else { return };
        if let Some(call) = statement.call {
            self.module.global(source.calls[call as usize].callee).uses += 1;
        }
        if function[value].ty != Type::VOID {
            self.printer.value(value);
            self.printer.out.lit(b" = ");
        }
        let mut lexer = Lexer::new(&input[statement.span.range()]);
        while matches!(lexer.token.kind, Kind::Local | Kind::Punctuation(b'=')) {
            lexer.advance();
        }
        let mut copied = (statement.span.start + lexer.token.span.start) as usize;
        let uses = &source.uses[function[origin].operand_range()];
        for (used, &operand) in uses.iter().zip(function.operands(value)) {
            if !function[operand].op.is_constant() {
                self.printer.out.str(&input[copied..used.span.start as usize]);
                self.printer.value(operand);
                copied = used.span.end as usize;
            }
        }
        self.printer.out.str(&input[copied..statement.span.end as usize]);
    }

    #[inline(always)]
    fn check_size(&self, written: Value) -> Result<(), Fault<Span>> {
        self.printer.out.passed_limit().map_or(Ok(()), |limit| Err(self.too_long(written, limit)))
    }

    #[cold]
    #[inline(never)]
    fn too_long(&self, written: Value, limit: usize) -> Fault<Span> {
        let subject = &self.printer.subject;
        let message =
            format!("the output is past the limit of {} MiB; split the module", limit >> 20);
        Fault::new(Code::Limit, subject.source.span_of(subject.function.origin(written)), message)
    }

    #[inline(never)]
    fn remove(&mut self, statement: &Statement) {
        self.drop_span(statement, lines::whole(self.input(), statement.span));
        if let Some(written) = &mut self.written {
            let (source, at) = (self.printer.subject.source, self.printer.out.len());
            written.note(source.span_of(statement.value), Span::new(at, at), true, false);
        }
    }

    fn drop_span(&mut self, statement: &Statement, span: Span) {
        if let Some(call) = statement.call {
            self.module.global(self.printer.subject.source.calls[call as usize].callee).uses -= 1;
        }
        self.cut(span);
    }

    /// Brings up to date whichever of its number and its operands changed.
    #[inline(never)]
    fn keep(&mut self, statement: &Statement) {
        let (function, source) = (self.printer.subject.function, self.printer.subject.source);
        let (value, is_renumbered) = (statement.value, self.printer.names.renumbers());
        if is_renumbered {
            self.renumber(statement);
        }
        let uses = &source.uses[function[value].operand_range()];
        for (used, &operand) in uses.iter().zip(function.operands(value)) {
            let is_local = !function[operand].op.is_constant() && function[operand].op != Op::Param;
            if operand != used.value
                || is_local && (is_renumbered || !self.printer.names.is_placed(operand))
            {
                self.cut(used.span);
                self.printer.value(operand);
            }
        }
    }

    fn renumber(&mut self, statement: &Statement) {
        let (input, source) = (self.printer.subject.input, self.printer.subject.source);
        let is_label = self.printer.subject.function[statement.value].op == Op::Label;
        let local = source.local(statement.value);
        if local.number.is_some() {
            // A label that is not written may stand in a comment, which is its span.
            self.move_number(if is_label && local.name.is_empty() {
                statement.span
            } else {
                local.name
            });
        }
        if is_label && !statement.span.is_empty() {
            lines::predecessors(input, statement.span.end as usize)
                .for_each(|it| self.move_number(it));
        }
    }

    fn move_number(&mut self, digits: Span) {
        let old = decimal(self.input().as_bytes().get(digits.range()).unwrap_or_default());
        if let Some(new) = old.and_then(|old| self.printer.names.new_number(old)) {
            self.cut(digits);
            self.printer.out.number(new.into());
        }
    }
}
