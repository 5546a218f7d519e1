//! Reads the initial value of a global again, as the words that a pass has made of it.

use super::{Keyword, Kind, Read, Reader};
use crate::error::{Code, Fault, Span};
use crate::format::llvm::lexer::string_bytes;
use crate::format::llvm::source::Edit;
use crate::ir::{Layout, Op, Type};
use alloc::{format, string::String, vec, vec::Vec};

/// In all. A short text can stand for any number of zeros, and each must then be written.
const MAX_BYTES: u64 = 16 << 20;

impl Reader<'_> {
    /// The changes to the globals that are now held in words.
    #[inline(never)]
    pub fn retyped_globals(&mut self) -> Read<Vec<Edit>> {
        let (mut edits, mut room) = (Vec::new(), MAX_BYTES);
        for symbol in self.function.symbols.in_words.clone() {
            let Some(variable) = self.function.symbols.variable(symbol) else { continue };
            let (Some(words), global) = (variable.words, *self.module.global(symbol)) else {
                continue;
            };
            self.seek(global.contents as usize);
            let ty = self.ty()?;
            let mut text = self.function.symbols.type_name(words) + " ";
            if matches!(self.token.keyword, Keyword::Zero | Keyword::Undef | Keyword::Poison) {
                // Poison in one byte would be poison in its whole word.
                text +=
                    if self.token.keyword == Keyword::Zero { "zeroinitializer" } else { "undef" };
                self.advance();
            } else {
                let size = Layout::new(&self.function.symbols).size(words).unwrap_or(0);
                room = room.checked_sub(size).ok_or_else(|| too_large(self.token.span))?;
                let mut bytes = vec![0; size as usize];
                self.constant_bytes(ty, &mut bytes)?;
                text += &spell(&bytes, words);
            }
            let alignment = format!("{}", 1u64 << (variable.alignment - 1));
            match global.alignment {
                Some(span) => edits.push(Edit { span, text: alignment }),
                None => text += &format!(", align {alignment}"),
            }
            edits.push(Edit { span: self.since(global.contents), text });
        }
        Ok(edits)
    }

    /// Puts a constant of type `ty` at the start of `bytes`, which are zero.
    fn constant_bytes(&mut self, ty: Type, bytes: &mut [u8]) -> Read {
        let start = self.token.span.start;
        if self.eat_word("c") {
            let quoted = self.expect_kind(Kind::String, "a string")?;
            let text = string_bytes(self.slice(quoted).as_bytes());
            bytes.iter_mut().zip(text).for_each(|(to, from)| *to = from);
            return Ok(());
        }
        if ty.is_vector() || !matches!(self.token.kind, Kind::Punctuation(b'[' | b'{' | b'<')) {
            self.function.clear();
            self.source.uses.clear();
            let (value, f) = (self.constant(ty)?, &self.function);
            let size = (ty.width() as usize).div_ceil(8);
            for (lane, bytes) in bytes.chunks_mut(size.max(1)).take(ty.lanes().max(1)).enumerate() {
                let lane = f.operands(value).get(lane).copied().unwrap_or(value);
                let is_blank = matches!(f[lane].op, Op::Zero | Op::Undef | Op::Poison);
                let bits = f.bits(lane).or(is_blank.then_some(0));
                let bits = bits.ok_or_else(|| not_plain(self.since(start)))?;
                bytes.iter_mut().zip(bits.to_le_bytes()).for_each(|(to, from)| *to = from);
            }
            return Ok(());
        }
        let is_packed = self.eat(b'<');
        let closer = if self.at(b'[') { b']' } else { b'}' };
        self.advance();
        let mut index = 0;
        self.list(closer, &mut |reader| {
            let (at, member) = (reader.token.span, reader.ty()?);
            let layout = Layout::new(&reader.function.symbols);
            let offset =
                reader.function.symbols.aggregates.get(ty).and_then(|it| match it.length {
                    Some(_) => layout.size(member)?.checked_mul(index as u64),
                    None => Some(layout.member(it, index)?.0),
                });
            let rest = offset.and_then(|it| bytes.get_mut(usize::try_from(it).ok()?..));
            index += 1;
            reader.constant_bytes(member, rest.ok_or_else(|| not_plain(at))?)
        })?;
        if is_packed { self.expect(b'>') } else { Ok(()) }
    }
}

fn spell(bytes: &[u8], words: Type) -> String {
    let mut numbers = bytes.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word));
    let first = numbers.next().unwrap_or(0);
    if words == Type::I32 {
        return format!("{first}");
    }
    numbers.fold(format!("[i32 {first}"), |text, number| text + &format!(", i32 {number}")) + "]"
}

fn not_plain(span: Span) -> Fault<Span> {
    let message = "cannot hold this global as i32 for dxil; write a plain number here";
    Fault::new(Code::Unsupported, span, message.into())
}

fn too_large(span: Span) -> Fault<Span> {
    let message =
        format!("the globals to rewrite as i32 are past the limit of {} MiB", MAX_BYTES >> 20);
    Fault::new(Code::Limit, span, message)
}
