//! NVIDIA GPUs, as llc 22 compiles for them without libdevice.

use super::{Support::*, Table};
use crate::error::Diagnostic;
use crate::ir::{Kinds, Op::*};
use crate::options::Pass;

#[rustfmt::skip]
pub static TABLE: Table = Table {
    intrinsics: Native,
    directx: Missing,
    rows: &[
        (Missing, Kinds::ANY, &[Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh]),
        (Missing, Kinds::ANY, &[Sincos, Sincospi, Modf]),
        (Missing, Kinds::ANY, &[Exp, Exp2, Exp10, Log, Log2, Log10, Pow, Powi]),
        (Native, Kinds::F16_F32, &[Exp2]),
        // Not log2: llc takes that only under -nvptx-approx-log2f32, whatever its flags.
        (Approximate, Kinds::F16_F32, &[Sin, Cos]),
        // a - b * trunc(a / b), which is wrong once the quotient rounds up to a whole number.
        (Unreliable, Kinds::ANY, &[FRem]),
        // One cvt each, to nearest even.
        (Native, Kinds::F32_F64, &[ToHalf, ToHalfBits, FromHalf, FromHalfBits]),
        (Missing, Kinds::OTHER, &[ToHalfBits, FromHalfBits]),
        (Missing, Kinds::ANY, &[LRound, LLRound, LRint, LLRint, FPTruncRound]),
        (Missing, Kinds::ANY, &[MatrixMultiply, MatrixTranspose]),
        // It has them only for scalars.
        (Missing, Kinds::F16, &[Canonicalize, Frexp]),
    ],
    types: &[],
    reassociates: false,
    favored: &[Br, Call, Fma, IsFPClass],
    approximate_log2: Some("llvm.nvvm.lg2.approx.f"),
    passes: &[Pass::Outline, Pass::Legalize],
};

/// The table is the same for every processor, so any name of the right form will do.
pub fn check_cpu(name: &str) -> Result<(), Diagnostic> {
    let number = name.strip_prefix("sm_").map(|it| it.strip_suffix(['a', 'f']).unwrap_or(it));
    match number.map(str::parse::<u32>) {
        Some(Ok(20..1000)) => Ok(()),
        _ => {
            Err(Diagnostic::unknown("cpu", name, &["sm_75", "sm_80", "sm_90", "sm_100", "sm_120"]))
        }
    }
}
