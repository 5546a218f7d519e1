//! How inexact each target may be, by its own specification. Rules ask what they can count on,
//! and `verify` runs them on devices that are as bad as this allows.

use crate::ir::{Kinds, Op, Type, float::power_of_two};
use crate::options::Target;
use core::f64::consts::PI;

pub struct Limits {
    /// The widths whose subnormals arithmetic may take for zeros.
    pub flushes: Kinds,
    /// Otherwise a sum, a product or a conversion may go to either neighbour.
    pub rounds_to_nearest: bool,
    /// Narrowing to half goes toward zero.
    pub truncates_to_half: bool,
    /// The widths whose divide is correctly rounded, unless it is marked `afn`.
    pub divides_exactly: Kinds,
    /// Any other divide of floats is x·(1/y). Otherwise it is 2.5 ULP off, as for other widths.
    pub divides_by_reciprocal: bool,
    /// Otherwise a built-in, even `abs` or `min`, may assume that it meets no NaN, infinity or -0.
    pub built_ins_keep_specials: bool,
    /// Of a square root or a transcendental function.
    pub tolerance: fn(Op, Type) -> Tolerance,
}

/// How far a built-in's result may be from the truth.
#[derive(Clone, Copy, PartialEq)]
pub enum Tolerance {
    Rounded,
    Ulp(f64),
    /// This many ULP, and two more for each unit of the operand's size.
    GrowingUlp(f64),
    Relative(f64),
    /// For operands up to `reach` in size. Nothing is promised beyond.
    Absolute {
        error: f64,
        reach: f64,
    },
    /// Absolute from 0.5 to 2, where a logarithm passes through zero, and relative elsewhere.
    Logarithm {
        absolute: f64,
        relative: f64,
    },
    /// That of the textbook formula on the other built-ins, or this absolute error if it is worse.
    Inherited {
        absolute: f64,
    },
}

use Tolerance::*;

/// In the range of a logarithm's error that is absolute.
pub const NEAR_ONE: core::ops::RangeInclusive<f64> = 0.5..=2.0;

impl Limits {
    /// Every GPU may flush, so that tells one from IEEE 754.
    pub fn is_exact(&self) -> bool {
        self.flushes.is_empty()
    }

    /// The error that a built-in may have however small its result is.
    pub fn absolute_error(&self, op: Op, ty: Type) -> f64 {
        match (self.tolerance)(op, ty) {
            Absolute { error, .. } | Logarithm { absolute: error, .. } => error,
            _ => 0.0,
        }
    }
}

/// IEEE 754, with correctly rounded functions.
pub static IEEE: Limits = Limits {
    flushes: Kinds::empty(),
    rounds_to_nearest: true,
    truncates_to_half: false,
    divides_exactly: Kinds::FLOAT,
    divides_by_reciprocal: false,
    built_ins_keep_specials: true,
    tolerance: |_, _| Rounded,
};

/// Direct3D 11.3's functional specification. It says nothing of tan, of the inverse functions or
/// of the hyperbolic ones, which get the tolerance of DXC's own tests.
static DIRECT3D: Limits = Limits {
    truncates_to_half: true,
    divides_exactly: Kinds::empty(),
    tolerance: |op, ty| match op {
        Op::Sqrt => Ulp(1.0),
        // There are none for doubles.
        _ if ty == Type::F64 => Rounded,
        Op::Log2 => Logarithm { absolute: power_of_two(-21), relative: power_of_two(-21) },
        Op::Exp2 | Op::Rsqrt => Relative(power_of_two(-21)),
        Op::Sin | Op::Cos => Absolute { error: 0.0008, reach: 100.0 * PI },
        // Drivers compute it from e^2x, which overflows.
        Op::Tanh => Absolute { error: 0.0008, reach: 44.0 },
        _ => Absolute { error: 0.0008, reach: f64::INFINITY },
    },
    ..COMPUTE
};

/// What llc makes of LLVM IR for either vendor. A function's attributes may ask for flushing.
const COMPUTE: Limits = Limits {
    flushes: Kinds::F32,
    rounds_to_nearest: true,
    truncates_to_half: false,
    divides_exactly: Kinds::F32_F64,
    divides_by_reciprocal: true,
    built_ins_keep_specials: true,
    tolerance: |_, _| Rounded,
};

/// LLVM's guide to its AMDGPU back end.
static AMD: Limits = Limits {
    tolerance: |op, _| match op {
        Op::Sqrt | Op::Exp2 | Op::Log2 => Ulp(1.0),
        // llc builds these on the two above, to OpenCL's bound.
        Op::Exp | Op::Exp10 | Op::Log | Op::Log10 => Ulp(3.0),
        _ => Rounded,
    },
    ..COMPUTE
};

/// The PTX manual, on the `.approx` instructions.
static NVIDIA: Limits = Limits {
    tolerance: |op, _| match op {
        Op::Sqrt => Ulp(1.0),
        Op::Exp2 => Ulp(2.5),
        Op::Log2 => Logarithm { absolute: power_of_two(-22), relative: power_of_two(-22) },
        // 2^-14.7.
        Op::Sin | Op::Cos => Absolute { error: 3.8e-5, reach: 100.0 * PI },
        _ => Rounded,
    },
    ..COMPUTE
};

/// Vulkan's "Precision and Operation of SPIR-V Instructions". It asks no more of a double than of
/// a float; here a double gets a float's limits in its own ULP.
const KHRONOS: Limits = Limits {
    flushes: Kinds::FLOAT,
    rounds_to_nearest: false,
    truncates_to_half: false,
    divides_exactly: Kinds::empty(),
    divides_by_reciprocal: false,
    built_ins_keep_specials: false,
    tolerance: vulkan_tolerance,
};

pub(super) static VULKAN: Limits = KHRONOS;

/// WGSL's "Floating Point Accuracy", which is Vulkan's but for three functions.
pub(super) static WEBGPU: Limits = Limits {
    tolerance: |op, ty| match op {
        Op::Tanh => Inherited { absolute: 1e-5 },
        Op::Asin | Op::Acos if ty == Type::F16 => Inherited { absolute: 3.91e-3 },
        Op::Asin => Inherited { absolute: 6.81e-5 },
        Op::Acos => Inherited { absolute: 6.77e-5 },
        _ => vulkan_tolerance(op, ty),
    },
    ..KHRONOS
};

fn vulkan_tolerance(op: Op, ty: Type) -> Tolerance {
    let by_type = |half, single| if ty == Type::F16 { half } else { single };
    match op {
        Op::Exp | Op::Exp2 => GrowingUlp(by_type(1.0, 3.0)),
        // 3 ULP are at most this much of a result.
        Op::Log | Op::Log2 => Logarithm {
            absolute: by_type(power_of_two(-7), power_of_two(-21)),
            relative: 3.0 * by_type(power_of_two(-10), power_of_two(-23)),
        },
        Op::Rsqrt => Ulp(2.0),
        Op::Sin | Op::Cos => Absolute {
            error: by_type(power_of_two(-7), power_of_two(-11)),
            reach: PI as f32 as f64,
        },
        Op::Atan | Op::Atan2 => Ulp(by_type(5.0, 4096.0)),
        _ => Inherited { absolute: 0.0 },
    }
}

impl Target {
    pub(crate) fn limits(self) -> &'static Limits {
        match self {
            Target::Dxil => &DIRECT3D,
            Target::Amdgcn => &AMD,
            Target::Nvptx => &NVIDIA,
            Target::Generic => &IEEE,
            // GLSL ES 3.00 states the same, where it states any.
            Target::Vulkan | Target::WebGl => &VULKAN,
            Target::WebGpu => &WEBGPU,
        }
    }
}
