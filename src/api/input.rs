//! What `lower` takes, and the choice of format.

use crate::error::Diagnostic;
use crate::format::{self, Lowered, spirv};
use crate::options::Options;
use alloc::{borrow::Cow, borrow::ToOwned, string::String, vec::Vec};

/// A string of LLVM IR; or bytes, which are SPIR-V or LLVM IR in UTF-8.
pub trait Input {
    /// `str` or `[u8]`.
    type Code: ToOwned + ?Sized;

    #[doc(hidden)]
    fn lower(&self, options: &Options) -> Result<Lowered<'_, Self::Code>, Diagnostic>;
}

impl Input for str {
    type Code = str;

    fn lower(&self, options: &Options) -> Result<Lowered<'_>, Diagnostic> {
        lower_text(self.as_bytes(), options)
    }
}

impl Input for [u8] {
    type Code = [u8];

    fn lower(&self, options: &Options) -> Result<Lowered<'_, [u8]>, Diagnostic> {
        if spirv::is_binary(self) {
            let lowered = spirv::lower(self, &options.into())?;
            return Ok(lowered.explained_by(self, options, |input, request| {
                Some(spirv::lower(input, request).ok()?.records)
            }));
        }
        lower_text(self, options).map(Lowered::into_bytes)
    }
}

fn lower_text<'a>(input: &'a [u8], options: &Options) -> Result<Lowered<'a>, Diagnostic> {
    Ok(format::lower_text(input, &options.into())?.explained_by(
        input,
        options,
        |input, request| Some(format::lower_text(input, request).ok()?.records),
    ))
}

macro_rules! forward {
    ($([$($generics:tt)*] $holder:ty => $held:ty;)*) => {$(
        impl<$($generics)*> Input for $holder {
            type Code = <$held as Input>::Code;

            fn lower(&self, options: &Options) -> Result<Lowered<'_, Self::Code>, Diagnostic> {
                <$held>::lower(self, options)
            }
        }
    )*};
}

forward! {
    [] String => str;
    [] Vec<u8> => [u8];
    [const N: usize] [u8; N] => [u8];
    [I: Input + ?Sized] &I => I;
    [I: Input + ToOwned + ?Sized] Cow<'_, I> => I;
}
