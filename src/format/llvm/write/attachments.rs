//! Takes an instruction's metadata apart.

use crate::format::llvm::lexer::{Kind, Lexer};

/// For `, !dbg !5, !tbaa !7`, gives `("!dbg", "!dbg !5")` and `("!tbaa", "!tbaa !7")`.
pub fn split(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut lexer = Lexer::new(text);
    core::iter::from_fn(move || {
        if lexer.token.kind == Kind::End {
            return None;
        }
        lexer.advance();
        let (name, mut depth) = (lexer.token.span.range(), 0);
        loop {
            lexer.advance();
            match lexer.token.kind {
                Kind::Punctuation(b',') if depth == 0 => break,
                Kind::End => break,
                Kind::Punctuation(b'(' | b'{') => depth += 1,
                Kind::Punctuation(b')' | b'}') => depth -= 1,
                _ => {}
            }
        }
        Some((&text[name.clone()], &text[name.start..lexer.end as usize]))
    })
}
