//! GLSL.std.450 on 64 bits.

use super::super::grammar::{glsl, op};
use super::super::{Emulator, Outcome};
use super::operand::Operand;
use crate::format::spirv::module::Instruction;
use crate::ir::{Op, Type};

/// Past this exponent, every `ldexp` overflows or underflows.
const LONGEST_SCALING: u64 = 4096;

impl Emulator<'_> {
    pub(super) fn extended_instruction(&mut self, it: Instruction) -> Outcome<u32> {
        let (ty, first) = (it.word(1), it.word(5));
        let result = match it.word(4) {
            glsl::PACK_DOUBLE2X32 | glsl::UNPACK_DOUBLE2X32 => return self.recast(first, ty),
            glsl::MATRIX_INVERSE => return self.inverse(first, ty),
            glsl::MODF | glsl::MODF_STRUCT | glsl::FREXP | glsl::FREXP_STRUCT => {
                return self.with_second_result(it);
            }
            glsl::DETERMINANT => self.determinant(first)?,
            glsl::S_SIGN => {
                let x = self.operand(first)?;
                self.within(x, 1)
            }
            glsl::LDEXP => {
                let (x, mut exponent) =
                    (self.operand(first)?, self.operand_read_as(it.word(6), true)?);
                if exponent.ty.element() == Type::I64 {
                    exponent = self.within(exponent, LONGEST_SCALING);
                }
                let exponent = self.low_words(exponent);
                self.each(Op::Ldexp, &[x, exponent])
            }
            number => {
                let op = match number {
                    // A half may go either way, and this is the way of most devices.
                    glsl::ROUND => Op::RoundEven,
                    glsl::F_SIGN => Op::FSign,
                    glsl::DISTANCE => Op::Distance,
                    glsl::FACE_FORWARD => Op::FaceForward,
                    glsl::REFLECT => Op::Reflect,
                    glsl::REFRACT => Op::Refract,
                    glsl::FIND_I_LSB => Op::FindLsb,
                    glsl::FIND_S_MSB => Op::FindSMsb,
                    glsl::FIND_U_MSB => Op::FindUMsb,
                    _ => self.operation(it)?,
                };
                let mut operands = self.operands(it.words.get(5..).unwrap_or_default())?;
                // Refract's ratio may be a float of any width.
                if let (Op::Refract, [x, _, ratio]) = (op, &mut operands[..])
                    && ratio.ty != x.ty.element()
                {
                    let cast = if ratio.ty == Type::F64 { Op::FPTrunc } else { Op::FPExt };
                    *ratio = self.each_to(cast, 0, x.ty.element(), &[*ratio]);
                }
                self.checked(op, &operands)?
            }
        };
        self.declared_as(result, self.graph.number(ty))
    }

    /// Clamps a signed integer of 64 bits.
    fn within(&mut self, x: Operand, size: u64) -> Operand {
        let [low, high] = [size.wrapping_neg(), size].map(|it| self.literal(Type::I64, it));
        self.each(Op::SClamp, &[x, low, high])
    }

    /// `modf` or `frexp`, which gives a struct, or else stores its second result.
    fn with_second_result(&mut self, it: Instruction) -> Outcome<u32> {
        let (x, pointer) = (self.operand(it.word(5))?, it.word(6));
        let element = x.ty.element();
        let [first, second] = match it.word(4) {
            glsl::FREXP | glsl::FREXP_STRUCT => {
                self.each_pair(Op::Frexp, [element, Type::I32], &[x])
            }
            _ => {
                let (whole, zero) = (self.each(Op::FTrunc, &[x]), self.literal(element, 0));
                let rest = self.each(Op::FSub, &[x, whole]);
                let is_infinite = self.each_to(Op::IsInf, 0, Type::I1, &[x]);
                let rest = self.each_to(Op::Select, 0, element, &[is_infinite, zero, rest]);
                [self.each(Op::CopySign, &[rest, x]), whole]
            }
        };
        let result = self.graph.definition(it.word(1));
        if result.opcode() == op::TYPE_STRUCT {
            let parts = [
                self.declared_as(first, self.graph.number(result.word(2)))?,
                self.declared_as(second, self.graph.number(result.word(3)))?,
            ];
            return Ok(self.emit(op::COMPOSITE_CONSTRUCT, it.word(1), &parts));
        }
        let pointee = self.graph.pointer(self.graph.type_of(pointer)).unwrap_or_default().1;
        let second = self.declared_as(second, self.graph.number(pointee))?;
        self.store(pointer, second, &[])?;
        self.declared_as(first, self.graph.number(it.word(1)))
    }
}
