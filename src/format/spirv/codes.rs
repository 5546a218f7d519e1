//! The numbers of SPIR-V that lowerkit knows, and which instruction is which operation.

use crate::ir::{Kinds, Language, Op, Type};
use crate::options::Target;
use crate::target::{Legality, Profile, Support};

/// An opcode, or an extended instruction's number plus its set's base.
pub type Opcode = u16;

pub const UNDEF: Opcode = 1;
pub const NAME: Opcode = 5;
pub const STRING: Opcode = 7;
pub const LINE: Opcode = 8;
pub const EXTENSION: Opcode = 10;
pub const EXT_INST_IMPORT: Opcode = 11;
pub const EXT_INST: Opcode = 12;
pub const MEMORY_MODEL: Opcode = 14;
pub const ENTRY_POINT: Opcode = 15;
pub const EXECUTION_MODE: Opcode = 16;
pub const CAPABILITY: Opcode = 17;
pub const TYPE_BOOL: Opcode = 20;
pub const TYPE_INT: Opcode = 21;
pub const TYPE_FLOAT: Opcode = 22;
pub const TYPE_VECTOR: Opcode = 23;
pub const TYPE_ARRAY: Opcode = 28;
pub const TYPE_STRUCT: Opcode = 30;
pub const TYPE_FUNCTION: Opcode = 33;
pub const CONSTANT_TRUE: Opcode = 41;
pub const CONSTANT_FALSE: Opcode = 42;
pub const CONSTANT: Opcode = 43;
pub const CONSTANT_COMPOSITE: Opcode = 44;
pub const CONSTANT_NULL: Opcode = 46;
pub const SPEC_CONSTANT_OP: Opcode = 52;
pub const FUNCTION: Opcode = 54;
pub const FUNCTION_PARAMETER: Opcode = 55;
pub const FUNCTION_END: Opcode = 56;
pub const FUNCTION_CALL: Opcode = 57;
pub const VARIABLE: Opcode = 59;
pub const LOAD: Opcode = 61;
pub const STORE: Opcode = 62;
pub const ACCESS_CHAIN: Opcode = 65;
pub const IN_BOUNDS_ACCESS_CHAIN: Opcode = 66;
pub const DECORATE: Opcode = 71;
pub const GROUP_DECORATE: Opcode = 74;
pub const VECTOR_SHUFFLE: Opcode = 79;
pub const COMPOSITE_CONSTRUCT: Opcode = 80;
pub const COMPOSITE_EXTRACT: Opcode = 81;
pub const COMPOSITE_INSERT: Opcode = 82;
pub const COPY_OBJECT: Opcode = 83;
pub const U_CONVERT: Opcode = 113;
pub const F_CONVERT: Opcode = 115;
pub const BITCAST: Opcode = 124;
pub const I_SUB: Opcode = 130;
pub const F_MUL: Opcode = 133;
pub const U_MUL_EXTENDED: Opcode = 151;
pub const ANY: Opcode = 154;
pub const ALL: Opcode = 155;
pub const VECTOR_TIMES_SCALAR: Opcode = 142;
pub const IS_NAN: Opcode = 156;
pub const LOGICAL_EQUAL: Opcode = 164;
pub const LOGICAL_NOT_EQUAL: Opcode = 165;
pub const LOGICAL_OR: Opcode = 166;
pub const LOGICAL_AND: Opcode = 167;
pub const LOGICAL_NOT: Opcode = 168;
pub const SELECT: Opcode = 169;
pub const I_NOT_EQUAL: Opcode = 171;
pub const F_ORD_EQUAL: Opcode = 180;
pub const F_UNORD_NOT_EQUAL: Opcode = 183;
pub const BITWISE_AND: Opcode = 199;
pub const PHI: Opcode = 245;
pub const LOOP_MERGE: Opcode = 246;
pub const SELECTION_MERGE: Opcode = 247;
pub const LABEL: Opcode = 248;
pub const BRANCH: Opcode = 249;
pub const BRANCH_CONDITIONAL: Opcode = 250;
pub const SWITCH: Opcode = 251;
pub const RETURN_VALUE: Opcode = 254;
pub const NO_LINE: Opcode = 317;
pub const MODULE_PROCESSED: Opcode = 330;
pub const EXECUTION_MODE_ID: Opcode = 331;
pub const DECORATE_ID: Opcode = 332;
pub const DECORATE_STRING: Opcode = 5632;
pub const MEMBER_DECORATE_STRING: Opcode = 5633;

pub const RELAXED_PRECISION: u32 = 0;
pub const FP_ROUNDING_MODE: u32 = 39;
pub const FP_FAST_MATH_MODE: u32 = 40;
pub const NO_CONTRACTION: u32 = 42;

/// No core instruction that we translate has an opcode this high.
pub const GLSL: Opcode = 256;
pub const TRINARY: Opcode = GLSL + 96;
pub const CODES: usize = TRINARY as usize + 10;
pub const GLSL_NAME: &[u8] = b"GLSL.std.450";
pub const TRINARY_NAME: &[u8] = b"SPV_AMD_shader_trinary_minmax";

pub const PACK_HALF: Opcode = GLSL + 58;
pub const UNPACK_HALF: Opcode = GLSL + 62;
pub const DISTANCE: Opcode = GLSL + 67;
pub const FIND_U_MSB: Opcode = GLSL + 75;

/// In the order of [`Predicate`](crate::ir::Predicate). Zero where a shader has no instruction.
#[rustfmt::skip]
pub const COMPARISONS: [u8; 26] = [
    0, 180, 186, 190, 184, 188, 182, 0, 0, 181, 187, 191, 185, 189, 183, 0,
    170, 171, 172, 174, 176, 178, 173, 175, 177, 179,
];

/// FMin, FMax and FClamp, which are NMin, NMax and NClamp with nothing promised for a NaN.
pub const IGNORING_NAN: [(Opcode, Op); 3] =
    [(GLSL + 37, Op::MinNum), (GLSL + 40, Op::MaxNum), (GLSL + 43, Op::NClamp)];

/// Runs of instructions with consecutive numbers, whose operands are the operation's.
#[rustfmt::skip]
const RUNS: &[(Opcode, &[Op])] = {
    use Op::*;
    &[
        (109, &[FPToUI, FPToSI, SIToFP, UIToFP, ZExt, SExt, FPExt, QuantizeToHalf]),
        (127, &[FNeg, Add, FAdd, Sub, FSub, Mul, FMul, UDiv, SDiv, FDiv, URem, SRem]),
        (139, &[SMod, FRem, FMod]),
        (148, &[FDot]),
        (IS_NAN, &[IsNan, IsInf]),
        (194, &[LShr, AShr, Shl, Or, Xor, And]),
        (204, &[BitReverse, CtPop]),
        (GLSL + 1, &[Round, RoundEven, FTrunc, FAbs, Abs]),
        (GLSL + 8, &[Floor, Ceil, Frac, Radians, Degrees, Sin, Cos, Tan, Asin, Acos, Atan]),
        (GLSL + 19, &[Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Atan2, Pow]),
        (GLSL + 27, &[Exp, Log, Exp2, Log2, Sqrt, Rsqrt]),
        (GLSL + 38, &[UMin, SMin]),
        (GLSL + 41, &[UMax, SMax]),
        (GLSL + 44, &[UClamp, SClamp, Lerp]),
        (GLSL + 48, &[Step, Smoothstep, Fma]),
        (GLSL + 53, &[Ldexp]),
        (PACK_HALF, &[PackHalf]),
        (UNPACK_HALF, &[UnpackHalf]),
        (GLSL + 66, &[Length]),
        (GLSL + 68, &[Cross, Normalize]),
        (GLSL + 73, &[FirstBitLow]),
        (GLSL + 79, &[MinNum, MaxNum, NClamp]),
        (TRINARY + 1, &[FMin3, UMin3, SMin3, FMax3, UMax3, SMax3, FMid3, UMid3, SMid3]),
    ]
};

/// Operations that share an instruction with one above, or that the writer spells by itself.
#[rustfmt::skip]
const WRITTEN: &[(Opcode, Op)] = &[
    (U_CONVERT, Op::Trunc), (F_CONVERT, Op::FPTrunc), (F_CONVERT, Op::ToHalf),
    (F_CONVERT, Op::FromHalf), (SELECT, Op::Select), (BITCAST, Op::Bitcast),
    (BITCAST, Op::SplitDouble), (BITCAST, Op::Word), (BITCAST, Op::MakeDouble),
    (I_NOT_EQUAL, Op::ICmp), (I_NOT_EQUAL, Op::FCmp), (F_ORD_EQUAL, Op::IsNotNan),
];

/// The table above, both ways.
pub struct Spelling {
    pub operation: [Option<Op>; CODES],
    /// Zero for an operation that SPIR-V lacks.
    pub code: [Opcode; Op::COUNT],
}

pub static SPELLING: Spelling = {
    let mut it = Spelling { operation: [None; CODES], code: [0; Op::COUNT] };
    let mut row = 0;
    while row < RUNS.len() {
        let ((first, ops), mut index) = (RUNS[row], 0);
        while index < ops.len() {
            it.operation[first as usize + index] = Some(ops[index]);
            it.code[ops[index] as usize] = first + index as Opcode;
            index += 1;
        }
        if row < IGNORING_NAN.len() {
            it.operation[IGNORING_NAN[row].0 as usize] = Some(IGNORING_NAN[row].1);
        }
        if row < WRITTEN.len() {
            it.code[WRITTEN[row].1 as usize] = WRITTEN[row].0;
        }
        row += 1;
    }
    it
};

/// The name of the instruction `code`, which was read as `op`.
pub fn name(op: Op, code: Opcode) -> &'static str {
    match op.spellings(Language::Spirv) {
        _ if code == F_UNORD_NOT_EQUAL => "OpFUnordNotEqual",
        [_, minding_nan] if !IGNORING_NAN.contains(&(code, op)) => minding_nan,
        _ => op.name_in(Language::Spirv, Type::VOID),
    }
}

/// Whether a valid shader can have the operation on this element.
pub fn can_occur(op: Op, ty: Type) -> bool {
    let code = SPELLING.code[op as usize];
    let kinds = match op {
        Op::ToHalf | Op::FromHalf => Kinds::F32_F64,
        Op::IsNotNan => Kinds::FLOAT,
        _ if SPELLING.operation[usize::from(code)] != Some(op) => return false,
        Op::PackHalf | Op::UnpackHalf | Op::QuantizeToHalf => Kinds::F32,
        Op::FirstBitLow => Kinds::I32,
        Op::Radians | Op::Degrees => Kinds::F16_F32,
        _ if op.is_transcendental() => Kinds::F16_F32,
        _ => Kinds::ANY - Kinds::I1,
    };
    kinds.contains(ty.kind())
}

/// Fits a target's table to the format: rules may use just what SPIR-V can say.
pub fn restrict(legality: &mut Legality, has_trinary: bool) {
    for &op in Op::ALL.iter().filter(|op| op.signature().is_some()) {
        let code = SPELLING.code[op as usize];
        let support = match op {
            _ if code == 0 => Support::Missing,
            _ if code > TRINARY && has_trinary => Support::Native,
            _ if code > TRINARY => Support::Missing,
            // Fma need not be fused, and Round may send a half either way.
            Op::Fma | Op::Round => Support::Carried,
            _ if op.is_directx() || op == Op::Ldexp => Support::Native,
            _ => continue,
        };
        legality.set(op, Kinds::ANY, support);
    }
}

/// Whether the operation is native for every type that stays in the module.
pub fn is_always_left(legality: &Legality, op: Op) -> bool {
    legality.is_always_native(op)
        || !legality.split.is_empty()
            && (Kinds::ANY - legality.split)
                .types()
                .all(|ty| legality.support(op, ty) == Support::Native)
}

/// For the helpers on 64 bits, which multiply words and count their zeros all the time.
pub fn allow_word_instructions(profile: &mut Profile) {
    // naga cannot read OpUMulExtended.
    let ops: &[Op] =
        if profile.target == Target::WebGpu { &[Op::Ctlz] } else { &[Op::Ctlz, Op::UMul] };
    for &op in ops {
        if !profile.legality.is_expanded(op, Type::I32) {
            profile.legality.set(op, Kinds::I32, Support::Native);
        }
    }
}

/// For a module whose arithmetic keeps NaNs, infinities and the signs of zeros. That mode binds no
/// instruction of GLSL.std.450, not even FAbs, so the rules do without those on floats.
pub fn use_precise_rules(legality: &mut Legality) {
    if !core::mem::take(&mut legality.reassociates) {
        return;
    }
    legality.serves_shader = false;
    for &op in Op::ALL {
        legality.change(op, Kinds::FLOAT, Support::Guarded, Support::Native);
        if (GLSL..TRINARY).contains(&SPELLING.code[op as usize]) {
            // A square root in software is many times as long as one that is kept from special values.
            let support = if op == Op::Sqrt { Support::FiniteOnly } else { Support::Carried };
            legality.change(op, Kinds::FLOAT, Support::Native, support);
        }
    }
}
