//! Runs one function of a module as it is, or one rule of a lowering.

use super::function::{explain, runnable};
use super::report::{Datum, Table, Trial};
use crate::error::{Code, Diagnostic, excerpt};
use crate::format::{Request, Wanted};
use crate::interpret::model::{Model, encode};
use crate::interpret::{Library, Machine, Stop};
use crate::ir::{Function, Symbols, Type};
use crate::options::Options;
use crate::pass::{Applied, Observer, Pipeline};
use alloc::{format, string::String, vec::Vec};
use core::cell::RefCell;

/// About a second's worth.
const FUEL: u64 = 1 << 25;

const TWO_TO_63: f64 = (1u64 << 63) as f64;

impl Observer for RefCell<Library> {
    fn before(&self, function: &Function) {
        self.borrow_mut().add(function, false);
    }

    fn after(&self, _: &Function, _: &mut [Applied], _: &Pipeline) {}
}

/// The functions that `read` shows to an observer.
pub fn library(read: super::Lower) -> Result<Library, Diagnostic> {
    let (library, options) = (
        RefCell::new(Library::default()),
        Options { passes: Some(Vec::new()), ..Options::default() },
    );
    read(&Request { observer: Some(&library), wanted: Wanted::Code, ..(&options).into() })?;
    Ok(library.into_inner())
}

pub fn evaluate(
    mut library: Library,
    name: &str,
    arguments: &[Datum],
) -> Result<Datum, Diagnostic> {
    let symbol = library.names.intern(name.trim_start_matches('@'));
    if library.get(symbol).is_none() {
        let unknown = Diagnostic::unknown("function", name, &library.defined().collect::<Vec<_>>());
        return Err(Diagnostic::new(Code::InvalidArgument, excerpt(&unknown.message)));
    }
    let fail = |code, why: String| Diagnostic::new(code, format!("{} {why}", excerpt(name)));
    let program = runnable(&library, symbol).map_err(|why| fail(Code::Unsupported, why))?;
    let lanes = lanes_of(name, arguments, &program.parameters)?;
    let mut machine = Machine::new(&library, Model::default());
    let columns = &machine.run(program, &lanes, 1, FUEL);
    let Some(stop) = machine.stops[0] else {
        return Ok(Table { columns, rows: 1 }.data(0, &[program.result]).remove(0));
    };
    let code = match stop {
        Stop::Limit(_) => Code::Limit,
        Stop::Unavailable(_) => Code::Unsupported,
        _ => Code::Trap,
    };
    Err(fail(code, explain(stop, &library)))
}

/// Runs the rule at this place in what `verify` reports, on each input.
pub fn evaluate_rule(
    lower: super::Lower,
    options: &Options,
    report: usize,
    inputs: &[Vec<Datum>],
) -> Result<Vec<Trial>, Diagnostic> {
    let evidence = super::gather(lower, options, true)?.0;
    evidence.check_report(report, Code::InvalidArgument)?;
    let (report, check) = &evidence.rules[report];
    let Some(check) = check else {
        let why = report.reason.as_deref().unwrap_or_default();
        return Err(Diagnostic::new(Code::Unsupported, format!("{} {why}", report.rule)));
    };
    let mut trials = Vec::new();
    for input in inputs {
        trials.push(check.trial(&lanes_of(report.rule, input, &check.parameters())?));
    }
    Ok(trials)
}

fn lanes_of(name: &str, arguments: &[Datum], types: &[Type]) -> Result<Vec<u64>, Diagnostic> {
    let mut lanes = Vec::new();
    let fits = arguments.len() == types.len()
        && arguments.iter().zip(types).all(|(datum, &ty)| flatten(datum, ty, &mut lanes).is_some());
    if fits {
        return Ok(lanes);
    }
    let types: Vec<String> = types.iter().map(|&ty| Symbols::default().type_name(ty)).collect();
    let (name, types) = (excerpt(name), excerpt(&types.join(", ")));
    let message = format!("{name} takes ({types}), which the arguments do not fit");
    Err(Diagnostic::new(Code::InvalidArgument, message))
}

/// An integer may be signed or unsigned, but must be whole and in range.
fn flatten(datum: &Datum, ty: Type, lanes: &mut Vec<u64>) -> Option<()> {
    let whole = match *datum {
        Datum::Vector(ref items) if ty.is_vector() && items.len() == ty.lanes() => {
            return items.iter().try_for_each(|item| flatten(item, ty.element(), lanes));
        }
        _ if ty.is_vector() => return None,
        Datum::Number(number) if ty.is_float() => encode(number, ty) as i64,
        Datum::Number(number) if libm::trunc(number) != number => return None,
        // The cast saturates, so these are the numbers that it keeps.
        Datum::Number(number) if (-TWO_TO_63..TWO_TO_63).contains(&number) => number as i64,
        Datum::Long(long) if ty.is_int() => long,
        _ => return None,
    };
    let least = -1 << (ty.width() - 1);
    (ty.width() == 64 || (least..=ty.mask() as i64).contains(&whole))
        .then(|| lanes.push(whole as u64 & ty.mask()))
}
