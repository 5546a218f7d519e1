//! SPIR-V binaries, from 1.0 to 1.6, in either byte order. See `docs/spirv.md`.

mod codes;
mod debug;
mod declared;
mod definitions;
mod module;
mod read;
mod retype;
mod trace;
mod whole;
mod write;

use super::MAX_WARNINGS;
use crate::error::{Code, Diagnostic, Fault, Sources, Span, excerpt};
use crate::format::{Lowered, Record, Request, Wanted};
use crate::interpret::Library;
use crate::ir::{Flags, Kinds, Language, Op, Symbol, Type, Value};
use crate::options::{Accuracy, Feature, Options, Pass, Target};
use crate::pass::{Applied, PassSet, Pipeline, Sharing};
use crate::rules::{Rank, Risk};
use crate::target::{Legality, ModuleTarget, Profile, Support, TypeAction};
use alloc::{borrow::Cow, format, vec::Vec};
pub use codes::{can_occur, use_precise_rules};
use module::{Marks, Module, instructions};
use read::Reader;
use retype::{Findings, Job};
use write::Writer;

const MAGIC: u32 = 0x0723_0203;
const PASSES: &[Pass] = &[Pass::Legalize, Pass::Min3, Pass::Verify];

/// Also for a binary that is cut within its first word.
pub fn is_binary(input: &[u8]) -> bool {
    let head = input.get(..4).unwrap_or(input);
    !head.is_empty()
        && (MAGIC.to_le_bytes().starts_with(head) || MAGIC.to_be_bytes().starts_with(head))
}

pub fn lower<'a>(input: &'a [u8], options: &Request) -> Result<Lowered<'a, [u8]>, Diagnostic> {
    super::check_input_size(input.len())?;
    let profile = profile(options)?;
    let (words, mut faults) = (words_of(input), Vec::new());
    let outcome = lower_words(input, &words, profile, options, &mut faults);
    let is_placed = |it: &Lowered<[u8]>| options.wanted != Wanted::Code && !it.records.is_empty();
    let has_places = !faults.is_empty() || outcome.as_ref().map_or(true, is_placed);
    let sources = if has_places { debug::sources(&words) } else { Sources::default() };
    let describe = |fault: Fault<Span>| fault.at_word(options.filename.as_deref(), &sources);
    let lowered = outcome.map_err(describe)?;
    let warnings = faults.into_iter().map(describe).collect();
    Ok(Lowered { warnings, sources, ..lowered })
}

/// The module's functions, to be run.
pub fn library(input: &[u8]) -> Result<Library, Diagnostic> {
    super::check_input_size(input.len())?;
    let words = words_of(input);
    whole::library(&words, input.len() % 4).map_err(|it| it.at_word(None, &debug::sources(&words)))
}

fn words_of(input: &[u8]) -> Vec<u32> {
    let words = input.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes)).collect();
    swapped_if(!input.starts_with(&MAGIC.to_le_bytes()), words)
}

pub fn profile(options: &Options) -> Result<Profile<'_>, Diagnostic> {
    let has_trinary = options.features.contains(&Feature::TrinaryMinMax);
    // With `keep`, those that the input has stay, and no more are made.
    let keeps_trinary = has_trinary || options.keep.iter().any(|name| name == "min3");
    let restrict = |legality: &mut Legality| codes::restrict(legality, keeps_trinary);
    let triple = Some("spirv-unknown-vulkan");
    let module =
        ModuleTarget { language: Language::Spirv, triple, shader: None, restrict: Some(&restrict) };
    let mut profile = Profile::new(options, module)?;
    let is_for_llvm = !matches!(profile.target, Target::Vulkan | Target::WebGpu | Target::Generic);
    let pass = options.passes.iter().flatten().find(|pass| !PASSES.contains(pass));
    let misfit = pass.map(|pass| pass.as_str()).or(is_for_llvm.then(|| profile.target.as_str()));
    if let Some(name) = misfit {
        let message = format!("'{name}' is for LLVM IR, and the input is SPIR-V");
        return Err(Diagnostic::new(Code::InvalidOption, message));
    }
    profile.folds_min3 &= has_trinary;
    if options.passes.is_none() {
        profile.passes = &PASSES[..2];
    }
    Ok(profile)
}

fn lower_words<'a>(
    input: &'a [u8],
    words: &[u32],
    mut profile: Profile,
    options: &Request,
    warnings: &mut Vec<Fault<Span>>,
) -> Result<Lowered<'a, [u8]>, Fault<Span>> {
    let module = Module::scan(words, input.len() % 4, &[])?;
    let lowers = profile.passes.contains(&Pass::Legalize);
    let lacking_types = if lowers { options.lacking_types() } else { Kinds::empty() };
    let lacking_in_use = retype::mentions(&module, lacking_types);
    if profile.accuracy == Accuracy::Precise && module.has_ieee_arithmetic() {
        use_precise_rules(&mut profile.legality);
    }
    if profile.legality.reassociates {
        // naga cannot take a double's bits as two words.
        profile.legality.shunned = Kinds::I64;
    }
    let lacking = (Kinds::I8 | Kinds::I16) - module.computes_with;
    profile.legality.set_action(lacking, TypeAction::Promoted);
    let folds = profile.folds_min3 && profile.passes.contains(&Pass::Min3);
    let mut writer = Writer::new(module, profile.legality.clone(), folds);
    writer.marks_every_proof = !lacking_in_use.is_empty();
    let mut reader = Reader::new(&writer.module, &profile.legality, folds);
    let mut pipeline = Pipeline::new(&profile, PassSet::ALL)
        .observed_by(options.observer)
        .explaining(options.wanted == Wanted::Rewrites)
        .sharing(Sharing::KeepingBlocks);
    let mut records = Vec::new();
    warnings.extend(left_in_constants(&writer.module, &profile).take(MAX_WARNINGS));
    for index in 0..writer.module.functions.len() {
        let module = &writer.module;
        reader.read(module, module.functions[index].clone(), &profile.legality)?;
        // `precise` asks for the same result in every shader, and glslang marks only the arithmetic
        // around a call. So it counts for the whole function.
        let id = words[module.functions[index].start + 2];
        if module.id(id).marks.contains(Marks::NO_CONTRACTION) {
            for &value in &reader.instructions {
                reader.function[value].flags |= Flags::EXACT;
            }
        }
        pipeline.run(&mut reader.function).map_err(|fault| locate(&reader, module, fault))?;
        for warning in pipeline.report.warnings.drain(..).take(MAX_WARNINGS - warnings.len()) {
            warnings.push(locate(&reader, module, warning));
        }
        records.extend(pipeline.report.rewrites.drain(..).map(|applied| {
            let source = reader.source(module, applied.instruction);
            let source_name = codes::name(applied.op, read::decode(module, source).0);
            Record {
                applied,
                source_name,
                function: reader.function.header.name,
                span: source.span(),
                trail: Default::default(),
            }
        }));
        let written = writer.write_function(&reader).and_then(|()| {
            pipeline.lower_shared(&mut reader.function, &mut |shared| writer.define(shared))
        });
        written.map_err(|fault| unwritable(&reader, &writer.module, fault))?;
        // Each was given when its operation was tried out.
        pipeline.report.warnings.clear();
        writer.check_bound()?;
    }
    let sheds_trinary = lowers
        && !options.features.contains(&Feature::TrinaryMinMax)
        && !options.keep.iter().any(|name| name == "min3");
    let is_swapped = !input.starts_with(&MAGIC.to_le_bytes());
    let mut output = writer.finish(sheds_trinary);
    let job = Job { input: words, profile: &profile, request: options, sheds_trinary };
    let symbols = &mut reader.function.symbols;
    // A double's conversion may still give a half.
    for lacking in [lacking_types & retype::SPLIT, lacking_types - retype::SPLIT] {
        if lacking_in_use.iter().any(|it| lacking.contains(it.0.kind())) {
            let findings = Findings { records: &mut records, warnings, symbols };
            let latest = output.as_deref().unwrap_or(words);
            output = Some(retype::emulate(latest, lacking, job, findings)?);
        }
    }
    for (ty, span) in lacking_in_use {
        records.push(type_record(ty, symbols.intern(""), span));
    }
    if options.wanted == Wanted::Traces {
        trace::follow(&mut records, words, output.as_deref().unwrap_or(words));
    }
    let code = output.map_or(Cow::Borrowed(input), |words| {
        let bytes: Vec<_> =
            swapped_if(is_swapped, words).into_iter().map(u32::to_le_bytes).collect();
        Cow::Owned(bytes.into_flattened())
    });
    Ok(Lowered {
        code,
        warnings: Vec::new(),
        input: "",
        lines: Default::default(),
        sources: Sources::default(),
        again: None,
        records,
        symbols: reader.function.symbols,
    })
}

/// The one rewrite that stands for all that is done to a type.
fn type_record(ty: Type, function: Symbol, span: Span) -> Record {
    let (op, rule, source_name) = match ty {
        Type::F16 => (Op::RoundToHalf, "f16.emulate", "f16"),
        Type::I16 => (Op::ExtractField, "i16.emulate", "i16"),
        Type::F64 => (Op::ExtractField, "f64.emulate", "f64"),
        Type::I64 => (Op::ExtractField, "i64.emulate", "i64"),
        _ => (Op::ExtractField, "i8.emulate", "i8"),
    };
    let risk = match ty.width() {
        64 => &Risk(Rank::NoFault, "the device lacks it"),
        _ => &Risk(Rank::NoFault, "`expand` names it"),
    };
    let applied = Applied { instruction: Value::NONE, op, ty, rule, risk, added: 0, report: None };
    Record { applied, source_name, function, span, trail: Default::default() }
}

/// A specialization constant is worked out from a few instructions, which no rule keeps to.
fn left_in_constants(module: &Module, profile: &Profile) -> impl Iterator<Item = Fault<Span>> {
    let lowers = profile.passes.contains(&Pass::Legalize) && profile.accuracy != Accuracy::Upstream;
    let globals = instructions(module.words, module.preamble_end..module.functions_start());
    let constants = globals.filter(move |it| lowers && it.opcode() == codes::SPEC_CONSTANT_OP);
    constants.filter_map(|it| {
        let op = (*codes::SPELLING.operation.get(it.word(3) as usize)?)?;
        let (ty, legality) = (module.id(it.word(2)).ty, &profile.legality);
        if legality.support(op, ty) != Support::Unreliable || legality.is_kept(op, ty) {
            return None;
        }
        let message = format!(
            "{} is left as it is in a specialization constant, and is undefined if an operand \
            is negative",
            op.name_in(Language::Spirv, ty)
        );
        Some(Fault::new(Code::Imprecise, it.span(), message))
    })
}

#[inline(never)]
fn swapped_if(is_swapped: bool, mut words: Vec<u32>) -> Vec<u32> {
    if is_swapped {
        words.iter_mut().for_each(|word| *word = word.swap_bytes());
    }
    words
}

fn unwritable(reader: &Reader, module: &Module, fault: Fault<Value>) -> Fault<Span> {
    let ((code, value, reason), function) = (*fault.0, &reader.function);
    let origin = function.origin(value);
    let name = function[origin].op.name_in(Language::Spirv, function.operating_type(origin));
    Fault::new(code, reader.source(module, value).span(), format!("cannot lower {name}: {reason}"))
}

fn locate(reader: &Reader, module: &Module, fault: Fault<Value>) -> Fault<Span> {
    let ((code, value, message), function) = (*fault.0, &reader.function);
    let name = excerpt(function.symbols.name(function.header.name));
    Fault::new(code, reader.source(module, value).span(), format!("in function {name}: {message}"))
}
