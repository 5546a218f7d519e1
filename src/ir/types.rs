//! Types, packed into a word so that arithmetic never consults a table.

use super::Symbol;
use crate::collections::Key;

/// An element and a lane count. An element that we do not compute with is *foreign*: it is
/// known by its spelling, in [`Symbols`](super::Symbols).
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Type(u32);

const LANE_SHIFT: u32 = 21;
/// A pair of each two of the eight integers and floats.
const FIRST_PAIR: u32 = 13;
const FIRST_FOREIGN: u32 = FIRST_PAIR + 64;

const NAMES: [&str; FIRST_PAIR as usize] = [
    "i1",
    "i8",
    "i16",
    "i32",
    "i64",
    "half",
    "float",
    "double",
    "ptr",
    "{ i32, i32, i32, i32 }",
    "void",
    "label",
    "unknown",
];

impl Type {
    pub const I1: Type = Type(0);
    pub const I8: Type = Type(1);
    pub const I16: Type = Type(2);
    pub const I32: Type = Type(3);
    pub const I64: Type = Type(4);
    pub const F16: Type = Type(5);
    pub const F32: Type = Type(6);
    pub const F64: Type = Type(7);
    pub const PTR: Type = Type(8);
    /// The four words of a wave's ballot.
    pub const QUAD: Type = Type(9);
    /// The two words of a double.
    pub const PAIR: Type = Type(FIRST_PAIR + 8 * Type::I32.0 + Type::I32.0);
    pub const VOID: Type = Type(10);
    pub const LABEL: Type = Type(11);
    /// The result of a carried instruction, until a use states its type.
    pub const UNKNOWN: Type = Type(12);

    /// By code, how LLVM spells each type that needs no symbol.
    pub const KEYWORDS: &[&str] = NAMES.split_at(Type::UNKNOWN.0 as usize).0;

    /// DXIL's own limit. A wider vector is a foreign type.
    pub const MAX_LANES: usize = 1024;

    /// A different number for each type, below 2^32.
    pub fn code(self) -> u64 {
        self.0.into()
    }

    pub fn builtin(code: u8) -> Type {
        Type(code.into())
    }

    pub fn foreign(symbol: Symbol) -> Option<Type> {
        let element = symbol.index() as u32 + FIRST_FOREIGN;
        (element < 1 << LANE_SHIFT).then_some(Type(element))
    }

    /// The result of an operation that gives two values, if both are integers or floats. With
    /// lanes, it is a pair of vectors.
    pub fn pair(self, second: Type) -> Option<Type> {
        let pair = Type(FIRST_PAIR + 8 * self.element().0 + second.element().0);
        (self.width() > 0 && second.width() > 0).then(|| self.of(pair))
    }

    /// A field of a pair or a quad.
    pub fn field(self, index: usize) -> Option<Type> {
        let field = match (self.element().0, index) {
            (FIRST_PAIR..FIRST_FOREIGN, 0) => Type((self.element().0 - FIRST_PAIR) / 8),
            (FIRST_PAIR..FIRST_FOREIGN, 1) => Type((self.element().0 - FIRST_PAIR) % 8),
            (_, 0..4) if self == Type::QUAD => Type::I32,
            _ => return None,
        };
        Some(self.of(field))
    }

    pub fn is_tuple(self) -> bool {
        self == Type::QUAD || (FIRST_PAIR..FIRST_FOREIGN).contains(&self.element().0)
    }

    pub fn symbol(self) -> Option<Symbol> {
        let index = self.element().0.checked_sub(FIRST_FOREIGN)?;
        Some(Symbol::new(index as usize))
    }

    /// The element's name, unless it is foreign or a pair.
    pub fn builtin_name(self) -> Option<&'static str> {
        NAMES.get(self.element().0 as usize).copied()
    }

    /// Zero for a scalar.
    pub fn lanes(self) -> usize {
        (self.0 >> LANE_SHIFT) as usize
    }

    pub fn is_vector(self) -> bool {
        self.lanes() != 0
    }

    pub const fn element(self) -> Type {
        Type(self.0 & ((1 << LANE_SHIFT) - 1))
    }

    pub const fn with_lanes(self, lanes: usize) -> Type {
        debug_assert!(lanes <= Self::MAX_LANES);
        Type(self.element().0 | (lanes as u32) << LANE_SHIFT)
    }

    /// As many lanes as `self` has, of another element.
    pub fn of(self, element: Type) -> Type {
        element.with_lanes(self.lanes())
    }

    /// The column of a target's table that this type falls in.
    pub fn kind_index(self) -> usize {
        (self.element().0 as usize).min(Kinds::COUNT - 1)
    }

    pub fn kind(self) -> Kinds {
        Kinds::from_bits_retain(1 << self.kind_index())
    }

    pub fn is_int(self) -> bool {
        Kinds::INT.contains(self.kind())
    }

    pub fn is_float(self) -> bool {
        Kinds::FLOAT.contains(self.kind())
    }

    /// Bits in an integer or float element; zero for any other.
    pub fn width(self) -> u32 {
        static WIDTHS: [u8; Kinds::COUNT] = [1, 8, 16, 32, 64, 16, 32, 64, 0];
        WIDTHS[self.kind_index()].into()
    }

    /// Every bit of an integer or float element.
    pub fn mask(self) -> u64 {
        u64::MAX.unbounded_shr(64 - self.width())
    }

    /// The integer type of the same shape as this float type.
    pub fn as_int(self) -> Type {
        self.of(match self.element() {
            Type::F16 => Type::I16,
            Type::F32 => Type::I32,
            _ => Type::I64,
        })
    }

    /// The element as options and intrinsic names write it.
    pub fn suffix(self) -> Option<&'static str> {
        ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"].get(self.kind_index()).copied()
    }
}

impl Key for Type {
    fn bytes(self) -> impl AsRef<[u8]> {
        self.0.to_le_bytes()
    }
}

bitflags::bitflags! {
    /// A set of element types.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Kinds: u16 {
        const I1 = 1;
        const I8 = 1 << 1;
        const I16 = 1 << 2;
        const I32 = 1 << 3;
        const I64 = 1 << 4;
        const F16 = 1 << 5;
        const F32 = 1 << 6;
        const F64 = 1 << 7;
        /// bfloat, fp128, i24, pointers and the rest.
        const OTHER = 1 << 8;

        const INT = 0b1_1111;
        const FLOAT = 0b1110_0000;
        const F16_F32 = 0b0110_0000;
        const F32_F64 = 0b1100_0000;
        const I32_I64 = 0b1_1000;
        const I16_TO_F64 = 0b1111_1100;
        const I16_TO_I64 = 0b1_1100;
        const ANY = 0b1_1111_1111;
    }
}

impl Kinds {
    pub const COUNT: usize = 9;

    /// The set's integer and float types.
    pub fn types(self) -> impl Iterator<Item = Type> {
        (0..Self::COUNT as u32 - 1).map(Type).filter(move |ty| self.contains(ty.kind()))
    }
}
