//! atan2, which a driver need not bound on the axes or for a huge x.
//!
//! It is atan's polynomial of the smaller size over the larger, as a driver's own is. With a
//! correctly rounded divide it is within 2 ULP, and exact on the axes and the diagonals.

use super::close;
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Op, float::power_of_two};
use crate::rules::numeric::{narrow, widen};
use crate::rules::{Modes, Rule, atan};
use core::f64::consts::{FRAC_PI_4, PI};

/// It serves `expand` too, since the plain rule counts on primitives that round correctly.
pub const RULES: &[Rule] = &[close("atan2.guard", Op::Atan2, Modes::OURS, |b, x| {
    narrow(b, atan2(b, widen(b, x[0]), widen(b, x[1])))
})];

fn atan2<'b>(b: &'b Builder, y: Term<'b>, x: Term<'b>) -> Term<'b> {
    let [rise, run] = [y.abs(), x.abs()];
    let is_steep = rise.gt(run);
    let [smaller, larger] = [is_steep.select(run, rise), is_steep.select(rise, run)];
    // A divisor must lie from 2^-126 to 2^126.
    let scale = larger.gt(power_of_two(126)).select(x.constant(0.25), 1.0);
    let slope = smaller * scale / (larger * scale);
    let angle = atan::first_quadrant(b, slope, is_steep, Flags::empty());
    let angle = angle.unless(rise.eq(run), run.eq(0.0).select(run, FRAC_PI_4));
    let is_negative = |it: Term<'b>| if b.has_bits() { it.to_bits().lt(0) } else { it.lt(0.0) };
    let angle = angle.unless(is_negative(x), PI - angle);
    angle.unless(is_negative(y), -angle)
}
