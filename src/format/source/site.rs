//! The places in a source that are lowered, and the report of them.

use super::helpers::Helper;
use super::{Changes, Edits, Helpers, Operation};
use crate::collections::Span;
use crate::error::{Code, Fault};
use crate::format::{MAX_OUTPUT_BYTES, Record, Wanted};
use crate::ir::{Language, Symbol, Symbols, Value};
use crate::pass::Applied;
use alloc::{format, string::String, vec::Vec};

/// A call or an operator whose types are known.
pub struct Site<'s> {
    pub operation: Operation,
    /// Of the name or the operator.
    pub span: Span,
    pub function: &'s str,
    /// What the source calls it, where the table of operations does not say.
    pub name: Option<&'static str>,
}

/// Begins every name that is added, and none of the source's. It is a hash of the source's
/// `names`, so that files that are lowered apart can still be joined. Only the first line of each
/// counts, since line breaks differ from one checkout to another.
pub fn prefix<'n>(source: &str, names: impl Iterator<Item = &'n [u8]>) -> String {
    let fnv = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let mut hash = 0x811C_9DC5;
    for mut name in names {
        while let [byte, rest @ ..] = name
            && !matches!(byte, b'\r' | b'\n')
        {
            (hash, name) = (fnv(hash, byte), rest);
        }
        hash = fnv(hash, &b' ');
    }
    loop {
        let prefix = format!("lk{:06x}_", hash >> 8);
        if !source.contains(&prefix) {
            return prefix;
        }
        hash = source.as_bytes().iter().fold(hash.wrapping_add(1), fnv);
    }
}

/// One source, on its way to being lowered.
pub struct Rewriter<'h> {
    pub helpers: Helpers<'h>,
    pub edits: Edits,
    /// Declarations that the edits need, besides the helpers.
    pub appendix: String,
    language: Language,
    records: Vec<Record>,
    /// The latest site's function, whose name may be long.
    function: (&'h str, Symbol),
}

impl<'h> Rewriter<'h> {
    /// It adds to the `symbols` of any earlier step.
    pub fn new(mut helpers: Helpers<'h>, language: Language, symbols: Symbols) -> Self {
        let spell_type = helpers.symbols().spell_type;
        *helpers.symbols() = symbols;
        helpers.symbols().spell_type = spell_type;
        let function = ("", helpers.symbols().intern(""));
        let (edits, appendix, records) = Default::default();
        Rewriter { helpers, edits, appendix, language, records, function }
    }

    /// The helper that the site is to call, if a rule applies. The rewrite is then on record.
    /// A site that needs several, as a product of matrices does, counts as one rewrite.
    pub fn helper_for(&mut self, site: &Site<'h>) -> Result<Option<String>, Fault<Span>> {
        let place = self.helpers.place_for(&site.operation, site.span)?;
        (self.helpers.tools.record)(self, site, place);
        Ok(self.helpers.helpers[place].as_ref().map(|it| it.name.clone()))
    }

    pub(super) fn record(&mut self, site: &Site<'h>, place: usize) {
        let Some(helper) = &self.helpers.helpers[place] else { return };
        let (&Helper { rule, ty, added, report, .. }, op) = (helper, site.operation.op);
        let name = (self.helpers.wanted == Wanted::Traces).then(|| helper.name.clone());
        if !core::ptr::eq(site.function, self.function.0) {
            self.function = (site.function, self.helpers.symbols().intern(site.function));
        }
        let record = match self.records.last_mut().filter(|last| last.span == site.span) {
            Some(last) => last,
            None => {
                let (instruction, risk) = (Value::NONE, self.helpers.risk(&site.operation, rule));
                self.records.push_mut(Record {
                    applied: Applied { instruction, op, ty, rule, risk, added: 0, report },
                    source_name: site.name.unwrap_or(op.name_in(self.language, ty)),
                    function: self.function.1,
                    span: site.span,
                    trail: Default::default(),
                })
            }
        };
        record.applied.added += added;
        record.trail.callees.extend(name.map(|it| self.helpers.symbols().intern(&it)));
    }

    /// With the helpers after the source.
    pub fn finish(self, source: &str) -> Result<Changes, Fault<Span>> {
        let appendix = [self.helpers.text(), &self.appendix].concat();
        self.finish_with(source, &appendix)
    }

    pub fn finish_with(mut self, source: &str, appendix: &str) -> Result<Changes, Fault<Span>> {
        if source.len() + self.edits.growth() + 2 * appendix.len() > MAX_OUTPUT_BYTES {
            let message = format!("the output is past the limit of {} MiB", MAX_OUTPUT_BYTES >> 20);
            return Err(Fault::new(Code::Limit, Span::default(), message));
        }
        Ok(Changes {
            code: (!self.edits.is_empty()).then(|| self.edits.apply(source, appendix)),
            symbols: core::mem::take(self.helpers.symbols()),
            edits: self.edits,
            records: self.records,
            warnings: self.helpers.warnings,
        })
    }
}
