//! WGSL's types. Any part of one may be unknown, and the rest is still of use: the product of an
//! unknown and a `vec3f` has an unknown shape, but is made of f32.

use crate::collections::Dictionary;
use crate::format::wgsl::parse::NodeId;
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Scalar {
    Unknown,
    Bool,
    AbstractInt,
    AbstractFloat,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub fn is_abstract(self) -> bool {
        matches!(self, Scalar::AbstractInt | Scalar::AbstractFloat)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::AbstractFloat | Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    /// In bits. An abstract number has 64.
    pub fn width(self) -> u32 {
        match self {
            Scalar::Bool | Scalar::Unknown => 1,
            Scalar::F16 => 16,
            Scalar::I32 | Scalar::U32 | Scalar::F32 => 32,
            _ => 64,
        }
    }

    /// What it becomes where nothing asks for another type.
    pub fn concrete(self) -> Scalar {
        match self {
            Scalar::AbstractInt => Scalar::I32,
            Scalar::AbstractFloat => Scalar::F32,
            other => other,
        }
    }

    /// The type of two values that a valid shader must convert to the same one.
    #[inline(always)]
    pub fn common(self, other: Scalar) -> Scalar {
        use Scalar::{AbstractFloat, AbstractInt, Unknown};
        match (self, other) {
            _ if self == other => self,
            (AbstractInt, any) | (any, AbstractInt) => any,
            (AbstractFloat, float) | (float, AbstractFloat) if float.is_float() => float,
            (AbstractFloat, _) | (_, AbstractFloat) => Unknown,
            (Unknown, known) | (known, Unknown) => known,
            _ => Unknown,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Shape {
    Unknown,
    Scalar,
    Vector(u8),
    Matrix { columns: u8, rows: u8 },
}

impl Shape {
    pub fn of_lanes(lanes: u8) -> Shape {
        if lanes == 1 { Shape::Scalar } else { Shape::Vector(lanes) }
    }

    /// The shape of two values that a valid shader must give the same one.
    pub fn common(self, other: Shape) -> Shape {
        match (self, other) {
            (Shape::Unknown, known) | (known, Shape::Unknown) => known,
            _ if self == other => self,
            _ => Shape::Unknown,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Space {
    Unknown,
    Function,
    Private,
    Workgroup,
    /// Or immediate data, which is as strict about arrays.
    Uniform,
    Storage,
    /// Of textures and samplers.
    Handle,
}

impl Space {
    pub fn named(name: &str) -> Space {
        match name {
            "function" => Space::Function,
            "private" => Space::Private,
            "workgroup" => Space::Workgroup,
            "uniform" | "immediate" | "push_constant" => Space::Uniform,
            "storage" => Space::Storage,
            _ => Space::Unknown,
        }
    }
}

/// A struct that a built-in returns.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Outcome {
    Frexp,
    Modf,
    Exchange,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Type {
    Unknown,
    Numeric(Scalar, Shape),
    Atomic(Scalar, Shape),
    Array(Inner),
    Pointer(Space, Inner),
    /// By its declaration.
    Struct(NodeId),
    Outcome(Outcome, Scalar, Shape),
    /// A depth texture's texel has one lane, and any other's four.
    Texture {
        texel: Scalar,
        lanes: u8,
        dimensions: u8,
    },
    /// A sampler, or what a function without a result gives.
    Opaque,
}

impl Type {
    pub const fn scalar(scalar: Scalar) -> Type {
        Type::Numeric(scalar, Shape::Scalar)
    }

    pub const fn vector(scalar: Scalar, lanes: u8) -> Type {
        Type::Numeric(scalar, Shape::Vector(lanes))
    }

    /// For a place where only a number, a vector or a matrix is valid.
    #[inline(always)]
    pub fn numeric(self) -> (Scalar, Shape) {
        match self {
            Type::Numeric(scalar, shape) => (scalar, shape),
            _ => (Scalar::Unknown, Shape::Unknown),
        }
    }

    pub fn is_known(self) -> bool {
        !matches!(
            self,
            Type::Unknown | Type::Numeric(Scalar::Unknown, _) | Type::Numeric(_, Shape::Unknown)
        )
    }

    /// What holds for a value that may have either type.
    pub fn either(self, other: Type) -> Type {
        match (self, other) {
            _ if self == other => self,
            (Type::Numeric(scalar, shape), Type::Numeric(other_scalar, other_shape)) => {
                Type::Numeric(
                    if scalar == other_scalar { scalar } else { Scalar::Unknown },
                    if shape == other_shape { shape } else { Shape::Unknown },
                )
            }
            _ => Type::Unknown,
        }
    }

    /// A different number for each type.
    pub fn code(self) -> u64 {
        let numeric = |scalar: Scalar, shape| {
            let [columns, rows] = match shape {
                Shape::Unknown => [0, 0],
                Shape::Scalar => [1, 1],
                Shape::Vector(lanes) => [1, lanes],
                Shape::Matrix { columns, rows } => [columns, rows],
            };
            u32::from_le_bytes([scalar as u8, columns, rows, 0])
        };
        let (variant, detail, payload) = match self {
            Type::Unknown => (0, 0, 0),
            Type::Numeric(scalar, shape) => (1, 0, numeric(scalar, shape)),
            Type::Atomic(scalar, shape) => (2, 0, numeric(scalar, shape)),
            Type::Array(inner) => (3, 0, inner.0),
            Type::Pointer(space, inner) => (4, space as u8, inner.0),
            Type::Struct(declaration) => (5, 0, declaration),
            Type::Outcome(outcome, scalar, shape) => (6, outcome as u8, numeric(scalar, shape)),
            Type::Texture { texel, lanes, dimensions } => {
                (7, dimensions, numeric(texel, Shape::of_lanes(lanes)))
            }
            Type::Opaque => (8, 0, 0),
        };
        u64::from(payload) << 16 | u64::from(detail) << 8 | variant
    }
}

/// What an array or a pointer holds, by its number in [`Types`].
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Inner(u32);

#[derive(Clone, Copy)]
struct Contents {
    ty: Type,
    /// Of an array, where it is a known constant.
    count: Option<u32>,
    /// Under all the levels of arrays.
    scalar: Scalar,
    levels: u8,
}

/// Interned, so that equal types compare equal.
#[derive(Default)]
pub struct Types {
    contents: Vec<Contents>,
    numbers: Dictionary<Inner>,
}

impl Types {
    pub fn inside(&self, inner: Inner) -> Type {
        self.contents[inner.0 as usize].ty
    }

    pub fn count(&self, array: Inner) -> Option<u32> {
        self.contents[array.0 as usize].count
    }

    fn intern(&mut self, ty: Type, count: Option<u32>) -> Option<Inner> {
        // Tint allows no more levels than a byte counts.
        let levels = match ty {
            Type::Array(inner) => self.contents[inner.0 as usize].levels.checked_add(1)?,
            _ => 0,
        };
        let scalar = self.deepest_scalar(ty);
        Some(*self.numbers.entry((ty.code(), count.map_or(0, u64::from)), || {
            self.contents.push(Contents { ty, count, scalar, levels });
            Inner(self.contents.len() as u32 - 1)
        }))
    }

    pub fn array(&mut self, element: Type, count: Option<u32>) -> Type {
        self.intern(element, count).map_or(Type::Unknown, Type::Array)
    }

    pub fn pointer(&mut self, space: Space, target: Type) -> Type {
        self.intern(target, None).map_or(Type::Unknown, |inner| Type::Pointer(space, inner))
    }

    #[inline(always)]
    pub fn deepest_scalar(&self, ty: Type) -> Scalar {
        match ty {
            Type::Numeric(scalar, _) | Type::Outcome(_, scalar, _) => scalar,
            Type::Array(inner) => self.contents[inner.0 as usize].scalar,
            _ => Scalar::Unknown,
        }
    }

    /// The same type, made of another scalar.
    pub fn with_scalar(&mut self, ty: Type, scalar: Scalar) -> Type {
        match ty {
            Type::Numeric(_, shape) => Type::Numeric(scalar, shape),
            Type::Outcome(outcome, _, shape) => Type::Outcome(outcome, scalar, shape),
            Type::Array(inner) => {
                let Contents { ty, count, .. } = self.contents[inner.0 as usize];
                let element = self.with_scalar(ty, scalar);
                self.array(element, count)
            }
            other => other,
        }
    }
}
