//! What llc will make of each value: the things that inline assembly hides or gets wrong.

use super::{operand::negation_of, patterns};
use crate::ir::{Foreign, Function, Op, Type, Value};
use crate::pass::uniformity::{
    Convention, Graph, Uniformity, Verdict, address_space, amdgcn_intrinsic,
};
use crate::target::amdgcn_cpu::Cpu;
use alloc::{vec, vec::Vec};

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Facts: u8 {
        /// Both of llc's selectors are sure to hold it in a scalar register, ready to be read.
        const SCALAR = 1;
        /// llc may know some of its bits.
        const KNOWN_BITS = 1 << 1;
        /// An instruction that reads it may have to wait. llc adds no wait for inline assembly.
        const HAZARD = 1 << 2;
        /// llc makes better code for a user if it can see how the value was made.
        const INSPECTED = 1 << 3;
        /// A user does arithmetic on it.
        const COMPUTED_WITH = 1 << 4;
        /// A min with a max for a user, or the reverse.
        const FEEDS_OPPOSITE = 1 << 5;
        /// Part of one of the [`patterns`].
        const IN_PATTERN = 1 << 6;
    }
}

/// Beginnings of `llvm.amdgcn.` names whose results are ready when llc says they are.
#[rustfmt::skip]
const READY: &[&str] = &[
    "image.", "raw.", "struct.", "s.buffer.load", "interp.", "workitem.id.", "workgroup.id.",
    "mbcnt.", "fmed3", "fract", "ubfe", "sbfe", "ds.bpermute", "ds.swizzle", "readfirstlane", "readlane",
];

const TRANSCENDENTAL: &[&str] = &["rcp", "rsq", "sqrt", "sin", "cos", "exp2", "log", "fdiv"];

/// These run on while later instructions do, and llc must see every register that those touch.
const OVERLAPPING: &[&str] =
    &["mfma.", "smfmac.", "wmma.", "swmmac.", "lds.param.load", "lds.direct.load"];

const PRIVATE_MEMORY: u32 = 5;
const CONSTANT_MEMORY: u32 = 4;

pub fn calls_one_of(function: &Function, call: Value, starts: &[&str]) -> bool {
    amdgcn_intrinsic(function, call)
        .is_some_and(|name| starts.iter().any(|it| name.starts_with(it)))
}

/// Whether inline assembly is unsafe anywhere in the function.
pub fn rules_out_assembly(function: &Function) -> bool {
    function.order.iter().any(|&value| calls_one_of(function, value, OVERLAPPING))
}

pub struct FactTable<'a> {
    graph: Graph<'a>,
    cpu: Cpu,
    facts: Vec<Facts>,
}

impl<'a> FactTable<'a> {
    /// Finds the facts that follow from a value's operands. See [`FactTable::note_uses_by`].
    pub fn new(graph: Graph<'a>, cpu: Cpu, uniformity: &Uniformity) -> FactTable<'a> {
        let facts = vec![Facts::empty(); graph.function.value_count()];
        let mut table = FactTable { graph, cpu, facts };
        table.find_scalar_parameters();
        for value in graph.instructions() {
            let scalar = uniformity.of(value) == Verdict::Uniform && table.is_scalar_work(value);
            table.facts[value.index()].set(Facts::SCALAR, scalar);
            let known = table.has_known_bits(value);
            table.facts[value.index()].set(Facts::KNOWN_BITS, known);
            patterns::find(graph.function, value, &mut |part| table.add(part, Facts::IN_PATTERN));
        }
        table.find_hazards();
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
        let may_compute = !self.cpu.contains(Cpu::SCALAR_WRITE_HAZARD);
        let is_scalar_op = match node.op {
            Op::Add
            | Op::Sub
            | Op::Mul
            | Op::And
            | Op::Or
            | Op::Xor
            | Op::Shl
            | Op::LShr
            | Op::AShr => may_compute && node.ty == Type::I32,
            Op::Bitcast | Op::Trunc => true,
            Op::Gep | Op::ExtractElement => operands.iter().skip(1).all(is_constant),
            Op::Load => {
                let space = operands.first().and_then(|&it| address_space(function, it));
                // `imm` is 3 for an alignment of 4.
                space == Some(CONSTANT_MEMORY) && node.ty.width() == 32 && node.imm >= 3
            }
            _ if calls_one_of(function, value, &["readfirstlane", "readlane"]) => {
                return !self.cpu.contains(Cpu::LANE_READ_HAZARD);
            }
            _ => return may_compute && calls_one_of(function, value, &["workgroup.id."]),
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

    fn find_hazards(&mut self) {
        let Graph { function, users, .. } = self.graph;
        let mut pending: Vec<Value> =
            self.graph.instructions().filter(|&value| self.starts_hazard(value)).collect();
        // llc keeps private variables in registers.
        if !pending.is_empty() {
            pending.extend(self.graph.instructions().filter(|&value| {
                let pointer = function.operands(value).first();
                function[value].op == Op::Load
                    && pointer
                        .is_some_and(|&it| address_space(function, it) == Some(PRIVATE_MEMORY))
            }));
        }
        while let Some(value) = pending.pop() {
            if !self.has(value, Facts::HAZARD) {
                self.facts[value.index()] |= Facts::HAZARD;
                pending.extend(users.of(value).iter().filter(|&&user| may_vanish(function, user)));
            }
        }
    }

    fn starts_hazard(&self, value: Value) -> bool {
        let function = self.graph.function;
        let transcendental = self.cpu.contains(Cpu::TRANSCENDENTAL_HAZARD);
        match function[value].op {
            Op::FDiv | Op::Sqrt | Op::Sin | Op::Cos | Op::Tanh | Op::Pow | Op::Powi => {
                transcendental
            }
            Op::Exp | Op::Exp2 | Op::Exp10 | Op::Log | Op::Log2 | Op::Log10 => transcendental,
            Op::Call | Op::Intrinsic => match function.callee(value) {
                _ if calls_one_of(function, value, TRANSCENDENTAL) => transcendental,
                Some(name) if name.starts_with("llvm.amdgcn.") => {
                    !calls_one_of(function, value, READY)
                }
                // A function may yet be inlined.
                Some(name) => transcendental && !name.starts_with("llvm."),
                None => true,
            },
            _ => false,
        }
    }

    /// Tells the operands of an instruction that stays what it does with them. Its own users
    /// must have been noted.
    pub fn note_uses_by(&mut self, user: Value) {
        let function = self.graph.function;
        let passed_on = self.facts[user.index()] & (Facts::INSPECTED | Facts::COMPUTED_WITH);
        let is_only_stored =
            || self.graph.users.of(user).iter().all(|&it| function[it].op == Op::Store);
        let facts = match function[user].op {
            Op::Ret | Op::Store | Op::Atomic | Op::Debug => Facts::empty(),
            Op::Trunc if !function[user].ty.is_vector() && is_only_stored() => Facts::empty(),
            Op::InsertElement | Op::ExtractElement | Op::Shuffle | Op::Freeze | Op::Bitcast => {
                passed_on
            }
            Op::Select | Op::CopySign | Op::Add | Op::Sub | Op::Xor => {
                passed_on | Facts::COMPUTED_WITH
            }
            _ if inspects_operands(function, user) => Facts::INSPECTED | Facts::COMPUTED_WITH,
            _ => Facts::COMPUTED_WITH,
        };
        for &operand in function.operands(user) {
            self.add(operand, facts);
            if patterns::are_opposite(function[operand].op, function[user].op) {
                self.add(operand, Facts::FEEDS_OPPOSITE);
            }
        }
    }

    pub fn add(&mut self, value: Value, facts: Facts) {
        self.facts[value.index()] |= facts;
    }
}

/// Whether llc may make no instruction of it, and leave its operand in the same register.
fn may_vanish(function: &Function, value: Value) -> bool {
    let has_constant = || function.operands(value).iter().any(|&it| function[it].op.is_constant());
    match function[value].op {
        Op::Phi | Op::Bitcast | Op::Trunc | Op::Freeze | Op::Carried => true,
        Op::InsertElement | Op::ExtractElement | Op::Shuffle => true,
        Op::FNeg | Op::FAbs | Op::Canonicalize => true,
        // As an identity, an output modifier or a clamp.
        Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::Select => has_constant(),
        Op::MinNum | Op::MaxNum | Op::MinimumNum | Op::MaximumNum => has_constant(),
        _ => calls_one_of(function, value, &["fmed3"]),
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
