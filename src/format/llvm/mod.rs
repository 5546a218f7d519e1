//! LLVM IR text, from LLVM 3.7 to 23.

mod lexer;
mod literal;
mod read;
mod source;
mod write;

use super::MAX_WARNINGS;
use crate::error::{Diagnostic, Fault, Span};
use crate::ir::Value;
use crate::lowered::{Lowered, Record};
use crate::pass::Pipeline;
use crate::request::Request;
use crate::target::Profile;
use alloc::{borrow::Cow, format, vec::Vec};
use read::Reader;
use write::Writer;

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
    let mut dialect = Dialect::default();
    loop {
        let mut reader = Reader::new(text, dialect);
        reader.scan_module().map_err(render)?;
        let profile = Profile::new(options, reader.module.target)?;
        // A late function can reveal a dialect that an early one was not written in. The
        // second round starts out knowing it, so there is no third.
        if let Some(lowered) = lower_functions(&mut reader, &profile, options).map_err(render)? {
            return Ok(lowered);
        }
        dialect = reader.dialect();
    }
}

fn lower_functions<'a>(
    reader: &mut Reader<'a>,
    profile: &Profile,
    options: &Request,
) -> Result<Option<Lowered<'a>>, Fault<Span>> {
    let text = reader.text;
    let mut pipeline = Pipeline::new(profile).observed_by(options.observer);
    let mut writer = Writer::new(text);
    let (mut records, mut warnings) = (Vec::new(), Vec::new());
    for index in 0..reader.module.definitions.len() {
        reader.read_function(index)?;
        pipeline.run(&mut reader.function).map_err(|fault| locate(reader, fault))?;
        for warning in pipeline.report.warnings.drain(..).take(MAX_WARNINGS - warnings.len()) {
            warnings.push(locate(reader, warning).render(text, options.filename.as_deref()));
        }
        records.extend(pipeline.report.rewrites.drain(..).map(|applied| Record {
            span: reader.source.span_of(applied.instruction),
            function: reader.function.header.name,
            applied,
        }));
        let dialect = reader.dialect();
        writer.write_function(&reader.function, &reader.source, &mut reader.module, dialect)?;
    }
    reader.check_references()?;
    if !writer.agrees_with(reader.dialect()) {
        return Ok(None);
    }
    let mut symbols = core::mem::take(&mut reader.function.symbols);
    let code = writer.finish(&mut reader.module, &mut symbols, options.triple.as_deref());
    let code = code.map_or(Cow::Borrowed(text), Cow::Owned);
    Ok(Some(Lowered { code, warnings, input: text, records, symbols }))
}

fn locate(reader: &Reader, fault: Fault<Value>) -> Fault<Span> {
    let ((code, value, message), function) = (*fault.0, &reader.function);
    let name = crate::error::excerpt(function.symbols.name(function.header.name));
    let span = reader.source.span_of(function.origin(value));
    Fault::new(code, span, format!("in function {name}: {message}"))
}
