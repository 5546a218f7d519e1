//! Runs a whole function before and after lowering, and compares.

use super::error::Error;
use super::evidence::{Evidence, Lowering};
use super::inputs::Inputs;
use super::report::{FunctionReport, Table, Witness};
use super::{Sampling, lane_types};
use crate::interpret::model::Model;
use crate::interpret::{Library, Machine, Program, Stop};
use crate::ir::{Symbol, Type};
use alloc::{format, string::String, vec::Vec};

const DEFAULT_SAMPLES: u64 = 1 << 10;

/// Steps for one input. Lowering makes one instruction many, so it gets more after than before.
const FUEL: [u64; 2] = [1 << 17, 1 << 23];

/// Steps for each sample asked for. A function that uses them up is tried on fewer inputs.
const BUDGET: u64 = 1 << 12;

/// The program of a function that takes and gives only numbers.
pub fn runnable(library: &Library, name: Symbol) -> Result<&Program, String> {
    let program = library.get(name).ok_or("is not defined in the module")?.as_ref()?;
    let is_number = |ty: &Type| ty.width() > 0;
    if !program.parameters.iter().all(is_number) {
        return Err("takes a pointer".into());
    }
    if program.result != Type::VOID && !is_number(&program.result) {
        return Err("returns a pointer or a struct".into());
    }
    Ok(program)
}

/// The end of a sentence that begins with the function's name.
pub fn explain(stop: Stop, library: &Library) -> String {
    match stop {
        Stop::Forbidden => "is given a NaN or infinity that its flags rule out".into(),
        Stop::Trap(what) | Stop::Limit(what) => what.into(),
        Stop::Unavailable(callee) => {
            let why = match library.get(callee) {
                None => "is not defined in the module",
                Some(Ok(_)) => "has another signature",
                Some(Err(why)) => why,
            };
            format!("calls {}, which {why}", crate::error::excerpt(library.names.name(callee)))
        }
    }
}

pub fn compare(evidence: &Evidence, lowering: &Lowering, sampling: &Sampling) -> FunctionReport {
    let (libraries, names) = ([&evidence.before, &evidence.after], lowering.names);
    let name = libraries[0].names.name(names[0]).into();
    let mut report =
        FunctionReport { name, rewrites: lowering.other_rewrites, ..FunctionReport::default() };
    report.reason = run(libraries, names, sampling, &mut report).err();
    report.status = match (&report.reason, &report.worst) {
        (Some(_), _) => "skipped",
        (_, Some(_)) => "differs",
        _ => "same",
    };
    report
}

fn run(
    libraries: [&Library; 2],
    names: [Symbol; 2],
    sampling: &Sampling,
    report: &mut FunctionReport,
) -> Result<(), String> {
    let (before, after) = (runnable(libraries[0], names[0])?, runnable(libraries[1], names[1])?);
    if before.result == Type::VOID && before.can_return() {
        return Err("returns nothing".into());
    }
    let samples = sampling.samples.unwrap_or(DEFAULT_SAMPLES).clamp(1, 1 << 20);
    let mut inputs =
        Inputs::new(lane_types(&before.parameters), &before.constants, samples, sampling.seed);
    let [mut old, mut new] = libraries.map(|library| Machine::new(library, Model::default()));
    let (mut columns, mut last_stop) = (Vec::new(), Stop::Forbidden);
    while old.spent + new.spent < BUDGET * samples {
        let rows @ 1.. = inputs.fill(&mut columns, after.batch_size().min(64)) else { break };
        let expected = old.run(before, &columns, rows, FUEL[0]);
        // An input that did not finish before has no reason to after.
        let actual = new.run_unless(after, &columns, &old.stops, FUEL[1]);
        let [inputs, expected, actual] =
            [&columns, &expected, &actual].map(|columns| Table { columns, rows });
        for row in 0..rows {
            let errors = expected
                .row(row)
                .zip(actual.row(row))
                .map(|(a, b)| Error::between(a, b, before.result.element()));
            let ulp = match (old.stops[row], new.stops[row]) {
                (Some(stop @ Stop::Unavailable(_)), _) => return Err(explain(stop, libraries[0])),
                (_, Some(stop @ Stop::Unavailable(_))) => return Err(explain(stop, libraries[1])),
                (Some(stop), _) | (_, Some(stop @ Stop::Limit(_))) => {
                    last_stop = stop;
                    continue;
                }
                (_, Some(_)) => Some(f64::INFINITY),
                _ => errors.filter(|it| !it.is_none()).map(Error::size).reduce(f64::max),
            };
            report.samples += 1.0;
            if let Some(ulp) =
                ulp.filter(|&ulp| report.worst.as_ref().is_none_or(|it| ulp > it.ulp))
            {
                let [expected, actual] =
                    [expected, actual].map(|it| it.data(row, &[before.result]).remove(0));
                report.worst = Some(Witness {
                    input: inputs.data(row, &before.parameters),
                    expected,
                    actual,
                    ulp,
                });
            }
        }
    }
    if report.samples == 0.0 { Err(explain(last_stop, libraries[0])) } else { Ok(()) }
}
