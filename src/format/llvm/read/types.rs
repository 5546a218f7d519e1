//! Types.

use super::{Kind, MAX_NESTING, Read, Reader, digits};
use crate::error::{Code, Fault};
use crate::ir::{Aggregate, Foreign, Type};

enum Keyword {
    Builtin(Type),
    Foreign(Foreign),
}

#[inline]
fn keyword(word: &str) -> Option<Keyword> {
    Some(Keyword::Builtin(match word {
        "float" => Type::F32,
        "i32" => Type::I32,
        "ptr" => Type::PTR,
        "i64" => Type::I64,
        "i1" => Type::I1,
        "label" => Type::LABEL,
        "double" => Type::F64,
        "half" => Type::F16,
        "i8" => Type::I8,
        "i16" => Type::I16,
        "void" => Type::VOID,
        _ => return foreign_keyword(word).map(Keyword::Foreign),
    }))
}

fn foreign_keyword(word: &str) -> Option<Foreign> {
    match word {
        "bfloat" | "x86_fp80" | "fp128" | "ppc_fp128" => Some(Foreign::Float),
        "metadata" | "token" | "x86_mmx" | "x86_amx" | "target" => Some(Foreign::Other),
        // Integers, and LLVM 23's bytes.
        _ => digits(word.strip_prefix(['i', 'b'])?).map(|_| Foreign::Int),
    }
}

/// Recent vector types by their spelling, which is five tokens and most of dense code's text.
#[derive(Default)]
pub struct VectorCache([(u128, Type); 32]);

impl VectorCache {
    /// The bytes up to the first `>`, if they are few, and how many they are.
    #[inline]
    fn key(text: &[u8]) -> Option<(u128, usize)> {
        const ONES: u128 = u128::MAX / 0xFF;
        let bytes = u128::from_le_bytes(*text.first_chunk()?);
        let differences = bytes ^ (ONES * u128::from(b'>'));
        let closers = differences.wrapping_sub(ONES) & !differences & (ONES << 7);
        let length = closers.trailing_zeros() as usize / 8 + 1;
        (closers != 0).then_some((bytes & (closers ^ closers.wrapping_sub(1)), length))
    }

    #[inline]
    fn slot(key: u128) -> usize {
        ((key as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59) as usize
    }
}

impl Reader<'_> {
    pub(super) fn at_type(&self) -> bool {
        match self.token.kind {
            Kind::Word => keyword(self.word()).is_some(),
            kind => matches!(kind, Kind::Local | Kind::Punctuation(b'<' | b'[' | b'{')),
        }
    }

    pub(super) fn ty(&mut self) -> Read<Type> {
        let start = self.token.span.start;
        let ty = match keyword(self.word()) {
            None if self.at(b'<') => self.cached_vector(start)?,
            Some(Keyword::Builtin(ty)) => {
                self.advance();
                ty
            }
            Some(Keyword::Foreign(what)) => {
                let name = self.advance();
                if self.slice(name) == "target" {
                    self.skip()?;
                }
                self.foreign(start, what)?
            }
            None => self.composite(start)?,
        };
        let may_go_on = matches!(self.token.kind, Kind::Word | Kind::Punctuation(b'*' | b'('));
        if may_go_on { self.suffixes(start, ty) } else { Ok(ty) }
    }

    /// Interns the text from `start` as a type.
    fn foreign(&mut self, start: u32, what: Foreign) -> Read<Type> {
        let span = self.since(start);
        let spelling = self.slice(span);
        self.function.symbols.intern_type(spelling, what).ok_or_else(|| {
            Fault::new(Code::Limit, span, "the module is past the limit of 2 million names".into())
        })
    }

    fn cached_vector(&mut self, start: u32) -> Read<Type> {
        let Some((key, length)) = VectorCache::key(&self.text.as_bytes()[start as usize..]) else {
            return self.composite(start);
        };
        let slot = VectorCache::slot(key);
        if let (true, ty) = (self.vectors.0[slot].0 == key, self.vectors.0[slot].1) {
            self.seek(start as usize + length);
            return Ok(ty);
        }
        let ty = self.composite(start)?;
        if self.end as usize == start as usize + length && ty.symbol().is_none() {
            self.vectors.0[slot] = (key, ty);
        }
        Ok(ty)
    }

    #[inline(never)]
    fn composite(&mut self, start: u32) -> Read<Type> {
        if !self.at_type() {
            return Err(self.expected("a type"));
        }
        self.nesting += 1;
        if self.nesting > MAX_NESTING {
            return Err(self.too_deep());
        }
        let kind = self.token.kind;
        let first = self.advance();
        let (mut known, mut length) = (Err(Foreign::Other), None);
        let (is_packed, first_member) =
            (kind == Kind::Punctuation(b'<') && self.eat(b'{'), self.members.len());
        let mut member = |reader: &mut Self| reader.ty().map(|ty| reader.members.push(ty));
        match kind {
            Kind::Punctuation(b'<') if is_packed => {
                self.list(b'}', &mut member)?;
                self.expect(b'>')?;
            }
            Kind::Punctuation(b'<') => known = self.vector()?.ok_or(Foreign::Vector),
            Kind::Punctuation(b'[') => {
                length = Some(self.count()?);
                self.expect_word("x")?;
                member(self)?;
                self.expect(b']')?;
            }
            Kind::Punctuation(_) => self.list(b'}', &mut member)?,
            _ => known = self.type_aliases.get(self.slice(first)).copied().ok_or(Foreign::Other),
        }
        self.nesting -= 1;
        let ty = known.or_else(|what| self.foreign(start, what))?;
        if self.members.len() > first_member {
            let members = self.members.drain(first_member..);
            let aggregate = || Aggregate { members: members.collect(), length, is_packed };
            self.function.symbols.aggregates.entry(ty).or_insert_with(aggregate);
        }
        Ok(ty)
    }

    /// After the `<`. `None` for a vector that cannot be taken apart.
    fn vector(&mut self) -> Read<Option<Type>> {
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
        Ok(is_plain.then(|| element.with_lanes(lanes as usize)))
    }

    /// Address spaces, typed pointers and function types.
    fn suffixes(&mut self, start: u32, mut ty: Type) -> Read<Type> {
        // Only the whole is interned: doing so for each star would take quadratic time.
        let mut what = None;
        loop {
            let is_opaque = what.is_none() && ty == Type::PTR;
            if self.eat_word("addrspace") {
                let address_space = self.address_space()?;
                if !is_opaque {
                    self.expect(b'*')?;
                }
                what = Some(Foreign::Pointer { address_space, typed: !is_opaque });
            } else if self.eat(b'*') {
                what = Some(Foreign::Pointer { address_space: 0, typed: true });
            } else if self.at(b'(') && !matches!(what, Some(Foreign::Other)) {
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
            if reader.eat_word("...") { Ok(()) } else { reader.ty().map(drop) }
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
