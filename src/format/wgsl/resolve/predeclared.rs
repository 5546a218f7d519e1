//! The types and functions that need no declaration. A name that is not here is unknown.

use super::types::{Outcome, Scalar, Shape, Type};
use Scalar::{AbstractFloat, AbstractInt, Bool, F32, I32, U32};

#[derive(Clone, Copy, PartialEq)]
pub enum Predeclared {
    Type(Type),
    Generator(Generator),
    Function(&'static BuiltIn),
}

/// A type that takes a template list.
#[derive(Clone, Copy, PartialEq)]
pub enum Generator {
    Numeric(Shape),
    Array,
    Atomic,
    Pointer,
    /// With so many dimensions.
    SampledTexture(u8),
    StorageTexture(u8),
}

#[derive(PartialEq)]
pub struct BuiltIn {
    /// The scalar of `T`, before the arguments have their say.
    pub scalar: Scalar,
    /// How many leading arguments have the type `T`.
    pub alike: u8,
    /// How many leading arguments have the scalar of `T`.
    pub same_scalar: u8,
    pub gives: Gives,
    pub when: When,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    T,
    /// `T`, which is never abstract.
    Concrete,
    /// The scalar of `T`.
    Element,
    Transposed,
    /// A struct that is made of `T`.
    Parts(Outcome),
    Fixed(Type),
    /// The type that its template list names.
    Named,
    /// A pointer to that type, into its first argument.
    View,
    /// What its first argument points to.
    Pointee,
    /// That, and whether it was exchanged.
    Exchanged,
    // By its texture: a texel, one of floats, four texels, or its size.
    Texel,
    Sample,
    Gathered,
    Dimensions,
}

/// When it can be evaluated.
#[derive(Clone, Copy, PartialEq)]
pub enum When {
    Always,
    RunTime,
    /// And an integer argument may have to be a constant: an offset, a component or a lane.
    RunTimeOfConstants,
}

const fn of(scalar: Scalar, alike: u8, gives: Gives) -> BuiltIn {
    BuiltIn { scalar, alike, same_scalar: alike, gives, when: When::Always }
}

const fn float(alike: u8, gives: Gives) -> BuiltIn {
    of(AbstractFloat, alike, gives)
}

const fn any(alike: u8, gives: Gives) -> BuiltIn {
    of(AbstractInt, alike, gives)
}

const fn fixed(ty: Type) -> BuiltIn {
    any(0, Gives::Fixed(ty))
}

impl BuiltIn {
    const fn at_run_time(self) -> BuiltIn {
        BuiltIn { when: When::RunTime, ..self }
    }

    const fn with_constants(self) -> BuiltIn {
        BuiltIn { when: When::RunTimeOfConstants, ..self }
    }
}

#[rustfmt::skip]
static FUNCTIONS: &[(BuiltIn, &[&str])] = &[
    (float(1, Gives::T), &[
        "acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "cos", "cosh", "degrees", "exp",
        "exp2", "floor", "fract", "inverseSqrt", "ldexp", "log", "log2", "normalize", "radians",
        "round", "saturate", "sin", "sinh", "sqrt", "tan", "tanh", "trunc",
    ]),
    (float(2, Gives::T), &["atan2", "cross", "pow", "reflect", "step"]),
    (float(3, Gives::T), &["faceForward", "fma", "smoothstep"]),
    (BuiltIn { same_scalar: 3, ..float(2, Gives::T) }, &["mix", "refract"]),
    (float(1, Gives::Element), &["determinant", "length"]),
    (float(2, Gives::Element), &["distance"]),
    (float(1, Gives::Transposed), &["transpose"]),
    (float(1, Gives::Parts(Outcome::Frexp)), &["frexp"]),
    (float(1, Gives::Parts(Outcome::Modf)), &["modf"]),
    (of(F32, 1, Gives::T), &["quantizeToF16"]),
    (any(1, Gives::T), &["abs", "sign"]),
    (any(2, Gives::T), &["max", "min", "select"]),
    (any(3, Gives::T), &["clamp"]),
    (any(2, Gives::Element), &["dot"]),
    (any(1, Gives::Concrete), &[
        "countLeadingZeros", "countOneBits", "countTrailingZeros", "extractBits", "firstLeadingBit",
        "firstTrailingBit", "reverseBits",
    ]),
    (any(2, Gives::Concrete), &["insertBits"]),
    (any(0, Gives::Named), &["bitcast"]),
    (fixed(Type::scalar(Bool)), &["all", "any"]),
    (fixed(Type::scalar(I32)), &["dot4I8Packed"]),
    (fixed(Type::scalar(U32)), &[
        "dot4U8Packed", "pack4xI8", "pack4xI8Clamp", "pack4xU8", "pack4xU8Clamp",
    ]),
    (of(F32, 1, Gives::Fixed(Type::scalar(U32))), &[
        "pack2x16float", "pack2x16snorm", "pack2x16unorm", "pack4x8snorm", "pack4x8unorm",
    ]),
    (fixed(Type::vector(F32, 2)), &["unpack2x16float", "unpack2x16snorm", "unpack2x16unorm"]),
    (fixed(Type::vector(F32, 4)), &["unpack4x8snorm", "unpack4x8unorm"]),
    (fixed(Type::vector(I32, 4)), &["unpack4xI8"]),
    (fixed(Type::vector(U32, 4)), &["unpack4xU8"]),

    (float(1, Gives::T).at_run_time(), &[
        "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse", "dpdyFine", "fwidth",
        "fwidthCoarse", "fwidthFine",
    ]),
    (any(0, Gives::Pointee).at_run_time(), &[
        "atomicAdd", "atomicAnd", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin",
        "atomicOr", "atomicSub", "atomicXor", "workgroupUniformLoad",
    ]),
    (any(0, Gives::Exchanged).at_run_time(), &["atomicCompareExchangeWeak"]),
    (any(0, Gives::View).at_run_time(), &["bufferArrayView", "bufferView"]),
    (any(0, Gives::Named).at_run_time(), &["getResource"]),
    (fixed(Type::Opaque).at_run_time(), &[
        "atomicStore", "storageBarrier", "textureBarrier", "textureStore", "workgroupBarrier",
    ]),
    (fixed(Type::scalar(U32)).at_run_time(), &[
        "arrayLength", "bufferLength", "textureNumLayers", "textureNumLevels", "textureNumSamples",
    ]),

    (any(0, Gives::Texel).at_run_time(), &["inputAttachmentLoad", "textureLoad"]),
    (any(0, Gives::Dimensions).at_run_time(), &["textureDimensions"]),
    (any(0, Gives::Sample).with_constants(), &["textureSample", "textureSampleLevel"]),
    (any(0, Gives::Gathered).with_constants(), &["textureGather"]),
    (fixed(Type::scalar(F32)).with_constants(), &["textureSampleCompare", "textureSampleCompareLevel"]),
    (fixed(Type::vector(F32, 4)).with_constants(), &[
        "textureGatherCompare", "textureSampleBaseClampToEdge", "textureSampleBias",
        "textureSampleGrad",
    ]),

    (any(1, Gives::T).with_constants(), &["quadBroadcast", "subgroupBroadcast"]),
    (any(1, Gives::T).at_run_time(), &[
        "quadSwapDiagonal", "quadSwapX", "quadSwapY", "subgroupAdd", "subgroupAnd",
        "subgroupBroadcastFirst", "subgroupExclusiveAdd", "subgroupExclusiveMul",
        "subgroupInclusiveAdd", "subgroupInclusiveMul", "subgroupMax", "subgroupMin", "subgroupMul",
        "subgroupOr", "subgroupShuffle", "subgroupShuffleDown", "subgroupShuffleUp",
        "subgroupShuffleXor", "subgroupXor",
    ]),
    (fixed(Type::scalar(Bool)).at_run_time(), &["hasResource", "subgroupAll", "subgroupAny", "subgroupElect"]),
    (fixed(Type::vector(U32, 4)).at_run_time(), &["subgroupBallot"]),
];

pub fn find(name: &str) -> Option<Predeclared> {
    let function = || FUNCTIONS.iter().find(|(_, names)| names.contains(&name));
    type_named(name).or_else(|| function().map(|(built_in, _)| Predeclared::Function(built_in)))
}

fn type_named(name: &str) -> Option<Predeclared> {
    let scalar = |scalar| Predeclared::Type(Type::scalar(scalar));
    Some(match name {
        "bool" => scalar(Bool),
        "i32" => scalar(I32),
        "u32" => scalar(U32),
        "f16" => scalar(Scalar::F16),
        "f32" => scalar(F32),
        // wgpu's.
        "i64" => scalar(Scalar::I64),
        "u64" => scalar(Scalar::U64),
        "f64" => scalar(Scalar::F64),
        "array" | "binding_array" => Predeclared::Generator(Generator::Array),
        "atomic" => Predeclared::Generator(Generator::Atomic),
        "ptr" => Predeclared::Generator(Generator::Pointer),
        "sampler" | "sampler_comparison" => Predeclared::Type(Type::Opaque),
        "input_attachment" => Predeclared::Generator(Generator::SampledTexture(2)),
        "texel_buffer" => Predeclared::Generator(Generator::StorageTexture(1)),
        _ => return name.strip_prefix("texture_").map_or_else(|| vector_or_matrix(name), texture),
    })
}

/// `vec3` and `mat2x4`, alone or with a letter for their scalar.
fn vector_or_matrix(name: &str) -> Option<Predeclared> {
    let (shape, suffix) = match *name.as_bytes() {
        [b'v', b'e', b'c', lanes @ b'2'..=b'4', ..] => (Shape::Vector(lanes - b'0'), &name[4..]),
        [b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4', ..] => {
            (Shape::Matrix { columns: columns - b'0', rows: rows - b'0' }, &name[6..])
        }
        _ => return None,
    };
    let scalar = match (suffix, shape) {
        ("", _) => return Some(Predeclared::Generator(Generator::Numeric(shape))),
        ("f", _) => F32,
        ("h", _) => Scalar::F16,
        ("i", Shape::Vector(_)) => I32,
        ("u", Shape::Vector(_)) => U32,
        _ => return None,
    };
    Some(Predeclared::Type(Type::Numeric(scalar, shape)))
}

/// By what follows `texture_`.
fn texture(kind: &str) -> Option<Predeclared> {
    let dimensions = |form| match form {
        "1d" => Some(1),
        "2d" | "2d_array" | "cube" | "cube_array" | "multisampled_2d" => Some(2),
        "3d" => Some(3),
        _ => None,
    };
    let of_floats =
        |lanes, dimensions| Predeclared::Type(Type::Texture { texel: F32, lanes, dimensions });
    Some(match kind.split_once('_') {
        Some(("depth", form)) => of_floats(1, dimensions(form)?),
        Some(("storage", form)) => {
            Predeclared::Generator(Generator::StorageTexture(dimensions(form)?))
        }
        _ if kind == "external" => of_floats(4, 2),
        _ => Predeclared::Generator(Generator::SampledTexture(dimensions(kind)?)),
    })
}

/// The scalar in which a storage texture of this format is read.
pub fn texel_of_format(format: &str) -> Scalar {
    let endings =
        [("64uint", Scalar::U64), ("uint", U32), ("sint", I32), ("norm", F32), ("float", F32)];
    endings.iter().find(|(ending, _)| format.ends_with(ending)).map_or(Scalar::Unknown, |row| row.1)
}
