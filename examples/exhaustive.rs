//! Tries all 2^32 inputs of f32 tanh and of f32 to f16 on dxil, on every core. It takes about
//! an hour of one core: `cargo run --release --example exhaustive`

use lowerkit::{Options, RuleReport, Sampling, Target, verify_with};
use std::{process::ExitCode, thread};

const MODULE: &str = "
define void @both(float %x) {
  %soft = call float @llvm.tanh.f32(float %x)
  %narrow = fptrunc float %x to half
  ret void
}";

fn main() -> ExitCode {
    let options = &Options { target: Some(Target::Dxil), ..Options::default() };
    let cores = thread::available_parallelism().map_or(1, |count| count.get() as u32);
    let measure = |index| {
        let sampling =
            Sampling { samples: Some(1 << 32), part: Some((index, cores)), ..Sampling::default() };
        verify_with(MODULE, options, &sampling, &mut |_| ()).expect("the module is valid")
    };
    let parts: Vec<_> = thread::scope(|scope| {
        let threads: Vec<_> = (0..cores).map(|index| scope.spawn(move || measure(index))).collect();
        threads.into_iter().map(|thread| thread.join().expect("no thread panics")).collect()
    });
    for rule in 0..parts[0].rules.len() {
        let reports = || parts.iter().map(|part| &part.rules[rule]);
        let samples: f64 = reports().map(|report| report.samples).sum();
        let failed = reports().filter(|report| report.status != "passed").count();
        println!("{}: {samples} inputs, {failed} parts failed", parts[0].rules[rule].rule);
        let worst = |measure: fn(&RuleReport) -> &lowerkit::Measure| {
            let witnesses = reports().filter_map(|report| measure(report).worst.as_ref());
            witnesses.max_by(|a, b| a.ulp.total_cmp(&b.ulp))
        };
        println!(
            "  rounded: {:?}\n  worst case: {:?}",
            worst(|it| &it.rounded),
            worst(|it| &it.worst_case)
        );
    }
    ExitCode::from(u8::from(!parts.iter().all(|part| part.ok)))
}
