//! The passes, and the pipeline that runs them on one function at a time.

mod dxil;
mod edit;
mod explain;
mod legalize;
mod long_switch;
pub mod min3;
mod misfits;
mod outline;
mod promote;
mod reports;
pub mod sample;
mod scalarize;
mod split;
mod tuples;
mod uniformity;
mod wide;

pub use legalize::{Legalizer, Scope};
pub use outline::Sharing;
pub use reports::{Reports, Subject};

use crate::builder::Calls;
use crate::error::Code;
use crate::ir::Fault;
use crate::ir::{Cfg, Function, Kinds, Language, Op, Role, Type, Value, validate};
use crate::options::{Accuracy, Pass, Target};
use crate::rules::{Risk, RuleSet};
use crate::target::Profile;
use alloc::{format, rc::Rc, vec::Vec};
use core::mem::{replace, take};
use dxil::Style;
use edit::Editor;
use explain::Explainer;
use legalize::Means;
use outline::Outliner;
use scalarize::Scalarizer;

/// Far above any real function, and reached within a second and a gigabyte.
const MAX_VALUES: usize = 1 << 22;

/// This many operands count as one value, so that a long phi or a wide constant is bounded too.
pub const OPERANDS_PER_VALUE: usize = 4;

/// Sees each function that a pipeline runs on, whatever the format. It may see one twice.
pub trait Observer {
    fn before(&self, function: &Function);
    fn after(&self, function: &Function, applied: &mut [Applied], pipeline: &Pipeline);
}

/// What the passes did to the current function.
#[derive(Default)]
pub struct Report {
    pub rewrites: Vec<Applied>,
    pub warnings: Vec<Fault>,
}

/// A rule, applied to an instruction of the input.
pub struct Applied {
    pub instruction: Value,
    pub op: Op,
    pub ty: Type,
    pub rule: &'static str,
    /// These two are set only by a pipeline that is [explaining](Pipeline::explaining).
    pub risk: &'static Risk,
    pub added: u32,
    /// Set by an observer that keeps [`Reports`].
    pub report: Option<u32>,
}

impl Report {
    /// Notes that `rule` rewrote `value`, under the input's instruction that it stands for.
    fn record(&mut self, function: &Function, value: Value, rule: &'static str) {
        let instruction = function.origin(value);
        // Reaching into an expansion is part of that rewrite; reaching into lanes is one more.
        let is_lane = function[value].op == function[instruction].op;
        let repeats = |last: &Applied| last.instruction == instruction && last.rule == rule;
        if is_lane && !self.rewrites.last().is_some_and(repeats) {
            let (op, ty) = (function[instruction].op, function.operating_type(instruction));
            let (risk, added) = (Risk::RESHAPED, 0);
            self.rewrites.push(Applied { instruction, op, ty, rule, risk, added, report: None });
        }
    }
}

pub fn check_size<At>(values: usize, at: At) -> Result<(), Fault<At>> {
    if values <= MAX_VALUES {
        return Ok(());
    }
    let message = format!("the lowered function is past the limit of {MAX_VALUES} values");
    Err(Fault::new(Code::Limit, at, message))
}

/// The passes that a pipeline can run. A program has the code of just those sets that it names.
#[derive(Clone, Copy)]
pub struct PassSet {
    run: fn(&mut Pipeline, &mut Function) -> Result<(), Fault>,
    means: Means,
}

/// Its flag tells whether the function has been validated, and found sound.
type RunPasses<'a> = fn(&mut Pipeline<'a>, &mut Function, bool) -> Result<(), Fault>;

impl PassSet {
    pub const ALL: PassSet =
        PassSet { run: |it, f| it.run_watched(f, Pipeline::run_and_check), means: Means::ALL };

    /// Those that serve every format. A source language refuses the rest as options.
    #[cfg(feature = "source")]
    pub const COMMON: PassSet = PassSet {
        run: |it, f| it.run_watched(f, Pipeline::run_common_passes),
        means: Means::COMMON,
    };

    /// The default guards of a source language. Nothing is validated, observed or explained.
    #[cfg(feature = "wgsl")]
    pub const GUARDS: PassSet = PassSet { run: |it, f| it.legalize(f), means: Means::GUARDS };
}

/// Holds each pass's memory from one function to the next.
pub struct Pipeline<'a> {
    profile: Rc<Profile<'a>>,
    set: PassSet,
    observer: Option<&'a dyn Observer>,
    pub report: Report,
    cfg: Cfg,
    order: Vec<Value>,
    legalizer: Legalizer<'a>,
    scalarizer: Scalarizer,
    sharing: Sharing,
    outliner: Outliner,
    checker: dxil::Checker,
    explainer: Option<Explainer>,
}

impl<'a> Pipeline<'a> {
    pub fn new(profile: &Profile<'a>, set: PassSet) -> Self {
        let profile = Rc::new(profile.clone());
        Pipeline {
            legalizer: Legalizer::new(profile.clone(), set.means),
            profile,
            set,
            observer: None,
            report: Report::default(),
            cfg: Cfg::default(),
            order: Vec::new(),
            scalarizer: Scalarizer::default(),
            sharing: Sharing::None,
            outliner: Outliner::default(),
            checker: dxil::Checker::default(),
            explainer: None,
        }
    }

    pub fn profile(&self) -> &Profile<'a> {
        &self.profile
    }

    pub fn rules(&self) -> RuleSet {
        self.set.means.rules
    }

    /// Another with the same profile and passes, which has run nothing and has no observer.
    pub fn fresh(&self) -> Self {
        Pipeline::new(&self.profile, self.set)
    }

    pub fn observed_by(self, observer: Option<&'a dyn Observer>) -> Self {
        Pipeline { observer, ..self }
    }

    /// With `is_wanted`, each rewrite is given its risk and its count.
    pub fn explaining(self, is_wanted: bool) -> Self {
        Pipeline { explainer: is_wanted.then(Explainer::default), ..self }
    }

    /// For a format that can add functions. It must then call [`Pipeline::lower_shared`].
    pub fn sharing(mut self, sharing: Sharing) -> Self {
        if sharing == Sharing::EveryPart && self.profile.outlines {
            self.legalizer.functions().calls = Calls::All;
        }
        Pipeline { sharing, ..self }
    }

    /// Lowers each shared function that is called and not yet written, and hands it to `write`.
    /// It borrows the symbols of `caller`. A fault is at the instruction that first needed it.
    pub fn lower_shared(
        &mut self,
        caller: &mut Function,
        write: &mut dyn FnMut(&Function) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let (mut queue, mut next) = (take(&mut self.legalizer.functions().waiting), 0);
        while let Some((site, function)) = queue.get_mut(next) {
            let (site, mut function) = (*site, take(function));
            split::retarget_phis(&mut function, &[]);
            function.symbols = take(&mut caller.symbols);
            // Its call is the rewrite.
            let report = take(&mut self.report);
            let written = self.run(&mut function).and_then(|()| write(&function));
            caller.symbols = function.symbols;
            let warnings = replace(&mut self.report, report).warnings;
            self.report.warnings.extend(warnings.into_iter().map(|warning| warning.at(site)));
            written.map_err(|fault| fault.at(site))?;
            queue.extend(self.legalizer.functions().waiting.drain(..).map(|it| (site, it.1)));
            next += 1;
        }
        Ok(())
    }

    pub fn run(&mut self, function: &mut Function) -> Result<(), Fault> {
        (self.set.run)(self, function)
    }

    /// Validates the function first, and tells the explainer and the observer what was done.
    fn run_watched(&mut self, function: &mut Function, run: RunPasses<'a>) -> Result<(), Fault> {
        self.observer.inspect(|observer| observer.before(function));
        let checks = self.profile.validates || cfg!(debug_assertions);
        let flaw = checks.then(|| validate(function, &mut self.cfg).err()).flatten();
        let rewrites = self.report.rewrites.len();
        run(self, function, checks && flaw.is_none())?;
        let applied = &mut self.report.rewrites[rewrites..];
        if let Some(explainer) = &mut self.explainer
            && function.header.role == Role::Input
            && !applied.is_empty()
        {
            explainer.run(function, applied, &self.profile, self.set.means);
        }
        if let Some(observer) = self.observer {
            let mut all = take(&mut self.report.rewrites);
            observer.after(function, &mut all[rewrites..], self);
            self.report.rewrites = all;
        }
        match flaw.filter(|_| self.profile.validates) {
            Some(flaw) if self.report.rewrites.len() > rewrites => return Err(flaw),
            // What is not lowered is not touched, and so cannot be made worse.
            flaw => self.report.warnings.extend(flaw),
        }
        Ok(())
    }

    /// Runs any passes, and then refuses what DXIL cannot have.
    fn run_and_check(&mut self, function: &mut Function, is_sound: bool) -> Result<(), Fault> {
        // Whoever names the passes may leave the rest to others.
        let must_be_dxil = self.profile.validates && self.profile.target == Target::Dxil;
        if must_be_dxil && is_sound {
            dxil::check_loops(function, &self.cfg)?;
        }
        let is_for_llc = self.profile.validates
            && self.profile.language == Language::Llvm
            && !matches!(self.profile.target, Target::Dxil | Target::Generic);
        if is_for_llc {
            let Pipeline { profile, order, report, .. } = self;
            misfits::resize_counts(
                &mut Editor::new(function, order, report, false),
                &profile.legality,
            );
        }
        self.run_passes(function, is_sound, Self::run_any_pass)?;
        if is_for_llc {
            misfits::warn(function, &self.profile, &mut self.report);
        }
        if must_be_dxil {
            let Pipeline { checker, profile, order, report, .. } = self;
            checker.run(&mut Editor::new(function, order, report, false), &profile.legality)?;
        }
        Ok(())
    }

    fn run_passes(
        &mut self,
        function: &mut Function,
        is_sound: bool,
        run_pass: fn(&mut Self, &mut Function, Pass) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        for &pass in self.profile.passes {
            run_pass(self, function, pass)?;
            check_size(function.value_count(), function.order[0])?;
            if cfg!(debug_assertions) && is_sound {
                validate(function, &mut self.cfg)?;
            }
        }
        Ok(())
    }

    #[cfg(feature = "source")]
    fn run_common_passes(&mut self, function: &mut Function, is_sound: bool) -> Result<(), Fault> {
        self.run_passes(function, is_sound, Self::run_common_pass)
    }

    fn legalize(&mut self, function: &mut Function) -> Result<(), Fault> {
        let Pipeline { profile, report, order, legalizer, .. } = self;
        legalizer.run(function, Scope::Everything, report)?;
        if profile.legality.lacks_types() {
            promote::run(&mut Editor::new(function, order, report, false), &profile.legality);
        }
        Ok(())
    }

    fn run_common_pass(&mut self, function: &mut Function, pass: Pass) -> Result<(), Fault> {
        let Pipeline { profile, report, cfg, legalizer, outliner, sharing, .. } = self;
        if matches!(
            (pass, *sharing),
            (Pass::Outline, Sharing::ByLane) | (Pass::Legalize, Sharing::KeepingBlocks)
        ) {
            outliner.run(function, *sharing, profile, legalizer, report)?;
        }
        match pass {
            Pass::Verify => validate(function, cfg)?,
            Pass::Outline => {}
            Pass::Legalize => {
                wide::refuse_unlowered(function, profile)?;
                self.legalize(function)?;
            }
            _ => unreachable!("the format should have refused this pass"),
        }
        Ok(())
    }

    fn run_any_pass(&mut self, function: &mut Function, pass: Pass) -> Result<(), Fault> {
        let Pipeline { profile, report, cfg, order, legalizer, scalarizer, .. } = self;
        let as_llvm = profile.accuracy == Accuracy::Upstream;
        // The default pipeline goes on to lower what LLVM's passes leave.
        let rounds: &[bool] =
            if as_llvm && profile.validates { &[true, false] } else { &[as_llvm] };
        if pass == Pass::Legalize && profile.legality.split.contains(Kinds::I64) {
            long_switch::run(&mut Editor::new(function, order, report, false));
        }
        match pass {
            Pass::Verify | Pass::Outline | Pass::Legalize => {
                self.run_common_pass(function, pass)?
            }
            Pass::Min3 => min3::fold(function, profile, cfg, report)?,
            Pass::Scalarizer | Pass::ScalarizerLoadStore => {
                let splits_memory = pass == Pass::ScalarizerLoadStore;
                scalarizer.run(function, profile, splits_memory, report)?;
            }
            Pass::DxilMemIntrinsics => {
                for &as_llvm in rounds {
                    let style =
                        Style { by_offset: as_llvm, moves_bytes: as_llvm && !profile.validates };
                    dxil::expand_copies(&mut Editor::new(function, order, report, as_llvm), style);
                }
            }
            Pass::DxilIntrinsicExpansion => {
                legalizer.run(function, Scope::Intrinsics, report)?;
                dxil::drop_assumptions(function, order, report);
            }
            Pass::DxilLegalize => {
                legalizer.run(function, Scope::Instructions, report)?;
                for &as_llvm in rounds {
                    dxil::legalize(
                        &mut Editor::new(function, order, report, as_llvm),
                        cfg,
                        &profile.legality,
                    );
                }
            }
            Pass::DxilOpLower => {
                legalizer.run(function, Scope::MissingIntrinsics, report)?;
                dxil::drop_assumptions(function, order, report);
                dxil::select_operations(function, profile, order, report)?;
            }
        }
        Ok(())
    }
}
