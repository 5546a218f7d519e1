//! Gives each rewrite the text that was written for its instruction, and its shared functions.

use crate::collections::{Span, order_by};
use crate::format::Record;
use crate::format::llvm::lexer::is_name_byte;
use crate::format::trace::{Helpers, Shifts};
use crate::ir::SHARED_PREFIX;
use alloc::vec::Vec;

/// What the writer notes as it goes.
#[derive(Default)]
pub struct Written {
    runs: Vec<Run>,
    /// The edits that were made to the output afterwards.
    pub steps: [Shifts; 2],
}

/// Consecutive text for one instruction of the input.
struct Run {
    instruction: Span,
    text: Span,
    /// It stands where the instruction stood.
    is_home: bool,
}

impl Written {
    /// `follows` says that nothing of the input has been kept since the last text.
    #[inline(never)]
    pub fn note(&mut self, instruction: Span, text: Span, is_home: bool, follows: bool) {
        match self.runs.last_mut() {
            Some(last) if follows && last.instruction == instruction => {
                (last.text.end, last.is_home) = (text.end, last.is_home || is_home);
            }
            _ => self.runs.push(Run { instruction, text, is_home }),
        }
    }

    pub fn follow(&self, records: &mut [Record], code: &str) {
        let key = |run: &Run| 2 * run.instruction.start + u32::from(!run.is_home);
        let runs: Vec<&Run> = order_by(&self.runs, key).map(|at| &self.runs[at]).collect();
        let helpers = shared_functions(code);
        for Record { span, trail, .. } in records {
            let first = runs.partition_point(|it| it.instruction.start < span.start);
            for run in runs[first..].iter().take_while(|it| it.instruction == *span) {
                trail.spans.push(self.steps.iter().fold(run.text, |text, step| step.of(text)));
            }
            // Its own line is gone, and what stands for it is elsewhere.
            if trail.spans.len() > 1 && trail.spans[0].is_empty() {
                trail.spans.remove(0);
            }
            helpers.follow(&mut trail.spans);
        }
    }
}

fn shared_functions(code: &str) -> Helpers {
    let mut helpers = Helpers::default();
    let sigils = memchr::memchr_iter(b'@', code.as_bytes());
    for at in sigils.filter(|&at| code[at + 1..].starts_with(SHARED_PREFIX)) {
        let name = &code.as_bytes()[at + 1..];
        let name = &name[..name.iter().take_while(|&&it| is_name_byte(it)).count()];
        let line = memchr::memrchr(b'\n', &code.as_bytes()[..at]).map_or(0, |it| it + 1);
        match code[line..].starts_with("define internal ").then(|| code[at..].find("\n}")) {
            Some(Some(end)) => helpers.define(name, Span::new(line, at + end + 2)),
            _ => helpers.mention(name, at),
        }
    }
    helpers
}
