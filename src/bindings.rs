//! The JavaScript bindings. The package's loaders wrap these in the public API.

use crate::error::{Code, Diagnostic, Place};
#[cfg(not(feature = "wasm-wgsl"))]
use crate::format::lower_text;
#[cfg(feature = "wasm-wgsl")]
use crate::wgsl::lower as lower_text;
use crate::{Options, format};
use alloc::{borrow::Cow, format, string::String, string::ToString, vec::Vec};
use core::str::FromStr;
use js_sys::{Array, JsString, Object, Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;

    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;

    // wasm-bindgen's own copy of a string goes one character at a time.
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, bytes: &mut [u8]) -> Progress;

    type Progress;

    #[wasm_bindgen(method, getter)]
    fn read(this: &Progress) -> u32;

    #[wasm_bindgen(method, getter)]
    fn written(this: &Progress) -> usize;
}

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
    serde_wasm_bindgen::to_value(value).unwrap_or_else(JsValue::from)
}

/// A line and a column in text, and a word in SPIR-V.
fn coordinates(place: Place) -> [Option<u32>; 3] {
    match place.word() {
        None => [Some(place.line), Some(place.column), None],
        word => [None, None, word],
    }
}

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
    let options = read_options(&options).map_err(|error| to_js(&describe(&error, None)))?;
    let filename = options.filename.as_deref();
    let fail = |error| to_js(&describe(&error, filename));
    let bytes = read_input(&input).map_err(fail)?;
    // Whoever asks for the rewrites has the code already.
    let reads_spirv = !cfg!(feature = "wasm-wgsl") && !input.is_string();
    let (code, lowered) = if reads_spirv && format::spirv::is_binary(&bytes) {
        let lowered = format::spirv::lower(&bytes, &options).map_err(fail)?;
        (Uint8Array::from(if with_rewrites { &[][..] } else { &lowered.code }).into(), lowered)
    } else {
        let lowered = lower_text(&bytes, &options).map_err(fail)?;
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

#[wasm_bindgen]
pub fn rules(options: JsValue) -> Result<JsValue, JsValue> {
    let rules = read_options(&options).and_then(|options| crate::rules(&options));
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

fn read_input(input: &JsValue) -> Result<Vec<u8>, Diagnostic> {
    if let Some(bytes) = input.dyn_ref::<Uint8Array>() {
        format::check_input_size(bytes.length() as usize)?;
        return Ok(bytes.to_vec());
    }
    let Some(text) = input.dyn_ref::<JsString>() else {
        let message = "the input must be a string or a Uint8Array".into();
        return Err(Diagnostic::new(Code::InvalidInput, message));
    };
    let (encoder, mut rest) = (TextEncoder::new(), text.clone());
    let (mut bytes, mut filled) = (Vec::new(), 0);
    // A byte for each unit holds ASCII; three hold whatever is left after that.
    for bytes_per_unit in [1, 3] {
        format::check_input_size(filled + rest.length() as usize)?;
        bytes.resize(filled + bytes_per_unit * rest.length() as usize, 0);
        let progress = encoder.encode_into(&rest, &mut bytes[filled..]);
        filled += progress.written();
        rest = rest.slice(progress.read(), rest.length());
    }
    bytes.truncate(filled);
    Ok(bytes)
}

#[rustfmt::skip]
const OPTION_NAMES: &[&str] = &[
    "target", "shaderModel", "cpu", "features", "accuracy", "expand", "keep", "passes", "triple",
    "filename",
];

/// Key by key, since serde-wasm-bindgen does not see keys that a struct lacks.
fn read_options(object: &JsValue) -> Result<Options, Diagnostic> {
    let mut options = Options::default();
    if object.is_undefined() || object.is_null() {
        return Ok(options);
    }
    if !object.is_object() || object.is_array() {
        return Err(Diagnostic::new(Code::InvalidOption, "the options must be an object".into()));
    }
    for key in Object::keys(object.unchecked_ref::<Object>()).iter() {
        let name = key.as_string().unwrap_or_default();
        let value = Reflect::get(object, &key).unwrap_or_default();
        let must_be = |what: &str| {
            Diagnostic::new(Code::InvalidOption, format!("the option '{name}' must be {what}"))
        };
        let text = || value.as_string().ok_or_else(|| must_be("a string"));
        let list = || strings(&value).ok_or_else(|| must_be("an array of strings"));
        match name.as_str() {
            known if OPTION_NAMES.contains(&known) && value.is_undefined() => {}
            "target" => options.target = Some(text()?.parse()?),
            "shaderModel" => options.shader_model = Some(text()?),
            "cpu" => options.cpu = Some(text()?),
            "features" => options.features = parse_all(list()?)?,
            "accuracy" => options.accuracy = text()?.parse()?,
            "expand" => options.expand = list()?,
            "keep" => options.keep = list()?,
            "passes" => options.passes = Some(parse_all(list()?)?),
            "triple" => options.triple = Some(text()?),
            "filename" => options.filename = Some(text()?),
            unknown => return Err(Diagnostic::unknown("option", unknown, OPTION_NAMES)),
        }
    }
    Ok(options)
}

/// By hand, since serde's errors would bring in float printing.
fn strings(value: &JsValue) -> Option<Vec<String>> {
    value.dyn_ref::<Array>()?.iter().map(|item| item.as_string()).collect()
}

fn parse_all<T: FromStr<Err = Diagnostic>>(names: Vec<String>) -> Result<Vec<T>, Diagnostic> {
    names.iter().map(|name| name.parse()).collect()
}
