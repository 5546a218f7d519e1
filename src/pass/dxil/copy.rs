//! memcpy, memmove and memset of a constant size, as a load and a store for each element.

use super::bitcast::as_integer;
use super::memory::constant_form;
use super::place::{Place, access, index, locate};
use super::words::is_too_long_to_spell;
use crate::ir::{Kinds, Layout, Node, Op, Type, Value};
use crate::pass::check_size;
use crate::pass::edit::Editor;
use alloc::vec::Vec;

/// Twice DXIL's limit on group-shared memory. A longer one is left alone.
pub const MAX_BYTES: u64 = 1 << 16;

/// Habits of LLVM's.
#[derive(Clone, Copy)]
pub struct Style {
    /// A copy's addresses are byte offsets.
    pub by_offset: bool,
    /// An element that is a byte is moved as one, where otherwise whole words are.
    pub moves_bytes: bool,
}

/// The type of each element in a range, and its offset from the start.
type Elements = Vec<(Type, u64)>;

fn bytes(e: &Editor, ty: Type) -> Option<u64> {
    Some(Layout::new(&e.f.symbols).lane_size(ty)? * ty.lanes().max(1) as u64)
}

/// `None` if the range cuts an element, or holds one that cannot be moved as it is.
fn elements(
    e: &Editor,
    place: &Place,
    length: u64,
    can_move: &dyn Fn(Type) -> bool,
) -> Option<Elements> {
    let (mut found, mut at) = (Elements::new(), 0);
    while at < length {
        let element = place.element(e.f, at)?;
        let (start, size) = (at.checked_sub(element.within)?, bytes(e, element.ty)?);
        if !can_move(element.ty) || start + size > length {
            return None;
        }
        found.extend((start == at).then_some((element.ty, start)));
        at = (start + size).max(at + 1);
    }
    Some(found)
}

/// The range as i32, with smaller pieces up to a word's start and after the last whole one.
fn in_words(start: u64, length: u64) -> Elements {
    let (mut found, mut at) = (Elements::new(), 0);
    while at < length {
        let is_whole = start.wrapping_add(at).is_multiple_of(4) && length - at >= 4;
        found.push((if is_whole { Type::I32 } else { Type::I8 }, at));
        at += if is_whole { 4 } else { 1 };
    }
    found
}

/// The range in the widest integer that divides it. If it is one element of an array, then each
/// piece is aligned.
fn in_equal_pieces(length: u64) -> Elements {
    let (ty, size) = match length % 4 {
        0 => (Type::I32, 4),
        2 => (Type::I16, 2),
        _ => (Type::I8, 1),
    };
    (0..length).step_by(size).map(|at| (ty, at)).collect()
}

/// What to move, one at a time.
fn pieces(
    e: &Editor,
    places: &[Option<Place>; 2],
    length: u64,
    is_set: bool,
    style: Style,
) -> Option<Elements> {
    let can_move = |ty: Type| match ty.width() {
        0 => !is_set && !e.as_llvm,
        1 => false,
        8 => style.moves_bytes,
        _ => true,
    };
    let [written, read] = places.each_ref().map(|it| {
        elements(
            e,
            it.as_ref().filter(|it| e.as_llvm || !is_too_long_to_spell(e.f, it.ty))?,
            length,
            &can_move,
        )
    });
    let shapes = || places.iter().flatten().map(|it| Layout::new(&e.f.symbols).shape(it.ty));
    // Padding can be read only in a variable that could be held in words.
    let hides_padding = shapes().flatten().all(|it| it.kinds.contains(Kinds::OTHER));
    let skips_padding = (written == read || is_set) && (e.as_llvm || hides_padding);
    let is_whole =
        |all: &Elements| all.iter().map(|it| bytes(e, it.0)).sum::<Option<_>>() == Some(length);
    let all = written.into_iter().chain(read).find(|all| skips_padding || is_whole(all));
    if all.is_some() || length == 0 {
        return Some(all.unwrap_or_default());
    }
    if e.as_llvm || shapes().any(|it| it.is_none()) {
        return None;
    }
    // Only a variable can be held in words, which turns a byte into an i32 and needs no i16.
    Some(match places {
        [Some(to), from] if is_set || from.is_some() => in_words(to.offset as u64, length),
        _ => in_equal_pieces(length),
    })
}

pub fn expand(e: &mut Editor, style: Style) -> Option<&'static str> {
    let name = e.f.callee(e.at)?.strip_prefix("llvm.mem")?.split('.').next()?;
    let (is_set, is_move) = (name == "set", name == "move");
    let (true, &[_, to, from, length, is_volatile]) =
        (is_set || is_move || name == "cpy", e.f.operands(e.at))
    else {
        return None;
    };
    let length =
        e.f.bits(length).filter(|&it| it <= MAX_BYTES && e.f.bits(is_volatile) == Some(0))?;
    // The pipeline reports this once the pass is over.
    check_size(e.f.value_count(), e.at).ok()?;
    let is_source = if is_set { e.f[from].ty == Type::I8 } else { e.is_opaque(from) };
    // By the declared types, so that no function depends on what another makes of a global.
    let declared = |it| locate(e, it).map(|it| Place { ty: it.declared, ..it });
    let places = (is_source && e.is_opaque(to)).then(|| [to, from].map(declared))?;
    let all = pieces(e, &places, length, is_set, style)?;
    let mut stores = Vec::new();
    for (position, &(ty, offset)) in all.iter().enumerate() {
        let at = |e: &mut Editor, op: Op, end: usize, ty: Type, offset: u64| {
            let form = Node::new(constant_form(e), Type::PTR).with_imm((!is_set).into());
            let place = places[end].as_ref();
            let alignment = match place {
                _ if e.as_llvm => place.map_or(0, |it| it.offset as u64 + offset),
                // Nothing is known of a pointer from elsewhere.
                _ => place.map_or(1, |it| it.alignment(e.f, offset)),
            };
            let is_typed =
                |it: &&Place| (is_set || !style.by_offset) && !is_too_long_to_spell(e.f, it.ty);
            let typed = place.filter(is_typed).and_then(|place| {
                let element = place.element(e.f, offset).filter(|it| it.within == 0)?;
                Some(place.address(e, &element, form))
            });
            let address = typed.unwrap_or_else(|| {
                let offset = e.f.constant(Type::I32, offset);
                index(e, [to, from][end], Type::I8, &[offset], form)
            });
            (access(op, ty, alignment), address)
        };
        let value = if is_set {
            fill(e, from, ty)
        } else {
            let (load, address) = at(e, Op::Load, 1, ty, offset);
            e.emit(load, &[address])
        };
        stores.push((value, ty, offset));
        // The two ranges of a memmove may overlap, so it loads all before it stores any.
        if !is_move || position + 1 == all.len() {
            for (value, ty, offset) in stores.drain(..) {
                let (store, address) = at(e, Op::Store, 0, ty, offset);
                e.emit(store, &[value, address]);
            }
        }
    }
    Some("by-element")
}

/// The byte in each byte of `ty`. LLVM puts it in the first alone.
fn fill(e: &mut Editor, byte: Value, ty: Type) -> Value {
    let ones = if e.as_llvm { 1 } else { u64::MAX / 0xFF };
    if let Some(bits) = e.f.bits(byte) {
        return e.f.constant(ty, bits * ones);
    }
    let mut lane = e.cast(Op::ZExt, byte, as_integer(ty));
    if !e.as_llvm {
        lane = e.with_constant(Op::Mul, lane, ones);
    }
    lane = e.cast(Op::Bitcast, lane, ty.element());
    let empty = if ty.is_vector() { e.f.poison(ty) } else { lane };
    (0..ty.lanes() as u64).fold(empty, |vector, at| {
        let at = e.f.constant(Type::I32, at);
        e.emit(Node::new(Op::InsertElement, ty), &[vector, lane, at])
    })
}
