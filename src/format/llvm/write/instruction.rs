//! Spells the instructions that passes make.

use super::{Printer, gep_keywords, push_type};
use crate::format::llvm::keyword::FLAG_NAMES;
use crate::ir::{Flags, Node, Op, Predicate, Type, Value};

/// The fast-math flags that LLVM 3.7 has, besides `fast`.
const OLD_FLAGS: Flags = Flags::NNAN.union(Flags::NINF).union(Flags::NSZ).union(Flags::ARCP);

impl Printer<'_> {
    pub(super) fn instruction(&mut self, value: Value) {
        let function = self.subject.function;
        let (node, operands) = (function[value], function.operands(value));
        if node.ty != Type::VOID {
            self.names.write(&self.subject, value, self.out);
            self.out.lit(b" = ");
        }
        match node.op {
            Op::Call => self.library_call(value),
            op if op.is_trinary() => self.min3(value),
            op if op.is_intrinsic() => self.intrinsic(value),
            Op::FNeg if self.subject.dialect.typed_pointers => self.old_negation(value),
            // Before LLVM 10 there is no freeze, and a copy is the nearest thing.
            Op::Freeze if self.subject.dialect.typed_pointers => {
                self.out.str("bitcast ");
                self.typed(operands[0]);
                self.out.lit(b" to ");
                self.ty(node.ty);
            }
            Op::Gep | Op::LanePointer | Op::Alloca | Op::Atomic | Op::Switch => self.rare(value),
            op => {
                self.out.str(op.llvm_name());
                self.flags(value);
                self.out.lit(b" ");
                self.operands(node, operands);
            }
        }
        self.attachments(value);
    }

    #[inline]
    fn operands(&mut self, node: Node, operands: &[Value]) {
        match node.op {
            Op::Phi => self.incoming(node.ty, operands),
            Op::Load | Op::Store => {
                if node.op == Op::Load {
                    self.ty(node.ty);
                    self.out.lit(b", ");
                }
                self.typed_list(operands);
                self.alignment(node);
            }
            Op::Word | Op::InsertWord => {
                let function = self.subject.function;
                let tuple = function[operands[0]];
                let root = if tuple.op == Op::InsertWord {
                    function.operands(operands[0])
                } else {
                    operands
                };
                let name = self.result_type_name(root[0]);
                self.out.str(&name);
                for (index, &operand) in operands.iter().enumerate() {
                    if index == 1 {
                        self.ty(function[operand].ty);
                    }
                    self.out.lit(b" ");
                    self.value(operand);
                    self.out.lit(b", ");
                }
                self.out.number(node.imm.into());
            }
            Op::Ret if operands.is_empty() => self.out.str("void"),
            Op::Br
            | Op::Ret
            | Op::Select
            | Op::ExtractElement
            | Op::InsertElement
            | Op::Shuffle => self.typed_list(operands),
            op if op.is_cast() => {
                self.typed(operands[0]);
                self.out.lit(b" to ");
                self.ty(node.ty);
            }
            op => {
                if matches!(op, Op::ICmp | Op::FCmp) {
                    self.out.str(Predicate::NAMES[node.imm as usize]);
                    self.out.lit(b" ");
                }
                self.typed(operands[0]);
                if let Some(&second) = operands.get(1) {
                    self.out.lit(b", ");
                    self.value(second);
                }
            }
        }
    }

    /// The instructions on memory, other than loads and stores, and `switch`.
    #[inline(never)]
    fn rare(&mut self, value: Value) {
        let (function, source) = (self.subject.function, self.subject.source);
        let (node, operands) = (function[value], function.operands(value));
        let Some((&last, leading)) = operands.split_last() else { return };
        match node.op {
            Op::Alloca => {
                self.out.str("alloca ");
                self.ty(function[last].ty);
                self.alignment(node);
            }
            // Its scope, ordering and alignment are copied.
            Op::Atomic => {
                let origin = function.origin(value);
                let start = source.uses[function[origin].operand_range().end - 1].span.end;
                let end = source.statement(origin).map_or(start, |it| it.attachments);
                self.out.str("atomicrmw xchg ");
                self.typed_list(operands);
                self.out.str(&self.subject.input[start as usize..end as usize]);
            }
            Op::Switch => {
                let newline = super::lines::newline(self.subject.input);
                self.out.str("switch ");
                for (index, two) in operands.chunks(2).enumerate() {
                    self.out.str(if index == 0 { "" } else { "  " });
                    self.typed_list(two);
                    self.out.str(if index == 0 { " [" } else { "" });
                    self.out.str(newline);
                    self.out.str("  ");
                }
                self.out.str("]");
            }
            _ => {
                self.out.str(gep_keywords(node));
                self.ty(function[last].ty);
                self.out.str(", ");
                self.typed_list(leading);
            }
        }
    }

    #[inline]
    fn alignment(&mut self, node: Node) {
        if node.imm != 0 {
            self.out.lit(b", align ");
            self.out.number(1 << (node.imm - 1));
        }
    }

    #[inline(never)]
    fn incoming(&mut self, ty: Type, operands: &[Value]) {
        self.ty(ty);
        for (index, &[value, label]) in operands.as_chunks().0.iter().enumerate() {
            self.out.str(if index == 0 { " [ " } else { ", [ " });
            self.value(value);
            self.out.lit(b", ");
            self.value(label);
            self.out.lit(b" ]");
        }
    }

    /// `fsub -0.0, x`, from before there was an `fneg`.
    #[inline(never)]
    fn old_negation(&mut self, value: Value) {
        let function = self.subject.function;
        let ty = function[value].ty;
        self.out.str("fsub");
        self.flags(value);
        self.out.lit(b" ");
        self.ty(ty);
        self.out.str(if ty.is_vector() { " <" } else { " " });
        for lane in 0..ty.lanes().max(1) {
            if ty.is_vector() {
                self.out.str(if lane == 0 { "" } else { ", " });
                self.ty(ty.element());
                self.out.lit(b" ");
            }
            self.out.str(if ty.element() == Type::F16 { "0xH8000" } else { "-0.000000e+00" });
        }
        self.out.str(if ty.is_vector() { ">, " } else { ", " });
        self.value(function.operands(value)[0]);
    }

    #[inline(always)]
    pub(super) fn flags(&mut self, value: Value) {
        let flags = self.subject.function[value].flags
            - Flags::PRIMITIVE
            - Flags::SELECTED
            - Flags::AS_WRITTEN;
        if !flags.is_empty() {
            self.spell_flags(value, flags);
        }
    }

    #[inline(never)]
    fn spell_flags(&mut self, value: Value, mut flags: Flags) {
        let function = self.subject.function;
        let (node, origin) = (function[value], function[function.origin(value)]);
        // What the input itself wrote is in its dialect, whatever that is.
        if self.subject.dialect.typed_pointers && (origin.op, origin.flags) != (node.op, flags) {
            if node.op.is_intrinsic()
                || matches!(node.op, Op::Select | Op::Phi)
                || node.op.is_cast()
            {
                flags -= Flags::FAST;
            } else if !flags.contains(Flags::FAST) {
                flags -= Flags::FAST - OLD_FLAGS;
            }
        }
        if flags.contains(Flags::FAST) {
            self.out.lit(b" fast");
            flags -= Flags::FAST;
        }
        let mut bits = flags.bits();
        while bits != 0 {
            self.out.lit(b" ");
            self.out.str(FLAG_NAMES[bits.trailing_zeros() as usize]);
            bits &= bits - 1;
        }
    }

    #[inline(never)]
    pub(super) fn value(&mut self, value: Value) {
        self.names.write(&self.subject, value, self.out);
    }

    #[inline(never)]
    pub(super) fn ty(&mut self, ty: Type) {
        push_type(self.out, &self.subject.function.symbols, ty);
    }

    #[inline(never)]
    pub(super) fn typed(&mut self, value: Value) {
        push_type(self.out, &self.subject.function.symbols, self.subject.function[value].ty);
        self.out.lit(b" ");
        self.names.write(&self.subject, value, self.out);
    }

    pub(super) fn typed_list(&mut self, values: &[Value]) {
        for (index, &value) in values.iter().enumerate() {
            if index > 0 {
                self.out.lit(b", ");
            }
            self.typed(value);
        }
    }
}
