//! The instructions that compute.

use super::Reader;
use crate::format::spirv::retype::grammar::{glsl, op};
use crate::format::spirv::{codes::*, module::Instruction, read::decode};
use crate::ir::{Node, Op, Predicate, Type, Value};
use alloc::vec::Vec;

const fn extended(number: u32) -> Opcode {
    GLSL + number as Opcode
}

/// What the IR has only on 64 bits, how an operand gets there, and how many of them do.
#[rustfmt::skip]
const ON_64_BITS: &[(Opcode, Op, Op, usize)] = &[
    (extended(glsl::F_SIGN), Op::FSign, Op::FPExt, 1),
    (extended(glsl::DISTANCE), Op::Distance, Op::FPExt, 2),
    (extended(glsl::FACE_FORWARD), Op::FaceForward, Op::FPExt, 3),
    (extended(glsl::REFLECT), Op::Reflect, Op::FPExt, 2),
    (extended(glsl::REFRACT), Op::Refract, Op::FPExt, 3),
    (FIND_U_MSB, Op::FindUMsb, Op::ZExt, 1),
    (FIND_U_MSB - 1, Op::FindSMsb, Op::SExt, 1),
    (op::BIT_FIELD_INSERT, Op::InsertBits, Op::ZExt, 2),
    (op::BIT_FIELD_INSERT + 1, Op::SExtractBits, Op::SExt, 1),
    (op::BIT_FIELD_U_EXTRACT, Op::UExtractBits, Op::ZExt, 1),
];

/// What is one operation of the IR, though no rule writes it so.
#[rustfmt::skip]
const PLAIN: &[(Opcode, Op)] = &[
    (LOGICAL_NOT_EQUAL, Op::Xor), (LOGICAL_OR, Op::Or), (LOGICAL_AND, Op::And),
    (ANY, Op::Any), (ALL, Op::All), (SELECT, Op::Select), (BITCAST, Op::Bitcast),
    (extended(glsl::PACK_DOUBLE2X32), Op::Bitcast), (extended(glsl::UNPACK_DOUBLE2X32), Op::Bitcast),
    (extended(glsl::S_SIGN), Op::Sign),
];

impl Reader<'_, '_> {
    /// To lanes of another width. `widen` is for those that are wider.
    #[inline(never)]
    pub(super) fn convert(&mut self, widen: Op, value: Value, element: Type) -> Option<Value> {
        let from = self.f[value].ty;
        let op = match (from.element(), element) {
            (from, to) if from == to => return Some(value),
            (_, Type::F16) => Op::ToHalf,
            (Type::F16, _) => Op::FromHalf,
            (from, to) if from.width() < to.width() => widen,
            (from, _) if from.is_float() => Op::FPTrunc,
            _ => Op::Trunc,
        };
        self.emit(op, from.of(element), &[value])
    }

    pub(super) fn compute(&mut self, it: Instruction, ty: Type) -> Option<Value> {
        let (code, ids) = decode(self.module, it);
        let mut operands = self.all(ids)?;
        let (&first, &last) = (operands.first()?, operands.last()?);
        let from = self.f[first].ty;
        if let Some(predicate) = COMPARISONS.iter().position(|&it| Opcode::from(it) == code) {
            let op = if predicate > Predicate::True as usize { Op::ICmp } else { Op::FCmp };
            return self.emit_node(Node::new(op, ty).with_imm(predicate as u8), &operands);
        }
        if let Some(&(_, op, widen, count)) = ON_64_BITS.iter().find(|it| it.0 == code) {
            let wide = if widen == Op::FPExt { Type::F64 } else { Type::I64 };
            for operand in operands.iter_mut().take(count) {
                *operand = self.convert(widen, *operand, wide)?;
            }
            let result = self.emit(op, ty.of(wide), &operands)?;
            return self.convert(widen, result, ty.element());
        }
        let plain = PLAIN.iter().find(|it| it.0 == code).map(|it| it.1);
        let op = match (code, plain.or(*SPELLING.operation.get(usize::from(code))?)) {
            (_, Some(op @ (Op::ZExt | Op::SExt | Op::FPExt))) => {
                return self.convert(op, first, ty.element());
            }
            (_, Some(Op::CtPop)) => {
                let count = self.emit(Op::CtPop, from, &operands)?;
                return self.convert(Op::ZExt, count, ty.element());
            }
            (_, Some(op @ (Op::Shl | Op::LShr | Op::AShr))) => {
                *operands.last_mut()? = self.convert(Op::ZExt, last, ty.element())?;
                op
            }
            (_, Some(Op::Abs)) => {
                operands.push(self.f.constant(Type::I1, 0));
                Op::Abs
            }
            (_, Some(op)) => op,
            (LOGICAL_EQUAL, _) => {
                return self
                    .emit_node(Node::new(Op::ICmp, ty).with_imm(Predicate::Eq as u8), &operands);
            }
            (op::S_NEGATE | op::NOT | LOGICAL_NOT, _) => {
                operands.push(self.f.constant(ty, u64::MAX));
                if code == op::S_NEGATE { Op::Mul } else { Op::Xor }
            }
            (VECTOR_TIMES_SCALAR, _) => {
                let slot = self.with_bits(last, Type::I64)?;
                *operands.last_mut()? = self.join([slot; 4].get(..ty.lanes())?, ty)?;
                Op::FMul
            }
            (op::VECTOR_EXTRACT_DYNAMIC, _) if operands.len() == 2 && from.element() == ty => {
                Op::ExtractElement
            }
            (op::VECTOR_INSERT_DYNAMIC, _) if operands.len() == 3 && from == ty => {
                Op::InsertElement
            }
            _ => return None,
        };
        (op != Op::Bitcast || from.width() > 0 && ty.width() > 0).then_some(())?;
        self.emit(op, ty, &operands)
    }

    /// An operation on words that gives two: the low one, and the carry or the high one.
    pub(super) fn extended(&mut self, it: Instruction) -> Option<Value> {
        let (op, widen, shift) = match it.opcode() {
            op::I_ADD_CARRY => (Op::Add, Op::ZExt, 32),
            op::I_SUB_BORROW => (Op::Sub, Op::ZExt, 63),
            op::U_MUL_EXTENDED => (Op::Mul, Op::ZExt, 32),
            _ => (Op::Mul, Op::SExt, 32),
        };
        let (mut operands, mut slots) = (self.all(&it.words[3..])?, Vec::new());
        for operand in &mut operands {
            (self.f[*operand].ty.element() == Type::I32).then_some(())?;
            *operand = self.convert(widen, *operand, Type::I64)?;
        }
        let ty = self.f[*operands.first()?].ty;
        let (whole, shift) = (self.emit(op, ty, &operands)?, self.f.constant(ty, shift));
        for half in [whole, self.emit(Op::LShr, ty, &[whole, shift])?] {
            let word = self.convert(widen, half, Type::I32)?;
            self.split(word, &mut slots)?;
        }
        self.join(&slots, self.shapes.ty(it.word(1))?)
    }
}
