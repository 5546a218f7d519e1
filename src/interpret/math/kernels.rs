//! The series behind the reference functions, for finite arguments, to about 2^-80.

use super::real::Real;
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_4, LN_2, LN_10, PI};

/// What a double's π leaves out.
pub const PI_LOW: f64 = 1.2246467991473532e-16;

pub fn ln2<R: Real>() -> R {
    R::new(LN_2, 2.3190468138462996e-17)
}

pub fn ln10<R: Real>() -> R {
    R::new(LN_10, -2.1707562233822494e-16)
}

pub fn pi<R: Real>() -> R {
    R::new(PI, PI_LOW)
}

/// 1 + z/3 + z²/5 + ..., for |z| under 0.04.
#[inline(never)]
fn odd_series<R: Real>(z: R) -> R {
    let term = |k: u32| R::from(1.0) / f64::from(2 * k + 1).into();
    (0..18).rev().fold(0.0.into(), |sum, k| sum * z + term(k))
}

/// 1 + z/d(1) * (1 + z/d(2) * ...).
#[inline(never)]
pub fn nested<R: Real>(z: R, terms: u32, divisor: fn(u32) -> u32) -> R {
    let step = |rest: R, k| R::from(1.0) + rest * (z / f64::from(divisor(k)).into());
    (1..=terms).rev().fold(1.0.into(), step)
}

/// For |x| up to ln(2) / 2.
fn small_exp_m1<R: Real>(x: R) -> R {
    if R::IS_DOUBLE { libm::expm1(x.high()).into() } else { x * nested(x, 20, |k| k + 1) }
}

/// As a significand and an exponent.
#[inline(never)]
pub fn exp2<R: Real>(x: R) -> (R, i32) {
    let x = if x.high().abs() > 4000.0 { 4000f64.copysign(x.high()).into() } else { x };
    let whole = libm::rint(x.high());
    (R::from(1.0) + small_exp_m1((x - whole.into()) * ln2()), whole as i32)
}

/// For x from 0 to 700.
#[inline(never)]
pub fn exp_m1<R: Real>(x: R) -> R {
    if x.high() < LN_2 / 2.0 {
        return small_exp_m1(x);
    }
    let (value, exponent) = exp2(x / ln2());
    value.scaled(crate::ir::float::power_of_two(exponent)) - 1.0.into()
}

#[inline(never)]
pub fn log_1p<R: Real>(x: R) -> R {
    if R::IS_DOUBLE {
        return libm::log1p(x.high()).into();
    }
    if x.high().abs() > 0.42 {
        return log(x + 1.0.into());
    }
    let t = x / (x + 2.0.into());
    (t * odd_series(t * t)).scaled(2.0)
}

/// k and ln(m), where x is m * 2^k and m is from √½ to √2.
fn split_log<R: Real>(x: R) -> (R, R) {
    let (fraction, exponent) = libm::frexp(x.high());
    let k = exponent - i32::from(fraction < FRAC_1_SQRT_2);
    let m = R::new(libm::scalbn(x.high(), -k), libm::scalbn(x.low(), -k));
    (f64::from(k).into(), log_1p(m - 1.0.into()))
}

#[inline(never)]
pub fn log<R: Real>(x: R) -> R {
    let (k, rest) = split_log(x);
    k * ln2() + rest
}

#[inline(never)]
pub fn log2<R: Real>(x: R) -> R {
    let (k, rest) = split_log(x);
    k + rest / ln2()
}

/// The angle of (x, y), for y from zero up. Neither is huge, nor are both zero.
#[inline(never)]
pub fn angle<R: Real>(y: R, x: R) -> R {
    if R::IS_DOUBLE {
        return libm::atan2(y.high(), x.high()).into();
    }
    let run = if x.high() < 0.0 { -x } else { x };
    let is_steep = y.high() > run.high();
    let (rise, run) = if is_steep { (run, y) } else { (y, run) };
    // Adding the hypotenuse to the run halves the angle. Twice brings it under π/16.
    let halved = |run: R| run + (run * run + rise * rise).sqrt();
    let t = rise / halved(halved(run));
    let shallow = (t * odd_series(-(t * t))).scaled(4.0);
    let acute = if is_steep { pi::<R>().scaled(0.5) - shallow } else { shallow };
    if x.high() < 0.0 { pi::<R>() - acute } else { acute }
}

/// For x from zero up.
pub fn sin_cos<R: Real>(x: f64) -> (R, R) {
    let (r, quadrant) = if x < FRAC_PI_4 { (x.into(), 0) } else { reduce::<R>(x) };
    turned(r, quadrant)
}

/// Of π·x, for x from zero up. A zero is positive.
pub fn sin_cos_pi<R: Real>(x: f64) -> (R, R) {
    let halves = 2.0 * libm::fmod(x, 2.0);
    let quadrant = libm::rint(halves);
    let (sine, cosine) = turned(pi::<R>() * ((halves - quadrant) / 2.0).into(), quadrant as usize);
    (sine + 0.0.into(), cosine + 0.0.into())
}

/// The sine and the cosine of r + quadrant * π/2, for |r| up to π/4.
fn turned<R: Real>(r: R, quadrant: usize) -> (R, R) {
    let terms = if R::IS_DOUBLE { 8 } else { 13 };
    let sine = r * nested(-(r * r), terms, |k| 2 * k * (2 * k + 1));
    let cosine = nested(-(r * r), terms, |k| 2 * k * (2 * k - 1));
    [(sine, cosine), (cosine, -sine), (-sine, -cosine), (-cosine, sine)][quadrant & 3]
}

/// The bits of 2/π, from 64 before the point.
#[rustfmt::skip]
const TWO_OVER_PI: [u64; 21] = [
    0, 0xA2F9836E4E441529, 0xFC2757D1F534DDC0, 0xDB6295993C439041, 0xFE5163ABDEBBC561,
    0xB7246E3A424DD2E0, 0x06492EEA09D1921C, 0xFE1DEB1CB129A73E, 0xE88235F52EBB4484,
    0xE99C7026B45F7E41, 0x3991D639835339F4, 0x9C845F8BBDF9283B, 0x1FF897FFDE05980F,
    0xEF2F118B5A0A6D1F, 0x6D367ECF27CB09B7, 0x4F463F669E5FEA2D, 0x7527BAC7EBE5F17B,
    0x3D0739F78A5292EA, 0x6BFB5FB11F8D5D08, 0x56033046FC7B6BAB, 0xF0CFBC209AF4361D,
];

/// x as r + quadrant * π/2, by Payne and Hanek: only 192 bits of 2/π matter to any one x.
fn reduce<R: Real>(x: f64) -> (R, usize) {
    let significand = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
    // The bits before this one add whole turns.
    let first = (x.to_bits() >> 52) as usize + 62 - 1075;
    let [top, middle, bottom] = [0, 1, 2].map(|word| {
        let [high, low] = [0, 1].map(|next| u128::from(TWO_OVER_PI[first / 64 + word + next]));
        significand * ((high << 64 | low) << (first % 64) >> 64)
    });
    let turns = (top << 64).wrapping_add(middle + (bottom >> 64));
    let fraction = (turns << 2) as i128;
    let digits = [fraction >> 96, fraction >> 64, fraction >> 32, fraction];
    let mut quarters = R::from(f64::from(digits[0] as i32));
    for &digit in &digits[1..] {
        quarters = quarters.scaled(4294967296.0) + f64::from(digit as u32).into();
    }
    let r = quarters.scaled(crate::ir::float::power_of_two(-129)) * pi();
    (r, (turns >> 126) as usize + usize::from(fraction < 0))
}
