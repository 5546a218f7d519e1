//! Vulkan and WebGPU drivers, which promise the same little.

use super::{Support::*, Table};
use crate::ir::{Kinds, Op::*};
use crate::options::Pass;

pub static TABLE: Table = Table {
    intrinsics: Native,
    directx: Missing,
    rows: &[
        (Unreliable, Kinds::ANY, &[FRem, Atan2, Sinh, Cosh, Tanh, Pow]),
        // GLSL.std.450 has these for 16 and 32 bits only.
        (Missing, Kinds::F64, &[Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh]),
        (Missing, Kinds::F64, &[Exp, Exp2, Exp10, Log, Log2, Log10, Pow]),
    ],
    passes: &[Pass::Legalize],
};
