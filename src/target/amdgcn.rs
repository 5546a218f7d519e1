//! AMD GPUs, as llc 22 compiles for them without a device library.

use super::{Support::*, Table};
use crate::ir::{Kinds, Op::*};
use crate::options::Pass;

#[rustfmt::skip]
pub static TABLE: Table = Table {
    intrinsics: Native,
    directx: Missing,
    rows: &[
        (Missing, Kinds::ANY, &[Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh]),
        (Missing, Kinds::ANY, &[Sincos, Sincospi, Modf]),
        (Missing, Kinds::ANY, &[Sin, Cos, Exp, Exp2, Exp10, Log, Log2, Log10, Pow, Powi]),
        (Native, Kinds::F16_F32, &[Exp, Exp2, Exp10, Log, Log2, Log10]),
        // No real range reduction; pow and powi are exp2(y * log2(x)), NaN for a negative base.
        (Unreliable, Kinds::F16_F32, &[Sin, Cos, Pow, Powi]),
        // Only on some processors: see `amdgcn_cpu.rs`.
        (Native, Kinds::I16.union(Kinds::I32), &[SMin3, SMax3, UMin3, UMax3, SMid3]),
        (Native, Kinds::F16_F32, &[FMin3, FMax3, FMed3]),
        // An exact loop, but under afn a - b * trunc(a / b), by which 65504 % 3 is -16 in half.
        (PreciseOnly, Kinds::FLOAT, &[FRem]),
        (Missing, Kinds::OTHER, &[FRem]),
        // To nearest even. From f64 that is integer code, or under afn two instructions.
        (Native, Kinds::F32_F64, &[ToHalf, ToHalfBits, FromHalf, FromHalfBits]),
        (Missing, Kinds::OTHER, &[ToHalfBits, FromHalfBits]),
        // It has only some shapes of it.
        (Missing, Kinds::F64, &[FPTruncRound]),
        (Missing, Kinds::ANY, &[MatrixMultiply, MatrixTranspose]),
    ],
    types: &[],
    reassociates: false,
    // Not `Call`: a function that calls must save its return address in memory on every run.
    favored: &[Br, Fma, Ldexp, Frexp, IsFPClass],
    approximate_log2: None,
    passes: &[Pass::Outline, Pass::Legalize, Pass::Min3],
};
