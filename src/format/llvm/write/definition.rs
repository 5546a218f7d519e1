//! Writes a whole function that the input does not have: a shared one.

use super::{Printer, Subject, Writer};
use crate::error::Span;
use crate::format::llvm::source::{Local, Module, Source};
use crate::ir::{Function, Op};

/// Stands in for the input. One letter names the entry block, the result and each operand.
const NAMES: &str = "brxyzwstuv";

impl Writer<'_> {
    #[inline(never)]
    pub fn define(&mut self, function: &Function, module: &mut Module) {
        module.global(function.header.name).is_defined = true;
        let mut source = Source::default();
        source.locals.resize(function.value_count(), Local::default());
        // The parameters are the first values, and the label and what the rest is made for follow.
        let count = function.params.len();
        for (local, letter) in source.locals.iter_mut().zip((2..2 + count).chain(0..2)) {
            local.name = Span::new(letter, letter + 1);
        }
        let dialect = self.dialect.unwrap_or_default();
        let subject =
            Subject { input: NAMES, function, source: &source, dialect, accuracy: self.accuracy };
        self.names.assign(&subject);
        let Writer { definitions: out, names, needs, newline, .. } = self;
        let mut printer = Printer { subject, out, names, needs };

        printer.words(&[newline, newline, "define internal "]);
        printer.ty(function[function.returned()].ty);
        printer.words(&[" @", function.symbols.name(function.header.name), "("]);
        printer.typed_list(&function.params);
        let purity = if dialect.typed_pointers { "readnone" } else { "willreturn memory(none)" };
        printer.words(&[") nounwind ", purity]);
        // A caller and its callee must be compiled for one processor.
        for (key, value) in [("cpu", function.header.cpu), ("features", function.header.features)] {
            if let Some(value) = value {
                printer.words(&[" \"target-", key, "\"=\"", function.symbols.name(value), "\""]);
            }
        }
        printer.words(&[" {"]);
        for &value in function.order.iter().filter(|&&it| !super::min3::is_absorbed(function, it)) {
            if function[value].op == Op::Label {
                printer.words(&[newline]);
                printer.out.push(&printer.names.bytes(&subject, value)[1..]);
                printer.words(&[":"]);
            } else {
                printer.words(&[newline, "  "]);
                printer.instruction(value);
            }
        }
        printer.words(&[newline, "}"]);
    }
}

impl Printer<'_> {
    #[inline(never)]
    fn words(&mut self, words: &[&str]) {
        words.iter().for_each(|word| self.out.str(word));
    }
}
