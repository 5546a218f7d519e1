//! Sizes and offsets in memory, by the module's data layout. Each aggregate is measured once.

use super::{Aggregate, Foreign, Kinds, Symbols, Type};
use crate::collections::{Dictionary, decimal};
use alloc::vec::Vec;

/// How deep a reader lets types and constants nest. Deeper, a named type contains itself.
pub const MAX_NESTING: u32 = 256;

#[derive(Clone, Copy)]
pub struct Shape {
    /// The distance between two of the type in an array.
    pub size: u64,
    pub alignment: u64,
    /// What the scalars within it are.
    pub kinds: Kinds,
    /// How many aggregates enclose the deepest of them.
    pub depth: u32,
}

/// What [`Symbols`] keeps for a [`Layout`].
#[derive(Default)]
pub(super) struct Measures {
    /// By a letter and a size in the data layout: the first number after them, as bytes.
    stated: Dictionary<u64>,
    aligns_vectors_as_lanes: bool,
    /// By aggregate: its shape and its members' offsets, if all that it holds has a size.
    aggregates: Dictionary<Option<(Shape, Vec<u64>)>>,
    unmeasured: Vec<Type>,
}

impl Symbols {
    /// In LLVM's notation.
    pub fn set_data_layout(&mut self, text: &str) {
        self.measures.stated.clear();
        self.measures.aligns_vectors_as_lanes = text.split('-').any(|it| it == "ve");
        for specification in text.split('-') {
            let Some((&letter, rest)) = specification.as_bytes().split_first() else { continue };
            let mut numbers = rest.split(|&it| it == b':').map(decimal);
            if let (Some(size), Some(Some(bits))) = (numbers.next(), numbers.next()) {
                self.measures.stated.entry((letter.into(), size.unwrap_or(0)), || bits / 8);
            }
        }
    }

    /// It has no size until [`Symbols::lay_out`], since its members may be defined later.
    pub fn add_aggregate(&mut self, aggregate: Aggregate) {
        if self.aggregates.get(aggregate.ty).is_none() {
            self.measures.unmeasured.push(aggregate.ty);
            self.aggregates.entry(aggregate.ty, || aggregate);
        }
    }

    /// Measures the aggregates that were added since the last call.
    pub fn lay_out(&mut self) {
        for ty in core::mem::take(&mut self.measures.unmeasured) {
            self.measure(ty, 0);
        }
    }

    fn measure(&mut self, ty: Type, depth: u32) -> Option<Shape> {
        let is_due = depth < MAX_NESTING && self.measures.aggregates.get(ty).is_none();
        if let Some(aggregate) = self.aggregates.get(ty).filter(|_| is_due).cloned() {
            let packed = self.pack(&aggregate, depth + 1);
            self.measures.aggregates.entry(ty, || packed);
        }
        Layout::new(self).shape(ty)
    }

    fn pack(&mut self, aggregate: &Aggregate, depth: u32) -> Option<(Shape, Vec<u64>)> {
        let mut whole = Shape { size: 0, alignment: 1, kinds: Kinds::empty(), depth: 1 };
        let mut offsets = Vec::new();
        for &member in &aggregate.members {
            let member = self.measure(member, depth).filter(|it| it.depth < MAX_NESTING)?;
            let alignment = if aggregate.is_packed { 1 } else { member.alignment };
            let offset = whole.size.checked_next_multiple_of(alignment)?;
            offsets.push(offset);
            whole = Shape {
                size: offset.checked_add(member.size)?,
                alignment: whole.alignment.max(alignment),
                kinds: whole.kinds | member.kinds,
                depth: whole.depth.max(member.depth + 1),
            };
        }
        let size = whole.size.checked_mul(aggregate.length.unwrap_or(1))?;
        Some((Shape { size: size.checked_next_multiple_of(whole.alignment)?, ..whole }, offsets))
    }
}

#[derive(Clone, Copy)]
pub struct Layout<'a> {
    symbols: &'a Symbols,
}

impl<'a> Layout<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Layout { symbols }
    }

    fn stated(self, letter: u8, size: u64) -> Option<u64> {
        self.symbols.measures.stated.get((letter.into(), size)).copied()
    }

    /// The bytes that one lane takes.
    pub fn lane_size(self, ty: Type) -> Option<u64> {
        let pointer = |space: u32| Some(self.stated(b'p', space.into()).unwrap_or(8).min(8));
        match self.symbols.foreign(ty) {
            Some(Foreign::Pointer { address_space, .. }) => pointer(address_space),
            // The lanes of a vector of i1 are single bits.
            None if ty.width() >= 8 || ty == Type::I1 => Some(u64::from(ty.width()).div_ceil(8)),
            // LLVM lays out a DirectX resource's handle as a pointer.
            _ => match self.symbols.element_name(ty).strip_prefix("target(\"dx.")? {
                name if name.starts_with("Padding") => None,
                _ => pointer(0),
            },
        }
    }

    pub fn size(self, ty: Type) -> Option<u64> {
        Some(self.shape(ty)?.size)
    }

    #[inline(never)]
    pub fn shape(self, ty: Type) -> Option<Shape> {
        let may_be_aggregate = ty.width() == 0;
        if may_be_aggregate && let Some(known) = self.symbols.measures.aggregates.get(ty) {
            return Some(known.as_ref()?.0);
        }
        let lane = self.lane_size(ty)?;
        let size = lane * ty.lanes().max(1) as u64;
        let alignment = match ty {
            _ if ty.is_vector() && self.symbols.measures.aligns_vectors_as_lanes => lane,
            _ if ty.is_vector() => self.stated(b'v', 8 * size).unwrap_or(size.next_power_of_two()),
            _ if ty.is_float() => self.stated(b'f', 8 * size).unwrap_or(size),
            _ if ty.is_int() => self.stated(b'i', ty.width().into()).unwrap_or(size.min(4)),
            _ => size,
        }
        .max(1);
        let size = size.checked_next_multiple_of(alignment)?;
        Some(Shape { size, alignment, kinds: ty.kind(), depth: 0 })
    }

    fn offsets(self, fields: &Aggregate) -> Option<&'a [u64]> {
        Some(&self.symbols.measures.aggregates.get(fields.ty)?.as_ref()?.1)
    }

    /// A member's offset and type.
    pub fn member(self, fields: &Aggregate, index: usize) -> Option<(u64, Type)> {
        Some((*self.offsets(fields)?.get(index)?, fields.members[index]))
    }

    /// The index of the last member that begins by `offset`.
    pub fn member_at(self, fields: &Aggregate, offset: u64) -> Option<usize> {
        self.offsets(fields)?.partition_point(|&start| start <= offset).checked_sub(1)
    }
}
