#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use lowerkit::{Feature, Target, lower};
use lowerkit_fuzz::{accepted, check_read_back, random, split, store};

const MAGIC: u32 = 0x0723_0203;
const HEADER_WORDS: usize = 5;

fuzz_target!(|case: &[u8]| {
    let Some((input, mut options, mut choices)) = split(case) else { return };
    if !input.starts_with(&MAGIC.to_le_bytes()) && !input.starts_with(&MAGIC.to_be_bytes()) {
        return;
    }
    options.features = choices.pick(&[vec![], vec![Feature::TrinaryMinMax]]);
    options.target = choices.pick(&[None, None, Some(Target::WebGpu), Some(Target::Generic)]);
    let Some(lowered) = accepted(lower(input, &options)) else { return };
    lowered.rewrites().for_each(drop);
    check_read_back(lower(&lowered.code, &options), &options);
});

// Most changes to bytes break the framing, so three in four are to whole instructions.
fuzz_mutator!(|case: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut below = random(seed);
    let (words, choices) = case[..size].as_chunks();
    let words: Vec<u32> = words.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let Some(mut all) = instructions(&words).filter(|_| below(4) > 0) else {
        return fuzzer_mutate(case, size, max_size);
    };
    mutate(&mut all, words[3], &mut below);
    let words = words[..HEADER_WORDS].iter().chain(all.iter().flatten());
    let bytes: Vec<u8> = words.flat_map(|it| it.to_le_bytes()).chain(choices.to_vec()).collect();
    store(case, &bytes, max_size)
});

fn instructions(words: &[u32]) -> Option<Vec<Vec<u32>>> {
    let (mut rest, mut all) = (words.get(HEADER_WORDS..)?, Vec::new());
    while all.is_empty() || !rest.is_empty() {
        all.push(rest.split_off(..(rest.first()? >> 16).max(1) as usize)?.to_vec());
    }
    Some(all)
}

fn mutate(all: &mut Vec<Vec<u32>>, bound: u32, below: &mut dyn FnMut(usize) -> usize) {
    let (at, other) = (below(all.len()), all[below(all.len())].clone());
    let it = &mut all[at];
    let word = below(it.len());
    match below(10) {
        0 => return drop(all.remove(at)),
        1 => return all.insert(at, other),
        2 => it.truncate(word + 1),
        3 => it.push(other[below(other.len())]),
        4 => it[0] = below(256) as u32,
        5 => it[word] = it[word].wrapping_add(below(7) as u32).wrapping_sub(3),
        6 | 7 => it[word] = below(bound as usize + 1) as u32,
        _ => it[word] = other[word.min(other.len() - 1)],
    }
    it[0] = (it.len() as u32) << 16 | it[0] & 0xFFFF;
}
