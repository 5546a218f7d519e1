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
