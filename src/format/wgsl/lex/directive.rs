//! Lines for a preprocessor: `#import`, `#ifdef`, `#define` and the like.
//!
//! Nothing says which branch of an `#if` will be taken, so all are read, one after another.

use super::{Kind, Lexer, Token, imported_words, scan};
use crate::collections::Span;
use crate::error::{Code, Fault};
use alloc::{format, vec::Vec};
use core::ops::Range;

/// Far above any real file. Each level may look at its tokens again.
const MAX_GROUPS: usize = 64;

/// In bytes, which each use reads again.
const MAX_SIMPLE_MACRO: usize = 64;

/// Which branch of an `#if` each token is in.
#[derive(Default)]
pub struct Branches {
    /// The tokens of each.
    ranges: Vec<Range<u32>>,
    /// For each directive, in order: the token after it, and the innermost branch there.
    marks: Vec<(u32, Option<u32>)>,
}

impl Branches {
    fn marks_up_to(&self, token: u32) -> usize {
        self.marks.partition_point(|mark| mark.0 <= token)
    }

    /// The tokens that are sure to be compiled along with this one. `None` outside all branches.
    pub fn around(&self, token: u32) -> Option<Range<u32>> {
        let (_, branch) = self.marks[..self.marks_up_to(token)].last()?;
        Some(self.ranges[(*branch)? as usize].clone())
    }

    /// Whether a directive stands between two of these tokens.
    #[inline(always)]
    pub fn split(&self, tokens: Range<u32>) -> bool {
        !self.marks.is_empty() && self.marks_up_to(tokens.start) < self.marks_up_to(tokens.end - 1)
    }
}

/// An `#if` that is still open.
pub struct Group {
    opener: Span,
    branch: u32,
    /// The token from which its branches go unread.
    unread_from: Option<usize>,
    /// It is in the branch of an `#if 0`, which is a comment.
    is_dead: bool,
}

impl Lexer<'_> {
    /// Whether this `#` begins a line, and is followed by a word in lower case. `#COUNT` is a hole.
    pub(super) fn is_at_directive(&self) -> bool {
        let (before, after) = self.out.source.split_at(self.at);
        let gap = self.out.tokens.last().map(|token| &before[token.span.end as usize..]);
        !self.is_in_directive
            && after[1..]
                .trim_start_matches([' ', '\t'])
                .starts_with(|c: char| c.is_ascii_lowercase())
            && (self.follows_directive
                || gap.is_none_or(|gap| scan::line(gap.as_bytes()) < gap.len()))
    }

    pub(super) fn directive(&mut self) -> Result<(), Fault<Span>> {
        let source = self.out.source;
        let named = source[self.at + 1..].trim_start_matches([' ', '\t']);
        let name = &named[..scan::word(named.as_bytes())];
        let head = Span::new(self.at, source.len() - named.len() + name.len());
        if name == "version" {
            return Err(Fault::new(Code::Syntax, head, "`#version` is GLSL, not WGSL".into()));
        }
        self.at = head.end as usize;
        let end = self.end_of_directive(name == "import");
        let is_zero = source[self.at..end].trim() == "0";
        match name {
            "if" | "ifdef" | "ifndef" => {
                self.condition(end)?;
                self.open_group(head, is_zero && name != "ifndef")?;
            }
            "else" | "elif" | "elseif" | "elifdef" | "elifndef" => {
                self.condition(end)?;
                self.next_branch(head)?;
            }
            "endif" => self.close_group(head)?,
            "define" | "undef" => self.define(end, name == "define" && self.groups.is_empty())?,
            "import" => self.import(end)?,
            "include" => self.out.includes_in_branch |= !self.groups.is_empty(),
            _ => {}
        }
        (self.at, self.follows_directive) = (end, true);
        let mark = (self.out.tokens.len() as u32, self.groups.last().map(|group| group.branch));
        self.out.branches.marks.push(mark);
        Ok(())
    }

    /// The end of the line, unless a backslash, a comment or an import's braces carry it on.
    fn end_of_directive(&self, has_braces: bool) -> usize {
        let (bytes, mut at, mut depth) = (self.out.source.as_bytes(), self.at, 0);
        loop {
            let rest = &bytes[at..];
            at += match rest {
                [] => return at,
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', b'\n' | b'\r', ..] => 2,
                [b'/', b'/', ..] => scan::line(rest),
                [b'/', b'*', ..] => scan::block_comment(rest).unwrap_or(rest.len()),
                [b'"', quoted @ ..] => {
                    let closer = quoted.iter().position(|byte| b"\"\r\n".contains(byte));
                    closer.filter(|&at| quoted[at] == b'"').map_or(1, |at| at + 2)
                }
                _ if depth <= 0 && scan::line(&rest[..rest.len().min(3)]) == 0 => return at,
                [byte, ..] => {
                    let step = i32::from(*byte == b'{') - i32::from(*byte == b'}');
                    depth += if has_braces { step } else { 0 };
                    1
                }
            };
        }
    }

    /// The rest of a directive, apart from the shader's own tokens.
    fn tokens_to(&mut self, end: usize) -> Result<Vec<Token>, Fault<Span>> {
        let (first, templates) = (self.out.tokens.len(), core::mem::take(&mut self.templates));
        let around = (self.depth, self.is_kept);
        self.is_in_directive = true;
        self.read_to(end)?;
        self.is_in_directive = false;
        (self.templates, (self.depth, self.is_kept)) = (templates, around);
        Ok(self.out.tokens.split_off(first))
    }

    fn condition(&mut self, end: usize) -> Result<(), Fault<Span>> {
        let tokens = self.tokens_to(end)?;
        self.out.tested.extend(tokens.iter().filter(|it| it.kind == Kind::Word).map(|it| it.word));
        Ok(())
    }

    fn import(&mut self, end: usize) -> Result<(), Fault<Span>> {
        let (tokens, is_sure) = (self.tokens_to(end)?, self.groups.is_empty());
        // After the quotes of a file's name, if it has one.
        let path = tokens.split(|token| token.kind == Kind::Stray).next_back().unwrap_or_default();
        self.out.foreign.extend(imported_words(path).map(|word| (word, is_sure)));
        let names_items = path.iter().any(|token| token.kind == Kind::PathSeparator);
        self.out.includes_in_branch |= !is_sure && !names_items;
        Ok(())
    }

    /// A macro that is sure to be one word or one number is read as that. Any other is a hole.
    fn define(&mut self, end: usize, is_sure: bool) -> Result<(), Fault<Span>> {
        let tokens = self.tokens_to(end)?;
        let [name, body @ ..] = &tokens[..] else { return Ok(()) };
        let word = self.intern(self.out.text(name).as_bytes());
        let is_simple = |token: &Token| {
            matches!(token.kind, Kind::Word | Kind::Number)
                && token.span.range().len() <= MAX_SIMPLE_MACRO
        };
        self.meanings[word as usize] = match body {
            [only] if is_sure && is_simple(only) => (only.kind, only.word),
            _ => (Kind::Hole, word),
        };
        self.out.foreign.push((word, is_sure));
        self.out.macros.push(Token { word, ..*name });
        self.out.set_aside(body);
        Ok(())
    }

    fn open_group(&mut self, opener: Span, is_dead: bool) -> Result<(), Fault<Span>> {
        if self.groups.len() == MAX_GROUPS {
            let message = format!("this is past the limit of {MAX_GROUPS} `#if` in each other");
            return Err(Fault::new(Code::Limit, opener, message));
        }
        let branch = self.open_branch();
        self.groups.push(Group { opener, branch, unread_from: None, is_dead });
        Ok(())
    }

    fn open_branch(&mut self) -> u32 {
        let (ranges, next) = (&mut self.out.branches.ranges, self.out.tokens.len() as u32);
        ranges.push(next..next);
        ranges.len() as u32 - 1
    }

    fn close_branch(&mut self, head: Span) -> Result<Group, Fault<Span>> {
        let stray = || Fault::new(Code::Syntax, head, "this has no `#if` before it".into());
        let mut group = self.groups.pop().ok_or_else(stray)?;
        if core::mem::take(&mut group.is_dead) {
            self.take_back(self.out.branches.ranges[group.branch as usize].start as usize);
        }
        self.out.branches.ranges[group.branch as usize].end = self.out.tokens.len() as u32;
        Ok(group)
    }

    /// After a branch that leaves a bracket open, as each of two headers of a function does,
    /// the others cannot follow it.
    fn next_branch(&mut self, head: Span) -> Result<(), Fault<Span>> {
        let mut group = self.close_branch(head)?;
        let first = self.out.branches.ranges[group.branch as usize].start as usize;
        if self.out.tokens[first..].iter().map(|token| token.kind.nesting()).sum::<i32>() != 0 {
            group.unread_from.get_or_insert(self.out.tokens.len());
        }
        group.branch = self.open_branch();
        self.groups.push(group);
        Ok(())
    }

    fn close_group(&mut self, head: Span) -> Result<(), Fault<Span>> {
        if let Some(first) = self.close_branch(head)?.unread_from {
            let unread = self.take_back(first);
            self.out.set_aside(&unread);
        }
        Ok(())
    }

    fn take_back(&mut self, first: usize) -> Vec<Token> {
        while self.out.branches.marks.pop_if(|mark| mark.0 as usize > first).is_some() {}
        while self.templates.pop_if(|template| template.0 >= first).is_some() {}
        self.out.tokens.split_off(first)
    }

    pub(super) fn check_closed(&self) -> Result<(), Fault<Span>> {
        let unclosed =
            |group: &Group| Fault::new(Code::Syntax, group.opener, "this has no `#endif`".into());
        self.groups.last().map(unclosed).map_or(Ok(()), Err)
    }
}
