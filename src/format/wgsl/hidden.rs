//! WGSL cannot name a built-in that a module-scope declaration hides. The helpers do without most
//! of them. Where they cannot, that declaration is renamed.

use super::lex::{self, Kind, Word};
use super::parse::{NodeId, Syntax};
use super::resolve::Module;
use crate::collections::Span;
use crate::error::{Code, Fault, excerpt};
use alloc::{format, vec::Vec};

pub fn hides(module: &Module, name: &str) -> bool {
    module.lexed.find(name).is_some_and(|word| {
        module.scopes.is_foreign(word) || module.scopes.declarations(word).next().is_some()
    })
}

/// The declaration that the node is, or that it names, and its word.
pub fn declaration_named(module: &Module, id: NodeId) -> Option<(NodeId, Word)> {
    use Syntax::{Alias, Const, Function, Let, Name, Override, Parameter, Struct, Var};
    let declaration = match module.tree[id].syntax {
        Name => module.declaration_of(id),
        Alias | Const | Function | Let | Override | Parameter | Struct | Var => Some(id),
        _ => None,
    };
    declaration.zip(module.word(id))
}

/// The tokens that must take the prefix, in order, so that the `needed` names can be used.
pub fn tokens_to_rename<'n>(
    module: &Module,
    needed: impl Iterator<Item = &'n str>,
) -> Result<Vec<u32>, Fault<Span>> {
    let hidden =
        needed.filter(|name| hides(module, name)).filter_map(|name| module.lexed.find(name));
    let words: Vec<Word> = hidden.collect();
    words.iter().try_for_each(|&word| check_renamable(module, word))?;
    if words.is_empty() {
        return Ok(Vec::new());
    }
    // A local of that name is renamed with it, and so hides what it hid before.
    let names_it = |&id: &NodeId| {
        use Syntax::{Alias, Const, Function, Let, Name, Override, Parameter, Struct, Var};
        let syntax = module.tree[id].syntax;
        matches!(
            syntax,
            Name | Alias | Const | Function | Let | Override | Parameter | Struct | Var
        ) && module.word(id).is_some_and(|word| words.contains(&word))
    };
    let nodes = (0..module.tree.nodes.len() as NodeId).filter(names_it);
    let mut tokens: Vec<u64> = nodes.map(|id| module.tree[id].pivot.into()).collect();
    crate::collections::sort(&mut tokens);
    Ok(tokens.into_iter().map(|token| token as u32).collect())
}

pub fn check_renamable(module: &Module, word: Word) -> Result<(), Fault<Span>> {
    let lexed = module.lexed;
    let is_public = |declaration: NodeId| {
        let node = &module.tree[declaration];
        let is_stage = |pair: &[lex::Token]| {
            pair[0].kind == Kind::At
                && matches!(lexed.text(&pair[1]), "vertex" | "fragment" | "compute")
        };
        // The host knows these by their names.
        node.syntax == Syntax::Override
            || lexed.tokens[node.start as usize..node.pivot as usize].windows(2).any(is_stage)
    };
    let is_it = |token: &&lex::Token| token.kind == Kind::Word && token.word == word;
    let fixed = module
        .scopes
        .declarations(word)
        .find(|&it| is_public(it) || module.scopes.is_conditional(word))
        .map(|it| module.pivot(it));
    let unseen = lexed.unread.iter().find(is_it);
    let foreign = module
        .scopes
        .is_foreign(word)
        .then(|| lexed.tokens.iter().find(is_it).unwrap_or(&lexed.tokens[0]));
    match fixed.or(unseen).or(foreign) {
        Some(token) => Err(refusal(lexed.spelling(word), token.span, "a built-in")),
        None => Ok(()),
    }
}

/// A macro would also replace the helpers' own names.
pub fn check_macros(module: &Module, appendix: &str) -> Result<(), Fault<Span>> {
    if module.lexed.macros.is_empty() {
        return Ok(());
    }
    let added = lex::lex(appendix)?;
    match module.lexed.macros.iter().find(|name| added.find(module.lexed.text(name)).is_some()) {
        Some(name) => Err(refusal(module.lexed.text(name), name.span, "a name")),
        None => Ok(()),
    }
}

fn refusal(name: &str, span: Span, what: &str) -> Fault<Span> {
    let message = format!("'{}' hides {what} that the lowering needs; rename it", excerpt(name));
    Fault::new(Code::Unsupported, span, message)
}
