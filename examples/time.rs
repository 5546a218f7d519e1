//! Times a verb for bench/scaling.js: `cargo run --release --features wgsl --example time -- VERB FILE`

use lowerkit::{Datum, Diagnostic, Feature, Options, Sampling, wgsl};
use std::{error::Error, time::Instant};

fn run(verb: &str, path: &str, input: &[u8]) -> Result<(), Diagnostic> {
    let features = Vec::from_iter(path.ends_with(".spv").then_some(Feature::TrinaryMinMax));
    let options = Options { features, ..Options::default() };
    match (verb, path.ends_with(".wgsl")) {
        ("lower", false) => lowerkit::lower(input, &options).map(drop),
        ("lower", true) => wgsl::lower(input, &options).map(drop),
        ("rewrites", false) => {
            lowerkit::lower(input, &options).map(|it| it.rewrites().for_each(drop))
        }
        ("rewrites", true) => wgsl::lower(input, &options).map(|it| it.rewrites().for_each(drop)),
        ("verify", false) => lowerkit::verify(input, &options).map(drop),
        ("verify", true) => {
            wgsl::verify(input, &options, &Sampling::default(), &mut |_| ()).map(drop)
        }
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
