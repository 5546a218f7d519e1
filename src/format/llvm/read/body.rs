//! A function: its header, its blocks and its statements.

use super::{Keyword, Kind, Read, Reader};
use crate::collections::decimal;
use crate::error::{Code, Fault, Span};
use crate::format::KEEP;
use crate::format::llvm::source::{Statement, TargetAttributes};
use crate::ir::{Flags, Node, Op, Type, Value, check_types};
use crate::target::dxil::FLUSHING;
use alloc::format;

impl Reader<'_> {
    /// Reads a definition into `self.function` and `self.source`.
    pub fn read_function(&mut self, index: usize) -> Read {
        let start = self.module.definitions[index] as usize;
        let next =
            self.module.definitions.get(index + 1).map_or(self.text.len(), |&it| it as usize);
        self.function.clear();
        self.source.clear();
        self.numbering.reset(next - start);
        self.seek(start + "define".len());
        let (name, returns) = self.signature(true)?;
        self.function.header.name = self.global_symbol(name);
        self.function.header.returns = Some(returns);
        self.rest_of_header(false)?;
        let opener = self.advance();
        self.source.body = opener;
        while !self.at(b'}') || self.function.order.is_empty() {
            if self.token.keyword == Keyword::UseListOrder {
                self.use_list_order()?;
            } else {
                self.block(returns)?;
            }
        }
        self.source.body.end = self.token.span.end;
        self.function.symbols.lay_out();
        self.check_locals()
    }

    /// From after `define` or `declare` to the end of the parameters. Gives the name and the
    /// return type.
    pub(super) fn signature(&mut self, defines_parameters: bool) -> Read<(Span, Type)> {
        let leading = self.attributes(Self::at_type)?;
        let returns = self.ty()?;
        let name = self.expect_kind(Kind::Global, "a function's name")?;
        self.expect(b'(')?;
        self.list(b')', &mut |reader| reader.parameter(defines_parameters))?;
        let mut words = self.slice(leading).split_ascii_whitespace();
        let convention =
            words.find(|word| word.starts_with("amdgpu_") || word.ends_with("_kernel"));
        self.function.header.convention = convention.map(|it| self.function.symbols.intern(it));
        Ok((name, returns))
    }

    fn parameter(&mut self, defines: bool) -> Read {
        if self.eat_keyword(Keyword::Ellipsis) {
            return Ok(());
        }
        let ty = self.ty()?;
        let attributes = self.attributes(Self::at_type)?;
        let name = self.local_name();
        if defines {
            let in_register =
                self.slice(attributes).split_ascii_whitespace().any(|it| it == "inreg");
            let value = self.name_local(name, ty)?;
            self.function[value] = Node::new(Op::Param, ty).with_imm(in_register.into());
            self.function.params.push(value);
        }
        Ok(())
    }

    /// Takes `%name`, if that is next. Otherwise gives an empty span.
    #[inline(always)]
    fn local_name(&mut self) -> Span {
        if self.token.kind != Kind::Local {
            return Span { start: self.token.span.start, end: self.token.span.start };
        }
        let token = self.token.span;
        self.lexer.advance_to(b" =");
        self.name_in(token.start + 1, token.end)
    }

    /// From the end of the parameters up to the `{`.
    pub(super) fn rest_of_header(&mut self, notes_groups: bool) -> Read {
        let [mut inline, mut grouped] = [TargetAttributes::default(); 2];
        while !self.at(b'{') {
            if notes_groups && self.token.kind == Kind::AttributeGroup {
                let span = Span { start: self.end, end: self.token.span.end };
                self.module.group_uses.push((self.id(self.token.span), span));
            }
            match self.token.kind {
                Kind::MetadataName => {
                    self.advance();
                    self.metadata()?;
                }
                Kind::Word if matches!(self.word(), "prefix" | "prologue" | "personality") => {
                    self.advance();
                    self.typed_constant()?;
                }
                Kind::Word | Kind::String => self.attribute(&mut inline)?,
                Kind::AttributeGroup => self.attribute(&mut grouped)?,
                _ => return Err(self.expected_punctuation(b'{')),
            }
        }
        // As in LLVM, a group wins wherever it stands.
        self.function.header.cpu = grouped.cpu.or(inline.cpu);
        self.function.header.features = grouped.features.or(inline.features);
        Ok(())
    }

    #[inline(never)]
    fn use_list_order(&mut self) -> Read {
        let start = self.advance().start;
        while !self.eat(b',') {
            self.skip()?;
        }
        self.skip()?;
        self.source.use_list_orders.push(self.since(start));
        Ok(())
    }

    #[inline(never)]
    fn block(&mut self, returns: Type) -> Read {
        let (span, name) = match self.token.kind {
            Kind::Label => {
                let token = self.advance();
                (token, self.name_in(token.start, token.end - 1))
            }
            _ => (self.unwritten_label(), Span { start: self.end, end: self.end }),
        };
        let label = self.name_local(name, Type::LABEL)?;
        self.function[label] = Node::new(Op::Label, Type::LABEL);
        self.add_statement(label, span, span.end, None);
        loop {
            let value = self.statement()?;
            match self.function[value].op {
                Op::Ret => {
                    let given = self
                        .function
                        .operands(value)
                        .first()
                        .map_or(Type::VOID, |&it| self.function[it].ty);
                    if self.function.agree(given, returns) {
                        return Ok(());
                    }
                    let problem =
                        format!("is in a function that returns {}", self.type_name(returns));
                    return Err(self.invalid(self.source.span_of(value), &problem));
                }
                op if op.is_terminator() => return Ok(()),
                _ => {}
            }
        }
    }

    /// Old printers give a block's number in a comment, `; <label>:5`. Gives those digits.
    #[inline(never)]
    fn unwritten_label(&self) -> Span {
        let gap = self.slice(Span { start: self.end, end: self.token.span.start });
        let number = gap.split(';').find_map(|comment| comment.strip_prefix(" <label>:"));
        let number = number.and_then(|it| it.split(|c: char| !c.is_ascii_digit()).next());
        match number
            .filter(|it| decimal(it.as_bytes()).is_some() && !self.function.order.is_empty())
        {
            Some(number) => {
                let start = number.as_ptr().addr() - self.text.as_ptr().addr();
                Span::new(start, start + number.len())
            }
            None => Span { start: self.end, end: self.end },
        }
    }

    fn statement(&mut self) -> Read<Value> {
        let (start, calls) = (self.token.span.start, self.source.calls.len());
        let name = self.local_name();
        if !name.is_empty() {
            self.expect(b'=')?;
        }
        // Field by field: reading at once what was written in pieces would stall the processor.
        let Node { op, imm, flags, ty, .. } = self.instruction()?;
        let mut node = Node::new(op, ty).with_imm(imm).with_flags(flags);
        let attachments = self.end;
        if self.at(b',') {
            self.attachments()?;
        }
        let span = self.since(start);
        // Most gaps are too short to hold the comment.
        if self.token.span.start - self.end > KEEP.len() as u32 && self.is_kept(op) {
            node.flags |= Flags::PRIMITIVE;
        }
        if flags.contains(Flags::SELECTED) && self.is_content_with_hardware(op, attachments) {
            node.flags |= Flags::PRIMITIVE;
        }
        let value = match node.ty {
            Type::VOID if name.is_empty() => self.function.add(node),
            Type::VOID => return Err(self.invalid(name, "names an instruction that has no result")),
            Type::LABEL => return Err(self.invalid(span, "cannot give a label")),
            ty => self.name_local(name, ty)?,
        };
        node.ty = self.function[value].ty;
        self.define(value, node, 0);
        let call = (self.source.calls.len() > calls).then_some(calls as u32);
        self.add_statement(value, span, attachments, call);
        if let Err(message) = check_types(&self.function, value) {
            return Err(Fault::new(Code::InvalidIr, span, message));
        }
        Ok(value)
    }

    /// Whether the operation just read has `; lowerkit-keep` after it, on its line.
    #[inline(never)]
    fn is_kept(&self, op: Op) -> bool {
        let gap = self.slice(Span { start: self.end, end: self.token.span.start });
        let comment = gap.trim_start_matches([' ', '\t']).strip_prefix(';');
        (op.signature().is_some() || matches!(op, Op::Call | Op::Intrinsic))
            && comment.is_some_and(|it| it.lines().next().is_some_and(|line| line.contains(KEEP)))
    }

    /// DXC builds every exp, log and pow on two operations that are good to 2^-21. Only a `precise`
    /// expression asks for more.
    #[inline(never)]
    fn is_content_with_hardware(&self, op: Op, attachments: u32) -> bool {
        FLUSHING.contains(&op) && !self.slice(self.since(attachments)).contains("!dx.precise")
    }

    /// Reads `, !dbg !5` and the like.
    #[inline(never)]
    fn attachments(&mut self) -> Read {
        while self.eat(b',') {
            self.expect_kind(Kind::MetadataName, "metadata such as '!dbg'")?;
            self.metadata()?;
        }
        Ok(())
    }

    #[inline]
    fn add_statement(&mut self, value: Value, span: Span, attachments: u32, call: Option<u32>) {
        self.local_entry(value).statement = Some(self.source.statements.len() as u32);
        self.source.statements.push(Statement { value, span, attachments, call });
        self.function.order.push(value);
    }
}
