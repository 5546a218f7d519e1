//! Tests of a float's class. They go by bits, so that flushing cannot hide a subnormal.

use super::{Bound, Modes, Rule, basic::ours};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type, float};
use crate::target::dxil::CLASS_TESTS;

// The bits of `llvm.is.fpclass`'s mask.
const NAN: i64 = 0b11;
const INFINITE: i64 = 0b10_0000_0100;
const FINITE: i64 = 0b01_1111_1000;
const NORMAL: i64 = 0b01_0000_1000;
const NEGATIVE_ZERO: i64 = 0b10_0000;

const fn llvms(name: &'static str, op: Op, kinds: Kinds, build: super::Build) -> Rule {
    Rule::new(name, op, kinds, Modes::UPSTREAM, Bound::Exact, build).if_unreliable(Modes::UPSTREAM)
}

pub const RULES: &[Rule] = &[
    ours("isnan", Op::IsNan, Kinds::FLOAT, |b, x| is_among(b, x[0], NAN)),
    ours("isnotnan", Op::IsNotNan, Kinds::FLOAT, |_, x| by_bits(x[0], FINITE | INFINITE)),
    ours("isinf", Op::IsInf, Kinds::FLOAT, |b, x| is_among(b, x[0], INFINITE)),
    ours("isfinite", Op::IsFinite, Kinds::FLOAT, |b, x| is_among(b, x[0], FINITE)),
    ours("isnormal", Op::IsNormal, Kinds::FLOAT, |b, x| is_among(b, x[0], NORMAL)),
    ours("is.fpclass", Op::IsFPClass, Kinds::FLOAT, |b, x| is_fpclass(b, x, false)),
    llvms("isnan.upstream", Op::IsNan, Kinds::F16, |_, x| by_fields(x[0], NAN)),
    llvms("isinf.upstream", Op::IsInf, Kinds::F16, |_, x| by_fields(x[0], INFINITE)),
    llvms("is.fpclass.upstream", Op::IsFPClass, Kinds::FLOAT, |b, x| is_fpclass(b, x, true)),
];

fn is_among<'b>(b: &'b Builder, x: Term<'b>, mask: i64) -> Term<'b> {
    if b.favors(Op::IsFPClass, x.ty()) {
        return b.apply(Op::IsFPClass, &[x, b.int(Type::I32, mask)]);
    }
    by_bits(x, mask)
}

fn is_fpclass<'b>(b: &'b Builder, operands: &[Term<'b>], as_llvm: bool) -> Term<'b> {
    let (x, mask) = (operands[0], operands[1].as_int().unwrap_or(0));
    match CLASS_TESTS.iter().find(|it| it.0 == mask) {
        Some(&(_, test)) if b.has_primitive(Op::IsFPClass, x.ty()) && b.has(test, x.ty()) => {
            b.apply(Op::IsFPClass, operands).primitive()
        }
        Some(_) if as_llvm && x.ty().element() == Type::F16 => by_fields(x, mask),
        _ if as_llvm && mask == NEGATIVE_ZERO => x.to_bits().eq(float::sign_bit(x.ty()) as i64),
        _ => by_bits(x, mask),
    }
}

/// LLVM's four tests of a half.
fn by_fields(x: Term, mask: i64) -> Term {
    const EXPONENT: i64 = 0x7C00;
    let bits = x.to_bits();
    if mask == INFINITE {
        return bits.eq(EXPONENT) | bits.eq(0xFC00);
    }
    let exponent = bits & EXPONENT;
    match mask {
        NAN => exponent.eq(EXPONENT) & (bits & 0x3FF).ne(0),
        FINITE => exponent.ne(EXPONENT),
        _ => exponent.ne(0) & exponent.ne(EXPONENT),
    }
}

/// As integers, the classes of one sign lie in a row: zero, subnormal, normal, infinite,
/// signalling, quiet. So each run of wanted classes is one range check.
fn by_bits(x: Term, mask: i64) -> Term {
    const POSITIVE: [u32; 6] = [6, 7, 8, 9, 0, 1];
    const NEGATIVE: [u32; 6] = [5, 4, 3, 2, 0, 1];
    let (bits, dropped) = match x.ty().element() {
        // The low word matters only as a sticky bit.
        Type::F64 => {
            let [low, high] = x.split_double();
            (high | low.ne(0).zext(Type::I32), 32)
        }
        _ => (x.to_bits(), 0),
    };
    let [sign, infinity, normal] =
        [float::sign_bit(x.ty()), float::infinity(x.ty()), 1 << float::fraction_bits(x.ty())]
            .map(|bits| (bits >> dropped) as i64);
    let starts = [0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign];
    let [positive, negative] = [POSITIVE, NEGATIVE].map(|row| row.map(|bit| mask >> bit & 1 != 0));
    let (key, sides) = if positive == negative {
        (bits & (sign - 1), &[(0, positive)][..])
    } else {
        (bits, &[(0, positive), (sign, negative)][..])
    };
    let mut found: Option<Term> = None;
    for (base, wanted) in sides {
        let mut class = 0;
        for run in wanted.chunk_by(|a, b| a == b) {
            let (start, end) = (base + starts[class], base + starts[class + run.len()]);
            class += run.len();
            if run[0] {
                let within = match start {
                    _ if end == start + 1 => key.eq(start),
                    0 => key.compare(Predicate::Below, end),
                    _ if end == sides.len() as i64 * sign => key.compare(Predicate::AboveEq, start),
                    _ => (key - start).compare(Predicate::Below, end - start),
                };
                found = Some(found.map_or(within, |found| found | within));
            }
        }
    }
    found.unwrap_or_else(|| key.ne(key))
}
