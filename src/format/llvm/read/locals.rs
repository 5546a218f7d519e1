//! The names and numbers of a function's values.

use super::{Read, Reader};
use crate::collections::Dictionary;
use crate::error::{Fault, Span};
use crate::format::llvm::{lexer::unescape, source::Local};
use crate::ir::{Node, Op, Type, Value};
use alloc::{format, vec::Vec};

#[derive(Default)]
pub struct Numbering {
    /// What the next unnamed value gets. A written number may skip ahead.
    next: u64,
    dense: Vec<Value>,
    /// Numbers above `dense_limit`, so that `%4000000000` costs no more than `%4`.
    sparse: Dictionary<Value>,
    dense_limit: u64,
    /// Values that are used and not yet defined.
    pub undefined: usize,
}

impl Numbering {
    pub fn reset(&mut self, function_bytes: usize) {
        self.dense.clear();
        self.sparse.clear();
        (self.next, self.undefined, self.dense_limit) = (0, 0, function_bytes as u64);
    }

    #[inline(always)]
    fn slot(&mut self, number: u64) -> &mut Value {
        if number < self.dense.len() as u64 {
            &mut self.dense[number as usize]
        } else {
            self.new_slot(number)
        }
    }

    #[inline(never)]
    fn new_slot(&mut self, number: u64) -> &mut Value {
        if number > self.dense_limit {
            return self.sparse.entry(number, || Value::NONE);
        }
        // With room for the numbers that come next.
        self.dense.resize((number + 32).min(self.dense_limit + 1) as usize, Value::NONE);
        &mut self.dense[number as usize]
    }
}

#[inline(never)]
fn named_slot<'d>(named: &'d mut Dictionary<Value>, name: &[u8]) -> &'d mut Value {
    let unescaped = name.starts_with(b"\"").then(|| unescape(name));
    named.entry(unescaped.as_ref().map_or(name, |it| it.as_bytes()), || Value::NONE)
}

impl Reader<'_> {
    /// The value with this name or number, and whether this is its first mention.
    #[inline(always)]
    fn local(&mut self, name: Span, number: Option<u64>, ty: Type) -> (Value, bool) {
        let slot = match number {
            Some(number) => self.numbering.slot(number),
            None => named_slot(&mut self.source.named, &self.text.as_bytes()[name.range()]),
        };
        let is_first = *slot == Value::NONE;
        if is_first {
            *slot = self.function.add(Node::new(Op::Forward, ty));
        }
        (*slot, is_first)
    }

    #[inline(always)]
    pub(super) fn local_entry(&mut self, value: Value) -> &mut Local {
        if self.source.locals.len() <= value.index() {
            self.source.make_room_for(value);
        }
        &mut self.source.locals[value.index()]
    }

    pub(super) fn use_local(&mut self, ty: Type) -> Read<Value> {
        let token = self.token.span;
        self.lexer.advance_to(b",");
        let mut name = Span { start: token.start + 1, ..token };
        let number = self.digits(name);
        if number.is_none() {
            name = self.name_in(name.start, name.end);
        }
        let (value, is_first) = self.local(name, number, ty);
        if is_first {
            self.numbering.undefined += 1;
            self.local_entry(value).name = token;
        }
        match self.function[value].ty {
            same if same == ty => {}
            Type::UNKNOWN if ty != Type::LABEL => self.function[value].ty = ty,
            other if self.function.agree(other, ty) => {}
            other => return Err(self.mistyped(token, other, ty)),
        }
        Ok(value)
    }

    /// Defines the value that `name` names or, if that is empty, the next number. Its type is
    /// `ty`, or what earlier uses said if `ty` is not known. The caller fills in its node.
    pub(super) fn name_local(&mut self, name: Span, ty: Type) -> Read<Value> {
        let number = if name.is_empty() { Some(self.numbering.next) } else { self.digits(name) };
        if let Some(number) = number {
            if !(self.numbering.next..1 << 32).contains(&number) {
                let problem =
                    format!("is out of order: the next number is {}", self.numbering.next);
                return Err(self.invalid(name, &problem));
            }
            self.numbering.next = number + 1;
        }
        let (value, is_first) = self.local(name, number, ty);
        if !is_first {
            let Node { op, ty: used, .. } = self.function[value];
            if op != Op::Forward {
                return Err(self.invalid(name, "is defined twice"));
            }
            self.numbering.undefined -= 1;
            match ty {
                Type::UNKNOWN if used != Type::LABEL => {}
                _ if self.function.agree(ty, used) => self.function[value].ty = ty,
                _ => return Err(self.mistyped(self.source.local(value).name, ty, used)),
            }
        }
        *self.local_entry(value) =
            Local { name, number: number.map(|it| it as u32), statement: None };
        Ok(value)
    }

    #[cold]
    fn mistyped(&self, place: Span, actual: Type, used: Type) -> Fault<Span> {
        let [actual, used] = [actual, used].map(|ty| self.type_name(ty));
        self.invalid(place, &format!("is used as {used}, but its type is {actual}"))
    }

    #[inline(never)]
    pub(super) fn check_locals(&self) -> Read {
        if self.numbering.undefined == 0 {
            return Ok(());
        }
        let uses = self.source.uses.iter().filter(|it| self.function[it.value].op == Op::Forward);
        uses.take(1).try_for_each(|first| Err(self.invalid(first.span, "is not defined")))
    }
}
