//! The functions of vectors that shading languages have for doubles. Each is its formula.

use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op};
use alloc::vec::Vec;

const fn formula(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F64, Modes::ALL, Bound::Formula, build)
}

pub const RULES: &[Rule] = &[
    formula("length.soft", Op::Length, |_, x| length(x[0])),
    formula("distance.soft", Op::Distance, |_, x| length(x[0] - x[1])),
    formula("faceforward.soft", Op::FaceForward, |_, x| {
        dot(x[1], x[2]).lt(0.0).splat(x[0].ty().lanes()).select(x[0], -x[0])
    }),
    formula("reflect.soft", Op::Reflect, |_, x| x[0] - scaled(x[1], dot(x[1], x[0]) * 2.0)),
    formula("refract.soft", Op::Refract, refract),
    formula("determinant.soft", Op::Determinant2, determinant),
    formula("determinant.soft", Op::Determinant3, determinant),
    formula("determinant.soft", Op::Determinant4, determinant),
];

fn dot<'b>(u: Term<'b>, v: Term<'b>) -> Term<'b> {
    (u * v).reduce(Op::FAdd)
}

fn length(v: Term) -> Term {
    if v.ty().is_vector() { dot(v, v).apply(Op::Sqrt) } else { v.abs() }
}

fn scaled<'b>(v: Term<'b>, factor: Term<'b>) -> Term<'b> {
    v * factor.splat(v.ty().lanes())
}

fn refract<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [incident, normal, ratio] = [operands[0], operands[1], operands[2]];
    let cosine = dot(normal, incident);
    let k = 1.0 - ratio * ratio * (1.0 - cosine * cosine);
    let bent = scaled(incident, ratio) - scaled(normal, ratio * cosine + k.apply(Op::Sqrt));
    bent.unless(k.lt(0.0).splat(normal.ty().lanes()), 0.0)
}

/// By Laplace's expansion along the last column. The minor of each set of rows is worked out once,
/// and is kept at the number whose bits are those rows.
fn determinant<'b>(_: &'b Builder, columns: &[Term<'b>]) -> Term<'b> {
    let mut minors: Vec<Option<Term>> = alloc::vec![None];
    for rows in 1usize..1 << columns.len() {
        let column = columns[rows.count_ones() as usize - 1];
        let mut sum = None;
        for (place, row) in (0..columns.len()).rev().filter(|row| rows >> row & 1 == 1).enumerate()
        {
            let cell = column.known_lane(row);
            let term = minors[rows ^ 1 << row].map_or(cell, |minor| cell * minor);
            sum =
                Some(sum.map_or(term, |sum| if place % 2 == 0 { sum + term } else { sum - term }));
        }
        minors.push(sum);
    }
    minors.pop().flatten().unwrap_or(columns[0])
}
