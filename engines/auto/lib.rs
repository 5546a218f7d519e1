//! The wasm inside `lowerkit/auto`. It links no std, so that the compiler drops all that serves a panic.

#![no_std]

extern crate alloc;

use alloc::{borrow::Cow, string::String, vec::Vec};
use lowerkit::auto::{self, Guarded, Outcome};
use wasm_bindgen::prelude::*;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

// Clippy checks the engines together, and so with the std that the others link.
#[cfg(all(target_arch = "wasm32", not(clippy)))]
#[panic_handler]
fn trap(_: &core::panic::PanicInfo) -> ! {
    core::arch::wasm32::unreachable()
}

/// The source comes as bytes, since wasm-bindgen's own copy of a string goes one character at a time.
#[wasm_bindgen]
pub fn wgsl(source: &[u8], label: Option<String>, has_f16: bool) -> Result<Vec<String>, String> {
    answer(auto::wgsl(str::from_utf8(source).unwrap_or_default(), label.as_deref(), has_f16))
}

#[wasm_bindgen]
pub fn glsl(source: &[u8], label: Option<String>) -> Result<Vec<String>, String> {
    answer(auto::glsl(str::from_utf8(source).unwrap_or_default(), label.as_deref()))
}

/// The warnings, and then the code, which is empty if the source stays as it is.
fn answer(outcome: Outcome) -> Result<Vec<String>, String> {
    let Guarded { code, warnings: mut strings } = outcome?;
    strings.push(if let Cow::Owned(code) = code { code } else { String::new() });
    Ok(strings)
}
