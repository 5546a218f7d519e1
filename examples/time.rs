//! Times a verb for bench/scaling.js:
//! `cargo run --release --features glsl,wgsl --example time -- VERB FILE`

use lowerkit::{Datum, Diagnostic, Feature, Options, Sampling, glsl, wgsl};
use std::{error::Error, time::Instant};

fn run(verb: &str, path: &str, input: &[u8]) -> Result<(), Diagnostic> {
    let features = Vec::from_iter(path.ends_with(".spv").then_some(Feature::TrinaryMinMax));
    let options = Options { features, ..Options::default() };
    let ending = path.rsplit('.').next().unwrap_or_default();
    let sampling = Sampling::default();
    match (verb, ending) {
        ("lower", "glsl") => glsl::lower(input, &options).map(drop),
        ("lower", "wgsl") => wgsl::lower(input, &options).map(drop),
        ("lower", _) => lowerkit::lower(input, &options).map(drop),
        ("rewrites", "glsl") => glsl::lower(input, &options).map(|it| it.rewrites().for_each(drop)),
        ("rewrites", "wgsl") => wgsl::lower(input, &options).map(|it| it.rewrites().for_each(drop)),
        ("rewrites", _) => lowerkit::lower(input, &options).map(|it| it.rewrites().for_each(drop)),
        ("verify", "glsl") => glsl::verify(input, &options, &sampling, &mut |_| ()).map(drop),
        ("verify", "wgsl") => wgsl::verify(input, &options, &sampling, &mut |_| ()).map(drop),
        ("verify", _) => lowerkit::verify(input, &options).map(drop),
        _ => lowerkit::evaluate(input, "f", &[Datum::Number(3.0)]).map(drop),
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let [verb, path] = &arguments[..] else { return Err("usage: time VERB FILE".into()) };
    let (input, mut least) = (std::fs::read(path)?, f64::INFINITY);
    for _ in 0..3 {
        let start = Instant::now();
        run(verb, path, &input)?;
        least = least.min(start.elapsed().as_secs_f64());
    }
    println!("{}", least * 1e3);
    Ok(())
}
