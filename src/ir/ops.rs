//! The operation table: each operation's name, signature and attributes, and its names in the
//! formats.

use super::signature::Form::{self, Irregular, Leaf, Terminator};
use super::signature::Signature;
use super::signature::Slot::{
    self, Condition, Count, Element, Lanes, Scalar, Stated, T, Twice, With,
};
use super::{Kinds, Type, attributes::Attributes, names::Names};

pub(super) struct Row {
    /// What options and rewrites call it, in any format.
    pub name: &'static str,
    pub form: Form,
    pub attributes: Attributes,
    pub names: Names,
}

const INT: Kinds = Kinds::INT;
const FLOAT: Kinds = Kinds::FLOAT;
const LONG: Kinds = Kinds::I64;
const DOUBLE: Kinds = Kinds::F64;
const ANY: Kinds = Kinds::ANY;
const BOOLS: Slot = Lanes(Type::I1);
const FLAGGED: Slot = With(Type::I1);
const HALF: Slot = Scalar(Type::F16);
const SIZE: Slot = Scalar(Type::I32);
const WORDS: Slot = Lanes(Type::I32);

macro_rules! form {
    ($kinds:ident($($operand:expr),*) -> $result:expr) => {
        Form::Pure(&Signature { kinds: $kinds, operands: &[$($operand),*], result: $result })
    };
    ($form:ident) => { $form };
}

macro_rules! operations {
    ($(
        $(#[$doc:meta])*
        $op:ident $name:literal $form:ident $(($($operand:expr),*) -> $result:tt $(($of:expr))?)?
        [$($attribute:ident)*] $($language:ident $($spelling:literal)+),*;
    )*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        #[repr(u16)]
        pub enum Op { $($(#[$doc])* $op),* }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
        }

        pub(super) static TABLE: [Row; Op::COUNT] = [$(Row {
            name: $name,
            form: form!($form $(($($operand),*) -> $result $(($of))?)?),
            attributes: Attributes::empty()$(.union(Attributes::$attribute))*,
            names: {
                #[allow(unused_mut)]
                let mut names = Names::NONE;
                $(names.$language = &[$($spelling),+];)*
                names
            },
        }),*];
    };
}

// A format names an operation only if it means the same there, wherever the IR defines it.
operations! {
    /// An integer or float, the same in every lane. Payload: its bits.
    Const "constant" Leaf [CONSTANT];
    /// The zero of a foreign type.
    Zero "zero" Leaf [CONSTANT];
    Undef "undef" Leaf [CONSTANT];
    Poison "poison" Leaf [CONSTANT];
    /// Any other constant. Payload: the start and length of its spelling in the input.
    Literal "literal" Leaf [CONSTANT];
    /// Payload: its symbol.
    Global "global" Leaf [CONSTANT];
    /// Inline assembly as a callee. Payload: the symbols of its constraints and its template.
    Asm "asm" Leaf [CONSTANT];
    /// `imm` is 1 for an `inreg` parameter. Payload: the bits of its estimate, or 0.
    Param "parameter" Leaf [];
    /// Used, and not yet defined.
    Forward "forward" Leaf [];
    /// Starts a block, and stands for it in branches and phis.
    Label "label" Leaf [];
    /// A constant vector whose lanes differ. Operands: the lanes.
    Vector "vector" Irregular [CONSTANT];
    /// A constant address. Operands: as for `getelementptr`.
    ConstantGep "address" Irregular [CONSTANT];

    /// Operands: value, label, value, label...
    Phi "phi" Irregular [] llvm "phi";
    /// Operands: the callee, then the arguments.
    Call "call" Irregular [] llvm "call";
    /// A call to a computing intrinsic that has no row here.
    Intrinsic "intrinsic" Irregular [];
    /// A debug record or call. Its operands do not count as uses.
    Debug "debug" Irregular [];
    /// Operands: the count, if it has one, and a poison of the type. `imm` as for a load.
    Alloca "alloca" Irregular [] llvm "alloca";
    /// `imm` is one more than log2 of the alignment, or 0.
    Load "load" Irregular [] llvm "load";
    /// Operands: value, pointer. `imm` as for a load.
    Store "store" Irregular [] llvm "store";
    /// Any atomic or volatile access. `imm` is 1 for a plain `atomicrmw xchg`, 2 for an
    /// `atomicrmw` that DXIL has no form of, and 3 for a load or a store that is only volatile.
    Atomic "atomic" Irregular [];
    /// Operands: the pointer, the indices, and a poison of the type that it points to.
    /// `imm` is 1 for `inbounds`.
    Gep "getelementptr" Irregular [] llvm "getelementptr";
    /// The address of a lane. Operands: pointer, index, and a poison of the lane's type.
    LanePointer "lane pointer" Irregular [];
    Bitcast "bitcast" Irregular [CAST] llvm "bitcast";
    /// A half's bits, as an i32 whose high bits are clear: what promotion makes of a bitcast.
    HalfToWord "half to word" Irregular [];
    /// The half whose bits are the low ones of an i32.
    WordToHalf "word to half" Irregular [];
    ExtractElement "extractelement" Irregular [] llvm "extractelement";
    InsertElement "insertelement" Irregular [] llvm "insertelement";
    Shuffle "shufflevector" Irregular [] llvm "shufflevector";
    /// Member `imm` of a struct that a call gave.
    Member "member" Irregular [];
    /// Operands: a pair or quad, and its new field. `imm` is the field's index.
    InsertWord "insertvalue" Irregular [] llvm "insertvalue";
    /// Any other instruction that stays within its block. `imm` is 1 if it must come first, and
    /// 2 or 3 for an `insertvalue` of a struct's first or second member.
    Carried "carried" Irregular [];

    /// Operands: a label; or a condition and two labels.
    Br "br" Terminator [] llvm "br";
    Switch "switch" Terminator [] llvm "switch";
    Ret "ret" Terminator [] llvm "ret";
    Unreachable "unreachable" Terminator [] llvm "unreachable";
    /// Any other terminator.
    Jump "jump" Terminator [];

    Add "add" INT(T, T) -> T [] llvm "add", spirv "OpIAdd", wgsl "+", glsl "+";
    Sub "sub" INT(T, T) -> T [] llvm "sub", spirv "OpISub", wgsl "-", glsl "-";
    Mul "mul" INT(T, T) -> T [] llvm "mul", spirv "OpIMul", wgsl "*", glsl "*";
    UDiv "udiv" INT(T, T) -> T [UNSIGNED PARTIAL] llvm "udiv", spirv "OpUDiv", wgsl "/", glsl "/";
    SDiv "sdiv" INT(T, T) -> T [SIGNED PARTIAL] llvm "sdiv", spirv "OpSDiv", wgsl "/", glsl "/";
    URem "urem" INT(T, T) -> T [UNSIGNED PARTIAL] llvm "urem", spirv "OpUMod", wgsl "%", glsl "%";
    SRem "srem" INT(T, T) -> T [SIGNED PARTIAL] llvm "srem", spirv "OpSRem", wgsl "%";
    Shl "shl" INT(T, T) -> T [PARTIAL] llvm "shl", spirv "OpShiftLeftLogical", wgsl "<<", glsl "<<";
    LShr "lshr" INT(T, T) -> T [UNSIGNED PARTIAL] llvm "lshr", spirv "OpShiftRightLogical", wgsl ">>", glsl ">>";
    AShr "ashr" INT(T, T) -> T [SIGNED PARTIAL] llvm "ashr", spirv "OpShiftRightArithmetic", wgsl ">>", glsl ">>";
    And "and" INT(T, T) -> T [] llvm "and", spirv "OpBitwiseAnd", wgsl "&", glsl "&";
    Or "or" INT(T, T) -> T [] llvm "or", spirv "OpBitwiseOr", wgsl "|", glsl "|";
    Xor "xor" INT(T, T) -> T [] llvm "xor", spirv "OpBitwiseXor", wgsl "^", glsl "^";
    FNeg "fneg" FLOAT(T) -> T [] llvm "fneg", spirv "OpFNegate";
    FAdd "fadd" FLOAT(T, T) -> T [] llvm "fadd", spirv "OpFAdd", wgsl "+", glsl "+";
    FSub "fsub" FLOAT(T, T) -> T [] llvm "fsub", spirv "OpFSub", wgsl "-", glsl "-";
    FMul "fmul" FLOAT(T, T) -> T [] llvm "fmul", spirv "OpFMul", wgsl "*", glsl "*";
    FDiv "fdiv" FLOAT(T, T) -> T [] llvm "fdiv", spirv "OpFDiv", wgsl "/", glsl "/";
    FRem "frem" FLOAT(T, T) -> T [] llvm "frem", spirv "OpFRem", wgsl "%";
    /// `imm` is the predicate.
    ICmp "icmp" ANY(T, T) -> BOOLS [] llvm "icmp";
    /// `imm` is the predicate.
    FCmp "fcmp" FLOAT(T, T) -> BOOLS [] llvm "fcmp";
    Select "select" ANY(Condition, T, T) -> T [] llvm "select";
    Freeze "freeze" ANY(T) -> T [] llvm "freeze";

    Trunc "trunc" INT(T) -> Stated [CAST] llvm "trunc";
    ZExt "zext" INT(T) -> Stated [CAST UNSIGNED] llvm "zext", spirv "OpUConvert";
    SExt "sext" INT(T) -> Stated [CAST SIGNED] llvm "sext", spirv "OpSConvert";
    FPToUI "fptoui" FLOAT(T) -> Stated [CAST] llvm "fptoui", spirv "OpConvertFToU";
    FPToSI "fptosi" FLOAT(T) -> Stated [CAST] llvm "fptosi", spirv "OpConvertFToS";
    UIToFP "uitofp" INT(T) -> Stated [CAST UNSIGNED] llvm "uitofp", spirv "OpConvertUToF";
    SIToFP "sitofp" INT(T) -> Stated [CAST SIGNED] llvm "sitofp", spirv "OpConvertSToF";
    PtrToInt "ptrtoint" ANY(T) -> Stated [CAST] llvm "ptrtoint";
    PtrToAddr "ptrtoaddr" ANY(T) -> Stated [CAST] llvm "ptrtoaddr";
    IntToPtr "inttoptr" ANY(T) -> Stated [CAST] llvm "inttoptr";
    AddrSpaceCast "addrspacecast" ANY(T) -> Stated [CAST] llvm "addrspacecast";
    FPTrunc "fptrunc" FLOAT(T) -> Stated [CAST] llvm "fptrunc", spirv "OpFConvert";
    FPExt "fpext" FLOAT(T) -> Stated [CAST] llvm "fpext", spirv "OpFConvert";
    // Tables and rules list the four half conversions under their wide type.
    ToHalf "fptrunc" FLOAT(T) -> Lanes(Type::F16) [CAST] llvm "fptrunc", spirv "OpFConvert";
    FromHalf "fpext" FLOAT(Lanes(Type::F16)) -> T [CAST] llvm "fpext", spirv "OpFConvert";
    ToHalfBits "convert.to.fp16" FLOAT(T) -> Lanes(Type::I16) [INTRINSIC] llvm "llvm.convert.to.fp16";
    FromHalfBits "convert.from.fp16" FLOAT(Lanes(Type::I16)) -> T [INTRINSIC] llvm "llvm.convert.from.fp16";

    FAbs "fabs" FLOAT(T) -> T [INTRINSIC] llvm "llvm.fabs", spirv "FAbs", wgsl "abs", glsl "abs";
    CopySign "copysign" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.copysign";
    Canonicalize "canonicalize" FLOAT(T) -> T [INTRINSIC] llvm "llvm.canonicalize";
    IsFPClass "is.fpclass" FLOAT(T, Scalar(Type::I32)) -> BOOLS [INTRINSIC] llvm "llvm.is.fpclass";
    MinNum "minnum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.minnum", spirv "FMin" "NMin", wgsl "min", glsl "min";
    MaxNum "maxnum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.maxnum", spirv "FMax" "NMax", wgsl "max", glsl "max";
    Minimum "minimum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.minimum";
    Maximum "maximum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.maximum";
    MinimumNum "minimumnum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.minimumnum";
    MaximumNum "maximumnum" FLOAT(T, T) -> T [INTRINSIC] llvm "llvm.maximumnum";
    Floor "floor" FLOAT(T) -> T [INTRINSIC] llvm "llvm.floor", spirv "Floor", wgsl "floor", glsl "floor";
    Ceil "ceil" FLOAT(T) -> T [INTRINSIC] llvm "llvm.ceil", spirv "Ceil", wgsl "ceil", glsl "ceil";
    FTrunc "trunc" FLOAT(T) -> T [INTRINSIC] llvm "llvm.trunc", spirv "Trunc", wgsl "trunc", glsl "trunc";
    Round "round" FLOAT(T) -> T [INTRINSIC] llvm "llvm.round", spirv "Round";
    RoundEven "roundeven" FLOAT(T) -> T [INTRINSIC] llvm "llvm.roundeven", spirv "RoundEven", wgsl "round", glsl "roundEven";
    Rint "rint" FLOAT(T) -> T [INTRINSIC] llvm "llvm.rint";
    NearbyInt "nearbyint" FLOAT(T) -> T [INTRINSIC] llvm "llvm.nearbyint";
    Fma "fma" FLOAT(T, T, T) -> T [INTRINSIC] llvm "llvm.fma", spirv "Fma", wgsl "fma";
    FMulAdd "fmuladd" FLOAT(T, T, T) -> T [INTRINSIC] llvm "llvm.fmuladd";
    Ldexp "ldexp" FLOAT(T, Count) -> T [INTRINSIC] llvm "llvm.ldexp", spirv "Ldexp", wgsl "ldexp";
    Frexp "frexp" FLOAT(T) -> With(Type::I32) [INTRINSIC] llvm "llvm.frexp";
    /// `imm` is the index of the mode in [`ROUNDING_MODES`].
    FPTruncRound "fptrunc.round" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.fptrunc.round";
    FPToSISat "fptosi.sat" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.fptosi.sat";
    FPToUISat "fptoui.sat" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.fptoui.sat";
    Sqrt "sqrt" FLOAT(T) -> T [INTRINSIC] llvm "llvm.sqrt", spirv "Sqrt", wgsl "sqrt", glsl "sqrt";
    Sin "sin" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.sin", spirv "Sin", wgsl "sin", glsl "sin";
    Cos "cos" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.cos", spirv "Cos", wgsl "cos", glsl "cos";
    Tan "tan" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.tan", spirv "Tan", wgsl "tan", glsl "tan";
    Asin "asin" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.asin", spirv "Asin", wgsl "asin", glsl "asin";
    Acos "acos" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.acos", spirv "Acos", wgsl "acos", glsl "acos";
    Atan "atan" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.atan", spirv "Atan", wgsl "atan", glsl "atan";
    Atan2 "atan2" FLOAT(T, T) -> T [TRANSCENDENTAL] llvm "llvm.atan2", spirv "Atan2", wgsl "atan2", glsl "atan";
    Sinh "sinh" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.sinh", spirv "Sinh", wgsl "sinh", glsl "sinh";
    Cosh "cosh" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.cosh", spirv "Cosh", wgsl "cosh", glsl "cosh";
    Tanh "tanh" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.tanh", spirv "Tanh", wgsl "tanh", glsl "tanh";
    Asinh "asinh" FLOAT(T) -> T [TRANSCENDENTAL] spirv "Asinh", wgsl "asinh", glsl "asinh";
    Acosh "acosh" FLOAT(T) -> T [TRANSCENDENTAL] spirv "Acosh", wgsl "acosh", glsl "acosh";
    Atanh "atanh" FLOAT(T) -> T [TRANSCENDENTAL] spirv "Atanh", wgsl "atanh", glsl "atanh";
    /// The floored remainder, which has the divisor's sign: SPIR-V's `OpFMod`.
    FMod "fmod" FLOAT(T, T) -> T [INTRINSIC] spirv "OpFMod", glsl "mod";
    Exp "exp" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.exp", spirv "Exp", wgsl "exp", glsl "exp";
    Exp2 "exp2" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.exp2", spirv "Exp2", wgsl "exp2", glsl "exp2";
    Exp10 "exp10" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.exp10";
    Log "log" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.log", spirv "Log", wgsl "log", glsl "log";
    Log2 "log2" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.log2", spirv "Log2", wgsl "log2", glsl "log2";
    Log10 "log10" FLOAT(T) -> T [TRANSCENDENTAL] llvm "llvm.log10";
    Pow "pow" FLOAT(T, T) -> T [TRANSCENDENTAL] llvm "llvm.pow", spirv "Pow", wgsl "pow", glsl "pow";
    Powi "powi" FLOAT(T, Count) -> T [TRANSCENDENTAL] llvm "llvm.powi";

    /// The sine, and then the cosine.
    Sincos "sincos" FLOAT(T) -> Twice [TRANSCENDENTAL] llvm "llvm.sincos";
    Sincospi "sincospi" FLOAT(T) -> Twice [TRANSCENDENTAL] llvm "llvm.sincospi";
    /// The fraction, and then the whole part. Both have the operand's sign.
    Modf "modf" FLOAT(T) -> Twice [INTRINSIC] llvm "llvm.modf";
    LRound "lround" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.lround";
    LLRound "llround" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.llround";
    LRint "lrint" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.lrint";
    LLRint "llrint" FLOAT(T) -> Stated [INTRINSIC] llvm "llvm.llrint";

    // As C defines them, or else OpenCL.
    Sinpi "sinpi" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Cospi "cospi" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Expm1 "expm1" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Log1p "log1p" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Cbrt "cbrt" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Hypot "hypot" FLOAT(T, T) -> T [LIBRARY TRANSCENDENTAL];
    Powr "powr" FLOAT(T, T) -> T [LIBRARY TRANSCENDENTAL];
    Erf "erf" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Erfc "erfc" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Tgamma "tgamma" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Lgamma "lgamma" FLOAT(T) -> T [LIBRARY TRANSCENDENTAL];
    Fdim "fdim" FLOAT(T, T) -> T [LIBRARY];
    Remainder "remainder" FLOAT(T, T) -> T [LIBRARY];
    NextAfter "nextafter" FLOAT(T, T) -> T [LIBRARY];
    Logb "logb" FLOAT(T) -> T [LIBRARY];
    /// A zero gives the least i32. A NaN gives the greatest, or the least if `imm` is 1.
    ILogb "ilogb" FLOAT(T) -> WORDS [LIBRARY];
    /// OpenCL's `fract`: the fraction, and then the floor.
    FractAndFloor "fract" FLOAT(T) -> Twice [LIBRARY];
    /// OpenCL's `sign`, which is 0 for a NaN.
    Signum "signum" FLOAT(T) -> T [LIBRARY];
    /// OpenCL's `length`, in which no square overflows or underflows.
    Norm "norm" FLOAT(T) -> Element [LIBRARY];
    /// OpenCL's `normalize`: likewise, and a zero vector is its own.
    Direction "direction" FLOAT(T) -> T [LIBRARY MIXES_LANES];

    /// Two floats as halves in a word, the first in its low bits.
    PackHalf "packhalf2x16" FLOAT(T) -> Scalar(Type::I32) [INTRINSIC] spirv "PackHalf2x16", wgsl "pack2x16float";
    UnpackHalf "unpackhalf2x16" FLOAT(Scalar(Type::I32)) -> T [INTRINSIC MIXES_LANES]
        spirv "UnpackHalf2x16", wgsl "unpack2x16float";
    /// The nearest half, or a zero where that is not normal, as a float.
    QuantizeToHalf "quantizetof16" FLOAT(T) -> T [INTRINSIC] spirv "OpQuantizeToF16", wgsl "quantizeToF16";
    /// The nearest half, as a float.
    RoundToHalf "roundtohalf" FLOAT(T) -> T [EMULATION];
    /// The nearest half's bits.
    EncodeHalf "encodehalf" FLOAT(T) -> WORDS [EMULATION];
    /// The half whose bits are a word's low ones.
    DecodeHalf "decodehalf" INT(T) -> Lanes(Type::F32) [EMULATION];
    /// As `PackHalf` and `UnpackHalf`, which a driver may flush and round as it likes.
    EncodeHalves "encodehalves" FLOAT(T) -> Scalar(Type::I32) [EMULATION];
    DecodeHalves "decodehalves" FLOAT(Scalar(Type::I32)) -> T [EMULATION MIXES_LANES];
    /// Operands: a word, and the offset and the width of a field, in bits and under 32.
    ExtractField "extractfield" INT(T, T, T) -> T [EMULATION UNSIGNED];
    /// Operands: a word, the field's new value, its offset and its width.
    InsertField "insertfield" INT(T, T, T, T) -> T [EMULATION UNSIGNED];
    // Built-ins that are read only where the device lacks their type. WGSL defines each.
    Distance "distance" DOUBLE(T, T) -> Element [INTRINSIC] glsl "distance";
    FaceForward "faceforward" DOUBLE(T, T, T) -> T [INTRINSIC MIXES_LANES];
    Reflect "reflect" DOUBLE(T, T) -> T [INTRINSIC MIXES_LANES];
    Refract "refract" DOUBLE(T, T, Element) -> T [INTRINSIC MIXES_LANES];
    /// A zero or a NaN is its own.
    FSign "fsign" DOUBLE(T) -> T [INTRINSIC];
    /// Operands: the columns.
    Determinant2 "determinant2" DOUBLE(T, T) -> Element [INTRINSIC];
    Determinant3 "determinant3" DOUBLE(T, T, T) -> Element [INTRINSIC];
    Determinant4 "determinant4" DOUBLE(T, T, T, T) -> Element [INTRINSIC];
    /// Counted from the low end, and -1 if there is none.
    FindUMsb "findumsb" LONG(T) -> T [INTRINSIC UNSIGNED];
    FindSMsb "findsmsb" LONG(T) -> T [INTRINSIC SIGNED];
    FindLsb "findlsb" LONG(T) -> T [INTRINSIC];
    /// The last two operands are the offset and the count.
    UExtractBits "uextractbits" LONG(T, SIZE, SIZE) -> T [INTRINSIC UNSIGNED];
    SExtractBits "sextractbits" LONG(T, SIZE, SIZE) -> T [INTRINSIC SIGNED];
    InsertBits "insertbits" LONG(T, T, SIZE, SIZE) -> T [INTRINSIC];

    /// The remainder that has the divisor's sign: SPIR-V's `OpSMod`.
    SMod "smod" INT(T, T) -> T [INTRINSIC SIGNED PARTIAL] spirv "OpSMod";
    // The median of three.
    SMid3 "smid3" INT(T, T, T) -> T [TRINARY SIGNED] spirv "SMid3AMD";
    UMid3 "umid3" INT(T, T, T) -> T [TRINARY UNSIGNED] spirv "UMid3AMD";
    FMid3 "fmid3" FLOAT(T, T, T) -> T [TRINARY] spirv "FMid3AMD";

    Abs "abs" INT(T, Scalar(Type::I1)) -> T [INTRINSIC SIGNED] llvm "llvm.abs", spirv "SAbs", wgsl "abs", glsl "abs";
    SMin "smin" INT(T, T) -> T [INTRINSIC SIGNED] llvm "llvm.smin", spirv "SMin", wgsl "min", glsl "min";
    SMax "smax" INT(T, T) -> T [INTRINSIC SIGNED] llvm "llvm.smax", spirv "SMax", wgsl "max", glsl "max";
    UMin "umin" INT(T, T) -> T [INTRINSIC UNSIGNED] llvm "llvm.umin", spirv "UMin", wgsl "min", glsl "min";
    UMax "umax" INT(T, T) -> T [INTRINSIC UNSIGNED] llvm "llvm.umax", spirv "UMax", wgsl "max", glsl "max";
    BitReverse "bitreverse" INT(T) -> T [INTRINSIC] llvm "llvm.bitreverse", spirv "OpBitReverse", wgsl "reverseBits";
    BSwap "bswap" INT(T) -> T [INTRINSIC] llvm "llvm.bswap";
    CtPop "ctpop" INT(T) -> T [INTRINSIC] llvm "llvm.ctpop", spirv "OpBitCount", wgsl "countOneBits";
    Ctlz "ctlz" INT(T, Scalar(Type::I1)) -> T [INTRINSIC] llvm "llvm.ctlz", wgsl "countLeadingZeros";
    Cttz "cttz" INT(T, Scalar(Type::I1)) -> T [INTRINSIC] llvm "llvm.cttz", wgsl "countTrailingZeros";
    Fshl "fshl" INT(T, T, T) -> T [INTRINSIC] llvm "llvm.fshl";
    Fshr "fshr" INT(T, T, T) -> T [INTRINSIC] llvm "llvm.fshr";
    UAddSat "uadd.sat" INT(T, T) -> T [INTRINSIC UNSIGNED] llvm "llvm.uadd.sat";
    SAddSat "sadd.sat" INT(T, T) -> T [INTRINSIC SIGNED] llvm "llvm.sadd.sat";
    USubSat "usub.sat" INT(T, T) -> T [INTRINSIC UNSIGNED] llvm "llvm.usub.sat";
    SSubSat "ssub.sat" INT(T, T) -> T [INTRINSIC SIGNED] llvm "llvm.ssub.sat";
    UShlSat "ushl.sat" INT(T, T) -> T [INTRINSIC UNSIGNED] llvm "llvm.ushl.sat";
    SShlSat "sshl.sat" INT(T, T) -> T [INTRINSIC SIGNED] llvm "llvm.sshl.sat";
    UAddOverflow "uadd.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC UNSIGNED] llvm "llvm.uadd.with.overflow";
    SAddOverflow "sadd.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC SIGNED] llvm "llvm.sadd.with.overflow";
    USubOverflow "usub.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC UNSIGNED] llvm "llvm.usub.with.overflow";
    SSubOverflow "ssub.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC SIGNED] llvm "llvm.ssub.with.overflow";
    UMulOverflow "umul.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC UNSIGNED] llvm "llvm.umul.with.overflow";
    SMulOverflow "smul.with.overflow" INT(T, T) -> FLAGGED [INTRINSIC SIGNED] llvm "llvm.smul.with.overflow";
    UCmp "ucmp" INT(T, T) -> Stated [INTRINSIC UNSIGNED] llvm "llvm.ucmp";
    SCmp "scmp" INT(T, T) -> Stated [INTRINSIC SIGNED] llvm "llvm.scmp";

    ReduceAdd "vector.reduce.add" INT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.add";
    ReduceMul "vector.reduce.mul" INT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.mul";
    ReduceAnd "vector.reduce.and" INT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.and";
    ReduceOr "vector.reduce.or" INT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.or";
    ReduceXor "vector.reduce.xor" INT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.xor";
    ReduceSMin "vector.reduce.smin" INT(T) -> Element [INTRINSIC SIGNED] llvm "llvm.vector.reduce.smin";
    ReduceSMax "vector.reduce.smax" INT(T) -> Element [INTRINSIC SIGNED] llvm "llvm.vector.reduce.smax";
    ReduceUMin "vector.reduce.umin" INT(T) -> Element [INTRINSIC UNSIGNED] llvm "llvm.vector.reduce.umin";
    ReduceUMax "vector.reduce.umax" INT(T) -> Element [INTRINSIC UNSIGNED] llvm "llvm.vector.reduce.umax";
    ReduceFMin "vector.reduce.fmin" FLOAT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fmin";
    ReduceFMax "vector.reduce.fmax" FLOAT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fmax";
    ReduceFMinimum "vector.reduce.fminimum" FLOAT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fminimum";
    ReduceFMaximum "vector.reduce.fmaximum" FLOAT(T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fmaximum";
    ReduceFAdd "vector.reduce.fadd" FLOAT(Element, T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fadd";
    ReduceFMul "vector.reduce.fmul" FLOAT(Element, T) -> Element [INTRINSIC] llvm "llvm.vector.reduce.fmul";
    /// Operands: two matrices, column after column; then the rows, inner size and columns.
    /// Each `T` has the lanes that those sizes give it.
    MatrixMultiply "matrix.multiply" ANY(T, T, SIZE, SIZE, SIZE) -> T [INTRINSIC MIXES_LANES]
        llvm "llvm.matrix.multiply";
    /// Operands: a matrix, its rows and its columns.
    MatrixTranspose "matrix.transpose" ANY(T, SIZE, SIZE) -> T [INTRINSIC MIXES_LANES] llvm "llvm.matrix.transpose";

    // min(min(a, b), c). Bit n of `imm` is set if operand n is read in place, as a constant or
    // from a scalar register. The float forms skip quiet NaNs, and put -0 below +0.
    SMin3 "smin3" INT(T, T, T) -> T [TRINARY SIGNED] spirv "SMin3AMD";
    SMax3 "smax3" INT(T, T, T) -> T [TRINARY SIGNED] spirv "SMax3AMD";
    UMin3 "umin3" INT(T, T, T) -> T [TRINARY UNSIGNED] spirv "UMin3AMD";
    UMax3 "umax3" INT(T, T, T) -> T [TRINARY UNSIGNED] spirv "UMax3AMD";
    FMin3 "fmin3" FLOAT(T, T, T) -> T [TRINARY] spirv "FMin3AMD";
    FMax3 "fmax3" FLOAT(T, T, T) -> T [TRINARY] spirv "FMax3AMD";
    /// AMD's median, which unlike `FMid3` is the least of the others if one is a NaN.
    FMed3 "fmed3" FLOAT(T, T, T) -> T [TRINARY];

    Frac "frac" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.frac", spirv "Fract", wgsl "fract", glsl "fract";
    Rsqrt "rsqrt" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.rsqrt", spirv "InverseSqrt", wgsl "inverseSqrt", glsl "inversesqrt";
    Saturate "saturate" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.saturate", wgsl "saturate";
    IsNan "isnan" FLOAT(T) -> BOOLS [DIRECTX] llvm "llvm.dx.isnan", spirv "OpIsNan", wgsl "!=", glsl "isnan" "!=";
    /// `x == x`, as `IsNan` is also `x != x`.
    IsNotNan "isnotnan" FLOAT(T) -> BOOLS [INTRINSIC] spirv "OpFOrdEqual", wgsl "==", glsl "==";
    IsInf "isinf" FLOAT(T) -> BOOLS [DIRECTX] llvm "llvm.dx.isinf", spirv "OpIsInf", glsl "isinf";
    /// Two masks of `is.fpclass` that DXIL has an operation for.
    IsFinite "isfinite" FLOAT(T) -> BOOLS [INTRINSIC];
    IsNormal "isnormal" FLOAT(T) -> BOOLS [INTRINSIC];
    Rcp "rcp" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.rcp";
    Length "length" FLOAT(T) -> Element [DIRECTX] llvm "llvm.dx.length", spirv "Length", wgsl "length", glsl "length";
    Lerp "lerp" FLOAT(T, T, T) -> T [DIRECTX] llvm "llvm.dx.lerp", spirv "FMix", glsl "mix";
    Step "step" FLOAT(T, T) -> T [DIRECTX] llvm "llvm.dx.step", spirv "Step", wgsl "step", glsl "step";
    /// With equal edges it is a step.
    Smoothstep "smoothstep" FLOAT(T, T, T) -> T [INTRINSIC] spirv "SmoothStep", wgsl "smoothstep", glsl "smoothstep";
    Radians "radians" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.radians", spirv "Radians", wgsl "radians", glsl "radians";
    Degrees "degrees" FLOAT(T) -> T [DIRECTX] llvm "llvm.dx.degrees", spirv "Degrees", wgsl "degrees", glsl "degrees";
    Sign "sign" ANY(T) -> WORDS [DIRECTX] llvm "llvm.dx.sign";
    NClamp "nclamp" FLOAT(T, T, T) -> T [DIRECTX] llvm "llvm.dx.nclamp", spirv "FClamp" "NClamp", wgsl "clamp", glsl "clamp";
    SClamp "sclamp" INT(T, T, T) -> T [DIRECTX SIGNED] llvm "llvm.dx.sclamp", spirv "SClamp", wgsl "clamp";
    UClamp "uclamp" INT(T, T, T) -> T [DIRECTX UNSIGNED] llvm "llvm.dx.uclamp", spirv "UClamp", wgsl "clamp";
    IMad "imad" INT(T, T, T) -> T [DIRECTX SIGNED] llvm "llvm.dx.imad";
    UMad "umad" INT(T, T, T) -> T [DIRECTX UNSIGNED] llvm "llvm.dx.umad";
    /// The whole product of two i32: the high word, then the low.
    IMul "imul" INT(T, T) -> With(Type::I32) [DIRECTX SIGNED] llvm "llvm.dx.imul";
    UMul "umul" INT(T, T) -> With(Type::I32) [DIRECTX UNSIGNED] llvm "llvm.dx.umul";
    FirstBitLow "firstbitlow" INT(T) -> WORDS [DIRECTX] llvm "llvm.dx.firstbitlow", spirv "FindILsb";
    FirstBitUHigh "firstbituhigh" INT(T) -> WORDS [DIRECTX UNSIGNED] llvm "llvm.dx.firstbituhigh";
    FirstBitSHigh "firstbitshigh" INT(T) -> WORDS [DIRECTX SIGNED] llvm "llvm.dx.firstbitshigh";
    /// `ctpop` as DXIL has it, with an i32 result.
    CountBits "countbits" INT(T) -> WORDS [INTRINSIC];
    Any "any" ANY(T) -> Scalar(Type::I1) [DIRECTX] llvm "llvm.dx.any";
    All "all" ANY(T) -> Scalar(Type::I1) [DIRECTX] llvm "llvm.dx.all";
    Normalize "normalize" FLOAT(T) -> T [DIRECTX MIXES_LANES]
        llvm "llvm.dx.normalize", spirv "Normalize", wgsl "normalize", glsl "normalize";
    Cross "cross" FLOAT(T, T) -> T [DIRECTX MIXES_LANES] llvm "llvm.dx.cross", spirv "Cross", wgsl "cross", glsl "cross";
    FDot "fdot" FLOAT(T, T) -> Element [DIRECTX] llvm "llvm.dx.fdot", spirv "OpDot", wgsl "dot", glsl "dot";
    SDot "sdot" INT(T, T) -> Element [DIRECTX SIGNED] llvm "llvm.dx.sdot", wgsl "dot";
    UDot "udot" INT(T, T) -> Element [DIRECTX UNSIGNED] llvm "llvm.dx.udot", wgsl "dot";
    Dot2 "dot2" FLOAT(T, T, T, T) -> Element [DIRECTX] llvm "llvm.dx.dot2";
    Dot3 "dot3" FLOAT(T, T, T, T, T, T) -> Element [DIRECTX] llvm "llvm.dx.dot3";
    Dot4 "dot4" FLOAT(T, T, T, T, T, T, T, T) -> Element [DIRECTX] llvm "llvm.dx.dot4";
    Dot2Add "dot2add" FLOAT(T, HALF, HALF, HALF, HALF) -> Element [DIRECTX] llvm "llvm.dx.dot2add";
    Dot4AddI8 "dot4add.i8packed" INT(T, T, T) -> Element [DIRECTX] llvm "llvm.dx.dot4add.i8packed";
    Dot4AddU8 "dot4add.u8packed" INT(T, T, T) -> Element [DIRECTX] llvm "llvm.dx.dot4add.u8packed";
    LegacyF16ToF32 "legacyf16tof32" INT(T) -> Lanes(Type::F32) [DIRECTX] llvm "llvm.dx.legacyf16tof32";
    LegacyF32ToF16 "legacyf32tof16" FLOAT(T) -> WORDS [DIRECTX] llvm "llvm.dx.legacyf32tof16";
    /// Operands: the low word, the high word.
    MakeDouble "asdouble" INT(T, T) -> Lanes(Type::F64) [DIRECTX] llvm "llvm.dx.asdouble";
    SplitDouble "splitdouble" FLOAT(T) -> Lanes(Type::PAIR) [DIRECTX] llvm "llvm.dx.splitdouble";
    /// A field of a pair or quad. `imm` is its index: for a double, 0 is the low word.
    Word "extractvalue" ANY(T) -> Stated [] llvm "extractvalue";
    ThreadId "thread.id" INT(T) -> Element [DIRECTX] llvm "llvm.dx.thread.id";
    GroupId "group.id" INT(T) -> Element [DIRECTX] llvm "llvm.dx.group.id";
    ThreadIdInGroup "thread.id.in.group" INT(T) -> Element [DIRECTX] llvm "llvm.dx.thread.id.in.group";
    FlatThreadIdInGroup "flattened.thread.id.in.group" INT() -> T [DIRECTX] llvm "llvm.dx.flattened.thread.id.in.group";
}

/// As `llvm.fptrunc.round` names them, after `round.`.
pub const ROUNDING_MODES: [&str; 5] =
    ["tonearest", "towardzero", "upward", "downward", "tonearestaway"];

impl Op {
    pub const COUNT: usize = Self::ALL.len();

    /// The most operands that a signature has.
    pub const MAX_OPERANDS: usize = 8;

    pub(super) const fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }

    pub fn form(self) -> Form {
        self.row().form
    }

    pub fn signature(self) -> Option<&'static Signature> {
        match self.form() {
            Form::Pure(signature) => Some(signature),
            _ => None,
        }
    }

    /// What two of this operation fold into. `minimum` and `maximum` keep NaNs, so have none.
    pub fn three_operand_form(self) -> Option<Op> {
        Some(match self {
            Op::SMin => Op::SMin3,
            Op::SMax => Op::SMax3,
            Op::UMin => Op::UMin3,
            Op::UMax => Op::UMax3,
            Op::MinNum | Op::MinimumNum => Op::FMin3,
            Op::MaxNum | Op::MaximumNum => Op::FMax3,
            _ => return None,
        })
    }

    /// The operations that give the two fields of this one.
    pub fn fields(self) -> Option<[Op; 2]> {
        match self {
            Op::Sincos => Some([Op::Sin, Op::Cos]),
            Op::Sincospi => Some([Op::Sinpi, Op::Cospi]),
            _ => None,
        }
    }

    /// The operation by which a vector reduction combines lanes.
    pub fn reduces_by(self) -> Option<Op> {
        Some(match self {
            Op::ReduceAdd => Op::Add,
            Op::ReduceMul => Op::Mul,
            Op::ReduceAnd => Op::And,
            Op::ReduceOr => Op::Or,
            Op::ReduceXor => Op::Xor,
            Op::ReduceSMin => Op::SMin,
            Op::ReduceSMax => Op::SMax,
            Op::ReduceUMin => Op::UMin,
            Op::ReduceUMax => Op::UMax,
            Op::ReduceFMin => Op::MinNum,
            Op::ReduceFMax => Op::MaxNum,
            Op::ReduceFMinimum => Op::Minimum,
            Op::ReduceFMaximum => Op::Maximum,
            Op::ReduceFAdd => Op::FAdd,
            Op::ReduceFMul => Op::FMul,
            _ => return None,
        })
    }
}
