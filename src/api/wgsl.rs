//! The verbs for WGSL, which is edited in place: each call at risk goes to a helper.

use crate::error::Diagnostic;
use crate::format::{Lowered, wgsl::lower_request};
use crate::options::Options;
use crate::verify::{self, Datum, Sampling, Trial, Verification};
use alloc::vec::Vec;

/// Lowers a WGSL module, given as a string or as its UTF-8 bytes.
///
/// ```
/// let shader = "fn activate(x: vec4f) -> vec4f { return tanh(x); }";
/// let lowered = lowerkit::wgsl::lower(shader, &Default::default())?;
/// let rewrite = lowered.rewrites().next().unwrap();
/// assert_eq!((rewrite.rule, rewrite.rank), ("tanh.guard", lowerkit::Rank::Nan));
/// # Ok::<(), lowerkit::Diagnostic>(())
/// ```
pub fn lower<'a>(
    input: &'a (impl AsRef<[u8]> + ?Sized),
    options: &Options,
) -> Result<Lowered<'a>, Diagnostic> {
    let lowered = lower_request(input.as_ref(), &options.into())?;
    Ok(lowered.explained_by(input.as_ref(), options, |input, request| {
        Some(lower_request(input, request).ok()?.records)
    }))
}

/// As [`super::verify_with`], for WGSL. The functions that it runs are the helpers.
pub fn verify(
    input: impl AsRef<[u8]>,
    options: &Options,
    sampling: &Sampling,
    progress: &mut dyn FnMut(f64),
) -> Result<Verification, Diagnostic> {
    verify::verify(
        &|request| lower_request(input.as_ref(), request).map(|it| it.warnings),
        options,
        sampling,
        progress,
    )
}

/// As [`super::evaluate_rule`], for WGSL.
pub fn evaluate_rule(
    input: impl AsRef<[u8]>,
    options: &Options,
    report: usize,
    inputs: &[Vec<Datum>],
) -> Result<Vec<Trial>, Diagnostic> {
    let input = input.as_ref();
    verify::evaluate_rule(&|it| Ok(lower_request(input, it)?.warnings), options, report, inputs)
}
