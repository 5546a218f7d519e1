//! Reference values of the transcendental functions, more precise than the type they judge.
//!
//! They share nothing with the rules: each is a textbook reduction, then the libm crate or,
//! to judge a double, a Taylor series on pairs of doubles.

mod kernels;
mod real;
mod special;
mod vector;

pub use real::{Pair, sum};
pub use vector::vector_truth;

use crate::ir::{Op, Type, float};
use core::f64::consts::{FRAC_PI_2, PI};
use kernels::*;
use real::Real;

/// (high + low) * 2^exponent, so that a double's result keeps its precision as it underflows.
#[derive(Clone, Copy)]
pub struct Truth {
    pub high: f64,
    pub low: f64,
    pub exponent: i32,
}

impl Truth {
    pub fn exactly(high: f64) -> Truth {
        Truth { high, low: 0.0, exponent: 0 }
    }

    fn of<R: Real>((value, exponent): (R, i32)) -> Truth {
        Truth { high: value.high(), low: value.low(), exponent }
    }

    fn times_sign_of(self, sign: f64) -> Truth {
        let factor = 1f64.copysign(sign);
        Truth { high: self.high * factor, low: self.low * factor, ..self }
    }

    pub fn nearest(self) -> f64 {
        if self.exponent == 0 { self.high } else { libm::scalbn(self.high, self.exponent) }
    }
}

/// `None` for an operation whose correctly rounded result is simple to get.
#[inline(never)]
pub fn truth(op: Op, ty: Type, x: f64, y: f64) -> Option<Truth> {
    if ty == Type::F64 { compute::<Pair>(op, x, y) } else { compute::<f64>(op, x, y) }
}

pub fn has_truth(op: Op) -> bool {
    truth(op, Type::F32, f64::NAN, f64::NAN).is_some()
}

/// Below this, a function that starts out as x differs from it by under 2^-80.
const TINY: f64 = float::power_of_two(-40);

/// The same, for a function whose series has an x² too.
const LINEAR: f64 = TINY * TINY;

/// Above this, e^-x is lost beside e^x.
const FLAT: f64 = 40.0;

fn compute<R: Real>(op: Op, x: f64, y: f64) -> Option<Truth> {
    use Op::*;
    let (size, one) = (x.abs(), R::from(1.0));
    let (a, whole) = (R::from(size), |value: R| Truth::of((value, 0)));
    let odd = |value: R| whole(value).times_sign_of(x);
    let special = |value: f64| Some(Truth::exactly(value));
    Some(match op {
        Atan2 => atan2::<R>(x, y),
        Atan => atan2::<R>(x, 1.0),
        Pow | Powi => pow::<R>(x, y),
        Powr if x < 0.0 || (libm::log(x) * y).is_nan() => return special(f64::NAN),
        Powr => pow::<R>(size, y),
        Hypot => hypot::<R>(size, y.abs()),
        Expm1 | Log1p | Cbrt | Erf | Erfc | Tgamma | Lgamma if x.is_nan() => return special(x),
        Expm1 | Log1p if size < LINEAR => return special(x),
        Expm1 if x > 2.0 * FLAT => return compute::<R>(Exp, x, y),
        Expm1 => {
            let grown = exp_m1(R::from(size.min(2.0 * FLAT)));
            whole(if x < 0.0 { -grown / (grown + one) } else { grown })
        }
        Log1p if x <= -1.0 || x == f64::INFINITY => return special(libm::log(1.0 + x)),
        Log1p => whole(log_1p(x.into())),
        Cbrt if size == 0.0 || size == f64::INFINITY => return special(x),
        Cbrt => Truth::of(exp2(log2(a) / 3.0.into())).times_sign_of(x),
        Erf => special::erf::<R>(x),
        Erfc => special::erfc::<R>(x),
        Tgamma => special::tgamma(x),
        Lgamma => special::lgamma(x),
        Sin | Tan | Asin | Sinh | Tanh | Asinh | Atanh if size < TINY => return special(x),
        Sin | Cos | Tan if !x.is_finite() => return special(f64::NAN),
        Sin | Cos | Tan => {
            let (sine, cosine) = sin_cos::<R>(size);
            match op {
                Sin => odd(sine),
                Cos => whole(cosine),
                _ => odd(sine / cosine),
            }
        }
        Sinpi | Cospi if !x.is_finite() => return special(f64::NAN),
        Sinpi if size < TINY => {
            let (fraction, exponent) = libm::frexp(size);
            Truth::of((pi::<R>() * fraction.into(), exponent)).times_sign_of(x)
        }
        Sinpi => odd(sin_cos_pi(size).0),
        Cospi => whole(sin_cos_pi(size).1),
        Asin | Acos | Atanh if size > 1.0 => return special(f64::NAN),
        Acosh if x < 1.0 => return special(f64::NAN),
        Log | Log2 | Log10 | Rsqrt if x < 0.0 => return special(f64::NAN),
        Asin | Acos | Sinh | Cosh | Tanh | Asinh | Acosh | Atanh | Exp | Exp2 | Exp10 | Log
        | Log2 | Log10 | Rsqrt
            if x.is_nan() =>
        {
            return special(x);
        }
        Asin => odd(angle(a, ((one - a) * (one + a)).sqrt())),
        Acos => whole(angle(((one - a) * (one + a)).sqrt(), x.into())),
        Sinh | Cosh if size > FLAT => {
            let (value, exponent) = exp2(R::from(size.min(2000.0)) / ln2());
            Truth::of((value, exponent - 1)).times_sign_of(if op == Sinh { x } else { 1.0 })
        }
        Sinh | Cosh => {
            let grown = exp_m1(a);
            let shrunk = grown / (grown + one);
            match op {
                Sinh => odd((grown + shrunk).scaled(0.5)),
                _ => whole(one + (grown - shrunk).scaled(0.5)),
            }
        }
        Tanh => {
            let grown = exp_m1(R::from(2.0 * size.min(FLAT)));
            odd(grown / (grown + 2.0.into()))
        }
        Asinh | Acosh | Log | Log2 | Log10 if size == f64::INFINITY => return special(x),
        Asinh | Acosh if size > 1.0 / TINY => odd(log(a) + ln2()),
        Asinh => odd(log_1p(a + a * a / (one + (one + a * a).sqrt()))),
        Acosh => whole(log_1p(a - one + ((a - one) * (a + one)).sqrt())),
        Atanh if size == 1.0 => return special(x * f64::INFINITY),
        Atanh => odd(log_1p(a.scaled(2.0) / (one - a)).scaled(0.5)),
        Exp | Exp2 | Exp10 => {
            let x = R::from(x.clamp(-2000.0, 2000.0));
            Truth::of(exp2(match op {
                Exp => x / ln2(),
                Exp2 => x,
                _ => x * ln10() / ln2(),
            }))
        }
        Log | Log2 | Log10 if x == 0.0 => return special(f64::NEG_INFINITY),
        Log => whole(log(a)),
        Log2 => whole(log2(a)),
        Log10 => whole(log(a) / ln10()),
        Rsqrt if x == 0.0 || x == f64::INFINITY => return special(1.0 / x),
        Rsqrt => {
            let (fraction, exponent) = libm::frexp(x);
            let even = R::from(fraction * f64::from(1 + (exponent & 1)));
            Truth::of((one / even.sqrt(), -(exponent >> 1)))
        }
        _ => return None,
    })
}

fn atan2<R: Real>(y: f64, x: f64) -> Truth {
    if R::IS_DOUBLE || x.is_nan() || y.is_nan() {
        return Truth::exactly(libm::atan2(y, x));
    }
    // An infinity is a 1 beside another, and leaves anything else a zero.
    let limit = |it: f64| f64::from(u8::from(it.is_infinite())).copysign(it);
    let (y, x) = if x.is_infinite() || y.is_infinite() { (limit(y), limit(x)) } else { (y, x) };
    let ((rise, high), (run, wide)) = (libm::frexp(y.abs()), libm::frexp(x));
    let size = match high - wide {
        _ if y == 0.0 && x.is_sign_positive() => Truth::exactly(0.0),
        _ if y == 0.0 => Truth { high: PI, low: PI_LOW, exponent: 0 },
        _ if x == 0.0 => Truth { high: FRAC_PI_2, low: PI_LOW / 2.0, exponent: 0 },
        steps @ ..-60 if x > 0.0 => Truth::of((R::from(rise) / run.into(), steps)),
        steps => {
            let rise = rise * float::power_of_two(steps.clamp(-100, 100));
            Truth::of((angle(R::from(rise), run.into()), 0))
        }
    };
    size.times_sign_of(y)
}

/// For sizes.
fn hypot<R: Real>(x: f64, y: f64) -> Truth {
    if x == f64::INFINITY || y == f64::INFINITY {
        return Truth::exactly(f64::INFINITY);
    }
    let exponent = libm::frexp(x.max(y)).1;
    let [x, y] = [x, y].map(|it| R::from(libm::scalbn(it, -exponent)));
    Truth::of(((x * x + y * y).sqrt(), exponent))
}

fn pow<R: Real>(x: f64, y: f64) -> Truth {
    let is_whole = libm::trunc(y) == y;
    let is_odd = is_whole && libm::trunc(y / 2.0) != y / 2.0;
    let size = match x.abs() {
        _ if y == 0.0 || x == 1.0 => return Truth::exactly(1.0),
        _ if x.is_nan() || y.is_nan() || x < 0.0 && x.is_finite() && !is_whole => {
            return Truth::exactly(f64::NAN);
        }
        1.0 => Truth::exactly(1.0),
        size if size == 0.0 || size.is_infinite() || y.is_infinite() => {
            Truth::exactly(if (size > 1.0) == (y > 0.0) { f64::INFINITY } else { 0.0 })
        }
        size => Truth::of(exp2(log2(R::from(size)) * y.clamp(-1e30, 1e30).into())),
    };
    size.times_sign_of(if is_odd { x } else { 1.0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    type Function = fn(f64, f64) -> f64;

    #[rustfmt::skip]
    const LIBM: &[(Op, Function)] = &[
        (Op::Sin, |x, _| libm::sin(x)), (Op::Cos, |x, _| libm::cos(x)),
        (Op::Tan, |x, _| libm::tan(x)), (Op::Asin, |x, _| libm::asin(x)),
        (Op::Acos, |x, _| libm::acos(x)), (Op::Atan, |x, _| libm::atan(x)),
        (Op::Sinh, |x, _| libm::sinh(x)), (Op::Cosh, |x, _| libm::cosh(x)),
        (Op::Tanh, |x, _| libm::tanh(x)), (Op::Asinh, |x, _| libm::asinh(x)),
        (Op::Atanh, |x, _| libm::atanh(x)), (Op::Exp, |x, _| libm::exp(x)),
        (Op::Acosh, |x, _| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
        (Op::Exp2, |x, _| libm::exp2(x)), (Op::Exp10, |x, _| libm::pow(10.0, x)),
        (Op::Log, |x, _| libm::log(x)), (Op::Log2, |x, _| libm::log2(x)),
        (Op::Log10, |x, _| libm::log10(x)), (Op::Rsqrt, |x, _| 1.0 / libm::sqrt(x)),
        (Op::Atan2, libm::atan2), (Op::Pow, libm::pow), (Op::Hypot, libm::hypot),
        (Op::Expm1, |x, _| libm::expm1(x)), (Op::Log1p, |x, _| libm::log1p(x)),
        (Op::Cbrt, |x, _| libm::cbrt(x)), (Op::Erf, |x, _| libm::erf(x)),
        (Op::Erfc, |x, _| libm::erfc(x)), (Op::Tgamma, |x, _| libm::tgamma(x)),
        (Op::Lgamma, |x, _| libm::lgamma(x)),
    ];

    #[test]
    fn half_turns_are_exact_and_their_zeros_have_the_signs_of_c() {
        let at = |op, x: f64| truth(op, Type::F64, x, 0.0).unwrap().nearest();
        let root = core::f64::consts::FRAC_1_SQRT_2;
        let sines = [0.0, root, 1.0, root, 0.0, -root, -1.0, -root];
        for quarter in 0..24 {
            let x = quarter as f64 / 4.0;
            let (sine, cosine): (f64, f64) = (sines[quarter % 8], sines[(quarter + 2) % 8]);
            let actual = [at(Op::Sinpi, x), at(Op::Sinpi, -x), at(Op::Cospi, x), at(Op::Cospi, -x)];
            assert_eq!(actual.map(f64::to_bits), [sine, -sine, cosine, cosine].map(f64::to_bits));
        }
        assert_eq!((at(Op::Sinpi, 1e300), at(Op::Cospi, 1e300)), (0.0, 1.0));
        assert_eq!(at(Op::Sinpi, 5e-324), 3.0 * 5e-324);
    }

    #[test]
    fn agrees_with_the_libm_crate() {
        let mut bits = 1u64;
        let mut values = alloc::vec![0.0, 1.0, 2.0, 3.0, 0.5, f64::INFINITY, f64::NAN, 5e-324];
        values.extend(values.clone().iter().map(|value| -value));
        let specials = values.len();
        for round in 0..3000 {
            bits = bits.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            let ordinary = bits & !(0x7FF << 52) | (1013 + round % 20) << 52;
            values.extend([bits, ordinary, ordinary ^ bits << 63 ^ 0x5555].map(f64::from_bits));
        }
        let special_pairs = (0..specials * specials).map(|it| (it / specials, it % specials));
        for (x, y) in special_pairs.chain((1..values.len()).map(|it| (it, it - 1))) {
            let (x, y) = (values[x], values[y]);
            for &(op, function) in LIBM {
                let expected = function(x, y);
                // Narrow results need less: a float's last place is 2^29 of a double's.
                for (ty, tolerance) in [(Type::F64, 2), (Type::F32, 4096)] {
                    let actual = truth(op, ty, x, y).unwrap().nearest();
                    let distance = actual.to_bits().abs_diff(expected.to_bits());
                    // The crate is less precise at these, and its lgamma cancels below zero.
                    let slack = if matches!(op, Op::Tgamma | Op::Lgamma) { 8 } else { 0 };
                    let cancels = op == Op::Lgamma && x < 0.0 && (actual - expected).abs() < 1e-14;
                    let agrees = distance <= tolerance + slack
                        || cancels
                        || actual.is_nan() && expected.is_nan();
                    assert!(agrees, "{op:?}({x:e}, {y:e}) as {ty:?}: {actual:e}, not {expected:e}");
                }
            }
        }
    }
}
