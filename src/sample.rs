//! A function of one instruction, for costing and measuring a rule by itself.

use crate::ir::{Flags, Function, Node, Op, Type, Value};
use alloc::vec::Vec;

#[derive(Clone, PartialEq)]
pub struct Sample {
    pub op: Op,
    pub imm: u8,
    pub flags: Flags,
    pub result: Type,
    /// Each is a constant with these bits, or else a parameter.
    pub operands: Vec<(Type, Option<u64>)>,
    /// Applies the operation again, to its result and one more parameter, as a fold needs.
    pub is_chained: bool,
    /// With this min for a max, or max for a min, the chain is the median of three.
    pub opposite: Option<Op>,
}

impl Sample {
    /// Stands for an instruction of the input. Where lanes do not interact, one serves for all.
    pub fn of(function: &Function, instruction: Value, is_chained: bool) -> Sample {
        let Node { op, imm, flags, ty, .. } = function[instruction];
        let shape = |ty: Type| if op.is_lanewise() { ty.element() } else { ty };
        let operand =
            |&it: &Value| (shape(function[it].ty), function.bits(it).filter(|_| !is_chained));
        let operands = function.operands(instruction).iter().map(operand).collect();
        Sample {
            op,
            imm,
            flags: flags & Flags::FAST,
            result: shape(ty),
            operands,
            is_chained,
            opposite: None,
        }
    }

    /// Replaces all of `function` but its symbols. Gives the instruction.
    pub fn build(&self, function: &mut Function) -> Value {
        function.clear();
        function.header.name = function.symbols.intern("sample");
        let parameter = |function: &mut Function, ty| {
            let value = function.add(Node::new(Op::Param, ty));
            function.params.push(value);
            value
        };
        let append = |function: &mut Function, node: Node, operands: &[Value]| {
            let value = function.add(node);
            function.define(value, node, operands);
            function.order.push(value);
            value
        };
        let mut operands = Vec::new();
        for &(ty, bits) in &self.operands {
            operands.push(match bits {
                Some(bits) => function.constant(ty, bits),
                None => parameter(function, ty),
            });
        }
        append(function, Node::new(Op::Label, Type::LABEL), &[]);
        let node = Node::new(self.op, self.result).with_imm(self.imm).with_flags(self.flags);
        let mut value = append(function, node, &operands);
        if self.is_chained {
            let third = parameter(function, self.result);
            let mut last = [value, third];
            if let Some(opposite) = self.opposite {
                let inner = Node::new(opposite, self.result).with_flags(self.flags);
                last = [append(function, inner, &operands), append(function, inner, &last)];
            }
            value = append(function, node, &last);
        }
        let instruction = value;
        if let Some(ty) = self.result.field(0).filter(|_| self.op != Op::SplitDouble) {
            // A pair is measured as a vector of its first type, which can hold the second.
            value = function.poison(ty.with_lanes(2));
            for (index, field) in (0..).map_while(|it| Some((it as u8, self.result.field(it)?))) {
                let mut lane =
                    append(function, Node::new(Op::Word, field).with_imm(index), &[instruction]);
                if field != ty {
                    let cast = if ty.is_float() { Op::SIToFP } else { Op::ZExt };
                    lane = append(function, Node::new(cast, ty), &[lane]);
                }
                let operands = [value, lane, function.constant(Type::I32, index.into())];
                value = append(function, Node::new(Op::InsertElement, ty.with_lanes(2)), &operands);
            }
        }
        append(function, Node::new(Op::Ret, Type::VOID), &[value]);
        instruction
    }
}

/// The instructions of a lowered sample, all but its return and what measures a pair.
pub fn cost(function: &Function) -> usize {
    let counts = |&&value: &&Value| {
        let origin = function[function.origin(value)].op;
        function[value].op != Op::Label
            && !matches!(origin, Op::Ret | Op::SIToFP | Op::ZExt | Op::InsertElement)
    };
    function.order.iter().filter(counts).count()
}
