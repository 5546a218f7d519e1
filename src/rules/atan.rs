//! atan from plain arithmetic.
//!
//! On [0, 1] it is an odd polynomial, and above, atan(x) = π/2 - atan(1/x). A half is computed
//! as a float, by the fast polynomial.
//!
//! Measured over every half, every float from 2^-15 to 2^17, and samples of doubles:
//!
//! | Mode | Type | Worst error | At |
//! | --- | --- | --- | --- |
//! | precise | half | 0.51 ULP | 0.24658203 |
//! | precise | float | 1.46 ULP | 1.07392275 |
//! | precise | double | 1.25 ULP | 1.0477300622100516 |
//! | fast | float, double | 5.2e-6 relative | 1.00001454 |

use super::coefficients::{ATAN_COARSE, ATAN_F32, ATAN_F64, HALF_PI_F32, HALF_PI_F64};
use super::numeric::{is_half, mad, narrow, polynomial, precise_rule, widen, with_sign_of};
use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Type};
use core::f64::consts::FRAC_PI_2;

/// What the fast polynomial promises.
pub const COARSE: Bound = Bound::Relative { millionths: 6, half: 2 };

const PRECISE: Rule = precise_rule("atan.precise", Op::Atan, [2, 6], precise);

pub const RULES: &[Rule] = &[
    PRECISE,
    Rule::new("atan.fast", Op::Atan, Kinds::FLOAT, Modes::FAST, COARSE, fast)
        .if_unreliable(Modes::empty()),
    // Upstream's atan2 needs an atan. On a double, LLVM reports an error.
    Rule { kinds: Kinds::F16_F32, if_missing: Modes::UPSTREAM, ..PRECISE },
];

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    atan(b, operands[0], b.assumed())
}

fn fast<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    atan(b, operands[0], Flags::FAST)
}

fn atan<'b>(b: &'b Builder, x: Term<'b>, assumed: Flags) -> Term<'b> {
    let x = widen(b, x);
    let size = x.abs();
    let is_steep = size.gt(1.0);
    let angle = first_quadrant(b, is_steep.select(1.0 / size, size), is_steep, assumed);
    narrow(b, with_sign_of(b, angle, x, assumed))
}

/// atan(q) for a float or double q in [0, 1], or atan(1/q) where `is_steep`.
pub fn first_quadrant<'b>(
    b: &'b Builder,
    q: Term<'b>,
    is_steep: Term<'b>,
    assumed: Flags,
) -> Term<'b> {
    let square = q * q;
    let cube = q * square;
    let angle = if assumed.contains(Flags::AFN) || is_half(b) {
        mad(b, cube, polynomial(b, square, &ATAN_COARSE), q)
    } else {
        let (coefficients, [_, lost]): (&[f64], _) = match q.ty().element() {
            Type::F64 => (&ATAN_F64, HALF_PI_F64),
            _ => (&ATAN_F32, HALF_PI_F32),
        };
        // What π/2 loses to rounding is most of an ULP of π/4, so it joins the small terms.
        let offset = is_steep.select(q.constant(-lost), 0.0);
        q + mad(b, cube, polynomial(b, square, coefficients), offset)
    };
    is_steep.select(FRAC_PI_2 - angle, angle)
}
