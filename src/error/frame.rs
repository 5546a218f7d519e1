//! Shows the input's line, with carets under a place. A diagnostics library would do so for
//! 12 KB of gzipped wasm.

use super::Lines;
use super::Span;
use alloc::{format, string::String};
use unicode_width::UnicodeWidthChar;

/// Bytes shown on either side of the place, since a line can be megabytes long.
const CONTEXT: usize = 120;

const TAB_STOP: usize = 4;

pub fn frame(text: &str, lines: Lines, span: Span, line: u32) -> String {
    let (start, end) = (span.start as usize, span.end as usize);
    let first = text.ceil_char_boundary(start.saturating_sub(CONTEXT));
    // In columns: all that is shown, what lies before the place, and up to its end.
    let (mut shown, mut columns, mut before, mut through) = (String::new(), 0, 0, 0);
    for (offset, character) in text[first..].char_indices() {
        let at = first + offset;
        let (character, copies) = match character {
            _ if at < start && (character == '\u{FEFF}' || lines.is_break(character)) => {
                (shown, columns) = (String::new(), 0);
                (' ', 0)
            }
            _ if at >= start + CONTEXT || at >= start && Lines::Wgsl.is_break(character) => break,
            '\t' => (' ', TAB_STOP - columns % TAB_STOP),
            // A terminal would act on these.
            _ if character.is_control() => ('?', 1),
            _ => (character, 1),
        };
        (0..copies).for_each(|_| shown.push(character));
        columns += copies * character.width().unwrap_or(1);
        before = if at < start { columns } else { before };
        through = if at < end { columns } else { through };
    }
    let (margin, carets) = (line.ilog10() as usize + 1, (through - before).max(1));
    format!("{0:margin$} |\n{line} | {shown}\n{0:margin$} | {0:before$}{0:^<carets$}", "")
}

#[test]
fn carets_line_up_past_tabs_and_wide_characters() {
    let at = |text: &str, part: &str, line| {
        let start = text.rfind(part).unwrap();
        frame(text, Lines::LineFeed, Span::new(start, start + part.len()), line)
    };
    let tabs = "  |\n2 |     %a =    fsum ?\n  |             ^^^^";
    assert_eq!(at("first\r\n\t%a =\tfsum \x1B\r\nlast", "fsum", 2), tabs);
    assert_eq!(at("\u{FEFF}漢 = 字字", "字字", 12), "   |\n12 | 漢 = 字字\n   |      ^^^^");
    assert_eq!(at("one\ntwo\nthree", "wo\nth", 2), "  |\n2 | two\n  |  ^^");
    assert_eq!(at("ends\n", "", 2), "  |\n2 | \n  | ^");
}
