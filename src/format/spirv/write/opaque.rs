//! Keeps constants from becoming constant expressions once naga has made WGSL of them.
//!
//! There an infinity, a NaN or an overflow in a constant expression is an error, even on a path
//! that is never taken. The result of a call is no constant, and drivers inline the call.

use super::{Writer, push};
use crate::format::spirv::codes::*;
use crate::ir::{Function, Op, Type, Value, float};

/// naga refuses an infinity or a NaN as an `OpConstant`, and prints the largest float as a number
/// that Tint finds too large.
pub fn has_no_literal(function: &Function, value: Value) -> bool {
    let is_single = function[value].ty.element() == Type::F32;
    let is_largest = |number: f64| is_single && number.abs() == f64::from(f32::MAX);
    function.float(value).is_some_and(|it| !it.is_finite() || is_largest(it))
}

impl Writer<'_> {
    #[inline(never)]
    pub(super) fn are_constant(&self, function: &Function, values: &[Value]) -> bool {
        values.iter().all(|&value| match function[value].op {
            Op::Const => !has_no_literal(function, value) || self.is_split(function[value].ty),
            Op::Param => (1..self.module.functions_start())
                .contains(&(self.module.id(self.values[value.index()].id).at as usize)),
            _ => false,
        })
    }

    /// The same value, by way of a function that returns its argument.
    #[inline(never)]
    pub(super) fn opaque(&mut self, id: u32, ty: u32) -> u32 {
        let slot = self.module.declared.slot(RETURN_VALUE, &[ty]);
        let is_new = *slot == 0;
        if is_new {
            *slot = self.bound;
        }
        let identity = *slot;
        if is_new {
            let [_, parameter, entry] = [(); 3].map(|()| self.new_id());
            let signature = self.declare(TYPE_FUNCTION, &[ty, ty]);
            let out = &mut self.identities;
            push(out, FUNCTION, &[ty, identity, 0, signature], &[]);
            push(out, FUNCTION_PARAMETER, &[ty, parameter], &[]);
            push(out, LABEL, &[entry], &[]);
            push(out, RETURN_VALUE, &[parameter], &[]);
            push(out, FUNCTION_END, &[], &[]);
        }
        self.emit(FUNCTION_CALL, ty, &[identity, id])
    }

    /// A constant that [`has_no_literal`], in every lane.
    pub(super) fn by_bits(&mut self, ty: Type, bits: u64) -> u32 {
        let (floats, words) = (ty.of(Type::F32), ty.of(Type::I32));
        let word = match float::from_bits(bits, ty) {
            _ if ty == floats => bits,
            nan if nan.is_nan() => 0x7FC0_0000,
            infinity => float::to_bits(infinity, floats),
        };
        let (word, words) = (self.constant(words, word), self.ty(words));
        let word = self.opaque(word, words);
        let single = self.typed(BITCAST, floats, &[word]);
        match ty.element() {
            Type::F32 => single,
            Type::F16 => self.narrow_exactly(single, ty),
            _ => self.typed(F_CONVERT, ty, &[single]),
        }
    }
}
