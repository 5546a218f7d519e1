//! The two number types that reference functions are computed in.

use core::ops::{Add, Div, Mul, Neg, Sub};

/// `f64`, to judge halves and floats, or [`Pair`], to judge doubles.
pub trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + From<f64>
{
    /// Whether the libm crate is precise enough. It is quicker than a series.
    const IS_DOUBLE: bool;

    fn new(high: f64, low: f64) -> Self;
    fn high(self) -> f64;
    fn low(self) -> f64;
    fn sqrt(self) -> Self;

    /// Exact, if `factor` is a power of two.
    fn scaled(self, factor: f64) -> Self {
        Self::new(self.high() * factor, self.low() * factor)
    }
}

impl Real for f64 {
    const IS_DOUBLE: bool = true;

    fn new(high: f64, _: f64) -> f64 {
        high
    }

    fn high(self) -> f64 {
        self
    }

    fn low(self) -> f64 {
        0.0
    }

    fn sqrt(self) -> f64 {
        libm::sqrt(self)
    }
}

/// An unevaluated sum of two doubles, good to about 2^-100 away from underflow.
#[derive(Clone, Copy)]
pub struct Pair(pub f64, pub f64);

/// a + b, exactly.
pub fn sum(a: f64, b: f64) -> Pair {
    let high = a + b;
    let taken = high - a;
    Pair(high, (a - (high - taken)) + (b - taken))
}

/// a * b. Splits by a mask, since Dekker's split overflows and wasm has no fma.
fn product(a: f64, b: f64) -> Pair {
    let top = |x: f64| f64::from_bits(x.to_bits() & u64::MAX << 27);
    let (a_top, b_top, high) = (top(a), top(b), a * b);
    let (a_rest, b_rest) = (a - a_top, b - b_top);
    Pair(high, a_top * b_top - high + a_top * b_rest + a_rest * b_top + a_rest * b_rest)
}

impl From<f64> for Pair {
    fn from(value: f64) -> Pair {
        Pair(value, 0.0)
    }
}

impl Add for Pair {
    type Output = Pair;

    #[inline(never)]
    fn add(self, other: Pair) -> Pair {
        let Pair(high, low) = sum(self.0, other.0);
        sum(high, low + self.1 + other.1)
    }
}

impl Neg for Pair {
    type Output = Pair;

    fn neg(self) -> Pair {
        Pair(-self.0, -self.1)
    }
}

impl Sub for Pair {
    type Output = Pair;

    fn sub(self, other: Pair) -> Pair {
        self + -other
    }
}

impl Mul for Pair {
    type Output = Pair;

    #[inline(never)]
    fn mul(self, other: Pair) -> Pair {
        let Pair(high, low) = product(self.0, other.0);
        sum(high, low + self.0 * other.1 + self.1 * other.0)
    }
}

impl Div for Pair {
    type Output = Pair;

    #[inline(never)]
    fn div(self, other: Pair) -> Pair {
        let first = self.0 / other.0;
        sum(first, (self - other * first.into()).0 / other.0)
    }
}

impl Real for Pair {
    const IS_DOUBLE: bool = false;

    fn new(high: f64, low: f64) -> Pair {
        Pair(high, low)
    }

    fn high(self) -> f64 {
        self.0
    }

    fn low(self) -> f64 {
        self.1
    }

    fn sqrt(self) -> Pair {
        let root = libm::sqrt(self.0);
        if root == 0.0 { self } else { sum(root, (self - product(root, root)).0 / (2.0 * root)) }
    }
}
