//! `verify` and `evaluate`. These run as wasm too, and so show that every host gets the same bits.

mod common;

use common::{targeting, test};
use lowerkit::Datum::{Long, Nothing, Number, Vector};
use lowerkit::{
    Accuracy, Code, Options, RuleReport, Target, Verification, evaluate, lower, verify,
};

const MODULE: &str = "
define float @angle(float %y, float %x) {
  %r = call float @llvm.atan2.f32(float %y, float %x)
  ret float %r
}
define <2 x float> @rest(<2 x float> %a, <2 x float> %b) {
  %r = frem <2 x float> %a, %b
  ret <2 x float> %r
}
define half @narrow(double %x) {
  %r = fptrunc double %x to half
  ret half %r
}
define void @writes(ptr %out, half %x) {
  %r = call half @llvm.tanh.f16(half %x)
  store half %r, ptr %out
  ret void
}
define i32 @spins(i32 %x) {
  br label %again
again:
  br label %again
}
define i64 @divides(i64 %a, i64 %b) {
  %r = sdiv i64 %a, %b
  ret i64 %r
}
define i32 @recurses(i32 %x) {
  %r = call i32 @recurses(i32 %x)
  ret i32 %r
}
define i32 @asks() {
  %r = call i32 @outside()
  ret i32 %r
}
declare i32 @outside()
";

fn on_dxil(module: &str, accuracy: Accuracy) -> Verification {
    verify(module, &Options { accuracy, ..targeting(Target::Dxil) }).unwrap()
}

#[test]
fn each_rule_is_measured_and_each_function_is_accounted_for() {
    let found = on_dxil(MODULE, Accuracy::Precise);
    assert!(found.ok);
    let rules: Vec<_> = found.rules.iter().map(|it| (it.rule, it.status, it.exhaustive)).collect();
    let expected = ["atan2.precise", "frem.precise", "f64-to-f16", "tanh.precise"];
    assert_eq!(rules, expected.map(|rule| (rule, "passed", rule == "tanh.precise")));
    let functions: Vec<_> =
        found.functions.iter().map(|it| (it.status, it.reason.as_deref())).collect();
    let skipped = |reason| ("skipped", Some(reason));
    let expected = [
        ("differs", None),
        ("same", None),
        ("same", None),
        skipped("takes a pointer"),
        skipped("runs out of fuel"),
        ("same", None),
        skipped("nests calls over 64 deep"),
        skipped("calls outside, which is not defined in the module"),
    ];
    assert_eq!(functions, expected);
}

#[test]
fn the_worst_input_is_the_same_on_every_host_and_can_be_replayed() {
    let found = on_dxil(MODULE, Accuracy::Precise);
    let worst = found.rules[0].rounded.worst.as_ref().unwrap();
    assert_eq!(worst.ulp, 1.4097747579216957);
    let lowered = lower(MODULE, &targeting(Target::Dxil)).unwrap().code;
    assert_eq!(evaluate(&*lowered, "angle", &worst.input).unwrap(), worst.actual);
    assert_eq!(evaluate(MODULE, "angle", &worst.input).unwrap(), worst.expected);
}

#[test]
fn the_worst_case_is_binding() {
    let module =
        "define float @f(float %x) { %r = call float @llvm.log.f32(float %x) ret float %r }";
    let [precise, fast, upstream] = [Accuracy::Precise, Accuracy::Fast, Accuracy::Upstream]
        .map(|accuracy| on_dxil(module, accuracy).rules.remove(0));
    let worst = |it: &RuleReport| it.worst_case.worst.as_ref().unwrap().ulp;
    assert_eq!((precise.status, &*precise.worst_case_bound), ("passed", "14 ULP"));
    assert!(worst(&precise) > 4.0 && worst(&precise) <= 14.0);
    // DXIL's Log is good only to 2^-21 near 1. Fast says so; upstream is held to precise's bound.
    assert!(worst(&fast) > 1e6 && fast.worst_case_bound.ends_with("plus 5e-7 absolute"));
    assert_eq!((fast.status, upstream.status), ("passed", "failed"));
    assert!(upstream.rounded.failure.is_none());
}

#[test]
fn everyday_powers_keep_their_bounds_on_each_target() {
    let calls =
        ["%x, float 2.5", "%x, float -2.5", "%x, float 0x40019999A0000000", "2.0, float %x"];
    let body: String = calls.map(|it| format!("call float @llvm.pow.f32(float {it})\n")).concat();
    let module = format!("define void @f(float %x) {{\n{body}ret void\n}}");
    for target in [Target::Dxil, Target::Amdgcn, Target::Nvptx, Target::Vulkan] {
        let found = verify(&module, &targeting(target)).unwrap();
        assert!(found.ok && found.rules.len() == calls.len(), "{target:?}: {}", found.summary);
    }
}

#[test]
fn an_inexact_rule_excuses_no_other_rewrite() {
    let module = "
    define float @f(i32 %a, float %turn) {
      %byte = trunc i32 %a to i8
      %twice = add i8 %byte, %byte
      %wide = zext i8 %twice to i32
      %count = uitofp i32 %wide to float
      %angle = call float @llvm.dx.radians.f32(float %turn)
      %r = fmul float %count, %angle
      ret float %r
    }
    define float @g(float %x) { %r = call float @llvm.exp.f32(float %x) ret float %r }";
    let statuses = |options| {
        let found = verify(module, &options).unwrap();
        (found.ok, found.functions.iter().map(|it| it.status).collect::<Vec<_>>())
    };
    let dxil = || targeting(Target::Dxil);
    assert_eq!(statuses(dxil()), (true, vec!["same", "differs"]));
    let expand = vec!["exp.f32".into()];
    assert_eq!(statuses(Options { expand, ..dxil() }), (true, vec!["same", "differs"]));
    // LLVM loses a byte's wrap-around.
    let upstream = Options { accuracy: Accuracy::Upstream, ..dxil() };
    assert_eq!(statuses(upstream), (false, vec!["failed", "differs"]));
}

#[test]
fn a_signed_remainder_on_vulkan_needs_no_negative_operand() {
    let module = "define i32 @f(i32 %a, i32 %b) { %r = srem i32 %a, %b ret i32 %r }";
    let options = targeting(Target::Vulkan);
    let lowered = lower(module, &options).unwrap().code;
    assert!(!lowered.contains("srem"));
    assert_eq!(evaluate(&*lowered, "f", &[Number(-1.0), Number(768.0)]), Ok(Number(-1.0)));
    assert_eq!(verify(module, &options).unwrap().summary, "ok: checked 1 rule, 1 function");
    assert_eq!(lower(&module.replace("i32", "i24"), &options).unwrap_err().code, Code::Unsupported);
}

#[test]
fn upstream_s_faults_come_with_witnesses() {
    let found = on_dxil(MODULE, Accuracy::Upstream);
    assert!(!found.ok);
    let [atan2, frem] = [0, 1].map(|index| &found.rules[index].rounded);
    let failure = atan2.failure.as_ref().unwrap();
    assert_eq!(failure.input, [Number(0.0), Number(0.0)]);
    assert_eq!(failure.actual, Number(std::f32::consts::FRAC_PI_2.into()));
    let infinities = [Number(f64::INFINITY), Number(f64::INFINITY)];
    assert_eq!(atan2.wrong_nans.first.as_ref().unwrap().input, infinities);
    assert!(frem.failure.is_some() && frem.wrong_zeros.count > 0.0);
    assert_eq!(found.functions[1].status, "failed");
}

#[test]
fn flags_and_constants_make_distinct_checks_and_rule_inputs_out() {
    let module = "define void @f(half %x) {
        %a = call half @llvm.tanh.f16(half %x)
        %b = call half @llvm.tanh.f16(half %a)
        %c = call nnan ninf half @llvm.tanh.f16(half %b)
        %d = frem half %c, 3.0
        ret void
    }";
    let rules = on_dxil(module, Accuracy::Precise).rules;
    assert_eq!(rules.iter().map(|it| &*it.flags).collect::<Vec<_>>(), ["", "nnan ninf", ""]);
    assert_eq!([rules[0].samples, rules[1].samples], [65536.0, 65536.0 - 2048.0]);
    assert_eq!(rules[2].constants, [Nothing, Number(3.0)]);
    let curve = rules[0].curve.as_ref().unwrap();
    assert!(curve.axis.is_sorted() && curve.axis.len() == curve.rounded.len());
    assert!(
        curve.rounded.iter().all(|&ulp| ulp <= 2.0) && curve.rounded.iter().any(|&ulp| ulp > 0.5)
    );
}

#[test]
fn evaluate_takes_and_gives_numbers_and_vectors() {
    let pair = |a, b| Vector(vec![Number(a), Number(b)]);
    assert_eq!(evaluate(MODULE, "rest", &[pair(7.0, 1e10), pair(3.0, 3.0)]), Ok(pair(1.0, 1.0)));
    assert_eq!(evaluate(MODULE, "divides", &[Long(i64::MIN), Number(2.0)]), Ok(Long(-1 << 62)));
    let just_past_a_tie = Number(1.0 + 2f64.powi(-11) + 2f64.powi(-30));
    assert_eq!(evaluate(MODULE, "narrow", &[just_past_a_tie]), Ok(Number(1.0 + 2f64.powi(-10))));
}

#[test]
fn evaluate_says_why_it_cannot() {
    for (name, arguments, code, message) in [
        ("angel", vec![], Code::InvalidArgument, "unknown function 'angel'; did you mean 'angle'?"),
        (
            "spins",
            vec![Number(0.5)],
            Code::InvalidArgument,
            "spins takes (i32), which the arguments do not fit",
        ),
        ("spins", vec![Number(1.0)], Code::Limit, "spins runs out of fuel"),
        (
            "divides",
            vec![Long(1), Long(0)],
            Code::Trap,
            "divides divides by zero, or overflows a division",
        ),
        (
            "divides",
            vec![Number(2f64.powi(63)), Long(1)],
            Code::InvalidArgument,
            "divides takes (i64, i64), which the arguments do not fit",
        ),
        ("writes", vec![], Code::Unsupported, "writes takes a pointer"),
    ] {
        let error = evaluate(MODULE, name, &arguments).unwrap_err();
        assert_eq!((error.code, &*error.message), (code, message));
    }
}

#[test]
fn a_lowering_may_give_anything_for_poison() {
    let module = "
    define i32 @leading(i32 %x) { %r = call i32 @llvm.ctlz.i32(i32 %x, i1 true) ret i32 %r }
    define i16 @trailing(i16 %x) { %r = call i16 @llvm.cttz.i16(i16 %x, i1 true) ret i16 %r }
    define i16 @defined(i16 %x) { %r = call i16 @llvm.cttz.i16(i16 %x, i1 false) ret i16 %r }
    define i32 @byte(half %x) { %b = fptoui half %x to i8 %r = zext i8 %b to i32 ret i32 %r }
    define i32 @shifted(i32 %x) {
      %b = trunc i32 %x to i8  %s = ashr i8 -1, %b  %r = sext i8 %s to i32
      ret i32 %r
    }
    define <4 x float> @widened(<3 x float> %v) {
      %s = fadd <3 x float> %v, %v
      %r = shufflevector <3 x float> %s, <3 x float> poison, <4 x i32> <i32 0, i32 1, i32 2, i32 poison>
      ret <4 x float> %r
    }
    define float @beyond(<2 x float> %v) {
      %s = fadd <2 x float> %v, %v
      %r = extractelement <2 x float> %s, i32 2
      ret float %r
    }";
    let found = on_dxil(module, Accuracy::Precise);
    assert!(found.ok && found.functions.iter().all(|it| it.status == "same"));
    assert_eq!([1, 2].map(|index| found.rules[index].samples), [65535.0, 65536.0]);
    // The halves from 0 up to 256, and from -0 down to -1.
    let tried = [1, 2, 3].map(|index| found.functions[index].samples);
    assert_eq!(tried, [65535.0, 65536.0, f64::from(0x5C00 + 0x3C00)]);
}

#[test]
fn a_nan_s_bits_are_not_compared_through_memory_either() {
    let through = |ty: &str| {
        let module = format!(
            "define {ty} @f(half %x) {{
              %p = alloca half  %n = fneg half %x  store half %n, ptr %p  %r = load {ty}, ptr %p
              ret {ty} %r
            }}"
        );
        let found = on_dxil(&module, Accuracy::Precise);
        (found.ok, found.functions[0].samples)
    };
    assert_eq!([through("i16"), through("half")], [(true, 65536.0 - 2046.0), (true, 65536.0)]);
}

#[test]
fn a_huge_switch_counts_as_slow_though_each_run_is_short() {
    let each = |text: &dyn Fn(u32) -> String| (0..10_000).map(text).collect::<String>();
    let module = format!(
        "define i32 @f(i16 %x) {{ switch i16 %x, label %end [ {} ] {} end: %r = phi i32 [-1, %0] {} ret i32 %r }}",
        each(&|it| format!("i16 {it}, label %b{it} ")),
        each(&|it| format!("b{it}: br label %end ")),
        each(&|it| format!(", [{}, %b{it}]", 2 * it)),
    );
    assert_eq!(evaluate(&module, "f", &[Number(9999.0)]), Ok(Number(19998.0)));
    let found = on_dxil(&module, Accuracy::Precise);
    assert!(found.functions[0].status == "same" && found.functions[0].samples < 1000.0);
}
