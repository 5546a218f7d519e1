//! Fits a library function's arguments and results to its operation's.

use super::name::{Library, Name};
use crate::ir::{Flags, Foreign, Function, Node, Op, Slot, Type, Value, check_types, float};
use alloc::vec::Vec;

/// Makes the steps around one call, which stays in the order to become the operation itself.
pub struct Fitter<'a> {
    pub f: &'a mut Function,
    pub order: &'a mut Vec<Value>,
    pub call: Value,
}

#[derive(Clone, Copy)]
pub struct Fitted {
    /// What the call is to be, with its operands.
    pub node: Node,
    /// What its users are to use.
    pub result: Value,
}

impl Fitter<'_> {
    /// `None` if the signature is not the library's. The caller then drops what has been made.
    pub fn library_call(&mut self, name: &Name, op: Op) -> Option<Fitted> {
        let Node { ty: returned, flags, .. } = self.f[self.call];
        let mut arguments = self.f.operands(self.call)[1..].to_vec();
        // A convergence token in a bundle asks nothing of arithmetic.
        arguments.retain(|&it| !self.f.symbols.is_token(self.f[it].ty));
        let (signature, first) = (op.signature()?, self.f[*arguments.first()?].ty);
        let t = if signature.result == Slot::T { returned } else { first };
        if !name.takes_first(first) || t.element() != first.element() {
            return None;
        }
        let flags = if name.is_fast { flags | Flags::AFN } else { flags };
        let given = signature.result.resolve(t).unwrap_or(returned);
        // An operation takes fast-math flags only if it gives nothing but floats.
        let flags = if given.field(1).unwrap_or(given).is_float() { flags } else { Flags::empty() };
        // A void function stores both of two results, and any other the second.
        let stored = usize::from(given.is_tuple()) * (1 + usize::from(returned == Type::VOID));
        let pointers = arguments.split_off(arguments.len().checked_sub(stored)?);
        for argument in arguments.iter_mut().filter(|_| name.library == Library::OpenCl) {
            *argument = self.in_every_lane(*argument, t);
        }
        let mut node = Node::new(op, given).with_flags(flags);
        self.adjust(name, &mut node, &mut arguments)?;
        let node = self.checked(node, &arguments)?;
        self.order.push(self.call);
        let result = match node.ty {
            pair if pair.is_tuple() => self.hand_out(pair, returned, &pointers)?,
            ty if ty == returned => self.call,
            _ if op == Op::Cross => self.with_lanes(self.call, node.ty, 4),
            // True is 1 in a scalar, and -1 in a vector.
            ty if ty == returned.of(Type::I1) && returned.is_int() => {
                let widen = if ty.is_vector() { Op::SExt } else { Op::ZExt };
                self.emit(Node::new(widen, returned), &[self.call])
            }
            _ => return None,
        };
        Some(Fitted { node, result })
    }

    /// For a call that has the operation's own operands and result.
    pub fn plain_call(&mut self, node: Node) -> Option<Fitted> {
        let arguments = self.f.operands(self.call)[1..].to_vec();
        let node = self.checked(node, &arguments)?;
        self.order.push(self.call);
        Some(Fitted { node, result: self.call })
    }

    /// The few functions that differ from their operations by more than that.
    fn adjust(&mut self, name: &Name, node: &mut Node, arguments: &mut Vec<Value>) -> Option<()> {
        let t = self.f[*arguments.first()?].ty;
        if name.stem.ends_with("distance") {
            let difference = Node::new(Op::FSub, t).with_flags(node.flags);
            self.checked(difference, arguments)?;
            *arguments = Vec::from([self.emit(difference, arguments)]);
        }
        match node.op {
            Op::Abs | Op::Ctlz | Op::Cttz => arguments.push(self.f.constant(Type::I1, 0)),
            Op::Rcp => {
                node.op = Op::FDiv;
                arguments.insert(0, self.f.constant(t, float::to_bits(1.0, t)));
            }
            Op::FDot if !t.is_vector() => node.op = Op::FMul,
            Op::Length if !t.is_vector() => node.op = Op::FAbs,
            Op::ILogb => node.imm = matches!(name.library, Library::C | Library::Nvidia).into(),
            Op::Ldexp | Op::Powi if self.f[*arguments.last()?].ty.element() != Type::I32 => {
                return None;
            }
            Op::Cross if t.lanes() == 4 && arguments.iter().all(|&it| self.f[it].ty == t) => {
                node.ty = t.with_lanes(3);
                arguments.iter_mut().for_each(|it| *it = self.with_lanes(*it, t, 3));
            }
            _ if node.op.signature()?.result == Slot::Stated && !node.ty.is_int() => return None,
            _ => {}
        }
        Some(())
    }

    /// The node with these operands, if their types fit it.
    fn checked(&mut self, node: Node, operands: &[Value]) -> Option<Node> {
        let trial = self.f.derive(self.call, node, operands);
        let computes = operands.iter().all(|&it| self.f[it].ty.width() > 0);
        (computes && check_types(self.f, trial).is_ok()).then_some(self.f[trial])
    }

    /// Stores the last fields of a pair, and gives the first.
    fn hand_out(&mut self, pair: Type, returned: Type, pointers: &[Value]) -> Option<Value> {
        let types = [pair.field(0)?, pair.field(1)?];
        let fields = [0, 1].map(|at| {
            self.emit(Node::new(Op::Word, types[usize::from(at)]).with_imm(at), &[self.call])
        });
        for (&field, &pointer) in fields.iter().rev().zip(pointers.iter().rev()) {
            let ty = self.f[field].ty;
            if !self.can_hold(self.f[pointer].ty, ty) {
                return None;
            }
            let alignment = (ty.width() / 8).ilog2() as u8 + 1;
            self.emit(Node::new(Op::Store, Type::VOID).with_imm(alignment), &[field, pointer]);
        }
        match returned {
            Type::VOID => Some(self.f.poison(Type::VOID)),
            _ => (returned == types[0]).then_some(fields[0]),
        }
    }

    fn can_hold(&self, pointer: Type, ty: Type) -> bool {
        let symbols = &self.f.symbols;
        match symbols.foreign(pointer) {
            Some(Foreign::Pointer { typed, .. }) if !pointer.is_vector() => {
                !typed || symbols.element_name(pointer).starts_with(&symbols.type_name(ty))
            }
            _ => false,
        }
    }

    /// OpenCL lets a scalar stand for a vector, as in `clamp(v, 0.0f, 1.0f)`.
    fn in_every_lane(&mut self, value: Value, like: Type) -> Value {
        let (own, ty) = (self.f[value].ty, like.of(self.f[value].ty));
        if own.is_vector() || own == ty || own.width() == 0 {
            return value;
        }
        if let Some(bits) = self.f.bits(value) {
            return self.f.constant(ty, bits);
        }
        let empty = self.f.poison(ty);
        let [first, firsts] = [Type::I32, ty.of(Type::I32)].map(|it| self.f.constant(it, 0));
        let one = self.emit(Node::new(Op::InsertElement, ty), &[empty, value, first]);
        self.emit(Node::new(Op::Shuffle, ty), &[one, empty, firsts])
    }

    /// Drops the last lane, or adds a zero.
    fn with_lanes(&mut self, vector: Value, ty: Type, lanes: usize) -> Value {
        let picks: Vec<Value> =
            (0..lanes).map(|it| self.f.constant(Type::I32, it as u64)).collect();
        let mask = Node::new(Op::Vector, Type::I32.with_lanes(lanes));
        let (mask, zeros) = (self.f.derive(self.call, mask, &picks), self.f.constant(ty, 0));
        self.emit(Node::new(Op::Shuffle, ty.with_lanes(lanes)), &[vector, zeros, mask])
    }

    /// Emits a new instruction that does what the call has become, for the writer to spell.
    pub fn copy(&mut self) -> Value {
        let (node, operands) = (self.f[self.call], self.f.operands(self.call).to_vec());
        if node.op != Op::Powi || !node.ty.is_vector() {
            return self.emit(node, &operands);
        }
        // `llvm.powi` takes one exponent for all lanes.
        (0..node.ty.lanes()).fold(self.f.poison(node.ty), |whole, lane| {
            let (ty, lane) = (node.ty.element(), self.f.constant(Type::I32, lane as u64));
            let scalars = [(operands[0], ty), (operands[1], Type::I32)].map(|(vector, ty)| {
                match self.f[vector].ty.is_vector() {
                    true => self.emit(Node::new(Op::ExtractElement, ty), &[vector, lane]),
                    false => vector,
                }
            });
            let power = self.emit(node.with_type(ty), &scalars);
            self.emit(Node::new(Op::InsertElement, node.ty), &[whole, power, lane])
        })
    }

    fn emit(&mut self, node: Node, operands: &[Value]) -> Value {
        *self.order.push_mut(self.f.derive(self.call, node, operands))
    }
}
