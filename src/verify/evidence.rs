//! Watches a lowering, and collects the programs to run. So `verify` serves every format.

use super::promise::Promise;
use super::report::{Datum, NumberType, RuleReport};
use super::rule::RuleCheck;
use crate::error::{Code, Diagnostic};
use crate::interpret::{Library, compile, model::Model};
use crate::ir::{Function, Language, Op, Predicate, Role, Symbol, Type};
use crate::pass::sample::cost;
use crate::pass::{Applied, Observer, Pipeline, Reports, Subject};
use crate::rules::Bound;
use alloc::{format, string::String, string::ToString, vec::Vec};
use core::cell::RefCell;

#[derive(Default)]
pub struct Evidence {
    pub before: Library,
    pub after: Library,
    pub functions: Vec<Lowering>,
    pub rules: Vec<(RuleReport, Option<RuleCheck>)>,
    /// The operations that some rule replaces with other bits, as `keep` names them.
    pub inexact: Vec<&'static str>,
    pub language: Language,
    /// By symbol before: its place in `functions`.
    places: Vec<Option<usize>>,
    /// Only the rules are wanted.
    pub skips_functions: bool,
    current: Symbol,
    reports: Reports,
}

/// A function, before and after.
pub struct Lowering {
    /// Its name in both libraries.
    pub names: [Symbol; 2],
    /// How many rewrites it has that a rule's own check does not speak for.
    pub other_rewrites: u32,
}

impl Observer for RefCell<Evidence> {
    fn before(&self, function: &Function) {
        let evidence = &mut *self.borrow_mut();
        if !evidence.skips_functions {
            evidence.current = evidence.before.add(function, true);
        }
    }

    fn after(&self, function: &Function, applied: &mut [Applied], pipeline: &Pipeline) {
        let evidence = &mut *self.borrow_mut();
        evidence.language = pipeline.profile().language;
        applied.iter_mut().for_each(|it| evidence.note(function, it, pipeline));
        if evidence.skips_functions {
            return;
        }
        let names = [evidence.current, evidence.after.add(function, false)];
        // A part has no meaning of its own to keep. It is run within its callers.
        if function.header.role == Role::Part {
            return;
        }
        evidence.places.resize(evidence.places.len().max(names[0].index() + 1), None);
        let other_rewrites = applied.iter().filter(|it| it.report.is_none()).count() as u32;
        if evidence.places[names[0].index()].is_none() {
            evidence.places[names[0].index()] = Some(evidence.functions.len());
            evidence.functions.push(Lowering { names, other_rewrites });
        }
    }
}

impl Evidence {
    /// A function's place in `functions`.
    pub fn place_of(&mut self, name: &str) -> Option<usize> {
        *self.places.get(self.before.names.intern(name).index())?
    }

    pub fn check_report(&self, report: usize, code: Code) -> Result<(), Diagnostic> {
        let count = self.rules.len();
        let message =
            || format!("there is no report {report}: they count from 0, and there are {count}");
        (report < count).then_some(()).ok_or_else(|| Diagnostic::new(code, message()))
    }

    fn note(&mut self, function: &Function, applied: &mut Applied, pipeline: &Pipeline) {
        let Some(subject) = self.reports.number(function, applied, pipeline.rules()) else {
            return;
        };
        let rule = pipeline.rules().named(applied.rule, applied.op, applied.ty);
        let promise = Promise::new(&subject.sample, rule, applied.ty.element(), pipeline.profile());
        let operation = applied.op.name(applied.ty);
        if !promise.is_exact() && !self.inexact.contains(&operation) {
            self.inexact.push(operation);
        }
        let (report, check) = prepare(function, applied, subject.clone(), promise, pipeline);
        let resembles = self.reports.resembling_newest().map(|it| it as u32);
        self.rules.push((RuleReport { resembles, ..report }, check));
    }
}

/// Lowers the instruction again, by itself, so that it can run whatever surrounds it.
fn prepare(
    within: &Function,
    applied: &Applied,
    Subject { sample, estimated }: Subject,
    promise: Promise,
    pipeline: &Pipeline,
) -> (RuleReport, Option<RuleCheck>) {
    let profile = pipeline.profile();
    let mut flags: Vec<&str> = sample.flags.iter_names().map(|(name, _)| name).collect();
    if matches!(sample.op, Op::ICmp | Op::FCmp) {
        flags.push(Predicate::NAMES[usize::from(sample.imm)]);
    }
    let constant = |&(ty, bits): &(Type, Option<u64>)| {
        bits.map_or(Datum::Nothing, |bits| Datum::read(ty, &mut core::iter::repeat(bits)))
    };
    let mut report = RuleReport {
        operation: applied.op.name(applied.ty),
        source_name: applied.op.name_in(profile.language, applied.ty),
        ty: within.symbols.type_name(if applied.op.is_lanewise() {
            applied.ty.element()
        } else {
            applied.ty
        }),
        rule: applied.rule,
        flags: flags.join(" ").to_ascii_lowercase(),
        constants: sample.operands.iter().map(constant).collect(),
        bound: promise.bound.to_string(),
        worst_case_bound: promise.worst_case.to_string(),
        status: "skipped",
        ..RuleReport::default()
    };
    let programs = || {
        let mut types = sample.operands.iter().map(|it| it.0).chain([sample.result]);
        if types.any(|ty| ty.field(0).unwrap_or(ty).width() == 0) {
            return Err(String::from("uses a type that cannot be run"));
        }
        let (mut function, mut names) = (Function::default(), Default::default());
        let instruction = sample.build(&mut function);
        function.header.cpu =
            within.header.cpu.map(|cpu| function.symbols.intern(within.symbols.name(cpu)));
        let before = compile(&function, &mut names, false)?;
        // The rule is given an estimate, as it was in the source, and then runs on that very value.
        let estimate = estimated.map(|at| function.operands(instruction)[at]);
        estimate.inspect(|&it| function[it].op = Op::Param);
        pipeline.fresh().run(&mut function).map_err(|fault| fault.0.2)?;
        estimate.inspect(|&it| function[it].op = Op::Const);
        Ok((before, compile(&function, &mut names, false)?, cost(&function)))
    };
    match programs() {
        Ok((before, after, cost)) => {
            report.cost = cost as u32;
            let mut worst_cases = Model::worst_cases(&profile.legality);
            if promise.is_fast || promise.bound == Bound::Formula && profile.legality.reassociates {
                // Like the built-ins that they replace, these may overflow on the way.
                worst_cases.iter_mut().for_each(|model| *model = model.with_sound_specials());
            }
            let check = RuleCheck { sample, promise, before, after, worst_cases };
            report.parameters = check.parameters().into_iter().map(NumberType::of).collect();
            report.result = Some(NumberType::of(check.result()));
            (report, Some(check))
        }
        Err(why) => (RuleReport { reason: Some(why), ..report }, None),
    }
}
