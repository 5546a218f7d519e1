//! What a rule is held to: on which inputs, and how closely.

use super::error::{Error, Mismatch};
use crate::interpret::math::has_truth;
use crate::interpret::model::last_place;
use crate::ir::{Flags, Kinds, Op, Type, float};
use crate::options::Accuracy;
use crate::pass::sample::Sample;
use crate::rules::{self, Bound, Rule};
use crate::target::Profile;

pub struct Promise {
    /// With correctly rounded primitives.
    pub bound: Bound,
    /// With the target's primitives at their worst.
    pub worst_case: Bound,
    pub is_fast: bool,
    op: Op,
    /// An operand just out of the domain counts as its edge.
    pub forgives: bool,
    /// Its rounding errors say how far out that is.
    pub rounding_type: Type,
    /// The cases that flags or the mode rule out.
    assumed: Flags,
    /// Nothing is promised beyond zeros and normal numbers.
    needs_normal: bool,
    /// A result that is within its bound of the subnormal range may be flushed.
    pub may_flush_early: bool,
    /// Whether a target that flushes subnormals may do so here.
    pub may_flush: bool,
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
    /// A fold has no rule, and is exact.
    pub fn new(sample: &Sample, rule: Option<&Rule>, ty: Type, profile: &Profile) -> Promise {
        let (op, legality) = (sample.op, &profile.legality);
        let is_upstream =
            profile.accuracy == Accuracy::Upstream && !legality.emulates(op, ty, sample.result);
        let is_fast =
            profile.accuracy == Accuracy::Fast || !is_upstream && sample.flags.contains(Flags::AFN);
        let at_worst =
            |rule: Option<&Rule>| rule.map_or(Bound::Exact, |it| it.worst_case(ty, legality));
        // Upstream promises nothing, so it is held to what `precise` does.
        let precise =
            || at_worst(rules::RuleSet::COMMON.find(op, ty, Accuracy::Precise, true, false));
        let (bound, worst_case) = match (rule.map_or(Bound::Exact, |it| it.bound), op) {
            (_, Op::Atan2 | Op::Tanh) if is_upstream => (Bound::Ulp(2), precise()),
            _ if is_upstream && has_truth(op) => (Bound::Ulp(4), precise()),
            (Bound::Stated(_), Op::Normalize) => (Bound::Formula, precise()),
            (Bound::Stated(_), _) => (Bound::Exact, Bound::Exact),
            (Bound::ExactIfNormal, Op::FMod) if !legality.has_bits => {
                (Bound::ExactIfModerate, at_worst(rule))
            }
            (own, _) => (own, at_worst(rule)),
        };
        let worst_case = if legality.limits.is_exact() { bound } else { worst_case };
        let takes_any_float =
            matches!(op, Op::IsNan | Op::IsNotNan | Op::IsInf) || op.is_emulation();
        // The device's own conversion still makes and reads a half.
        let has_half = [sample.operands.first().map_or(ty, |it| it.0), sample.result]
            .iter()
            .any(|it| it.element() == Type::F16);
        let is_soft = legality.emulates(op, ty, sample.result) && !has_half;
        let needs_normal = legality.reassociates && !takes_any_float && !is_soft
            || matches!(bound, Bound::ExactIfNormal | Bound::NearIfNormal | Bound::CloseIfNormal);
        let mut assumed = if is_fast || needs_normal { Flags::FAST } else { sample.flags };
        if !(ty.is_float() || sample.result.is_float()) || takes_any_float {
            assumed = Flags::empty();
        }
        // Which NaN goes into the word is not specified.
        assumed.set(Flags::NNAN, op == Op::PackHalf || assumed.contains(Flags::NNAN));
        let is_by_bits =
            matches!(op, Op::FRem | Op::CopySign | Op::IsFPClass | Op::ToHalf | Op::ToHalfBits);
        // Its exact result needs no arithmetic on a float that the target may flush.
        let keeps_subnormals =
            is_by_bits && bound == Bound::Exact && legality.limits.flushes == Kinds::F32;
        Promise {
            bound,
            worst_case,
            is_fast,
            op,
            forgives: legality.serves_shader && rule.is_some_and(|it| it.is_guard),
            rounding_type: legality.rounding_type(ty),
            assumed,
            needs_normal,
            may_flush_early: is_fast
                || !legality.limits.rounds_to_nearest
                || sample.op == Op::Direction,
            may_flush: !keeps_subnormals && !is_soft,
        }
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

    #[inline]
    pub fn is_poison(&self, [value, second]: [f64; 2], result: Type) -> bool {
        let past = |bits: u32| float::power_of_two(bits as i32);
        let is_extreme = |it: f64| it != 0.0 && !(1.0 / past(62)..=past(62)).contains(&it.abs());
        match self.op {
            _ if self.bound == Bound::ExactIfModerate => is_extreme(value) || is_extreme(second),
            // The second operand says whether it is defined for 0.
            Op::Ctlz | Op::Cttz => value == 0.0 && second != 0.0,
            Op::UShlSat | Op::SShlSat => result == Type::I64 && !(0.0..64.0).contains(&second),
            Op::FPToUI => !(value > -1.0 && value < past(result.width())),
            Op::FPToSI => {
                !(-past(result.width() - 1)..past(result.width() - 1)).contains(&libm::trunc(value))
            }
            _ => false,
        }
    }

    #[inline]
    pub fn minds_zero_signs(&self) -> bool {
        !self.assumed.contains(Flags::NSZ)
    }

    /// Whether the worst case's bound says anything of these operands.
    pub fn reaches(&self, [first, second]: [f64; 2]) -> bool {
        let last = if matches!(self.op, Op::Atan2 | Op::Pow) { second } else { first };
        match self.worst_case {
            Bound::Hardware { reach, .. } => last.abs() <= reach || last.is_nan(),
            Bound::Angle { .. } => rules::is_reduced_fully(first),
            _ => true,
        }
    }
}

impl Bound {
    /// The size in whose last places an error is counted, if the result's are smaller; or zero.
    #[inline]
    pub(super) fn size_at(self, x: f64) -> f64 {
        match self {
            Bound::Angle { .. } => 1.0,
            Bound::Reflected { .. } if x < 0.0 && (2.0 * x).is_finite() => -2.0 * x,
            _ => 0.0,
        }
    }

    /// `operands` and `actual` are values, for the one bound that is not an error's size.
    #[inline]
    pub(super) fn is_met(self, error: Error, ty: Type, operands: [f64; 2], actual: f64) -> bool {
        let ulp = |wide: u32, half: u32| {
            error.ulp <= f64::from(if ty == Type::F16 { half } else { wide })
        };
        let relative = |millionths: u32, half: u32| match ty {
            Type::F16 => ulp(half, half),
            _ => error.relative <= f64::from(millionths) * 1e-6,
        };
        match self {
            _ if matches!(error.mismatch, Mismatch::Nan | Mismatch::ZeroSign) => false,
            Bound::Exact | Bound::ExactIfNormal | Bound::ExactIfModerate | Bound::Stated(_) => {
                error.is_none()
            }
            Bound::Ulp(most) => ulp(most, most),
            Bound::Coarse { ulp: most, half } => ulp(most, half),
            Bound::Relative { millionths, half } => relative(millionths, half),
            Bound::Hardware { millionths, half, absolute, .. } => {
                Bound::Relative { millionths, half }.is_met(
                    error.beyond(absolute),
                    ty,
                    operands,
                    actual,
                )
            }
            Bound::Reflected { ulp, millionths } => {
                let size = self.size_at(operands[0]);
                let is_finite = error.mismatch == Mismatch::None;
                let relative = error.relative.min(error.absolute / size);
                let beside = Error { relative, ..error.beside(size, ty) };
                let plain = match millionths {
                    0 => Bound::Ulp(ulp),
                    _ => Bound::Relative { millionths, half: ulp },
                };
                plain.is_met(if is_finite { beside } else { error }, ty, operands, actual)
            }
            Bound::EitherNeighbour | Bound::BuiltIn | Bound::NearIfNormal => ulp(1, 1),
            Bound::Angle { millionths, half, places } => {
                let angle = operands[0].abs();
                let base = f64::from(if ty == Type::F16 { half } else { millionths }) * 1e-6;
                let places = if angle > 32768.0 { places } else { 0 };
                error.absolute <= base + f64::from(places) * last_place(angle, ty)
            }
            Bound::CloseIfNormal => relative(1000, 2),
            // A step may be lowered in turn, and round twice.
            Bound::Formula => ulp(4, 4),
            Bound::InRange | Bound::InFlooredRange => {
                let is_small_whole = |x: &f64| x.abs() <= 1048576.0 && libm::trunc(*x) == *x;
                let [a, b] = operands;
                let side = if self == Bound::InRange { a } else { b };
                let is_in_range =
                    actual.abs() <= b.abs() && (actual == 0.0 || (actual < 0.0) == (side < 0.0));
                // A half lacks some whole numbers from 2048 up, and the device rounds to it.
                let is_rounded = ty == Type::F16 && side != a && actual.abs() >= 2048.0;
                let is_exact = error.ulp == 0.0 || is_rounded && error.ulp <= 1.0;
                if operands.iter().all(is_small_whole) { is_exact } else { is_in_range }
            }
        }
    }
}
