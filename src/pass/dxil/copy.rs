//! memcpy, memmove and memset of a constant size, as a load and a store for each element.

use super::bitcast::as_integer;
use super::edit::Editor;
use super::memory::constant_form;
use super::place::{Place, access, index, locate};
use crate::ir::{Node, Op, Type, Value};
use crate::pass::check_size;
use alloc::vec::Vec;

/// Twice DXIL's limit on group-shared memory. A longer one is left alone.
const MAX_BYTES: u64 = 1 << 16;

/// The type of each element in a range, and its offset from the start.
type Elements = Vec<(Type, u64)>;

fn bytes(ty: Type) -> u64 {
    u64::from(ty.width() / 8) * ty.lanes().max(1) as u64
}

/// `None` if the range cuts an element, or holds one that is not plain bytes.
fn elements(e: &Editor, place: Place, length: u64) -> Option<Elements> {
    let (mut found, mut at) = (Elements::new(), 0);
    while at < length {
        let element = place.element(e.f, at)?;
        let (start, size) = (element.offset.checked_sub(place.offset)?, bytes(element.ty));
        if size == 0 || start + size > length {
            return None;
        }
        found.extend((start == at).then_some((element.ty, start)));
        at = (start + size).max(at + 1);
    }
    Some(found)
}

/// `by_bytes` addresses a copy's elements as LLVM's own pass for this does.
pub fn expand(e: &mut Editor, by_bytes: bool) -> Option<&'static str> {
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
    let places = (is_source && e.is_opaque(to)).then(|| [to, from].map(|it| locate(e, it)))?;
    let [written, read] = places.map(|place| elements(e, place?, length));
    // Padding may be skipped only if it is padding at both ends.
    let is_alike = written == read || is_set;
    let is_whole = |all: &Elements| all.iter().map(|it| bytes(it.0)).sum::<u64>() == length;
    let all = written.into_iter().chain(read).find(|all| is_alike || is_whole(all));
    let all = all.or((length == 0).then(Vec::new))?;
    let mut stores = Vec::new();
    for (position, &(ty, offset)) in all.iter().enumerate() {
        let at = |e: &mut Editor, op: Op, end: usize, ty: Type, offset: u64| {
            let form = Node::new(constant_form(e), Type::PTR).with_imm((!is_set).into());
            let place = places[end].map(|it| (it, it.offset + offset));
            // Nothing is known of a pointer from elsewhere.
            let alignment = place.map_or(u64::from(!e.as_llvm), |it| it.1);
            let typed = place.filter(|_| is_set || !by_bytes).and_then(|(place, wanted)| {
                let element = place.element(e.f, offset).filter(|it| it.offset == wanted)?;
                Some(place.address(e, &element.path, form))
            });
            let address =
                typed.unwrap_or_else(|| index(e, [to, from][end], Type::I8, &[offset], form));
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
