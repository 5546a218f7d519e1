//! DXIL: what it lacks, and its own operations, which are calls to `dx.op` functions.

pub mod wave;

use super::{Support::*, Table};
use crate::ir::{Kinds, Op, Op::*};
use crate::options::Pass;

/// Applied over [`OPERATIONS`], each of which is native for its overloads.
pub static TABLE: Table = Table {
    intrinsics: Missing,
    directx: Missing,
    rows: &[
        (Missing, Kinds::ANY, &[FNeg, Freeze, Intrinsic]),
        // No accuracy is stated for frem, and D3D narrows toward zero.
        (Unreliable, Kinds::ANY, &[FRem, ToHalf]),
        // Bounded only within 100 pi, or not at all.
        (Unreliable, Kinds::F16_F32, &[Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh]),
        // Four of its masks are operations.
        (Unreliable, Kinds::F16_F32, &[IsFPClass]),
        // `dxil-op-lower` turns it into CountBits and a cast.
        (Native, Kinds::I16_TO_I64, &[CtPop]),
    ],
    types: &[(super::TypeAction::ComputedWider, Kinds::I8.union(Kinds::OTHER))],
    reassociates: false,
    favored: &[Br, Fma],
    approximate_log2: None,
    passes: &[
        Pass::DxilMemIntrinsics,
        Pass::Legalize,
        Pass::ScalarizerLoadStore,
        Pass::DxilLegalize,
        Pass::DxilOpLower,
    ],
};

/// Before this shader model, IsNaN and IsInf on a half are not to be relied on.
pub const HALF_CLASSIFICATION: (u8, u8) = (6, 9);

/// These flush a float's subnormals in any denormal mode, and Log2 is coarse near 1. Only `precise`
/// minds either.
pub const FLUSHING: [Op; 2] = [Exp2, Log2];

/// The masks of `is.fpclass` that are operations.
pub const CLASS_TESTS: [(i64, Op); 4] =
    [(3, IsNan), (516, IsInf), (504, IsFinite), (264, IsNormal)];

bitflags::bitflags! {
    /// Shader stages, as far as operations tell them apart.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Stages: u8 {
        const PIXEL = 1;
        const COMPUTE = 1 << 1;
        /// Also amplification and node.
        const MESH = 1 << 2;
        const LIBRARY = 1 << 3;
        const OTHER = 1 << 4;
        /// A library may hold entry points of any stage.
        const THREADED = Self::COMPUTE.bits() | Self::MESH.bits() | Self::LIBRARY.bits();
    }
}

impl Stages {
    /// By a triple's name for it, or DXC's. All of them, if it is not a stage's name.
    pub fn named(name: &str) -> Stages {
        const NAMES: [&str; 5] = [
            "pixel ps",
            "compute cs",
            "mesh amplification node ms as",
            "library lib",
            "vertex geometry hull domain vs gs hs ds raygeneration intersection anyhit closesthit miss callable",
        ];
        let index = NAMES.iter().position(|names| names.split(' ').any(|it| it == name));
        index.map_or(Stages::all(), |index| Stages::from_bits_retain(1 << index))
    }
}

/// The `%dx.types` struct that an operation gives, if it gives more than one value.
pub fn struct_name(op: Op) -> &'static str {
    match op {
        SplitDouble => "splitdouble",
        UAddOverflow => "i32c",
        IMul | UMul => "twoi32",
        _ => "fouri32",
    }
}

/// Which type names a `dx.op` function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Overload {
    Operand,
    Result,
    None,
}

pub struct Operation {
    pub op: Op,
    pub opcode: u8,
    /// As LLVM's errors print it.
    pub name: &'static str,
    /// Operations of one class and type share a declaration.
    pub class: &'static str,
    pub kinds: Kinds,
}

impl Operation {
    pub fn of(op: Op) -> Option<&'static Operation> {
        OPERATIONS.get(INDEX[op as usize] as usize)
    }

    pub fn numbered(opcode: u64) -> Option<&'static Operation> {
        OPERATIONS.iter().find(|operation| u64::from(operation.opcode) == opcode)
    }

    pub fn overload(&self) -> Overload {
        match self.op {
            MakeDouble => Overload::Result,
            LegacyF16ToF32 | LegacyF32ToF16 => Overload::None,
            _ => Overload::Operand,
        }
    }

    pub fn first_shader_model(&self) -> (u8, u8) {
        if matches!(self.op, Dot2Add | Dot4AddI8 | Dot4AddU8) { (6, 4) } else { (6, 0) }
    }

    /// Whether it needs a stage that has thread groups.
    pub fn needs_threads(&self) -> bool {
        matches!(self.op, ThreadId | GroupId | ThreadIdInGroup | FlatThreadIdInGroup)
    }
}

macro_rules! operations {
    ($($class:literal $kinds:ident { $($op:ident $opcode:literal $name:literal),* })*) => {
        pub const OPERATIONS: &[Operation] = &[$($(
            Operation { op: $op, opcode: $opcode, name: $name, class: $class, kinds: Kinds::$kinds },
        )*)*];
    };
}

operations! {
    "unary" FLOAT { FAbs 6 "Abs", Saturate 7 "Saturate" }
    "isSpecialFloat" F16_F32 { IsNan 8 "IsNaN", IsInf 9 "IsInf" }
    "isSpecialFloat" F16_F32 { IsFinite 10 "IsFinite", IsNormal 11 "IsNormal" }
    "unary" F16_F32 {
        Cos 12 "Cos", Sin 13 "Sin", Tan 14 "Tan", Acos 15 "ACos", Asin 16 "ASin", Atan 17 "ATan",
        Cosh 18 "HCos", Sinh 19 "HSin", Tanh 20 "HTan", Exp2 21 "Exp2", Frac 22 "Frac",
        Log2 23 "Log2", Sqrt 24 "Sqrt", Rsqrt 25 "RSqrt",
        RoundEven 26 "Round", Floor 27 "Floor", Ceil 28 "Ceil", FTrunc 29 "Trunc"
    }
    "unary" I16_TO_I64 { BitReverse 30 "Rbits" }
    "unaryBits" I16_TO_I64 {
        CountBits 31 "CountBits", FirstBitLow 32 "FirstbitLo",
        FirstBitUHigh 33 "FirstbitHi", FirstBitSHigh 34 "FirstbitSHi"
    }
    "binary" FLOAT { MaxNum 35 "FMax", MinNum 36 "FMin" }
    "binary" I16_TO_I64 { SMax 37 "SMax", SMin 38 "SMin", UMax 39 "UMax", UMin 40 "UMin" }
    "binaryWithTwoOuts" I32 { IMul 41 "IMul", UMul 42 "UMul" }
    "binaryWithCarryOrBorrow" I32 { UAddOverflow 44 "UAddc" }
    "tertiary" FLOAT { FMulAdd 46 "FMad" }
    "tertiary" F64 { Fma 47 "Fma" }
    "tertiary" I16_TO_I64 { IMad 48 "IMad", UMad 49 "UMad" }
    "dot2" F16_F32 { Dot2 54 "Dot2" }
    "dot3" F16_F32 { Dot3 55 "Dot3" }
    "dot4" F16_F32 { Dot4 56 "Dot4" }
    "threadId" I32 { ThreadId 93 "ThreadId" }
    "groupId" I32 { GroupId 94 "GroupId" }
    "threadIdInGroup" I32 { ThreadIdInGroup 95 "ThreadIdInGroup" }
    "flattenedThreadIdInGroup" I32 { FlatThreadIdInGroup 96 "FlattenedThreadIdInGroup" }
    "makeDouble" I32 { MakeDouble 101 "MakeDouble" }
    "splitDouble" F64 { SplitDouble 102 "SplitDouble" }
    "legacyF32ToF16" F32 { LegacyF32ToF16 130 "LegacyF32ToF16" }
    "legacyF16ToF32" I32 { LegacyF16ToF32 131 "LegacyF16ToF32" }
    "dot2AddHalf" F32 { Dot2Add 162 "Dot2AddHalf" }
    "dot4AddPacked" I32 { Dot4AddI8 163 "Dot4AddI8Packed", Dot4AddU8 164 "Dot4AddU8Packed" }
}

/// Each operation's place in [`OPERATIONS`], or one past any.
static INDEX: [u8; Op::COUNT] = {
    let mut index = [u8::MAX; Op::COUNT];
    let mut row = 0;
    while row < OPERATIONS.len() {
        index[OPERATIONS[row].op as usize] = row as u8;
        row += 1;
    }
    index
};
