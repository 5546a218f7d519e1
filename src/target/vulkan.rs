//! Vulkan, WebGPU and WebGL drivers, which promise the same little.

use super::{Support::*, Table};
use crate::ir::{Kinds, Op, Op::*};
use crate::options::Pass;

/// What a shader expects more of than a driver gives. LLVM IR keeps C's meaning for these.
pub static GUARDED: &[(Kinds, &[Op])] = &[
    (Kinds::F16_F32, &[Sqrt, Asin, Acos, Normalize, Smoothstep]),
    (Kinds::FLOAT, &[IsNan, IsNotNan, IsInf]),
];

/// Likewise, but not under `fast`: a large angle only loses digits.
pub static GUARDED_IF_PRECISE: &[(Kinds, &[Op])] = &[(Kinds::F16_F32, &[Sin, Cos, Tan])];

pub static TABLE: Table = Table {
    intrinsics: Native,
    directx: Missing,
    rows: &[
        (Unreliable, Kinds::ANY, &[FRem, FMod, Atan2, Pow]),
        (Unreliable, Kinds::ANY, &[Sinh, Cosh, Tanh, Asinh, Acosh, Atanh]),
        // Undefined for a negative operand, unless the device has maintenance8.
        (Unreliable, Kinds::INT.difference(Kinds::I1).union(Kinds::OTHER), &[SRem, SMod]),
        // A half may go either way.
        (Unreliable, Kinds::FLOAT, &[Round]),
        // It need not be fused.
        (super::Support::Carried, Kinds::FLOAT, &[Fma]),
        // A driver may go through f32, and so round twice.
        (Unreliable, Kinds::F64, &[ToHalf]),
        (Missing, Kinds::ANY, &[Sincos, Sincospi, Modf]),
        // LLVM's back end has no way to these in a shader. A format that has one says so.
        (
            Missing,
            Kinds::ANY,
            &[Exp10, Powi, Ldexp, CopySign, Canonicalize, MinimumNum, MaximumNum],
        ),
        (Missing, Kinds::ANY, &[LRint, LLRint, FPTruncRound, FPToSISat, FPToUISat]),
        // It builds them on Round.
        (Missing, Kinds::ANY, &[LRound, LLRound]),
        // GLSL.std.450 has these for 16 and 32 bits only.
        (Missing, Kinds::F64, &[Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh]),
        (Missing, Kinds::F64, &[Asinh, Acosh, Atanh, Exp, Exp2, Exp10, Log, Log2, Log10, Pow]),
    ],
    types: &[],
    reassociates: true,
    favored: &[Call],
    approximate_log2: None,
    passes: &[Pass::Legalize],
};
