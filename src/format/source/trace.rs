//! Finds each rewrite's call in the output, and the helpers that it leads to. No name in the source
//! has the helpers' prefix, so the text alone tells them, whatever later steps did to it.

use crate::collections::Span;
use crate::error::Lines;
use crate::format::trace::{Helpers, Shifts};
use crate::format::{KEEP, Record};
use crate::ir::Symbols;
use alloc::vec::Vec;

/// One for each of [`Helpers::mentions`].
struct Call {
    /// From the name to its closing bracket, if it has one.
    span: Span,
    /// The call among whose arguments it is.
    parent: Option<usize>,
}

#[derive(Default)]
struct Output {
    helpers: Helpers,
    calls: Vec<Call>,
}

/// `steps` are the edits that made `code` of the source.
pub fn follow(
    records: &mut [Record],
    code: &str,
    lines: Lines,
    steps: &[Shifts],
    symbols: &Symbols,
) {
    let output = Output::read(code, matches!(lines, Lines::Glsl));
    let helpers = &output.helpers;
    for Record { span, trail, .. } in records {
        let site = steps.iter().fold(*span, |span, step| step.of(span));
        let callees = trail.callees.iter().map(|&it| symbols.name(it).as_bytes());
        let calls = callees.filter_map(|it| output.call_of(helpers.names.find(it)?, site));
        let mut calls: Vec<u64> = calls.map(|it| it as u64).collect();
        crate::collections::sort(&mut calls);
        for call in calls.iter().map(|&it| output.calls[it as usize].span) {
            trail
                .spans
                .extend(trail.spans.last().is_none_or(|it| it.end < call.end).then_some(call));
        }
        trail.spans.extend(calls.is_empty().then_some(site));
        // Not those in its arguments, which are other rewrites'.
        for name in
            helpers.reached_from(&mut calls.iter().map(|&it| helpers.mentions[it as usize].1))
        {
            trail.spans.extend_from_slice(helpers.definitions_of(name));
        }
    }
}

impl Output {
    fn read(code: &str, is_glsl: bool) -> Output {
        let (mut output, mut at) = (Output::default(), 0);
        // For each open bracket: the innermost call, and whether the bracket is its own.
        let mut open: Vec<(Option<usize>, bool)> = Vec::new();
        let mut last_word = 0;
        while let Some(&byte) = code.as_bytes().get(at) {
            let (rest, inner) = (&code.as_bytes()[at..], open.last().and_then(|it| it.0));
            let up_to = |end: &str| code[at..].find(end).unwrap_or(rest.len());
            let word = rest.iter().take_while(|&&it| it.is_ascii_alphanumeric() || it == b'_');
            let word = &rest[..word.count()];
            let mut length = word.len().max(1);
            match (byte, rest.get(1)) {
                (b'/', Some(b'/')) => length = up_to("\n"),
                (b'/', Some(b'*')) => length = up_to("*/"),
                (b';', _) => open.clear(),
                (b'(', _) => {
                    let newest = output.calls.len().checked_sub(1);
                    let own = newest.filter(|&it| output.calls[it].span.start == last_word);
                    open.push((own.or(inner), own.is_some()));
                }
                (b')', _) if let Some((Some(call), true)) = open.pop() => {
                    output.calls[call].span.end = at as u32 + 1;
                }
                _ if is_added(word) => match definition(code, at, is_glsl) {
                    Some(span) => output.helpers.define(word, span),
                    None => {
                        output.helpers.mention(word, at);
                        output.calls.push(Call { span: Span::new(at, at + length), parent: inner });
                    }
                },
                _ => {}
            }
            if !byte.is_ascii_whitespace() {
                last_word = at as u32;
            }
            at += length;
        }
        output
    }

    /// The innermost call at the site that leads to `callee`. A macro's call is where that is used.
    fn call_of(&self, callee: usize, site: Span) -> Option<usize> {
        let (helpers, mentions) = (&self.helpers, &self.helpers.mentions);
        let leads = |call: usize| {
            let name = mentions[call].1;
            name == callee || helpers.reached_from(&mut [name].into_iter()).contains(&callee)
        };
        let [first, end] =
            [site.start, site.end].map(|edge| mentions.partition_point(|it| it.0 < edge));
        core::iter::successors(end.checked_sub(1), |&it| self.calls[it].parent)
            .find(|&it| self.calls[it].span.end > site.start && leads(it))
            .or_else(|| (first..mentions.len()).find(|&it| mentions[it].1 == callee))
    }
}

/// Whether it begins as [`prefix`](super::prefix) does.
fn is_added(word: &[u8]) -> bool {
    word.starts_with(b"lk")
        && word.get(8) == Some(&b'_')
        && word[2..8].iter().all(u8::is_ascii_hexdigit)
}

/// The lines of the function or the macro whose name is `at`, with our comment above them.
fn definition(code: &str, at: usize, is_glsl: bool) -> Option<Span> {
    const LONGEST_LEAD: usize = 64;
    let line_of = |end: usize| code[..end].rfind('\n').map_or(0, |it| it + 1);
    // A source may be one long line.
    let near = &code[code.floor_char_boundary(at.saturating_sub(LONGEST_LEAD))..at];
    let lead = near.rsplit_once('\n')?.1;
    let start = at - lead.len();
    let line = code[start..].lines().next()?;
    let has_body = || {
        let is_type = |word: &str| word.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        let after = code[at..start + line.len()].split_once(')').map_or("", |it| it.1);
        is_glsl && !lead.is_empty() && lead.split(' ').all(is_type) && after.starts_with(" {")
    };
    if !matches!(lead, "fn " | "#define ") && !has_body() {
        return None;
    }
    let length = if line.ends_with('{') { code[start..].find("\n}")? + 2 } else { line.len() };
    let above = line_of(start - 1);
    let is_ours = code[above..].strip_prefix("// ").is_some_and(|it| it.starts_with(KEEP));
    Some(Span::new(if is_ours { above } else { start }, start + length))
}
