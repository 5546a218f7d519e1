//! Functions that a module gains, each made once however often it is called.
//!
//! One holds either a part that rules share, from [`Builder::shared`], or a whole operation, from
//! the `outline` pass. It waits here, not yet lowered, until the format is ready to write it.

use super::{Builder, Subject, Term};
use crate::collections::Dictionary;
use crate::ir::{Function, Node, Op, Role, SHARED_PREFIX, Symbol, Type, Value};
use alloc::{format, vec::Vec};
use core::mem::swap;

/// Which parts become calls. The rest are built in line.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Calls {
    #[default]
    None,
    /// Likewise, but each use is noted in [`SharedFunctions::noted`].
    NoneButNoted,
    /// Those that are [`Part::is_chosen`].
    Chosen,
    All,
}

/// A rule's part, for one set of argument types and one processor.
#[derive(Default)]
pub struct Part {
    /// In instructions, when it was last noted. One on an i64 counts as two, as on a GPU.
    pub cost: usize,
    pub is_chosen: bool,
    /// Its function's name and result, once it has one.
    callee: Option<(Symbol, Type)>,
}

#[derive(Default)]
pub struct SharedFunctions {
    pub calls: Calls,
    pub parts: Vec<Part>,
    /// Places in `parts`.
    pub noted: Vec<usize>,
    /// Each has no symbols of its own, and follows the instruction that first needed it.
    pub waiting: Vec<(Value, Function)>,
    places: Dictionary<usize>,
    /// By stem.
    next_numbers: Dictionary<usize>,
}

impl SharedFunctions {
    /// Names `body` after `stem`, with a number if the module has that name already.
    pub fn add(
        &mut self,
        caller: &mut Function,
        site: Value,
        stem: &str,
        mut body: Function,
    ) -> Symbol {
        let number = self.next_numbers.entry(stem.as_bytes(), || 0);
        body.header.name = loop {
            let name = match *number {
                0 => format!("{SHARED_PREFIX}{stem}"),
                number => format!("{SHARED_PREFIX}{stem}.{number}"),
            };
            *number += 1;
            if let Some(symbol) = caller.symbols.intern_new(&name) {
                break symbol;
            }
        };
        (body.header.cpu, body.header.features) = (caller.header.cpu, caller.header.features);
        self.waiting.push_mut((site, body)).1.header.name
    }

    fn place(
        &mut self,
        caller: &Function,
        name: &str,
        arguments: &[Term],
        is_exact: bool,
    ) -> usize {
        let mut key = Vec::from(caller.header.processor());
        arguments.iter().for_each(|it| key.extend(it.ty().code().to_le_bytes()));
        key.push(is_exact.into());
        key.extend(name.bytes());
        let place = *self.places.entry(&key[..], || self.parts.len());
        if place == self.parts.len() {
            self.parts.push(Part::default());
        }
        place
    }
}

type Build<'b, 'f> = &'f dyn Fn(&[Term<'b>]) -> Vec<Term<'b>>;

impl Builder {
    /// What `build` gives: by a call to a function, or in line where the target cannot call or
    /// that would not pay. Two results must have the same number of lanes.
    ///
    /// One function serves every use of `name` on these types. So `build` sees nothing of the
    /// instruction being replaced, and assumes no flags. It may use other shared parts.
    pub fn shared<'b, const N: usize, const M: usize>(
        &'b self,
        name: &str,
        arguments: [Term<'b>; N],
        build: fn(&'b Builder, [Term<'b>; N]) -> [Term<'b>; M],
    ) -> [Term<'b>; M] {
        const { assert!(N >= 1 && N < Op::MAX_OPERANDS && (M == 1 || M == 2)) };
        let build = |given: &[Term<'b>]| build(self, core::array::from_fn(|at| given[at])).into();
        let outer = self.subject.replace(Subject::of(Node::new(Op::Call, arguments[0].ty())));
        let results = self.call_or_build(name, &arguments, &build, false);
        self.subject.set(outer);
        core::array::from_fn(|at| results[at])
    }

    /// As [`Builder::shared`], for a part that is called wherever the target can call. `build` sees
    /// the instruction being replaced, so `name` must tell all that it takes from that.
    pub fn called<'b>(
        &'b self,
        name: &str,
        arguments: &[Term<'b>],
        build: &dyn Fn(&[Term<'b>]) -> Term<'b>,
    ) -> Term<'b> {
        self.call_or_build(name, arguments, &|given| [build(given)].into(), true)[0]
    }

    #[inline(never)]
    fn call_or_build<'b>(
        &'b self,
        name: &str,
        arguments: &[Term<'b>],
        build: Build<'b, '_>,
        always_pays: bool,
    ) -> Vec<Term<'b>> {
        let calls = self.functions.borrow().calls;
        if calls == Calls::None {
            return build(arguments);
        }
        let place = self.functions.borrow_mut().place(&self.read(), name, arguments, self.is_exact);
        if calls == Calls::NoneButNoted {
            let start = self.emitted.borrow().len();
            let results = build(arguments);
            let functions = &mut *self.functions.borrow_mut();
            let cost = |&it: &Value| 1 + usize::from(self.read()[it].ty.element() == Type::I64);
            functions.parts[place].cost = self.emitted.borrow()[start..].iter().map(cost).sum();
            functions.noted.push(place);
            return results;
        }
        let Part { is_chosen, callee, .. } = self.functions.borrow().parts[place];
        if calls == Calls::Chosen && !is_chosen && !always_pays {
            return build(arguments);
        }
        let (symbol, ty) = callee.unwrap_or_else(|| self.define(name, arguments, build));
        self.functions.borrow_mut().parts[place].callee = Some((symbol, ty));
        let mut operands = Vec::from([self.function.borrow_mut().address_of(symbol)]);
        operands.extend(arguments.iter().map(|argument| argument.value));
        let result = self.place(self.make(Node::new(Op::Call, ty), &operands));
        if ty.is_tuple() { [result.field(0), result.field(1)].into() } else { [result].into() }
    }

    /// Builds a part in a function of its own, and then goes back to the caller.
    fn define<'b>(
        &'b self,
        name: &str,
        arguments: &[Term<'b>],
        build: Build<'b, '_>,
    ) -> (Symbol, Type) {
        let mut other = Function::default();
        (other.header.cpu, other.header.features) =
            (self.read().header.cpu, self.read().header.features);
        other.header.role = Role::Part;
        for argument in arguments {
            let parameter = other.add(Node::new(Op::Param, argument.ty()));
            other.params.push(parameter);
        }
        other.append(Node::new(Op::Label, Type::LABEL), &[]);
        // It stands for the call, so that all that is built counts as a rule's own work.
        let parent = self.parent.replace(other.add(Node::new(Op::Call, Type::VOID)));
        let emitted = self.emitted.take();
        self.trade_places(&mut other);

        let parameters = self.read().params.clone();
        let parameters: Vec<Term> = parameters.into_iter().map(|it| self.term(it)).collect();
        let result = match build(&parameters)[..] {
            [first, second] => {
                self.pair_as(first.ty().pair(second.ty()).unwrap_or(Type::UNKNOWN), first, second)
            }
            ref one => one[0],
        };

        self.trade_places(&mut other);
        self.parent.set(parent);
        other.order.append(&mut self.emitted.replace(emitted));
        other.append(Node::new(Op::Ret, Type::VOID), &[result.value]);
        let caller = &mut *self.function.borrow_mut();
        let stem = format!("{name}{}", caller.symbols.mangle(arguments[0].ty()));
        (self.functions.borrow_mut().add(caller, self.site, &stem, other), result.ty())
    }

    /// Builds in `other` from now on, which gets the former function. The symbols stay here.
    fn trade_places(&self, other: &mut Function) {
        let function = &mut *self.function.borrow_mut();
        swap(function, other);
        swap(&mut function.symbols, &mut other.symbols);
    }
}
