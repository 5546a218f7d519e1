//! What each name stands for, and where each token stands. Overloading spares us the types, so
//! this goes by brackets and declarations alone, and passes over what it does not know.

mod brackets;
mod declaration;
mod expression;
mod overloads;
mod reach;
mod statement;

pub use overloads::Overloads;
pub use reach::Reach;

use super::Outcome;
use super::lex::{Kind, Token};
use super::preprocess::Preprocessed;
use super::words::{Meaning, Word};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// Some tokens, by their places.
pub type Run = Range<usize>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Context {
    /// Any function may be called.
    Body,
    /// It may have to stay a constant, if it is one.
    Doubtful,
    /// Outside all functions, where only built-ins may be called.
    Global,
    /// It is the compiler's, or is exempt, or is no expression.
    Fixed,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Stage {
    Constant,
    Unknown,
    RunTime,
}

#[derive(Clone)]
pub struct Variable {
    /// Its token.
    pub name: usize,
    pub stage: Stage,
    /// A `float`, or a vector of them.
    pub is_float: bool,
    /// Empty unless it is sure to keep its first value.
    pub value: Run,
}

/// A prototype or a definition.
pub struct Function {
    /// From its first token to its `;` or `}`.
    pub tokens: Run,
    pub name: usize,
    pub parameters: Vec<Parameter>,
}

pub struct Parameter {
    pub tokens: Run,
    /// Its token, or where that would go.
    pub name: Run,
}

#[derive(Clone, Copy)]
pub struct Fact {
    pub context: Context,
    /// Of a name: a place in `variables`, or 0.
    pub variable: u32,
    /// How many tokens up to this one are of [`Stage::Unknown`], and of [`Stage::RunTime`].
    pub counts: [u32; 2],
}

pub struct Outline<'s> {
    pub file: Preprocessed<'s>,
    partners: Vec<u32>,
    /// By token.
    pub facts: Vec<Fact>,
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
    /// The first token of each declaration that is in no function.
    pub globals: Vec<usize>,
    /// Those of branches that do not fit in with the rest.
    pub unread: Vec<Token>,
    /// By word: whether text that was not followed may declare it, or write to it.
    pub is_obscure: Vec<bool>,
    /// By word, for a macro that was not expanded.
    pub reach: Vec<Reach>,
    /// By word, for those that have a meaning in GLSL: places in `functions`.
    namesakes: Vec<Vec<usize>>,
    /// Some float is `mediump` or `lowp`.
    pub has_coarse_floats: bool,
}

/// What a word has been declared as, so far.
#[derive(Clone, Copy, Default)]
struct Binding {
    variable: u32,
    is_function: bool,
    /// Some overload has an `out` parameter.
    may_write: bool,
}

struct Reader<'s> {
    out: Outline<'s>,
    /// By word.
    bindings: Vec<Binding>,
    /// For each name in the open scopes, the variable that it hides.
    hidden: Vec<(Word, u32)>,
    /// Of the statement being read, as far as its place decides.
    context: Context,
}

pub fn outline(mut file: Preprocessed<'_>) -> Outcome<Outline<'_>> {
    let (partners, unread) = brackets::pair(&mut file)?;
    let end = file.tokens.len() - 1;
    let bindings = vec![Binding::default(); file.words.len()];
    let (is_obscure, reach) = (vec![false; bindings.len()], vec![Reach::None; bindings.len()]);
    let out = Outline {
        facts: vec![Fact { context: Context::Fixed, variable: 0, counts: [0; 2] }; end + 1],
        file,
        partners,
        variables: vec![Variable { name: 0, stage: Stage::Unknown, is_float: false, value: 0..0 }],
        functions: Vec::new(),
        globals: Vec::new(),
        unread,
        is_obscure,
        reach,
        namesakes: Vec::new(),
        has_coarse_floats: false,
    };
    let mut reader = Reader { out, bindings, hidden: Vec::new(), context: Context::Global };
    let mut at = 1;
    while at < end {
        reader.out.globals.push(at);
        at = reader.statement(at..end, 0)?;
    }
    let mut out = reader.out;
    let mut counts = [0; 2];
    for fact in &mut out.facts {
        counts = [counts[0] + fact.counts[0], counts[1] + fact.counts[1]];
        fact.counts = counts;
    }
    reach::follow(&mut out);
    let has_entry_point =
        out.functions.iter().any(|it| out.meaning(it.name) == Meaning::EntryPoint);
    out.file.is_whole |= has_entry_point && !out.file.has_holes;
    Ok(out)
}

impl Outline<'_> {
    /// Past the last, it is the last again.
    #[inline]
    pub fn token(&self, at: usize) -> &Token {
        &self.file.tokens[at.min(self.file.tokens.len() - 1)]
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self.token(at).kind
    }

    #[inline]
    pub fn meaning(&self, at: usize) -> Meaning {
        self.file.words.meaning(self.token(at).word)
    }

    pub fn text(&self, at: usize) -> &str {
        self.file.text(self.token(at))
    }

    pub fn partner(&self, bracket: usize) -> usize {
        self.partners[bracket] as usize
    }

    /// The token after this one, or after all that it opens.
    #[inline]
    pub fn after(&self, at: usize) -> usize {
        1 + if self.kind(at).is_opener() { self.partner(at) } else { at }
    }

    /// The tokens that are in none of the run's brackets, and the openers of those.
    pub fn top_level(&self, run: Run) -> impl Iterator<Item = usize> {
        let next = move |&at: &usize| Some(self.after(at));
        core::iter::successors(Some(run.start), next).take_while(move |&at| at < run.end)
    }

    /// What the commas part, in the brackets that open here.
    pub fn items(&self, opener: usize) -> Vec<Run> {
        let (mut items, mut start, end) = (Vec::new(), opener + 1, self.partner(opener));
        for at in self.top_level(start..end).filter(|&at| self.kind(at) == Kind::Comma) {
            items.push(start..at);
            start = at + 1;
        }
        items.extend((opener + 1 < end).then_some(start..end));
        items
    }

    pub fn variable(&self, at: usize) -> &Variable {
        &self.variables[self.facts[at].variable as usize]
    }

    pub fn stage(&self, run: Run) -> Stage {
        let [before, after] = [run.start, run.end].map(|at| self.facts[at - 1].counts);
        match [0, 1].map(|index| after[index] > before[index]) {
            [_, true] => Stage::RunTime,
            [true, _] => Stage::Unknown,
            _ => Stage::Constant,
        }
    }

    /// The name of the function that the token is in, if any.
    pub fn function_name(&self, at: usize) -> &str {
        let before = self.functions.partition_point(|it| it.tokens.start <= at);
        let around = self.functions[..before].last().filter(|it| it.tokens.contains(&at));
        around.map_or("", |it| self.text(it.name))
    }
}
