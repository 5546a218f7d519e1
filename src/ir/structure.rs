//! Recovers the `if`s and loops that the builder made, for writers of structured formats.
//!
//! The builder nests them properly, and lays them out so:
//!
//! ```text
//!       br c, then, else                 br head
//! then: ...                        head: phi [initial, next]
//!       br exit                          ...
//! else: ...                              br again, head, exit
//!       br exit                    exit:
//! exit: phi [from else, from then]
//! ```
//!
//! An `if` with nothing to do otherwise has no `else` block, and branches straight to its exit.

use super::{Function, Op, Value};
use alloc::vec::Vec;

pub enum Statement<'f> {
    /// Instructions that do not branch.
    Run(&'f [Value]),
    /// Each phi takes its first value from `otherwise`, and its second from `then`.
    If {
        condition: Value,
        then: Vec<Statement<'f>>,
        otherwise: Vec<Statement<'f>>,
        phis: &'f [Value],
    },
    /// Each phi starts as its first value, and takes its second after each run of `body`.
    Loop { phis: &'f [Value], body: Vec<Statement<'f>>, again: Value },
}

impl Function {
    /// `order` must have no labels or branches but the builder's.
    pub fn statements<'f>(&'f self, order: &'f [Value]) -> Vec<Statement<'f>> {
        Parser { function: self, rest: order }.block(Value::NONE)
    }

    /// The two values of a phi of a [`Statement`].
    pub fn incoming(&self, phi: Value) -> [Value; 2] {
        [self.operands(phi)[0], self.operands(phi)[2]]
    }
}

struct Parser<'f> {
    function: &'f Function,
    rest: &'f [Value],
}

impl<'f> Parser<'f> {
    /// Reads up to the branch that ends the block. A branch to `exit` opens no loop.
    fn block(&mut self, exit: Value) -> Vec<Statement<'f>> {
        let mut statements = Vec::new();
        loop {
            let run = self.take_while(&|op| op != Op::Br);
            if !run.is_empty() {
                statements.push(Statement::Run(run));
            }
            let &[branch, next, ..] = self.rest else { return statements };
            statements.push(match *self.function.operands(branch) {
                [head] if head == next && head != exit => self.whole_loop(),
                [_, then, otherwise] if then == next => self.whole_if(otherwise),
                _ => return statements,
            });
        }
    }

    fn whole_loop(&mut self) -> Statement<'f> {
        self.pass_branch();
        let phis = self.take_while(&|op| op == Op::Phi);
        let body = self.block(Value::NONE);
        Statement::Loop { phis, body, again: self.pass_branch() }
    }

    fn whole_if(&mut self, if_false: Value) -> Statement<'f> {
        let condition = self.pass_branch();
        let then = self.block(if_false);
        let (exit, mut otherwise) = (self.pass_branch(), Vec::new());
        if exit != if_false {
            otherwise = self.block(exit);
            self.pass_branch();
        }
        Statement::If { condition, then, otherwise, phis: self.take_while(&|op| op == Op::Phi) }
    }

    /// Steps over a branch and the label after it. Gives the branch's first operand.
    fn pass_branch(&mut self) -> Value {
        let first = self.function.operands(self.rest[0])[0];
        self.rest = &self.rest[2..];
        first
    }

    fn take_while(&mut self, is_taken: &dyn Fn(Op) -> bool) -> &'f [Value] {
        let count = self.rest.iter().take_while(|&&it| is_taken(self.function[it].op)).count();
        let (taken, rest) = self.rest.split_at(count);
        self.rest = rest;
        taken
    }
}
