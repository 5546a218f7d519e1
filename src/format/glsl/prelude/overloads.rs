//! Gives a helper's name all the overloads that the built-in's has, so that a call needs no type.

use crate::format::KEEP;
use crate::format::glsl::lex::Kind;
use crate::format::glsl::outline::{Function, Outline};
use crate::format::glsl::words::{BuiltIn, Form};
use crate::ir::Op;
use alloc::{format, string::String, vec::Vec};

const PARAMETERS: [&str; 3] = ["lk_a", "lk_b", "lk_c"];

/// Each calls `helper`, which is on floats, for one lane after another.
pub fn on_vectors(built_in: BuiltIn, helper: &str) -> String {
    let lanewise = |scalars| (2..=4).map(move |lanes| lanewise(built_in, helper, lanes, scalars));
    match built_in.form {
        Form::Lanewise => lanewise(0).collect(),
        Form::Mixed(scalars) => lanewise(0).chain(lanewise(scalars)).collect(),
        Form::Comparison => (1..=4).map(|lanes| comparison(built_in.op, helper, lanes)).collect(),
        Form::Whole | Form::Other => String::new(),
    }
}

/// `scalars` has a bit for each operand that is a `float`.
fn lanewise(built_in: BuiltIn, helper: &str, lanes: usize, scalars: u8) -> String {
    let (precision, vector) = if built_in.is_test() { ("", "bvec") } else { ("highp ", "vec") };
    let operands = || {
        let names = PARAMETERS[..built_in.arity()].iter().enumerate();
        names.map(|(index, name)| (comma_before(index), *name, scalars >> index & 1 == 1))
    };
    let mut text = format!("{precision}{vector}{lanes} {helper}(");
    for (comma, name, is_scalar) in operands() {
        text.extend([comma, &parameter(name, if is_scalar { 1 } else { lanes })]);
    }
    text += &format!(") {{ return {vector}{lanes}(");
    for (lane, subscript) in ["[0]", "[1]", "[2]", "[3]"][..lanes].iter().enumerate() {
        text.extend([comma_before(lane), helper, "("]);
        for (comma, name, is_scalar) in operands() {
            text.extend([comma, name, if is_scalar { "" } else { subscript }]);
        }
        text += ")";
    }
    text + "); }\n"
}

fn comma_before(index: usize) -> &'static str {
    if index == 0 { "" } else { ", " }
}

/// Two vectors differ if any of their lanes do.
fn comparison(op: Op, helper: &str, lanes: usize) -> String {
    let test = |lane| {
        if lanes == 1 { format!("{helper}(lk_a)") } else { format!("{helper}(lk_a[{lane}])") }
    };
    let tests = (0..lanes).map(test).collect::<Vec<_>>().join(if op == Op::IsNan {
        " || "
    } else {
        " && "
    });
    let [first, second] = ["lk_a", "lk_b"].map(|name| parameter(name, lanes));
    format!("bool {helper}_self({first}, {second}) {{ return {tests}; }}\n")
}

fn parameter(name: &str, lanes: usize) -> String {
    if lanes == 1 { format!("highp float {name}") } else { format!("highp vec{lanes} {name}") }
}

/// On one line: a function called `name`, which passes its arguments on to the source's own.
pub fn forwarder(outline: &Outline, function: &Function, name: &str) -> String {
    let spelt = |run: core::ops::Range<usize>| {
        run.flat_map(|at| [outline.text(at), " "]).collect::<String>()
    };
    let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
    for (index, it) in function.parameters.iter().enumerate() {
        let (before, after) =
            (spelt(it.tokens.start..it.name.start), spelt(it.name.end..it.tokens.end));
        let argument = arguments.push_mut(format!("{name}{index}"));
        parameters.push(format!("{before}{argument}{after}"));
    }
    let (result, own) = (spelt(function.tokens.start..function.name), outline.text(function.name));
    let verb = if outline.text(function.name - 1) == "void" { "" } else { "return " };
    let body = match outline.kind(function.tokens.end - 1) {
        Kind::Semicolon => ";".into(),
        _ => format!(" {{ {verb}{own}({}); }}", arguments.join(", ")),
    };
    format!(" /* {KEEP} */ {result}{name}({}){body}", parameters.join(", "))
}
