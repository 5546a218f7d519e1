//! Finds each use of a built-in that is at risk, and decides what may become of it.

mod comparison;
mod definitions;
mod obstacle;
mod unexpanded;

pub use obstacle::Obstacle;

use super::Outcome;
use super::lex::{Kind, Marks, Token};
use super::outline::{Context, Outline, Overloads, Run, Stage};
use super::preprocess::{Version, not_for_webgl};
use super::words::{BUILT_INS, BuiltIn, Form, Meaning};
use crate::collections::{Interner, Span};
use crate::format::source::{Constant, Helpers, Operand, Operation};
use crate::ir::{Op, Range, Ranges, Type, float};
use crate::rules::Known;
use alloc::{format, vec, vec::Vec};
use core::cell::RefCell;
use definitions::Expressions;

#[derive(Clone, PartialEq)]
pub enum Verdict {
    /// No helper may take its place.
    Stays,
    /// The same, though it is at risk.
    Left(Obstacle),
    /// It needs no helper, and could take the general one.
    Harmless,
    Lowered(BuiltIn, Operation),
}

pub struct Use {
    /// The name, or the operator.
    pub token: Token,
    /// Its place. One in the body of a macro that could not be expanded has none.
    pub at: Option<usize>,
    /// Of `x != x`: how many tokens x has. Otherwise 0.
    pub operand_length: usize,
    pub verdict: Verdict,
}

struct Finder<'f> {
    outline: &'f Outline<'f>,
    helpers: &'f Helpers<'f>,
    /// The first that comes after the helpers.
    first_token: usize,
    /// By row of [`BUILT_INS`]: whether some operation of that name is to be lowered.
    is_wanted: Vec<bool>,
    runs: RefCell<Interner>,
    /// As floats are written, and as coarse ones may be computed.
    ranges: [Ranges; 2],
    found: Vec<Use>,
}

/// `unlikely` is the text, in order, in which nothing is to be lowered or warned of.
pub fn find(
    outline: &Outline,
    helpers: &Helpers,
    first_token: usize,
    unlikely: &[Span],
) -> Outcome<Vec<Use>> {
    let (is_wanted, runs, ranges, found) = Default::default();
    let mut finder = Finder { outline, helpers, first_token, is_wanted, runs, ranges, found };
    let is_named = |row: u8| BuiltIn::named(row).any(|it| finder.wants(it));
    finder.is_wanted = (0..BUILT_INS.len() as u8).map(is_named).collect();
    for at in 1..outline.file.tokens.len() - 1 {
        let token = *outline.token(at);
        match outline.meaning(at) {
            Meaning::BuiltIn(row) if finder.is_wanted[usize::from(row)] => {
                let verdict = finder.call(at, row);
                finder.found.push(Use { token, at: Some(at), operand_length: 0, verdict });
            }
            Meaning::Desktop if token.branch == 0 && !token.marks.contains(Marks::UNSURE) => {
                let what = format!("the type `{}`", outline.text(at));
                return Err(not_for_webgl(outline.file.place(&token), &what));
            }
            _ if token.kind == Kind::Equality => finder.comparison(at),
            _ => {}
        }
    }
    finder.unexpanded();
    for it in &mut finder.found {
        let start = outline.file.place(&it.token).start;
        let next = unlikely.partition_point(|span| span.end <= start);
        if unlikely.get(next).is_some_and(|span| span.start <= start) {
            let could_change = matches!(it.verdict, Verdict::Lowered(..) | Verdict::Harmless);
            it.verdict = if could_change { Verdict::Harmless } else { Verdict::Stays };
        }
    }
    Ok(finder.found)
}

/// With nothing known of its operands, which are of `ty`.
pub fn general(built_in: BuiltIn, ty: Type) -> Operation {
    let operands = vec![Operand { ty: ty.into(), constant: None }; built_in.arity()];
    let result = if built_in.is_test() { ty.of(Type::I1) } else { ty };
    Operation::new(built_in.op, result.into(), operands)
}

impl Verdict {
    /// A helper of [`Form::Whole`] goes on record as the commonest of its overloads.
    pub fn general(built_in: BuiltIn) -> Verdict {
        let lanes = if built_in.form == Form::Whole { 3 } else { 0 };
        Verdict::Lowered(built_in, general(built_in, Type::F32.with_lanes(lanes)))
    }
}

impl Finder<'_> {
    fn wants(&self, built_in: BuiltIn) -> bool {
        (built_in.is_in_es_100 || self.outline.file.version != Version::Es100)
            && self.helpers.is_wanted(built_in.op, Type::F32)
    }

    fn call(&mut self, at: usize, row: u8) -> Verdict {
        let (outline, token) = (self.outline, self.outline.token(at));
        if outline.kind(at + 1) != Kind::OpenParen || outline.facts[at].variable != 0 {
            return Verdict::Stays;
        }
        let (arguments, closer) = (outline.items(at + 1), outline.partner(at + 1));
        let ends = arguments.iter().flat_map(|it| [it.start, it.end]).chain([at + 1]);
        let is_firm = ends.map(|end| outline.token(end)).all(|it| it.branch == token.branch);
        let stage = outline.stage(at + 1..closer);
        let Some(built_in) = BuiltIn::called(row, arguments.len()) else {
            let is_theirs = is_firm && stage != Stage::Unknown || outline.is_function(token.word);
            let verdict = Verdict::Left(Obstacle::Preprocessor);
            return if is_theirs { Verdict::Stays } else { self.placed(at, stage, verdict) };
        };
        let verdict = match self.by_name(token, built_in) {
            _ if token.marks.contains(Marks::UNSURE) => Verdict::Left(Obstacle::Name),
            Verdict::Lowered(_, operation) if is_firm && !outline.is_function(token.word) => {
                self.by_ranges(built_in, operation, arguments)
            }
            verdict => verdict,
        };
        self.placed(at, stage, verdict)
    }

    /// As far as the name alone decides.
    fn by_name(&self, name: &Token, built_in: BuiltIn) -> Verdict {
        match self.outline.overloads(name.word, built_in) {
            _ if !self.wants(built_in) || name.marks.contains(Marks::KEPT) => Verdict::Stays,
            Overloads::Replacing => Verdict::Stays,
            Overloads::Tangled => Verdict::Left(Obstacle::Name),
            _ if self.outline.is_obscure[name.word as usize] => Verdict::Left(Obstacle::Name),
            _ if built_in.form == Form::Other => Verdict::Left(Obstacle::NoHelper),
            _ => Verdict::general(built_in),
        }
    }

    /// What is left of the verdict, given where the token stands and when its operands are known.
    fn placed(&self, at: usize, stage: Stage, verdict: Verdict) -> Verdict {
        let obstacle = match (self.outline.facts[at].context, stage) {
            _ if self.outline.token(at).marks.contains(Marks::KEPT) => return Verdict::Stays,
            (Context::Fixed, _) | (_, Stage::Constant) => return Verdict::Stays,
            (Context::Global, _) => Obstacle::Global,
            (Context::Doubtful, Stage::Unknown) => Obstacle::Constant,
            _ if at < self.first_token => Obstacle::Early,
            _ => return verdict,
        };
        match verdict {
            Verdict::Stays | Verdict::Harmless => Verdict::Stays,
            _ => Verdict::Left(obstacle),
        }
    }

    fn by_ranges(
        &mut self,
        built_in: BuiltIn,
        mut operation: Operation,
        runs: Vec<Run>,
    ) -> Verdict {
        let op = built_in.op;
        if Known::minds(op) && self.helpers.minds_ranges(op, Type::F32) {
            let ranges = self.ranges(&runs, self.outline.has_coarse_floats);
            let Some(known) = Known::assess(op, ranges) else { return Verdict::Harmless };
            // A helper takes one lane at a time.
            operation.known = known - Known::EXPONENT_SPLAT;
        }
        if matches!(op, Op::Pow | Op::FMod) {
            operation.operands[1].constant = constant(self.ranges(&runs, false)[1]);
        }
        Verdict::Lowered(built_in, operation)
    }

    fn ranges(&mut self, operands: &[Run], is_coarse: bool) -> [Range; 3] {
        let (outline, helpers) = (self.outline, self.helpers);
        let ty = if is_coarse { Type::F16 } else { Type::F32 };
        let stays = |op| {
            !helpers.is_wanted(op, Type::F32)
                || op == Op::Sqrt && helpers.minds_ranges(op, Type::F32)
        };
        let source = Expressions { outline, ty, stays: &stays, runs: &self.runs };
        self.ranges[usize::from(is_coarse)].of_operands(&source, ty, &source.numbers(operands))
    }
}

fn constant(range: Range) -> Option<Constant> {
    let middle = (range.low + range.high) / 2.0;
    let bits = float::to_bits(middle, Type::F32);
    let is_narrow = range.high - range.low < float::ESTIMATE_ERROR * middle.abs();
    match range.only_number() {
        Some(_) => Some(Constant::Exact(bits)),
        None => is_narrow.then_some(Constant::Estimated(bits)),
    }
}
