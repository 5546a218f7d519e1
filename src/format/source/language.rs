//! The table that tells the printer how a source language spells things.
//!
//! In its templates a capital letter that stands alone is a blank:
//!
//! | Blank | Filled with |
//! | --- | --- |
//! | `A`, `B`, `C` | The operands |
//! | `X`, `Y` | The first two, as signed integers |
//! | `L`, `M` | One lane of the first two. The template is repeated for each lane of the result |
//! | `T` | The result's type |
//! | `Q` | The same, as a declaration has it |
//! | `S`, `U` | The signed and the unsigned integers of its size and shape |
//! | `K` | The unsigned 32-bit integers of its shape |
//! | `W` | The two words that carry an emulated 64-bit scalar, the low one first |
//! | `H` | The vector of two halves |
//! | `F` | The operation's built-in or operator, from the operation table |
//! | `N` | The name that is declared |

use super::SourceType;
use crate::ir::{Kinds, Language, Op, Predicate, Type};
use crate::target::{Legality, Support, TypeAction};
use alloc::string::String;

pub struct LanguageTable {
    pub name: &'static str,
    /// Its column of the operation table.
    pub names: Language,
    pub scalars: &'static [Scalar],
    /// [`LanguageTable::type_name`], for the IR's messages.
    pub spell_type: fn(Type) -> String,
    /// The same, where integers are signed.
    pub spell_signed_type: fn(Type) -> String,
    /// The first that fits an instruction is taken. With none, it is a call to its built-in.
    pub spellings: &'static [Spelling],
    /// In the order of [`Predicate`].
    pub comparisons: [&'static str; Predicate::NAMES.len()],
    /// Where the language promises more or less than the target's table says.
    pub rows: &'static [(Support, Kinds, &'static [Op])],
    /// Whether functions of different types may share a name.
    pub has_overloads: bool,
    /// Whether it has integers of 32 bits, and can make them of a float's bits.
    pub has_bits: bool,
    pub syntax: Syntax,
}

pub struct Scalar {
    pub ty: SourceType,
    pub name: &'static str,
    /// What ends a literal.
    pub suffix: &'static str,
    /// Names for its vectors, best first, with `#` for the number of lanes.
    pub vectors: &'static [&'static str],
}

pub struct Spelling {
    pub template: &'static str,
    pub ops: &'static [Op],
    /// The first operand's elements.
    pub from: Kinds,
    /// The result's.
    pub to: Kinds,
}

pub struct Syntax {
    /// What goes before a function's parameters, and after.
    pub function: [&'static str; 2],
    pub parameter: &'static str,
    /// Goes before the type where a number is declared.
    pub precision: &'static str,
    /// Begins each name within a helper.
    pub local_prefix: &'static str,
    /// What opens a struct, each of its members, and what closes it.
    pub structure: [&'static str; 3],
    /// Goes before the value of a name that is never assigned to, and is no constant expression.
    pub binding: &'static str,
    /// Goes before the first value of a variable.
    pub variable: &'static str,
    /// A variable that has no value yet.
    pub empty_variable: &'static str,
    pub open_if: &'static str,
    pub open_loop: &'static str,
    pub break_unless: &'static str,
    pub not: &'static str,
    /// What makes a vector of one literal, where it is not hidden. It has a `#`, as vectors do.
    pub splat: Option<&'static str>,
    /// The type that carries a vector of an emulated 64-bit type. It has a `#` too.
    pub carried_vector: &'static str,
    /// From a real 64-bit integer to its two words, and back.
    pub words: [&'static str; 2],
}

impl Spelling {
    pub const fn new(template: &'static str, ops: &'static [Op]) -> Spelling {
        Spelling { template, ops, from: Kinds::ANY, to: Kinds::ANY }
    }

    pub const fn from(self, from: Kinds) -> Spelling {
        Spelling { from, ..self }
    }

    pub const fn to(self, to: Kinds) -> Spelling {
        Spelling { to, ..self }
    }
}

impl Scalar {
    pub const fn new(
        ty: Type,
        is_signed: bool,
        [name, suffix]: [&'static str; 2],
        vectors: &'static [&'static str],
    ) -> Scalar {
        Scalar { ty: SourceType { ty, is_signed }, name, suffix, vectors }
    }
}

impl LanguageTable {
    pub fn scalar(&self, SourceType { ty, is_signed }: SourceType) -> Option<&Scalar> {
        self.scalars.iter().find(|it| it.ty == SourceType { ty: ty.element(), is_signed })
    }

    pub(super) fn spelling(&self, op: Op, from: Type, to: Type) -> Option<&'static str> {
        let fits = |it: &&Spelling| {
            it.ops.contains(&op) && it.from.contains(from.kind()) && it.to.contains(to.kind())
        };
        self.spellings.iter().find(fits).map(|it| it.template)
    }

    /// As messages and rewrites show it.
    pub fn type_name(&self, ty: SourceType) -> String {
        match self.scalar(ty) {
            Some(scalar) if ty.ty.is_vector() => with_lanes(scalar.vectors[0], ty.ty),
            Some(scalar) => scalar.name.into(),
            None => ty.ty.builtin_name().unwrap_or("a pair").into(),
        }
    }

    /// The type as the end of a name: `_f32`, `_vec3i32`.
    pub fn tag(&self, ty: SourceType) -> String {
        let name = self.type_name(ty);
        "_".chars().chain(name.chars().filter(char::is_ascii_alphanumeric)).collect()
    }

    /// Keeps the rules from using what the language cannot say, or what the source's names hide.
    pub fn restrict(&self, legality: &mut Legality, hides: &dyn Fn(&str) -> bool) {
        let spelt = self.scalars.iter().fold(Kinds::empty(), |all, it| all | it.ty.ty.kind());
        legality.set_action((Kinds::I8 | Kinds::I16) - spelt, TypeAction::Promoted);
        (legality.shunned, legality.has_bits) = (Kinds::I64, self.has_bits);
        // The target lacks DirectX's intrinsics, but some are built-ins that the source may call.
        for &op in Op::ALL.iter().filter(|op| op.is_directx()) {
            legality.set(op, Kinds::ANY, Support::Carried);
        }
        for &(support, kinds, ops) in self.rows {
            ops.iter().for_each(|&op| legality.set(op, kinds, support));
        }
        let mut has_template = [false; Op::COUNT];
        for &op in self.spellings.iter().flat_map(|spelling| spelling.ops) {
            has_template[op as usize] = true;
        }
        for &op in Op::ALL.iter().filter(|op| op.is_intrinsic() && !op.is_emulation()) {
            if self.built_in(op).map_or(!has_template[op as usize], hides) {
                legality.set(op, Kinds::ANY, Support::Carried);
            }
        }
    }

    /// Or its operator.
    pub(super) fn built_in(&self, op: Op) -> Option<&'static str> {
        op.spellings(self.names).first().copied()
    }
}

/// A vector's name, with its `#` filled in.
pub(super) fn with_lanes(template: &str, ty: Type) -> String {
    let digit = char::from(b'0' + ty.lanes() as u8);
    template.chars().map(|letter| if letter == '#' { digit } else { letter }).collect()
}

/// Cuts a template into words, and the runs of marks between them.
pub(super) fn pieces(mut rest: &str) -> impl Iterator<Item = &str> {
    core::iter::from_fn(move || {
        let is_word = rest.as_bytes().first()?.is_ascii_alphanumeric();
        let end = rest.bytes().position(|byte| byte.is_ascii_alphanumeric() != is_word);
        let piece;
        (piece, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(piece)
    })
}

/// Whether the piece is one that a declaration could hide. No built-in or type is one letter.
pub(super) fn is_name(piece: &str) -> bool {
    piece.len() > 1 && piece.as_bytes()[0].is_ascii_lowercase()
}

pub(super) fn names(template: &str) -> impl Iterator<Item = &str> {
    pieces(template).filter(|piece| is_name(piece))
}
