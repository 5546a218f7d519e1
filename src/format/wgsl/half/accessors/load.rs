//! The body of a load.

use super::Writer;
use crate::format::wgsl::half::Outcome;
use crate::format::wgsl::half::cursor::{Cursor, Words};
use crate::format::wgsl::half::layout::Form;
use crate::format::wgsl::half::paths::Step;
use crate::format::wgsl::resolve::Shape;
use alloc::{format, string::String, string::ToString, vec::Vec};

/// Each method gives an expression, and writes any statements that it needs.
impl Writer<'_, '_> {
    pub(super) fn load_path(&mut self, steps: &[Step], indices: &[String]) -> Outcome<String> {
        let (cursor, rest) = self.follow(steps, indices);
        Ok(self.load(&cursor)? + &rest.concat())
    }

    fn load(&mut self, cursor: &Cursor) -> Outcome<String> {
        let (layouts, twins) = (self.layouts, self.twins);
        let (layout, mut parts) = (&layouts[cursor.layout], Vec::new());
        match (&layout.form, cursor.words(twins)) {
            _ if cursor.twin.is_none() => return Ok(self.read(&cursor.place, false)),
            (Form::Struct(members), _) => {
                for member in members {
                    parts.push(self.load(&cursor.member(member, self.module, twins))?);
                }
            }
            (&Form::Numeric(Shape::Matrix { columns, .. }), _) => {
                for column in 0..columns {
                    parts.push(self.load(&cursor.element(&column.to_string(), layouts, twins))?);
                }
            }
            (Form::Array(_, count), _) => {
                let array = self.local();
                self.line(&format!("var {array}: {};", layout.name));
                let index = self.begin_loop(count)?;
                let element = self.load(&cursor.element(&index, layouts, twins))?;
                self.line(&format!("{array}[{index}] = {element};"));
                self.end_loop();
                return Ok(array);
            }
            (&Form::Numeric(Shape::Vector(lanes)), Some(words)) => {
                return self.load_vector(lanes, &words);
            }
            (_, Some(words)) => return self.load_half(cursor, &words),
            (_, None) => {}
        }
        let value = format!("{}({})", layout.name, parts.join(", "));
        self.check_size(value.len())?;
        Ok(value)
    }

    fn read(&self, place: &str, is_word: bool) -> String {
        match is_word && self.twins.is_atomic {
            _ if self.is_uniform_load => format!("workgroupUniformLoad(&{place})"),
            true => format!("atomicLoad(&{place})"),
            false => place.into(),
        }
    }

    fn load_half(&mut self, cursor: &Cursor, words: &Words) -> Outcome<String> {
        let (place, is_high) = self.locate_half(cursor, words);
        let word = match self.twins.is_vector(words.run) {
            // A vector's lane has no address.
            true => format!("{}[{}]", self.read(&words.place, true), words.half / 2),
            false => self.read(&place, true),
        };
        Ok(format!("{}({word}, {is_high})", self.conversions.decode_from_word()?))
    }

    /// A vector begins its run, or a word of it.
    fn load_vector(&mut self, lanes: u8, words: &Words) -> Outcome<String> {
        let word = |index: u32| self.read(&words.word(&(words.half / 2 + index).to_string()), true);
        let bits = match lanes {
            2 => word(0),
            _ if self.twins.is_vector(words.run) => self.read(&words.place, true),
            _ => format!("vec2u({}, {})", word(0), word(1)),
        };
        let decode = self.conversions.decode(lanes.next_power_of_two())?;
        Ok(format!("{decode}({bits}){}", if lanes == 3 { ".xyz" } else { "" }))
    }
}
