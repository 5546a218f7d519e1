//! The type of a call: to a function, a constructor or a built-in.

use super::predeclared::{BuiltIn, Generator, Gives, Predeclared, When};
use super::types::Outcome;
use super::{Fact, Link, Meaning, Module, Scalar, Shape, Space, Stage, Type};
use crate::format::wgsl::parse::{NodeId, Syntax};

impl Module<'_> {
    pub(super) fn call(&mut self, id: NodeId) -> Fact {
        let mut children = core::mem::take(&mut self.arguments);
        self.tree.list_children(id, &mut children);
        let callee = children[0];
        // With a directive among them, nothing says which arguments there will be.
        let arguments = (!self.is_split(id)).then(|| &children[1..]);
        let fact = match self.tree[callee].syntax {
            Syntax::Name => self.by_meaning(callee, |module, meaning, is_sure| {
                if let Meaning::Predeclared(Predeclared::Function(_)) = meaning {
                    module.links[id as usize] = Link::BuiltIn { is_sure };
                }
                module.call_to(meaning, callee, arguments)
            }),
            _ => self.call_to(Meaning::Unknown, callee, arguments),
        };
        self.arguments = children;
        fact
    }

    #[inline(always)]
    fn call_to(&mut self, meaning: Meaning, callee: NodeId, arguments: Option<&[NodeId]>) -> Fact {
        let latest = |arguments: &[NodeId]| arguments.iter().map(|&it| self.fact(it).stage).max();
        let stage = arguments.map_or(Stage::Unknown, |it| latest(it).unwrap_or(Stage::Const));
        let is_inferred = self.tree[callee].first == callee;
        match meaning {
            Meaning::Declared(declaration) => {
                let is_function = self.tree[declaration].syntax == Syntax::Function;
                Fact::value(
                    self.fact(declaration).ty,
                    if is_function { Stage::RunTime } else { stage },
                )
            }
            Meaning::Predeclared(Predeclared::Function(built_in)) => {
                let ty = self.result_of(built_in, callee, arguments.unwrap_or_default());
                self.settled(ty, if built_in.when == When::Always { stage } else { Stage::RunTime })
            }
            Meaning::Predeclared(Predeclared::Generator(generator)) if is_inferred => {
                let ty = arguments.map_or(Type::Unknown, |it| self.constructed(generator, it));
                self.settled(ty, stage)
            }
            Meaning::Predeclared(_) => Fact::value(self.fact(callee).ty, stage),
            Meaning::Unknown => Fact::value(Type::Unknown, stage.max(Stage::Unknown)),
        }
    }

    fn common_scalar(&self, start: Scalar, arguments: &[NodeId]) -> Scalar {
        let scalars = arguments.iter().map(|&it| self.types.deepest_scalar(self.fact(it).ty));
        scalars.fold(start, Scalar::common)
    }

    /// `vec3(…)`, `mat2x2(…)` or `array(…)`.
    fn constructed(&mut self, generator: Generator, arguments: &[NodeId]) -> Type {
        let scalar = self.common_scalar(Scalar::AbstractInt, arguments);
        match generator {
            Generator::Numeric(shape @ Shape::Vector(_)) => Type::Numeric(scalar, shape),
            Generator::Numeric(shape) => Type::Numeric(scalar.common(Scalar::AbstractFloat), shape),
            Generator::Array => {
                let known =
                    arguments.iter().map(|&it| self.fact(it).ty).find(|&ty| ty != Type::Unknown);
                let element = self.types.with_scalar(known.unwrap_or(Type::Unknown), scalar);
                self.types.array(element, Some(arguments.len() as u32))
            }
            _ => Type::Unknown,
        }
    }

    /// The `T` of a built-in's signature.
    pub fn operating_type(&self, built_in: &BuiltIn, arguments: &[NodeId]) -> (Scalar, Shape) {
        let (Some(alike), Some(same_scalar)) =
            (arguments.get(..built_in.alike.into()), arguments.get(..built_in.same_scalar.into()))
        else {
            return (Scalar::Unknown, Shape::Unknown);
        };
        let shapes = alike.iter().map(|&it| self.fact(it).ty.numeric().1);
        (
            self.common_scalar(built_in.scalar, same_scalar),
            shapes.fold(Shape::Unknown, Shape::common),
        )
    }

    fn result_of(&mut self, built_in: &BuiltIn, callee: NodeId, arguments: &[NodeId]) -> Type {
        let (scalar, shape) = self.operating_type(built_in, arguments);
        let first = arguments.first().map_or(Fact::UNKNOWN, |&it| self.fact(it));
        let pointee = match first.ty {
            Type::Pointer(..) => self.through_pointer(first),
            _ => Fact { space: Some(Space::Unknown), ..Fact::UNKNOWN },
        };
        match (built_in.gives, shape, pointee.ty) {
            (Gives::T, ..) => Type::Numeric(scalar, shape),
            (Gives::Concrete, ..) => Type::Numeric(scalar.concrete(), shape),
            (Gives::Element, ..) => Type::scalar(scalar),
            (Gives::Transposed, Shape::Matrix { columns, rows }, _) => {
                Type::Numeric(scalar, Shape::Matrix { columns: rows, rows: columns })
            }
            (Gives::Transposed, ..) => Type::Numeric(scalar, Shape::Unknown),
            (Gives::Parts(outcome), ..) => Type::Outcome(outcome, scalar, shape),
            (Gives::Fixed(ty), ..) => ty,
            (Gives::Named, ..) => self.template_type(callee, 0),
            (Gives::View, ..) => self
                .types
                .pointer(pointee.space.unwrap_or(Space::Unknown), self.template_type(callee, 0)),
            (Gives::Pointee, _, Type::Atomic(scalar, shape)) => Type::Numeric(scalar, shape),
            (Gives::Pointee, _, ty) => ty,
            (Gives::Exchanged, _, Type::Atomic(scalar, shape)) => {
                Type::Outcome(Outcome::Exchange, scalar, shape)
            }
            (Gives::Exchanged, ..) => Type::Unknown,
            (gives, ..) => self.result_of_texture(gives, arguments),
        }
    }

    fn result_of_texture(&self, gives: Gives, arguments: &[NodeId]) -> Type {
        // A gather's texture may come second.
        let texture = arguments.iter().take(2).find_map(|&it| match self.fact(it).ty {
            Type::Texture { texel, lanes, dimensions } => {
                Some((texel, Shape::of_lanes(lanes), Shape::of_lanes(dimensions)))
            }
            _ => None,
        });
        let (texel, lanes, dimensions) =
            texture.unwrap_or((Scalar::Unknown, Shape::Unknown, Shape::Unknown));
        match gives {
            Gives::Sample => Type::Numeric(Scalar::F32, lanes),
            Gives::Gathered => Type::vector(texel, 4),
            Gives::Dimensions => Type::Numeric(Scalar::U32, dimensions),
            _ => Type::Numeric(texel, lanes),
        }
    }
}
