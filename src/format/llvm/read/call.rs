//! Calls. One to an intrinsic that has a row in the operation table becomes that operation, and so
//! does one to `dx.op`.

use super::{Keyword, Kind, Read, Reader};
use crate::error::Span;
use crate::format::llvm::source::CallSite;
use crate::ir::{Flags, Foreign, Node, Op, ROUNDING_MODES, Slot, Type};
use crate::target::dxil::Operation;
use alloc::string::String;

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

#[inline(never)]
pub fn classify(callee: &str) -> Op {
    let Some(name) = callee.strip_prefix("llvm.") else { return Op::Call };
    // From before it was split by type. `adopt` tells the floats apart.
    if name.starts_with("dx.clamp") {
        return Op::SClamp;
    }
    // As in LLVM, the longest name wins, and the type suffix is not checked.
    let names = |op: &&Op| {
        // Nearly all differ here, which spares a call to compare the rest.
        if op.llvm_name().as_bytes().get("llvm.".len()) != name.as_bytes().first() {
            return false;
        }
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
    #[inline(never)]
    pub(super) fn call(&mut self) -> Read<Node> {
        let first = &self.text.as_bytes()[self.advance().range()];
        if first.ends_with(b"tail") {
            if &self.text.as_bytes()[self.token.span.range()] != b"call" {
                return Err(self.expected("'call'"));
            }
            self.advance();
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
        let (end_of_arguments, count) = (self.end, self.operands.len());
        let function_attributes = self.attributes(|it| {
            matches!(it.token.keyword, Keyword::To | Keyword::Opcode(_))
                || it.starts_line() && it.line_has_more_than_attributes()
        })?;
        if self.eat(b'[') {
            self.list(b']', &mut Self::operand_bundle)?;
        }
        let mut node = Node::new(Op::Call, result).with_flags(flags);
        let callee = self.function[self.operands[0].value];
        if matches!(first, b"invoke" | b"callbr") {
            node.op = Op::Jump;
            self.clauses()?;
        } else if callee.op == Op::Global {
            node.op = self.classify(callee.symbol());
        }
        if node.op.is_intrinsic() && self.operands.len() > count {
            // A bundle's operands are not arguments, and no rule knows what they ask for.
            node.op = if node.op.is_directx() { Op::Call } else { Op::Intrinsic };
        } else if node.op.is_intrinsic() {
            self.adopt(&mut node, end_of_arguments);
        }
        // The callee is no operand, and neither is DXIL's opcode.
        let mut dropped = 1;
        if self.reads_dxil
            && node.op == Op::Call
            && self.operands.len() == count
            && let Some(op) = self.dxil_operation(result)
        {
            (node.op, node.flags, dropped) = (op, flags | Flags::SELECTED, 2);
        }
        let is_carried = node.op == Op::Call
            && callee.op == Op::Global
            && self.function.symbols.name(callee.symbol()).starts_with("llvm.");
        if node.op.is_intrinsic() {
            // Not `remove`: in wasm, a call to move so few costs more.
            (dropped..count).for_each(|index| self.operands.swap(index - dropped, index));
            self.operands.truncate(count - dropped);
        } else if is_carried && self.spells(result) == "{i32,i32,i32,i32}" {
            node.ty = Type::QUAD;
        }
        if node.op.is_intrinsic() || is_carried {
            self.source.calls.push(CallSite {
                callee: callee.symbol(),
                is_tail: first == b"tail",
                result_attributes,
                first_argument_attributes: first_argument_attributes.unwrap_or_default(),
                function_attributes,
            });
        }
        Ok(node)
    }

    /// What a well-formed `dx.op` call computes, if that is one number for each lane and every
    /// shader model and stage has it. Any other stays a call.
    #[inline(never)]
    fn dxil_operation(&self, result: Type) -> Option<Op> {
        let (f, [callee, opcode, arguments @ ..]) = (&self.function, &self.operands[..]) else {
            return None;
        };
        let callee = Some(f[callee.value]).filter(|it| it.op == Op::Global)?;
        let class = f.symbols.name(callee.symbol()).strip_prefix("dx.op.")?.split('.').next()?;
        let operation =
            Operation::numbered(f.bits(opcode.value)?).filter(|it| it.class == class)?;
        let (signature, t) = (operation.op.signature()?, f[arguments.first()?.value].ty);
        let types = arguments.iter().map(|it| Some(f[it.value].ty));
        let fits = operation.kinds.contains(t.kind())
            && signature.operands.iter().map(|slot| slot.resolve(t)).eq(types)
            && signature.result.resolve(t) == Some(result)
            && (operation.op.is_lanewise() || !t.is_vector());
        let is_everywhere = operation.first_shader_model() == (6, 0) && !operation.needs_threads();
        (fits && is_everywhere && !result.is_tuple()).then_some(operation.op)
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
        if self.eat_keyword(Keyword::Metadata) {
            self.metadata_operand()?;
        } else if !self.eat_keyword(Keyword::Ellipsis) {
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

    /// A struct type without its spaces. Empty for most other types.
    fn spells(&self, ty: Type) -> String {
        let is_struct = |name: &&str| name.starts_with('{');
        let name = Some(self.function.symbols.element_name(ty)).filter(is_struct);
        name.map(|name| name.replace(' ', "")).unwrap_or_default()
    }

    /// Fits a call to its operation's row. DirectX's intrinsics change shape between releases,
    /// and others have types that rules cannot express. Such a call is carried.
    #[inline(never)]
    fn adopt(&self, node: &mut Node, end_of_arguments: u32) {
        let arguments = &self.operands[1..];
        let first = arguments.first().map_or(node.ty, |first| self.function[first.value].ty);
        match node.op {
            Op::SClamp if first.is_float() => node.op = Op::NClamp,
            Op::Dot2 | Op::Dot3 | Op::Dot4 if arguments.len() == 2 => node.op = Op::FDot,
            _ => {}
        }
        let is_directx = node.op.is_directx();
        let fits = match node.op.signature() {
            None => true,
            Some(signature) if is_directx && signature.operands.len() != arguments.len() => false,
            Some(signature) => match (signature.result, signature.result.resolve(first)) {
                (_, Some(pair)) if pair.is_tuple() => {
                    let is_spelled = self.spells(node.ty)
                        == self.function.symbols.type_name(pair).replace(' ', "");
                    node.ty = if is_spelled { pair } else { node.ty };
                    is_spelled
                }
                (Slot::With(_) | Slot::Twice, _) => false,
                (Slot::Stated, _) if node.op == Op::FPTruncRound => {
                    let mut strings = self.text[..end_of_arguments as usize].rsplit('"');
                    let mode = strings.nth(1).and_then(|it| it.strip_prefix("round."));
                    let index = ROUNDING_MODES.iter().position(|&it| Some(it) == mode);
                    node.imm = index.unwrap_or(0) as u8;
                    index.is_some() && node.ty.is_float()
                }
                (Slot::Stated, _) => node.ty.is_int(),
                _ => true,
            },
        };
        if !fits {
            node.op = if is_directx { Op::Call } else { Op::Intrinsic };
        }
    }
}
