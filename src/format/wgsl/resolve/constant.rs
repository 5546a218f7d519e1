//! The value of a constant, as far as every compiler must agree on it.
//!
//! WGSL lets a compiler round a literal or a result to either neighbour, and gives its built-ins
//! wide bounds. So a value is known only through literals, names, splats and plain arithmetic,
//! and it carries a bound on how far any compiler's may be from it.

use super::{Module, Scalar, Stage, Type};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::ir::{self, float};

/// Past this many nodes, an expression is not evaluated. It bounds the recursion, too.
const MAX_NODES: u32 = 64;

/// The same in every lane.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Constant {
    pub value: f64,
    /// Relative to the value.
    pub error: f64,
    /// What it has been converted to, which the error allows for. A literal has yet to be.
    scalar: Scalar,
}

impl Constant {
    fn new(value: f64, error: f64) -> Constant {
        Constant { value, error, scalar: Scalar::Unknown }
    }

    pub fn exact(self) -> Option<f64> {
        (self.error == 0.0).then_some(self.value)
    }

    fn converted(self, scalar: Scalar) -> Option<Constant> {
        let converted = match scalar {
            Scalar::Bool | Scalar::Unknown => None,
            _ if scalar == self.scalar => Some(self),
            Scalar::F16 => self.rounded(ir::Type::F16, 0.0),
            Scalar::F32 => self.rounded(ir::Type::F32, 0.0),
            Scalar::F64 | Scalar::AbstractFloat => self.rounded(ir::Type::F64, 0.0),
            Scalar::U32 | Scalar::U64 => self.whole(0.0, u32::MAX.into()),
            Scalar::I32 | Scalar::I64 | Scalar::AbstractInt => {
                self.whole(i32::MIN.into(), i32::MAX.into())
            }
        };
        Some(Constant { scalar, ..converted? })
    }

    fn whole(self, least: f64, most: f64) -> Option<Constant> {
        let whole =
            self.exact().filter(|&it| (least..=most).contains(&it) && libm::trunc(it) == it)?;
        // An integer has no negative zero.
        Some(Constant::new(whole + 0.0, 0.0))
    }

    /// To a float type, by an operation that may be `ulps` off besides.
    fn rounded(self, ty: ir::Type, ulps: f64) -> Option<Constant> {
        let bits = float::to_bits(self.value, ty);
        let magnitude = bits & !float::sign_bit(ty);
        // A compiler may flush a subnormal.
        let is_normal = magnitude > float::largest_subnormal(ty) && magnitude < float::infinity(ty);
        let is_exact = self.error == 0.0 && float::from_bits(bits, ty) == self.value;
        let ulp = float::power_of_two(-(float::fraction_bits(ty) as i32));
        let error = self.error + ulp * (ulps + f64::from(!is_exact));
        (is_normal || self.value == 0.0 && error == 0.0).then_some(Constant { error, ..self })
    }
}

impl Module<'_> {
    /// The value of an expression, once it is converted to this scalar.
    pub fn constant(&self, id: NodeId, scalar: Scalar) -> Option<Constant> {
        let Type::Numeric(own, _) = self.fact(id).ty else { return None };
        if self.fact(id).stage != Stage::Const || id - self.tree[id].first >= MAX_NODES {
            return None;
        }
        self.evaluate(id, own)?.converted(own)?.converted(scalar)
    }

    fn evaluate(&self, id: NodeId, scalar: Scalar) -> Option<Constant> {
        match (self.tree[id].syntax, self.pivot(id).kind) {
            (Syntax::Literal, Kind::Number) if self.lexed.is_literal(self.pivot(id)) => {
                let (value, is_exact) = self.lexed.number(self.pivot(id)).value()?;
                Some(Constant::new(value, if is_exact { 0.0 } else { f64::EPSILON }))
            }
            (Syntax::Name, _) => *self.constants.get(u64::from(self.declaration_of(id)?))?,
            // All lanes are alike, so it does not matter which a swizzle takes.
            (Syntax::Parenthesized | Syntax::Member, _) => self.constant(id - 1, scalar),
            (Syntax::Unary, Kind::Minus) => {
                // Compilers differ over the sign of a negated zero.
                let operand = self.constant(id - 1, scalar).filter(|it| it.value != 0.0)?;
                Some(Constant { value: -operand.value, ..operand })
            }
            (Syntax::Binary, operator) => self.arithmetic(id, operator, scalar),
            (Syntax::Call, _) => self.splat(id, scalar),
            _ => None,
        }
    }

    /// A constructor of a scalar or a vector, whose arguments are all one number.
    fn splat(&self, call: NodeId, scalar: Scalar) -> Option<Constant> {
        let mut children = self.tree.children_backward(call);
        let callee = children.clone().last()?;
        let is_constructor = self.is_constructor(callee);
        let mut shared = None;
        for argument in children.by_ref().take_while(|&it| it != callee && is_constructor) {
            let value = self.constant(argument, scalar)?;
            if *shared.get_or_insert(value) != value {
                return None;
            }
        }
        // Two lanes that are near one number need not be equal, and no use needs them to be.
        is_constructor.then(|| shared.unwrap_or(Constant::new(0.0, 0.0)))
    }

    fn arithmetic(&self, id: NodeId, operator: Kind, scalar: Scalar) -> Option<Constant> {
        let [left, right] = self.tree.pair(id);
        let (left, right) = (self.constant(left, scalar)?, self.constant(right, scalar)?);
        if !scalar.is_float() {
            let (a, b) = (left.value as i64, right.value as i64);
            let whole = match (operator, self.lexed.text(self.pivot(id))) {
                (Kind::Plus, _) => a + b,
                (Kind::Minus, _) => a - b,
                (Kind::Star, _) => a.checked_mul(b)?,
                (Kind::Slash, _) => a.checked_div(b)?,
                (Kind::Percent, _) => a.checked_rem(b)?,
                (Kind::Shift, "<<") if (0..31).contains(&b) => a << b,
                (Kind::Shift, ">>") if (0..32).contains(&b) => a >> b,
                _ => return None,
            };
            return Some(Constant::new(whole as f64, 0.0));
        }
        // A sum may cancel, which no relative bound survives. A product may be regrouped.
        let value = match operator {
            Kind::Star => left.value * right.value,
            Kind::Slash => left.value / right.value,
            _ => return None,
        };
        // Its type may be f32 even if it is abstract, for all that WGSL promises.
        let ty = if scalar == Scalar::F16 { ir::Type::F16 } else { ir::Type::F32 };
        Constant::new(value, left.error + right.error).rounded(ty, 2.5)
    }
}
