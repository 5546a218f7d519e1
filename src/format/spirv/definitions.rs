//! Shows the IR how one function's floats are defined, so that it can work out their ranges.
//!
//! Unoptimized code keeps each value in a variable. A load has the value of the store before it in
//! its block, or else that of one of the variable's stores.

use super::codes::*;
use super::module::{Instruction, Marks, Module, instructions};
use super::read::{decode, used_ids};
use crate::collections::Dictionary;
use crate::ir::{Definition, Definitions, Op, Range, Type, float};
use crate::target::{Legality, Support};
use alloc::vec::Vec;

/// Of a variable that has more, nothing is known outside the block of each.
const MAX_STORES: usize = 8;

/// Two values that take more instructions than this to compare count as different.
const MAX_COMPARED: usize = 64;

pub struct FunctionDefinitions<'a> {
    module: &'a Module<'a>,
    legality: &'a Legality,
    flow: &'a Flow,
}

/// What a function's pointers are, and what it does with its variables.
#[derive(Default)]
pub struct Flow {
    /// By pointer or by load.
    uses: Dictionary<Use>,
    variables: Vec<Variable>,
}

#[derive(Clone, Copy, Default)]
struct Use {
    /// Its place in `variables`, if it is in one of the function's own.
    variable: Option<usize>,
    /// Where an access chain is.
    at: usize,
    /// For a load: what was just stored, or zero.
    stored: u32,
    /// For a load: where memory may last have been written, or the block began.
    quiet_from: usize,
}

#[derive(Default)]
struct Variable {
    stored: Vec<u32>,
    /// Something other than a store may write to it.
    escapes: bool,
    has_parts: bool,
    /// The value of the latest store, and where that is, if it was to the whole.
    latest: Option<(u32, usize)>,
}

impl Flow {
    pub fn of(module: &Module, function: core::ops::Range<usize>) -> Flow {
        let (mut flow, mut block, mut quiet_from) = (Flow::default(), 0, 0);
        for it in instructions(module.words, function) {
            let variable_at = |index| flow.variable_of(it.word(index));
            let result = u64::from(it.word(2));
            match it.opcode() {
                VARIABLE => {
                    let variable = Some(flow.variables.len());
                    let stored = it.words.get(4..).unwrap_or_default().into();
                    flow.variables.push(Variable { stored, ..Variable::default() });
                    flow.uses.entry(result, || Use { variable, ..Use::default() });
                }
                ACCESS_CHAIN | IN_BOUNDS_ACCESS_CHAIN => {
                    let variable = variable_at(3);
                    flow.uses.entry(result, || Use { variable, at: it.at, ..Use::default() });
                }
                LOAD => {
                    let variable = variable_at(3);
                    let latest = variable.and_then(|it| flow.variables[it].latest);
                    let stored = latest.filter(|it| it.1 > block).map_or(0, |it| it.0);
                    flow.uses.entry(result, || Use { variable, at: 0, stored, quiet_from });
                }
                STORE => {
                    if let Some(index) = variable_at(1) {
                        let is_whole = module.id(it.word(1)).marks.contains(Marks::LOCAL);
                        flow.variables[index].stored.push(it.word(2));
                        flow.variables[index].has_parts |= !is_whole;
                        flow.variables[index].latest = is_whole.then_some((it.word(2), it.at));
                    }
                    flow.escape(&[it.word(2)]);
                    quiet_from = it.at;
                }
                LABEL => (block, quiet_from) = (it.at, it.at),
                // Debug information names variables, and writes none.
                EXT_INST
                    if it.word(3) != module.glsl && module.definition(it.word(2)).is_none() => {}
                _ => {
                    flow.escape(used_ids(it));
                    if !is_pure(module, it) {
                        quiet_from = it.at;
                    }
                }
            }
        }
        flow
    }

    fn get(&self, id: u32) -> Use {
        self.uses.get(u64::from(id)).copied().unwrap_or_default()
    }

    fn variable_of(&self, pointer: u32) -> Option<usize> {
        self.get(pointer).variable
    }

    fn escape(&mut self, ids: &[u32]) {
        for &id in ids {
            // A load's own use is of a value, which writes nothing.
            if let Use { variable: Some(index), quiet_from: 0, .. } = self.get(id) {
                self.variables[index].escapes = true;
            }
        }
    }

    pub fn definitions<'a>(
        &'a self,
        module: &'a Module,
        legality: &'a Legality,
    ) -> FunctionDefinitions<'a> {
        FunctionDefinitions { module, legality, flow: self }
    }
}

fn operation(module: &Module, it: Instruction) -> Option<Op> {
    *SPELLING.operation.get(usize::from(decode(module, it).0))?
}

/// Whether its result depends on its operands alone, and it writes nothing.
fn is_pure(module: &Module, it: Instruction) -> bool {
    operation(module, it).is_some()
        || matches!(
            it.opcode(),
            LINE | VECTOR_SHUFFLE..=COPY_OBJECT | BITCAST | VECTOR_TIMES_SCALAR
        )
}

impl FunctionDefinitions<'_> {
    fn loaded(&self, load: u32, ty: Type) -> Option<Definition> {
        let Use { variable, stored, .. } = self.flow.get(load);
        let variable = Some(&self.flow.variables[variable?]).filter(|it| !it.escapes)?;
        let is_one_value = variable.stored.iter().all(|&it| it == variable.stored[0]);
        match stored {
            // It would pass for a splat, though a loop may put another number in each lane.
            0 if variable.has_parts && is_one_value => None,
            0 if variable.stored.len() > MAX_STORES => None,
            0 => Some(Definition::Gathered(ty, variable.stored.clone())),
            _ => Some(Definition::Gathered(ty, [stored].into())),
        }
    }

    fn find(&self, id: u32) -> Option<Definition> {
        let ty = Some(self.module.id(id).ty).filter(|ty| ty.is_float())?;
        let it = self.module.definition(id)?;
        let (code, operands) = decode(self.module, it);
        let gathered = |ids: &[u32]| Some(Definition::Gathered(ty, ids.into()));
        let op = match it.opcode() {
            CONSTANT | CONSTANT_NULL => {
                let bits = u64::from(it.word(3)) | u64::from(it.word(4)) << 32;
                return Some(Definition::Within(Range::around(float::from_bits(bits, ty), 0.0)));
            }
            LOAD => return self.loaded(id, ty),
            CONSTANT_COMPOSITE | COMPOSITE_CONSTRUCT | COPY_OBJECT => return gathered(operands),
            COMPOSITE_EXTRACT | F_CONVERT => return gathered(operands.get(..1)?),
            VECTOR_SHUFFLE | COMPOSITE_INSERT => return gathered(operands.get(..2)?),
            SELECT => return gathered(operands.get(1..)?),
            VECTOR_TIMES_SCALAR => Op::FMul,
            _ if code == DISTANCE => Op::Length,
            _ => operation(self.module, it)?,
        };
        let is_lowered = self.legality.support(op, ty) == Support::Missing;
        (!is_lowered).then(|| Definition::Computed(op, ty, operands.into()))
    }

    /// As `are_equal`, and also through what is lowered.
    pub fn compute_alike(&self, first: u32, second: u32) -> bool {
        self.compare([first, second], &|_| true, &mut { MAX_COMPARED })
    }

    /// `budget` is in instructions.
    fn compare(&self, ids: [u32; 2], admits: &dyn Fn(Op) -> bool, budget: &mut usize) -> bool {
        if ids[0] == ids[1] {
            return true;
        }
        let uses = ids.map(|id| self.flow.get(id));
        let [Some(first), Some(second)] = [0, 1].map(|side| match uses[side].at {
            0 => self.module.definition(ids[side]),
            chain => Some(Instruction::new(self.module.words, chain)),
        }) else {
            return false;
        };
        // After the operands that are ids come literals.
        let operands = match first.opcode() {
            LOAD if uses[0].quiet_from == uses[1].quiet_from && first.words.len() == 4 => 3..4,
            ACCESS_CHAIN | IN_BOUNDS_ACCESS_CHAIN => 3..first.words.len(),
            COMPOSITE_EXTRACT => 3..4,
            VECTOR_SHUFFLE | COMPOSITE_INSERT => 3..5,
            EXT_INST if is_pure(self.module, first) => 5..first.words.len(),
            _ if is_pure(self.module, first) => 3..first.words.len(),
            _ => return false,
        };
        *budget = budget.saturating_sub(1);
        *budget > 0
            && operation(self.module, first).is_none_or(admits)
            && first.words[..2] == second.words[..2]
            && (3..first.words.len()).all(|index| {
                let words = [first.words[index], second.words[index]];
                words[0] == words[1]
                    || operands.contains(&index) && self.compare(words, admits, budget)
            })
    }
}

impl Definitions for FunctionDefinitions<'_> {
    fn definition(&self, id: u32) -> Definition {
        self.find(id).unwrap_or(Definition::Within(Range::ANY))
    }

    fn are_equal(&self, first: u32, second: u32) -> bool {
        self.compare([first, second], &|op| is_always_left(self.legality, op), &mut {
            MAX_COMPARED
        })
    }

    fn is_scalar(&self, id: u32) -> bool {
        self.module.definition(id).is_some() && !self.module.id(id).ty.is_vector()
    }
}
