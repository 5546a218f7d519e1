//! A value that is a constant or a piece of WGSL, and the three things that are done with either:
//! to take a part, to gather parts, and to apply an operation of the IR.

use super::{Emulator, Outcome};
use crate::format::source::{Constant, Operand, Operation, Site, SourceType};
use crate::format::wgsl::resolve::{Outcome as Parts, Scalar, Shape, Type};
use crate::format::wgsl::sites::source_type;
use crate::ir::{self, Op, Predicate, float};
use alloc::{format, string::String, vec::Vec};

/// A scalar, a vector, a matrix, or what `frexp` or `modf` gives.
#[derive(Clone)]
pub struct Value {
    pub ty: Type,
    /// The bits of each scalar, column after column. Empty unless it is a constant.
    pub lanes: Vec<u64>,
    /// The expression that gives it. A constant needs none.
    pub code: Option<String>,
}

impl Value {
    pub fn constant(ty: Type, lanes: Vec<u64>) -> Value {
        Value { ty, lanes, code: None }
    }

    pub fn splat(ty: Type, bits: u64) -> Value {
        Value::constant(ty, alloc::vec![bits; scalar_count(ty)])
    }

    pub fn of_code(ty: Type, code: String) -> Value {
        Value { ty, lanes: Vec::new(), code: Some(code) }
    }

    pub fn scalar(&self) -> Scalar {
        self.ty.numeric().0
    }

    pub fn shape(&self) -> Shape {
        self.ty.numeric().1
    }
}

/// How many lanes, columns or members it has.
pub fn part_count(ty: Type) -> usize {
    match ty {
        Type::Numeric(_, Shape::Vector(count) | Shape::Matrix { columns: count, .. }) => {
            count.into()
        }
        Type::Outcome(..) => 2,
        _ => 0,
    }
}

pub fn part_type(ty: Type, index: usize) -> Type {
    match ty {
        Type::Numeric(scalar, Shape::Matrix { rows, .. }) => Type::vector(scalar, rows),
        Type::Outcome(Parts::Frexp, _, shape) if index == 1 => Type::Numeric(Scalar::I32, shape),
        Type::Outcome(_, scalar, shape) => Type::Numeric(scalar, shape),
        _ => Type::scalar(ty.numeric().0),
    }
}

pub fn scalar_count(ty: Type) -> usize {
    match part_count(ty) {
        0 => 1,
        count => count * scalar_count(part_type(ty, 0)),
    }
}

/// An abstract number is worked out in 64 bits. `None` for a matrix.
pub fn ir_type(ty: Type) -> Option<SourceType> {
    match ty {
        Type::Numeric(Scalar::AbstractInt, shape) => source_type(Scalar::I64, shape),
        Type::Numeric(Scalar::AbstractFloat, shape) => source_type(Scalar::F64, shape),
        Type::Numeric(Scalar::Bool, shape) => {
            Some(source_type(Scalar::U32, shape)?.ty.of(ir::Type::I1).into())
        }
        Type::Numeric(scalar, shape) => source_type(scalar, shape),
        Type::Outcome(..) => {
            let [first, second] = [0, 1].map(|index| ir_type(part_type(ty, index)));
            Some(first?.ty.pair(second?.ty)?.into())
        }
        _ => None,
    }
}

/// For a scalar that is known.
pub fn element(scalar: Scalar) -> SourceType {
    ir_type(Type::scalar(scalar)).unwrap_or(ir::Type::I1.into())
}

impl Emulator<'_> {
    pub(super) fn misfit<T>(&self) -> Outcome<T> {
        self.refuse("this has no known meaning for these types")
    }

    pub(super) fn part(&self, whole: &Value, index: usize) -> Outcome<Value> {
        if index >= part_count(whole.ty) {
            return self.misfit();
        }
        let ty = part_type(whole.ty, index);
        let count = scalar_count(ty);
        let lanes = whole.lanes.iter().skip(index * count).take(count).copied().collect();
        let code = whole.code.as_ref().map(|code| format!("{code}[{index}]{}", self.unpadding(ty)));
        Ok(Value { ty, lanes, code })
    }

    pub(super) fn parts(&self, whole: &Value) -> Outcome<Vec<Value>> {
        (0..part_count(whole.ty)).map(|index| self.part(whole, index)).collect()
    }

    /// Column after column.
    pub(super) fn scalars(&self, whole: &Value) -> Outcome<Vec<Value>> {
        if whole.shape() == Shape::Scalar {
            return Ok(Vec::from([whole.clone()]));
        }
        let mut scalars = Vec::new();
        for part in self.parts(whole)? {
            scalars.append(&mut self.scalars(&part)?);
        }
        Ok(scalars)
    }

    /// The value whose parts `part` gives, by their index.
    pub(super) fn gather(
        &mut self,
        ty: Type,
        part: &dyn Fn(&mut Self, usize) -> Outcome<Value>,
    ) -> Outcome<Value> {
        let mut parts = Vec::new();
        for index in 0..part_count(ty) {
            if parts.push_mut(part(self, index)?).ty != part_type(ty, index) {
                return self.misfit();
            }
        }
        if parts.iter().all(|part| part.code.is_none()) {
            return Ok(Value::constant(
                ty,
                parts.iter().flat_map(|it| &it.lanes).copied().collect(),
            ));
        }
        Ok(Value::of_code(ty, self.construct(ty, &parts)?))
    }

    pub(super) fn compute(&mut self, op: Op, operands: &[&Value], result: Type) -> Outcome<Value> {
        self.apply(op, None, operands, result)
    }

    pub(super) fn compare(&mut self, predicate: Predicate, a: &Value, b: &Value) -> Outcome<Value> {
        let op = if a.scalar().is_float() { Op::FCmp } else { Op::ICmp };
        self.apply(op, Some(predicate), &[a, b], Type::Numeric(Scalar::Bool, a.shape()))
    }

    fn apply(
        &mut self,
        op: Op,
        predicate: Option<Predicate>,
        values: &[&Value],
        ty: Type,
    ) -> Outcome<Value> {
        let operand = |value: &&Value| {
            let shared =
                value.lanes.first().filter(|&first| value.lanes.iter().all(|it| it == first));
            Some(Operand { ty: ir_type(value.ty)?, constant: shared.copied().map(Constant::Exact) })
        };
        let (Some(operands), Some(result)) = (values.iter().map(operand).collect(), ir_type(ty))
        else {
            return self.misfit();
        };
        let operation = Operation { predicate, ..Operation::new(op, result, operands) };
        if values.iter().all(|value| value.code.is_none()) {
            let lanes: Vec<_> = values.iter().map(|value| &value.lanes[..]).collect();
            return operation
                .evaluate(&lanes)
                .map_or(self.misfit(), |it| Ok(Value::constant(ty, it)));
        }
        let function = self.module.lexed.text(self.module.pivot(self.root));
        let site = Site { operation, span: self.span, function, name: self.source_name };
        let Some(helper) = self.out.helper_for(&site)? else {
            return self.refuse("`keep` names an operation that this needs");
        };
        let mut arguments = Vec::new();
        for value in values {
            arguments.push(self.spell(value)?);
        }
        Ok(Value::of_code(ty, call(&helper, &arguments)))
    }

    /// As an expression.
    pub(super) fn spell(&mut self, value: &Value) -> Outcome<String> {
        if let Some(code) = &value.code {
            return Ok(code.clone());
        }
        let Type::Numeric(scalar, Shape::Scalar) = value.ty else {
            return self.construct(value.ty, &self.parts(value)?);
        };
        let (bits, ty) = (value.lanes[0], element(scalar).ty);
        let number = match scalar {
            _ if self.lacking.has(scalar) => format!("{:#x}, {:#x}", bits as u32, bits >> 32),
            Scalar::Bool => return Ok(if bits == 0 { "false" } else { "true" }.into()),
            Scalar::U32 => return Ok(format!("{bits}u")),
            Scalar::U64 => return Ok(format!("{bits}lu")),
            // The least integer has no literal.
            _ if ty.is_int() && bits == 1 << 63 => format!("-{} - 1", i64::MAX),
            _ if ty.is_int() => format!("{}", crate::interpret::signed(bits, ty)),
            _ if float::from_bits(bits, ty).is_finite() => {
                format!("{:?}", float::from_bits(bits, ty))
            }
            _ => return self.refuse("this constant is too large for its type"),
        };
        Ok(call(&self.type_name(value.ty)?, &[number]))
    }

    fn construct(&mut self, ty: Type, parts: &[Value]) -> Outcome<String> {
        let mut arguments = Vec::new();
        for part in parts {
            let (code, is_member) = (self.spell(part)?, matches!(ty, Type::Outcome(..)));
            arguments.push(if is_member { code } else { self.padded(part.ty, code)? });
        }
        Ok(call(&self.type_name(ty)?, &arguments))
    }
}

pub fn call(function: &str, arguments: &[String]) -> String {
    [function, "(", &arguments.join(", "), ")"].concat()
}
