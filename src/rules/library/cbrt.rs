//! cbrt.
//!
//! An estimate r of |x|^(-1/3) comes from the target's exp2 and log2, or else from a third of the
//! bits and Newton's method, which needs no divide for it. Then y = |x|·r², and a last step takes
//! (y³ - |x|)·r²/3 off that. A half is computed as a float.
//!
//! Worst precise errors in ULP, fused or not, on 400,000 samples or every half:
//!
//! | | Half | Float | Double |
//! | --- | --- | --- | --- |
//! | cbrt | 0.51 | 0.94 at -0.511461318 | 0.93 at -6.791671265630834e-114 |

use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Flags, Op, Type};
use crate::rules::Rule;
use crate::rules::numeric::{
    GRADE_BELOW, by_type, exponent_shift, fast_rule, flip_sign, is_rough, mad, narrow,
    precise_rule, top_word, widen, with_top_word,
};

pub const RULES: &[Rule] = &[
    precise_rule("cbrt.precise", Op::Cbrt, [1, 3], cbrt),
    fast_rule("cbrt.fast", Op::Cbrt, GRADE_BELOW, cbrt),
];

/// The root is moved toward 1 by 2 to this power, so that y³ - |x| stays among the normal numbers.
const SHIFT: i32 = 32;

fn cbrt<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let x = widen(b, operands[0]);
    let size = x.abs();
    let root =
        if has_powers(b, x) && is_rough(b) { power(size, 1.0 / 3.0) } else { refined(b, size) };
    // Such a driver may make anything of the infinite logarithm.
    let root = if b.reassociates() { root.unless(size.eq(0.0), size) } else { root };
    narrow(b, flip_sign(b, root, top_word(x)))
}

fn has_powers(b: &Builder, x: Term) -> bool {
    x.ty().element() == Type::F32
        && b.has_primitive(Op::Exp2, x.ty())
        && b.has_primitive(Op::Log2, x.ty())
}

fn power(x: Term, y: f64) -> Term {
    (x.apply(Op::Log2).primitive() * y).apply(Op::Exp2).primitive()
}

fn refined<'b>(b: &'b Builder, size: Term<'b>) -> Term<'b> {
    let is_small = size.lt(1.0);
    let factor = |n: i32| is_small.select(size.constant(power_of_two(n)), power_of_two(-n));
    let cube = size * factor(3 * SHIFT);
    let r = if has_powers(b, cube) { power(cube, -1.0 / 3.0) } else { reciprocal_root(b, cube) };
    let square = r * r;
    let y = cube * square;
    let root = mad(b, mad(b, y * y, y, -cube), square * (-1.0 / 3.0), y) * factor(-SHIFT);
    let root = root.unless(size.eq(0.0), size);
    if b.assumes(Flags::NNAN | Flags::NINF) {
        root
    } else {
        size.lt(f64::INFINITY).select(root, size)
    }
}

/// x^(-1/3), to more than half of the bits that are needed.
fn reciprocal_root<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    // The bits are nearly a logarithm. Less 1/15, which centres its error, this is within 3.5%.
    let exponent = f64::from(exponent_bias(x.ty())) * 4.0 / 3.0 - 1.0 / 15.0;
    let start = (exponent * power_of_two(exponent_shift(x) as i32)) as i64;
    let guess = with_top_word(b, x, &|top| start - top / 3);
    let steps = if is_rough(b) { 2 } else { by_type(x, 2, 3) };
    let third = x * (-1.0 / 3.0);
    (0..steps).fold(guess, |r, _| r * mad(b, third * r, r * r, 4.0 / 3.0))
}
