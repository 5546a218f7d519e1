//! Rewrites a function's instructions in one sweep.

use crate::ir::{Foreign, Function, Node, Op, Type, Value};
use crate::pass::Report;
use alloc::vec::Vec;

pub struct Editor<'a> {
    pub f: &'a mut Function,
    /// The new order, so far.
    pub order: &'a mut Vec<Value>,
    pub report: &'a mut Report,
    /// The instruction being looked at.
    pub at: Value,
    /// Whether to do as LLVM does, faults included.
    pub as_llvm: bool,
}

impl<'a> Editor<'a> {
    pub fn new(
        f: &'a mut Function,
        order: &'a mut Vec<Value>,
        report: &'a mut Report,
        as_llvm: bool,
    ) -> Self {
        Editor { f, order, report, at: Value::NONE, as_llvm }
    }

    pub fn has(&self, op: Op) -> bool {
        self.f.order.iter().any(|&it| self.f[it].op == op)
    }

    /// For [`Editor::sweep`]: the instruction was put back as it was, which is no rewrite.
    pub const UNCHANGED: &'static str = "";

    /// Offers each instruction to `rewrite`. It gives a rule's name if it has emitted all that
    /// is to stand in the instruction's place; otherwise the instruction follows what it emitted.
    pub fn sweep(&mut self, rewrite: &mut dyn FnMut(&mut Self) -> Option<&'static str>) {
        self.order.clear();
        for position in 0..self.f.order.len() {
            let value = self.f.order[position];
            self.at = value;
            match rewrite(self) {
                Some(Self::UNCHANGED) => {}
                Some(rule) => self.report.record(self.f, value, rule),
                None => self.order.push(value),
            }
        }
        self.f.commit(self.order);
    }

    #[inline(never)]
    pub fn emit(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = self.f.derive(self.at, node, operands);
        self.order.push(value);
        value
    }

    /// Emits the instruction's replacement.
    #[inline(never)]
    pub fn replace(&mut self, node: Node, operands: &[Value]) {
        let value = self.emit(node, operands);
        self.f.replace(self.at, value);
    }

    #[inline(never)]
    pub fn binary(&mut self, op: Op, x: Value, y: Value) -> Value {
        self.emit(Node::new(op, self.f[x].ty), &[x, y])
    }

    /// Emits nothing to add or shift by zero, or to shift or flip a constant.
    #[inline(never)]
    pub fn with_constant(&mut self, op: Op, x: Value, bits: u64) -> Value {
        let ty = self.f[x].ty;
        match (op, self.f.bits(x)) {
            (Op::Shl, Some(known)) => self.f.constant(ty, known << bits),
            (Op::LShr, Some(known)) => self.f.constant(ty, known >> bits),
            (Op::Xor, Some(known)) => self.f.constant(ty, known ^ bits),
            _ if bits == 0 && !matches!(op, Op::And | Op::Mul) => x,
            _ => {
                let constant = self.f.constant(ty, bits);
                self.binary(op, x, constant)
            }
        }
    }

    /// Emits nothing if `x` has that type.
    #[inline(never)]
    pub fn cast(&mut self, op: Op, x: Value, ty: Type) -> Value {
        if self.f[x].ty == ty { x } else { self.emit(Node::new(op, ty), &[x]) }
    }

    /// Truncates an integer, or extends it by `extend`.
    #[inline(never)]
    pub fn resize(&mut self, extend: Op, x: Value, ty: Type) -> Value {
        let known =
            if extend == Op::SExt { self.f.signed(x).map(|it| it as u64) } else { self.f.bits(x) };
        match known.filter(|_| ty.is_int()) {
            Some(bits) => self.f.constant(ty, bits),
            None if self.width(ty) < self.width(self.f[x].ty) => self.cast(Op::Trunc, x, ty),
            None => self.cast(extend, x, ty),
        }
    }

    /// The low word, and the high.
    pub fn words_of_double(&mut self, x: Value) -> [Value; 2] {
        let pair = self.cast(Op::SplitDouble, x, Type::PAIR);
        [0, 1].map(|at| self.emit(Node::new(Op::Word, Type::I32).with_imm(at), &[pair]))
    }

    /// With typed pointers, a pointer cannot be put to another use without a cast.
    pub fn is_opaque(&self, pointer: Value) -> bool {
        let ty = self.f[pointer].ty;
        !ty.is_vector()
            && matches!(self.f.symbols.foreign(ty), Some(Foreign::Pointer { typed: false, .. }))
    }

    /// Bits in a lane, for an integer of any width or a float that we compute with; else zero.
    #[inline(never)]
    pub fn width(&self, ty: Type) -> u32 {
        self.f.symbols.odd_width(ty).unwrap_or(ty.width())
    }
}

/// The narrowest integer that every device has, or else i64, that holds this many bits.
pub fn carrier(width: u32) -> Type {
    if width <= 32 { Type::I32 } else { Type::I64 }
}
