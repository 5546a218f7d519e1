//! Writes the shared functions, which follow the input's, and the calls to them.

use super::{Writer, push};
use crate::format::spirv::{codes::*, read::Typed};
use crate::ir::{Fault, Function, Symbol, Value};
use alloc::vec::Vec;

impl Writer<'_> {
    pub fn define(&mut self, function: &Function) -> Result<(), Fault> {
        core::mem::swap(&mut self.code, &mut self.shared);
        let written = self.definition(function);
        core::mem::swap(&mut self.code, &mut self.shared);
        self.check(function, function.returned(), written)
    }

    fn definition(&mut self, function: &Function) -> Result<(), Value> {
        self.values.clear();
        self.values.resize(function.value_count(), Typed::default());
        let mut types = Vec::from([self.ty(function[function.returned()].ty)]);
        types.extend(function.params.iter().map(|&parameter| self.ty(function[parameter].ty)));
        let head = [types[0], self.function_id(function.header.name)];
        let signature = self.declare(TYPE_FUNCTION, &types);
        push(&mut self.code, FUNCTION, &head, &[0, signature]);
        for (parameter, &ty) in function.params.iter().zip(&types[1..]) {
            self.values[parameter.index()] =
                Typed { id: self.emit(FUNCTION_PARAMETER, ty, &[]), ty };
        }
        let (entry, body) = (self.new_id(), &function.order[1..function.order.len() - 1]);
        self.label(entry);
        self.statements(function, &function.statements(body))?;
        let result = self.operand(function, function.returned());
        self.put(RETURN_VALUE, &[result]);
        self.put(FUNCTION_END, &[]);
        Ok(())
    }

    /// `None` for a call to a library, which a shader does not have.
    pub(super) fn call(&mut self, function: &Function, call: Value) -> Option<Typed> {
        function.shared_callee(call)?;
        let (&callee, arguments) = function.operands(call).split_first()?;
        let mut ids = Vec::from([self.function_id(function[callee].symbol())]);
        ids.extend(arguments.iter().map(|&argument| self.operand(function, argument)));
        let ty = self.ty(function[call].ty);
        Some(Typed { id: self.emit(FUNCTION_CALL, ty, &ids), ty })
    }

    /// Gives a function that is yet to be defined the id by which the module already calls it.
    pub fn promise(&mut self, name: Symbol, id: u32) {
        *self.module.declared.slot(FUNCTION, &[name.index() as u32]) = id;
    }

    fn function_id(&mut self, name: Symbol) -> u32 {
        let slot = self.module.declared.slot(FUNCTION, &[name.index() as u32]);
        if *slot == 0 {
            *slot = self.bound;
            self.bound += 1;
        }
        *slot
    }
}
