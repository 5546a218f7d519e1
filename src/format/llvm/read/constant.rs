//! Operands: names, constants, constant expressions and metadata.

use super::{Keyword, Kind, Read, Reader, Spelling, Use, literal};
use crate::error::{Fault, Span};
use crate::ir::{Node, Op, Type, Value};
use crate::pass::{OPERANDS_PER_VALUE, check_size};
use alloc::format;

fn is_hexadecimal(word: &[u8]) -> bool {
    matches!(word, [b'u' | b's' | b'f', b'0', b'x', ..])
}

impl Reader<'_> {
    pub(super) fn at_value_word(&self) -> bool {
        self.token.keyword.begins_constant()
            || is_hexadecimal(&self.text.as_bytes()[self.token.span.range()])
    }

    /// Reads a type and a value, as an operand of the current instruction.
    #[inline]
    pub(super) fn typed_operand(&mut self) -> Read<Type> {
        let ty = self.ty()?;
        self.operand(ty)?;
        Ok(ty)
    }

    #[inline(never)]
    pub(super) fn operand(&mut self, ty: Type) -> Read {
        let start = self.token.span.start;
        let value =
            if self.token.kind == Kind::Local { self.use_local(ty)? } else { self.constant(ty)? };
        self.operands.push(Use { value, span: self.since(start) });
        Ok(())
    }

    pub(super) fn typed_constant(&mut self) -> Read<Value> {
        let ty = self.ty()?;
        self.constant(ty)
    }

    pub(super) fn constant(&mut self, ty: Type) -> Read<Value> {
        let Span { start, .. } = self.token.span;
        let is_foreign = self.function.symbols.foreign(ty).is_some();
        let is_number = !ty.is_vector() && (is_foreign || ty.width() > 0);
        let node = match self.token.kind {
            Kind::Integer if ty.is_int() && is_number => {
                Some(Node::leaf(Op::Const, ty, self.integer() & ty.mask()))
            }
            Kind::Integer if is_number && !ty.is_float() => {
                let bits = self.integer();
                return Ok(self.known_literal(start, ty, Some((Value::NONE, bits))));
            }
            Kind::Word if self.token.keyword == Keyword::Opcode(Op::Gep) && ty != Type::LABEL => {
                self.advance();
                let (first, address) = (self.operands.len(), self.function.poison(ty));
                let stated = self.expression()?;
                let value = self.function.poison(stated);
                self.operands.push(Use { value, span: self.since(self.end) });
                self.define(address, Node::new(Op::ConstantGep, ty), first);
                return Ok(self.known_literal(start, ty, Some((address, 0))));
            }
            Kind::Float if is_number && !ty.is_int() => self.float(ty)?,
            Kind::Global if is_foreign && !ty.is_vector() => {
                let name = self.advance();
                let symbol = self.use_global(name);
                let casts_pointer = self.module.global(symbol).casts_pointer;
                if casts_pointer {
                    self.module.last_pointer_cast = Some(start);
                }
                Some(
                    Node::leaf(Op::Global, ty, symbol.index() as u64)
                        .with_imm(casts_pointer.into()),
                )
            }
            Kind::Punctuation(b'<') if ty.is_vector() => return self.vector_constant(ty),
            Kind::Punctuation(b'<' | b'[' | b'{') if is_foreign && !ty.is_vector() => {
                self.aggregate().map(|()| None)?
            }
            Kind::Word if self.token.keyword == Keyword::Splat && ty.is_vector() => {
                return self.vector_constant(ty);
            }
            Kind::Word if ty != Type::LABEL && self.at_value_word() => self.keyword_constant(ty)?,
            _ => return Err(self.expected_value(ty)),
        };
        Ok(match node {
            Some(node) => self.function.add(node),
            None => self.known_literal(start, ty, None),
        })
    }

    /// The literal that began at `start`. See `Function::literals` for what may be `known`.
    fn known_literal(&mut self, start: u32, ty: Type, known: Option<(Value, u64)>) -> Value {
        let place = [start, self.end - start].map(|it| it as usize);
        let node = Node::new(Op::Literal, ty).with_halves(place);
        let literal = self.function.add(node.with_imm(self.casts_pointer_since(start).into()));
        self.function.literals.extend(known.map(|(base, bits)| (literal, base, bits)));
        literal
    }

    pub(super) fn casts_pointer_since(&self, start: u32) -> bool {
        self.module.last_pointer_cast.is_some_and(|at| (start..self.end).contains(&at))
    }

    #[cold]
    fn expected_value(&self, ty: Type) -> Fault<Span> {
        let what = if self.token.kind == Kind::Local { "constant" } else { "value" };
        self.expected(&format!("a {what} of type {}", self.type_name(ty)))
    }

    fn integer(&mut self) -> u64 {
        let span = self.advance();
        self.digits(span).unwrap_or_else(|| {
            let text = &self.text.as_bytes()[span.range()];
            let digits = text.iter().filter(|it| it.is_ascii_digit());
            let size = digits
                .fold(0u64, |sum, digit| sum.wrapping_mul(10).wrapping_add((digit - b'0').into()));
            if text[0] == b'-' { size.wrapping_neg() } else { size }
        })
    }

    fn float(&mut self, ty: Type) -> Read<Option<Node>> {
        if !ty.is_float() {
            return self.skip_token().map(|()| None);
        }
        let span = self.token.span;
        let spelling = Spelling::of(self.text, span.start, span.range().len());
        if let Some((_, bits)) = self.floats.get(spelling).filter(|it| it.0 == ty) {
            self.advance();
            return Ok(Some(Node::leaf(Op::Const, ty, bits)));
        }
        let parsed = literal::parse(self.slice(span), ty);
        let parsed = parsed.ok_or_else(|| self.expected_value(ty))?;
        self.dialect.new_floats |= parsed.is_new;
        parsed.bits.inspect(|&bits| self.floats.note(spelling, (ty, bits)));
        self.advance();
        Ok(parsed.bits.map(|bits| Node::leaf(Op::Const, ty, bits)))
    }

    /// `None` for a constant that is carried as it is spelled.
    fn keyword_constant(&mut self, ty: Type) -> Read<Option<Node>> {
        let node = match self.token.keyword {
            Keyword::True | Keyword::False if ty != Type::I1 => return Err(self.expected_value(ty)),
            Keyword::True => Node::leaf(Op::Const, ty, 1),
            Keyword::False => Node::leaf(Op::Const, ty, 0),
            Keyword::Zero => Node::new(if ty.width() > 0 { Op::Const } else { Op::Zero }, ty),
            Keyword::Undef => Node::new(Op::Undef, ty),
            Keyword::Poison => Node::new(Op::Poison, ty),
            _ => {
                return match self.word() {
                    "asm" => self.inline_asm(ty).map(Some),
                    "null" | "none" if ty.width() > 0 || ty.is_vector() => {
                        Err(self.expected_value(ty))
                    }
                    word if word.starts_with("f0x") && !ty.is_vector() && !ty.is_int() => {
                        self.float(ty)
                    }
                    _ => self.carried_constant().map(|()| None),
                };
            }
        };
        self.advance();
        Ok(Some(node))
    }

    fn inline_asm(&mut self, ty: Type) -> Read<Node> {
        while self.token.kind == Kind::Word {
            self.advance();
        }
        let template = self.string()?;
        self.expect(b',')?;
        let symbols = [self.string()?, template].map(|it| self.function.symbols.intern(it).index());
        Ok(Node::new(Op::Asm, ty).with_halves(symbols))
    }

    fn carried_constant(&mut self) -> Read {
        let word = self.word();
        let span = self.advance();
        if matches!(word, "ptrtoint" | "ptrtoaddr" | "inttoptr") {
            self.module.last_pointer_cast = Some(span.start);
            self.function.symbols.casts_pointers = true;
        }
        match word {
            "null" | "none" => Ok(()),
            "c" => self.string().map(drop),
            "dso_local_equivalent" | "no_cfi" => self.constant(Type::PTR).map(drop),
            "blockaddress" => {
                self.expect(b'(')?;
                self.constant(Type::PTR)?;
                self.expect(b',')?;
                let block = self.expect_kind(Kind::Local, "a block")?;
                if self.digits(Span { start: block.start + 1, ..block }).is_some() {
                    self.module.numbered_block_address = Some(span);
                }
                self.expect(b')')
            }
            _ if is_hexadecimal(word.as_bytes()) => Ok(()),
            _ => {
                let first = self.operands.len();
                self.expression().map(|_| self.operands.truncate(first))
            }
        }
    }

    /// After its opcode: flags or a predicate, then operands in brackets, which it adds to
    /// `self.operands`. Gives the type that stands alone among them.
    fn expression(&mut self) -> Read<Type> {
        let mut stated = Type::UNKNOWN;
        while self.token.kind == Kind::Word && !self.at_type() {
            let word = self.advance();
            if self.slice(word) == "inrange" {
                self.skip()?;
            }
        }
        self.expect(b'(')?;
        self.list(b')', &mut |reader| {
            if reader.token.kind == Kind::Integer {
                return reader.skip();
            }
            reader.eat_word("inrange");
            let ty = reader.ty()?;
            if !reader.at(b',') && !reader.at(b')') {
                let value = reader.constant(ty)?;
                reader.operands.push(Use { value, span: reader.since(reader.end) });
            } else {
                stated = ty;
            }
            if reader.eat_word("to") { reader.ty().map(drop) } else { Ok(()) }
        })?;
        Ok(stated)
    }

    fn aggregate(&mut self) -> Read {
        let opener = self.advance();
        let is_packed = self.slice(opener) == "<" && self.eat(b'{');
        let closer = match self.slice(opener) {
            "[" => b']',
            "<" if !is_packed => b'>',
            _ => b'}',
        };
        self.list(closer, &mut |reader| {
            // Nothing refers to the elements, and a table can have millions.
            let (count, uses) = (reader.function.value_count(), reader.source.uses.len());
            reader.typed_constant()?;
            reader.function.forget_from(count, uses);
            reader.source.uses.truncate(uses);
            Ok(())
        })?;
        if is_packed { self.expect(b'>') } else { Ok(()) }
    }

    /// `<float 1.0, float 2.0>` or `splat (float 1.0)`.
    fn vector_constant(&mut self, ty: Type) -> Read<Value> {
        let (start, first) = (self.token.span.start, self.operands.len());
        let is_splat = self.eat_keyword(Keyword::Splat);
        self.expect(if is_splat { b'(' } else { b'<' })?;
        self.list(if is_splat { b')' } else { b'>' }, &mut |reader| {
            let (start, value) = (reader.token.span.start, reader.typed_constant()?);
            if !reader.function.agree(reader.function[value].ty, ty.element()) {
                return Err(reader.invalid(reader.since(start), "is not of the vector's lane type"));
            }
            reader.operands.push(Use { value, span: reader.since(start) });
            Ok(())
        })?;
        let lanes = &self.operands[first..];
        if lanes.len() != if is_splat { 1 } else { ty.lanes() } {
            return Err(self.invalid(self.since(start), "has the wrong number of lanes"));
        }
        let (bits, lane) = (self.function.bits(lanes[0].value), lanes[0]);
        if let Some(bits) =
            bits.filter(|_| lanes.iter().all(|it| self.function.bits(it.value) == bits))
        {
            self.operands.truncate(first);
            return Ok(self.function.constant(ty, bits));
        }
        self.operands.resize(first + ty.lanes(), lane);
        check_size(self.source.uses.len() / OPERANDS_PER_VALUE, self.since(start))?;
        let vector = self.function.add(Node::new(Op::Forward, ty));
        self.define(vector, Node::new(Op::Vector, ty), first);
        Ok(vector)
    }

    /// Gives `value` its node, and the operands from `first` on.
    #[inline(always)]
    pub(super) fn define(&mut self, value: Value, node: Node, first: usize) {
        let operands = &self.operands[first..];
        let noted = operands.iter().map(|&Use { value, span: Span { start, end } }| {
            self.source.uses.push(Use { value, span: Span { start, end } });
            value
        });
        self.function.define_from(value, node, noted);
        self.operands.truncate(first);
    }

    /// Metadata as an argument. A value that it wraps becomes an operand.
    pub(super) fn metadata_operand(&mut self) -> Read {
        match self.token.kind {
            Kind::MetadataName if self.slice(self.token.span) == "!DIArgList" => {
                self.advance();
                self.expect(b'(')?;
                self.list(b')', &mut |reader| reader.typed_operand().map(drop))
            }
            Kind::MetadataName | Kind::MetadataId | Kind::Punctuation(b'!') => self.metadata(),
            _ => self.typed_operand().map(drop),
        }
    }

    /// `!5`, `!{…}`, `!"…"` or `!DIExpression(…)`.
    pub(super) fn metadata(&mut self) -> Read {
        match self.token.kind {
            Kind::MetadataId => return self.skip_token(),
            Kind::MetadataName | Kind::Punctuation(b'!') => self.advance(),
            _ => return Err(self.expected("metadata")),
        };
        match self.token.kind {
            Kind::String | Kind::Punctuation(b'(' | b'{') => self.skip(),
            _ => Err(self.expected("the contents of metadata")),
        }
    }
}
