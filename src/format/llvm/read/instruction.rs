//! Instructions other than calls. Each reader leaves its operands in `self.operands`.

use super::{Keyword, Kind, Read, Reader, Use};
use crate::collections::decimal;
use crate::ir::{Flags, Foreign, Node, Op, Predicate, Type};

/// The `imm` of an [`Op::Atomic`] that is a plain load or store but for `volatile`.
pub const ONLY_VOLATILE: u8 = 3;

impl Reader<'_> {
    pub(super) fn instruction(&mut self) -> Read<Node> {
        if self.token.kind == Kind::DebugRecord {
            self.advance();
            self.expect(b'(')?;
            self.list(b')', &mut Self::metadata_operand)?;
            return Ok(Node::new(Op::Debug, Type::VOID));
        }
        let Keyword::Opcode(op) = self.token.keyword else {
            let is_cut_short = matches!(self.token.kind, Kind::Label | Kind::Punctuation(b'}'));
            let what =
                if is_cut_short { "a terminator such as 'ret' or 'br'" } else { "an instruction" };
            return Err(self.expected(what));
        };
        if op == Op::Call {
            return self.call();
        }
        let opcode = self.token.span;
        self.lexer.advance_to(b" <");
        let is_marked = match op {
            Op::Gep => self.token.keyword == Keyword::InBounds,
            _ => op == Op::Atomic && self.word() == "xchg",
        };
        let flags = if op == Op::Unreachable { Flags::empty() } else { self.flags() };
        let node = match op {
            Op::Phi => self.phi()?,
            Op::ICmp | Op::FCmp => self.comparison(op)?,
            Op::Load | Op::Store => self.access(op)?,
            Op::Word | Op::InsertWord => self.field_access(op)?,
            Op::Select | Op::ExtractElement | Op::InsertElement | Op::Shuffle => {
                self.typed_operands(op)?
            }
            Op::Br | Op::Ret | Op::Unreachable => self.simple_terminator(op)?,
            _ if op.is_cast() => self.cast(op)?,
            _ => match op.signature() {
                Some(signature) => {
                    Node::new(op, self.operands_of_one_type(signature.operands.len())?)
                }
                None => self.carried(op, self.slice(opcode), is_marked)?,
            },
        };
        Ok(node.with_flags(flags))
    }

    #[inline(always)]
    pub(super) fn flags(&mut self) -> Flags {
        if self.token.kind == Kind::Word { self.some_flags() } else { Flags::empty() }
    }

    #[inline(never)]
    fn some_flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            flags |= match self.token.keyword {
                Keyword::Flag(bit) => Flags::from_bits_retain(1 << bit),
                Keyword::Fast => Flags::FAST,
                Keyword::InBounds | Keyword::Nusw => Flags::empty(),
                _ => break,
            };
            self.advance();
        }
        flags
    }

    #[inline]
    fn operands_of_one_type(&mut self, count: usize) -> Read<Type> {
        let ty = self.typed_operand()?;
        if count == 2 {
            if !self.at(b',') {
                return Err(self.expected_punctuation(b','));
            }
            self.lexer.advance_to_local();
            self.operand(ty)?;
        }
        Ok(ty)
    }

    /// `result`, unless it derives from a vector whose lanes we do not know.
    fn unless_foreign(&self, vector: Type, result: Type) -> Type {
        let is_foreign = self.function.symbols.foreign(vector) == Some(Foreign::Vector);
        if is_foreign { Type::UNKNOWN } else { result }
    }

    fn comparison(&mut self, op: Op) -> Read<Node> {
        const SHARED: u8 = Predicate::Above as u8 - Predicate::Ugt as u8;
        let predicate = match (self.token.keyword, op == Op::FCmp) {
            (Keyword::False, true) => Predicate::False as u8,
            (Keyword::True, true) => Predicate::True as u8,
            (Keyword::Predicate(index), is_float)
                if is_float == (usize::from(index) < Predicate::FLOATS) =>
            {
                index
            }
            // `ugt` and its like, which name a float predicate first.
            (Keyword::Predicate(index), false)
                if (Predicate::Ugt as u8..=Predicate::Ule as u8).contains(&index) =>
            {
                index + SHARED
            }
            _ => return Err(self.expected("a predicate")),
        };
        self.advance();
        let ty = self.operands_of_one_type(2)?;
        Ok(Node::new(op, self.unless_foreign(ty, ty.of(Type::I1))).with_imm(predicate))
    }

    fn cast(&mut self, op: Op) -> Read<Node> {
        let from = self.typed_operand()?;
        self.expect_keyword(Keyword::To, "'to'")?;
        let to = self.ty()?;
        let op = match (op, from.element(), to.element()) {
            (Op::FPTrunc, _, Type::F16) => Op::ToHalf,
            (Op::FPExt, Type::F16, _) => Op::FromHalf,
            _ => op,
        };
        Ok(Node::new(op, to))
    }

    fn typed_operands(&mut self, op: Op) -> Read<Node> {
        let mut types = [self.typed_operand()?; 3];
        for ty in &mut types[1..if op == Op::ExtractElement { 2 } else { 3 }] {
            self.expect(b',')?;
            *ty = self.typed_operand()?;
        }
        let [first, second, third] = types;
        let result = match op {
            Op::Select => second,
            Op::InsertElement => first,
            Op::ExtractElement => self.unless_foreign(first, first.element()),
            _ => self.unless_foreign(first, self.unless_foreign(third, third.of(first))),
        };
        Ok(Node::new(op, result))
    }

    /// Takes a comma, unless it begins the instruction's metadata.
    #[inline(never)]
    fn eat_operand_comma(&mut self) -> bool {
        let rest = &self.text.as_bytes()[self.token.span.end as usize..];
        // Nearly always one space and a telling byte, which spares a look at the next token.
        self.at(b',')
            && match rest {
                [b' ', b'a'..=b'z' | b'[' | b'<', ..] => true,
                [b' ', b'!', b'a'..=b'z', ..] => false,
                _ => self.peek().kind != Kind::MetadataName,
            }
            && self.eat(b',')
    }

    #[inline(never)]
    fn phi(&mut self) -> Read<Node> {
        let ty = self.ty()?;
        while self.eat(b'[') {
            self.operand(ty)?;
            self.expect(b',')?;
            self.operand(Type::LABEL)?;
            self.expect(b']')?;
            if !self.eat_operand_comma() {
                break;
            }
        }
        Ok(Node::new(Op::Phi, ty))
    }

    #[inline(never)]
    fn access(&mut self, op: Op) -> Read<Node> {
        let is_atomic = self.token.keyword == Keyword::Ordered && self.word() == "atomic";
        let is_ordered = self.eat_keyword(Keyword::Ordered) | self.eat_keyword(Keyword::Ordered);
        let ty = self.ty()?;
        if op == Op::Store {
            self.operand(ty)?;
        }
        self.expect(b',')?;
        self.typed_operand()?;
        let mut node = Node::new(op, if op == Op::Load { ty } else { Type::VOID });
        if is_ordered {
            node.op = Op::Atomic;
            node.imm = match is_atomic {
                true if !ty.is_int() || ty.is_vector() => 2,
                true => 0,
                false => ONLY_VOLATILE,
            };
            self.clauses()?;
        } else if self.eat_operand_comma() {
            self.expect_keyword(Keyword::Align, "'align'")?;
            node.imm = self.alignment()?;
        }
        Ok(node)
    }

    /// The number after `align`, as a load's `imm`.
    pub(super) fn alignment(&mut self) -> Read<u8> {
        Ok(self.count()?.checked_ilog2().map_or(0, |log| log as u8 + 1))
    }

    /// `extractvalue` or `insertvalue`, which is carried unless it is on an intrinsic's result.
    #[inline(never)]
    fn field_access(&mut self, op: Op) -> Read<Node> {
        let aggregate = self.typed_operand()?;
        self.expect(b',')?;
        let inserted = (op == Op::InsertWord).then(|| self.typed_operand()).transpose()?;
        if inserted.is_some() {
            self.expect(b',')?;
        }
        let (index, tuple) = (self.count()?, self.function[self.operands[0].value]);
        let end = self.end;
        self.clauses()?;
        let node = match (tuple.ty.field(index.min(4) as usize), inserted) {
            (Some(field), None) => Node::new(op, field),
            (Some(field), Some(ty)) if ty == field && !ty.is_vector() && tuple.op != op => {
                Node::new(op, tuple.ty)
            }
            (_, None) if tuple.op == Op::Call && index < 2 && self.end == end => {
                Node::new(Op::Member, Type::UNKNOWN)
            }
            (_, Some(_)) if index < 2 && self.end == end => {
                return Ok(Node::new(Op::Carried, aggregate).with_imm(2 + index as u8));
            }
            _ => return Ok(Node::new(Op::Carried, inserted.map_or(Type::UNKNOWN, |_| aggregate))),
        };
        Ok(node.with_imm(index as u8))
    }

    #[inline(never)]
    fn simple_terminator(&mut self, op: Op) -> Read<Node> {
        if op == Op::Ret {
            let ty = self.ty()?;
            if ty != Type::VOID {
                self.operand(ty)?;
            }
        } else if op == Op::Br && self.typed_operand()? != Type::LABEL {
            for _ in 0..2 {
                self.expect(b',')?;
                self.typed_operand()?;
            }
        }
        Ok(Node::new(op, Type::VOID))
    }

    #[inline(never)]
    fn carried(&mut self, op: Op, opcode: &str, is_marked: bool) -> Read<Node> {
        let (mut node, mut stated) = (Node::new(op, Type::UNKNOWN), Type::VOID);
        node.imm = u8::from(is_marked || opcode.ends_with("pad") || opcode == "catchswitch");
        match opcode {
            "getelementptr" => {
                stated = self.ty()?;
                self.expect(b',')?;
                self.typed_operand()?;
            }
            "alloca" | "landingpad" => {
                self.attributes(Self::at_type)?;
                stated = self.ty()?;
            }
            "va_arg" => {
                self.typed_operand()?;
                self.expect(b',')?;
                node.ty = self.ty()?;
            }
            // Its operation is spelled as an opcode is.
            "atomicrmw" | "cmpxchg" => {
                let words = self.attributes(Self::at_type)?;
                let operation = self.slice(words);
                // Such as `uinc_wrap` and `usub_sat`.
                if operation.ends_with("nand") || operation.contains('_') {
                    node.imm = 2;
                }
                self.typed_operand()?;
            }
            "catchpad" | "cleanuppad" | "catchswitch" | "catchret" | "cleanupret" => {
                self.expect_word(if opcode.ends_with("ret") { "from" } else { "within" })?;
                self.operand(Type::PTR)?;
            }
            "fence" => {}
            _ => drop(self.typed_operand()?),
        }
        let rest = self.end;
        self.clauses()?;
        if matches!(op, Op::Gep | Op::Alloca) {
            let value = self.function.poison(stated);
            self.operands.push(Use { value, span: self.since(self.end) });
        }
        if op == Op::Alloca {
            let alignment = self
                .slice(self.since(rest))
                .as_bytes()
                .rsplit(|&it| it == b' ')
                .next()
                .and_then(decimal);
            node.imm = alignment.and_then(u64::checked_ilog2).map_or(0, |log| log as u8 + 1);
        }
        if opcode == "fence" || op.is_terminator() && opcode != "catchswitch" {
            node.ty = Type::VOID;
        }
        Ok(node)
    }

    /// The rest of an instruction that we only carry: typed operands among keywords, numbers
    /// and lists.
    pub(super) fn clauses(&mut self) -> Read {
        let mut open_lists = 0;
        let mut takes_operand = false;
        loop {
            let after_separator = core::mem::take(&mut takes_operand) || self.eat_operand_comma();
            match self.token.kind {
                Kind::Punctuation(b'[') if self.peek().kind != Kind::Integer => {
                    open_lists += 1;
                    self.advance();
                }
                Kind::Punctuation(b']') if open_lists > 0 => {
                    open_lists -= 1;
                    self.advance();
                }
                Kind::Integer if after_separator => drop(self.advance()),
                _ if (after_separator || open_lists > 0) && self.at_type() => {
                    match self.token.keyword {
                        Keyword::Metadata => self.argument().map(drop)?,
                        _ => self.typed_operand().map(drop)?,
                    }
                }
                _ if self.token.keyword.is_clause() => {
                    let word = self.word();
                    self.attribute(&mut Default::default())?;
                    takes_operand = matches!(word, "to" | "unwind" | "catch" | "filter");
                }
                _ if after_separator || open_lists > 0 => return Err(self.expected("an operand")),
                _ => return Ok(()),
            }
        }
    }
}
