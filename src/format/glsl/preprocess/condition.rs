//! Works out the condition of an `#if`. `None` is a value that this file does not settle.

use super::macros::{Input, Standing};
use super::{Preprocessor, Version, check_nesting};
use crate::format::glsl::Outcome;
use crate::format::glsl::lex::{Kind, Token};
use alloc::vec::Vec;

/// The loosest first.
const OPERATORS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", ">", "<=", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

struct Condition<'p, 's> {
    preprocessor: &'p mut Preprocessor<'s>,
    input: Input,
    next: Token,
    /// Something in it may be any text, which could regroup all the rest.
    is_obscure: bool,
}

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self) -> Outcome<Option<bool>> {
        let mut line = Vec::new();
        while line.push_mut(self.on_line()?).kind != Kind::End {}
        let (input, next) = (Input::of(&line), Token::default());
        let mut condition = Condition { preprocessor: self, input, next, is_obscure: false };
        condition.advance()?;
        let value = condition.binary(0, 0)?;
        let is_read = condition.next.kind == Kind::End && !condition.is_obscure;
        Ok(value.filter(|_| is_read).map(|it| it != 0))
    }

    pub(super) fn is_defined(&self, name: Token) -> Option<bool> {
        let version = self.out.version;
        match self.out.macros.standing(name.word, &self.out.branches) {
            _ if name.kind != Kind::Word => None,
            Standing::Defined(_) => Some(true),
            Standing::Undefined => Some(false),
            Standing::Unsure => None,
            Standing::Unmentioned => match self.out.words.spelling(name.word) {
                b"GL_ES" if version != Version::Either => Some(true),
                b"GL_FRAGMENT_PRECISION_HIGH" if version == Version::Es300 => Some(true),
                // The device defines these.
                [b'G', b'L', b'_', ..] | [b'_', b'_', ..] => None,
                _ => self.is_finished.then_some(false),
            },
        }
    }
}

impl<'s> Condition<'_, 's> {
    fn text(&self) -> &'s str {
        &self.preprocessor.out.source[self.next.span.range()]
    }

    fn advance(&mut self) -> Outcome {
        self.next = self.preprocessor.expanded(&mut self.input, 1)?;
        Ok(())
    }

    /// Takes the operators that bind at least as tightly as those of this rank.
    fn binary(&mut self, least: usize, depth: usize) -> Outcome<Option<i32>> {
        let mut left = self.unary(depth)?;
        loop {
            let operator = self.text();
            let rank = OPERATORS.iter().position(|it| it.contains(&operator));
            let Some(rank) = rank.filter(|&it| it >= least) else { return Ok(left) };
            self.advance()?;
            left = apply(operator, left, self.binary(rank + 1, depth + 1)?);
        }
    }

    fn unary(&mut self, depth: usize) -> Outcome<Option<i32>> {
        let (token, text) = (self.next, self.text());
        check_nesting(depth, token.span, "operators")?;
        if text == "defined" {
            return self.defined();
        }
        self.advance()?;
        Ok(match (text, self.preprocessor.out.version) {
            ("(", _) => {
                let value = self.binary(0, depth + 1)?;
                self.is_obscure |= self.next.kind != Kind::CloseParen;
                self.advance()?;
                value
            }
            ("+", _) => self.unary(depth + 1)?,
            ("-", _) => self.unary(depth + 1)?.map(i32::wrapping_neg),
            ("~", _) => self.unary(depth + 1)?.map(|it| !it),
            ("!", _) => self.unary(depth + 1)?.map(|it| (it == 0).into()),
            ("__VERSION__", Version::Es100) => Some(100),
            ("__VERSION__", Version::Es300) => Some(300),
            _ if token.kind == Kind::Number => integer(text),
            _ => {
                self.is_obscure |= token.kind != Kind::Word;
                None
            }
        })
    }

    fn defined(&mut self) -> Outcome<Option<i32>> {
        let mut name = self.preprocessor.raw(&mut self.input)?;
        if name.kind == Kind::OpenParen {
            name = self.preprocessor.raw(&mut self.input)?;
            self.is_obscure |= self.preprocessor.raw(&mut self.input)?.kind != Kind::CloseParen;
        }
        self.advance()?;
        Ok(self.preprocessor.is_defined(name).map(i32::from))
    }
}

fn integer(text: &str) -> Option<i32> {
    let digits = text.trim_end_matches(['u', 'U']);
    let (digits, radix) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (&digits[2..], 16),
        [b'0', ..] => (digits, 8),
        _ => (digits, 10),
    };
    i32::from_str_radix(digits, radix).ok()
}

/// Compilers differ where a result overflows.
fn apply(operator: &str, left: Option<i32>, right: Option<i32>) -> Option<i32> {
    let truths = [left, right].map(|side| side.map(|it| it != 0));
    match operator {
        "||" if truths.contains(&Some(true)) => return Some(1),
        "&&" if truths.contains(&Some(false)) => return Some(0),
        _ => {}
    }
    let (x, y) = (left?, right?);
    match operator {
        "||" => Some(0),
        "&&" => Some(1),
        "|" => Some(x | y),
        "^" => Some(x ^ y),
        "&" => Some(x & y),
        "==" => Some((x == y).into()),
        "!=" => Some((x != y).into()),
        "<" => Some((x < y).into()),
        ">" => Some((x > y).into()),
        "<=" => Some((x <= y).into()),
        ">=" => Some((x >= y).into()),
        "<<" => x.checked_mul(2i32.checked_pow(y.try_into().ok()?)?),
        ">>" => x.checked_shr(y.try_into().ok()?).filter(|_| x >= 0),
        "+" => x.checked_add(y),
        "-" => x.checked_sub(y),
        "*" => x.checked_mul(y),
        "/" => x.checked_div(y),
        _ => x.checked_rem(y),
    }
}
