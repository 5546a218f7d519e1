//! The JavaScript bindings. The package's loaders wrap these in the public API.

mod arguments;
mod rewrites;
mod verify;

use crate::error::{Diagnostic, Place};
#[cfg(not(feature = "wasm-wgsl"))]
use crate::format::lower_text;
#[cfg(feature = "wasm-wgsl")]
use crate::format::wgsl::lower_request as lower_text;
use crate::format::{self, Lowered, Request, Wanted};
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
struct JsLowered<'a> {
    #[serde(with = "serde_wasm_bindgen::preserve")]
    code: JsValue,
    warnings: Vec<JsDiagnostic<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct JsRule<'a> {
    operation: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    spirv_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wgsl_name: Option<&'a str>,
    r#type: &'a str,
    rule: &'a str,
    accuracy: &'a str,
    bound: String,
    worst_case_bound: String,
    cost: u32,
}

fn to_js(value: &impl Serialize) -> JsValue {
    let serializer =
        serde_wasm_bindgen::Serializer::new().serialize_large_number_types_as_bigints(true);
    value.serialize(&serializer).unwrap_or_else(JsValue::from)
}

#[inline(never)]
fn describe<'a>(diagnostic: &'a Diagnostic, filename: Option<&'a str>) -> JsDiagnostic<'a> {
    let place = diagnostic.place;
    let in_text = place.filter(|place| place.word().is_none());
    JsDiagnostic {
        code: diagnostic.code.as_str(),
        message: &diagnostic.message,
        frame: diagnostic.frame.as_deref(),
        filename,
        line: in_text.map(|place| place.line),
        column: in_text.map(|place| place.column),
        word: place.and_then(Place::word),
        offset: place.map(|place| place.offset),
        length: place.map(|place| place.length),
    }
}

/// Takes a lowering, whether it is SPIR-V, and the file's name.
type Answer<'a> = &'a dyn Fn(Lowered<[u8]>, bool, Option<&str>) -> JsValue;

fn with_lowered(
    input: &JsValue,
    options: &JsValue,
    wanted: Wanted,
    answer: Answer,
) -> Result<JsValue, JsValue> {
    let options = read_options(options, &[]).map_err(|error| to_js(&describe(&error, None)))?;
    let filename = options.filename.as_deref();
    let fail = |error| to_js(&describe(&error, filename));
    let bytes = read_input(input).map_err(fail)?;
    let request = Request { wanted, ..Request::from(&options) };
    let is_spirv =
        !cfg!(feature = "wasm-wgsl") && !input.is_string() && format::spirv::is_binary(&bytes);
    let lowered = match is_spirv {
        true => format::spirv::lower(&bytes, &request),
        false => lower_text(&bytes, &request).map(Lowered::into_bytes),
    };
    Ok(answer(lowered.map_err(fail)?, is_spirv, filename))
}

#[wasm_bindgen]
pub fn lower(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    with_lowered(&input, &options, Wanted::Code, &|lowered, is_spirv, filename| {
        let code = match &lowered.code {
            code if is_spirv => Uint8Array::from(&code[..]).into(),
            Cow::Borrowed(_) if input.is_string() => input.clone(),
            // SAFETY: what is not SPIR-V came from `lower_text`, as a `str`.
            code => JsValue::from_str(unsafe { core::str::from_utf8_unchecked(code) }),
        };
        let warnings = lowered.warnings.iter().map(|warning| describe(warning, filename)).collect();
        to_js(&JsLowered { code, warnings })
    })
}

#[wasm_bindgen]
pub fn rewrites(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    with_lowered(&input, &options, Wanted::Rewrites, &|lowered, _, _| rewrites::tabulate(&lowered))
}

#[cfg_attr(not(feature = "wasm-wgsl"), wasm_bindgen)]
#[cfg_attr(feature = "wasm-wgsl", expect(dead_code))]
pub fn rules(options: JsValue) -> Result<JsValue, JsValue> {
    let rules =
        read_options(&options, &[]).and_then(|options| crate::verify::catalog::rules(&options));
    let rules = rules.map_err(|error| to_js(&describe(&error, None)))?;
    let rows = rules.iter().map(|it| JsRule {
        operation: it.operation,
        spirv_name: it.spirv_name,
        wgsl_name: it.wgsl_name,
        r#type: it.ty,
        rule: it.rule,
        accuracy: it.accuracy.as_str(),
        bound: it.bound.to_string(),
        worst_case_bound: it.worst_case_bound.to_string(),
        cost: it.cost as u32,
    });
    Ok(to_js(&rows.collect::<Vec<_>>()))
}

/// A third of the size of std's allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
