//! The functions that an output has gained, and the places that name them.

use crate::collections::{Interner, Span};
use alloc::vec::Vec;

/// A format adds each mention and each definition in the output's order.
#[derive(Default)]
pub struct Helpers {
    pub names: Interner,
    /// Where each begins, and its name's number.
    pub mentions: Vec<(u32, usize)>,
    /// By name. GLSL has overloads.
    definitions: Vec<Vec<Span>>,
}

impl Helpers {
    pub fn mention(&mut self, name: &[u8], at: usize) {
        self.mentions.push((at as u32, self.names.intern(name)));
    }

    pub fn define(&mut self, name: &[u8], span: Span) {
        let name = self.names.intern(name);
        self.definitions.resize(self.names.len(), Vec::new());
        self.definitions[name].push(span);
    }

    /// The names that are mentioned in the spans.
    pub fn within(&self, spans: &[Span]) -> impl Iterator<Item = usize> {
        spans.iter().flat_map(|span| {
            let [first, end] =
                [span.start, span.end].map(|edge| self.mentions.partition_point(|it| it.0 < edge));
            self.mentions[first..end].iter().map(|it| it.1)
        })
    }

    /// These names, and then those that their definitions lead to, each once.
    pub fn reached_from(&self, first: &mut dyn Iterator<Item = usize>) -> Vec<usize> {
        let (mut names, mut next) = (Vec::new(), 0);
        let add = |names: &mut Vec<usize>, more: &mut dyn Iterator<Item = usize>| {
            for name in more {
                names.extend((!names.contains(&name)).then_some(name));
            }
        };
        add(&mut names, first);
        while let Some(&name) = names.get(next) {
            add(&mut names, &mut self.within(self.definitions_of(name)));
            next += 1;
        }
        names
    }

    pub fn definitions_of(&self, name: usize) -> &[Span] {
        self.definitions.get(name).map_or(&[], |it| it)
    }

    /// Adds the definitions of all that the spans call.
    pub fn follow(&self, spans: &mut Vec<Span>) {
        let names = self.reached_from(&mut self.within(spans));
        names.into_iter().for_each(|name| spans.extend_from_slice(self.definitions_of(name)));
    }
}
