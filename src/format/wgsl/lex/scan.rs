//! Finds where a word, a number, a comment or a hole ends. Each function takes the text from
//! its start, and gives its length.

use crate::error::Lines;

pub fn is_blank(c: char) -> bool {
    // WGSL has no byte order mark, but files do.
    Lines::Wgsl.is_break(c) || matches!(c, ' ' | '\t' | '\u{200E}' | '\u{200F}' | '\u{FEFF}')
}

pub fn is_word_character(c: char) -> bool {
    unicode_ident::is_xid_continue(c)
}

/// By byte: whether it is an ASCII letter, digit or underscore.
static IS_IN_WORD: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

#[inline(always)]
pub fn word(text: &[u8]) -> usize {
    let mut length = 0;
    while length < text.len() && IS_IN_WORD[usize::from(text[length])] {
        length += 1;
    }
    if text.get(length).is_some_and(|byte| !byte.is_ascii()) { wide_word(text) } else { length }
}

#[cold]
fn wide_word(text: &[u8]) -> usize {
    let mut length = 0;
    while let Some(c) = character(&text[length..]).filter(|&c| is_word_character(c)) {
        length += c.len_utf8();
    }
    length
}

pub fn character(text: &[u8]) -> Option<char> {
    text[..text.len().min(4)].utf8_chunks().next()?.valid().chars().next()
}

/// Up to the next line break.
pub fn line(text: &[u8]) -> usize {
    Lines::Wgsl.find_break(text).map_or(text.len(), |found| found.start)
}

/// They nest. `None` if it is not closed.
pub fn block_comment(text: &[u8]) -> Option<usize> {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 {
        at += memchr::memchr2(b'/', b'*', &text[at..])?;
        match text[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    Some(at)
}

/// `${…}`, `#{…}`, `{NAME}`, `{{NAME}}`, `##NAME##` or `#NAME`, with all that is glued to it, as in
/// `${size}u` or `${whole}.5`. `None` if there is no hole here, or it is not closed.
pub fn hole(text: &[u8]) -> Option<usize> {
    let mut length = placeholder(text)?;
    loop {
        let rest = &text[length..];
        length += match (rest, word(rest)) {
            ([b'.', next, ..], _) if !next.is_ascii_alphabetic() && !b"_$".contains(next) => 1,
            (_, 0) => match placeholder(rest) {
                Some(next) => next,
                None => return Some(length),
            },
            (_, letters) => letters,
        };
    }
}

fn placeholder(text: &[u8]) -> Option<usize> {
    let between = |opener: usize, closer: &[u8]| {
        let name = word(&text[opener..]);
        (name > 0 && text[opener + name..].starts_with(closer))
            .then(|| opener + name + closer.len())
    };
    match text {
        [b'$' | b'#', b'{', ..] => script(text),
        [b'{', b'{', ..] => between(2, b"}}"),
        [b'{', b'A'..=b'Z', ..] => between(1, b"}"),
        [b'#', b'#', ..] => between(2, b"##"),
        [b'#', ..] => between(1, b""),
        _ => None,
    }
}

/// `${…}`, whose JavaScript may hold strings, patterns, comments, braces, and templates with holes
/// of their own.
fn script(text: &[u8]) -> Option<usize> {
    // What would close each thing that is open.
    let (mut closers, mut at) = (alloc::vec![b'}'], 2);
    while let Some(&closer) = closers.last() {
        let is_code = closer == b'}';
        match text[at.min(text.len())..] {
            [] => return None,
            [b'\\', ..] => at += 1,
            [byte, ..] if byte == closer => drop(closers.pop()),
            [b'$', b'{', ..] if closer == b'`' => closers.push(b'}'),
            [b'{', ..] if is_code && text[at - 1] != b'$' => closers.push(b'}'),
            [b'/', b'/', ..] if is_code => at += line(&text[at..]),
            [b'/', b'*', ..] if is_code => at += block_comment(&text[at..])? - 1,
            [b'/', ..] if is_code && begins_operand(&text[..at]) => closers.push(b'/'),
            [quote @ (b'`' | b'\'' | b'"'), ..] if is_code => closers.push(quote),
            _ => {}
        }
        at += 1;
    }
    Some(at)
}

/// Whether a `/` after this JavaScript begins a pattern, and does not divide.
fn begins_operand(before: &[u8]) -> bool {
    before.trim_ascii_end().last().is_some_and(|last| b"({[,=:?!&|".contains(last))
}
