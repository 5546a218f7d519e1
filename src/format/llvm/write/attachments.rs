//! Gives a new instruction as much of its origin's metadata as is still true.

use super::{Printer, Subject};
use crate::format::llvm::lexer::{Kind, Lexer};
use crate::format::llvm::source::Statement;
use crate::ir::{Flags, Function, Layout, Op, Type, Value};
use crate::options::Accuracy;
use crate::target::dxil::Operation;

impl Printer<'_> {
    #[inline]
    pub(super) fn attachments(&mut self, value: Value) {
        let origin = self.subject.function.origin(value);
        let Some(statement) = self.subject.source.statement(origin) else { return };
        let is_marked =
            statement.attachments != statement.span.end && self.copy_attachments(value, statement);
        if self.subject.function[value].flags.contains(Flags::SELECTED)
            && !is_marked
            && self.is_precise(value)
        {
            self.out.lit(b", !dx.precise !{i32 1}");
        }
    }

    /// Whether a driver must not refactor this call to one of DXIL's operations. It may by default,
    /// where an instruction needs the flag `fast` for that.
    fn is_precise(&self, value: Value) -> bool {
        let Subject { function: f, dialect, accuracy, .. } = self.subject;
        let origin = f[f.origin(value)];
        // DXC marks a `precise` instruction by leaving that flag out.
        let is_asked_for =
            accuracy == Accuracy::Precise || dialect.typed_pointers && origin.op.is_opcode();
        // A lane of the input's own call is as precise as that was.
        let is_copy = origin.flags.contains(Flags::SELECTED) && origin.op == f[value].op;
        // DXC's `min16float` is a half that takes a word, and may not be precise.
        let ty = f.operating_type(value);
        let is_min_precision =
            || ty.element() == Type::F16 && Layout::new(&f.symbols).size(Type::F16) == Some(4);
        is_asked_for
            && !is_copy
            && !origin.flags.intersects(Flags::REASSOC | Flags::AFN)
            && Operation::of(f[value].op).is_some()
            && ty.is_float()
            && !is_min_precision()
    }

    /// Says whether `!dx.precise` was among them.
    #[inline(never)]
    fn copy_attachments(&mut self, value: Value, statement: &Statement) -> bool {
        let f = self.subject.function;
        let (node, origin) = (f[value], f.origin(value));
        let text = &self.subject.input[statement.attachments as usize..statement.span.end as usize];
        let is_result = f.resolve(origin) == value;
        let is_access = matches!(node.op, Op::Load | Op::Store | Op::Atomic);
        // A widened access touches bytes of which its origin says nothing.
        let is_widened = is_access
            && (node.flags.contains(Flags::PRIMITIVE)
                || f[origin].op != Op::Call && moved(f, value).width() != moved(f, origin).width());
        let is_same = node.op == f[origin].op && !is_widened;
        let is_same_value = is_same
            && !node.flags.contains(Flags::SELECTED)
            && node.ty.element() == f[origin].ty.element()
            && (is_result || self.names.is_lane(value));
        // It may stand for a call to a library, which can carry more than an instruction can.
        let is_arithmetic =
            node.op.is_opcode() && node.op.signature().is_some() && node.op != Op::Select;
        let mut is_marked = false;
        for (name, attachment) in split(text) {
            is_marked |= name == "!dx.precise";
            let is_kept = match &name[1..] {
                "dbg" => true,
                "dx.precise" => node.ty != Type::VOID,
                "range" | "noundef" | "nofpclass" | "tbaa" | "prof" | "mmra" | "callees"
                | "callee_type" | "callsite" | "memprof" | "inline_history" | "DIAssignID"
                    if is_arithmetic =>
                {
                    false
                }
                "DIAssignID" => matches!(node.op, Op::Alloca | Op::Store) || is_same,
                // Of the value that it gives.
                "range"
                | "noundef"
                | "nofpclass"
                | "fpmath"
                | "nonnull"
                | "align"
                | "nofree"
                | "dereferenceable"
                | "dereferenceable_or_null" => is_same_value,
                // Of all the memory that it touches, and so of each part, a copy's too.
                "alias.scope"
                | "noalias"
                | "noalias.addrspace"
                | "nontemporal"
                | "mmra"
                | "llvm.access.group"
                | "llvm.mem.parallel_loop_access" => is_same || is_access && !is_widened,
                // Of its very address and size.
                "tbaa.struct" | "invariant.group" => {
                    is_same && is_result && moved(f, value) == moved(f, origin)
                }
                // Allowed on some operations only.
                "tbaa" | "invariant.load" | "captures" | "prof" | "unpredictable" | "callees"
                | "callee_type" | "callsite" | "memprof" | "alloc_token" | "inline_history" => {
                    is_same && !node.flags.contains(Flags::SELECTED)
                }
                _ => is_same || is_result && f[origin].op != Op::Load,
            };
            if is_kept {
                self.out.lit(b", ");
                self.out.str(attachment);
            }
        }
        is_marked
    }
}

/// The type that an instruction writes to memory, or else gives.
fn moved(f: &Function, value: Value) -> Type {
    match (f[value].op, f.operands(value)) {
        (Op::Store, &[stored, _]) | (Op::Atomic, &[_, stored]) => f[stored].ty,
        _ => f[value].ty,
    }
}

/// For `, !dbg !5, !tbaa !7`, gives `("!dbg", "!dbg !5")` and `("!tbaa", "!tbaa !7")`.
fn split(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut lexer = Lexer::new(text);
    core::iter::from_fn(move || {
        if lexer.token.kind == Kind::End {
            return None;
        }
        lexer.advance();
        let (name, mut depth) = (lexer.token.span.range(), 0);
        loop {
            lexer.advance();
            match lexer.token.kind {
                Kind::Punctuation(b',') if depth == 0 => break,
                Kind::End => break,
                Kind::Punctuation(b'(' | b'{') => depth += 1,
                Kind::Punctuation(b')' | b'}') => depth -= 1,
                _ => {}
            }
        }
        Some((&text[name.clone()], &text[name.start..lexer.end as usize]))
    })
}
