//! Halves and bytes on a device that has only floats and words. All are exact, with subnormal
//! halves, infinities and the sign of zero, on a driver that flushes, regroups and rounds either
//! way. A NaN stays one, but may lose its payload.
//!
//! To narrow, a float is scaled by a power of two so that the half's last place is 1, and rounded
//! to a whole number. What that makes of an infinity or a NaN is not used.

use super::frem::{INFINITY, SIGN};
use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type, float::power_of_two};

const fn exact(name: &'static str, op: Op, kinds: Kinds, build: Build) -> Rule {
    Rule::new(name, op, kinds, Modes::ALL, Bound::Exact, build)
}

pub const RULES: &[Rule] = &[
    exact("roundtohalf", Op::RoundToHalf, Kinds::F32, |_, x| round(x[0])),
    exact("encodehalf", Op::EncodeHalf, Kinds::F32, |_, x| encode(x[0])),
    exact("decodehalf", Op::DecodeHalf, Kinds::I32, |_, x| decode(x[0] << 16)),
    exact("encodehalves", Op::EncodeHalves, Kinds::F32, |_, x| {
        let halves = encode(x[0]);
        halves.lane(0) | halves.lane(1) << 16
    }),
    exact("decodehalves", Op::DecodeHalves, Kinds::F32, decode_both),
    exact("extractfield", Op::ExtractField, Kinds::I32, |_, x| x[0] >> x[1] & mask(x[2])),
    exact("insertfield", Op::InsertField, Kinds::I32, |_, x| {
        x[0] & !(mask(x[3]) << x[2]) | (x[1] & mask(x[3])) << x[2]
    }),
];

/// 2^n, in a float's bits.
const fn binade(n: i64) -> i64 {
    (127 + n) << 23
}

/// Halfway from the largest half to 2^16. The tie goes up, to even.
const OVERFLOW: i64 = 65520f32.to_bits() as i64;

fn float(bits: Term) -> Term {
    bits.bitcast(Type::F32)
}

fn mask(width: Term) -> Term {
    match width.as_int() {
        Some(count @ 0..32) => width.constant((1i64 << count) - 1),
        _ => (1i64 << width) - 1,
    }
}

/// For a float's size in bits: the binade of the nearest half, and how many last places that is.
fn in_last_places(size: Term) -> [Term; 2] {
    let own = (size & INFINITY).max(binade(-14));
    [own, (float(size) * float(binade(0) + binade(10) - own)).apply(Op::RoundEven)]
}

fn round(x: Term) -> Term {
    let bits = x.to_bits();
    let size = bits & !SIGN;
    let [own, count] = in_last_places(size);
    let rounded = (count * float(own - (10 << 23))).to_bits();
    float(rounded.unless(size.ge(OVERFLOW), size.max(INFINITY)) | bits & SIGN)
}

fn encode(x: Term) -> Term {
    let bits = x.to_bits();
    let size = bits & !SIGN;
    let [own, count] = in_last_places(size);
    // Beside 2^23, the count is in the low bits. Its leading one adds to the exponent.
    let count = (count + power_of_two(23)).to_bits() - binade(23);
    let finite = count + ((own - binade(-14)) >> 13);
    let special = size.gt(INFINITY).select(size.constant(0x7E00), 0x7C00);
    finite.unless(size.ge(OVERFLOW), special) | (bits & SIGN) >> 16
}

/// The half in a word's high bits.
fn decode(word: Term) -> Term {
    const REBIAS: i64 = binade(-15);
    let size = (word & 0x7FFF_0000) >> 3;
    let normal = size + size.ge(31 << 23).select(size.constant(2 * REBIAS), REBIAS);
    let subnormal = float(size + binade(-14)) - power_of_two(-14);
    float(normal.unless(size.lt(1 << 23), subnormal.to_bits()) | word & SIGN)
}

fn decode_both<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let words = [operands[0] << 16, operands[0]];
    decode(b.vector(Type::I32.with_lanes(2), |lane| words[lane]))
}
