//! Declarations. A statement is one if it has a name right after a type.

use super::{Context, Function, Parameter, Reader, Run, Stage, Variable};
use crate::error::{Code, Fault};
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, Marks};
use crate::format::glsl::words::Meaning;
use alloc::format;

/// Of a built-in. Each call of it is compared with them all.
const MAX_OVERLOADS: usize = 256;

/// A declaration, up to its first name.
#[derive(Default)]
pub struct Head {
    /// Or what follows the type, if there is none.
    pub name: usize,
    is_const: bool,
    is_out: bool,
    /// It has a qualifier that may be a macro for anything.
    is_obscure: bool,
    is_float: bool,
    /// The braces of a struct or of a block of uniforms.
    members: Option<usize>,
    struct_name: Option<usize>,
}

impl Reader<'_> {
    /// `None` if the run begins with no declaration.
    pub(super) fn head(&mut self, run: Run) -> Option<Head> {
        let is_statement =
            matches!(self.out.meaning(run.start), Meaning::Jump | Meaning::Precision);
        let head = self.type_at(run.start + usize::from(is_statement)..run.end)?;
        let has_name = head.name < run.end && self.out.kind(head.name) == Kind::Word;
        (!is_statement && (has_name || head.members.is_some())).then_some(head)
    }

    /// Reads qualifiers and a type.
    fn type_at(&mut self, Run { start: mut at, end }: Run) -> Option<Head> {
        let (out, mut head, mut is_qualified) = (&mut self.out, Head::default(), false);
        let is_word = |kind: Kind| matches!(kind, Kind::Word | Kind::Hole);
        loop {
            if at >= end || !is_word(out.kind(at)) {
                return None;
            }
            match out.meaning(at) {
                Meaning::Const => head.is_const = true,
                Meaning::Out => head.is_out = true,
                Meaning::Coarse => out.has_coarse_floats |= out.meaning(at + 1) == Meaning::Float,
                Meaning::Qualifier => {}
                Meaning::Layout if out.kind(at + 1) == Kind::OpenParen => at = out.partner(at + 1),
                Meaning::Name
                    if at + 2 < end && [1, 2].iter().all(|it| is_word(out.kind(at + it))) =>
                {
                    head.is_obscure = true
                }
                _ => break,
            }
            (at, is_qualified) = (at + 1, true);
        }
        head.is_obscure |= out.token(at).marks.contains(Marks::UNSURE);
        head.is_float = out.meaning(at) == Meaning::Float && !head.is_obscure;
        let is_struct = out.meaning(at) == Meaning::Struct;
        at += 1;
        if is_struct && out.kind(at) == Kind::Word {
            (head.struct_name, at) = (Some(at), at + 1);
        }
        if out.kind(at) == Kind::OpenBrace && (is_struct || is_qualified) {
            (head.members, at) = (Some(at), out.after(at));
        }
        while out.kind(at) == Kind::OpenBracket {
            (head.is_float, at) = (false, out.after(at));
        }
        Some(Head { name: at, ..head })
    }

    fn declare(&mut self, variable: Variable) {
        let word = self.out.token(variable.name).word;
        let binding = &mut self.bindings[word as usize];
        self.hidden.push((word, binding.variable));
        binding.variable = self.out.variables.len() as u32;
        self.out.variables.push(variable);
    }

    /// Reads the names from the head up to `end`. `is_counter` is for the variable of a loop in ES 1.00.
    pub(super) fn variables(
        &mut self,
        head: &Head,
        end: usize,
        context: Context,
        is_counter: bool,
    ) {
        if let Some(name) = head.struct_name {
            self.declare(Variable { name, stage: Stage::Constant, is_float: false, value: 0..0 });
        } else if let Some(members) = head.members.filter(|_| head.name == end) {
            self.uniforms(members);
        }
        let (stage, context) = match context {
            _ if head.is_const => (Stage::Constant, Context::Fixed),
            _ if head.is_obscure || is_counter => (Stage::Unknown, context.max(Context::Doubtful)),
            _ => (Stage::RunTime, context),
        };
        // Text that we cannot see may write to a variable.
        let may_stay = head.is_const || context == Context::Body && !self.out.file.has_holes;
        let mut name = head.name;
        while name < end {
            let find =
                |kind, end| self.out.top_level(name..end).find(|&at| self.out.kind(at) == kind);
            let stop = find(Kind::Comma, end).unwrap_or(end);
            let value = find(Kind::Assign, stop).map_or(stop, |at| at + 1)..stop;
            self.expression(value.clone(), context);
            if self.out.kind(name) == Kind::Word {
                let is_float = head.is_float && self.out.kind(name + 1) != Kind::OpenBracket;
                let is_whole = (name..=stop)
                    .all(|at| self.out.token(at).branch == self.out.token(name).branch);
                let value = if may_stay && is_float && is_whole { value } else { 0..0 };
                self.declare(Variable { name, stage, is_float, value });
            }
            name = stop + 1;
        }
    }

    /// The members of a block that has no name of its own.
    fn uniforms(&mut self, opener: usize) {
        for name in opener + 1..self.out.partner(opener) {
            let is_last = matches!(self.out.kind(name + 1), Kind::Semicolon | Kind::Comma);
            if is_last && self.out.kind(name) == Kind::Word {
                let is_float = self.out.meaning(name - 1) == Meaning::Float;
                self.declare(Variable { name, stage: Stage::RunTime, is_float, value: 0..0 });
            }
        }
    }

    fn add_function(&mut self, function: Function) -> Outcome {
        let (out, name) = (&mut self.out, function.name);
        if out.meaning(name) != Meaning::Name {
            let word = out.token(name).word as usize;
            out.namesakes.resize_with(out.namesakes.len().max(word + 1), Default::default);
            out.namesakes[word].push(out.functions.len());
            if out.namesakes[word].len() > MAX_OVERLOADS {
                let message = format!("this is past the limit of {MAX_OVERLOADS} overloads");
                return Err(Fault::new(Code::Limit, out.file.place(out.token(name)), message));
            }
        }
        out.functions.push(function);
        Ok(())
    }

    /// Gives its end.
    pub(super) fn function(&mut self, start: usize, head: &Head, depth: usize) -> Outcome<usize> {
        let (outer, mut may_write) = (self.hidden.len(), false);
        let mut function =
            Function { tokens: start..start, name: head.name, parameters: [].into() };
        let items = self.out.items(head.name + 1);
        for tokens in items.into_iter().filter(|it| !it.is_empty()) {
            let Some(typed) = self.type_at(tokens.clone()) else { continue };
            let (name, has_name) = (typed.name, typed.name < tokens.end);
            may_write |= typed.is_out || typed.is_obscure || self.out.kind(name) == Kind::OpenParen;
            if has_name && self.out.kind(name) == Kind::Word {
                let is_float = typed.is_float && self.out.kind(name + 1) != Kind::OpenBracket;
                self.declare(Variable { name, stage: Stage::RunTime, is_float, value: 0..0 });
            }
            if has_name || self.out.text(name - 1) != "void" {
                let name = name..name + usize::from(has_name);
                function.parameters.push(Parameter { tokens, name });
            }
        }
        let binding = &mut self.bindings[self.out.token(head.name).word as usize];
        (binding.is_function, binding.may_write) = (true, binding.may_write || may_write);

        let after = self.out.after(head.name + 1);
        let has_end = matches!(self.out.kind(after), Kind::OpenBrace | Kind::Semicolon);
        function.tokens.end = if has_end { self.out.after(after) } else { after };
        let end = function.tokens.end;
        if depth == 0 {
            self.add_function(function)?;
        }
        if self.out.kind(after) == Kind::OpenBrace {
            let is_kept = self.out.token(start).marks.contains(Marks::KEPT);
            let inner = if is_kept { Context::Fixed } else { Context::Body };
            let around = core::mem::replace(&mut self.context, inner);
            self.block(after, depth)?;
            self.context = around;
        }
        self.close_scope(outer);
        Ok(end)
    }
}
