//! The printer's lowest layer: types, literals and templates, in names that the source leaves visible.

use crate::collections::Interner;
use crate::format::source::language::{is_name, names, pieces, with_lanes};
use crate::format::source::{LanguageTable, SourceType};
use crate::ir::{Kinds, SHARED_PREFIX, Type, float};
use alloc::{format, string::String, vec::Vec};
use core::fmt::Write;

/// What carries an emulated 64-bit scalar.
pub const WORDS: Type = Type::I32.with_lanes(2);

/// An operand: something that can be named twice at no cost.
#[derive(Clone, Copy)]
pub struct Atom {
    pub ty: Type,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Parameter(u8),
    Local(u32),
    /// Its bits. A float must be finite.
    Literal(u64),
}

/// What fills a template's blanks: see [`LanguageTable`].
#[derive(Clone, Copy)]
pub struct Blanks<'a> {
    pub ty: SourceType,
    pub operands: &'a [Atom],
    pub name: Option<Kind>,
    pub built_in: &'static str,
    pub lane: usize,
}

impl<'a> Blanks<'a> {
    pub fn new(ty: impl Into<SourceType>, operands: &'a [Atom]) -> Self {
        Blanks { ty: ty.into(), operands, name: None, built_in: "", lane: 0 }
    }
}

/// The declarations that go after a source.
pub struct Appendix<'a> {
    pub language: &'static LanguageTable,
    hides: &'a dyn Fn(&str) -> bool,
    /// The 64-bit types that the device lacks.
    split: Kinds,
    /// Begins each name that is declared.
    pub prefix: String,
    pub text: String,
    /// Each pair that has a struct, and where in the text that is.
    pairs: Vec<(Type, usize)>,
    relied_on: Interner,
}

impl<'a> Appendix<'a> {
    pub fn new(
        language: &'static LanguageTable,
        prefix: &str,
        hides: &'a dyn Fn(&str) -> bool,
        split: Kinds,
    ) -> Self {
        let (text, pairs, relied_on) = Default::default();
        Appendix { language, hides, split, prefix: prefix.into(), text, pairs, relied_on }
    }

    /// Whether words stand for the type, or for its lanes.
    pub fn is_carried(&self, ty: Type) -> bool {
        self.split.contains(ty.kind())
    }

    /// Takes back what was written after this length.
    pub fn truncate(&mut self, length: usize) {
        self.text.truncate(length);
        self.pairs.retain(|&(_, start)| start < length);
    }

    /// Declares the type's struct, if it is a pair that has none yet.
    pub fn declare_pair(&mut self, ty: Type) {
        if !ty.is_tuple() || self.pairs.iter().any(|known| known.0 == ty) {
            return;
        }
        self.pairs.push((ty, self.text.len()));
        let [open, member, close] = self.language.syntax.structure;
        self.text += "\n";
        self.fill(open, Blanks::new(ty, &[]));
        for (index, field) in (0..).map_while(|it| Some((it as u8, ty.field(it)?))) {
            self.fill(
                member,
                Blanks { name: Some(Kind::Parameter(index)), ..Blanks::new(field, &[]) },
            );
        }
        self.text.extend([close, "\n"]);
    }

    /// A shared function has the name that LLVM would give it, which is made fit here.
    pub fn function_name(&mut self, name: &str) {
        match name.strip_prefix(SHARED_PREFIX) {
            Some(rest) => self.text.extend([&self.prefix, "shared_", &rest.replace('.', "_")]),
            None => self.text += name,
        }
    }

    pub fn relied_on(&self) -> impl Iterator<Item = &str> {
        (0..self.relied_on.len()).filter_map(|it| str::from_utf8(self.relied_on.get(it)).ok())
    }

    pub fn is_visible(&self, template: &str) -> bool {
        !names(template).any(self.hides)
    }

    /// Writes a name that the language predeclares.
    pub fn name(&mut self, name: &str) {
        self.relied_on.intern(name.as_bytes());
        self.text += name;
    }

    /// The first of its spellings that is visible, or else the first.
    pub fn ty(&mut self, ty: SourceType) {
        if let [Some(first), Some(second)] = [ty.ty.field(0), ty.ty.field(1)] {
            let [first, second] = [first, second].map(|field| self.language.tag(field.into()));
            return self.text.extend([&self.prefix, "pair", &first, &second]);
        }
        if self.is_carried(ty.ty) {
            let template =
                if ty.ty.is_vector() { self.language.syntax.carried_vector } else { "W" };
            return self.fill(&with_lanes(template, ty.ty), Blanks::new(ty, &[]));
        }
        let Some(scalar) = self.language.scalar(ty) else { return };
        if !ty.ty.is_vector() {
            return self.name(scalar.name);
        }
        let mut spellings = scalar.vectors.iter().map(|it| with_lanes(it, ty.ty));
        let visible = spellings.find(|it| self.is_visible(it));
        self.fill(&visible.unwrap_or(with_lanes(scalar.vectors[0], ty.ty)), Blanks::new(ty, &[]));
    }

    pub fn expression(&mut self, template: &str, blanks: Blanks) {
        let is_by_lane = blanks.ty.ty.is_vector() && pieces(template).any(|piece| piece == "L");
        if !is_by_lane {
            return self.fill(template, blanks);
        }
        self.ty(blanks.ty);
        for lane in 0..blanks.ty.ty.lanes() {
            self.text += if lane == 0 { "(" } else { ", " };
            self.fill(template, Blanks { lane, ..blanks });
        }
        self.text += ")";
    }

    pub fn fill(&mut self, template: &str, blanks: Blanks) {
        let (Blanks { operands, .. }, ty) = (blanks, blanks.ty.ty);
        let integers = |ty: Type, is_signed| {
            let element = if ty.width() == 64 { Type::I64 } else { Type::I32 };
            SourceType { ty: ty.of(element), is_signed }
        };
        for piece in pieces(template) {
            match *piece.as_bytes() {
                [letter @ b'A'..=b'C'] => self.atom(operands[usize::from(letter - b'A')]),
                [letter @ (b'X' | b'Y')] => {
                    let operand = operands[usize::from(letter - b'X')];
                    self.fill("T(A)", Blanks::new(integers(operand.ty, true), &[operand]));
                }
                [letter @ (b'L' | b'M')] => {
                    self.lane(operands[usize::from(letter - b'L')], blanks.lane);
                }
                [b'T'] => self.ty(blanks.ty),
                [b'Q'] => {
                    let is_number = !ty.is_tuple() && ty.element() != Type::I1;
                    self.text += if is_number { self.language.syntax.precision } else { "" };
                    self.ty(blanks.ty);
                }
                [letter @ (b'S' | b'U')] => self.ty(integers(ty, letter == b'S')),
                [b'K'] => self.ty(ty.of(Type::I32).into()),
                [b'W'] => self.ty(WORDS.into()),
                [b'H'] => self.ty(Type::F16.with_lanes(2).into()),
                [b'F'] if is_name(blanks.built_in) => self.name(blanks.built_in),
                [b'F'] => self.text += blanks.built_in,
                [b'N'] => blanks.name.into_iter().for_each(|kind| self.atom(Atom { ty, kind })),
                _ if is_name(piece) => self.name(piece),
                _ => self.text += piece,
            }
        }
    }

    /// A scalar is each of its own lanes.
    pub fn lane(&mut self, atom: Atom, lane: usize) {
        self.atom(atom);
        if atom.ty.is_vector() {
            self.text += "[";
            self.number(lane as u64);
            self.text += "]";
        }
    }

    pub fn list(&mut self, atoms: &[Atom]) {
        self.text += "(";
        for (index, &atom) in atoms.iter().enumerate() {
            self.text += if index == 0 { "" } else { ", " };
            self.atom(atom);
        }
        self.text += ")";
    }

    pub fn atom(&mut self, Atom { ty, kind }: Atom) {
        if !matches!(kind, Kind::Literal(_)) {
            self.text += self.language.syntax.local_prefix;
        }
        match kind {
            Kind::Parameter(index) => self.text.push(char::from(b'a' + index)),
            Kind::Local(number) => {
                self.text += "v";
                self.number(number.into());
            }
            Kind::Literal(bits) if self.is_carried(ty) => {
                let word =
                    |bits: u64| Atom { ty: Type::I32, kind: Kind::Literal(bits & 0xFFFF_FFFF) };
                self.ty(ty.into());
                match ty.lanes() {
                    0 => self.list(&[word(bits), word(bits >> 32)]),
                    lanes => self.list(&[Atom { ty: ty.element(), kind }; 4][..lanes]),
                }
            }
            Kind::Literal(bits) if ty.is_vector() => {
                match self.language.syntax.splat.map(|it| with_lanes(it, ty)) {
                    Some(splat) if self.is_visible(&splat) => self.name(&splat),
                    _ => self.ty(ty.into()),
                }
                self.list(&[Atom { ty: ty.element(), kind: Kind::Literal(bits) }]);
            }
            Kind::Literal(bits) => self.literal(ty, bits),
        }
    }

    fn number(&mut self, number: u64) {
        if number >= 10 {
            self.number(number / 10);
        }
        self.text.push(char::from(b'0' + (number % 10) as u8));
    }

    fn literal(&mut self, ty: Type, bits: u64) {
        match ty {
            Type::I1 => self.text += if bits == 0 { "false" } else { "true" },
            Type::F32 => self.text += &float_literal(f32::from_bits(bits as u32)),
            // A half's is in full, since a compiler may round it toward zero.
            _ if ty.is_float() => _ = write!(self.text, "{:?}", float::from_bits(bits, ty)),
            _ if bits > 0xFFFF => _ = write!(self.text, "{bits:#x}"),
            _ => self.number(bits),
        }
        self.text += self.language.scalar(ty.into()).map_or("", |scalar| scalar.suffix);
    }
}

/// A compiler reads it as a double first, and refuses one above the largest float.
fn float_literal(number: f32) -> String {
    let short = format!("{number:?}");
    let is_safe = |read: f64| read as f32 == number && read.abs() <= f32::MAX.into();
    if float::parse(&short).is_some_and(is_safe) {
        short
    } else {
        format!("{:?}", f64::from(number))
    }
}
