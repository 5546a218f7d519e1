//! The edits outside function bodies, which are known only once every body is written.

use super::{Writer, lines};
use crate::collections::order_by;
use crate::error::Span;
use crate::format::llvm::lexer::{Kind, Lexer, start_of_code};
use crate::format::llvm::source::{Edit, Module};
use crate::format::trace::Shifts;
use crate::ir::Symbols;
use alloc::{format, string::String, vec::Vec};

impl Writer<'_> {
    /// `None` if the output is the input.
    #[inline(never)]
    pub fn finish(
        mut self,
        module: &mut Module,
        symbols: &mut Symbols,
        triple: Option<&str>,
        mut edits: Vec<Edit>,
    ) -> Option<String> {
        if let Some(triple) = triple.filter(|&triple| Some(triple) != module.target.triple) {
            let start = start_of_code(self.input);
            edits.push(match module.triple {
                Some(span) => Edit { span, text: format!("\"{triple}\"") },
                None => Edit {
                    span: Span::new(start, start),
                    text: format!("target triple = \"{triple}\"{}", self.newline),
                },
            });
        }
        edits.extend(module.group_uses.iter().map(|&(_, span)| Edit { span, text: String::new() }));
        if edits.is_empty() && self.shifts.is_empty() {
            return None;
        }
        self.add_needs(module, symbols, &mut edits);
        self.drop_stale(module, &mut edits);
        self.out.str(&self.input[self.cursor..]);
        // What is added at one place stays in order.
        let edits: Vec<&Edit> = order_by(&edits, |it| it.span.start).map(|it| &edits[it]).collect();
        let (written, mut steps) = (self.written.take(), [Shifts::default(), Shifts::default()]);
        let code = self.apply(&edits, &mut steps[0]);
        let code =
            if symbols.reads_to_store { let_functions_read(&code, &mut steps[1]) } else { code };
        written.into_iter().for_each(|it| it.steps = core::mem::take(&mut steps));
        Some(code)
    }

    #[inline(never)]
    fn add_needs(&self, module: &mut Module, symbols: &mut Symbols, edits: &mut Vec<Edit>) {
        let (newline, mut at_start) = (self.newline, Vec::new());
        let mut add_after = |end: u32, text: String| {
            let at = lines::end_of_comment(self.input, end as usize);
            let text = if at.is_some() { text } else { text + newline };
            let at = at.unwrap_or(end as usize);
            edits.push(Edit { span: Span::new(at, at), text });
        };
        if self.definitions.len() > 0 {
            let definitions = String::from_utf8_lossy(self.definitions.as_bytes());
            add_after(module.end_of_functions, definitions.into());
        }
        for callee in &self.needs.callees {
            let global = module.global(symbols.intern(&callee.name));
            global.uses += 1;
            if !core::mem::replace(&mut global.is_defined, true) {
                let declaration = String::from_utf8_lossy(callee.declaration.as_bytes());
                add_after(
                    module.end_of_functions,
                    format!("{newline}{newline}declare {declaration}"),
                );
            }
        }
        let first_group = self.dialect.unwrap_or_default().next_attribute_group;
        for (id, contents) in (first_group..).zip(&self.needs.attribute_groups) {
            let gap =
                if module.end_of_attributes.is_none() && id == first_group { newline } else { "" };
            let end = module.end_of_attributes.unwrap_or(module.end_of_functions);
            add_after(end, format!("{gap}{newline}attributes #{id} = {{ {contents} }}"));
        }
        for &(name, ty) in self.needs.types.iter().filter(|it| !module.dxil_types.contains(&it.0)) {
            let definition = format!("%dx.types.{name} = type {}", symbols.type_name(ty));
            let start = start_of_code(self.input);
            match module.end_of_types {
                Some(end) => add_after(end, format!("{newline}{newline}{definition}")),
                None => at_start
                    .push(Edit { span: Span::new(start, start), text: definition + newline }),
            }
        }
        edits.append(&mut at_start);
    }

    #[inline(never)]
    fn drop_stale(&self, module: &Module, edits: &mut Vec<Edit>) {
        let unused = module.globals.iter().filter(|it| it.uses == 0 && it.first_use.is_some());
        let declarations =
            unused.filter_map(|it| Some(lines::declaration(self.input, it.declaration?)));
        // They describe use lists that have changed.
        let orders = module.use_list_orders.iter().map(|&span| lines::whole(self.input, span));
        // LLVM does not read past one.
        let mark =
            self.input.starts_with('\u{FEFF}').then_some(Span::new(0, '\u{FEFF}'.len_utf8()));
        edits.extend(
            declarations.chain(orders).chain(mark).map(|span| Edit { span, text: String::new() }),
        );
    }

    /// Edits the output where it lies, since it may be most of the memory in use.
    #[inline(never)]
    fn apply(self, edits: &[&Edit], made: &mut Shifts) -> String {
        let shifts = &self.shifts;
        let in_output = |position: u32| match shifts.partition_point(|it| it.0 <= position as usize)
        {
            0 => position as usize,
            after => shifts[after - 1].1 + (position as usize - shifts[after - 1].0),
        };
        let mut bytes = self.out.into_bytes();
        // First close the gaps, moving down; then open the new ones, moving up.
        let (mut read, mut kept, mut places) = (0, 0, Vec::new());
        for edit in edits {
            let start = in_output(edit.span.start).max(read);
            if kept != read {
                bytes.copy_within(read..start, kept);
            }
            kept += start - read;
            read = in_output(edit.span.end).max(start);
            places.push(kept);
            made.push(Span::new(start, read), edit.text.len());
        }
        bytes.drain(kept..read);
        let mut unmoved = bytes.len();
        let mut added: usize = edits.iter().map(|edit| edit.text.len()).sum();
        bytes.resize(unmoved + added, 0);
        for (edit, &place) in edits.iter().zip(&places).rev().filter(|it| !it.0.text.is_empty()) {
            bytes.copy_within(place..unmoved, place + added);
            added -= edit.text.len();
            bytes[place + added..][..edit.text.len()].copy_from_slice(edit.text.as_bytes());
            unmoved = place;
        }
        String::from_utf8(bytes).expect("every cut is at the edge of a token or a line")
    }
}

/// Takes back each promise to write memory and not read it: of a function, a call or a group.
#[inline(never)]
fn let_functions_read(code: &str, made: &mut Shifts) -> String {
    let (mut lexer, mut out, mut copied) = (Lexer::new(code), String::new(), 0);
    let (mut depth, mut before) = (0, ["", ""]);
    while lexer.token.kind != Kind::End {
        let range = lexer.token.span.range();
        let token = code.get(range.clone()).unwrap_or_default();
        depth += i32::from(token == "(") - i32::from(token == ")");
        let replacement = match (before, token) {
            (["memory", "("], "write") => Some("readwrite"),
            // In brackets it is a parameter's. A group cannot be left empty, and no shader unwinds.
            (_, "writeonly") if depth == 0 => Some("nounwind"),
            _ => None,
        };
        if let Some(replacement) = replacement {
            out.extend([&code[copied..range.start], replacement]);
            made.push(lexer.token.span, replacement.len());
            copied = range.end;
        }
        before = [before[1], token];
        lexer.advance();
    }
    out + &code[copied..]
}
