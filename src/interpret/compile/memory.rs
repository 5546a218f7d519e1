//! Compiles the instructions on local memory.

use super::{Compiled, Compiler, Register, Scalar, Step};
use crate::ir::{Function, Op, Type, Value};
use alloc::{vec, vec::Vec};

/// The allocation or parameter that a pointer comes from.
fn root(f: &Function, pointer: Value) -> usize {
    const LONGEST_CHAIN: usize = 32;
    let base = |&it: &Value| matches!(f[it].op, Op::Gep | Op::Bitcast).then(|| f.operands(it)[0]);
    core::iter::successors(Some(pointer), base)
        .take(LONGEST_CHAIN)
        .last()
        .unwrap_or(pointer)
        .index()
}

/// By value: whether an integer is loaded from it.
pub fn roots_of_integers(f: &Function) -> Vec<bool> {
    let mut roots = vec![false; f.value_count()];
    for &load in f.order.iter().filter(|&&it| f[it].op == Op::Load && f[it].ty.is_int()) {
        roots[root(f, f.operands(load)[0])] = true;
    }
    roots
}

impl Compiler<'_> {
    fn is_read_as_bits(&self, pointer: Value) -> bool {
        self.obeys_flags && self.holds_integers[root(self.function, pointer)]
    }

    pub(super) fn memory(&mut self, value: Value) -> Compiled<Vec<Register>> {
        let f = self.function;
        let results = match (f[value].op, f.operands(value)) {
            (Op::Load, &[pointer]) => self.access(pointer, f[value].ty, None)?,
            (Op::Store, &[stored, pointer]) => self.access(pointer, f[stored].ty, Some(stored))?,
            (Op::Alloca, &[ref count @ .., ty]) => {
                self.allocate(count.first().copied(), f[ty].ty)?
            }
            (_, &[base, ref indices @ .., ty]) if !f[value].ty.is_vector() => {
                self.address(base, indices, f[ty].ty)?
            }
            _ => None,
        };
        results.ok_or_else(|| self.cannot_run(value))
    }

    fn access(
        &mut self,
        pointer: Value,
        ty: Type,
        stored: Option<Value>,
    ) -> Compiled<Option<Vec<Register>>> {
        let base = self.of(pointer)?[0];
        let registers = match stored {
            Some(stored) => self.of(stored)?,
            None => self.fresh_for(ty)?,
        };
        let Some(size) = self.layout.lane_size(ty) else { return Ok(None) };
        for (lane, &register) in (0..).zip(&registers) {
            let (address, bytes) = (self.offset(base, None, lane * size)?, size as u8);
            // As with a bitcast, a NaN's bits would be seen.
            if stored.is_some() && ty.is_float() && self.is_read_as_bits(pointer) {
                let step = Step::Forbid { register, ty: ty.element(), nan: true, infinity: false };
                self.program.steps.push(step);
            }
            self.program.steps.push(match stored {
                Some(_) => Step::Store { address, bytes, value: register },
                None => Step::Load { address, bytes, to: register },
            });
        }
        Ok(Some(registers))
    }

    fn allocate(&mut self, count: Option<Value>, ty: Type) -> Compiled<Option<Vec<Register>>> {
        let Some(size) = self.layout.size(ty) else { return Ok(None) };
        let zero = self.constant(Type::I64, 0);
        let (bytes, to) = (self.offset(zero, count, size)?, self.fresh());
        self.program.steps.push(Step::Allocate { bytes, to });
        Ok(Some(vec![to]))
    }

    fn address(
        &mut self,
        base: Value,
        indices: &[Value],
        mut ty: Type,
    ) -> Compiled<Option<Vec<Register>>> {
        let f = self.function;
        let mut address = self.of(base)?[0];
        for (depth, &index) in indices.iter().enumerate() {
            let (scale, index) = match f.symbols.aggregates.get(ty).filter(|_| depth > 0) {
                Some(fields) if fields.length.is_none() => {
                    let member =
                        f.bits(index).and_then(|it| self.layout.member(fields, it as u32 as usize));
                    ty = member.map_or(ty, |it| it.1);
                    (member.map(|it| it.0), None)
                }
                Some(array) => {
                    ty = array.members[0];
                    (self.layout.size(ty), Some(index))
                }
                None => {
                    ty = if depth > 0 { ty.element() } else { ty };
                    (self.layout.size(ty), Some(index))
                }
            };
            let Some(scale) = scale else { return Ok(None) };
            address = self.offset(address, index, scale)?;
        }
        Ok(Some(vec![address]))
    }

    /// base + index * scale, where a missing index is 1.
    fn offset(&mut self, base: Register, index: Option<Value>, scale: u64) -> Compiled<Register> {
        let scale = self.constant(Type::I64, scale);
        let Some(index) = index else { return Ok(self.emit(Op::Add, Type::I64, &[base, scale])) };
        let ty = self.lane_type(self.function[index].ty)?;
        let narrow = self.of(index)?;
        let wide = self.compute(Scalar { op: Op::SExt, imm: 0, ty, result: Type::I64 }, &narrow);
        Ok(self.emit(Op::IMad, Type::I64, &[wide, scale, base]))
    }
}
