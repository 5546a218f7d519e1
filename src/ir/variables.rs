//! Global variables, and the arrays of i32 that can take a variable's place.

use super::{Aggregate, Foreign, Kinds, Layout, Symbol, Symbols, Type};
use alloc::{format, vec};

#[derive(Clone, Copy)]
pub struct Variable {
    /// What it is declared to hold.
    pub ty: Type,
    /// What it holds instead, if a pass has changed that.
    pub words: Option<Type>,
    /// As for a load.
    pub alignment: u8,
    /// Defined in another module, so that its type must stay.
    pub is_external: bool,
}

impl Symbols {
    pub fn variable(&self, global: Symbol) -> Option<Variable> {
        *self.variables.get(global.index())?
    }

    pub fn set_variable(&mut self, global: Symbol, variable: Variable) {
        self.variables.resize(self.variables.len().max(global.index() + 1), None);
        self.variables[global.index()] = Some(variable);
    }

    /// An i32, or an array of them, with room for `ty`. `None` unless that holds only numbers.
    pub fn words_for(&mut self, ty: Type) -> Option<Type> {
        let shape = Layout::new(self).shape(ty).filter(|it| !it.kinds.contains(Kinds::OTHER))?;
        let count = Some(shape.size.div_ceil(4)).filter(|it| (1..1 << 29).contains(it))?;
        if count == 1 {
            return Some(Type::I32);
        }
        let ty = self.intern_type(&format!("[{count} x i32]"), Foreign::Other)?;
        let members = vec![Type::I32];
        self.add_aggregate(Aggregate { ty, members, length: Some(count), is_packed: false });
        self.lay_out();
        Some(ty)
    }

    /// `None` if it cannot be, or already is.
    pub fn hold_in_words(&mut self, global: Symbol) -> Option<()> {
        let old = self.variable(global).filter(|it| !it.is_external && it.words.is_none())?;
        let words = self.words_for(old.ty).filter(|&it| it != old.ty)?;
        let natural = Layout::new(self).shape(old.ty)?.alignment;
        let alignment = old.alignment.max(natural.max(4).ilog2() as u8 + 1);
        self.set_variable(global, Variable { words: Some(words), alignment, ..old });
        self.in_words.push(global);
        Some(())
    }
}
