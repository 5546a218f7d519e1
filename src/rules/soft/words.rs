//! A whole number of two or four words, with the arithmetic that wraps at that size.

use crate::builder::{Builder, Operand, Term};
use crate::ir::{Op, Predicate, Type};
use core::ops;

#[derive(Clone, Copy)]
pub struct Words<'b> {
    /// Least significant first. Those from `count` on are not used.
    words: [Term<'b>; 4],
    count: usize,
}

/// What a shift to the right does at the ends.
#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    Unsigned,
    Signed,
    /// Unsigned, and the last bit is set if any bit fell off. That is all that rounding needs.
    Sticky,
}

/// 1 where the condition holds, and 0 elsewhere.
pub fn as_bit(condition: Term) -> Term {
    condition.zext(Type::I32)
}

/// 1 for a word that is not zero.
pub fn sticky(word: Term) -> Term {
    word.with(Op::UMin, 1)
}

pub fn is_below<'b>(x: Term<'b>, y: impl Operand<'b>) -> Term<'b> {
    x.compare(Predicate::Below, y)
}

/// 32 for zero.
pub fn leading_zeros(word: Term) -> Term {
    word.with(Op::Ctlz, word.builder().int(Type::I1, 0))
}

/// The high word of a product.
pub fn high_product<'b>(x: Term<'b>, y: Term<'b>) -> Term<'b> {
    Words::product(x, y).high()
}

impl<'b> Words<'b> {
    pub fn new(low: Term<'b>, high: Term<'b>) -> Self {
        Words { words: [low, high, low, high], count: 2 }
    }

    /// A double's or an i64's bits.
    pub fn of(x: Term<'b>) -> Self {
        let [low, high] = x.split_double();
        Words::new(low, high)
    }

    pub fn from_word(low: Term<'b>) -> Self {
        Words::new(low, low.constant(0))
    }

    /// A number of two words.
    pub fn constant(self, number: u64) -> Self {
        Words::new(self.low().constant(number as i64), self.low().constant((number >> 32) as i64))
    }

    /// Four words, from two and two.
    pub fn above(self, lower: Words<'b>) -> Self {
        Words { words: [lower.low(), lower.high(), self.low(), self.high()], count: 4 }
    }

    /// Undoes [`Words::above`]: the lower two, and the upper.
    pub fn halves(self) -> [Self; 2] {
        [0, 2].map(|at| Words::new(self.words[at], self.words[at + 1]))
    }

    pub fn join(self, b: &'b Builder, element: Type) -> Term<'b> {
        b.join(element, self.low(), self.high())
    }

    pub fn low(self) -> Term<'b> {
        self.words[0]
    }

    pub fn high(self) -> Term<'b> {
        self.words[self.count - 1]
    }

    pub fn with_low(mut self, low: Term<'b>) -> Self {
        self.words[0] = low;
        self
    }

    pub fn with_high(mut self, high: Term<'b>) -> Self {
        self.words[self.count - 1] = high;
        self
    }

    /// As many words, each from its index.
    #[inline(never)]
    fn remade(mut self, word: &mut dyn FnMut(usize) -> Term<'b>) -> Self {
        (0..self.count).for_each(|index| self.words[index] = word(index));
        self
    }

    pub fn zip(self, op: Op, other: Words<'b>) -> Self {
        self.remade(&mut |index| self.words[index].with(op, other.words[index]))
    }

    /// Every bit flipped where `mask` is all ones.
    pub fn flipped(self, mask: Term<'b>) -> Self {
        self.remade(&mut |index| self.words[index] ^ mask)
    }

    /// Negated where `mask` is all ones.
    pub fn negated(self, mask: Term<'b>) -> Self {
        self.flipped(mask) - self.remade(&mut |_| mask)
    }

    /// `if condition { instead } else { self }`.
    pub fn unless(self, condition: Term<'b>, instead: Words<'b>) -> Self {
        self.remade(&mut |index| condition.select(instead.words[index], self.words[index]))
    }

    /// Has a bit set if any word has.
    pub fn any(self) -> Term<'b> {
        self.words[1..self.count].iter().fold(self.low(), |all, &word| all | word)
    }

    pub fn is_zero(self) -> Term<'b> {
        self.any().eq(0)
    }

    /// Of two words. `less` compares the high ones, and so says whether they are signed.
    pub fn is_less(self, less: Predicate, other: Words<'b>) -> Term<'b> {
        let by_high = self.high().compare(less, other.high());
        self.high().eq(other.high()).select(is_below(self.low(), other.low()), by_high)
    }

    pub fn is_below(self, other: Words<'b>) -> Term<'b> {
        self.is_less(Predicate::Below, other)
    }

    /// All the bits for zero.
    pub fn leading_zeros(self) -> Term<'b> {
        let (mut leader, mut skipped) =
            (self.low(), self.low().constant(32 * (self.count as i64 - 1)));
        for (index, &word) in self.words[..self.count].iter().enumerate().skip(1) {
            let leads = word.ne(0);
            leader = leads.select(word, leader);
            skipped = skipped.unless(leads, 32 * (self.count - 1 - index) as i64);
        }
        leading_zeros(leader) + skipped
    }

    /// The whole product of two words.
    pub fn product(x: Term<'b>, y: Term<'b>) -> Self {
        if x.as_int() == Some(0) || y.as_int() == Some(0) {
            return Words::from_word(x.constant(0));
        }
        let pair = x.with(Op::UMul, y);
        Words::new(pair.field(1), pair.field(0))
    }

    /// The upper two words of the three in a product of two words and one.
    pub fn times_fraction(self, fraction: Term<'b>) -> Self {
        let carried = Words::from_word(high_product(self.low(), fraction));
        Words::product(self.high(), fraction) + carried
    }

    /// The four words of a product of two and two.
    pub fn whole_product(self, other: Words<'b>) -> Self {
        // A product of words leaves room to add two more, so none of these sums overflows.
        let lowest = Words::product(self.low(), other.low());
        let middle = Words::product(self.high(), other.low()) + Words::from_word(lowest.high());
        let across = Words::product(self.low(), other.high()) + Words::from_word(middle.low());
        let highest = Words::product(self.high(), other.high()) + Words::from_word(middle.high());
        (highest + Words::from_word(across.high())).above(Words::new(lowest.low(), across.low()))
    }

    /// The count is taken modulo the width.
    pub fn shifted_right(self, count: Term<'b>, ends: Ends) -> Self {
        let zero = count.constant(0);
        let fill = if ends == Ends::Signed { self.high().with(Op::AShr, 31) } else { zero };
        let (mut x, mut lost) = (self, zero);
        for step in [2, 1].into_iter().filter(|&step| step < self.count) {
            let skips = (count & (32 * step as i64)).ne(0);
            if ends == Ends::Sticky {
                lost = lost | skips.select(Words { count: step, ..x }.any(), 0);
            }
            let moved =
                x.remade(&mut |at| if at + step < x.count { x.words[at + step] } else { fill });
            x = x.unless(skips, moved);
        }
        let bits = Spill::new(count);
        let shifted = x.remade(&mut |at| match at + 1 < x.count {
            true => x.words[at] >> bits.count | bits.crossing(Op::Shl, x.words[at + 1]),
            false => {
                x.high().with(if ends == Ends::Signed { Op::AShr } else { Op::LShr }, bits.count)
            }
        });
        match ends {
            Ends::Sticky => {
                shifted.with_low(shifted.low() | sticky(lost | bits.crossing(Op::Shl, x.low())))
            }
            _ => shifted,
        }
    }

    fn shifted_left(self, count: Term<'b>) -> Self {
        let mut x = self;
        for step in [2, 1].into_iter().filter(|&step| step < self.count) {
            let skips = (count & (32 * step as i64)).ne(0);
            let moved =
                x.remade(&mut |at| if at >= step { x.words[at - step] } else { count.constant(0) });
            x = x.unless(skips, moved);
        }
        let bits = Spill::new(count);
        x.remade(&mut |at| match at {
            0 => x.low() << bits.count,
            _ => x.words[at] << bits.count | bits.crossing(Op::LShr, x.words[at - 1]),
        })
    }
}

/// A shift by less than a word.
struct Spill<'b> {
    count: Term<'b>,
    /// 31 less the count.
    rest: Term<'b>,
}

impl<'b> Spill<'b> {
    fn new(count: Term<'b>) -> Self {
        let count = count & 31;
        Spill { count, rest: count ^ 31 }
    }

    /// The bits of `word` that cross into its neighbour. `back` is the opposite of the shift.
    fn crossing(&self, back: Op, word: Term<'b>) -> Term<'b> {
        match self.count.as_int() {
            Some(0) => word.constant(0),
            Some(count) => word.with(back, 32 - count),
            // In two steps, since a shift by 32 is poison.
            None => word.with(back, 1).with(back, self.rest),
        }
    }
}

impl<'b> ops::Add for Words<'b> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let mut carry = self.low().constant(0);
        self.remade(&mut |at| {
            let partial = self.words[at] + other.words[at];
            let sum = partial + carry;
            if at + 1 < self.count {
                carry = as_bit(is_below(partial, other.words[at]) | is_below(sum, carry));
            }
            sum
        })
    }
}

impl<'b> ops::Sub for Words<'b> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        let mut borrow = self.low().constant(0);
        self.remade(&mut |at| {
            let (x, y) = (self.words[at], other.words[at]);
            let partial = x - y;
            let difference = partial - borrow;
            if at + 1 < self.count {
                borrow = as_bit(is_below(x, y) | is_below(partial, borrow));
            }
            difference
        })
    }
}

/// Of two words.
impl<'b> ops::Mul for Words<'b> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let lowest = Words::product(self.low(), other.low());
        lowest.with_high(lowest.high() + self.high() * other.low() + self.low() * other.high())
    }
}

impl<'b, R: Operand<'b>> ops::Shl<R> for Words<'b> {
    type Output = Self;

    fn shl(self, count: R) -> Self {
        self.shifted_left(count.beside(self.low()))
    }
}

impl<'b, R: Operand<'b>> ops::Shr<R> for Words<'b> {
    type Output = Self;

    fn shr(self, count: R) -> Self {
        self.shifted_right(count.beside(self.low()), Ends::Unsigned)
    }
}
