//! Everything outside function bodies.

use super::{Keyword, Kind, Read, Reader};
use crate::error::Span;
use crate::format::llvm::source::TargetAttributes;
use crate::ir::{Aggregate, Foreign, Op, Symbol, Variable};

impl<'a> Reader<'a> {
    #[inline(never)]
    pub fn scan_module(&mut self) -> Read {
        let mut shader_model = None;
        while self.token.kind != Kind::End {
            let start = self.token.span.start;
            self.function.clear();
            self.source.uses.clear();
            match (self.token.kind, self.word()) {
                (_, "define") => self.scan_definition()?,
                (_, "declare") => self.declaration()?,
                (_, "attributes") => self.attribute_group()?,
                (_, "target" | "source_filename") => self.preamble()?,
                (Kind::Global, _) => self.global()?,
                (Kind::Local, _) => self.type_definition()?,
                (Kind::MetadataId | Kind::MetadataName, _) => {
                    self.metadata_node(&mut shader_model)?
                }
                (kind, word) if kind == Kind::Other || self.token.keyword.begins_entity() => {
                    self.advance();
                    self.skip_rest_of_entity()?;
                    if word.starts_with("uselistorder") {
                        self.module.use_list_orders.push(self.since(start));
                    }
                }
                _ => return Err(self.expected("LLVM IR: a function, global, type or metadata")),
            }
        }
        Ok(())
    }

    /// A file that was cut short still parses, but refers to what it lost.
    #[inline(never)]
    pub fn check_references(&self) -> Read {
        let is_intrinsic =
            |span| self.slice(span)[1..].trim_start_matches('"').starts_with("llvm.");
        let globals = self.module.globals.iter().filter(|global| !global.is_defined);
        let globals = globals.filter_map(|global| global.first_use).filter(|&at| !is_intrinsic(at));
        let metadata = self.last_metadata_use.filter(|&(id, _)| Some(id) > self.last_metadata);
        let first = globals.chain(metadata.map(|(_, span)| span)).min_by_key(|span| span.start);
        first.map_or(Ok(()), |span| Err(self.invalid(span, "is not defined")))
    }

    fn at_end_of_entity(&self) -> bool {
        match self.token.kind {
            Kind::End => true,
            Kind::Word => {
                self.at_misspelt_entity()
                    || self.token.keyword.begins_entity()
                        && self.peek().kind != Kind::Punctuation(b'(')
            }
            _ => self.at_definition(),
        }
    }

    fn at_misspelt_entity(&self) -> bool {
        self.text[..self.token.span.start as usize].ends_with('\n')
            && !self.text[..self.end as usize].ends_with(',')
            && self.line_has_more_than_attributes()
    }

    fn skip_rest_of_entity(&mut self) -> Read {
        while !self.at_end_of_entity() {
            self.skip()?;
        }
        Ok(())
    }

    #[inline(never)]
    fn preamble(&mut self) -> Read {
        let is_target = self.eat_word("target");
        let is_triple = is_target && self.word() == "triple";
        if is_target && !is_triple && self.word() != "datalayout" {
            return Err(self.expected("'triple' or 'datalayout'"));
        }
        self.advance();
        self.expect(b'=')?;
        let (span, value) = (self.token.span, self.string()?);
        if is_triple {
            (self.module.triple, self.module.target.triple) = (Some(span), Some(value));
            // Only DXC writes this triple, even where a module has no pointer to show it.
            self.dialect.typed_pointers |= value == "dxil-ms-dx";
        } else if is_target {
            self.function.symbols.set_data_layout(value);
        }
        self.note_end_of_types();
        Ok(())
    }

    fn note_end_of_types(&mut self) {
        if self.module.definitions.is_empty() {
            self.module.end_of_types = Some(self.end);
        }
    }

    #[inline(never)]
    fn type_definition(&mut self) -> Read {
        let name = self.advance();
        self.expect(b'=')?;
        self.expect_word("type")?;
        if !self.eat_word("opaque") {
            let ty = self.ty()?;
            if ty.is_vector() || ty.symbol().is_none() {
                *self.type_aliases.entry(self.slice(name).as_bytes(), || ty) = ty;
            }
            let (spelling, symbols) = (self.slice(name), &mut self.function.symbols);
            let body = symbols.aggregates.get(ty).cloned();
            let named = symbols.intern_type(spelling, Foreign::Other);
            if let Some((named, body)) = named.zip(body) {
                symbols.add_aggregate(Aggregate { ty: named, ..body });
            }
        }
        if let Some(name) = self.slice(name).strip_prefix("%dx.types.") {
            self.module.dxil_types.push(name);
        }
        self.note_end_of_types();
        Ok(())
    }

    fn define_global(&mut self, name: Span) -> Read<Symbol> {
        let symbol = self.global_symbol(name);
        if core::mem::replace(&mut self.module.global(symbol).is_defined, true) {
            return Err(self.invalid(name, "is defined twice"));
        }
        Ok(symbol)
    }

    #[inline(never)]
    fn global(&mut self) -> Read {
        let name = self.advance();
        let symbol = self.define_global(name)?;
        self.expect(b'=')?;
        let is_external = matches!(self.word(), "external" | "extern_weak");
        self.attributes(|it| matches!(it.word(), "global" | "constant" | "alias" | "ifunc"))?;
        if !self.eat_word("global") && !self.eat_word("constant") {
            if self.token.kind != Kind::Word {
                return Err(self.expected("'global', 'constant' or 'alias'"));
            }
            return self.skip_rest_of_entity();
        }
        self.module.global(symbol).contents = self.token.span.start;
        let mut variable = Variable { ty: self.ty()?, words: None, alignment: 0, is_external };
        if !is_external {
            self.constant(variable.ty)?;
            self.module.global(symbol).casts_pointer = self.casts_pointer_since(name.start);
        }
        while !self.at_end_of_entity() {
            if self.eat_keyword(Keyword::Align) {
                self.module.global(symbol).alignment = Some(self.token.span);
                variable.alignment = self.alignment()?;
            } else {
                self.skip()?;
            }
        }
        self.function.symbols.set_variable(symbol, variable);
        Ok(())
    }

    #[inline(never)]
    fn declaration(&mut self) -> Read {
        let start = self.advance().start;
        while self.token.kind == Kind::MetadataName {
            self.advance();
            self.metadata()?;
        }
        let (name, _) = self.signature(false)?;
        let symbol = self.define_global(name)?;
        self.skip_rest_of_entity()?;
        self.module.global(symbol).declaration = Some(Span { start, end: self.end });
        self.module.end_of_functions = self.end;
        Ok(())
    }

    #[inline(never)]
    fn scan_definition(&mut self) -> Read {
        let start = self.advance().start;
        self.module.definitions.push(start);
        let (name, _) = self.signature(false)?;
        self.define_global(name)?;
        self.rest_of_header(true)?;
        let opener = self.token.span;
        let Some(end) = self.lexer.end_of_braces() else {
            // Reading it finds the place where it goes wrong.
            let fault = self.read_function(self.module.definitions.len() - 1).err();
            return Err(fault.unwrap_or_else(|| self.unclosed(opener)));
        };
        self.module.end_of_functions = end as u32;
        self.seek(end);
        Ok(())
    }

    #[inline(never)]
    fn attribute_group(&mut self) -> Read {
        self.advance();
        if self.token.kind != Kind::AttributeGroup {
            return Err(self.expected("an attribute group"));
        }
        let (id, mut found) = (self.id(self.token.span), TargetAttributes::default());
        self.skip_token()?;
        self.expect(b'=')?;
        self.expect(b'{')?;
        while !self.eat(b'}') {
            found.is_nobuiltin |= self.word() == "nobuiltin";
            self.attribute(&mut found)?;
        }
        *self.module.attribute_groups.entry(id, || found) = found;
        self.module.end_of_attributes = Some(self.end);
        Ok(())
    }

    /// `shader_model` holds the id that `!dx.shaderModel` names, once that is read.
    #[inline(never)]
    fn metadata_node(&mut self, shader_model: &mut Option<&'a str>) -> Read {
        let (is_numbered, name) = (self.token.kind == Kind::MetadataId, self.advance());
        if is_numbered {
            self.last_metadata = self.last_metadata.max(Some(self.id(name)));
        }
        self.module.names_compiler |= self.slice(name) == "!llvm.ident";
        self.module.names_opencl |= self.slice(name) == "!opencl.ocl.version";
        self.expect(b'=')?;
        self.eat_word("distinct");
        let start = self.token.span.start;
        self.metadata()?;
        let contents = || self.slice(self.since(start)).trim_matches(['!', '{', '}', ' ']);
        if self.slice(name) == "!dx.shaderModel" {
            *shader_model = Some(contents());
        } else if *shader_model == Some(&self.slice(name)[1..]) {
            self.module.target.shader = parse_shader_model(contents());
        }
        Ok(())
    }

    /// What a call to this global is.
    pub(super) fn classify(&mut self, callee: Symbol) -> Op {
        let name = self.function.symbols.name(callee);
        *self.module.global(callee).call.get_or_insert_with(|| super::call::classify(name))
    }
}

/// From `"cs", i32 6, i32 0`.
fn parse_shader_model(fields: &str) -> Option<(&str, (u8, u8))> {
    let mut fields = fields.split(',').map(|field| field.trim_ascii());
    let stage = fields.next()?.trim_matches('"');
    let mut number = || fields.next()?.strip_prefix("i32 ")?.parse().ok();
    Some((stage, (number()?, number()?)))
}
