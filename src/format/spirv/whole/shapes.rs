//! A module's types and constants, as slots.

use crate::collections::Dictionary;
use crate::format::spirv::retype::grammar::op;
use crate::format::spirv::{codes::*, module::Instruction};
use crate::ir::{Kinds, MAX_NESTING, Type};
use alloc::vec::Vec;

const TYPE_VOID: Opcode = 19;
const SPEC_CONSTANT_TRUE: Opcode = 48;
const SPEC_CONSTANT_FALSE: Opcode = 49;

#[derive(Clone, Copy)]
struct Shape<'a> {
    definition: Instruction<'a>,
    ty: Type,
    /// Zero for what memory cannot hold.
    slots: usize,
}

/// By id. It lacks the types that cannot be run, such as images.
#[derive(Default)]
pub struct Shapes<'a> {
    types: Dictionary<Shape<'a>>,
    constants: Dictionary<Instruction<'a>>,
}

impl<'a> Shapes<'a> {
    pub fn new(globals: impl Iterator<Item = Instruction<'a>>) -> Self {
        let mut shapes = Shapes::default();
        for definition in globals {
            if matches!(definition.opcode(), UNDEF | CONSTANT_TRUE..=op::SPEC_CONSTANT_COMPOSITE) {
                shapes.constants.entry(u64::from(definition.word(2)), || definition);
            } else if let Some((ty, slots)) = shapes.measure(definition) {
                shapes.types.entry(u64::from(definition.word(1)), || Shape {
                    definition,
                    ty,
                    slots,
                });
            }
        }
        shapes
    }

    fn measure(&self, it: Instruction) -> Option<(Type, usize)> {
        let number = |kinds: Kinds| Some((kinds.types().find(|ty| ty.width() == it.word(2))?, 1));
        let slots = match it.opcode() {
            TYPE_VOID => return Some((Type::VOID, 0)),
            op::TYPE_POINTER => return Some((Type::PTR, 0)),
            TYPE_BOOL => return Some((Type::I1, 1)),
            TYPE_INT => return number(Kinds::INT),
            TYPE_FLOAT if it.words.len() == 3 => return number(Kinds::FLOAT),
            TYPE_VECTOR if self.slots(it.word(2))? == 1 && (2..=4).contains(&it.word(3)) => {
                let lanes = it.word(3) as usize;
                return Some((self.ty(it.word(2))?.with_lanes(lanes), lanes));
            }
            op::TYPE_MATRIX => self.slots(it.word(2))?.checked_mul(it.word(3) as usize)?,
            TYPE_ARRAY => self.slots(it.word(2))?.checked_mul(self.number(it.word(3))? as usize)?,
            TYPE_STRUCT => self.total(it.words.get(2..)?)?,
            _ => return None,
        };
        (1..=Type::MAX_LANES).contains(&slots).then(|| (Type::I64.with_lanes(slots), slots))
    }

    #[inline(never)]
    fn get(&self, id: u32) -> Option<&Shape<'a>> {
        self.types.get(u64::from(id))
    }

    fn total(&self, members: &[u32]) -> Option<usize> {
        members.iter().try_fold(0, |sum, &it| Some(sum + self.slots(it)?))
    }

    pub fn ty(&self, id: u32) -> Option<Type> {
        Some(self.get(id)?.ty)
    }

    pub fn slots(&self, id: u32) -> Option<usize> {
        Some(self.get(id)?.slots).filter(|&it| it > 0)
    }

    /// Whether its values are vectors of slots.
    pub fn is_packed(&self, id: u32) -> bool {
        self.get(id)
            .is_some_and(|it| (op::TYPE_MATRIX..=TYPE_STRUCT).contains(&it.definition.opcode()))
    }

    pub fn pointee(&self, id: u32) -> Option<u32> {
        self.get(id).filter(|it| it.ty == Type::PTR).map(|it| it.definition.word(3))
    }

    /// A member's type, and its first slot. Only a struct needs to know which member.
    pub fn member(&self, id: u32, index: Option<u32>) -> Option<(u32, usize)> {
        let it = self.get(id)?.definition;
        match (it.opcode(), index.unwrap_or(0) as usize) {
            (TYPE_STRUCT, at) if index.is_some() => {
                Some((*it.words[2..].get(at)?, self.total(&it.words[2..][..at])?))
            }
            (TYPE_VECTOR | op::TYPE_MATRIX | TYPE_ARRAY, at) => {
                let first = self.slots(it.word(2))?.checked_mul(at)?;
                (first < self.slots(id)?).then_some((it.word(2), first))
            }
            _ => None,
        }
    }

    pub fn number(&self, id: u32) -> Option<u32> {
        let it = self.constants.get(u64::from(id))?;
        matches!(it.opcode(), CONSTANT | op::SPEC_CONSTANT).then(|| it.word(3))
    }

    /// Adds a constant's slots to `bits`, and gives its type. One to specialize has its default.
    pub fn constant(&self, id: u32, bits: &mut Vec<u64>, depth: usize) -> Option<u32> {
        let it = self.constants.get(u64::from(id))?;
        let (ty, end) = (it.word(1), bits.len() + self.slots(it.word(1))?);
        (end <= Type::MAX_LANES && depth < MAX_NESTING as usize).then_some(())?;
        match it.opcode() {
            UNDEF | CONSTANT_NULL | CONSTANT_FALSE | SPEC_CONSTANT_FALSE => bits.resize(end, 0),
            CONSTANT_TRUE | SPEC_CONSTANT_TRUE => bits.push(1),
            CONSTANT | op::SPEC_CONSTANT => bits
                .push((u64::from(it.word(3)) | u64::from(it.word(4)) << 32) & self.ty(ty)?.mask()),
            _ => {
                for &member in it.words.get(3..)? {
                    self.constant(member, bits, depth + 1)?;
                }
            }
        }
        (bits.len() == end).then_some(ty)
    }
}
