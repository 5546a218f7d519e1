//! Edits by token, which nest and can be read back. None adds or removes a line.

use crate::collections::Span;
use crate::format::KEEP;
use crate::format::source::Edits;
use crate::format::wgsl::parse::NodeId;
use crate::format::wgsl::resolve::Module;
use alloc::{boxed::Box, string::String, vec, vec::Vec};
use core::ops::Range;

/// For what the added text repeats. Real shaders stay far below it.
pub const MAX_ADDED_BYTES: usize = 16 << 20;

#[derive(Clone, Default)]
struct Patch {
    before: String,
    instead: Option<String>,
    after: String,
}

pub struct Patches<'m> {
    module: &'m Module<'m>,
    /// By token.
    patches: Vec<Option<Box<Patch>>>,
}

impl<'m> Patches<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Patches { module, patches: vec![None; module.lexed.tokens.len()] }
    }

    fn at(&mut self, token: u32) -> &mut Patch {
        self.patches[token as usize].get_or_insert_default()
    }

    /// What was put around the token stays.
    pub fn replace(&mut self, token: u32, text: &str) {
        self.at(token).instead = Some(text.into());
    }

    /// With all their edits.
    pub fn replace_all(&mut self, tokens: Range<u32>, text: &str) {
        self.undo(tokens.clone());
        tokens.clone().for_each(|token| self.replace(token, ""));
        self.replace(tokens.start, text);
    }

    pub fn replace_node(&mut self, id: NodeId, text: &str) {
        self.replace_all(self.module.tree[id].tokens(), text);
    }

    pub fn undo(&mut self, tokens: Range<u32>) {
        self.patches[tokens.start as usize..tokens.end as usize].fill(None);
    }

    /// Goes outside of what is there already.
    pub fn surround(&mut self, id: NodeId, before: &str, after: &str) {
        self.surround_tokens(self.module.tree[id].tokens(), before, after);
    }

    pub fn surround_tokens(&mut self, tokens: Range<u32>, before: &str, after: &str) {
        self.at(tokens.start).before.insert_str(0, before);
        self.at(tokens.end - 1).after += after;
    }

    /// Makes the node the argument of a call.
    pub fn pass_to(&mut self, id: NodeId, function: &str) {
        self.surround(id, &[function, "("].concat(), ")");
    }

    /// As edited, on one line and without comments.
    pub fn text(&self, id: NodeId) -> String {
        self.text_of(self.module.tree[id].tokens())
    }

    pub fn text_of(&self, tokens: Range<u32>) -> String {
        let mut text = String::new();
        for at in tokens {
            if !text.is_empty() && !self.gap_before(at).is_empty() {
                text += " ";
            }
            self.write(at, true, &mut text);
        }
        text
    }

    /// As edited, with its lines and comments.
    pub fn lines(&self, id: NodeId) -> String {
        let (node, mut text) = (&self.module.tree[id], String::new());
        for at in node.tokens() {
            text += if at == node.start { "" } else { self.gap_before(at) };
            self.write(at, false, &mut text);
        }
        text
    }

    pub fn add_to(&self, edits: &mut Edits) {
        let mut text = String::new();
        for (token, at) in self.module.lexed.tokens.iter().zip(0..) {
            if self.patches[at as usize].is_some() {
                text.clear();
                self.write(at, false, &mut text);
                let is_dropped = text.is_empty() && !self.gap_before(at + 1).is_empty();
                let takes_space =
                    (is_dropped || text.starts_with(',')) && self.gap_before(at) == " ";
                let start = token.span.start - u32::from(takes_space);
                edits.replace(Span { start, ..token.span }, &[&text]);
            }
        }
    }

    fn gap_before(&self, at: u32) -> &'m str {
        let lexed = self.module.lexed;
        let start = at.checked_sub(1).map_or(0, |before| lexed.tokens[before as usize].span.end);
        &lexed.source[start as usize..lexed.tokens[at as usize].span.start as usize]
    }

    fn write(&self, at: u32, drops_comments: bool, text: &mut String) {
        let (lexed, unchanged) = (self.module.lexed, Patch::default());
        let token = &lexed.tokens[at as usize];
        let Patch { before, instead, after } =
            self.patches[at as usize].as_deref().unwrap_or(&unchanged);
        // As in `return(x)`, where a name may now come first.
        if at > 0
            && lexed.tokens[at as usize - 1].kind.is_keyword()
            && self.gap_before(at).is_empty()
            && (instead.is_some() || !before.is_empty())
        {
            *text += " ";
        }
        *text += before;
        // The mark must still come right before its token.
        if token.is_kept && (drops_comments || !before.is_empty()) {
            text.extend(["/* ", KEEP, " */ "]);
        }
        text.extend([instead.as_deref().unwrap_or(lexed.text(token)), after]);
    }
}
