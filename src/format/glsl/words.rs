//! The words that GLSL ES gives a meaning, as far as lowering cares.

use crate::collections::Interner;
use crate::ir::{Language, Op, Op::*};
use alloc::vec::Vec;

pub type Word = u32;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Meaning {
    /// The source's own, or one that is not listed here.
    Name,
    Const,
    Out,
    /// `mediump` or `lowp`.
    Coarse,
    Qualifier,
    Layout,
    Precision,
    Struct,
    If,
    Else,
    Do,
    /// With a header in brackets, and then a statement.
    Loop,
    Case,
    Jump,
    /// `float` and its vectors.
    Float,
    /// Constant if its operands are: a literal, a type, or a built-in that is no [`BuiltIn`].
    Pure,
    /// A built-in that is never constant, and writes to no argument.
    Sampling,
    /// The same, but its last argument must be constant.
    SamplingWithOffset,
    /// The first row of [`BUILT_INS`] that has this name.
    BuiltIn(u8),
    /// A type that only desktop GLSL has.
    Desktop,
    EntryPoint,
}

const KEYWORDS: &[(Meaning, &str)] = &[
    // The word of any token that is none.
    (Meaning::Name, ""),
    (Meaning::Const, "const"),
    (Meaning::Out, "out inout"),
    (Meaning::Coarse, "mediump lowp"),
    (Meaning::Qualifier, "highp in uniform attribute varying invariant flat smooth centroid"),
    (Meaning::Layout, "layout"),
    (Meaning::Precision, "precision"),
    (Meaning::Struct, "struct"),
    (Meaning::If, "if"),
    (Meaning::Else, "else"),
    (Meaning::Do, "do"),
    (Meaning::Loop, "for while switch"),
    (Meaning::Case, "case default"),
    (Meaning::Jump, "return break continue discard"),
    (Meaning::Float, "float vec2 vec3 vec4"),
    (Meaning::Pure, "true false bool int uint ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 mat2 mat3 mat4"),
    (Meaning::Pure, "sign round reflect refract faceforward transpose inverse determinant"),
    (Meaning::Sampling, "texture texture2D textureCube textureLod texelFetch dFdx dFdy fwidth"),
    (Meaning::SamplingWithOffset, "textureOffset textureLodOffset textureGradOffset"),
    (Meaning::SamplingWithOffset, "texelFetchOffset textureProjOffset textureProjLodOffset"),
    (Meaning::SamplingWithOffset, "textureProjGradOffset"),
    (Meaning::Desktop, "double dvec2 dvec3 dvec4"),
    (Meaning::EntryPoint, "main mainImage"),
];

/// The overloads that a built-in has, besides one on `float`.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Form {
    /// On each vector, lane by lane.
    Lanewise,
    /// Those, and with a `float` for each operand whose bit is set.
    Mixed(u8),
    /// On each vector as a whole.
    Whole,
    /// `x != x` or `x == x`, on each vector too.
    Comparison,
    /// On integers too, or with a scalar result. No helper stands in for it.
    Other,
}

/// A built-in that is an operation of the IR.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct BuiltIn {
    pub op: Op,
    pub form: Form,
    pub is_in_es_100: bool,
}

const fn old(op: Op, form: Form) -> BuiltIn {
    BuiltIn { op, form, is_in_es_100: true }
}

const fn new(op: Op) -> BuiltIn {
    BuiltIn { op, form: Form::Lanewise, is_in_es_100: false }
}

use Form::*;

#[rustfmt::skip]
pub const BUILT_INS: &[BuiltIn] = &[
    old(Pow, Lanewise), old(Sqrt, Lanewise), old(Rsqrt, Lanewise), old(Normalize, Whole),
    old(Exp, Lanewise), old(Exp2, Lanewise), old(Log, Lanewise), old(Log2, Lanewise),
    old(Sin, Lanewise), old(Cos, Lanewise), old(Tan, Lanewise),
    old(Asin, Lanewise), old(Acos, Lanewise), old(Atan2, Lanewise), old(Atan, Lanewise),
    old(Floor, Lanewise), old(Ceil, Lanewise), old(Frac, Lanewise),
    old(Radians, Lanewise), old(Degrees, Lanewise),
    old(FMod, Mixed(0b10)), old(Step, Mixed(0b01)), old(Smoothstep, Mixed(0b011)),
    new(Sinh), new(Cosh), new(Tanh), new(Asinh), new(Acosh), new(Atanh),
    new(FTrunc), new(RoundEven), new(IsNan), new(IsInf),
    old(FAbs, Other), old(MinNum, Other), old(MaxNum, Other), old(NClamp, Other), old(Lerp, Other),
    old(Length, Other), old(Distance, Other), old(FDot, Other), old(Cross, Other),
];

impl BuiltIn {
    pub fn comparison(differs: bool) -> BuiltIn {
        BuiltIn { form: Comparison, ..new(if differs { IsNan } else { IsNotNan }) }
    }

    pub fn name(self) -> &'static str {
        let names = self.op.spellings(Language::Glsl);
        names[if self.form == Comparison { names.len() - 1 } else { 0 }]
    }

    pub fn arity(self) -> usize {
        self.op.signature().map_or(0, |it| it.operands.len())
    }

    /// Whether it gives booleans.
    pub fn is_test(self) -> bool {
        matches!(self.op, IsNan | IsNotNan | IsInf)
    }

    /// Those with the name of this row. Two are called `atan`.
    pub fn named(row: u8) -> impl Iterator<Item = BuiltIn> {
        let rows = &BUILT_INS[row.into()..];
        rows.iter().copied().take_while(|it| it.name() == rows[0].name())
    }

    pub fn called(row: u8, arity: usize) -> Option<BuiltIn> {
        BuiltIn::named(row).find(|it| it.arity() == arity)
    }
}

pub struct Words {
    spellings: Interner,
    meanings: Vec<Meaning>,
}

impl Words {
    pub fn new() -> Words {
        let mut words = Words { spellings: Interner::default(), meanings: Vec::new() };
        let keywords = KEYWORDS.iter().flat_map(|it| it.1.split(' ').map(|name| (it.0, name)));
        let built_ins = (0..).zip(BUILT_INS).map(|(row, it)| (Meaning::BuiltIn(row), it.name()));
        for (meaning, name) in keywords.chain(built_ins) {
            let word = words.intern(name.as_bytes());
            words.meanings.resize(word as usize + 1, meaning);
        }
        words
    }

    pub fn len(&self) -> usize {
        self.spellings.len()
    }

    pub fn intern(&mut self, spelling: &[u8]) -> Word {
        self.spellings.intern(spelling) as Word
    }

    pub fn spelling(&self, word: Word) -> &[u8] {
        self.spellings.get(word as usize)
    }

    #[inline]
    pub fn meaning(&self, word: Word) -> Meaning {
        self.meanings.get(word as usize).copied().unwrap_or(Meaning::Name)
    }

    /// Whether an earlier lowering added it.
    pub fn is_ours(&self, word: Word) -> bool {
        matches!(self.spelling(word), [b'l', b'k', rest @ ..]
            if rest.get(6) == Some(&b'_') && rest[..6].iter().all(u8::is_ascii_hexdigit))
    }
}
