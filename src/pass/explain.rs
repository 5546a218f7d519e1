//! Works out what each rewrite averts, and how many instructions it adds.

use super::outline::write_key;
use super::sample::{Sample, cost};
use super::{Applied, Legalizer, Means, Report, Scope};
use crate::collections::Dictionary;
use crate::ir::{Function, Op, Value};
use crate::rules::{Case, Known, Risk};
use crate::target::Profile;
use alloc::{rc::Rc, vec::Vec};

/// In place of a count: some of the instructions are in a shared function.
const CALLS: u32 = u32::MAX;

#[derive(Default)]
pub struct Explainer {
    /// By value of the input, the instructions that now stand for it.
    counts: Vec<u32>,
    /// By operation, its instructions with every call inlined.
    inlined: Dictionary<usize>,
    key: Vec<u8>,
}

impl Explainer {
    /// `f` has been lowered. Of several rewrites of one instruction, the first has the whole count.
    #[inline(never)]
    pub fn run(
        &mut self,
        f: &Function,
        rewrites: &mut [Applied],
        profile: &Rc<Profile>,
        means: Means,
    ) {
        self.counts.clear();
        self.counts.resize(f.value_count(), 0);
        for &value in &f.order {
            let count = &mut self.counts[f.origin(value).index()];
            *count = match f[value].op {
                Op::Label => *count,
                Op::Call if f.is_new(value) && f.shared_callee(value).is_some() => CALLS,
                _ => count.saturating_add(1),
            };
        }
        for applied in rewrites {
            let Applied { instruction, op, ty, rule, .. } = *applied;
            let count = match core::mem::take(&mut self.counts[instruction.index()]) {
                CALLS => self.inlined(f, instruction, profile, means) as u32,
                count => count,
            };
            applied.added = count.saturating_sub(1);
            let constants = [0, 1].map(|at| f.float(*f.operands(instruction).get(at)?));
            let known = Known::from_bits_retain(f[instruction].imm);
            applied.risk = Risk::of(&Case { op, ty, known, constants }, rule, &profile.legality);
        }
    }

    /// A driver inlines the calls, so that is what the operation costs.
    fn inlined(
        &mut self,
        f: &Function,
        instruction: Value,
        profile: &Rc<Profile>,
        means: Means,
    ) -> usize {
        write_key(&mut self.key, f, instruction, true);
        *self.inlined.entry(&self.key[..], || {
            let mut trial = Function::default();
            Sample::whole(f, instruction).build(&mut trial);
            // It has been lowered once without a fault.
            let mut legalizer = Legalizer::new(profile.clone(), means);
            _ = legalizer.run(&mut trial, Scope::Everything, &mut Report::default());
            cost(&trial)
        })
    }
}
