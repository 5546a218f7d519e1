//! Sizes and offsets in memory, by the module's data layout.

use super::{Aggregate, Foreign, Symbols, Type};
use crate::collections::{Dictionary, decimal};

/// As deep as a reader lets types nest. Deeper, a named type contains itself.
const MAX_DEPTH: u32 = 256;

pub struct Layout<'a> {
    symbols: &'a Symbols,
    known: Dictionary<(u64, u64)>,
}

impl<'a> Layout<'a> {
    pub fn new(symbols: &'a Symbols) -> Self {
        Layout { symbols, known: Dictionary::default() }
    }

    /// The first number after `name:` in the data layout, as bytes.
    fn stated(&self, letter: char, size: Option<u64>) -> Option<u64> {
        self.symbols.data_layout.split('-').find_map(|specification| {
            let mut fields = specification.strip_prefix(letter)?.split(':');
            let applies = decimal(fields.next()?.as_bytes()).filter(|&it| it != 0) == size;
            Some(decimal(fields.next()?.as_bytes()).filter(|_| applies)? / 8)
        })
    }

    /// The bytes that one lane takes.
    pub fn lane_size(&self, ty: Type) -> Option<u64> {
        match self.symbols.foreign(ty) {
            Some(Foreign::Pointer { address_space, .. }) => {
                let space = Some(u64::from(address_space)).filter(|&it| it != 0);
                Some(self.stated('p', space).unwrap_or(8).min(8))
            }
            // The lanes of a vector of i1 are single bits.
            None if ty.width() >= 8 || ty == Type::I1 => Some(u64::from(ty.width()).div_ceil(8)),
            _ => None,
        }
    }

    /// The distance between two of this type in an array.
    pub fn size(&mut self, ty: Type) -> Option<u64> {
        Some(self.measure(ty, 0)?.0)
    }

    /// A member's offset and type.
    pub fn member(&mut self, aggregate: &Aggregate, index: usize) -> Option<(u64, Type)> {
        let (end, _) = self.pack(aggregate, index + 1, 0)?;
        let ty = *aggregate.members.get(index)?;
        Some((end - self.size(ty)?, ty))
    }

    /// The last member that begins by `offset`: its index, and its offset and type.
    pub fn member_at(&mut self, aggregate: &Aggregate, offset: u64) -> Option<(u64, (u64, Type))> {
        let (mut found, mut end) = (None, 0u64);
        for (index, &member) in (0..).zip(&aggregate.members) {
            let (size, alignment) = self.measure(member, 0)?;
            let start =
                end.checked_next_multiple_of(if aggregate.is_packed { 1 } else { alignment })?;
            if start > offset {
                break;
            }
            (found, end) = (Some((index, (start, member))), start.checked_add(size)?);
        }
        found
    }

    /// Size and alignment.
    fn measure(&mut self, ty: Type, depth: u32) -> Option<(u64, u64)> {
        if let Some(&known) = self.known.get(ty) {
            return Some(known);
        }
        let (size, alignment) = match self.symbols.aggregates.get(ty).filter(|_| depth < MAX_DEPTH)
        {
            Some(aggregate) => {
                let (size, alignment) = self.pack(aggregate, usize::MAX, depth + 1)?;
                (size.checked_mul(aggregate.length.unwrap_or(1))?, alignment)
            }
            None => {
                let lane = self.lane_size(ty)?;
                let size = lane * ty.lanes().max(1) as u64;
                let alignment = self.alignment(ty, lane, size).max(1);
                // Quicker to work out than to remember.
                return Some((size.checked_next_multiple_of(alignment)?, alignment));
            }
        };
        let measured = (size.checked_next_multiple_of(alignment)?, alignment);
        Some(*self.known.entry(ty, || measured))
    }

    fn alignment(&self, ty: Type, lane: u64, size: u64) -> u64 {
        let has = |flag: &str| self.symbols.data_layout.split('-').any(|it| it == flag);
        match ty {
            _ if ty.is_vector() && has("ve") => lane,
            _ if ty.is_vector() => {
                self.stated('v', Some(8 * size)).unwrap_or(size.next_power_of_two())
            }
            _ if ty.is_float() => self.stated('f', Some(8 * size)).unwrap_or(size),
            _ if ty.is_int() => self.stated('i', Some(ty.width().into())).unwrap_or(size.min(4)),
            _ => size,
        }
    }

    /// Where the first `count` members end, and their alignment.
    fn pack(&mut self, aggregate: &Aggregate, count: usize, depth: u32) -> Option<(u64, u64)> {
        aggregate.members.iter().take(count).try_fold((0u64, 1), |(end, widest), &member| {
            let (size, alignment) = self.measure(member, depth)?;
            let alignment = if aggregate.is_packed { 1 } else { alignment };
            Some((
                end.checked_next_multiple_of(alignment)?.checked_add(size)?,
                alignment.max(widest),
            ))
        })
    }
}
