//! Bounds what declarations build from each other. naga recurses along their chains and through
//! their types, and copies a constant array whole for each use, so thirty lines can fill memory.

use super::limits::past;
use super::tokens::{Token, name_declared};
use crate::collections::Dictionary;
use crate::error::{Fault, Span};
use alloc::{vec, vec::Vec};
use core::ops::Range;

/// naga's time grows with the square of each of these two.
const MAX_DECLARATIONS: usize = 1 << 15;
const MAX_TOKENS_OUTSIDE_FUNCTIONS: usize = 1 << 18;
const MAX_CHAIN: usize = 1024;
/// Four times what Tint allows.
const MAX_NESTING: usize = 1024;
const MAX_COPIES: usize = 1 << 20;

/// Upper bounds, for a type or a value.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// Of arrays and structs in each other.
    nesting: usize,
    /// Zero for a scalar, vector or matrix, and for what is known only at run time.
    elements: usize,
    is_type: bool,
}

struct Declarations<'t, 'a> {
    tokens: &'t [Token<'a>],
    /// The indices in `shapes` of the names in scope.
    by_name: Dictionary<Option<usize>>,
    /// For those at module scope, and then the locals.
    shapes: Vec<Shape>,
    copies: usize,
}

pub fn check(tokens: &[Token]) -> Result<(), Fault<Span>> {
    let mut all =
        Declarations { tokens, by_name: Dictionary::default(), shapes: Vec::new(), copies: 0 };
    // Each runs from its keyword to the next one's.
    let mut starts = Vec::new();
    for at in (0..tokens.len()).filter(|&at| tokens[at].depth == 0) {
        let name = name_declared(tokens, at);
        if let Some(name) = name {
            all.bind(&tokens[name], Some(starts.len()));
        }
        if name.is_some() || tokens[at].text == "const_assert" {
            starts.push(at);
        }
    }
    if let Some(&excess) = starts.get(MAX_DECLARATIONS) {
        return Err(past(&tokens[excess], MAX_DECLARATIONS, "declarations"));
    }
    all.shapes = vec![Shape::default(); starts.len()];
    starts.push(tokens.len());
    let mut outside_functions = 0;
    for index in all.in_order(&starts)? {
        let range = starts[index]..starts[index + 1];
        if tokens[range.start].text == "fn" {
            all.function(range)?;
            continue;
        }
        outside_functions += range.len();
        if outside_functions > MAX_TOKENS_OUTSIDE_FUNCTIONS {
            let what = "tokens outside functions";
            return Err(past(&tokens[range.start], MAX_TOKENS_OUTSIDE_FUNCTIONS, what));
        }
        all.shapes[index] = all.measure(range)?;
    }
    Ok(())
}

impl Declarations<'_, '_> {
    fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    /// Gives what the name stood for until now.
    fn bind(&mut self, name: &Token, index: Option<usize>) -> Option<usize> {
        core::mem::replace(self.by_name.entry(name.text.as_bytes(), || None), index)
    }

    /// The declaration that a token names, unless it is a member, a parameter or an attribute.
    fn named(&self, at: usize) -> Option<usize> {
        let token = &self.tokens[at];
        let index = (*token.is_word().then(|| self.by_name.get(token.text.as_bytes()))??)?;
        let before = self.text(at.wrapping_sub(1));
        let is_label = self.text(at + 1) == ":" && before != "case";
        (!matches!(before, "." | "@") && !is_label).then_some(index)
    }

    /// Those at module scope, each after all that it names.
    fn in_order(&self, starts: &[usize]) -> Result<Vec<usize>, Fault<Span>> {
        let body = |index: usize| (index, starts[index]..starts[index + 1]);
        // The longest chain from each, or 0 before its visit.
        let (mut heights, mut order) = (vec![0; self.shapes.len()], Vec::new());
        for root in 0..heights.len() {
            let mut path = if heights[root] == 0 { vec![body(root)] } else { continue };
            while let Some((index, rest)) = path.last_mut() {
                let index = *index;
                heights[index] = heights[index].max(1);
                match rest.clone().next().map(|at| self.named(at)) {
                    None => order.extend(path.pop().map(|_| index)),
                    Some(Some(used)) if heights[used] == 0 => path.push(body(used)),
                    Some(used) => {
                        rest.start += 1;
                        if let Some(used) = used.filter(|&used| used != index) {
                            heights[index] = heights[index].max(heights[used] + 1);
                        }
                    }
                }
                if heights[index] > MAX_CHAIN {
                    let what = "declarations that each need the next";
                    return Err(past(&self.tokens[starts[index]], MAX_CHAIN, what));
                }
            }
        }
        Ok(order)
    }

    /// Measures each statement, with the locals in scope that it has.
    fn function(&mut self, range: Range<usize>) -> Result<(), Fault<Span>> {
        let (tokens, mut start) = (self.tokens, range.start);
        // The token of each local's name, and the declaration that it hides.
        let mut locals: Vec<(&Token, Option<usize>)> = Vec::new();
        for at in range {
            let is_for_header = self.text(at.wrapping_sub(1)) == "for";
            if !matches!(tokens[at].text, ";" | "{" | "}") && !is_for_header {
                continue;
            }
            let shape = self.measure(start..at)?;
            let is_header = tokens[start].text == "fn";
            let is_parameter = |&at: &usize| is_header && tokens[at + 1].text == ":";
            let local = name_declared(tokens, start).filter(|_| tokens[start].depth > 0);
            for name in (start..at).filter(is_parameter).chain(local) {
                let name = &tokens[name];
                locals.push((name, self.bind(name, Some(self.shapes.len()))));
                self.shapes.push(shape);
            }
            // That of a `for` header is a bracket deeper than the loop, and ends with it.
            let has_ended = |local: &mut (&Token, _)| local.0.depth > tokens[at].depth;
            while let Some((name, hidden)) =
                locals.pop_if(|it| tokens[at].text == "}" && has_ended(it))
            {
                self.bind(name, hidden);
            }
            start = at + 1;
        }
        Ok(())
    }

    /// What the indices and members that follow a name leave of its nesting.
    fn nesting_left(&self, mut at: usize, nesting: usize) -> usize {
        let depth = self.tokens[at].depth;
        for steps in 0..nesting {
            if !matches!(self.text(at + 1), "[" | ".") {
                return nesting - steps;
            }
            at += 2 + self.tokens[at + 2..].iter().take_while(|it| it.depth > depth).count();
        }
        0
    }

    /// Counts the copies that a declaration or statement makes, and gives the shape of its value.
    fn measure(&mut self, range: Range<usize>) -> Result<Shape, Fault<Span>> {
        let first = &self.tokens[range.start];
        let is_struct = first.text == "struct";
        let (mut levels, mut run, mut deepest) = (usize::from(is_struct), 0, 0);
        let (mut commas, mut total) = (0, 0);
        let own_name = name_declared(self.tokens, range.start);
        for at in range.filter(|&at| Some(at) != own_name) {
            let token = &self.tokens[at];
            if let Some(index) = self.named(at) {
                let Shape { nesting, elements, is_type } = self.shapes[index];
                // In a function, to name a type makes no value of it.
                let is_named =
                    is_type && (first.depth > 0 || first.text == "fn") && self.text(at + 1) != "(";
                self.copies += if is_named { 0 } else { elements };
                if self.copies > MAX_COPIES {
                    return Err(past(
                        token,
                        MAX_COPIES,
                        "elements copied from constants and structs",
                    ));
                }
                if let nesting @ 1.. = self.nesting_left(at, nesting) {
                    (deepest, total) = (deepest.max(nesting), total + elements);
                }
            }
            if matches!(token.text, "array" | "binding_array") {
                run = if self.text(at.wrapping_sub(1)) == "<" { run + 1 } else { 1 };
                levels = levels.max(token.depth.saturating_sub(first.depth) as usize + run);
            }
            commas += usize::from(token.text == ",");
        }
        let nesting = deepest + levels;
        if nesting > MAX_NESTING {
            return Err(past(first, MAX_NESTING, "arrays and structs in each other"));
        }
        let elements = match first.text {
            "const" | "struct" | "alias" if nesting > 0 => 1 + commas + total,
            _ => 0,
        };
        Ok(Shape { nesting, elements, is_type: is_struct || first.text == "alias" })
    }
}
