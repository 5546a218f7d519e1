//! AMD's processors by name, and what each generation has.

use crate::error::Diagnostic;
use crate::ir::{Op, Type, float};
use alloc::vec::Vec;

bitflags::bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Cpu: u16 {
        /// 1 / 2π is an inline constant.
        const INVERSE_TWO_PI = 1;
        const MIN3_16_BIT = 1 << 1;
        /// A three-operand instruction may hold one literal.
        const LITERAL = 1 << 2;
        /// An instruction may read two scalar registers or literals, not just one.
        const TWO_SCALARS = 1 << 3;
        /// One instruction does a min and a max.
        const MINMAX = 1 << 4;
        /// The scalar unit does float arithmetic.
        const SCALAR_FLOAT = 1 << 5;
        /// Float min and max skip signalling NaNs too.
        const MINIMUM_NUMBER = 1 << 6;
        /// Code must wait before it reads the result of a transcendental instruction.
        const TRANSCENDENTAL_HAZARD = 1 << 7;
        /// Code must wait before it reads a scalar register that the vector unit wrote.
        const LANE_READ_HAZARD = 1 << 8;
        /// Code may have to wait before it reads a scalar register that the scalar unit wrote.
        const SCALAR_WRITE_HAZARD = 1 << 9;
        /// llc puts an `s_nop` between inline assembly and arithmetic on its result.
        const NOP_AFTER_ASSEMBLY = 1 << 10;
    }
}

/// In 32-bit words.
const WIDEST_REGISTER: usize = 32;

const GFX8: Cpu = Cpu::INVERSE_TWO_PI;
const GFX9: Cpu = GFX8.union(Cpu::MIN3_16_BIT);
const GFX9_4: Cpu = GFX9
    .union(Cpu::TRANSCENDENTAL_HAZARD)
    .union(Cpu::LANE_READ_HAZARD)
    .union(Cpu::NOP_AFTER_ASSEMBLY);
const GFX10: Cpu = GFX9.union(Cpu::LITERAL).union(Cpu::TWO_SCALARS);
const GFX11: Cpu = GFX10.union(Cpu::MINMAX).union(Cpu::TRANSCENDENTAL_HAZARD);
const GFX11_5: Cpu = GFX10.union(Cpu::MINMAX).union(Cpu::SCALAR_FLOAT);
const GFX12: Cpu =
    GFX11_5.union(Cpu::MINIMUM_NUMBER).union(Cpu::LANE_READ_HAZARD).union(Cpu::SCALAR_WRITE_HAZARD);
const GFX12_5: Cpu = GFX12.union(Cpu::TRANSCENDENTAL_HAZARD);

#[rustfmt::skip]
const GENERATIONS: &[(Cpu, &str)] = &[
    (Cpu::PORTABLE, "generic generic-hsa"),
    (Cpu::empty(), "gfx600 gfx601 gfx602 tahiti pitcairn verde oland hainan"),
    (Cpu::empty(), "gfx700 gfx701 gfx702 gfx703 gfx704 gfx705 kaveri hawaii kabini mullins bonaire"),
    (GFX8, "gfx801 gfx802 gfx803 gfx805 gfx810"),
    (GFX8, "carrizo iceland tonga fiji polaris10 polaris11 tongapro stoney"),
    (GFX9, "gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90a gfx90c gfx9-generic"),
    (GFX9_4, "gfx942 gfx950 gfx9-4-generic"),
    (GFX10, "gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic"),
    (GFX10, "gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic"),
    (GFX11, "gfx1100 gfx1101 gfx1102 gfx1103 gfx11-generic"),
    (GFX11_5, "gfx1150 gfx1151 gfx1152 gfx1153"),
    (GFX12, "gfx1200 gfx1201 gfx12-generic"),
    (GFX12_5, "gfx1250 gfx1251"),
];

/// Each folded operation's instruction, less its width. gfx12 has renamed those on floats, and
/// still takes the old names.
pub const MNEMONICS: &[(Op, &str)] = &[
    (Op::SMin3, "v_min3_i"),
    (Op::SMax3, "v_max3_i"),
    (Op::UMin3, "v_min3_u"),
    (Op::UMax3, "v_max3_u"),
    (Op::FMin3, "v_min3_f"),
    (Op::FMax3, "v_max3_f"),
    (Op::SMinMax, "v_minmax_i"),
    (Op::SMaxMin, "v_maxmin_i"),
    (Op::UMinMax, "v_minmax_u"),
    (Op::UMaxMin, "v_maxmin_u"),
    (Op::FMinMax, "v_minmax_f"),
    (Op::FMaxMin, "v_maxmin_f"),
    (Op::SMid3, "v_med3_i"),
    (Op::FMed3, "v_med3_f"),
];

impl Cpu {
    /// Right on every processor: it has no extras, and every hazard.
    pub const PORTABLE: Cpu =
        Cpu::TRANSCENDENTAL_HAZARD.union(Cpu::LANE_READ_HAZARD).union(Cpu::SCALAR_WRITE_HAZARD);

    pub fn named(name: &str) -> Option<Cpu> {
        let row = GENERATIONS.iter().find(|(_, names)| names.split(' ').any(|it| it == name));
        row.map(|&(cpu, _)| cpu)
    }

    pub fn check_name(name: &str) -> Result<(), Diagnostic> {
        Cpu::named(name).map(drop).ok_or_else(|| {
            let names: Vec<&str> = GENERATIONS.iter().flat_map(|row| row.1.split(' ')).collect();
            Diagnostic::unknown("cpu", name, &names)
        })
    }

    /// Whether the processor that llc compiles for may have it: with none named, any may.
    pub fn may_have(self, feature: Cpu) -> bool {
        self.contains(feature) || self == Cpu::PORTABLE
    }

    /// Vectors of 32 bits go lane by lane. Those of 16 already have a packed two-operand min.
    pub fn has(self, folded: Op, ty: Type) -> bool {
        let has_type = (matches!(ty.element(), Type::I32 | Type::F32)
            && ty.lanes() <= WIDEST_REGISTER)
            || (matches!(ty, Type::I16 | Type::F16) && self.contains(Cpu::MIN3_16_BIT));
        has_type && (self.contains(Cpu::MINMAX) || !is_minmax(folded))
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
            || (self.contains(Cpu::INVERSE_TWO_PI) && bits == inverse_two_pi)
    }
}

pub fn is_minmax(op: Op) -> bool {
    (Op::SMinMax as u8..=Op::FMaxMin as u8).contains(&(op as u8))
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
