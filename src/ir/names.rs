//! What each format calls an operation, and the way back from a name.

use super::{Op, Type, attributes::Attributes};

/// A format that lowerkit reads.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[non_exhaustive]
pub enum Language {
    #[default]
    Llvm,
    Spirv,
    Wgsl,
    Glsl,
}

impl Language {
    pub(crate) const ALL: [Language; 4] =
        [Language::Llvm, Language::Spirv, Language::Wgsl, Language::Glsl];

    pub fn as_str(self) -> &'static str {
        match self {
            Language::Llvm => "llvm",
            Language::Spirv => "spirv",
            Language::Wgsl => "wgsl",
            Language::Glsl => "glsl",
        }
    }
}

/// The columns of names in the operation table. The first of a list is the usual one.
pub(super) struct Names {
    pub llvm: &'static [&'static str],
    pub spirv: &'static [&'static str],
    /// A built-in function, or a binary operator.
    pub wgsl: &'static [&'static str],
    pub glsl: &'static [&'static str],
}

impl Names {
    pub const NONE: Names = Names { llvm: &[], spirv: &[], wgsl: &[], glsl: &[] };
}

impl Op {
    /// `ty` is its signature's `T`. `is_signed` counts for integers alone.
    pub fn works_on(self, ty: Type, is_signed: bool) -> bool {
        let other_sign = if is_signed { Attributes::UNSIGNED } else { Attributes::SIGNED };
        !self.has(other_sign) && self.signature().is_some_and(|it| it.kinds.contains(ty.kind()))
    }

    /// What the name stands for on any type.
    pub fn all_named(language: Language, name: &str) -> impl Iterator<Item = Op> {
        Op::ALL.iter().copied().filter(move |op| op.spellings(language).contains(&name))
    }

    /// Empty if the language lacks the operation.
    pub const fn spellings(self, language: Language) -> &'static [&'static str] {
        let names = &self.row().names;
        match language {
            Language::Llvm => names.llvm,
            Language::Spirv => names.spirv,
            Language::Wgsl => names.wgsl,
            Language::Glsl => names.glsl,
        }
    }

    /// The spellings that `expand` and `keep` take. A source language's integer `%` is not among
    /// them, so that `%` is `frem`.
    pub fn option_spellings(self, language: Language) -> &'static [&'static str] {
        let is_source = matches!(language, Language::Wgsl | Language::Glsl);
        if is_source && self.has(Attributes::PARTIAL) { &[] } else { self.spellings(language) }
    }

    /// The name that options and rewrites use in every format, for the operation on `ty`.
    pub fn name(self, ty: Type) -> &'static str {
        match (self, ty.element()) {
            (Op::ToHalf | Op::ToHalfBits, Type::F32) => "f32-to-f16",
            (Op::ToHalf | Op::ToHalfBits, Type::F64) => "f64-to-f16",
            (Op::FromHalf | Op::FromHalfBits, Type::F32) => "f16-to-f32",
            (Op::FromHalf | Op::FromHalfBits, Type::F64) => "f16-to-f64",
            // Each stands for all that emulates the type.
            (Op::RoundToHalf, Type::F16) => "f16",
            (Op::ExtractField, Type::F64) => "f64",
            (Op::ExtractField, Type::I64) => "i64",
            (Op::ExtractField, Type::I16) => "i16",
            (Op::ExtractField, Type::I8) => "i8",
            _ => self.row().name,
        }
    }

    /// The name to show to a user of the language. [`Op::name`] is LLVM's less its prefix, and so
    /// also fits the `dx.op` call for the same operation.
    pub fn name_in(self, language: Language, ty: Type) -> &'static str {
        match self.spellings(language) {
            [usual, ..] if language != Language::Llvm => usual,
            _ => self.name(ty),
        }
    }

    pub const fn is_in_llvm(self) -> bool {
        !self.spellings(Language::Llvm).is_empty()
    }

    /// Whether it is one of LLVM's instructions.
    pub const fn is_opcode(self) -> bool {
        self.is_in_llvm() && !self.is_intrinsic()
    }

    /// The opcode or the intrinsic; or our own name, if LLVM has none.
    pub const fn llvm_name(self) -> &'static str {
        match self.spellings(Language::Llvm) {
            [usual, ..] => usual,
            [] => self.row().name,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_wgsl(name: &str, ty: Type, is_signed: bool) -> Option<Op> {
        Op::all_named(Language::Wgsl, name).find(|op| op.works_on(ty, is_signed))
    }

    #[test]
    fn a_wgsl_name_goes_by_type_and_sign() {
        let named = |name| {
            [(Type::F16, false), (Type::I32, true), (Type::I64.with_lanes(3), false)]
                .map(|(ty, is_signed)| in_wgsl(name, ty, is_signed))
        };
        assert_eq!(named("%"), [Op::FRem, Op::SRem, Op::URem].map(Some));
        assert_eq!(named("min"), [Op::MinNum, Op::SMin, Op::UMin].map(Some));
        assert_eq!(named("abs"), [Some(Op::FAbs), Some(Op::Abs), None]);
        assert_eq!(named(">>"), [None, Some(Op::AShr), Some(Op::LShr)]);
        assert_eq!(named("round"), [Some(Op::RoundEven), None, None]);
        assert_eq!(named("countOneBits"), [None, Some(Op::CtPop), Some(Op::CtPop)]);
        assert_eq!(named("frem"), [None; 3]);
    }

    #[test]
    fn no_wgsl_name_has_two_meanings_for_one_type() {
        for &op in Op::ALL {
            for name in op.spellings(Language::Wgsl) {
                for ty in op.signature().unwrap().kinds.types() {
                    let is_signed = op.has(Attributes::SIGNED);
                    assert_eq!(in_wgsl(name, ty, is_signed), Some(op));
                }
            }
        }
    }
}
