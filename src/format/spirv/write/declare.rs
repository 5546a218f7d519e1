//! Types and constants, each declared once.

use super::{Writer, lanes::is_deferred, opaque::has_no_literal, push};
use crate::format::spirv::codes::*;
use crate::ir::{Function, Op, Type, Value};

impl Writer<'_> {
    /// The id of a type, or of a constant whose type is the first operand.
    #[inline(never)]
    pub(super) fn declare(&mut self, opcode: Opcode, operands: &[u32]) -> u32 {
        let slot = self.module.declared.slot(opcode, operands);
        if *slot != 0 {
            return *slot;
        }
        *slot = self.bound;
        let id = self.new_id();
        match opcode {
            TYPE_BOOL..=TYPE_FUNCTION => push(&mut self.globals, opcode, &[id], operands),
            _ => push(&mut self.globals, opcode, &[operands[0], id], &operands[1..]),
        }
        id
    }

    /// Integers are unsigned.
    #[inline(never)]
    pub(super) fn ty(&mut self, ty: Type) -> u32 {
        if let [Some(first), Some(second)] = [ty.field(0), ty.field(1)] {
            let fields = [self.ty(first), self.ty(second)];
            return self.declare(TYPE_STRUCT, &fields);
        }
        let lanes = ty.lanes().min(4);
        if self.types[ty.kind_index()][lanes] == 0 {
            let before = self.globals.len();
            self.types[ty.kind_index()][lanes] = match ty {
                Type::I1 => self.declare(TYPE_BOOL, &[]),
                _ if self.is_split(ty) && ty.is_vector() => {
                    let operands = [self.ty(ty.element()), self.constant(Type::I32, lanes as u64)];
                    self.declare(TYPE_ARRAY, &operands)
                }
                _ if self.is_split(ty) => self.ty(Type::I32.with_lanes(2)),
                _ if ty.is_vector() => {
                    let element = self.ty(ty.element());
                    self.declare(TYPE_VECTOR, &[element, lanes as u32])
                }
                _ if ty.is_float() => self.declare(TYPE_FLOAT, &[ty.width()]),
                _ => self.declare(TYPE_INT, &[ty.width(), 0]),
            };
            let is_new_element = !ty.is_vector() && self.globals.len() > before;
            if is_new_element
                && !self.is_split(ty)
                && !self.module.computes_with.contains(ty.kind())
            {
                self.lacks = Some(ty);
            }
        }
        self.types[ty.kind_index()][lanes]
    }

    /// Whether each lane is carried in two words, and a vector of those in an array.
    pub(super) fn is_split(&self, ty: Type) -> bool {
        self.legality.split.contains(ty.kind())
    }

    /// As `ty`, but integers are signed.
    #[inline(never)]
    pub(super) fn signed_ty(&mut self, ty: Type) -> u32 {
        let unsigned = self.ty(ty);
        if !ty.is_int() || ty.element() == Type::I1 || self.is_split(ty) {
            return unsigned;
        }
        let element = self.declare(TYPE_INT, &[ty.width(), 1]);
        match ty.lanes() {
            0 => element,
            lanes => self.declare(TYPE_VECTOR, &[element, lanes as u32]),
        }
    }

    /// The same in every lane.
    #[inline(never)]
    pub(super) fn constant(&mut self, ty: Type, bits: u64) -> u32 {
        let id = self.ty(ty);
        match ty {
            _ if ty.is_vector() => {
                let lane = self.constant(ty.element(), bits);
                self.declare(CONSTANT_COMPOSITE, &[id, lane, lane, lane, lane][..=ty.lanes()])
            }
            Type::I1 => self.declare(if bits == 0 { CONSTANT_FALSE } else { CONSTANT_TRUE }, &[id]),
            _ if self.is_split(ty) => {
                let words =
                    [bits & Type::I32.mask(), bits >> 32].map(|it| self.constant(Type::I32, it));
                self.declare(CONSTANT_COMPOSITE, &[id, words[0], words[1]])
            }
            _ => {
                let words = [id, bits as u32, (bits >> 32) as u32];
                self.declare(CONSTANT, &words[..if ty.width() == 64 { 3 } else { 2 }])
            }
        }
    }

    #[inline(never)]
    pub(super) fn operand(&mut self, function: &Function, value: Value) -> u32 {
        let ty = self.ty(function[value].ty);
        self.operand_as(function, value, ty)
    }

    /// The value's id, cast to `ty` if their signedness differs.
    #[inline(never)]
    pub(super) fn operand_as(&mut self, function: &Function, value: Value, ty: u32) -> u32 {
        let (node, mut it) = (function[value], self.values[value.index()]);
        if it.id == 0 && is_deferred(function, value) {
            it = self.instruction(function, value).unwrap_or(it);
        } else if it.id == 0 {
            it.ty = self.ty(node.ty);
            it.id = match node.op {
                Op::Const if has_no_literal(function, value) && !self.is_split(node.ty) => {
                    self.by_bits(node.ty, node.payload())
                }
                Op::Const => self.constant(node.ty, node.payload()),
                Op::Vector => self.by_lane(node.ty, &mut |writer, lane| {
                    writer.operand(function, function.operands(value)[lane as usize])
                }),
                _ => self.declare(UNDEF, &[it.ty]),
            };
        }
        if it.ty == ty { it.id } else { self.emit(BITCAST, ty, &[it.id]) }
    }
}
