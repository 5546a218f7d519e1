//! What the targets share. A case is an input, and then two bytes that pick the options.

use lowerkit::{Accuracy, Code, Diagnostic, Options};

#[rustfmt::skip]
const EXPANSIONS: [&[&str]; 8] = [
    &[], &[],
    &["f64", "i64"],
    &["f16", "i16", "i8"],
    &["frem", "fmod", "tanh", "atan2", "pow"],
    &["sin", "exp2", "log", "sqrt", "floor", "roundeven"],
    &["f64-to-f16", "f32-to-f16", "f16-to-f32", "packhalf2x16", "unpackhalf2x16", "quantizetof16"],
    &["abs", "smin", "umax", "minnum", "nclamp", "fdot", "normalize", "cross", "ldexp", "ctpop"],
];

/// The two bytes, spent a digit at a time.
pub struct Choices(usize);

impl Choices {
    pub fn pick<T: Clone>(&mut self, among: &[T]) -> T {
        let index = self.0 % among.len();
        self.0 /= among.len();
        among[index].clone()
    }
}

/// The input, the options that suit every format, and the choices that are left.
pub fn split(case: &[u8]) -> Option<(&[u8], Options, Choices)> {
    use Accuracy::{Fast, Precise, Upstream};
    let (input, &last) = case.split_last_chunk()?;
    let mut choices = Choices(u16::from_le_bytes(last).into());
    let accuracy = choices.pick(&[Precise, Precise, Fast, Upstream]);
    let expand = choices.pick(&EXPANSIONS).iter().map(|&name| name.into()).collect();
    Some((input, Options { accuracy, expand, ..Options::default() }, choices))
}

/// For a mutator: gives numbers below a bound.
pub fn random(seed: u32) -> impl FnMut(usize) -> usize {
    let mut state = u64::from(seed);
    move |bound| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 33) as usize % bound
    }
}

/// For a mutator: stores as much of a new case as fits, and gives its size.
pub fn store(case: &mut [u8], bytes: &[u8], max_size: usize) -> usize {
    let size = bytes.len().min(max_size);
    case[..size].copy_from_slice(&bytes[..size]);
    size
}

/// A mutator for source text, which gives the new size. Most changes to bytes break the syntax, so
/// three in four are to words, or to runs of them. For the fourth it gives `None`.
pub fn mutate_words(
    case: &mut [u8],
    size: usize,
    max_size: usize,
    seed: u32,
    words: &str,
) -> Option<usize> {
    let mut below = random(seed);
    if size < 3 || below(4) == 0 {
        return None;
    }
    let (text, choices) = case[..size].split_at(size - 2);
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let mut pieces: Vec<&[u8]> = text.chunk_by(|a, b| is_word(a) && is_word(b)).collect();
    let (at, from) = (below(pieces.len()), below(pieces.len()));
    let known = words.split(' ').nth(below(words.split(' ').count())).unwrap_or_default();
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
    Some(store(case, &bytes, max_size))
}

/// What lowering gave, unless it refused the input. A message must be one line.
pub fn accepted<T>(result: Result<T, Diagnostic>) -> Option<T> {
    result.inspect_err(|error| assert!(!error.message.contains('\n'), "{error}")).ok()
}

/// Takes the result of lowering our own output, which may ask for a rule that is not there.
pub fn check_read_back<T>(result: Result<T, Diagnostic>, options: &Options) {
    if let Err(error) = result {
        let is_well_formed = matches!(error.code, Code::Unsupported | Code::Limit);
        assert!(is_well_formed, "the output is refused: {error}\n{options:?}");
    }
}
