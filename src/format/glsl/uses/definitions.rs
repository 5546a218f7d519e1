//! Shows the IR how an expression is defined, so that it can work out its range. It sees through a
//! `const`, and a function's variable that nothing writes to again.
//!
//! No integer and no matrix has a range, so the types of the rest need not be known.

use crate::collections::Interner;
use crate::format::glsl::lex::{Kind, Marks};
use crate::format::glsl::outline::{Outline, Run};
use crate::format::glsl::words::{BuiltIn, Meaning};
use crate::ir::{Definition, Definitions, Op, Range, Type, float};
use alloc::vec::Vec;
use core::cell::RefCell;

/// An expression with more tokens than this outside its brackets has no range.
const MAX_TOKENS: usize = 128;

pub struct Expressions<'e> {
    pub outline: &'e Outline<'e>,
    /// The coarsest type that a float may be computed in.
    pub ty: Type,
    /// Whether a call of the operation is sure to stay as it is, if its operands are safe.
    pub stays: &'e dyn Fn(Op) -> bool,
    pub runs: &'e RefCell<Interner>,
}

/// Whether the two are spelt alike, and have no side effect.
pub fn are_equal(outline: &Outline, first: Run, second: Run) -> bool {
    let is_pure = |at: usize| match outline.kind(at) {
        Kind::Assign | Kind::Step | Kind::Hole => false,
        Kind::OpenParen => outline.kind(at - 1) != Kind::Word || is_built_in(outline, at - 1),
        _ => !outline.token(at).marks.contains(Marks::UNSURE),
    };
    let branch = outline.token(first.start).branch;
    let is_alike = |(one, other): (usize, usize)| {
        outline.text(one) == outline.text(other)
            && [one, other].iter().all(|&at| outline.token(at).branch == branch)
            && is_pure(other)
    };
    first.len() == second.len() && first.len() <= MAX_TOKENS && first.zip(second).all(is_alike)
}

/// Whether it is sure to be a `float` or a vector of them.
pub fn is_float(outline: &Outline, mut run: Run) -> bool {
    run.all(|at| match outline.kind(at) {
        Kind::Word if outline.kind(at - 1) == Kind::Dot => true,
        Kind::Word => {
            outline.variable(at).is_float && !outline.is_obscure[outline.token(at).word as usize]
        }
        Kind::Number => is_float_literal(outline.text(at)),
        Kind::Dot | Kind::OpenParen | Kind::CloseParen | Kind::Additive | Kind::Multiplicative => {
            true
        }
        _ => false,
    })
}

fn is_built_in(outline: &Outline, name: usize) -> bool {
    let token = outline.token(name);
    matches!(outline.meaning(name), Meaning::Float | Meaning::Pure | Meaning::BuiltIn(_))
        && outline.facts[name].variable == 0
        && !outline.is_obscure[token.word as usize]
        && !outline.is_function(token.word)
}

fn is_float_literal(text: &str) -> bool {
    !text.contains(['x', 'X']) && text.contains(['.', 'e', 'E'])
}

impl Expressions<'_> {
    fn number(&self, run: Run) -> u32 {
        let key = [run.start, run.end].map(|it| (it as u32).to_le_bytes());
        self.runs.borrow_mut().intern(key.as_flattened()) as u32
    }

    fn run(&self, number: u32) -> Run {
        let runs = self.runs.borrow();
        let ends = runs.get(number as usize).as_chunks().0;
        u32::from_le_bytes(ends[0]) as usize..u32::from_le_bytes(ends[1]) as usize
    }

    pub fn numbers(&self, runs: &[Run]) -> Vec<u32> {
        runs.iter().map(|run| self.number(run.clone())).collect()
    }

    fn gathered(&self, run: Run) -> Definition {
        Definition::Gathered(self.ty, self.numbers(&[run]))
    }

    fn find(&self, run: Run) -> Option<Definition> {
        let (outline, Run { start, end }) = (self.outline, run.clone());
        let (mut sum, mut product, mut question) = (None, None, None);
        let (mut follows_operand, mut is_arithmetic) = (false, true);
        for (count, at) in outline.top_level(run.clone()).enumerate() {
            let token = outline.token(at);
            let is_firm =
                token.branch == outline.token(start).branch && !token.marks.contains(Marks::UNSURE);
            match (token.kind, question) {
                _ if !is_firm || count == MAX_TOKENS => return None,
                (Kind::Assign | Kind::Comma | Kind::Hole, _) => return None,
                (Kind::Question, None) => question = Some(at),
                (Kind::Additive, _) if follows_operand => sum = Some(at),
                (Kind::Multiplicative, _) => product = Some(at),
                (Kind::Word | Kind::Number | Kind::Dot | Kind::Additive, _) => {}
                (kind, _) => is_arithmetic &= kind.is_opener(),
            }
            follows_operand =
                matches!(token.kind, Kind::Word | Kind::Number) || token.kind.is_opener();
        }
        match (question, sum.or(product)) {
            (Some(question), _) => self.choice(question + 1..end),
            _ if run.is_empty() || !is_arithmetic => None,
            (_, Some(at)) => {
                let op = match outline.text(at) {
                    "+" => Op::FAdd,
                    "-" => Op::FSub,
                    "*" => Op::FMul,
                    _ => Op::FDiv,
                };
                Some(Definition::Computed(op, self.ty, self.numbers(&[start..at, at + 1..end])))
            }
            _ => self.operand(run),
        }
    }

    /// What follows a `?`.
    fn choice(&self, run: Run) -> Option<Definition> {
        let outline = self.outline;
        let is_mark = |&at: &usize| matches!(outline.kind(at), Kind::Question | Kind::Colon);
        let colon = outline.top_level(run.clone()).find(is_mark)?;
        let sides = self.numbers(&[run.start..colon, colon + 1..run.end]);
        (outline.kind(colon) == Kind::Colon).then_some(Definition::Gathered(self.ty, sides))
    }

    fn operand(&self, Run { start, end }: Run) -> Option<Definition> {
        let (outline, last) = (self.outline, end - 1);
        match (outline.text(start), outline.kind(last)) {
            ("-", _) => {
                Some(Definition::Computed(Op::FNeg, self.ty, [self.number(start + 1..end)].into()))
            }
            ("+", _) => Some(self.gathered(start + 1..end)),
            (text, Kind::Number) if start == last && is_float_literal(text) => self.literal(start),
            (_, Kind::Word) if start == last => {
                let is_known = !outline.is_obscure[outline.token(start).word as usize];
                is_known.then(|| self.gathered(outline.variable(start).value.clone()))
            }
            (_, Kind::Word) if outline.kind(last - 1) == Kind::Dot => {
                Some(self.gathered(start..last - 1))
            }
            (_, Kind::CloseBracket) => Some(self.gathered(start..outline.partner(last))),
            (_, Kind::CloseParen) => match outline.partner(last) - start {
                0 => Some(self.gathered(start + 1..last)),
                1 if is_built_in(outline, start) => self.call(start),
                _ => None,
            },
            _ => None,
        }
    }

    /// A compiler takes the nearest float.
    fn literal(&self, at: usize) -> Option<Definition> {
        let text = self.outline.text(at).trim_end_matches(['f', 'F']);
        let is_octal = text.len() > 1 && text.starts_with('0') && !is_float_literal(text);
        let number = float::parse(text).filter(|_| !is_octal)?;
        Some(Definition::Within(Range::around((number as f32).into(), 0.0)))
    }

    fn call(&self, name: usize) -> Option<Definition> {
        let (outline, arguments) = (self.outline, self.outline.items(name + 1));
        let op = match (outline.meaning(name), &arguments[..]) {
            (Meaning::Float, [only])
                if only.len() == 1 && outline.kind(only.start) == Kind::Number =>
            {
                return self.literal(only.start);
            }
            (Meaning::Float, _) => {
                return Some(Definition::Gathered(self.ty, self.numbers(&arguments)));
            }
            (Meaning::BuiltIn(row), _) => BuiltIn::called(row, arguments.len())?.op,
            _ => return None,
        };
        match (op, &arguments[..]) {
            _ if !(self.stays)(op) => None,
            // Another use of its macro may have it lowered.
            (Op::Sqrt, _) if outline.token(name).invocation != 0 => None,
            (Op::Distance, _) => Some(Definition::Within(Range::NOT_NEGATIVE)),
            (Op::FDot, [first, second]) if self.is_same(first.clone(), second.clone()) => {
                Some(Definition::Within(Range::NOT_NEGATIVE))
            }
            _ => Some(Definition::Computed(op, self.ty, self.numbers(&arguments))),
        }
    }

    /// As [`are_equal`], and still after lowering.
    fn is_same(&self, first: Run, second: Run) -> bool {
        let is_call = |at: usize| {
            self.outline.kind(at) == Kind::Word && self.outline.kind(at + 1) == Kind::OpenParen
        };
        are_equal(self.outline, first.clone(), second) && !first.into_iter().any(is_call)
    }
}

impl Definitions for Expressions<'_> {
    fn definition(&self, value: u32) -> Definition {
        self.find(self.run(value)).unwrap_or(Definition::Within(Range::ANY))
    }

    /// A matrix's square may be negative.
    fn are_equal(&self, first: u32, second: u32) -> bool {
        self.is_same(self.run(first), self.run(second)) && is_float(self.outline, self.run(first))
    }

    fn is_scalar(&self, _: u32) -> bool {
        false
    }
}
