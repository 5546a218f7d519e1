//! Comparisons of doubles, and what chooses by one. All are exact.

use super::Shape::{ByLane, Called, Whole};
use super::number::{Double, INFINITY, has_nan};
use super::words::Words;
use super::{Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type};
use crate::rules::bits::sign_mask;

pub const RULES: &[Rule] = &[
    exact("fcmp.soft", Op::FCmp, Kinds::F64, Called, compare),
    exact("minnum.soft", Op::MinNum, Kinds::F64, Called, extremum),
    exact("maxnum.soft", Op::MaxNum, Kinds::F64, Called, extremum),
    exact("fsign.soft", Op::FSign, Kinds::F64, Whole, |_, x| {
        x[0].unless(x[0].compare(Predicate::One, 0.0), x[0].constant(1.0).with(Op::CopySign, x[0]))
    }),
    exact("canonicalize.soft", Op::Canonicalize, Kinds::F64, ByLane, |b, x| {
        let x = Double::of(x[0]);
        x.join_unless(b, x.class().gt(INFINITY))
    }),
];

/// As signed integers, with -0 below +0. Two negative doubles order the other way.
fn precedes<'b>(x: Words<'b>, y: Words<'b>) -> Term<'b> {
    let are_negative = sign_mask(x.high() & y.high());
    x.flipped(are_negative).is_less(Predicate::Slt, y.flipped(are_negative))
}

fn compare<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    // A predicate is a set of outcomes: equal, greater, less, and unordered.
    const UNORDERED: u8 = Predicate::Uno as u8;
    let [x, y] = [0, 1].map(|index| Words::of(operands[index]));
    let classes = [x, y].map(|bits| Double::from_bits(bits).class());
    let either_counts = || (classes[0] | classes[1]).ne(0);
    let differs = || x.zip(Op::Xor, y).any().ne(0) & either_counts();
    let is_less = |x, y| precedes(x, y) & either_counts();
    let if_ordered = match b.immediate() % UNORDERED {
        0 => b.int(Type::I1, 0),
        1 => !differs(),
        2 => is_less(y, x),
        3 => !is_less(x, y),
        4 => is_less(x, y),
        5 => !is_less(y, x),
        6 => differs(),
        _ => b.int(Type::I1, 1),
    };
    if_ordered.unless(has_nan(classes[0], classes[1]), i64::from(b.immediate() / UNORDERED))
}

/// It prefers a number to a NaN.
fn extremum<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [x, y] = [0, 1].map(|index| Words::of(operands[index]));
    let is_nan = |bits| Double::from_bits(bits).class().gt(INFINITY);
    let is_better = if b.operation() == Op::MinNum { precedes(y, x) } else { precedes(x, y) };
    x.unless(is_better & !is_nan(y) | is_nan(x), y).join(b, Type::F64)
}
