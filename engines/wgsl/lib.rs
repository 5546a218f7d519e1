//! The wasm file behind `lowerkit/wgsl`.

use lowerkit::bindings::{self, Formats};
use wasm_bindgen::prelude::*;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn lower(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::lower(Formats::WGSL, input, options)
}

#[wasm_bindgen]
pub fn rewrites(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::rewrites(Formats::WGSL, input, options)
}

#[wasm_bindgen]
pub fn traces(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::traces(Formats::WGSL, input, options)
}

#[wasm_bindgen(js_name = evaluateRule)]
pub fn evaluate_rule(input: JsValue, rule: JsValue, inputs: JsValue) -> Result<JsValue, JsValue> {
    bindings::evaluate_rule(Formats::WGSL, input, rule, inputs)
}

#[wasm_bindgen]
pub fn verify(input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    bindings::verify(Formats::WGSL, input, options)
}
