//! Bad input gets a clear error, with its place.

mod common;

use common::{failure, function, targeting, test};
use lowerkit::{Accuracy, Code, Options, Pass, Target, lower};

#[test]
fn an_error_shows_its_line_with_carets() {
    let options = Options { filename: Some("a.ll".into()), ..targeting(Target::Dxil) };
    let error = lower(&function("%\"é🧭\" = fsum float %x, %x"), &options).unwrap_err();
    let expected = "\
a.ll:2:12: expected an instruction, found 'fsum'
  |
2 |   %\"é🧭\" = fsum float %x, %x
  |            ^^^^";
    assert_eq!(error.to_string(), expected);
    assert_eq!(error.place.map(|place| (place.offset, place.length)), Some((58, 4)));
}

#[test]
fn each_mistake_in_a_function_is_named() {
    #[rustfmt::skip]
    let cases = [
        ("ret float %y", "2:13: '%y' is not defined"),
        ("ret i32 %x", "2:11: '%x' is used as i32, but its type is float"),
        ("ret i32 0", "2:3: 'ret i32 0' is in a function that returns float"),
        ("%x = fneg float 1.0 ret float %x", "2:4: 'x' is defined twice"),
        ("%0 = fneg float %x", "2:4: '0' is out of order: the next number is 1"),
        ("%y = fneg float %x", "3:1: expected a terminator such as 'ret' or 'br', found '}'"),
        ("%y = add float %x, %x", "2:3: add cannot take (float, float) and give float"),
        ("%y = call float @llvm.atan2.f32(float %x)", "2:3: llvm.atan2 cannot take (float) and give float"),
        ("ret float 1", "2:13: expected a value of type float, found '1'"),
        ("ret float 0x3FF0000000000001", "2:13: expected a value of type float, found '0x3FF0000000000001'"),
        ("%y = fadd <2 x float> %v, <float 1.0>", "2:29: '<float 1.0>' has the wrong number of lanes"),
        ("%y = fadd <2 x float> %v, <float %x, float %x>", "2:36: expected a constant of type float, found '%x'"),
        ("%y = store float %x, ptr null", "2:4: 'y' names an instruction that has no result"),
        ("%y = call float @g() ret float %y", "2:19: '@g' is not defined"),
        ("ret float %x, !dbg !3", "2:22: '!3' is not defined"),
        ("call void asm \"nop", "2:17: this string is never closed"),
        ("ret\u{A0}float %x", "2:6: unexpected character U+00A0"),
        ("%y = fneg float %z %z = fneg float %x ret float %y",
            "2:3: in function f: an operand is not defined on every path to this instruction"),
        ("br label %b b: %p = phi float [ %x, %b ] %y = fneg float %p ret float %y",
            "2:18: in function f: a phi must have one entry for each branch to its block"),
    ];
    for (body, expected) in cases {
        assert_eq!(failure(&function(body)).message, format!("<input>:{expected}"));
    }
}

#[test]
fn a_flaw_in_a_function_with_nothing_to_lower_is_a_warning() {
    let input = function("%y = fadd float %z, %x %z = fadd float %x, %x ret float %y");
    let lowered = lower(&input, &targeting(Target::Dxil)).unwrap();
    assert_eq!(lowered.code, input);
    assert_eq!(lowered.warnings.iter().map(|it| it.code).collect::<Vec<_>>(), [Code::InvalidIr]);
}

#[test]
fn what_cannot_be_lowered_is_named_with_its_function() {
    for (instruction, named) in [
        ("frem fp128 0xL0, 0xL0", "frem on fp128"),
        ("call bfloat @llvm.atan2.bf16(bfloat 0xR0, bfloat 0xR0)", "atan2 on bfloat"),
        ("call i64 @llvm.readcyclecounter()", "llvm.readcyclecounter"),
    ] {
        let error = failure(&function(&format!("%y = {instruction} ret float %x")));
        assert_eq!(error.code, Code::Unsupported);
        assert!(error.message.contains(&format!("in function f: cannot lower {named}")), "{error}");
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    for (bytes, named) in [
        (&b"BC\xC0\xDE\x35\x14"[..], "LLVM bitcode"),
        (b"DXBC\0\0", "a DXIL container"),
        (b"\xFF\xFE;\0", "UTF-16"),
        (b"; caf\xE9\n", "1:6: the next byte is not UTF-8"),
    ] {
        let error = failure(bytes);
        assert_eq!(error.code, Code::InvalidInput);
        assert!(error.message.contains(named), "{error}");
    }
}

#[test]
fn a_type_that_spans_lines_leaves_the_message_on_one() {
    let error =
        failure("define void @f(float %x) {\n call {\n i8 } @llvm.sqrt(float %x)\n ret void\n}");
    assert!(error.message.ends_with("and give {\u{FFFD} i8 }"), "{}", error.message);
}

#[test]
fn a_call_that_can_neither_move_nor_stay_is_refused() {
    let error = failure(
        "define void @f(float %x) {
          %r = frem float %x, %x
          %a = call token @llvm.experimental.convergence.anchor()
          call token @llvm.experimental.convergence.loop() [ \"convergencectrl\"(token %a) ]
          ret void
        }",
    );
    assert_eq!((error.code, error.place.map(|it| it.line)), (Code::Unsupported, Some(4)));
    assert!(error.message.ends_with("move it up"), "{error}");
}

#[test]
fn deep_nesting_is_refused() {
    for opener in ["[1 x ", "{ ", "<{ ", "void ("] {
        assert_eq!(failure(&format!("%t = type {}", opener.repeat(100_000))).code, Code::Limit);
    }
    assert_eq!(failure(&format!("%t = type i8{}", "()*".repeat(100_000))).code, Code::Limit);
    let constant = format!("@g = global i32 {}", "add (i32 ".repeat(100_000));
    assert_eq!(failure(&constant).code, Code::Limit);
}

#[test]
fn a_misspelt_option_gets_a_hint() {
    let message = |options: Options| lower("", &options).unwrap_err().message;
    let expand = |name: &str| Options { expand: vec![name.into()], ..Options::default() };
    assert_eq!(message(expand("atna2")), "unknown operation 'atna2'; did you mean 'atan2'?");
    assert_eq!(message(expand("sin.f46")), "unknown type for sin: 'f46'; did you mean 'f16'?");
    assert_eq!(
        "dxli".parse::<Target>().unwrap_err().message,
        "unknown target 'dxli'; did you mean 'dxil'?"
    );
    assert!(message(Options::default()).ends_with("dxil, amdgcn, nvptx, generic, vulkan, webgpu"));
}

#[test]
fn a_misspelt_nvidia_processor_is_an_error() {
    let with = |cpu: &str| {
        let options = lowerkit::Options {
            cpu: Some(cpu.into()),
            ..common::targeting(lowerkit::Target::Nvptx)
        };
        lowerkit::lower("", &options).map(drop).map_err(|error| error.message)
    };
    assert_eq!([with("sm_52"), with("sm_90a")], [Ok(()), Ok(())]);
    assert_eq!(with("sm80"), Err("unknown cpu 'sm80'; did you mean 'sm_80'?".into()));
    assert!(with("gfx1030").is_err());
}

#[test]
fn opt_reports_later_refusals_up_to_a_function_that_it_cannot_read() {
    let refused = |name: &str| {
        format!(
            "define double @{name}(double %x) {{ %y = call double @llvm.sin(double %x) ret double %y }}\n"
        )
    };
    let unread = "define void @c(i8 %a, i8 %b, i8 %c, i8 %d, i8 %e, i8 %f) { add i8 %f, }\n";
    let input = [&refused("a"), &refused("b"), unread, &refused("d")].concat();
    let (accuracy, passes) = (Accuracy::Upstream, Some(vec![Pass::DxilOpLower]));
    let error = lower(&input, &Options { accuracy, passes, ..Options::default() }).unwrap_err();
    let named: Vec<_> =
        error.message.split("in function ").skip(1).map(|rest| &rest[..1]).collect();
    assert_eq!(named, ["a", "b"]);
}
