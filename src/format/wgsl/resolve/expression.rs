//! The type of each kind of expression, from those of its operands.

use super::predeclared::{Generator, Predeclared, texel_of_format};
use super::types::Outcome;
use super::{Fact, Link, Meaning, Module, Scalar, Shape, Space, Stage, Type};
use crate::format::wgsl::lex::{Kind, Number, Token};
use crate::format::wgsl::parse::{NodeId, Syntax};

impl Module<'_> {
    #[inline(always)]
    pub(super) fn expression(&mut self, id: NodeId) -> Fact {
        match self.tree[id].syntax {
            Syntax::Call => self.call(id),
            _ if self.is_split(id) => Fact::UNKNOWN,
            Syntax::Name => self.name(id),
            Syntax::Literal => {
                Fact::value(Type::scalar(self.literal(self.pivot(id))), Stage::Const)
            }
            Syntax::Binary => self.binary(id),
            Syntax::Member => self.member(id),
            Syntax::Index => self.index(id),
            Syntax::Unary => self.unary(id),
            Syntax::Parenthesized => self.fact(id - 1),
            _ => Fact::UNKNOWN,
        }
    }

    fn literal(&self, token: &Token) -> Scalar {
        if token.kind == Kind::Number { scalar_of(&self.lexed.number(token)) } else { Scalar::Bool }
    }

    /// What `judge` makes of each thing that a name may stand for. It hears whether that is sure.
    #[inline(always)]
    pub(super) fn by_meaning(
        &mut self,
        name: NodeId,
        mut judge: impl FnMut(&mut Self, Meaning, bool) -> Fact,
    ) -> Fact {
        let (word, token) = (self.pivot(name).word, self.tree[name].pivot);
        if let Some(only) = self.scopes.only_meaning(word, token, self.lexed) {
            return judge(self, only, true);
        }
        let meanings = self.scopes.meanings(word, token, self.lexed);
        let facts = meanings.iter().map(|&meaning| judge(self, meaning, false));
        facts.reduce(Fact::either).unwrap_or(Fact::UNKNOWN)
    }

    #[inline(always)]
    fn name(&mut self, id: NodeId) -> Fact {
        self.by_meaning(id, |module, meaning, is_sure| match meaning {
            Meaning::Declared(declaration) => {
                if is_sure {
                    module.links[id as usize] = Link::Declaration(declaration);
                }
                module.fact(declaration)
            }
            Meaning::Predeclared(Predeclared::Type(ty)) => Fact::value(ty, Stage::Const),
            Meaning::Predeclared(Predeclared::Generator(generator)) => {
                Fact::value(module.generated(id, generator), Stage::Const)
            }
            _ => Fact::UNKNOWN,
        })
    }

    pub(super) fn template_argument(&self, name: NodeId, index: usize) -> Option<NodeId> {
        let mut arguments = self.tree.children_backward(name);
        arguments.nth(arguments.clone().count().checked_sub(index + 1)?)
    }

    pub(super) fn template_type(&self, name: NodeId, index: usize) -> Type {
        self.template_argument(name, index).map_or(Type::Unknown, |argument| self.fact(argument).ty)
    }

    fn generated(&mut self, name: NodeId, generator: Generator) -> Type {
        let first = self.template_type(name, 0);
        let (scalar, shape) = first.numeric();
        let keyword = || {
            let word = self.template_argument(name, 0).and_then(|argument| self.word(argument));
            word.map_or("", |word| self.lexed.spelling(word))
        };
        match generator {
            Generator::Numeric(shape) => Type::Numeric(scalar, shape),
            Generator::Atomic => Type::Atomic(scalar, shape),
            Generator::Array => {
                let count =
                    self.template_argument(name, 1).and_then(|it| self.constant(it, Scalar::U32));
                self.types.array(first, count.and_then(|it| it.exact()).map(|count| count as u32))
            }
            Generator::Pointer => {
                self.types.pointer(Space::named(keyword()), self.template_type(name, 1))
            }
            Generator::SampledTexture(dimensions) => {
                Type::Texture { texel: scalar, lanes: 4, dimensions }
            }
            Generator::StorageTexture(dimensions) => {
                Type::Texture { texel: texel_of_format(keyword()), lanes: 4, dimensions }
            }
        }
    }

    fn unary(&mut self, id: NodeId) -> Fact {
        let operand = self.fact(id - 1);
        let (scalar, shape) = operand.ty.numeric();
        match (self.pivot(id).kind, operand.ty) {
            (Kind::And, ty) => {
                let pointer = self.types.pointer(operand.space.unwrap_or(Space::Unknown), ty);
                Fact::value(pointer, Stage::RunTime)
            }
            (Kind::Star, Type::Pointer(..)) => self.through_pointer(operand),
            (Kind::Star, _) => {
                Fact { ty: Type::Unknown, stage: Stage::RunTime, space: Some(Space::Unknown) }
            }
            (Kind::Not, _) => Fact::value(Type::Numeric(Scalar::Bool, shape), operand.stage),
            _ => Fact::value(Type::Numeric(scalar, shape), operand.stage),
        }
    }

    #[inline(always)]
    fn binary(&mut self, id: NodeId) -> Fact {
        let [left, right] = self.tree.pair(id).map(|operand| self.fact(operand));
        let [(left_scalar, left_shape), (right_scalar, right_shape)] =
            [left.ty.numeric(), right.ty.numeric()];
        let scalar = left_scalar.common(right_scalar);
        let (scalar, shape) = match self.pivot(id).kind {
            Kind::AndAnd | Kind::OrOr => (Scalar::Bool, Shape::Scalar),
            Kind::Comparison => (Scalar::Bool, left_shape.common(right_shape)),
            Kind::Shift => (left_scalar, left_shape.common(right_shape)),
            Kind::And | Kind::Or | Kind::Xor => (scalar, left_shape.common(right_shape)),
            Kind::Star => (scalar, product(left_shape, right_shape)),
            _ => (scalar, broadcast(left_shape, right_shape)),
        };
        self.settled(Type::Numeric(scalar, shape), left.stage.max(right.stage))
    }

    #[inline(always)]
    pub(super) fn through_pointer(&self, fact: Fact) -> Fact {
        match fact.ty {
            Type::Pointer(space, target) => {
                Fact { ty: self.types.inside(target), space: Some(space), ..fact }
            }
            _ => fact,
        }
    }

    fn index(&mut self, id: NodeId) -> Fact {
        let [object, index] = self.tree.pair(id).map(|operand| self.fact(operand));
        let object = self.through_pointer(object);
        let ty = match object.ty {
            Type::Array(element) => self.types.inside(element),
            Type::Numeric(scalar, Shape::Vector(_)) => Type::scalar(scalar),
            Type::Numeric(scalar, Shape::Matrix { rows, .. }) => Type::vector(scalar, rows),
            Type::Numeric(scalar, _) => Type::Numeric(scalar, Shape::Unknown),
            _ => Type::Unknown,
        };
        Fact { space: object.space, ..self.settled(ty, object.stage.max(index.stage)) }
    }

    fn member(&mut self, id: NodeId) -> Fact {
        let object = self.through_pointer(self.fact(id - 1));
        let name = || self.word(id).map_or("", |word| self.lexed.spelling(word));
        let ty = match (object.ty, self.word(id)) {
            (Type::Struct(declaration), Some(word)) => {
                self.fields.get((u64::from(declaration), u64::from(word))).copied()
            }
            (Type::Numeric(scalar, _), Some(word)) => swizzle(self.lexed.words.get(word as usize))
                .map(|shape| Type::Numeric(scalar, shape)),
            (Type::Outcome(outcome, scalar, shape), _) => {
                part(outcome, name(), scalar).map(|it| Type::Numeric(it, shape))
            }
            _ => None,
        };
        Fact { ty: ty.unwrap_or(Type::Unknown), ..object }
    }
}

fn scalar_of(number: &Number) -> Scalar {
    match number.suffix.as_bytes() {
        [] if number.is_fractional() => Scalar::AbstractFloat,
        [] => Scalar::AbstractInt,
        b"i" => Scalar::I32,
        b"u" => Scalar::U32,
        b"li" => Scalar::I64,
        b"lu" => Scalar::U64,
        b"h" => Scalar::F16,
        b"f" => Scalar::F32,
        _ => Scalar::F64,
    }
}

/// Of `+`, `-`, `/` and `%`, where a scalar may stand beside a vector.
#[inline(always)]
pub(super) fn broadcast(left: Shape, right: Shape) -> Shape {
    match (left, right) {
        (Shape::Scalar, other) | (other, Shape::Scalar) => other,
        _ => left.common(right),
    }
}

#[inline(always)]
fn product(left: Shape, right: Shape) -> Shape {
    use Shape::{Matrix, Unknown, Vector};
    match (left, right) {
        (Matrix { rows, .. }, Matrix { columns, .. }) => Matrix { columns, rows },
        (Matrix { rows: lanes, .. }, Vector(_)) | (Vector(_), Matrix { columns: lanes, .. }) => {
            Vector(lanes)
        }
        // It may be a matrix.
        (Unknown, _) | (_, Unknown) => Unknown,
        _ => broadcast(left, right),
    }
}

fn swizzle(letters: &[u8]) -> Option<Shape> {
    let is_lane =
        |letter: &u8| matches!(letter, b'x' | b'y' | b'z' | b'w' | b'r' | b'g' | b'b' | b'a');
    (letters.len() <= 4 && letters.iter().all(is_lane))
        .then(|| Shape::of_lanes(letters.len() as u8))
}

fn part(outcome: Outcome, name: &str, scalar: Scalar) -> Option<Scalar> {
    Some(match (outcome, name) {
        (Outcome::Frexp, "fract")
        | (Outcome::Modf, "fract" | "whole")
        | (Outcome::Exchange, "old_value") => scalar,
        (Outcome::Frexp, "exp") => match scalar {
            Scalar::AbstractFloat => Scalar::AbstractInt,
            Scalar::Unknown => Scalar::Unknown,
            _ => Scalar::I32,
        },
        (Outcome::Exchange, "exchanged") => Scalar::Bool,
        _ => return None,
    })
}
