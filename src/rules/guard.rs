//! Guards for drivers that may reassociate, and may assume that nothing is NaN or infinite.
//!
//! Each steers the input to where WGSL and Vulkan bound a built-in's error, and takes a short
//! series where that bound is absolute and so says nothing of a small result. None repairs an
//! output, and none leans on the order of a sum. Halves are worked in f32.
//!
//! | Function | The built-in's fault | The guard |
//! | --- | --- | --- |
//! | tanh | NaN once e^x overflows; cancels near 0 | clamp; series |
//! | sinh, cosh | e^x overflows before e^x / 2 does; sinh cancels near 0 | 2^(x·log2(e) - 1); series |
//! | asinh | cancels for negative x and near 0; x² overflows | work on the size; series; log(2x) |
//! | acosh | cancels near 1; x² overflows | series; log(2x) |
//! | atanh | cancels near 0 | series |
//! | atan2 | unbounded on the axes and for a huge x | a polynomial of the smaller over the larger |
//! | pow | no negative or zero base; log2 is coarse near 1 | signs and zeros apart; series |
//!
//! The error is the primitives' own, which docs/wgsl.md lists for real drivers. The guards add
//! under 3e-5, bar pow's 9e-5 for a constant fractional exponent and a result past 2^±109.

use super::numeric::{is_half, mad, narrow, polynomial, widen, with_sign_of};
use super::{Bound, Build, Modes, Rule, atan, pow::product};
use crate::builder::{Builder, Term};
use crate::ir::float::ESTIMATE_ERROR;
use crate::ir::{Flags, Kinds, Op, Type, float::power_of_two};
use core::f64::consts::{LN_2, LOG2_E, PI};

const fn guard(name: &'static str, op: Op, modes: Modes, bound: Bound, build: Build) -> Rule {
    Rule::new(name, op, Kinds::F16_F32, modes, bound, build).guarding()
}

/// A driver may round a half away from a power of two, where its last place doubles.
const CLOSE_AT_WORST: Bound = Bound::Relative { millionths: 1000, half: 3 };

const fn close(name: &'static str, op: Op, modes: Modes, build: Build) -> Rule {
    guard(name, op, modes, Bound::CloseIfNormal, build).at_worst(CLOSE_AT_WORST)
}

/// `expand` passes these by, for the software version.
const fn around(name: &'static str, op: Op, build: Build) -> Rule {
    Rule { if_missing: Modes::empty(), ..close(name, op, Modes::OURS, build) }
}

const fn rounding(name: &'static str, op: Op) -> Rule {
    guard(name, op, Modes::OURS, Bound::ExactIfNormal, whole)
}

const FAST_POW: Bound = Bound::Relative { millionths: 1000, half: 2 };

pub const RULES: &[Rule] = &[
    around("tanh.guard", Op::Tanh, |b, x| narrow(b, tanh(b, widen(b, x[0])))),
    around("sinh.guard", Op::Sinh, |b, x| narrow(b, sinh(b, widen(b, x[0])))),
    around("cosh.guard", Op::Cosh, |b, x| narrow(b, cosh(b, widen(b, x[0])))),
    around("asinh.guard", Op::Asinh, |b, x| narrow(b, asinh(b, widen(b, x[0])))),
    around("acosh.guard", Op::Acosh, |b, x| narrow(b, acosh(b, widen(b, x[0])))),
    around("atanh.guard", Op::Atanh, |b, x| narrow(b, atanh(b, widen(b, x[0])))),
    // These serve `expand` too, since the plain rules count on primitives that round correctly.
    close("atan2.guard", Op::Atan2, Modes::OURS, |b, x| {
        narrow(b, atan2(b, widen(b, x[0]), widen(b, x[1])))
    }),
    close("log.guard", Op::Log, Modes::PRECISE, |b, x| narrow(b, log2(b, widen(b, x[0])) * LN_2)),
    close("pow.guard", Op::Pow, Modes::PRECISE, |b, x| pow(b, x, false)),
    guard("pow.guard.fast", Op::Pow, Modes::FAST, FAST_POW, |b, x| pow(b, x, true))
        .at_worst(Bound::Hardware { millionths: 1000, half: 3, absolute: 0.0, reach: 1024.0 }),
    rounding("roundeven.guard", Op::RoundEven),
    rounding("trunc.guard", Op::FTrunc),
    rounding("floor.guard", Op::Floor),
    rounding("ceil.guard", Op::Ceil),
];

/// Below this, two terms of a series are within 4e-6. From here up, WGSL's loosest absolute
/// bound, tanh's 1e-5, is under 2e-4 of the result.
const NEAR_ZERO: f64 = 1.0 / 16.0;

/// From here up, x² ± 1 rounds to x².
const HUGE: f64 = power_of_two(13);

/// The target's own operation, or what `expand` makes of it.
fn built_in(x: Term, op: Op) -> Term {
    x.apply(op).primitive()
}

/// x + cubic·x³ near zero, and `far` elsewhere. A NaN takes the series, and so stays one.
fn odd_series<'b>(b: &'b Builder, x: Term<'b>, cubic: f64, far: Term<'b>) -> Term<'b> {
    x.abs().ge(NEAR_ZERO).select(far, x * mad(b, x * x, cubic, 1.0))
}

/// By way of an integer, since the plain rule adds and takes away 2^23, which a driver cancels.
fn whole<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let integer = size.fptosi(Type::I32);
    let inward = integer.sitofp(Type::F32);
    let outward = (integer + 1).sitofp(Type::F32);
    let rounded = match b.operation() {
        Op::Floor => inward.unless(x.lt(-inward), outward),
        Op::Ceil => inward.unless(x.gt(inward), outward),
        Op::RoundEven => {
            let fraction = size - inward;
            inward.unless(fraction.gt(0.5) | fraction.eq(0.5) & (integer & 1).ne(0), outward)
        }
        _ => inward,
    };
    let rounded = size.lt(power_of_two(23)).select(rounded, size);
    narrow(b, with_sign_of(b, rounded, x, b.assumed()))
}

fn tanh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    odd_series(b, x, -1.0 / 3.0, built_in(x.max(-10.0).min(10.0), Op::Tanh))
}

/// e^x / 2 and e^-x / 2.
fn halved_exponentials<'b>(b: &'b Builder, x: Term<'b>) -> [Term<'b>; 2] {
    // A little short, so that the largest finite result leaves room for exp2's 259 ULP.
    let factor = LOG2_E * (1.0 - power_of_two(-22));
    [factor, -factor].map(|factor| mad(b, x, factor, -1.0).apply(Op::Exp2))
}

fn sinh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let [rising, falling] = halved_exponentials(b, x);
    odd_series(b, x, 1.0 / 6.0, rising - falling)
}

fn cosh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let [rising, falling] = halved_exponentials(b, x);
    rising + falling
}

fn asinh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let size = x.abs();
    let is_huge = size.gt(HUGE);
    let sum = is_huge.select(size, size + mad(b, size, size, 1.0).apply(Op::Sqrt));
    let far = mad(b, sum.apply(Op::Log2), LN_2, is_huge.select(x.constant(LN_2), 0.0));
    odd_series(b, x, -1.0 / 6.0, far.unless(x.lt(0.0), -far))
}

fn acosh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    let excess = x - 1.0;
    // The next term is 3·excess²/160.
    let near = (excess + excess).apply(Op::Sqrt) * mad(b, excess, -1.0 / 12.0, 1.0);
    built_in(x, Op::Acosh)
        .unless(x.ge(1.0) & x.lt(1.0 + 1.0 / 32.0), near)
        .unless(x.gt(HUGE), mad(b, x.apply(Op::Log2), LN_2, LN_2))
}

fn atanh<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    odd_series(b, x, 1.0 / 3.0, built_in(x, Op::Atanh))
}

fn atan2<'b>(b: &'b Builder, y: Term<'b>, x: Term<'b>) -> Term<'b> {
    let [rise, run] = [y.abs(), x.abs()];
    let is_steep = rise.gt(run);
    let [smaller, larger] = [is_steep.select(run, rise), is_steep.select(rise, run)];
    // A divisor must lie from 2^-126 to 2^126. The lift outweighs the divide's 2.5 ULP, which
    // could take the least normal quotient into the range that flushes.
    let (is_huge, lift) = (larger.gt(power_of_two(126)), 1.0 + power_of_two(-21));
    let divisor = larger.unless(is_huge, larger * 0.25).unless(larger.eq(0.0), 1.0);
    let slope = smaller * is_huge.select(x.constant(lift / 4.0), lift) / divisor;
    // A driver's atan is a polynomial too, and reduces its argument once more.
    let is_expanded = !b.has_primitive(Op::Atan2, b.result_type());
    let grade = if is_expanded { Flags::empty() } else { Flags::AFN };
    let angle = atan::first_quadrant(b, slope, is_steep, grade);
    let angle = angle.unless(x.to_bits().lt(0), PI - angle);
    angle.unless(y.to_bits().lt(0), -angle)
}

fn pow<'b>(b: &'b Builder, operands: &[Term<'b>], is_fast: bool) -> Term<'b> {
    let [x, y] = [widen(b, operands[0]), widen(b, operands[1])];
    let is_fractional = |near: f64| match y.as_float() {
        Some(exact) => libm::trunc(exact) != exact,
        None => (libm::round(near) - near).abs() > 2.0 * ESTIMATE_ERROR * near.abs(),
    };
    let power = match (operands[0].roughly(), operands[1].roughly()) {
        _ if let Some(n) = y.as_float().filter(|&n| n.abs() <= 16.0 && libm::trunc(n) == n) => {
            product(if n < 0.0 { 1.0 / x } else { x }, n.abs() as u32)
        }
        // log2's absolute error of 2^-21 stays under 6e-6 of the result.
        (_, Some(near)) if near.abs() < 16.0 && is_fractional(near) => {
            fractional_power(b, [x, y], near, is_fast)
        }
        (Some(base), _) if base > 0.0 && is_fast => unguarded_power(b, x, y),
        (Some(base), _) if base > 0.0 => exponent(b, x, y).apply(Op::Exp2),
        _ => any_power(b, x, y, is_fast),
    };
    narrow(b, power)
}

fn unguarded_power<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    if b.has_primitive(Op::Pow, b.result_type()) {
        return x.with(Op::Pow, y).primitive();
    }
    (x.apply(Op::Log2) * y).apply(Op::Exp2)
}

/// A negative base has no real power here, so it needs no sign. `near` is roughly y.
fn fractional_power<'b>(
    b: &'b Builder,
    [x, y]: [Term<'b>; 2],
    near: f64,
    is_fast: bool,
) -> Term<'b> {
    // Shorter by more than the errors, which could take the result out of range.
    const SHORTENING: f64 = 1.0 - power_of_two(-20);
    let mut exponent = y;
    if near.abs() > 0.98 && !is_fast && !is_half(b) {
        let limit = power_of_two((125.0 / near.abs()) as i32);
        let is_extreme = x.gt(limit) | x.abs().lt(1.0 / limit);
        let shorter = y.as_float().map_or_else(|| y * SHORTENING, |it| y.constant(it * SHORTENING));
        exponent = y.unless(is_extreme, shorter);
    }
    let power = unguarded_power(b, x, exponent);
    if near > 0.0 { power.unless(x.eq(0.0), 0.0) } else { power }
}

/// Within 3e-6 of itself, also near 1.
fn log2<'b>(b: &'b Builder, size: Term<'b>) -> Term<'b> {
    // log(x) is 2·atanh((x - 1) / (x + 1)).
    const SERIES: [f64; 3] = [2.0 * LOG2_E, 2.0 * LOG2_E / 3.0, 2.0 * LOG2_E / 5.0];
    let excess = size - 1.0;
    let ratio = excess / (size + 1.0);
    let near = ratio * polynomial(b, ratio * ratio, &SERIES);
    size.apply(Op::Log2).unless(excess.abs().lt(0.125), near)
}

/// y·log2(size), to within 4e-4 wherever its exp2 is normal.
fn exponent<'b>(b: &'b Builder, size: Term<'b>, y: Term<'b>) -> Term<'b> {
    let exponent = y * log2(b, size);
    if is_half(b) {
        return exponent;
    }
    // Neither its error nor the built-in's may take a result out of range.
    let in_range = exponent.max(-126.0).min(128.0 - power_of_two(-13));
    exponent.unless((exponent - in_range).abs().lt(power_of_two(-11)), in_range)
}

fn any_power<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>, is_fast: bool) -> Term<'b> {
    let is_whole = |y: Term<'b>| y.apply(Op::FTrunc).eq(y);
    let (size, is_integer) = (x.abs(), is_whole(y));
    let power = if is_fast {
        unguarded_power(b, is_integer.select(size, x), y)
    } else {
        // One call serves as exp2, and as the built-in where there is no real result.
        let is_real = is_integer | x.gt(0.0);
        let exponent = is_real.select(exponent(b, size, y), y);
        unguarded_power(b, is_real.select(x.constant(2.0), x), exponent)
    };
    let power = power.unless(x.eq(0.0) & y.gt(0.0), 0.0).unless(y.eq(0.0), 1.0);
    let is_negative = if b.assumes(Flags::NSZ) { x.lt(0.0) } else { x.to_bits().lt(0) };
    power.unless(is_negative & is_integer & !is_whole(y * 0.5), -power)
}
