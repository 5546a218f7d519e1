//! What operators, constructors, conversions and swizzles mean, in the IR's operations.

use super::value::{Value, call, element, part_count, part_type, scalar_count};
use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Shape, Type};
use crate::format::wgsl::walk::{built_in_name, lane_named};
use crate::ir::{Language, Op, Predicate, Predicate::*, float};
use alloc::{format, vec::Vec};

/// Each for floats, for signed integers and for unsigned ones.
const COMPARISONS: [(&str, [Predicate; 3]); 6] = [
    ("==", [Oeq, Eq, Eq]),
    ("!=", [Une, Ne, Ne]),
    ("<", [Olt, Slt, Below]),
    ("<=", [Ole, Sle, BelowEq]),
    (">", [Ogt, Sgt, Above]),
    (">=", [Oge, Sge, AboveEq]),
];

/// A place in a row of three: for floats, for signed integers and for unsigned ones.
pub fn family(scalar: Scalar) -> usize {
    if scalar.is_float() { 0 } else { 2 - usize::from(element(scalar).is_signed) }
}

/// The operation that the IR's table gives a built-in's name or an operator.
pub fn op_named(name: &str, scalar: Scalar) -> Option<Op> {
    let element = element(scalar);
    Op::all_named(Language::Wgsl, name).find(|op| op.works_on(element.ty, element.is_signed))
}

/// Of abstract integers, which may not wrap. Either operand may be a scalar beside a vector.
fn overflows(op: Op, left: &[u64], right: &[u64]) -> bool {
    let pairs = left.iter().cycle().zip(right.iter().cycle()).take(left.len().max(right.len()));
    pairs.map(|(&a, &b)| (a as i64, b as i64)).any(|(a, b)| match op {
        Op::Add => a.checked_add(b).is_none(),
        Op::Sub => a.checked_sub(b).is_none(),
        Op::Mul => a.checked_mul(b).is_none(),
        Op::Shl => a << b >> b != a,
        _ => false,
    })
}

impl Emulator<'_> {
    /// The value of an expression that is made from these operands.
    pub(super) fn recipe(&mut self, id: NodeId, operands: &[Value]) -> Outcome<Value> {
        let (module, ty) = (self.module, self.ty(id));
        let text = module.lexed.text(module.pivot(id));
        match (module.tree[id].syntax, operands) {
            (Syntax::Unary, [a]) => self.unary(module.pivot(id).kind, a),
            (Syntax::Binary, [a, b]) => self.binary(text, a, b, ty),
            (Syntax::Assignment, [a, b]) => self.binary(&text[..text.len() - 1], a, b, a.ty),
            (Syntax::Member, [a]) if text.len() == 1 => {
                self.part(a, lane_named(text.as_bytes()[0]))
            }
            (Syntax::Member, [a]) => {
                self.gather(ty, &|it, lane| it.part(a, lane_named(text.as_bytes()[lane])))
            }
            (Syntax::Call, _) if module.built_in(id).is_some() => {
                self.built_in(built_in_name(module, id), operands, ty)
            }
            (Syntax::Call, _) => self.constructor(operands, ty),
            _ => self.misfit(),
        }
    }

    fn unary(&mut self, operator: Kind, a: &Value) -> Outcome<Value> {
        self.source_name = Some(if operator == Kind::Minus { "-" } else { "~" });
        match operator {
            _ if let Shape::Matrix { .. } = a.shape() => {
                self.gather(a.ty, &|it, column| it.unary(operator, &it.part(a, column)?))
            }
            Kind::Minus if a.scalar().is_float() => self.compute(Op::FNeg, &[a], a.ty),
            _ if a.scalar().is_float() => self.misfit(),
            Kind::Minus => self.compute(Op::Sub, &[&Value::splat(a.ty, 0), a], a.ty),
            _ => self.compute(
                Op::Xor,
                &[a, &Value::splat(a.ty, element(a.scalar()).ty.mask())],
                a.ty,
            ),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: &str,
        a: &Value,
        b: &Value,
        ty: Type,
    ) -> Outcome<Value> {
        if let Some((name, predicates)) = COMPARISONS.iter().find(|it| it.0 == operator) {
            self.source_name = Some(name);
            return self.compare(predicates[family(a.scalar())], a, b);
        }
        let name = if matches!(operator, "&&" | "||") { &operator[1..] } else { operator };
        let Some(op) = op_named(name, a.scalar()) else { return self.misfit() };
        self.source_name = Some(op.name_in(Language::Wgsl, element(a.scalar()).ty));
        let (column_type, is_product) = (part_type(ty, 0), op == Op::FMul);
        match (a.shape(), b.shape()) {
            (Shape::Matrix { .. }, Shape::Vector(lanes))
                if is_product && part_count(a.ty) == lanes.into() =>
            {
                let mut sum = None;
                for (column, factor) in self.parts(a)?.iter().zip(&self.parts(b)?) {
                    let term = self.compute(op, &[column, factor], ty)?;
                    sum = Some(match sum {
                        Some(sum) => self.compute(Op::FAdd, &[&sum, &term], ty)?,
                        None => term,
                    });
                }
                sum.map_or(self.misfit(), Ok)
            }
            (Shape::Vector(_), Shape::Matrix { .. }) if is_product => self
                .gather(ty, &|it, lane| {
                    it.compute(Op::FDot, &[a, &it.part(b, lane)?], column_type)
                }),
            (Shape::Matrix { .. }, _) | (_, Shape::Matrix { .. }) => {
                self.gather(ty, &|it, column| {
                    let is_whole =
                        a.shape() == Shape::Scalar || is_product && b.shape() != Shape::Scalar;
                    let left = if is_whole { a.clone() } else { it.part(a, column)? };
                    let right =
                        if b.shape() == Shape::Scalar { b.clone() } else { it.part(b, column)? };
                    it.binary(operator, &left, &right, column_type)
                })
            }
            // The IR would make it zero.
            _ if matches!(name, "<<" | ">>")
                && b.lanes.iter().any(|&count| count >= a.scalar().width().into()) =>
            {
                self.refuse("this shifts by all of its operand's bits, or more")
            }
            _ if a.scalar() == Scalar::AbstractInt && overflows(op, &a.lanes, &b.lanes) => {
                self.refuse("this constant does not fit its type")
            }
            _ => self.compute(op, &[a, b], ty),
        }
    }

    fn constructor(&mut self, arguments: &[Value], ty: Type) -> Outcome<Value> {
        let (scalar, shape) = ty.numeric();
        match arguments {
            [] => return Ok(Value::splat(ty, 0)),
            [only] if only.shape() == shape => return self.convert(only, scalar),
            [only] if only.shape() == Shape::Scalar && matches!(shape, Shape::Vector(_)) => {
                return self.gather(ty, &|it, _| it.convert(only, scalar));
            }
            _ if arguments.len() == part_count(ty) => {
                return self.gather(ty, &|_, index| Ok(arguments[index].clone()));
            }
            _ => {}
        }
        let mut scalars = Vec::new();
        for argument in arguments {
            scalars.append(&mut self.scalars(argument)?);
        }
        self.assemble(&scalars, ty)
    }

    /// Column after column.
    pub(super) fn assemble(&mut self, scalars: &[Value], ty: Type) -> Outcome<Value> {
        let each = scalar_count(part_type(ty, 0));
        match scalars {
            _ if scalars.len() != scalar_count(ty) => self.misfit(),
            [only] => Ok(only.clone()),
            _ => self.gather(ty, &|it, index| {
                it.assemble(&scalars[index * each..][..each], part_type(ty, 0))
            }),
        }
    }

    pub(super) fn convert(&mut self, a: &Value, to: Scalar) -> Outcome<Value> {
        let (from, ty) = (a.scalar(), Type::Numeric(to, a.shape()));
        let (source, target) = (element(from), element(to));
        if from == Scalar::AbstractInt && !to.is_float() && to != Scalar::Bool {
            let most =
                (target.ty.mask() >> u32::from(target.is_signed)).min(i64::MAX as u64) as i64;
            let least = if target.is_signed { !most } else { 0 };
            if a.lanes.iter().any(|&bits| !(least..=most).contains(&(bits as i64))) {
                return self.refuse("this constant does not fit its type");
            }
        }
        let is_narrowing = to.width() < from.width();
        self.source_name = Some(super::types::scalar_name(to));
        let op = match (family(from), to.is_float()) {
            _ if source.ty == target.ty => return Ok(Value { ty, ..a.clone() }),
            _ if let Shape::Matrix { .. } = a.shape() => {
                return self.gather(ty, &|it, column| it.convert(&it.part(a, column)?, to));
            }
            (family, _) if to == Scalar::Bool => {
                return self.compare([Une, Ne, Ne][family], a, &Value::splat(a.ty, 0));
            }
            (0, true) if to == Scalar::F16 => Op::ToHalf,
            (0, true) if from == Scalar::F16 => Op::FromHalf,
            (0, true) => [Op::FPExt, Op::FPTrunc][usize::from(is_narrowing)],
            (0, false) if a.code.is_none() => return self.clamp_to_integer(a, to),
            (0, false) => [Op::FPToUI, Op::FPToSI][usize::from(target.is_signed)],
            (_, true) => [Op::UIToFP, Op::SIToFP][usize::from(source.is_signed)],
            _ if is_narrowing => Op::Trunc,
            _ => [Op::ZExt, Op::SExt][usize::from(source.is_signed)],
        };
        self.compute(op, &[a], ty)
    }

    /// Of a constant. WGSL takes the nearest integer that the float's type can hold too.
    fn clamp_to_integer(&mut self, a: &Value, to: Scalar) -> Outcome<Value> {
        let is_signed = element(to).is_signed;
        let past = float::power_of_two(to.width() as i32 - i32::from(is_signed));
        let most = Value::splat(a.ty, float::to_bits(past, element(a.scalar()).ty) - 1);
        let clamped = self.compute(Op::MinNum, &[a, &most], a.ty)?;
        let op = if is_signed { Op::FPToSISat } else { Op::FPToUISat };
        self.compute(op, &[&clamped], Type::Numeric(to, a.shape()))
    }

    pub(super) fn bitcast(&mut self, a: &Value, ty: Type) -> Outcome<Value> {
        let (from, to) = (a.scalar(), ty.numeric().0);
        let [from_width, to_width] = [from, to].map(|scalar| scalar.width() as usize);
        let has_lanes = |ty: Type| matches!(ty.numeric().1, Shape::Scalar | Shape::Vector(_));
        if scalar_count(a.ty) * from_width != scalar_count(ty) * to_width
            || !has_lanes(a.ty)
            || !has_lanes(ty)
        {
            return self.misfit();
        }
        let Some(code) = &a.code else {
            let mut lanes = alloc::vec![0; scalar_count(ty)];
            for bit in 0..lanes.len() * to_width {
                lanes[bit / to_width] |=
                    (a.lanes[bit / from_width] >> (bit % from_width) & 1) << (bit % to_width);
            }
            return Ok(Value::constant(ty, lanes));
        };
        if self.lacking.has(from) && self.lacking.has(to) {
            return Ok(Value { ty, ..a.clone() });
        }
        if from_width == to_width {
            let mut lanes = Vec::new();
            for lane in self.scalars(a)? {
                lanes.push(self.compute(Op::Bitcast, &[&lane], Type::scalar(to))?);
            }
            return self.assemble(&lanes, ty);
        }
        // One or two lanes are as many words as a vector holds.
        let name = self.type_name(ty)?;
        Ok(Value::of_code(
            ty,
            match (self.lacking.lanes(a.ty), self.lacking.lanes(ty)) {
                (Some(_), _) => format!("bitcast<{name}>(vec4({code}[0], {code}[1]))"),
                (_, Some(_)) => call(
                    &name,
                    &["xy", "zw"].map(|half| format!("bitcast<vec4<u32>>({code}).{half}")),
                ),
                _ => format!("bitcast<{name}>({code})"),
            },
        ))
    }
}
