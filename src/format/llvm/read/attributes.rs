//! Attributes, linkage, calling conventions and the other words around a type or a name.

use super::{Keyword, Kind, Read, Reader, unescape};
use crate::error::Span;
use crate::format::llvm::source::TargetAttributes;
use alloc::string::String;

impl Reader<'_> {
    /// Takes one attribute, and notes in `found` what it says of the target.
    pub(super) fn attribute(&mut self, found: &mut TargetAttributes) -> Read {
        match self.token.kind {
            Kind::String => {
                let key = self.unescaped_string()?;
                let value = if self.eat(b'=') { self.unescaped_string()? } else { String::new() };
                let symbols = &mut self.function.symbols;
                match &*key {
                    "target-cpu" => found.cpu = Some(symbols.intern(&value)),
                    "target-features" => found.features = Some(symbols.intern(&value)),
                    _ => {}
                }
                Ok(())
            }
            Kind::AttributeGroup => {
                if let Some(group) = self.module.attribute_groups.get(self.id(self.token.span)) {
                    found.cpu = group.cpu.or(found.cpu);
                    found.features = group.features.or(found.features);
                }
                self.skip_token()
            }
            Kind::Word => {
                let takes_number =
                    self.token.keyword == Keyword::Align || self.token.keyword == Keyword::Cc;
                self.advance();
                let has_value = self.eat(b'=') || takes_number || self.at(b'(');
                if has_value { self.skip() } else { Ok(()) }
            }
            _ => Err(self.expected("an attribute")),
        }
    }

    /// A string's contents, with only the escapes that it needs.
    fn unescaped_string(&mut self) -> Read<String> {
        let quoted = self.expect_kind(Kind::String, "a string")?;
        Ok(unescape(self.slice(quoted).as_bytes()).trim_matches('"').into())
    }

    /// Attributes are an open set, so only a name or a body on its line tells that an unknown
    /// word begins something else.
    pub(super) fn line_has_more_than_attributes(&self) -> bool {
        let rest = self.text.as_bytes()[self.token.span.start as usize..].iter();
        rest.take_while(|it| !b"\n\r;".contains(it)).any(|it| b"@%{".contains(it))
    }

    /// Takes attributes until `is_end`, which is asked at each keyword. Gives their text.
    pub(super) fn attributes(&mut self, is_end: fn(&Self) -> bool) -> Read<Span> {
        let start = self.token.span.start;
        while match self.token.kind {
            Kind::Word => !is_end(self),
            kind => matches!(kind, Kind::String | Kind::AttributeGroup),
        } {
            self.attribute(&mut TargetAttributes::default())?;
        }
        Ok(self.since(start))
    }
}
