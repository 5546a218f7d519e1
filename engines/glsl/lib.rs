//! The wasm file behind `lowerkit/glsl`.

use lowerkit::bindings::{self, Formats};
use wasm_bindgen::prelude::*;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn lower(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::lower(Formats::GLSL, input, options)
}

#[wasm_bindgen]
pub fn rewrites(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::rewrites(Formats::GLSL, input, options)
}

#[wasm_bindgen]
pub fn traces(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::traces(Formats::GLSL, input, options)
}

#[wasm_bindgen(js_name = evaluateRule)]
pub fn evaluate_rule(input: JsValue, rule: JsValue, inputs: JsValue) -> Result<JsValue, JsValue> {
    bindings::evaluate_rule(Formats::GLSL, input, rule, inputs)
}

#[wasm_bindgen]
pub fn verify(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::verify(Formats::GLSL, input, options)
}
