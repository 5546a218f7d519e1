//! Calls. One to an intrinsic that has a row in the operation table becomes that operation.

use super::{Kind, Read, Reader};
use crate::error::Span;
use crate::format::llvm::source::CallSite;
use crate::ir::{Foreign, Node, Op, Type};

/// Intrinsics that compute nothing, so that no target needs a rule for them.
const BOOKKEEPING: &[&str] = &[
    "dx.",
    "lifetime.",
    "invariant.",
    "assume",
    "expect",
    "donothing",
    "sideeffect",
    "fake.use",
    "memcpy",
    "memmove",
    "memset",
    "annotation",
    "var.annotation",
    "ptr.annotation",
    "experimental.convergence.",
    "experimental.noalias.",
    "launder.",
    "strip.",
    "structured.",
];

pub fn classify(callee: &str) -> Op {
    let Some(name) = callee.strip_prefix("llvm.") else { return Op::Call };
    // As in LLVM, the longest name wins, and the type suffix is not checked.
    let names = |op: &&Op| {
        let suffix = callee.strip_prefix(op.llvm_name());
        op.is_intrinsic() && suffix.is_some_and(|it| it.is_empty() || it.starts_with('.'))
    };
    match Op::ALL.iter().filter(names).max_by_key(|op| op.llvm_name().len()) {
        Some(&op) => op,
        None if name.starts_with("dbg.") => Op::Debug,
        None if BOOKKEEPING.iter().any(|prefix| name.starts_with(prefix)) => Op::Call,
        None => Op::Intrinsic,
    }
}

impl Reader<'_> {
    pub(super) fn call(&mut self) -> Read<Node> {
        let first = self.word();
        self.advance();
        if first.ends_with("tail") {
            self.expect_word("call")?;
        }
        let flags = self.flags();
        let result_attributes = self.attributes(Self::at_type)?;
        let result = self.result_type()?;
        self.operand(Type::PTR)?;
        self.expect(b'(')?;
        let mut first_argument_attributes = None;
        self.list(b')', &mut |reader| {
            first_argument_attributes.get_or_insert(reader.argument()?);
            Ok(())
        })?;
        let function_attributes = self.attributes(|it| {
            it.starts_line() || it.word() == "to" || it.opcodes.contains_key(it.word())
        })?;
        if self.eat(b'[') {
            self.list(b']', &mut Self::operand_bundle)?;
        }
        let mut node = Node::new(Op::Call, result).with_flags(flags);
        let callee = self.function[self.operands[0].value];
        if matches!(first, "invoke" | "callbr") {
            node.op = Op::Jump;
            self.clauses()?;
        } else if callee.op == Op::Global {
            node.op = self.classify(callee.symbol());
        }
        if node.op.is_directx() && !self.adopt_directx(&mut node) {
            node.op = Op::Call;
        }
        if node.op.is_intrinsic() {
            self.operands.remove(0);
            self.source.calls.push(CallSite {
                callee: callee.symbol(),
                is_tail: first == "tail",
                result_attributes,
                first_argument_attributes: first_argument_attributes.unwrap_or_default(),
                function_attributes,
            });
        }
        Ok(node)
    }

    /// A call states its result's type, or its callee's whole type.
    fn result_type(&mut self) -> Read<Type> {
        self.returned = None;
        let ty = self.ty()?;
        let is_function = self.function.symbols.foreign(ty) == Some(Foreign::Other)
            && self.text[..self.end as usize].ends_with(')');
        Ok(self.returned.filter(|_| is_function).unwrap_or(ty))
    }

    /// Gives the argument's attributes.
    pub(super) fn argument(&mut self) -> Read<Span> {
        if self.eat_word("metadata") {
            self.metadata_operand()?;
        } else if !self.eat_word("...") {
            let ty = self.ty()?;
            let attributes = self.attributes(Self::at_value_word)?;
            self.operand(ty)?;
            return Ok(attributes);
        }
        Ok(Span::default())
    }

    fn operand_bundle(&mut self) -> Read {
        self.expect_kind(Kind::String, "a bundle's name")?;
        self.expect(b'(')?;
        self.list(b')', &mut |reader| reader.argument().map(drop))
    }

    /// DirectX's intrinsics change shape between releases. One in a shape that the table does
    /// not have is carried as a plain call.
    fn adopt_directx(&self, node: &mut Node) -> bool {
        let arguments = &self.operands[1..];
        let fits = node.op.signature().is_some_and(|it| it.operands.len() == arguments.len());
        let first = arguments.first().map_or(node.ty, |first| self.function[first.value].ty);
        if fits && node.op == Op::SplitDouble && node.ty != Type::VOID {
            node.ty = first.of(Type::PAIR);
        }
        fits
    }
}
