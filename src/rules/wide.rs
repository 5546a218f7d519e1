//! Numbers of twice a float's or a double's precision, each held as an unevaluated sum.
//!
//! A target that reassociates may lose the low parts, which leaves the ordinary precision.

use super::numeric::{by_type, mad};
use crate::builder::{Builder, Term};
use crate::ir::{Op, Type, float};

#[derive(Clone, Copy)]
pub struct Wide<'b> {
    pub high: Term<'b>,
    /// At most a few ULP of `high`; `None` is zero.
    pub low: Option<Term<'b>>,
}

impl<'b> Wide<'b> {
    pub fn exact(high: Term<'b>) -> Self {
        Wide { high, low: None }
    }

    /// The constant of `beside`'s type.
    pub fn constant(beside: Term<'b>, single: &[f64; 2], double: &[f64; 2]) -> Self {
        let [high, low] = *by_type(beside, single, double);
        Wide { high: beside.constant(high), low: Some(beside.constant(low)) }
    }

    /// The sum with a number that is no larger, unless `self` is zero.
    pub fn plus(self, smaller: Wide<'b>) -> Self {
        let high = self.high + smaller.high;
        let lost = smaller.high - (high - self.high);
        let low = [self.low, smaller.low].into_iter().flatten().fold(lost, |sum, low| sum + low);
        Wide { high, low: Some(low) }
    }

    pub fn times(self, b: &'b Builder, other: Wide<'b>) -> Self {
        let high = self.high * other.high;
        let mut low = excess(b, self.high, other.high, high);
        for (large, small) in [(self.high, other.low), (other.high, self.low)] {
            low = small.map_or(low, |small| mad(b, large, small, low));
        }
        Wide { high, low: Some(low) }
    }

    pub fn rounded(self) -> Term<'b> {
        self.low.map_or(self.high, |low| self.high + low)
    }
}

/// x·y - near, for a `near` within a few ULP of the product.
pub fn excess<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>, near: Term<'b>) -> Term<'b> {
    if b.favors(Op::Fma, x.ty()) {
        return b.apply(Op::Fma, &[x, y, -near]);
    }
    let ([x_high, x_low], [y_high, y_low]) = (halves(b, x), halves(b, y));
    let rest = [(x_high, y_low), (x_low, y_high), (x_low, y_low)];
    rest.into_iter().fold(x_high * y_high - near, |sum, (x, y)| mad(b, x, y, sum))
}

/// The first half of x's significand, and the rest. A mask, unlike Veltkamp's product, cannot
/// overflow or be simplified away.
pub fn halves<'b>(b: &'b Builder, x: Term<'b>) -> [Term<'b>; 2] {
    let mask = -1i64 << by_type(x, 12, 27);
    if let Some(number) = x.as_float() {
        let high = float::from_bits(float::to_bits(number, x.ty()) & mask as u64, x.ty());
        return [x.constant(high), x.constant(number - high)];
    }
    let high = if x.ty().element() == Type::F64 {
        let [low, high] = x.split_double();
        b.join_double(low & mask, high)
    } else {
        (x.to_bits() & mask).bitcast(Type::F32)
    };
    [high, x - high]
}
