//! Turns each site into a call to its helper. No edit adds or removes a line.

use super::hidden;
use super::lex::{Kind, Token, scan};
use super::parse::{NodeId, Syntax};
use super::resolve::{Module, Shape};
use super::sites::Found;
use super::spelling::WGSL;
use crate::collections::Span;
use crate::error::Fault;
use crate::format::source::{Rewriter, SourceType};
use alloc::{format, string::String, vec::Vec};

pub struct Editor<'e, 'm> {
    module: &'m Module<'m>,
    prefix: &'e str,
    out: &'e mut Rewriter<'m>,
    /// The tokens that take the prefix, in order.
    renamed: Vec<u32>,
    /// The vectors that have been given an alias.
    aliased: Vec<SourceType>,
    /// How many parts of targets have been saved.
    temporaries: usize,
}

/// The target of a `%=` is named twice. These are the parts of it that must be worked out only
/// once, from left to right: a call that gives a pointer, and each [`Syntax::Index`].
pub fn parts_to_save(module: &Module, target: NodeId) -> Vec<NodeId> {
    let tree = module.tree;
    let may_call =
        |id: NodeId| tree[id].syntax == Syntax::Call || module.pivot(id).kind == Kind::Percent;
    if !(tree[target].first..=target).any(may_call) {
        return Vec::new();
    }
    let (mut parts, mut id) = (Vec::new(), target);
    loop {
        parts.extend(matches!(tree[id].syntax, Syntax::Index | Syntax::Call).then_some(id));
        id = match tree[id].syntax {
            Syntax::Index => tree.pair(id)[0],
            Syntax::Member | Syntax::Parenthesized | Syntax::Unary => id - 1,
            _ => break,
        };
    }
    parts.reverse();
    parts
}

impl<'e, 'm> Editor<'e, 'm> {
    pub fn new(module: &'m Module<'m>, prefix: &'e str, out: &'e mut Rewriter<'m>) -> Self {
        Editor { module, prefix, out, renamed: Vec::new(), aliased: Vec::new(), temporaries: 0 }
    }

    pub fn redirect_all(&mut self, sites: &[Found<'m>]) -> Result<(), Fault<Span>> {
        let (module, mut calls) = (self.module, Vec::new());
        for found in sites {
            calls.extend(self.out.helper_for(&found.site)?.map(|helper| (found, helper)));
        }
        let mut needed = Vec::new();
        for &(found, _) in calls.iter().filter(|it| module.tree[it.0.node].syntax != Syntax::Call) {
            let operands = module.tree.pair(found.node);
            if operands.iter().any(|&operand| self.needs_constructor(found, operand)) {
                self.declare_alias(found.site.operation.result);
            }
            let is_assignment = module.tree[found.node].syntax == Syntax::Assignment;
            if is_assignment
                && found.header_of.is_some()
                && !parts_to_save(module, operands[0]).is_empty()
            {
                needed = Vec::from(["i32", "ptr", "function"]);
            }
        }
        self.renamed =
            hidden::tokens_to_rename(module, self.out.helpers.relied_on().chain(needed))?;
        for (found, helper) in &calls {
            match module.tree[found.node].syntax {
                Syntax::Call => self.out.edits.replace(found.site.span, &[helper]),
                Syntax::Binary => self.operator(found, helper),
                _ => self.assignment(found, helper),
            }
        }
        // A token that was moved has been renamed where it went, and that edit stands.
        for &at in &self.renamed {
            let token = self.token(at);
            self.out.edits.replace(token.span, &[self.prefix, module.lexed.spelling(token.word)]);
        }
        hidden::check_macros(module, &[self.out.helpers.text(), &self.out.appendix].concat())
    }

    fn token(&self, at: u32) -> &'m Token {
        &self.module.lexed.tokens[at as usize]
    }

    fn span(&self, id: NodeId) -> Span {
        let node = &self.module.tree[id];
        Span { start: self.token(node.start).span.start, end: self.token(node.end - 1).span.end }
    }

    /// Whether the operand of a vector's `%` may be a scalar or a vector. A constructor takes both.
    fn needs_constructor(&self, found: &Found, operand: NodeId) -> bool {
        let is_target =
            self.module.tree[found.node].syntax == Syntax::Assignment && operand != found.node - 1;
        found.site.operation.result.ty.is_vector()
            && self.module.fact(operand).ty.numeric().1 == Shape::Unknown
            && !is_target
    }

    /// No local name can hide an alias.
    fn alias(&self, ty: SourceType) -> String {
        format!("{}{}", self.prefix, &WGSL.tag(ty)[1..])
    }

    fn declare_alias(&mut self, ty: SourceType) {
        if !self.aliased.contains(&ty) {
            self.aliased.push(ty);
            let declaration =
                format!("\nalias {} = {};\n", self.alias(ty), self.out.helpers.type_name(ty));
            self.out.appendix += &declaration;
        }
    }

    fn construct_if_needed(&mut self, found: &Found, operand: NodeId) {
        if self.needs_constructor(found, operand) {
            let (span, alias) = (self.span(operand), self.alias(found.site.operation.result));
            self.out.edits.insert(span.start, &[&alias, "("]);
            self.out.edits.insert(span.end, &[")"]);
        }
    }

    /// `a % b` becomes `helper(a, b)`.
    fn operator(&mut self, found: &Found, helper: &str) {
        let (source, whole) = (self.module.lexed.source, self.span(found.node));
        let operands = self.module.tree.pair(found.node);
        let follows_word = source[..whole.start as usize].ends_with(scan::is_word_character);
        self.out.edits.insert(whole.start, &[if follows_word { " " } else { "" }, helper, "("]);
        operands.into_iter().for_each(|operand| self.construct_if_needed(found, operand));
        let mut operator = found.site.span;
        if &source[self.span(operands[0]).end as usize..operator.start as usize] == " " {
            operator.start -= 1;
        }
        self.out.edits.replace(operator, &[","]);
        self.out.edits.insert(whole.end, &[")"]);
    }

    /// `a %= b` becomes `a = helper(a, b)`.
    fn assignment(&mut self, found: &Found, helper: &str) {
        let (tree, whole) = (self.module.tree, self.span(found.node));
        let [target, value] = tree.pair(found.node);
        let parts = parts_to_save(self.module, target);
        // In a block of its own, the parts go first and the rest of the target is moved after them.
        let moves = !parts.is_empty() && found.header_of.is_none();
        if moves {
            self.out.edits.insert(whole.start, &["{ "]);
        }
        let (mut copy, mut at) = (String::new(), tree[target].start);
        for part in parts {
            let is_index = tree[part].syntax == Syntax::Index;
            self.copy_tokens(
                at..if is_index { tree[part].pivot } else { tree[part].start },
                moves,
                &mut copy,
            );
            let name = format!("{}index{}", self.prefix, self.temporaries);
            self.temporaries += 1;
            match found.header_of {
                Some(statement) => self.save_in_header(part, &name, statement),
                None => self.save_in_block(part, &name),
            }
            copy.extend(if is_index { ["[", &name, "]"] } else { ["", &name, ""] });
            at = tree[part].end;
        }
        self.copy_tokens(at..tree[target].end, moves, &mut copy);
        let moved = if moves { [&copy, " "] } else { ["", ""] };
        self.out
            .edits
            .replace(found.site.span, &[moved[0], moved[1], "= ", helper, "(", &copy, ","]);
        self.construct_if_needed(found, value);
        self.out.edits.insert(whole.end, &[")"]);
        if moves {
            self.out.edits.insert(self.token(tree[found.node].end).span.end, &[" }"]);
        }
    }

    /// On one line, and without comments.
    fn copy_tokens(&mut self, tokens: core::ops::Range<u32>, removes: bool, copy: &mut String) {
        for at in tokens {
            let token = self.token(at);
            if !copy.is_empty() && self.token(at - 1).span.end < token.span.start {
                copy.push(' ');
            }
            match self.renamed.binary_search(&at) {
                Ok(_) => copy.extend([self.prefix, self.module.lexed.spelling(token.word)]),
                Err(_) => *copy += self.module.lexed.text(token),
            }
            if removes {
                self.out.edits.replace(token.span, &[]);
            }
        }
    }

    fn brackets(&self, index: NodeId) -> [Span; 2] {
        let node = &self.module.tree[index];
        [node.pivot, node.end - 1].map(|at| self.token(at).span)
    }

    fn save_in_block(&mut self, part: NodeId, name: &str) {
        let Span { start, end } = self.span(part);
        let [opener, closer] = match self.module.tree[part].syntax {
            Syntax::Index => self.brackets(part),
            _ => [Span { start, end: start }, Span { start: end, end }],
        };
        self.out.edits.replace(opener, &["let ", name, " = "]);
        self.out.edits.replace(closer, &[";"]);
    }

    /// In a variable around the loop. One at module scope would count as not uniform.
    fn save_in_header(&mut self, index: NodeId, name: &str, statement: NodeId) {
        let ([opener, closer], around) = (self.brackets(index), self.span(statement));
        self.out.edits.insert(around.start, &["{ var ", name, " = 0; "]);
        self.out.edits.insert(around.end, &[" }"]);
        self.out.edits.replace(opener, &["[", name, "_save(&", name, ", ", name, "_type("]);
        self.out.edits.replace(closer, &["))]"]);
        self.out.appendix += &format!(
            "\nalias {name}_type = i32;\n\
             fn {name}_save(p: ptr<function, i32>, x: i32) -> i32 {{ *p = x; return x; }}\n"
        );
    }
}
