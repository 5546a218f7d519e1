//! Finds the variable and the element that a pointer points to, and addresses elements by type.

use super::edit::Editor;
use crate::ir::{Flags, Function, Layout, Node, Op, Type, Value};
use alloc::{vec, vec::Vec};

/// A constant number of bytes into an alloca or a global.
#[derive(Clone, Copy)]
pub struct Place {
    pub root: Value,
    /// What the root holds.
    pub ty: Type,
    pub offset: u64,
}

/// A scalar or vector within a variable.
pub struct Element {
    pub ty: Type,
    /// Where it begins, and the indices that lead to it.
    pub offset: u64,
    pub path: Vec<u64>,
}

/// What an alloca of a single value, or a global, holds.
pub fn held_type(f: &Function, root: Value) -> Option<Type> {
    match (f[root].op, f.operands(root)) {
        (Op::Alloca, &[ty]) => Some(f[ty].ty),
        (Op::Global, _) => f.symbols.variable_type(f[root].symbol()),
        _ => None,
    }
}

/// Follows the pointer as it was before the running sweep. The root may have been replaced.
pub fn locate(e: &Editor, mut pointer: Value) -> Option<Place> {
    const LONGEST_CHAIN: usize = 32;
    let (f, mut offset) = (&*e.f, 0i64);
    if !e.is_opaque(pointer) {
        return None;
    }
    for _ in 0..LONGEST_CHAIN {
        let (base, step) = match (f[pointer].op, f.operands(pointer)) {
            (Op::Gep, &[base, ref indices @ .., ty]) => (base, distance(f, f[ty].ty, indices)?),
            (Op::Literal, _) => f.byte_offset(pointer)?,
            _ => {
                let root = f.resolve(pointer);
                return Some(Place {
                    root,
                    ty: held_type(f, root)?,
                    offset: offset.try_into().ok()?,
                });
            }
        };
        (pointer, offset) = (base, offset.checked_add(step)?);
    }
    None
}

fn distance(f: &Function, mut ty: Type, indices: &[Value]) -> Option<i64> {
    let (mut layout, mut total) = (Layout::new(&f.symbols), 0i64);
    for (depth, &index) in indices.iter().enumerate() {
        let mut count = f.signed(index)?;
        let aggregate = if depth == 0 { None } else { Some(f.symbols.aggregates.get(ty)?) };
        let size;
        if let Some(fields) = aggregate.filter(|it| it.length.is_none()) {
            ((size, ty), count) = (layout.member(fields, count as u32 as usize)?, 1);
        } else {
            ty = aggregate.map_or(ty, |array| array.members[0]);
            size = layout.size(ty)?;
        }
        total = total.checked_add(i64::try_from(size).ok()?.checked_mul(count)?)?;
    }
    Some(total)
}

impl Place {
    /// The element that holds the byte `skip` further on or, in padding, the one before it.
    pub fn element(self, f: &Function, skip: u64) -> Option<Element> {
        let (mut layout, wanted) = (Layout::new(&f.symbols), self.offset.checked_add(skip)?);
        let mut found = Element { ty: self.ty, offset: 0, path: vec![0] };
        layout.size(self.ty).filter(|&size| wanted < size)?;
        while let Some(aggregate) = f.symbols.aggregates.get(found.ty) {
            let rest = wanted - found.offset;
            let (index, (offset, ty)) = match aggregate.length {
                Some(length) => {
                    let size = layout.size(aggregate.members[0])?;
                    let index = rest.checked_div(size)?.min(length.checked_sub(1)?);
                    (index, (index * size, aggregate.members[0]))
                }
                None => layout.member_at(aggregate, rest)?,
            };
            (found.ty, found.offset) = (ty, found.offset + offset);
            found.path.push(index);
        }
        Some(found)
    }

    /// The address of an element. `form` gives its flags, and whether it is an instruction.
    pub fn address(self, e: &mut Editor, path: &[u64], form: Node) -> Value {
        if path.len() == 1 {
            return self.root;
        }
        index(e, self.root, self.ty, path, form)
    }
}

pub fn index(e: &mut Editor, base: Value, ty: Type, path: &[u64], form: Node) -> Value {
    let mut operands = vec![base];
    for &index in path {
        operands.push(e.f.constant(if index >> 31 == 0 { Type::I32 } else { Type::I64 }, index));
    }
    operands.push(e.f.poison(ty));
    let node = form.with_type(e.f[base].ty);
    match form.op {
        Op::ConstantGep if e.f[base].op.is_constant() => e.f.derive(e.at, node, &operands),
        _ => {
            e.emit(Node::new(Op::Gep, node.ty).with_imm(node.imm).with_flags(node.flags), &operands)
        }
    }
}

/// A `getelementptr inbounds nuw`.
pub fn in_bounds(op: Op) -> Node {
    Node::new(op, Type::PTR).with_imm(1).with_flags(Flags::NUW)
}

/// A load or store of `ty`, aligned as far as its lanes and this offset allow.
pub fn access(op: Op, ty: Type, offset: u64) -> Node {
    let alignment = (offset | u64::from(ty.width() / 8).max(1)).trailing_zeros() as u8 + 1;
    Node::new(op, if op == Op::Load { ty } else { Type::VOID }).with_imm(alignment)
}
