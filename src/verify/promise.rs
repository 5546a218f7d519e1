//! What a rule is held to: on which inputs, and how closely.

use super::error::{Error, Mismatch};
use crate::interpret::math::has_truth;
use crate::ir::{Flags, Op, Type, float};
use crate::options::Accuracy;
use crate::rules::Bound;
use crate::sample::Sample;
use crate::target::Profile;

pub struct Promise {
    pub bound: Bound,
    op: Op,
    /// The cases that flags or the mode rule out.
    assumed: Flags,
    /// Nothing is promised beyond zeros and normal numbers.
    needs_normal: bool,
}

/// What is known of one input and its true result.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    pub has_nan: bool,
    pub has_infinity: bool,
    pub has_subnormal: bool,
    /// Among the operands.
    pub has_negative_zero: bool,
}

impl Facts {
    #[inline]
    pub fn note(&mut self, bits: u64, ty: Type) {
        let (size, infinity) = match ty {
            Type::F16 => (bits & 0x7FFF, 0x7C00),
            Type::F32 => (bits & 0x7FFF_FFFF, 0x7F80_0000),
            Type::F64 => (bits & !(1 << 63), float::infinity(Type::F64)),
            _ => return,
        };
        self.has_negative_zero |= size == 0 && bits != 0;
        self.has_nan |= size > infinity;
        self.has_infinity |= size == infinity;
        self.has_subnormal |= size != 0 && size & infinity == 0;
    }
}

impl Promise {
    pub fn new(sample: &Sample, own: Bound, profile: &Profile) -> Promise {
        let op = sample.op;
        let is_upstream = profile.accuracy == Accuracy::Upstream;
        let is_fast =
            profile.accuracy == Accuracy::Fast || !is_upstream && sample.flags.contains(Flags::AFN);
        // Upstream promises nothing, so it is held to what `precise` does.
        let bound = match (own, op) {
            (_, Op::Atan2 | Op::Tanh) if is_upstream => Bound::Ulp(2),
            _ if is_upstream && has_truth(op) => Bound::Ulp(4),
            (Bound::Stated(_), Op::Normalize) => Bound::Formula,
            (Bound::Stated(_), _) => Bound::Exact,
            _ => own,
        };
        let needs_normal = profile.legality.reassociates
            || matches!(bound, Bound::ExactIfNormal | Bound::CloseIfNormal);
        let mut assumed = if is_fast || needs_normal { Flags::FAST } else { sample.flags };
        // Which NaN goes into the word is not specified.
        assumed.set(Flags::NNAN, op == Op::PackHalf || assumed.contains(Flags::NNAN));
        Promise { bound, op, assumed, needs_normal }
    }

    /// Whether lowering must leave every bit of the result as it was.
    pub fn is_exact(&self) -> bool {
        self.bound == Bound::Exact && self.minds_zero_signs()
    }

    #[inline]
    pub fn covers(&self, facts: Facts) -> bool {
        !(facts.has_nan && self.assumed.contains(Flags::NNAN)
            || facts.has_infinity && self.assumed.contains(Flags::NINF)
            || facts.has_negative_zero && !self.minds_zero_signs()
            || facts.has_subnormal && self.needs_normal)
    }

    /// A count of zeros says by its second operand whether it is defined for 0.
    #[inline]
    pub fn is_poison(&self, [value, flag]: [f64; 2]) -> bool {
        matches!(self.op, Op::Ctlz | Op::Cttz) && value == 0.0 && flag != 0.0
    }

    #[inline]
    pub fn minds_zero_signs(&self) -> bool {
        !self.assumed.contains(Flags::NSZ)
    }

    /// Whether a target that flushes subnormals may do so here. It may in arithmetic, but these
    /// operations are exact even then.
    pub fn may_flush(&self) -> bool {
        use Op::*;
        !matches!(self.op, FRem | CopySign | IsFPClass | ToHalf | ToHalfBits)
            || self.bound != Bound::Exact
    }

    /// Whether the bound also holds with primitives at their worst.
    pub fn holds_at_worst(&self) -> bool {
        matches!(self.bound, Bound::Exact | Bound::ExactIfNormal | Bound::InRange)
    }

    /// `operands` and `actual` are values, for the one bound that is not an error's size.
    #[inline]
    pub fn is_met(&self, error: Error, ty: Type, operands: [f64; 2], actual: f64) -> bool {
        let ulp = |wide: u32, half: u32| {
            error.ulp <= f64::from(if ty == Type::F16 { half } else { wide })
        };
        let relative = |millionths: u32, half: u32| match ty {
            Type::F16 => ulp(half, half),
            _ => error.relative <= f64::from(millionths) * 1e-6,
        };
        match self.bound {
            _ if matches!(error.mismatch, Mismatch::Nan | Mismatch::ZeroSign) => false,
            Bound::Exact | Bound::ExactIfNormal | Bound::Stated(_) => error.is_none(),
            Bound::Ulp(most) => ulp(most, most),
            Bound::Coarse { ulp: most, half } => ulp(most, half),
            Bound::Relative { millionths, half } => relative(millionths, half),
            Bound::CloseIfNormal => relative(1000, 2),
            // A step may be lowered in turn, and round twice.
            Bound::Formula => ulp(4, 4),
            Bound::InRange => {
                let is_small_whole = |x: &f64| x.abs() <= 1048576.0 && libm::trunc(*x) == *x;
                let [a, b] = operands;
                let is_in_range =
                    actual.abs() <= b.abs() && (actual == 0.0 || (actual < 0.0) == (a < 0.0));
                if operands.iter().all(is_small_whole) { error.ulp == 0.0 } else { is_in_range }
            }
        }
    }
}
