//! Doubles and 64-bit integers from 32-bit integer arithmetic alone, which no driver can regroup,
//! flush or round its own way.
//!
//! The precise rules give IEEE 754's bits, to nearest even. A NaN result is quiet, and its sign and
//! payload are not promised. The fast ones take a subnormal for zero, and expect no NaN or infinity.
//! They serve only the input's own instructions, since other rules count on exact steps.
//!
//! Nothing here branches but the remainder's loop: SwiftShader runs both sides of each branch.

mod compare;
mod convert;
mod division;
mod geometry;
mod integer;
mod number;
mod product;
mod quotient;
mod root;
mod sum;
mod whole;
mod words;

use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate};
use alloc::{string::String, vec::Vec};

pub const FAMILIES: &[&[Rule]] = &[
    integer::RULES,
    division::RULES,
    sum::RULES,
    product::RULES,
    quotient::RULES,
    root::RULES,
    compare::RULES,
    whole::RULES,
    convert::RULES,
    geometry::RULES,
];

/// How a rule's function is applied to an instruction.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// To whole vectors.
    Whole,
    /// To each lane.
    ByLane,
    /// To each lane, in a shared function, unless a constant operand makes it short.
    Called,
}

const fn exact(name: &'static str, op: Op, kinds: Kinds, shape: Shape, build: Build) -> Rule {
    shaped(Rule::new(name, op, kinds, Modes::ALL, Bound::Exact, build), shape)
}

/// It must come before the exact rule.
const fn fast(name: &'static str, op: Op, build: Build) -> Rule {
    shaped(Rule::new(name, op, Kinds::F64, Modes::FAST, Bound::NearIfNormal, build), Shape::Called)
}

const fn shaped(rule: Rule, shape: Shape) -> Rule {
    if matches!(shape, Shape::Whole) { rule } else { Rule { shape, apply: by_lane, ..rule } }
}

/// Whether a constant second operand with these bits picks a shorter sequence.
pub fn is_cheaper_with(op: Op, bits: u64) -> bool {
    match op {
        Op::Shl | Op::LShr | Op::AShr | Op::UDiv | Op::SDiv | Op::URem | Op::SRem => true,
        Op::Mul => bits >> 32 == 0 || bits.is_power_of_two(),
        Op::FMul | Op::FDiv => product::exponent_of_power(bits).is_some(),
        _ => false,
    }
}

/// Applies a rule that is written for one lane.
fn by_lane<'b>(rule: &Rule, b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let build = |lane: &[Term<'b>]| b.folding(&|| (rule.build)(b, lane));
    b.vector(b.result_type(), |index| {
        let mut lane: Vec<Term> = operands.iter().map(|it| it.known_lane(index)).collect();
        let is_cheaper = |it: Term| it.as_bits().is_some_and(|bits| is_cheaper_with(rule.op, bits));
        if matches!(rule.op, Op::Mul | Op::FMul) && is_cheaper(lane[0]) {
            lane.swap(0, 1);
        }
        if rule.shape == Shape::ByLane || lane.get(1).is_some_and(|&it| is_cheaper(it)) {
            return build(&lane);
        }
        b.called(&function_name(rule, b), &lane, &build)
    })
}

/// With all that the sequence depends on but its operands' types.
fn function_name(rule: &Rule, b: &Builder) -> String {
    let detail = match rule.op {
        Op::FCmp => Some(Predicate::NAMES[usize::from(b.immediate())]),
        Op::FPToSISat | Op::FPToUISat => b.result_type().suffix(),
        op => b.result_type().suffix().filter(|_| op.is_cast()),
    };
    detail.map_or(rule.name.into(), |detail| [rule.name, detail].join("."))
}
