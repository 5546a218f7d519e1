//! In a uniform an array's elements are 16 bytes apart, so no array can carry a vector there.
//!
//! Its type gets a twin, with the same members and elements, in which a vector is a struct. A call
//! turns each value that is loaded into the type that the rest of the shader has.

use super::types::alignment;
use super::value::{call, part_count, part_type};
use super::{Emulator, Lacking, Outcome};
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Module, Shape, Space, Type};
use crate::format::wgsl::walk::{Holders, MAX_TYPE_DEPTH, children};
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

pub fn has_immediate_matrix(module: &Module, lacking: Lacking) -> bool {
    let (Module { lexed, tree, .. }, mut holders) = (module, Holders::default());
    let is_matrix = |it: Type| lacking.has_parts(it) && lacking.lanes(it).is_none();
    tree.roots.iter().any(|&root| {
        let head = &lexed.tokens[tree[root].start as usize..tree[root].pivot as usize];
        module.fact(root).space == Some(Space::Uniform)
            && head.iter().all(|token| lexed.text(token) != "uniform")
            && holders.include(module, module.fact(root).ty, &is_matrix)
    })
}

impl Emulator<'_> {
    fn has_twin(&mut self, ty: Type) -> bool {
        self.with_vectors.include(self.module, ty, &|it| self.lacking.has_parts(it))
    }

    /// Whether its twin is a struct of its lanes or columns, which no index can reach.
    fn is_loaded_whole(&self, ty: Type) -> bool {
        self.lacking.lanes(ty).is_some() || self.has_immediate_matrix && self.lacking.has_parts(ty)
    }

    /// Through any number of brackets.
    fn is_addressed(&self, id: NodeId) -> bool {
        let (module, mut user) = (self.module, self.parent(id));
        while module.tree[user].syntax == Syntax::Parenthesized {
            user = self.parent(user);
        }
        module.tree[user].syntax == Syntax::Unary && module.pivot(user).kind == Kind::And
    }

    pub(super) fn rewrite_uniform(&mut self, id: NodeId) -> Outcome {
        let (tree, fact) = (self.module.tree, self.module.fact(id));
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
        if is_pointer && syntax == Syntax::Call {
            // A view of a buffer. The type is the last node in its callee's template.
            let name = self.twin(ty, 0)?.name;
            self.patches.replace_node(children(tree, id)[0] - 1, &name);
        }
        let is_value = match self.is_object(id) {
            true => self.is_loaded_whole(ty),
            false => {
                !is_pointer
                    && tree[parent].syntax != Syntax::Parenthesized
                    && !self.is_addressed(id)
            }
        };
        match syntax {
            _ if !syntax.is_expression() => {}
            _ if self.is_loaded(id) && self.is_addressed(id) => {
                return self
                    .refuse("this part of a uniform has no pointer; point to what holds it");
            }
            Syntax::Member if let Some(structure) = self.spread_in(id) => {
                self.load_spread(id, structure)?
            }
            _ if self.is_loaded(id) || !is_value => {}
            _ => {
                let load = self.twin(ty, 0)?.load;
                self.patches.pass_to(id, &load);
            }
        }
        Ok(())
    }

    /// Whether it is a spread member, or part of what is loaded whole, in any number of brackets.
    fn is_loaded(&self, mut id: NodeId) -> bool {
        while self.module.tree[id].syntax == Syntax::Parenthesized {
            id -= 1;
        }
        match self.module.tree[id].syntax {
            Syntax::Member => self.computes(id) || self.spread_in(id).is_some(),
            Syntax::Index => self.is_loaded_whole(self.object_type(self.module.tree.pair(id)[0])),
            _ => false,
        }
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
        let (tree, object) = (self.module.tree, member - 1);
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
        let twin = match ty {
            _ if depth == MAX_TYPE_DEPTH => return self.past_limit("types in each other"),
            Type::Struct(structure) => self.twin_of_struct(structure, depth)?,
            Type::Array(inner) => {
                let computed = self.counts.get(ty.code()).copied().flatten();
                let Some(count) = types.count(inner).or(computed) else {
                    return self.refuse("write the count of this uniform's array as a number");
                };
                self.twin_of_array(types.inside(inner), count, depth)?
            }
            _ if self.is_loaded_whole(ty) => self.twin_of_parts(ty, depth)?,
            _ => self.twin_of_array(part_type(ty, 0), part_count(ty) as u32, depth)?,
        };
        Ok(self.twins.entry(ty.code(), || twin).clone())
    }

    fn with_load(&mut self, name: String, usual: String, body: &str) -> Outcome<Twin> {
        let load =
            self.declare("fn", "load", &format!("(a: {name}) -> {usual} {{\n  {body}\n}}"))?;
        Ok(Twin { name, usual, load })
    }

    /// Each lane or column is a member.
    fn twin_of_parts(&mut self, ty: Type, depth: u32) -> Outcome<Twin> {
        let part = part_type(ty, 0);
        let (align, name, load) = match part.numeric() {
            (_, Shape::Scalar) => (String::new(), self.type_name(part)?, String::new()),
            (scalar, shape) => {
                let Twin { name, load, .. } = self.twin(part, depth + 1)?;
                (format!("@align({}) ", alignment(scalar, shape)), name, load)
            }
        };
        let (mut members, mut values) = (Vec::new(), Vec::new());
        for lane in &LANES[..part_count(ty)] {
            members.push(format!("{align}{lane}: {name}"));
            values.push(self.padded(part, format!("{load}(a.{lane})"))?);
        }
        let name = self.declare("struct", "uniform", &format!(" {{ {} }}", members.join(", ")))?;
        let usual = self.type_name(ty)?;
        let body = format!("return {};", call(&usual, &values));
        self.with_load(name, usual, &body)
    }

    /// A short array needs no loop.
    fn twin_of_array(&mut self, element: Type, count: u32, depth: u32) -> Outcome<Twin> {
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
        self.with_load(name, usual, &body)
    }

    fn twin_of_struct(&mut self, structure: NodeId, depth: u32) -> Outcome<Twin> {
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
        self.with_load(name, usual, &body)
    }
}
