//! A rule for tests alone, which nests branches, loops and shared parts deeper than any real one.
//! While [`STANDS_IN`] is set, it takes the place of `pow`. `tests/judge/shared.test.js` has the
//! same in JavaScript, and runs what each writer makes of it.

extern crate std;

use super::{Bound, Modes, Rule};
use crate::builder::{Builder, Term};
use crate::ir::{Kinds, Op, Type};
use core::cell::Cell;

std::thread_local!(pub static STANDS_IN: Cell<bool> = const { Cell::new(false) });

pub static RULE: Rule = Rule::new("nested", Op::Pow, Kinds::F32, Modes::ALL, Bound::Exact, build);

/// Enough for each part to be worth a function.
const USES: i64 = 32;

/// For whole numbers: `n` from 1 up, and `base` from 2 up.
fn build<'b>(b: &'b Builder, operands: &[Term<'b>]) -> Term<'b> {
    let [n, base] = [0, 1].map(|index| operands[index].fptosi(Type::I32));
    let [start] = b.when(n.gt(base), || [collatz_steps(b, n)], || [odd_part(b, base)]);
    let short = base.trunc(Type::I16);
    let mix = |all: Term<'b>, round| all * 3 + b.shared("digits", [n + round, short], digits)[0];
    ((0..USES).fold(start, mix) & 0xFF_FFFF).sitofp(Type::F32)
}

fn odd_part<'b>(b: &'b Builder, n: Term<'b>) -> Term<'b> {
    b.repeat([n], |[n]| {
        let half = n.unless((n & 1).eq(0), n >> 1);
        ([half], (half & 1).eq(0))
    })[0]
}

/// A run of halvings counts as one step.
fn collatz_steps<'b>(b: &'b Builder, n: Term<'b>) -> Term<'b> {
    b.repeat([n, n.constant(0)], |[n, steps]| {
        let step = || {
            let [next] = b.when((n & 1).eq(0), || [odd_part(b, n)], || [n * 3 + 1]);
            [next, steps + 1]
        };
        let [n, steps] = b.when(n.gt(1), step, || [n, steps]);
        ([n, steps], n.gt(1))
    })[1]
}

/// The sum of the scrambled digits.
fn digits<'b>(b: &'b Builder, [n, base]: [Term<'b>; 2]) -> [Term<'b>; 1] {
    let [_, sum] = b.repeat([n, n.constant(0)], |[n, sum]| {
        let [rest, digit] = b.shared("divide", [n, base], divide);
        ([rest, sum + digit.cast(Op::SExt, Type::I32)], rest.ne(0))
    });
    [sum]
}

/// The quotient, and the remainder scrambled in 16 bits, so that a lost wrap-around would show.
fn divide<'b>(b: &'b Builder, [n, base]: [Term<'b>; 2]) -> [Term<'b>; 2] {
    let divisor = base.zext(Type::I32);
    let [quotient, rest] = b.repeat([n.constant(0), n], |[count, rest]| {
        let next = b.when(rest.ge(divisor), || [count + 1, rest - divisor], || [count, rest]);
        (next, next[1].ge(divisor))
    });
    let wrapped = rest.trunc(Type::I16) * 25_000;
    [quotient, wrapped.with(Op::AShr, 3).max(-3000) + (wrapped >> 9)]
}
