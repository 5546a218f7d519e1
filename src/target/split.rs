//! Doubles and 64-bit integers on a device that lacks them. Each is computed as two words.

use super::{Legality, Support};
use crate::ir::{Function, Kinds, Op, Op::*, Type, Value};

/// What rules can build on, as if the device had it. The rest is made of these.
#[rustfmt::skip]
const BASIC: &[Op] = &[
    Add, Sub, Mul, UDiv, SDiv, URem, Shl, LShr, AShr, And, Or, Xor, Ctlz, Cttz, CtPop, BitReverse,
    FNeg, FAdd, FSub, FMul, FDiv, FRem, Fma, Sqrt, FAbs, CopySign, Ldexp, Frexp,
    Floor, Ceil, FTrunc, Round, RoundEven, ICmp, FCmp, Select, Freeze,
    Trunc, ZExt, SExt, FPExt, FPToUI, FPToSI, UIToFP, SIToFP, FPTrunc, ToHalf,
];

impl Legality {
    /// `by_pairs` is for a target that takes a double apart by an operation, and not by a bitcast.
    pub(super) fn split_types(&mut self, kinds: Kinds, by_pairs: bool) {
        if kinds.is_empty() {
            return;
        }
        (self.split, self.avoids_i64) = (kinds, true);
        for &op in Op::ALL.iter().filter(|&&op| Legality::computes(op)) {
            match op {
                SplitDouble | MakeDouble if by_pairs => {}
                SplitDouble | MakeDouble => self.set(op, Kinds::ANY, Support::Missing),
                _ if BASIC.contains(&op) => self.set(op, kinds, Support::Emulated),
                _ => self.set(op, kinds, Support::Missing),
            }
        }
    }

    /// Whether the operation must be lowered, since it takes or gives a type that is split.
    #[inline]
    pub fn emulates(&self, op: Op, from: Type, to: Type) -> bool {
        self.split.intersects(from.kind() | to.kind())
            && Legality::computes(op)
            // No rule takes or gives a foreign type, such as i128.
            && from.width() > 0
            && (to.width() > 0 || to.is_tuple())
            && !(matches!(op, SplitDouble | MakeDouble)
                && self.support(op, from) == Support::Native)
    }

    #[inline]
    pub fn emulates_at(&self, f: &Function, value: Value) -> bool {
        !self.split.is_empty() && self.emulates(f[value].op, f.operating_type(value), f[value].ty)
    }

    /// For the index of a lane.
    pub fn index_type(&self) -> Type {
        if self.avoids_i64 { Type::I32 } else { Type::I64 }
    }

    /// The others only move a value, or make an address of it.
    pub fn computes(op: Op) -> bool {
        op.signature().is_some()
            && !matches!(op, Word | PtrToInt | PtrToAddr | IntToPtr | AddrSpaceCast)
    }
}
