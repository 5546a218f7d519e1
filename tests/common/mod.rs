//! Shared by the crate's tests, which run natively and as wasm.
#![allow(dead_code, reason = "each test file uses some")]

use lowerkit::{Diagnostic, Options, Target, lower};

#[cfg(not(target_arch = "wasm32"))]
pub use core::prelude::v1::test;
#[cfg(target_arch = "wasm32")]
pub use wasm_bindgen_test::wasm_bindgen_test as test;

pub fn targeting(target: Target) -> Options {
    Options { target: Some(target), ..Options::default() }
}

#[track_caller]
pub fn for_dxil(input: &str) -> String {
    match lower(input, &targeting(Target::Dxil)) {
        Ok(lowered) => lowered.code.into_owned(),
        Err(error) => panic!("{error}"),
    }
}

#[track_caller]
pub fn failure(input: &(impl AsRef<[u8]> + ?Sized)) -> Diagnostic {
    lower(input.as_ref(), &targeting(Target::Dxil)).expect_err("the input should be refused")
}

/// A function of `%x` and `%v`, with this body.
pub fn function(body: &str) -> String {
    format!("define float @f(float %x, <2 x float> %v) {{\n  {body}\n}}\n")
}

/// A seeded source of choices.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % bound
    }
}
