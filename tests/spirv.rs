//! SPIR-V through the crate's own API. The outside judges see it in `tests/judge/spirv`.

mod common;

use common::test;
use lowerkit::{Code, Options, Rank, Target, lower};
use std::borrow::Cow;

const OP_FADD: u32 = 129;
const OP_FREM: u32 = 140;
/// Where `module` puts its operation.
const WORD: u32 = 29;

/// A library with one function, which applies the opcode to its float.
fn module(opcode: u32) -> Vec<u8> {
    module_of_width(opcode, 32)
}

fn module_of_width(opcode: u32, width: u32) -> Vec<u8> {
    let instructions: [&[u32]; 11] = [
        &[17, 1],              // OpCapability Shader
        &[17, 5],              // OpCapability Linkage
        &[14, 0, 1],           // OpMemoryModel Logical GLSL450
        &[22, 1, width],       // %1 = OpTypeFloat
        &[33, 2, 1, 1],        // %2 = OpTypeFunction %1 %1
        &[54, 1, 3, 0, 2],     // %3 = OpFunction %1 None %2
        &[55, 1, 4],           // %4 = OpFunctionParameter %1
        &[248, 5],             // %5 = OpLabel
        &[opcode, 1, 6, 4, 4], // %6 = ... %1 %4 %4
        &[254, 6],             // OpReturnValue %6
        &[56],                 // OpFunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x1_0000, 0, 7, 0];
    for instruction in instructions {
        words.push((instruction.len() as u32) << 16 | instruction[0]);
        words.extend(&instruction[1..]);
    }
    words.into_iter().flat_map(u32::to_le_bytes).collect()
}

#[test]
fn an_untouched_binary_is_borrowed() {
    let input = module(OP_FADD);
    let lowered = lower(&input, &Options::default()).unwrap();
    assert!(matches!(lowered.code, Cow::Borrowed(code) if code == input));
}

#[test]
fn a_rewrite_is_placed_by_its_word_and_is_not_made_twice() {
    let input = module(OP_FREM);
    let lowered = lower(&input, &Options::default()).unwrap();
    let rewrites: Vec<_> =
        lowered.rewrites().map(|it| (it.operation, it.function, it.place.word())).collect();
    assert_eq!(rewrites, [("frem", "%3", Some(WORD))]);
    assert_eq!(lower(&lowered.code, &Options::default()).unwrap().rewrites().len(), 0);
}

#[test]
fn a_rewrite_has_its_risk_and_its_count() {
    let input = module(OP_FREM);
    let lowered = lower(&input, &Options::default()).unwrap();
    let rewrite = lowered.rewrites().next().unwrap();
    assert_eq!((rewrite.rank, rewrite.source), (Rank::WrongValue, None));
    assert!(rewrite.risk.contains("dividend") && rewrite.added > 10, "{rewrite:?}");
}

#[test]
fn webgpu_lacks_doubles_and_leaves_floats_alone() {
    let options = Options { target: Some(Target::WebGpu), ..Options::default() };
    let input = module_of_width(OP_FADD, 64);
    let lowered = lower(&input, &options).unwrap();
    let rewrites: Vec<_> = lowered.rewrites().map(|it| (it.source_name, it.place.word())).collect();
    assert_eq!(rewrites, [("f64", Some(12)), ("OpFAdd", Some(WORD))]);
    assert!(matches!(lower(&lowered.code, &options).unwrap().code, Cow::Borrowed(_)));
    assert!(matches!(lower(&module(OP_FADD), &options).unwrap().code, Cow::Borrowed(_)));
}

#[test]
fn a_cut_is_placed_by_its_word() {
    let error = lower(&module(OP_FREM)[..4 * WORD as usize + 8], &Options::default()).unwrap_err();
    assert_eq!((error.code, error.place.and_then(|it| it.word())), (Code::Syntax, Some(WORD)));
}

#[test]
fn text_given_as_bytes_comes_back_as_bytes() {
    let text = b"target triple = \"dxil\"\n";
    assert_eq!(*lower(text, &Options::default()).unwrap().code, *text);
}
