//! What each name stands for.
//!
//! Under `#ifdef` or `@if`, a name may have several declarations, and nothing says which will be
//! compiled. It then has only the facts that they all share.

use super::predeclared::{self, BuiltIn, Predeclared};
use crate::format::wgsl::lex::{Kind, Lexed, Word};
use crate::format::wgsl::parse::NodeId;
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// A name with more declarations than this to choose from is unknown.
const MAX_CANDIDATES: usize = 64;

pub const EVERYWHERE: Range<u32> = 0..u32::MAX;

/// One thing that a name may stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Meaning {
    Declared(NodeId),
    Predeclared(Predeclared),
    Unknown,
}

struct Binding {
    word: Word,
    declaration: NodeId,
    /// The token that declares it.
    name: u32,
    /// The tokens that are never compiled without it.
    sure_for: Range<u32>,
    /// The binding of the same word that came before.
    earlier: Option<u32>,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    latest: Option<u32>,
    /// If it comes from elsewhere: whether it does in every build.
    foreign: Option<bool>,
    /// It may come from elsewhere in a build that has none of its declarations.
    may_be_supplied: bool,
    /// Text that was not read may declare it.
    is_in_doubt: bool,
    /// Looked up when first needed.
    predeclared: Option<Option<Predeclared>>,
}

pub struct Scopes {
    /// By word.
    entries: Vec<Entry>,
    /// Those at module scope, and then the locals in scope.
    bindings: Vec<Binding>,
    globals: usize,
}

impl Scopes {
    pub fn new(lexed: &Lexed) -> Scopes {
        let blank = Entry { may_be_supplied: lexed.includes_in_branch, ..Entry::default() };
        let mut entries = vec![blank; lexed.words.len()];
        for &(word, is_sure) in &lexed.foreign {
            entries[word as usize].foreign = Some(is_sure);
        }
        for &word in &lexed.tested {
            entries[word as usize].may_be_supplied = true;
        }
        for (at, token) in lexed.unread.iter().enumerate().filter(|(_, it)| it.kind == Kind::Word) {
            let before = at.checked_sub(1).map_or(Kind::End, |at| lexed.unread[at].kind);
            entries[token.word as usize].is_in_doubt |= match lexed.unread[at + 1].kind {
                Kind::Colon => true,
                // `${keyword} name = 1;` or `var<private> name = 1;`
                Kind::Equals if matches!(before, Kind::Hole | Kind::CloseTemplate) => true,
                _ => before.declares(),
            };
        }
        Scopes { entries, bindings: Vec::new(), globals: 0 }
    }

    #[inline(always)]
    pub fn declare(&mut self, word: Word, declaration: NodeId, name: u32, sure_for: Range<u32>) {
        let earlier = self.entries[word as usize].latest.replace(self.bindings.len() as u32);
        self.bindings.push(Binding { word, declaration, name, sure_for, earlier });
    }

    /// All that is declared from now on is local.
    pub fn end_module_scope(&mut self) {
        self.globals = self.bindings.len();
    }

    /// Forgets the locals that were declared from this token on.
    #[inline(always)]
    pub fn leave(&mut self, first: u32) {
        while self.bindings.len() > self.globals
            && let Some(local) = self.bindings.pop_if(|it| it.name >= first)
        {
            self.entries[local.word as usize].latest = local.earlier;
        }
    }

    /// What was declared in these tokens, which have just ended, is sure in them alone.
    pub fn confine(&mut self, tokens: Range<u32>) {
        let in_scope = self.bindings[self.globals..].iter_mut().rev();
        for Binding { sure_for, .. } in in_scope.take_while(|it| it.name >= tokens.start) {
            *sure_for = sure_for.start.max(tokens.start)..sure_for.end.min(tokens.end);
        }
    }

    /// Whether any of the word's declarations may be left out.
    pub fn is_conditional(&self, word: Word) -> bool {
        self.chain(word).any(|(_, binding)| binding.sure_for != EVERYWHERE)
    }

    pub fn is_in_doubt(&self, word: Word) -> bool {
        self.entries[word as usize].is_in_doubt
    }

    /// Whether the word comes from elsewhere, or may.
    pub fn is_foreign(&self, word: Word) -> bool {
        self.entries[word as usize].foreign.is_some() || self.is_in_doubt(word)
    }

    pub fn is_surely_foreign(&self, word: Word) -> bool {
        self.entries[word as usize].foreign == Some(true)
    }

    /// Those in scope, the innermost first.
    pub fn declarations(&self, word: Word) -> impl Iterator<Item = NodeId> {
        self.chain(word).map(|(_, binding)| binding.declaration)
    }

    fn chain(&self, word: Word) -> impl Iterator<Item = (usize, &Binding)> {
        let at = |index: u32| (index as usize, &self.bindings[index as usize]);
        let latest = self.entries[word as usize].latest.map(at);
        core::iter::successors(latest, move |(_, it)| it.earlier.map(at)).take(MAX_CANDIDATES + 1)
    }

    /// For a word that has been looked up.
    pub fn built_in(&self, word: Word) -> Option<&'static BuiltIn> {
        match self.entries[word as usize].predeclared?? {
            Predeclared::Function(built_in) => Some(built_in),
            _ => None,
        }
    }

    fn predeclared(&mut self, word: Word, lexed: &Lexed) -> Option<Predeclared> {
        let entry = &mut self.entries[word as usize];
        *entry.predeclared.get_or_insert_with(|| predeclared::find(lexed.spelling(word)))
    }

    /// What the word stands for at a token, where there is no choice. So it is in plain WGSL.
    #[inline(always)]
    pub fn only_meaning(&mut self, word: Word, token: u32, lexed: &Lexed) -> Option<Meaning> {
        let entry = &self.entries[word as usize];
        match entry.latest.map(|index| &self.bindings[index as usize]) {
            _ if entry.is_in_doubt => None,
            Some(binding) if binding.sure_for.contains(&token) => {
                Some(Meaning::Declared(binding.declaration))
            }
            Some(_) => None,
            None if let Some(is_sure) = entry.foreign => is_sure.then_some(Meaning::Unknown),
            None => {
                Some(self.predeclared(word, lexed).map_or(Meaning::Unknown, Meaning::Predeclared))
            }
        }
    }

    /// All that it may stand for where there is a choice: at least one thing.
    pub fn meanings(&mut self, word: Word, token: u32, lexed: &Lexed) -> Vec<Meaning> {
        let entry = self.entries[word as usize];
        let (mut found, mut locals, mut is_settled) = (Vec::new(), 0, false);
        for (index, binding) in self.chain(word) {
            is_settled = binding.sure_for.contains(&token);
            // Module scope has room for one declaration of a name, so a sure one rules out the rest.
            found.truncate(if is_settled { locals } else { found.len() });
            found.push(Meaning::Declared(binding.declaration));
            locals += usize::from(index >= self.globals);
            if is_settled {
                break;
            }
        }
        let is_open =
            entry.foreign.is_some() || entry.may_be_supplied || found.len() > MAX_CANDIDATES;
        if entry.is_in_doubt || is_open && !is_settled {
            found.push(Meaning::Unknown);
        }
        if !is_settled && entry.foreign != Some(true) {
            found.extend(self.predeclared(word, lexed).map(Meaning::Predeclared));
        }
        found
    }
}
