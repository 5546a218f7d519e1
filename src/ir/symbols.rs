//! Interned names that outlive a function: globals, foreign types, attribute values.

use super::{Type, Variable, layout::Measures};
use crate::collections::{Dictionary, Interner, decimal};
use alloc::{format, string::String, vec::Vec};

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
    pub ty: Type,
    /// An array has one.
    pub members: Vec<Type>,
    /// `None` for a struct.
    pub length: Option<u64>,
    pub is_packed: bool,
}

#[derive(Default)]
pub struct Symbols {
    pub aggregates: Dictionary<Aggregate>,
    pub(super) measures: Measures,
    /// By [`Foreign::Vector`]: its element.
    pub wide_vectors: Dictionary<Type>,
    /// By symbol.
    pub(super) variables: Vec<Option<Variable>>,
    /// The globals that a pass holds in words.
    pub in_words: Vec<Symbol>,
    /// Whether a pass has made a function read one of them in order to store part of a word.
    pub reads_to_store: bool,
    /// Whether a constant turns a pointer into a number, or back. A literal or a global that is
    /// built on such a constant has an `imm` of 1.
    pub casts_pointers: bool,
    /// For a format that does not spell types as LLVM does.
    pub spell_type: Option<fn(Type) -> String>,
    names: Interner,
    /// The names again, as a string, so that reading one need not check it for UTF-8.
    text: String,
    /// By symbol: what it is, if it spells a type.
    kinds: Vec<Foreign>,
}

impl Symbols {
    pub fn intern(&mut self, name: &str) -> Symbol {
        let symbol = Symbol::new(self.names.intern(name.as_bytes()));
        if symbol.index() == self.kinds.len() {
            self.kinds.push(Foreign::Other);
            self.text.push_str(name);
        }
        symbol
    }

    /// `None` if the name is known already.
    pub fn intern_new(&mut self, name: &str) -> Option<Symbol> {
        let count = self.kinds.len();
        Some(self.intern(name)).filter(|symbol| symbol.index() == count)
    }

    pub fn name(&self, symbol: Symbol) -> &str {
        &self.text[self.names.span(symbol.index()).range()]
    }

    /// `None` once a module has more names than a [`Type`] can number.
    pub fn intern_type(&mut self, spelling: &str, what: Foreign) -> Option<Type> {
        let symbol = self.intern(spelling);
        self.kinds[symbol.index()] = what;
        Type::foreign(symbol)
    }

    /// What the element is, if it is neither an integer nor a float that we compute with.
    pub fn foreign(&self, ty: Type) -> Option<Foreign> {
        match ty.symbol() {
            Some(symbol) => Some(self.kinds[symbol.index()]),
            None if ty.element() == Type::PTR => {
                Some(Foreign::Pointer { address_space: 0, typed: false })
            }
            None => ty.is_tuple().then_some(Foreign::Other),
        }
    }

    #[inline(never)]
    pub fn is_foreign(&self, ty: Type, what: Foreign) -> bool {
        self.foreign(ty) == Some(what)
    }

    /// What a call's convergence bundle holds, which is no argument.
    pub fn is_token(&self, ty: Type) -> bool {
        self.element_name(ty) == "token"
    }

    /// The width of a foreign integer, such as i24.
    #[inline(never)]
    pub fn odd_width(&self, ty: Type) -> Option<u32> {
        let symbol = ty.symbol().filter(|it| self.kinds[it.index()] == Foreign::Int)?;
        u32::try_from(decimal(self.name(symbol).as_bytes().strip_prefix(b"i")?)?)
            .ok()
            .filter(|&it| it > 0)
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
        if let Some(spell) = self.spell_type.filter(|_| ty.symbol().is_none()) {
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
