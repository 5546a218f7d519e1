//! DXIL's operations that involve other threads: waves, quads, derivatives, barriers, discard.
//!
//! They are not functions of their operands, so the IR holds them as plain calls, which no pass
//! moves or drops. They are known here by name.

use super::Stages;
use crate::ir::{Function, Kinds, Op, Slot, Slot::*, Type, Value};

/// The `imm` of a selected call that reads state and writes none.
pub const ONLY_READS: u8 = 1;

pub const BARRIER: u8 = 80;
pub const DISCARD: u8 = 82;
pub const LANE_INDEX: u8 = 111;
pub const BALLOT: u8 = 116;

/// The barrier that needs no thread group.
const DEVICE_FENCE: u8 = 2;

pub struct WaveOperation {
    pub opcode: u8,
    /// As LLVM's errors print it.
    pub name: &'static str,
    pub class: &'static str,
    /// Empty if it is not overloaded.
    pub kinds: Kinds,
    pub operands: &'static [Slot],
    pub result: Slot,
    intrinsics: &'static [Intrinsic],
}

/// Its name after `llvm.dx.`, and the constants that follow its operands.
pub type Intrinsic = (&'static str, &'static [u8]);

impl WaveOperation {
    /// LLVM allows fewer stages than DXIL does.
    pub fn stages(&self, constants: &[u8], model: (u8, u8), as_llvm: bool) -> Stages {
        match self.opcode {
            BARRIER if as_llvm => Stages::COMPUTE | Stages::LIBRARY,
            BARRIER if constants != [DEVICE_FENCE] => Stages::THREADED,
            DISCARD if as_llvm => Stages::PIXEL,
            83..=86 if !as_llvm && model >= (6, 6) => Stages::PIXEL | Stages::THREADED,
            DISCARD..=86 => Stages::PIXEL | Stages::LIBRARY,
            _ => Stages::all(),
        }
    }
}

/// What a call is, if it is one of these.
pub fn find(f: &Function, call: Value) -> Option<(&'static WaveOperation, &'static Intrinsic)> {
    let callee = f.callee(call).filter(|_| f[call].op == Op::Call)?.strip_prefix("llvm.dx.")?;
    // No name ends in a digit, and every type does.
    let is_type = |suffix: &str| suffix.ends_with(|last: char| last.is_ascii_digit());
    let name = callee.rsplit_once('.').filter(|it| is_type(it.1)).map_or(callee, |it| it.0);
    OPERATIONS.iter().find_map(|row| Some((row, row.intrinsics.iter().find(|it| it.0 == name)?)))
}

const NONE: Kinds = Kinds::empty();
const HF: Kinds = Kinds::F16_F32;
const NUMBERS: Kinds = Kinds::I16_TO_F64;
const ALL: Kinds = NUMBERS.union(Kinds::I1);
const BITS: Kinds = Kinds::I32_I64;
const BOOL: Slot = Scalar(Type::I1);
const WORD: Slot = Scalar(Type::I32);
const VOID: Slot = Scalar(Type::VOID);

macro_rules! operations {
    ($($opcode:tt $name:literal $class:literal $kinds:ident($($operand:expr),*) -> $result:expr,
        { $($intrinsic:literal $($constant:literal)*),* })*) => {
        static OPERATIONS: &[WaveOperation] = &[$(WaveOperation {
            opcode: $opcode,
            name: $name,
            class: $class,
            kinds: $kinds,
            operands: &[$($operand),*],
            result: $result,
            intrinsics: &[$(($intrinsic, &[$($constant),*])),*],
        }),*];
    };
}

operations! {
    BARRIER "Barrier" "barrier" NONE() -> VOID, {
        "device.memory.barrier" 2, "device.memory.barrier.with.group.sync" 3,
        "group.memory.barrier" 8, "group.memory.barrier.with.group.sync" 9,
        "all.memory.barrier" 10, "all.memory.barrier.with.group.sync" 11
    }
    DISCARD "Discard" "discard" NONE(BOOL) -> VOID, { "discard" }
    83 "DerivCoarseX" "unary" HF(T) -> T, { "ddx.coarse" }
    84 "DerivCoarseY" "unary" HF(T) -> T, { "ddy.coarse" }
    85 "DerivFineX" "unary" HF(T) -> T, { "ddx.fine" }
    86 "DerivFineY" "unary" HF(T) -> T, { "ddy.fine" }
    110 "WaveIsFirstLane" "waveIsFirstLane" NONE() -> BOOL, { "wave.is.first.lane" }
    LANE_INDEX "WaveGetLaneIndex" "waveGetLaneIndex" NONE() -> WORD, { "wave.getlaneindex" }
    112 "WaveGetLaneCount" "waveGetLaneCount" NONE() -> WORD, { "wave.get.lane.count" }
    113 "WaveActiveAnyTrue" "waveAnyTrue" NONE(BOOL) -> BOOL, { "wave.any" }
    114 "WaveActiveAllTrue" "waveAllTrue" NONE(BOOL) -> BOOL, { "wave.all" }
    115 "WaveActiveAllEqual" "waveActiveAllEqual" ALL(T) -> Lanes(Type::I1), { "wave.all.equal" }
    BALLOT "WaveActiveBallot" "waveActiveBallot" NONE(BOOL) -> Scalar(Type::QUAD), { "wave.ballot" }
    117 "WaveReadLaneAt" "waveReadLaneAt" ALL(T, WORD) -> T, { "wave.readlane", "wave.read.lane.at" }
    // The kind (sum, product, min, max), and 1 for unsigned.
    119 "WaveActiveOp" "waveActiveOp" NUMBERS(T) -> T, {
        "wave.reduce.sum" 0 0, "wave.reduce.usum" 0 1, "wave.product" 1 0, "wave.uproduct" 1 1,
        "wave.reduce.min" 2 0, "wave.reduce.umin" 2 1, "wave.reduce.max" 3 0, "wave.reduce.umax" 3 1
    }
    120 "WaveActiveBit" "waveActiveBit" BITS(T) -> T, {
        "wave.reduce.and" 0, "wave.reduce.or" 1, "wave.reduce.xor" 2
    }
    121 "WavePrefixOp" "wavePrefixOp" NUMBERS(T) -> T, {
        "wave.prefix.sum" 0 0, "wave.prefix.usum" 0 1,
        "wave.prefix.product" 1 0, "wave.prefix.uproduct" 1 1
    }
    123 "QuadOp" "quadOp" NUMBERS(T) -> T, {
        "quad.read.across.x" 0, "quad.read.across.y" 1, "quad.read.across.diagonal" 2
    }
    135 "WaveAllBitCount" "waveAllOp" NONE(BOOL) -> WORD, { "wave.active.countbits" }
    136 "WavePrefixBitCount" "wavePrefixOp" NONE(BOOL) -> WORD, { "wave.prefix.bit.count" }
}
