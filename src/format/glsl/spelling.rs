//! How GLSL ES spells the IR. Its helpers work on scalars, bar those that mix lanes.

use crate::format::source::{LanguageTable, Scalar, SourceType, Spelling, Syntax};
use crate::ir::{Kinds, Language, Op::*, Type};
use crate::target::Support;

pub static ES_300: LanguageTable = TABLE;

pub static ES_100: LanguageTable = LanguageTable {
    name: "GLSL ES 1.00",
    // Its only integer is a lane's number.
    scalars: &[FLOAT, BOOL, Scalar::new(Type::I32, false, ["int", ""], &["ivec#"])],
    spellings: SPELLINGS,
    rows: &[
        (Support::Native, Kinds::FLOAT, &[Frac, FDot, Normalize]),
        (Support::Carried, Kinds::FLOAT, &[RoundEven]),
    ],
    has_bits: false,
    // It takes only counted loops. No rule's goes round so often.
    syntax: Syntax { open_loop: "for (int lk_i = 0; lk_i < 255; lk_i++) {", ..SYNTAX },
    ..TABLE
};

const TABLE: LanguageTable = LanguageTable {
    name: "GLSL ES 3.00",
    names: Language::Glsl,
    scalars: &[
        FLOAT,
        BOOL,
        Scalar::new(Type::I32, false, ["uint", "u"], &["uvec#"]),
        Scalar::new(Type::I32, true, ["int", ""], &["ivec#"]),
    ],
    spell_type: |ty| ES_300.type_name(ty.into()),
    spell_signed_type: |ty| ES_300.type_name(SourceType { ty, is_signed: ty.is_int() }),
    spellings: SPELLINGS.split_at(1).1,
    comparisons: COMPARISONS,
    rows: &[(Support::Native, Kinds::FLOAT, &[Frac, FDot, Normalize, IsNan, IsInf])],
    has_overloads: true,
    has_bits: true,
    syntax: SYNTAX,
};

const SYNTAX: Syntax = Syntax {
    function: ["Q ", " {"],
    parameter: "Q N",
    precision: "highp ",
    // An app may define a macro of any short name.
    local_prefix: "lk_",
    structure: ["struct T {", " Q N;", " };"],
    binding: "Q N = ",
    variable: "Q N = ",
    empty_variable: "Q N;",
    open_if: "if (A) {",
    open_loop: "while (true) {",
    break_unless: "if (!A) break;",
    not: "!A",
    splat: None,
    // It has no 64-bit types.
    carried_vector: "",
    words: [""; 2],
};

const FLOAT: Scalar = Scalar::new(Type::F32, false, ["float", ""], &["vec#"]);
const BOOL: Scalar = Scalar::new(Type::I1, false, ["bool", ""], &["bvec#"]);

/// The first is for ES 1.00 alone.
const SPELLINGS: &[Spelling] = &[
    Spelling::new("sign(A) * floor(abs(A))", &[FTrunc]),
    Spelling::new("A * B + C", &[FMulAdd]),
    Spelling::new("A == A", &[IsNotNan]),
    Spelling::new("-A", &[FNeg]),
    Spelling::new("A ? B : C", &[Select]),
    Spelling::new("A && B", &[And]).from(Kinds::I1),
    Spelling::new("A || B", &[Or]).from(Kinds::I1),
    Spelling::new("A != B", &[Xor]).from(Kinds::I1),
    Spelling::new("A F B", &[FAdd, FSub, FMul, FDiv]),
    Spelling::new("A F B", &[Add, Sub, Mul, UDiv, URem, And, Or, Xor, Shl, LShr]),
    Spelling::new("T(X F B)", &[AShr]),
    Spelling::new("T(X F Y)", &[SDiv]),
    Spelling::new("T(F(X, Y))", &[SMin, SMax]),
    Spelling::new("T(F(X))", &[Abs]),
    Spelling::new("A", &[Freeze]),
    Spelling::new("A[B]", &[ExtractElement]),
    Spelling::new("T(A & K(1))", &[Trunc]).to(Kinds::I1),
    Spelling::new("T(A)", &[ZExt, UIToFP, FPToUI]),
    Spelling::new("T(-S(A))", &[SExt, SIToFP]).from(Kinds::I1),
    Spelling::new("T(X)", &[SIToFP]),
    Spelling::new("T(S(A))", &[FPToSI]),
    Spelling::new("floatBitsToUint(A)", &[Bitcast]).from(Kinds::F32),
    Spelling::new("uintBitsToFloat(A)", &[Bitcast]).to(Kinds::F32),
];

#[rustfmt::skip]
const COMPARISONS: [&str; 26] = [
    "false", "A == B", "A > B", "A >= B", "A < B", "A <= B", "A < B || A > B",
    "A == A && B == B", "A != A || B != B", "!(A < B || A > B)",
    "!(A <= B)", "!(A < B)", "!(A >= B)", "!(A > B)", "A != B", "true",
    "A == B", "A != B", "A > B", "A >= B", "A < B", "A <= B", "X > Y", "X >= Y", "X < Y", "X <= Y",
];
