//! A double taken apart into an exponent and a significand, and rounded back into one.

use super::words::{Ends, Words, is_below, sticky};
use crate::builder::{Builder, Term};
use crate::ir::{Op, Predicate, Type};

// In a double's high word.
pub const SIGN: i64 = 1 << 31;
pub const LEADING_ONE: i64 = 1 << 20;
pub const INFINITY: i64 = 0x7FF << 20;
const QUIET_NAN: i64 = INFINITY | LEADING_ONE >> 1;

/// The bit of the leading one, in a significand as it is stored.
pub const STORED: i64 = 52;
/// The same in one that is to be rounded, which has ten bits more below and room for a carry.
pub const GUARDED: i64 = 62;

/// [`Number::exponent`] of 1.
pub const BIAS: i64 = 1022;
/// That of the largest number.
const MOST: i64 = 2045;
/// That of an infinity, and negated that of zero. No finite operand can bring either into range,
/// so both take the same way as other numbers.
const FAR: i64 = 1 << 13;

#[derive(Clone, Copy, PartialEq)]
pub enum Grade {
    Precise,
    Fast,
}

/// A double's bits.
#[derive(Clone, Copy)]
pub struct Double<'b> {
    /// Without the sign.
    pub size: Words<'b>,
    /// A word whose high bit is the sign. The rest may be anything.
    pub sign: Term<'b>,
}

/// A size: the significand, read as from 1 to 2, times 2^(exponent - BIAS).
#[derive(Clone, Copy)]
pub struct Number<'b> {
    /// One less than is stored, since packing adds the leading one to it. A subnormal's is 0.
    pub exponent: Term<'b>,
    pub significand: Words<'b>,
}

impl<'b> Double<'b> {
    pub fn of(x: Term<'b>) -> Self {
        Double::from_bits(Words::of(x))
    }

    pub fn from_bits(bits: Words<'b>) -> Self {
        Double { size: bits.with_high(bits.high() & !SIGN), sign: bits.high() }
    }

    pub fn join(self, b: &'b Builder) -> Term<'b> {
        self.size.with_high(self.size.high() | self.sign & SIGN).join(b, Type::F64)
    }

    /// The same, or a NaN.
    pub fn join_unless(self, b: &'b Builder, is_nan: Term<'b>) -> Term<'b> {
        let size = self.size.with_high(self.size.high().unless(is_nan, QUIET_NAN));
        Double { size, ..self }.join(b)
    }

    /// A word that compares with 0 and with [`INFINITY`] as the whole size does.
    pub fn class(self) -> Term<'b> {
        self.size.high() | sticky(self.size.low())
    }

    /// The larger in size, and the smaller's size. A NaN is the largest.
    pub fn by_size(self, other: Double<'b>) -> (Self, Words<'b>) {
        let swaps = self.size.is_below(other.size);
        let size = self.size.unless(swaps, other.size);
        (
            Double { size, sign: swaps.select(other.sign, self.sign) },
            other.size.unless(swaps, self.size),
        )
    }
}

impl<'b> Number<'b> {
    /// At [`STORED`], where a subnormal has no leading one.
    pub fn as_stored(size: Words<'b>) -> Self {
        let exponent = (size.high() >> 20).with(Op::UMax, 1) - 1;
        Number { exponent, significand: size.with_high(size.high() - (exponent << 20)) }
    }

    /// With its leading one at `top`, if it is normal.
    pub fn as_normal(size: Words<'b>, top: i64) -> Self {
        let significand = size.with_high(size.high() & (LEADING_ONE - 1) | LEADING_ONE);
        Number { exponent: (size.high() >> 20) - 1, significand: significand << (top - STORED) }
    }

    /// With its leading one at `top`.
    pub fn of(size: Words<'b>, top: i64, grade: Grade) -> Self {
        match grade {
            Grade::Precise => Number::as_stored(size).normalized(STORED, top).or_infinite(size),
            Grade::Fast => Number::as_normal(size, top).or_zero(size.high().lt(LEADING_ONE)),
        }
    }

    /// For a significand in which 1 is bit `one`: with its leading one moved up to `top`.
    pub fn normalized(self, one: i64, top: i64) -> Self {
        let zeros = self.significand.leading_zeros();
        let significand = self.significand << (zeros - (63 - top));
        Number { exponent: self.exponent - zeros + (63 - one), significand }.or_zero(zeros.eq(64))
    }

    pub fn or_zero(self, is_zero: Term<'b>) -> Self {
        Number { exponent: self.exponent.unless(is_zero, -FAR), ..self }
    }

    /// Infinite if `size`, from which it comes, is not finite.
    pub fn or_infinite(self, size: Words<'b>) -> Self {
        Number { exponent: self.exponent.unless(size.high().ge(INFINITY), FAR), ..self }
    }

    /// The nearest double's size, from [`GUARDED`].
    pub fn rounded(self, grade: Grade) -> Words<'b> {
        let Number { exponent, significand } = self;
        if grade == Grade::Fast {
            return self.or_limit(self.rounded_in_range());
        }
        let in_range = exponent.max(0);
        let significand =
            significand.shifted_right((in_range - exponent).with(Op::UMin, 63), Ends::Sticky);
        Number { exponent: in_range, significand }.rounded_or_infinite()
    }

    /// The same, where the exponent is not negative.
    pub fn rounded_or_infinite(self) -> Words<'b> {
        let infinity = self.significand.constant((INFINITY as u64) << 32);
        self.rounded_in_range().unless(self.exponent.gt(MOST), infinity)
    }

    /// The same, where the exponent is at most [`MOST`] too. A carry goes on into the exponent.
    pub fn rounded_in_range(self) -> Words<'b> {
        const EXTRA: i64 = GUARDED - STORED;
        let is_odd = self.significand.low() >> EXTRA & 1;
        let almost_half = (1 << (EXTRA - 1)) - 1;
        let significand = (self.significand + Words::from_word(is_odd + almost_half)) >> EXTRA;
        Number { significand, ..self }.packed()
    }

    /// `size`; or zero or infinity, where the exponent is not that of a normal number.
    pub fn or_limit(self, size: Words<'b>) -> Words<'b> {
        let high = self.exponent.constant(INFINITY).unless(self.exponent.lt(0), 0);
        size.unless(self.exponent.compare(Predicate::Above, MOST), size.constant(0).with_high(high))
    }

    /// Undoes [`Number::as_stored`].
    pub fn packed(self) -> Words<'b> {
        self.significand.with_high(self.significand.high() + (self.exponent << 20))
    }
}

/// Whether a [class](Double::class) is that of a number other than zero.
pub fn is_ordinary(class: Term) -> Term {
    is_below(class - 1, INFINITY - 1)
}

/// Whether either [class](Double::class) is a NaN's.
pub fn has_nan<'b>(first: Term<'b>, second: Term<'b>) -> Term<'b> {
    first.with(Op::UMax, second).gt(INFINITY)
}
