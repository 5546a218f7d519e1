//! LLVM IR that a GPU's back end cannot compile, for a reason that a target's table cannot state:
//! an operand's type, a rounding mode, or an intrinsic that has no row.

use super::{Report, edit::Editor};
use crate::error::{Code, excerpt};
use crate::ir::{Fault, Foreign, Function, Op, ROUNDING_MODES, Type, Value};
use crate::options::Target;
use crate::target::{Legality, Profile, Support};
use alloc::{format, string::String};

/// The predicated intrinsics on floats that llc has no expansion for.
const PREDICATED: &str = "ceil floor rint nearbyint round roundeven roundtozero copysign minimum \
                          maximum lrint llrint is";

/// Gives the target's own ldexp an i32 count.
#[inline(never)]
pub fn resize_counts(e: &mut Editor, legality: &Legality) {
    let is_misfit = |f: &Function, value: Value| {
        let count = || f[f.operand(value, 1)].ty;
        f[value].op == Op::Ldexp
            && f.operands(value).len() == 2
            && count().is_int()
            && count().element() != Type::I32
            && legality.support(Op::Ldexp, f[value].ty) == Support::Native
            && !legality.is_kept(Op::Ldexp, f[value].ty)
    };
    if !e.f.order.iter().any(|&it| is_misfit(e.f, it)) {
        return;
    }
    e.sweep(&mut |e| {
        is_misfit(e.f, e.at).then_some(())?;
        let [x, mut count] = [0, 1].map(|index| e.f.operand(e.at, index));
        if e.f[count].ty.element() == Type::I64 {
            count = e.with_constant(Op::SMin, count, i32::MAX as u64);
            count = e.with_constant(Op::SMax, count, i32::MIN as u64);
        }
        let count = e.resize(Op::SExt, count, e.f[count].ty.of(Type::I32));
        e.replace(e.f[e.at], &[x, count]);
        Some("ldexp.count")
    });
}

/// Names those that the rules have left.
#[inline(never)]
pub fn warn(f: &Function, profile: &Profile, report: &mut Report) {
    let has_foreign_floats = f.types().any(|ty| f.symbols.is_foreign(ty, Foreign::Float));
    for &value in &f.order {
        let what = match f[value].op {
            Op::Intrinsic => lacking_intrinsic(f, value, profile.target),
            Op::FPTruncRound if ROUNDING_MODES[usize::from(f[value].imm)] == "tonearestaway" => {
                Some("fptrunc.round with ties away from zero".into())
            }
            _ => None,
        };
        let on_foreign =
            || has_foreign_floats.then(|| on_foreign_float(f, value, profile.target))?;
        if let Some(what) = what.or_else(on_foreign) {
            let target = profile.target.as_str();
            let message = format!("{what} is left as it is, though llc may refuse it for {target}");
            report.warnings.push(Fault::new(Code::Unsupported, value, message));
        }
    }
}

fn lacking_intrinsic(f: &Function, value: Value, target: Target) -> Option<String> {
    let callee = f.callee(value)?;
    let mut words = callee.split('.').skip(1);
    let is_lacking = match (words.next()?, words.next().unwrap_or_default()) {
        // It becomes an frem that no rule has seen.
        ("vp", "frem") => true,
        ("vp", name) => PREDICATED.split(' ').any(|it| it == name),
        ("vector", "partial") => target != Target::Amdgcn && callee.contains("fadd"),
        // With an exponent that is no i32.
        ("frexp", _) => !matches!(target, Target::Amdgcn | Target::Nvptx),
        _ => false,
    };
    is_lacking.then(|| excerpt(callee))
}

/// Two back ends compute with bfloat, and none with a float wider than a double.
fn on_foreign_float(f: &Function, value: Value, target: Target) -> Option<String> {
    let op = f[value].op;
    let only_moves = matches!(op, Op::Select | Op::Freeze | Op::Word);
    if only_moves || op.signature().is_none() && op != Op::Intrinsic {
        return None;
    }
    // By name, since a call that gives a pair of such floats has no operation.
    let stem = f.callee(value).unwrap_or(op.llvm_name()).split('.').nth(1);
    let has_bfloat = match stem.unwrap_or_default() {
        "lround" | "llround" | "lrint" | "llrint" | "sincos" | "sincospi" | "modf" => false,
        "canonicalize" | "frexp" => target == Target::Amdgcn,
        _ => matches!(target, Target::Amdgcn | Target::Nvptx),
    };
    let is_lacking = |&ty: &Type| {
        f.symbols.is_foreign(ty, Foreign::Float)
            && !(has_bfloat && f.symbols.element_name(ty) == "bfloat")
    };
    let ty = f.operands(value).iter().chain([&value]).map(|&it| f[it].ty).find(is_lacking)?;
    let name = f.callee(value).unwrap_or(op.name(ty));
    Some(format!("{} on {}", excerpt(name), f.symbols.element_name(ty)))
}
