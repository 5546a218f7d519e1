//! Writes LLVM IR text by copying the input, and spelling only what the passes made.

mod attachments;
mod body;
mod call;
mod definition;
mod instruction;
mod lines;
mod min3;
mod module;
mod names;

use super::Dialect;
use super::source::{Module, Source};
use super::trace::Written;
use crate::collections::Text;
use crate::error::{Code, Fault, Span};
use crate::format::MAX_OUTPUT_BYTES;
use crate::ir::{Flags, Function, Node, Symbols, Type};
use crate::options::Accuracy;
use alloc::vec::Vec;
use body::Splicer;
use call::Needs;
use names::{Names, Subject};

pub struct Writer<'a> {
    input: &'a str,
    accuracy: Accuracy,
    newline: &'static str,
    out: Text,
    /// The input up to here has been copied or dropped.
    cursor: usize,
    /// Where each changed function ends, in the input and in the output.
    shifts: Vec<(usize, usize)>,
    /// What the first changed function was written in, and so all the others.
    dialect: Option<Dialect>,
    names: Names,
    needs: Needs,
    /// The functions to add.
    definitions: Text,
    written: Option<&'a mut Written>,
}

/// Spells values and instructions of one function.
struct Printer<'a> {
    subject: Subject<'a>,
    out: &'a mut Text,
    names: &'a mut Names,
    needs: &'a mut Needs,
}

impl<'a> Writer<'a> {
    pub fn new(input: &'a str, accuracy: Accuracy, written: Option<&'a mut Written>) -> Self {
        Writer {
            input,
            accuracy,
            newline: lines::newline(input),
            out: Text::with_limit(output_limit(input.len())),
            cursor: 0,
            shifts: Vec::new(),
            dialect: None,
            names: Names::default(),
            needs: Needs::default(),
            definitions: Text::default(),
            written,
        }
    }

    /// Whether what has been written suits the dialect that the whole input turned out to be in.
    pub fn agrees_with(&self, mut actual: Dialect) -> bool {
        let Some(used) = self.dialect else { return true };
        if self.needs.attribute_groups.is_empty() {
            actual.next_attribute_group = used.next_attribute_group;
        }
        used == actual
    }

    #[inline(never)]
    pub fn write_function(
        &mut self,
        function: &Function,
        source: &Source,
        module: &mut Module,
        dialect: Dialect,
    ) -> Result<(), Fault<Span>> {
        if function.order.iter().eq(source.statements.iter().map(|statement| &statement.value)) {
            return Ok(());
        }
        let dialect = *self.dialect.get_or_insert(dialect);
        let subject =
            Subject { input: self.input, function, source, dialect, accuracy: self.accuracy };
        self.names.assign(&subject);
        if let Some(address) = module.numbered_block_address.filter(|_| self.names.renumbers()) {
            let message = "cannot renumber blocks while a blockaddress names one by number";
            return Err(Fault::new(Code::Unsupported, address, message.into()));
        }
        let printer =
            Printer { subject, out: &mut self.out, names: &mut self.names, needs: &mut self.needs };
        let written = self.written.as_deref_mut();
        Splicer { printer, module, written, cursor: self.cursor, newline: self.newline }.run()?;
        self.cursor = source.body.end as usize;
        self.shifts.push((self.cursor, self.out.len()));
        self.reserve_for_the_rest(self.cursor.max(module.end_of_functions as usize));
        Ok(())
    }

    /// Guesses that the other functions will grow as the first have. A buffer that doubled its way
    /// there would leave as much again behind it, and wasm never gives memory back.
    fn reserve_for_the_rest(&mut self, end_of_functions: usize) {
        const FAIR_SAMPLE: usize = 1 << 17;
        const MOST_GROWTH: u64 = 12;
        if self.out.len() >= FAIR_SAMPLE {
            let (read, rest) = (self.cursor as u64, (end_of_functions - self.cursor) as u64);
            let grown = (rest * self.out.len() as u64 / read).min(rest * MOST_GROWTH);
            self.out.expect(grown as usize + (self.input.len() - end_of_functions));
        }
    }
}

/// In whole MiB. It goes by the input, so that a small one cannot keep the engine busy for long.
fn output_limit(input_bytes: usize) -> usize {
    (128 + (input_bytes >> 14)).min(MAX_OUTPUT_BYTES >> 20) << 20
}

#[inline(always)]
fn push_type(out: &mut Text, symbols: &Symbols, ty: Type) {
    match ty {
        Type::F32 => out.lit(b"float"),
        _ => push_other_type(out, symbols, ty),
    }
}

#[inline(never)]
fn push_other_type(out: &mut Text, symbols: &Symbols, ty: Type) {
    match ty {
        Type::I32 => return out.lit(b"i32"),
        Type::I1 => return out.lit(b"i1"),
        _ => {}
    }
    if ty.is_tuple() {
        return out.str(&symbols.type_name(ty));
    }
    if !ty.is_vector() {
        return out.str(symbols.element_name(ty));
    }
    out.lit(b"<");
    out.number(ty.lanes() as u64);
    out.lit(b" x ");
    out.str(symbols.element_name(ty));
    out.lit(b">");
}

fn gep_keywords(node: Node) -> &'static str {
    match (node.imm, node.flags.contains(Flags::NUW)) {
        (0, _) => "getelementptr ",
        (_, false) => "getelementptr inbounds ",
        (_, true) => "getelementptr inbounds nuw ",
    }
}
