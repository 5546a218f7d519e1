//! A type's twin has words where it has halves, and all else at the same offsets, by the same names.
//!
//! An array or a struct that fills whole words has a twin of its own. Any other struct is spread
//! out in its parent's twin. Halves that share a word are in one run of words.

use super::layout::{Count, Form, LayoutId, Layouts};
use super::names::Names;
use super::{Outcome, past_limit, refusal};
use crate::collections::{Dictionary, Span};
use crate::format::wgsl::parse::NodeId;
use crate::format::wgsl::resolve::{Module, Shape};
use alloc::{format, string::String, vec::Vec};

/// Tint allows as many members in a struct.
const MAX_PIECES: usize = 16383;

pub type TwinId = usize;

pub struct Twin {
    pub name: String,
    align: u32,
    pub parts: Parts,
}

pub enum Parts {
    Elements(TwinId),
    Pieces(Vec<Piece>),
}

/// A member of a twin.
pub struct Piece {
    /// In bytes.
    pub offset: u32,
    /// Empty where the piece is the whole twin.
    pub name: String,
    pub holds: Holds,
}

pub enum Holds {
    /// As itself, or as its twin if it has halves.
    Whole(LayoutId, Option<TwinId>),
    Run(Run),
}

pub struct Run {
    /// How many halves lie between its start and the end of its last.
    pub halves: Count,
    /// It has an array, so any of its words may be picked at run time.
    pub is_indexed: bool,
}

impl Run {
    pub fn is_one_word(&self) -> bool {
        !self.is_indexed && matches!(self.halves, Count::Known(..=2))
    }
}

/// Those of one variable.
pub struct Twins<'t, 'm> {
    module: &'m Module<'m>,
    layouts: &'t Layouts,
    names: &'t Names<'m>,
    variable: NodeId,
    /// A uniform's arrays and structs must be 16 bytes apart, so a matrix cannot become either.
    spreads_matrices: bool,
    pub is_atomic: bool,
    pub list: Vec<Twin>,
    by_layout: Dictionary<TwinId>,
    /// The declarations of their structs.
    pub text: String,
}

impl<'t, 'm> Twins<'t, 'm> {
    pub fn new(
        module: &'m Module<'m>,
        layouts: &'t Layouts,
        names: &'t Names<'m>,
        variable: NodeId,
        is_atomic: bool,
    ) -> Self {
        use crate::format::wgsl::resolve::Space::{Storage, Workgroup};
        let spreads_matrices = !matches!(module.fact(variable).space, Some(Storage | Workgroup));
        let (list, by_layout, text) = Default::default();
        Twins {
            module,
            layouts,
            names,
            variable,
            spreads_matrices,
            is_atomic,
            list,
            by_layout,
            text,
        }
    }

    fn span(&self) -> Span {
        self.module.pivot(self.variable).span
    }

    fn known(&self, bytes: Option<u32>) -> Outcome<u32> {
        bytes.ok_or_else(|| {
            refusal(self.span(), "a size in this variable's type is too hard to work out")
        })
    }

    /// Whether it is made of whole words, given that it begins at one.
    fn fills_words(&self, layout: LayoutId) -> bool {
        let fills = |bytes: Option<u32>| bytes.is_none_or(|bytes| bytes % 4 == 0);
        match self.layouts[layout].form {
            Form::Array(element, _) => fills(self.layouts[element].extent.stride()),
            Form::Struct(_) => fills(self.layouts[layout].extent.size),
            Form::Numeric(Shape::Matrix { .. }) => !self.spreads_matrices,
            Form::Numeric(_) => false,
        }
    }

    pub fn of(&mut self, layout: LayoutId) -> Outcome<TwinId> {
        if let Some(&known) = self.by_layout.get(layout as u64) {
            return Ok(known);
        }
        let twin = match &self.layouts[layout].form {
            Form::Array(_, count) if self.fills_words(layout) => self.of_array(layout, count)?,
            &Form::Numeric(Shape::Matrix { columns, .. }) if self.fills_words(layout) => {
                self.of_array(layout, &Count::Known(columns.into()))?
            }
            _ => self.of_pieces(layout)?,
        };
        self.list.push(twin);
        Ok(*self.by_layout.entry(layout as u64, || self.list.len() - 1))
    }

    fn of_array(&mut self, layout: LayoutId, count: &Count) -> Outcome<Twin> {
        let element = self.layouts.element(layout);
        self.known(self.layouts[element].extent.size)?;
        let element = self.of(element)?;
        let Twin { ref name, align, .. } = self.list[element];
        Ok(Twin { name: array_type(name, count), align, parts: Parts::Elements(element) })
    }

    fn of_pieces(&mut self, layout: LayoutId) -> Outcome<Twin> {
        let mut pieces = Vec::new();
        self.spread(layout, 0, true, &mut pieces)?;
        if let ([only], Form::Numeric(_) | Form::Array(..)) =
            (&mut pieces[..], &self.layouts[layout].form)
        {
            only.name.clear();
            let (name, align) = self.type_of(only);
            return Ok(Twin { name, align, parts: Parts::Pieces(pieces) });
        }
        let (prefix, variable) = (self.names.prefix, self.names.of_global(self.variable));
        let name = format!("{prefix}words{}_{variable}", self.list.len());
        let align = self.declare(&name, layout, &pieces)?;
        Ok(Twin { name, align, parts: Parts::Pieces(pieces) })
    }

    /// Adds the pieces for the parts of a type. Only the outermost struct's members keep their names.
    fn spread(
        &mut self,
        layout: LayoutId,
        offset: u32,
        is_outermost: bool,
        pieces: &mut Vec<Piece>,
    ) -> Outcome {
        let layouts = self.layouts;
        if pieces.len() > MAX_PIECES {
            return Err(past_limit(self.span(), "a struct's members"));
        }
        match &layouts[layout].form {
            Form::Struct(members) => {
                for member in members {
                    let (layout, offset) = (member.layout, offset + self.known(member.offset)?);
                    let twin = match layouts[layout].has_halves {
                        false => None,
                        true if offset % 4 == 0 && self.fills_words(layout) => {
                            Some(self.of(layout)?)
                        }
                        true => {
                            self.spread(layout, offset, false, pieces)?;
                            continue;
                        }
                    };
                    let name = match is_outermost {
                        true => self.module.lexed.text(self.module.pivot(member.field)).into(),
                        false => self.piece_name(offset),
                    };
                    pieces.push(Piece { offset, name, holds: Holds::Whole(layout, twin) });
                }
            }
            &Form::Numeric(Shape::Matrix { columns, .. }) => {
                let column = layouts.element(layout);
                for index in 0..u32::from(columns) {
                    self.spread(
                        column,
                        offset + index * layouts[column].extent.align,
                        false,
                        pieces,
                    )?;
                }
            }
            form => {
                let joins = |it: &&mut Piece| {
                    matches!(it.holds, Holds::Run(Run { halves: Count::Known(halves), .. })
                    if it.offset + 2 * halves == offset && halves % 2 == 1)
                };
                let earlier = pieces.pop_if(|last| joins(&last));
                let start = earlier.as_ref().map_or(offset / 4 * 4, |it| it.offset);
                let halves = match (form, layouts[layout].extent.size) {
                    (Form::Array(_, Count::RunTime), _) => Count::RunTime,
                    (&Form::Array(element, Count::Spelt(ref count)), _) if is_outermost => {
                        let each = self.known(layouts[element].extent.size)? / 2;
                        Count::Spelt(format!("u32({count}) * {each}"))
                    }
                    (_, size) => Count::Known((offset - start + self.known(size)?) / 2),
                };
                let is_indexed = matches!(form, Form::Array(..))
                    || earlier.is_some_and(|it| {
                        matches!(it.holds, Holds::Run(Run { is_indexed: true, .. }))
                    });
                let holds = Holds::Run(Run { halves, is_indexed });
                pieces.push(Piece { offset: start, name: self.piece_name(start), holds });
            }
        }
        Ok(())
    }

    fn piece_name(&self, offset: u32) -> String {
        self.names.fresh(&format!("at{offset}"))
    }

    /// Whether the run is one vector, which a driver loads and stores at once.
    pub fn is_vector(&self, run: &Run) -> bool {
        !run.is_indexed && !run.is_one_word() && !self.is_atomic
    }

    /// And its alignment.
    fn type_of(&self, piece: &Piece) -> (String, u32) {
        let word = if self.is_atomic { "atomic<u32>" } else { "u32" };
        match &piece.holds {
            &Holds::Whole(_, Some(twin)) => (self.list[twin].name.clone(), self.list[twin].align),
            &Holds::Whole(layout, None) => {
                (self.layouts[layout].name.clone(), self.layouts[layout].extent.align)
            }
            Holds::Run(run) if run.is_one_word() => (word.into(), 4),
            Holds::Run(run) if self.is_vector(run) => ("vec2u".into(), 8),
            Holds::Run(run) => {
                let words = match &run.halves {
                    Count::Known(halves) => Count::Known(halves.div_ceil(2)),
                    Count::Spelt(halves) => Count::Spelt(format!("({halves} + 1) / 2")),
                    Count::RunTime => Count::RunTime,
                };
                (array_type(word, &words), 4)
            }
        }
    }

    /// In bytes, unless it is an array that ends with its buffer.
    fn size_of(&self, piece: &Piece) -> Outcome<Option<u32>> {
        Ok(match piece.holds {
            Holds::Whole(layout, _)
                if matches!(self.layouts[layout].form, Form::Array(_, Count::RunTime)) =>
            {
                None
            }
            Holds::Whole(layout, _) => Some(self.known(self.layouts[layout].extent.size)?),
            Holds::Run(Run { halves: Count::Known(halves), .. }) => Some(4 * halves.div_ceil(2)),
            Holds::Run(_) => None,
        })
    }

    /// Gives the struct's alignment.
    fn declare(&mut self, name: &str, layout: LayoutId, pieces: &[Piece]) -> Outcome<u32> {
        let extent = self.layouts[layout].extent;
        let types: Vec<_> = pieces.iter().map(|piece| self.type_of(piece)).collect();
        let align = extent.align.max(4);
        // In a uniform, an array or a struct takes no `@align` under 16.
        let is_plain = |piece: &Piece| match piece.holds {
            Holds::Whole(layout, _) => matches!(self.layouts[layout].form, Form::Numeric(_)),
            Holds::Run(_) => true,
        };
        let aligned =
            pieces.iter().position(|it| it.offset % align == 0 && is_plain(it)).unwrap_or(0);
        let needs_align = types.iter().all(|ty| ty.1 < align);
        let mut text = format!("\nstruct {name} {{\n");
        for (index, piece) in pieces.iter().enumerate() {
            text += "  ";
            if needs_align && index == aligned {
                text += &format!("@align({align}) ");
            }
            if let Some(size) = self.size_of(piece)? {
                let end = match pieces.get(index + 1) {
                    Some(next) => next.offset,
                    None => self.known(extent.size)?.next_multiple_of(4),
                };
                if end > piece.offset + size {
                    text += &format!("@size({}) ", end - piece.offset);
                }
            }
            text.extend([&piece.name, ": ", &types[index].0, ",\n"]);
        }
        self.text.extend([&text, "}\n"]);
        Ok(align)
    }
}

fn array_type(element: &str, count: &Count) -> String {
    match count {
        Count::Known(count) => format!("array<{element}, {count}>"),
        Count::Spelt(count) => format!("array<{element}, {count}>"),
        Count::RunTime => format!("array<{element}>"),
    }
}
