//! Numbers the different things that rules were applied to. `verify` has a report for each.

use super::sample::Sample;
use super::{Applied, Observer, Pipeline};
use crate::ir::{Function, Role};
use crate::rules::RuleSet;
use alloc::vec::Vec;
use core::cell::RefCell;

/// What one report is about.
#[derive(Clone, PartialEq)]
pub struct Subject {
    pub sample: Sample,
    /// One of its constants, of which the rule knows only an [estimate](Function::estimate).
    pub estimated: Option<usize>,
}

#[derive(Default)]
pub struct Reports {
    seen: Vec<Subject>,
}

impl Subject {
    fn without_estimate(&self) -> Sample {
        let mut sample = self.sample.clone();
        self.estimated.inspect(|&at| sample.operands[at].1 = None);
        sample
    }
}

impl Reports {
    /// The first report that differs from the newest only in an estimate.
    pub fn resembling_newest(&self) -> Option<usize> {
        let (newest, earlier) = self.seen.split_last()?;
        earlier.iter().position(|it| {
            it.estimated.or(newest.estimated).is_some()
                && it.without_estimate() == newest.without_estimate()
        })
    }

    /// Gives the rewrite its number, unless it changes no arithmetic. Gives its subject if it is new.
    pub fn number(
        &mut self,
        function: &Function,
        applied: &mut Applied,
        rules: RuleSet,
    ) -> Option<&Subject> {
        let is_fold = applied.op.three_operand_form().is_some()
            && matches!(applied.rule, "min3" | "max3" | "mid3" | "med3");
        let mut sample = match rules.named(applied.rule, applied.op, applied.ty) {
            // A part has no meaning of its own to keep. It is run within its callers.
            _ if function.header.role == Role::Part => return None,
            _ if is_fold => Sample::of_fold(function, applied.instruction, applied.rule),
            Some(_) => Sample::of(function, applied.instruction),
            None => return None,
        };
        let mut operands = function.operands(applied.instruction).iter().enumerate();
        let estimate = operands.find_map(|(at, &it)| Some((at, function.estimate(it)?)));
        estimate.inspect(|&(at, bits)| sample.operands[at].1 = Some(bits));
        let subject = Subject { sample, estimated: estimate.map(|it| it.0) };
        let known = self.seen.iter().position(|it| *it == subject);
        applied.report = Some(known.unwrap_or(self.seen.len()) as u32);
        known.is_none().then(|| &*self.seen.push_mut(subject))
    }
}

impl Observer for RefCell<Reports> {
    fn before(&self, _: &Function) {}

    fn after(&self, function: &Function, applied: &mut [Applied], pipeline: &Pipeline) {
        applied
            .iter_mut()
            .for_each(|it| _ = self.borrow_mut().number(function, it, pipeline.rules()));
    }
}
