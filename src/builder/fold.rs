//! Leaves out the steps on words that a constant decides. So one sequence for a 64-bit operation
//! serves a constant operand too, and WGSL meets no constant expression that overflows.

use super::{Builder, Term};
use crate::ir::{Node, Op, Predicate, Type};

impl Builder {
    /// Runs `build` with such steps left out.
    pub fn folding<'b>(&'b self, build: &dyn Fn() -> Term<'b>) -> Term<'b> {
        let outer = self.folds.replace(true);
        let result = build();
        self.folds.set(outer);
        result
    }

    #[inline(never)]
    pub(super) fn folded<'b>(&'b self, node: Node, operands: &[Term<'b>]) -> Option<Term<'b>> {
        use Op::*;
        let known = |index: usize| self.read().bits(operands.get(index)?.value);
        let (first, second) = (known(0), known(1));
        if node.op == Select {
            return Some(operands[if first? == 1 { 1 } else { 2 }]);
        }
        let ty = operands.first()?.ty();
        if !matches!(ty, Type::I1 | Type::I32) || !matches!(node.ty, Type::I1 | Type::I32) {
            return None;
        }
        let ones = ty.mask();
        let bits = match (node.op, first, second) {
            (ZExt, Some(x), _) => x,
            (Add, Some(x), Some(y)) => x + y,
            (Sub, Some(x), Some(y)) => x.wrapping_sub(y),
            (Mul, Some(x), Some(y)) => x * y,
            (And, Some(x), Some(y)) => x & y,
            (Or, Some(x), Some(y)) => x | y,
            (Xor, Some(x), Some(y)) => x ^ y,
            (UMin, Some(x), Some(y)) => x.min(y),
            (Shl, Some(x), Some(y @ 0..32)) => x << y,
            (LShr, Some(x), Some(y @ 0..32)) => x >> y,
            (AShr, Some(x), Some(y @ 0..32)) => (x as i32 >> y) as u64,
            (ICmp, Some(x), Some(y)) if ty == Type::I32 => holds(node.imm, x, y).into(),
            (ICmp, _, Some(0)) if node.imm == Predicate::Below as u8 => 0,
            (Mul | And | Shl | LShr, Some(0), _) | (Mul | And, _, Some(0)) => 0,
            (Add | Or | Xor, Some(0), _) => return Some(operands[1]),
            (Add | Sub | Or | Xor | Shl | LShr | AShr, _, Some(0)) => return Some(operands[0]),
            (And, _, Some(y)) if y == ones => return Some(operands[0]),
            _ => return None,
        };
        Some(self.bits(node.ty, bits))
    }
}

/// Whether an integer predicate holds of two words.
fn holds(predicate: u8, x: u64, y: u64) -> bool {
    let is_signed = predicate >= Predicate::Sgt as u8;
    let order = if is_signed { (x as i32).cmp(&(y as i32)) } else { x.cmp(&y) };
    match predicate.checked_sub(Predicate::Above as u8) {
        None => order.is_eq() == (predicate == Predicate::Eq as u8),
        Some(rank) => {
            [order.is_gt(), order.is_ge(), order.is_lt(), order.is_le()][usize::from(rank % 4)]
        }
    }
}
