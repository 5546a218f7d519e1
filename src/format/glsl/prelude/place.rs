//! Where the helpers go, and what keeps them and the source from disturbing each other.

use crate::collections::{Interner, Span};
use crate::error::{Code, Fault};
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, is_in_word};
use crate::format::glsl::outline::Outline;
use crate::format::glsl::words::Meaning;
use crate::format::source::newline_of;
use alloc::{format, string::String};

pub struct Place {
    pub at: u32,
    /// The first token after it.
    pub first_token: usize,
}

impl Place {
    /// The first that is after the header, and in no declaration and no branch.
    pub fn in_source(outline: &Outline) -> Place {
        let (file, at) = (&outline.file, outline.file.after_header);
        let is_code = |token: &usize| outline.kind(*token) != Kind::Hole;
        let last = file.tokens.len() - 1;
        let first_token =
            (1..last).find(|&it| file.place(outline.token(it)).start >= at).unwrap_or(last);
        if !(1..first_token).any(|it| is_code(&it)) || outline.globals.contains(&first_token) {
            return Place { at, first_token };
        }
        let follows_plainly = |&start: &usize| {
            let before = outline.token(start - 1);
            start > first_token && before.branch == 0 && before.invocation == 0
        };
        let first_token = outline.globals.iter().copied().find(follows_plainly).unwrap_or(last);
        Place { at: outline.token(first_token - 1).span.end, first_token }
    }

    /// The helpers' text as it is to be inserted; or a warning that it cannot be.
    pub fn fit(&self, outline: &Outline, mut text: String, prefix: &str) -> Outcome<String> {
        let source = outline.file.source;
        if self.first_token > 1 || !outline.file.macros.all.is_empty() {
            text = self.shielded(outline, text)?;
        }
        // A fragment may be included twice.
        if !outline.file.is_whole {
            text = format!("#ifndef {prefix}helpers\n#define {prefix}helpers\n{text}#endif\n");
        }
        // An app may put the source right after other text.
        let starts_line = source[..self.at as usize].ends_with(['\n', '\r']);
        text = [if starts_line { "" } else { "\n" }, text.trim_start()].concat();
        // It counts back, since an app may put more text before the source.
        let lines = text.bytes().filter(|&byte| byte == b'\n').count();
        text += &format!("#line __LINE__ - {lines}\n");
        Ok(match newline_of(source) {
            "\n" => text,
            newline => text.lines().flat_map(|line| [line, newline]).collect(),
        })
    }

    /// Sets aside each earlier macro whose name is in the text, for as long as that lasts.
    fn shielded(&self, outline: &Outline, text: String) -> Outcome<String> {
        let file = &outline.file;
        let earlier =
            &file.macros.all[..file.macros.all.partition_point(|it| it.name.span.start < self.at)];
        if earlier.is_empty() && self.first_token == 1 {
            return Ok(text);
        }
        let mut words = Interner::default();
        for line in text.as_bytes().split(|&byte| byte == b'\n') {
            let code = if line.starts_with(b"//") { &[] } else { line };
            for word in code.split(|&byte| !is_in_word(byte)).filter(|it| !it.is_empty()) {
                words.intern(word);
            }
        }
        let is_used = |word| words.find(file.words.spelling(word)).is_some();

        let is_global =
            |name: usize| name < self.first_token && outline.function_name(name).is_empty();
        let mut variables =
            outline.variables[1..].iter().map(|it| it.name).filter(|&it| is_global(it));
        let hides = |&name: &usize| {
            outline.meaning(name) != Meaning::Name && is_used(outline.token(name).word)
        };
        if let Some(name) = variables.find(hides) {
            return Err(obstacle(outline.token(name).span));
        }

        let (mut before, mut after, mut seen) = (String::new(), String::new(), Interner::default());
        for it in earlier.iter().rev().filter(|it| is_used(it.name.word)) {
            let (name, count) = (file.text(&it.name), seen.len());
            // Where a branch redefines `highp`, the device has none.
            if seen.intern(name.as_bytes()) < count || it.name.branch != 0 && name == "highp" {
                continue;
            }
            if it.name.branch != 0 {
                return Err(obstacle(it.name.span));
            }
            if it.body.is_some() {
                before += &format!("#undef {name}\n");
                after += &format!("#define {}\n", &file.source[it.text.range()]);
            }
        }
        Ok([before, text, after].concat())
    }
}

fn obstacle(name: Span) -> Fault<Span> {
    let message = "nothing is lowered: the helpers need this name; move the `#extension` above it";
    Fault::new(Code::Imprecise, name, message.into())
}
