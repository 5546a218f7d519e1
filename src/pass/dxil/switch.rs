//! DXIL has no `unreachable`, so a switch that cannot miss gets some other default, and any
//! other is a return.

use crate::ir::{Cfg, Node, Op, Type, Value};
use crate::pass::edit::Editor;
use alloc::{vec, vec::Vec};

#[inline(never)]
pub fn replace_unreachable_defaults(e: &mut Editor, cfg: &mut Cfg) {
    cfg.compute(e.f);
    // By block: the switches that now default to it, and how many no longer do.
    let mut changes: Vec<(Vec<Value>, usize)> = vec![(Vec::new(), 0); cfg.block_count()];
    let mut defaults = vec![Value::NONE; cfg.block_count()];
    for block in 0..cfg.block_count() as u32 {
        if let Some((old, new)) = choose_default(e, cfg, block) {
            changes[old as usize].1 += 1;
            changes[new as usize].0.push(e.f.order[cfg.range(block).start]);
            defaults[block as usize] = e.f.order[cfg.range(new).start];
        }
    }
    e.sweep(&mut |e| {
        let (node, block) = (e.f[e.at], cfg.block_of(e.at)?);
        let (gained, lost) = &changes[block as usize];
        if *lost > 0 && *lost == cfg.predecessors(block).len() {
            return Some(Editor::UNCHANGED);
        }
        let is_changed = match node.op {
            Op::Phi => !gained.is_empty(),
            op => op == Op::Switch && defaults[block as usize] != Value::NONE,
        };
        let mut operands = is_changed.then(|| e.f.operands(e.at).to_vec())?;
        if node.op == Op::Switch {
            operands[1] = defaults[block as usize];
        } else {
            for &from in gained {
                // Two edges from one block must bring the same value.
                let known = operands.as_chunks().0.iter().find(|[_, label]| *label == from);
                let value = known.map_or_else(|| e.f.poison(node.ty), |[value, _]| *value);
                operands.extend([value, from]);
            }
        }
        e.replace(node, &operands);
        Some("switch-default")
    });
}

/// One after a call to DXIL's own operations stays: that is how DXC ends a ray's shader.
#[inline(never)]
pub fn return_where_unreachable(e: &mut Editor) {
    e.sweep(&mut |e| {
        let ty = e.f.header.returns.filter(|_| e.f[e.at].op == Op::Unreachable)?;
        if e.f.callee(*e.order.last()?).is_some_and(|name| name.starts_with("dx.op.")) {
            return None;
        }
        // DXIL's validator refuses to return an undefined number.
        let result = e.f.add(Node::new(if ty.width() > 0 { Op::Const } else { Op::Undef }, ty));
        e.emit(Node::new(Op::Ret, Type::VOID), &[result][..usize::from(ty != Type::VOID)]);
        Some("return")
    });
}

/// The old default and the new: the block that all cases go on to, or else the first case.
fn choose_default(e: &Editor, cfg: &Cfg, block: u32) -> Option<(u32, u32)> {
    let body = |block: u32| &e.f.order[cfg.range(block)];
    let last_op = |block: u32| body(block).last().map(|&last| e.f[last].op);
    let &[default, first, ref others @ ..] = cfg.successors(block) else { return None };
    // LLVM also drops whatever comes before the `unreachable`, such as a call that never returns.
    let is_dropped = |&it: &Value| match e.f[it].op {
        Op::Label | Op::Debug | Op::Unreachable => true,
        op => e.as_llvm && op != Op::Phi && !op.is_terminator(),
    };
    if last_op(block) != Some(Op::Switch)
        || !body(default).iter().all(is_dropped)
        || first == default
    {
        return None;
    }
    let next = |case: u32| {
        Some(cfg.successors(case)).filter(|it| it.len() == 1 && last_op(case) == Some(Op::Br))
    };
    // A lone case dominates its successor, which may use its values.
    let meet =
        others.iter().any(|&it| it != first) && others.iter().all(|&it| next(it) == next(first));
    Some((default, next(first).filter(|it| meet && it[0] != default).map_or(first, |it| it[0])))
}
