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
        (Missing, Kinds::ANY, &[Sin, Cos, Exp, Exp2, Exp10, Log, Log2, Log10, Pow]),
        (Native, Kinds::F16_F32, &[Exp, Exp2, Exp10, Log, Log2, Log10]),
        // No real range reduction; pow is NaN for a negative base.
        (Unreliable, Kinds::F16_F32, &[Sin, Cos, Pow]),
    ],
    passes: &[Pass::Legalize, Pass::Min3],
};
