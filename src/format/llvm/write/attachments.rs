//! Takes an instruction's metadata apart.

use crate::format::llvm::lexer::{Kind, Lexer};

/// For `, !dbg !5, !tbaa !7`, gives `("!dbg", "!dbg !5")` and `("!tbaa", "!tbaa !7")`.
pub fn split(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let mut lexer = Lexer::new(text);
    let mut comma = lexer.next();
    core::iter::from_fn(move || {
        if comma.kind == Kind::End {
            return None;
        }
        let name = lexer.next().span.range();
        let (mut end, mut depth) = (name.end, 0);
        loop {
            comma = lexer.next();
            match comma.kind {
                Kind::Punctuation(b',') if depth == 0 => break,
                Kind::End => break,
                Kind::Punctuation(b'(' | b'{') => depth += 1,
                Kind::Punctuation(b')' | b'}') => depth -= 1,
                _ => {}
            }
            end = comma.span.end as usize;
        }
        Some((&text[name.clone()], &text[name.start..end]))
    })
}
