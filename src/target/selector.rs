//! What a name in `expand` or `keep` selects: `atan2`, `sin.f64`, `f64-to-f16`, `%`, `OpFRem`.

use super::library;
use crate::error::Diagnostic;
use crate::ir::{Kinds, Language, Op, Type};
use crate::options::{Options, Target};
use alloc::{format, string::String, vec::Vec};

type Selection = Vec<(Op, Kinds)>;

/// Takes our own names and those of the input's `language`. Failing that, it takes another
/// language's, so that one list serves all of a project's files. `also` has more names to suggest.
pub fn select(selector: &str, language: Language, also: &[&str]) -> Result<Selection, Diagnostic> {
    let mut selected = selection(selector, &[language]);
    if selected.is_empty() {
        selected = selection(selector, &Language::ALL);
    }
    if selected.is_empty() { Err(unknown(selector, language, also)) } else { Ok(selected) }
}

fn selection(selector: &str, languages: &[Language]) -> Selection {
    let selected =
        nameable().map(|(op, kinds)| (op, selected_kinds(selector, op, kinds, languages)));
    selected.filter(|(_, kinds)| !kinds.is_empty()).collect()
}

/// Each operation that an option can name, with the elements that it takes.
fn nameable() -> impl Iterator<Item = (Op, Kinds)> {
    // `trunc` names the rounding, not the cast.
    let ops = Op::ALL.iter().filter(|&&op| op != Op::Trunc);
    ops.filter_map(|&op| Some((op, op.signature()?.kinds)))
}

fn selected_kinds(selector: &str, op: Op, kinds: Kinds, languages: &[Language]) -> Kinds {
    let in_libraries = || library::names_of(op).filter(|_| languages.contains(&Language::Llvm));
    let spellings =
        || languages.iter().flat_map(|&it| op.option_spellings(it)).copied().chain(in_libraries());
    if selector == op.name(Type::VOID) || spellings().any(|name| name == selector) {
        return Kinds::ANY;
    }
    let mut selected = Kinds::empty();
    for ty in kinds.types() {
        let mut rests = spellings().chain([op.name(ty)]).filter_map(|it| selector.strip_prefix(it));
        if rests.any(|rest| rest.is_empty() || rest.strip_prefix('.') == ty.suffix()) {
            selected |= ty.kind();
        }
    }
    // Widening to fp128 and its like has no name of its own, and goes through f32.
    if matches!(op, Op::FromHalf | Op::FromHalfBits) && selected.contains(Kinds::F32) {
        selected |= Kinds::OTHER;
    }
    selected
}

fn unknown(selector: &str, language: Language, also: &[&str]) -> Diagnostic {
    let (name, suffix) = selector.rsplit_once('.').unwrap_or_default();
    let named = selection(name, &Language::ALL).into_iter();
    let kinds = named.fold(Kinds::empty(), |all, (op, kinds)| {
        all | kinds & op.signature().map_or(kinds, |it| it.kinds)
    });
    if !kinds.is_empty() {
        let suffixes: Vec<&str> = kinds.types().filter_map(Type::suffix).collect();
        return Diagnostic::unknown(&format!("type for {name}:"), suffix, &suffixes);
    }
    let own = nameable().filter(|_| language != Language::Llvm);
    let own = own.flat_map(|(op, _)| op.option_spellings(language)).copied();
    let ours = nameable().flat_map(|(op, kinds)| kinds.types().map(move |ty| op.name(ty)));
    let mut names = also.to_vec();
    for name in own.chain(ours) {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    Diagnostic::unknown("operation", selector, &names)
}

/// What `expand` takes besides operations.
pub const TYPE_NAMES: [&str; 5] = ["f16", "i8", "i16", "f64", "i64"];

/// Those that `webgpu` lacks unless `keep` names them, and that LLVM IR can do without too.
pub const WIDE_TYPE_NAMES: &[&str] = TYPE_NAMES.split_at(3).1;

impl Options {
    /// The same, for a device that has doubles and 64-bit integers.
    pub(crate) fn with_wide_types_kept(&self) -> Options {
        let mut options = self.clone();
        options.expand.retain(|name| !WIDE_TYPE_NAMES.contains(&name.as_str()));
        options.keep.extend(WIDE_TYPE_NAMES.iter().map(|&name| name.into()));
        options
    }

    /// The types that the output must do without.
    pub(crate) fn lacking_types(&self) -> Kinds {
        let is_in = |list: &[String], name: &str| list.iter().any(|it| it == name);
        let lacks = |name| {
            let by_default = self.target == Some(Target::WebGpu) && WIDE_TYPE_NAMES.contains(&name);
            is_in(&self.expand, name) || by_default && !is_in(&self.keep, name)
        };
        let kinds = [Kinds::F16, Kinds::I8, Kinds::I16, Kinds::F64, Kinds::I64];
        TYPE_NAMES.into_iter().zip(kinds).filter(|it| lacks(it.0)).map(|it| it.1).collect()
    }
}

/// The same options, but with these operations left alone, whatever `expand` says.
pub fn keeping(options: &Options, operations: &[&str], language: Language) -> Options {
    let selected = |name: &str| select(name, language, &[]).unwrap_or_default();
    let kept: Vec<(Op, Kinds)> = operations.iter().flat_map(|name| selected(name)).collect();
    let is_kept =
        |&(op, kinds): &(Op, Kinds)| kept.iter().any(|it| it.0 == op && it.1.intersects(kinds));
    let mut options = options.clone();
    options.expand.retain(|name| !selected(name).iter().any(is_kept));
    options.keep.extend(operations.iter().map(|&name| name.into()));
    // In a shader, an operation on doubles can stay only with its type, whose bits need an i64.
    if language == Language::Llvm { options } else { options.with_wide_types_kept() }
}
