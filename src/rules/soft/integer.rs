//! The operations on an i64 that are a few steps on its words. All are exact. As in WGSL, a shift's
//! count is taken modulo 64.

use super::Shape::{ByLane, Called, Whole};
use super::words::{Ends, Words};
use super::{Build, Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate, Type};
use crate::rules::bits::{resize, sign_mask};

const fn short(name: &'static str, op: Op, build: Build) -> Rule {
    exact(name, op, Kinds::I64, ByLane, build)
}

const fn composed(name: &'static str, op: Op, build: Build) -> Rule {
    exact(name, op, Kinds::I64, Whole, build)
}

const EITHER: Kinds = Kinds::I64.union(Kinds::F64);

pub const RULES: &[Rule] = &[
    short("add.soft", Op::Add, |b, x| long(b, Words::of(x[0]) + Words::of(x[1]))),
    short("sub.soft", Op::Sub, |b, x| long(b, Words::of(x[0]) - Words::of(x[1]))),
    exact("mul.soft", Op::Mul, Kinds::I64, Called, multiply),
    short("and.soft", Op::And, bitwise),
    short("or.soft", Op::Or, bitwise),
    short("xor.soft", Op::Xor, bitwise),
    short("shl.soft", Op::Shl, |b, x| long(b, Words::of(x[0]) << Words::of(x[1]).low())),
    short("lshr.soft", Op::LShr, |b, x| long(b, Words::of(x[0]) >> Words::of(x[1]).low())),
    short("ashr.soft", Op::AShr, |b, x| {
        long(b, Words::of(x[0]).shifted_right(Words::of(x[1]).low(), Ends::Signed))
    }),
    short("icmp.soft", Op::ICmp, compare),
    short("ctlz.soft", Op::Ctlz, |b, x| long(b, Words::from_word(Words::of(x[0]).leading_zeros()))),
    short("cttz.soft", Op::Cttz, trailing_zeros),
    short("ctpop.soft", Op::CtPop, |b, x| {
        let [low, high] = x[0].split_double().map(|word| word.apply(Op::CtPop));
        long(b, Words::from_word(low + high))
    }),
    short("bitreverse.soft", Op::BitReverse, reverse),
    short("bswap.soft", Op::BSwap, reverse),
    short("trunc.soft", Op::Trunc, |b, x| resize(Words::of(x[0]).low(), b.result_type().element())),
    exact("zext.soft", Op::ZExt, Kinds::INT, ByLane, |b, x| long(b, extended(x[0], false))),
    exact("sext.soft", Op::SExt, Kinds::INT, ByLane, |b, x| long(b, extended(x[0], true))),
    exact("select.soft", Op::Select, EITHER, ByLane, |b, x| {
        Words::of(x[2]).unless(x[0], Words::of(x[1])).join(b, x[1].ty())
    }),
    exact("freeze.soft", Op::Freeze, EITHER, ByLane, |b, x| {
        let [low, high] = x[0].split_double().map(|word| word.apply(Op::Freeze));
        b.join(x[0].ty(), low, high)
    }),
    composed("findumsb.soft", Op::FindUMsb, |b, x| highest_one(b, x[0])),
    composed("findsmsb.soft", Op::FindSMsb, |b, x| highest_one(b, x[0] ^ sign_mask(x[0]))),
    composed("findlsb.soft", Op::FindLsb, |b, x| highest_one(b, x[0] & -x[0])),
    exact("extractbits.soft", Op::UExtractBits, Kinds::I64, Called, extract_bits),
    exact("sextractbits.soft", Op::SExtractBits, Kinds::I64, Called, extract_bits),
    exact("insertbits.soft", Op::InsertBits, Kinds::I64, Called, insert_bits),
];

pub fn long<'b>(b: &'b Builder, words: Words<'b>) -> Term<'b> {
    words.join(b, Type::I64)
}

/// An integer of any width.
pub fn extended(x: Term, is_signed: bool) -> Words {
    match (x.ty(), is_signed) {
        (Type::I64, _) => Words::of(x),
        (_, false) => Words::from_word(x.zext(Type::I32)),
        (_, true) => {
            let low = x.cast(Op::SExt, Type::I32);
            Words::new(low, sign_mask(low))
        }
    }
}

fn multiply<'b>(b: &'b Builder, x: &[Term<'b>]) -> Term<'b> {
    match x[1].as_bits().filter(|factor| factor.is_power_of_two()) {
        Some(power) => long(b, Words::of(x[0]) << i64::from(power.ilog2())),
        None => long(b, Words::of(x[0]) * Words::of(x[1])),
    }
}

fn bitwise<'b>(b: &'b Builder, x: &[Term<'b>]) -> Term<'b> {
    long(b, Words::of(x[0]).zip(b.operation(), Words::of(x[1])))
}

fn reverse<'b>(b: &'b Builder, x: &[Term<'b>]) -> Term<'b> {
    let [low, high] = x[0].split_double().map(|word| word.apply(b.operation()));
    long(b, Words::new(high, low))
}

fn compare<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    use Predicate::*;
    let (x, y) = (Words::of(operands[0]), Words::of(operands[1]));
    let all = [Eq, Ne, Above, AboveEq, Below, BelowEq, Sgt, Sge, Slt, Sle];
    let rank = usize::from(b.immediate().saturating_sub(Eq as u8));
    if rank < 2 {
        return x.zip(Op::Xor, y).any().compare(all[rank], 0);
    }
    // Only the high word has a sign.
    let by_low = x.low().compare(all[2 + (rank - 2) % 4], y.low());
    x.high().eq(y.high()).select(by_low, x.high().compare(all[rank], y.high()))
}

fn trailing_zeros<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [low, high] = operands[0].split_double();
    let is_late = low.eq(0);
    let count = is_late.select(high, low).with(Op::Cttz, b.int(Type::I1, 0));
    long(b, Words::from_word(count + is_late.select(low.constant(32), 0)))
}

/// -1 for zero.
fn highest_one<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    63i64 - x.with(Op::Ctlz, b.int(Type::I1, 0))
}

/// The offset and the count of a field, cut off at the top.
fn field<'b>(offset: Term<'b>, count: Term<'b>) -> [Term<'b>; 2] {
    let offset = offset.with(Op::UMin, 64);
    [offset, count.with(Op::UMin, 64i64 - offset)]
}

fn extract_bits<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, [offset, count]) = (Words::of(operands[0]), field(operands[1], operands[2]));
    let ends = if b.operation() == Op::SExtractBits { Ends::Signed } else { Ends::Unsigned };
    let spare = 64i64 - count;
    let bits = (x << (spare - offset)).shifted_right(spare, ends);
    long(b, bits.unless(count.eq(0), x.constant(0)))
}

fn insert_bits<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let (x, [offset, count]) = (Words::of(operands[0]), field(operands[2], operands[3]));
    let mask = x.constant(u64::MAX) >> (64i64 - count) << offset;
    let changes = (Words::of(operands[1]) << offset).zip(Op::Xor, x).zip(Op::And, mask);
    long(b, x.zip(Op::Xor, changes).unless(count.eq(0), x))
}
