//! Spells one instruction of a rule.

use super::Writer;
use crate::format::spirv::{codes::*, read::Typed};
use crate::ir::{Flags, Function, Op, Predicate, Type, Value, float};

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
            _ => {}
        }
        let origin = function.origin(value);
        let is_min_max = node.op.three_operand_form().is_some() || node.op.is_trinary();
        // These take their signedness from the instruction, so they can keep the input's type.
        let keeps_type = is_min_max && function.header.is_excerpt && node.ty == function[origin].ty;
        let ty = if keeps_type { self.values[origin.index()].ty } else { self.ty(node.ty) };
        let count = match node.op {
            Op::Abs | Op::ExtractElement => 1,
            Op::InsertElement => 2,
            _ => operands.len(),
        };
        let mut ids = [0; 3];
        for (index, &operand) in operands[..count].iter().enumerate() {
            let operand_type = function[operand].ty;
            let id = match node.op {
                Op::Word => self.values[operand.index()].id,
                _ if keeps_type => self.operand_as(function, operand, ty),
                _ => self.operand(function, operand),
            };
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
            Op::Word if function[operands[0]].op != Op::SplitDouble => {
                self.emit(COMPOSITE_EXTRACT, ty, &[a, node.imm.into()])
            }
            Op::Word => self.double_word(a, node.ty, node.imm),
            Op::MakeDouble => self.make_double(a, b, node.ty),
            Op::Bitcast => self.bitcast(a, from, node.ty),
            Op::HalfToWord => self.half_to_word(a, from),
            Op::WordToHalf => self.word_to_half(a, node.ty),
            Op::ICmp | Op::FCmp => self.compare(node.imm, from, a, b),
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
                if node.ty.is_float() && !op.is_cast() {
                    self.keep_exact(id, matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv));
                }
                id
            }
        };
        Some(Typed { id, ty })
    }

    #[inline(never)]
    pub(super) fn typed(&mut self, code: Opcode, ty: Type, operands: &[u32]) -> u32 {
        let ty = self.ty(ty);
        self.emit(code, ty, operands)
    }

    fn compare(&mut self, predicate: u8, from: Type, a: u32, b: u32) -> u32 {
        let (ty, is) = (from.of(Type::I1), |it: Predicate| predicate == it as u8);
        let mut test = |code, operands: &[u32]| {
            let id = self.typed(code, ty, operands);
            if from.is_float() {
                self.keep_exact(id, false);
            }
            id
        };
        match COMPARISONS[usize::from(predicate)] {
            0 if is(Predicate::Ord) || is(Predicate::Uno) => {
                let nans = [test(IS_NAN, &[a]), test(IS_NAN, &[b])];
                let either = self.typed(LOGICAL_OR, ty, &nans);
                if is(Predicate::Ord) { self.typed(LOGICAL_NOT, ty, &[either]) } else { either }
            }
            0 => self.constant(ty, is(Predicate::True).into()),
            _ if from == ty && is(Predicate::Eq) => test(LOGICAL_EQUAL, &[a, b]),
            _ if from == ty && is(Predicate::Ne) => test(LOGICAL_NOT_EQUAL, &[a, b]),
            code => test(code.into(), &[a, b]),
        }
    }

    /// SPIR-V's booleans are not integers.
    fn of_booleans(&mut self, op: Op, ty: Type, a: u32, b: u32) -> Option<u32> {
        let if_true = match op {
            Op::And => return Some(self.typed(LOGICAL_AND, ty, &[a, b])),
            Op::Or => return Some(self.typed(LOGICAL_OR, ty, &[a, b])),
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
