//! Which options apply to a source language.

use crate::error::{Code, Diagnostic};
use crate::options::{Options, Pass, Target};
use alloc::format;

/// The same options, with the first of the language's `targets` as the default.
pub fn with_target(
    options: &Options,
    targets: &[Target],
    language: &str,
) -> Result<Options, Diagnostic> {
    let target = options.target.unwrap_or(targets[0]);
    let mut passes = options.passes.iter().flatten();
    let pass = passes.find(|pass| !matches!(pass, Pass::Legalize | Pass::Verify));
    match (!targets.contains(&target)).then(|| target.as_str()).or(pass.map(|it| it.as_str())) {
        Some(name) => {
            let message = format!("'{name}' does not apply to {language}");
            Err(Diagnostic::new(Code::InvalidOption, message))
        }
        None => Ok(Options { target: Some(target), ..options.clone() }),
    }
}
