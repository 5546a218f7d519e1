//! In a uniform an array's elements are 16 bytes apart, so no array can carry a vector there.
//! Its type gets a twin, with the same members and elements, in which a vector is a struct.

use super::types::alignment;
use super::value::{call, part_count, part_type};
use super::{Emulator, Lacking, Outcome};
use crate::format::wgsl::parse::NodeId;
use crate::format::wgsl::resolve::{Module, Shape, Space, Type};
use crate::format::wgsl::walk::{Holders, MAX_TYPE_DEPTH};
use alloc::{format, string::String, vec::Vec};

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// The names for one type that holds wide vectors.
#[derive(Clone)]
pub struct Twin {
    /// In a uniform.
    pub name: String,
    /// Anywhere else.
    usual: String,
    /// The function from the one to the other.
    pub load: String,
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
    pub(super) fn has_twin(&mut self, ty: Type) -> bool {
        self.with_vectors.include(self.module, ty, &|it| self.lacking.has_parts(it))
    }

    /// Whether its twin is a struct of its lanes or columns, which no index can reach.
    pub(super) fn is_loaded_whole(&self, ty: Type) -> bool {
        self.lacking.lanes(ty).is_some() || self.has_immediate_matrix && self.lacking.has_parts(ty)
    }

    /// What follows a struct in a uniform must begin 16 bytes on. So if the next member may begin
    /// right after a vector of three, each of its lanes is a member instead.
    pub(super) fn is_spread(&self, field: NodeId, next: Option<&NodeId>) -> bool {
        let may_follow = |&next: &NodeId| match self.ty(next) {
            Type::Numeric(scalar, shape) => alignment(scalar, shape) <= 8,
            _ => false,
        };
        self.lacking.lanes(self.ty(field)) == Some(3) && next.is_some_and(may_follow)
    }

    fn lane_name(&self, field: NodeId, lane: &str) -> String {
        [self.prefix, lane, "_", self.module.lexed.text(self.module.pivot(field))].concat()
    }

    /// `member` is a field or a use of one, and `object` is a place that may be named again.
    pub(super) fn gather_spread(&mut self, object: &str, member: NodeId) -> Outcome<String> {
        let lanes =
            ["x", "y", "z"].map(|lane| [object, ".", &self.lane_name(member, lane)].concat());
        Ok(call(&self.type_name(self.ty(member))?, &lanes))
    }

    pub(super) fn twin(&mut self, ty: Type, depth: u32) -> Outcome<Twin> {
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
