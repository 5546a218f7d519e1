//! Edits what is not in memory: directives, types, conversions and bitcasts.

use super::survey::{is_half_literal, names_halves};
use super::{Emulator, Outcome, built_in_name, children, is_of_halves, refusal};
use crate::format::KEEP;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Shape, Stage, Type};
use crate::ir::{self, Language, Op};
use crate::rules::Known;
use alloc::format;

impl Emulator<'_> {
    pub(super) fn rewrite_value(&mut self, id: NodeId) -> Outcome {
        let (module, node) = (self.module, &self.module.tree[id]);
        match node.syntax {
            Syntax::Literal if is_half_literal(module.lexed, module.pivot(id)) => {
                self.rewrite_literal(id)?
            }
            Syntax::Name => self.rewrite_name(id)?,
            Syntax::Call if built_in_name(module, id) == "bitcast" => self.rewrite_bitcast(id)?,
            Syntax::Call if module.built_in(id).is_some() => self.mark_if_spared(id),
            Syntax::Call => self.rewrite_conversion(id)?,
            Syntax::Struct => self.remove_layout_attributes(id)?,
            _ => {}
        }
        if node.syntax.is_expression() && module.fact(id).stage == Stage::Const {
            self.rewrite_constant(id)?;
        }
        Ok(())
    }

    fn rewrite_name(&mut self, id: NodeId) -> Outcome {
        let module = self.module;
        let (name, is_half) =
            (module.lexed.text(module.pivot(id)), is_of_halves(module, module.fact(id).ty));
        match module.declaration_of(id) {
            // The host may give it any float.
            Some(declaration) if is_half && module.tree[declaration].syntax == Syntax::Override => {
                self.round_override(id)?
            }
            None if is_half && names_halves(name) => {
                let widened = super::conversions::widened_type(module.fact(id).ty.numeric().1);
                self.patches.replace(module.tree[id].pivot, &widened);
            }
            _ => {}
        }
        Ok(())
    }

    /// A struct of halves is now only a value, and its members have outgrown their places.
    fn remove_layout_attributes(&mut self, structure: NodeId) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        if !self.has_halves(Type::Struct(structure)) {
            return Ok(());
        }
        for id in tree[structure].first..structure {
            if tree[id].syntax == Syntax::Attribute
                && matches!(module.lexed.text(module.pivot(id)), "size" | "align")
            {
                self.patches.replace_node(id, "");
            }
        }
        Ok(())
    }

    /// The guards spared it for its operands' ranges, which a second lowering may no longer see.
    fn mark_if_spared(&mut self, call: NodeId) {
        let (module, helpers) = (self.module, &self.conversions.helpers);
        let is_minded = |op: Op| Known::minds(op) && helpers.is_wanted(op, ir::Type::F32);
        let (fact, name) = (module.fact(call), built_in_name(module, call));
        if fact.stage == Stage::RunTime
            && !module.pivot(call).is_kept
            && Op::all_named(Language::Wgsl, name).any(is_minded)
        {
            self.patches.surround(call, &format!(" /* {KEEP} */ "), "");
        }
    }

    /// Only a constructor with one argument converts.
    fn rewrite_conversion(&mut self, call: NodeId) -> Outcome {
        let (module, fact) = (self.module, self.module.fact(call));
        let Type::Numeric(Scalar::F16, shape) = fact.ty else { return Ok(()) };
        let &[callee, argument] = &children(module.tree, call)[..] else { return Ok(()) };
        let from = module.fact(argument).ty.numeric().0;
        let is_function = module.fact(callee).stage != Stage::Const;
        if is_function || from == Scalar::F16 || from.is_abstract() || !self.is_inexact(argument) {
            return Ok(());
        }
        match fact.stage {
            Stage::Const => self.round_constant(call)?,
            Stage::Override => self.quantize(call)?,
            _ if self.is_encoded_at_once(call) => {}
            _ => self.patches.pass_to(call, &self.conversions.round(shape)?),
        }
        Ok(())
    }

    fn rewrite_bitcast(&mut self, call: NodeId) -> Outcome {
        let (module, fact) = (self.module, self.module.fact(call));
        let &[callee, argument] = &children(module.tree, call)[..] else { return Ok(()) };
        let (from, to) = (module.fact(argument).ty.numeric(), fact.ty.numeric());
        let is_run_time = fact.stage == Stage::RunTime;
        match (from, to) {
            ((Scalar::F16, shape), (Scalar::F16, _))
                if is_run_time && self.is_inexact(argument) =>
            {
                self.patches.pass_to(argument, &self.conversions.round(shape)?)
            }
            ((Scalar::F16, _), (Scalar::F16, _)) => {}
            ((Scalar::F16, Shape::Vector(lanes @ (2 | 4))), _) if fact.ty.is_known() => {
                match lanes {
                    _ if is_run_time => {
                        self.patches.pass_to(argument, &self.conversions.encode(lanes)?)
                    }
                    2 => self.patches.pass_to(argument, "pack2x16float"),
                    _ => self
                        .repeat(argument, "vec2u(pack2x16float((#).xy), pack2x16float((#).zw))")?,
                }
            }
            (_, (Scalar::F16, Shape::Vector(lanes @ (2 | 4)))) if from.0 != Scalar::Unknown => {
                let words = if lanes == 2 { "bitcast<u32>" } else { "bitcast<vec2u>" };
                self.patches.replace_node(callee, words);
                match lanes {
                    _ if is_run_time => {
                        self.patches.pass_to(call, &self.conversions.decode(lanes)?)
                    }
                    2 => self.patches.pass_to(call, "unpack2x16float"),
                    _ => self.repeat(call, "vec4f(unpack2x16float(#.x), unpack2x16float(#.y))")?,
                }
            }
            ((Scalar::F16, _), _) | (_, (Scalar::F16, _)) => {
                return Err(refusal(
                    module.pivot(call).span,
                    "this bitcast has no form without f16",
                ));
            }
            _ => {}
        }
        Ok(())
    }
}
