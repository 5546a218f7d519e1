//! Measures every rule in the table, and shows that a broken one would be caught.

extern crate std;

use super::evidence::Evidence;
use super::{Datum, Progress, RuleReport, Sampling, Witness};
use crate::ir::{Op, Type};
use crate::options::{Accuracy, Options, Target};
use crate::request::{Request, Wanted};
use crate::rules::FAMILIES;
use alloc::{format, string::String, vec::Vec};
use core::cell::RefCell;

const MODES: [Accuracy; 3] = [Accuracy::Precise, Accuracy::Fast, Accuracy::Upstream];

/// Every rule that these options apply, by itself.
fn collect(options: &Options) -> Evidence {
    let evidence = RefCell::new(Evidence::default());
    crate::catalog::list(&Request { options, observer: Some(&evidence), wanted: Wanted::Code })
        .unwrap();
    evidence.into_inner()
}

fn measure(evidence: Evidence) -> Vec<RuleReport> {
    let mut progress = Progress { done: 0, total: 1, report: &mut |_| () };
    let mut reports = Vec::new();
    for (mut report, check) in evidence.rules {
        check
            .iter()
            .for_each(|it| it.run(it.inputs(&Sampling::default()), &mut report, &mut progress));
        reports.push(report);
    }
    reports
}

/// A heading, and for each mode what was measured under it.
type Section = (&'static str, [Vec<RuleReport>; 3]);

fn sections() -> Vec<Section> {
    let targeting =
        |target, accuracy| Options { target: Some(target), accuracy, ..Options::default() };
    let targets = [Target::Dxil, Target::Amdgcn, Target::Nvptx, Target::Vulkan];
    let mut sections = Vec::from(
        targets.map(|it| (it.as_str(), MODES.map(|mode| measure(collect(&targeting(it, mode)))))),
    );
    let mut names = Vec::new();
    for rule in FAMILIES.iter().copied().flatten() {
        for name in rule.kinds.types().map(|ty| rule.op.name(ty)) {
            names.extend((!names.contains(&name)).then_some(name));
        }
    }
    let expanded = MODES.map(|mode| {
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
    let guarded = MODES.map(|mode| {
        let each = ["log", "roundeven", "trunc", "floor", "ceil"].into_iter().flat_map(|name| {
            let options =
                Options { expand: [name.into()].into(), ..targeting(Target::Vulkan, mode) };
            let mut evidence = collect(&options);
            evidence.rules.retain(|(report, _)| report.operation == name);
            measure(evidence)
        });
        each.collect()
    });
    sections.push(("vulkan, with the operation in `expand`", guarded));
    sections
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
                let (rounded, worst) = (&report.rounded.failure, &report.worst_case.failure);
                let model = if rounded.is_some() { "rounded" } else { "at worst" };
                let why = rounded.as_ref().or(worst.as_ref()).map(|it| format!("{model}: {it:?}"));
                let (rule, ty, why) =
                    (report.rule, &report.ty, why.or(report.reason.clone()).unwrap_or_default());
                problems.push(format!("{rule} on {ty}, {target}, {}: {why}", mode.as_str()));
            }
        }
    }
    let reports: Vec<&RuleReport> = sections.iter().flat_map(|it| it.1.iter().flatten()).collect();
    for rule in FAMILIES.iter().copied().flatten() {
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
    let page = render(&sections) + &old[old.rfind("\n## Instructions beside libclc").unwrap()..];
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, &page).unwrap();
    }
    assert!(problems.is_empty(), "\n{}", problems.join("\n"));
    assert!(
        std::fs::read_to_string(path).unwrap() == page,
        "{path} is stale; its head says how to renew it"
    );
}

const INTRODUCTION: &str = "\
# Accuracy and cost of each rule

Generated by `UPDATE_DOCS=1 cargo test --lib every_rule`, from [`verify`](verify.md) with its default
inputs. A sampled worst error is a lower limit; a rule's header in `src/rules/` has any longer search.

- **Cost** is instructions in the output for one scalar with no flags. A loop counts once, and an
  operation that combines lanes has three.
- **Rounded** is the worst error in ULP with correctly rounded primitives, and **at** is its input.
  **Worst case** is the same with primitives as bad as the target allows.
- **Upstream** is LLVM's sequence for the same operation: its cost, then its error when held to the
  `precise` promise. It is blank where LLVM has none, and leaves the operation alone or refuses it.
- A rule that serves both `precise` and `fast` is listed once.
- [libclc's counts](#instructions-beside-libclcs) are at the end.
";

fn render(sections: &[Section]) -> String {
    let mut page = String::from(INTRODUCTION);
    for (heading, [precise, fast, upstream]) in sections {
        page += &format!(
            "\n## {heading}\n\n| Rule | Type | Mode | Bound | Cost | Rounded | At | Worst case | Upstream |\n"
        );
        page += "| --- | --- | --- | --- | ---: | ---: | --- | ---: | --- |\n";
        let is_twin = |a: &RuleReport, b: &RuleReport| (a.operation, &a.ty) == (b.operation, &b.ty);
        let is_same =
            |a: &RuleReport, b: &RuleReport| is_twin(a, b) && (a.rule, a.cost) == (b.rule, b.cost);
        let both = precise.iter().map(|it| {
            (it, if fast.iter().any(|other| is_same(it, other)) { "both" } else { "precise" })
        });
        let rest = fast.iter().filter(|it| !precise.iter().any(|other| is_same(it, other)));
        let mut rows: Vec<_> = both.chain(rest.map(|it| (it, "fast"))).collect();
        rows.sort_by_key(|(it, _)| it.operation);
        // Types whose other cells all agree share a row.
        let mut merged: Vec<(&str, String, String)> = Vec::new();
        for (report, mode) in rows {
            let RuleReport { rule, ty, bound, cost, .. } = report;
            let theirs = upstream
                .iter()
                .find(|it| is_twin(it, report))
                .map_or(String::new(), describe_upstream);
            let worst = report.rounded.worst.as_ref();
            let at = worst.filter(|it| it.ulp > 0.0).map_or(String::new(), |it| inputs(it, ty));
            let (rounded, worst_case) = (ulp(worst), ulp(report.worst_case.worst.as_ref()));
            let cells =
                format!("{mode} | {bound} | {cost} | {rounded} | {at} | {worst_case} | {theirs}");
            let ty = ty.rsplit(' ').next().unwrap_or(ty).trim_end_matches('>');
            match merged.iter_mut().find(|row| (row.0, &row.2) == (rule, &cells)) {
                Some(row) => row.1 += &format!(", {ty}"),
                None => merged.push((rule, ty.into(), cells)),
            }
        }
        for (rule, types, cells) in merged {
            page += &format!("| {rule} | {types} | {cells} |\n");
        }
    }
    page
}

fn describe_upstream(report: &RuleReport) -> String {
    let measure = &report.rounded;
    let tallies = [
        (&measure.wrong_nans, "NaNs"),
        (&measure.wrong_infinities, "infinities"),
        (&measure.wrong_zeros, "zeros"),
    ];
    let wrong: Vec<&str> = tallies.iter().filter(|it| it.0.count > 0.0).map(|it| it.1).collect();
    let wrong =
        if wrong.is_empty() { String::new() } else { format!(", wrong {}", wrong.join(", ")) };
    format!("{}; {} ULP{wrong}", report.cost, ulp(measure.worst.as_ref()))
}

fn ulp(witness: Option<&Witness>) -> String {
    match witness.map_or(0.0, |it| it.ulp) {
        0.0 => "0".into(),
        ulp @ ..1000.0 => format!("{ulp:.2}"),
        ulp => format!("{ulp:.1e}"),
    }
}

fn inputs(witness: &Witness, ty: &str) -> String {
    let show = |datum: &Datum| match datum {
        Datum::Number(number) if ty == "double" => format!("{number:?}"),
        Datum::Number(number) => format!("{:?}", *number as f32),
        Datum::Long(long) => format!("{long}"),
        _ => "a vector".into(),
    };
    witness.input.iter().map(show).collect::<Vec<_>>().join(", ")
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

#[test]
fn a_constant_that_is_a_few_ulp_off_is_caught() {
    let statuses = statuses("atan2.precise", |program, place| {
        let is_pi = |it: &&mut (u32, Type, u64)| it.2 == u64::from(core::f32::consts::PI.to_bits());
        program.constants.iter_mut().filter(is_pi).nth(place).map(|it| it.2 += 3).is_some()
    });
    assert_eq!(statuses, ["failed"]);
}
