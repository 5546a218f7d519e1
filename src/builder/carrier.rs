//! The ways between a double or an i64 and its two words, which are i32: low, high.

use super::{Builder, Term};
use crate::ir::{Kinds, Node, Op, Type, Value};
use alloc::vec::Vec;

const TWO_WORDS: Type = Type::I32.with_lanes(2);

impl Builder {
    /// Whether a double's words are reached through an i64, so that a rule may compute in one too.
    pub fn has_long_integers(&self) -> bool {
        !(self.legality.avoids_i64 || self.shuns(Type::I64) || self.has(Op::SplitDouble, Type::F64))
    }

    /// The doubles whose bits are these two i32.
    pub fn join_double<'b>(&'b self, low: Term<'b>, high: Term<'b>) -> Term<'b> {
        self.join(Type::F64, low, high)
    }

    /// The same for an `element` that may be an i64.
    #[inline(never)]
    pub fn join<'b>(&'b self, element: Type, low: Term<'b>, high: Term<'b>) -> Term<'b> {
        if element == Type::F64 && self.has(Op::MakeDouble, Type::I32) {
            return self.apply(Op::MakeDouble, &[low, high]);
        }
        if !self.legality.avoids_i64 {
            return (low.zext(Type::I64) | high.zext(Type::I64) << 32).bitcast(element);
        }
        self.vector(low.ty().of(element), |lane| {
            let words = self.vector(TWO_WORDS, |index| [low, high][index].known_lane(lane));
            self.emit(Node::new(Op::Bitcast, element), &[words])
        })
    }

    /// The words of a scalar that is a constant, or that a rule has joined.
    fn known_words(&self, mut value: Value) -> Option<[Term<'_>; 2]> {
        if self.legality.split == Kinds::empty() {
            return None;
        }
        loop {
            let (node, is_new) = (self.read()[value], self.read().is_new(value));
            let operand = |index| self.read().operand(value, index);
            let words = match node.op {
                Op::Const => {
                    return Some([0, 32].map(|at| self.bits(Type::I32, node.payload() >> at)));
                }
                Op::MakeDouble if is_new => [operand(0), operand(1)],
                Op::Bitcast if is_new && self.read()[operand(0)].ty.width() == 64 => {
                    value = operand(0);
                    continue;
                }
                Op::Bitcast if is_new && self.read()[operand(0)].ty == TWO_WORDS => {
                    let [low, high, ..] = self.read().inserted_lanes(operand(0))?;
                    [low, high]
                }
                _ => return None,
            };
            return Some(words.map(|word| self.term(word)));
        }
    }
}

impl<'b> Term<'b> {
    /// The words of a double or an i64.
    #[inline(never)]
    pub fn split_double(self) -> [Term<'b>; 2] {
        let words = self.words(&[0, 1]);
        [words[0], words[1]]
    }

    /// The i32 that holds a double's sign and exponent.
    #[inline(never)]
    pub fn high_word(self) -> Term<'b> {
        self.words(&[1])[0]
    }

    fn words(self, indices: &[usize]) -> Vec<Term<'b>> {
        let (b, ty) = (self.builder, self.ty());
        let each = |word: &dyn Fn(usize) -> Term<'b>| indices.iter().map(|&at| word(at)).collect();
        if let Some(words) = b.known_words(self.value).filter(|_| !ty.is_vector()) {
            return each(&|index| words[index]);
        }
        if ty.is_float() && b.has(Op::SplitDouble, Type::F64) {
            let pair = self.apply(Op::SplitDouble);
            return each(&|index| pair.field(index as u8));
        }
        if !b.legality.avoids_i64 {
            let bits = self.to_bits();
            return each(&|index| if index == 0 { bits } else { bits >> 32 }.trunc(Type::I32));
        }
        let as_words = |lane| b.emit(Node::new(Op::Bitcast, TWO_WORDS), &[self.known_lane(lane)]);
        let lanes: Vec<Term> = (0..ty.lanes().max(1)).map(as_words).collect();
        each(&|index| b.vector(ty.of(Type::I32), |lane| lanes[lane].lane(index)))
    }

    /// As [`Term::lane`], but straight from a constant, or from a short vector that a rule made.
    #[inline(never)]
    pub fn known_lane(self, index: usize) -> Term<'b> {
        let (b, ty) = (self.builder, self.ty());
        let node = b.read()[self.value];
        let known = match node.op {
            _ if !ty.is_vector() => None,
            Op::Const => return b.bits(ty.element(), node.payload()),
            Op::Vector => Some(b.read().operand(self.value, index)),
            Op::InsertElement if ty.lanes() <= 4 && b.read().is_new(self.value) => {
                b.read().inserted_lanes(self.value).map(|lanes| lanes[index])
            }
            _ => None,
        };
        known.map_or_else(|| self.lane(index), |value| b.term(value))
    }
}
