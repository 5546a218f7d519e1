//! What each built-in function means, in the IR's operations.

use super::recipes::{family, op_named};
use super::value::{Value, element, ir_type, part_type};
use super::{Emulator, Outcome};
use crate::format::wgsl::resolve::{Scalar, Shape, Type};
use crate::ir::Op::{self, *};
use alloc::{format, vec::Vec};

/// Those that the IR's table leaves out. Each is for floats, signed integers and unsigned ones.
const UNLISTED: [(&str, [Op; 3]); 12] = [
    ("distance", [Distance; 3]),
    ("faceForward", [FaceForward; 3]),
    ("mix", [Lerp; 3]),
    ("reflect", [Reflect; 3]),
    ("refract", [Refract; 3]),
    ("sign", [FSign, SClamp, FSign]),
    ("determinant", [Determinant2; 3]),
    ("modf", [FTrunc; 3]),
    ("firstLeadingBit", [FindUMsb, FindSMsb, FindUMsb]),
    ("firstTrailingBit", [FindLsb; 3]),
    ("extractBits", [UExtractBits, SExtractBits, UExtractBits]),
    ("insertBits", [InsertBits; 3]),
];

/// They give their first argument, as some invocation has it. So they serve for its words too.
#[rustfmt::skip]
pub const EXCHANGES: &[&str] = &[
    "quadBroadcast", "quadSwapDiagonal", "quadSwapX", "quadSwapY", "subgroupBroadcast",
    "subgroupBroadcastFirst", "subgroupShuffle", "subgroupShuffleDown", "subgroupShuffleUp",
    "subgroupShuffleXor",
];

impl Emulator<'_> {
    pub(super) fn built_in(&mut self, name: &str, arguments: &[Value], ty: Type) -> Outcome<Value> {
        let Some(first) = arguments.first() else { return self.misfit() };
        let unlisted = UNLISTED.iter().find(|it| it.0 == name);
        let op = unlisted.map(|it| it.1[family(first.scalar())]).or(op_named(name, first.scalar()));
        self.source_name = unlisted.map(|it| it.0);
        match (name, arguments, first.shape()) {
            ("bitcast", [a], _) => self.bitcast(a, ty),
            ("select", [no, yes, condition], _) => self.compute(Select, &[condition, yes, no], ty),
            ("abs", [a], _) if matches!(a.scalar(), Scalar::U32 | Scalar::U64) => Ok(a.clone()),
            ("length", [a], Shape::Scalar) => self.compute(FAbs, &[a], ty),
            ("distance", [a, b], Shape::Scalar) => {
                let difference = self.compute(FSub, &[a, b], ty)?;
                self.compute(FAbs, &[&difference], ty)
            }
            ("sign", [a], _) if op == Some(SClamp) => {
                let [least, most] =
                    [element(a.scalar()).ty.mask(), 1].map(|it| Value::splat(ty, it));
                self.compute(SClamp, &[a, &least, &most], ty)
            }
            ("all" | "any", [a], _) if a.code.is_none() => {
                let holds =
                    if name == "all" { !a.lanes.contains(&0) } else { a.lanes.contains(&1) };
                Ok(Value::splat(Type::scalar(Scalar::Bool), holds.into()))
            }
            ("frexp", [a], _) => self.frexp(a, ty),
            ("modf", [a], _) => {
                let whole = self.compute(FTrunc, &[a], a.ty)?;
                let parts = [self.compute(FSub, &[a, &whole], a.ty)?, whole];
                self.gather(ty, &|_, index| Ok(parts[index].clone()))
            }
            ("transpose", [a], Shape::Matrix { .. }) => self.gather(ty, &|it, row| {
                it.gather(part_type(ty, 0), &|it, column| it.part(&it.part(a, column)?, row))
            }),
            ("determinant", [a], Shape::Matrix { columns, rows }) if columns == rows => {
                let op = [Determinant2, Determinant3, Determinant4][usize::from(columns) - 2];
                self.compute(op, &Vec::from_iter(&self.parts(a)?), ty)
            }
            _ => match op.filter(|op| takes(*op) == arguments.len()) {
                Some(op) => self.compute(op, &Vec::from_iter(arguments), ty),
                None => self.refuse(&format!("`{name}` has no form for these types")),
            },
        }
    }

    /// The helper gives a pair whose members have other names, and whose integer has no sign.
    fn frexp(&mut self, a: &Value, ty: Type) -> Outcome<Value> {
        let result = self.compute(Frexp, &[a], ty)?;
        let (Some(code), Some(pair)) = (&result.code, ir_type(ty)) else { return Ok(result) };
        let pair = self.out.helpers.type_name(pair);
        let (parts, signed) = (self.type_name(ty)?, self.type_name(part_type(ty, 1))?);
        let rest = format!("(a: {pair}) -> {parts} {{\n  return {parts}(a.a, {signed}(a.b));\n}}");
        Ok(Value::of_code(ty, format!("{}({code})", self.declare("fn", "parts_", &rest)?)))
    }
}

/// How many arguments it has in WGSL, which lacks the flag that ends some of the IR's operations.
fn takes(op: Op) -> usize {
    op.signature().map_or(0, |it| it.operands.len()) - usize::from(matches!(op, Abs | Ctlz | Cttz))
}
