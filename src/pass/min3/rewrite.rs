//! Puts the chosen folds into the function.

use super::{Fold, Operand, Report, rule_name};
use crate::ir::Fault;
use crate::ir::{Flags, Function, Node, Op, Type, Value};
use crate::pass::check_size;
use alloc::vec::Vec;

/// The folds are in the function's order. `removed` marks what they leave unused.
pub fn apply<'f>(
    function: &mut Function,
    folds: impl Iterator<Item = &'f Fold>,
    removed: &[bool],
    report: &mut Report,
) -> Result<(), Fault> {
    let mut folds = folds.peekable();
    let mut order = Vec::with_capacity(function.order.len());
    for position in 0..function.order.len() {
        let value = function.order[position];
        if let Some(fold) = folds.next_if(|fold| fold.pair.outer == value) {
            report.record(function, value, rule_name(fold.op));
            let result = Emitter { function, order: &mut order, outer: value }.fold(fold);
            function.replace(value, result);
            check_size(function.value_count(), value)?;
        } else if !removed[value.index()] {
            order.push(value);
        }
    }
    function.commit(&mut order);
    Ok(())
}

struct Emitter<'a> {
    function: &'a mut Function,
    order: &'a mut Vec<Value>,
    outer: Value,
}

impl Emitter<'_> {
    fn fold(&mut self, fold: &Fold) -> Value {
        let ty = self.function[self.outer].ty;
        if !ty.is_vector() {
            return self.lane(fold.op, &fold.lanes[0]);
        }
        let empty = self.function.poison(ty);
        fold.lanes.iter().enumerate().fold(empty, |vector, (lane, operands)| {
            let scalar = self.lane(fold.op, operands);
            let index = self.function.constant(Type::I64, lane as u64);
            self.emit(Node::new(Op::InsertElement, ty), &[vector, scalar, index])
        })
    }

    fn lane(&mut self, op: Op, operands: &[Operand; 3]) -> Value {
        let ty = self.function[self.outer].ty.element();
        let direct = operands.iter().rev().fold(0, |mask, it| mask << 1 | u8::from(it.direct));
        let values = operands.map(|operand| self.operand(operand, ty));
        self.emit(Node::new(op, ty).with_imm(direct), &values)
    }

    fn operand(&mut self, operand: Operand, ty: Type) -> Value {
        if let Some(bits) = operand.bits(self.function) {
            return self.function.constant(ty, bits);
        }
        let mut value = operand.source;
        if self.function[value].ty.is_vector() {
            let index = self.function.constant(Type::I64, operand.lane as u64);
            value = self.emit(Node::new(Op::ExtractElement, ty), &[value, index]);
        }
        if ty == Type::I16 {
            // llc spends an instruction to widen each i16 operand of assembly, but none on a half.
            value = self.emit(Node::new(Op::Bitcast, Type::F16), &[value]);
            value = self.absorbed(Op::Bitcast, ty, value);
        }
        if operand.absolute {
            value = self.absorbed(Op::FAbs, ty, value);
        }
        if operand.negated {
            value = self.absorbed(Op::FNeg, ty, value);
        }
        value
    }

    fn absorbed(&mut self, op: Op, ty: Type, operand: Value) -> Value {
        self.emit(Node::new(op, ty).with_flags(Flags::SELECTED), &[operand])
    }

    fn emit(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = self.function.derive(self.outer, node, operands);
        self.order.push(value);
        value
    }
}
