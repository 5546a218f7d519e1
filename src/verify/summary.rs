//! The verdict, and what it does and does not speak for.

use super::report::Verification;
use alloc::{format, string::String, vec::Vec};

impl Verification {
    /// Fills in `ok` and `summary` from the reports.
    pub(super) fn sum_up(&mut self) {
        // Each is a pair: how many were checked, and how many were not.
        let (mut rules, mut functions, mut rewrites, mut failures) = ([0; 2], [0; 2], [0; 2], 0);
        for report in &self.rules {
            rules[usize::from(report.status == "skipped")] += 1;
            failures += u32::from(report.status == "failed");
        }
        for report in &self.functions {
            functions[usize::from(report.status == "skipped")] += 1;
            rewrites[usize::from(report.status == "skipped")] += report.rewrites;
            failures += u32::from(report.status == "failed");
        }
        let [checked, unchecked] = [0, 1].map(|index| {
            let counts = [rules[index], functions[index], rewrites[index]];
            list(&counts, &["rule", "function", "other rewrite"])
        });
        let has_rewrites = rules != [0; 2] || rewrites != [0; 2];
        let is_any_checked = rules[0] + rewrites[0] > 0;
        self.ok = failures == 0 && (is_any_checked || !has_rewrites);
        self.summary = match (failures, has_rewrites, is_any_checked) {
            (0, false, _) => "nothing to check: lowering makes no rewrite".into(),
            (0, _, false) => "not ok: no rewrite could be checked".into(),
            (0, ..) => format!("ok: checked {checked}"),
            _ => format!("not ok: {failures} failed; checked {checked}"),
        };
        if has_rewrites && !unchecked.is_empty() {
            self.summary += &format!("; not checked: {unchecked}");
        }
        if !self.warnings.is_empty() {
            self.summary += &format!("; {}", list(&[self.warnings.len() as u32], &["warning"]));
        }
    }
}

/// Such as `2 rules, 1 function`, less those of which there are none.
fn list(counts: &[u32], nouns: &[&str]) -> String {
    let counted = counts.iter().zip(nouns).filter(|(count, _)| **count > 0);
    let words = counted
        .map(|(&count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    words.collect::<Vec<_>>().join(", ")
}
