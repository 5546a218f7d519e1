//! atan2.
//!
//! Takes the angle of (|x|, |y|), reflects it to π - angle for a negative x, and gives it y's
//! sign. The angle is our own polynomial of the smaller over the larger. It is the target's
//! atan(|y| / |x|) where that is accurate, and in fast where there is one at all. A half is
//! computed as a float.
//!
//! Measured on samples, with a correctly rounded divide and atan. For our polynomial on floats,
//! trying every quotient from 2^-6 up, with the worst rounding of each, bounds it at 1.79 ULP.
//!
//! | Mode | Type | atan | Worst error | At (y, x) |
//! | --- | --- | --- | --- | --- |
//! | precise | half | either | 0.51 ULP | -0.07647705, 0.30517578 |
//! | precise | float | target's | 1.42 ULP | 3.94025494e-19, 1.57211435e-18 |
//! | precise | float | ours | 1.75 ULP | 0.469488651, 0.932631075 |
//! | precise | double | ours | 1.54 ULP | 0.4140489302829812, 0.7658722129112641 |
//! | fast | half | target's | 1.65 ULP | 0.26293945, -0.11590576 |
//! | fast | float | target's | 1.40 ULP | 5.41460998e31, 2.16483275e32 |
//! | fast | float, double | ours | 5.2e-6 relative | -8.46317715e-30, 1.22675019e-29 |

use super::numeric::{
    fast_rule, is_half, is_negative, mad, narrow, precise_rule, widen, with_sign_of,
};
use super::{Bound, Modes, Rule, atan};
use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Flags, Kinds, Op, Type};
use core::f64::consts::{FRAC_PI_2, PI};

const UPSTREAM: Bound = Bound::Stated("wrong at zeros and infinities");

pub const RULES: &[Rule] = &[
    precise_rule("atan2.precise", Op::Atan2, [2, 8], precise),
    fast_rule("atan2.fast", Op::Atan2, atan::COARSE, fast)
        .at_worst(Bound::Relative { millionths: 7, half: 6 })
        // Beyond that, a divisor's reciprocal may flush.
        .resting_on(Op::Atan, power_of_two(126)),
    Rule::new("atan2.upstream", Op::Atan2, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM, upstream),
];

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    by_reflection(b, operands, b.assumed())
}

fn by_reflection<'b>(b: &'b Builder, operands: &[Term<'b>], assumed: Flags) -> Term<'b> {
    let [y, x] = [widen(b, operands[0]), widen(b, operands[1])];
    let [rise, run] = [y.abs(), x.abs()];
    let angle = if b.has(Op::Atan, x.ty()) {
        slope(b, rise, run, assumed).apply(Op::Atan)
    } else {
        let is_steep = rise.gt(run);
        let q = slope(b, is_steep.select(run, rise), is_steep.select(rise, run), assumed);
        atan::first_quadrant(b, q, is_steep, assumed)
    };
    let reflected = is_negative(x, assumed).select(PI - angle, angle);
    narrow(b, with_sign_of(b, reflected, y, assumed))
}

/// `rise / run` for two magnitudes, where 0/0 is 0 and inf/inf is 1.
fn slope<'b>(b: &'b Builder, rise: Term<'b>, run: Term<'b>, assumed: Flags) -> Term<'b> {
    let bias = exponent_bias(run.ty());
    // Turns a zero into a divisor, and is lost in any other run once that is scaled.
    let least_normal = power_of_two(1 - bias);
    let [rise, run] = if is_half(b) {
        [rise, run + least_normal]
    } else {
        // A divide may be rise * (1 / run), so the reciprocal must be normal. If the rise
        // overflows, the slope was above 2^(bias / 4), and its atan is π/2 either way.
        let is_large = run.gt(power_of_two(bias / 4));
        let scale = is_large.select(run.constant(0.25), power_of_two(bias / 2));
        [rise * scale, mad(b, run, scale, least_normal)]
    };
    let mut slope = rise / run;
    let is_float = b.result_type().element() == Type::F32;
    if is_float && !b.divides_exactly(run.ty()) && !assumed.contains(Flags::AFN) {
        // The divide's error could take the least normal slopes into the range that flushes.
        let is_normal = mad(b, rise, -1.0 / least_normal, run).le(0.0);
        slope = slope.unless(is_normal, slope.max(least_normal));
    }
    if assumed.contains(Flags::NINF) { slope } else { slope.unless(rise.eq(run), 1.0) }
}

/// Dividing by |x| leaves y's sign on the angle, whichever sign a zero x has.
fn fast<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [y, x] = [operands[0], operands[1]];
    if !b.has_primitive(Op::Atan, x.ty()) {
        return by_reflection(b, operands, Flags::FAST);
    }
    let angle = (y / x.abs()).apply(Op::Atan).primitive().unless(y.eq(0.0), 0.0);
    let half_turn = y.lt(0.0).select(y.constant(-PI), PI);
    x.lt(0.0).select(half_turn - angle, angle)
}

fn upstream<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    b.keep_flags(Flags::FAST);
    let [y, x] = [operands[0], operands[1]];
    let angle = (y / x).apply(Op::Atan).at_call_site();
    let [plus_pi, minus_pi] = [angle + PI, angle - PI];
    let [is_left, is_on_axis, is_above, is_below] = [x.lt(0.0), x.eq(0.0), y.ge(0.0), y.lt(0.0)];
    angle
        .unless(is_left & is_above, plus_pi)
        .unless(is_left & is_below, minus_pi)
        .unless(is_on_axis & is_below, -FRAC_PI_2)
        .unless(is_on_axis & is_above, FRAC_PI_2)
}
