//! A function of one instruction, for costing and measuring a rule by itself.

use crate::ir::{Flags, Function, Node, Op, Type, Value};
use crate::pass::min3::are_mixed;
use alloc::vec::Vec;

#[derive(Clone, PartialEq)]
pub struct Sample {
    pub op: Op,
    pub imm: u8,
    pub flags: Flags,
    pub result: Type,
    /// Each is a constant with these bits, or else a parameter.
    pub operands: Vec<(Type, Option<u64>)>,
    /// For a fold: done first, to two of three operands. `op` takes its result and the third.
    pub inner: Option<Op>,
    /// `op` takes the links of a median of three instead, of which `inner` is the opposite.
    pub is_median: bool,
}

impl Sample {
    /// Stands for an instruction of the input. Where lanes do not interact, one serves for all.
    pub fn of(function: &Function, instruction: Value) -> Sample {
        let mut sample = Sample::whole(function, instruction);
        if sample.op.is_lanewise() {
            sample.result = sample.result.element();
            sample.operands.iter_mut().for_each(|(ty, _)| *ty = ty.element());
        }
        sample
    }

    /// Stands for an instruction of the input, with all its lanes.
    pub fn whole(function: &Function, instruction: Value) -> Sample {
        let Node { op, imm, flags, ty, .. } = function[instruction];
        let operand = |&it: &Value| (function[it].ty, function.bits(it));
        let operands = function.operands(instruction).iter().map(operand).collect();
        let flags = flags & (Flags::FAST | Flags::EXACT);
        Sample { op, imm, flags, result: ty, operands, inner: None, is_median: false }
    }

    /// Stands for the pair that the named fold made one instruction of.
    pub fn of_fold(function: &Function, outer: Value, rule: &str) -> Sample {
        let mut sample = Sample::of(function, outer);
        let mut operands = function.operands(outer).iter().copied();
        let opposite = operands.find(|&it| are_mixed(sample.op, function[it].op));
        let inner = opposite.filter(|_| !matches!(rule, "min3" | "max3")).unwrap_or(outer);
        // Only a median depends on its constants and flags.
        let bound = |link: Value| {
            let mut constants = function.operands(link).iter().filter_map(|&it| function.bits(it));
            constants.next().filter(|_| rule == "med3")
        };
        if rule == "med3" {
            sample.flags |= function[inner].flags & Flags::FAST;
        }
        sample.operands = [None, bound(inner), bound(outer)].map(|it| (sample.result, it)).into();
        Sample { inner: Some(function[inner].op), is_median: rule == "mid3", ..sample }
    }

    /// Replaces all of `function` but its symbols. Gives the instruction.
    pub fn build(&self, function: &mut Function) -> Value {
        let instruction = self.begin(function);
        let mut value = instruction;
        if let Some(ty) = self.result.field(0).filter(|_| self.op != Op::SplitDouble) {
            // A pair is measured as a vector of its first type, which can hold the second.
            value = function.poison(ty.with_lanes(2));
            for (index, field) in (0..).map_while(|it| Some((it as u8, self.result.field(it)?))) {
                let mut lane =
                    function.append(Node::new(Op::Word, field).with_imm(index), &[instruction]);
                if field != ty {
                    let cast = if ty.is_float() { Op::SIToFP } else { Op::ZExt };
                    lane = function.append(Node::new(cast, ty), &[lane]);
                }
                let operands = [value, lane, function.constant(Type::I32, index.into())];
                value = function.append(Node::new(Op::InsertElement, ty.with_lanes(2)), &operands);
            }
        }
        function.append(Node::new(Op::Ret, Type::VOID), &[value]);
        instruction
    }

    /// As [`Sample::build`], up to the instruction.
    pub fn begin(&self, function: &mut Function) -> Value {
        function.clear();
        function.header.name = function.symbols.intern("sample");
        let parameter = |function: &mut Function, ty| {
            let value = function.add(Node::new(Op::Param, ty));
            function.params.push(value);
            value
        };
        let mut operands = Vec::new();
        for &(ty, bits) in &self.operands {
            operands.push(match bits {
                Some(bits) => function.constant(ty, bits),
                None => parameter(function, ty),
            });
        }
        function.append(Node::new(Op::Label, Type::LABEL), &[]);
        let node = |op| Node::new(op, self.result).with_imm(self.imm).with_flags(self.flags);
        if let (Some(inner), &[a, b, mut c]) = (self.inner, &operands[..]) {
            if self.is_median {
                let twin = function.append(node(self.op), &[a, b]);
                c = function.append(node(inner), &[twin, c]);
            }
            operands = Vec::from([function.append(node(inner), &[a, b]), c]);
        }
        function.append(node(self.op), &operands)
    }
}

/// The instructions of a lowered sample, all but its return and what measures a pair.
pub fn cost(function: &Function) -> usize {
    let first = function.origin(function.order[1]);
    let counts = |&&value: &&Value| {
        let origin = function.origin(value);
        let measures = origin != first && matches!(function[origin].op, Op::SIToFP | Op::ZExt);
        function[value].op != Op::Label
            && !matches!(function[origin].op, Op::Ret | Op::InsertElement)
            && !measures
    };
    function.order.iter().filter(counts).count()
}
