//! Lists what a target lowers, by lowering one instruction of each operation and type.

use crate::error::Diagnostic;
use crate::format::{Request, spirv};
use crate::ir::{Flags, Function, Language, Op, Predicate, Slot, Type, check_types};
use crate::options::{Accuracy, Options, Pass, Target};
use crate::pass::sample::{Sample, cost};
use crate::pass::{PassSet, Pipeline, min3};
use crate::rules::{Bound, RuleSet};
use crate::target::{ModuleTarget, Profile, library};
use alloc::vec::Vec;

#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct RuleInfo {
    pub operation: &'static str,
    /// The operation's name in SPIR-V, if it has one.
    pub spirv_name: Option<&'static str>,
    /// Its name in WGSL, if it has one that `expand` and `keep` take.
    pub wgsl_name: Option<&'static str>,
    /// The same in GLSL.
    pub glsl_name: Option<&'static str>,
    /// The scalar type, as rewrites spell it. Vectors of it are lowered too.
    pub ty: &'static str,
    pub rule: &'static str,
    pub accuracy: Accuracy,
    /// Given correctly rounded primitives.
    pub bound: Bound,
    /// With the target's primitives at their worst.
    pub worst_case_bound: Bound,
    /// Instructions in the output for one scalar, with no flags or constant operands. A loop
    /// counts once, and an operation that combines lanes is costed for three.
    pub cost: usize,
}

/// The rules that `lower` would apply with these options: for `vulkan` and `webgpu`, to SPIR-V.
pub fn rules(options: &Options) -> Result<Vec<RuleInfo>, Diagnostic> {
    list(&options.into())
}

pub fn list(options: &Request) -> Result<Vec<RuleInfo>, Diagnostic> {
    let is_spirv = matches!(options.target, Some(Target::Vulkan | Target::WebGpu));
    let profile = match options.target {
        _ if is_spirv => spirv::profile(options)?,
        #[cfg(feature = "glsl")]
        Some(Target::WebGl) => crate::format::glsl::profile(options)?,
        _ => Profile::new(options, ModuleTarget::default())?,
    };
    let mut pipeline = Pipeline::new(&profile, PassSet::ALL).observed_by(options.observer);
    let mut function = Function::default();
    let mut listed = Vec::new();
    let is_for_llvm = matches!(profile.target, Target::Dxil | Target::Amdgcn | Target::Nvptx);
    let can_occur = |op: Op, ty| match is_spirv {
        #[cfg(feature = "glsl")]
        _ if profile.target == Target::WebGl => crate::format::glsl::can_occur(op, ty),
        _ if op.is_emulation() => profile.legality.is_expanded(op, ty),
        true => spirv::can_occur(op, ty),
        false => !op.is_trinary() && (!is_for_llvm || op.is_in_llvm() || library::has(op)),
    };
    for &op in Op::ALL {
        for ty in op.signature().into_iter().flat_map(|signature| signature.kinds.types()) {
            pipeline.report.rewrites.clear();
            let Some(sample) = sample(op, ty).filter(|_| can_occur(op, ty)) else { continue };
            let instruction = sample.build(&mut function);
            if check_types(&function, instruction).is_err() || pipeline.run(&mut function).is_err()
            {
                continue;
            }
            // A shader has no library to call.
            if is_spirv && function.order.iter().any(|&it| function[it].op == Op::Call) {
                continue;
            }
            let applied = pipeline.report.rewrites.first();
            listed.extend(applied.and_then(|it| RuleSet::ALL.named(it.rule, op, ty)).map(|rule| {
                RuleInfo {
                    operation: op.name(ty),
                    spirv_name: name_in(Language::Spirv, op),
                    wgsl_name: name_in(Language::Wgsl, op),
                    glsl_name: name_in(Language::Glsl, op),
                    ty: ty.builtin_name().unwrap_or_default(),
                    rule: rule.name,
                    accuracy: options.accuracy,
                    bound: rule.bound,
                    worst_case_bound: rule.worst_case(ty, &profile.legality),
                    cost: cost(&function),
                }
            }));
        }
    }
    let mut list_fold = |op: Op, ty: Type, rule| {
        listed.push(RuleInfo {
            operation: op.name(ty),
            spirv_name: name_in(Language::Spirv, op),
            wgsl_name: name_in(Language::Wgsl, op),
            glsl_name: name_in(Language::Glsl, op),
            ty: ty.builtin_name().unwrap_or_default(),
            rule,
            accuracy: options.accuracy,
            bound: Bound::Exact,
            worst_case_bound: Bound::Exact,
            cost: 1,
        });
    };
    if is_spirv {
        trinary_folds(&profile, &mut list_fold);
    } else if profile.target != Target::WebGl {
        min3::foldable(&profile, &mut list_fold);
    }
    Ok(listed)
}

fn name_in(language: Language, op: Op) -> Option<&'static str> {
    op.option_spellings(language).first().copied()
}

/// As [`min3::foldable`], for SPIR-V's instructions, which take any width.
fn trinary_folds(profile: &Profile, found: &mut dyn FnMut(Op, Type, &'static str)) {
    let folds = profile.folds_min3 && profile.passes.contains(&Pass::Min3);
    for &op in Op::ALL.iter().filter(|_| folds) {
        let Some((folded, signature)) = op.three_operand_form().zip(op.signature()) else {
            continue;
        };
        for ty in signature.kinds.types() {
            let is_kept = profile.legality.is_kept(op, ty) || profile.legality.is_kept(folded, ty);
            if spirv::can_occur(op, ty) && !is_kept {
                // The rule is the instruction, less its letter for the type.
                found(op, ty, folded.name(ty).trim_start_matches(['s', 'u', 'f']));
                found(op, ty, "mid3");
            }
        }
    }
}

/// `op` on parameters. A cast goes to or from 64 bits.
pub fn sample(op: Op, element: Type) -> Option<Sample> {
    /// `is.fpclass`'s mask for a finite number, the test that shaders ask for most.
    const FINITE: u64 = 0b01_1111_1000;
    const UPWARD: u8 = 2;
    let signature = op.signature()?;
    let (lanes, constant) = match op {
        Op::PackHalf | Op::UnpackHalf | Op::EncodeHalves | Op::DecodeHalves => (2, 0),
        Op::MatrixMultiply | Op::MatrixTranspose => (4, 2),
        Op::Determinant2 | Op::Determinant3 | Op::Determinant4 => (signature.operands.len(), 0),
        Op::FaceForward | Op::Refract => (3, 0),
        _ if !op.is_lanewise() && signature.operands.len() <= 2 => (3, FINITE),
        _ => (0, FINITE),
    };
    let t = element.with_lanes(lanes);
    let operands = signature.operands.iter().map(|&slot| {
        let ty = slot.resolve(t).unwrap_or(if slot == Slot::Count { Type::I32 } else { Type::I1 });
        let is_field = matches!(op, Op::UExtractBits | Op::SExtractBits | Op::InsertBits);
        (
            ty,
            (matches!(slot, Slot::Scalar(_)) && ty.is_int() && !is_field)
                .then_some(constant & ty.mask()),
        )
    });
    let (result, imm) = match op {
        Op::FPTruncRound => (Type::F16, UPWARD),
        Op::ICmp => (Type::I1, Predicate::Slt as u8),
        Op::FCmp => (Type::I1, Predicate::Olt as u8),
        Op::Trunc => (Type::I32, 0),
        Op::FPTrunc => (Type::F32, 0),
        Op::ZExt | Op::SExt | Op::FPToUI | Op::FPToSI => (Type::I64, 0),
        Op::FPExt | Op::UIToFP | Op::SIToFP => (Type::F64, 0),
        _ => (signature.result.resolve(t).or(op.is_intrinsic().then_some(Type::I32))?, 0),
    };
    Some(Sample {
        op,
        imm,
        flags: Flags::empty(),
        result,
        operands: operands.collect(),
        inner: None,
        is_median: false,
    })
}
