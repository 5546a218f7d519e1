//! Measures the rules beyond their plainest use: expanded on each target, in SPIR-V that asks for
//! IEEE behaviour, and with the flags and constant operands that pick other sequences.
//!
//! `SAMPLES=30000` makes it a long search, of every variation under every setting.

use super::{explain, measure_with, std};
use crate::format::spirv;
use crate::interpret::model::{decode, encode};
use crate::ir::{Flags, Function, Kinds, Op, Type, check_types, float};
use crate::options::{Accuracy, Options, Target};
use crate::pass::sample::Sample;
use crate::pass::{PassSet, Pipeline};
use crate::rules::Known;
use crate::target::{ModuleTarget, Profile, library};
use crate::verify::{Sampling, evidence::Evidence};
use alloc::{format, string::String, vec::Vec};
use core::cell::RefCell;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Llvm(Target),
    Spirv(Target),
    /// Under SignedZeroInfNanPreserve.
    IeeeSpirv,
    /// As a source language has it, with no way to a double's bits but a type that may be lacking.
    ShunningI64,
}

use Setting::*;

const SETTINGS: [Setting; 7] = [
    Llvm(Target::Dxil),
    Llvm(Target::Amdgcn),
    Llvm(Target::Nvptx),
    Llvm(Target::Vulkan),
    Spirv(Target::Vulkan),
    Spirv(Target::WebGpu),
    IeeeSpirv,
];

/// What fails among these samples, and how many were measured.
pub fn failures(setting: Setting, options: Options, samples: &[Sample]) -> (Vec<String>, usize) {
    let target = match setting {
        Llvm(target) | Spirv(target) => target,
        IeeeSpirv | ShunningI64 => Target::Vulkan,
    };
    // Types in words have their own tests.
    let keep =
        if target == Target::WebGpu { ["f64".into(), "i64".into()].into() } else { Vec::new() };
    let options = Options { target: Some(target), keep, ..options };
    let mut profile = match setting {
        Llvm(_) | ShunningI64 => Profile::new(&options, ModuleTarget::default()).unwrap(),
        _ => spirv::profile(&options).unwrap(),
    };
    if setting == IeeeSpirv && options.accuracy == Accuracy::Precise {
        spirv::use_precise_rules(&mut profile.legality);
    }
    if setting == ShunningI64 {
        profile.legality.shunned = Kinds::I64;
    }
    let evidence = RefCell::new(Evidence::default());
    let mut pipeline = Pipeline::new(&profile, PassSet::ALL).observed_by(Some(&evidence));
    let mut function = Function::default();
    for sample in samples {
        let instruction = sample.build(&mut function);
        let ty = function.operating_type(instruction);
        let can_occur = match setting {
            Llvm(_) => sample.op.is_in_llvm() || library::has(sample.op),
            _ => spirv::can_occur(sample.op, ty) || sample.op.is_emulation(),
        };
        if can_occur && check_types(&function, instruction).is_ok() {
            // Else a rewrite would be taken for a repeat of the last sample's.
            pipeline.report.rewrites.clear();
            // What the target refuses has no bound.
            pipeline.run(&mut function).ok();
        }
    }
    drop(pipeline);
    let samples = std::env::var("SAMPLES").map_or(256, |it| it.parse().unwrap());
    let reports = measure_with(evidence.into_inner(), &|check| {
        check.inputs(&Sampling::default()).sampled(samples)
    });
    let failed = reports.iter().filter(|it| it.status == "failed");
    let describe = |it| format!("{setting:?} {}: {}", options.accuracy.as_str(), explain(it));
    (failed.map(describe).collect(), reports.len())
}

/// Under each setting and mode, lowers each operation's samples as it is, or with it in `expand`.
fn sweep(ops: &[Op], expands: bool, vary: fn(Sample) -> Vec<Sample>) {
    let (mut problems, mut measured) = (Vec::new(), 0);
    for &op in ops {
        for ty in op.signature().into_iter().flat_map(|it| it.kinds.types()) {
            let samples = crate::verify::catalog::sample(op, ty).map_or(Vec::new(), vary);
            let expand: Vec<String> = expands.then(|| op.name(ty).into()).into_iter().collect();
            let takes_turns = samples.len() > 1 && std::env::var_os("SAMPLES").is_none();
            for (turn, setting) in SETTINGS.into_iter().enumerate() {
                // A quick run gives each variation one setting, and not the same for every operation.
                let is_due =
                    |index: usize| !takes_turns || (index + op as usize) % SETTINGS.len() == turn;
                let due = (0..samples.len()).filter(|&index| is_due(index));
                let samples: Vec<Sample> = due.map(|index| samples[index].clone()).collect();
                for accuracy in [Accuracy::Precise, Accuracy::Fast] {
                    if setting == IeeeSpirv && accuracy == Accuracy::Fast {
                        continue;
                    }
                    let options =
                        Options { accuracy, expand: expand.clone(), ..Options::default() };
                    let (failed, count) = failures(setting, options, &samples);
                    problems.extend(failed);
                    measured += count;
                }
            }
        }
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
    assert!(measured > 100, "only {measured} rules were measured");
}

#[test]
fn a_remainder_of_doubles_holds_without_their_bits() {
    let general = crate::verify::catalog::sample(Op::FRem, Type::F64).unwrap();
    let by = |divisor: Option<f64>| {
        let operands = [(Type::F64, None), (Type::F64, divisor.map(f64::to_bits))].into();
        Sample { operands, ..general.clone() }
    };
    for accuracy in [Accuracy::Precise, Accuracy::Fast] {
        let options = Options { accuracy, ..Options::default() };
        let samples = [None, Some(-0.1), Some(4.0), Some(1e-300)].map(by);
        assert_eq!(failures(ShunningI64, options, &samples), (Vec::new(), samples.len()));
    }
}

/// Each method, at the ends of its range.
#[test]
fn a_remainder_holds_for_each_kind_of_divisor() {
    let mut sizes = Vec::from([0.25, 0.75, 7.0, 60.0, 100.0, 255.0, 289.0, 360.0, 4093.0, 4097.0]);
    sizes.extend([-64, 62].map(|scale| 3.0 * float::power_of_two(scale)));
    sizes.extend([-64, 63].map(float::power_of_two));
    let mut samples = Vec::new();
    for op in [Op::FRem, Op::FMod] {
        let general = crate::verify::catalog::sample(op, Type::F32).unwrap();
        for divisor in sizes.iter().flat_map(|&size| [size, -size]) {
            samples.push(general.clone());
            samples.last_mut().unwrap().operands[1].1 = Some(encode(divisor, Type::F32));
        }
        samples.push(general);
    }
    let found = failures(Spirv(Target::Vulkan), Options::default(), &samples);
    assert_eq!(found, (Vec::new(), samples.len()));
}

fn float_operations() -> Vec<Op> {
    let has_rule = |op: &Op| {
        crate::rules::RuleSet::ALL
            .plain()
            .any(|rule| rule.op == *op && rule.kinds.intersects(Kinds::FLOAT))
    };
    Op::ALL.iter().copied().filter(|op| has_rule(op) && !op.is_emulation()).collect()
}

#[test]
fn each_rule_holds_when_expanded_on_each_target() {
    sweep(&float_operations(), true, |sample| [sample].into());
}

/// The device's own conversion could round inward here, and flush.
#[test]
fn narrowing_upward_reaches_the_least_normal_half() {
    for ty in [Type::F32, Type::F64] {
        let mut sample = crate::verify::catalog::sample(Op::FPTruncRound, ty).unwrap();
        sample.operands[0].1 = Some(encode(float::power_of_two(-14), ty) - 1);
        let options = Options { expand: ["fptrunc.round".into()].into(), ..Options::default() };
        assert_eq!(failures(Llvm(Target::Vulkan), options, &[sample]), (Vec::new(), 1));
    }
}

#[test]
fn each_rule_holds_under_each_flag() {
    sweep(&float_operations(), false, |sample| {
        let sets = [
            Flags::empty(),
            Flags::NNAN,
            Flags::NINF,
            Flags::NSZ,
            Flags::AFN,
            Flags::FAST - Flags::AFN,
        ];
        sets.map(|flags| Sample { flags, ..sample.clone() }).into()
    });
}

/// What a reader knows of the operands picks a shorter guard, which must hold for those.
#[test]
fn each_guard_holds_with_what_is_known_of_its_operands() {
    let knowing = |op: Op, known: Known| {
        [Type::F16, Type::F32].map(|ty| Sample {
            imm: known.bits(),
            ..crate::verify::catalog::sample(op, ty).unwrap()
        })
    };
    let samples = [
        knowing(Op::Pow, Known::BASE_NOT_NEGATIVE),
        knowing(Op::Pow, Known::BASE_POSITIVE),
        knowing(Op::Pow, Known::EXPONENT_MODEST),
        knowing(Op::Pow, Known::EXPONENT_FRACTION),
        knowing(Op::Tanh, Known::MAKES_NO_NAN),
        knowing(Op::Acosh, Known::MAKES_NO_NAN),
        knowing(Op::Smoothstep, Known::EDGES_FALL),
    ];
    for accuracy in [Accuracy::Precise, Accuracy::Fast] {
        let options = Options { accuracy, ..Options::default() };
        let outcome = failures(Spirv(Target::WebGpu), options, samples.as_flattened());
        assert_eq!(outcome, (Vec::new(), 14));
    }
}

fn constants(ty: Type) -> Vec<u64> {
    if ty.is_int() {
        return [0i64, 1, -1, 2, 3, -2, -3, 5, 64, -64, 768, i32::MIN.into()]
            .map(|it| it as u64 & ty.mask())
            .into();
    }
    let normal = 1 << float::fraction_bits(ty);
    let edges =
        [1, 1 << 9, normal - 1, normal, float::largest_finite(ty)].map(|bits| decode(bits, ty));
    let plain = [
        0.0,
        1e-30,
        0.5,
        1.0,
        2.0,
        2.2,
        2.5,
        3.0,
        5.0,
        10.0,
        16.0,
        64.0,
        1000.5,
        4096.0,
        f64::INFINITY,
    ];
    let sizes = edges.into_iter().chain(plain);
    sizes.flat_map(|size| [size, -size]).chain([f64::NAN]).map(|it| encode(it, ty)).collect()
}

#[test]
fn each_rule_holds_with_a_constant_operand() {
    use Op::*;
    let ops = [Pow, Powi, FRem, FMod, Atan2, Ldexp, Minimum, MaximumNum, CopySign, SRem, SMod];
    sweep(&ops, false, |sample| {
        let mut varied = Vec::new();
        for (index, &(ty, _)) in sample.operands.iter().enumerate() {
            for bits in constants(ty) {
                varied.push(sample.clone());
                varied.last_mut().unwrap().operands[index].1 = Some(bits);
            }
        }
        varied
    });
}

#[test]
fn what_stands_in_for_small_types_holds_on_the_worst_drivers() {
    let ops = Op::ALL.iter().filter(|op| op.is_emulation());
    let is_float = |op: &Op| op.works_on(Type::F32, false);
    let sample = |op: &Op| {
        crate::verify::catalog::sample(*op, if is_float(op) { Type::F32 } else { Type::I32 })
    };
    let samples: Vec<Sample> = ops.filter_map(sample).collect();
    assert_eq!(failures(Spirv(Target::WebGpu), Options::default(), &samples), (Vec::new(), 7));
}
