//! What the ranges of a site's operands mean to its guard.

use super::hyperbolic::FLAT;
use super::pow::{MODEST, SMALL, TAME};
use super::trig::PLAIN;
use crate::builder::Builder;
use crate::ir::{Op, Range};

bitflags::bitflags! {
    /// A reader puts it in the instruction's `imm`. It has only what picks another sequence, so
    /// that sites can share a helper.
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Known: u8 {
        const BASE_NOT_NEGATIVE = 1;
        const BASE_POSITIVE = 1 << 1 | Self::BASE_NOT_NEGATIVE.bits();
        /// At most [`MODEST`] in size.
        const EXPONENT_MODEST = 1 << 2;
        /// The same in every lane.
        const EXPONENT_SPLAT = 1 << 3;
        /// A smoothstep's first edge is above its second.
        const EDGES_FALL = 1 << 4;
        const EXPONENT_POSITIVE = 1 << 5;
        /// Between two whole numbers, and under [`SMALL`].
        const EXPONENT_FRACTION = 1 << 6 | Self::EXPONENT_POSITIVE.bits();
        /// For tanh, at most [`FLAT`] in size; for acosh, at least 1.
        const MAKES_NO_NAN = 1 << 7;
    }
}

impl Known {
    /// `None` if the built-in cannot go wrong on these operands.
    pub fn assess(op: Op, [x, y, _]: [Range; 3]) -> Option<Known> {
        let is_safe = match op {
            Op::Sqrt => x.low >= 0.0,
            Op::Asin | Op::Acos => x.is_within(-1.0, 1.0),
            Op::Sin | Op::Cos | Op::Tan => x.is_within(-PLAIN, PLAIN),
            Op::Smoothstep => x.high < y.low,
            // No such exponent is whole, or takes the result out of range.
            Op::Pow => x.low > 0.0 && y.is_within(-TAME, TAME) && (y.low > 0.0 || y.high < 0.0),
            _ => false,
        };
        (!is_safe).then(|| Known::of_ranges(op, x, y))
    }

    fn of_ranges(op: Op, x: Range, y: Range) -> Known {
        let mut known = Known::empty();
        if op == Op::Pow {
            known.set(Known::BASE_POSITIVE, x.low > 0.0);
            known.set(Known::BASE_NOT_NEGATIVE, x.low >= 0.0);
            known.set(Known::EXPONENT_MODEST, y.is_within(-MODEST, MODEST));
            known.set(
                Known::EXPONENT_FRACTION,
                libm::floor(y.high) < y.low && y.is_within(0.0, SMALL),
            );
            known.set(Known::EXPONENT_POSITIVE, y.low > 0.0);
            known.set(Known::EXPONENT_SPLAT, y.is_splat);
        }
        known.set(Known::EDGES_FALL, op == Op::Smoothstep && x.low > y.high);
        let is_tame = op == Op::Tanh && x.is_within(-FLAT, FLAT) || op == Op::Acosh && x.low >= 1.0;
        known.set(Known::MAKES_NO_NAN, is_tame);
        known
    }

    /// Whether the guard has any use for the operands' ranges, if only to find a constant.
    pub fn minds(op: Op) -> bool {
        use Op::*;
        matches!(
            op,
            Sqrt | Asin | Acos | Sin | Cos | Tan | Smoothstep | Tanh | Acosh | Pow | FRem | FMod
        )
    }

    /// Whether an instruction with this `imm` may meet these operands.
    pub fn admits(op: Op, imm: u8, operands: [f64; 2]) -> bool {
        let known = Known::from_bits_retain(if Known::minds(op) { imm } else { 0 });
        let [x, y] = operands.map(|it| Range::around(it, 0.0));
        Known::of_ranges(op, x, y).contains(known)
    }

    pub(super) fn of(b: &Builder) -> Known {
        Known::from_bits_retain(b.immediate())
    }
}
