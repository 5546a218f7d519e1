//! Rounds constants and overrides, which cannot call a helper. What lowerkit can work out becomes a
//! literal. The rest goes through `quantizeToF16`, which the compiler evaluates.

use super::conversions::widened_type;
use super::evaluate::nearest_half;
use super::{Emulator, MAX_ADDED_BYTES, Outcome};
use super::{built_in_name, children, children_of_kind, declared_callee, is_of_halves};
use super::{parameters, past_limit, refusal};
use crate::error::{Code, Fault};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Shape, Stage, Type};
use alloc::{format, string::String, vec::Vec};

impl Emulator<'_> {
    pub(super) fn rewrite_literal(&mut self, id: NodeId) -> Outcome {
        let (lexed, token) = (self.module.lexed, self.module.pivot(id));
        let value = lexed.number(token).nearest().unwrap_or(f64::INFINITY);
        if nearest_half(value) == value && value.is_finite() {
            let digits = lexed.text(token).trim_end_matches('h');
            self.patches.replace_node(id, &[digits, "f"].concat());
            return Ok(());
        }
        self.replace_by_halves(id, [value; 4])
    }

    /// Of any constant expression.
    pub(super) fn rewrite_constant(&mut self, id: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        let is_arithmetic = |id: NodeId| {
            tree[id].syntax == Syntax::Binary
                && module.fact(id).stage == Stage::Const
                && is_of_halves(module, module.fact(id).ty)
        };
        let scalar = module.types.deepest_scalar(module.fact(id).ty);
        let needs_rounding = match scalar {
            Scalar::F16 if module.built_in(id).is_some() => {
                built_in_name(module, id) != "bitcast"
                    && matches!(module.fact(id).ty, Type::Numeric(..))
            }
            Scalar::F16 => is_arithmetic(id) && !is_arithmetic(self.parent(id)),
            _ => scalar.is_abstract() && self.is_inexact(id) && self.becomes_half(id),
        };
        if needs_rounding { self.round_constant(id) } else { Ok(()) }
    }

    /// Whether the place where an abstract value stands converts it to f16.
    fn becomes_half(&self, id: NodeId) -> bool {
        let (module, tree, parent) = (self.module, self.module.tree, self.parent(id));
        let is_half = |id: NodeId| is_of_halves(module, module.fact(id).ty);
        match tree[parent].syntax {
            Syntax::Binary | Syntax::Assignment => tree.pair(parent).into_iter().any(is_half),
            Syntax::Const | Syntax::Let | Syntax::Var | Syntax::Override => is_half(parent),
            Syntax::Return => is_half(tree.roots[tree.roots.partition_point(|&root| root < id)]),
            Syntax::Call => {
                let callee = declared_callee(module, parent);
                if callee.is_none() && module.built_in(parent).is_none() {
                    return is_half(parent);
                }
                let arguments = &children(tree, parent)[1..];
                let Ok(position) = arguments.binary_search(&id) else { return false };
                let receivers = match (callee, module.built_in(parent)) {
                    (Some(it), _) if tree[it].syntax == Syntax::Function => parameters(tree, it),
                    (Some(it), _) => children_of_kind(tree, it, Syntax::Field),
                    (_, built_in) => {
                        return built_in.is_some_and(|(built_in, _)| {
                            position < built_in.same_scalar.into()
                                && module.operating_type(built_in, arguments).0 == Scalar::F16
                        });
                    }
                };
                receivers.get(position).copied().is_some_and(is_half)
            }
            _ => false,
        }
    }

    pub(super) fn round_constant(&mut self, id: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        let is_abstract = module.types.deepest_scalar(module.fact(id).ty).is_abstract();
        if let Some(lanes) = self.evaluator.lanes(id) {
            return self.replace_by_halves(id, lanes);
        }
        let is_constructor = tree[id].syntax == Syntax::Call && module.built_in(id).is_none();
        let is_negation = tree[id].syntax == Syntax::Unary
            && module.pivot(id).kind == Kind::Minus
            && tree[id - 1].syntax != Syntax::Unary;
        if is_abstract
            && (is_constructor || is_negation || tree[id].syntax == Syntax::Parenthesized)
        {
            for &part in &children(tree, id)[usize::from(is_constructor)..] {
                if self.is_inexact(part) {
                    self.round_constant(part)?;
                }
            }
            return Ok(());
        }
        self.quantize(id)
    }

    /// By a literal that is as abstract as the node is.
    fn replace_by_halves(&mut self, id: NodeId, lanes: [f64; 4]) -> Outcome {
        let (module, halves) = (self.module, lanes.map(nearest_half));
        if !halves.iter().all(|half| half.is_finite()) {
            let message = "this is too large for f16".into();
            return Err(Fault::new(Code::InvalidIr, module.pivot(id).span, message));
        }
        let (scalar, shape) = module.fact(id).ty.numeric();
        let suffix = if scalar.is_abstract() { "" } else { "f" };
        let literals = halves.map(|half| format!("{half:?}{suffix}"));
        let is_splat = literals.iter().all(|it| *it == literals[0]);
        let follows_minus =
            module.lexed.tokens[module.tree[id].start as usize - 1].kind == Kind::Minus;
        let text = match shape {
            Shape::Vector(lanes) => {
                let count = if is_splat { 1 } else { lanes.into() };
                format!("vec{lanes}({})", literals[..count].join(", "))
            }
            _ if follows_minus && halves[0].is_sign_negative() => format!("({})", literals[0]),
            _ => literals[0].clone(),
        };
        self.patches.replace_node(id, &text);
        Ok(())
    }

    /// A compiler's `quantizeToF16` may truncate, so the bits are rounded to nearest first.
    pub(super) fn round_override(&mut self, name: NodeId) -> Outcome {
        const ROUNDED: &str = "quantizeToF16(bitcast<f32>(\
            (bitcast<u32>(#) + 0xfff + ((bitcast<u32>(#) >> 13) & 1)) & 0xffffe000))";
        self.repeat(name, ROUNDED)
    }

    /// Has the compiler round it.
    pub(super) fn quantize(&mut self, id: NodeId) -> Outcome {
        match self.module.fact(id).ty {
            Type::Numeric(_, Shape::Scalar | Shape::Vector(_)) => {
                self.patches.pass_to(id, "quantizeToF16");
                Ok(())
            }
            ty => match self.quantized_parts(ty, "(#)") {
                Some(template) => self.repeat(id, &template),
                None => {
                    Err(refusal(self.module.pivot(id).span, "this constant is too hard to round"))
                }
            },
        }
    }

    /// `quantizeToF16` takes no matrix and no array.
    fn quantized_parts(&self, ty: Type, value: &str) -> Option<String> {
        let types = &self.module.types;
        let (constructor, part, count) = match ty {
            Type::Numeric(scalar, shape @ Shape::Matrix { columns, rows }) => {
                (widened_type(shape), Type::vector(scalar, rows), columns.into())
            }
            Type::Array(inner) => ("array".into(), types.inside(inner), types.count(inner)?),
            Type::Numeric(..) => return Some(format!("quantizeToF16({value})")),
            _ => return None,
        };
        let (mut parts, mut length) = (Vec::new(), 0);
        for index in 0..count {
            let part = self.quantized_parts(part, &format!("{value}[{index}]"))?;
            length += part.len();
            parts.push((length < MAX_ADDED_BYTES).then_some(part)?);
        }
        Some(format!("{constructor}({})", parts.join(", ")))
    }

    /// Replaces a node that has no side effects by a template, with the node for each `#`.
    pub(super) fn repeat(&mut self, id: NodeId, template: &str) -> Outcome {
        let (text, pieces) = (self.patches.text(id), template.split('#').collect::<Vec<_>>());
        self.repeated_bytes =
            self.repeated_bytes.saturating_add(text.len().saturating_mul(pieces.len()));
        if self.repeated_bytes > MAX_ADDED_BYTES {
            return Err(past_limit(self.module.pivot(id).span, "added text"));
        }
        self.patches.replace_node(id, &pieces.join(&text));
        Ok(())
    }
}
