//! `verify` and `evaluate`.

use super::arguments::{must_be, read_input, read_options};
use super::{Formats, describe, to_js};
use crate::error::{Code, Diagnostic};
use crate::format::Request;
use crate::verify::{Datum, Sampling};
use alloc::vec::Vec;
use js_sys::{Function, Reflect};
use wasm_bindgen::prelude::*;

fn option(object: &JsValue, name: &str) -> Option<JsValue> {
    Reflect::get(object, &name.into()).ok().filter(|it| !it.is_undefined())
}

fn count(object: &JsValue, name: &str) -> Result<Option<u64>, Diagnostic> {
    let whole =
        |value: JsValue| value.as_f64().filter(|&it| it as u64 as f64 == it).map(|it| it as u64);
    let counted = |value| whole(value).ok_or_else(|| must_be(name, "a whole number"));
    option(object, name).map(counted).transpose()
}

fn report(object: &JsValue) -> Result<Option<usize>, Diagnostic> {
    Ok(count(object, "report")?.map(|it| it.try_into().unwrap_or(usize::MAX)))
}

pub fn verify(formats: Formats, input: JsValue, object: JsValue) -> Result<JsValue, JsValue> {
    let unplaced = |error| to_js(&describe(&error, None));
    let own = &["samples", "seed", "report", "onProgress"];
    let options = read_options(&object, own).map_err(unplaced)?;
    let sampling = Sampling {
        samples: count(&object, "samples").map_err(unplaced)?,
        seed: count(&object, "seed").map_err(unplaced)?.unwrap_or(0),
        report: report(&object).map_err(unplaced)?,
        part: None,
    };
    let listener = option(&object, "onProgress").map(JsValue::dyn_into::<Function>).transpose();
    let listener = listener.map_err(|_| unplaced(must_be("onProgress", "a function")))?;
    // What it throws is its own affair, and must not unwind through the engine.
    let mut progress = |done: f64| {
        listener.iter().for_each(|it| drop(it.call1(&JsValue::UNDEFINED, &done.into())))
    };
    let fail = |error| to_js(&describe(&error, options.filename.as_deref()));
    let input = read_input(&input).map_err(fail)?;
    let found = crate::verify::verify(
        &|request| Ok(formats.lower(&input, request)?.warnings().to_vec()),
        &options,
        &sampling,
        &mut progress,
    );
    let found = found.map_err(fail)?;
    let filename = options.filename.as_deref();
    let warnings: Vec<_> = found.warnings.iter().map(|it| describe(it, filename)).collect();
    let object = to_js(&found);
    Reflect::set(&object, &"warnings".into(), &to_js(&warnings))?;
    Ok(object)
}

pub fn evaluate(input: JsValue, name: JsValue, arguments: JsValue) -> Result<JsValue, JsValue> {
    let fail = |error| to_js(&describe(&error, None));
    let arguments =
        if arguments.is_undefined() { Datum::Vector([].into()) } else { datum(arguments, 2) };
    let (Some(name), Datum::Vector(arguments)) = (name.as_string(), arguments) else {
        let message =
            "evaluate takes an input, a function's name, and an array of arguments".into();
        return Err(fail(Diagnostic::new(Code::InvalidArgument, message)));
    };
    let result = crate::api::evaluate(read_input(&input).map_err(fail)?.bytes, &name, &arguments);
    Ok(to_js(&result.map_err(fail)?))
}

pub fn evaluate_rule(
    formats: Formats,
    input: JsValue,
    rule: JsValue,
    inputs: JsValue,
) -> Result<JsValue, JsValue> {
    let unplaced = |error| to_js(&describe(&error, None));
    let items = |datum| if let Datum::Vector(items) = datum { Some(items) } else { None };
    let inputs = items(datum(inputs, 3)).and_then(|all| all.into_iter().map(items).collect());
    let (Some::<Vec<_>>(inputs), Some(report)) = (inputs, report(&rule).map_err(unplaced)?) else {
        let message = "evaluate takes an input, options with a `report`, and an array of inputs, \
            each an array of operands";
        return Err(unplaced(Diagnostic::new(Code::InvalidArgument, message.into())));
    };
    let options = read_options(&rule, &["report"]).map_err(unplaced)?;
    let fail = |error| to_js(&describe(&error, options.filename.as_deref()));
    let input = read_input(&input).map_err(fail)?;
    let lower = |request: &Request| Ok(formats.lower(&input, request)?.warnings().to_vec());
    Ok(to_js(&crate::verify::evaluate_rule(&lower, &options, report, &inputs).map_err(fail)?))
}

fn datum(value: JsValue, depth: u32) -> Datum {
    let number = value.as_f64().or(value.as_bool().map(|it| f64::from(u8::from(it))));
    let long = || i64::try_from(value.clone()).or(u64::try_from(value.clone()).map(|it| it as i64));
    match (number, value.dyn_ref::<js_sys::Array>()) {
        (Some(number), _) => Datum::Number(number),
        (_, Some(items)) if depth > 0 && items.length() <= 1 << 16 => {
            Datum::Vector(items.iter().map(|item| datum(item, depth - 1)).collect())
        }
        _ => long().map_or(Datum::Nothing, Datum::Long),
    }
}
