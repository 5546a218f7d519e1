//! In a uniform an array's elements are 16 bytes apart, so no array can carry a vector there.
//!
//! Its type gets a twin, with the same members and elements, in which a vector is a struct. A call
//! turns each value that is loaded into the type that the rest of the shader has.

use super::types::alignment;
use super::value::{call, part_count, part_type};
use super::{Emulator, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Shape, Space, Type};
use crate::format::wgsl::walk::MAX_TYPE_DEPTH;
use alloc::{format, string::String, vec::Vec};

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// A place of up to so many tokens may be named three times.
const MAX_REPEATED_TOKENS: usize = 24;

/// The names for one type that holds wide vectors.
#[derive(Clone)]
pub struct Twin {
    /// In a uniform.
    name: String,
    /// Anywhere else.
    usual: String,
    /// The function from the one to the other.
    load: String,
}

impl Emulator<'_> {
    fn has_twin(&mut self, ty: Type) -> bool {
        let has_lanes = |it: Type| self.lacking.is_wide(it) && it.numeric().1 != Shape::Scalar;
        self.with_vectors.include(self.module, ty, &has_lanes)
    }

    pub(super) fn rewrite_uniform(&mut self, id: NodeId) -> Outcome {
        let (module, tree, fact) = (self.module, self.module.tree, self.module.fact(id));
        let is_pointer = matches!(fact.ty, Type::Pointer(Space::Uniform, _));
        let ty = self.object_type(id);
        if !is_pointer && fact.space != Some(Space::Uniform) || !self.has_twin(ty) {
            return Ok(());
        }
        let (syntax, parent) = (tree[id].syntax, self.parent(id));
        let is_type =
            syntax == Syntax::Var || is_pointer && syntax == Syntax::Name && tree[id].first < id;
        if is_type {
            let name = self.twin(ty, 0)?.name;
            self.patches.replace_node(id - 1, &name);
            return Ok(());
        }
        let is_vector = self.lacking.lanes(ty).is_some();
        let is_addressed =
            tree[parent].syntax == Syntax::Unary && module.pivot(parent).kind == Kind::And;
        let goes_on = is_addressed
            || tree[parent].syntax == Syntax::Parenthesized
            || self.is_object(id) && !is_vector;
        match syntax {
            _ if !syntax.is_expression() || self.is_loaded(id) && syntax != Syntax::Member => {}
            // A swizzle is of a vector that has been loaded.
            Syntax::Member if self.computes(id) => {}
            Syntax::Member if let Some(structure) = self.spread_in(id) => {
                self.load_spread(id, structure)?
            }
            _ if goes_on || is_pointer && !(is_vector && self.is_object(id)) => {}
            _ => {
                let load = self.twin(ty, 0)?.load;
                self.patches.pass_to(id, &load);
            }
        }
        Ok(())
    }

    /// Whether it is a swizzle or a spread member, in any number of brackets.
    fn is_loaded(&self, mut id: NodeId) -> bool {
        while self.module.tree[id].syntax == Syntax::Parenthesized {
            id -= 1;
        }
        self.module.tree[id].syntax == Syntax::Member
            && (self.computes(id) || self.spread_in(id).is_some())
    }

    /// What follows a struct in a uniform must begin 16 bytes on. So if the next member may begin
    /// right after a vector of three, each of its lanes is a member instead.
    fn is_spread(&self, field: NodeId, next: Option<&NodeId>) -> bool {
        let may_follow = |&next: &NodeId| match self.ty(next) {
            Type::Numeric(scalar, shape) => alignment(scalar, shape) <= 8,
            _ => false,
        };
        self.lacking.lanes(self.ty(field)) == Some(3) && next.is_some_and(may_follow)
    }

    /// The struct, if this takes a member of it that is spread.
    fn spread_in(&self, member: NodeId) -> Option<Type> {
        let (module, object) = (self.module, self.object_type(member - 1));
        let (Type::Struct(structure), Some(3)) = (object, self.lacking.lanes(self.ty(member)))
        else {
            return None;
        };
        let (fields, at) =
            (self.members.of(structure), self.members.position(module, structure, member)?);
        self.is_spread(fields[at], fields.get(at + 1)).then_some(object)
    }

    fn lane_name(&self, field: NodeId, lane: &str) -> String {
        [self.prefix, lane, "_", self.module.lexed.text(self.module.pivot(field))].concat()
    }

    /// `member` is a field or a use of one, and `object` is a place that may be named again.
    fn gather_spread(&mut self, object: &str, member: NodeId) -> Outcome<String> {
        let lanes =
            ["x", "y", "z"].map(|lane| [object, ".", &self.lane_name(member, lane)].concat());
        Ok(call(&self.type_name(self.ty(member))?, &lanes))
    }

    fn load_spread(&mut self, member: NodeId, structure: Type) -> Outcome {
        let (module, tree, object) = (self.module, self.module.tree, member - 1);
        let mut user = self.parent(member);
        while tree[user].syntax == Syntax::Parenthesized {
            user = self.parent(user);
        }
        if tree[user].syntax == Syntax::Unary && module.pivot(user).kind == Kind::And {
            return self.refuse("this member of a uniform has no pointer; point to its struct");
        }
        let is_cheap = tree[object].tokens().len() <= MAX_REPEATED_TOKENS
            && (tree[object].first..object).all(|it| tree[it].syntax != Syntax::Call);
        if is_cheap {
            let vector = self.gather_spread(&self.patches.text(object), member)?;
            self.patches.replace_node(member, &vector);
            return Ok(());
        }
        let (twin, vector) = (self.twin(structure, 0)?.name, self.type_name(self.ty(member))?);
        let body = self.gather_spread("a", member)?;
        let load = self.declare(
            "fn",
            "load",
            &format!("(a: {twin}) -> {vector} {{\n  return {body};\n}}"),
        )?;
        let opener = if matches!(self.ty(object), Type::Pointer(..)) { "(*" } else { "(" };
        self.patches.replace_all(tree[object].end..tree[member].end, ")");
        self.patches.surround(object, &[&load, opener].concat(), "");
        Ok(())
    }

    fn twin(&mut self, ty: Type, depth: u32) -> Outcome<Twin> {
        if let Some(known) = self.twins.get(ty.code()) {
            return Ok(known.clone());
        }
        let types = &self.module.types;
        let (name, usual, body) = match ty {
            _ if depth == MAX_TYPE_DEPTH => return self.past_limit("types in each other"),
            Type::Struct(structure) => self.twin_of_struct(structure, depth)?,
            Type::Array(inner) => match types.count(inner) {
                Some(count) => self.twin_of_array(types.inside(inner), count, depth)?,
                None => {
                    return self
                        .refuse("the count of an array in this uniform is too hard to work out");
                }
            },
            Type::Numeric(_, Shape::Matrix { columns, .. }) => {
                self.twin_of_array(part_type(ty, 0), columns.into(), depth)?
            }
            _ => {
                let (lanes, scalar) = (&LANES[..part_count(ty)], self.type_name(part_type(ty, 0))?);
                let members = Vec::from_iter(lanes.iter().map(|lane| format!("{lane}: {scalar}")));
                let name =
                    self.declare("struct", "uniform", &format!(" {{ {} }}", members.join(", ")))?;
                let (usual, lanes) = (
                    self.type_name(ty)?,
                    Vec::from_iter(lanes.iter().map(|lane| format!("a.{lane}"))),
                );
                let body = format!("return {};", call(&usual, &lanes));
                (name, usual, body)
            }
        };
        let load =
            self.declare("fn", "load", &format!("(a: {name}) -> {usual} {{\n  {body}\n}}"))?;
        Ok(self.twins.entry(ty.code(), || Twin { name, usual, load }).clone())
    }

    /// Its two names, and the body of its load. A short array needs no loop.
    fn twin_of_array(
        &mut self,
        element: Type,
        count: u32,
        depth: u32,
    ) -> Outcome<(String, String, String)> {
        let Twin { name, usual, load } = self.twin(element, depth + 1)?;
        let (name, usual, inside) =
            (self.pad(element, name)?, self.pad(element, usual)?, self.unpadding(element));
        let (name, usual) = (format!("array<{name}, {count}>"), format!("array<{usual}, {count}>"));
        let body = if count <= 4 {
            let mut elements = Vec::new();
            for index in 0..count {
                elements.push(self.padded(element, format!("{load}(a[{index}]{inside})"))?);
            }
            format!("return {};", call(&usual, &elements))
        } else {
            let copy = format!("b[i]{inside} = {load}(a[i]{inside});");
            format!(
                "var b: {usual};\n  for (var i = 0; i < {count}; i++) {{ {copy} }}\n  return b;"
            )
        };
        Ok((name, usual, body))
    }

    fn twin_of_struct(
        &mut self,
        structure: NodeId,
        depth: u32,
    ) -> Outcome<(String, String, String)> {
        let (module, tree) = (self.module, self.module.tree);
        let fields = self.members.of(structure).to_vec();
        let (mut members, mut values) = (String::new(), Vec::new());
        for (at, &field) in fields.iter().enumerate() {
            let (ty, name) = (self.ty(field), module.lexed.text(module.pivot(field)));
            let argument = |name| self.attribute(field, name).map(|it| self.patches.text(it - 1));
            let stated = argument("align").map(|it| format!("@align({it}) "));
            let (align, size) =
                (stated.or(self.added_alignment(field)).unwrap_or_default(), argument("size"));
            if self.is_spread(field, fields.get(at + 1)) {
                let size = size.map(|it| format!("@size(({it}) - 16) ")).unwrap_or_default();
                let scalar = self.type_name(part_type(ty, 0))?;
                for (attribute, lane) in [&align[..], "", &size].into_iter().zip(LANES) {
                    members +=
                        &format!("  {attribute}{}: {scalar},\n", self.lane_name(field, lane));
                }
                values.push(self.gather_spread("a", field)?);
                continue;
            }
            let twin = if self.has_twin(ty) { Some(self.twin(ty, depth + 1)?) } else { None };
            let (ty, load) =
                twin.map_or((self.patches.text(field - 1), String::new()), |it| (it.name, it.load));
            let size = size.map(|it| format!("@size({it}) ")).unwrap_or_default();
            members += &format!("  {align}{size}{name}: {ty},\n");
            values.push(format!("{load}(a.{name})"));
        }
        let name = self.declare("struct", "uniform", &format!(" {{\n{members}}}"))?;
        // A parameter may hide the struct's own name.
        let usual = self.patches.text_of(tree[structure].pivot..tree[structure].pivot + 1);
        let usual = self.declare("alias", "struct", &format!(" = {usual};"))?;
        let body = format!("return {};", call(&usual, &values));
        Ok((name, usual, body))
    }
}
