//! What is not lowered is not touched, and what is added fits in.

mod common;

use common::{Random, for_dxil, function, targeting, test};
use lowerkit::{Options, Pass, Target, lower};
use std::borrow::Cow;

const SAMPLES: [&str; 6] = [
    include_str!("ir/syntax.ll"),
    include_str!("ir/typed-pointers.ll"),
    include_str!("ir/new-floats.ll"),
    include_str!("ir/debug-info.ll"),
    include_str!("ir/dxil-operations.ll"),
    include_str!("ir/dxil-metadata.ll"),
];

#[test]
fn with_nothing_to_lower_the_output_is_the_input() {
    for sample in SAMPLES {
        let saved = format!("\u{FEFF}{}", sample.replace('\n', "\r\n"));
        let lowered = lower(&saved, &targeting(Target::Generic)).unwrap();
        assert!(matches!(lowered.code, Cow::Borrowed(code) if code == saved));
    }
}

#[test]
fn line_endings_and_a_byte_order_mark_change_nothing_else() {
    for sample in &SAMPLES[1..] {
        let clean = for_dxil(sample);
        assert_eq!(for_dxil(&sample.replace('\n', "\r\n")), clean.replace('\n', "\r\n"));
        assert_eq!(for_dxil(&format!("\u{FEFF}{sample}")), clean);
        assert_eq!(for_dxil(sample.trim_end()), clean.trim_end());
    }
}

#[test]
fn only_the_lowered_line_changes() {
    let before = "\
; kept
define float @f(float %\"é\") {
\t%\"ü\" = fneg float %\"é\" ; why
\tret float %\"ü\"   
}";
    assert_eq!(for_dxil(before), before.replace("fneg float", "fsub float -0.000000e+00,"));
}

#[test]
fn new_names_avoid_the_input_s() {
    let code = for_dxil(&function(
        "%v.i0 = fadd float %x, %x
         %1 = fmul <2 x float> %v, %v
         %v1 = fsub <2 x float> %1, %1
         ret float %v.i0",
    ));
    assert!(code.contains("%v1_.i0 = fmul float %v.i0_, %v.i0_"), "{code}");
    assert!(code.contains("%v1.i0 = fsub float %v1_.i0, %v1_.i0"), "{code}");
}

#[test]
fn rewrites_name_their_operation_type_rule_and_place() {
    let input = function("%y = fneg float %x\n  %w = fadd <2 x float> %v, %v\n  ret float %y");
    let lowered = lower(&input, &targeting(Target::Dxil)).unwrap();
    let described: Vec<String> = lowered
        .rewrites()
        .map(|it| {
            format!("{} {} {} {} {}", it.function, it.place.line, it.operation, it.ty, it.rule)
        })
        .collect();
    assert_eq!(described, ["f 2 fneg float fneg", "f 3 fadd <2 x float> scalarize"]);
}

/// Cuts, repeats and swaps pieces of the samples. Whatever is still accepted must give output
/// that is accepted in turn, and nothing may panic.
#[test]
fn damaged_input_is_refused_or_read_back() {
    let scalarize = Options { passes: Some(vec![Pass::ScalarizerLoadStore]), ..Options::default() };
    let choices = [scalarize, targeting(Target::Dxil), targeting(Target::Amdgcn)];
    let read_only = Options { passes: Some(Vec::new()), ..Options::default() };
    let (mut random, mut changed) = (Random(1), 0);
    let rounds = option_env!("LOWERKIT_ROUNDS").map_or(3000, |rounds| rounds.parse().unwrap());
    for _ in 0..rounds {
        let sample = SAMPLES[random.below(SAMPLES.len())];
        let code: String = sample.split_inclusive('\n').filter(|it| !it.starts_with(';')).collect();
        let mut pieces: Vec<&str> = code.split_inclusive([' ', '\n', ',', '(']).collect();
        for _ in 0..1 + random.below(2) {
            let (at, other) = (random.below(pieces.len()), pieces[random.below(pieces.len())]);
            match random.below(8) {
                0 => pieces.truncate(at + 1),
                1 => pieces[at] = "",
                2 => pieces.insert(at, other),
                // Like for like is the most likely to get past the reader.
                _ => {
                    let is_alike = |it: &&mut &str| it.get(..1) == other.get(..1);
                    pieces[at..].iter_mut().filter(is_alike).take(1).for_each(|it| *it = other);
                }
            }
        }
        let input = pieces.concat();
        if let Ok(Cow::Owned(output)) = lower(&input, &choices[random.below(3)]).map(|it| it.code) {
            changed += 1;
            if let Err(error) = lower(&output, &read_only) {
                panic!("{error}\n{input}\n{output}");
            }
        }
    }
    assert!(changed > 100, "only {changed} inputs were lowered");
}

#[test]
fn dxc_s_triple_implies_its_dialect() {
    let input = function("%y = call float @llvm.fabs.f32(float %x) ret float %y");
    assert!(for_dxil(&input).contains("{ nounwind memory(none) }"));
    let from_dxc = format!("target triple = \"dxil-ms-dx\"\n{input}");
    assert!(for_dxil(&from_dxc).contains("{ nounwind readnone }"));
}

#[test]
fn old_ir_gets_no_intrinsic_that_old_llvm_lacks() {
    let input = function("%p = alloca i8* %y = frem float %x, %x ret float %y");
    let code = lower(&input, &targeting(Target::Nvptx)).unwrap().code.into_owned();
    assert!(code.contains("urem") && !code.contains("@llvm.smin") && !code.contains("@llvm.umax"));
}

#[test]
fn new_text_does_not_run_into_its_neighbours() {
    let code = for_dxil(&function("%y=call float@llvm.tanh.f32(float%x)ret float%y"));
    assert!(code.contains(" ret float"), "{code}");
    let code = for_dxil(&function(
        "%w=insertelement<2 x float>%v,float 1.0,i32 0%y=extractelement<2 x float>%w,i32 0 ret float%y",
    ));
    assert!(code.contains("ret float 1.000000e+00"), "{code}");
}

#[test]
fn a_name_is_the_same_however_it_is_escaped() {
    let input = r#"define float @"gr\C3\B6\C3\9Fe"(<2 x float> %"\76", float %"é\5c") {
        %v.i0 = fneg float %"\C3\A9\\"
        %w = fadd <2 x float> %v, %v
        %y = call float @"größe"(<2 x float> %w, float %v.i0)
        ret float %y
    }"#;
    let lowered = lower(input, &targeting(Target::Dxil)).unwrap();
    assert!(lowered.code.contains(r#"%"\76.i0_" = extractelement"#), "{}", lowered.code);
    assert_eq!(lowered.rewrites().next().unwrap().function, "größe");
}

#[test]
fn an_intrinsic_with_an_operand_bundle_is_carried() {
    let input =
        function("%y = call float @llvm.fabs.f32(float %x) [ \"note\"(float %x) ] ret float %y");
    assert_eq!(lower(&input, &targeting(Target::Nvptx)).unwrap().code, input);
    assert_eq!(common::failure(&input).code, lowerkit::Code::Unsupported);
}

#[test]
fn an_entity_may_go_on_at_the_start_of_a_line() {
    let head =
        "@a = global i32 0,\nalign 4\n@b = alias i32,\nptr @a\ndeclare void @g()\nnounwind\n";
    let input = format!("{head}{}", function("%y = fneg float %x ret float %y"));
    assert!(for_dxil(&input).starts_with(head));
    let misspelt = common::failure(&input.replace("define", "defin"));
    assert!(misspelt.message.ends_with("found 'defin'"), "{misspelt}");
}

#[test]
fn nothing_is_put_before_a_catchswitch() {
    let input = "declare void @g()
    define <2 x float> @f(<2 x float> %v) personality ptr @g {
      invoke void @g() to label %done unwind label %dispatch
    dispatch:
      %p = phi <2 x float> [ %v, %0 ]
      %s = catchswitch within none [label %handler] unwind to caller
    handler:
      %c = catchpad within %s []
      catchret from %c to label %caught
    caught:
      ret <2 x float> %p
    done:
      ret <2 x float> %v
    }";
    let passes = Some(vec![lowerkit::Pass::Scalarizer]);
    assert_eq!(
        lowerkit::lower(input, &lowerkit::Options { passes, ..Default::default() }).unwrap().code,
        input
    );
}

#[test]
fn a_call_s_attributes_may_be_on_the_next_line() {
    let input =
        function("%y = call float @f(float %x, <2 x float> %v)\n  nounwind\n  ret float %y");
    assert_eq!(for_dxil(&input), input);
    let misspelt = common::failure(&input.replace("ret ", "rte "));
    assert!(misspelt.message.ends_with("found 'rte'"), "{misspelt}");
}
