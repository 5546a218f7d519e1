//! Whether a source uses f16, and whether all that the emulation must see is in it.

use super::{Outcome, built_in_name, first_unfinished, is_of_halves, refusal};
use crate::collections::Span;
use crate::format::wgsl::enable;
use crate::format::wgsl::lex::{Kind, Lexed, Token};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::predeclared::{self, Predeclared};
use crate::format::wgsl::resolve::{Module, Scalar, Type};

/// Whether WGSL gives this name to a half, or to a vector or a matrix of them.
pub fn names_halves(name: &str) -> bool {
    let may = name == "f16" || name.ends_with('h') && name.starts_with(['v', 'm']);
    may && matches!(predeclared::find(name), Some(Predeclared::Type(Type::Numeric(Scalar::F16, _))))
}

pub fn is_half_literal(lexed: &Lexed, token: &Token) -> bool {
    token.kind == Kind::Number && lexed.number(token).suffix == "h"
}

/// Where the source first uses f16. It is an error if it does, and is unfinished.
pub fn first_use(module: &Module) -> Outcome<Option<Span>> {
    let (lexed, tree) = (module.lexed, module.tree);
    let has_name = (0..lexed.words.len()).any(|word| names_halves(lexed.spelling(word as u32)));
    let may_end_literal = |token: &Token| {
        token.kind == Kind::Number && lexed.source.as_bytes()[token.span.end as usize - 1] == b'h'
    };
    if !has_name && !lexed.tokens.iter().any(may_end_literal) {
        return Ok(None);
    }
    let is_use = |token: &Token| {
        is_half_literal(lexed, token)
            || token.kind == Kind::Word && names_halves(lexed.spelling(token.word))
    };
    let is_read_use = |&id: &NodeId| {
        matches!(tree[id].syntax, Syntax::Name | Syntax::Literal)
            && module.declaration_of(id).is_none()
            && is_use(module.pivot(id))
    };
    let first = (enable::tokens(lexed, &["f16"]).next().map(|at| &lexed.tokens[at]))
        .or_else(|| (0..tree.nodes.len() as NodeId).find(is_read_use).map(|id| module.pivot(id)))
        .or_else(|| lexed.unread.iter().find(|token| is_use(token)));
    let Some(first) = first else { return Ok(None) };
    match first_unfinished(module) {
        Some(span) => {
            Err(refusal(span, "the shader is unfinished; lower it after its preprocessor"))
        }
        None => Ok(Some(first.span)),
    }
}

/// Refuses a name that may stand for halves in a way that is not known.
pub fn check_names(module: &Module, parents: &[NodeId]) -> Outcome {
    let (lexed, tree) = (module.lexed, module.tree);
    let has_halves = |id: NodeId| is_of_halves(module, module.fact(id).ty);
    for id in 0..tree.nodes.len() as NodeId {
        if tree[id].syntax != Syntax::Name
            || module.declaration_of(id).is_some()
            || module.fact(id).ty != Type::Unknown
        {
            continue;
        }
        let parent = parents[id as usize];
        let is_callee = tree[parent].syntax == Syntax::Call && tree[parent].start == tree[id].start;
        let takes_halves = tree.children_backward(id).any(has_halves);
        let reason = match tree[parent].syntax {
            _ if takes_halves && built_in_name(module, parent) != "bitcast" => {
                "this has no form without f16"
            }
            Syntax::Name | Syntax::Attribute | Syntax::Annotation => continue,
            _ if is_callee => continue,
            _ if predeclared::find(lexed.text(module.pivot(id))).is_some() => continue,
            _ => "the shader does not settle this name's type",
        };
        return Err(refusal(module.pivot(id).span, reason));
    }
    Ok(())
}
