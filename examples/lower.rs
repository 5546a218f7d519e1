//! Lowers a file: `cargo run --example lower -- shader.ll target=dxil accuracy=fast`

use lowerkit::{Options, lower};
use std::{error::Error, io::Write, process::ExitCode};

fn run() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let path = arguments.next().ok_or("usage: lower FILE [option=value...]")?;
    let mut options = Options { filename: Some(path.clone()), ..Options::default() };
    for argument in arguments {
        let (name, value) = argument.split_once('=').ok_or("options are written name=value")?;
        let list = value.split_terminator(',');
        match name {
            "target" => options.target = Some(value.parse()?),
            "accuracy" => options.accuracy = value.parse()?,
            "cpu" => options.cpu = Some(value.into()),
            "features" => options.features = list.map(str::parse).collect::<Result<_, _>>()?,
            "expand" => options.expand = list.map(String::from).collect(),
            "keep" => options.keep = list.map(String::from).collect(),
            "passes" => options.passes = Some(list.map(str::parse).collect::<Result<_, _>>()?),
            _ => return Err(format!("unknown option '{name}'").into()),
        }
    }
    let input = std::fs::read(path)?;
    let lowered = lower(&input, &options)?;
    lowered.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(std::io::stdout().write_all(&lowered.code)?)
}

fn main() -> ExitCode {
    run().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
