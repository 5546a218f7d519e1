//! Written by `scripts/coefficients.js`; change that, not this.
//!
//! Each number is exact in the format named above it. Polynomials start at the constant term.

/// sin(x) = x + x³·P(x²) on [0, 0.795] in float, to 2.0e-6 relative.
#[rustfmt::skip]
pub const SIN_COARSE: [f64; 2] = [
    f64::from_bits(0xBFC5_5434_C000_0000),
    f64::from_bits(0x3F80_B5B8_A000_0000),
];

/// sin(x) = x + x³·P(x²) on [0, 0.795] in float, to 4.2e-9 relative.
#[rustfmt::skip]
pub const SIN_F32: [f64; 3] = [
    f64::from_bits(0xBFC5_5554_4000_0000),
    f64::from_bits(0x3F81_106C_2000_0000),
    f64::from_bits(0xBF29_919F_6000_0000),
];

/// sin(x) = x + x³·P(x²) on [0, 0.795] in double, to 4.4e-18 relative.
#[rustfmt::skip]
pub const SIN_F64: [f64; 6] = [
    f64::from_bits(0xBFC5_5555_5555_5546),
    f64::from_bits(0x3F81_1111_1110_F42B),
    f64::from_bits(0xBF2A_01A0_19B8_9266),
    f64::from_bits(0x3EC7_1DE3_501D_C8A6),
    f64::from_bits(0xBE5A_E5E0_A088_FE93),
    f64::from_bits(0x3DE5_D784_19BB_1B51),
];

/// cos(x) = 1 + x²·P(x²) on [0, 0.795] in float, to 1.6e-5 relative.
#[rustfmt::skip]
pub const COS_COARSE: [f64; 2] = [
    f64::from_bits(0xBFDF_FBE0_4000_0000),
    f64::from_bits(0x3FA4_B303_E000_0000),
];

/// cos(x) = 1 + x²·P(x²) on [0, 0.795] in float, to 1.5e-10 relative.
#[rustfmt::skip]
pub const COS_F32: [f64; 4] = [
    f64::from_bits(0xBFE0_0000_0000_0000),
    f64::from_bits(0x3FA5_5554_A000_0000),
    f64::from_bits(0xBF56_C0C0_E000_0000),
    f64::from_bits(0x3EF9_9DB9_C000_0000),
];

/// cos(x) = 1 + x²·P(x²) on [0, 0.795] in double, to 6.8e-20 relative.
#[rustfmt::skip]
pub const COS_F64: [f64; 7] = [
    f64::from_bits(0xBFE0_0000_0000_0000),
    f64::from_bits(0x3FA5_5555_5555_5549),
    f64::from_bits(0xBF56_C16C_16C1_4BD0),
    f64::from_bits(0x3EFA_01A0_19C2_5165),
    f64::from_bits(0xBE92_7E4F_7A51_2AA1),
    f64::from_bits(0x3E21_EE9A_7C5A_0DF6),
    f64::from_bits(0xBDA8_F8B8_4AA6_F8D1),
];

/// tan(x) = x + x³·P(x²) on [0, 0.79] in float, to 3.8e-6 relative.
#[rustfmt::skip]
pub const TAN_COARSE: [f64; 4] = [
    f64::from_bits(0x3FD5_523B_6000_0000),
    f64::from_bits(0x3FC1_6E96_E000_0000),
    f64::from_bits(0x3FA4_FDAF_C000_0000),
    f64::from_bits(0x3FA6_426F_C000_0000),
];

/// tan(x) = x + x³·P(x²) on [0, 0.79] in float, to 1.5e-9 relative.
#[rustfmt::skip]
pub const TAN_F32: [f64; 7] = [
    f64::from_bits(0x3FD5_5556_2000_0000),
    f64::from_bits(0x3FC1_10D2_6000_0000),
    f64::from_bits(0x3FAB_AED9_A000_0000),
    f64::from_bits(0x3F95_BFB2_4000_0000),
    f64::from_bits(0x3F86_6B8D_A000_0000),
    f64::from_bits(0xBF0B_7365_E000_0000),
    f64::from_bits(0x3F72_36C2_6000_0000),
];

/// tan(x) = x + x³·P(x²) on [0, 0.79] in double, to 1.5e-17 relative.
#[rustfmt::skip]
pub const TAN_F64: [f64; 14] = [
    f64::from_bits(0x3FD5_5555_5555_54DD),
    f64::from_bits(0x3FC1_1111_1111_992D),
    f64::from_bits(0x3FAB_A1BA_1B36_2001),
    f64::from_bits(0x3F96_64F4_9D9D_E4B4),
    f64::from_bits(0x3F82_26E0_CF09_7B85),
    f64::from_bits(0x3F6D_6D9F_61AD_48CD),
    f64::from_bits(0x3F57_D522_E177_1B65),
    f64::from_bits(0x3F43_8477_688B_A7BE),
    f64::from_bits(0x3F2C_EE91_19EE_7250),
    f64::from_bits(0x3F22_568A_0129_83C2),
    f64::from_bits(0xBF00_53C8_D0A2_6EB9),
    f64::from_bits(0x3F18_97A8_3CAF_A8E0),
    f64::from_bits(0xBF08_C26F_91D4_DB6E),
    f64::from_bits(0x3EF6_77B6_7A8D_5095),
];

/// π/2 in float, cut at bits 23, 48 after the point.
#[rustfmt::skip]
pub const HALF_PI_FUSED_F32: [f64; 3] = [
    f64::from_bits(0x3FF9_21FB_6000_0000),
    f64::from_bits(0xBE67_77A5_C000_0000),
    f64::from_bits(0xBCDE_E59D_A000_0000),
];

/// π/2 in double, cut at bits 52, 106 after the point.
#[rustfmt::skip]
pub const HALF_PI_FUSED_F64: [f64; 3] = [
    f64::from_bits(0x3FF9_21FB_5444_2D18),
    f64::from_bits(0x3C91_A626_3314_5C07),
    f64::from_bits(0xB91F_1976_B7ED_8FBC),
];

/// π/2 in float, cut at bits 7, 16, 25 after the point.
#[rustfmt::skip]
pub const HALF_PI_UNFUSED_F16: [f64; 4] = [
    f64::from_bits(0x3FF9_2000_0000_0000),
    f64::from_bits(0x3F40_0000_0000_0000),
    f64::from_bits(0xBED2_A000_0000_0000),
    f64::from_bits(0xBE4D_DE97_4000_0000),
];

/// π/2 in float, cut at bits 13, 24, 39 after the point.
#[rustfmt::skip]
pub const HALF_PI_UNFUSED_F32: [f64; 4] = [
    f64::from_bits(0x3FF9_2200_0000_0000),
    f64::from_bits(0xBED2_C000_0000_0000),
    f64::from_bits(0x3E51_1080_0000_0000),
    f64::from_bits(0x3D6A_308D_4000_0000),
];

/// π/2 in double, cut at bits 32, 53, 87 after the point.
#[rustfmt::skip]
pub const HALF_PI_UNFUSED_F64: [f64; 4] = [
    f64::from_bits(0x3FF9_21FB_5440_0000),
    f64::from_bits(0x3DD0_B462_0000_0000),
    f64::from_bits(0xBC8C_B3B3_99D0_0000),
    f64::from_bits(0xBA6D_1FC8_F8CB_B5BF),
];

/// The bits of 2/π after the point, behind 25 zeros.
#[rustfmt::skip]
pub const TWO_OVER_PI_F32: [u32; 7] = [
    0x0000_0051, 0x7CC1_B727, 0x220A_94FE, 0x13AB_E8FA, 0x9A6E_E06D, 0xB14A_CC9E, 0x21C8_20FF,
];

/// The bits of 2/π after the point, behind 54 zeros.
#[rustfmt::skip]
pub const TWO_OVER_PI_F64: [u32; 38] = [
    0x0000_0000, 0x0000_028B, 0xE60D_B939, 0x1054_A7F0, 0x9D5F_47D4, 0xD377_036D, 0x8A56_64F1,
    0x0E41_07F9, 0x458E_AF7A, 0xEF15_86DC, 0x91B8_E909, 0x374B_8019, 0x24BB_A827, 0x4648_73F8,
    0x77AC_72C4, 0xA69C_FBA2, 0x08D7_D4BA, 0xED12_13A6, 0x71C0_9AD1, 0x7DF9_04E6, 0x4758_E60D,
    0x4CE7_D272, 0x117E_2EF7, 0xE4A0_EC7F, 0xE25F_FF78, 0x1660_3FBC, 0xBC46_2D68, 0x29B4_7DB4,
    0xD9FB_3C9F, 0x2C26_DD3D, 0x18FD_9A79, 0x7FA8_B5D4, 0x9EEB_1FAF, 0x97C5_ECF4, 0x1CE7_DE29,
    0x4A4B_A9AF, 0xED7E_C47E, 0x3574_2158,
];

/// atan(x) = x + x³·P(x²) on [0, 1] in float, to 5.0e-6 relative.
#[rustfmt::skip]
pub const ATAN_COARSE: [f64; 5] = [
    f64::from_bits(0xBFD5_5154_8000_0000),
    f64::from_bits(0x3FC9_1C86_A000_0000),
    f64::from_bits(0xBFBF_5D22_6000_0000),
    f64::from_bits(0x3FAE_171D_0000_0000),
    f64::from_bits(0xBF8C_9475_4000_0000),
];

/// atan(x) = x + x³·P(x²) on [0, 1] in float, to 1.7e-8 relative.
#[rustfmt::skip]
pub const ATAN_F32: [f64; 8] = [
    f64::from_bits(0xBFD5_554D_C000_0000),
    f64::from_bits(0x3FC9_978E_E000_0000),
    f64::from_bits(0xBFC2_30AB_2000_0000),
    f64::from_bits(0x3FBB_4DFF_C000_0000),
    f64::from_bits(0xBFB3_5545_8000_0000),
    f64::from_bits(0x3FA6_1F88_8000_0000),
    f64::from_bits(0xBF90_C25C_A000_0000),
    f64::from_bits(0x3F67_EC60_4000_0000),
];

/// atan(x) = x + x³·P(x²) on [0, 1] in double, to 4.6e-18 relative.
#[rustfmt::skip]
pub const ATAN_F64: [f64; 20] = [
    f64::from_bits(0xBFD5_5555_5555_5526),
    f64::from_bits(0x3FC9_9999_9999_55B1),
    f64::from_bits(0xBFC2_4924_9237_F4AD),
    f64::from_bits(0x3FBC_71C7_17FC_C82A),
    f64::from_bits(0xBFB7_45D1_1AE4_3DC4),
    f64::from_bits(0x3FB3_B136_6981_D160),
    f64::from_bits(0xBFB1_10E5_117A_C554),
    f64::from_bits(0x3FAE_1BBA_5C59_364C),
    f64::from_bits(0xBFAA_E5E7_01A2_5B5A),
    f64::from_bits(0x3FA8_2DAC_F59D_CA5C),
    f64::from_bits(0xBFA5_9A3E_B3BD_C0AA),
    f64::from_bits(0x3FA2_C2E3_756E_E266),
    f64::from_bits(0xBF9E_9F99_FBB7_CFF6),
    f64::from_bits(0x3F96_83C4_C4AC_96CE),
    f64::from_bits(0xBF8C_78EF_21CA_7257),
    f64::from_bits(0x3F7D_7B80_6B55_40F3),
    f64::from_bits(0xBF67_A388_5553_BE38),
    f64::from_bits(0x3F4B_3F95_DBE4_C257),
    f64::from_bits(0xBF23_F352_4CB0_25EC),
    f64::from_bits(0x3EEB_BEBE_2ECC_25F7),
];

/// asin(x) = x + x³·P(x²) on [0, 0.5] in float, to 1.7e-6 relative.
#[rustfmt::skip]
pub const ASIN_COARSE: [f64; 3] = [
    f64::from_bits(0x3FC5_59BE_6000_0000),
    f64::from_bits(0x3FB2_6806_8000_0000),
    f64::from_bits(0x3FB0_6956_0000_0000),
];

/// asin(x) = x + x³·P(x²) on [0, 0.5] in float, to 4.9e-9 relative.
#[rustfmt::skip]
pub const ASIN_F32: [f64; 5] = [
    f64::from_bits(0x3FC5_555C_8000_0000),
    f64::from_bits(0x3FB3_3020_4000_0000),
    f64::from_bits(0x3FA7_47BB_A000_0000),
    f64::from_bits(0x3F98_C3E2_C000_0000),
    f64::from_bits(0x3FA5_95C8_8000_0000),
];

/// asin(x) = x + x³·P(x²) on [0, 0.5] in double, to 1.5e-17 relative.
#[rustfmt::skip]
pub const ASIN_F64: [f64; 12] = [
    f64::from_bits(0x3FC5_5555_5555_5390),
    f64::from_bits(0x3FB3_3333_3336_E80B),
    f64::from_bits(0x3FA6_DB6D_B427_A848),
    f64::from_bits(0x3F9F_1C72_C38E_907A),
    f64::from_bits(0x3F96_E89F_441D_0219),
    f64::from_bits(0x3F91_C6BE_18D1_BCE7),
    f64::from_bits(0x3F8C_6FDC_3933_71E2),
    f64::from_bits(0x3F88_EC2F_0876_C99B),
    f64::from_bits(0x3F7A_BCFC_1E6C_67CD),
    f64::from_bits(0x3F93_FF46_709E_29BC),
    f64::from_bits(0xBF90_9D2C_3DCD_681B),
    f64::from_bits(0x3FA0_56D4_B789_758A),
];

/// π/2 in float: its first 24 bits, and the rest.
#[rustfmt::skip]
pub const HALF_PI_F32: [f64; 2] = [
    f64::from_bits(0x3FF9_21FB_6000_0000),
    f64::from_bits(0xBE67_77A5_C000_0000),
];

/// π/2 in double: its first 53 bits, and the rest.
#[rustfmt::skip]
pub const HALF_PI_F64: [f64; 2] = [
    f64::from_bits(0x3FF9_21FB_5444_2D18),
    f64::from_bits(0x3C91_A626_3314_5C07),
];

/// tanh(x) = x + x³·P(x²) on [0, 0.625] in half, to 1.1e-4 relative.
#[rustfmt::skip]
pub const TANH_F16: [f64; 2] = [
    f64::from_bits(0xBFD5_2800_0000_0000),
    f64::from_bits(0x3FBB_D000_0000_0000),
];

/// tanh(x) = x + x³·P(x²) on [0, 0.625] in float, to 4.6e-9 relative.
#[rustfmt::skip]
pub const TANH_F32: [f64; 5] = [
    f64::from_bits(0xBFD5_5553_2000_0000),
    f64::from_bits(0x3FC1_1070_6000_0000),
    f64::from_bits(0xBFAB_838F_8000_0000),
    f64::from_bits(0x3F95_2142_C000_0000),
    f64::from_bits(0xBF77_59A8_2000_0000),
];

/// tanh(x) = x + x³·P(x²) on [0, 0.625] in double, to 1.0e-17 relative.
#[rustfmt::skip]
pub const TANH_F64: [f64; 11] = [
    f64::from_bits(0xBFD5_5555_5555_54FF),
    f64::from_bits(0x3FC1_1111_1110_ACA7),
    f64::from_bits(0xBFAB_A1BA_1B50_4FD9),
    f64::from_bits(0x3F96_64F4_77AA_B602),
    f64::from_bits(0xBF82_26E1_627F_3D70),
    f64::from_bits(0x3F6D_6CF2_7A07_3265),
    f64::from_bits(0xBF57_D689_F556_DBD6),
    f64::from_bits(0x3F43_365F_C8AD_A59E),
    f64::from_bits(0xBF2D_F54D_7696_3E75),
    f64::from_bits(0x3F14_38FD_24F0_E64B),
    f64::from_bits(0xBEF0_DA4C_F51E_B706),
];

/// sinh(x) = x + x³·P(x²) on [0, 1] in float, to 7.2e-6 relative.
#[rustfmt::skip]
pub const SINH_COARSE: [f64; 2] = [
    f64::from_bits(0x3FC5_5290_4000_0000),
    f64::from_bits(0x3F81_A270_E000_0000),
];

/// sinh(x) = x + x³·P(x²) on [0, 1] in float, to 2.4e-8 relative.
#[rustfmt::skip]
pub const SINH_F32: [f64; 3] = [
    f64::from_bits(0x3FC5_5559_8000_0000),
    f64::from_bits(0x3F81_0F76_A000_0000),
    f64::from_bits(0x3F2A_B3F4_6000_0000),
];

/// sinh(x) = x + x³·P(x²) on [0, 1] in double, to 3.3e-19 relative.
#[rustfmt::skip]
pub const SINH_F64: [f64; 7] = [
    f64::from_bits(0x3FC5_5555_5555_5556),
    f64::from_bits(0x3F81_1111_1111_104C),
    f64::from_bits(0x3F2A_01A0_1A02_FE19),
    f64::from_bits(0x3EC7_1DE3_A41B_BADB),
    f64::from_bits(0x3E5A_E646_A323_AFB2),
    f64::from_bits(0x3DE6_1194_AF15_2E0A),
    f64::from_bits(0x3D6B_50F3_A386_BD3E),
];

/// e^r - 1 = r + r²·P(r) for r up to ln(2)/2 in size in float, to 5.0e-6 relative.
#[rustfmt::skip]
pub const EXPM1_COARSE: [f64; 4] = [
    f64::from_bits(0x3FDF_FFF5_8000_0000),
    f64::from_bits(0x3FC5_555E_6000_0000),
    f64::from_bits(0x3FA5_6B44_4000_0000),
    f64::from_bits(0x3F81_153C_C000_0000),
];

/// e^r - 1 = r + r²·P(r) for r up to ln(2)/2 in size in float, to 1.4e-7 relative.
#[rustfmt::skip]
pub const EXPM1_F32: [f64; 5] = [
    f64::from_bits(0x3FE0_0000_0000_0000),
    f64::from_bits(0x3FC5_554D_C000_0000),
    f64::from_bits(0x3FA5_555B_A000_0000),
    f64::from_bits(0x3F81_20BB_8000_0000),
    f64::from_bits(0x3F56_C6A3_0000_0000),
];

/// e^r - 1 = r + r²·P(r) for r up to ln(2)/2 in size in double, to 2.3e-16 relative.
#[rustfmt::skip]
pub const EXPM1_F64: [f64; 10] = [
    f64::from_bits(0x3FE0_0000_0000_0001),
    f64::from_bits(0x3FC5_5555_5555_554D),
    f64::from_bits(0x3FA5_5555_5555_3D46),
    f64::from_bits(0x3F81_1111_1111_4503),
    f64::from_bits(0x3F56_C16C_1789_8FC7),
    f64::from_bits(0x3F2A_01A0_18C0_EE1A),
    f64::from_bits(0x3EFA_019B_8D57_0968),
    f64::from_bits(0x3EC7_1DE5_A5EA_5BC1),
    f64::from_bits(0x3E92_891C_BCF0_FC38),
    f64::from_bits(0x3E5A_EAB2_E168_B975),
];

/// 2^f = 1 + f·P(f) on [-½, ½] in float, to 1.5e-5 relative.
#[rustfmt::skip]
pub const EXP2_COARSE: [f64; 4] = [
    f64::from_bits(0x3FE6_2E2D_2000_0000),
    f64::from_bits(0x3FCE_BFF0_E000_0000),
    f64::from_bits(0x3FAC_96E1_4000_0000),
    f64::from_bits(0x3F83_B2A9_8000_0000),
];

/// 2^f = 1 + f·P(f) on [-½, ½] in float, to 2.1e-8 relative.
#[rustfmt::skip]
pub const EXP2_F32: [f64; 6] = [
    f64::from_bits(0x3FE6_2E43_0000_0000),
    f64::from_bits(0x3FCE_BFBD_E000_0000),
    f64::from_bits(0x3FAC_6AF6_C000_0000),
    f64::from_bits(0x3F83_B2BA_2000_0000),
    f64::from_bits(0x3F55_F093_E000_0000),
    f64::from_bits(0x3F24_3090_4000_0000),
];

/// 2^f = 1 + f·P(f) on [-½, ½] in double, to 5.6e-17 relative.
#[rustfmt::skip]
pub const EXP2_F64: [f64; 11] = [
    f64::from_bits(0x3FE6_2E42_FEFA_39EF),
    f64::from_bits(0x3FCE_BFBD_FF82_C598),
    f64::from_bits(0x3FAC_6B08_D704_A08D),
    f64::from_bits(0x3F83_B2AB_6FBA_1D7A),
    f64::from_bits(0x3F55_D87F_E78B_2411),
    f64::from_bits(0x3F24_3091_3098_D10B),
    f64::from_bits(0x3EEF_FCBF_C1DF_3C45),
    f64::from_bits(0x3EB6_2BFD_415A_2071),
    f64::from_bits(0x3E7B_525A_157A_163D),
    f64::from_bits(0x3E3E_6071_09CD_F127),
    f64::from_bits(0x3DFE_8CAC_52B4_73C7),
];

/// atanh(x) = x + x³·P(x²) on [0, 0.1716] in float, to 1.5e-7 relative.
#[rustfmt::skip]
pub const ATANH_COARSE: [f64; 2] = [
    f64::from_bits(0x3FD5_546D_8000_0000),
    f64::from_bits(0x3FCA_5E9E_0000_0000),
];

/// atanh(x) = x + x³·P(x²) on [0, 0.1716] in float, to 8.1e-10 relative.
#[rustfmt::skip]
pub const ATANH_F32: [f64; 3] = [
    f64::from_bits(0x3FD5_5557_A000_0000),
    f64::from_bits(0x3FC9_95ED_6000_0000),
    f64::from_bits(0x3FC3_1E09_6000_0000),
];

/// atanh(x) = x + x³·P(x²) on [0, 0.1716] in double, to 1.2e-18 relative.
#[rustfmt::skip]
pub const ATANH_F64: [f64; 7] = [
    f64::from_bits(0x3FD5_5555_5555_5592),
    f64::from_bits(0x3FC9_9999_9997_FF21),
    f64::from_bits(0x3FC2_4924_941E_1429),
    f64::from_bits(0x3FBC_71C5_213D_5494),
    f64::from_bits(0x3FB7_4663_D28B_81FE),
    f64::from_bits(0x3FB3_9A1D_F2C0_F84E),
    f64::from_bits(0x3FB2_F044_05DD_1F3A),
];

/// log2(1 + f) = f·P(f) for 1 + f in [√½, √2] in float, to 7.4e-6 relative.
#[rustfmt::skip]
pub const LOG2_COARSE: [f64; 6] = [
    f64::from_bits(0x3FF7_154E_4000_0000),
    f64::from_bits(0xBFE7_141F_6000_0000),
    f64::from_bits(0x3FDE_B53C_E000_0000),
    f64::from_bits(0xBFD7_7499_C000_0000),
    f64::from_bits(0x3FD4_5D62_2000_0000),
    f64::from_bits(0xBFCA_6473_8000_0000),
];

/// log2(1 + f) = f·P(f) for 1 + f in [√½, √2] in float, to 1.9e-8 relative.
#[rustfmt::skip]
pub const LOG2_F32: [f64; 10] = [
    f64::from_bits(0x3FF7_1547_6000_0000),
    f64::from_bits(0xBFE7_1547_0000_0000),
    f64::from_bits(0x3FDE_C709_6000_0000),
    f64::from_bits(0xBFD7_15A7_6000_0000),
    f64::from_bits(0x3FD2_77E3_6000_0000),
    f64::from_bits(0xBFCE_ABC8_8000_0000),
    f64::from_bits(0x3FCA_305B_0000_0000),
    f64::from_bits(0xBFC8_74BE_A000_0000),
    f64::from_bits(0x3FC7_D491_0000_0000),
    f64::from_bits(0xBFBC_259D_4000_0000),
];

/// log2((1 + x) / (1 - x)) = 2·log2(e)·(x + x³/3) + x⁵·P(x²) on [0, 0.1716] in float, to 8.5e-12 relative.
#[rustfmt::skip]
pub const LOG2_TAIL_F32: [f64; 3] = [
    f64::from_bits(0x3FE2_7770_E000_0000),
    f64::from_bits(0x3FDA_5BBF_A000_0000),
    f64::from_bits(0x3FD5_9EE0_C000_0000),
];

/// log2((1 + x) / (1 - x)) = 2·log2(e)·(x + x³/3) + x⁵·P(x²) on [0, 0.1716] in double, to 1.1e-20 relative.
#[rustfmt::skip]
pub const LOG2_TAIL_F64: [f64; 7] = [
    f64::from_bits(0x3FE2_776C_50EF_9D23),
    f64::from_bits(0x3FDA_6176_2A75_9B9E),
    f64::from_bits(0x3FD4_84B1_4217_6FF8),
    f64::from_bits(0x3FD0_C9A6_3E16_9BC8),
    f64::from_bits(0x3FCC_69F8_88EE_3B53),
    f64::from_bits(0x3FC8_7B10_DB19_BAF3),
    f64::from_bits(0x3FC8_5E69_0558_97CA),
];

/// ln 2 in float: its first 16 bits, and the rest.
#[rustfmt::skip]
pub const LN_2_F32: [f64; 2] = [
    f64::from_bits(0x3FE6_2E40_0000_0000),
    f64::from_bits(0x3EB7_F7D1_C000_0000),
];

/// ln 2 in double: its first 42 bits, and the rest.
#[rustfmt::skip]
pub const LN_2_F64: [f64; 2] = [
    f64::from_bits(0x3FE6_2E42_FEFA_3800),
    f64::from_bits(0x3D2E_F357_93C7_6730),
];

/// log10(2) in float: its first 16 bits, and the rest.
#[rustfmt::skip]
pub const LOG10_2_F32: [f64; 2] = [
    f64::from_bits(0x3FD3_4420_0000_0000),
    f64::from_bits(0xBEC9_5EC1_0000_0000),
];

/// log10(2) in double: its first 42 bits, and the rest.
#[rustfmt::skip]
pub const LOG10_2_F64: [f64; 2] = [
    f64::from_bits(0x3FD3_4413_509F_7800),
    f64::from_bits(0x3D1F_EF31_1F12_B358),
];

/// 2·log2(e) in float: its first 24 bits, and the rest.
#[rustfmt::skip]
pub const LOG2_LINEAR_F32: [f64; 2] = [
    f64::from_bits(0x4007_1547_6000_0000),
    f64::from_bits(0x3E64_AE0C_0000_0000),
];

/// 2·log2(e) in double: its first 53 bits, and the rest.
#[rustfmt::skip]
pub const LOG2_LINEAR_F64: [f64; 2] = [
    f64::from_bits(0x4007_1547_652B_82FE),
    f64::from_bits(0x3C87_77D0_FFDA_0D24),
];

/// 2·log2(e) / 3 in float: its first 24 bits, and the rest.
#[rustfmt::skip]
pub const LOG2_CUBIC_F32: [f64; 2] = [
    f64::from_bits(0x3FEE_C709_E000_0000),
    f64::from_bits(0xBE3E_2FE0_2000_0000),
];

/// 2·log2(e) / 3 in double: its first 53 bits, and the rest.
#[rustfmt::skip]
pub const LOG2_CUBIC_F64: [f64; 2] = [
    f64::from_bits(0x3FEE_C709_DC3A_03FD),
    f64::from_bits(0x3C8D_27F0_5548_AF0C),
];

/// erf(x) = x·P(x²) on [0, 1] in float, to 1.1e-6 relative.
#[rustfmt::skip]
pub const ERF_COARSE: [f64; 5] = [
    f64::from_bits(0x3FF2_0DD6_0000_0000),
    f64::from_bits(0xBFD8_1170_C000_0000),
    f64::from_bits(0x3FBC_C281_8000_0000),
    f64::from_bits(0xBF9A_0F65_8000_0000),
    f64::from_bits(0x3F6C_A105_8000_0000),
];

/// erf(x) = x·P(x²) on [0, 1] in float, to 5.4e-8 relative.
#[rustfmt::skip]
pub const ERF_F32: [f64; 7] = [
    f64::from_bits(0x3FF2_0DD7_4000_0000),
    f64::from_bits(0xBFD8_1262_C000_0000),
    f64::from_bits(0x3FBC_DFC7_2000_0000),
    f64::from_bits(0xBF9B_4CE1_A000_0000),
    f64::from_bits(0x3F73_BF91_C000_0000),
    f64::from_bits(0xBF3F_633B_6000_0000),
    f64::from_bits(0xBEFD_1200_6000_0000),
];

/// erf(x) = x·P(x²) on [0, 1] in double, to 1.4e-17 relative.
#[rustfmt::skip]
pub const ERF_F64: [f64; 12] = [
    f64::from_bits(0x3FF2_0DD7_5042_9B6D),
    f64::from_bits(0xBFD8_1274_6B03_79B2),
    f64::from_bits(0x3FBC_E2F2_1A04_08D3),
    f64::from_bits(0xBF9B_82CE_311E_E138),
    f64::from_bits(0x3F75_65BC_CF7E_3BED),
    f64::from_bits(0xBF4C_02DB_014C_808B),
    f64::from_bits(0x3F1F_9A2B_758A_D92C),
    f64::from_bits(0xBEEF_4CA2_07AD_7A86),
    f64::from_bits(0x3EBB_97E4_5B1B_A4E4),
    f64::from_bits(0xBE85_BFE7_E4A3_D57E),
    f64::from_bits(0x3E4D_6E40_DB33_6288),
    f64::from_bits(0xBE0A_B163_E7C5_887E),
];

/// erf(1 + d) = 1 - 2^P(d) on [0, 3.25] in float, to 3.0e-6 relative.
#[rustfmt::skip]
pub const ERF_FAR_COARSE: [f64; 4] = [
    f64::from_bits(0xC005_58F9_6000_0000),
    f64::from_bits(0xC00E_7227_4000_0000),
    f64::from_bits(0xBFF3_A17E_8000_0000),
    f64::from_bits(0xBFA3_9AB1_A000_0000),
];

/// erf(1 + d) = 1 - 2^P(d) on [0, 3.25] in float, to 4.5e-9 relative.
#[rustfmt::skip]
pub const ERF_FAR_F32: [f64; 7] = [
    f64::from_bits(0xC005_58EA_E000_0000),
    f64::from_bits(0xC00E_7532_0000_0000),
    f64::from_bits(0xBFF3_7638_A000_0000),
    f64::from_bits(0xBFAE_A7A5_C000_0000),
    f64::from_bits(0x3F8D_394E_E000_0000),
    f64::from_bits(0xBF65_9503_4000_0000),
    f64::from_bits(0x3F31_8B62_6000_0000),
];

/// erf(1 + d) = 1 - 2^P(d) on [0, 5.25] in double, to 5.2e-17 relative.
#[rustfmt::skip]
pub const ERF_FAR_F64: [f64; 17] = [
    f64::from_bits(0xC005_58EA_DA66_37F3),
    f64::from_bits(0xC00E_7532_8FE7_8B88),
    f64::from_bits(0xBFF3_7627_E9B6_1F28),
    f64::from_bits(0xBFAE_B313_67A4_E027),
    f64::from_bits(0x3F8D_A576_21C0_BE64),
    f64::from_bits(0xBF67_603A_82DD_BC5A),
    f64::from_bits(0x3F36_6FB5_D9AA_08B9),
    f64::from_bits(0x3F03_EC9A_7F46_763D),
    f64::from_bits(0xBF04_A39D_4E7A_9405),
    f64::from_bits(0x3EED_A188_B839_E920),
    f64::from_bits(0xBECB_4E4E_DDAF_F416),
    f64::from_bits(0x3E9C_C9F0_0FCC_C0FD),
    f64::from_bits(0x3E48_396C_D30A_FF75),
    f64::from_bits(0xBE55_6CE0_FD85_A7AA),
    f64::from_bits(0x3E33_D1A2_F842_6F32),
    f64::from_bits(0xBE01_F97C_2D4A_3C8E),
    f64::from_bits(0x3DBB_9AE7_231E_D63C),
];

/// erfc(x) = e^(-x²) / (1 + x·P((x - 2) / (x + 2))) on [0, 27.5] in float, to 1.8e-6 relative.
#[rustfmt::skip]
pub const ERFC_COARSE: [f64; 8] = [
    f64::from_bits(0x3FF7_52EE_6000_0000),
    f64::from_bits(0x3FD6_FB6B_8000_0000),
    f64::from_bits(0xBF82_4CB1_0000_0000),
    f64::from_bits(0xBFA7_5C6E_0000_0000),
    f64::from_bits(0x3F5A_72BA_0000_0000),
    f64::from_bits(0x3F85_143A_A000_0000),
    f64::from_bits(0x3EE7_CE15_A000_0000),
    f64::from_bits(0xBF5B_EEA8_E000_0000),
];

/// erfc(x) = e^(-x²) / (1 + x·P((x - 2) / (x + 2))) on [0, 27.5] in float, to 4.3e-8 relative.
#[rustfmt::skip]
pub const ERFC_F32: [f64; 11] = [
    f64::from_bits(0x3FF7_52EE_0000_0000),
    f64::from_bits(0x3FD6_FBC9_A000_0000),
    f64::from_bits(0xBF82_4162_2000_0000),
    f64::from_bits(0xBFA7_8378_2000_0000),
    f64::from_bits(0x3F57_708D_0000_0000),
    f64::from_bits(0x3F87_3DBF_8000_0000),
    f64::from_bits(0x3F41_84CD_2000_0000),
    f64::from_bits(0xBF69_200D_0000_0000),
    f64::from_bits(0xBF42_CF10_A000_0000),
    f64::from_bits(0x3F42_9DD2_C000_0000),
    f64::from_bits(0x3F29_E10F_6000_0000),
];

/// erfc(x) = e^(-x²) / (1 + x·P((x - 2) / (x + 2))) on [0, 27.5] in double, to 1.2e-16 relative.
#[rustfmt::skip]
pub const ERFC_F64: [f64; 26] = [
    f64::from_bits(0x3FF7_52EE_077C_81D6),
    f64::from_bits(0x3FD6_FBCB_C4CF_2C65),
    f64::from_bits(0xBF82_41BE_D310_4275),
    f64::from_bits(0xBFA7_8523_A6C6_F4B2),
    f64::from_bits(0x3F57_8558_2EFF_0196),
    f64::from_bits(0x3F87_6E06_A972_97AC),
    f64::from_bits(0x3F41_9C21_3BCE_91FE),
    f64::from_bits(0xBF6B_691F_EC51_0DF8),
    f64::from_bits(0xBF45_99BE_06E0_D983),
    f64::from_bits(0x3F4F_52F0_1C68_B158),
    f64::from_bits(0x3F3A_93AD_C135_3A49),
    f64::from_bits(0xBF2D_4808_B195_B8D8),
    f64::from_bits(0xBF28_886E_0439_7EDE),
    f64::from_bits(0x3EF9_AF19_388B_2C10),
    f64::from_bits(0x3F11_A813_80A8_F273),
    f64::from_bits(0x3EE8_29C7_ADA9_A9DC),
    f64::from_bits(0xBEF2_8FEE_A5C1_A30A),
    f64::from_bits(0xBEE2_AFA5_E7B3_E3FF),
    f64::from_bits(0x3EC5_0DE6_AC46_3353),
    f64::from_bits(0x3ECB_7EAE_D3FD_19A7),
    f64::from_bits(0x3E94_7643_E23F_8566),
    f64::from_bits(0xBEA7_52AB_0A05_2F2F),
    f64::from_bits(0xBE90_9905_0AC9_BBE6),
    f64::from_bits(0x3E6D_2E6A_9BBA_537D),
    f64::from_bits(0x3E67_6CEA_C724_C01F),
    f64::from_bits(0x3E39_F948_7112_8E8A),
];

/// 1 / Γ(1 + f) = 1 + f·P(f) on [-½, ½] in float, to 6.6e-6 relative.
#[rustfmt::skip]
pub const GAMMA_COARSE: [f64; 6] = [
    f64::from_bits(0x3FE2_7893_E000_0000),
    f64::from_bits(0xBFE4_FCCE_A000_0000),
    f64::from_bits(0xBFA5_A172_2000_0000),
    f64::from_bits(0x3FC5_48E1_E000_0000),
    f64::from_bits(0xBFA4_3E50_C000_0000),
    f64::from_bits(0xBF82_AB4E_2000_0000),
];

/// 1 / Γ(1 + f) = 1 + f·P(f) on [-½, ½] in float, to 5.1e-8 relative.
#[rustfmt::skip]
pub const GAMMA_F32: [f64; 8] = [
    f64::from_bits(0x3FE2_788D_0000_0000),
    f64::from_bits(0xBFE4_FCF4_0000_0000),
    f64::from_bits(0xBFA5_817C_2000_0000),
    f64::from_bits(0x3FC5_511F_6000_0000),
    f64::from_bits(0xBFA5_98A4_6000_0000),
    f64::from_bits(0xBF83_B5FB_2000_0000),
    f64::from_bits(0x3F7D_1D15_E000_0000),
    f64::from_bits(0xBF52_52F5_6000_0000),
];

/// 1 / Γ(1 + f) = 1 + f·P(f) on [-½, ½] in double, to 1.3e-16 relative.
#[rustfmt::skip]
pub const GAMMA_F64: [f64; 15] = [
    f64::from_bits(0x3FE2_788C_FC6F_B619),
    f64::from_bits(0xBFE4_FCF4_026A_FA2B),
    f64::from_bits(0xBFA5_815E_8FA2_6F42),
    f64::from_bits(0x3FC5_5123_20B4_39E8),
    f64::from_bits(0xBFA5_9AF1_03C3_7E7C),
    f64::from_bits(0xBF83_B4AF_2838_5EA7),
    f64::from_bits(0x3F7D_919C_52AA_5C32),
    f64::from_bits(0xBF53_1711_3662_5469),
    f64::from_bits(0xBF2C_3650_1D1E_66AA),
    f64::from_bits(0x3F20_C8AA_75FA_C463),
    f64::from_bits(0xBEF5_1CE0_EFAF_1B19),
    f64::from_bits(0xBEB5_0276_01EF_1B62),
    f64::from_bits(0x3EB3_01B2_6790_2764),
    f64::from_bits(0xBE8A_F6E0_CDD7_8962),
    f64::from_bits(0x3E38_4394_BA58_17EF),
];

/// ln Γ(x) = (x - 1)·(x - 2)·P((x - 1.5) / (x + 1.5)) on [½, 4] in float, to 2.1e-5 relative.
#[rustfmt::skip]
pub const LGAMMA_COARSE: [f64; 7] = [
    f64::from_bits(0x3FDE_EB89_A000_0000),
    f64::from_bits(0xBFDC_0885_8000_0000),
    f64::from_bits(0x3FC0_7A9E_A000_0000),
    f64::from_bits(0xBFC2_B8AA_2000_0000),
    f64::from_bits(0x3FB3_C2C6_8000_0000),
    f64::from_bits(0xBFC0_7EF6_0000_0000),
    f64::from_bits(0x3FBB_8A59_C000_0000),
];

/// ln Γ(x) = (x - 1)·(x - 2)·P((x - 1.5) / (x + 1.5)) on [½, 4] in float, to 7.7e-8 relative.
#[rustfmt::skip]
pub const LGAMMA_F32: [f64; 11] = [
    f64::from_bits(0x3FDE_EB95_A000_0000),
    f64::from_bits(0xBFDC_063B_0000_0000),
    f64::from_bits(0x3FC0_6D08_0000_0000),
    f64::from_bits(0xBFC3_4BEA_C000_0000),
    f64::from_bits(0x3FB5_C953_E000_0000),
    f64::from_bits(0xBFB8_26CF_4000_0000),
    f64::from_bits(0x3FB1_297F_C000_0000),
    f64::from_bits(0xBFAD_4CE9_8000_0000),
    f64::from_bits(0x3F9E_0443_A000_0000),
    f64::from_bits(0xBFB7_F576_A000_0000),
    f64::from_bits(0x3FB9_F1D7_4000_0000),
];

/// ln Γ(x) = (x - 1)·(x - 2)·P((x - 1.5) / (x + 1.5)) on [½, 4] in double, to 1.3e-16 relative.
#[rustfmt::skip]
pub const LGAMMA_F64: [f64; 26] = [
    f64::from_bits(0x3FDE_EB95_B094_C191),
    f64::from_bits(0xBFDC_0638_869C_10E5),
    f64::from_bits(0x3FC0_6CE2_B081_19BA),
    f64::from_bits(0xBFC3_4D88_8B79_C8AA),
    f64::from_bits(0x3FB5_D697_320F_A892),
    f64::from_bits(0xBFB7_DCA5_12FF_8141),
    f64::from_bits(0x3FB0_570A_28E5_6031),
    f64::from_bits(0xBFB1_5473_EFAE_1CD9),
    f64::from_bits(0x3FAA_11A1_70FD_B76F),
    f64::from_bits(0xBFAB_3C5C_FAF9_4049),
    f64::from_bits(0x3FA5_ABD5_1084_212E),
    f64::from_bits(0xBFA6_6FC2_6983_25AB),
    f64::from_bits(0x3FA2_8AAF_CC1A_F132),
    f64::from_bits(0xBFA3_1FCC_0827_BAF3),
    f64::from_bits(0x3FA0_2AFA_B277_8D3A),
    f64::from_bits(0xBFA0_2BB9_677F_2EEB),
    f64::from_bits(0x3F9D_49F6_E84E_FDCB),
    f64::from_bits(0xBFA1_BEB4_BD36_50D4),
    f64::from_bits(0x3F96_8364_F4D2_567F),
    f64::from_bits(0x3F67_16D9_EDA0_B1D5),
    f64::from_bits(0x3FA2_D688_1FB5_D05F),
    f64::from_bits(0xBFBC_C998_A47D_8A99),
    f64::from_bits(0xBF90_3F53_F7D7_4DF8),
    f64::from_bits(0x3FC2_9A53_7054_7C48),
    f64::from_bits(0x3FB2_3716_260A_5B8B),
    f64::from_bits(0xBFC5_C9A0_B81C_921D),
];

/// ln Γ(x) = (x - ½)·(ln(x) - 1) + ln √(2π) - ½ + P(1 / x²) / x from 4 up in float, to 4.4e-6 relative.
#[rustfmt::skip]
pub const LGAMMA_FAR_COARSE: [f64; 2] = [
    f64::from_bits(0x3FB5_554F_4000_0000),
    f64::from_bits(0xBF66_5DDE_4000_0000),
];

/// ln Γ(x) = (x - ½)·(ln(x) - 1) + ln √(2π) - ½ + P(1 / x²) / x from 4 up in float, to 6.0e-8 relative.
#[rustfmt::skip]
pub const LGAMMA_FAR_F32: [f64; 3] = [
    f64::from_bits(0x3FB5_5555_4000_0000),
    f64::from_bits(0xBF66_BF05_A000_0000),
    f64::from_bits(0x3F48_58DB_E000_0000),
];

/// ln Γ(x) = (x - ½)·(ln(x) - 1) + ln √(2π) - ½ + P(1 / x²) / x from 4 up in double, to 2.5e-16 relative.
#[rustfmt::skip]
pub const LGAMMA_FAR_F64: [f64; 9] = [
    f64::from_bits(0x3FB5_5555_5555_5554),
    f64::from_bits(0xBF66_C16C_16BF_8E18),
    f64::from_bits(0x3F4A_01A0_0CFF_A8DF),
    f64::from_bits(0xBF43_812F_4C9F_9BD0),
    f64::from_bits(0x3F4B_921D_6127_BDD8),
    f64::from_bits(0xBF5F_1F23_80AC_419B),
    f64::from_bits(0x3F77_FB2D_ED43_4C1B),
    f64::from_bits(0xBF93_1833_E3B2_BE23),
    f64::from_bits(0x3FA3_1D81_5F01_D715),
];

/// sin(πx) / π = x + x³·P(x²) on [0, 0.5] in float, to 1.1e-6 relative.
#[rustfmt::skip]
pub const LGAMMA_SINE_COARSE: [f64; 3] = [
    f64::from_bits(0xBFFA_5152_4000_0000),
    f64::from_bits(0x3FE9_EA96_E000_0000),
    f64::from_bits(0xBFC6_D15B_2000_0000),
];

/// sin(πx) / π = x + x³·P(x²) on [0, 0.5] in float, to 6.4e-9 relative.
#[rustfmt::skip]
pub const LGAMMA_SINE_F32: [f64; 4] = [
    f64::from_bits(0xBFFA_51A5_A000_0000),
    f64::from_bits(0x3FE9_F993_E000_0000),
    f64::from_bits(0xBFC8_6081_E000_0000),
    f64::from_bits(0x3F99_5076_8000_0000),
];

/// sin(πx) / π = x + x³·P(x²) on [0, 0.5] in double, to 1.5e-16 relative.
#[rustfmt::skip]
pub const LGAMMA_SINE_F64: [f64; 7] = [
    f64::from_bits(0xBFFA_51A6_6253_06FE),
    f64::from_bits(0x3FE9_F9CB_402B_20C9),
    f64::from_bits(0xBFC8_6A8E_46CB_3729),
    f64::from_bits(0x3F9A_C680_3233_B692),
    f64::from_bits(0xBF63_380B_32FC_22E0),
    f64::from_bits(0x3F23_710C_8097_AF87),
    f64::from_bits(0xBEDC_3619_F3B0_6406),
];

/// ln √(2π) - ½ in double.
#[rustfmt::skip]
pub const STIRLING: [f64; 1] = [
    f64::from_bits(0x3FDA_CFE3_90C9_7D69),
];
