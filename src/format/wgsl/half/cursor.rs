//! Follows a path through a type and its twin together, down to the words that hold a half.

use super::layout::{Count, Form, LayoutId, Layouts, Member};
use super::twin::{Holds, Parts, Piece, Run, TwinId, Twins};
use crate::format::wgsl::resolve::{Module, Shape};
use alloc::{format, string::String};

#[derive(Clone)]
pub struct Cursor {
    pub layout: LayoutId,
    /// The innermost place that has a name in the output.
    pub place: String,
    /// That place's type, unless it is what the source says with floats for halves.
    pub twin: Option<TwinId>,
    /// From there: so many bytes, and then a sum of halves that is known only at run time.
    pub offset: u32,
    pub further: String,
}

/// The words around a cursor.
pub struct Words<'t> {
    pub run: &'t Run,
    pub place: String,
    /// The cursor's offset in the run, in halves.
    pub half: u32,
}

impl Words<'_> {
    pub fn word(&self, index: &str) -> String {
        if self.run.is_one_word() { self.place.clone() } else { format!("{}[{index}]", self.place) }
    }
}

fn piece_at<'t>(twins: &'t Twins, cursor: &Cursor) -> Option<&'t Piece> {
    let Parts::Pieces(pieces) = &twins.list[cursor.twin?].parts else { return None };
    pieces[..pieces.partition_point(|piece| piece.offset <= cursor.offset)].last()
}

impl Cursor {
    pub fn at(layout: LayoutId, place: String, twin: Option<TwinId>) -> Cursor {
        Cursor { layout, place, twin, offset: 0, further: String::new() }
    }

    pub fn member(&self, member: &Member, module: &Module, twins: &Twins) -> Cursor {
        let inside =
            |name: &str, twin| Cursor::at(member.layout, [&self.place, ".", name].concat(), twin);
        let offset = self.offset + member.offset.unwrap_or(0);
        let next = Cursor { layout: member.layout, offset, ..self.clone() };
        match piece_at(twins, &next) {
            None => inside(module.lexed.text(module.pivot(member.field)), None),
            Some(Piece { name, holds: Holds::Whole(layout, twin), .. })
                if *layout == member.layout =>
            {
                inside(name, *twin)
            }
            Some(_) => next,
        }
    }

    /// Whether an index picks among places that have names.
    pub fn has_elements(&self, twins: &Twins) -> bool {
        self.twin.is_none_or(|twin| matches!(twins.list[twin].parts, Parts::Elements(_)))
    }

    /// `index` is of u32, or a literal.
    pub fn element(&self, index: &str, layouts: &Layouts, twins: &Twins) -> Cursor {
        let layout = layouts.element(self.layout);
        let named = |twin| Cursor::at(layout, format!("{}[{index}]", self.place), twin);
        match self.twin.map(|twin| &twins.list[twin].parts) {
            None => return named(None),
            Some(&Parts::Elements(element)) => return named(Some(element)),
            Some(Parts::Pieces(_)) => {}
        }
        let (mut next, stride) =
            (Cursor { layout, ..self.clone() }, layouts[layout].extent.stride().unwrap_or(0));
        if let Some(literal) = crate::collections::decimal(index.as_bytes()) {
            next.offset += literal as u32 * stride;
            return next;
        }
        // One that is out of bounds must not reach the run's other members, or its padding.
        let count = match layouts[self.layout].form {
            Form::Array(_, Count::Known(count))
                if self.shares_run(layouts, twins) || count % 2 == 1 && stride % 4 == 2 =>
            {
                Some(count)
            }
            Form::Numeric(Shape::Vector(lanes)) => Some(lanes.into()),
            _ => None,
        };
        next.further += if next.further.is_empty() { "" } else { " + " };
        next.further += &count.map_or(index.into(), |count| format!("min({index}, {})", count - 1));
        if stride != 2 {
            next.further += &format!(" * {}", stride / 2);
        }
        next
    }

    fn shares_run(&self, layouts: &Layouts, twins: &Twins) -> bool {
        let size = layouts[self.layout].extent.size;
        !matches!(self.words(twins), Some(Words { run: &Run { halves: Count::Known(halves), .. }, half: 0, .. })
            if Some(2 * halves) == size)
    }

    /// For a cursor at a half, a vector, or an array that has no twin of its own.
    pub fn words<'t>(&self, twins: &'t Twins) -> Option<Words<'t>> {
        let Piece { offset, name, holds: Holds::Run(run) } = piece_at(twins, self)? else {
            return None;
        };
        let place = [self.place.as_str(), if name.is_empty() { "" } else { "." }, name].concat();
        Some(Words { run, place, half: (self.offset - offset) / 2 })
    }
}
