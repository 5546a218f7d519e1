//! The body of a store. It writes no padding, and no neighbour of what it stores.

use super::Writer;
use crate::format::wgsl::half::cursor::{Cursor, Words};
use crate::format::wgsl::half::layout::{Count, Form};
use crate::format::wgsl::half::paths::Step;
use crate::format::wgsl::half::{Outcome, lane_named, refusal};
use crate::format::wgsl::resolve::Shape;
use alloc::{format, string::String, string::ToString};

/// A store to a word's low half, which waits in case the high half is next.
pub struct LowHalf {
    word: String,
    value: String,
    /// The high half is no padding, so another invocation may be storing to it.
    has_neighbour: bool,
}

impl Writer<'_, '_> {
    pub(super) fn store_path(
        &mut self,
        steps: &[Step],
        indices: &[String],
        value: &str,
    ) -> Outcome {
        let (layouts, twins) = (self.layouts, self.twins);
        let (cursor, rest) = self.follow(steps, indices);
        match &rest[..] {
            [] => self.store(&cursor, value)?,
            [lanes] if let Some(letters) = lanes.strip_prefix('.') => {
                for (index, lane) in letters.bytes().map(lane_named).enumerate() {
                    let part =
                        if letters.len() == 1 { value } else { &format!("{value}[{index}]") };
                    self.store(&cursor.element(&lane.to_string(), layouts, twins), part)?;
                }
            }
            [index] => {
                self.store(&cursor.element(&index[1..index.len() - 1], layouts, twins), value)?
            }
            _ => return Err(refusal(self.span, "this stores to a part of a swizzle")),
        }
        self.flush()
    }

    fn store(&mut self, cursor: &Cursor, value: &str) -> Outcome {
        let (layouts, twins) = (self.layouts, self.twins);
        let (layout, place) = (&layouts[cursor.layout], &cursor.place);
        self.check_size(0)?;
        match (&layout.form, cursor.words(twins)) {
            _ if !layout.has_halves => self.line(&format!("{place} = {value};")),
            (&Form::Numeric(shape), _) if cursor.twin.is_none() => {
                let round = self.conversions.round(shape)?;
                self.line(&format!("{place} = {round}({value});"));
            }
            (Form::Struct(members), _) => {
                for member in members {
                    let name = self.module.lexed.text(self.module.pivot(member.field));
                    self.store(
                        &cursor.member(member, self.module, twins),
                        &[value, ".", name].concat(),
                    )?;
                }
            }
            (&Form::Numeric(Shape::Matrix { columns, .. }), _) => {
                for column in (0..columns).map(|column| column.to_string()) {
                    self.store(
                        &cursor.element(&column, layouts, twins),
                        &format!("{value}[{column}]"),
                    )?;
                }
            }
            (Form::Array(_, count), _) => {
                self.flush()?;
                let index = self.begin_loop(count)?;
                self.store(&cursor.element(&index, layouts, twins), &format!("{value}[{index}]"))?;
                self.flush()?;
                self.end_loop();
            }
            (&Form::Numeric(Shape::Vector(lanes)), Some(words)) => {
                self.store_vector(cursor, lanes, &words, value)?
            }
            (_, Some(words)) => self.store_half(cursor, &words, value)?,
            (_, None) => {}
        }
        Ok(())
    }

    fn store_vector(&mut self, cursor: &Cursor, lanes: u8, words: &Words, value: &str) -> Outcome {
        if lanes == 4 && self.twins.is_vector(words.run) {
            let encode = self.conversions.encode(4)?;
            self.line(&format!("{} = {encode}({value});", words.place));
            return Ok(());
        }
        for lane in (0..lanes).map(|lane| lane.to_string()) {
            self.store(
                &cursor.element(&lane, self.layouts, self.twins),
                &format!("{value}[{lane}]"),
            )?;
        }
        Ok(())
    }

    fn store_half(&mut self, cursor: &Cursor, words: &Words, value: &str) -> Outcome {
        let (word, is_high) = self.locate_half(cursor, words);
        let is_fixed = cursor.further.is_empty();
        if is_fixed
            && words.half % 2 == 1
            && let Some(low) = self.waiting.take_if(|low| low.word == word)
        {
            let bits = format!("{}(vec2f({}, {value}))", self.conversions.encode(2)?, low.value);
            self.line(&match self.twins.is_atomic {
                true => format!("atomicStore(&{word}, {bits});"),
                false => format!("{word} = {bits};"),
            });
            return Ok(());
        }
        self.flush()?;
        if !is_fixed || words.half % 2 == 1 {
            return self.store_part(&word, &is_high, value, true);
        }
        let has_neighbour =
            !matches!(words.run.halves, Count::Known(halves) if halves == words.half + 1);
        self.waiting = Some(LowHalf { word, value: value.into(), has_neighbour });
        Ok(())
    }

    fn flush(&mut self) -> Outcome {
        match self.waiting.take() {
            Some(LowHalf { word, value, has_neighbour }) => {
                self.store_part(&word, "false", &value, has_neighbour)
            }
            None => Ok(()),
        }
    }

    /// With atomics, it clears the bits that must go and then sets those that must come. That needs
    /// no loop, and invocations that store the same value do not disturb each other.
    fn store_part(
        &mut self,
        word: &str,
        is_high: &str,
        value: &str,
        has_neighbour: bool,
    ) -> Outcome {
        self.needs_atomics |= has_neighbour;
        let (encode, insert) = (self.conversions.encode(1)?, self.conversions.insert_in_word()?);
        let bits = self.bind(&format!("{encode}({value})"));
        if self.twins.is_atomic {
            self.line(&format!("atomicAnd(&{word}, {insert}(0xffffffff, {bits}, {is_high}));"));
            self.line(&format!("atomicOr(&{word}, {insert}(0, {bits}, {is_high}));"));
        } else {
            self.line(&format!("{word} = {insert}({word}, {bits}, {is_high});"));
        }
        Ok(())
    }
}
