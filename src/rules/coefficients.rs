//! Written by `scripts/coefficients.js`; change that, not this.
//!
//! Each number is exact in the format named above it. Polynomials start at the constant term.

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

/// log2(1 + f) = f·P(f) for 1 + f in [√½, √2] in float, to 5.0e-5 relative.
#[rustfmt::skip]
pub const LOG2_COARSE: [f64; 5] = [
    f64::from_bits(0x3FF7_1514_4000_0000),
    f64::from_bits(0xBFE7_0EC9_6000_0000),
    f64::from_bits(0x3FDF_0F43_2000_0000),
    f64::from_bits(0xBFD9_0460_C000_0000),
    f64::from_bits(0x3FD0_4DD8_A000_0000),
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

/// ln 2 in float: its first 16 bits, and the rest.
#[rustfmt::skip]
pub const LN_2_F32: [f64; 2] = [
    f64::from_bits(0x3FE6_2E40_0000_0000),
    f64::from_bits(0x3EB7_F7D1_C000_0000),
];
