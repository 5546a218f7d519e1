//! Writes the functions that load and store a variable's halves, and gives the variable its twin.

mod load;
mod store;

use super::conversions::{Conversions, widened_type};
use super::cursor::{Cursor, Words};
use super::layout::{Count, Form, Layouts};
use super::names::Names;
use super::paths::{Accessor, Action, Paths, Step, pointer_type};
use super::twin::Twins;
use super::variables::Variable;
use super::{Emulator, MAX_ADDED_BYTES, Outcome, past_limit, refusal};
use crate::collections::Span;
use crate::format::KEEP;
use crate::format::wgsl::parse::Syntax;
use crate::format::wgsl::resolve::{Module, Shape};
use alloc::{format, string::String, string::ToString, vec::Vec};
use store::LowHalf;

struct Writer<'w, 'm> {
    module: &'m Module<'m>,
    layouts: &'w Layouts,
    paths: &'w Paths,
    names: &'w Names<'m>,
    conversions: &'w mut Conversions<'m>,
    variable: &'w Variable<'m>,
    twins: &'w Twins<'w, 'm>,
    root: Cursor,
    text: String,
    /// Some store has written part of a word that has another half.
    needs_atomics: bool,
    // Of the accessor that is under way.
    span: Span,
    is_uniform_load: bool,
    locals: u32,
    depth: usize,
    waiting: Option<LowHalf>,
}

impl Emulator<'_> {
    pub(super) fn declare_accessors(&mut self, variable: usize) -> Outcome {
        if !self.try_accessors(variable, false)? {
            self.try_accessors(variable, true)?;
        }
        Ok(())
    }

    /// Declares nothing if they turn out to need atomics that they were not given.
    fn try_accessors(&mut self, variable: usize, is_atomic: bool) -> Outcome<bool> {
        let Emulator { module, layouts, paths, names, conversions, .. } = self;
        let variable = &self.variables[variable];
        let mut twins = Twins::new(module, layouts, names, variable.declaration, is_atomic);
        let twin = (!variable.is_widened).then(|| twins.of(variable.layout)).transpose()?;
        let mut writer = Writer {
            module,
            layouts,
            paths,
            names,
            conversions,
            variable,
            twins: &twins,
            root: Cursor::at(variable.layout, variable.name.clone(), twin),
            text: String::new(),
            needs_atomics: false,
            span: module.pivot(variable.declaration).span,
            is_uniform_load: false,
            locals: 0,
            depth: 0,
            waiting: None,
        };
        variable.accessors.iter().try_for_each(|accessor| writer.accessor(accessor))?;
        if writer.needs_atomics && !is_atomic {
            return Ok(false);
        }
        self.appendix.extend([&twins.text[..], &writer.text]);
        if self.appendix.len() > MAX_ADDED_BYTES {
            return Err(past_limit(writer.span, "added text"));
        }
        if let Some((twin, annotation)) =
            twin.zip(module.tree.child(variable.declaration, Syntax::Annotation))
        {
            self.patches.replace_node(annotation, &twins.list[twin].name);
        }
        Ok(true)
    }
}

impl Writer<'_, '_> {
    fn line(&mut self, line: &str) {
        (0..self.depth).for_each(|_| self.text += "  ");
        self.text.extend([line, "\n"]);
    }

    /// Declares a local, and gives its name.
    fn bind(&mut self, value: &str) -> String {
        let name = self.local();
        self.line(&format!("let {name} = {value};"));
        name
    }

    fn local(&mut self) -> String {
        self.locals += 1;
        self.names.fresh(&format!("local{}", self.locals))
    }

    fn accessor(&mut self, accessor: &Accessor) -> Outcome {
        let Accessor { ref name, action, path, carried, span } = *accessor;
        let (count, ty) = (self.paths[path].indices, &self.layouts[self.paths[path].layout].name);
        let [pointer, value] = ["pointer", "value"].map(|name| self.names.fresh(name));
        let fetched = format!("{}fetched{path}", self.names.prefix);
        (self.span, self.locals, self.is_uniform_load) = (span, 0, action == Action::UniformLoad);

        let (mut parameters, mut indices) = (Vec::new(), Vec::new());
        if let Action::Update(..) = action {
            parameters.push(format!("{pointer}: {fetched}"));
            indices.extend((0..count).map(|index| format!("{pointer}.at[{index}]")));
        } else if let Some(carried) = carried {
            parameters.push(format!("{pointer}: {}", pointer_type(carried)));
            indices.extend((0..carried).map(|index| format!("{pointer}[{index}]")));
        }
        for index in indices.len()..count as usize {
            indices.push(self.names.fresh(&format!("i{index}")));
            parameters.push(format!("{}: u32", indices[index]));
        }
        let whole_pointer = format!("{}({})", pointer_type(count), indices.join(", "));
        let result = match action {
            Action::Load | Action::UniformLoad => ty.clone(),
            Action::Point => pointer_type(count),
            Action::Length => "u32".into(),
            Action::Fetch => fetched.clone(),
            Action::Store | Action::Update(..) => {
                let operand =
                    if let Action::Update(_, shape) = action { &widened_type(shape) } else { ty };
                parameters.push(format!("{value}: {operand}"));
                String::new()
            }
        };
        let is_fetch = |it: &&Accessor| it.action == Action::Fetch && it.path == path;
        if self.variable.accessors.iter().find(is_fetch).is_some_and(|first| first.name == *name) {
            self.text +=
                &format!("\nstruct {fetched} {{ at: {}, old: {ty} }}\n", pointer_type(count));
        }
        self.text.extend(["\n// ", KEEP, ": f16"]);
        let arrow = if result.is_empty() { "" } else { " -> " };
        self.text += &format!("\nfn {name}({}){arrow}{result} {{\n", parameters.join(", "));
        self.depth = 1;
        let steps = self.paths.steps(path);
        let result = match action {
            Action::Load | Action::UniformLoad => self.load_path(&steps, &indices)?,
            Action::Fetch => {
                format!("{fetched}({whole_pointer}, {})", self.load_path(&steps, &indices)?)
            }
            Action::Length => self.length(&steps, &indices),
            Action::Point => {
                // A pointer that is never followed still puts its variable in the pipeline's layout.
                self.line(&format!("_ = &{};", self.variable.name));
                whole_pointer
            }
            Action::Store => self.store_path(&steps, &indices, &value).map(|()| String::new())?,
            Action::Update(sign, _) => {
                let new = self.bind(&format!("{pointer}.old {sign} {value}"));
                self.store_path(&steps, &indices, &new).map(|()| String::new())?
            }
        };
        if !result.is_empty() {
            self.line(&format!("return {result};"));
        }
        self.text += "}\n";
        Ok(())
    }

    /// Follows the steps as far as a vector, or a matrix that has no twin. Gives those that are
    /// left, as they are written.
    fn follow(&self, steps: &[Step], indices: &[String]) -> (Cursor, Vec<String>) {
        let (mut cursor, mut indices, mut rest) = (self.root.clone(), indices.iter(), Vec::new());
        for &step in steps {
            let form = &self.layouts[cursor.layout].form;
            match (step, form) {
                (Step::Member(word), Form::Struct(members)) => {
                    for member in
                        members.iter().filter(|it| self.module.pivot(it.field).word == word)
                    {
                        cursor = cursor.member(member, self.module, self.twins);
                    }
                }
                (Step::Member(word), _) => {
                    rest.push([".", self.module.lexed.spelling(word)].concat())
                }
                (Step::Index, _) => {
                    let index = indices.next().map_or("", |index| index);
                    let is_column = matches!(form, Form::Numeric(Shape::Matrix { .. }));
                    if matches!(form, Form::Array(..))
                        || is_column && cursor.has_elements(self.twins)
                    {
                        cursor = cursor.element(index, self.layouts, self.twins);
                    } else {
                        rest.push(["[", index, "]"].concat());
                    }
                }
            }
        }
        (cursor, rest)
    }

    fn length(&self, steps: &[Step], indices: &[String]) -> String {
        let (cursor, _) = self.follow(steps, indices);
        let Some(Words { place, half, .. }) = cursor.words(self.twins) else {
            return format!("arrayLength(&{})", cursor.place);
        };
        let each = self.layouts[self.layouts.element(cursor.layout)].extent.size.unwrap_or(2) / 2;
        format!("(arrayLength(&{place}) * 2 - {half}) / {each}")
    }

    /// Writes a loop over an array, and gives its index. [`Writer::end_loop`] closes it.
    fn begin_loop(&mut self, count: &Count) -> Outcome<String> {
        let count = match count {
            Count::Known(count) => count.to_string(),
            Count::Spelt(count) => format!("u32({count})"),
            Count::RunTime => return Err(refusal(self.span, "an array with no size is no value")),
        };
        let index = self.local();
        self.line(&format!("for (var {index} = 0u; {index} < {count}; {index}++) {{"));
        self.depth += 1;
        Ok(index)
    }

    fn end_loop(&mut self) {
        self.depth -= 1;
        self.line("}");
    }

    /// The word that holds the half at the cursor, and whether that is its high one.
    fn locate_half(&mut self, cursor: &Cursor, words: &Words) -> (String, String) {
        let (half, further) = (words.half, &cursor.further);
        if further.is_empty() {
            return (words.word(&(half / 2).to_string()), (half % 2 == 1).to_string());
        }
        let half = match half {
            0 if !further.contains(' ') => further.clone(),
            0 => self.bind(further),
            _ => self.bind(&format!("{further} + {half}")),
        };
        (words.word(&format!("{half} >> 1")), format!("({half} & 1) != 0"))
    }

    fn check_size(&self, more: usize) -> Outcome {
        match self.text.len() + more > MAX_ADDED_BYTES {
            true => Err(past_limit(self.span, "added text")),
            false => Ok(()),
        }
    }
}
