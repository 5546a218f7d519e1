//! Reference values of the operations that combine lanes, from their definitions in geometry and
//! on pairs of doubles. They share neither the order of a rule's steps nor its roundings.

use super::{Pair, Truth, real::Real};
use crate::ir::Op;
use alloc::vec::Vec;

/// One lane of the result, and the size in whose last places its error is counted. A sum may
/// cancel, so that is the total size of its terms. `operands` has each operand's lanes.
pub fn vector_truth(op: Op, operands: &[Vec<f64>], lane: usize) -> Option<(Truth, f64)> {
    let all = operands.concat();
    let (u, v) = all.split_at(all.len() / 2);
    // In units of 2^exponent, in which no square leaves a double's range.
    let exponent = libm::frexp(all.iter().fold(0.0, |most, x| x.abs().max(most))).1;
    let mut squares = all.iter().map(|&x| [libm::scalbn(x, -exponent); 2]);
    let length = sum_of_products(&mut squares).0.sqrt();
    let (value, size) = match op {
        Op::FDot | Op::Dot2 | Op::Dot3 | Op::Dot4 => {
            sum_of_products(&mut u.iter().zip(v).map(|(&x, &y)| [x, y]))
        }
        // The determinant of the matrix whose rows are the lane's axis, u and v.
        Op::Cross => {
            let sign = |j: usize, k: usize| {
                let [i, j, k] = [lane, j, k].map(|index| index as f64);
                (i - j) * (j - k) * (k - i) / 2.0
            };
            sum_of_products(&mut (0..9).map(|at| [sign(at / 3, at % 3) * u[at / 3], v[at % 3]]))
        }
        Op::MatrixMultiply => {
            let [rows, inner] = [2, 3].map(|index| operands[index][0] as usize);
            let row = operands[0].iter().skip(lane % rows).step_by(rows);
            sum_of_products(
                &mut row.zip(&operands[1][lane / rows * inner..]).map(|(&x, &y)| [x, y]),
            )
        }
        Op::Length | Op::Norm => return Some((Truth::of((length, exponent)), 0.0)),
        Op::Normalize | Op::Direction if length.0 == 0.0 => (0.0.into(), 0.0),
        Op::Normalize | Op::Direction => {
            let (fraction, own) = libm::frexp(all[lane]);
            let truth = Truth::of((Pair::from(fraction) / length, own - exponent));
            return Some((truth, if op == Op::Normalize { 0.5 } else { 0.0 }));
        }
        _ => return None,
    };
    Some((Truth::of((value, 0)), size))
}

fn sum_of_products(pairs: &mut dyn Iterator<Item = [f64; 2]>) -> (Pair, f64) {
    let add =
        |(sum, size), [x, y]: [f64; 2]| (sum + Pair::from(x) * y.into(), size + (x * y).abs());
    pairs.fold((0.0.into(), 0.0), add)
}
