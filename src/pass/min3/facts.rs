//! What llc will make of each value: the things that inline assembly hides.

use super::{operand::negation_of, patterns};
use crate::ir::{Foreign, Function, Op, Type, Value};
use crate::pass::uniformity::{
    Convention, Graph, Uniformity, Verdict, address_space, amdgcn_intrinsic,
};
use alloc::{vec, vec::Vec};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Facts: u8 {
        /// Both of llc's selectors are sure to hold it in a scalar register.
        const SCALAR = 1;
        /// llc may know some of its bits.
        const KNOWN_BITS = 1 << 1;
        /// llc makes better code for a user if it can see how the value was made.
        const INSPECTED = 1 << 2;
        /// Part of one of the [`patterns`].
        const IN_PATTERN = 1 << 3;
    }
}

const CONSTANT_MEMORY: u32 = 4;

pub fn calls_one_of(function: &Function, call: Value, starts: &[&str]) -> bool {
    amdgcn_intrinsic(function, call)
        .is_some_and(|name| starts.iter().any(|it| name.starts_with(it)))
}

pub struct FactTable<'a> {
    graph: Graph<'a>,
    facts: Vec<Facts>,
}

impl<'a> FactTable<'a> {
    /// Finds the facts that follow from a value's operands. See [`FactTable::note_uses_by`].
    pub fn new(graph: Graph<'a>, uniformity: &Uniformity) -> FactTable<'a> {
        let facts = vec![Facts::empty(); graph.function.value_count()];
        let mut table = FactTable { graph, facts };
        table.find_scalar_parameters();
        for value in graph.instructions() {
            let scalar = uniformity.of(value) == Verdict::Uniform && table.is_scalar_work(value);
            table.facts[value.index()].set(Facts::SCALAR, scalar);
            let known = table.has_known_bits(value);
            table.facts[value.index()].set(Facts::KNOWN_BITS, known);
            patterns::find(graph.function, value, &mut |part| table.add(part, Facts::IN_PATTERN));
        }
        table
    }

    #[inline(never)]
    pub fn has(&self, value: Value, fact: Facts) -> bool {
        let constant = Facts::SCALAR | Facts::KNOWN_BITS;
        let is_constant = self.graph.function[value].op.is_constant();
        (if is_constant { constant } else { self.facts[value.index()] }).intersects(fact)
    }

    fn find_scalar_parameters(&mut self) {
        let function = self.graph.function;
        let convention = Convention::of(function);
        // Past this many registers, an `inreg` parameter may be passed some other way.
        let mut free: usize = if convention == Convention::Shader { 32 } else { 14 };
        for &param in &function.params {
            let ty = function[param].ty;
            let words = match function.symbols.foreign(ty) {
                None => ty.width().div_ceil(32) as usize,
                Some(Foreign::Pointer { address_space: 0..=6, .. }) => 2,
                Some(_) => 32,
            };
            let in_register = function[param].imm != 0 && {
                let left = free.checked_sub(words * ty.lanes().max(1));
                free = left.unwrap_or(0);
                left.is_some()
            };
            let scalar = in_register || convention == Convention::Kernel;
            self.facts[param.index()].set(Facts::SCALAR, scalar);
        }
    }

    /// Whether every generation's scalar unit does this uniform instruction.
    fn is_scalar_work(&self, value: Value) -> bool {
        let function = self.graph.function;
        let (node, operands) = (&function[value], function.operands(value));
        let is_constant = |&it: &Value| function[it].op == Op::Const;
        let is_scalar_op = match node.op {
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::And
            | Op::Or
            | Op::Xor
            | Op::Shl
            | Op::LShr
            | Op::AShr => node.ty == Type::I32,
            Op::Bitcast | Op::Trunc => true,
            Op::Gep | Op::ExtractElement => operands.iter().skip(1).all(is_constant),
            Op::Load => {
                let space = operands.first().and_then(|&it| address_space(function, it));
                // `imm` is 3 for an alignment of 4.
                space == Some(CONSTANT_MEMORY) && node.ty.width() == 32 && node.imm >= 3
            }
            // Not `readfirstlane`: llc drops that of a uniform value, in whichever register it is.
            _ => return calls_one_of(function, value, &["workgroup.id."]),
        };
        is_scalar_op && operands.iter().all(|&it| self.has(it, Facts::SCALAR))
    }

    fn has_known_bits(&self, value: Value) -> bool {
        let function = self.graph.function;
        match function[value].op {
            Op::Phi | Op::Load | Op::Atomic | Op::FPToSI | Op::FPToUI => false,
            Op::Add | Op::Sub | Op::Xor => {
                function.operands(value).iter().all(|&it| self.has(it, Facts::KNOWN_BITS))
            }
            Op::ExtractElement => self.has(function.operands(value)[0], Facts::KNOWN_BITS),
            Op::Mul | Op::Or | Op::Trunc | Op::Bitcast | Op::Freeze | Op::Select => {
                self.any_known(value)
            }
            Op::SMin | Op::SMax | Op::UMin | Op::UMax => self.any_known(value),
            _ => true,
        }
    }

    fn any_known(&self, value: Value) -> bool {
        let function = self.graph.function;
        let mut operands = function.operands(value).iter();
        operands.any(|&it| function[it].ty.element() != Type::I1 && self.has(it, Facts::KNOWN_BITS))
    }

    /// Tells the operands of an instruction that stays what it does with them. Its own users
    /// must have been noted.
    pub fn note_uses_by(&mut self, user: Value) {
        let function = self.graph.function;
        let is_only_stored =
            || self.graph.users.of(user).iter().all(|&it| function[it].op == Op::Store);
        let inspects = match function[user].op {
            Op::Ret | Op::Store | Op::Atomic | Op::Debug => false,
            Op::Trunc if !function[user].ty.is_vector() && is_only_stored() => false,
            Op::InsertElement
            | Op::ExtractElement
            | Op::Shuffle
            | Op::Freeze
            | Op::Bitcast
            | Op::Select
            | Op::CopySign
            | Op::Add
            | Op::Sub
            | Op::Xor => self.has(user, Facts::INSPECTED),
            _ => inspects_operands(function, user),
        };
        if inspects {
            function.operands(user).iter().for_each(|&operand| self.add(operand, Facts::INSPECTED));
        }
    }

    fn add(&mut self, value: Value, facts: Facts) {
        self.facts[value.index()] |= facts;
    }
}

/// llc asks whether a float is canonical or can take a sign change, and for an integer's bits.
fn inspects_operands(function: &Function, user: Value) -> bool {
    match function[user].op {
        Op::FAbs | Op::Canonicalize => true,
        Op::MinNum | Op::MaxNum | Op::MinimumNum | Op::MaximumNum | Op::Minimum | Op::Maximum => {
            true
        }
        Op::Phi => false,
        Op::Call | Op::Intrinsic => calls_one_of(function, user, &["fmed3"]),
        _ if negation_of(function, user).is_some() => true,
        Op::Gep => true,
        _ => function.operating_type(user).is_int(),
    }
}
