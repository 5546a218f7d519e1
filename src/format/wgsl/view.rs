//! The source as naga is shown it. What naga refuses is overwritten, and every offset and type stays.

use super::read::built_in_named;
use super::tokens::Token;
use crate::error::Span;
use alloc::{borrow::Cow, string::String, vec::Vec};
use core::ops::Range;

/// naga's limit. Tint's is sixteen times as high.
const MAX_ARRAY_ELEMENTS: usize = 2047;

pub struct View<'a> {
    pub text: Cow<'a, str>,
    /// Whether constants may have other values here than in the source.
    pub has_stand_ins: bool,
}

impl<'a> View<'a> {
    /// Blanks what has no bearing on any site.
    pub fn new(source: &'a str, tokens: &[Token]) -> Self {
        let mut view = View { text: Cow::Borrowed(source), has_stand_ins: false };
        // To hide a bracket would leave naga and the editor at odds over what is in scope.
        let is_list =
            |list: &[Token]| list.iter().all(|it| it.is_word() || matches!(it.text, "," | "."));
        if source.starts_with('\u{FEFF}') {
            view.overwrite(Span::new(0, 3), "");
        }
        for directive in tokens.split_inclusive(|token| token.text == ";") {
            match directive[0].text {
                "requires" if is_list(&directive[..directive.len() - 1]) => view.blank(directive),
                // It has the functions of this extension, and takes a name twice.
                "enable" => directive
                    .iter()
                    .filter(|token| token.text == "subgroups")
                    .for_each(|token| view.overwrite(token.span, "f16")),
                "diagnostic" => {}
                _ => break,
            }
        }
        // It takes this attribute on a function, but not on a statement.
        for at in (1..tokens.len()).filter(|&at| tokens[at].text == "diagnostic") {
            let attribute = &tokens[at - 1..];
            let length = attribute.iter().take(10).position(|token| token.text == ")");
            if let (Some(length @ 3..), "@", 1..) = (length, attribute[0].text, attribute[0].depth)
                && attribute[2].text == "("
                && is_list(&attribute[3..length])
            {
                view.blank(&attribute[..=length]);
            }
        }
        for (_, target) in
            swizzle_targets(tokens).filter(|it| !may_hold_site(&tokens[it.1.clone()]))
        {
            view.blank(&tokens[target.clone()]);
            view.overwrite(tokens[target.start].span, "_");
        }
        view
    }

    /// For a shader that naga has refused: puts something of the same type for what it lacks.
    pub fn add_stand_ins(&mut self, tokens: &[Token], hides: &dyn Fn(&str) -> bool) {
        let sums: Vec<_> =
            ["mix", "smoothstep", "quantizeToF16"].into_iter().filter(|it| !hides(it)).collect();
        let has_bitcast = !hides("bitcast");
        let mut members = Vec::new();
        for (at, pair) in tokens.windows(2).enumerate() {
            match (pair[0].text, pair[1].text) {
                _ if self.has_changed(&pair[0]) => {}
                (name, "(") if sums.contains(&name) => self.as_sum(tokens, at),
                ("bitcast", "<") if has_bitcast && !pair[0].is_kept => {
                    self.as_conversion(&tokens[at..])
                }
                (">", "(") => _ = self.as_zero_if_long(tokens, at + 1, MAX_ARRAY_ELEMENTS),
                (name, ":") if is_swizzle(name) && !members.contains(&name) => members.push(name),
                _ => {}
            }
        }
        for (at, _) in swizzle_targets(tokens) {
            let swizzle = &tokens[at];
            if !self.has_changed(swizzle) && !members.contains(&swizzle.text) {
                self.stand_in(swizzle.span, &swizzle.text[..1]);
            }
        }
    }

    /// Shows each table that states its type as zeros, which naga need not copy for each use.
    /// Gives the tokens that are left.
    pub fn empty_tables<'t>(&mut self, tokens: &[Token<'t>]) -> Vec<Token<'t>> {
        const SHORT_TABLE: usize = 16;
        let (mut left, mut at) = (Vec::new(), 0);
        while let Some(&token) = tokens.get(at) {
            left.push(token);
            if token.text == "(" && at > 0 && tokens[at - 1].text == ">" {
                at += self.as_zero_if_long(tokens, at, SHORT_TABLE);
            }
            at += 1;
        }
        left
    }

    pub fn has_changed(&self, token: &Token) -> bool {
        self.text.get(token.span.range()) != Some(token.text)
    }

    /// `mix(a, b, t)` as `(0.+a+ b+ t)`.
    fn as_sum(&mut self, tokens: &[Token], name: usize) {
        self.stand_in(tokens[name].span, "(0.");
        self.stand_in(tokens[name + 1].span, "+");
        let arguments = inside(tokens, name + 1);
        for (index, token) in arguments.iter().enumerate() {
            if token.text == "," && token.depth == tokens[name].depth + 1 {
                self.stand_in(token.span, if index + 1 < arguments.len() { "+" } else { "" });
            }
        }
    }

    /// `bitcast<vec2<f32>>(x)` as `vec2<f32>(x)`.
    fn as_conversion(&mut self, call: &[Token]) {
        let head = call.iter().take(8).position(|it| it.text == "(").map(|open| &call[..open]);
        if let Some([name, _, ty @ .., last]) = head
            && last.text == ">"
            && ty.iter().all(|it| it.is_word() || matches!(it.text, "<" | ">"))
        {
            let ty: String = ty.iter().map(|it| it.text).collect();
            self.stand_in(Span { start: name.span.start, end: last.span.end }, &ty);
        }
    }

    /// `array<i32, 4096>(1, 2, …)` as `array<i32, 4096>()`.
    /// Gives how many tokens that hides.
    fn as_zero_if_long(&mut self, tokens: &[Token], open: usize, most: usize) -> usize {
        let (arguments, depth) = (inside(tokens, open), tokens[open].depth);
        let commas = arguments.iter().filter(|it| it.text == "," && it.depth == depth + 1);
        if commas.count() < most || may_hold_site(arguments) {
            return 0;
        }
        self.has_stand_ins = true;
        self.blank(arguments);
        arguments.len()
    }

    fn stand_in(&mut self, span: Span, with: &str) {
        self.has_stand_ins = true;
        self.overwrite(span, with);
    }

    fn blank(&mut self, tokens: &[Token]) {
        tokens.iter().for_each(|token| self.overwrite(token.span, ""));
    }

    fn overwrite(&mut self, span: Span, with: &str) {
        let padded = String::from(with) + &" ".repeat(span.range().len() - with.len());
        self.text.to_mut().replace_range(span.range(), &padded);
    }
}

/// What a bracket holds.
fn inside<'t, 'a>(tokens: &'t [Token<'a>], open: usize) -> &'t [Token<'a>] {
    let rest = &tokens[open + 1..];
    &rest[..rest.iter().take_while(|it| it.depth > tokens[open].depth).count()]
}

fn may_hold_site(tokens: &[Token]) -> bool {
    let is_call = |it: &[Token]| it[1].text == "(" && built_in_named(it[0].text).is_some();
    tokens.iter().any(|it| it.text == "%") || tokens.windows(2).any(is_call)
}

fn is_swizzle(name: &str) -> bool {
    let is_in = |lanes: &[u8]| name.bytes().all(|letter| lanes.contains(&letter));
    matches!(name.len(), 2..=4) && (is_in(b"xyzw") || is_in(b"rgba"))
}

/// For each `v.xy =` or `v.xy *=`, which naga lacks: the swizzle, and all that is before the `=`.
fn swizzle_targets(tokens: &[Token]) -> impl Iterator<Item = (usize, Range<usize>)> {
    let text = |at: usize| tokens.get(at).map_or("", |token| token.text);
    let swizzles = (1..tokens.len()).filter(move |&at| text(at - 1) == "." && is_swizzle(text(at)));
    swizzles.filter_map(move |at| {
        let equals = match (text(at + 1), text(at + 2)) {
            ("=", "=") => return None,
            ("=", _) => at + 1,
            ("+" | "-" | "*" | "/" | "%" | "&" | "|" | "^", "=") => at + 2,
            ("<", "<") | (">", ">") if text(at + 3) == "=" => at + 3,
            _ => return None,
        };
        let is_before = |it: &Token| {
            it.depth < tokens[at].depth
                || it.depth == tokens[at].depth && matches!(it.text, ";" | "}" | "," | "=")
        };
        Some((at, tokens[..at].iter().rposition(is_before)? + 1..equals))
    })
}
