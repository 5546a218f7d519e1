//! The types that carry the wide ones. Each has the size of what it stands for, and too small an
//! alignment. So a struct's member states its own, and a vector of three is padded in an array.

use super::value::{call, ir_type, part_type};
use super::{Emulator, Outcome};
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Outcome as Parts, Scalar, Shape, Type};
use crate::format::wgsl::spelling::WGSL;
use alloc::{format, string::String};

pub fn scalar_name(scalar: Scalar) -> &'static str {
    WGSL.scalar(super::value::element(scalar)).map_or("", |it| it.name)
}

/// Of a scalar, a vector or a matrix.
pub fn alignment(scalar: Scalar, shape: Shape) -> u32 {
    let lanes = match shape {
        Shape::Vector(lanes) | Shape::Matrix { rows: lanes, .. } => lanes,
        _ => 1,
    };
    u32::from(lanes).next_power_of_two() * scalar.width() / 8
}

impl Emulator<'_> {
    /// Adds a declaration unless there is one like it, and gives its name: the stem and a number.
    /// `rest` is what follows that name.
    pub(super) fn declare(&mut self, keyword: &str, stem: &str, rest: &str) -> Outcome<String> {
        let (prefix, appendix) = (self.prefix, &mut self.out.appendix);
        let number = self.declared.keys().size_hint().0;
        let name = self.declared.entry(rest.as_bytes(), || {
            let name = format!("{prefix}{stem}{number}");
            appendix.extend(["\n", keyword, " ", &name, rest, "\n"]);
            name
        });
        let name = name.clone();
        self.check_size().map(|()| name)
    }

    /// For any type that a `Value` may have. It is spelt out, since to naga an array of an alias is
    /// not an array of what that stands for.
    pub(super) fn type_name(&mut self, ty: Type) -> Outcome<String> {
        match (ty.numeric(), ir_type(ty)) {
            _ if let Type::Outcome(parts, ..) = ty => {
                let name = if parts == Parts::Frexp { "exp" } else { "whole" };
                let fraction = self.type_name(part_type(ty, 0))?;
                let rest = self.type_name(part_type(ty, 1))?;
                let members = format!(" {{ fract: {fraction}, {name}: {rest} }}");
                self.declare("struct", "parts", &members)
            }
            (_, Some(ty)) => Ok(self.out.helpers.type_name(ty)),
            ((scalar, Shape::Matrix { columns, .. }), _) if self.lacking.has(scalar) => {
                Ok(format!("array<{}, {columns}>", self.element_name(part_type(ty, 0))?))
            }
            ((scalar, Shape::Matrix { columns, rows }), _) => {
                Ok(format!("mat{columns}x{rows}<{}>", scalar_name(scalar)))
            }
            _ => self.misfit(),
        }
    }

    /// Of an array of numbers, once it is made of this scalar.
    pub(super) fn array_name(&mut self, ty: Type, scalar: Scalar) -> Outcome<String> {
        let Type::Array(inner) = ty else {
            return self.element_name(Type::Numeric(scalar, ty.numeric().1));
        };
        let element = self.array_name(self.module.types.inside(inner), scalar)?;
        Ok(format!("array<{element}, {}>", self.module.types.count(inner).unwrap_or(0)))
    }

    /// As an element of an array, or as a column.
    pub(super) fn element_name(&mut self, ty: Type) -> Outcome<String> {
        let name = self.type_name(ty)?;
        self.pad(ty, name)
    }

    /// `name` is that of a type that stands for `ty`.
    pub(super) fn pad(&mut self, ty: Type, name: String) -> Outcome<String> {
        match self.lacking.lanes(ty) {
            Some(3) => {
                self.declare("struct", "padded", &format!(" {{ @align(32) lanes: {name} }}"))
            }
            _ => Ok(name),
        }
    }

    /// Makes an element of a value.
    pub(super) fn padded(&mut self, ty: Type, code: String) -> Outcome<String> {
        match self.lacking.lanes(ty) {
            Some(3) => Ok(call(&self.element_name(ty)?, &[code])),
            _ => Ok(code),
        }
    }

    /// What follows an element of this type, to give its value.
    pub(super) fn unpadding(&self, ty: Type) -> &'static str {
        if self.lacking.lanes(ty) == Some(3) { ".lanes" } else { "" }
    }

    pub(super) fn rewrite_type(&mut self, id: NodeId) -> Outcome {
        let (module, tree, ty) = (self.module, self.module.tree, self.ty(id));
        let parent = self.parent(id);
        let is_element =
            tree[parent].syntax == Syntax::Name && matches!(self.ty(parent), Type::Array(_));
        let is_alias_of_lanes =
            |it: NodeId| tree[it].syntax == Syntax::Alias && ty.numeric().1 != Shape::Scalar;
        let is_spelt_out =
            self.is_wide(id) && module.declaration_of(id).is_none_or(is_alias_of_lanes);
        let name = match tree[id].syntax {
            Syntax::Field => {
                self.added_alignment(id).inspect(|it| self.patches.surround(id, it, ""));
                return Ok(());
            }
            Syntax::Name if is_spelt_out && is_element => self.element_name(ty)?,
            Syntax::Name if is_spelt_out => self.type_name(ty)?,
            _ => return Ok(()),
        };
        self.patches.replace_node(id, &name);
        Ok(())
    }

    pub(super) fn attribute(&self, field: NodeId, name: &str) -> Option<NodeId> {
        let (module, tree) = (self.module, self.module.tree);
        tree.children_backward(field).find(|&it| {
            tree[it].syntax == Syntax::Attribute
                && tree[it].first < it
                && module.lexed.text(module.pivot(it)) == name
        })
    }

    /// What a member that states no alignment must now begin with.
    pub(super) fn added_alignment(&self, field: NodeId) -> Option<String> {
        let mut ty = self.ty(field);
        while let Type::Array(inner) = ty {
            ty = self.module.types.inside(inner);
        }
        let (scalar, shape) = ty.numeric();
        let is_needed = self.lacking.has(scalar)
            && shape != Shape::Scalar
            && self.attribute(field, "align").is_none();
        is_needed.then(|| format!("@align({}) ", alignment(scalar, shape)))
    }
}
