//! The hyperbolic functions and their inverses. Halves are worked in f32.
//!
//! | Function | The built-in's fault | The guard |
//! | --- | --- | --- |
//! | tanh | NaN once e^x overflows; cancels near 0 | ±1; series |
//! | sinh, cosh | e^x overflows before e^x / 2 does; sinh cancels near 0 | e·f(x - 1); series |
//! | asinh | cancels for negative x and near 0; x² overflows | work on the size; series; 2·f(√(x/2)) |
//! | acosh | cancels near 1; x² overflows; NaN just below 1 | series; 2·f(√(x/2)); the edge |
//! | atanh | cancels near 0 | series |
//!
//! Each series is Taylor's, and within 2 ULP. The rest has the built-in's error, but for 6e-5 more
//! in a sinh or cosh past 1e38.

use super::{Known, around, built_in, close, edge, unit};
use crate::builder::{Builder, Term};
use crate::ir::{Op, float::power_of_two};
use crate::rules::numeric::{mad, narrow, polynomial, widen};
use crate::rules::{Build, Modes, Rule};
use core::f64::consts::E;

const fn hyperbolic(name: &'static str, op: Op, build: Build) -> Rule {
    around(close(name, op, Modes::OURS, build))
}

pub const RULES: &[Rule] = &[
    hyperbolic("tanh.guard", Op::Tanh, |b, x| narrow(b, tanh(b, widen(b, x[0])))),
    hyperbolic("sinh.guard", Op::Sinh, |b, x| narrow(b, sinh(b, widen(b, x[0])))),
    hyperbolic("cosh.guard", Op::Cosh, |b, x| narrow(b, growing(b, widen(b, x[0])))),
    hyperbolic("asinh.guard", Op::Asinh, |b, x| narrow(b, asinh(b, widen(b, x[0])))),
    hyperbolic("acosh.guard", Op::Acosh, |b, x| narrow(b, acosh(b, widen(b, x[0])))),
    hyperbolic("atanh.guard", Op::Atanh, |b, x| narrow(b, atanh(b, widen(b, x[0])))),
];

/// Past this, a tanh rounds to 1.
pub const FLAT: f64 = 10.0;

/// From here up, WGSL's loosest absolute bound, tanh's 1e-5, is under 2e-4 of the result.
const NEAR_ZERO: f64 = 1.0 / 16.0;

/// x + c₀·x³ + c₁·x⁵ near zero, and `far` elsewhere. A NaN takes the series, and so stays one.
fn odd_series<'b>(b: &'b Builder, x: Term<'b>, coefficients: [f64; 2], far: Term<'b>) -> Term<'b> {
    let square = x * x;
    let near = x * mad(b, square, polynomial(b, square, &coefficients), 1.0);
    x.abs().ge(NEAR_ZERO).select(far, near)
}

fn tanh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let mut far = built_in(x, Op::Tanh);
    if !Known::of(b).contains(Known::MAKES_NO_NAN) {
        far = far.unless(x.abs().gt(FLAT), unit(x));
    }
    odd_series(b, x, [-1.0 / 3.0, 2.0 / 15.0], far)
}

fn sinh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    odd_series(b, x, [1.0 / 6.0, 1.0 / 120.0], growing(b, x))
}

/// sinh or cosh.
fn growing<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    // A little short, so that the largest finite result leaves room for exp's 180 ULP.
    const FACTOR: f64 = E * (1.0 - power_of_two(-14));
    let is_huge = x.abs().gt(88.5);
    let result = built_in(x.unless(is_huge, x - unit(x)), b.operation());
    result.unless(is_huge, result * FACTOR)
}

/// asinh or acosh. For a huge x, both are log(2x).
fn logarithmic<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let is_huge = x.gt(power_of_two(60));
    let result = built_in(x.unless(is_huge, (x * 0.5).apply(Op::Sqrt)), b.operation());
    result.unless(is_huge, result + result)
}

fn asinh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let far = logarithmic(b, x.abs());
    odd_series(b, x, [-1.0 / 6.0, 3.0 / 40.0], far.unless(x.lt(0.0), -far))
}

fn acosh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    const SERIES: [f64; 3] = [-1.0 / 12.0, 3.0 / 160.0, -5.0 / 896.0];
    let x = match 1.0 - edge::slack(b.rounding_type()) {
        least if b.serves_shader() && !Known::of(b).contains(Known::MAKES_NO_NAN) => {
            x.unless(x.ge(least) & x.lt(1.0), 1.0)
        }
        _ => x,
    };
    let excess = x - 1.0;
    let root = (excess + excess).apply(Op::Sqrt);
    let near = mad(b, root * excess, polynomial(b, excess, &SERIES), root);
    logarithmic(b, x).unless(x.ge(1.0) & x.lt(1.0 + 1.0 / 32.0), near)
}

fn atanh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    odd_series(b, x, [1.0 / 3.0, 1.0 / 5.0], built_in(x, Op::Atanh))
}
