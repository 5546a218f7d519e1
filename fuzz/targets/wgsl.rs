#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use lowerkit::{Target, wgsl::lower};
use lowerkit_fuzz::{accepted, check_read_back, mutate_words, split};

fuzz_target!(|case: &[u8]| {
    let Some((input, mut options, mut choices)) = split(case) else { return };
    options.target = choices.pick(&[None, None, None, Some(Target::Generic)]);
    let Some(lowered) = accepted(lower(input, &options)) else { return };
    if lowered.rewrites().count() == 0 {
        return assert_eq!(lowered.code.as_bytes(), input);
    }
    let again = lower(&*lowered.code, &options);
    if let Ok(again) = &again {
        assert!(again.code == lowered.code, "a second lowering changes more\n{options:?}");
    }
    check_read_back(again, &options);
});

/// What the editor treats specially, and what the helpers name.
const WORDS: &str = "% %= = < > << >> - * & ( ) [ ] { } , ; . @ _ .xy .x 0 1.0 2f 1h 1u 0x1p3 true \
    f16 f32 i32 u32 bool vec2 vec3 vec4 vec2f vec3h mat2x2f array ptr function bitcast select \
    min max abs exp2 log2 sqrt fract mix smoothstep ldexp dot tanh pow atan2 acosh sin \
    quadBroadcast const let var override alias struct fn for if else loop switch const_assert \
    /*lowerkit-keep*/ @compute@workgroup_size(1) @diagnostic(off,a) f64 i64 1lf 2li ${a} #{b} {C} \
    :: import uniform as @if(a) @else \n#ifdef\ta\n \n#if\t0\n \n#else\n \n#endif\n \n#define\t \n#import\t \n";

fuzz_mutator!(|case: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate_words(case, size, max_size, seed, WORDS)
        .unwrap_or_else(|| fuzzer_mutate(case, size, max_size))
});
