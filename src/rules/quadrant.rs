//! Writes an angle as k·π/2 + r, with r in about [-π/4, π/4] and good to an ULP of itself.
//!
//! An ordinary angle has k·π/2 taken off in pieces, as Cody and Waite do. A large one is
//! multiplied, in integers, by just those bits of 2/π that reach the last two bits of k and
//! the fraction after them, as Payne and Hanek do. A tree of selects finds those bits, so there
//! is no table in memory.

use super::coefficients::{
    HALF_PI_F32, HALF_PI_F64, HALF_PI_FUSED_F32, HALF_PI_FUSED_F64, HALF_PI_UNFUSED_F16,
    HALF_PI_UNFUSED_F32, HALF_PI_UNFUSED_F64, TWO_OVER_PI_F32, TWO_OVER_PI_F64,
};
use super::numeric::{by_type, exponent_shift, flip_sign, is_half, mad};
use super::wide::Wide;
use crate::builder::{Builder, Term};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::ir::{Flags, Op, Predicate, Type};
use alloc::{vec, vec::Vec};
use core::f64::consts::FRAC_2_PI;

/// Bits in a digit of the long multiplication: four products and a carry fit a word.
const DIGIT: usize = 15;
const DIGIT_MASK: i64 = (1 << DIGIT) - 1;

/// k, as an i32 of which only the last two bits count, and r. `size` is a float or a double that
/// is not negative.
pub fn reduce<'b>(b: &'b Builder, size: Term<'b>) -> [Term<'b>; 2] {
    let is_fused = b.favors(Op::Fma, size.ty());
    // Unfused, k times a piece must be exact. Fused, k must be near enough and fit an i32.
    let (pieces, limit): (&[f64], f64) = match (size.ty().element(), is_fused) {
        (Type::F64, true) => (&HALF_PI_FUSED_F64, power_of_two(30)),
        (Type::F64, false) => (&HALF_PI_UNFUSED_F64, power_of_two(20)),
        (_, true) if is_half(b) => (&HALF_PI_F32, f64::INFINITY),
        (_, false) if is_half(b) => (&HALF_PI_UNFUSED_F16, f64::INFINITY),
        (_, true) => (&HALF_PI_FUSED_F32, power_of_two(15)),
        (_, false) => (&HALF_PI_UNFUSED_F32, 1600.0),
    };
    // Pieces that get summed first are no better than one, which is enough only below 1.
    let limit = if b.reassociates() { 1.0 } else { limit };
    let is_finite = b.assumes(Flags::NNAN | Flags::NINF) || b.reassociates();

    let mut turns = mad(b, size, FRAC_2_PI, 0.5);
    if limit.is_infinite() && !is_finite {
        // An infinity or a NaN would make k poison; this way it only makes r a NaN.
        turns = turns.min(power_of_two(16));
    }
    let k = turns.fptosi(Type::I32);
    let whole = k.sitofp(size.ty());
    let step = if is_fused { Op::Fma } else { Op::FMulAdd };
    let r = pieces.iter().fold(size, |r, &piece| b.apply(step, &[whole, r.constant(-piece), r]));
    let or_nan = |r: Term<'b>| if is_finite { r } else { mad(b, size, 0.0, r) };
    if limit.is_infinite() {
        return [k, or_nan(r)];
    }
    b.rarely([k, r], size.compare(Predicate::Uge, limit), || {
        let [k, r] = b.shared("quadrant", [size], reduce_large);
        [k, or_nan(r)]
    })
}

/// For a size of at least 1.
fn reduce_large<'b>(b: &'b Builder, [size]: [Term<'b>; 1]) -> [Term<'b>; 2] {
    let mut significand = if size.ty().element() == Type::F64 {
        size.split_double().to_vec()
    } else {
        vec![size.to_bits()]
    };
    significand.reverse();
    let (top, shift) = (significand[0], exponent_shift(size));
    significand[0] = (top & ((1 << shift) - 1)) | 1 << shift;
    let exponent = (top >> shift) - i64::from(exponent_bias(size.ty()));
    let window = window(exponent, by_type(size, &TWO_OVER_PI_F32, &TWO_OVER_PI_F64));
    match significand[..] {
        [high, low] if b.has_long_integers() => by_words(b, [high, low], &window),
        _ => by_digits(b, size, &significand, &window),
    }
}

/// For a double, where the product of two words is one step.
fn by_words<'b>(b: &'b Builder, significand: [Term<'b>; 2], window: &[Term<'b>]) -> [Term<'b>; 2] {
    let long = |word: Term<'b>| word.zext(Type::I64);
    let [high, low] = significand.map(long);
    let window: Vec<Term> = window.iter().map(|&word| long(word)).collect();
    // Two rows, from the last column to the first. Of the last, only the carries count.
    let (mut lower, mut upper) = (low * window[4], high * window[5]);
    let mut words = [low; 4];
    for index in (0..4).rev() {
        lower = low * window[index] + (lower >> 32);
        upper = high * window[index + 1] + (upper >> 32) + (lower & 0xFFFF_FFFF);
        words[index] = upper.trunc(Type::I32);
    }

    // The first word holds two bits of k. If the next bit is set, k rounds up and r is negative.
    let k = (words[0] + (1 << 29)) >> 30;
    let first = Wide::exact((words[0] << 2).sitofp(Type::F64) * power_of_two(-32));
    // Each sum is a multiple of the next part's last place, so `plus` loses nothing.
    let fraction = (1..4).fold(first, |sum, index| {
        let weight = power_of_two(-30 - 32 * index as i32);
        sum.plus(Wide::exact(words[index].uitofp(Type::F64) * weight))
    });
    [k, in_radians(b, fraction)]
}

/// In words alone.
fn by_digits<'b>(
    b: &'b Builder,
    size: Term<'b>,
    significand: &[Term<'b>],
    window: &[Term<'b>],
) -> [Term<'b>; 2] {
    // The fraction can start with 29 zeros for a float, and 61 for a double.
    let (count, kept) = by_type(size, (6, 4), (12, 8));
    let (mut factors, mut digits) = (Vec::new(), Vec::new());
    for index in 0..count - kept {
        factors.push(digit(significand, 32 * significand.len() - DIGIT * (index + 1)));
    }
    for index in 0..count {
        digits.push(digit(window, DIGIT * index));
    }
    // From the last column to the first, which drops whole turns.
    let mut columns: Vec<Term> = Vec::new();
    for index in (0..count).rev() {
        let mut sum = factors[0] * digits[index];
        for (&factor, &digit) in factors.iter().zip(&digits[index..]).skip(1) {
            sum = sum + factor * digit;
        }
        columns.push(columns.last().map_or(sum, |&previous| sum + (previous >> DIGIT as i64)));
    }

    // The first column holds two bits of k. If the next bit is set, k rounds up and r is negative.
    let (first, point) = (columns[count - 1], DIGIT as i64 - 2);
    let k = (first + (1 << (point - 1))) >> point;
    let sign = (first << (32 - point)).with(Op::AShr, 31);
    let of_fraction = |index: usize| {
        let mask = if index == 0 { DIGIT_MASK >> 2 } else { DIGIT_MASK };
        (columns[count - 1 - index] ^ sign) & mask
    };
    // A sum in words is long, so there each part has two digits.
    let step = if b.is_split(size.ty()) { 2 } else { 1 };
    let part = |first: usize| {
        let join = |high: Term<'b>, index| high << DIGIT as i64 | of_fraction(index);
        let digits = (first + 1..first + step).fold(of_fraction(first), join);
        Wide::exact(digits.sitofp(size.ty()) * power_of_two(2 - (DIGIT * (first + step)) as i32))
    };
    let fraction = (step..kept).step_by(step).fold(part(0), |sum, first| sum.plus(part(first)));
    [k, flip_sign(b, in_radians(b, fraction), sign)]
}

fn in_radians<'b>(b: &'b Builder, quarters: Wide<'b>) -> Term<'b> {
    quarters.times(b, Wide::constant(quarters.high, &HALF_PI_F32, &HALF_PI_F64)).rounded()
}

/// The words of `table` from bit `start` on: three of a float's table, six of a double's.
fn window<'b>(start: Term<'b>, table: &[u32]) -> Vec<Term<'b>> {
    let mut words: Vec<Term> = table.iter().map(|&word| start.constant(i64::from(word))).collect();
    // Each bit of the word's index either skips that many words or drops as many from the end.
    for level in (0..table.len().ilog2()).rev() {
        let (skips, step) = ((start & 32 << level).ne(0), 1 << level);
        for index in 0..words.len() - step {
            words[index] = skips.select(words[index + step], words[index]);
        }
        words.truncate(words.len() - step);
    }
    // In two steps, since a shift by 32 is poison.
    let (left, right) = (start & 31, !start & 31);
    for index in 0..words.len() - 1 {
        words[index] = (words[index] << left) | (words[index + 1] >> 1 >> right);
    }
    words.pop();
    words
}

/// The digit that starts this many bits from the top of `words`.
fn digit<'b>(words: &[Term<'b>], start: usize) -> Term<'b> {
    let (index, spare) = (start / 32, 32 - (start % 32 + DIGIT) as i64);
    let bits = match spare {
        0 => words[index],
        1.. => words[index] >> spare,
        _ => (words[index] << -spare) | (words[index + 1] >> (32 + spare)),
    };
    bits & DIGIT_MASK
}
