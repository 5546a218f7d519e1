//! Spells one instruction of a rule.

use super::{Writer, lanes};
use crate::format::spirv::{codes::*, read::Typed};
use crate::ir::{Flags, Function, Node, Op, Predicate, Type, Value, float};

/// SPIR-V takes the sign from the instruction, but naga from the types, and says nothing if they
/// differ. So these are given signed types.
fn is_signed(op: Op) -> bool {
    use Op::*;
    matches!(op, SMin | SMax | SClamp | Abs | AShr | SDiv | SRem | SMod)
        || matches!(op, SExt | SIToFP | FPToSI | Ldexp)
}

impl Writer<'_> {
    /// `None` if SPIR-V cannot say it.
    pub(super) fn instruction(&mut self, function: &Function, value: Value) -> Option<Typed> {
        let (node, operands) = (function[value], function.operands(value));
        let from = function[*operands.first()?].ty;
        match node.op {
            Op::Call => return self.call(function, value),
            // Each word is taken from the double itself.
            Op::SplitDouble => {
                return Some(Typed { id: self.operand(function, operands[0]), ty: self.ty(from) });
            }
            Op::InsertWord => {
                let Some(fields) = function.pair_fields(value) else {
                    return Some(Typed::default());
                };
                let (ids, ty) = (fields.map(|it| self.operand(function, it)), self.ty(node.ty));
                return Some(Typed { id: self.emit(COMPOSITE_CONSTRUCT, ty, &ids), ty });
            }
            Op::InsertElement if let Some(lanes) = function.inserted_lanes(value) => {
                let ty = self.ty(node.ty);
                let id = self.by_lane(node.ty, &mut |writer, lane| match lanes[lane as usize] {
                    first if lane == 0 && writer.are_constant(function, &lanes) => {
                        let id = writer.operand(function, first);
                        let element = writer.ty(node.ty.element());
                        writer.opaque(id, element)
                    }
                    other => writer.operand(function, other),
                });
                return Some(Typed { id, ty });
            }
            Op::Shuffle => return self.shuffle(function, value),
            Op::Or | Op::And if let Some(vector) = lanes::reduced(function, value) => {
                let (id, ty) = (self.operand(function, vector), self.ty(node.ty));
                let code = if node.op == Op::Or { ANY } else { ALL };
                return Some(Typed { id: self.emit(code, ty, &[id]), ty });
            }
            _ => {}
        }
        let origin = function.origin(value);
        // These take their signedness from the instruction, so they can keep the input's type.
        let keeps_type =
            node.op.is_trinary() && function.header.is_excerpt && node.ty == function[origin].ty;
        let is_signed = is_signed(node.op);
        let ty = match keeps_type {
            true => self.values[origin.index()].ty,
            false if is_signed && from.element() != Type::I1 => self.signed_ty(node.ty),
            false => self.ty(node.ty),
        };
        let count = match node.op {
            Op::Abs | Op::Ctlz | Op::ExtractElement => 1,
            Op::InsertElement => 2,
            _ => operands.len(),
        };
        let mut ids = [0; 3];
        for (index, &operand) in operands[..count].iter().enumerate() {
            let operand_type = function[operand].ty;
            let wanted = match node.op {
                Op::Word => self.values[operand.index()].ty,
                _ if keeps_type => ty,
                _ if is_signed && (index == 0 || node.op != Op::AShr) => {
                    self.signed_ty(operand_type)
                }
                _ => self.ty(operand_type),
            };
            let mut id = self.operand_as(function, operand, wanted);
            if index == 0 && !keeps_type && self.are_constant(function, operands) {
                id = self.opaque(id, wanted);
            }
            *ids.get_mut(index)? = match node.op {
                // One condition or exponent for all lanes.
                Op::Select | Op::Ldexp if operand_type.lanes() != node.ty.lanes() => {
                    self.by_lane(node.ty.of(operand_type), &mut |_, _| id)
                }
                _ => id,
            };
        }
        let [a, b, _] = ids;
        let lane = || operands.last().and_then(|&it| function.bits(it)).map(|lane| lane as u32);
        let id = match node.op {
            Op::ExtractElement => self.emit(COMPOSITE_EXTRACT, ty, &[a, lane()?]),
            Op::InsertElement => self.emit(COMPOSITE_INSERT, ty, &[b, a, lane()?]),
            // SPIR-V has the low word first.
            Op::Word if function[operands[0]].op == Op::UMul => {
                self.emit(COMPOSITE_EXTRACT, ty, &[a, (1 - node.imm).into()])
            }
            Op::UMul => self.emit(U_MUL_EXTENDED, ty, &[a, b]),
            // The highest bit of zero is -1.
            Op::Ctlz => {
                let operands = [self.constant(from, 31), self.emit(FIND_U_MSB, ty, &[a])];
                self.emit(I_SUB, ty, &operands)
            }
            Op::Word if function[operands[0]].op != Op::SplitDouble => {
                self.emit(COMPOSITE_EXTRACT, ty, &[a, node.imm.into()])
            }
            Op::Word => self.double_word(a, node.ty, node.imm),
            Op::MakeDouble => self.make_double(a, b, node.ty),
            Op::Bitcast => self.bitcast(a, from, node.ty),
            Op::HalfToWord => self.half_to_word(a, from),
            Op::WordToHalf => self.word_to_half(a, node.ty),
            Op::ICmp | Op::FCmp => self.compare(node, from, a, b),
            _ if from.element() == Type::I1 && node.op != Op::Select => {
                self.of_booleans(node.op, node.ty, a, b)?
            }
            Op::Trunc if node.ty.element() == Type::I1 => {
                let [one, zero] = [1, 0].map(|bits| self.constant(from, bits));
                let bit = self.typed(BITWISE_AND, from, &[a, one]);
                self.emit(I_NOT_EQUAL, ty, &[bit, zero])
            }
            op => {
                let ignoring_nan = IGNORING_NAN.iter().find(|it| it.1 == op);
                let code = match ignoring_nan {
                    Some(&(code, _)) if node.flags.contains(Flags::NNAN) => code,
                    _ => Some(SPELLING.code[op as usize]).filter(|&code| code != 0)?,
                };
                let id = self.emit(code, ty, &ids[..count]);
                if op != Op::ToHalf {
                    self.mark_if_lowerable(id, op, function.operating_type(value));
                }
                if node.flags.contains(Flags::EXACT) && node.ty.is_float() {
                    self.keep_exact(id, matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv));
                }
                id
            }
        };
        Some(Typed { id, ty })
    }

    /// Lane by lane, since the vectors may be arrays.
    fn shuffle(&mut self, function: &Function, value: Value) -> Option<Typed> {
        let &[first, second, mask] = function.operands(value) else { return None };
        let (ty, from) = (function[value].ty, function[first].ty);
        let ids = [first, second].map(|it| self.operand(function, it));
        let id = self.by_lane(ty, &mut |writer, lane| {
            let index = function.operands(mask).get(lane as usize).unwrap_or(&mask);
            let index = function.bits(*index).unwrap_or(0) as usize;
            writer.lane(ids[index / from.lanes() % 2], from, (index % from.lanes()) as u32)
        });
        Some(Typed { id, ty: self.ty(ty) })
    }

    #[inline(never)]
    pub(super) fn typed(&mut self, code: Opcode, ty: Type, operands: &[u32]) -> u32 {
        let ty = self.ty(ty);
        self.emit(code, ty, operands)
    }

    /// With just the comparisons of floats that WGSL has, since naga takes any other for the
    /// nearest of those, and refuses `OpIsNan`.
    fn compare(&mut self, node: Node, from: Type, a: u32, b: u32) -> u32 {
        use Predicate::*;
        let (ty, is) = (node.ty, |it: Predicate| node.imm == it as u8);
        let mut test = |it: u8, a, b| self.compare(node.with_imm(it), from, a, b);
        let code = match COMPARISONS[usize::from(node.imm)] {
            _ if (Uno as u8..=Ule as u8).contains(&node.imm) => {
                let opposite = test(True as u8 - node.imm, a, b);
                return self.typed(LOGICAL_NOT, ty, &[opposite]);
            }
            _ if is(Ord) && a == b => return test(Oeq as u8, a, a),
            _ if is(Ord) => {
                let [a, b] = [a, b].map(|it| test(Oeq as u8, it, it));
                return self.logical(Op::And, ty, a, b);
            }
            _ if is(One) => {
                let [less, more] = [Olt, Ogt].map(|it| test(it as u8, a, b));
                return self.logical(Op::Or, ty, less, more);
            }
            0 => return self.constant(ty, is(True).into()),
            _ if from == ty && is(Eq) => LOGICAL_EQUAL,
            _ if from == ty && is(Ne) => LOGICAL_NOT_EQUAL,
            code => code.into(),
        };
        let id = self.typed(code, ty, &[a, b]);
        if node.flags.contains(Flags::EXACT) {
            self.keep_exact(id, false);
        }
        if a == b && from.is_float() {
            self.mark_if_lowerable(id, Op::IsNan, from);
        }
        id
    }

    /// An `And` or an `Or`. naga reads neither of vectors, and compilers see through the select.
    #[inline(never)]
    fn logical(&mut self, op: Op, ty: Type, a: u32, b: u32) -> u32 {
        match (op, ty.is_vector()) {
            (Op::And, false) => self.typed(LOGICAL_AND, ty, &[a, b]),
            (Op::And, true) => self.typed(SELECT, ty, &[a, b, a]),
            (_, false) => self.typed(LOGICAL_OR, ty, &[a, b]),
            (_, true) => self.typed(SELECT, ty, &[a, a, b]),
        }
    }

    /// SPIR-V's booleans are not integers.
    fn of_booleans(&mut self, op: Op, ty: Type, a: u32, b: u32) -> Option<u32> {
        let if_true = match op {
            Op::And | Op::Or => return Some(self.logical(op, ty, a, b)),
            Op::Xor => return Some(self.typed(LOGICAL_NOT_EQUAL, ty, &[a, b])),
            Op::ZExt => 1,
            Op::SExt => ty.mask(),
            Op::UIToFP => float::to_bits(1.0, ty),
            Op::SIToFP => float::to_bits(-1.0, ty),
            _ => return None,
        };
        let [yes, no] = [if_true, 0].map(|bits| self.constant(ty, bits));
        Some(self.typed(SELECT, ty, &[a, yes, no]))
    }
}
