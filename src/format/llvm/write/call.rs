//! Spells calls, and collects the declarations and attribute groups that they need.

use super::{Printer, Text, push_type};
use crate::collections::Dictionary;
use crate::error::Span;
use crate::ir::{Flags, Function, Op, ROUNDING_MODES, Slot, Type, Value};
use crate::target::dxil::{self, Operation, Overload};
use alloc::{format, string::String, vec::Vec};

/// A function that new instructions call.
pub struct Callee {
    pub name: String,
    pub declaration: Text,
    /// How much of the declaration a call repeats.
    opening: usize,
}

/// What the module must gain.
#[derive(Default)]
pub struct Needs {
    pub callees: Vec<Callee>,
    /// Finds a callee by all that its name depends on.
    index: Dictionary<usize>,
    /// The last entry found there, which the next lane will want too.
    last: ((u64, u64), usize),
    /// The contents of each new group.
    pub attribute_groups: Vec<&'static str>,
    /// Each `%dx.types` struct that is used, and its fields.
    pub types: Vec<(&'static str, Type)>,
}

impl Printer<'_> {
    /// The id of a new attribute group.
    pub(super) fn attribute_group(&mut self, contents: &'static str) -> u64 {
        let groups = &mut self.needs.attribute_groups;
        let index = groups
            .iter()
            .position(|&known| core::ptr::eq(known, contents) || known == contents)
            .unwrap_or_else(|| {
                groups.push(contents);
                groups.len() - 1
            });
        self.subject.dialect.next_attribute_group + index as u64
    }

    fn pure_group(&mut self) -> u64 {
        let is_old = self.subject.dialect.typed_pointers;
        self.attribute_group(if is_old { "nounwind readnone" } else { "nounwind memory(none)" })
    }

    fn read_only_group(&mut self) -> u64 {
        let is_old = self.subject.dialect.typed_pointers;
        self.attribute_group(if is_old { "nounwind readonly" } else { "nounwind memory(read)" })
    }

    /// DXIL's own operations give named structs, where intrinsics give literal ones.
    pub(super) fn result_type_name(&mut self, value: Value) -> String {
        let function = self.subject.function;
        let node = function[value];
        if !node.ty.is_tuple() || !node.flags.contains(Flags::SELECTED) {
            return function.symbols.type_name(node.ty);
        }
        let named = (dxil::struct_name(node.op), node.ty);
        if !self.needs.types.contains(&named) {
            self.needs.types.push(named);
        }
        format!("%dx.types.{}", named.0)
    }

    #[inline(never)]
    pub(super) fn library_call(&mut self, call: Value) {
        self.out.lit(b"call ");
        self.callee(call);
        self.typed_list(&self.subject.function.operands(call)[1..]);
        self.out.lit(b")");
        if only_reads(self.subject.function, call) {
            let group = self.read_only_group();
            self.out.lit(b" #");
            self.out.number(group);
        }
    }

    #[inline(never)]
    pub(super) fn intrinsic(&mut self, call: Value) {
        let function = self.subject.function;
        let (node, operands) = (function[call], function.operands(call));
        if let Some(operation) = dxil_operation(function, call) {
            self.out.lit(b"call ");
            self.callee(call);
            self.out.lit(b"i32 ");
            self.out.number(operation.opcode.into());
            self.out.str(if operands.is_empty() { "" } else { ", " });
            self.typed_list(operands);
            self.out.lit(b") #");
            let group = self.pure_group();
            return self.out.number(group);
        }
        let source = self.subject.source;
        let site = source.statement(function.origin(call)).and_then(|statement| statement.call);
        let site = site.filter(|_| node.flags.contains(Flags::AS_WRITTEN));
        let Some((site, [first, rest @ ..])) = site.map(|it| (source.calls[it as usize], operands))
        else {
            self.out.lit(b"call");
            self.flags(call);
            self.out.lit(b" ");
            self.callee(call);
            self.typed_list(operands);
            if node.op == Op::FPTruncRound {
                let mode = ROUNDING_MODES[usize::from(node.imm)];
                self.out.str(&format!(", metadata !\"round.{mode}\""));
            }
            return self.out.lit(b")");
        };
        self.out.str(if site.is_tail { "tail call" } else { "call" });
        self.flags(call);
        self.spaced(site.result_attributes);
        self.out.lit(b" ");
        self.callee(call);
        self.ty(function[*first].ty);
        self.spaced(site.first_argument_attributes);
        self.out.lit(b" ");
        self.value(*first);
        self.out.str(if rest.is_empty() { "" } else { ", " });
        self.typed_list(rest);
        self.out.lit(b")");
        self.spaced(site.function_attributes);
    }

    fn spaced(&mut self, span: Span) {
        if !span.is_empty() {
            self.out.lit(b" ");
            self.out.str(&self.subject.input[span.range()]);
        }
    }

    /// Writes `float @name(`.
    fn callee(&mut self, call: Value) {
        let function = self.subject.function;
        let (node, operands) = (function[call], function.operands(call));
        let last = operands.last().map_or(node.ty, |&last| function[last].ty);
        let symbol = if node.op == Op::Call { function[operands[0]].payload() } else { 0 };
        let is_stated = node.op.signature().is_some_and(|it| it.result == Slot::Stated);
        let last = if is_stated { node.ty } else { last };
        let operation = node.op as u64 | u64::from((node.flags & Flags::SELECTED).bits());
        let key =
            (symbol << 32 | operation, function.operating_type(call).code() << 32 | last.code());
        if self.needs.last.0 != key {
            let count = self.needs.callees.len();
            self.needs.last = (key, *self.needs.index.entry(key, || count));
            if self.needs.last.1 == count {
                let callee = self.declare(call);
                self.needs.callees.push(callee);
            }
        }
        let Callee { declaration, opening, .. } = &self.needs.callees[self.needs.last.1];
        self.out.copy(declaration, 0, *opening);
    }

    #[cold]
    #[inline(never)]
    fn declare(&mut self, call: Value) -> Callee {
        let function = self.subject.function;
        let (node, mut parameters) = (function[call], function.operands(call));
        let operation = dxil_operation(function, call);
        let name = match (operation, function.callee(call)) {
            (Some(operation), _) => dxil_name(function, call, operation),
            (_, Some(name)) => {
                parameters = &parameters[1..];
                name.into()
            }
            _ => intrinsic_name(function, call),
        };
        let mut text = Text::default();
        text.str(&format!("{} @{name}(", self.result_type_name(call)));
        let opening = text.len();
        let types = parameters.iter().map(|&parameter| function[parameter].ty);
        for (index, ty) in operation.map(|_| Type::I32).into_iter().chain(types).enumerate() {
            text.str(if index == 0 { "" } else { ", " });
            push_type(&mut text, &function.symbols, ty);
        }
        text.str(if node.op == Op::FPTruncRound { ", metadata)" } else { ")" });
        if node.flags.contains(Flags::SELECTED) {
            let group = match operation {
                Some(_) => self.pure_group(),
                None if only_reads(function, call) => self.read_only_group(),
                None => self.attribute_group("nounwind"),
            };
            text.str(&format!(" #{group}"));
        }
        Callee { name, declaration: text, opening }
    }
}

fn only_reads(function: &Function, call: Value) -> bool {
    function[call].flags.contains(Flags::SELECTED) && function[call].imm == dxil::wave::ONLY_READS
}

fn dxil_operation(function: &Function, call: Value) -> Option<&'static Operation> {
    Operation::of(function[call].op).filter(|_| function[call].flags.contains(Flags::SELECTED))
}

fn dxil_name(function: &Function, call: Value, operation: &Operation) -> String {
    let suffix = match operation.overload() {
        Overload::Operand => function.symbols.mangle(function.operating_type(call)),
        Overload::Result => function.symbols.mangle(function[call].ty),
        Overload::None => String::new(),
    };
    format!("dx.op.{}{suffix}", operation.class)
}

fn intrinsic_name(function: &Function, call: Value) -> String {
    let (op, t) = (function[call].op, function.operating_type(call));
    let mut name = String::from(op.llvm_name());
    let has_one_type =
        Operation::of(op).is_some_and(|it| it.needs_threads() || it.first_shader_model() > (6, 0));
    if op.signature().is_some_and(|signature| signature.result == Slot::Stated) {
        name += &function.symbols.mangle(function[call].ty);
    }
    if !has_one_type {
        name += &function.symbols.mangle(if op == Op::SplitDouble { t.of(Type::I32) } else { t });
    }
    if op.signature().is_some_and(|signature| signature.operands.last() == Some(&Slot::Count)) {
        name += &function.symbols.mangle(function[function.operands(call)[1]].ty);
    }
    if op == Op::Frexp {
        name += &function.symbols.mangle(t.of(Type::I32));
    }
    name
}
