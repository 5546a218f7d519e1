//! LLVM IR text, from LLVM 3.7 to 23.

mod calls;
mod keyword;
mod lexer;
mod literal;
mod read;
mod scan;
mod source;
mod trace;
mod unsplit;
mod write;

use super::MAX_WARNINGS;
use crate::error::{Code, Diagnostic, Fault, Span};
use crate::format::{Lowered, Record, Request, Wanted};
use crate::ir::{Kinds, Language, Op, Type, Value};
use crate::options::{Accuracy, Target};
use crate::pass::{PassSet, Pipeline, Sharing};
use crate::target::{Legality, Profile, Support};
use alloc::{borrow::Cow, format, vec::Vec};
use calls::Calls;
use read::Reader;
use source::Module;
use write::Writer;

const MAX_LATER_ERRORS: usize = 8;

/// What the input's own text says about the text to add to it.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
struct Dialect {
    /// LLVM 3.7 to 14.
    typed_pointers: bool,
    /// LLVM 23's `f0x…` and `+inf`, and decimals that are not exact.
    new_floats: bool,
    /// One more than the highest attribute group that is defined or used.
    next_attribute_group: u64,
}

pub fn lower<'a>(text: &'a str, options: &Request) -> Result<Lowered<'a>, Diagnostic> {
    let render = |fault: Fault<Span>| fault.render(text, options.filename.as_deref());
    let (mut dialect, mut in_words) = (Dialect::default(), Vec::new());
    loop {
        let mut reader = Reader::new(text, dialect);
        reader.scan_module().map_err(render)?;
        let symbols = &mut reader.function.symbols;
        symbols.lay_out();
        for global in in_words {
            symbols.hold_in_words(global);
        }
        let mut module = reader.module.target;
        let is_restricted = reader.dialect().typed_pointers;
        if is_restricted {
            module.restrict = Some(&without_new_intrinsics);
        }
        let profile = Profile::new(options, module)?;
        reader.reads_dxil = matches!(profile.target, Target::Dxil | Target::Generic);
        // A late function can reveal a dialect that an early one was not written in, or need a
        // global in words. The next round starts out knowing that.
        let lowered = lower_functions(&mut reader, &profile, options).map_err(render)?;
        dialect = reader.dialect();
        in_words = core::mem::take(&mut reader.function.symbols.in_words);
        if let Some(lowered) = lowered
            && (is_restricted == dialect.typed_pointers || lowered.records.is_empty())
        {
            return Ok(lowered);
        }
    }
}

/// Integer min and max came with LLVM 12. DXIL, which has a frac, spells them its own way.
fn without_new_intrinsics(legality: &mut Legality) {
    if legality.support(Op::Frac, Type::F32) != Support::Native {
        for op in [Op::SMin, Op::SMax, Op::UMin, Op::UMax] {
            legality.set(op, Kinds::INT, Support::Carried);
        }
    }
}

#[inline(never)]
fn lower_functions<'a>(
    reader: &mut Reader<'a>,
    profile: &Profile,
    options: &Request,
) -> Result<Option<Lowered<'a>>, Fault<Span>> {
    let text = reader.text;
    let is_opt = options.accuracy == Accuracy::Upstream && options.passes.is_some();
    let mut pipeline = Pipeline::new(profile, PassSet::ALL)
        .observed_by(options.observer)
        .explaining(options.wanted == Wanted::Rewrites)
        .sharing(Sharing::ByLane);
    let mut written = (options.wanted == Wanted::Traces).then(trace::Written::default);
    let mut writer = Writer::new(text, options.accuracy, written.as_mut());
    let (mut records, mut warnings) = (Vec::new(), Vec::new());
    let count = reader.module.definitions.len();
    let mut known_in_words = 0;
    let mut calls = Calls::new(profile, options);
    for index in 0..count {
        reader.read_function(index)?;
        calls.adopt(reader, &mut pipeline.report.warnings);
        if !profile.legality.split.is_empty() {
            let warnings = &mut pipeline.report.warnings;
            unsplit::check(reader, &profile.legality, warnings).map_err(|it| locate(reader, it))?;
        }
        if let Err(fault) = pipeline.run(&mut reader.function) {
            let fault = locate(reader, fault);
            return Err(if is_opt {
                with_later_refusals(fault, reader, &mut pipeline, index)
            } else {
                fault
            });
        }
        calls.finish(&mut reader.function, &mut pipeline.report);
        if index == 0 {
            known_in_words = reader.function.symbols.in_words.len();
        }
        for warning in pipeline.report.warnings.drain(..).take(MAX_WARNINGS - warnings.len()) {
            warnings.push(locate(reader, warning).render(text, options.filename.as_deref()));
        }
        // One is enough to show that something was rewritten.
        let wanted = if options.wanted == Wanted::Code {
            usize::from(records.is_empty())
        } else {
            usize::MAX
        };
        records.extend(pipeline.report.rewrites.drain(..).take(wanted).map(|applied| {
            Record {
                source_name: calls
                    .name_of(applied.instruction)
                    .unwrap_or(applied.op.name_in(Language::Llvm, applied.ty)),
                span: reader.source.span_of(applied.instruction),
                function: reader.function.header.name,
                applied,
                trail: Default::default(),
            }
        }));
        if options.wanted != Wanted::Rewrites {
            let dialect = reader.dialect();
            writer.write_function(&reader.function, &reader.source, &mut reader.module, dialect)?;
        }
    }
    reader.check_references()?;
    for warning in calls.named_otherwise(reader).into_iter().take(MAX_WARNINGS - warnings.len()) {
        warnings.push(warning.render(text, options.filename.as_deref()));
    }
    let Reader { function, module, .. } = reader;
    let defined = pipeline.lower_shared(function, &mut |shared| {
        writer.define(shared, module);
        Ok(())
    });
    // Each has been tried out, and any fault given its place then.
    defined.map_err(|fault| fault.at(Span::default()))?;
    if !writer.agrees_with(reader.dialect())
        || reader.function.symbols.in_words.len() > known_in_words
    {
        return Ok(None);
    }
    let edits = reader.retyped_globals()?;
    let mut symbols = core::mem::take(&mut reader.function.symbols);
    // As LLVM's printer does. Otherwise what is not lowered is not touched.
    let Module { group_uses, attribute_groups, .. } = &mut reader.module;
    group_uses.retain(|(id, _)| is_opt && attribute_groups.get(*id).is_none());
    let code = writer.finish(&mut reader.module, &mut symbols, options.triple.as_deref(), edits);
    let code = code.map_or(Cow::Borrowed(text), Cow::Owned);
    written.inspect(|it| it.follow(&mut records, &code));
    let (lines, sources, again) = Default::default();
    Ok(Some(Lowered { code, warnings, input: text, lines, sources, records, symbols, again }))
}

/// LLVM goes on to the other functions that it cannot lower.
#[inline(never)]
fn with_later_refusals(
    mut fault: Fault<Span>,
    reader: &mut Reader,
    pipeline: &mut Pipeline,
    index: usize,
) -> Fault<Span> {
    for later in (index + 1..reader.module.definitions.len()).take(MAX_LATER_ERRORS) {
        // A reader that has failed cannot read on.
        if fault.0.0 != Code::Unsupported || reader.read_function(later).is_err() {
            break;
        }
        if let Err(next) = pipeline.run(&mut reader.function) {
            fault.0.2 += &format!("; and {}", locate(reader, next).0.2);
        }
    }
    fault
}

#[inline(never)]
fn locate(reader: &Reader, fault: Fault<Value>) -> Fault<Span> {
    let ((code, value, message), function) = (*fault.0, &reader.function);
    let name = crate::error::excerpt(function.symbols.name(function.header.name));
    let span = reader.source.span_of(function.origin(value));
    Fault::new(code, span, format!("in function {name}: {message}"))
}
