//! The operation table: each operation's name and signature.

use super::{Kinds, Type};

/// The type of an operand or result, relative to the type `T` that the operation works on.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Slot {
    T,
    /// One lane of `T`. An operation with this result combines lanes.
    Element,
    /// As many lanes as `T`, of this element.
    Lanes(Type),
    /// As many lanes as `T`, of an element that the instruction states.
    Stated,
    /// One value for all lanes, of this type.
    Scalar(Type),
    /// A pair: `T`, and as many lanes of this element.
    With(Type),
    /// An integer of any width, for each lane or for all.
    Count,
    /// An `i1`, for each lane or for all.
    Condition,
}

pub struct Signature {
    /// The elements that `T` may have.
    pub kinds: Kinds,
    pub operands: &'static [Slot],
    pub result: Slot,
}

#[derive(Clone, Copy)]
pub enum Form {
    /// Has a payload in place of operands.
    Leaf,
    /// Its operands are known, but follow no fixed pattern.
    Irregular,
    /// Ends a block. Its label operands are the successors.
    Terminator,
    /// Computes a result from its operands alone.
    Pure(&'static Signature),
}

use Form::{Irregular, Leaf, Terminator};
use Slot::{Condition, Count, Element, Lanes, Scalar, Stated, T, With};

const INT: Kinds = Kinds::INT;
const FLOAT: Kinds = Kinds::FLOAT;
const ANY: Kinds = Kinds::ANY;
const BOOLS: Slot = Lanes(Type::I1);
const FLAGGED: Slot = With(Type::I1);
const SIZE: Slot = Scalar(Type::I32);
const WORDS: Slot = Lanes(Type::I32);

macro_rules! form {
    ($kinds:ident($($operand:expr),*) -> $result:expr) => {
        Form::Pure(&Signature { kinds: $kinds, operands: &[$($operand),*], result: $result })
    };
    ($form:ident) => { $form };
}

macro_rules! operations {
    ($($(#[$doc:meta])* $op:ident $name:literal $form:ident $(($($operand:expr),*) -> $result:expr)?;)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
        pub enum Op { $($(#[$doc])* $op),* }

        impl Op {
            pub const ALL: &[Op] = &[$(Op::$op),*];
        }

        static TABLE: &[(&str, Form)] = &[$(($name, form!($form $(($($operand),*) -> $result)?))),*];
    };
}

// Names are LLVM's: an opcode or an intrinsic. One in parentheses has no spelling of its own.
operations! {
    /// An integer or float, the same in every lane. Payload: its bits.
    Const "(constant)" Leaf;
    /// The zero of a foreign type.
    Zero "(zero)" Leaf;
    Undef "(undef)" Leaf;
    Poison "(poison)" Leaf;
    /// Any other constant. Payload: where the input spells it.
    Literal "(literal)" Leaf;
    /// Payload: its symbol.
    Global "(global)" Leaf;
    /// Inline assembly as a callee. Payload: the symbols of its constraints and its template.
    Asm "(asm)" Leaf;
    /// `imm` is 1 for an `inreg` parameter.
    Param "(parameter)" Leaf;
    /// Used, and not yet defined.
    Forward "(forward)" Leaf;
    /// Starts a block, and stands for it in branches and phis.
    Label "(label)" Leaf;
    /// A constant vector whose lanes differ. Operands: the lanes.
    Vector "(vector)" Irregular;
    /// A constant address. Operands: as for `getelementptr`.
    ConstantGep "(address)" Irregular;

    /// Operands: value, label, value, label...
    Phi "phi" Irregular;
    /// Operands: the callee, then the arguments.
    Call "call" Irregular;
    /// A call to a computing intrinsic that has no row here.
    Intrinsic "(intrinsic)" Irregular;
    /// A debug record or call. Its operands do not count as uses.
    Debug "(debug)" Irregular;
    /// Operands: the count, if it has one, and a poison of the type. `imm` as for a load.
    Alloca "alloca" Irregular;
    /// `imm` is one more than log2 of the alignment, or 0.
    Load "load" Irregular;
    /// Operands: value, pointer. `imm` as for a load.
    Store "store" Irregular;
    /// Any atomic or volatile access. `imm` is 1 for a plain `atomicrmw xchg`, and 2 for an
    /// `atomicrmw` that DXIL has no form of.
    Atomic "(atomic)" Irregular;
    /// Operands: the pointer, the indices, and a poison of the type that it points to.
    /// `imm` is 1 for `inbounds`.
    Gep "getelementptr" Irregular;
    /// The address of a lane. Operands: pointer, index, and a poison of the lane's type.
    LanePointer "(lane pointer)" Irregular;
    Bitcast "bitcast" Irregular;
    ExtractElement "extractelement" Irregular;
    InsertElement "insertelement" Irregular;
    Shuffle "shufflevector" Irregular;
    /// Member `imm` of a struct that a call gave.
    Member "(member)" Irregular;
    /// Operands: a pair or quad, and its new field. `imm` is the field's index.
    InsertWord "insertvalue" Irregular;
    /// Any other instruction that stays within its block. `imm` is 1 if it must come first.
    Carried "(carried)" Irregular;

    /// Operands: a label; or a condition and two labels.
    Br "br" Terminator;
    Switch "switch" Terminator;
    Ret "ret" Terminator;
    Unreachable "unreachable" Terminator;
    /// Any other terminator.
    Jump "(jump)" Terminator;

    Add "add" INT(T, T) -> T;
    Sub "sub" INT(T, T) -> T;
    Mul "mul" INT(T, T) -> T;
    UDiv "udiv" INT(T, T) -> T;
    SDiv "sdiv" INT(T, T) -> T;
    URem "urem" INT(T, T) -> T;
    SRem "srem" INT(T, T) -> T;
    Shl "shl" INT(T, T) -> T;
    LShr "lshr" INT(T, T) -> T;
    AShr "ashr" INT(T, T) -> T;
    And "and" INT(T, T) -> T;
    Or "or" INT(T, T) -> T;
    Xor "xor" INT(T, T) -> T;
    FNeg "fneg" FLOAT(T) -> T;
    FAdd "fadd" FLOAT(T, T) -> T;
    FSub "fsub" FLOAT(T, T) -> T;
    FMul "fmul" FLOAT(T, T) -> T;
    FDiv "fdiv" FLOAT(T, T) -> T;
    FRem "frem" FLOAT(T, T) -> T;
    /// `imm` is the predicate.
    ICmp "icmp" ANY(T, T) -> BOOLS;
    /// `imm` is the predicate.
    FCmp "fcmp" FLOAT(T, T) -> BOOLS;
    Select "select" ANY(Condition, T, T) -> T;
    Freeze "freeze" ANY(T) -> T;

    Trunc "trunc" INT(T) -> Stated;
    ZExt "zext" INT(T) -> Stated;
    SExt "sext" INT(T) -> Stated;
    FPToUI "fptoui" FLOAT(T) -> Stated;
    FPToSI "fptosi" FLOAT(T) -> Stated;
    UIToFP "uitofp" INT(T) -> Stated;
    SIToFP "sitofp" INT(T) -> Stated;
    PtrToInt "ptrtoint" ANY(T) -> Stated;
    PtrToAddr "ptrtoaddr" ANY(T) -> Stated;
    IntToPtr "inttoptr" ANY(T) -> Stated;
    AddrSpaceCast "addrspacecast" ANY(T) -> Stated;
    FPTrunc "fptrunc" FLOAT(T) -> Stated;
    FPExt "fpext" FLOAT(T) -> Stated;
    // Tables and rules list the four half conversions under their wide type.
    ToHalf "fptrunc" FLOAT(T) -> Lanes(Type::F16);
    FromHalf "fpext" FLOAT(Lanes(Type::F16)) -> T;
    ToHalfBits "llvm.convert.to.fp16" FLOAT(T) -> Lanes(Type::I16);
    FromHalfBits "llvm.convert.from.fp16" FLOAT(Lanes(Type::I16)) -> T;

    FAbs "llvm.fabs" FLOAT(T) -> T;
    CopySign "llvm.copysign" FLOAT(T, T) -> T;
    Canonicalize "llvm.canonicalize" FLOAT(T) -> T;
    IsFPClass "llvm.is.fpclass" FLOAT(T, Scalar(Type::I32)) -> BOOLS;
    MinNum "llvm.minnum" FLOAT(T, T) -> T;
    MaxNum "llvm.maxnum" FLOAT(T, T) -> T;
    Minimum "llvm.minimum" FLOAT(T, T) -> T;
    Maximum "llvm.maximum" FLOAT(T, T) -> T;
    MinimumNum "llvm.minimumnum" FLOAT(T, T) -> T;
    MaximumNum "llvm.maximumnum" FLOAT(T, T) -> T;
    Floor "llvm.floor" FLOAT(T) -> T;
    Ceil "llvm.ceil" FLOAT(T) -> T;
    FTrunc "llvm.trunc" FLOAT(T) -> T;
    Round "llvm.round" FLOAT(T) -> T;
    RoundEven "llvm.roundeven" FLOAT(T) -> T;
    Rint "llvm.rint" FLOAT(T) -> T;
    NearbyInt "llvm.nearbyint" FLOAT(T) -> T;
    Fma "llvm.fma" FLOAT(T, T, T) -> T;
    FMulAdd "llvm.fmuladd" FLOAT(T, T, T) -> T;
    Ldexp "llvm.ldexp" FLOAT(T, Count) -> T;
    Frexp "llvm.frexp" FLOAT(T) -> With(Type::I32);
    /// `imm` is the index of the mode in [`ROUNDING_MODES`].
    FPTruncRound "llvm.fptrunc.round" FLOAT(T) -> Stated;
    FPToSISat "llvm.fptosi.sat" FLOAT(T) -> Stated;
    FPToUISat "llvm.fptoui.sat" FLOAT(T) -> Stated;
    Sqrt "llvm.sqrt" FLOAT(T) -> T;
    Sin "llvm.sin" FLOAT(T) -> T;
    Cos "llvm.cos" FLOAT(T) -> T;
    Tan "llvm.tan" FLOAT(T) -> T;
    Asin "llvm.asin" FLOAT(T) -> T;
    Acos "llvm.acos" FLOAT(T) -> T;
    Atan "llvm.atan" FLOAT(T) -> T;
    Atan2 "llvm.atan2" FLOAT(T, T) -> T;
    Sinh "llvm.sinh" FLOAT(T) -> T;
    Cosh "llvm.cosh" FLOAT(T) -> T;
    Tanh "llvm.tanh" FLOAT(T) -> T;
    Asinh "(asinh)" FLOAT(T) -> T;
    Acosh "(acosh)" FLOAT(T) -> T;
    Atanh "(atanh)" FLOAT(T) -> T;
    /// The floored remainder, which has the divisor's sign: SPIR-V's `OpFMod`.
    FMod "(fmod)" FLOAT(T, T) -> T;
    Exp "llvm.exp" FLOAT(T) -> T;
    Exp2 "llvm.exp2" FLOAT(T) -> T;
    Exp10 "llvm.exp10" FLOAT(T) -> T;
    Log "llvm.log" FLOAT(T) -> T;
    Log2 "llvm.log2" FLOAT(T) -> T;
    Log10 "llvm.log10" FLOAT(T) -> T;
    Pow "llvm.pow" FLOAT(T, T) -> T;
    Powi "llvm.powi" FLOAT(T, Count) -> T;

    /// Two floats as halves in a word, the first in its low bits.
    PackHalf "(packhalf2x16)" FLOAT(T) -> Scalar(Type::I32);
    UnpackHalf "(unpackhalf2x16)" FLOAT(Scalar(Type::I32)) -> T;
    /// The nearest half, or a zero where that is not normal, as a float.
    QuantizeToHalf "(quantizetof16)" FLOAT(T) -> T;
    /// The remainder that has the divisor's sign: SPIR-V's `OpSMod`.
    SMod "(smod)" INT(T, T) -> T;
    // The median of three.
    SMid3 "(smid3)" INT(T, T, T) -> T;
    UMid3 "(umid3)" INT(T, T, T) -> T;
    FMid3 "(fmid3)" FLOAT(T, T, T) -> T;

    Abs "llvm.abs" INT(T, Scalar(Type::I1)) -> T;
    SMin "llvm.smin" INT(T, T) -> T;
    SMax "llvm.smax" INT(T, T) -> T;
    UMin "llvm.umin" INT(T, T) -> T;
    UMax "llvm.umax" INT(T, T) -> T;
    BitReverse "llvm.bitreverse" INT(T) -> T;
    BSwap "llvm.bswap" INT(T) -> T;
    CtPop "llvm.ctpop" INT(T) -> T;
    Ctlz "llvm.ctlz" INT(T, Scalar(Type::I1)) -> T;
    Cttz "llvm.cttz" INT(T, Scalar(Type::I1)) -> T;
    Fshl "llvm.fshl" INT(T, T, T) -> T;
    Fshr "llvm.fshr" INT(T, T, T) -> T;
    UAddSat "llvm.uadd.sat" INT(T, T) -> T;
    SAddSat "llvm.sadd.sat" INT(T, T) -> T;
    USubSat "llvm.usub.sat" INT(T, T) -> T;
    SSubSat "llvm.ssub.sat" INT(T, T) -> T;
    UShlSat "llvm.ushl.sat" INT(T, T) -> T;
    SShlSat "llvm.sshl.sat" INT(T, T) -> T;
    UAddOverflow "llvm.uadd.with.overflow" INT(T, T) -> FLAGGED;
    SAddOverflow "llvm.sadd.with.overflow" INT(T, T) -> FLAGGED;
    USubOverflow "llvm.usub.with.overflow" INT(T, T) -> FLAGGED;
    SSubOverflow "llvm.ssub.with.overflow" INT(T, T) -> FLAGGED;
    UMulOverflow "llvm.umul.with.overflow" INT(T, T) -> FLAGGED;
    SMulOverflow "llvm.smul.with.overflow" INT(T, T) -> FLAGGED;
    UCmp "llvm.ucmp" INT(T, T) -> Stated;
    SCmp "llvm.scmp" INT(T, T) -> Stated;

    ReduceAdd "llvm.vector.reduce.add" INT(T) -> Element;
    ReduceMul "llvm.vector.reduce.mul" INT(T) -> Element;
    ReduceAnd "llvm.vector.reduce.and" INT(T) -> Element;
    ReduceOr "llvm.vector.reduce.or" INT(T) -> Element;
    ReduceXor "llvm.vector.reduce.xor" INT(T) -> Element;
    ReduceSMin "llvm.vector.reduce.smin" INT(T) -> Element;
    ReduceSMax "llvm.vector.reduce.smax" INT(T) -> Element;
    ReduceUMin "llvm.vector.reduce.umin" INT(T) -> Element;
    ReduceUMax "llvm.vector.reduce.umax" INT(T) -> Element;
    ReduceFMin "llvm.vector.reduce.fmin" FLOAT(T) -> Element;
    ReduceFMax "llvm.vector.reduce.fmax" FLOAT(T) -> Element;
    ReduceFMinimum "llvm.vector.reduce.fminimum" FLOAT(T) -> Element;
    ReduceFMaximum "llvm.vector.reduce.fmaximum" FLOAT(T) -> Element;
    ReduceFAdd "llvm.vector.reduce.fadd" FLOAT(Element, T) -> Element;
    ReduceFMul "llvm.vector.reduce.fmul" FLOAT(Element, T) -> Element;
    /// Operands: two matrices, column after column; then the rows, inner size and columns.
    /// Each `T` has the lanes that those sizes give it.
    MatrixMultiply "llvm.matrix.multiply" ANY(T, T, SIZE, SIZE, SIZE) -> T;
    /// Operands: a matrix, its rows and its columns.
    MatrixTranspose "llvm.matrix.transpose" ANY(T, SIZE, SIZE) -> T;

    // min(min(a, b), c). Bit n of `imm` is set if operand n is read in place, as a constant or
    // from a scalar register. The float forms skip quiet NaNs, and put -0 below +0.
    SMin3 "(smin3)" INT(T, T, T) -> T;
    SMax3 "(smax3)" INT(T, T, T) -> T;
    UMin3 "(umin3)" INT(T, T, T) -> T;
    UMax3 "(umax3)" INT(T, T, T) -> T;
    FMin3 "(fmin3)" FLOAT(T, T, T) -> T;
    FMax3 "(fmax3)" FLOAT(T, T, T) -> T;
    /// AMD's median, which unlike `FMid3` is the least of the others if one is a NaN.
    FMed3 "(fmed3)" FLOAT(T, T, T) -> T;

    Frac "llvm.dx.frac" FLOAT(T) -> T;
    Rsqrt "llvm.dx.rsqrt" FLOAT(T) -> T;
    Saturate "llvm.dx.saturate" FLOAT(T) -> T;
    IsNan "llvm.dx.isnan" FLOAT(T) -> BOOLS;
    IsInf "llvm.dx.isinf" FLOAT(T) -> BOOLS;
    /// Two masks of `is.fpclass` that DXIL has an operation for.
    IsFinite "(isfinite)" FLOAT(T) -> BOOLS;
    IsNormal "(isnormal)" FLOAT(T) -> BOOLS;
    Rcp "llvm.dx.rcp" FLOAT(T) -> T;
    Length "llvm.dx.length" FLOAT(T) -> Element;
    Lerp "llvm.dx.lerp" FLOAT(T, T, T) -> T;
    Step "llvm.dx.step" FLOAT(T, T) -> T;
    Radians "llvm.dx.radians" FLOAT(T) -> T;
    Degrees "llvm.dx.degrees" FLOAT(T) -> T;
    Sign "llvm.dx.sign" ANY(T) -> WORDS;
    NClamp "llvm.dx.nclamp" FLOAT(T, T, T) -> T;
    SClamp "llvm.dx.sclamp" INT(T, T, T) -> T;
    UClamp "llvm.dx.uclamp" INT(T, T, T) -> T;
    IMad "llvm.dx.imad" INT(T, T, T) -> T;
    UMad "llvm.dx.umad" INT(T, T, T) -> T;
    /// The whole product of two i32: the high word, then the low.
    IMul "llvm.dx.imul" INT(T, T) -> With(Type::I32);
    UMul "llvm.dx.umul" INT(T, T) -> With(Type::I32);
    FirstBitLow "llvm.dx.firstbitlow" INT(T) -> WORDS;
    FirstBitUHigh "llvm.dx.firstbituhigh" INT(T) -> WORDS;
    FirstBitSHigh "llvm.dx.firstbitshigh" INT(T) -> WORDS;
    /// `ctpop` as DXIL has it, with an i32 result.
    CountBits "(countbits)" INT(T) -> WORDS;
    Any "llvm.dx.any" ANY(T) -> Scalar(Type::I1);
    All "llvm.dx.all" ANY(T) -> Scalar(Type::I1);
    Normalize "llvm.dx.normalize" FLOAT(T) -> T;
    Cross "llvm.dx.cross" FLOAT(T, T) -> T;
    FDot "llvm.dx.fdot" FLOAT(T, T) -> Element;
    SDot "llvm.dx.sdot" INT(T, T) -> Element;
    UDot "llvm.dx.udot" INT(T, T) -> Element;
    Dot2 "llvm.dx.dot2" FLOAT(T, T, T, T) -> Element;
    Dot3 "llvm.dx.dot3" FLOAT(T, T, T, T, T, T) -> Element;
    Dot4 "llvm.dx.dot4" FLOAT(T, T, T, T, T, T, T, T) -> Element;
    Dot2Add "llvm.dx.dot2add" FLOAT(T, Scalar(Type::F16), Scalar(Type::F16), Scalar(Type::F16), Scalar(Type::F16)) -> Element;
    Dot4AddI8 "llvm.dx.dot4add.i8packed" INT(T, T, T) -> Element;
    Dot4AddU8 "llvm.dx.dot4add.u8packed" INT(T, T, T) -> Element;
    LegacyF16ToF32 "llvm.dx.legacyf16tof32" INT(T) -> Lanes(Type::F32);
    LegacyF32ToF16 "llvm.dx.legacyf32tof16" FLOAT(T) -> WORDS;
    /// Operands: the low word, the high word.
    MakeDouble "llvm.dx.asdouble" INT(T, T) -> Lanes(Type::F64);
    SplitDouble "llvm.dx.splitdouble" FLOAT(T) -> Lanes(Type::PAIR);
    /// A field of a pair or quad. `imm` is its index: for a double, 0 is the low word.
    Word "extractvalue" ANY(T) -> Stated;
    ThreadId "llvm.dx.thread.id" INT(T) -> Element;
    GroupId "llvm.dx.group.id" INT(T) -> Element;
    ThreadIdInGroup "llvm.dx.thread.id.in.group" INT(T) -> Element;
    FlatThreadIdInGroup "llvm.dx.flattened.thread.id.in.group" INT() -> T;
}

/// As `llvm.fptrunc.round` names them, after `round.`.
pub const ROUNDING_MODES: [&str; 5] =
    ["tonearest", "towardzero", "upward", "downward", "tonearestaway"];

impl Op {
    pub const COUNT: usize = Self::ALL.len();

    /// The most operands that a signature has.
    pub const MAX_OPERANDS: usize = 8;

    pub const fn llvm_name(self) -> &'static str {
        TABLE[self as usize].0
    }

    pub fn form(self) -> Form {
        TABLE[self as usize].1
    }

    pub fn signature(self) -> Option<&'static Signature> {
        match self.form() {
            Form::Pure(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn is_leaf(self) -> bool {
        self as u8 <= Op::Label as u8
    }

    pub fn is_constant(self) -> bool {
        self as u8 <= Op::Asm as u8 || matches!(self, Op::Vector | Op::ConstantGep)
    }

    pub fn is_terminator(self) -> bool {
        matches!(self.form(), Terminator)
    }

    pub const fn is_intrinsic(self) -> bool {
        self as u8 >= Op::ToHalfBits as u8 && !matches!(self, Op::Word)
    }

    /// Whether its name is that of one of LLVM's instructions.
    pub const fn is_opcode(self) -> bool {
        !self.is_intrinsic() && self.llvm_name().as_bytes()[0] != b'('
    }

    pub fn is_trinary(self) -> bool {
        (Op::SMin3 as u8..=Op::FMed3 as u8).contains(&(self as u8))
            || matches!(self, Op::SMid3 | Op::UMid3 | Op::FMid3)
    }

    pub fn is_transcendental(self) -> bool {
        (Op::Sin as u8..=Op::Powi as u8).contains(&(self as u8)) && self != Op::FMod
    }

    pub fn is_cast(self) -> bool {
        self == Op::Bitcast || (Op::Trunc as u8..=Op::FromHalf as u8).contains(&(self as u8))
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

    /// Only DirectX's back end knows these intrinsics.
    pub fn is_directx(self) -> bool {
        self.llvm_name().starts_with("llvm.dx.")
    }

    /// Each lane of the result depends on that lane of the operands alone.
    pub fn is_lanewise(self) -> bool {
        !matches!(self, Op::Normalize | Op::Cross | Op::MatrixMultiply | Op::MatrixTranspose)
            && self.signature().is_some_and(|it| !matches!(it.result, Element | Scalar(_)))
    }

    /// The operation by which a vector reduction combines lanes.
    pub fn reduces_by(self) -> Option<Op> {
        use Op::*;
        #[rustfmt::skip]
        const STEPS: [Op; 15] = [
            Add, Mul, And, Or, Xor, SMin, SMax, UMin, UMax,
            MinNum, MaxNum, Minimum, Maximum, FAdd, FMul,
        ];
        STEPS.get((self as usize).wrapping_sub(ReduceAdd as usize)).copied()
    }

    /// The name that options and rewrites use, for the operation on `ty`.
    pub fn name(self, ty: Type) -> &'static str {
        match (self, ty.element()) {
            (Op::ToHalf | Op::ToHalfBits, Type::F32) => "f32-to-f16",
            (Op::ToHalf | Op::ToHalfBits, Type::F64) => "f64-to-f16",
            (Op::FromHalf | Op::FromHalfBits, Type::F32) => "f16-to-f32",
            (Op::FromHalf | Op::FromHalfBits, Type::F64) => "f16-to-f64",
            _ => {
                let name = self.llvm_name().trim_matches(['(', ')']);
                let name = name.strip_prefix("llvm.").unwrap_or(name);
                name.strip_prefix("dx.").unwrap_or(name)
            }
        }
    }
}

impl Slot {
    /// The slot's type for a given `T`, where that settles it.
    pub fn resolve(self, t: Type) -> Option<Type> {
        match self {
            T => Some(t),
            Element => Some(t.element()),
            Lanes(element) => Some(t.of(element)),
            Scalar(ty) => Some(ty),
            With(second) => t.pair(second),
            Stated | Count | Condition => None,
        }
    }
}
