//! Steps that the transcendental rules share.

use super::{Bound, Build, Modes, Rule};
use crate::builder::{Builder, Operand, Term};
use crate::ir::float::fraction_bits;
use crate::ir::{Flags, Kinds, Node, Op, Type};

/// What a polynomial of the grade below promises: see [`graded`].
pub const GRADE_BELOW: Bound = Bound::Relative { millionths: 30, half: 2 };

/// With room for Vulkan's exp2, which may be 259 ULP off.
const GRADE_BELOW_AT_WORST: Bound = Bound::Relative { millionths: 60, half: 3 };

/// The precise rule of a libm function. `ulp` is its bound with correctly rounded primitives, and
/// then at their worst.
pub const fn precise_rule(name: &'static str, op: Op, ulp: [u32; 2], build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::PRECISE, Bound::Ulp(ulp[0]), build)
        .at_worst(Bound::Ulp(ulp[1]))
}

/// For a sequence of upstream's that is as good as the primitives under it.
pub const NONE_AT_WORST: Bound = Bound::Stated("none");

/// The fast rule of a libm function.
pub const fn fast_rule(name: &'static str, op: Op, bound: Bound, build: Build) -> Rule {
    Rule::new(name, op, Kinds::FLOAT, Modes::FAST, bound, build).at_worst(GRADE_BELOW_AT_WORST)
}

/// 2 to this power makes any subnormal normal.
pub const LIFT: i32 = 64;

/// The least magnitude that rounds to infinity as a half.
pub const HALF_OVERFLOW: f64 = 65520.0;

/// `x * y + z`. The target may fuse it or not, so a bound must hold both ways.
#[inline(never)]
pub fn mad<'b>(b: &'b Builder, x: Term<'b>, y: impl Operand<'b>, z: impl Operand<'b>) -> Term<'b> {
    b.apply(Op::FMulAdd, &[x, y.beside(x), z.beside(x)])
}

/// `coefficients[0] + coefficients[1] * x + ...`, by Horner's scheme.
pub fn polynomial<'b>(b: &'b Builder, x: Term<'b>, coefficients: &[f64]) -> Term<'b> {
    if b.is_split(x.ty()) && coefficients.len() > 2 {
        return polynomial_by_loop(b, x, coefficients);
    }
    let terms = coefficients.iter().rev().map(|&coefficient| x.constant(coefficient));
    terms.reduce(|sum, coefficient| mad(b, sum, x, coefficient)).unwrap_or_else(|| x.constant(0.0))
}

/// For doubles in words, where a step is hundreds of instructions that a driver would compile anew.
fn polynomial_by_loop<'b>(b: &'b Builder, x: Term<'b>, coefficients: &[f64]) -> Term<'b> {
    let last = coefficients.len() - 1;
    let start = [x.constant(coefficients[last]), b.int(Type::I32, last as i64 - 1)];
    let [sum, _] = b.repeat(start, |[sum, index]| {
        let constant = |at: usize| b.float(Type::F64, coefficients[at]);
        let coefficient =
            (1..last).fold(constant(0), |rest, at| rest.unless(index.eq(at as i64), constant(at)));
        ([mad(b, sum, x, coefficient.splat(x.ty().lanes())), index - 1], index.gt(0))
    });
    sum
}

/// One polynomial in three grades: coarse, float and double.
pub type Grades = [&'static [f64]; 3];

/// The polynomial of x's type. A half, and anything fast, takes the grade below.
pub fn graded<'b>(b: &'b Builder, x: Term<'b>, grades: &Grades) -> Term<'b> {
    polynomial(b, x, grades[by_type(x, 1, 2) - usize::from(is_rough(b))])
}

/// x + x³·P(x²), for an x that is not -0.
pub fn odd<'b>(b: &'b Builder, x: Term<'b>, square: Term<'b>, grades: &Grades) -> Term<'b> {
    mad(b, x * square, graded(b, square, grades), x)
}

/// Whether a float's accuracy is more than the instruction being replaced needs.
pub fn is_rough(b: &Builder) -> bool {
    is_half(b) || b.assumes(Flags::AFN)
}

/// `double` if x is one, and otherwise `single`.
pub fn by_type<T>(x: Term, single: T, double: T) -> T {
    if x.ty().element() == Type::F64 { double } else { single }
}

/// The i32 that holds a float's or a double's sign and exponent.
#[inline(never)]
pub fn top_word(x: Term) -> Term {
    if x.ty().element() == Type::F64 { x.high_word() } else { x.to_bits() }
}

/// Where the exponent starts in [`top_word`].
pub fn exponent_shift(x: Term) -> i64 {
    i64::from(fraction_bits(x.ty()) % 32)
}

/// A float or double whose [`top_word`] has been through `change`.
#[inline(never)]
pub fn with_top_word<'b>(
    b: &'b Builder,
    x: Term<'b>,
    change: &dyn Fn(Term<'b>) -> Term<'b>,
) -> Term<'b> {
    if x.ty().element() != Type::F64 {
        return change(x.to_bits()).bitcast(Type::F32);
    }
    let [low, high] = x.split_double();
    b.join_double(low, change(high))
}

/// Negates x where the i32 `word` is negative.
pub fn flip_sign<'b>(b: &'b Builder, x: Term<'b>, word: Term<'b>) -> Term<'b> {
    with_top_word(b, x, &|top| top ^ (word & i64::from(i32::MIN)))
}

/// Marked `afn` where that is enough, so that llc leaves out its correction steps.
fn loosely<'b>(b: &'b Builder, op: Op, operands: &[Term<'b>]) -> Term<'b> {
    let flags = if is_rough(b) { Flags::AFN } else { Flags::empty() };
    b.emit(Node::new(op, operands[0].ty()).with_flags(flags), operands)
}

/// x / y, as accurately as the instruction being replaced needs.
pub fn quotient<'b>(b: &'b Builder, x: impl Operand<'b>, y: Term<'b>) -> Term<'b> {
    loosely(b, Op::FDiv, &[x.beside(y), y])
}

/// The square root of zero, or of a number within a float's range. A target with none for
/// doubles refines the float's, by two steps of Newton's method.
pub fn root<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if x.ty().element() != Type::F64 || b.has(Op::Sqrt, x.ty()) {
        return loosely(b, Op::Sqrt, &[x]);
    }
    let seed = x.convert(Type::F32).apply(Op::Sqrt);
    let slope = (0.5 / seed.max(f64::from(f32::MIN_POSITIVE))).convert(Type::F64);
    (0..2).fold(seed.convert(Type::F64), |root, _| mad(b, x - root * root, slope, root))
}

/// Whether a float or a double has its sign bit set. Under `nsz`, -0 need not count.
pub fn is_negative(x: Term, assumed: Flags) -> Term {
    if assumed.contains(Flags::NSZ) { x.lt(0.0) } else { top_word(x).lt(0) }
}

/// Gives `magnitude`, which is not negative, the sign of `x`.
pub fn with_sign_of<'b>(
    b: &'b Builder,
    magnitude: Term<'b>,
    x: Term<'b>,
    assumed: Flags,
) -> Term<'b> {
    if b.has(Op::CopySign, x.ty()) {
        return magnitude.with(Op::CopySign, x);
    }
    is_negative(x, assumed).select(-magnitude, magnitude)
}

/// Whether the instruction being replaced works on halves.
#[inline(never)]
pub fn is_half(b: &Builder) -> bool {
    b.result_type().element() == Type::F16
}

/// A half as a float, and anything wider as it is.
pub fn widen<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    match (x.ty().element(), x.as_float()) {
        (Type::F16, Some(number)) => b.float(x.ty().of(Type::F32), number),
        (Type::F16, None) => x.convert(Type::F32),
        _ => x,
    }
}

/// Undoes [`widen`]. Any rounding is within 1 ULP, so the target's own conversion will do.
pub fn narrow<'b>(b: &'b Builder, x: Term<'b>) -> Term<'b> {
    if is_half(b) && x.ty().element() != Type::F16 { x.convert(Type::F16).primitive() } else { x }
}

/// Whether a result that must be infinite may round toward zero, to the largest finite number.
pub fn overflow_saturates(b: &Builder, assumed: Flags) -> bool {
    let narrows_inward = is_half(b) && !b.has(Op::ToHalf, Type::F32);
    !assumed.contains(Flags::NINF)
        && !b.reassociates()
        && (narrows_inward || !b.rounds_to_nearest())
}

/// A magnitude that [`narrow`] will take to infinity if it should.
pub fn overflowed<'b>(b: &'b Builder, x: Term<'b>, assumed: Flags) -> Term<'b> {
    let may_saturate = is_half(b) && overflow_saturates(b, assumed);
    if may_saturate { x.unless(x.ge(HALF_OVERFLOW), f64::INFINITY) } else { x }
}

/// [`narrow`] for a magnitude that may overflow.
pub fn narrow_unbounded<'b>(b: &'b Builder, x: Term<'b>, assumed: Flags) -> Term<'b> {
    narrow(b, overflowed(b, x, assumed))
}
