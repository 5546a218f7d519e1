//! Finds the lines around a statement, so that edits leave the layout tidy.

use crate::error::Span;

const BLANK: [char; 2] = [' ', '\t'];

/// The line ending that the text uses.
pub fn newline(text: &str) -> &'static str {
    match memchr::memchr(b'\n', text.as_bytes()) {
        Some(end) if text[..end].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// Where the line break before `position` begins, if only blanks lie between them.
fn break_before(text: &str, position: usize) -> Option<usize> {
    let before = text[..position].trim_end_matches(BLANK).strip_suffix('\n')?;
    Some(before.strip_suffix('\r').unwrap_or(before).len())
}

pub fn indent(text: &str, position: usize) -> &str {
    let start = text[..position].trim_end_matches(BLANK).len();
    if text[..start].ends_with('\n') { &text[start..position] } else { "  " }
}

/// Where the line ends, if nothing but a comment follows `position` on it.
pub fn end_of_comment(text: &str, position: usize) -> Option<usize> {
    let rest = text[position..].trim_start_matches(BLANK);
    let length = match rest.bytes().next() {
        Some(b';') => memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()),
        None | Some(b'\n' | b'\r') => 0,
        _ => return None,
    };
    Some(text.len() - rest.len() + length)
}

/// What to cut to remove `span`: with the line break before it, if it has its line to itself.
pub fn whole(text: &str, span: Span) -> Span {
    let rest = text[span.end as usize..].trim_start_matches(BLANK);
    match break_before(text, span.start as usize) {
        Some(start) if rest.is_empty() || rest.starts_with(['\n', '\r']) => {
            Span::new(start, text.len() - rest.len())
        }
        _ => span,
    }
}

/// What to cut to remove a declaration: also the note that LLVM prints above it, and one blank line.
pub fn declaration(text: &str, span: Span) -> Span {
    let Span { start, end } = whole(text, span);
    let mut start = start as usize;
    if start < span.start as usize {
        let above = text[..start].rfind('\n').map_or(0, |line_break| line_break + 1);
        if text[above..].starts_with("; Function Attrs:") {
            start = break_before(text, above).unwrap_or(above);
        }
        let is_followed_by_gap =
            text[end as usize..].chars().filter(|&c| c != '\r').take(2).all(|c| c == '\n');
        start = break_before(text, start).filter(|_| is_followed_by_gap).unwrap_or(start);
    }
    Span::new(start, end as usize)
}

/// The digits of each numbered block in a `; preds = %1, %2` on the rest of a label's line.
pub fn predecessors(text: &str, position: usize) -> impl Iterator<Item = Span> {
    let rest = text[position..].trim_start_matches([':', ' ', '\t']);
    let start = text.len() - rest.len();
    let end =
        end_of_comment(text, start).filter(|_| rest.starts_with("; preds =")).unwrap_or(start);
    text[start..end].match_indices('%').map(move |(sigil, _)| {
        let first = start + sigil + 1;
        Span::new(first, first + text[first..].bytes().take_while(u8::is_ascii_digit).count())
    })
}
