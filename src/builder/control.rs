//! Branches and loops, nested properly and laid out as [`Function::statements`] expects.
//!
//! Blocks may yet be split, so a phi names each edge by its branch until the pass ends.
//!
//! [`Function::statements`]: crate::ir::Function::statements

use super::{Builder, Term};
use crate::ir::{Node, Op, Type, Value};
use core::array::from_fn;

impl Builder {
    /// What `then` builds where `condition` holds, and what `otherwise` builds elsewhere. For a
    /// vector, `otherwise` always runs, and `then` runs on all lanes if any needs it.
    pub fn when<'b, const N: usize>(
        &'b self,
        condition: Term<'b>,
        then: impl FnOnce() -> [Term<'b>; N],
        otherwise: impl Fn() -> [Term<'b>; N],
    ) -> [Term<'b>; N] {
        let ahead = condition.ty().is_vector().then(&otherwise);
        let [if_true, if_false, exit] = self.labels();
        // To branch on poison is undefined, which the replaced operation was not.
        let can_freeze = self.has(Op::Freeze, condition.ty());
        let test = if can_freeze { condition.apply(Op::Freeze) } else { condition }.reduce(Op::Or);
        let fork = self.branch(&[test.value, if_true, if_false], if_true);
        let mut chosen = then();
        if let Some(ahead) = ahead {
            chosen = blend(condition, chosen, ahead);
        }
        let from_then = self.branch(&[exit], if_false);
        let others = ahead.unwrap_or_else(otherwise);
        let from_otherwise = self.end_otherwise(fork, if_false, exit);
        from_fn(|index| {
            let incoming = [others[index].value, from_otherwise, chosen[index].value, from_then];
            self.place(self.make(Node::new(Op::Phi, chosen[index].ty()), &incoming))
        })
    }

    /// `usual`, or what `rare` builds in the lanes where `condition` holds. Where the target
    /// favors branches, `rare` runs only if some lane needs it.
    pub fn rarely<'b, const N: usize>(
        &'b self,
        usual: [Term<'b>; N],
        condition: Term<'b>,
        rare: impl FnOnce() -> [Term<'b>; N],
    ) -> [Term<'b>; N] {
        if self.favors(Op::Br, Type::VOID) {
            self.when(condition, rare, || usual)
        } else {
            blend(condition, rare(), usual)
        }
    }

    /// A do-while loop. `body` maps the state to the next state, and says whether to go again;
    /// the last state is returned. With vectors it goes again if any lane asks to, so the body
    /// must leave a finished lane as it is.
    pub fn repeat<'b, const N: usize>(
        &'b self,
        initial: [Term<'b>; N],
        body: impl FnOnce([Term<'b>; N]) -> ([Term<'b>; N], Term<'b>),
    ) -> [Term<'b>; N] {
        let [head, exit] = self.labels();
        let enter = self.branch(&[head], head);
        let phis = initial.map(|term| self.place(self.make(Node::new(Op::Phi, term.ty()), &[])));
        let (next, again) = body(phis);
        let latch = self.branch(&[again.reduce(Op::Or).value, head, exit], exit);
        for index in 0..N {
            let node = Node::new(Op::Phi, phis[index].ty());
            let incoming = [initial[index].value, enter, next[index].value, latch];
            self.function.borrow_mut().define(phis[index].value, node, &incoming);
        }
        next
    }

    fn labels<const N: usize>(&self) -> [Value; N] {
        from_fn(|_| self.make(Node::new(Op::Label, Type::LABEL), &[]))
    }

    /// Ends the block, and begins the one with the label `next`. Gives the branch.
    #[inline(never)]
    fn branch(&self, operands: &[Value], next: Value) -> Value {
        let branch = self.place(self.make(Node::new(Op::Br, Type::VOID), operands)).value;
        self.place(next);
        branch
    }

    /// Gives the branch to `exit`, which is `fork` itself if the block `if_false` is empty.
    #[inline(never)]
    fn end_otherwise(&self, fork: Value, if_false: Value, exit: Value) -> Value {
        if self.emitted.borrow_mut().pop_if(|last| *last == if_false).is_none() {
            return self.branch(&[exit], exit);
        }
        self.function.borrow_mut().operands_mut(fork)[2] = exit;
        self.place(exit);
        fork
    }
}

fn blend<'b, const N: usize>(
    condition: Term<'b>,
    chosen: [Term<'b>; N],
    others: [Term<'b>; N],
) -> [Term<'b>; N] {
    from_fn(|index| condition.select(chosen[index], others[index]))
}
