//! The places in a source that are lowered, and the report of them.

use super::helpers::Helper;
use super::{Edits, Helpers, Operation};
use crate::collections::{Span, order_by};
use crate::error::{Code, Diagnostic, Fault, Lines, Locator};
use crate::format::{Lowered, MAX_OUTPUT_BYTES, Record};
use crate::ir::{Language, Symbol, Value};
use crate::pass::Applied;
use alloc::{borrow::Cow, format, string::String, vec::Vec};

/// Enough for any real file's. The last one counts the rest.
const MAX_WARNINGS: usize = 1000;

/// A call or an operator whose types are known.
pub struct Site<'s> {
    pub operation: Operation,
    /// Of the name or the operator.
    pub span: Span,
    pub function: &'s str,
}

/// Begins every name that is added, and none of the source's. It is a hash of the source's
/// `names`, so that files that are lowered apart can still be joined.
pub fn prefix<'n>(source: &str, names: impl Iterator<Item = &'n [u8]>) -> String {
    let fnv = |hash: u32, byte: &u8| (hash ^ u32::from(*byte)).wrapping_mul(0x0100_0193);
    let mut hash = names.fold(0x811C_9DC5, |hash, name| name.iter().chain(b" ").fold(hash, fnv));
    loop {
        let prefix = format!("lk{:06x}_", hash >> 8);
        if memchr::memmem::find(source.as_bytes(), prefix.as_bytes()).is_none() {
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
    pub fn new(mut helpers: Helpers<'h>, language: Language) -> Self {
        let function = ("", helpers.symbols().intern(""));
        let (edits, appendix, records) = Default::default();
        Rewriter { helpers, edits, appendix, language, records, function }
    }

    /// The helper that the site is to call, if a rule applies. The rewrite is then on record.
    pub fn helper_for(&mut self, site: &Site<'h>) -> Result<Option<String>, Fault<Span>> {
        if !core::ptr::eq(site.function, self.function.0) {
            self.function = (site.function, self.helpers.symbols().intern(site.function));
        }
        let Some(helper) = self.helpers.get(&site.operation, site.span)? else { return Ok(None) };
        let Helper { rule, ty, added, .. } = *helper;
        let (op, name) = (site.operation.op, helper.name.clone());
        let risk = self.helpers.risk(&site.operation, rule);
        self.records.push(Record {
            applied: Applied { instruction: Value::NONE, op, ty, rule, risk, added },
            source_name: op.name_in(self.language, ty),
            function: self.function.1,
            span: site.span,
        });
        Ok(Some(name))
    }

    pub fn finish<'a>(
        &mut self,
        source: &'a str,
        lines: Lines,
        filename: Option<&str>,
    ) -> Result<Lowered<'a>, Fault<Span>> {
        let appendix = [self.helpers.text(), &self.appendix].concat();
        if source.len() + self.edits.growth() + 2 * appendix.len() > MAX_OUTPUT_BYTES {
            let message = format!("the output is past the limit of {} MiB", MAX_OUTPUT_BYTES >> 20);
            return Err(Fault::new(Code::Limit, Span::default(), message));
        }
        let code = match self.records.is_empty() {
            true => Cow::Borrowed(source),
            false => Cow::Owned(self.edits.apply(source, &appendix)),
        };
        let warnings = render(&self.helpers.warnings, Locator::new(source, lines), filename);
        let (records, symbols) =
            (core::mem::take(&mut self.records), core::mem::take(self.helpers.symbols()));
        Ok(Lowered {
            code,
            warnings,
            input: source,
            lines,
            records,
            symbols,
            sources: Default::default(),
            again: None,
        })
    }
}

/// In the source's order.
fn render(
    warnings: &[Fault<Span>],
    mut locator: Locator,
    filename: Option<&str>,
) -> Vec<Diagnostic> {
    let order = order_by(warnings, |warning| warning.0.1.start).take(MAX_WARNINGS);
    let mut rendered = Vec::new();
    for index in order {
        let (code, span, mut message) = (*warnings[index].0).clone();
        if rendered.len() + 1 == MAX_WARNINGS && warnings.len() > MAX_WARNINGS {
            message += &format!(" (and {} more warnings)", warnings.len() - MAX_WARNINGS);
        }
        rendered.push(Fault::new(code, span, message).render_by(&mut locator, filename));
    }
    rendered
}
