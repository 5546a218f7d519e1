//! An operand of a fold, traced past the sign changes and lane moves that cost nothing.

use crate::ir::{Flags, Function, Op, Value, float};

/// Bounds the trace, so that a long chain of lane moves stays linear.
const MAX_STEPS: usize = 32;

#[derive(Clone, Copy)]
pub struct Operand {
    pub source: Value,
    /// Which lane, if the source is a vector.
    pub lane: usize,
    pub absolute: bool,
    /// Applied after `absolute`.
    pub negated: bool,
    /// Read in place, as a constant or a scalar register, not from a vector register.
    pub direct: bool,
}

impl Operand {
    #[inline(never)]
    pub fn trace(function: &Function, value: Value, lane: usize) -> Operand {
        let mut it =
            Operand { source: value, lane, absolute: false, negated: false, direct: false };
        for _ in 0..MAX_STEPS {
            if let Some(source) = negation_of(function, it.source) {
                it.negated ^= !it.absolute;
                it.source = source;
            } else if let (Op::FAbs, &[source]) =
                (function[it.source].op, function.operands(it.source))
            {
                it.absolute = true;
                it.source = source;
            } else if let Some(moved) = lane_source(function, it.source, it.lane) {
                (it.source, it.lane) = moved;
            } else {
                break;
            }
        }
        it
    }

    /// The bits of a constant, with the sign changes made.
    #[inline(never)]
    pub fn bits(&self, function: &Function) -> Option<u64> {
        let bits = function.bits(self.source)?;
        let sign = |wanted| if wanted { float::sign_bit(function[self.source].ty) } else { 0 };
        Some(bits & !sign(self.absolute) ^ sign(self.negated))
    }

    pub fn reads_same_as(&self, other: &Operand) -> bool {
        (self.source, self.lane) == (other.source, other.lane)
    }
}

/// Whether a trace can pass through the instruction, and so leave it unused.
pub fn is_transparent(function: &Function, value: Value) -> bool {
    matches!(function[value].op, Op::FAbs | Op::InsertElement | Op::Shuffle)
        || negation_of(function, value).is_some()
}

/// The x of -x, however that is spelt.
#[inline(never)]
pub fn negation_of(function: &Function, value: Value) -> Option<Value> {
    let node = &function[value];
    let is_zero = |it: f64| it == 0.0 && (it.is_sign_negative() || node.flags.contains(Flags::NSZ));
    match (node.op, function.operands(value)) {
        (Op::FNeg, &[x]) => Some(x),
        (Op::FSub, &[zero, x]) if function.float(zero).is_some_and(is_zero) => Some(x),
        (Op::FMul, &[x, factor]) if function.float(factor) == Some(-1.0) => Some(x),
        (Op::FMul, &[factor, x]) if function.float(factor) == Some(-1.0) => Some(x),
        _ => None,
    }
}

/// Where the instruction or constant vector takes this lane from.
fn lane_source(function: &Function, value: Value, lane: usize) -> Option<(Value, usize)> {
    match (function[value].op, function.operands(value)) {
        (Op::Vector, lanes) => Some((*lanes.get(lane)?, 0)),
        (Op::InsertElement, &[vector, scalar, index]) => {
            Some(if function.bits(index)? == lane as u64 { (scalar, 0) } else { (vector, lane) })
        }
        (Op::Shuffle, &[first, second, mask]) => {
            let index = lane_source(function, mask, lane).map_or(mask, |(index, _)| index);
            let index = usize::try_from(function.bits(index)?).ok()?;
            let lanes = function[first].ty.lanes();
            match index.checked_sub(lanes) {
                None => Some((first, index)),
                Some(index) => (index < lanes).then_some((second, index)),
            }
        }
        _ => None,
    }
}
