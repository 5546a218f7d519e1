//! What the lexer gives.

use crate::collections::Span;

/// A name, by its number among the file's distinct names.
pub type Word = u32;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[rustfmt::skip]
pub enum Kind {
    Word,
    Number,
    /// Text that a preprocessor fills in: `${…}`, `#{…}`, `#NAME`, `{{NAME}}` or a macro's name.
    Hole,
    /// What WGSL has no token for.
    Stray,
    End,

    Alias, Break, Case, Const, ConstAssert, Continue, Continuing, Default, Diagnostic, Discard,
    Else, Enable, False, Fn, For, If, Import, Let, Loop, Override, Requires, Return, Struct,
    Switch, True, Var, While, Underscore,

    OpenParen, CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace,
    OpenTemplate, CloseTemplate,
    Arrow, At, Colon, Comma, Dot, PathSeparator, Semicolon,
    Equals,
    /// `+=`, `%=` and the like.
    Compound,
    Comparison, Shift, AndAnd, OrOr,
    And, Or, Xor, Plus, Minus, Star, Slash, Percent, Not, Tilde,
}

impl Kind {
    pub fn of_word(text: &str) -> Kind {
        match text {
            "alias" => Kind::Alias,
            "break" => Kind::Break,
            "case" => Kind::Case,
            "const" => Kind::Const,
            "const_assert" => Kind::ConstAssert,
            "continue" => Kind::Continue,
            "continuing" => Kind::Continuing,
            "default" => Kind::Default,
            "diagnostic" => Kind::Diagnostic,
            "discard" => Kind::Discard,
            "else" => Kind::Else,
            "enable" => Kind::Enable,
            "false" => Kind::False,
            "fn" => Kind::Fn,
            "for" => Kind::For,
            "if" => Kind::If,
            // WESL's. WGSL reserves the word.
            "import" => Kind::Import,
            "let" => Kind::Let,
            "loop" => Kind::Loop,
            "override" => Kind::Override,
            "requires" => Kind::Requires,
            "return" => Kind::Return,
            "struct" => Kind::Struct,
            "switch" => Kind::Switch,
            "true" => Kind::True,
            "var" => Kind::Var,
            "while" => Kind::While,
            "_" => Kind::Underscore,
            _ => Kind::Word,
        }
    }

    /// Whether it begins a declaration that has a name.
    pub fn declares(self) -> bool {
        use Kind::{Alias, Const, Fn, Let, Override, Struct, Var};
        matches!(self, Alias | Const | Fn | Let | Override | Struct | Var)
    }

    pub fn is_keyword(self) -> bool {
        (Kind::Alias as u8..=Kind::While as u8).contains(&(self as u8))
    }

    /// By how much it changes the depth of brackets.
    pub fn nesting(self) -> i32 {
        match self {
            Kind::OpenParen | Kind::OpenBracket | Kind::OpenBrace => 1,
            Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace => -1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    /// A `lowerkit-keep` comment comes just before it.
    pub is_kept: bool,
    /// A line such as `#ifdef` or `#endif` comes just before it.
    pub follows_directive: bool,
    /// For a number, the offset of its digits instead: a macro's are where it is defined.
    pub word: Word,
    pub span: Span,
}

/// The names that an import brings in: the last word of each path, or the one after `as`.
pub fn imported_words(tokens: &[Token]) -> impl Iterator<Item = Word> {
    let ends_path = |at: &usize| {
        let next = tokens.get(at + 1).map(|token| token.kind);
        tokens[*at].kind == Kind::Word && !matches!(next, Some(Kind::PathSeparator | Kind::Word))
    };
    (0..tokens.len()).filter(ends_path).map(|at| tokens[at].word)
}
