//! A site's operation and types, in the terms that the helpers take.

use super::definitions::are_equal;
use crate::format::source::{Constant, Helpers, Operand, Operation, SourceType};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::predeclared::{BuiltIn, Gives};
use crate::format::wgsl::resolve::{Module, Scalar, Shape};
use crate::ir::{Op, Slot, Type, float};

pub enum Typed {
    /// Whatever its type, it is not to be lowered.
    Unwanted,
    Unknown,
    Known(Operation),
}

pub fn source_type(scalar: Scalar, shape: Shape) -> Option<SourceType> {
    let element = match scalar {
        Scalar::F16 => Type::F16,
        Scalar::F32 => Type::F32,
        Scalar::F64 => Type::F64,
        Scalar::I32 | Scalar::U32 => Type::I32,
        Scalar::I64 | Scalar::U64 => Type::I64,
        _ => return None,
    };
    let lanes = match shape {
        Shape::Scalar => 0,
        Shape::Vector(lanes) => lanes.into(),
        _ => return None,
    };
    Some(SourceType {
        ty: element.with_lanes(lanes),
        is_signed: matches!(scalar, Scalar::I32 | Scalar::I64),
    })
}

fn wanted_on(operations: &[Op], scalar: Scalar, helpers: &Helpers) -> Option<Op> {
    let SourceType { ty, is_signed } = source_type(scalar, Shape::Scalar)?;
    operations.iter().copied().find(|&op| op.works_on(ty, is_signed) && helpers.is_wanted(op, ty))
}

/// An unknown scalar counts as any that WebGPU has.
pub fn may_be_wanted(operations: &[Op], scalar: Scalar, helpers: &Helpers) -> bool {
    let scalars = match scalar {
        Scalar::Unknown => &[Scalar::F32, Scalar::F16, Scalar::I32, Scalar::U32][..],
        _ => &[scalar.concrete()],
    };
    scalars.iter().any(|&scalar| wanted_on(operations, scalar, helpers).is_some())
}

fn operand(module: &Module, id: NodeId, scalar: Scalar, ty: SourceType) -> Operand {
    let known = module
        .constant(id, scalar)
        .filter(|it| scalar.is_float() && it.error <= float::ESTIMATE_ERROR / 2.0);
    let constant = known.map(|it| match it.exact() {
        Some(exact) => Constant::Exact(float::to_bits(exact, ty.ty)),
        // The other half of the allowance is for this rounding.
        None => Constant::Estimated(float::to_bits(it.value, ty.ty)),
    });
    Operand { ty, constant }
}

/// `arguments` is `None` where the call may not be the one that it seems.
pub fn of_call(
    module: &Module,
    id: NodeId,
    built_in: &BuiltIn,
    arguments: Option<&[NodeId]>,
    operations: &[Op],
    helpers: &Helpers,
) -> Typed {
    let result = module.fact(id).ty.numeric();
    let (scalar, shape) = match arguments {
        None => (Scalar::Unknown, Shape::Unknown),
        Some(_) if built_in.alike == 0 || matches!(built_in.gives, Gives::T | Gives::Concrete) => {
            result
        }
        Some(arguments) => module.operating_type(built_in, arguments),
    };
    if !may_be_wanted(operations, scalar, helpers) {
        return Typed::Unwanted;
    }
    let operation = || {
        let (op, t) = (wanted_on(operations, scalar, helpers)?, source_type(scalar, shape)?);
        let (arguments, slots) = (arguments?, op.signature()?.operands);
        let spelt = slots.strip_suffix(&[Slot::Scalar(Type::I1)]).unwrap_or(slots);
        let operands = arguments.iter().zip(spelt).map(|(&argument, slot)| match slot {
            Slot::T => operand(module, argument, scalar, t),
            Slot::Count => Operand {
                ty: SourceType { ty: t.ty.of(Type::I32), is_signed: true },
                constant: None,
            },
            other => Operand { ty: other.resolve(t.ty).unwrap_or(t.ty).into(), constant: None },
        });
        let result = source_type(result.0, result.1)?;
        (arguments.len() == spelt.len()).then(|| Operation::new(op, result, operands.collect()))
    };
    operation().map_or(Typed::Unknown, Typed::Known)
}

/// `a % b` or `a %= b`. WGSL defines the remainder of integers, so that is never lowered.
pub fn of_remainder(module: &Module, id: NodeId, helpers: &Helpers) -> Typed {
    let operands = module.tree.pair(id);
    let [left, right] = operands.map(|operand| module.fact(operand).ty.numeric());
    let (scalar, shape) = match module.tree[id].syntax {
        // A vector on the right needs the same on the left.
        Syntax::Assignment if left.1 == Shape::Unknown && right.1 != Shape::Scalar => {
            (left.0.common(right.0), right.1)
        }
        Syntax::Assignment => (left.0.common(right.0), left.1),
        _ => module.fact(id).ty.numeric(),
    };
    let is_integer = |scalar: Scalar| {
        !scalar.is_float() && !matches!(scalar, Scalar::Unknown | Scalar::AbstractInt)
    };
    if is_integer(left.0) || is_integer(right.0) || !may_be_wanted(&[Op::FRem], scalar, helpers) {
        return Typed::Unwanted;
    }
    let Some(result) = source_type(scalar, shape) else { return Typed::Unknown };
    let operands = operands.iter().map(|&it| {
        let is_scalar = module.fact(it).ty.numeric().1 == Shape::Scalar;
        operand(module, it, scalar, if is_scalar { result.ty.element().into() } else { result })
    });
    Typed::Known(Operation::new(Op::FRem, result, operands.collect()))
}

/// `x != x` or `x == x`, which ask whether x is a NaN.
pub fn of_comparison(module: &Module, id: NodeId, helpers: &Helpers) -> Typed {
    let [left, right] = module.tree.pair(id);
    let op = match module.lexed.text(module.pivot(id)) {
        _ if !are_equal(module, left, right) => return Typed::Unwanted,
        "!=" => Op::IsNan,
        "==" => Op::IsNotNan,
        _ => return Typed::Unwanted,
    };
    let (scalar, shape) = module.fact(left).ty.numeric();
    if !may_be_wanted(&[op], scalar, helpers) {
        return Typed::Unwanted;
    }
    let Some(ty) = source_type(scalar, shape) else { return Typed::Unknown };
    let (result, operands) =
        (ty.ty.of(Type::I1).into(), [Operand { ty, constant: None }; 2].into());
    Typed::Known(Operation::new(op, result, operands))
}
