//! The JavaScript bindings. The package's loaders wrap these in the public API.

mod arguments;
mod verify;

pub use verify::typed_array;

use crate::error::{Diagnostic, Place};
#[cfg(not(feature = "wasm-wgsl"))]
use crate::format::lower_text;
#[cfg(feature = "wasm-wgsl")]
use crate::wgsl::lower_request as lower_text;
use crate::{format, request::Request};
use alloc::{borrow::Cow, string::String, string::ToString, vec::Vec};
use arguments::{read_input, read_options};
use js_sys::Uint8Array;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct JsDiagnostic<'a> {
    code: &'a str,
    message: &'a str,
    frame: Option<&'a str>,
    filename: Option<&'a str>,
    line: Option<u32>,
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<u32>,
    offset: Option<u32>,
    length: Option<u32>,
}

#[derive(Serialize)]
struct JsRewrite<'a> {
    operation: &'a str,
    r#type: String,
    rule: &'a str,
    function: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    word: Option<u32>,
    offset: u32,
    length: u32,
}

#[derive(Serialize)]
struct JsLowered<'a> {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    code: JsValue,
    warnings: Vec<JsDiagnostic<'a>>,
    rewrites: Vec<JsRewrite<'a>>,
}

#[derive(Serialize)]
struct JsRule<'a> {
    operation: &'a str,
    r#type: &'a str,
    rule: &'a str,
    accuracy: &'a str,
    bound: String,
    cost: u32,
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    value.serialize(&serializer).unwrap_or_else(JsValue::from)
}

/// A line and a column in text, and a word in SPIR-V.
fn coordinates(place: Place) -> [Option<u32>; 3] {
    match place.word() {
        None => [Some(place.line), Some(place.column), None],
        word => [None, None, word],
    }
}

#[inline(never)]
fn describe<'a>(diagnostic: &'a Diagnostic, filename: Option<&'a str>) -> JsDiagnostic<'a> {
    let place = diagnostic.place;
    let [line, column, word] = place.map(coordinates).unwrap_or_default();
    JsDiagnostic {
        code: diagnostic.code.as_str(),
        message: &diagnostic.message,
        frame: diagnostic.frame.as_deref(),
        filename,
        line,
        column,
        word,
        offset: place.map(|place| place.offset),
        length: place.map(|place| place.length),
    }
}

#[wasm_bindgen]
pub fn lower(input: JsValue, options: JsValue, with_rewrites: bool) -> Result<JsValue, JsValue> {
    let options = read_options(&options, &[]).map_err(|error| to_js(&describe(&error, None)))?;
    let filename = options.filename.as_deref();
    let fail = |error| to_js(&describe(&error, filename));
    let bytes = read_input(&input).map_err(fail)?;
    let request = Request { lists_rewrites: with_rewrites, ..Request::from(&options) };
    // Whoever asks for the rewrites has the code already.
    let reads_spirv = !cfg!(feature = "wasm-wgsl") && !input.is_string();
    let (code, lowered) = if reads_spirv && format::spirv::is_binary(&bytes) {
        let lowered = format::spirv::lower(&bytes, &request).map_err(fail)?;
        (Uint8Array::from(if with_rewrites { &[][..] } else { &lowered.code }).into(), lowered)
    } else {
        let lowered = lower_text(&bytes, &request).map_err(fail)?;
        let code = match &lowered.code {
            Cow::Borrowed(_) if input.is_string() => input,
            code => JsValue::from_str(if with_rewrites { "" } else { code }),
        };
        (code, lowered.into_bytes())
    };
    let rewrites = with_rewrites.then(|| lowered.rewrites()).into_iter().flatten().map(|it| {
        let ([line, column, word], Place { offset, length, .. }) =
            (coordinates(it.place), it.place);
        let (operation, rule, function) = (it.operation, it.rule, it.function);
        JsRewrite { operation, r#type: it.ty, rule, function, line, column, word, offset, length }
    });
    let warnings = lowered.warnings.iter().map(|warning| describe(warning, filename)).collect();
    Ok(to_js(&JsLowered { code, warnings, rewrites: rewrites.collect() }))
}

#[cfg_attr(not(feature = "wasm-wgsl"), wasm_bindgen)]
#[cfg_attr(feature = "wasm-wgsl", expect(dead_code))]
pub fn rules(options: JsValue) -> Result<JsValue, JsValue> {
    let rules = read_options(&options, &[]).and_then(|options| crate::rules(&options));
    let rules = rules.map_err(|error| to_js(&describe(&error, None)))?;
    let rows = rules.iter().map(|it| JsRule {
        operation: it.operation,
        r#type: it.ty,
        rule: it.rule,
        accuracy: it.accuracy.as_str(),
        bound: it.bound.to_string(),
        cost: it.cost as u32,
    });
    Ok(to_js(&rows.collect::<Vec<_>>()))
}

/// A third of the size of std's allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
