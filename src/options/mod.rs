//! The options that every verb takes.

use crate::error::Diagnostic;
use alloc::{string::String, vec::Vec};
use core::str::FromStr;

/// An enum whose variants have names that users write.
macro_rules! named {
    ($(#[$meta:meta])* $name:ident $what:literal { $($(#[$doc:meta])* $variant:ident $text:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* $variant),* }

        impl $name {
            pub(crate) const NAMES: &[&str] = &[$($text),*];

            pub fn as_str(self) -> &'static str {
                Self::NAMES[self as usize]
            }
        }

        impl FromStr for $name {
            type Err = Diagnostic;

            fn from_str(text: &str) -> Result<Self, Diagnostic> {
                match text {
                    $($text => Ok(Self::$variant),)*
                    _ => Err(Diagnostic::unknown($what, text, Self::NAMES)),
                }
            }
        }
    };
}

named! {
    /// What the lowered code will run on.
    Target "target" {
        Dxil "dxil",
        Amdgcn "amdgcn",
        Nvptx "nvptx",
        /// Plain LLVM IR, which lacks nothing.
        Generic "generic",
        Vulkan "vulkan",
        WebGpu "webgpu",
        /// For GLSL.
        WebGl "webgl",
    }
}

named! {
    /// What a lowering promises.
    #[derive(Default)]
    Accuracy "accuracy" {
        /// An operation keeps the meaning that its input gave it.
        #[default]
        Precise "precise",
        /// The cheapest sequence that is never grossly wrong on finite input.
        Fast "fast",
        /// What LLVM emits, faults included.
        Upstream "upstream",
    }
}

named! {
    /// A step of the pipeline, by LLVM's name where it has one.
    Pass "pass" {
        /// Checks dominance and phis.
        Verify "verify",
        /// Applies rules until everything is legal.
        Legalize "legalize",
        /// Makes one function of a long libm sequence that is used often.
        Outline "outline",
        Min3 "min3",
        Scalarizer "scalarizer",
        /// Also splits loads and stores of local and group-shared memory.
        ScalarizerLoadStore "scalarizer<load-store>",
        DxilMemIntrinsics "dxil-mem-intrinsics",
        DxilIntrinsicExpansion "dxil-intrinsic-expansion",
        DxilLegalize "dxil-legalize",
        DxilOpLower "dxil-op-lower",
    }
}

named! {
    /// Something that a device may have beyond its target's baseline.
    Feature "feature" {
        TrinaryMinMax "trinary-minmax",
    }
}

/// Build one with `..Options::default()`, so that new fields break nothing.
#[derive(Clone, Default, PartialEq, Eq, Debug)]
pub struct Options {
    /// By default, what the module's triple says.
    pub target: Option<Target>,
    /// Such as `6.3`. By default the module's, else 6.0.
    pub shader_model: Option<String>,
    /// Such as `gfx1030` or `sm_80`. By default each function's; with neither, there is no min3 fold.
    pub cpu: Option<String>,
    pub features: Vec<Feature>,
    pub accuracy: Accuracy,
    /// Operations to treat as missing: `atan2`, `sin.f64`, `f64-to-f16`. And types that the device
    /// lacks: `f16`, `f64`, `i8`, `i16`, `i64`.
    pub expand: Vec<String>,
    /// Operations, or `min3`, to leave alone. And `f64` or `i64`, for a `webgpu` device that has it.
    pub keep: Vec<String>,
    /// Runs just these, in this order.
    pub passes: Option<Vec<Pass>>,
    /// Replaces the module's triple, as `opt -mtriple` does.
    pub triple: Option<String>,
    /// Whether GLSL is just the text that the driver gets, with no text or `#define` to be added.
    /// By default it is if it has `#version` and no `#include`.
    pub finished: Option<bool>,
    /// For messages.
    pub filename: Option<String>,
}
