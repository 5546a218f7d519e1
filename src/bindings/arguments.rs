//! Reads the input and the options that JavaScript passes.

use crate::error::{Code, Diagnostic};
use crate::format;
use crate::options::Options;
use alloc::{format, string::String, vec, vec::Vec};
use core::str::FromStr;
use js_sys::{Array, JsString, Object, Reflect, Uint8Array};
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

pub struct Input {
    pub bytes: Vec<u8>,
    pub is_string: bool,
}

/// The input cut short, so that the rest is not copied.
pub fn head(input: JsValue, length: usize) -> JsValue {
    match (input.dyn_ref::<Uint8Array>(), input.dyn_ref::<JsString>()) {
        (Some(bytes), _) => bytes.subarray(0, length as u32).into(),
        (_, Some(text)) => text.slice(0, length as u32).into(),
        _ => input,
    }
}

pub fn read_input(input: &JsValue) -> Result<Input, Diagnostic> {
    if let Some(bytes) = input.dyn_ref::<Uint8Array>() {
        format::check_input_size(bytes.length() as usize)?;
        return Ok(Input { bytes: bytes.to_vec(), is_string: false });
    }
    let Some(text) = input.dyn_ref::<JsString>() else {
        let message = "the input must be a string or a Uint8Array".into();
        return Err(Diagnostic::new(Code::InvalidInput, message));
    };
    // A byte for each unit holds ASCII; three hold whatever is left after that.
    format::check_input_size(text.length() as usize)?;
    let (mut bytes, rest) = encode(text, 1);
    format::check_input_size(bytes.len() + rest.length() as usize)?;
    let (more, _) = encode(&rest, 3);
    bytes.reserve_exact(more.len());
    bytes.extend_from_slice(&more);
    Ok(Input { bytes, is_string: true })
}

/// As much of the text as fits in so many bytes for each UTF-16 unit, and the rest.
fn encode(text: &JsString, bytes_per_unit: usize) -> (Vec<u8>, JsString) {
    let mut bytes = vec![0; bytes_per_unit * text.length() as usize];
    let progress = TextEncoder::new().encode_into(text, &mut bytes);
    bytes.truncate(progress.written());
    (bytes, text.slice(progress.read(), text.length()))
}

#[rustfmt::skip]
const OPTION_NAMES: &[&str] = &[
    "target", "shaderModel", "cpu", "features", "accuracy", "expand", "keep", "passes", "triple",
    "finished", "filename",
];

/// Key by key, since serde-wasm-bindgen does not see keys that a struct lacks.
/// `extra` names the verb's own options, which the verb reads.
pub fn read_options(object: &JsValue, extra: &[&str]) -> Result<Options, Diagnostic> {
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
        let text = || value.as_string().ok_or_else(|| must_be(&name, "a string"));
        let list = || strings(&value).ok_or_else(|| must_be(&name, "an array of strings"));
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
            "finished" => {
                options.finished = Some(value.as_bool().ok_or_else(|| must_be(&name, "a boolean"))?)
            }
            "filename" => options.filename = Some(text()?),
            own if extra.contains(&own) => {}
            unknown => {
                return Err(Diagnostic::unknown(
                    "option",
                    unknown,
                    &[OPTION_NAMES, extra].concat(),
                ));
            }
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

pub fn must_be(option: &str, what: &str) -> Diagnostic {
    Diagnostic::new(Code::InvalidOption, format!("the option '{option}' must be {what}"))
}
