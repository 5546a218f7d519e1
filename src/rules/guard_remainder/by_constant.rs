//! Remainders by a constant with few significant bits, whose products with a quotient are exact.
//!
//! - A power of two takes the formula as it is written: every step is exact.
//! - A small odd number times a power of two takes steps of `rest - round(rest / d) * d`, each of
//!   which leaves a rest of either sign. The powers of two repeat modulo an odd number. Where they
//!   soon do, as for 3, 10, 60, 255 and 360, whole periods come off the dividend's exponent, and
//!   two steps do the rest. Otherwise, as for 289, a loop takes 12 to 19 bits a trip.

use super::{Quotient, nearest};
use crate::builder::{Builder, Term};
use crate::ir::{Op, Predicate, Type, float::power_of_two};
use crate::rules::frem::{INFINITY, LEADING_ONE, QUIET_NAN, SIGN, frozen};
use core::ops::Range;

/// Within this range no multiple of a power of two overflows, and no rest is subnormal.
const PLAIN: Range<f64> = power_of_two(-64)..power_of_two(64);

/// Of floats or doubles, if `d` is one.
pub fn by_power_of_two<'b>(a: Term<'b>, d: Term<'b>, quotient: Quotient) -> Option<Term<'b>> {
    let d = d.as_float()?;
    let y = d.abs();
    if y.to_bits() << 12 != 0 || !PLAIN.contains(&y) {
        return None;
    }
    let round = match quotient {
        Quotient::Truncated => Op::FTrunc,
        Quotient::Floored if d < 0.0 => Op::Ceil,
        Quotient::Floored => Op::Floor,
    };
    let multiple_of_y = |x: Term<'b>| (x * (1.0 / y)).apply(round) * y;
    Some(if y == 1.0 {
        a - a.apply(round)
    } else if y < 1.0 {
        // The whole part leaves nothing, and could make the quotient overflow.
        let fraction = a - a.apply(Op::FTrunc);
        fraction - multiple_of_y(fraction)
    } else if quotient == Quotient::Floored {
        // The quotient of a tiny a could flush to zero, whose floor is not -1.
        a - multiple_of_y(a.apply(round))
    } else {
        a - multiple_of_y(a)
    })
}

/// A constant whose size is `odd * 2^exponent`, with `odd` from 3 to 4095.
pub struct ShortDivisor {
    size: f64,
    is_negative: bool,
    odd: u32,
    exponent: i32,
    /// The least p for which 2^p is 1 modulo `odd`, if two steps reach that far.
    period: Option<i32>,
}

impl ShortDivisor {
    pub fn new(d: f64) -> Option<ShortDivisor> {
        let size = d.abs();
        let bits = (size as f32).to_bits();
        let significand = bits % (1 << 23) + (1 << 23);
        let zeros = significand.trailing_zeros();
        let odd = significand >> zeros;
        let exponent = (bits >> 23) as i32 - 150 + zeros as i32;
        let mut periods = (1..24).take_while(|period| u64::from(odd + 6) << period <= 1 << 25);
        let period = periods.find(|period| (1 << period) % odd == 1);
        // Under 1, the loop's quotient could overflow.
        let is_in_range = PLAIN.contains(&size) && (period.is_some() || size > 1.0);
        let is_short = (3..4096).contains(&odd) && is_in_range;
        is_short.then_some(ShortDivisor { size, is_negative: d < 0.0, odd, exponent, period })
    }

    /// Of floats.
    pub fn remainder<'b>(&self, b: &'b Builder, a: Term<'b>, quotient: Quotient) -> Term<'b> {
        match quotient {
            Quotient::Truncated => {
                let bits = a.to_bits();
                let size = self.modulo(b, (bits & !SIGN).bitcast(Type::F32));
                (size.to_bits() & !SIGN | bits & SIGN).bitcast(Type::F32)
            }
            Quotient::Floored if self.is_negative => -self.modulo(b, -a),
            Quotient::Floored => self.modulo(b, a),
        }
    }

    /// From zero to the divisor's size.
    fn modulo<'b>(&self, b: &'b Builder, a: Term<'b>) -> Term<'b> {
        let rest = match self.period {
            Some(period) => self.two_steps(a, period),
            None => self.steps(b, frozen(b, a)),
        };
        // The abs keeps this sum apart from the last step's.
        rest.unless(rest.lt(0.0), self.size - rest.abs())
    }

    /// In units of 2^exponent, the dividend is cut to under 2^(23 + period). So the first product
    /// is under 2^24 times 2^period, and leaves at most (odd + 5) / 2 times 2^period, which by the
    /// choice of period keeps the second product under 2^24.
    fn two_steps<'b>(&self, a: Term<'b>, period: i32) -> Term<'b> {
        let step = |rest: Term<'b>, y: f64| rest - nearest(rest * (1.0 / y)) * y;
        let bits = a.to_bits();
        let binade = bits & INFINITY;
        // How far the dividend's last place is above the divisor's last set bit.
        let excess = (binade - (i64::from(self.exponent + 150) << 23)).max(0);
        let cut = (bits - whole_periods(excess, period.into())).bitcast(Type::F32);
        let first = step(cut, self.size * power_of_two(period)).to_bits();
        // Between the steps, this also keeps their sums apart.
        step(first.unless(binade.eq(INFINITY), QUIET_NAN).bitcast(Type::F32), self.size)
    }

    /// Each trip keeps as many leading bits of the quotient as make an exact product.
    fn steps<'b>(&self, b: &'b Builder, a: Term<'b>) -> Term<'b> {
        let dropped = (self.odd.ilog2() + 1).max(5);
        // A little low, so that no product passes the largest float.
        let reciprocal = (1.0 - power_of_two(-21)) / self.size;
        let y = i64::from((self.size as f32).to_bits());
        let [rest] = b.repeat([a], |[rest]| {
            let quotient = nearest(rest * reciprocal).to_bits();
            let rest = rest - (quotient & -1 << dropped).bitcast(Type::F32) * self.size;
            // By bits, so that a NaN ends the loop whatever the driver assumes.
            ([rest], ((rest.to_bits() & !SIGN) - y).compare(Predicate::Below, INFINITY - y))
        });
        rest
    }
}

/// Rounds an exponent, in place in a float's bits, down to a multiple of `period`.
fn whole_periods(exponent: Term, period: i64) -> Term {
    if period.count_ones() == 1 {
        return exponent & -(period * LEADING_ONE);
    }
    // Times 2^23 / period, rounded up, so that the quotient is in the exponent's place again.
    let quotient = (exponent >> 23) * (LEADING_ONE / period + 1);
    (quotient & INFINITY) * period
}
