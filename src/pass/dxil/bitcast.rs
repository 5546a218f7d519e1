//! Bitcasts that change the number of lanes, as shifts; and exchanges of floats, as integers.

use crate::ir::{Node, Op, Type, Value};
use crate::pass::edit::{Editor, carrier};
use alloc::vec::Vec;

pub fn regroup(e: &mut Editor) -> Option<&'static str> {
    let source = *e.f.operands(e.at).first().filter(|_| e.f[e.at].op == Op::Bitcast)?;
    let (from, to) = (e.f[source].ty, e.f[e.at].ty);
    let [from_width, to_width] = [from, to].map(|ty| e.width(ty));
    let fits =
        |ty: Type, width: u32| (1..=64).contains(&width) && (ty.width() > 0 || !ty.is_vector());
    let is_llvms = (from, to) == (Type::I64, Type::I32.with_lanes(2));
    if from.lanes() == to.lanes()
        || !fits(from, from_width)
        || !fits(to, to_width)
        || e.as_llvm && !is_llvms
    {
        return None;
    }
    if from_width * from.lanes().max(1) as u32 != to_width * to.lanes().max(1) as u32 {
        return None;
    }
    // A double is two words, since a device that has doubles may lack i64.
    let in_words = |ty: Type, other: u32| ty.element() == Type::F64 && other <= 32;
    let mut pieces = Vec::new();
    for index in 0..from.lanes().max(1) {
        let lane = if from.is_vector() {
            let index = e.f.constant(Type::I32, index as u64);
            e.emit(Node::new(Op::ExtractElement, from.element()), &[source, index])
        } else {
            source
        };
        if in_words(from, to_width) {
            pieces.extend(e.words_of_double(lane));
        } else {
            pieces.push(e.cast(Op::Bitcast, lane, as_integer(from)));
        }
    }
    let mut result = e.f.poison(to);
    for index in 0..to.lanes().max(1) as u32 {
        let lane = if in_words(to, from_width) {
            let words = [0, 1].map(|half| gather(e, &pieces, 2 * index + half, Type::I32));
            e.emit(Node::new(Op::MakeDouble, Type::F64), &words)
        } else {
            let bits = gather(e, &pieces, index, as_integer(to));
            e.cast(Op::Bitcast, bits, to.element())
        };
        let index = e.f.constant(Type::I32, index.into());
        result = if to.is_vector() {
            e.emit(Node::new(Op::InsertElement, to), &[result, lane, index])
        } else {
            lane
        };
    }
    e.f.replace(e.at, result);
    Some("regroup")
}

/// The integer as wide as a lane of `ty`.
pub fn as_integer(ty: Type) -> Type {
    if ty.is_float() { ty.as_int() } else { ty }.element()
}

/// The `index`th integer of type `ty` in the pieces' bits. The first piece is least significant.
pub fn gather(e: &mut Editor, pieces: &[Value], index: u32, ty: Type) -> Value {
    let (size, width) = (e.width(e.f[pieces[0]].ty), e.width(ty));
    let (start, wide) = (index * width, carrier(size.max(width)));
    let mut bits = Value::NONE;
    for offset in (0..width).step_by(size as usize) {
        let piece = e.resize(Op::ZExt, pieces[((start + offset) / size) as usize], wide);
        let piece = e.with_constant(Op::LShr, piece, (start % size).into());
        let piece = e.with_constant(Op::Shl, piece, offset.into());
        bits = if offset == 0 { piece } else { e.binary(Op::Or, bits, piece) };
    }
    e.resize(Op::ZExt, bits, ty)
}

pub fn exchange_as_integer(e: &mut Editor) -> Option<&'static str> {
    let node = e.f[e.at];
    let &[pointer, value] = e.f.operands(e.at) else { return None };
    let ty = e.f[value].ty;
    if (node.op, node.imm) != (Op::Atomic, 1)
        || !matches!(ty, Type::F32 | Type::F64)
        || !e.is_opaque(pointer)
    {
        return None;
    }
    let bits = e.cast(Op::Bitcast, value, ty.as_int());
    let old = e.emit(node.with_type(ty.as_int()), &[pointer, bits]);
    e.replace(Node::new(Op::Bitcast, ty), &[old]);
    Some("integer-exchange")
}
