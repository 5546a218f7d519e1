//! The square root of a double, correctly rounded.
//!
//! Newton's method gives 28 bits of the root and of its reciprocal. What the root's square leaves,
//! times the reciprocal, gives the rest to within half an ULP. The exact square of that then tells
//! on which side of the midpoint the root lies, and no root lies on one.

use super::Shape::Called;
use super::number::{BIAS, Double, Grade, INFINITY, Number, STORED, is_ordinary};
use super::words::{Words, as_bit, high_product};
use super::{Rule, exact};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Predicate};

pub const RULES: &[Rule] = &[exact("sqrt.soft", Op::Sqrt, Kinds::F64, Called, square_root)];

fn square_root<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = Double::of(operands[0]);
    let Number { exponent, significand } = Number::of(x.size, STORED, Grade::Precise);
    // From 1 to 4, which leaves an even exponent.
    let square = significand.unless((exponent & 1).ne(0), significand << 1);
    let [root, inverse] = first_digits((square >> (STORED - 30)).low());

    let rest = (square << (2 * 29 - STORED)) - Words::product(root, root);
    // rest / (2 · root), in eighths of an ULP. Two more make up for all that was cut off.
    let eighths = high_product((rest >> 2).low(), inverse) + 2;
    let near = (Words::from_word(root) << (STORED - 29)) + Words::from_word(eighths >> 3);
    // (near + 1/2)² is near² + near + 1/4.
    let is_above_midpoint = near.is_less(Predicate::Slt, (square << STORED) - near * near);
    let significand = near + Words::from_word(as_bit(is_above_midpoint));

    let size = Number { exponent: exponent.with(Op::AShr, 1) + BIAS / 2, significand }.packed();
    let class = x.class();
    let is_nan = class.gt(x.sign.lt(0).select(class.constant(0), INFINITY));
    Double { size: x.size.unless(is_ordinary(class), size), ..x }.join_unless(b, is_nan)
}

/// For m from 1 to 4, with 30 bits after the point: its root with 29, and the root's reciprocal
/// with 30. A run of every m shows the root to be from 0 to 4.5 last places too small, and the
/// reciprocal to be within 2^-28 of its value.
fn first_digits(m: Term) -> [Term; 2] {
    // y becomes y · (3 - m · y²) / 2. These steps keep 16 bits, so that products fit a word.
    let short = m >> 16;
    let step = |y| y * (((3i64 << 30) - short * ((y * y) >> 16)) >> 16);
    // The line 17/16 - 5m/32 is within an eighth.
    let seed = (17i64 << 12) - ((short * 5) >> 3);
    let y = step(step(step(seed) >> 15) >> 15);

    let root = high_product(m, y) << 1;
    let factor = ((3i64 << 29) - high_product(root, y)) << 1;
    [high_product(root, factor) - 1, high_product(y, factor)]
}
