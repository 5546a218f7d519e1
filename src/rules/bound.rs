//! What a rule promises.

use core::fmt;

/// How near the truth a result is.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Bound {
    Exact,
    /// Within this many units in the last place, with NaNs, infinities and zeros right.
    Ulp(u32),
    /// As `Ulp`, with a limit of its own for a half.
    Coarse {
        ulp: u32,
        half: u32,
    },
    /// Within this many millionths of the result; for a half, within `half` ULP.
    Relative {
        millionths: u32,
        half: u32,
    },
    /// As `Relative`, plus the absolute error of the hardware that it rests on. It holds for a last
    /// operand of up to `reach` in size.
    Hardware {
        millionths: u32,
        half: u32,
        absolute: f64,
        reach: f64,
    },
    /// Within `ulp`; or, but for a half, within this many millionths. A negative operand's result
    /// may cancel, so there both are of twice the operand, if that is larger than the result.
    Reflected {
        ulp: u32,
        millionths: u32,
    },
    /// That of the driver's built-in. An operand just out of its domain counts as the edge.
    BuiltIn,
    /// Absolute, in millionths, for a float and for a half; for a tangent, in those of a radian.
    /// Past 2^15, so many of the angle's last places come on top.
    Angle {
        millionths: u32,
        half: u32,
        places: u32,
    },
    /// Correctly rounded or next to that, since the device chooses the direction.
    EitherNeighbour,
    /// Correctly rounded wherever the inputs and the true result are zero or normal. The sign of
    /// a zero result is not promised.
    ExactIfNormal,
    /// The same, for operands that are zero or from 2^-62 to 2^62 in size.
    ExactIfModerate,
    /// As `ExactIfNormal`, but within 1 ULP.
    NearIfNormal,
    /// Within 1e-3 of the result, or for a half 2 ULP, wherever the inputs and the true result
    /// are zero or normal. The sign of a zero result is not promised.
    CloseIfNormal,
    /// Fast `frem`'s: exact on small whole numbers, and otherwise in range.
    InRange,
    /// The same for the floored remainder, whose range is on the divisor's side.
    InFlooredRange,
    /// The operation is defined by a formula that rounds at each step, and this is that formula.
    Formula,
    /// A fault of upstream's, in words. `verify` holds such a rule to the `precise` promise.
    Stated(&'static str),
}

impl fmt::Display for Bound {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Bound::Exact => formatter.write_str("exact"),
            Bound::Ulp(units) => write!(formatter, "{units} ULP"),
            Bound::Coarse { ulp, half } => write!(formatter, "{ulp} ULP; half: {half} ULP"),
            Bound::Relative { millionths, half } => {
                write!(formatter, "{millionths}e-6 relative; half: {half} ULP")
            }
            &Bound::Hardware { millionths, half, absolute, reach } => {
                Bound::Relative { millionths, half }.fmt(formatter)?;
                // In whole numbers, since the wasm has no code to print a float.
                match libm::ceil(absolute * 1e7) as u32 {
                    0 => {}
                    digits if digits % 10 == 0 => {
                        write!(formatter, "; plus {}e-6 absolute", digits / 10)?
                    }
                    digits => write!(formatter, "; plus {digits}e-7 absolute")?,
                }
                match reach {
                    f64::INFINITY => Ok(()),
                    ..1e6 => write!(formatter, "; last operand up to {}", reach as u32),
                    _ => write!(formatter, "; last operand up to 2^{}", libm::ilogb(reach)),
                }
            }
            &Bound::Reflected { ulp, millionths } => {
                match millionths {
                    0 => Bound::Ulp(ulp).fmt(formatter)?,
                    _ => Bound::Relative { millionths, half: ulp }.fmt(formatter)?,
                }
                formatter.write_str("; below zero, of 2x if that is the larger")
            }
            Bound::BuiltIn => formatter.write_str("the built-in's own"),
            Bound::Angle { millionths, half, places } => write!(
                formatter,
                "{millionths}e-6 absolute; half: {half}e-6; past 2^15, plus {places} ULP of the angle"
            ),
            Bound::EitherNeighbour => formatter.write_str("rounded in the device's direction"),
            Bound::ExactIfNormal => formatter.write_str("exact on normal numbers"),
            Bound::ExactIfModerate => formatter.write_str("exact on sizes from 2^-62 to 2^62"),
            Bound::NearIfNormal => formatter.write_str("1 ULP on normal numbers"),
            Bound::CloseIfNormal => {
                formatter.write_str("1e-3 relative on normal numbers; half: 2 ULP")
            }
            Bound::InRange => formatter.write_str(
                "exact on whole numbers up to 2^20; else from zero to abs(b), on a's side",
            ),
            Bound::InFlooredRange => formatter
                .write_str("exact on whole numbers up to 2^20, then rounded; else from zero to b"),
            Bound::Formula => formatter.write_str("its formula, rounded at each step"),
            Bound::Stated(promise) => formatter.write_str(promise),
        }
    }
}
