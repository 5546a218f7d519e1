//! A source that is lowered in steps. Each reads the text that the last one left, and all that they
//! report is placed in the source.

use super::{Edits, trace};
use crate::collections::{Span, order_by};
use crate::error::{Fault, Lines, Locator};
use crate::format::{Lowered, Record, Request, Wanted, trace::Shifts};
use crate::ir::{self, Op, Symbols, Type};
use crate::pass::Applied;
use crate::rules::Risk;
use alloc::{borrow::Cow, format, string::String, vec::Vec};

/// Enough for any real file's. The last one counts the rest.
const MAX_WARNINGS: usize = 1000;

/// What one step makes of the text that it reads.
#[derive(Default)]
pub struct Changes {
    /// `None` if it stays as it is.
    pub code: Option<String>,
    pub edits: Edits,
    pub records: Vec<Record>,
    pub warnings: Vec<Fault<Span>>,
    /// With those of the earlier steps.
    pub symbols: Symbols,
}

pub struct Draft<'a> {
    source: &'a str,
    pub code: Cow<'a, str>,
    pub symbols: Symbols,
    /// Those of each step that changed the text.
    edits: Vec<Edits>,
    records: Vec<Record>,
    warnings: Vec<Fault<Span>>,
    /// Stands for the text that was appended, which has no place in the source.
    first_type: Span,
}

impl<'a> Draft<'a> {
    pub fn new(source: &'a str) -> Self {
        let (symbols, edits, records, warnings, first_type) = Default::default();
        Draft { source, code: source.into(), symbols, edits, records, warnings, first_type }
    }

    /// Adds the one rewrite that stands for a type's emulation, where the source first uses it.
    pub fn record_type(
        &mut self,
        op: Op,
        ty: Type,
        rule: &'static str,
        risk: &'static Risk,
        span: Span,
    ) {
        let applied =
            Applied { instruction: ir::Value::NONE, op, ty, rule, risk, added: 0, report: None };
        let function = self.symbols.intern("");
        self.records.push(Record {
            applied,
            source_name: op.name(ty),
            function,
            span,
            trail: Default::default(),
        });
        self.first_type = span;
    }

    /// At a place in the source.
    pub fn warn(&mut self, warning: Fault<Span>) {
        self.warnings.push(warning);
    }

    /// Takes the outcome of a step that read [`Draft::code`].
    pub fn apply(&mut self, outcome: Result<Changes, Fault<Span>>) -> Result<(), Fault<Span>> {
        let (source, first_type) = (self.source, self.first_type);
        let origins: Vec<_> = self.edits.iter().rev().map(Edits::origins).collect();
        let origin = |span: Span| match origins.iter().fold(span, |span, step| step.of(span)) {
            Span { start, .. } if start as usize > source.len() => first_type,
            Span { start, end } => {
                let [start, end] = [start, end].map(|it| source.floor_char_boundary(it as usize));
                Span::new(start, end)
            }
        };
        let placed = |fault: Fault<Span>| {
            let span = origin(fault.0.1);
            fault.at(span)
        };
        let Changes { code, edits, mut records, warnings, symbols } = outcome.map_err(placed)?;
        records.iter_mut().for_each(|record| record.span = origin(record.span));
        self.records.append(&mut records);
        self.warnings.extend(warnings.into_iter().map(placed));
        self.symbols = symbols;
        if let Some(code) = code {
            self.code = code.into();
            self.edits.push(edits);
        }
        Ok(())
    }

    pub fn finish(mut self, lines: Lines, request: &Request) -> Lowered<'a> {
        if request.wanted == Wanted::Traces {
            let steps: Vec<_> = self.edits.iter().map(|it| Shifts(it.origins().0)).collect();
            trace::follow(&mut self.records, &self.code, lines, &steps, &self.symbols);
        }
        let filename = request.filename.as_deref();
        let mut locator = Locator::new(self.source, lines);
        let warnings = self.warnings().map(|it| it.render_by(&mut locator, filename)).collect();
        let Draft { source: input, code, symbols, records, .. } = self;
        let sources = Default::default();
        Lowered { code, warnings, input, lines, records, symbols, sources, again: None }
    }

    /// In the source's order.
    pub fn warnings(&self) -> impl Iterator<Item = Fault<Span>> {
        let all = &self.warnings;
        let order = order_by(all, |warning| warning.0.1.start).take(MAX_WARNINGS);
        order.enumerate().map(|(before, index)| {
            let (code, span, mut message) = (*all[index].0).clone();
            if before + 1 == MAX_WARNINGS && all.len() > MAX_WARNINGS {
                message += &format!(" (and {} more warnings)", all.len() - MAX_WARNINGS);
            }
            Fault::new(code, span, message)
        })
    }
}
