//! DXIL reaches memory by its declared elements, never by bytes.

use super::place::{
    Element, Place, access, ends_longest_chain, held_type, in_bounds, index, is_in_bytes, locate,
    plain_local, sum,
};
use super::words;
use crate::ir::{Foreign, Function, Layout, Node, Op, Type, Value};
use crate::pass::edit::Editor;
use crate::pass::{check_size, tuples::drop_unused};
use alloc::{format, vec, vec::Vec};

/// A load, a store or an atomic operation on an integer or a float in a variable.
pub struct Access {
    pub place: Place,
    pub ty: Type,
    pub bytes: u64,
}

pub fn is_pointer(f: &Function, value: Value) -> bool {
    matches!(f.symbols.foreign(f[value].ty), Some(Foreign::Pointer { .. }))
}

/// The type that an instruction on memory moves, and its pointer.
pub fn accessed(f: &Function, value: Value) -> Option<(Type, Value)> {
    match (f[value].op, f.operands(value)) {
        (Op::Load | Op::Atomic, &[pointer]) => Some((f[value].ty, pointer)),
        (Op::Store | Op::Atomic, &[stored, pointer]) if is_pointer(f, pointer) => {
            Some((f[stored].ty, pointer))
        }
        (Op::Atomic, &[pointer, operand, ..]) => Some((f[operand].ty, pointer)),
        _ => None,
    }
}

impl Access {
    /// `None` too for one that needs nothing: of a local as it is declared, or surely out of bounds.
    #[inline(never)]
    pub fn of(e: &Editor, value: Value) -> Option<Access> {
        let (ty, pointer) = accessed(e.f, value)?;
        if plain_local(e.f, pointer).is_some_and(|held| ty == held || ty == held.element()) {
            return None;
        }
        let width = Some(e.width(ty)).filter(|it| (1..=64).contains(it))?;
        let (place, bytes) = (locate(e, pointer)?, width.div_ceil(8).into());
        place.has_room_for(e.f, bytes).then_some(Access { place, ty, bytes })
    }

    /// The element that DXIL can reach as it is: one of the same size, which is not a byte.
    pub fn element(&self, f: &Function) -> Option<Element> {
        let element = self.place.element(f, 0).filter(|it| it.within == 0)?;
        let size = Layout::new(&f.symbols).lane_size(element.ty)?;
        let is_byte = size == 1 && [self.ty, element.ty] != [Type::I1; 2];
        (self.ty.width() > 0 && size == self.bytes && !is_byte).then_some(element)
    }
}

#[inline(never)]
pub fn address_by_element(e: &mut Editor) {
    if e.as_llvm {
        widen_bytes_as_llvm(e);
    } else {
        shorten_chains(e);
        words::retype_variables(e);
    }
    let (mut stale, first_new) = (Vec::new(), e.f.value_count());
    e.sweep(&mut |e| match e.f[e.at].op {
        Op::Gep | Op::LanePointer if plain_local(e.f, e.at).is_none() => {
            let place = locate(e, e.at).filter(|it| is_stale(e, it))?;
            stale.resize(first_new, false);
            stale[e.at.index()] = true;
            element_address(e, &place)
        }
        Op::Load | Op::Store => load_or_store(e),
        Op::Call => resize_lifetime(e),
        _ => None,
    });
    // An access of part of a word, or of several, has made its own addresses.
    if !stale.is_empty() && !e.as_llvm {
        let is_spare = |f: &Function, it: Value| match stale.get(it.index()) {
            Some(&is_stale) => is_stale,
            None => !matches!(f[it].op, Op::Load | Op::Store),
        };
        drop_unused(e.f, &is_spare);
    }
}

/// Starts a long chain of `getelementptr` again from its variable, each time it grows too long.
fn shorten_chains(e: &mut Editor) {
    if !e.f.order.iter().any(|&it| ends_longest_chain(e, it)) {
        return;
    }
    e.sweep(&mut |e| {
        if e.f[e.at].op == Op::Gep {
            e.f.operands_mut(e.at)[0] = e.f.operand(e.at, 0);
        }
        let place = ends_longest_chain(e, e.at).then(|| locate(e, e.at))??;
        element_address(e, &place).or_else(|| {
            let offset = sum(e, place.offset, &mut place.steps.iter().copied());
            let address = index(e, place.root, Type::I8, &[offset], Node::new(Op::Gep, Type::PTR));
            e.f.replace(e.at, address);
            Some("element-address")
        })
    });
}

/// LLVM gives an `alloca i8` the narrowest integer that a byte loaded from it is cast to.
fn widen_bytes_as_llvm(e: &mut Editor) {
    let mut narrowest: Vec<Option<Type>> = vec![None; e.f.value_count()];
    for &cast in e.f.order.iter().filter(|&&it| matches!(e.f[it].op, Op::ZExt | Op::SExt)) {
        let (ty, load) = (e.f[cast].ty, e.f.operands(cast)[0]);
        let is_byte = (e.f[load].op, e.f[load].ty) == (Op::Load, Type::I8) && ty.is_int();
        if let Some(place) = is_byte.then(|| locate(e, e.f.operands(load)[0])).flatten() {
            let known = &mut narrowest[place.root.index()];
            *known = known.filter(|it| it.width() < ty.width()).or(Some(ty));
        }
    }
    e.sweep(&mut |e| {
        let is_byte = held_type(e.f, e.at) == Some(Type::I8) && e.f[e.at].ty == Type::PTR;
        let ty = narrowest[e.at.index()].filter(|_| is_byte)?;
        let held = e.f.poison(ty);
        e.replace(Node::new(Op::Alloca, Type::PTR).with_imm(access(Op::Load, ty, 0).imm), &[held]);
        Some("promote")
    });
}

/// Before LLVM 22, a lifetime marker states its variable's size.
fn resize_lifetime(e: &mut Editor) -> Option<&'static str> {
    let &[_, size, root] = e.f.operands(e.at) else { return None };
    let is_marker = e.f.callee(e.at)?.starts_with("llvm.lifetime.");
    let place = locate(e, root).filter(|it| is_marker && it.ty != it.declared)?;
    let layout = Layout::new(&e.f.symbols);
    if e.f.bits(size) == layout.size(place.declared) {
        let size = e.f.constant(e.f[size].ty, layout.size(place.ty)?);
        e.f.operands_mut(e.at)[1] = size;
    }
    None
}

/// Whether the `getelementptr` is built on bytes, or is over a type that its variable no longer has.
fn is_stale(e: &Editor, place: &Place) -> bool {
    match *e.f.operands(e.at) {
        [_, _, ty] if e.as_llvm => e.f[ty].ty == Type::I8,
        [.., ty] if !e.as_llvm => {
            place.is_by_bytes || place.ty != place.declared && place.ty != e.f[ty].ty
        }
        _ => false,
    }
}

fn element_address(e: &mut Editor, place: &Place) -> Option<&'static str> {
    let (node, element) = (e.f[e.at], place.element(e.f, 0).filter(|it| it.within == 0)?);
    let form = Node::new(constant_form(e), Type::PTR).with_imm(node.imm).with_flags(node.flags);
    let address = if e.as_llvm && element.is_whole_variable() {
        let array = format!("[1 x {}]", e.f.symbols.type_name(place.ty));
        let array = e.f.symbols.intern_type(&array, Foreign::Other)?;
        let zero = e.f.constant(Type::I32, 0);
        index(e, place.root, array, &[zero, zero], form)
    } else {
        place.address(e, &element, form)
    };
    e.f.replace(e.at, address);
    Some("element-address")
}

/// LLVM folds an address within a global to a constant.
pub fn constant_form(e: &Editor) -> Op {
    if e.as_llvm { Op::ConstantGep } else { Op::Gep }
}

fn load_or_store(e: &mut Editor) -> Option<&'static str> {
    let (access, mut operands) = (Access::of(e, e.at)?, e.f.operands(e.at).to_vec());
    let (place, pointer) = (&access.place, operands.last_mut()?);
    // The pipeline reports this once the pass is over.
    check_size(e.f.value_count(), e.at).ok()?;
    let element = match e.as_llvm || access.ty.is_vector() {
        true => place.element(e.f, 0),
        false => match access.element(e.f) {
            None => return words::load_or_store(e, &access),
            element => element,
        },
    }?;
    // As LLVM does, whose byte is the low one of an integer's.
    let is_low_byte = (e.f[e.at].op, access.ty) == (Op::Load, Type::I8)
        && matches!(element.ty, Type::I16 | Type::I32 | Type::I64)
        && 8 * element.within < element.ty.width().into();
    let is_addressed = match e.f[*pointer].op {
        Op::Gep | Op::LanePointer => true,
        Op::Literal => !is_in_bytes(e.f, *pointer) && place.ty == place.declared,
        _ => element.is_whole_variable(),
    };
    if !is_low_byte && (element.within != 0 || is_addressed) {
        return None;
    }
    if element.within != 0 || !is_addressed {
        let op = if e.f[*pointer].op == Op::Literal { constant_form(e) } else { Op::Gep };
        *pointer = place.address(e, &element, in_bounds(op));
    }
    if is_low_byte {
        let offset = place.offset as u64 - element.within;
        let whole = e.emit(self::access(Op::Load, element.ty, offset), &operands);
        let lowered = e.with_constant(Op::LShr, whole, 8 * element.within);
        e.replace(Node::new(Op::Trunc, Type::I8), &[lowered]);
    } else {
        e.replace(e.f[e.at], &operands);
    }
    Some("element-access")
}
