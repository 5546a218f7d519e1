//! The functions that convert halves, pack words, and compute with 64 bits. Each is one operation,
//! and its body comes from the rules.

use super::grammar::op;
use super::graph::Graph;
use super::names::name_of;
use super::{Emulator, Findings, Job};
use crate::collections::Dictionary;
use crate::error::{Code, Fault, Span};
use crate::format::spirv::{
    codes,
    module::{HEADER_WORDS, Module},
    write::Writer,
};
use crate::format::{MAX_WARNINGS, Record, Wanted};
use crate::ir::{Flags, Function, Kinds, Language, Node, Op, Role, Type, Value, check_types};
use crate::pass::{Applied, PassSet, Pipeline, Sharing, sample::Sample};
use alloc::{format, vec::Vec};
use core::ops::Range;

/// An operation, its `imm`, and its result.
pub type Step = (Op, u8, Type);

/// An instruction: its first word, the function that needs it, and what its name is known by.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Site {
    pub at: usize,
    pub function: u32,
    pub code: u16,
}

struct Helper {
    sample: Sample,
    /// Done to the sample's result, to give a type that every module may pass.
    then: Option<Step>,
    id: u32,
    first_site: Site,
}

#[derive(Default)]
pub struct Helpers {
    all: Vec<Helper>,
    places: Dictionary<usize>,
    /// Each call that stands for an operation on 64 bits, and its helper's place.
    calls: Vec<(Site, usize)>,
}

impl Helpers {
    pub fn call_count(&self) -> usize {
        self.calls.len()
    }

    /// For an instruction that shares the function which makes these calls.
    pub fn call_again(&mut self, site: Site, calls: Range<usize>) {
        calls.for_each(|at| self.calls.push((site, self.calls[at].1)));
    }
}

impl Helper {
    /// Gives the operation.
    fn build(&self, function: &mut Function) -> Value {
        let Some((op, imm, ty)) = self.then else { return self.sample.build(function) };
        // With a pair for its result, the sample would go on to measure it.
        let instruction = Sample { result: Type::I32, ..self.sample.clone() }.build(function);
        function[instruction].ty = self.sample.result;
        function.order.pop();
        let result = function.append(Node::new(op, ty).with_imm(imm), &[instruction]);
        function.append(Node::new(Op::Ret, Type::VOID), &[result]);
        instruction
    }
}

impl Emulator<'_> {
    /// A helper for small types. Integer operands must be unsigned.
    #[inline(never)]
    pub(super) fn call(&mut self, op: Op, lanes: u32, operands: &[u32]) -> u32 {
        let [floats, words] = [Type::F32, Type::I32]
            .map(|it| it.with_lanes(if lanes > 1 { lanes as usize } else { 0 }));
        let (operand, result) = match op {
            Op::RoundToHalf => (floats, floats),
            Op::DecodeHalf => (words, floats),
            Op::EncodeHalf | Op::EncodeHalves => (floats, Type::I32),
            _ => (words, words),
        };
        let (flags, types) = (Flags::empty(), alloc::vec![(operand, None); operands.len()]);
        let sample =
            Sample { op, imm: 0, flags, result, operands: types, inner: None, is_median: false };
        self.call_helper(sample, None, operands)
    }

    /// `arguments` are the sample's operands that are not constants.
    #[inline(never)]
    pub(super) fn call_helper(
        &mut self,
        sample: Sample,
        then: Option<Step>,
        arguments: &[u32],
    ) -> u32 {
        let (step, mut key) = ((sample.op, sample.imm, sample.result), Vec::new());
        let mut note = |number: u64| key.extend_from_slice(&number.to_le_bytes());
        for (op, imm, ty) in [step, then.unwrap_or(step)] {
            note(ty.code() << 32 | (op as u64) << 8 | u64::from(imm));
        }
        for &(ty, bits) in &sample.operands {
            note(ty.code() << 1 | u64::from(bits.is_some()));
            note(bits.unwrap_or(0));
        }
        let place = *self.helpers.places.entry(&key[..], || self.helpers.all.len());
        if place == self.helpers.all.len() {
            let id = self.new_id();
            self.helpers.all.push(Helper { sample, then, id, first_site: self.site });
        }
        self.helpers.calls.extend(self.splits.then_some((self.site, place)));
        let operands = [&[self.helpers.all[place].id], arguments].concat();
        self.typed(op::FUNCTION_CALL, self.number_for(then.unwrap_or(step).2), &operands)
    }

    /// Adds the helpers to `words`, which calls them.
    pub(super) fn define_helpers(
        mut self,
        words: Vec<u32>,
        job: Job,
        findings: Findings,
    ) -> Result<Vec<u32>, Fault<Span>> {
        // An operation keeps its id through the earlier steps, but not its place.
        let input = Graph::new(
            if self.helpers.calls.is_empty() { &job.input[..HEADER_WORDS] } else { job.input },
            Kinds::empty(),
        )?;
        let span_of = |site: Site| match input.definition(self.graph.words[site.at + 2]) {
            it if it.at == 0 => Span::default(),
            it => it.span(),
        };
        let ids: Vec<u32> = self.helpers.all.iter().map(|it| it.id).collect();
        let mut module = Module::scan(&words, 0, &ids)?;
        let mut profile = job.profile.clone();
        let (sharing, role) = match self.splits {
            true => (Sharing::EveryPart, Role::Input),
            false => (Sharing::KeepingBlocks, Role::Operation),
        };
        if self.splits {
            codes::allow_word_instructions(&mut profile);
            // A scan finds no array, and the helpers must take the very ones that they are given.
            core::mem::swap(&mut module.declared, &mut self.module.declared);
        }
        let mut writer = Writer::new(module, profile.legality.clone(), profile.folds_min3);
        let mut pipeline = Pipeline::new(&profile, PassSet::ALL)
            .observed_by(job.request.observer)
            .explaining(self.splits && job.request.wanted == Wanted::Rewrites)
            .sharing(sharing);
        let (mut function, mut rewrites) = (Function::default(), Vec::new());
        for helper in &self.helpers.all {
            let (instruction, span) = (helper.build(&mut function), span_of(helper.first_site));
            check_types(&function, instruction)
                .map_err(|it| Fault::new(Code::InvalidIr, span, it))?;
            function.header.role = role;
            function.header.name = function.symbols.intern(&format!("%{}", helper.id));
            writer.promise(function.header.name, helper.id);
            (pipeline.run(&mut function))
                .and_then(|()| writer.define(&function))
                .and_then(|()| pipeline.lower_shared(&mut function, &mut |it| writer.define(it)))
                .map_err(|fault| fault.at(span))?;
            writer.check_bound()?;
            rewrites.push(pipeline.report.rewrites.drain(..).next());
            let room = MAX_WARNINGS.saturating_sub(findings.warnings.len());
            findings
                .warnings
                .extend(pipeline.report.warnings.drain(..).take(room).map(|it| it.at(span)));
        }
        self.record_calls(&rewrites, &span_of, findings);
        Ok(writer.finish(job.sheds_trinary).unwrap_or(words))
    }

    /// An instruction has one rewrite for each operation that it needs, however many lanes do.
    fn record_calls(
        &self,
        rewrites: &[Option<Applied>],
        span_of: &dyn Fn(Site) -> Span,
        out: Findings,
    ) {
        let (mut names, mut function) = (Dictionary::default(), (0, out.symbols.intern("")));
        for calls in self.helpers.calls.chunk_by(|a, b| a.0 == b.0) {
            let (site, start) = (calls[0].0, out.records.len());
            if function.0 != site.function {
                function =
                    (site.function, out.symbols.intern(&self.module.function_name(site.function)));
            }
            let name = *names.entry(u64::from(site.code), || name_of(site.code));
            for applied in calls.iter().filter_map(|it| rewrites[it.1].as_ref()) {
                match out.records[start..].iter_mut().find(|it| it.applied.op == applied.op) {
                    Some(earlier) => earlier.applied.added += applied.added + 1,
                    None => out.records.push(Record {
                        applied: Applied { ..*applied },
                        source_name: name
                            .unwrap_or(applied.op.name_in(Language::Spirv, applied.ty)),
                        function: function.1,
                        span: span_of(site),
                        trail: Default::default(),
                    }),
                }
            }
        }
    }
}
