//! Defines macros, and expands them as C does. GLSL ES has no `#` or `##` in them.

use super::{Branch, Preprocessor, check_nesting, syntax};
use crate::collections::Span;
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, Marks, Token};
use crate::format::glsl::words::Word;
use alloc::{vec, vec::Vec};

/// Each token of a body is looked for among them.
const MAX_PARAMETERS: usize = 1024;

/// A `#define`, or an `#undef`.
pub struct Macro {
    pub name: Token,
    /// From its name to its last token.
    pub text: Span,
    /// `None` for an `#undef`. A parameter is a token of the kind `End`, whose word is its number.
    pub body: Option<Vec<Token>>,
    /// `None` if it takes no brackets.
    parameters: Option<usize>,
    /// The one before it that has the same name.
    previous: Option<usize>,
    is_expanding: bool,
    /// The one before or after it is the same, which is legal only while both stay so.
    is_repeated: bool,
}

#[derive(Default)]
pub struct Macros {
    pub all: Vec<Macro>,
    /// By word.
    latest: Vec<Option<usize>>,
}

pub enum Standing {
    Unmentioned,
    Defined(usize),
    Undefined,
    /// That depends on a branch that has been left.
    Unsure,
}

/// A use of a macro in the source's own text.
#[derive(Clone, Copy, Default)]
pub struct Invocation {
    /// With its arguments.
    pub span: Span,
    /// There is a directive among those.
    pub is_split: bool,
}

/// What is being read.
pub struct Input {
    /// Last first.
    pending: Vec<Token>,
    /// Each macro that is being expanded, and how many tokens are pending once it is through.
    expanding: Vec<(usize, usize)>,
    /// Whether the source follows.
    is_source: bool,
}

impl Input {
    pub fn of_source() -> Input {
        Input { is_source: true, ..Input::of(&[]) }
    }

    pub fn of(tokens: &[Token]) -> Input {
        let pending = tokens.iter().rev().copied().collect();
        Input { pending, expanding: Vec::new(), is_source: false }
    }
}

impl Macros {
    fn latest(&self, word: Word) -> Option<usize> {
        *self.latest.get(word as usize)?
    }

    #[inline]
    pub fn standing(&self, word: Word, branches: &[Branch]) -> Standing {
        let Some(index) = self.latest(word) else { return Standing::Unmentioned };
        match &self.all[index] {
            it if branches[it.name.branch as usize].last_within != u32::MAX => Standing::Unsure,
            Macro { body: None, .. } => Standing::Undefined,
            _ => Standing::Defined(index),
        }
    }

    /// Whether the token lies in a definition that is made twice.
    pub fn repeats(&self, token: &Token) -> bool {
        let next = self.all.partition_point(|it| it.text.end <= token.span.start);
        self.all.get(next).is_some_and(|it| it.is_repeated && it.text.start <= token.span.start)
    }

    /// All that have the name, last first.
    pub fn named(&self, word: Word) -> impl Iterator<Item = &Macro> {
        let indices = core::iter::successors(self.latest(word), |&it| self.all[it].previous);
        indices.map(|index| &self.all[index])
    }
}

impl Preprocessor<'_> {
    /// Reads the rest of a `#define`, or of an `#undef`.
    pub(super) fn define(&mut self, has_body: bool) -> Outcome {
        let name = Token { branch: self.branch, ..self.on_line()? };
        // Ours stand for a built-in or a helper, which is what a call of them is taken for.
        if name.kind != Kind::Word || self.out.words.is_ours(name.word) {
            return Ok(());
        }
        let (mut token, mut parameters, mut body) = (self.on_line()?, Vec::new(), Vec::new());
        let gap = &self.out.source[name.span.end as usize..token.span.start as usize];
        let takes_brackets =
            token.kind == Kind::OpenParen && gap.bytes().all(|it| b"\\\r\n".contains(&it));
        let mut text = name.span;
        while takes_brackets && token.kind != Kind::End && parameters.len() < MAX_PARAMETERS {
            parameters.extend((token.kind == Kind::Word).then_some(token.word));
            let is_last = token.kind == Kind::CloseParen;
            text.end = token.span.end;
            token = self.on_line()?;
            if is_last {
                break;
            }
        }
        while token.kind != Kind::End {
            body.push(match parameters.iter().position(|&it| it == token.word) {
                Some(number) => Token { kind: Kind::End, word: number as Word, ..token },
                None => Token { marks: token.marks | Marks::IN_BODY, ..token },
            });
            text.end = token.span.end;
            token = self.on_line()?;
        }
        let macros = &mut self.out.macros;
        macros.latest.resize(self.out.words.len(), None);
        let previous = macros.latest[name.word as usize].replace(macros.all.len());
        let (body, parameters) =
            (has_body.then_some(body), takes_brackets.then_some(parameters.len()));
        let spelling = |token: &Token| &self.out.source[token.span.range()];
        let mut is_repeated = false;
        if let (Some(earlier), Some(body)) = (previous.map(|it| &mut macros.all[it]), &body) {
            let is_same = |it: &Vec<Token>| it.iter().map(spelling).eq(body.iter().map(spelling));
            is_repeated = earlier.body.as_ref().is_some_and(is_same);
            earlier.is_repeated |= is_repeated;
        }
        let is_expanding = false;
        macros.all.push(Macro {
            name,
            text,
            body,
            parameters,
            previous,
            is_expanding,
            is_repeated,
        });
        Ok(())
    }

    /// The next token as it is.
    #[inline]
    pub(super) fn raw(&mut self, input: &mut Input) -> Outcome<Token> {
        let left = input.pending.len();
        while let Some((index, _)) = input.expanding.pop_if(|it| it.1 >= left) {
            self.out.macros.all[index].is_expanding = false;
        }
        match input.pending.pop() {
            Some(token) => Ok(token),
            None if input.is_source => self.source_token(),
            None => Ok(Token::default()),
        }
    }

    /// The next token that no macro replaces. `depth` counts the arguments that it is within.
    #[inline]
    pub(super) fn expanded(&mut self, input: &mut Input, depth: usize) -> Outcome<Token> {
        loop {
            let mut token = self.raw(input)?;
            match self.out.macros.standing(token.word, &self.out.branches) {
                Standing::Defined(index) if self.out.macros.all[index].is_expanding => {
                    token.marks |= Marks::SPENT
                }
                Standing::Defined(_) if token.marks.contains(Marks::SPENT) => {}
                Standing::Defined(index) if self.expand(token, index, input, depth)? => continue,
                Standing::Unsure => token.marks |= Marks::UNSURE,
                _ => {}
            }
            return Ok(token);
        }
    }

    /// Puts the macro's body at the front of the input. False if it needs arguments and has none.
    #[inline(never)]
    fn expand(
        &mut self,
        name: Token,
        index: usize,
        input: &mut Input,
        depth: usize,
    ) -> Outcome<bool> {
        let (directives, mut arguments, mut last) = (self.directives, Vec::new(), name);
        if self.out.macros.all[index].parameters.is_some() {
            let opener = self.raw(input)?;
            if opener.kind != Kind::OpenParen {
                input.pending.push(opener);
                return Ok(false);
            }
            (arguments, last) = self.arguments(name, input)?;
        }
        if depth == 0 {
            self.note_invocation(name, last, self.directives != directives);
        }
        for argument in &mut arguments {
            check_nesting(depth, name.span, "macros")?;
            let mut inner = Input::of(argument);
            argument.clear();
            while argument.push_mut(self.expanded(&mut inner, depth + 1)?).kind != Kind::End {}
            argument.pop();
        }

        input.expanding.push((index, input.pending.len()));
        self.out.macros.all[index].is_expanding = true;
        let (kept, invocation) = (name.marks & Marks::KEPT, self.invocation);
        for at in (0..self.out.macros.all[index].body.as_ref().map_or(0, Vec::len)).rev() {
            let own = self.out.macros.all[index].body.as_ref().map_or(name, |body| body[at]);
            let tokens = match own.kind {
                Kind::End => arguments.get(own.word as usize).map_or(&[][..], |it| it),
                _ => &[Token { branch: name.branch, ..own }],
            };
            self.spend(tokens.len() + 1, name.span)?;
            let placed = |it: &Token| Token { marks: it.marks | kept, invocation, ..*it };
            input.pending.extend(tokens.iter().rev().map(placed));
        }
        Ok(true)
    }

    /// `last` ends the use. It may be the source's own, though `name` came from a macro.
    fn note_invocation(&mut self, name: Token, last: Token, is_split: bool) {
        if name.invocation == 0 {
            self.invocation = self.out.invocations.len() as u32;
            self.out.invocations.push(Invocation { span: name.span, is_split: false });
        }
        let invocation = &mut self.out.invocations[self.invocation as usize];
        invocation.is_split |= is_split;
        if last.invocation == 0 {
            invocation.span.end = last.span.end;
        }
    }

    /// Reads on from an opening bracket. Gives the closing one too.
    fn arguments(&mut self, name: Token, input: &mut Input) -> Outcome<(Vec<Vec<Token>>, Token)> {
        let (mut arguments, mut depth) = (vec![Vec::new()], 0);
        loop {
            let mut token = self.raw(input)?;
            self.spend(1, name.span)?;
            let definition = self.out.macros.latest(token.word);
            if definition.is_some_and(|it| self.out.macros.all[it].is_expanding) {
                token.marks |= Marks::SPENT;
            }
            match token.kind {
                Kind::End => return Err(syntax(name.span, "this macro's arguments never end")),
                Kind::CloseParen if depth == 0 => return Ok((arguments, token)),
                Kind::Comma if depth == 0 => {
                    arguments.push(Vec::new());
                    continue;
                }
                Kind::OpenParen => depth += 1,
                Kind::CloseParen => depth -= 1,
                _ => {}
            }
            arguments.last_mut().into_iter().for_each(|argument| argument.push(token));
        }
    }
}
