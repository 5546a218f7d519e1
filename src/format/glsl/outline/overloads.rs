//! The source's own functions that have a built-in's name, as GLSL ES 1.00 allows.

use super::{Function, Outline, Parameter};
use crate::format::glsl::lex::{Kind, Marks};
use crate::format::glsl::words::{BuiltIn, Form, Meaning, Word};
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Overloads {
    /// Any that there are can be copied, so that a helper's name reaches them too.
    Plain,
    /// A macro or a branch is in the way of that.
    Tangled,
    /// One stands in for the built-in, so a call of that name is the source's own.
    Replacing,
}

impl Outline<'_> {
    /// Only for a word that has a meaning in GLSL.
    pub fn is_function(&self, word: Word) -> bool {
        self.namesakes.get(word as usize).is_some_and(|it| !it.is_empty())
    }

    /// Those that a call of the built-in could mean, going by the count of its arguments.
    pub fn rivals(&self, word: Word, built_in: BuiltIn) -> impl Iterator<Item = &Function> {
        let all = self.namesakes.get(word as usize).into_iter().flatten();
        let functions = all.map(|&index| &self.functions[index]);
        functions.filter(move |it| it.parameters.len() == built_in.arity())
    }

    pub fn overloads(&self, word: Word, built_in: BuiltIn) -> Overloads {
        if !built_in.is_in_es_100 && self.is_function(word) {
            return Overloads::Replacing;
        }
        let judge = |function: &Function| {
            let (last, branch) = (function.tokens.end - 1, self.token(function.name).branch);
            let head = function.tokens.start..self.after(function.name + 1);
            let is_plain = |at: usize| {
                let token = self.token(at);
                token.branch == branch
                    && !token.marks.contains(Marks::SPENT)
                    && !matches!(token.kind, Kind::Hole | Kind::OpenBrace)
            };
            let is_ended = matches!(self.kind(last), Kind::Semicolon | Kind::CloseBrace);
            match is_ended && self.token(last).invocation == 0 && head.chain([last]).all(is_plain) {
                _ if self.has_types_of(function, built_in) => Overloads::Replacing,
                true => Overloads::Plain,
                false => Overloads::Tangled,
            }
        };
        self.rivals(word, built_in).map(judge).max().unwrap_or(Overloads::Plain)
    }

    fn has_types_of(&self, function: &Function, built_in: BuiltIn) -> bool {
        let float_type = |Parameter { tokens, name }: &Parameter| {
            let is_float = self.meaning(name.start - 1) == Meaning::Float && name.end == tokens.end;
            is_float.then(|| self.text(name.start - 1))
        };
        let Some(types) = function.parameters.iter().map(float_type).collect::<Option<Vec<_>>>()
        else {
            return false;
        };
        let fits = |scalars: u8| {
            let mut vectors = types.iter().enumerate().filter(|it| scalars >> it.0 & 1 == 0);
            let vector = vectors.next().map_or("", |it| it.1);
            let expected = |index: usize| if scalars >> index & 1 == 0 { vector } else { "float" };
            types.iter().enumerate().all(|(index, &it)| it == expected(index))
        };
        fits(0) || matches!(built_in.form, Form::Mixed(scalars) if fits(scalars))
    }
}
