//! How each value of a changed function is spelled.
//!
//! A replacement takes the name or number of what it replaces. Any other new value is named
//! after its origin: `%x.i2` is lane 2 of `%x`, and `%x.t0` a step toward `%x`. So no number
//! moves, unless one is dropped where they must be consecutive.

use super::{Dialect, Text, gep_keywords, push_type};
use crate::collections::{Dictionary, sort};
use crate::error::Span;
use crate::format::llvm::{lexer::unescape, literal, source::Source};
use crate::ir::{Function, Op, Type, Value};
use crate::options::Accuracy;
use alloc::{string::String, vec::Vec};

/// LLVM cuts names at 1024 bytes, so a long one is not built on.
const LONGEST_STEM: usize = 200;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// In `Names::text`; empty until it is needed.
    spelling: Span,
    /// One more than its index in the function's lane hints.
    hint: u32,
    /// How many steps have been named after it.
    steps: u32,
    is_placed: bool,
}

/// The function being written, and the text it came from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub input: &'a str,
    pub function: &'a Function,
    pub source: &'a Source,
    pub dialect: Dialect,
    pub accuracy: Accuracy,
}

#[derive(Default)]
pub struct Names {
    text: Text,
    entries: Vec<Entry>,
    floats: Dictionary<String>,
    /// Whether some name in the input looks like one of our stems, or ends as ours do.
    has_our_stems: bool,
    has_our_endings: bool,
    /// In order, each number that moved: the old above the new.
    moved: Vec<u64>,
}

/// A name without its last digits, if it ends in some.
fn before_digits(name: &[u8]) -> &[u8] {
    let name = name.strip_suffix(b"\"").unwrap_or(name);
    let digits = name.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    if digits == 0 { &[] } else { &name[..name.len() - digits] }
}

impl Names {
    pub fn assign(&mut self, subject: &Subject) {
        let Subject { function, source, .. } = *subject;
        self.text.clear();
        self.moved.clear();
        self.entries.clear();
        self.entries.resize(function.value_count(), Entry::default());
        (self.has_our_stems, self.has_our_endings) = (false, false);
        for name in source.named.keys().map(before_digits) {
            self.has_our_stems |= matches!(name, [b'v' | b's']);
            self.has_our_endings |= matches!(name, [.., b'.', b'i' | b't']);
        }
        for (index, hint) in function.lane_hints.iter().enumerate() {
            self.entries[hint.0.index()].hint = index as u32 + 1;
        }
        let numbers = function.params.iter().filter_map(|&param| source.local(param).number);
        let mut next = numbers.max().map_or(0, |last| u64::from(last) + 1);
        for &value in &function.order {
            self.entries[value.index()].is_placed = true;
            let origin = function.origin(value);
            let inherits = function.resolve(origin) == value;
            let (start, local) = (self.text.len(), source.local(origin));
            match local.number.filter(|_| inherits) {
                _ if function[value].ty == Type::VOID => continue,
                // Its number would now come too early.
                Some(_) if function.is_moved(value) => self.generate(subject, value),
                // A gather follows all the phis, so its number may have been passed.
                Some(old)
                    if subject.dialect.typed_pointers
                        || u64::from(old) >= next
                        || origin == value =>
                {
                    let is_written = !local.name.is_empty() || origin != value;
                    let is_free = is_written && !subject.dialect.typed_pointers;
                    let number = if is_free { old.max(next as u32) } else { next as u32 };
                    if number != old {
                        self.moved.push(u64::from(old) << 32 | u64::from(number));
                    }
                    next = u64::from(number) + 1;
                    self.text.lit(b"%");
                    self.text.number(number.into());
                }
                None if inherits => continue,
                _ => self.generate(subject, value),
            }
            self.entries[value.index()].spelling = Span::new(start, self.text.len());
        }
        sort(&mut self.moved);
    }

    pub fn renumbers(&self) -> bool {
        !self.moved.is_empty()
    }

    /// What a number became, if it moved.
    pub fn new_number(&self, old: u64) -> Option<u32> {
        let moved = self.moved.get(self.moved.partition_point(|it| it >> 32 < old))?;
        (moved >> 32 == old).then_some(*moved as u32)
    }

    pub fn is_placed(&self, value: Value) -> bool {
        self.entries[value.index()].is_placed
    }

    /// Whether it is one lane of a vector of the input.
    pub fn is_lane(&self, value: Value) -> bool {
        self.entries[value.index()].hint != 0
    }

    fn generate(&mut self, subject: &Subject, value: Value) {
        let (parent, letter, number) = match self.entries[value.index()].hint.checked_sub(1) {
            Some(hint) => {
                let (_, vector, lane) = subject.function.lane_hints[hint as usize];
                (vector, b".i", u32::from(lane))
            }
            None => {
                let origin = subject.function.origin(value);
                self.entries[origin.index()].steps += 1;
                (origin, b".t", self.entries[origin.index()].steps - 1)
            }
        };
        let local = subject.source.local(parent);
        let name = &subject.input.as_bytes()[local.name.range()];
        self.text.lit(b"%");
        let start = self.text.len();
        let is_named = local.number.is_none() && (1..=LONGEST_STEM).contains(&name.len());
        let is_quoted = is_named && name[0] == b'"';
        if is_named {
            let length = name.len() - usize::from(is_quoted);
            self.text.push_from(subject.input.as_bytes(), local.name.start as usize, length);
        } else {
            self.text.lit(if local.number.is_some() { b"v" } else { b"s" });
            self.text.number(local.number.map_or(parent.index() as u64, u64::from));
            if self.has_our_stems {
                self.make_unique(subject, start, false);
            }
        }
        self.text.lit(letter);
        self.text.number(number.into());
        if self.has_our_endings {
            self.make_unique(subject, start, is_quoted);
        }
        if is_quoted {
            self.text.lit(b"\"");
        }
    }

    /// Adds underscores while the input has the name that is being written from `start`.
    #[inline(never)]
    fn make_unique(&mut self, subject: &Subject, start: usize, is_quoted: bool) {
        let is_taken = |name: &[u8]| match is_quoted {
            true => {
                subject.source.named.get(unescape(&[name, b"\""].concat()).as_bytes()).is_some()
            }
            false => subject.source.named.get(name).is_some(),
        };
        while is_taken(&self.text.as_bytes()[start..]) {
            self.text.lit(b"_");
        }
    }

    /// A value as an operand, without its type.
    #[inline(always)]
    pub fn write(&mut self, subject: &Subject, value: Value, out: &mut Text) {
        let Span { start, end } = self.spelling(subject, value);
        out.copy(&self.text, start as usize, (end - start) as usize);
    }

    #[inline(never)]
    pub fn bytes(&mut self, subject: &Subject, value: Value) -> &[u8] {
        let range = self.spelling(subject, value).range();
        &self.text.as_bytes()[range]
    }

    #[inline(always)]
    fn spelling(&mut self, subject: &Subject, value: Value) -> Span {
        if self.entries[value.index()].spelling.is_empty() {
            self.spell_once(subject, value);
        }
        self.entries[value.index()].spelling
    }

    #[inline(never)]
    fn spell_once(&mut self, subject: &Subject, value: Value) {
        let start = self.text.len();
        self.spell(subject, value);
        self.entries[value.index()].spelling = Span::new(start, self.text.len());
    }

    fn spell(&mut self, subject: &Subject, value: Value) {
        let Subject { input, function, source, dialect, .. } = *subject;
        let node = function[value];
        match node.op {
            Op::Const if node.ty.is_vector() && node.payload() == 0 => {
                self.text.str("zeroinitializer")
            }
            Op::Const if node.ty.is_vector() && !dialect.typed_pointers => {
                self.text.lit(b"splat (");
                self.lane(subject, value);
                self.text.lit(b")");
            }
            Op::Const | Op::Vector if node.ty.is_vector() => {
                for lane in 0..node.ty.lanes() {
                    self.text.str(if lane == 0 { "<" } else { ", " });
                    self.lane(
                        subject,
                        function.operands(value).get(lane).copied().unwrap_or(value),
                    );
                }
                self.text.lit(b">");
            }
            Op::Const => self.number(subject, value),
            Op::ConstantGep => {
                let Some((&ty, rest)) = function.operands(value).split_last() else { return };
                self.text.str(gep_keywords(node));
                self.text.str("(");
                push_type(&mut self.text, &function.symbols, function[ty].ty);
                for &operand in rest {
                    self.text.str(", ");
                    self.lane(subject, operand);
                }
                self.text.str(")");
            }
            Op::Zero => self.text.str("zeroinitializer"),
            Op::Undef => self.text.str("undef"),
            Op::Literal => {
                let [start, length] = node.halves();
                self.text.str(&input[start..start + length]);
            }
            Op::Global => {
                self.text.lit(b"@");
                self.text.str(function.symbols.name(node.symbol()));
            }
            _ if node.op == Op::Param || self.is_placed(value) => {
                let local = source.local(function.origin(value));
                self.text.lit(b"%");
                match local.number {
                    Some(number) => self.text.number(number.into()),
                    None => self.text.str(&input[local.name.range()]),
                }
            }
            // Poison, or a dropped value that only debug information still names.
            _ => self.text.str(if dialect.typed_pointers { "undef" } else { "poison" }),
        }
    }

    /// One typed lane: of a splat, or a lane's own constant.
    fn lane(&mut self, subject: &Subject, value: Value) {
        push_type(&mut self.text, &subject.function.symbols, subject.function[value].ty.element());
        self.text.lit(b" ");
        match subject.function[value].op {
            Op::Const => self.number(subject, value),
            _ => self.spell(subject, value),
        }
    }

    fn number(&mut self, subject: &Subject, constant: Value) {
        let (ty, bits) =
            (subject.function[constant].ty.element(), subject.function[constant].payload());
        match subject.function.signed(constant) {
            Some(_) if ty == Type::I1 => self.text.str(if bits == 0 { "false" } else { "true" }),
            Some(number) => {
                if number < 0 {
                    self.text.lit(b"-");
                }
                self.text.number(number.unsigned_abs());
            }
            None => {
                let print = || literal::print(bits, ty, subject.dialect.new_floats);
                self.text.str(self.floats.entry((ty.code(), bits), print));
            }
        }
    }
}
