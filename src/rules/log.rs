//! log and log10 over log2, and log2 from plain arithmetic.
//!
//! A logarithm is log2(x) times a constant. Precise first lifts a subnormal float into the normal
//! range, since a GPU's log2 reads it as zero. Our own log2 splits x into 2^k·(1 + f), with 1 + f
//! in [√½, √2), and is k + f·P(f).
//!
//! Worst errors in ULP, over every half and the floats from 2^-7 to 2^7, and samples of the rest:
//!
//! | Function | Half | Float, correctly rounded log2 | Float, our log2 |
//! | --- | --- | --- | --- |
//! | log | 1.80 at 2592 | 1.38 at 7.32153224e-40 | 2.34 at 0.70584631 |
//! | log10 | 1.14 at 1.285156 | 1.90 at 1.7780807 | 2.60 at 1.33171666 |
//! | log2 | 0.58 at 0.928223 | | 1.79 at 1.41317427 |

use super::coefficients::{LOG2_COARSE, LOG2_F32};
use super::numeric::{is_half, mad, narrow, polynomial, widen};
use super::{Bound, Build, Modes, Rule};
use crate::ir::float::{fraction_bits, power_of_two};
use crate::ir::{Builder, Flags, Kinds, Op, Term, Type};
use core::f32::consts as single;
use core::f64::consts::{LN_2, LOG10_2};

const fn ours(name: &'static str, op: Op, modes: Modes, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F16_F32, modes, Bound::Ulp(4), build)
}

const fn llvms(name: &'static str, op: Op, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::UPSTREAM, Bound::Ulp(4), build)
}

pub const RULES: &[Rule] = &[
    ours("log.precise", Op::Log, Modes::PRECISE, |b, x| precise(b, x[0], LN_2)),
    ours("log.fast", Op::Log, Modes::FAST, |_, x| x[0].apply(Op::Log2) * LN_2),
    llvms("log.upstream", Op::Log, |_, x| upstream(x[0], single::LN_2)),
    ours("log10.precise", Op::Log10, Modes::PRECISE, |b, x| precise(b, x[0], LOG10_2)),
    ours("log10.fast", Op::Log10, Modes::FAST, |_, x| x[0].apply(Op::Log2) * LOG10_2),
    llvms("log10.upstream", Op::Log10, |_, x| upstream(x[0], single::LN_2 / single::LN_10)),
    ours("log2", Op::Log2, Modes::ALL, log2),
];

/// Enough to make any subnormal float normal.
const LIFT: i32 = 24;

/// A float that is not subnormal, and what to add to its log2, times `factor`, to get x's.
fn lift(x: Term, factor: f64) -> [Term; 2] {
    let is_subnormal = x.lt(f64::from(f32::MIN_POSITIVE));
    let lifted = is_subnormal.select(x * power_of_two(LIFT), x);
    [lifted, is_subnormal.select(x.constant(-f64::from(LIFT) * factor), 0.0)]
}

/// log2(x)·factor, right for a subnormal too.
pub fn precise<'b>(b: &'b Builder, x: Term<'b>, factor: f64) -> Term<'b> {
    let is_normal = x.as_float().is_some_and(|number| (number as f32).is_normal());
    if is_half(b) || is_normal || !b.has(Op::Log2, x.ty()) {
        let log2 = x.apply(Op::Log2);
        return if factor == 1.0 { log2 } else { log2 * factor };
    }
    let [lifted, offset] = lift(x, factor);
    let log2 = lifted.apply(Op::Log2);
    if factor == 1.0 { log2 + offset } else { mad(b, log2, factor, offset) }
}

fn upstream(x: Term, factor: f32) -> Term {
    f64::from(factor) * x.apply(Op::Log2).at_call_site()
}

fn log2<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let finite = if is_half(b) {
        let [k, f] = split(x);
        mad(b, f, polynomial(b, f, &LOG2_COARSE), k)
    } else {
        let [lifted, offset] = lift(x, 1.0);
        let [k, f] = split(lifted);
        mad(b, f, polynomial(b, f, &LOG2_F32), k + offset)
    };
    let mut log2 = finite;
    if !b.assumes(Flags::NNAN) {
        log2 = x.gt(0.0).select(log2, f64::NAN);
    }
    if !b.assumes(Flags::NINF) {
        log2 = log2.unless(x.eq(0.0), f64::NEG_INFINITY).unless(x.eq(f64::INFINITY), x);
    }
    narrow(b, log2)
}

/// k and f, for a positive, normal float.
fn split(x: Term) -> [Term; 2] {
    let shift = i64::from(fraction_bits(Type::F32));
    let bits = x.to_bits();
    let k = (bits - i64::from(single::FRAC_1_SQRT_2.to_bits())).with(Op::AShr, shift);
    [k.sitofp(Type::F32), (bits - (k << shift)).bitcast(Type::F32) - 1.0]
}
