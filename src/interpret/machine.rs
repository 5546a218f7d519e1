//! Runs a program on a batch of inputs. Each input has its own place, memory and fuel.

use super::model::{Model, decode};
use super::{End, Library, Program, Register, Scalar, Step, width_in_registers};
use crate::ir::{Op, Symbol, Type};
use alloc::{vec, vec::Vec};
use core::cell::Cell;

const MAX_CALL_DEPTH: usize = 64;
const MAX_MEMORY: u64 = 256 << 10;
/// No pointer is lower, so that null is never valid.
const FIRST_ADDRESS: u64 = 16;
/// In steps, so that fuel stays a measure of time in a loop that does little else.
const BRANCH_COST: usize = 4;
/// Likewise: a call sets up a frame.
const CALL_COST: usize = 32;
const FINISHED: u32 = u32::MAX;

/// Why an input gave no result.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Stop {
    /// The program's flags say that this input does not happen.
    Forbidden,
    /// Undefined behaviour, described as a verb.
    Trap(&'static str),
    /// Past one of the interpreter's limits, described as a verb.
    Limit(&'static str),
    /// It called a function that has no program, or called it wrongly.
    Unavailable(Symbol),
}

pub struct Machine<'a> {
    library: &'a Library,
    model: Model,
    /// By input.
    pub stops: Vec<Option<Stop>>,
    /// Steps taken, over all inputs so far.
    pub spent: u64,
    fuel: Vec<u64>,
    memory: Vec<Vec<u8>>,
    depth: usize,
}

/// One call's registers: a column of `rows` values for each.
struct Frame {
    values: Vec<u64>,
    rows: usize,
}

impl Frame {
    #[inline(always)]
    fn at(&mut self, register: Register, row: u16) -> &mut u64 {
        &mut self.values[register as usize * self.rows + row as usize]
    }

    fn columns(&self, registers: &[Register]) -> Vec<u64> {
        let mut columns = Vec::new();
        for &register in registers {
            columns.extend_from_slice(&self.values[register as usize * self.rows..][..self.rows]);
        }
        columns
    }
}

impl Program {
    /// As many inputs as keep the registers in cache.
    pub fn batch_size(&self) -> usize {
        ((1 << 16) / self.registers).clamp(1, 256)
    }
}

impl<'a> Machine<'a> {
    pub fn new(library: &'a Library, model: Model) -> Self {
        Machine {
            library,
            model,
            stops: Vec::new(),
            spent: 0,
            fuel: Vec::new(),
            memory: Vec::new(),
            depth: 0,
        }
    }

    /// Takes a column for each lane of each parameter, and gives one for each lane of the result.
    pub fn run(&mut self, program: &Program, columns: &[u64], rows: usize, fuel: u64) -> Vec<u64> {
        self.run_unless(program, columns, &vec![None; rows], fuel)
    }

    /// As [`Machine::run`], for the inputs that have not already stopped.
    pub fn run_unless(
        &mut self,
        program: &Program,
        columns: &[u64],
        stops: &[Option<Stop>],
        fuel: u64,
    ) -> Vec<u64> {
        let rows = stops.len();
        self.stops = stops.to_vec();
        self.fuel.clear();
        self.fuel.resize(rows, fuel);
        self.memory.resize(rows, Vec::new());
        // Setting up the registers takes time too, however few of them a run reaches.
        self.spent += (rows * program.registers / 4) as u64;
        self.call(program, columns, &Vec::from_iter(0..rows as u16))
    }

    fn call(&mut self, program: &Program, arguments: &[u64], callers: &[u16]) -> Vec<u64> {
        let rows = self.stops.len();
        let mut frame = Frame { values: vec![0; program.registers * rows], rows };
        frame.values[..arguments.len()].copy_from_slice(arguments);
        for &(register, _, bits) in &program.constants {
            frame.values[register as usize * rows..][..rows].fill(bits);
        }
        let mut results = vec![0; width_in_registers(program.result) * rows];
        let stack_tops: Vec<usize> = self.memory.iter().map(Vec::len).collect();
        let (mut places, mut active) = (vec![FINISHED; rows], Vec::with_capacity(rows));
        callers.iter().for_each(|&row| places[row as usize] = 0);
        // The earliest block first, so that inputs that parted meet again.
        while let Some(block) = places.iter().copied().min().filter(|&block| block != FINISHED) {
            let (steps, end) = &program.blocks[block as usize];
            active.clear();
            for &row in callers {
                if places[row as usize] == block {
                    places[row as usize] = FINISHED;
                    if self.burn(row, steps.len() + BRANCH_COST) {
                        active.push(row);
                    }
                }
            }
            for step in &program.steps[steps.clone()] {
                self.step(step, &mut frame, &active);
            }
            for &row in &active {
                match end {
                    _ if self.stops[row as usize].is_some() => {}
                    End::Branch(test, cases) => {
                        let value = *frame.at(*test, row);
                        let case = cases.iter().find(|case| case.0 == value).or(cases.last());
                        places[row as usize] = case.map_or(FINISHED, |case| case.1);
                    }
                    End::Return(registers) => {
                        for (result, &register) in results.chunks_mut(rows).zip(registers) {
                            result[row as usize] = *frame.at(register, row);
                        }
                    }
                    End::Unreachable => self.stop(row, Stop::Trap("reaches 'unreachable'")),
                }
            }
        }
        self.memory.iter_mut().zip(stack_tops).for_each(|(memory, top)| memory.truncate(top));
        results
    }

    fn stop(&mut self, row: u16, stop: Stop) {
        self.stops[row as usize].get_or_insert(stop);
    }

    /// Whether the input may go on.
    #[inline]
    fn burn(&mut self, row: u16, steps: usize) -> bool {
        self.spent += steps as u64 * u64::from(self.stops[row as usize].is_none());
        match self.fuel[row as usize].checked_sub(steps as u64) {
            Some(left) => self.fuel[row as usize] = left,
            None => self.stop(row, Stop::Limit("runs out of fuel")),
        }
        self.stops[row as usize].is_none()
    }

    fn step(&mut self, step: &Step, frame: &mut Frame, active: &[u16]) {
        match *step {
            Step::Compute { scalar, operands, to } => {
                self.compute(scalar, operands, to, frame, active)
            }
            Step::Call { callee, ref arguments, ref results } => {
                self.call_named(callee, arguments, results, frame, active);
            }
            _ => {
                for &row in active {
                    if let Err(stop) = self.step_row(step, frame, row) {
                        self.stop(row, stop);
                    }
                }
            }
        }
    }

    fn compute(
        &mut self,
        scalar: Scalar,
        from: [Register; 3],
        to: Register,
        frame: &mut Frame,
        active: &[u16],
    ) {
        let (model, rows) = (self.model, frame.rows);
        let cells = Cell::from_mut(&mut frame.values[..]).as_slice_of_cells();
        let column = |register: Register| &cells[register as usize * rows..][..rows];
        let (a, b, c, results) = (column(from[0]), column(from[1]), column(from[2]), column(to));
        // The commonest operations get a loop each, with no dispatch inside it.
        macro_rules! specialize {
            ($($op:pat, $ty:pat => $known:expr;)*) => {
                match (scalar.op, scalar.ty) {$(
                    ($op, $ty) => for &row in active {
                        let at = usize::from(row);
                        match $known.apply([a[at].get(), b[at].get(), c[at].get()], model) {
                            Ok(bits) => results[at].set(bits),
                            Err(_) => self.stop(row, Stop::Trap("divides by zero, or overflows a division")),
                        }
                    },
                )*}
            };
        }
        macro_rules! known {
            ($op:ident) => {
                Scalar { op: Op::$op, ty: Type::F32, imm: scalar.imm, result: scalar.result }
            };
        }
        specialize! {
            Op::Select, _ => known!(Select);
            Op::FAdd, Type::F32 => known!(FAdd);
            Op::FSub, Type::F32 => known!(FSub);
            Op::FMul, Type::F32 => known!(FMul);
            Op::FMulAdd, Type::F32 => known!(FMulAdd);
            Op::FAbs, Type::F32 => known!(FAbs);
            Op::FDiv, Type::F32 => known!(FDiv);
            Op::FCmp, Type::F32 => known!(FCmp);
            _, _ => scalar;
        }
    }

    fn step_row(&mut self, step: &Step, frame: &mut Frame, row: u16) -> Result<(), Stop> {
        let memory = &mut self.memory[row as usize];
        let mut reach = |address: Register, bytes: u8| {
            let start = frame.at(address, row).wrapping_sub(FIRST_ADDRESS).min(MAX_MEMORY) as usize;
            let is_inside = start + bytes as usize <= memory.len();
            is_inside
                .then_some(start..start + bytes as usize)
                .ok_or(Stop::Trap("reaches outside its memory"))
        };
        match *step {
            Step::Forbid { register, ty, nan, infinity } => {
                let value = decode(*frame.at(register, row), ty);
                if nan && value.is_nan() || infinity && value.is_infinite() {
                    return Err(Stop::Forbidden);
                }
            }
            Step::Load { address, bytes, to } => {
                let range = reach(address, bytes)?;
                *frame.at(to, row) =
                    memory[range].iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte));
            }
            Step::Store { address, bytes, value } => {
                let range = reach(address, bytes)?;
                memory[range]
                    .iter_mut()
                    .zip(frame.at(value, row).to_le_bytes())
                    .for_each(|(at, byte)| *at = byte);
            }
            Step::Allocate { bytes, to } => {
                let (start, size) = (memory.len() as u64, *frame.at(bytes, row));
                if size > MAX_MEMORY - start {
                    return Err(Stop::Limit("needs over 256 KiB of memory"));
                }
                memory.resize((start + size) as usize, 0);
                *frame.at(to, row) = FIRST_ADDRESS + start;
                self.burn(row, size as usize / 64);
            }
            Step::Compute { .. } | Step::Call { .. } => {}
        }
        Ok(())
    }

    fn call_named(
        &mut self,
        callee: Symbol,
        from: &[Register],
        to: &[Register],
        frame: &mut Frame,
        active: &[u16],
    ) {
        let fits = |program: &&Program| {
            let lanes: usize = program.parameters.iter().map(|&ty| width_in_registers(ty)).sum();
            lanes == from.len() && [0, to.len()].contains(&width_in_registers(program.result))
        };
        let program = self.library.get(callee).and_then(|it| it.as_ref().ok()).filter(fits);
        let stop = match program {
            None => Stop::Unavailable(callee),
            Some(_) if self.depth == MAX_CALL_DEPTH => Stop::Limit("nests calls over 64 deep"),
            Some(program) if program.registers * frame.rows * (self.depth + 1) > 1 << 24 => {
                Stop::Limit("calls a function that is too large")
            }
            Some(program) => {
                let callers: Vec<u16> = active
                    .iter()
                    .copied()
                    .filter(|&row| self.burn(row, CALL_COST + program.registers / 4))
                    .collect();
                if callers.is_empty() {
                    return;
                }
                self.depth += 1;
                let results = self.call(program, &frame.columns(from), &callers);
                self.depth -= 1;
                for (result, &register) in results.chunks(frame.rows).zip(to) {
                    callers.iter().for_each(|&row| *frame.at(register, row) = result[row as usize]);
                }
                return;
            }
        };
        active.iter().for_each(|&row| self.stop(row, stop));
    }
}
