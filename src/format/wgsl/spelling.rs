//! How WGSL, with wgpu's 64-bit types, spells the IR.

use crate::format::source::{LanguageTable, Scalar, SourceType, Spelling, Syntax};
use crate::ir::{Kinds, Language, Op::*, Type};
use crate::target::Support;

pub static WGSL: LanguageTable = LanguageTable {
    name: "WGSL",
    names: Language::Wgsl,
    scalars: SCALARS,
    spell_type: |ty| WGSL.type_name(ty.into()),
    spell_signed_type: |ty| WGSL.type_name(SourceType { ty, is_signed: ty.is_int() }),
    spellings: SPELLINGS,
    comparisons: COMPARISONS,
    rows: &[
        (Support::Native, Kinds::FLOAT, &[Frac, FDot, Normalize, IsNan, Ldexp]),
        // A double's bits would need a type that the device may lack.
        (Support::Carried, Kinds::F64, &[IsNan, IsNotNan]),
        // It need not be fused.
        (Support::Carried, Kinds::ANY, &[Fma]),
        // Tint makes some 25 steps of it for Vulkan and Direct3D, where the rule takes 7.
        (Support::Carried, Kinds::I32, &[Ctlz]),
        // Unlike Vulkan, WGSL defines it for negative operands.
        (Support::Native, Kinds::INT, &[SRem]),
    ],
    has_overloads: false,
    has_bits: true,
    syntax: Syntax {
        function: ["fn ", " -> T {"],
        parameter: "N: T",
        precision: "",
        local_prefix: "",
        structure: ["struct T {", " N: T,", " }"],
        binding: "let N = ",
        variable: "var N = ",
        empty_variable: "var N: T;",
        open_if: "if A {",
        open_loop: "loop {",
        // Mesa takes several times as long over a loop that leaves by an `if`.
        break_unless: "continuing { break if !A; }",
        not: "!A",
        splat: Some("vec#"),
        carried_vector: "array<W, #>",
        words: ["W(u32(A), u32(A >> 32u))", "T(A.x) | (T(A.y) << 32u)"],
    },
};

const SCALARS: &[Scalar] = &[
    Scalar::new(Type::F32, false, ["f32", "f"], &["vec#<f32>", "vec#f"]),
    Scalar::new(Type::I32, false, ["u32", "u"], &["vec#<u32>", "vec#u"]),
    Scalar::new(Type::I32, true, ["i32", "i"], &["vec#<i32>", "vec#i"]),
    Scalar::new(Type::F16, false, ["f16", "h"], &["vec#<f16>", "vec#h"]),
    Scalar::new(Type::I1, false, ["bool", ""], &["vec#<bool>"]),
    Scalar::new(Type::F64, false, ["f64", "lf"], &["vec#<f64>"]),
    Scalar::new(Type::I64, false, ["u64", "lu"], &["vec#<u64>"]),
    Scalar::new(Type::I64, true, ["i64", "li"], &["vec#<i64>"]),
];

const SPELLINGS: &[Spelling] = &[
    Spelling::new("A * B + C", &[FMulAdd]),
    Spelling::new("A F A", &[IsNan, IsNotNan]),
    Spelling::new("-A", &[FNeg]),
    Spelling::new("select(C, B, A)", &[Select]),
    Spelling::new("A != B", &[Xor]).from(Kinds::I1),
    Spelling::new("A F K(B)", &[Shl, LShr]).from(Kinds::I64),
    Spelling::new("T(X F K(B))", &[AShr]).from(Kinds::I64),
    Spelling::new("A F B", &[FAdd, FSub, FMul, FDiv, FRem]),
    Spelling::new("A F B", &[Add, Sub, Mul, UDiv, URem, And, Or, Xor, Shl, LShr]),
    Spelling::new("T(X F B)", &[AShr]),
    Spelling::new("T(X F Y)", &[SDiv, SRem]),
    Spelling::new("T(F(X, Y))", &[SMin, SMax]),
    Spelling::new("T(F(X))", &[Abs]),
    Spelling::new("F(A, Y)", &[Ldexp]),
    Spelling::new("A", &[Freeze]),
    Spelling::new("A[B]", &[ExtractElement]),
    Spelling::new("T(K(A) & K(1))", &[Trunc]).to(Kinds::I1),
    Spelling::new("T(A)", &[Trunc, ZExt, UIToFP, FPToUI, FPTrunc, FPExt, ToHalf, FromHalf]),
    Spelling::new("T(-S(A))", &[SExt, SIToFP]).from(Kinds::I1),
    Spelling::new("T(X)", &[SExt, SIToFP]),
    Spelling::new("T(S(A))", &[FPToSI]),
    Spelling::new("bitcast<u32>(H(L, 0h))", &[HalfToWord]),
    Spelling::new("bitcast<H>(L).x", &[WordToHalf]),
    Spelling::new("bitcast<T>(A)", &[Bitcast]),
];

#[rustfmt::skip]
const COMPARISONS: [&str; 26] = [
    "T(false)", "A == B", "A > B", "A >= B", "A < B", "A <= B", "(A < B) | (A > B)",
    "(A == A) & (B == B)", "(A != A) | (B != B)", "!((A < B) | (A > B))",
    "!(A <= B)", "!(A < B)", "!(A >= B)", "!(A > B)", "A != B", "T(true)",
    "A == B", "A != B", "A > B", "A >= B", "A < B", "A <= B", "X > Y", "X >= Y", "X < Y", "X <= Y",
];
