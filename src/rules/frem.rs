//! frem(a, d): what is left of |a| after the most whole |d|s, with a's sign.
//!
//! - precise is long division, and exact for every input, even if a divide is 2.5 ULP off and f32
//!   subnormals flush. Each width takes the digits that its arithmetic holds exactly: a half needs
//!   three steps in f32; a float takes 8 bits a trip in i32, and a double 47 bits a trip with fma.
//!   One trip serves while |a / d| is under 2^8 or 2^47; the widest ratios take 32 and 45.
//!   Without a fused fma, as in SPIR-V, a double takes a bit or more a trip.
//! - fast is one step and a clamp. It is exact on whole numbers up to 2^20, and for any other
//!   finite a and non-zero d lies from zero to |d| on a's side. It wraps to zero early, up to
//!   7 ULP below a multiple of d: in f32, 1.4999999 % 1.5 is 0, and so is 1e10 % 3.
//! - upstream is LLVM PR 133772, by which 7 % 3 is 0.99999976 and 1e10 % 3 is 0.

use super::{Bound, Modes, Rule, half::narrow_any_way};
use crate::builder::{Builder, Term};
use crate::ir::{Flags, Kinds, Op, Predicate, Type, float::power_of_two};

const UPSTREAM_BOUND: Bound = Bound::Stated("none: 7 % 3 is 0.99999976");

pub const RULES: &[Rule] = &[
    Rule::new("frem.precise", Op::FRem, Kinds::FLOAT, Modes::PRECISE, Bound::Exact, precise),
    Rule::new("frem.fast", Op::FRem, Kinds::FLOAT, Modes::FAST, Bound::InRange, fast),
    Rule::new("frem.upstream", Op::FRem, Kinds::FLOAT, Modes::UPSTREAM, UPSTREAM_BOUND, upstream)
        .if_unreliable(Modes::UPSTREAM),
];

type Method = for<'b> fn(&'b Builder, Term<'b>, Term<'b>) -> Term<'b>;

fn precise<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let method: Method = match operands[0].ty().element() {
        Type::F16 => three_steps,
        Type::F32 => divide_significands,
        _ => double_steps,
    };
    remainder(b, operands, method)
}

fn fast<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    remainder(b, operands, one_step)
}

fn upstream<'b>(_: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let quotient = operands[0] / operands[1];
    let is_positive = quotient.ge(0.0);
    let fraction = quotient.abs().apply(Op::Frac);
    is_positive.select(fraction, -fraction) * operands[1]
}

/// Applies `method`, or a shorter one that the divisor allows. Halves are worked in f32.
pub(super) fn remainder<'b>(b: &'b Builder, operands: &[Term<'b>], method: Method) -> Term<'b> {
    let is_half = operands[0].ty().element() == Type::F16;
    let widen = |x: Term<'b>| match x.as_float() {
        _ if !is_half => x,
        Some(number) => b.float(x.ty().of(Type::F32), number),
        None => x.convert(Type::F32),
    };
    let (a, d) = (widen(operands[0]), widen(operands[1]));
    let result = match plain_constant(d) {
        Some(size) if is_whole_power_of_two(size) && b.has(Op::FTrunc, a.ty()) => {
            by_power_of_two(b, a, size)
        }
        _ => method(b, a, d),
    };
    if is_half { narrow_any_way(b, result) } else { result }
}

/// The size of a constant divisor whose reciprocal and last place are both normal floats.
fn plain_constant(d: Term) -> Option<f64> {
    let plain = power_of_two(-100)..=power_of_two(100);
    d.as_float().map(f64::abs).filter(|size| plain.contains(size))
}

fn is_whole_power_of_two(size: f64) -> bool {
    size >= 1.0 && size.to_bits() << 12 == 0
}

/// `size`, which is not negative, with a's sign.
pub(super) fn signed_as<'b>(b: &'b Builder, a: Term<'b>, size: Term<'b>) -> Term<'b> {
    if a.ty().element() == Type::F64 && b.shuns(Type::I64) {
        // A zero is its own remainder.
        return size.unless(a.lt(0.0), -size).unless(a.eq(0.0), a);
    }
    super::numeric::with_sign_of(b, size, a, b.assumed())
}

/// Every step is exact, and from 1 up the divisor cannot make the quotient overflow.
fn by_power_of_two<'b>(b: &'b Builder, a: Term<'b>, d: f64) -> Term<'b> {
    let scaled = |x: Term<'b>, factor: f64| if d == 1.0 { x } else { x * factor };
    let whole_part = |x: Term<'b>| scaled(scaled(x, 1.0 / d).apply(Op::FTrunc), d);
    let x = if b.assumes(Flags::NSZ) { a } else { a.abs() };
    let whole = whole_part(x);
    let rest = if b.assumes(Flags::NSZ) { x - whole } else { signed_as(b, a, x - whole) };
    // The subtraction may flush a subnormal a.
    let keeps_subnormal = !b.assumes(Flags::AFN) && b.result_type().element() == Type::F32;
    if keeps_subnormal { rest.unless(whole.eq(0.0), a) } else { rest }
}

fn one_step<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    // The divide and this product are together at most 3 ULP off. So 4 ULP more never fall short
    // of a whole quotient, and 7 ULP are under 2^-20, the least by which one of whole numbers up
    // to 2^20 can fall short of the next.
    let is_float = a.ty().element() == Type::F32;
    let lift = 1.0 + 4.0 * if is_float { f64::from(f32::EPSILON) } else { f64::EPSILON };
    let (x, y) = (a.abs(), d.abs());
    let quotient = match plain_constant(d) {
        Some(size) => x * (lift / size),
        None => x / y * lift,
    };
    // The maximum also turns a NaN, from a quotient out of range, into zero.
    let rest = (x - floor(b, quotient) * y).max(0.0);
    // The lift keeps it below y, unless 1 / y flushes, the floor is rough, or a quotient that
    // overflows stops at the largest float.
    let is_tame = plain_constant(d).is_some_and(|size| size >= 1.0 || b.rounds_to_nearest());
    let is_below = b.result_type().element() == Type::F16 || is_float && is_tame;
    signed_as(b, a, if is_below { rest } else { rest.min(y) })
}

/// Of a number that is not negative. Without the operation, a whole number may give one less.
fn floor<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if b.has(Op::Floor, x.ty()) || x.ty().element() == Type::F32 || !b.rounds_to_nearest() {
        return x.apply(Op::Floor);
    }
    x - 0.5 + ROUNDER - ROUNDER
}

/// Its last place is 1, so adding it rounds a double under 2^51 in size to a whole number.
const ROUNDER: f64 = 1.5 * power_of_two(52);

/// A poison operand, such as an unused lane, only makes frem poison. In a branch or as urem's
/// divisor it would be undefined behaviour.
pub(super) fn frozen<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if x.as_bits().is_none() && b.has(Op::Freeze, x.ty()) { x.apply(Op::Freeze) } else { x }
}

/// For halves, whose ratio is under 2^40. Each step leaves at most 0.54 of its divisor, of either
/// sign. The product is exact: in the first step it is about a, so under 2^17, and a multiple of
/// 1; after that it is a quotient under 2^12 times 11 bits.
pub(super) fn three_steps<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    let (x, mut y) = (a.abs(), d.abs());
    if !b.assumes(Flags::NINF) && plain_constant(d).is_none() {
        // Any divisor above all halves leaves a as it is, and this one gives no 0 * inf.
        y = y.unless(y.eq(f64::INFINITY), power_of_two(17));
    }
    let step = |rest: Term<'b>, y: Term<'b>| rest - (rest / y).apply(Op::RoundEven) * y;
    let mut rest = x;
    for scale in [power_of_two(24), power_of_two(12)] {
        rest = match plain_constant(d) {
            // All halves are under half of this divisor, so the step would take nothing.
            Some(size) if size * scale >= power_of_two(17) => rest,
            Some(size) => step(rest, y.constant(size * scale)),
            None => step(rest, y * scale),
        };
    }
    let rest = step(rest, y);
    signed_as(b, a, rest.unless(rest.lt(0.0), rest + y))
}

// An f32's bits.
pub(super) const SIGN: i64 = 1 << 31;
pub(super) const INFINITY: i64 = 0xFF << 23;
pub(super) const LEADING_ONE: i64 = 1 << 23;
pub(super) const QUIET_NAN: i64 = INFINITY | 1 << 22;

/// For floats, in integers, which no target flushes. The bits of a size are m + (e << 23), where
/// the size is m * 2^(e - 149) and m is under 2^24, for normal and subnormal alike.
pub(super) fn divide_significands<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    let (a, d) = (frozen(b, a), frozen(b, d));
    let bits = a.to_bits();
    let x = bits & !SIGN;
    let (size, not_finite) = match plain_constant(d) {
        Some(divisor) => (size_by_constant(b, x, divisor as f32), x),
        None => {
            let y = d.to_bits() & !SIGN;
            let size = size_by_variable(b, x, y);
            // y - 1 reaches infinity for a NaN, and for a zero by wrapping.
            (size, if b.assumes(Flags::NNAN) { x } else { x.with(Op::UMax, y - 1) })
        }
    };
    let mut result = size | bits & SIGN;
    if !b.assumes(Flags::NNAN) {
        result = result.unless(not_finite.compare(Predicate::AboveEq, INFINITY), QUIET_NAN);
    }
    result.bitcast(Type::F32)
}

/// A size's e << 23.
pub(super) fn exponent_field(size: Term) -> Term {
    (size - LEADING_ONE).max(0) & INFINITY
}

fn size_by_variable<'b>(b: &'b Builder, x: Term<'b>, y: Term<'b>) -> Term<'b> {
    // If y has the higher exponent, it keeps the excess, and so stays above x's significand.
    let (high, low) = (exponent_field(x), exponent_field(x.min(y)));
    // A zero divisor gives NaN, but must not reach urem.
    packed(shifted_remainder(b, x - high, (high - low) >> 23, (y - low).max(1), 8), low)
}

/// The size whose m is `rest`, and whose e << 23 is `low`.
pub(super) fn packed<'b>(rest: Term<'b>, low: Term<'b>) -> Term<'b> {
    // The conversion normalizes rest, and the sum multiplies it by 2^(e - 149).
    let normal = rest.uitofp(Type::F32).to_bits() + (low - (149 << 23));
    let is_tiny = normal.lt(LEADING_ONE) | rest.eq(0);
    // Only a zero is tiny with e past 31, and a shift so long would be poison.
    normal.unless(is_tiny, rest << (low >> 23 & 31))
}

fn size_by_constant<'b>(b: &'b Builder, x: Term<'b>, divisor: f32) -> Term<'b> {
    let y = i64::from(divisor.to_bits());
    let shift = ((x >> 23) - (y >> 23)).max(0);
    let significand = x & (LEADING_ONE - 1) | LEADING_ONE;
    let rest =
        shifted_remainder(b, significand, shift, x.constant(y % LEADING_ONE + LEADING_ONE), 8);
    let last_place = power_of_two((y >> 23) as i32 - 150);
    (rest.uitofp(Type::F32) * last_place).to_bits().unless(x.lt(y), x)
}

/// (m << shift) % divisor. Each trip shifts by the `spare` bits that m and a rest leave of an i32.
pub(super) fn shifted_remainder<'b>(
    b: &'b Builder,
    m: Term<'b>,
    shift: Term<'b>,
    divisor: Term<'b>,
    spare: i64,
) -> Term<'b> {
    let [rest, _] = b.repeat([m, shift], |[rest, shift]| {
        let now = shift.min(spare);
        let (rest, later) = ((rest << now) % divisor, shift - now);
        ([rest, later], later.gt(0))
    });
    rest
}

/// For doubles. Each trip divides by y * 2^k, with k >= 0 large enough to keep the quotient under
/// 2^48. There 2.5 ULP are under 0.2, so the rounded quotient leaves less than one divisor, of
/// either sign, and fma gives that exactly. A zero y or an infinite a makes the quotient NaN.
/// Without fma it subtracts the largest y * 2^k that fits, which is exact too.
pub(super) fn double_steps<'b>(b: &'b Builder, a: Term<'b>, d: Term<'b>) -> Term<'b> {
    const EXPONENT: i64 = 0x7FF << 20;
    const UP: f64 = power_of_two(256);
    let (a, d) = (frozen(b, a), frozen(b, d));
    // Scaling toward 1 gives a subnormal an exponent, and keeps the divisor's reciprocal normal.
    let toward_one =
        |is_small: Term<'b>, factor: f64| is_small.select(a.constant(factor), 1.0 / factor);
    let y = d.abs();
    let [low, high] = (y * toward_one(y.lt(1.0), UP)).split_double();
    let is_fused = b.has(Op::Fma, a.ty());
    let digit_bits = if is_fused { 47 } else { 0 };
    let digit = b.join_double(low, high & !EXPONENT | (1023 - digit_bits) << 20);

    let [rest] = b.repeat([a.abs()], |[rest]| {
        let is_small = rest.lt(1.0);
        let scale = toward_one(is_small, UP);
        let x = rest * scale;
        let least = is_fused.then(|| y * scale);
        let leading = digit * b.join_double(low.constant(0), x.high_word() & EXPONENT);
        let left = if let Some(least) = least {
            // Unlike a maximum, this keeps a NaN y.
            let divisor = least.unless(leading.gt(least), leading);
            let minus_quotient = ROUNDER - (x / divisor + ROUNDER);
            let left = b.apply(Op::Fma, &[minus_quotient, divisor, x]);
            left.unless(left.lt(0.0), left + divisor)
        } else {
            y.gt(0.0).select(x - leading.unless(leading.gt(x), leading * 0.5), f64::NAN)
        };
        let left = left * toward_one(is_small, 1.0 / UP);
        let rest = left.unless(rest.lt(y), rest);
        ([rest], rest.ge(y))
    });
    signed_as(b, a, rest)
}
