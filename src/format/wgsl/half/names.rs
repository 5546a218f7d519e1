//! Keeps the source's names and the added ones out of each other's way.

use super::survey::names_halves;
use super::{Emulator, Outcome};
use crate::format::wgsl::hidden;
use crate::format::wgsl::lex::Word;
use crate::format::wgsl::parse::NodeId;
use crate::format::wgsl::resolve::Module;
use crate::format::wgsl::resolve::predeclared;
use alloc::{string::String, vec, vec::Vec};

/// What the added text may name, besides vectors and matrices.
#[rustfmt::skip]
const NEEDED: &[&str] = &[
    "array", "arrayLength", "atomic", "atomicAnd", "atomicLoad", "atomicOr", "atomicStore", "bitcast", "bool",
    "f32", "i32", "min", "pack2x16float", "quantizeToF16", "select", "u32", "unpack2x16float",
];

/// Which declarations of a word take the prefix.
#[derive(Clone, Copy, PartialEq)]
enum Renamed {
    None,
    Locals,
    All,
}

pub struct Names<'m> {
    module: &'m Module<'m>,
    pub prefix: &'m str,
    /// By word.
    renamed: Vec<Renamed>,
}

impl<'m> Names<'m> {
    pub fn new(module: &'m Module<'m>, prefix: &'m str) -> Self {
        Names { module, prefix, renamed: vec![Renamed::None; module.lexed.words.len()] }
    }

    /// Has each declaration renamed that would hide a built-in from the added text.
    pub fn free_built_ins(&mut self) -> Outcome {
        for word in 0..self.renamed.len() as Word {
            let name = self.module.lexed.spelling(word);
            let is_type = (name.starts_with("vec") || name.starts_with("mat"))
                && predeclared::find(name).is_some()
                && !names_halves(name);
            if is_type || NEEDED.contains(&name) {
                if hidden::hides(self.module, name) {
                    hidden::check_renamable(self.module, word)?;
                }
                self.renamed[word as usize] = Renamed::All;
            }
        }
        Ok(())
    }

    /// Has each local renamed that would hide this module-scope declaration.
    pub fn keep_visible(&mut self, declaration: NodeId) {
        let renamed = &mut self.renamed[self.module.pivot(declaration).word as usize];
        if *renamed == Renamed::None {
            *renamed = Renamed::Locals;
        }
    }

    /// What a module-scope declaration is called in the output.
    pub fn of_global(&self, declaration: NodeId) -> String {
        let word = self.module.pivot(declaration).word;
        let prefix = if self.renamed[word as usize] == Renamed::All { self.prefix } else { "" };
        [prefix, self.module.lexed.spelling(word)].concat()
    }

    /// A name for a local or a member that is added. It hides nothing of the source's.
    pub fn fresh(&self, name: &str) -> String {
        let is_taken = self.module.lexed.find(name).is_some();
        [if is_taken { self.prefix } else { "" }, name].concat()
    }
}

impl Emulator<'_> {
    /// Only a pointer makes a function name a variable where its source does not.
    pub(super) fn rename(&mut self, id: NodeId, has_pointers: bool) {
        let (module, node) = (self.module, &self.module.tree[id]);
        let Some((declaration, word)) = hidden::declaration_named(module, id) else { return };
        let is_local = self.parent(declaration) != declaration;
        match self.names.renamed[word as usize] {
            Renamed::None => {}
            Renamed::Locals if !(is_local && has_pointers) => {}
            _ => {
                let name = [self.names.prefix, module.lexed.spelling(word)].concat();
                self.patches.replace(node.pivot, &name);
            }
        }
    }
}
