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
    let list = |item: &dyn Fn(&str, bool) -> String| {
        let names = PARAMETERS[..built_in.arity()].iter().enumerate();
        names
            .map(|(index, name)| item(name, scalars >> index & 1 == 1))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let parameters = list(&|name, is_scalar| parameter(name, if is_scalar { 1 } else { lanes }));
    let call = |lane| {
        let arguments = list(&|name, is_scalar| {
            if is_scalar { name.into() } else { format!("{name}[{lane}]") }
        });
        format!("{helper}({arguments})")
    };
    let calls = (0..lanes).map(call).collect::<Vec<_>>().join(", ");
    let (precision, vector) = if built_in.is_test() { ("", "bvec") } else { ("highp ", "vec") };
    format!(
        "{precision}{vector}{lanes} {helper}({parameters}) {{ return {vector}{lanes}({calls}); }}\n"
    )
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
