//! Turns each site into a call to its helper. No edit adds or removes a line.

use super::read::Site;
use super::spelling::WGSL;
use super::tokens::{self, Token, is_word_character};
use crate::error::{Code, Fault, Span};
use crate::format::source::Helpers;
use crate::ir::Type;
use alloc::{format, string::String, vec::Vec};

pub struct Editor<'a, 't> {
    pub source: &'a str,
    pub tokens: &'t [Token<'a>],
    /// The names at module scope, each of which hides any built-in that shares it.
    pub declared: Vec<&'t Token<'a>>,
    /// Begins every name that is added, and none of the source's.
    pub prefix: String,
    /// Module-scope declarations, to go after the source.
    pub appendix: String,
    edits: Vec<(Span, String)>,
    /// Insertions at the top of a block, which go ahead of any edit to its first statement.
    locals: Vec<(Span, String)>,
    /// The vectors that have been given an alias.
    aliased: Vec<Type>,
    /// How many indices have been saved.
    temporaries: usize,
    /// The source's declarations that have had to take the prefix.
    renamed: Vec<&'a str>,
}

impl<'a, 't> Editor<'a, 't> {
    pub fn new(source: &'a str, tokens: &'t [Token<'a>]) -> Self {
        // From the source's hash, so that files that are lowered apart can still be joined.
        let fnv = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        let mut tag = tokens.iter().flat_map(|it| it.text.bytes()).fold(0x811C_9DC5, fnv) >> 16;
        while source.contains(&format!("lk{tag:04x}_")) {
            tag = source.bytes().fold(tag + 1, fnv) >> 1;
        }
        let (appendix, edits, locals, aliased, renamed) = Default::default();
        let prefix = format!("lk{tag:04x}_");
        let outermost = (0..tokens.len()).filter(|&at| tokens[at].depth == 0);
        let declared =
            outermost.filter_map(|at| Some(&tokens[tokens::name_declared(tokens, at)?])).collect();
        Editor {
            source,
            tokens,
            declared,
            prefix,
            appendix,
            edits,
            locals,
            aliased,
            temporaries: 0,
            renamed,
        }
    }

    pub fn hides(&self, name: &str) -> bool {
        self.declared.iter().any(|token| token.text == name)
    }

    fn replace(&mut self, token: usize, text: String) {
        self.edits.push((self.tokens[token].span, text));
    }

    /// Insertions at one place keep the order in which they are made.
    fn insert(&mut self, at: u32, text: String) {
        self.edits.push((Span { start: at, end: at }, text));
    }

    /// WGSL cannot name a built-in that a module-scope declaration hides. So where the helpers
    /// cannot do without one, that declaration takes the prefix. `is_public` names are the host's to use.
    pub fn uncover_built_ins(
        &mut self,
        calls: &[(&Site, String)],
        helpers: &Helpers,
        is_public: &dyn Fn(&str) -> bool,
    ) -> Result<(), Fault<Span>> {
        let mut needed = Vec::from_iter(helpers.relied_on());
        if calls.iter().any(|(site, _)| self.is_in_for_header(site)) {
            // To save an index.
            needed.extend(["i32", "ptr", "function"]);
        }
        for name in self.declared.iter().filter(|name| needed.contains(&name.text)) {
            if is_public(name.text) {
                let message =
                    format!("'{}' hides a built-in that the lowering needs; rename it", name.text);
                return Err(Fault::new(Code::Unsupported, name.span, message));
            }
            self.renamed.push(name.text);
        }
        Ok(())
    }

    /// Whether the token names a declaration that is renamed, and not a member or an extension.
    fn is_renamed(&self, index: usize) -> bool {
        let token = &self.tokens[index];
        let is_member = || {
            if token.depth != 1 || self.tokens[index + 1].text != ":" {
                return false;
            }
            let opener = self.tokens[..index].iter().rposition(|it| it.depth == 0);
            let keyword = opener.and_then(|at| at.checked_sub(2)).map(|at| self.tokens[at].text);
            keyword == Some("struct")
        };
        let is_extension = || {
            let mut before = self.tokens[..index].iter().rev().take_while(|it| it.text != ";");
            token.depth == 0 && before.any(|it| it.text == "enable")
        };
        self.renamed.contains(&token.text)
            && index > 0
            && self.tokens[index - 1].text != "."
            && !is_member()
            && !is_extension()
    }

    pub fn redirect(&mut self, site: &Site, helper: &str, helpers: &mut Helpers) {
        if self.tokens[site.pivot].text != "%" {
            return self.replace(site.pivot, helper.into());
        }
        // A vector's constructor takes a scalar or a vector alike.
        let [left, right] =
            site.may_be_scalar.map(|it| it.then(|| self.constructor(site, helpers)));
        let end = self.tokens[site.tokens.end - 1].span.end;
        self.insert(end, if right.is_some() { "))" } else { ")" }.into());
        let right = right.unwrap_or_default();
        let mut operator = self.tokens[site.pivot].span;
        let is_compound = self.tokens[site.pivot + 1].text == "=";
        let joint = if is_compound {
            operator.end += 1;
            self.assign(site, helper)
        } else {
            let start = self.tokens[site.tokens.start].span.start;
            let follows_word = self.source[..start as usize].ends_with(is_word_character);
            let (gap, opener) =
                (if follows_word { " " } else { "" }, left.as_deref().unwrap_or(""));
            self.insert(start, format!("{gap}{helper}({opener}"));
            if self.source[self.tokens[site.pivot - 1].span.end as usize..].starts_with(" %") {
                operator.start -= 1;
            }
            if left.is_some() { ")," } else { "," }.into()
        };
        self.edits.push((operator, joint));
        self.insert(self.tokens[site.pivot + 1 + usize::from(is_compound)].span.start, right);
    }

    /// By an alias, which no local name can hide.
    fn constructor(&mut self, site: &Site, helpers: &mut Helpers) -> String {
        let ty = site.operation.result.ty;
        let name = format!("{}{}", self.prefix, &WGSL.tag(ty.into())[1..]);
        if !self.aliased.contains(&ty) {
            self.aliased.push(ty);
            self.appendix += &format!("\nalias {name} = {};\n", helpers.type_name(ty.into()));
        }
        name + "("
    }

    /// Whether it is a `%=` there, where there is no room for a block.
    fn is_in_for_header(&self, site: &Site) -> bool {
        let text = |at: usize| self.tokens.get(at).map_or("", |token| token.text);
        text(site.pivot + 1) == "="
            && (text(site.tokens.start - 1) == "(" || text(site.tokens.end) == ")")
    }

    /// What takes the place of `%=`. The target is named twice, so an index that may call a
    /// function is worked out once and saved.
    fn assign(&mut self, site: &Site, helper: &str) -> String {
        let (tokens, first) = (self.tokens, site.tokens.start);
        let is_call =
            |pair: &[Token]| pair[1].text == "(" && (pair[0].is_word() || pair[0].text == ">");
        let may_call = |pair: &[Token]| is_call(pair) || pair[1].text == "%";
        let saves = tokens[first..site.pivot].windows(2).any(may_call);
        let hoists = saves && !self.is_in_for_header(site);
        if hoists {
            self.insert(tokens[first].span.start, "{ ".into());
            self.insert(tokens[site.tokens.end].span.end, " }".into());
        }
        let (mut target, mut at) = (String::new(), first);
        while at < site.pivot {
            if saves && tokens[at].text == "[" {
                let inside = tokens[at + 1..].iter().take_while(|it| it.depth > tokens[at].depth);
                let close = at + 1 + inside.count();
                target += &format!("[{}]", self.save_index(at, close, hoists));
                at = close;
            } else {
                let is_apart = at > first && tokens[at - 1].span.end < tokens[at].span.start;
                target += if is_apart { " " } else { "" };
                target += if self.is_renamed(at) { &self.prefix } else { "" };
                target += tokens[at].text;
                if hoists {
                    self.replace(at, String::new());
                }
            }
            at += 1;
        }
        if hoists {
            format!("{target} = {helper}({target},")
        } else {
            format!("= {helper}({target},")
        }
    }

    /// Gives the name that holds the index between two brackets.
    fn save_index(&mut self, open: usize, close: usize, hoists: bool) -> String {
        let name = format!("{}index{}", self.prefix, self.temporaries);
        self.temporaries += 1;
        if hoists {
            self.replace(open, format!("let {name} = "));
            self.replace(close, ";".into());
        } else {
            // A local holds it, since a private variable would count as not uniform.
            let mut around = self.tokens[..open].iter().rev();
            let header = around.find(|it| it.text == "for").map_or(0, |it| it.depth);
            if let Some(block) = around.find(|it| it.depth < header) {
                let place = Span { start: block.span.end, end: block.span.end };
                self.locals.push((place, format!(" var {name} = 0;")));
            }
            let integer = format!("{name}_type");
            self.appendix += &format!(
                "\nalias {integer} = i32;\n\
                 fn {name}_save(p: ptr<function, i32>, x: i32) -> i32 {{ *p = x; return x; }}\n"
            );
            self.replace(open, format!("[{name}_save(&{name}, {integer}("));
            self.replace(close, "))]".into());
        }
        name
    }

    pub fn finish(mut self) -> String {
        for index in 0..if self.renamed.is_empty() { 0 } else { self.tokens.len() } {
            if self.is_renamed(index) {
                self.replace(index, format!("{}{}", self.prefix, self.tokens[index].text));
            }
        }
        let mut edits = self.locals;
        edits.append(&mut self.edits);
        let order = tokens::sorted(&mut edits.iter().map(|(span, _)| [span.start, span.end]));
        let (mut code, mut copied) = (String::new(), 0);
        for (span, text) in order.map(|index| &edits[index]) {
            // A token that was moved is renamed where it went.
            if let Some(kept) = self.source.get(copied..span.start as usize) {
                code += kept;
                code += text;
                copied = span.end as usize;
            }
        }
        code += &self.source[copied..];
        if !code.ends_with('\n') {
            self.appendix.insert(0, '\n');
        }
        let is_crlf = self.source.contains("\r\n");
        code + &if is_crlf { self.appendix.replace('\n', "\r\n") } else { self.appendix }
    }
}
