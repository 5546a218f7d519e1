//! AMD's processors by name, and what the min3 fold may use on each.

use crate::error::Diagnostic;
use crate::ir::{Op, Type, float};
use Generation::*;
use alloc::vec::Vec;

/// The generations on which inline assembly needs no wait that llc leaves out: see
/// `docs/min3.md`. Each has all that those before it have.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Generation {
    /// And gfx7.
    Gfx6,
    Gfx8,
    Gfx9,
    Gfx10,
}

/// In 32-bit words.
const WIDEST_REGISTER: usize = 32;

#[rustfmt::skip]
const PROCESSORS: &[(Option<Generation>, &str)] = &[
    (None, "generic generic-hsa"),
    (Some(Gfx6), "gfx600 gfx601 gfx602 tahiti pitcairn verde oland hainan"),
    (Some(Gfx6), "gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 kaveri hawaii kabini mullins bonaire"),
    (Some(Gfx8), "gfx801 gfx802 gfx803 gfx805 gfx810"),
    (Some(Gfx8), "carrizo iceland tonga fiji polaris10 polaris11 tongapro stoney"),
    (Some(Gfx9), "gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx9-generic"),
    (None, "gfx908 gfx90a gfx942 gfx950 gfx9-4-generic"),
    (Some(Gfx10), "gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic"),
    (Some(Gfx10), "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic"),
    (None, "gfx1100 gfx1101 gfx1102 gfx1103 gfx1150 gfx1151 gfx1152 gfx1153 gfx11-generic"),
    (None, "gfx1200 gfx1201 gfx12-generic gfx1250 gfx1251"),
];

/// Each folded operation's instruction, less its width.
pub const MNEMONICS: &[(Op, &str)] = &[
    (Op::SMin3, "v_min3_i"),
    (Op::SMax3, "v_max3_i"),
    (Op::UMin3, "v_min3_u"),
    (Op::UMax3, "v_max3_u"),
    (Op::FMin3, "v_min3_f"),
    (Op::FMax3, "v_max3_f"),
    (Op::SMid3, "v_med3_i"),
    (Op::FMed3, "v_med3_f"),
];

pub fn check_cpu(name: &str) -> Result<(), Diagnostic> {
    let names: Vec<&str> = PROCESSORS.iter().flat_map(|row| row.1.split(' ')).collect();
    if names.contains(&name) { Ok(()) } else { Err(Diagnostic::unknown("cpu", name, &names)) }
}

impl Generation {
    /// None if the processor is unknown, or is one on which assembly could lose a wait.
    pub fn of(cpu: &str) -> Option<Generation> {
        PROCESSORS.iter().find(|(_, names)| names.split(' ').any(|it| it == cpu))?.0
    }

    /// Vectors of 32 bits go lane by lane. Those of 16 already have a packed two-operand min.
    pub fn folds(self, ty: Type) -> bool {
        (matches!(ty.element(), Type::I32 | Type::F32) && ty.lanes() <= WIDEST_REGISTER)
            || (matches!(ty, Type::I16 | Type::F16) && self >= Gfx9)
    }

    /// Whether a three-operand instruction may hold a literal.
    pub fn has_literal(self) -> bool {
        self >= Gfx10
    }

    /// How many scalar registers and literals an instruction may read, in all.
    pub fn scalar_operands(self) -> usize {
        if self >= Gfx10 { 2 } else { 1 }
    }

    /// Whether instructions encode this constant for free, with no literal or register.
    pub fn is_inline(self, bits: u64, ty: Type) -> bool {
        let as_float = match ty {
            Type::I16 => return small_integer(bits, ty).is_some(),
            Type::F16 => Type::F16,
            _ => Type::F32,
        };
        let inverse_two_pi = float::to_bits(core::f64::consts::FRAC_1_PI / 2.0, as_float);
        small_integer(bits, ty).is_some()
            || small_float(bits, as_float).is_some()
            || (self >= Gfx8 && bits == inverse_two_pi)
    }
}

/// The bits as one of the integers that are inline constants everywhere.
pub fn small_integer(bits: u64, ty: Type) -> Option<i64> {
    (-16..=64).find(|&small| small as u64 & ty.mask() == bits)
}

/// The bits as one of the floats that are inline constants everywhere, spelt for an assembler.
pub fn small_float(bits: u64, ty: Type) -> Option<&'static str> {
    let value = float::from_bits(bits, ty);
    let floats = [(0.5, "-0.5"), (1.0, "-1.0"), (2.0, "-2.0"), (4.0, "-4.0")];
    let (_, negative) = floats.into_iter().find(|&(magnitude, _)| magnitude == value.abs())?;
    Some(&negative[usize::from(value > 0.0)..])
}
