#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use lowerkit::{Target, wgsl::lower};
use lowerkit_fuzz::{accepted, check_read_back, random, split, store};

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

// Most changes to bytes break the syntax, so three in four are to words, or to runs of them.
fuzz_mutator!(|case: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut below = random(seed);
    if size < 3 || below(4) == 0 {
        return fuzzer_mutate(case, size, max_size);
    }
    let (text, choices) = case[..size].split_at(size - 2);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut pieces: Vec<&[u8]> = text.chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let (at, from) = (below(pieces.len()), below(pieces.len()));
    let known = WORDS.split(' ').nth(below(WORDS.split(' ').count())).unwrap_or_default();
    let (old, new) = (pieces[at], [known.as_bytes(), pieces[from]][below(2)]);
    match below(6) {
        0 => pieces.iter_mut().filter(|it| **it == old).for_each(|it| *it = new),
        1 => drop(pieces.splice(at..at, [new, b" "])),
        2 => {
            let run = pieces[from..].iter().take(below(12)).copied().collect::<Vec<_>>();
            pieces.splice(at..pieces.len().min(at + below(4)), run);
        }
        _ => pieces[at] = new,
    }
    pieces.push(choices);
    let bytes = pieces.concat();
    store(case, &bytes, max_size)
});
