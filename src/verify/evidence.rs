//! Watches a lowering, and collects the programs to run. So `verify` serves every format.

use super::promise::Promise;
use super::report::{Datum, RuleReport};
use super::rule::RuleCheck;
use crate::interpret::{Library, compile, model::Model};
use crate::ir::{Function, Language, Op, Predicate, Role, Symbol, Type};
use crate::pass::sample::{Sample, cost};
use crate::pass::{Applied, Observer, Pipeline};
use crate::rules::Bound;
use alloc::{string::String, string::ToString, vec::Vec};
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
    current: Symbol,
    seen: Vec<Sample>,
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
        evidence.current = evidence.before.add(function, true);
    }

    fn after(&self, function: &Function, applied: &[Applied], pipeline: &Pipeline) {
        let evidence = &mut *self.borrow_mut();
        evidence.language = pipeline.profile().language;
        let names = [evidence.current, evidence.after.add(function, false)];
        // A part has no meaning of its own to keep. It is run within its callers.
        if function.header.role == Role::Part {
            return;
        }
        evidence.places.resize(evidence.places.len().max(names[0].index() + 1), None);
        let mut other_rewrites = 0;
        for applied in applied {
            other_rewrites += u32::from(!evidence.note(function, applied, pipeline));
        }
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

    /// False for a pass that changes no arithmetic, which can be checked only with its function.
    fn note(&mut self, function: &Function, applied: &Applied, pipeline: &Pipeline) -> bool {
        let is_fold = applied.op.three_operand_form().is_some()
            && matches!(applied.rule, "min3" | "max3" | "mid3" | "med3");
        let rule = pipeline.rules().named(applied.rule, applied.op, applied.ty);
        let sample = match rule {
            _ if is_fold => Sample::of_fold(function, applied.instruction, applied.rule),
            Some(_) => Sample::of(function, applied.instruction),
            None => return false,
        };
        if !self.seen.contains(&sample) {
            let promise = Promise::new(&sample, rule, applied.ty.element(), pipeline.profile());
            let operation = applied.op.name(applied.ty);
            if !promise.is_exact() && !self.inexact.contains(&operation) {
                self.inexact.push(operation);
            }
            self.seen.push(sample.clone());
            self.rules.push(prepare(function, applied, sample, promise, pipeline));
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
        sample.build(&mut function);
        function.header.cpu =
            within.header.cpu.map(|cpu| function.symbols.intern(within.symbols.name(cpu)));
        let before = compile(&function, &mut names, false)?;
        pipeline.fresh().run(&mut function).map_err(|fault| fault.0.2)?;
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
            (report, Some(RuleCheck { sample, promise, before, after, worst_cases }))
        }
        Err(why) => (RuleReport { reason: Some(why), ..report }, None),
    }
}
