//! Says to a shader's author what goes wrong at a site that is left as it is.

use super::Known;
use crate::ir::{Op, Type};
use crate::target::{Legality, Support};

/// How bad it is, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Rank {
    /// A NaN, which spreads to all that is computed from it.
    Nan = 1,
    WrongValue,
    LostDigits,
    /// Nothing is wrong with the result: it is rewritten for the target's sake, or on request.
    NoFault,
}

/// The words follow the operation's name.
#[derive(Debug)]
pub struct Risk(pub Rank, pub &'static str);

/// What is known of one instruction.
pub struct Case {
    pub op: Op,
    pub ty: Type,
    pub known: Known,
    /// The first two operands, where they are the same constant in all lanes.
    pub constants: [Option<f64>; 2],
}

use Rank::*;

impl Risk {
    pub const RESHAPED: &Risk = &Risk(NoFault, "the target needs it in another form");

    /// Of an instruction that the rule or the pass of this name rewrites.
    #[inline(never)]
    pub fn of(case: &Case, rule: &str, legality: &Legality) -> &'static Risk {
        match (rule, legality.support(case.op, case.ty)) {
            ("min3" | "max3" | "mid3" | "med3", _) => {
                &Risk(NoFault, "it ends a chain that the target does in one instruction")
            }
            ("scalarize", _) => &Risk(NoFault, "the target needs it one lane at a time"),
            ("promote", _) => &Risk(NoFault, "the target lacks an integer of this width"),
            _ if rule.contains(".soft") || legality.split.contains(case.ty.kind()) => {
                &Risk(NoFault, "it takes or gives a type that the target lacks")
            }
            ("dx.op", _) | (_, Support::Native | Support::Carried) => Risk::RESHAPED,
            _ if legality.is_expanded(case.op, case.ty) => &Risk(NoFault, "`expand` names it"),
            // That is `x == x`, which every target has.
            (_, Support::Missing) if case.op != Op::IsNotNan => {
                &Risk(NoFault, "the target lacks it")
            }
            (_, Support::Approximate) => &Risk(NoFault, "the target has only an approximation"),
            _ => fault(case, legality.serves_shader),
        }
    }
}

/// Of the target's own operation.
fn fault(case: &Case, serves_shader: bool) -> &'static Risk {
    use Op::*;
    let is_never_zero = |constant: &Option<f64>| constant.is_some_and(|it| it != 0.0);
    let is_power_of_two = |it: f64| it.is_normal() && it.to_bits() << 12 == 0;
    match case.op {
        Pow | Powi => of_power(case, serves_shader),
        Sqrt => &Risk(Nan, "NaN if the input is negative; lowering mends only a rounding error"),
        Asin | Acos if serves_shader => {
            &Risk(Nan, "NaN if the input is past 1 or -1; lowering mends only a rounding error")
        }
        Tanh if case.known.contains(Known::MAKES_NO_NAN) => {
            &Risk(LostDigits, "loses digits if the input is near zero")
        }
        Acosh if serves_shader && !case.known.contains(Known::MAKES_NO_NAN) => {
            &Risk(Nan, "NaN if the input is below 1; lowering mends only a rounding error")
        }
        Normalize => &Risk(Nan, "NaN if the vector is zero"),
        Tanh => &Risk(Nan, "can be NaN if the input is large, as in tanh(100)"),
        Smoothstep if case.known.contains(Known::EDGES_FALL) => {
            &Risk(WrongValue, "can be wrong, since the first edge is above the second")
        }
        Smoothstep => {
            &Risk(Nan, "can be NaN if the edges are equal, and wrong if they are swapped")
        }
        Atan2 if case.constants.iter().any(is_never_zero) => {
            &Risk(WrongValue, "can be wrong if the other input is zero")
        }
        Atan2 => &Risk(Nan, "can be NaN if both inputs are zero, and wrong if one is"),

        FRem | FMod if case.constants[1].is_some_and(is_power_of_two) => {
            &Risk(WrongValue, "right only if the driver divides by a power of two exactly")
        }
        FRem | FMod => &Risk(
            WrongValue,
            "can be wrong if the dividend is large, or near a multiple of the divisor",
        ),
        SRem | SMod => &Risk(WrongValue, "undefined if an operand is negative"),
        IsNan | IsNotNan => &Risk(WrongValue, "can take a NaN for a number"),
        IsInf => &Risk(WrongValue, "can miss an infinity"),
        IsFinite | IsNormal => &Risk(WrongValue, "can take an infinity or a NaN for a number"),
        IsFPClass => Risk::RESHAPED,
        Asinh => &Risk(WrongValue, "can be far off for a large negative input, as in asinh(-1e4)"),
        Cosh => &Risk(WrongValue, "can be infinite where the result is only close to overflow"),
        Sinh => &Risk(WrongValue, "can be infinite close to overflow, and loses digits near zero"),
        Round => &Risk(WrongValue, "can go either way if the input is halfway"),

        Sin | Cos | Tan => &Risk(LostDigits, "can lose digits if the angle is past pi or -pi"),
        Acosh => &Risk(LostDigits, "loses digits if the input is near 1"),
        Atanh => &Risk(LostDigits, "loses digits if the input is near zero"),
        ToHalf => &Risk(LostDigits, "can round to the farther of two halves"),
        Exp2 => &Risk(LostDigits, "gives zero if the result is subnormal"),
        Log2 => &Risk(LostDigits, "loses digits near 1, and takes a subnormal input for zero"),
        _ => &Risk(LostDigits, "can lose digits, since the target states no bound"),
    }
}

/// A driver computes exp2(y·log2(x)).
fn of_power(case: &Case, serves_shader: bool) -> &'static Risk {
    let [base, exponent] = case.constants;
    let (is_positive, is_negative) = match base {
        Some(base) => (base > 0.0, base < 0.0),
        None => (
            case.known.contains(Known::BASE_POSITIVE),
            !case.known.contains(Known::BASE_NOT_NEGATIVE),
        ),
    };
    let is_fraction = exponent.is_some_and(|it| libm::trunc(it) != it)
        || case.known.contains(Known::EXPONENT_FRACTION);
    match exponent {
        // In C, NaN is the right power of a negative base.
        _ if is_fraction && (is_positive || !serves_shader) => {
            &Risk(LostDigits, "loses digits if the result is very large or very small")
        }
        _ if is_fraction && is_negative => {
            &Risk(Nan, "NaN if the base is negative; lowering mends only a rounding error")
        }
        _ if is_fraction => &Risk(WrongValue, "up to the driver if the base is zero"),
        Some(_) if is_negative => {
            &Risk(Nan, "NaN if the base is negative, though the exponent is whole")
        }
        None if is_negative => {
            &Risk(Nan, "NaN if the base is negative, even where the exponent is whole")
        }
        None if !is_positive && case.known.contains(Known::EXPONENT_POSITIVE) => {
            &Risk(WrongValue, "up to the driver if the base is zero")
        }
        None | Some(0.0) if !is_positive => {
            &Risk(Nan, "can be NaN or 0, and not 1, if the base and the exponent are both zero")
        }
        _ => &Risk(LostDigits, "loses a few digits, so that 10 squared can be 99.99999"),
    }
}
