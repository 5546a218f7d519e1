//! Gives a switch on an i64 the number of its case to switch on, where the device lacks that type.

use super::edit::Editor;
use crate::ir::{Node, Op, Predicate, Type};

#[inline(never)]
pub fn run(e: &mut Editor) {
    if !e.has(Op::Switch) {
        return;
    }
    e.sweep(&mut |e| {
        let node = e.f[e.at];
        let mut operands = (node.op == Op::Switch).then(|| e.f.operands(e.at).to_vec())?;
        let selector = Some(operands[0]).filter(|&it| e.f[it].ty == Type::I64)?;
        // The default is number 0.
        operands[0] = e.f.constant(Type::I32, 0);
        for at in (2..operands.len()).step_by(2) {
            let equals = Node::new(Op::ICmp, Type::I1).with_imm(Predicate::Eq as u8);
            let is_it = e.emit(equals, &[selector, operands[at]]);
            operands[at] = e.f.constant(Type::I32, at as u64 / 2);
            operands[0] =
                e.emit(Node::new(Op::Select, Type::I32), &[is_it, operands[at], operands[0]]);
        }
        e.replace(node, &operands);
        Some("switch.soft")
    });
}
