//! Interned names that outlive a function: globals, foreign types, attribute values.

use super::{Map, Type};
use alloc::{format, string::String, vec::Vec};
use core::{hash::BuildHasher, ops::Range};
use foldhash::fast::FixedState;
use hashbrown::HashTable;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub struct Symbol(u32);

impl Symbol {
    pub(super) fn new(index: usize) -> Symbol {
        Symbol(index as u32)
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The little that is known of a foreign type.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Foreign {
    Int,
    Float,
    Pointer {
        address_space: u32,
        typed: bool,
    },
    /// Scalable, or wider than [`Type::MAX_LANES`].
    Vector,
    Other,
}

/// A struct or an array.
#[derive(Clone)]
pub struct Aggregate {
    /// An array has one.
    pub members: Vec<Type>,
    /// `None` for a struct.
    pub length: Option<u64>,
    pub is_packed: bool,
}

#[derive(Default)]
pub struct Symbols {
    /// In LLVM's notation. With the aggregates, it lays out memory.
    pub data_layout: String,
    pub aggregates: Map<Type, Aggregate>,
    /// By symbol: what each global variable holds.
    pub variables: Vec<Option<Type>>,
    /// For a format that does not spell types as LLVM does.
    pub spell_type: Option<fn(Type) -> String>,
    text: String,
    entries: Vec<(Range<usize>, Foreign)>,
    table: HashTable<Symbol>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        let Symbols { text, entries, table, .. } = self;
        let hash = |name: &[u8]| FixedState::default().hash_one(name);
        let name_of = |symbol: &Symbol| &text.as_bytes()[entries[symbol.index()].0.clone()];
        let key = hash(name.as_bytes());
        if let Some(&known) = table.find(key, |symbol| name_of(symbol) == name.as_bytes()) {
            return known;
        }
        let symbol = Symbol::new(entries.len());
        table.insert_unique(key, symbol, |symbol| hash(name_of(symbol)));
        entries.push((text.len()..text.len() + name.len(), Foreign::Other));
        text.push_str(name);
        symbol
    }

    /// `None` if the name is known already.
    pub fn intern_new(&mut self, name: &str) -> Option<Symbol> {
        let count = self.entries.len();
        Some(self.intern(name)).filter(|symbol| symbol.index() == count)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.text[self.entries[symbol.index()].0.clone()]
    }

    /// `None` once a module has more names than a [`Type`] can number.
    pub fn intern_type(&mut self, spelling: &str, what: Foreign) -> Option<Type> {
        let symbol = self.intern(spelling);
        self.entries[symbol.index()].1 = what;
        Type::foreign(symbol)
    }

    /// What the element is, if it is neither an integer nor a float that we compute with.
    pub fn foreign(&self, ty: Type) -> Option<Foreign> {
        match ty.symbol() {
            Some(symbol) => Some(self.entries[symbol.index()].1),
            None if ty.element() == Type::PTR => {
                Some(Foreign::Pointer { address_space: 0, typed: false })
            }
            None => ty.is_tuple().then_some(Foreign::Other),
        }
    }

    pub fn variable_type(&self, global: Symbol) -> Option<Type> {
        *self.variables.get(global.index())?
    }

    /// The width of a foreign integer, such as i24.
    #[inline]
    pub fn odd_width(&self, ty: Type) -> Option<u32> {
        let symbol = ty.symbol().filter(|it| self.entries[it.index()].1 == Foreign::Int)?;
        self.name(symbol).strip_prefix('i')?.parse().ok().filter(|&width| width > 0)
    }

    pub fn element_name(&self, ty: Type) -> &str {
        match ty.symbol() {
            Some(symbol) => self.name(symbol),
            None => ty.builtin_name().unwrap_or_default(),
        }
    }

    /// The type as the suffix of an intrinsic's name: `.v4f32`.
    pub fn mangle(&self, ty: Type) -> String {
        let element = ty.suffix().unwrap_or(match self.element_name(ty) {
            "bfloat" => "bf16",
            "x86_fp80" => "f80",
            "fp128" => "f128",
            "ppc_fp128" => "ppcf128",
            integer => integer,
        });
        match ty.lanes() {
            0 => format!(".{element}"),
            lanes => format!(".v{lanes}{element}"),
        }
    }

    /// The type as messages and rewrites show it.
    pub fn type_name(&self, ty: Type) -> String {
        if let Some(spell) = self.spell_type {
            return spell(ty);
        }
        if let [Some(first), Some(second), None] = [0, 1, 2].map(|index| ty.field(index)) {
            return format!("{{ {}, {} }}", self.type_name(first), self.type_name(second));
        }
        match ty.lanes() {
            0 => self.element_name(ty).into(),
            lanes => format!("<{lanes} x {}>", self.element_name(ty)),
        }
    }
}
