//! pow, which a driver computes as exp2(y·log2(x)); and log, for `expand`. Halves are worked in f32.
//!
//! | The built-in's fault | The guard | In fast |
//! | --- | --- | --- |
//! | No negative base | The base's size, and its sign under an odd exponent | Yes |
//! | No zero base, nor one just below zero | A select | Yes |
//! | A whole power is a little off | The square of a rounded root; for a constant exponent, a product | The product |
//! | log2's absolute error, under a huge exponent | A series near 1 | No |
//! | Its error may take a result out of range | A margin, which costs such a result 9e-5 | No |
//!
//! Any other result has the built-in's bits. What is known of the operands drops rows.

use super::{Known, close, edge, guard};
use crate::builder::{Builder, Term};
use crate::ir::float::{ESTIMATE_ERROR, power_of_two};
use crate::ir::{Op, Type};
use crate::rules::numeric::{is_half, narrow, polynomial, widen};
use crate::rules::{Bound, Modes, Rule, pow::product};
use core::f64::consts::{LN_2, LOG2_E};

const FAST: Bound = Bound::Relative { millionths: 1000, half: 2 };

/// These serve `expand` too, since the plain rules count on primitives that round correctly.
pub const RULES: &[Rule] = &[
    close("log.guard", Op::Log, Modes::PRECISE, |b, x| narrow(b, log(b, widen(b, x[0])))),
    close("pow.guard", Op::Pow, Modes::PRECISE, |b, x| pow(b, x, false)),
    guard("pow.guard.fast", Op::Pow, Modes::FAST, FAST, |b, x| pow(b, x, true))
        .at_worst(Bound::Hardware { millionths: 1000, half: 3, absolute: 0.0, reach: 1024.0 }),
];

/// Under an exponent of up to this size, log2's absolute error of 2^-21 costs 9.3e-4 of the result.
pub const MODEST: f64 = 2800.0;

/// Up to this size, it costs 6e-6.
pub const SMALL: f64 = 16.0;

/// Under an exponent of up to this size, the power of a normal float is far from both limits.
pub const TAME: f64 = 0.98;

/// Within 3e-6 of itself, also near 1.
fn log<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    // It is 2·atanh((x - 1) / (x + 1)).
    let excess = x - 1.0;
    let ratio = excess / (x + 1.0);
    let near = ratio * polynomial(b, ratio * ratio, &[2.0, 2.0 / 3.0, 2.0 / 5.0]);
    (x.apply(Op::Log2) * LN_2).unless(excess.abs().lt(0.125), near)
}

fn pow<'b>(b: &'b Builder, operands: &[Term<'b>], is_fast: bool) -> Term<'b> {
    let [x, y] = [widen(b, operands[0]), widen(b, operands[1])];
    let is_fractional = |near: f64| match y.as_float() {
        Some(exact) => libm::trunc(exact) != exact,
        None => (libm::round(near) - near).abs() > 2.0 * ESTIMATE_ERROR * near.abs(),
    };
    let power = match operands[1].roughly() {
        _ if let Some(n) = y.as_float().filter(|&n| n.abs() <= 16.0 && libm::trunc(n) == n) => {
            product(if n < 0.0 { 1.0 / x } else { x }, n.abs() as u32)
        }
        Some(near) if near.abs() < SMALL && is_fractional(near) => {
            fractional_power(b, [x, y], near, is_fast)
        }
        _ if Known::of(b).contains(Known::EXPONENT_FRACTION) => {
            fractional_power(b, [x, y], SMALL, is_fast)
        }
        _ => any_power(b, [x, y], is_fast),
    };
    narrow(b, power)
}

fn built_in<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    if b.has_primitive(Op::Pow, b.result_type()) {
        return x.with(Op::Pow, y).primitive();
    }
    (x.apply(Op::Log2) * y).apply(Op::Exp2)
}

/// Whether the base is zero, or counts as that. `None` if it cannot be.
fn is_zero<'b>(b: &'b Builder, base: Term<'b>) -> Option<Term<'b>> {
    let known = Known::of(b);
    let has_edge = b.serves_shader() && !known.contains(Known::BASE_NOT_NEGATIVE);
    (!known.contains(Known::BASE_POSITIVE)).then(|| {
        if has_edge { base.eq(0.0) | edge::is_just_negative(b, base) } else { base.eq(0.0) }
    })
}

/// A negative base has no real power here, so it needs no sign. `near` has y's sign, and is
/// roughly as large or larger.
fn fractional_power<'b>(
    b: &'b Builder,
    [x, y]: [Term<'b>; 2],
    near: f64,
    is_fast: bool,
) -> Term<'b> {
    let power = if near.abs() > TAME && !is_fast && !is_half(b) {
        let log = x.apply(Op::Log2);
        let exponent = log * y;
        exponent.unless(is_extreme(exponent), exponent * SHORTENING).apply(Op::Exp2)
    } else {
        built_in(b, x, y)
    };
    let of_zero = if near > 0.0 { 0.0 } else { f64::INFINITY };
    is_zero(b, x).map_or(power, |is_zero| power.unless(is_zero, of_zero))
}

/// Shorter by more than the errors, which could take an extreme result out of range.
const SHORTENING: f64 = 1.0 - power_of_two(-20);

/// Whether a result's log2 is under -126, or near 128.
fn is_extreme(exponent: Term) -> Term {
    const MIDDLE: f64 = 31.0 / 32.0;
    (exponent - MIDDLE).abs().gt(126.0 + MIDDLE)
}

/// What an exponent is. If it is the same in all lanes, this is worked out once.
struct Exponent<'b> {
    value: Term<'b>,
    is_whole: Term<'b>,
    /// Rounded down.
    half: Term<'b>,
    is_odd: Term<'b>,
}

fn any_power<'b>(b: &'b Builder, [x, y]: [Term<'b>; 2], is_fast: bool) -> Term<'b> {
    let known = Known::of(b);
    let value = if known.contains(Known::EXPONENT_SPLAT) { y.lane(0) } else { y };
    let (is_whole, half) = (value.apply(Op::Floor).eq(value), (value * 0.5).apply(Op::Floor));
    let is_odd = is_whole & (half + half).ne(value);
    let n = Exponent { value, is_whole, half, is_odd };
    let power = if is_fast { fast_power } else { precise_power };
    if known.contains(Known::BASE_NOT_NEGATIVE) {
        return power(b, x, n);
    }
    if !b.has_bits() {
        let size = power(b, x.unless(is_whole, x.abs()), n);
        return size.unless(is_odd.splat(x.ty().lanes()) & x.lt(0.0), -size);
    }
    let mask = |holds: Term<'b>, yes: i32, no: i64| {
        let mask = holds.select(b.int(value.ty().as_int(), yes.into()), no);
        x.to_bits() & mask.splat(x.ty().lanes())
    };
    let (base, sign) = (mask(is_whole, i32::MAX, -1), mask(is_odd, i32::MIN, 0));
    (power(b, base.bitcast(Type::F32), n).to_bits() ^ sign).bitcast(Type::F32)
}

/// `power` is x^n, unless either is zero.
fn with_zeros<'b>(b: &'b Builder, power: Term<'b>, x: Term<'b>, n: Term<'b>) -> Term<'b> {
    let (lanes, is_none) = (x.ty().lanes(), n.eq(0.0));
    let Some(is_zero) = is_zero(b, x) else { return power.unless(is_none, 1.0) };
    // The product keeps a NaN.
    let special = (n * f64::NEG_INFINITY).unless(n.gt(0.0), 0.0).unless(is_none, 1.0);
    power.unless(is_zero | is_none.splat(lanes), special.splat(lanes))
}

fn fast_power<'b>(b: &'b Builder, x: Term<'b>, n: Exponent<'b>) -> Term<'b> {
    with_zeros(b, built_in(b, x, n.value.splat(x.ty().lanes())), x, n.value)
}

/// A whole power that fits in 24 bits is root·root or root·root·x. That root fits in 12 bits, so
/// the built-in comes near enough to round to it.
fn precise_power<'b>(b: &'b Builder, x: Term<'b>, n: Exponent<'b>) -> Term<'b> {
    let spread = |it: Term<'b>| it.splat(x.ty().lanes());
    let is_split = n.is_whole & n.value.ge(0.0);
    let part = is_split.select(n.half, n.value);
    let log = log2_under(b, x, n.value);
    let mut factor = spread(part);
    if !is_half(b) {
        factor = factor.unless(is_extreme(log * spread(n.value)), spread(part * SHORTENING));
    }
    let root = with_zeros(b, (log * factor).apply(Op::Exp2), x, part);
    let is_exact = x.apply(Op::Floor).eq(x) & spread(is_split);
    let root = root.unless(is_exact, (root + 0.5).apply(Op::Floor));
    root.unless(is_split, root * root.unless(n.is_odd, root * x))
}

/// log2(x), as closely as the exponent n needs. Past `MODEST`, only an x within 0.033 of 1 has a
/// normal power, and there the series costs it 8e-4.
fn log2_under<'b>(b: &'b Builder, x: Term<'b>, n: Term<'b>) -> Term<'b> {
    const SERIES: [f64; 3] = [LOG2_E, -LOG2_E / 2.0, LOG2_E / 3.0];
    let log = x.apply(Op::Log2);
    if Known::of(b).contains(Known::EXPONENT_MODEST) {
        return log;
    }
    let reach = n.abs().gt(MODEST).select(n.constant(0.0625), 0.0);
    let excess = x - 1.0;
    log.unless(
        excess.abs().lt(reach.splat(x.ty().lanes())),
        excess * polynomial(b, excess, &SERIES),
    )
}
