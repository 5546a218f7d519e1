//! Judges an operation that combines lanes by its true value, and not by its formula.

use super::{Case, Run};
use crate::interpret::math::vector_truth;
use crate::interpret::model::{decode, encode};
use crate::ir::float::{exponent_bias, power_of_two};
use crate::rules::Bound;
use crate::verify::report::Table;
use alloc::vec::Vec;

impl Run<'_> {
    /// `case` has the formula's result. Where a product would leave the type's range, that stands
    /// for a rule that promises just its formula; a guard of that kind promises nothing there.
    pub(super) fn with_vector_truth(&self, case: Case, inputs: Table, at: usize) -> Option<Case> {
        let (sample, ty) = (&self.check.sample, self.result);
        if sample.op.is_lanewise() || !ty.is_float() {
            return Some(case);
        }
        // Lanes of up to 2^±reach have squares, and sums of those, with all their digits.
        let reach = exponent_bias(ty) * 2 / 5;
        let is_formula = self.check.promise.bound == Bound::Formula;
        let sizes =
            if is_formula { power_of_two(-reach)..=power_of_two(reach) } else { 0.0..=f64::MAX };
        let (mut given, mut operands) = (inputs.row(at % inputs.rows), Vec::new());
        for &(of, constant) in &sample.operands {
            let mut lanes = Vec::new();
            for _ in 0..of.lanes().max(1) {
                let bits = constant.or_else(|| given.next()).unwrap_or(0);
                let lane = if of.is_float() { decode(bits, of.element()) } else { bits as f64 };
                if lane != 0.0 && !sizes.contains(&lane.abs()) {
                    return (!self.check.promise.forgives).then_some(case);
                }
                lanes.push(lane);
            }
            operands.push(lanes);
        }
        let promise = &self.check.promise;
        Some(match vector_truth(sample.op, &operands, at / inputs.rows) {
            // The formula alone gives a zero its sign, and in C's meaning a zero vector a NaN.
            Some((truth, size)) if truth.high != 0.0 || promise.forgives => {
                Case { truth: Some(truth), expected: encode(truth.nearest(), ty), size, ..case }
            }
            _ => case,
        })
    }
}
