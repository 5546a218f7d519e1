//! HLSL's functions, which reach LLVM IR as `llvm.dx` intrinsics. Each is defined by its formula.

use super::{Bound, Modes, Rule};
use crate::ir::{Builder, Kinds, Op, Term, Type};
use alloc::vec::Vec;
use core::f64::consts::PI;

const FORMULA: Bound = Bound::Formula;

const fn formula(name: &'static str, op: Op, build: super::Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::ALL, FORMULA, build)
}

const fn exact(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
    Rule::new(name, op, kinds, Modes::ALL, Bound::Exact, build)
}

const NUMBERS: Kinds = Kinds::INT.union(Kinds::FLOAT);

pub const RULES: &[Rule] = &[
    formula("lerp", Op::Lerp, |_, x| x[0] + x[2] * (x[1] - x[0])),
    formula("radians", Op::Radians, |_, x| x[0] * (PI / 180.0)),
    formula("degrees", Op::Degrees, |_, x| x[0] * (180.0 / PI)),
    formula("cross", Op::Cross, cross),
    formula("fdot", Op::FDot, |b, x| dot(b, x[0], x[1])),
    Rule::new("normalize", Op::Normalize, Kinds::FLOAT, Modes::OURS, FORMULA, normalize),
    Rule::new(
        "normalize.upstream",
        Op::Normalize,
        Kinds::FLOAT,
        Modes::UPSTREAM,
        UNSIGNED,
        unsigned,
    ),
    Rule::new("frac", Op::Frac, Kinds::FLOAT, Modes::ALL, FORMULA, |_, x| {
        x[0] - x[0].apply(Op::Floor)
    }),
    Rule::new("rsqrt", Op::Rsqrt, Kinds::FLOAT, Modes::OURS, Bound::Ulp(2), |_, x| {
        1.0 / x[0].apply(Op::Sqrt)
    }),
    exact("saturate", Op::Saturate, Kinds::FLOAT, |_, x| x[0].max(0.0).min(1.0)),
    exact("step", Op::Step, Kinds::FLOAT, |_, x| x[1].lt(x[0]).select(x[0].constant(0.0), 1.0)),
    exact("sign", Op::Sign, NUMBERS, sign),
    exact("nclamp", Op::NClamp, Kinds::FLOAT, |_, x| x[0].max(x[1]).min(x[2])),
    exact("sclamp", Op::SClamp, Kinds::INT, |_, x| x[0].max(x[1]).min(x[2])),
    exact("uclamp", Op::UClamp, Kinds::INT, |_, x| x[0].with(Op::UMax, x[1]).with(Op::UMin, x[2])),
    exact("any", Op::Any, NUMBERS, |_, x| x[0].ne(0).reduce(Op::Or)),
    exact("all", Op::All, NUMBERS, |_, x| x[0].ne(0).reduce(Op::And)),
    exact("imad", Op::IMad, Kinds::INT, |_, x| x[0] * x[1] + x[2]),
    exact("umad", Op::UMad, Kinds::INT, |_, x| x[0] * x[1] + x[2]),
    exact("sdot", Op::SDot, Kinds::INT, |b, x| chain(b, Op::IMad, x[0], x[1])),
    exact("udot", Op::UDot, Kinds::INT, |b, x| chain(b, Op::UMad, x[0], x[1])),
];

fn sign<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, zero) = (operands[0], operands[0].constant(0));
    let (positive, negative) = (zero.lt(x), x.lt(zero));
    positive.zext(Type::I32) - negative.zext(Type::I32)
}

fn cross<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [u, v] = [operands[0], operands[1]].map(|vector| [0, 1, 2].map(|lane| vector.lane(lane)));
    let lanes = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| u[i] * v[j] - u[j] * v[i]);
    b.vector(operands[0].ty(), |lane| lanes[lane])
}

/// A dot product as a multiply and then multiply-adds.
fn chain<'b>(b: &'b Builder, multiply_add: Op, u: Term<'b>, v: Term<'b>) -> Term<'b> {
    (1..u.ty().lanes()).fold(u.lane(0) * v.lane(0), |sum, lane| {
        b.apply(multiply_add, &[u.lane(lane), v.lane(lane), sum])
    })
}

fn dot<'b>(b: &'b Builder, u: Term<'b>, v: Term<'b>) -> Term<'b> {
    match dot_operation(u.ty()) {
        Some(op) if b.has(op, u.ty()) => native_dot(b, op, u, v),
        _ => chain(b, Op::FMulAdd, u, v),
    }
}

fn dot_operation(ty: Type) -> Option<Op> {
    [Op::Dot2, Op::Dot3, Op::Dot4].get(ty.lanes().checked_sub(2)?).copied()
}

fn native_dot<'b>(b: &'b Builder, op: Op, u: Term<'b>, v: Term<'b>) -> Term<'b> {
    let lanes = |vector: Term<'b>| (0..vector.ty().lanes()).map(move |lane| vector.lane(lane));
    b.apply(op, &lanes(u).chain(lanes(v)).collect::<Vec<_>>())
}

fn normalize<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if x.ty().is_vector() { scale_to_unit(x, dot(b, x, x)) } else { x / x.abs() }
}

fn scale_to_unit<'b>(x: Term<'b>, squared_length: Term<'b>) -> Term<'b> {
    x * squared_length.apply(Op::Rsqrt).splat(x.ty().lanes())
}

const UNSIGNED: Bound = Bound::Stated("none: +1 for a negative scalar");

fn unsigned<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    match dot_operation(x.ty()) {
        Some(op) => scale_to_unit(x, native_dot(b, op, x, x)),
        None if x.ty().is_vector() => normalize(b, operands),
        None => x.with(Op::FDiv, x),
    }
}
