//! The JavaScript bindings. Each crate in `engines/` exports some of these verbs for some formats,
//! and its wasm file holds just what those reach. The package's loaders wrap them in the public API.

mod arguments;
mod rewrites;
mod verify;

pub use verify::{evaluate, evaluate_rule, verify};

use crate::error::{Diagnostic, Place};
use crate::format::{self, Lowered, Request, Wanted, identify, spirv, trace};
use crate::verify::catalog;
use alloc::{borrow::Cow, string::String, string::ToString, vec::Vec};
use arguments::{Input, read_input, read_options};
use js_sys::{Uint8Array, Uint32Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// What an engine reads.
#[derive(Clone, Copy)]
pub struct Formats {
    text: Lower<str>,
    spirv: Option<Lower<[u8]>>,
}

type Lower<Code> = for<'a> fn(&'a [u8], &Request) -> Result<Lowered<'a, Code>, Diagnostic>;

enum Output<'a> {
    Text(Lowered<'a>),
    Binary(Lowered<'a, [u8]>),
}

impl Formats {
    pub const LLVM_AND_SPIRV: Formats =
        Formats { text: format::lower_text, spirv: Some(spirv::lower) };
    pub const WGSL: Formats = Formats { text: format::wgsl::lower_request, spirv: None };
    pub const GLSL: Formats = Formats { text: format::glsl::lower_request, spirv: None };

    fn lower<'a>(self, input: &'a Input, request: &Request) -> Result<Output<'a>, Diagnostic> {
        match self.spirv.filter(|_| !input.is_string && spirv::is_binary(&input.bytes)) {
            Some(lower) => lower(&input.bytes, request).map(Output::Binary),
            None => (self.text)(&input.bytes, request).map(Output::Text),
        }
    }
}

impl Output<'_> {
    fn warnings(&self) -> &[Diagnostic] {
        match self {
            Output::Text(lowered) => &lowered.warnings,
            Output::Binary(lowered) => &lowered.warnings,
        }
    }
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
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<JsSource<'a>>,
    offset: Option<u32>,
    length: Option<u32>,
}

#[derive(Serialize)]
struct JsSource<'a> {
    file: &'a str,
    line: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<u32>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    glsl_name: Option<&'a str>,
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
        source: diagnostic.source.as_ref().map(|it| JsSource {
            file: &it.file,
            line: it.line,
            column: it.column,
        }),
        offset: place.map(|place| place.offset),
        length: place.map(|place| place.length),
    }
}

/// `answer` takes the lowering and the file's name.
fn with_lowered(
    formats: Formats,
    input: &JsValue,
    options: &JsValue,
    wanted: Wanted,
    answer: &dyn Fn(Output, Option<&str>) -> JsValue,
) -> Result<JsValue, JsValue> {
    let options = read_options(options, &[]).map_err(|error| to_js(&describe(&error, None)))?;
    let filename = options.filename.as_deref();
    let fail = |error| to_js(&describe(&error, filename));
    let input = read_input(input).map_err(fail)?;
    let request = Request { wanted, ..Request::from(&options) };
    Ok(answer(formats.lower(&input, &request).map_err(fail)?, filename))
}

pub fn lower(formats: Formats, input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    with_lowered(formats, &input, &options, Wanted::Code, &|output, filename| {
        let code = match &output {
            Output::Binary(lowered) => Uint8Array::from(&lowered.code[..]).into(),
            Output::Text(Lowered { code: Cow::Borrowed(_), .. }) if input.is_string() => {
                input.clone()
            }
            Output::Text(lowered) => JsValue::from_str(&lowered.code),
        };
        let warnings = output.warnings().iter().map(|it| describe(it, filename)).collect();
        to_js(&JsLowered { code, warnings })
    })
}

pub fn rewrites(formats: Formats, input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    with_lowered(formats, &input, &options, Wanted::Rewrites, &|output, _| match output {
        Output::Text(lowered) => rewrites::tabulate(&lowered.into_bytes()),
        Output::Binary(lowered) => rewrites::tabulate(&lowered),
    })
}

/// For each rewrite: one more than its report or else 0, the number of its spans, and their ends.
pub fn traces(formats: Formats, input: JsValue, options: JsValue) -> Result<JsValue, JsValue> {
    let fail = |error| to_js(&describe(&error, None));
    let (options, input) =
        (read_options(&options, &[]).map_err(fail)?, read_input(&input).map_err(fail)?);
    let traces = trace::traces(&options, &|request| {
        formats.lower(&input, request).map(|output| match output {
            Output::Text(lowered) => lowered.records,
            Output::Binary(lowered) => lowered.records,
        })
    });
    let mut rows = Vec::new();
    for trace::Trace { report, spans } in traces.map_err(fail)? {
        rows.extend([report.map_or(0, |it| it as u32 + 1), spans.len() as u32]);
        spans.iter().for_each(|it| rows.extend([it.start as u32, it.end as u32]));
    }
    Ok(Uint32Array::from(&rows[..]).into())
}

pub fn identify(input: JsValue, filename: JsValue) -> Result<JsValue, JsValue> {
    let filename = filename.as_string();
    let fail = |error| to_js(&describe(&error, filename.as_deref()));
    let head = read_input(&arguments::head(input, identify::SEARCHED_BYTES)).map_err(fail)?;
    let language = identify::identify(&head.bytes, filename.as_deref().unwrap_or_default());
    Ok(language.map_err(fail)?.as_str().into())
}

pub fn rules(options: JsValue) -> Result<JsValue, JsValue> {
    let rules = read_options(&options, &[]).and_then(|options| catalog::rules(&options));
    let rules = rules.map_err(|error| to_js(&describe(&error, None)))?;
    let rows = rules.iter().map(|it| JsRule {
        operation: it.operation,
        spirv_name: it.spirv_name,
        wgsl_name: it.wgsl_name,
        glsl_name: it.glsl_name,
        r#type: it.ty,
        rule: it.rule,
        accuracy: it.accuracy.as_str(),
        bound: it.bound.to_string(),
        worst_case_bound: it.worst_case_bound.to_string(),
        cost: it.cost as u32,
    });
    Ok(to_js(&rows.collect::<Vec<_>>()))
}
