//! Looks up the names in an expression, and notes which variables it may write to.

use super::{Context, Reader, Run, Stage};
use crate::format::glsl::lex::{Kind, Marks};
use crate::format::glsl::words::Meaning;
use alloc::vec::Vec;

impl Reader<'_> {
    pub(super) fn expression(&mut self, run: Run, mut context: Context) {
        // Each open bracket, and the context around it.
        let mut open: Vec<(usize, Context)> = Vec::new();
        for at in run {
            self.out.facts[at].context = context;
            let stage = match self.out.kind(at) {
                Kind::Word if self.out.kind(at - 1) != Kind::Dot => self.name(at, &open),
                Kind::Hole => Stage::Unknown,
                kind if kind.is_opener() => {
                    open.push((at, context));
                    let takes_offset = self.out.meaning(at - 1) == Meaning::SamplingWithOffset;
                    if kind == Kind::OpenBracket || takes_offset {
                        context = context.max(Context::Doubtful);
                    }
                    continue;
                }
                kind if kind.is_closer() => {
                    context = open.pop().map_or(context, |it| it.1);
                    continue;
                }
                _ => continue,
            };
            self.out.facts[at].counts =
                [Stage::Unknown, Stage::RunTime].map(|it| (it == stage).into());
        }
    }

    fn name(&mut self, at: usize, open: &[(usize, Context)]) -> Stage {
        let token = *self.out.token(at);
        let binding = self.bindings[token.word as usize];
        if binding.variable == 0 || token.marks.contains(Marks::UNSURE) {
            return match self.out.meaning(at) {
                _ if token.marks.contains(Marks::UNSURE) => Stage::Unknown,
                Meaning::Name => self.stage_of_other(at, binding.is_function),
                Meaning::Sampling | Meaning::SamplingWithOffset => Stage::RunTime,
                _ => Stage::Constant,
            };
        }
        let index = binding.variable as usize;
        let variable = &self.out.variables[index];
        if !self.out.file.encloses(self.out.token(variable.name).branch, token.branch) {
            // Another declaration may be meant, and be written to.
            self.out.is_obscure[token.word as usize] = true;
            return Stage::Unknown;
        }
        let has_value = !variable.value.is_empty() && variable.stage != Stage::Constant;
        if has_value && self.may_be_written(at, open) {
            self.out.variables[index].value = 0..0;
        }
        self.out.facts[at].variable = binding.variable;
        // An array's length is a constant.
        let is_measured = self.out.kind(at + 1) == Kind::Dot && self.out.text(at + 2) == "length";
        if is_measured { Stage::Unknown } else { self.out.variables[index].stage }
    }

    fn stage_of_other(&self, at: usize, is_function: bool) -> Stage {
        let (words, word) = (&self.out.file.words, self.out.token(at).word);
        match words.spelling(word) {
            // So that a second lowering sees what the first did.
            _ if words.is_ours(word) => Stage::Constant,
            _ if is_function => Stage::RunTime,
            [b'g', b'l', b'_', second, ..] if *second != b'M' => Stage::RunTime,
            _ => Stage::Unknown,
        }
    }

    fn may_be_written(&self, name: usize, open: &[(usize, Context)]) -> bool {
        let (out, mut before, mut after) = (&self.out, name - 1, name + 1);
        let mut open = open.iter().rev().map(|it| it.0);
        loop {
            while matches!(out.kind(after), Kind::Dot | Kind::OpenBracket)
                || out.kind(after - 1) == Kind::Dot && out.kind(after) == Kind::Word
            {
                after = out.after(after);
            }
            match [before, after].map(|at| out.kind(at)) {
                [Kind::Step, _] | [_, Kind::Step | Kind::Assign] => return true,
                [Kind::OpenParen | Kind::Comma, Kind::CloseParen | Kind::Comma] => {}
                // A macro that we cannot see may be anything.
                _ => return out.token(after).marks.contains(Marks::UNSURE),
            }
            let Some(opener) = open.next() else { return false };
            let callee = out.token(opener - 1);
            if callee.kind == Kind::Word
                && !matches!(out.meaning(opener - 1), Meaning::Jump | Meaning::If)
            {
                let binding = self.bindings[callee.word as usize];
                let is_known = binding.is_function
                    || out.meaning(opener - 1) != Meaning::Name
                    || out.file.words.is_ours(callee.word);
                return binding.may_write || !is_known || callee.marks.contains(Marks::UNSURE);
            }
            (before, after) = (opener - 1, out.after(opener));
        }
    }
}
