//! Applies rules, and rules to what they emit, until the target can run every instruction.

use super::{Report, check_size, split, tuples};
use crate::builder::{Builder, SharedFunctions};
use crate::error::{Code, excerpt};
use crate::ir::Fault;
use crate::ir::{Flags, Function, Kinds, Language, Op, Role, Type, Value};
use crate::options::{Accuracy, Target};
use crate::rules::{self, Rule, RuleSet};
use crate::target::{Profile, Support, dxil};
use alloc::{format, rc::Rc, string::String, vec::Vec};

/// Deeper than this, `expand` has left some rules leaning on each other.
const MAX_DEPTH: u8 = 12;

/// What a run looks at. The narrower ones are how LLVM divides the work among its passes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Everything,
    /// Leaves those that have no rule for a later pass to refuse.
    Intrinsics,
    MissingIntrinsics,
    Instructions,
}

const NO_RULE: &str = "lowerkit has no rule for it";

/// What a legalizer lowers with. A program has the code of just the means that it names.
#[derive(Clone, Copy)]
pub struct Means {
    rules: RuleSet,
    /// The error for an instruction that no rule fits.
    unsupported: fn(&Function, Value, &Profile) -> Fault,
}

impl Means {
    pub const ALL: Means = Means { rules: RuleSet::ALL, unsupported };

    #[cfg(feature = "wgsl")]
    pub const GUARDS: Means = Means {
        rules: RuleSet::GUARDS,
        unsupported: |function, value, profile| refuse(function, value, profile, NO_RULE),
    };
}

pub struct Legalizer<'a> {
    profile: Rc<Profile<'a>>,
    means: Means,
    builder: Builder,
    is_ever_lowered: [bool; Op::COUNT],
    order: Vec<Value>,
    /// Still to be looked at, last first, each with the depth of its expansion.
    pending: Vec<(Value, u8)>,
    warned: Vec<(Op, Type)>,
}

impl<'a> Legalizer<'a> {
    pub fn new(profile: Rc<Profile<'a>>, means: Means) -> Self {
        Legalizer {
            builder: Builder::new(profile.legality.clone()),
            is_ever_lowered: core::array::from_fn(|op| {
                !profile.legality.is_always_native(Op::ALL[op])
            }),
            profile,
            means,
            order: Vec::new(),
            pending: Vec::new(),
            warned: Vec::new(),
        }
    }

    pub fn functions(&mut self) -> &mut SharedFunctions {
        self.builder.functions.get_mut()
    }

    pub fn run(&mut self, f: &mut Function, scope: Scope, out: &mut Report) -> Result<(), Fault> {
        let Some(first) = f.order.iter().position(|&it| self.is_suspect(f, it)) else {
            return Ok(());
        };
        self.order.clear();
        self.order.extend_from_slice(&f.order[..first]);
        self.pending.clear();
        let (mut changed, mut added_blocks, mut made_pairs) = (false, false, false);
        let mut made_spares = false;
        for position in first..f.order.len() {
            let instruction = f.order[position];
            if !self.is_suspect(f, instruction) {
                self.order.push(instruction);
                continue;
            }
            self.pending.push((instruction, 0));
            while let Some((value, depth)) = self.pending.pop() {
                let is_suspect = self.is_suspect(f, value);
                let rule =
                    if is_suspect { self.choose_rule(f, value, depth, scope, out)? } else { None };
                let Some(rule) = rule else {
                    added_blocks |= f[value].op == Op::Label;
                    self.order.push(value);
                    continue;
                };
                if depth == 0 {
                    out.record(f, value, rule.name);
                }
                let assumed = match self.profile.accuracy {
                    Accuracy::Fast if !f.is_new(value) => Flags::FAST,
                    _ => f[value].flags,
                };
                self.builder.is_exact = self.must_be_exact(f, value, rule);
                let (result, emitted) =
                    self.builder.expand(f, value, assumed, &|b, x| rule.apply(b, x));
                self.pending.extend(emitted.iter().rev().map(|&value| (value, depth + 1)));
                f.replace(value, result);
                check_size(f.value_count(), value)?;
                changed = true;
                // Of two floats, the input may use just one.
                made_spares |= self.profile.legality.emulates_at(f, value)
                    || f[value].ty.field(1).is_some_and(Type::is_float);
                made_pairs |= f[result].op == Op::InsertWord;
            }
        }
        if changed {
            f.commit(&mut self.order);
        }
        if added_blocks {
            split::mend(f, &mut self.order)?;
        }
        if made_pairs {
            tuples::forward_inserts(f, Op::InsertWord, &mut self.order);
        }
        // What the SPIR-V reader passed over may use any result.
        let knows_all_uses =
            self.profile.language != Language::Spirv || f.header.role != Role::Input;
        if made_spares && knows_all_uses {
            tuples::drop_unused(f, &is_spare_step);
        }
        Ok(())
    }

    /// False for what needs no second look, which is most.
    #[inline(always)]
    fn is_suspect(&self, function: &Function, value: Value) -> bool {
        let (op, legality) = (function[value].op, &self.profile.legality);
        self.is_ever_lowered[op as usize]
            && (legality.support(op, function.operating_type(value)) != Support::Native
                || legality.emulates_at(function, value))
    }

    /// Whether the rule's steps must run as they are written, which only SPIR-V can ask for.
    fn must_be_exact(&self, function: &Function, value: Value, rule: &Rule) -> bool {
        let (op, legality) = (function[value].op, &self.profile.legality);
        // What SPIR-V has no name for, such as a multiply-add, is only another rule's shorthand.
        let is_software = || {
            let support = legality.support(op, function.operating_type(value));
            matches!(support, Support::Missing | Support::Carried)
                && !op.spellings(Language::Spirv).is_empty()
                && !rule.is_guard
                && !matches!(op, Op::FRem | Op::FMod)
        };
        self.profile.language == Language::Spirv
            && !legality.emulates_at(function, value)
            && (function[value].flags.contains(Flags::EXACT)
                || !legality.reassociates
                || op == Op::ToHalf
                || is_software())
    }

    /// The mode of the input's instruction holds for all that it expands to.
    fn mode(&self, function: &Function, value: Value) -> Accuracy {
        match self.profile.accuracy {
            Accuracy::Precise if function[function.origin(value)].flags.contains(Flags::AFN) => {
                Accuracy::Fast
            }
            // Upstream has nothing to do without a type, or for the steps that stand in for it.
            Accuracy::Upstream if self.serves_split_type(function, value) => Accuracy::Precise,
            accuracy => accuracy,
        }
    }

    fn serves_split_type(&self, function: &Function, value: Value) -> bool {
        let legality = &self.profile.legality;
        legality.emulates_at(function, function.origin(value))
            || !legality.split.is_empty() && function.header.role == Role::Part
    }

    /// Whether the target lacks the pair, and would be left a sine and a cosine by themselves.
    fn takes_sincos_apart(&self, ty: Type, mode: Accuracy) -> bool {
        let legality = &self.profile.legality;
        let lacks = |op| legality.support(op, ty) == Support::Missing;
        let may_use_hardware = mode == Accuracy::Fast && !legality.is_expanded(Op::Sincos, ty);
        let is_left = |op| legality.is_kept(op, ty) || may_use_hardware && !lacks(op);
        lacks(Op::Sincos)
            && !legality.is_named_in_keep(Op::Sincos, ty)
            && is_left(Op::Sin)
            && is_left(Op::Cos)
    }

    /// For an instruction that takes or gives a type that is split.
    #[inline(never)]
    fn emulating_rule(
        &self,
        function: &Function,
        value: Value,
        depth: u8,
    ) -> Result<&'static Rule, Fault> {
        let (op, ty) = (function[value].op, function.operating_type(value));
        let is_fast = self.profile.accuracy == Accuracy::Fast && !function.is_new(value);
        let rule = self.means.rules.find_soft(op, ty, is_fast);
        let rule =
            rule.or_else(|| self.means.rules.find(op, ty, self.mode(function, value), true, false));
        rule.filter(|_| depth < MAX_DEPTH)
            .ok_or_else(|| (self.means.unsupported)(function, value, &self.profile))
    }

    #[inline(never)]
    fn choose_rule(
        &mut self,
        function: &mut Function,
        value: Value,
        depth: u8,
        scope: Scope,
        report: &mut Report,
    ) -> Result<Option<&'static Rule>, Fault> {
        let (op, flags) = (function[value].op, function[value].flags);
        let (ty, mode) = (function.operating_type(value), self.mode(function, value));
        let support = self.profile.legality.support(op, ty);
        let is_call = op.is_intrinsic() || op == Op::Intrinsic;
        let in_scope = match scope {
            Scope::Everything => true,
            Scope::Intrinsics => is_call,
            Scope::MissingIntrinsics => is_call && support == Support::Missing,
            // LLVM's pass does not look at its own output.
            Scope::Instructions => !is_call && (depth == 0 || mode != Accuracy::Upstream),
        };
        if in_scope && op == Op::Sincos && self.takes_sincos_apart(ty, mode) {
            return Ok(Some(&rules::SINCOS_APART));
        }
        let is_emulated = self.profile.legality.emulates_at(function, value);
        // Only LLVM IR can still name a type that is split.
        let may_stay = !is_emulated || self.profile.language == Language::Llvm;
        if !in_scope || may_stay && self.profile.legality.is_kept(op, ty) {
            return Ok(None);
        }
        if is_emulated {
            return self.emulating_rule(function, value, depth).map(Some);
        }
        let is_missing = match support {
            Support::Native | Support::Emulated => return Ok(None),
            Support::Guarded if function.is_new(value) => return Ok(None),
            Support::Carried | Support::FiniteOnly if !function.is_new(value) => return Ok(None),
            Support::Unreliable | Support::FiniteOnly if flags.contains(Flags::PRIMITIVE) => {
                return Ok(None);
            }
            // LLVM never looks at a `dx.op` call again.
            Support::Unreliable
                if flags.contains(Flags::SELECTED) && mode == Accuracy::Upstream =>
            {
                return Ok(None);
            }
            Support::FiniteOnly => return Ok(Some(&rules::FINITE_SQRT)),
            Support::Approximate if flags.contains(Flags::AFN) => return Ok(None),
            Support::Approximate if mode == Accuracy::Fast => return Ok(Some(&rules::APPROXIMATE)),
            Support::PreciseOnly if mode != Accuracy::Fast => return Ok(None),
            Support::Unreliable | Support::Guarded | Support::PreciseOnly => false,
            Support::Approximate | Support::Missing | Support::Carried => true,
        };
        let can_run = |rule: &&Rule| rule.needs.is_none_or(|op| self.builder.has(op, ty));
        let found =
            self.means.rules.find(op, ty, mode, is_missing, self.profile.legality.reassociates);
        match found.filter(can_run).filter(|_| depth < MAX_DEPTH) {
            Some(rule) => Ok(Some(rule)),
            None if scope == Scope::Intrinsics => Ok(None),
            None if is_missing || ty.kind() == Kinds::OTHER => {
                Err((self.means.unsupported)(function, value, &self.profile))
            }
            None if mode != self.profile.accuracy => {
                // Its `afn` may not outlive this lowering.
                function[value].flags |= Flags::PRIMITIVE;
                Ok(None)
            }
            None => {
                if mode == Accuracy::Precise && !self.warned.contains(&(op, ty.element())) {
                    self.warned.push((op, ty.element()));
                    report.warnings.push(imprecise(function, value, &self.profile));
                }
                Ok(None)
            }
        }
    }
}

/// A step of a rule, which may go if nothing uses it: a value that is joined only to be split, say.
fn is_spare_step(f: &Function, value: Value) -> bool {
    let op = f[value].op;
    let moves = matches!(op, Op::Bitcast | Op::ExtractElement | Op::InsertElement);
    f.is_new(value) && (moves || op.signature().is_some())
}

/// Names an operation and its type: `atan2 on double`.
fn describe(function: &Function, value: Value, language: Language) -> String {
    if let Some(callee) = function.callee(value) {
        return excerpt(callee);
    }
    let ty = function.operating_type(value);
    let name = function[value].op.name_in(language, ty);
    format!("{name} on {}", excerpt(&function.symbols.type_name(ty)))
}

/// The error for an instruction that the target cannot have. `reason` ends its message.
pub fn refuse(function: &Function, value: Value, profile: &Profile, reason: &str) -> Fault {
    let (origin, target) = (function.origin(value), profile.target.as_str());
    let describe = |value| describe(function, value, profile.language);
    let mut message = format!("cannot lower {} for {target}", describe(origin));
    if function[origin].op != function[value].op {
        message = format!("{message}, which needs {}", describe(value));
    }
    Fault::new(Code::Unsupported, value, format!("{message}: {reason}"))
}

#[inline(never)]
fn unsupported(function: &Function, value: Value, profile: &Profile) -> Fault {
    let (op, ty) = (function[value].op, function.operating_type(value));
    let dxil = dxil::Operation::of(op).filter(|_| profile.target == Target::Dxil);
    let reason =
        dxil.and_then(|operation| super::dxil::objection(operation, ty.element(), profile));
    let as_llvm = (profile.target, profile.accuracy) == (Target::Dxil, Accuracy::Upstream);
    if as_llvm && reason.is_none() && (op.is_intrinsic() || op == Op::Intrinsic) {
        let name = match function.callee(value) {
            Some(callee) => excerpt(callee),
            None => format!("{}{}", op.llvm_name(), function.symbols.mangle(ty)),
        };
        let reason = format!("LLVM says \"error: Unsupported intrinsic {name} for DXIL lowering\"");
        return refuse(function, value, profile, &reason);
    }
    refuse(function, value, profile, reason.as_deref().unwrap_or(NO_RULE))
}

fn imprecise(function: &Function, value: Value, profile: &Profile) -> Fault {
    let (what, target) = (describe(function, value, profile.language), profile.target.as_str());
    let message = format!("{what} is left to {target}, which does not promise the precise bound");
    Fault::new(Code::Imprecise, value, message)
}
