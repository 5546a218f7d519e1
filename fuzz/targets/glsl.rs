#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use lowerkit::glsl::lower;
use lowerkit_fuzz::{accepted, check_read_back, mutate_words, split};

fuzz_target!(|case: &[u8]| {
    let Some((input, mut options, mut choices)) = split(case) else { return };
    options.finished = choices.pick(&[Some(true), None, Some(false)]);
    let Some(lowered) = accepted(lower(input, &options)) else { return };
    if lowered.rewrites().count() == 0 {
        return assert_eq!(lowered.code.as_bytes(), input);
    }
    check_read_back(lower(&*lowered.code, &options), &options);
});

/// What the reader treats specially, and what the helpers name.
const WORDS: &str = "= += ++ != == && ? : - * / ( ) [ ] { } , ; . .xy 0 1.0 2e3f 1u true a b v1 \
    float vec3 int void highp mediump const out uniform struct precision layout main length \
    pow sqrt mod atan normalize smoothstep tanh isnan abs dot clamp textureOffset \
    if else for do case return /*lowerkit-keep*/ // ${a} \\\n \r defined(a) __VERSION__ GL_a \
    \n#ifdef\tGL_a\n \n#if\t \n#elif\t \n#else\n \n#endif\n \n#define\t \n#undef\t \n#include\ta\n \
    \n#extension\ta\n \n#version\t100\n \n";

fuzz_mutator!(|case: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_words(case, size, max_size, seed, WORDS)
        .unwrap_or_else(|| fuzzer_mutate(case, size, max_size))
});
