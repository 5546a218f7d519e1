//! Runs the IR, on many inputs at once, with the same bits on every host.
//!
//! A function is compiled to steps on scalar registers. A register is a column with a row for
//! each input, so a step is dispatched once for a whole batch.

mod compile;
mod machine;
pub mod math;
pub mod model;
mod scalar;
mod target_calls;

pub use compile::compile;
pub use machine::{Machine, Stop};
pub use scalar::signed;

use crate::ir::{Function, Symbol, Symbols, Type};
use alloc::{string::String, vec::Vec};
use core::ops::Range;
use scalar::Scalar;

type Register = u32;

enum Step {
    Compute {
        scalar: Scalar,
        operands: [Register; 3],
        to: Register,
    },
    /// Stops an input that brings a NaN or an infinity where the instruction's flags forbid it.
    Forbid {
        register: Register,
        ty: Type,
        nan: bool,
        infinity: bool,
    },
    Allocate {
        bytes: Register,
        to: Register,
    },
    Load {
        address: Register,
        bytes: u8,
        to: Register,
    },
    Store {
        address: Register,
        bytes: u8,
        value: Register,
    },
    Call {
        callee: Symbol,
        arguments: Vec<Register>,
        results: Vec<Register>,
    },
}

enum End {
    /// Each case is a value and a block. The last is the default.
    Branch(Register, Vec<(u64, u32)>),
    Return(Vec<Register>),
    Unreachable,
}

pub struct Program {
    pub parameters: Vec<Type>,
    pub result: Type,
    /// Each with its type. The parameters' lanes are the first registers.
    pub constants: Vec<(Register, Type, u64)>,
    registers: usize,
    steps: Vec<Step>,
    blocks: Vec<(Range<usize>, End)>,
}

impl Program {
    pub fn can_return(&self) -> bool {
        self.blocks.iter().any(|(_, end)| matches!(end, End::Return(_)))
    }
}

/// A module's functions: for each, its program, or why it has none.
#[derive(Default)]
pub struct Library {
    pub names: Symbols,
    defined: Vec<Symbol>,
    programs: Vec<Option<Result<Program, String>>>,
}

impl Library {
    /// `obeys_flags` makes the program stop at inputs for which it gives poison or any NaN.
    pub fn add(&mut self, function: &Function, obeys_flags: bool) -> Symbol {
        let name = self.names.intern(function.symbols.name(function.header.name).trim_matches('"'));
        let program = compile(function, &mut self.names, obeys_flags);
        self.set(name, program);
        name
    }

    pub fn set(&mut self, name: Symbol, program: Result<Program, String>) {
        if self.programs.len() <= name.index() {
            self.programs.resize_with(name.index() + 1, || None);
        }
        self.programs[name.index()] = Some(program);
        self.defined.push(name);
    }

    pub fn defined(&self) -> impl Iterator<Item = &str> {
        self.defined.iter().map(|&name| self.names.name(name))
    }

    /// `None` for a function that is only declared.
    pub fn get(&self, name: Symbol) -> Option<&Result<Program, String>> {
        self.programs.get(name.index())?.as_ref()
    }
}

/// How many registers a value of this type takes.
pub fn width_in_registers(ty: Type) -> usize {
    match ty.element() {
        Type::VOID => 0,
        pair if pair.is_tuple() => 2 * ty.lanes().max(1),
        _ => ty.lanes().max(1),
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
impl Program {
    /// Breaks the program: swaps the last two operands of its `nth` use of `op`, if it has one.
    pub fn swap_operands(&mut self, op: crate::ir::Op, nth: usize) -> bool {
        let mut uses = self.steps.iter_mut().filter_map(|step| match step {
            Step::Compute { scalar, operands, .. } if scalar.op == op => Some(operands),
            _ => None,
        });
        uses.nth(nth).map(|operands| operands.swap(1, 2)).is_some()
    }
}
