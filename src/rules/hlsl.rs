//! HLSL's functions, which reach LLVM IR as `llvm.dx` intrinsics. Each is defined by its formula.

use super::exponent::{by_hardware, hardware_rsqrt};
use super::numeric::{LIFT, mad};
use super::{Bound, Modes, Rule, basic::exact};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Type, float};
use alloc::vec::Vec;
use core::f64::consts::PI;

const FORMULA: Bound = Bound::Formula;

const fn formula(name: &'static str, op: Op, build: super::Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::ALL, FORMULA, build)
}

/// Where DXIL has the operation for other types, and LLVM refuses the rest.
const fn beyond_llvm(name: &'static str, op: Op, build: super::Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::OURS, FORMULA, build)
}

const NUMBERS: Kinds = Kinds::INT.union(Kinds::FLOAT);

pub const RULES: &[Rule] = &[
    formula("lerp", Op::Lerp, lerp),
    formula("radians", Op::Radians, |_, x| x[0] * (PI / 180.0)),
    formula("degrees", Op::Degrees, |_, x| x[0] * (180.0 / PI)),
    formula("cross", Op::Cross, cross),
    beyond_llvm("fdot", Op::FDot, |b, x| dot(b, x[0], x[1])),
    Rule::new("fdot.upstream", Op::FDot, Kinds::FLOAT, Modes::UPSTREAM, FORMULA, |b, x| {
        llvm_dot(b, x[0], x[1])
    }),
    Rule::new("normalize", Op::Normalize, Kinds::FLOAT, Modes::OURS, FORMULA, normalize)
        .at_worst(Bound::Ulp(12)),
    Rule::new(
        "normalize.upstream",
        Op::Normalize,
        Kinds::FLOAT,
        Modes::UPSTREAM,
        UNSIGNED,
        unsigned,
    ),
    formula("rcp", Op::Rcp, |_, x| 1.0 / x[0]),
    formula("length", Op::Length, length),
    beyond_llvm("frac", Op::Frac, frac),
    // Upstream's frem needs it on any target. DXIL has no floor for a double, which LLVM refuses.
    formula("frac", Op::Frac, frac).needing(Op::Floor),
    Rule::new("rsqrt", Op::Rsqrt, Kinds::FLOAT, Modes::OURS, Bound::Ulp(2), rsqrt)
        .at_worst(Bound::Ulp(12)),
    beyond_llvm("dot2", Op::Dot2, scalar_dot),
    beyond_llvm("dot3", Op::Dot3, scalar_dot),
    beyond_llvm("dot4", Op::Dot4, scalar_dot),
    exact("matrix.multiply", Op::MatrixMultiply, Kinds::INT, matrix_product),
    formula("matrix.multiply", Op::MatrixMultiply, matrix_product),
    exact("matrix.transpose", Op::MatrixTranspose, NUMBERS, |b, x| {
        let (rows, columns) = (dimension(x[1]), dimension(x[2]));
        b.permute(x[0], &|cell| cell % columns * rows + cell / columns)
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

/// Whether llc compiles for a GPU that has a fused multiply-add and a reciprocal root for floats.
fn has_compute_instructions(b: &Builder) -> bool {
    b.favors(Op::Fma, Type::F32)
}

fn lerp<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (from, share, span) = (operands[0], operands[2], operands[1] - operands[0]);
    if has_compute_instructions(b) { mad(b, share, span, from) } else { from + share * span }
}

fn rsqrt<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if !has_compute_instructions(b) {
        return 1.0 / x.apply(Op::Sqrt);
    }
    if x.ty().element() != Type::F32 || b.assumes(Flags::AFN) {
        return hardware_rsqrt(b, x);
    }
    // The hardware takes a subnormal for zero.
    let is_small = x.lt(f64::from(f32::MIN_POSITIVE));
    let lift = |bits| is_small.select(x.constant(float::power_of_two(bits)), 1.0);
    hardware_rsqrt(b, x * lift(LIFT)) * lift(LIFT / 2)
}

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
    b.apply(op, &[lanes(u, Type::I32), lanes(v, Type::I32)].concat())
}

/// On DXIL, LLVM asks for the native operation whether or not it takes the type.
fn llvm_dot<'b>(b: &'b Builder, u: Term<'b>, v: Term<'b>) -> Term<'b> {
    match dot_operation(u.ty()) {
        Some(op) if b.has(op, Type::F32) => native_dot(b, op, u, v),
        _ => dot(b, u, v),
    }
}

fn lanes(vector: Term, index_type: Type) -> Vec<Term> {
    (0..vector.ty().lanes()).map(|lane| vector.lane_by(index_type, lane)).collect()
}

/// The dot product of the first half of `terms` and the second.
fn scalar_dot<'b>(b: &'b Builder, terms: &[Term<'b>]) -> Term<'b> {
    let (u, v) = terms.split_at(terms.len() / 2);
    let ty = u[0].ty();
    match dot_operation(ty.with_lanes(u.len())) {
        Some(op) if ty.is_float() && b.has(op, ty) => b.apply(op, terms),
        _ => {
            let multiply_add = if ty.is_float() { Op::FMulAdd } else { Op::IMad };
            (1..u.len()).fold(u[0] * v[0], |sum, k| b.apply(multiply_add, &[u[k], v[k], sum]))
        }
    }
}

fn dimension(size: Term) -> usize {
    size.as_int().unwrap_or(1) as usize
}

fn matrix_product<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (rows, inner) = (dimension(operands[2]), dimension(operands[3]));
    let (left, right) = (lanes(operands[0], b.index_type()), lanes(operands[1], b.index_type()));
    b.vector(b.result_type(), |cell| {
        let mut terms: Vec<Term> = (0..inner).map(|k| left[k * rows + cell % rows]).collect();
        terms.extend(&right[cell / rows * inner..][..inner]);
        scalar_dot(b, &terms)
    })
}

fn length<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let square = |index| {
        let lane = operands[0].lane(index);
        lane * lane
    };
    let sum = (1..operands[0].ty().lanes()).fold(square(0), |sum, lane| sum + square(lane));
    let is_loose = b.assumes(Flags::AFN) && has_compute_instructions(b);
    if is_loose { by_hardware(b, Op::Sqrt, &[sum]) } else { sum.apply(Op::Sqrt) }
}

/// As DXIL's does, it stays below 1, to which the difference rounds for a tiny negative x.
fn frac<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, ty) = (operands[0], operands[0].ty());
    let fraction = x - x.apply(Op::Floor);
    fraction.unless(fraction.eq(1.0), b.bits(ty, float::to_bits(1.0, ty) - 1))
}

fn normalize<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if x.ty().is_vector() {
        x * dot(b, x, x).apply(Op::Rsqrt).splat(x.ty().lanes())
    } else {
        x / x.abs()
    }
}

const UNSIGNED: Bound = Bound::Stated("none: +1 for a negative scalar");

fn unsigned<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = operands[0];
    if x.ty().is_vector() {
        x * b.broadcast(llvm_dot(b, x, x).apply(Op::Rsqrt), x.ty())
    } else {
        x.with(Op::FDiv, x)
    }
}
