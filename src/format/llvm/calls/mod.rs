//! Calls that stand for an operation: those to a math library, and the constrained intrinsics.
//!
//! Before the passes, such a call *becomes* its operation, in place, so that they take it for the
//! input's own. Its text then no longer says what it is, so afterwards any that the passes left
//! is replaced by a copy, which the writer spells.

mod constrained;
mod fit;
mod name;

use super::lexer::{Kind, Lexer};
use super::read::Reader;
use super::source::Global;
use crate::collections::{Dictionary, decimal, order_by};
use crate::error::{Code, Span, excerpt};
use crate::format::{Request, Wanted};
use crate::ir::{Fault, Flags, Foreign, Function, Op, Type, Value};
use crate::options::{Accuracy, Pass, Target};
use crate::pass::{Applied, Report};
use crate::rules::{Rank, Risk};
use crate::target::{Profile, Support, library::Home};
use alloc::{format, vec, vec::Vec};
use fit::{Fitted, Fitter};
use name::{Library, Name};

const UNLINKED: &Risk = &Risk(Rank::NoFault, "the target has no library to link it from");

const NO_RULE: &str = "lowerkit has no rule for it";

/// Which calls are taken for operations.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    None,
    Expanded,
    All,
}

/// A call that has become an operation.
#[derive(Clone, Copy)]
struct Adopted {
    call: Value,
    fitted: Fitted,
    /// Its name in the library, if it is from one.
    stem: Option<&'static str>,
    /// The instructions made around it.
    added: u32,
}

pub struct Calls<'p> {
    profile: &'p Profile<'p>,
    reach: Reach,
    is_observed: bool,
    /// By callee.
    names: Dictionary<Option<Name>>,
    /// Whether the module can set the rounding mode or read exceptions, once that is asked.
    reaches_environment: Option<bool>,
    /// In the current function, in the order of their values.
    adopted: Vec<Adopted>,
    order: Vec<Value>,
}

/// Why a call stays one, where the user should hear of that.
type Reason = Option<&'static str>;

impl<'p> Calls<'p> {
    pub fn new(profile: &'p Profile, options: &Request) -> Self {
        let is_observed = options.observer.is_some() && options.wanted == Wanted::Code;
        let is_only_evaluated = is_observed && profile.passes.is_empty();
        let reach = match profile.target {
            _ if is_only_evaluated => Reach::All,
            _ if !profile.passes.contains(&Pass::Legalize) => Reach::None,
            Target::Generic => Reach::Expanded,
            _ => Reach::All,
        };
        let (names, adopted, order) = Default::default();
        Calls { profile, reach, is_observed, names, reaches_environment: None, adopted, order }
    }

    /// To be run between the reading of a function and the passes.
    #[inline(never)]
    pub fn adopt(&mut self, reader: &mut Reader, warnings: &mut Vec<Fault>) {
        self.adopted.clear();
        let is_call = |f: &Function, value: Value| matches!(f[value].op, Op::Call | Op::Intrinsic);
        let f = &reader.function;
        if self.reach == Reach::None || !f.order.iter().any(|&it| is_call(f, it)) {
            return;
        }
        self.order.clear();
        for position in 0..reader.function.order.len() {
            let (call, start) = (reader.function.order[position], self.order.len());
            let tried = is_call(&reader.function, call).then(|| self.try_call(reader, call));
            match tried.unwrap_or(Err(None)) {
                Ok((fitted, stem)) => {
                    let added = (self.order.len() - start - 1) as u32;
                    self.adopted.push(Adopted { call, fitted, stem, added });
                }
                Err(reason) => {
                    self.order.truncate(start);
                    self.order.push(call);
                    note_as_called(reader, call);
                    warnings.extend(reason.map(|it| self.left(&reader.function, call, it)));
                }
            }
        }
        if !self.adopted.is_empty() {
            self.redefine(reader);
        }
    }

    fn try_call(
        &mut self,
        reader: &mut Reader,
        call: Value,
    ) -> Result<(Fitted, Option<&'static str>), Reason> {
        let f = &reader.function;
        let name =
            f.callee(call).filter(|_| !f[call].flags.contains(Flags::PRIMITIVE)).ok_or(None)?;
        if name.starts_with(constrained::PREFIX) {
            return Ok((self.try_constrained(reader, call)?, None));
        }
        let callee = f[f.operands(call)[0]].symbol();
        let declaration = reader.module.globals[callee.index()].declaration.ok_or(None)?;
        let name = *self.names.entry(callee.index() as u64, || read_name(reader, name));
        let name = name.filter(|_| self.profile.lowers_calls).ok_or(None)?;

        let types = || f.operands(call)[1..].iter().chain([&call]).map(|&it| f[it].ty);
        // A program may have a `log` of its own, for text.
        if name.library == Library::C && !types().any(|ty| is_any_float(f, ty)) {
            return Err(None);
        }
        let element = types().next().unwrap_or(Type::VOID).element();
        let op = self.wanted(name.operation(element), element)?;
        if [reader.source.span_of(call), declaration].iter().any(|&it| is_nobuiltin(reader, it)) {
            return Err(Some("it is marked nobuiltin"));
        }
        let mut fitter = Fitter { f: &mut reader.function, order: &mut self.order, call };
        let fitted = fitter.library_call(&name, op);
        Ok((fitted.ok_or("its signature is not the library's")?, Some(name.stem)))
    }

    fn try_constrained(&mut self, reader: &mut Reader, call: Value) -> Result<Fitted, Reason> {
        let (f, text) = (&reader.function, &reader.text[reader.source.span_of(call).range()]);
        let name = &f.callee(call).unwrap_or_default()[constrained::PREFIX.len()..];
        let node = constrained::plain(f, call, name, text);
        let first = f.operands(call).get(1).map_or(Type::VOID, |&it| f[it].ty);
        let is_widened = node.is_some_and(|it| it.op == Op::FromHalf);
        self.wanted(node.map(|it| it.op), if is_widened { f[call].ty } else { first })?;
        let reaches_environment = *self.reaches_environment.get_or_insert_with(|| {
            // An intrinsic need not be declared, and a later function is yet to be read.
            let mut names = reader.text.split('@').skip(1).filter_map(|it| it.split('(').next());
            names.any(constrained::reaches_environment)
        });
        if reaches_environment || constrained::has_other_rounding(text) {
            return Err(Some("lowerkit's rules round to nearest, and raise no exact exceptions"));
        }
        let mut fitter = Fitter { f: &mut reader.function, order: &mut self.order, call };
        node.and_then(|it| fitter.plain_call(it)).ok_or(Some(NO_RULE))
    }

    /// The operation, if the options ask for it to be lowered and it can be.
    fn wanted(&self, op: Option<Op>, ty: Type) -> Result<Op, Reason> {
        let legality = &self.profile.legality;
        match op {
            // An observer runs the function, and no pass lowers what is kept.
            Some(op) if legality.is_kept(op, ty) && self.is_observed => Ok(op),
            Some(op) if legality.is_kept(op, ty) => Err(None),
            _ if self.reach == Reach::Expanded
                && !op.is_some_and(|it| legality.is_expanded(it, ty)) =>
            {
                Err(None)
            }
            Some(_) if self.profile.accuracy == Accuracy::Upstream => {
                Err(Some("`upstream` has no sequence for it"))
            }
            _ => op.ok_or(Some(NO_RULE)),
        }
    }

    fn left(&self, f: &Function, call: Value, reason: &str) -> Fault {
        let (name, target) = (excerpt(f.callee(call).unwrap_or_default()), self.profile.target);
        let outcome = match (target, f[call].op) {
            (Target::Generic, _) => "".into(),
            (_, Op::Call) => format!(", which {} has no library for", target.as_str()),
            _ => format!(", which {} may not compile", target.as_str()),
        };
        Fault::new(Code::Unsupported, call, format!("{name} is left as a call{outcome}: {reason}"))
    }

    /// Not before all are fitted, since that reads the types which calls give.
    fn redefine(&mut self, reader: &mut Reader) {
        let f = &mut reader.function;
        let mut results = vec![Value::NONE; f.value_count()];
        for Adopted { call, fitted, .. } in &self.adopted {
            let callee = f[f.operands(*call)[0]].symbol();
            reader.module.global(callee).uses -= 1;
            (f[*call], results[call.index()]) = (fitted.node, fitted.result);
        }
        for &user in &self.order {
            let own_call = if f.is_new(user) { f.origin(user) } else { Value::NONE };
            for used in f.operands_mut(user).iter_mut().filter(|it| **it != own_call) {
                if results[used.index()] != Value::NONE {
                    *used = results[used.index()];
                }
            }
        }
        f.commit(&mut self.order);
        // A value that is used before it is defined comes early.
        let by_value = order_by(&self.adopted, |it| it.call.index() as u32);
        self.adopted = by_value.map(|at| self.adopted[at]).collect();
        // The target would take the input's word for these, but a library promises more.
        let legality = &self.profile.legality;
        self.copy(f, &mut |f, it| {
            legality.support(f[it.call].op, f.operating_type(it.call)) == Support::Carried
        });
    }

    /// To be run between the passes and the writer.
    #[inline(never)]
    pub fn finish(&mut self, f: &mut Function, report: &mut Report) {
        if self.adopted.is_empty() {
            return;
        }
        self.copy(f, &mut |f, &Adopted { call: instruction, added, .. }| {
            let (op, ty, risk) = (f[instruction].op, f.operating_type(instruction), Risk::RESHAPED);
            report.rewrites.push(Applied {
                instruction,
                op,
                ty,
                rule: "built-in",
                risk,
                added,
                report: None,
            });
            true
        });
        for applied in &mut report.rewrites {
            if self.name_of(applied.instruction).is_some() {
                applied.risk = UNLINKED;
            }
        }
        // So that the result takes the call's name.
        for it in self.adopted.iter().filter(|it| it.fitted.result != it.call) {
            f.replace(it.call, it.fitted.result);
        }
    }

    /// Replaces by copies the chosen calls that are still in the order.
    fn copy(&mut self, f: &mut Function, is_chosen: &mut dyn FnMut(&Function, &Adopted) -> bool) {
        self.order.clear();
        for position in 0..f.order.len() {
            let call = f.order[position];
            if !f.is_new(call) && find(&self.adopted, call).is_some_and(|it| is_chosen(f, it)) {
                let copy = Fitter { f, order: &mut self.order, call }.copy();
                f.replace(call, copy);
            } else {
                self.order.push(call);
            }
        }
        f.commit(&mut self.order);
    }

    /// To be run after the last function. Warns of each library function that is named by something
    /// other than a call, such as an `invoke` or a table of addresses.
    #[inline(never)]
    pub fn named_otherwise(&self, reader: &Reader) -> Vec<Fault<Span>> {
        let warning = |global: &Global| {
            let declaration = global.declaration?;
            let spelled = &reader.text[global.first_use?.range()][1..];
            let name = read_name(reader, spelled)?;
            let text = &reader.text[declaration.range()];
            let has_float = ["half", "float", "double"].iter().any(|it| text.contains(it));
            let ty = name.kinds.types().last().filter(|_| has_float)?;
            let op = name.operation(ty);
            let is_kept = op.is_some_and(|it| self.profile.legality.is_kept(it, ty));
            let message = format!(
                "{} is left undefined: lowerkit lowers plain calls, and not an invoke or an address",
                excerpt(spelled)
            );
            (!is_kept && self.wanted(op, ty) != Err(None))
                .then(|| Fault::new(Code::Unsupported, declaration, message))
        };
        let is_due = self.reach != Reach::None && self.profile.lowers_calls;
        let globals = reader.module.globals.iter();
        globals
            .filter(|it| is_due && it.uses > 0 && !it.is_still_called)
            .filter_map(warning)
            .collect()
    }

    /// The library's name for what an instruction of the current function called.
    pub fn name_of(&self, instruction: Value) -> Option<&'static str> {
        find(&self.adopted, instruction)?.stem
    }
}

fn read_name(reader: &Reader, name: &str) -> Option<Name> {
    Name::read(name, if reader.module.may_be_opencl() { Home::Gpu } else { Home::C })
}

fn note_as_called(reader: &mut Reader, call: Value) {
    let f = &reader.function;
    if f[call].op == Op::Call && f.callee(call).is_some() {
        reader.module.global(f[f.operands(call)[0]].symbol()).is_still_called = true;
    }
}

fn find(adopted: &[Adopted], call: Value) -> Option<&Adopted> {
    adopted.get(adopted.partition_point(|it| it.call < call)).filter(|it| it.call == call)
}

fn is_any_float(f: &Function, ty: Type) -> bool {
    ty.is_float() || f.symbols.is_foreign(ty, Foreign::Float)
}

/// Whether the call or the declaration at `span` has that attribute, or names a group that has.
fn is_nobuiltin(reader: &Reader, span: Span) -> bool {
    let text = &reader.text[span.range()];
    let mut lexer = Lexer::new(text);
    while lexer.token.kind != Kind::End {
        let token = text.get(lexer.token.span.range()).unwrap_or_default();
        let group = token.strip_prefix('#').and_then(|id| decimal(id.as_bytes()));
        let group = group.and_then(|id| reader.module.attribute_groups.get(id));
        if token == "nobuiltin" || group.is_some_and(|it| it.is_nobuiltin) {
            return true;
        }
        lexer.advance();
    }
    false
}
