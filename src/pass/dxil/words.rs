//! Holds a variable as an array of i32 if it is reached other than by its elements: by bytes,
//! or across two fields. Every byte stays where it was, so any other use of it still works.

use super::bitcast::{as_integer, gather};
use super::memory::Access;
use super::place::{
    Place, access, held_type, in_bounds, index, is_in_bytes, locate, plain_local, sum,
};
use crate::ir::{Flags, Foreign, Function, Kinds, Layout, Node, Op, Type, Value};
use crate::pass::edit::{Editor, carrier};
use alloc::vec;

// Each `getelementptr` spells its type, and has an index for each level. Past these, the output
// would grow as the square of the input.
const LONGEST_SPELLING: usize = 1024;
const MOST_LEVELS: u32 = 16;

/// DXIL's address spaces for a thread's own memory, and for `groupshared`.
const PRIVATE: u32 = 0;
const GROUP_SHARED: u32 = 3;

fn address_space(f: &Function, pointer: Value) -> Option<u32> {
    match f.symbols.foreign(f[pointer].ty)? {
        Foreign::Pointer { address_space, typed: false } => Some(address_space),
        _ => None,
    }
}

/// Whether words are better for this reason, and can hold it.
pub fn is_too_long_to_spell(f: &Function, ty: Type) -> bool {
    let shape = Layout::new(&f.symbols).shape(ty).filter(|it| !it.kinds.contains(Kinds::OTHER));
    shape.is_some_and(|it| {
        it.depth > MOST_LEVELS || f.symbols.element_name(ty).len() > LONGEST_SPELLING
    })
}

#[inline(never)]
pub fn retype_variables(e: &mut Editor) {
    let mut allocas = vec![];
    for position in 0..e.f.order.len() {
        let Some(root) = misfit(e, e.f.order[position]) else { continue };
        if e.f[root].op == Op::Global {
            let global = e.f[root].symbol();
            e.f.symbols.hold_in_words(global);
        } else {
            allocas.resize(e.f.value_count(), false);
            allocas[root.index()] = true;
        }
    }
    if allocas.is_empty() {
        return;
    }
    e.sweep(&mut |e| {
        let held = held_type(e.f, e.at).filter(|_| allocas[e.at.index()])?;
        let (node, words) = (e.f[e.at], e.f.symbols.words_for(held)?);
        let natural = Layout::new(&e.f.symbols).shape(held)?.alignment;
        let stated = if node.imm == 0 { natural.ilog2() as u8 + 1 } else { node.imm };
        let alignment = stated.max(access(Op::Load, Type::I32, 0).imm);
        let words = (words != held).then(|| e.f.poison(words))?;
        e.replace(Node::new(Op::Alloca, node.ty).with_imm(alignment), &[words]);
        Some("promote")
    });
}

/// The variable that this instruction needs to be words.
fn misfit(e: &Editor, value: Value) -> Option<Value> {
    let f = &*e.f;
    let (place, fits) = match f[value].op {
        Op::Alloca if plain_local(f, value).is_none() => {
            let place = locate(e, value)?;
            let kinds = Layout::new(&f.symbols).shape(place.ty)?.kinds;
            (place, kinds != Kinds::I8)
        }
        Op::Gep if is_in_bytes(f, value) => {
            let place = locate(e, value)?;
            let fits = !is_too_long_to_spell(f, place.ty);
            (place, fits)
        }
        Op::Load | Op::Store => {
            let access = Access::of(e, value).filter(|it| !it.ty.is_vector())?;
            let fits = !is_too_long_to_spell(f, access.place.ty) && access.element(f).is_some();
            (access.place, fits)
        }
        _ => return None,
    };
    let is_own = matches!(address_space(f, place.root)?, PRIVATE | GROUP_SHARED);
    (!fits && is_own).then_some(place.root)
}

/// Does the load or store on each word that it touches.
#[inline(never)]
pub fn load_or_store(e: &mut Editor, it: &Access) -> Option<&'static str> {
    let (node, place) = (e.f[e.at], &it.place);
    let member = e.f.symbols.aggregates.get(place.ty).filter(|array| array.length.is_some());
    if member.map_or(place.ty, |array| array.members[0]) != Type::I32 {
        return None;
    }
    let root_alignment = place.root_alignment(e.f);
    let on_word = |op| access(op, Type::I32, root_alignment).with_flags(Flags::PRIMITIVE);
    // What the instruction says of its address holds for its offset, as far as the root is aligned.
    let stated = (1u64 << node.imm.saturating_sub(1)).min(root_alignment);
    let alignment = stated.max(place.alignment(e.f, 0));
    let size = 1 << (it.bytes | alignment | 4).trailing_zeros();
    let offsets = (0..it.bytes).step_by(size as usize);
    if node.op == Op::Load {
        let mut words = [Value::NONE; 2];
        for offset in offsets {
            let (pointer, shift) = find_word(e, place, offset);
            let word = e.emit(on_word(Op::Load), &[pointer]);
            let mut piece = shifted(e, Op::LShr, word, shift);
            if size < it.bytes.min(4) || size < 4 && it.bytes > 4 {
                piece = e.with_constant(Op::And, piece, mask(size));
            }
            piece = e.with_constant(Op::Shl, piece, offset % 4 * 8);
            let word = &mut words[offset as usize / 4];
            *word = if offset % 4 == 0 { piece } else { e.binary(Op::Or, *word, piece) };
        }
        let value = join(e, &words, it.ty);
        e.f.replace(e.at, value);
        return Some("element-access");
    }
    let is_all = Layout::new(&e.f.symbols).size(place.declared) == Some(size);
    let merges = size < 4 && !is_all;
    // Another thread may be writing the rest of a shared word.
    if merges && address_space(e.f, place.root) != Some(PRIVATE) {
        return None;
    }
    e.f.symbols.reads_to_store |= merges && e.f[place.root].op == Op::Global;
    let words = split(e, e.f.operands(e.at)[0], it.bytes);
    for offset in offsets {
        let (pointer, shift) = find_word(e, place, offset);
        let mut word = e.with_constant(Op::LShr, words[offset as usize / 4], offset % 4 * 8);
        if size < 4 && size < it.bytes {
            word = e.with_constant(Op::And, word, mask(size));
        }
        if merges {
            let old = e.emit(on_word(Op::Load), &[pointer]);
            let ones = e.f.constant(Type::I32, mask(size));
            let hole = shifted(e, Op::Shl, ones, shift);
            let others = e.with_constant(Op::Xor, hole, u64::MAX);
            let [rest, piece] = [e.binary(Op::And, old, others), shifted(e, Op::Shl, word, shift)];
            word = e.binary(Op::Or, rest, piece);
        }
        e.emit(on_word(Op::Store), &[word, pointer]);
    }
    Some("element-access")
}

fn mask(bytes: u64) -> u64 {
    (1 << (8 * bytes)) - 1
}

fn shifted(e: &mut Editor, op: Op, x: Value, count: Value) -> Value {
    match e.f.bits(count) {
        Some(count) => e.with_constant(op, x, count),
        None => e.binary(op, x, count),
    }
}

/// The word that holds the byte `skip` further on, and how many bits into it that is.
fn find_word(e: &mut Editor, place: &Place, skip: u64) -> (Value, Value) {
    if let Some(word) = place.element(e.f, skip) {
        let pointer = place.address(e, &word, in_bounds(Op::Gep));
        return (pointer, e.f.constant(Type::I32, 8 * word.within));
    }
    let offset = sum(e, place.offset + skip as i64, &mut place.steps.iter().copied());
    let mut pointer = place.root;
    if place.ty != Type::I32 {
        let indices = [e.f.constant(Type::I32, 0), e.with_constant(Op::LShr, offset, 2)];
        pointer = index(e, pointer, place.ty, &indices, in_bounds(Op::Gep));
    }
    let byte = e.with_constant(Op::And, offset, 3);
    (pointer, e.with_constant(Op::Shl, byte, 3))
}

/// The value whose low and high words these are.
fn join(e: &mut Editor, words: &[Value; 2], ty: Type) -> Value {
    if ty == Type::F64 {
        return e.emit(Node::new(Op::MakeDouble, ty), words);
    }
    let bits = gather(e, words, 0, as_integer(ty));
    e.cast(Op::Bitcast, bits, ty)
}

/// A value's low and high words, with zeros past its end.
fn split(e: &mut Editor, value: Value, bytes: u64) -> [Value; 2] {
    let Node { op, ty, .. } = e.f[value];
    // Poison would spread to the rest of the word.
    let known = e.f.bits(value).or(matches!(op, Op::Poison | Op::Undef).then_some(0));
    match known {
        Some(bits) => [bits, bits >> 32].map(|bits| e.f.constant(Type::I32, bits)),
        None if ty == Type::F64 => e.words_of_double(value),
        None => {
            let bits = e.cast(Op::Bitcast, value, as_integer(ty));
            let wide = e.resize(Op::ZExt, bits, carrier(e.width(ty)));
            let low = gather(e, &[wide], 0, Type::I32);
            [low, if bytes > 4 { gather(e, &[wide], 1, Type::I32) } else { low }]
        }
    }
}
