//! Measures doubles and 64-bit integers in words: with each predicate, conversion and kind of
//! constant, on each target, and with only one of the two types split.

use super::sweeps::{Setting, failures};
use crate::ir::{Function, Kinds, Op, Predicate, Type, check_types};
use crate::options::{Accuracy, Options, Target};
use crate::pass::sample::Sample;
use crate::pass::{PassSet, Pipeline};
use crate::target::{ModuleTarget, Profile};
use crate::verify::catalog::sample;
use alloc::{string::String, vec::Vec};

/// Each sample must be lowered, and keep its promise.
fn check(setting: Setting, types: &[&str], samples: &[Sample]) {
    for accuracy in [Accuracy::Precise, Accuracy::Fast] {
        let expand = types.iter().map(|&name| String::from(name)).collect();
        let (failed, measured) =
            failures(setting, Options { accuracy, expand, ..Options::default() }, samples);
        assert!(failed.is_empty(), "\n{}", failed.join("\n"));
        assert!(measured >= samples.len(), "only {measured} were lowered");
    }
}

const BOTH: &[&str] = &["f64", "i64"];
const GENERIC: Setting = Setting::Llvm(Target::Generic);

fn conversions(kinds: Kinds) -> Vec<Sample> {
    use Op::*;
    let mut samples = Vec::new();
    for op in [Trunc, ZExt, SExt, FPToUI, FPToSI, FPToUISat, FPToSISat, UIToFP, SIToFP] {
        for (from, to) in
            Kinds::ANY.types().flat_map(|from| Kinds::ANY.types().map(move |to| (from, to)))
        {
            let fits = match op {
                Trunc => to.is_int() && to.width() < from.width(),
                ZExt | SExt => to.is_int() && to.width() > from.width(),
                UIToFP | SIToFP => to.is_float(),
                _ => to.is_int(),
            };
            let takes = op.signature().unwrap().kinds.contains(from.kind());
            if takes && fits && kinds.intersects(from.kind() | to.kind()) {
                samples.push(Sample { result: to, ..sample(op, from).unwrap() });
            }
        }
    }
    samples
}

#[test]
fn each_conversion_holds() {
    check(GENERIC, BOTH, &conversions(Kinds::F64 | Kinds::I64));
    check(GENERIC, &["f64"], &conversions(Kinds::F64));
    check(GENERIC, &["i64"], &conversions(Kinds::I64));
}

#[test]
fn each_comparison_holds() {
    let mut samples = Vec::new();
    for imm in 0..Predicate::NAMES.len() {
        let (op, ty) =
            if imm < Predicate::FLOATS { (Op::FCmp, Type::F64) } else { (Op::ICmp, Type::I64) };
        for constant in [None, Some(0), Some(1 << 63), Some(2f64.to_bits()), Some(u64::MAX)] {
            let operands = [(ty, None), (ty, constant)].into();
            samples.push(Sample { imm: imm as u8, operands, ..sample(op, ty).unwrap() });
        }
    }
    check(GENERIC, BOTH, &samples);
}

fn with_constants(ops: &[Op], ty: Type, constants: &[u64], operands: &[usize]) -> Vec<Sample> {
    let mut samples = Vec::new();
    for &op in ops {
        for (&index, &bits) in
            operands.iter().flat_map(|index| constants.iter().map(move |it| (index, it)))
        {
            samples.push(sample(op, ty).unwrap());
            samples.last_mut().unwrap().operands[index].1 = Some(bits);
        }
    }
    samples
}

#[test]
fn each_sequence_for_a_constant_holds() {
    use Op::*;
    let integers = [
        1,
        2,
        3,
        10,
        0xFFFF,
        0x1_0000,
        0x1_0001,
        1_000_000_007,
        1 << 32,
        (1 << 32) + 1,
        (1 << 63) - 1,
        1 << 63,
        (1 << 63) + 1,
        !6,
        !0,
    ];
    let doubles = [
        0.0,
        5e-324,
        f64::MIN_POSITIVE,
        0.25,
        -0.5,
        1.0,
        -1.0,
        2.0,
        3.0,
        8.98846567431158e307,
        f64::INFINITY,
    ];
    let samples = [
        with_constants(
            &[Add, Sub, Mul, UDiv, SDiv, URem, SRem, And, Or, Xor],
            Type::I64,
            &integers,
            &[0, 1],
        ),
        with_constants(&[Shl, LShr, AShr], Type::I64, &[0, 1, 31, 32, 33, 63], &[1]),
        with_constants(
            &[FAdd, FSub, FMul, FDiv, FRem],
            Type::F64,
            &doubles.map(f64::to_bits),
            &[0, 1],
        ),
    ];
    check(GENERIC, BOTH, &samples.concat());
}

/// Each target has its own way to a double's words, and its own steps for a rule to take.
#[test]
fn each_target_computes_in_words() {
    use Op::*;
    let of_doubles = [
        FAdd,
        FMul,
        FDiv,
        FRem,
        Fma,
        Sqrt,
        Floor,
        MinNum,
        Frexp,
        Ldexp,
        Select,
        Sin,
        Exp,
        Log,
        Pow,
        Sincos,
        Sincospi,
        Modf,
        FractAndFloor,
    ];
    let of_integers =
        [Add, Mul, UDiv, SDiv, SRem, AShr, Ctlz, Cttz, CtPop, SMax, Select, UMulOverflow];
    let mut samples = Vec::from(of_doubles.map(|op| sample(op, Type::F64).unwrap()));
    samples.extend(of_integers.map(|op| sample(op, Type::I64).unwrap()));
    for target in [Target::Dxil, Target::Amdgcn, Target::Nvptx, Target::Vulkan] {
        check(Setting::Llvm(target), BOTH, &samples);
    }
}

/// A device that has doubles may lack i64.
#[test]
fn no_rule_brings_in_an_i64() {
    let (mut function, mut lowered) = (Function::default(), 0);
    let lane_counts = |op: Op| if op.is_lanewise() && op != Op::Frexp { &[0, 3][..] } else { &[0] };
    for &op in Op::ALL.iter().filter(|&&op| op.is_in_llvm() || crate::target::library::has(op)) {
        let types = op.signature().into_iter().flat_map(|it| (it.kinds - Kinds::I64).types());
        for (ty, &lanes) in types.flat_map(|ty| lane_counts(op).iter().map(move |it| (ty, it))) {
            let Some(sample) = sample(op, ty).filter(|it| it.result != Type::I64) else { continue };
            let is_pair = sample.result.is_tuple();
            let sample = if lanes == 0 || is_pair { sample } else { on_vectors(sample, lanes) };
            for target in [Target::Vulkan, Target::Dxil] {
                for expand in [&[][..], &[op.name(ty)], &["f64"]] {
                    let expand = expand.iter().map(|&name| String::from(name)).collect();
                    let options = Options { target: Some(target), expand, ..Options::default() };
                    let Ok(profile) = Profile::new(&options, ModuleTarget::default()) else {
                        continue;
                    };
                    let instruction = sample.build(&mut function);
                    let mut pipeline = Pipeline::new(&profile, PassSet::ALL);
                    if check_types(&function, instruction).is_err()
                        || pipeline.run(&mut function).is_err()
                    {
                        continue;
                    }
                    lowered += pipeline.report.rewrites.len();
                    let used = function
                        .order
                        .iter()
                        .flat_map(|it| function.operands(*it).iter().chain([it]));
                    let has_i64 =
                        used.into_iter().any(|&it| function[it].ty.element() == Type::I64);
                    assert!(!has_i64, "{op:?} on {ty:?} for {target:?}, with {:?}", options.expand);
                }
            }
        }
    }
    assert!(lowered > 1000, "only {lowered} were lowered");
}

fn on_vectors(mut sample: Sample, lanes: usize) -> Sample {
    sample.result = sample.result.with_lanes(lanes);
    for (ty, _) in sample.operands.iter_mut().filter(|it| it.1.is_none()) {
        *ty = ty.with_lanes(lanes);
    }
    sample
}
