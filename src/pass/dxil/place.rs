//! Finds the variable and the element that a pointer points to, and addresses elements by type.

use crate::ir::{Flags, Function, Kinds, Layout, Node, Op, Type, Value};
use crate::pass::edit::Editor;
use alloc::{vec, vec::Vec};

/// No offset in DXIL has more than 32 bits, and below this no sum of them overflows.
const MAX_OFFSET: i64 = 1 << 31;

/// How many pointers [`locate`] looks at, the variable among them.
const LONGEST_CHAIN: usize = 32;

/// An integer of the program, and what it is multiplied by.
pub type Step = (Value, i64);

/// Some bytes into an alloca or a global.
#[derive(Clone)]
pub struct Place {
    pub root: Value,
    /// What the root holds, and what the input says that it does.
    pub ty: Type,
    pub declared: Type,
    pub offset: i64,
    /// The part of the offset that is not constant.
    pub steps: Vec<Step>,
    /// Whether some `getelementptr` on the way counts in bytes.
    pub is_by_bytes: bool,
}

/// A scalar or vector within a variable.
pub struct Element {
    pub ty: Type,
    /// How far into it, or into the padding after it, the wanted byte is.
    pub within: u64,
    /// The indices that lead to it, and by depth the steps to add to them.
    path: Vec<i64>,
    steps: Vec<(usize, Step)>,
}

/// What an alloca of a single value holds, or what a global is declared to.
pub fn held_type(f: &Function, root: Value) -> Option<Type> {
    match (f[root].op, f.operands(root)) {
        (Op::Alloca, &[ty]) => Some(f[ty].ty),
        (Op::Global, _) => Some(f.symbols.variable(f[root].symbol())?.ty),
        _ => None,
    }
}

/// The type of a local number or vector, if the pointer is to that or to a lane of it, and its lanes
/// are wider than a byte. That is most pointers in code that is not optimized, and they need nothing.
pub fn plain_local(f: &Function, pointer: Value) -> Option<Type> {
    let local = |root: Value| {
        let held = (f[root].op == Op::Alloca).then(|| held_type(f, root))?;
        held.filter(|it| it.width() > 8)
    };
    match (f[pointer].op, f.operands(pointer)) {
        (Op::LanePointer, &[base, lane, ty]) => local(base).filter(|held| {
            held.element() == f[ty].ty && f.bits(lane).is_some_and(|it| it < held.lanes() as u64)
        }),
        _ => local(pointer),
    }
}

/// The base, the indices and the type of a `getelementptr`, constant or not.
fn parts(f: &Function, pointer: Value) -> Option<(Value, &[Value], Type)> {
    let address = match f[pointer].op {
        Op::Gep | Op::LanePointer => pointer,
        Op::Literal => f.literal_address(pointer)?,
        _ => return None,
    };
    let &[base, ref indices @ .., ty] = f.operands(address) else { return None };
    Some((base, indices, f[ty].ty))
}

fn is_bytes(f: &Function, ty: Type) -> bool {
    Layout::new(&f.symbols).shape(ty).is_some_and(|it| it.kinds == Kinds::I8)
}

/// Whether it is a `getelementptr` over bytes, or is built on a constant that is one.
pub fn is_in_bytes(f: &Function, pointer: Value) -> bool {
    let is_over_bytes = |pointer| parts(f, pointer).is_some_and(|it| is_bytes(f, it.2));
    is_over_bytes(pointer)
        || parts(f, pointer).is_some_and(|it| f[it.0].op == Op::Literal && is_over_bytes(it.0))
}

/// The pointer, its base, and so on.
fn chain(e: &Editor, pointer: Value) -> impl Iterator<Item = Value> {
    let f = &*e.f;
    // LLVM follows no constant but a byte offset, and no variable index.
    let base = |&pointer: &Value| match (parts(f, pointer)?, f[pointer].op) {
        ((_, _, ty), Op::Literal) if e.as_llvm && ty != Type::I8 => None,
        ((base, ..), _) => Some(base),
    };
    core::iter::successors(Some(pointer), base).take(LONGEST_CHAIN)
}

/// Whether a `getelementptr` on this pointer would be too far from its variable to locate.
pub fn ends_longest_chain(e: &Editor, pointer: Value) -> bool {
    e.f[pointer].op == Op::Gep && chain(e, pointer).count() == LONGEST_CHAIN
}

/// Follows the pointer as it was before the running sweep. The root may have been replaced.
#[inline(never)]
pub fn locate(e: &Editor, pointer: Value) -> Option<Place> {
    let f = &*e.f;
    let root = f.resolve(chain(e, pointer).last().filter(|_| e.is_opaque(pointer))?);
    let (held, declared) = (held_type(f, root)?, held_type(f, f.origin(root))?);
    let is_retyped = f[root].op == Op::Global && !e.as_llvm;
    let words = is_retyped.then(|| f.symbols.variable(f[root].symbol())?.words).flatten();
    let ty = words.unwrap_or(held);
    let mut place = Place { root, ty, declared, offset: 0, steps: Vec::new(), is_by_bytes: false };
    for (_, indices, ty) in chain(e, pointer).filter_map(|it| parts(f, it)) {
        place.is_by_bytes |= is_bytes(f, ty);
        place.advance(f, ty, indices)?;
    }
    (place.steps.is_empty() || !e.as_llvm).then_some(place)
}

impl Place {
    /// Adds what one `getelementptr` does.
    fn advance(&mut self, f: &Function, mut ty: Type, indices: &[Value]) -> Option<()> {
        let layout = Layout::new(&f.symbols);
        for (depth, &index) in indices.iter().enumerate() {
            let (size, count) = match f.symbols.aggregates.get(ty).filter(|_| depth > 0) {
                Some(fields) if fields.length.is_none() => {
                    let offset;
                    (offset, ty) = layout.member(fields, f.bits(index)? as u32 as usize)?;
                    (offset, Some(1))
                }
                array => {
                    ty =
                        array.map_or(if depth > 0 { ty.element() } else { ty }, |it| it.members[0]);
                    (layout.size(ty)?, f.signed(index))
                }
            };
            let size = i64::try_from(size).ok().filter(|&it| it < MAX_OFFSET)?;
            match count {
                Some(count) => self.offset = self.offset.checked_add(size.checked_mul(count)?)?,
                None if f[index].ty.is_int() || f.symbols.odd_width(f[index].ty).is_some() => {
                    self.steps.push(unscaled(f, index, size));
                }
                None => return None,
            }
        }
        (-MAX_OFFSET..MAX_OFFSET).contains(&self.offset).then_some(())
    }

    /// The element that holds the byte `skip` further on or, in padding, the one before it.
    /// `None` outside the variable, or if some step is not a whole number of any array's elements.
    #[inline(never)]
    pub fn element(&self, f: &Function, skip: u64) -> Option<Element> {
        let (layout, mut rest) = (Layout::new(&f.symbols), self.offset + skip as i64);
        let mut found = Element { ty: self.ty, within: 0, path: vec![0], steps: Vec::new() };
        let mut steps = self.steps.clone();
        if steps.is_empty() && !self.has_room_for(f, skip + 1) {
            return None;
        }
        loop {
            let is_past_start = rest != 0 || !steps.is_empty();
            let (member, length) = match f.symbols.aggregates.get(found.ty) {
                Some(fields) if fields.length.is_none() => {
                    let index = layout.member_at(fields, rest.try_into().ok()?)?;
                    let (offset, ty) = layout.member(fields, index)?;
                    (found.ty, rest) = (ty, rest - offset as i64);
                    found.path.push(index as i64);
                    continue;
                }
                Some(array) => (array.members[0], array.length?),
                None if found.ty.is_vector() && is_past_start => {
                    (found.ty.element(), found.ty.lanes() as u64)
                }
                None => break,
            };
            let size = i64::try_from(layout.size(member)?).ok()?;
            let mut index = rest.checked_div_euclid(size)?;
            if steps.is_empty() {
                index = index.min(i64::try_from(length).ok()? - 1);
            }
            steps.retain(|&(value, stride)| {
                let step = (found.path.len(), (value, stride / size));
                found.steps.extend((stride % size == 0).then_some(step));
                stride % size != 0
            });
            (found.ty, rest) = (member, rest.checked_sub(index * size)?);
            found.path.push(index);
        }
        found.within = rest.try_into().ok()?;
        steps.is_empty().then_some(found)
    }

    /// Whether this many bytes from here may be within the variable.
    pub fn has_room_for(&self, f: &Function, bytes: u64) -> bool {
        let end = u64::try_from(self.offset).ok().map(|start| start + bytes);
        let size = Layout::new(&f.symbols).size(self.ty);
        size.is_some_and(|size| !self.steps.is_empty() || end.is_some_and(|end| end <= size))
    }

    /// A power of two that divides the variable's own address.
    pub fn root_alignment(&self, f: &Function) -> u64 {
        let stated = match f[self.root].op {
            Op::Global => f.symbols.variable(f[self.root].symbol()).map_or(0, |it| it.alignment),
            _ => f[self.root].imm,
        };
        let natural = || Layout::new(&f.symbols).shape(self.ty).map_or(1, |it| it.alignment);
        if stated == 0 { 1 << natural().trailing_zeros() } else { 1 << (stated - 1) }
    }

    /// A power of two that divides the address `skip` further on.
    pub fn alignment(&self, f: &Function, skip: u64) -> u64 {
        let all = self.steps.iter().fold(self.offset + skip as i64, |all, it| all | it.1);
        1 << (all as u64 | self.root_alignment(f)).trailing_zeros()
    }

    /// The address of an element. `form` gives its flags, and whether it is an instruction.
    pub fn address(&self, e: &mut Editor, element: &Element, form: Node) -> Value {
        if element.is_whole_variable() {
            return self.root;
        }
        let mut indices = Vec::new();
        for (depth, &constant) in element.path.iter().enumerate() {
            let steps = element.steps.iter().filter(|it| it.0 == depth);
            indices.push(sum(e, constant, &mut steps.map(|it| it.1)));
        }
        // With the sum regrouped, one index may be negative, or lead outside on the way.
        let form = if element.steps.is_empty() { form } else { Node::new(Op::Gep, Type::PTR) };
        index(e, self.root, self.ty, &indices, form)
    }
}

impl Element {
    pub fn is_whole_variable(&self) -> bool {
        self.path.len() == 1
    }
}

/// LLVM may scale an index itself, and then count in bytes.
fn unscaled(f: &Function, index: Value, stride: i64) -> Step {
    let scaled = || {
        let &[value, constant] = f.operands(index) else { return None };
        let factor = match f[index].op {
            Op::Shl => 1 << f.bits(constant).filter(|&it| it < 31)?,
            Op::Mul => f.signed(constant)?,
            _ => return None,
        };
        let stride = stride.checked_mul(factor).filter(|it| (0..MAX_OFFSET).contains(it))?;
        f[index].flags.contains(Flags::NSW).then_some((value, stride))
    };
    scaled().unwrap_or((index, stride))
}

/// A constant and some steps, as one i32.
#[inline(never)]
pub fn sum(e: &mut Editor, constant: i64, steps: &mut dyn Iterator<Item = Step>) -> Value {
    let mut total = None;
    for (value, factor) in steps {
        let index = e.resize(Op::SExt, value, Type::I32);
        let term = if factor == 1 { index } else { e.with_constant(Op::Mul, index, factor as u64) };
        total = Some(total.map_or(term, |total| e.binary(Op::Add, total, term)));
    }
    match total {
        Some(total) => e.with_constant(Op::Add, total, constant as u64),
        None => e.f.constant(Type::I32, constant as u64),
    }
}

pub fn index(e: &mut Editor, base: Value, ty: Type, indices: &[Value], form: Node) -> Value {
    let operands = [&[base], indices, &[e.f.poison(ty)]].concat();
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
