//! Where WGSL puts each part of a type in memory.

use super::conversions::widened_type;
use super::{Emulator, Outcome, children, children_of_kind, is_of_halves, past_limit};
use crate::collections::Dictionary;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Scalar, Shape, Type};
use crate::format::wgsl::walk::{Holders, MAX_TYPE_DEPTH};
use alloc::{string::String, vec::Vec};
use core::ops::Index;

/// Above what any device binds, and low enough that no sum of offsets overflows.
const MAX_BYTES: u32 = u32::MAX - 0xFFFF;

pub type LayoutId = usize;

/// In bytes.
#[derive(Clone, Copy)]
pub struct Extent {
    /// Unknown if it rests on a count that is.
    pub size: Option<u32>,
    pub align: u32,
}

pub struct Layout {
    pub form: Form,
    pub extent: Extent,
    /// Once its halves are floats.
    pub widened: Extent,
    /// Its name then, too.
    pub name: String,
    pub has_halves: bool,
    /// It has a half that is no part of a vector.
    pub has_lone_half: bool,
    /// How many arrays and structs it has in each other.
    levels: u32,
}

pub enum Form {
    Numeric(Shape),
    Array(LayoutId, Count),
    Struct(Vec<Member>),
}

pub enum Count {
    Known(u32),
    /// An expression for the compiler, such as an override's.
    Spelt(String),
    RunTime,
}

pub struct Member {
    pub field: NodeId,
    pub layout: LayoutId,
    pub offset: Option<u32>,
}

#[derive(Default)]
pub struct Layouts {
    list: Vec<Layout>,
    /// By the node of a struct or an alias.
    declared: Dictionary<LayoutId>,
    of_halves: Vec<(Shape, LayoutId)>,
    with_halves: Holders,
    depth: u32,
}

impl Index<LayoutId> for Layouts {
    type Output = Layout;

    fn index(&self, id: LayoutId) -> &Layout {
        &self.list[id]
    }
}

impl Extent {
    fn of_numbers(shape: Shape, width: u32) -> Extent {
        let (columns, rows) = match shape {
            Shape::Vector(lanes) => (None, lanes),
            Shape::Matrix { columns, rows } => (Some(columns), rows),
            _ => (None, 1),
        };
        let align = u32::from(rows).next_power_of_two() * width;
        let size = columns.map_or(u32::from(rows) * width, |columns| u32::from(columns) * align);
        Extent { size: Some(size), align }
    }

    pub fn stride(self) -> Option<u32> {
        self.size?.checked_next_multiple_of(self.align).filter(|&it| it <= MAX_BYTES)
    }

    fn repeated(self, count: &Count) -> Extent {
        let size = match *count {
            Count::Known(count) => self.stride().and_then(|stride| stride.checked_mul(count)),
            _ => None,
        };
        Extent { size: size.filter(|&it| it <= MAX_BYTES), ..self }
    }

    /// Adds a member to the struct so far, and gives its offset.
    fn append(&mut self, member: Extent) -> Option<u32> {
        let offset = self.size.and_then(|size| size.checked_next_multiple_of(member.align));
        self.size = offset.zip(member.size).and_then(|(offset, size)| offset.checked_add(size));
        self.align = self.align.max(member.align);
        offset
    }
}

impl Layouts {
    fn add(&mut self, layout: Layout) -> LayoutId {
        self.list.push(layout);
        self.list.len() - 1
    }

    /// Of a half, or of a vector or a matrix of them. Those of its parts are made with it.
    pub fn add_halves(&mut self, shape: Shape) -> LayoutId {
        if let Some(known) = self.of_halves.iter().find(|it| it.0 == shape) {
            return known.1;
        }
        match shape {
            Shape::Matrix { rows, .. } => _ = self.add_halves(Shape::Vector(rows)),
            Shape::Vector(_) => _ = self.add_halves(Shape::Scalar),
            _ => {}
        }
        let id = self.add(Layout {
            form: Form::Numeric(shape),
            extent: Extent::of_numbers(shape, 2),
            widened: Extent::of_numbers(shape, 4),
            name: widened_type(shape),
            has_halves: true,
            has_lone_half: shape == Shape::Scalar,
            levels: 0,
        });
        self.of_halves.push((shape, id));
        id
    }

    /// What an index gives, of an array, a matrix or a vector that has halves.
    pub fn element(&self, id: LayoutId) -> LayoutId {
        let shape = match self[id].form {
            Form::Array(element, _) => return element,
            Form::Numeric(Shape::Matrix { rows, .. }) => Shape::Vector(rows),
            _ => Shape::Scalar,
        };
        self.of_halves.iter().find(|it| it.0 == shape).map_or(id, |it| it.1)
    }
}

impl Emulator<'_> {
    /// Whether the type holds a half anywhere, or points to one that does.
    pub(super) fn has_halves(&mut self, ty: Type) -> bool {
        self.layouts.with_halves.include(self.module, ty, &|it| is_of_halves(self.module, it))
    }

    /// Of the node that names a type, or of one that declares something with that type.
    pub(super) fn layout_of(&mut self, id: NodeId) -> Outcome<LayoutId> {
        if let Some(&known) = self.layouts.declared.get(u64::from(id)) {
            return Ok(known);
        }
        let span = self.module.pivot(id).span;
        // From one struct to the next there is a member and a name, and perhaps an alias.
        if self.layouts.depth == 4 * MAX_TYPE_DEPTH {
            return Err(past_limit(span, "types in each other"));
        }
        self.layouts.depth += 1;
        let layout = self.lay_out(id)?;
        self.layouts.depth -= 1;
        if self.layouts[layout].levels > MAX_TYPE_DEPTH {
            return Err(past_limit(span, "types in each other"));
        }
        Ok(*self.layouts.declared.entry(u64::from(id), || layout))
    }

    fn lay_out(&mut self, id: NodeId) -> Outcome<LayoutId> {
        let (module, tree) = (self.module, self.module.tree);
        if tree[id].syntax == Syntax::Struct {
            return self.lay_out_struct(id);
        }
        let annotated = tree.child(id, Syntax::Annotation).map(|annotation| annotation - 1);
        if let Some(next) = annotated.or(module.declaration_of(id)) {
            return self.layout_of(next);
        }
        let (scalar, shape) = match (module.fact(id).ty, &children(tree, id)[..]) {
            (Type::Array(_), &[element, ref count @ ..]) => {
                return self.lay_out_array(id, element, count.first().copied());
            }
            (Type::Numeric(Scalar::F16, shape), _) => return Ok(self.layouts.add_halves(shape)),
            (Type::Numeric(scalar, shape) | Type::Atomic(scalar, shape), _) => (scalar, shape),
            _ => (Scalar::Unknown, Shape::Unknown),
        };
        let width = if matches!(scalar, Scalar::F64 | Scalar::I64 | Scalar::U64) { 8 } else { 4 };
        let mut extent = Extent::of_numbers(shape, width);
        extent.size = extent.size.filter(|_| scalar != Scalar::Unknown);
        Ok(self.layouts.add(Layout {
            form: Form::Numeric(shape),
            extent,
            widened: extent,
            name: self.patches.text(id),
            has_halves: false,
            has_lone_half: false,
            levels: 0,
        }))
    }

    fn whole_number(&mut self, id: NodeId) -> Option<u32> {
        self.evaluator.value(id).filter(|&it| it >= 1.0).map(|it| it as u32)
    }

    fn lay_out_array(
        &mut self,
        id: NodeId,
        element: NodeId,
        count: Option<NodeId>,
    ) -> Outcome<LayoutId> {
        let count = count.map_or(Count::RunTime, |count| match self.whole_number(count) {
            Some(count) => Count::Known(count),
            None => Count::Spelt(self.patches.text(count)),
        });
        let element = self.layout_of(element)?;
        let Layout { extent, widened, has_halves, has_lone_half, levels, .. } =
            self.layouts[element];
        Ok(self.layouts.add(Layout {
            extent: extent.repeated(&count),
            widened: widened.repeated(&count),
            form: Form::Array(element, count),
            name: self.patches.text(id),
            has_halves,
            has_lone_half,
            levels: levels + 1,
        }))
    }

    fn lay_out_struct(&mut self, id: NodeId) -> Outcome<LayoutId> {
        let (module, tree) = (self.module, self.module.tree);
        let [mut extent, mut widened] = [Extent { size: Some(0), align: 1 }; 2];
        let (mut members, mut has_halves, mut has_lone_half) = (Vec::new(), false, false);
        for field in children_of_kind(tree, id, Syntax::Field) {
            let layout = self.layout_of(field)?;
            let mut own = self.layouts[layout].extent;
            for attribute in children_of_kind(tree, field, Syntax::Attribute) {
                match module.lexed.text(module.pivot(attribute)) {
                    "size" => own.size = self.whole_number(attribute - 1),
                    "align" => match self.whole_number(attribute - 1) {
                        Some(align) => own.align = align,
                        None => extent.size = None,
                    },
                    _ => {}
                }
            }
            members.push(Member { field, layout, offset: extent.append(own) });
            widened.append(self.layouts[layout].widened);
            has_halves |= self.layouts[layout].has_halves;
            has_lone_half |= self.layouts[layout].has_lone_half;
        }
        (extent.size, widened.size) = (extent.stride(), widened.stride());
        let levels = members.iter().map(|it| self.layouts[it.layout].levels).max().unwrap_or(0) + 1;
        Ok(self.layouts.add(Layout {
            levels,
            form: Form::Struct(members),
            extent,
            widened: if has_halves { widened } else { extent },
            name: self.names.of_global(id),
            has_halves,
            has_lone_half,
        }))
    }
}
