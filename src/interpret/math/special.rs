//! Reference values of the error function and the gamma function.

use super::kernels::{exp2, ln2, log, log_1p, nested, pi, sin_cos_pi};
use super::{LINEAR, Pair, Truth, real::Real};
use crate::ir::float::power_of_two;

/// erf(x) for x from zero to 2, and erfc(x) from there up.
fn erf_or_erfc<R: Real>(x: f64) -> Truth {
    let a = R::from(x.min(40.0));
    let (bell, exponent) = exp2(-(a * a) / ln2());
    let rest = if x < 2.0 {
        a.scaled(2.0) * nested((a * a).scaled(2.0), 45, |k| 2 * k + 1)
    } else {
        // Laplace's continued fraction.
        let depth = 16 + (400.0 / (x * x)) as u32;
        R::from(1.0) / (1..=depth).rev().fold(a, |rest, k| a + R::from(f64::from(k) / 2.0) / rest)
    };
    Truth::of((bell * rest / pi::<R>().sqrt(), exponent))
}

/// `whole` - `part`.
fn less<R: Real>(whole: f64, part: Truth) -> Truth {
    let part = R::new(part.high, part.low).scaled(power_of_two(part.exponent.max(-200)));
    Truth::of((R::from(whole) - part, 0))
}

pub fn erf<R: Real>(x: f64) -> Truth {
    let size = match x.abs() {
        size @ ..LINEAR => {
            let (fraction, exponent) = libm::frexp(size);
            Truth::of((R::from(fraction) / pi::<R>().sqrt(), exponent + 1))
        }
        size @ ..2.0 => erf_or_erfc::<R>(size),
        size => less::<R>(1.0, erf_or_erfc::<R>(size)),
    };
    size.times_sign_of(x)
}

pub fn erfc<R: Real>(x: f64) -> Truth {
    if x < 2.0 { less::<R>(1.0, erf::<R>(x)) } else { erf_or_erfc::<R>(x) }
}

/// Those of 1/x, 1/x³... in Stirling's series: B(2n) / (2n·(2n - 1)), for Bernoulli's numbers.
const STIRLING: [(i16, i32); 8] = [
    (1, 12),
    (-1, 360),
    (1, 1260),
    (-1, 1680),
    (1, 1188),
    (-691, 360360),
    (1, 156),
    (-3617, 122400),
];

/// ln Γ(x) to 2^-85, for a positive x under 2^200. Terms cancel, so a float needs pairs too.
fn log_gamma(x: f64) -> Pair {
    let (one, zero) = (Pair::from(1.0), libm::rint(x).clamp(1.0, 2.0));
    if (x - zero).abs() < power_of_two(-20) {
        // Taylor's series at 1: -γ·d + ζ(2)·d²/2 - ζ(3)·d³/3 + ζ(4)·d⁴/4.
        let (d, euler) = (x - zero, Pair(0.5772156649015329, -4.942915152430645e-18));
        let rest = d * (0.8224670334241132 - d * (0.40068563438653143 - d * 0.27058080842778454));
        return (Pair::from(rest) - euler) * d.into() + log_1p(Pair::from(d * (zero - 1.0)));
    }
    let (mut z, mut product) = (Pair::from(x), one);
    while z.high() < 30.0 {
        (z, product) = (z + one, product * z);
    }
    let series = STIRLING.iter().rev().fold(Pair::from(0.0), |sum, &(above, below)| {
        sum / (z * z) + Pair::from(f64::from(above)) / f64::from(below).into()
    });
    let front = (pi::<Pair>().scaled(2.0) / z).sqrt() / product;
    z * (log(z) - one) + log(front) + series / z
}

/// ln|Γ(x)| and a number with the sign of Γ(x), which is zero at a pole. x is under 2^200.
fn signed_log_gamma(x: f64) -> (Pair, f64) {
    if x.abs() < LINEAR {
        return (-log(Pair::from(x.abs())), x);
    }
    if x > 0.0 {
        return (log_gamma(x), 1.0);
    }
    let sine = sin_cos_pi::<Pair>(-x).0;
    if sine.high() == 0.0 {
        return (sine, 0.0);
    }
    let factor = pi::<Pair>() / (sine * (-x).copysign(sine.high()).into());
    (log(factor) - log_gamma(-x), -sine.high())
}

pub fn lgamma(x: f64) -> Truth {
    if x == 0.0 || x.is_infinite() {
        return Truth::exactly(f64::INFINITY);
    }
    if x > power_of_two(199) {
        let (fraction, exponent) = libm::frexp(x);
        return Truth::of(((log(Pair::from(x)) - 1.0.into()) * fraction.into(), exponent));
    }
    match signed_log_gamma(x) {
        (_, 0.0) => Truth::exactly(f64::INFINITY),
        (log, _) => Truth::of((log, 0)),
    }
}

pub fn tgamma(x: f64) -> Truth {
    if x == 0.0 {
        return Truth::exactly(1.0 / x);
    }
    match signed_log_gamma(x.clamp(f64::MIN, 200.0)) {
        (_, 0.0) => Truth::exactly(f64::NAN),
        (log, sign) => Truth::of(exp2(log / ln2())).times_sign_of(sign),
    }
}
