//! The functions that round, encode and decode halves. All their arithmetic comes from the IR's rules.

use super::Outcome;
use crate::collections::Span;
use crate::format::source::{Helpers, Operand, Operation};
use crate::format::wgsl::resolve::Shape;
use crate::ir::{Op, Type};
use alloc::{format, string::String, vec::Vec};

const PAIR: Type = Type::F32.with_lanes(2);

/// Each method gives the name of a function, which is declared when first asked for.
pub struct Conversions<'m> {
    pub helpers: Helpers<'m>,
    /// The functions that only call helpers.
    pub text: String,
    prefix: &'m str,
    declared: Vec<String>,
}

/// The type that stands in for halves of this shape.
pub fn widened_type(shape: Shape) -> String {
    match shape {
        Shape::Vector(lanes) => format!("vec{lanes}f"),
        Shape::Matrix { columns, rows } => format!("mat{columns}x{rows}f"),
        _ => "f32".into(),
    }
}

impl<'m> Conversions<'m> {
    pub fn new(helpers: Helpers<'m>, prefix: &'m str) -> Self {
        Conversions { helpers, text: String::new(), prefix, declared: Vec::new() }
    }

    fn helper(&mut self, op: Op, operands: &[Type], result: Type) -> Outcome<String> {
        let operands =
            operands.iter().map(|&ty| Operand { ty: ty.into(), constant: None }).collect();
        let operation = Operation::new(op, result.into(), operands);
        match self.helpers.get(&operation, Span::default())? {
            Some(helper) => Ok(helper.name.clone()),
            None => Err(super::refusal(Span::default(), "`keep` names a conversion that it needs")),
        }
    }

    fn declare(&mut self, name: &str, signature: &str, result: &str) -> String {
        let name = [self.prefix, name].concat();
        if !self.declared.contains(&name) {
            self.text.extend(["\nfn ", &name, signature, " {\n  return ", result, ";\n}\n"]);
            self.declared.push(name.clone());
        }
        name
    }

    /// From floats to the nearest halves, as floats.
    pub fn round(&mut self, shape: Shape) -> Outcome<String> {
        let Shape::Matrix { columns, rows } = shape else {
            let lanes = if let Shape::Vector(lanes) = shape { lanes.into() } else { 0 };
            let ty = Type::F32.with_lanes(lanes);
            return self.helper(Op::RoundToHalf, &[ty], ty);
        };
        let (round, ty) = (self.round(Shape::Vector(rows))?, widened_type(shape));
        let columns: Vec<_> = (0..columns).map(|column| format!("{round}(a[{column}])")).collect();
        let result = format!("{ty}({})", columns.join(", "));
        Ok(self.declare(&format!("roundtohalf_{ty}"), &format!("(a: {ty}) -> {ty}"), &result))
    }

    /// From one or two floats to a word, or from four to two words.
    pub fn encode(&mut self, lanes: u8) -> Outcome<String> {
        if lanes == 1 {
            return self.helper(Op::EncodeHalf, &[Type::F32], Type::I32);
        }
        let pair = self.helper(Op::EncodeHalves, &[PAIR], Type::I32)?;
        if lanes == 2 {
            return Ok(pair);
        }
        let result = format!("vec2u({pair}(a.xy), {pair}(a.zw))");
        Ok(self.declare("encodehalves_vec4f32", "(a: vec4f) -> vec2u", &result))
    }

    /// The inverse of [`Conversions::encode`].
    pub fn decode(&mut self, lanes: u8) -> Outcome<String> {
        if lanes == 1 {
            return self.helper(Op::DecodeHalf, &[Type::I32], Type::F32);
        }
        let pair = self.helper(Op::DecodeHalves, &[Type::I32], PAIR)?;
        if lanes == 2 {
            return Ok(pair);
        }
        let result = format!("vec4f({pair}(a.x), {pair}(a.y))");
        Ok(self.declare("decodehalves_vec4f32", "(a: vec2u) -> vec4f", &result))
    }

    /// From a word, and whether its high half is meant, to that half as a float.
    /// It picks by `select`, since a shift by a variable is slow on some drivers.
    pub fn decode_from_word(&mut self) -> Outcome<String> {
        let extract = self.helper(Op::ExtractField, &[Type::I32; 3], Type::I32)?;
        let result = format!("{}(select(word, {extract}(word, 16, 16), high))", self.decode(1)?);
        Ok(self.declare("half_of", "(word: u32, high: bool) -> f32", &result))
    }

    /// From a word, a half's bits, and whether they go high, to the word with them in it.
    pub fn insert_in_word(&mut self) -> Outcome<String> {
        let insert = self.helper(Op::InsertField, &[Type::I32; 4], Type::I32)?;
        let result =
            format!("select({insert}(word, bits, 0, 16), {insert}(word, bits, 16, 16), high)");
        Ok(self.declare("with_half", "(word: u32, bits: u32, high: bool) -> u32", &result))
    }
}
