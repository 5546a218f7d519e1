//! The range that a float lies in, worked out from its definition. It holds unless the value is a
//! NaN, whichever way a device rounds, and if it flushes.

use super::{Op, Type, float};
use crate::collections::Dictionary;
use alloc::vec::Vec;

/// Of every lane.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    /// All lanes are equal.
    pub is_splat: bool,
}

/// What a reader shows of a value. It names each value by a number of its own.
pub enum Definition {
    Within(Range),
    /// Each lane is a lane of one of these, converted to the type.
    Gathered(Type, Vec<u32>),
    /// A scalar operand stands for every lane.
    Computed(Op, Type, Vec<u32>),
}

pub trait Definitions {
    /// It must not show an operation that is lowered, or a second lowering would know less.
    fn definition(&self, value: u32) -> Definition;

    /// For two operands of one operation.
    fn are_equal(&self, first: u32, second: u32) -> bool;

    fn is_scalar(&self, value: u32) -> bool;
}

impl Range {
    pub const ANY: Range = Range::new(f64::NEG_INFINITY, f64::INFINITY);
    pub const NOT_NEGATIVE: Range = Range::new(0.0, f64::INFINITY);
    const UNIT: Range = Range::new(0.0, 1.0);

    pub const fn new(low: f64, high: f64) -> Range {
        Range { low, high, is_splat: false }
    }

    /// `error` is relative.
    pub fn around(value: f64, error: f64) -> Range {
        let range = Range { low: value, high: value, is_splat: error == 0.0 };
        if value.is_finite() { range.widened(error) } else { Range::ANY }
    }

    /// A zero does not count, since its sign is not known.
    pub fn only_number(self) -> Option<f64> {
        Some(self.low).filter(|&it| it == self.high && it != 0.0 && it.is_finite())
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        self.low >= low && self.high <= high
    }

    fn widened(self, error: f64) -> Range {
        let low = self.low * (1.0 - error.copysign(self.low));
        Range { low, high: self.high * (1.0 + error.copysign(self.high)), ..self }
    }

    fn negated(self) -> Range {
        Range { low: -self.high, high: -self.low, ..self }
    }

    /// Outward, to numbers that the type holds.
    fn rounded(self, ty: Type) -> Range {
        Range { low: round_down(self.low, ty), high: -round_down(-self.high, ty), ..self }
    }

    /// For a function that rises or falls with each operand.
    fn by_corners(self, other: Range, function: fn(f64, f64) -> f64) -> Range {
        let corners =
            [self.low, self.high].map(|x| [other.low, other.high].map(|y| function(x, y)));
        let corners = corners.as_flattened().iter().copied();
        // These skip a NaN, as from zero times an endless side.
        let ends = [f64::min, f64::max].map(|pick| corners.clone().fold(f64::NAN, pick));
        if ends[0].is_nan() { Range::ANY } else { Range::new(ends[0], ends[1]) }
    }

    fn min(self, other: Range) -> Range {
        self.by_corners(other, f64::min)
    }

    fn max(self, other: Range) -> Range {
        self.by_corners(other, f64::max)
    }

    fn abs(self) -> Range {
        self.max(self.negated()).max(Range::new(0.0, 0.0))
    }

    fn times(self, other: Range) -> Range {
        self.by_corners(other, |x, y| x * y)
    }

    /// `is_square` tells that the first two operands are equal.
    fn of(op: Op, ty: Type, [x, y, z]: [Range; 3], is_square: bool) -> Range {
        let four_ulp = float::power_of_two(2 - float::fraction_bits(ty) as i32);
        match op {
            Op::FNeg => x.negated(),
            Op::FAbs => x.abs(),
            Op::MinNum => x.min(y),
            Op::MaxNum => x.max(y),
            Op::FMin3 => x.min(y).min(z),
            Op::FMax3 => x.max(y).max(z),
            Op::FMid3 => x.min(y).max(x.max(y).min(z)),
            // With the bounds out of order, a driver may give the median.
            Op::NClamp if y.high <= z.low => x.max(y).min(z),
            Op::Floor | Op::Ceil | Op::FTrunc | Op::Round | Op::RoundEven => {
                Range::new(libm::floor(x.low), libm::ceil(x.high))
            }
            Op::FAdd => x.by_corners(y, |x, y| x + y),
            Op::FSub => x.by_corners(y, |x, y| x - y),
            Op::FMul if is_square => x.abs().times(x.abs()),
            Op::FMul => x.times(y),
            Op::FDiv if y.low > 0.0 || y.high < 0.0 => {
                x.by_corners(y, |x, y| x / y).widened(four_ulp)
            }
            Op::FDot if is_square || x.low >= 0.0 && y.low >= 0.0 => Range::NOT_NEGATIVE,
            Op::Lerp if x.low >= 0.0 && y.low >= 0.0 && z.is_within(0.0, 1.0) => {
                Range::NOT_NEGATIVE
            }
            // Only then is it sure not to be lowered.
            Op::Sqrt if x.low >= 0.0 => Range::NOT_NEGATIVE,
            _ => Range::ANY,
        }
    }
}

impl Definition {
    /// Drops the operands where the range does not depend on them.
    fn simplified(self) -> Definition {
        use Op::*;
        Definition::Within(match self {
            Definition::Computed(Saturate | Frac | Step, ..) => Range::UNIT,
            Definition::Computed(Length | Exp | Exp2 | Rsqrt | UIToFP, ..) => Range::NOT_NEGATIVE,
            Definition::Computed(op, ..) if op.is_transcendental() => Range::ANY,
            _ => return self,
        })
    }

    fn operands(&self) -> &[u32] {
        match self {
            Definition::Within(_) => &[],
            Definition::Gathered(_, values) | Definition::Computed(_, _, values) => values,
        }
    }
}

/// A subnormal may be flushed, and an overflow may stop at the largest number.
fn round_down(value: f64, ty: Type) -> f64 {
    let nearest = float::to_bits(value, ty);
    let below = match float::from_bits(nearest, ty) {
        near if near <= value => nearest,
        _ if value > 0.0 => nearest - 1,
        _ => nearest + 1,
    };
    if below <= float::largest_subnormal(ty) { 0.0 } else { float::from_bits(below, ty) }
}

/// Works out each value's range once.
#[derive(Default)]
pub struct Ranges {
    known: Dictionary<Range>,
}

impl Ranges {
    /// Those of an operation's first three operands, once they are converted to `ty`.
    pub fn of_operands(
        &mut self,
        source: &dyn Definitions,
        ty: Type,
        values: &[u32],
    ) -> [Range; 3] {
        // Each value is here twice: to be looked up, and then with its definition. A chain may be
        // too long to recurse along.
        let mut pending: Vec<(u32, Option<Definition>)> =
            values.iter().map(|&value| (value, None)).collect();
        while let Some((value, definition)) = pending.pop() {
            if let Some(definition) = definition {
                let mut range = self.of_definition(source, definition);
                range.is_splat |= source.is_scalar(value);
                *self.known.entry(u64::from(value), || range) = range;
            } else if self.known.get(u64::from(value)).is_none() {
                // This is what a loop's variable learns of itself.
                self.known.entry(u64::from(value), || Range::ANY);
                let (definition, at) = (source.definition(value).simplified(), pending.len());
                pending.extend(definition.operands().iter().map(|&operand| (operand, None)));
                pending.insert(at, (value, Some(definition)));
            }
        }
        self.converted(ty, values)
    }

    fn get(&self, value: u32) -> Range {
        self.known.get(u64::from(value)).copied().unwrap_or(Range::ANY)
    }

    fn converted(&self, ty: Type, values: &[u32]) -> [Range; 3] {
        let unused = Range { is_splat: true, ..Range::ANY };
        core::array::from_fn(|at| values.get(at).map_or(unused, |&it| self.get(it).rounded(ty)))
    }

    fn of_definition(&self, source: &dyn Definitions, definition: Definition) -> Range {
        match definition {
            Definition::Within(range) => range,
            Definition::Gathered(ty, parts) => {
                let mut all = Range { low: f64::INFINITY, high: f64::NEG_INFINITY, is_splat: true };
                for &part in &parts {
                    let Range { low, high, is_splat } = self.get(part);
                    (all.low, all.high) = (all.low.min(low), all.high.max(high));
                    all.is_splat &= is_splat && part == parts[0];
                }
                if parts.is_empty() { Range::ANY } else { all.rounded(ty) }
            }
            Definition::Computed(op, ty, values) => {
                let operands = self.converted(ty, &values);
                let is_square = matches!((op, &values[..]), (Op::FMul | Op::FDot, &[first, second])
                    if source.are_equal(first, second));
                let is_splat = op.is_lanewise() && operands.iter().all(|it| it.is_splat);
                Range { is_splat, ..Range::of(op, ty, operands, is_square).rounded(ty) }
            }
        }
    }
}
