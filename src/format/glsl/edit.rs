//! Gives each call its helper's name. No edit adds or removes a line.
//!
//! A name in a macro is changed where it is written, if that suits each use of the macro. Otherwise
//! the uses that need a helper are spelt out.

use super::Outcome;
use super::lex::{CONTINUATION, Marks};
use super::outline::Outline;
use super::prelude::Prelude;
use super::uses::{Obstacle, Use, Verdict};
use crate::collections::{Dictionary, Span, order_by};
use crate::format::KEEP;
use crate::format::source::{Rewriter, Site};
use alloc::{format, string::String, vec, vec::Vec};

struct Editor<'e, 'h> {
    outline: &'h Outline<'h>,
    prelude: &'e mut Prelude<'h>,
    out: &'e mut Rewriter<'h>,
    /// By token: what takes its place.
    texts: Dictionary<String>,
    /// By invocation.
    can_spell: Vec<bool>,
    must_spell: Vec<bool>,
}

pub fn redirect_all<'h>(
    outline: &'h Outline<'h>,
    uses: &[Use],
    prelude: &mut Prelude<'h>,
    out: &mut Rewriter<'h>,
) -> Outcome {
    let (can_spell, must_spell) =
        (spellable(outline, uses), vec![false; outline.file.invocations.len()]);
    let texts = Dictionary::default();
    let mut editor = Editor { outline, prelude, out, texts, can_spell, must_spell };
    let in_order: Vec<_> = order_by(uses, |it| it.token.span.start).map(|at| &uses[at]).collect();
    for copies in in_order.chunk_by(|first, second| first.token.span == second.token.span) {
        editor.redirect(copies)?;
    }
    editor.spell_out();
    Ok(())
}

/// By invocation: whether its tokens would mean the same if they were written in its place.
fn spellable(Outline { file, unread, .. }: &Outline, uses: &[Use]) -> Vec<bool> {
    let mut can_spell: Vec<_> = file.invocations.iter().map(|it| !it.is_split).collect();
    let lowered = uses.iter().filter(|it| matches!(it.verdict, Verdict::Lowered(..)));
    let mut lowered = lowered.filter_map(|it| it.at).peekable();
    for (at, token) in file.tokens.iter().enumerate() {
        let would_expand = lowered.next_if_eq(&at).is_none() && token.marks.contains(Marks::SPENT);
        if token.invocation != 0 && (would_expand || file.text(token).contains(['\r', '\n'])) {
            can_spell[token.invocation as usize] = false;
        }
    }
    unread.iter().for_each(|token| can_spell[token.invocation as usize] = false);
    can_spell[0] = true;
    can_spell
}

impl Editor<'_, '_> {
    /// Takes all the uses of one token of the source.
    fn redirect(&mut self, copies: &[&Use]) -> Outcome {
        let first = copies[0];
        let mut obstacle = None;
        if let Some(verdict) = self.shared_verdict(copies) {
            let Some(name) = self.callee(first, &verdict)? else { return Ok(()) };
            self.replace(first.token.span, &name);
            copies
                .iter()
                .filter_map(|it| it.at)
                .for_each(|at| _ = self.texts.entry(at as u64, || name.clone()));
            return Ok(());
        }
        for it in copies {
            match it.verdict {
                Verdict::Lowered(..) if self.can_change(it) => self.change(it)?,
                Verdict::Lowered(..) => obstacle = Some(Obstacle::Macro),
                Verdict::Left(reason) => obstacle = Some(reason),
                Verdict::Stays | Verdict::Harmless => {}
            }
        }
        let name = self.outline.file.text(&first.token);
        self.out.helpers.warnings.extend(obstacle.map(|it| it.warning(name, first.token.span)));
        Ok(())
    }

    /// The helper to name where the token is written, if that is the best that suits all its uses.
    fn shared_verdict(&self, copies: &[&Use]) -> Option<Verdict> {
        let file = &self.outline.file;
        let lowered = || copies.iter().filter(|it| matches!(it.verdict, Verdict::Lowered(..)));
        let Use { token, verdict: verdict @ Verdict::Lowered(built_in, _), .. } =
            lowered().next()?
        else {
            return None;
        };
        // A use that was taken for a macro has left no token.
        let may_be_macro = file.macros.named(token.word).next().is_some();
        let suits = |it: &&Use| {
            let is_alike = match it.verdict {
                Verdict::Lowered(other, _) => other == *built_in,
                _ => it.verdict == Verdict::Harmless,
            };
            let may_have_expanded =
                may_be_macro && it.at.is_some() && !it.token.marks.contains(Marks::SPENT);
            is_alike && it.operand_length == 0 && !may_have_expanded
        };
        let is_fixed =
            token.marks.contains(Marks::IN_BODY) && (!file.is_whole || file.macros.repeats(token));
        if is_fixed || !copies.iter().all(suits) {
            return None;
        }
        if copies.iter().all(|it| it.verdict == *verdict) {
            return Some(verdict.clone());
        }
        (!lowered().all(|it| self.can_change(it))).then(|| Verdict::general(*built_in))
    }

    /// Whether this use can be changed by itself.
    fn can_change(&self, it: &Use) -> bool {
        let can_spell = |at| self.can_spell[self.outline.token(at).invocation as usize];
        it.at.is_some_and(|at| (at - it.operand_length..=at + it.operand_length).all(can_spell))
    }

    fn change(&mut self, it: &Use) -> Outcome {
        let (Some(name), Some(at)) = (self.callee(it, &it.verdict)?, it.at) else { return Ok(()) };
        if it.operand_length == 0 {
            self.set(at, name);
            return Ok(());
        }
        let (first, last) = (at - it.operand_length, at + it.operand_length);
        // It may follow `return` with no blank, if it begins with a bracket.
        self.set(first, format!(" {name}({}", self.outline.text(first)));
        self.set(at, ",".into());
        self.set(last, format!("{})", self.outline.text(last)));
        Ok(())
    }

    fn callee(&mut self, it: &Use, verdict: &Verdict) -> Outcome<Option<String>> {
        let Verdict::Lowered(built_in, operation) = verdict.clone() else { return Ok(None) };
        let function = it.at.map_or("", |at| self.outline.function_name(at));
        let site = Site { operation, span: it.token.span, function, name: Some(built_in.name()) };
        self.prelude.callee(built_in, it.token.word, site, self.out)
    }

    fn set(&mut self, at: usize, text: String) {
        match self.outline.token(at) {
            token if token.invocation == 0 => self.replace(token.span, &text),
            token => self.must_spell[token.invocation as usize] = true,
        }
        self.texts.entry(at as u64, || text);
    }

    /// A backslash may carry a token over several lines, which must stay.
    fn replace(&mut self, token: Span, text: &str) {
        let old = &self.outline.file.source[token.range()];
        let breaks: String = old.matches(CONTINUATION).filter(|_| !text.contains(old)).collect();
        self.out.edits.replace(token, &[text, &breaks]);
    }

    fn spell_out(&mut self) {
        let (file, mut start) = (&self.outline.file, 0);
        for tokens in file.tokens.chunk_by(|first, second| first.invocation == second.invocation) {
            let (places, number) = (start.., tokens[0].invocation as usize);
            start += tokens.len() as u64;
            if !self.must_spell[number] {
                continue;
            }
            // A driver takes all of an expansion to be on the line where its use ends.
            let span = file.invocations[number].span;
            let mut text: String = file.source[span.range()].matches(['\r', '\n']).collect();
            // The blanks keep its ends from joining their neighbours.
            text.push(' ');
            for (at, token) in places.zip(tokens) {
                if token.marks.contains(Marks::KEPT) {
                    text.extend(["/* ", KEEP, " */ "]);
                }
                text.extend([self.texts.get(at).map_or(file.text(token), |it| it), " "]);
            }
            self.out.edits.replace(span, &[&text]);
        }
    }
}
