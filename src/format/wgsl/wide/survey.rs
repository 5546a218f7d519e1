//! Whether a source uses a 64-bit type, and what of that cannot be emulated.

use super::types::scalar_name;
use super::{EXTENSIONS, Emulator, Lacking, Outcome};
use crate::collections::Span;
use crate::error::excerpt;
use crate::format::wgsl::lex::{Kind, Token};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Module, Scalar, Type};
use crate::format::wgsl::walk::{built_in_name, declared_callee};
use crate::format::wgsl::{enable, hidden};
use crate::ir::Kinds;
use alloc::{format, string::String};

const NAMES: [&str; 4] = ["f64", "i64", "u64", "r64uint"];

/// Where the source first uses doubles, and where 64-bit integers, if the device lacks them.
pub fn first_uses(module: &Module, lacking: Kinds) -> [Option<Span>; 2] {
    let (lexed, tree, mut first) = (module.lexed, module.tree, [None; 2]);
    let may_be_literal = |token: &Token| {
        token.kind == Kind::Number && matches!(lexed.text(token).as_bytes(), [.., b'l', _])
    };
    if !NAMES.iter().chain(&EXTENSIONS).any(|name| lexed.find(name).is_some())
        && !lexed.tokens.iter().any(may_be_literal)
    {
        return first;
    }
    let mut note = |scalar: Scalar, token: &Token| {
        if Lacking(lacking).has(scalar) {
            first[usize::from(scalar != Scalar::F64)].get_or_insert(token.span);
        }
    };
    for token in enable::tokens(lexed, &EXTENSIONS).map(|at| &lexed.tokens[at]) {
        note(if lexed.text(token).ends_with("f64") { Scalar::F64 } else { Scalar::I64 }, token);
    }
    for id in 0..tree.nodes.len() as NodeId {
        let (token, ty) = (module.pivot(id), module.fact(id).ty);
        match (tree[id].syntax, ty) {
            (Syntax::Name, Type::Texture { texel, .. }) => note(texel, token),
            (Syntax::Name, _) if module.declaration_of(id).is_some() => {}
            (Syntax::Name | Syntax::Literal, _) => note(ty.numeric().0, token),
            _ => {}
        }
    }
    for token in &lexed.unread {
        let name = match token.kind {
            Kind::Number => lexed.number(token).suffix,
            Kind::Word if NAMES.contains(&lexed.text(token)) => lexed.text(token),
            _ => continue,
        };
        match name {
            _ if token.kind == Kind::Word && hidden::hides(module, name) => {}
            "f64" | "lf" => note(Scalar::F64, token),
            "i64" | "u64" | "li" | "lu" => note(Scalar::I64, token),
            _ => {}
        }
    }
    first
}

impl Emulator<'_> {
    pub(super) fn check(&mut self, id: NodeId) -> Outcome {
        self.enter(id);
        let Some(objection) = self.objection(id) else { return Ok(()) };
        let name = match self.module.tree[id].syntax {
            Syntax::Name => self.patches.text(id),
            _ => self.module.lexed.text(self.module.pivot(id)).into(),
        };
        self.refuse(&format!("`{}` {objection}", excerpt(&name)))
    }

    fn objection(&self, id: NodeId) -> Option<String> {
        let (module, tree, lacking) = (self.module, self.module.tree, self.lacking);
        let (own, wanted) = (module.types.deepest_scalar(self.ty(id)), self.wanted[id as usize]);
        let is_of_stage = |it: NodeId| {
            tree[it].syntax == Syntax::Attribute
                && matches!(module.lexed.text(module.pivot(it)), "location" | "builtin")
        };
        let is_unknown = || !self.ty(id).is_known();
        let objection = match (tree[id].syntax, self.ty(id)) {
            (Syntax::Name, Type::Atomic(scalar, _)) if lacking.has(scalar) => {
                "is a 64-bit atomic, and two words cannot change at once"
            }
            (Syntax::Name, Type::Texture { texel, .. }) if lacking.has(texel) => {
                "has 64-bit texels"
            }
            (Syntax::Override, _) if lacking.has(own) => {
                "is an override, which holds 32 bits at most; put it in a uniform"
            }
            (Syntax::Parameter | Syntax::Field, _)
                if lacking.has(own) && tree.children_backward(id).any(is_of_stage) =>
            {
                "passes between stages; pass it as a vec2u, and bitcast that"
            }
            (Syntax::Signature, _)
                if self.is_wide(self.parent(id)) && tree.children_backward(id).any(is_of_stage) =>
            {
                "gives its result to another stage; give a vec2u, by a bitcast"
            }
            (syntax, _) if !syntax.is_expression() => return None,
            (Syntax::Name, _)
                if matches!(built_in_name(module, self.parent(id)), "bitcast" | "bufferView")
                    && tree[id].first < id =>
            {
                return None;
            }
            (Syntax::Member, _) if self.is_wide(id - 1) && !lacking.has_parts(self.ty(id - 1)) => {
                "is no member of a 64-bit scalar; if that type is another file's, `keep` it"
            }
            _ if is_unknown() && tree.children_backward(id).any(|it| self.is_wide(it)) => {
                "has no known meaning for these types"
            }
            _ if is_unknown() && lacking.has(wanted) => "has a type that this file does not settle",
            _ if lacking.has(own) && self.is_selector(id) => "is switched on, which takes 32 bits",
            _ if own == Scalar::AbstractFloat && self.needs_integer(id) => {
                "gives a float, where a 64-bit integer is needed"
            }
            _ if own.is_abstract() || wanted == own || wanted == Scalar::Unknown => return None,
            _ if self.is_index(id) && matches!(own, Scalar::I64 | Scalar::U64) => return None,
            _ if lacking.has(own) || lacking.has(wanted) => {
                let [own, wanted] = [own, wanted].map(scalar_name);
                return Some(format!("gives {own}, where {wanted} is needed"));
            }
            _ => return None,
        };
        Some(objection.into())
    }

    /// Only a conversion, such as `u64(1.5)`, makes one of a float.
    fn needs_integer(&self, id: NodeId) -> bool {
        let (module, wanted, parent) = (self.module, self.wanted[id as usize], self.parent(id));
        let is_converted = module.tree[parent].syntax == Syntax::Call
            && declared_callee(module, parent).is_none()
            && self.operands(parent) == [id]
            && self.is_wide(parent);
        self.lacking.has(wanted) && !wanted.is_float() && !is_converted
    }

    /// A `switch` has no node of its own.
    fn is_selector(&self, id: NodeId) -> bool {
        let Module { lexed, tree, .. } = self.module;
        tree[self.parent(id)].syntax == Syntax::Block
            && lexed.tokens[tree[id].start as usize - 1].kind == Kind::Switch
    }

    /// Or a count. Any integer will do there.
    pub(super) fn is_index(&self, id: NodeId) -> bool {
        let syntax = self.module.tree[self.parent(id)].syntax;
        matches!(syntax, Syntax::Index | Syntax::Name | Syntax::Attribute)
            && self.wanted[id as usize] == Scalar::U32
    }
}
