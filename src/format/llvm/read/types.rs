//! Types.

use super::{Keyword, Kind, Read, Reader, Spelling, scan};
use crate::error::{Code, Fault, Span};
use crate::ir::{Aggregate, Foreign, MAX_NESTING, Type};

impl Reader<'_> {
    pub(super) fn at_type(&self) -> bool {
        match self.token.kind {
            Kind::Word => {
                matches!(self.token.keyword, Keyword::Type(_)) || self.foreign_word().is_some()
            }
            kind => matches!(kind, Kind::Local | Kind::Punctuation(b'<' | b'[' | b'{')),
        }
    }

    /// What the current word is, if it names a foreign type.
    fn foreign_word(&self) -> Option<Foreign> {
        let span = self.token.span;
        match (self.token.keyword, self.text.as_bytes()[span.start as usize]) {
            (Keyword::ForeignFloat, _) => Some(Foreign::Float),
            (Keyword::ForeignType | Keyword::Metadata | Keyword::Target, _) => Some(Foreign::Other),
            // Integers, and LLVM 23's bytes.
            (_, b'i' | b'b') => {
                self.digits(Span { start: span.start + 1, ..span }).map(|_| Foreign::Int)
            }
            _ => None,
        }
    }

    pub(super) fn ty(&mut self) -> Read<Type> {
        let start = self.token.span.start;
        let ty = match self.known_type() {
            Some(ty) => {
                self.lexer.advance_to_local();
                ty
            }
            None => self.new_type(start)?,
        };
        let goes_on = self.token.keyword == Keyword::AddressSpace || self.at(b'*') || self.at(b'(');
        if goes_on { self.suffixes(start, ty) } else { Ok(ty) }
    }

    /// Interns the text from `start` as a type.
    fn foreign(&mut self, start: u32, what: Foreign) -> Read<Type> {
        let span = self.since(start);
        let spelling = self.slice(span);
        self.function.symbols.intern_type(spelling, what).ok_or_else(|| {
            Fault::new(Code::Limit, span, "the module is past the limit of 2 million names".into())
        })
    }

    /// A keyword's type, or a recent vector's, all of which then counts as the current token.
    #[inline(always)]
    fn known_type(&mut self) -> Option<Type> {
        if let Keyword::Type(code) = self.token.keyword {
            return Some(Type::builtin(code));
        }
        let (length, spelling) = self.vector_spelling();
        let ty = self.vectors.get(spelling)?;
        self.lexer.token.span.end = self.token.span.start + length as u32;
        Some(ty)
    }

    /// From a `<` to the first `>`.
    #[inline(always)]
    fn vector_spelling(&self) -> (usize, Option<Spelling>) {
        let start = self.token.span.start;
        let length = scan::distance(self.text.as_bytes(), start as usize, b'>') + 1;
        (length, if self.at(b'<') { Spelling::of(self.text, start, length) } else { None })
    }

    #[inline(never)]
    fn new_type(&mut self, start: u32) -> Read<Type> {
        let (length, spelling) = self.vector_spelling();
        let ty = self.composite(start)?;
        if self.end as usize == start as usize + length && ty.symbol().is_none() {
            self.vectors.note(spelling, ty);
        }
        Ok(ty)
    }

    #[inline(never)]
    fn composite(&mut self, start: u32) -> Read<Type> {
        if !self.at_type() {
            return Err(self.expected("a type"));
        }
        if let Some(what) = self.foreign_word() {
            let has_parameters = self.token.keyword == Keyword::Target;
            self.advance();
            if has_parameters {
                self.skip()?;
            }
            return self.foreign(start, what);
        }
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.too_deep());
        }
        let kind = self.token.kind;
        let first = self.advance();
        let (mut known, mut length, mut lane) = (Err(Foreign::Other), None, None);
        let (is_packed, first_member) =
            (kind == Kind::Punctuation(b'<') && self.eat(b'{'), self.members.len());
        let mut member = |reader: &mut Self| reader.ty().map(|ty| reader.members.push(ty));
        match kind {
            Kind::Punctuation(b'<') if is_packed => {
                self.list(b'}', &mut member)?;
                self.expect(b'>')?;
            }
            Kind::Punctuation(b'<') => {
                let (element, lanes) = self.vector()?;
                known = lanes.map(|it| element.with_lanes(it)).ok_or(Foreign::Vector);
                lane = lanes.is_none().then_some(element);
            }
            Kind::Punctuation(b'[') => {
                length = Some(self.count()?);
                self.expect_word("x")?;
                member(self)?;
                self.expect(b']')?;
            }
            Kind::Punctuation(_) => self.list(b'}', &mut member)?,
            _ => {
                known = self
                    .type_aliases
                    .get(self.slice(first).as_bytes())
                    .copied()
                    .ok_or(Foreign::Other)
            }
        }
        self.nesting -= 1;
        let ty = known.or_else(|what| self.foreign(start, what))?;
        let symbols = &mut self.function.symbols;
        if let Some(element) = lane {
            symbols.wide_vectors.entry(ty, || element);
        }
        let members = self.members.drain(first_member..);
        if members.len() > 0 && symbols.aggregates.get(ty).is_none() {
            symbols.add_aggregate(Aggregate { ty, members: members.collect(), length, is_packed });
        }
        Ok(ty)
    }

    /// After the `<`. Gives the element and, unless it cannot be taken apart, the lanes.
    fn vector(&mut self) -> Read<(Type, Option<usize>)> {
        let is_scalable = self.eat_word("vscale");
        if is_scalable {
            self.expect_word("x")?;
        }
        let (start, lanes) = (self.token.span.start, self.count()?);
        self.expect_word("x")?;
        let element = self.ty()?;
        if lanes == 0 || element.is_vector() || matches!(element, Type::VOID | Type::LABEL) {
            return Err(self.invalid(self.since(start), "is not a valid vector"));
        }
        self.expect(b'>')?;
        let is_plain = !is_scalable && lanes <= Type::MAX_LANES as u64;
        Ok((element, is_plain.then_some(lanes as usize)))
    }

    /// Address spaces, typed pointers and function types.
    #[inline(never)]
    fn suffixes(&mut self, start: u32, mut ty: Type) -> Read<Type> {
        // Only the whole is interned: doing so for each star would take quadratic time.
        let (mut what, mut depth) = (None, self.nesting);
        loop {
            let is_opaque = what.is_none() && ty == Type::PTR;
            if self.eat_keyword(Keyword::AddressSpace) {
                let address_space = self.address_space()?;
                if !is_opaque {
                    self.expect(b'*')?;
                }
                what = Some(Foreign::Pointer { address_space, typed: !is_opaque });
            } else if self.eat(b'*') {
                what = Some(Foreign::Pointer { address_space: 0, typed: true });
            } else if self.at(b'(') && !matches!(what, Some(Foreign::Other)) {
                // Each is the result of the next.
                depth += 1;
                if depth > MAX_NESTING {
                    return Err(self.too_deep());
                }
                if let Some(what) = what {
                    ty = self.foreign(start, what)?;
                }
                self.function_type(ty)?;
                what = Some(Foreign::Other);
            } else {
                return what.map_or(Ok(ty), |what| self.foreign(start, what));
            }
            self.dialect.typed_pointers |=
                matches!(what, Some(Foreign::Pointer { typed: true, .. }));
        }
    }

    fn function_type(&mut self, returned: Type) -> Read {
        self.expect(b'(')?;
        self.list(b')', &mut |reader| {
            if reader.eat_keyword(Keyword::Ellipsis) { Ok(()) } else { reader.ty().map(drop) }
        })?;
        self.returned = Some(returned);
        Ok(())
    }

    fn address_space(&mut self) -> Read<u32> {
        self.expect(b'(')?;
        // A string names a space that only the data layout can number.
        let space = match self.token.kind {
            Kind::String => self.string().map(|_| u32::MAX)?,
            _ => self.count()? as u32,
        };
        self.expect(b')')?;
        Ok(space)
    }
}
