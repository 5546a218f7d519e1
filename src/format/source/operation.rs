//! What one helper computes, as the source sees it, and the same as a function of the IR.

use crate::interpret::{Library, Machine, compile, model::Model};
use crate::ir::{Function, Kinds, Node, Op, Predicate, Slot, Type, Value, check_types, float};
use crate::rules::{Case, Known, soft};
use alloc::vec::Vec;

/// The IR's integers have no sign, and a source language's do.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct SourceType {
    pub ty: Type,
    /// False for floats and booleans.
    pub is_signed: bool,
}

impl From<Type> for SourceType {
    fn from(ty: Type) -> Self {
        SourceType { ty, is_signed: false }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    /// It may be a scalar beside vectors, and then stands for every lane.
    pub ty: SourceType,
    pub constant: Option<Constant>,
}

/// The bits of each lane, where they are all the same.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Constant {
    Exact(u64),
    /// Compilers may differ over it, by up to [`ESTIMATE_ERROR`](crate::ir::float::ESTIMATE_ERROR).
    Estimated(u64),
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Operation {
    pub op: Op,
    pub result: SourceType,
    /// As the source has them: without the flag that LLVM's `abs`, `ctlz` and `cttz` end in.
    /// `x != x` has one more than its operation takes.
    pub operands: Vec<Operand>,
    pub known: Known,
    /// Of a comparison.
    pub predicate: Option<Predicate>,
}

/// Far more steps than one instruction takes.
const FUEL: u64 = 1 << 12;

impl Operation {
    pub fn new(op: Op, result: SourceType, operands: Vec<Operand>) -> Self {
        Operation { op, result, operands, known: Known::empty(), predicate: None }
    }

    /// What it gives on constants, correctly rounded. Each operand and the result is a list of
    /// its lanes' bits. `None` if the types do not fit, or for a division by zero.
    pub fn evaluate(&self, operands: &[&[u64]]) -> Option<Vec<u64>> {
        let (mut function, mut library) = (Function::default(), Library::default());
        let instruction = self.build(&mut function, None);
        check_types(&function, instruction).ok()?;
        let program = compile(&function, &mut library.names, false).ok()?;
        let mut lanes = Vec::new();
        for (operand, ty) in operands.iter().zip(&program.parameters) {
            lanes.extend(operand.iter().cycle().take(ty.lanes().max(1)));
        }
        let mut machine = Machine::new(&library, Model::default());
        let result = machine.run(&program, &lanes, 1, FUEL);
        machine.stops[0].is_none().then_some(result)
    }

    /// The instruction's `imm`.
    pub(super) fn detail(&self) -> u8 {
        self.predicate.map_or(self.known.bits(), |predicate| predicate as u8)
    }

    /// The type that tables and rules know it by.
    pub fn operating_type(&self) -> SourceType {
        match (self.op.signature(), self.operands.first()) {
            (Some(signature), Some(first)) if signature.result != Slot::T => first.ty,
            _ => self.result,
        }
    }

    /// The operand's constant, if that picks a cheaper sequence. `split` are the types that are
    /// emulated, or `None` to take no constant.
    pub(super) fn useful_constant(&self, index: usize, split: Option<Kinds>) -> Option<Constant> {
        let is_split = split?.contains(self.operating_type().ty.kind());
        self.operands[index].constant.filter(|&constant| match (self.op, index, constant) {
            (Op::Pow, 1, _) | (Op::FRem | Op::FMod, 1, Constant::Exact(_)) => true,
            (Op::Mul | Op::FMul, _, Constant::Exact(bits)) | (_, 1, Constant::Exact(bits)) => {
                is_split && soft::is_cheaper_with(self.op, bits)
            }
            _ => false,
        })
    }

    pub(super) fn case(&self) -> Case {
        let constant = |at: usize| {
            let Operand { ty: SourceType { ty, .. }, constant } = *self.operands.get(at)?;
            let (Constant::Exact(bits) | Constant::Estimated(bits)) = constant?;
            let number = ty.is_float().then(|| float::from_bits(bits, ty))?;
            // An estimate does not tell whether the number is whole.
            let slack = 2.0 * float::ESTIMATE_ERROR * number.abs();
            let is_clear = (libm::round(number) - number).abs() > slack;
            (is_clear || constant == Some(Constant::Exact(bits))).then_some(number)
        };
        let (op, ty, known) = (self.op, self.operating_type().ty, self.known);
        Case { op, ty, known, constants: [0, 1].map(constant) }
    }

    pub(super) fn types(&self) -> impl Iterator<Item = SourceType> {
        self.operands.iter().map(|operand| operand.ty).chain([self.result])
    }

    /// Makes `function` one of a single instruction, and gives that. An exact constant is still a
    /// parameter, which goes unused, so that the call's arguments need no edit.
    pub(super) fn build(&self, function: &mut Function, split: Option<Kinds>) -> Value {
        function.clear();
        function.append(Node::new(Op::Label, Type::LABEL), &[]);
        // A bitcast has no signature.
        let slots = self.op.signature().map_or(&[Slot::Stated][..], |signature| signature.operands);
        let (shape, mut operands) = (self.operating_type().ty, Vec::new());
        for (index, operand) in self.operands.iter().enumerate() {
            let is_spread = slots.get(index) == Some(&Slot::T) && !operand.ty.ty.is_vector();
            let ty = if is_spread { shape.of(operand.ty.ty) } else { operand.ty.ty };
            let constant = self.useful_constant(index, split);
            let estimate = if let Some(Constant::Estimated(bits)) = constant { bits } else { 0 };
            let parameter = function.add(Node::leaf(Op::Param, ty, estimate));
            function.params.push(parameter);
            // A shift's count has 32 bits in the source, whatever is shifted.
            let is_count = matches!(self.op, Op::Shl | Op::LShr | Op::AShr) && ty != shape;
            operands.push(match constant {
                Some(Constant::Exact(bits)) => {
                    function.constant(if is_count { shape } else { ty }, bits)
                }
                _ if is_count => function.append(Node::new(Op::ZExt, shape), &[parameter]),
                _ => parameter,
            });
        }
        if slots.get(operands.len()) == Some(&Slot::Scalar(Type::I1)) {
            // No input is poison.
            operands.push(function.constant(Type::I1, 0));
        }
        operands.truncate(slots.len());
        let node = Node::new(self.op, self.result.ty).with_imm(self.detail());
        let instruction = function.append(node, &operands);
        function.append(Node::new(Op::Ret, Type::VOID), &[instruction]);
        instruction
    }
}
