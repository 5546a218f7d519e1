//! The text that goes before the code: the helpers, for each version of GLSL that may read them.

mod overloads;
mod place;

use super::outline::Outline;
use super::preprocess::Version;
use super::uses::general;
use super::words::{BuiltIn, Form, Word};
use super::{Outcome, helpers, spelling};
use crate::collections::Span;
use crate::format::Request;
use crate::format::source::{Changes, Helpers, Operation, Rewriter, Site};
use crate::ir::Type;
use alloc::{format, string::String, vec, vec::Vec};
use place::Place;

/// Some phones have no `highp` in a fragment shader of ES 1.00, and no helper can do without.
const HAS_HIGHP: &str = "defined(GL_FRAGMENT_PRECISION_HIGH)";

/// A name that stands in for a built-in.
struct Entry {
    name: String,
    built_in: BuiltIn,
    operation: Operation,
    /// The first that calls it.
    site: Span,
    /// The name also reaches the source's own functions that are called as the built-in is.
    has_rivals: bool,
}

pub struct Prelude<'h> {
    outline: &'h Outline<'h>,
    prefix: &'h str,
    pub place: Place,
    entries: Vec<Entry>,
}

impl Entry {
    /// The name that a call is given.
    fn callee(&self) -> String {
        [self.name.as_str(), if self.built_in.form == Form::Comparison { "_self" } else { "" }]
            .concat()
    }

    /// Under this name, a copy of a rival is unused wherever the callee is the built-in itself.
    fn rival_name(&self) -> String {
        format!("{}_own", self.name)
    }

    /// The overloads on vectors that the entry's helper lacks. Some are made in `helpers`.
    fn complete(&self, helper: &str, helpers: &mut Helpers) -> Outcome<String> {
        for lanes in [0, 2, 4].into_iter().filter(|_| self.built_in.form == Form::Whole) {
            helpers.get(&general(self.built_in, Type::F32.with_lanes(lanes)), self.site)?;
        }
        let mut text = overloads::on_vectors(self.built_in, helper);
        if helper != self.name {
            text += &format!("#define {} {helper}\n", self.name);
        }
        if self.has_rivals {
            text += &format!("#define {} {helper}\n", self.rival_name());
        }
        Ok(text)
    }

    fn as_built_in(&self) -> String {
        let (name, built_in) = (self.callee(), self.built_in.name());
        match self.built_in.form {
            Form::Comparison => format!("#define {name}(a, b) ((a) {built_in} (b))\n"),
            _ => format!("#define {name} {built_in}\n"),
        }
    }
}

impl<'h> Prelude<'h> {
    pub fn new(outline: &'h Outline<'h>, prefix: &'h str) -> Self {
        Prelude { outline, prefix, place: Place::in_source(outline), entries: Vec::new() }
    }

    /// The name that the site is to call, if a rule applies. `word` is what it calls now.
    pub fn callee(
        &mut self,
        built_in: BuiltIn,
        word: Word,
        site: Site<'h>,
        out: &mut Rewriter<'h>,
    ) -> Outcome<Option<String>> {
        let Some(name) = out.helper_for(&site)? else { return Ok(None) };
        if let Some(known) =
            self.entries.iter().find(|it| it.built_in == built_in && it.name == name)
        {
            return Ok(Some(known.callee()));
        }
        let Site { operation, span, .. } = site;
        let mut entry = Entry { name, built_in, operation, site: span, has_rivals: false };
        for rival in self.outline.rivals(word, built_in) {
            let end = self.outline.token(rival.tokens.end - 1).span.end;
            out.edits
                .insert(end, &[&overloads::forwarder(self.outline, rival, &entry.rival_name())]);
            entry.has_rivals = true;
        }
        Ok(Some(self.entries.push_mut(entry).callee()))
    }

    pub fn finish(self, mut out: Rewriter, request: &Request) -> Outcome<Changes> {
        if !self.entries.is_empty() {
            let text = self.text(&mut out.helpers, request)?;
            match self.place.fit(self.outline, text, self.prefix) {
                Ok(text) => out.edits.insert(self.place.at, &[&text]),
                Err(warning) => {
                    return Ok(Changes { warnings: vec![warning], ..Changes::default() });
                }
            }
        }
        out.finish_with(self.outline.file.source, "")
    }

    fn text(&self, helpers: &mut Helpers, request: &Request) -> Outcome<String> {
        let mut overloads = String::from("\n");
        for entry in &self.entries {
            overloads += &entry.complete(&entry.name, helpers)?;
        }
        let own = [helpers.text(), &overloads].concat();
        let built_ins: String = self.entries.iter().map(Entry::as_built_in).collect();
        Ok(match self.outline.file.version {
            Version::Es300 => own,
            Version::Es100 => format!("#if {HAS_HIGHP}{own}#else\n{built_ins}#endif\n"),
            Version::Either => {
                let older = self.for_es_100(helpers, request)?;
                format!(
                    "#if __VERSION__ >= 300{own}#elif {HAS_HIGHP}\n{older}#else\n{built_ins}#endif\n"
                )
            }
        })
    }

    /// The same names, for a source whose version is not known yet.
    fn for_es_100(&self, newer: &mut Helpers, request: &Request) -> Outcome<String> {
        let prefix = format!("{}es1_", self.prefix);
        let mut helpers = helpers(&spelling::ES_100, self.outline, request, &prefix)?;
        let mut overloads = String::from("\n");
        for entry in &self.entries {
            let made =
                entry.built_in.is_in_es_100.then(|| helpers.get(&entry.operation, entry.site));
            // `expand` may ask for what only ES 3.00 can have.
            let helper = made.unwrap_or(Ok(None)).map_err(|fault| newer.warnings.push(fault));
            overloads += &match helper.ok().flatten().map(|it| it.name.clone()) {
                Some(name) => entry.complete(&name, &mut helpers)?,
                None => entry.as_built_in(),
            };
        }
        Ok([helpers.text(), &overloads].concat())
    }
}
