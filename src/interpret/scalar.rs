//! What each operation means, on the bits of one lane. Poison is taken as zero.

use super::model::{Model, decode, encode, half_toward_zero, sticky_sum};
use crate::ir::{Op, Predicate, Type, float};
use core::{cmp::Ordering, f64::consts::PI};

/// An operation on scalars.
#[derive(Clone, Copy)]
pub struct Scalar {
    pub op: Op,
    /// For a divide, 1 if it is marked `afn`.
    pub imm: u8,
    /// The `T` of its signature.
    pub ty: Type,
    pub result: Type,
}

pub enum Refusal {
    /// The program's fault: undefined behaviour.
    DividesBadly,
    /// Ours.
    NoMeaning,
}

pub fn signed(bits: u64, ty: Type) -> i64 {
    let spare = 64 - ty.width();
    (bits << spare) as i64 >> spare
}

/// Skips a NaN, and puts -0 below +0.
fn min(a: f64, b: f64) -> f64 {
    if b.is_nan() || a < b || a == b && a.is_sign_negative() { a } else { b }
}

fn max(a: f64, b: f64) -> f64 {
    -min(-a, -b)
}

impl Scalar {
    pub fn has_meaning(self) -> bool {
        !matches!(self.apply([1; 3], Model::default()), Err(Refusal::NoMeaning))
    }

    /// Inlined with a constant operation, this folds to that operation alone.
    #[inline(always)]
    pub fn apply(self, operands: [u64; 3], model: Model) -> Result<u64, Refusal> {
        let bits = self.by_definition(operands, model)?;
        let may_spoil = self.ty.is_float() && model.mishandles_specials(self.op);
        Ok(if may_spoil { self.spoiled(bits, operands, model) } else { bits })
    }

    /// What a device that assumes no NaN, infinity or -0 may give in place of `bits`.
    #[inline(never)]
    fn spoiled(self, bits: u64, operands: [u64; 3], model: Model) -> u64 {
        let Scalar { op, ty, result, .. } = self;
        let slots = op.signature().map_or(&[][..], |signature| signature.operands);
        let floats = || {
            let typed = operands
                .iter()
                .zip(slots)
                .filter_map(|(&bits, slot)| Some((bits, slot.resolve(ty)?)));
            typed.filter(|it| it.1.is_float()).map(|(bits, ty)| decode(bits, ty))
        };
        // Whatever it assumes, a finite number is not infinite.
        let is_plain_test =
            op == Op::FCmp && floats().any(f64::is_finite) && !floats().any(f64::is_nan);
        if floats().any(|x| !x.is_finite()) && !is_plain_test {
            // A NaN shows wherever it goes. So does a wrong answer that is the same on no two devices.
            return match result.is_float() {
                true if model.direction(1.0) > 0.0 => encode(f64::NAN, result),
                true => encode(1.0, result),
                false => bits ^ u64::from(model.direction(1.0) > 0.0),
            };
        }
        let is_zero = result.is_float() && decode(bits, result) == 0.0;
        let meets_negative_zero = floats().any(|x| x == 0.0 && x.is_sign_negative());
        if is_zero && meets_negative_zero && model.direction(1.0) > 0.0 {
            bits ^ float::sign_bit(result)
        } else {
            bits
        }
    }

    #[inline(always)]
    fn by_definition(self, operands: [u64; 3], model: Model) -> Result<u64, Refusal> {
        let (Scalar { op, ty, .. }, [a, b, c]) = (self, operands);
        let (x, y) = (|| model.read(a, ty), || model.read(b, ty));
        Ok(match op {
            Op::Freeze | Op::Bitcast | Op::ZExt => a,
            // Without a branch, which random inputs would defeat. So too for comparisons.
            Op::Select => c ^ (b ^ c) & a.wrapping_neg(),
            Op::And => a & b,
            Op::Or => a | b,
            Op::Xor => a ^ b,
            Op::Add => a.wrapping_add(b) & ty.mask(),
            Op::Sub => a.wrapping_sub(b) & ty.mask(),
            Op::FAdd => model.add(x(), y(), ty),
            Op::FSub => model.add(x(), -y(), ty),
            Op::FMul => model.multiply(x(), y(), ty),
            // It may be fused or not, and a rule must not count on the better of the two.
            Op::FMulAdd => {
                model.add(decode(model.multiply(x(), y(), ty), ty), model.read(c, ty), ty)
            }
            Op::FDiv => model.divide(x(), y(), ty, self.imm == 1),
            Op::FAbs => a & !float::sign_bit(ty),
            Op::FNeg => a ^ float::sign_bit(ty),
            Op::CopySign => a ^ (a ^ b) & float::sign_bit(ty),
            // A predicate is a set of four outcomes: equal, greater, less, unordered.
            Op::FCmp => {
                let (x, y) = (x(), y());
                let outcome = 3 - 2 * u8::from(x >= y) - u8::from(x <= y);
                u64::from(self.imm >> outcome & 1)
            }
            Op::ICmp => {
                // For each predicate, the set of less, equal and greater.
                static HOLDS: [u8; 10] = [2, 5, 4, 6, 1, 3, 4, 6, 1, 3];
                let bias = float::sign_bit(ty) * u64::from(self.imm >= Predicate::Sgt as u8);
                let outcome = u8::from(a ^ bias >= b ^ bias) + u8::from(a ^ bias > b ^ bias);
                (HOLDS[usize::from(self.imm.saturating_sub(Predicate::Eq as u8))] >> outcome & 1)
                    .into()
            }
            _ if ty.is_float() => return self.on_floats(operands, model),
            _ => self.on_integers(operands, model)? & self.result.mask(),
        })
    }

    #[inline(never)]
    fn on_floats(self, [a, b, c]: [u64; 3], model: Model) -> Result<u64, Refusal> {
        let Scalar { op, ty, result, .. } = self;
        let [x, y, z] = [model.read(a, ty), model.read(b, ty), model.read(c, ty)];
        let add = |x, y| decode(model.add(x, y, ty), ty);
        let times = |x, y| decode(model.multiply(x, y, ty), ty);
        let constant = |value: f64| decode(encode(value, ty), ty);
        let value = match op {
            Op::IsNan => return Ok(x.is_nan().into()),
            Op::IsNotNan => return Ok((!x.is_nan()).into()),
            Op::IsInf => return Ok(x.is_infinite().into()),
            Op::IsFinite => return Ok(x.is_finite().into()),
            Op::IsNormal => return Ok(matches!(class(a, ty), 3 | 8).into()),
            Op::Frexp if self.imm == 1 => return Ok(libm::frexp(decode(a, ty)).1 as u32 as u64),
            Op::Frexp => libm::frexp(decode(a, ty)).0,
            Op::FPToUISat => return Ok((x as u64).min(result.mask())),
            Op::FPToSISat => return Ok(saturated(x, result)),
            // Out of range, these may give any integer.
            Op::LRound | Op::LLRound => return Ok(saturated(libm::round(x), result)),
            Op::LRint | Op::LLRint => return Ok(saturated(libm::rint(x), result)),
            Op::ILogb if x.is_nan() && self.imm == 1 => return Ok(i32::MIN as u32 as u64),
            Op::ILogb => return Ok(saturated(if x.is_nan() { f64::MAX } else { logb(x) }, result)),
            Op::Logb => logb(x),
            Op::NextAfter => return Ok(model.flush(next_after(x, y, ty), ty)),
            Op::FPTruncRound => return Ok(rounded_by(self.imm, x, result)),
            Op::Rcp => return Ok(model.divide(1.0, x, ty, false)),
            Op::IsFPClass => return Ok(b >> class(a, ty) & 1),
            Op::Sign => return Ok((i64::from(x > 0.0) - i64::from(x < 0.0)) as u32 as u64),
            Op::FPToSI => return Ok(x as i64 as u64 & result.mask()),
            Op::FPToUI => return Ok(x as u64 & result.mask()),
            Op::FPTrunc | Op::FPExt => return Ok(model.write(x, result)),
            Op::LegacyF32ToF16 => return Ok(half_toward_zero(x)),
            Op::ToHalf | Op::ToHalfBits if model.limits.truncates_to_half => {
                return Ok(half_toward_zero(x));
            }
            Op::ToHalf | Op::ToHalfBits => return Ok(model.write(x, Type::F16)),
            Op::FromHalf | Op::FromHalfBits => model.read(a, Type::F16),
            Op::Canonicalize => x,
            Op::FSign if x == 0.0 || x.is_nan() => x,
            Op::Signum if x.is_nan() => 0.0,
            Op::Signum if x == 0.0 => x,
            Op::FSign | Op::Signum => 1f64.copysign(x),
            Op::Fdim if x <= y => 0.0,
            Op::Fdim => add(x, -y),
            Op::FRem => libm::fmod(x, y),
            Op::Remainder => libm::remainder(x, y),
            Op::FMod => match libm::fmod(x, y) {
                0.0 => 0f64.copysign(y),
                rest if (rest < 0.0) != (y < 0.0) => rest + y,
                rest => rest,
            },
            Op::Minimum | Op::Maximum if x.is_nan() || y.is_nan() => f64::NAN,
            Op::MinNum | Op::Minimum | Op::MinimumNum => min(x, y),
            Op::MaxNum | Op::Maximum | Op::MaximumNum => max(x, y),
            Op::FMin3 => min(min(x, y), z),
            Op::FMax3 => max(max(x, y), z),
            Op::FMed3 if x.is_nan() || y.is_nan() || z.is_nan() => min(min(x, y), z),
            // The hardware drops the first operand that equals the greatest, and -0 equals +0.
            Op::FMed3 if x >= y && x >= z => max(y, z),
            Op::FMed3 => max(x, if y >= z { z } else { y }),
            Op::FMid3 => max(min(x, y), min(max(x, y), z)),
            Op::QuantizeToHalf if x.abs() < float::power_of_two(-14) => 0f64.copysign(x),
            Op::QuantizeToHalf => decode(encode(x, Type::F16), Type::F16),
            Op::RoundToHalf => decode(encode(x, Type::F16), Type::F16),
            Op::EncodeHalf => return Ok(encode(x, Type::F16) | a >> 16 & 0x8000),
            Op::NClamp => min(max(x, y), z),
            Op::Saturate => min(max(x, 0.0), 1.0),
            Op::Floor => libm::floor(x),
            Op::Ceil => libm::ceil(x),
            Op::FTrunc => libm::trunc(x),
            Op::Round => libm::round(x),
            Op::RoundEven | Op::Rint | Op::NearbyInt => libm::rint(x),
            Op::Modf if self.imm == 1 => libm::trunc(x),
            Op::FractAndFloor if self.imm == 1 => libm::floor(x),
            Op::Modf | Op::FractAndFloor if x == 0.0 || x.is_infinite() => 0f64.copysign(x),
            Op::Modf => (x - libm::trunc(x)).copysign(x),
            Op::Frac | Op::FractAndFloor => match add(x, -libm::floor(x)) {
                1.0 => return Ok(encode(1.0, ty) - 1),
                fraction => fraction,
            },
            Op::Fma if ty == Type::F64 => libm::fma(x, y, z),
            Op::Fma => sticky_sum(x * y, z),
            Op::Ldexp => libm::scalbn(x, (b as i64).clamp(-5000, 5000) as i32),
            Op::Lerp => add(x, times(z, add(y, -x))),
            Op::Step => f64::from(1 - u8::from(y < x)),
            Op::Smoothstep if add(y, -x) == 0.0 => f64::from(1 - u8::from(z < x)),
            Op::Smoothstep => {
                let t = decode(model.divide(add(z, -x), add(y, -x), ty, false), ty);
                let t = min(max(t, 0.0), 1.0);
                times(times(t, t), add(3.0, -2.0 * t))
            }
            Op::Radians => times(x, constant(PI / 180.0)),
            Op::Degrees => times(x, constant(180.0 / PI)),
            _ => {
                let op = match op {
                    Op::Sincos => [Op::Sin, Op::Cos][usize::from(self.imm)],
                    Op::Sincospi => [Op::Sinpi, Op::Cospi][usize::from(self.imm)],
                    _ => op,
                };
                let y = if op == Op::Powi { b as i64 as f64 } else { y };
                return model.built_in(op, x, y, ty).ok_or(Refusal::NoMeaning);
            }
        };
        Ok(model.write(value, ty))
    }

    #[inline(never)]
    fn on_integers(self, [a, b, c]: [u64; 3], model: Model) -> Result<u64, Refusal> {
        let Scalar { op, ty, result, .. } = self;
        let ([s, t, u], width) = ([signed(a, ty), signed(b, ty), signed(c, ty)], ty.width());
        let (most, spare) = ((ty.mask() >> 1) as i64, 64 - width);
        let or_none = |bits: u64, count: u32| if bits == 0 { u64::MAX } else { count.into() };
        // `imm` picks the field of a pair: the result, or whether it is outside the type's range.
        let flagged = |exact: i128, least: i64| match self.imm {
            0 => exact as u64,
            _ => ((exact - i128::from(least)) >> width != 0).into(),
        };
        let funnel = |shift: u64| (u128::from(a) << width | u128::from(b)) >> shift;
        Ok(match op {
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem | Op::SMod if b == 0 => {
                return Err(Refusal::DividesBadly);
            }
            Op::SDiv | Op::SRem | Op::SMod if s == !most && t == -1 && width > 1 => {
                return Err(Refusal::DividesBadly);
            }
            // That of an i64 wraps its count instead, as in WGSL and in words.
            Op::Shl | Op::LShr | Op::AShr if b >= width.into() && width < 64 => 0,
            Op::Mul => a.wrapping_mul(b),
            Op::UDiv => a / b,
            Op::URem => a % b,
            Op::SDiv => (s / t) as u64,
            Op::SRem => (s % t) as u64,
            Op::SMod => ((i128::from(s % t) + i128::from(t)) % i128::from(t)) as u64,
            Op::Shl => a << (b % 64),
            Op::LShr => a >> (b % 64),
            Op::AShr => (s >> (b % 64)) as u64,
            Op::Trunc => a,
            Op::SExt => s as u64,
            Op::UIToFP => from_integer(a, 1.0, result, model),
            Op::SIToFP => {
                from_integer(s.unsigned_abs(), if s < 0 { -1.0 } else { 1.0 }, result, model)
            }
            Op::Abs => s.unsigned_abs(),
            Op::Sign => s.signum() as u64,
            Op::SMin => s.min(t) as u64,
            Op::SMax => s.max(t) as u64,
            Op::UMin => a.min(b),
            Op::UMax => a.max(b),
            Op::SMin3 => s.min(t).min(u) as u64,
            Op::SMax3 => s.max(t).max(u) as u64,
            Op::UMin3 => a.min(b).min(c),
            Op::UMax3 => a.max(b).max(c),
            Op::SMid3 => u.clamp(s.min(t), s.max(t)) as u64,
            Op::UMid3 => c.clamp(a.min(b), a.max(b)),
            Op::SClamp => s.max(t).min(u) as u64,
            Op::UClamp => a.max(b).min(c),
            Op::IMad | Op::UMad => a.wrapping_mul(b).wrapping_add(c),
            Op::BitReverse => a.reverse_bits() >> spare,
            Op::BSwap => a.swap_bytes() >> spare,
            Op::CtPop | Op::CountBits => a.count_ones().into(),
            Op::Ctlz => (a.leading_zeros() - spare).into(),
            Op::Cttz => a.trailing_zeros().min(width).into(),
            Op::FirstBitLow => or_none(a, a.trailing_zeros()),
            Op::FirstBitUHigh => or_none(a, a.leading_zeros() - spare),
            Op::FirstBitSHigh => or_none(s.max(!s) as u64, s.max(!s).leading_zeros() - spare),
            Op::FindUMsb => a.checked_ilog2().map_or(u64::MAX, u64::from),
            Op::FindSMsb => s.max(!s).checked_ilog2().map_or(u64::MAX, u64::from),
            Op::FindLsb => or_none(a, a.trailing_zeros()),
            Op::UExtractBits | Op::SExtractBits => {
                let count = c.min(64 - b.min(64)) as u32;
                let top = a.unbounded_shr(b as u32).unbounded_shl(64 - count);
                match op {
                    Op::UExtractBits => top.unbounded_shr(64 - count),
                    _ => (top as i64).unbounded_shr(64 - count) as u64,
                }
            }
            Op::Fshl => funnel(u64::from(width) - c % u64::from(width)) as u64,
            Op::Fshr => funnel(c % u64::from(width)) as u64,
            Op::UAddSat => a.saturating_add(b).min(ty.mask()),
            Op::USubSat => a.saturating_sub(b),
            Op::SAddSat => s.saturating_add(t).clamp(!most, most) as u64,
            Op::SSubSat => s.saturating_sub(t).clamp(!most, most) as u64,
            Op::UCmp => a.cmp(&b) as u64,
            Op::SCmp => s.cmp(&t) as u64,
            Op::UShlSat => (u128::from(a) << b.min(64)).min(ty.mask().into()) as u64,
            Op::SShlSat => (i128::from(s) << b.min(64)).clamp((!most).into(), most.into()) as u64,
            Op::UMul => (a * b) >> (32 - 32 * self.imm),
            Op::IMul => (s * t) as u64 >> (32 - 32 * self.imm),
            Op::UAddOverflow => flagged(i128::from(a) + i128::from(b), 0),
            Op::USubOverflow => flagged(i128::from(a) - i128::from(b), 0),
            Op::UMulOverflow => flagged(i128::from(a).wrapping_mul(b.into()), 0),
            Op::SAddOverflow => flagged(i128::from(s) + i128::from(t), !most),
            Op::SSubOverflow => flagged(i128::from(s) - i128::from(t), !most),
            Op::SMulOverflow => flagged(i128::from(s) * i128::from(t), !most),
            Op::Dot4AddI8 | Op::Dot4AddU8 => (0..4).fold(a, |sum, lane| {
                let byte = |word: u64| match (word >> (8 * lane)) as u8 {
                    byte if op == Op::Dot4AddI8 => byte as i8 as u64,
                    byte => byte.into(),
                };
                sum.wrapping_add(byte(b).wrapping_mul(byte(c)))
            }),
            Op::LegacyF16ToF32 | Op::DecodeHalf => {
                model.write(decode(a & 0xFFFF, Type::F16), Type::F32)
            }
            Op::MakeDouble => a | b << 32,
            _ => return Err(Refusal::NoMeaning),
        })
    }
}

/// Toward zero, and into the range of the signed integer `ty`. A NaN gives 0.
fn saturated(x: f64, ty: Type) -> u64 {
    let most = (ty.mask() >> 1) as i64;
    (x as i64).clamp(!most, most) as u64 & ty.mask()
}

fn logb(x: f64) -> f64 {
    match x.abs() {
        0.0 => f64::NEG_INFINITY,
        size if size.is_finite() => (libm::frexp(size).1 - 1).into(),
        size => size,
    }
}

fn next_after(x: f64, toward: f64, ty: Type) -> u64 {
    match x.partial_cmp(&toward) {
        None => encode(f64::NAN, ty),
        Some(Ordering::Equal) => encode(toward, ty),
        _ if x == 0.0 => encode(0f64.copysign(toward), ty) + 1,
        Some(order) if order.is_lt() == (x > 0.0) => encode(x, ty) + 1,
        _ => encode(x, ty) - 1,
    }
}

/// To a whole number of the type's last places, by a mode of `ROUNDING_MODES`.
fn rounded_by(mode: u8, x: f64, ty: Type) -> u64 {
    let by = [libm::rint, libm::trunc, libm::ceil, libm::floor, libm::round][usize::from(mode)];
    let place =
        libm::frexp(x).1.max(2 - float::exponent_bias(ty)) - 1 - float::fraction_bits(ty) as i32;
    let bits = encode(libm::scalbn(by(libm::scalbn(x, -place)), place), ty);
    let goes_in = mode == 1 || mode == if x > 0.0 { 3 } else { 2 };
    bits - u64::from(goes_in && x.is_finite() && decode(bits, ty).is_infinite())
}

/// In one rounding.
fn from_integer(size: u64, sign: f64, ty: Type, model: Model) -> u64 {
    let [high, low] = [size & !0xFFFF_FFFF, size & 0xFFFF_FFFF].map(|part| sign * part as f64);
    if ty == Type::F64 { model.add(high, low, ty) } else { model.write(sticky_sum(high, low), ty) }
}

/// The bit of `llvm.is.fpclass`'s mask that this float falls under.
fn class(bits: u64, ty: Type) -> u64 {
    let (size, normal) = (bits & !float::sign_bit(ty), 1 << float::fraction_bits(ty));
    let rank =
        [1, normal, float::infinity(ty)].iter().filter(|&&start| size >= start).count() as u64;
    match size.checked_sub(float::infinity(ty) + 1) {
        Some(_) => u64::from(size & normal >> 1 != 0),
        None if size == bits => 6 + rank,
        None => 5 - rank,
    }
}
