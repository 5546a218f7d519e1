//! Measures every rule in the table, and shows that a broken one would be caught.

extern crate std;

mod page;
mod split;
mod sweeps;

use super::{Progress, RuleReport, Sampling};
use super::{evidence::Evidence, inputs::Inputs, rule::RuleCheck};
use crate::format::{Request, Wanted};
use crate::ir::{Op, Type};
use crate::options::{Accuracy, Options, Target};
use crate::rules::RuleSet;
use alloc::{format, string::String, vec::Vec};
use core::cell::RefCell;

const MODES: [Accuracy; 3] = [Accuracy::Precise, Accuracy::Fast, Accuracy::Upstream];

/// Every rule that these options apply, by itself.
fn collect(options: &Options) -> Evidence {
    let evidence = RefCell::new(Evidence::default());
    crate::verify::catalog::list(&Request {
        observer: Some(&evidence),
        wanted: Wanted::Code,
        ..options.into()
    })
    .unwrap();
    evidence.into_inner()
}

fn measure(evidence: Evidence) -> Vec<RuleReport> {
    measure_with(evidence, &|check| check.inputs(&Sampling::default()))
}

fn measure_with(evidence: Evidence, inputs: &dyn Fn(&RuleCheck) -> Inputs) -> Vec<RuleReport> {
    let mut progress = Progress { done: 0, total: 1, report: &mut |_| () };
    let mut reports = Vec::new();
    for (mut report, check) in evidence.rules {
        check.iter().for_each(|it| it.run(inputs(it), &mut report, &mut progress));
        reports.push(report);
    }
    reports
}

/// A heading, and for each mode what was measured under it.
type Section = (&'static str, [Vec<RuleReport>; 3]);

/// On a thread each, since this is the longest of all the tests.
fn in_each_mode(work: impl Fn(Accuracy) -> Vec<RuleReport> + Sync) -> [Vec<RuleReport>; 3] {
    let work = &work;
    std::thread::scope(|scope| {
        MODES.map(|mode| scope.spawn(move || work(mode))).map(|it| it.join().unwrap())
    })
}

fn sections() -> Vec<Section> {
    let wide_types = || Vec::from(["f64", "i64"].map(String::from));
    let targeting = |target, accuracy| {
        let keep = if target == Target::WebGpu { wide_types() } else { Vec::new() };
        Options { target: Some(target), accuracy, keep, ..Options::default() }
    };
    let targets = [Target::Dxil, Target::Amdgcn, Target::Nvptx, Target::Vulkan, Target::WebGpu];
    let mut sections = Vec::from(
        targets
            .map(|it| (it.as_str(), in_each_mode(|mode| measure(collect(&targeting(it, mode)))))),
    );
    let mut names = Vec::new();
    for rule in RuleSet::ALL.plain() {
        for name in rule.kinds.types().map(|ty| rule.op.name(ty)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
    }
    let expanded = in_each_mode(|mode| {
        let each = names.iter().flat_map(|&name| {
            let mut evidence = collect(&Options {
                expand: [name.into()].into(),
                ..targeting(Target::Generic, mode)
            });
            evidence.rules.retain(|(report, _)| report.operation == name);
            measure(evidence)
        });
        each.collect()
    });
    sections.push(("generic, with the operation in `expand`", expanded));
    let guarded = in_each_mode(|mode| {
        let emulating = Op::ALL.iter().filter(|op| op.is_emulation()).map(|op| op.name(Type::VOID));
        let names = ["log", "roundeven", "trunc", "floor", "ceil"].into_iter().chain(emulating);
        let each = names.flat_map(|name| {
            let options =
                Options { expand: [name.into()].into(), ..targeting(Target::Vulkan, mode) };
            let mut evidence = collect(&options);
            evidence.rules.retain(|(report, _)| report.operation == name);
            measure(evidence)
        });
        each.collect()
    });
    sections.push(("vulkan, with the operation in `expand`", guarded));
    let in_words = in_each_mode(|mode| match mode {
        Accuracy::Upstream => Vec::new(),
        _ => {
            measure(collect(&Options { expand: wide_types(), ..targeting(Target::Generic, mode) }))
        }
    });
    sections.push(("Any target, without `f64` and `i64`", in_words));
    sections
}

fn explain(report: &RuleReport) -> String {
    let RuleReport { rule, ty, flags, constants, rounded, worst_case, reason, .. } = report;
    let why = match (&rounded.failure, &worst_case.failure) {
        (Some(witness), _) => format!("rounded: {witness:?}"),
        (_, Some(witness)) => {
            format!("at worst: {witness:?}; up to {:?}", worst_case.worst.as_ref().map(|it| it.ulp))
        }
        _ => reason.clone().unwrap_or_default(),
    };
    format!("{rule} on {ty} {flags} {constants:?}, {why}")
}

#[test]
fn every_rule_keeps_its_promise() {
    let sections = sections();
    let mut problems = Vec::new();
    for (target, modes) in &sections {
        for (mode, report) in
            MODES.iter().zip(modes).flat_map(|(mode, it)| it.iter().map(move |it| (mode, it)))
        {
            // Upstream's faults are reproduced on purpose.
            if report.status == "skipped"
                || report.status == "failed" && *mode != Accuracy::Upstream
            {
                problems.push(format!("{target}, {}: {}", mode.as_str(), explain(report)));
            }
        }
    }
    let reports: Vec<&RuleReport> = sections.iter().flat_map(|it| it.1.iter().flatten()).collect();
    for rule in RuleSet::ALL.all() {
        let is_it = |report: &&RuleReport| {
            report.rule == rule.name
                && rule.kinds.types().any(|ty| rule.op.name(ty) == report.operation)
        };
        if !reports.iter().any(is_it) {
            problems.push(format!("{} was never applied", rule.name));
        }
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/accuracy.md");
    // The last section needs llc, so a benchmark makes it.
    let old = std::fs::read_to_string(path).unwrap();
    let page =
        page::render(&sections) + &old[old.rfind("\n## Instructions beside libclc").unwrap()..];
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "{path} is stale; its head says how to renew it"
    );
}

/// Measures a float rule on dxil, once for each way in which `damage` can break its program.
fn statuses(
    rule: &str,
    damage: fn(&mut crate::interpret::Program, usize) -> bool,
) -> Vec<&'static str> {
    let damaged = (0..).map_while(|place| {
        let mut evidence = collect(&Options { target: Some(Target::Dxil), ..Options::default() });
        evidence.rules.retain(|(report, _)| report.rule == rule && report.ty == "float");
        damage(&mut evidence.rules[0].1.as_mut()?.after, place).then(|| measure(evidence)[0].status)
    });
    damaged.collect()
}

#[test]
fn a_swapped_select_is_caught() {
    for rule in ["atan2.precise", "tanh.precise", "frem.precise", "f32-to-f16"] {
        let statuses = statuses(rule, |program, place| program.swap_operands(Op::Select, place));
        assert!(
            !statuses.is_empty() && statuses.iter().all(|&it| it == "failed"),
            "{rule}: {statuses:?}"
        );
    }
}

/// One select picks the sine, and the other the cosine.
#[test]
fn a_fault_in_either_field_of_a_pair_is_caught() {
    let swap = |program: &mut crate::interpret::Program, at| program.swap_operands(Op::Select, at);
    assert_eq!(statuses("sincospi.precise", swap), ["failed"; 2]);
}

#[test]
fn a_constant_that_is_a_few_ulp_off_is_caught() {
    let statuses = statuses("atan2.precise", |program, place| {
        let is_pi = |it: &&mut (u32, Type, u64)| it.2 == u64::from(core::f32::consts::PI.to_bits());
        program.constants.iter_mut().filter(is_pi).nth(place).map(|it| it.2 += 3).is_some()
    });
    assert_eq!(statuses, ["failed"]);
}
