//! Halves for a shader that has no half type. All round to nearest even, and are exact.

use super::half::{decode, encode};
use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};

const fn exact(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F32, Modes::ALL, Bound::Exact, build)
}

pub const RULES: &[Rule] = &[
    exact("packhalf2x16", Op::PackHalf, pack),
    exact("unpackhalf2x16", Op::UnpackHalf, unpack),
    exact("quantizetof16", Op::QuantizeToHalf, quantize),
];

fn pack<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let halves = encode(b, operands[0]).zext(Type::I32);
    halves.lane(0) | halves.lane(1) << 16
}

fn unpack<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let word = operands[0];
    let shape = b.result_type().of(Type::I32);
    decode(b, b.vector(shape, |lane| if lane == 0 { word } else { word >> 16 }).trunc(Type::I16))
}

/// Rounds away the low 13 bits in place; a carry out of the fraction raises the exponent.
fn quantize<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    const SIGN: i64 = 1 << 31;
    const INFINITY: i64 = 0xFF << 23;
    let bits = operands[0].to_bits();
    let size = bits & !SIGN;
    let rounded = (size + 0xFFF + (size >> 13 & 1)) & !0x1FFF;
    let result = rounded
        .unless(size.lt((127 - 14) << 23), 0)
        .unless(rounded.ge((127 + 16) << 23), INFINITY)
        .unless(size.gt(INFINITY), size);
    (result | bits & SIGN).bitcast(Type::F32)
}
