//! The verbs for GLSL ES, which is edited in place: each call at risk goes to a helper.

use crate::error::Diagnostic;
use crate::format::{Lowered, glsl::lower_request};
use crate::options::Options;
use crate::verify::{self, Datum, Sampling, Trial, Verification};
use alloc::vec::Vec;

/// Lowers a shader in GLSL ES 3.00 or 1.00, or a fragment of one.
///
/// ```
/// let shader = "vec4 activate(vec4 x) { return tanh(x); }";
/// let lowered = lowerkit::glsl::lower(shader, &Default::default())?;
/// assert_eq!(lowered.rewrites().next().map(|it| it.rule), Some("tanh.guard"));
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

/// As [`super::verify_with`], for GLSL. The functions that it runs are the helpers.
pub fn verify(
    input: impl AsRef<[u8]>,
    options: &Options,
    sampling: &Sampling,
    progress: &mut dyn FnMut(f64),
) -> Result<Verification, Diagnostic> {
    let input = input.as_ref();
    verify::verify(&|it| Ok(lower_request(input, it)?.warnings), options, sampling, progress)
}

/// As [`super::evaluate_rule`], for GLSL.
pub fn evaluate_rule(
    input: impl AsRef<[u8]>,
    options: &Options,
    report: usize,
    inputs: &[Vec<Datum>],
) -> Result<Vec<Trial>, Diagnostic> {
    let input = input.as_ref();
    verify::evaluate_rule(&|it| Ok(lower_request(input, it)?.warnings), options, report, inputs)
}
