//! Targets. Each is a table that says, for an operation and a type, what the target makes of it.

mod amdgcn;
pub mod amdgcn_cpu;
pub mod dxil;
mod legality;
pub mod library;
pub mod limits;
mod nvptx;
mod profile;
mod selector;
mod split;
mod vulkan;

pub use legality::Legality;
pub use profile::{ModuleTarget, Profile};
pub use selector::keeping;

use crate::ir::{Kinds, Op};
use crate::options::{Pass, Target};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Support {
    Native,
    /// There, but it can miss the `precise` promise.
    Unreliable,
    /// Sound as a rule uses it, but the input's own use of it gets a guard.
    Guarded,
    /// Keeps the `precise` promise, but marked `afn` it misses even the `fast` one.
    PreciseOnly,
    /// There only for an instruction marked `afn`.
    Approximate,
    Missing,
    /// Its type is split into words, and a rule gives it exactly. So other rules may build on it.
    Emulated,
    /// Left alone where the input has it, and never introduced.
    Carried,
    /// Left alone where the input has it. Elsewhere it must meet no NaN, infinity or -0.
    FiniteOnly,
}

/// What becomes of a type. A wider integer that takes its place is its *carrier*.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TypeAction {
    Native,
    /// Its scalars are computed in a carrier. Memory, calls and vectors keep the type.
    ComputedWider,
    /// No value of it may remain, so vectors and signatures are widened too.
    Promoted,
}

pub struct Table {
    /// For LLVM's own intrinsics that no row names. Instructions are native.
    pub intrinsics: Support,
    /// For DirectX's intrinsics that no row names.
    pub directx: Support,
    /// A later row overrides an earlier one.
    pub rows: &'static [(Support, Kinds, &'static [Op])],
    /// A type that no row names is native. Of `OTHER`, only integers of an odd width are meant.
    pub types: &'static [(TypeAction, Kinds)],
    /// The driver may regroup sums and products, and assume that nothing is NaN or infinite.
    pub reassociates: bool,
    /// What a rule should build on though it could do without: a `Br` past a rare case, a `Call`
    /// from one shared function to another, and operations that are one exact instruction.
    pub favored: &'static [Op],
    /// The target's own intrinsic for it, where `llvm.log2` does not reach the hardware's.
    pub approximate_log2: Option<&'static str>,
    pub passes: &'static [Pass],
}

static GENERIC: Table = Table {
    intrinsics: Support::Native,
    directx: Support::Carried,
    rows: &[],
    types: &[],
    reassociates: false,
    favored: &[Op::Br, Op::Call],
    approximate_log2: None,
    passes: &[Pass::Outline, Pass::Legalize],
};

impl Target {
    pub(crate) fn table(self) -> &'static Table {
        match self {
            Target::Dxil => &dxil::TABLE,
            Target::Amdgcn => &amdgcn::TABLE,
            Target::Nvptx => &nvptx::TABLE,
            Target::Generic => &GENERIC,
            Target::Vulkan | Target::WebGpu | Target::WebGl => &vulkan::TABLE,
        }
    }
}
