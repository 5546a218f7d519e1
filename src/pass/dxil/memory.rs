//! DXIL reaches memory by its declared elements, never by bytes.

use super::edit::Editor;
use super::place::{Place, access, held_type, in_bounds, index, locate};
use crate::ir::{Foreign, Node, Op, Type, Value};
use alloc::{format, vec, vec::Vec};

#[inline(never)]
pub fn address_by_element(e: &mut Editor) {
    let narrowest = if e.as_llvm { narrowest_casts(e) } else { Vec::new() };
    e.sweep(&mut |e| match e.f[e.at].op {
        Op::Alloca if held_type(e.f, e.at) == Some(Type::I8) && e.f[e.at].ty == Type::PTR => {
            // The byte is the word's first, so whatever else uses the pointer still finds it.
            let ty = narrowest.get(e.at.index()).copied().unwrap_or(Some(Type::I32))?;
            let natural = access(Op::Load, ty, 0).imm;
            let alignment = if e.as_llvm { natural } else { natural.max(e.f[e.at].imm) };
            let held = e.f.poison(ty);
            e.replace(Node::new(Op::Alloca, Type::PTR).with_imm(alignment), &[held]);
            Some("promote")
        }
        Op::Gep => byte_offset(e),
        Op::Load | Op::Store => load_or_store(e),
        _ => None,
    });
}

/// By alloca: the narrowest integer that a byte loaded from it is cast to.
fn narrowest_casts(e: &Editor) -> Vec<Option<Type>> {
    let mut narrowest: Vec<Option<Type>> = vec![None; e.f.value_count()];
    for &cast in e.f.order.iter().filter(|&&it| matches!(e.f[it].op, Op::ZExt | Op::SExt)) {
        let (ty, load) = (e.f[cast].ty, e.f.operands(cast)[0]);
        let is_byte = (e.f[load].op, e.f[load].ty) == (Op::Load, Type::I8) && ty.is_int();
        if let Some(place) = is_byte.then(|| locate(e, e.f.operands(load)[0])).flatten() {
            let known = &mut narrowest[place.root.index()];
            *known = known.filter(|it| it.width() < ty.width()).or(Some(ty));
        }
    }
    narrowest
}

/// A `getelementptr i8` that lands on an element.
fn byte_offset(e: &mut Editor) -> Option<&'static str> {
    let (node, &[_, _, ty]) = (e.f[e.at], e.f.operands(e.at)) else { return None };
    let place = (e.f[ty].ty == Type::I8).then(|| locate(e, e.at))??;
    let element = place.element(e.f, 0).filter(|it| it.offset == place.offset)?;
    let form = Node::new(constant_form(e), Type::PTR).with_imm(node.imm).with_flags(node.flags);
    let address = if e.as_llvm && element.path.len() == 1 {
        let array = format!("[1 x {}]", e.f.symbols.type_name(place.ty));
        let array = e.f.symbols.intern_type(&array, Foreign::Other)?;
        index(e, place.root, array, &[0, 0], form)
    } else {
        place.address(e, &element.path, form)
    };
    e.f.replace(e.at, address);
    Some("element-address")
}

/// LLVM folds an address within a global to a constant.
pub fn constant_form(e: &Editor) -> Op {
    if e.as_llvm { Op::ConstantGep } else { Op::Gep }
}

fn load_or_store(e: &mut Editor) -> Option<&'static str> {
    let (node, mut operands) = (e.f[e.at], [Value::NONE; 2]);
    let last = e.f.operands(e.at).len() - 1;
    operands[..=last].copy_from_slice(e.f.operands(e.at));
    let (ty, pointer) = (if last == 0 { node.ty } else { e.f[operands[0]].ty }, operands[last]);
    let is_addressed = e.f[pointer].op == Op::Gep;
    if ty.width() == 0 || is_addressed && ty != Type::I8 {
        return None;
    }
    let place = locate(e, pointer)?;
    let element = place.element(e.f, 0)?;
    let shift = 8 * (place.offset - element.offset);
    // Another thread may be writing the rest of a global's word.
    let may_merge = node.op == Op::Load || !e.as_llvm && e.f[place.root].op == Op::Alloca;
    let is_part = ty == Type::I8 && matches!(element.ty, Type::I16 | Type::I32 | Type::I64);
    let is_part = is_part && may_merge && shift < element.ty.width().into();
    let is_in_place = shift == 0 && (is_addressed || element.path.len() == 1);
    if !is_part && (shift != 0 || is_in_place) {
        return None;
    }
    if !is_in_place {
        let op = if e.f[pointer].op == Op::Literal { constant_form(e) } else { Op::Gep };
        operands[last] = place.address(e, &element.path, in_bounds(op));
    }
    if is_part {
        through_word(e, place, element.ty, shift, &operands[..=last]);
    } else {
        e.replace(node, &operands[..=last]);
    }
    Some("element-access")
}

/// Loads or stores the byte `shift` bits into a wider integer.
fn through_word(e: &mut Editor, place: Place, ty: Type, shift: u64, operands: &[Value]) {
    let (pointer, offset) = (operands[operands.len() - 1], place.offset - shift / 8);
    let load = |e: &mut Editor| e.emit(access(Op::Load, ty, offset), &[pointer]);
    let &[byte, _] = operands else {
        let word = load(e);
        let lowered = e.with_constant(Op::LShr, word, shift);
        return e.replace(Node::new(Op::Trunc, Type::I8), &[lowered]);
    };
    let wide = e.resize(Op::ZExt, byte, ty);
    let mut word = e.with_constant(Op::Shl, wide, shift);
    // An alloca that was a byte has nothing else to keep.
    if !e.f.is_new(place.root) {
        let old = load(e);
        let rest = e.with_constant(Op::And, old, !(0xFF << shift));
        word = e.binary(Op::Or, rest, word);
    }
    e.replace(access(Op::Store, ty, offset), &[word, pointer]);
}
