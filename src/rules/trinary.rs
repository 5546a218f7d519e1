//! The minimum, maximum and median of three, for a driver without them. All are exact.

use super::{Rule, basic::exact};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op};

pub const RULES: &[Rule] = &[
    exact("min3.expand", Op::SMin3, Kinds::INT, |b, x| nested(b, Op::SMin, x)),
    exact("min3.expand", Op::UMin3, Kinds::INT, |b, x| nested(b, Op::UMin, x)),
    exact("min3.expand", Op::FMin3, Kinds::FLOAT, |b, x| nested(b, Op::MinNum, x)),
    exact("max3.expand", Op::SMax3, Kinds::INT, |b, x| nested(b, Op::SMax, x)),
    exact("max3.expand", Op::UMax3, Kinds::INT, |b, x| nested(b, Op::UMax, x)),
    exact("max3.expand", Op::FMax3, Kinds::FLOAT, |b, x| nested(b, Op::MaxNum, x)),
    exact("mid3.expand", Op::SMid3, Kinds::INT, |b, x| median(b, Op::SMin, Op::SMax, x)),
    exact("mid3.expand", Op::UMid3, Kinds::INT, |b, x| median(b, Op::UMin, Op::UMax, x)),
    exact("mid3.expand", Op::FMid3, Kinds::FLOAT, |b, x| median(b, Op::MinNum, Op::MaxNum, x)),
];

fn nested<'b>(b: &'b Builder, op: Op, x: &[Term<'b>]) -> Term<'b> {
    b.keep_flags(Flags::FAST);
    x[0].with(op, x[1]).with(op, x[2])
}

fn median<'b>(b: &'b Builder, min: Op, max: Op, x: &[Term<'b>]) -> Term<'b> {
    b.keep_flags(Flags::FAST);
    x[0].with(min, x[1]).with(max, x[0].with(max, x[1]).with(min, x[2]))
}
