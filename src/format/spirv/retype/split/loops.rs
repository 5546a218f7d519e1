//! Functions that loop over the elements of a matrix that they give.
//!
//! Drivers inline every helper, and take seconds to compile the 112 of one 4 by 4 product. Its
//! loops have 7. They move the next row and column to the front, so nothing is indexed at run time.

use super::super::Emulator;
use super::super::address::PAIR;
use super::super::grammar::op;
use super::super::graph::Number;
use super::operand::Operand;
use crate::ir::{Op, Type};
use alloc::vec::Vec;
use core::ops::Range;

/// What a function works out. Its operands and its result go column after column.
#[derive(Clone, Copy, PartialEq)]
pub enum Task {
    /// From the left factor, transposed, and then the right.
    Product { rows: usize, terms: usize, columns: usize },
    /// For each element of a matrix of this size, the determinant of the other rows and columns.
    /// Those begin after the element's own, and wrap around.
    Minors(usize),
}

#[derive(Clone)]
pub struct Looping {
    task: Task,
    function: u32,
    /// Among the calls to helpers, those that it makes.
    calls: Range<usize>,
}

/// From carried doubles to as many.
type Body<'s, 'a> = &'s mut dyn FnMut(&mut Emulator<'a>, Vec<u32>) -> Vec<u32>;

fn double(id: u32) -> Operand {
    Operand::new(id, Type::F64)
}

impl Task {
    /// Of the result.
    fn columns_and_rows(self) -> (usize, usize) {
        match self {
            Task::Product { rows, columns, .. } => (columns, rows),
            Task::Minors(size) => (size, size),
        }
    }

    fn go_to_next_row(self, operands: &mut [u32]) {
        match self {
            Task::Product { rows, terms, .. } => operands[..rows * terms].rotate_left(terms),
            Task::Minors(size) => operands.chunks_mut(size).for_each(|it| it.rotate_left(1)),
        }
    }

    fn go_to_next_column(self, operands: &mut [u32]) {
        match self {
            Task::Product { rows, terms, .. } => operands[rows * terms..].rotate_left(terms),
            Task::Minors(size) => operands.rotate_left(size),
        }
    }
}

impl<'a> Emulator<'a> {
    /// Gives the result's elements.
    pub(super) fn looped(&mut self, task: Task, operands: &[Operand]) -> Vec<Operand> {
        let ((columns, rows), pair) = (task.columns_and_rows(), self.ty(PAIR));
        let result = self.array_of(pair, (columns * rows) as u32);
        let known = self.loopings.iter().find(|it| it.task == task).cloned();
        let function = known.as_ref().map_or_else(|| self.new_id(), |it| it.function);
        if let Some(Looping { calls, .. }) = known {
            self.helpers.call_again(self.site, calls);
        } else {
            let first_call = self.helpers.call_count();
            core::mem::swap(&mut self.code, &mut self.looping_code);
            self.define_looping(task, function, result, operands.len());
            core::mem::swap(&mut self.code, &mut self.looping_code);
            let calls = first_call..self.helpers.call_count();
            self.loopings.push(Looping { task, function, calls });
        }
        let mut ids = Vec::from([function]);
        ids.extend(operands.iter().map(|it| it.id));
        let elements = self.emit(op::FUNCTION_CALL, result, &ids);
        (0..columns * rows).map(|index| self.part_of(elements, index, Type::F64)).collect()
    }

    fn first_element(&mut self, task: Task, operands: &[u32]) -> Operand {
        let operands: Vec<Operand> = operands.iter().map(|&id| double(id)).collect();
        match task {
            Task::Product { rows, terms, .. } => {
                let mut sum = self.each(Op::FMul, &[operands[0], operands[rows * terms]]);
                for at in 1..terms {
                    let term = self.each(Op::FMul, &[operands[at], operands[rows * terms + at]]);
                    sum = self.each(Op::FAdd, &[sum, term]);
                }
                sum
            }
            Task::Minors(size) => {
                let others = operands.chunks(size).skip(1);
                let columns: Vec<Operand> = others.map(|it| self.gather(&it[1..])).collect();
                self.determinant_of(&columns)
            }
        }
    }

    fn define_looping(&mut self, task: Task, function: u32, result: u32, count: usize) {
        let ((columns, rows), pair) = (task.columns_and_rows(), self.ty(PAIR));
        let mut types = alloc::vec![pair; 1 + count];
        types[0] = result;
        let signature = self.declare(op::TYPE_FUNCTION, &types);
        self.put(op::FUNCTION, &[result, function, 0, signature], &[]);
        let mut state: Vec<u32> =
            (0..count).map(|_| self.emit(op::FUNCTION_PARAMETER, pair, &[])).collect();
        let (entry, zero) = (self.new_id(), self.literal(Type::F64, 0).id);
        self.begin_block(entry);
        // Results queue up behind the operands, and push these zeros out.
        state.resize(count + columns * rows, zero);
        let last = self.repeat(columns, state, &mut |emulator, mut outer| {
            let first = outer[..count + rows].to_vec();
            let inner = emulator.repeat(rows, first, &mut |emulator, mut inner| {
                inner[count] = emulator.first_element(task, &inner[..count]).id;
                inner[count..].rotate_left(1);
                task.go_to_next_row(&mut inner[..count]);
                inner
            });
            outer[count..count + rows].copy_from_slice(&inner[count..]);
            outer[count..].rotate_left(rows);
            task.go_to_next_column(&mut outer[..count]);
            outer
        });
        let elements = self.emit(op::COMPOSITE_CONSTRUCT, result, &last[count..]);
        self.put(op::RETURN_VALUE, &[elements], &[]);
        self.put(op::FUNCTION_END, &[], &[]);
    }

    /// Runs `body` so many times, each on what the last gave.
    fn repeat(&mut self, count: usize, first: Vec<u32>, body: Body<'_, 'a>) -> Vec<u32> {
        if count == 1 {
            return body(self, first);
        }
        let [header, start, latch, exit, next_turn] = [(); 5].map(|()| self.new_id());
        let (entry, zero, mut state, mut blanks) =
            (self.block, self.word(0), Vec::new(), Vec::new());
        self.continue_in(header);
        let turn = self.on_words(op::PHI, &[zero, entry, next_turn, latch]);
        for id in first {
            // Its value from the latch has no id yet.
            state.push(self.typed(op::PHI, PAIR, &[id, entry, 0, latch]));
            blanks.push(self.code.len() - 2);
        }
        self.put(op::LOOP_MERGE, &[exit, latch, 0], &[]);
        self.continue_in(start);
        let next = body(self, state);
        blanks.iter().zip(&next).for_each(|(&blank, &id)| self.code[blank] = id);
        let (word, one, count) = (self.ty(Number::WORD), self.word(1), self.word(count as u32));
        self.put(op::I_ADD, &[word, next_turn, turn, one], &[]);
        let again = self.typed(op::U_LESS_THAN, Number::BOOL, &[next_turn, count]);
        self.continue_in(latch);
        self.put(op::BRANCH_CONDITIONAL, &[again, header, exit], &[]);
        self.begin_block(exit);
        next
    }

    fn continue_in(&mut self, label: u32) {
        self.put(op::BRANCH, &[label], &[]);
        self.begin_block(label);
    }

    fn begin_block(&mut self, label: u32) {
        self.put(op::LABEL, &[label], &[]);
        self.block = label;
    }
}
