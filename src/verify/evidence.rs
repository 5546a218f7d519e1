//! Watches a lowering, and collects the programs to run. So `verify` serves every format.

use super::promise::Promise;
use super::report::{Datum, RuleReport};
use super::rule::RuleCheck;
use crate::interpret::{Library, compile, model::Model};
use crate::ir::{Function, Op, Symbol, Type};
use crate::options::Target;
use crate::pass::{Applied, Pipeline};
use crate::request::Observer;
use crate::rules::{self, Bound};
use crate::sample::{Sample, cost};
use crate::target::{Profile, Support};
use alloc::{string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

#[derive(Default)]
pub struct Evidence {
    pub before: Library,
    pub after: Library,
    /// Each function's name in both libraries.
    pub functions: Vec<[Symbol; 2]>,
    pub rules: Vec<(RuleReport, Option<RuleCheck>)>,
    /// By symbol before: whether it was seen, and if so whether its own rules are all exact.
    is_exact: Vec<Option<bool>>,
    current: Symbol,
    seen: Vec<Sample>,
}

impl Observer for RefCell<Evidence> {
    fn before(&self, function: &Function) {
        let evidence = &mut *self.borrow_mut();
        evidence.current = evidence.before.add(function, true);
    }

    fn after(&self, function: &Function, applied: &[Applied], profile: &Profile) {
        let evidence = &mut *self.borrow_mut();
        let mut is_exact = true;
        for applied in applied {
            let is_fold = applied.op.three_operand_form().is_some()
                && matches!(applied.rule, "min3" | "max3" | "mid3" | "med3" | "minmax" | "maxmin");
            // The other passes change no arithmetic, and are checked with their functions.
            let bound = rules::named(applied.rule, applied.op, applied.ty).map(|rule| rule.bound);
            let Some(bound) = bound.or(is_fold.then_some(Bound::Exact)) else { continue };
            let sample = if is_fold {
                Sample::of_fold(function, applied.instruction, applied.rule)
            } else {
                Sample::of(function, applied.instruction)
            };
            let promise = Promise::new(&sample, bound, profile);
            is_exact &= promise.is_exact();
            if !evidence.seen.contains(&sample) {
                evidence.seen.push(sample.clone());
                evidence.rules.push(prepare(function, applied, sample, promise, profile));
            }
        }
        let names = [evidence.current, evidence.after.add(function, false)];
        evidence.is_exact.resize(evidence.is_exact.len().max(names[0].index() + 1), None);
        if evidence.is_exact[names[0].index()].replace(is_exact).is_none() {
            evidence.functions.push(names);
        }
    }
}

impl Evidence {
    /// Whether the rules in a function, and in all that it calls, are exact.
    pub fn is_wholly_exact(&self, name: Symbol) -> bool {
        let (mut unseen, mut waiting) = (self.is_exact.clone(), Vec::from([name]));
        while let Some(name) = waiting.pop() {
            match (unseen.get_mut(name.index()).and_then(Option::take), self.before.get(name)) {
                (Some(false), _) => return false,
                (Some(true), Some(Ok(program))) => waiting.extend(program.callees()),
                _ => {}
            }
        }
        true
    }
}

/// Lowers the instruction again, by itself, so that it can run whatever surrounds it.
fn prepare(
    within: &Function,
    applied: &Applied,
    sample: Sample,
    promise: Promise,
    profile: &Profile,
) -> (RuleReport, Option<RuleCheck>) {
    let flags: Vec<&str> = sample.flags.iter_names().map(|(name, _)| name).collect();
    let constant = |&(ty, bits): &(Type, Option<u64>)| {
        bits.map_or(Datum::Nothing, |bits| Datum::read(ty, &mut core::iter::repeat(bits)))
    };
    let mut report = RuleReport {
        operation: applied.op.name(applied.ty),
        ty: within.symbols.type_name(if applied.op.is_lanewise() {
            applied.ty.element()
        } else {
            applied.ty
        }),
        rule: applied.rule,
        flags: flags.join(" ").to_ascii_lowercase(),
        constants: sample.operands.iter().map(constant).collect(),
        bound: promise.bound.to_string(),
        status: "skipped",
        ..RuleReport::default()
    };
    let programs = || {
        let mut types = sample.operands.iter().map(|it| it.0).chain([sample.result]);
        if types.any(|ty| ty.field(0).unwrap_or(ty).width() == 0) {
            return Err(String::from("uses a type that cannot be run"));
        }
        let (mut function, mut names) = (Function::default(), Default::default());
        sample.build(&mut function);
        function.header.cpu =
            within.header.cpu.map(|cpu| function.symbols.intern(within.symbols.name(cpu)));
        let before = compile(&function, &mut names, false)?;
        Pipeline::new(profile).run(&mut function).map_err(|fault| fault.0.2)?;
        Ok((before, compile(&function, &mut names, false)?, cost(&function)))
    };
    match programs() {
        Ok((before, after, cost)) => {
            report.cost = cost as u32;
            let worst_case = Model {
                is_worst_case: profile.target != Target::Generic,
                truncates_to_half: profile.legality.support(Op::ToHalf, Type::F32)
                    == Support::Unreliable,
            };
            (report, Some(RuleCheck { sample, promise, before, after, worst_case }))
        }
        Err(why) => (RuleReport { reason: Some(why), ..report }, None),
    }
}
