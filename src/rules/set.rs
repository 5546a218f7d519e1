//! The rules that a pipeline may choose from. A program has the code of just the sets that it names.

use super::{APPROXIMATE, FAMILIES, Modes, Rule, library, soft};
use crate::ir::{Op, Type};
use crate::options::Accuracy;

#[derive(Clone, Copy)]
pub struct RuleSet {
    families: &'static [&'static [Rule]],
    /// For what only a math library has.
    library: &'static [&'static [Rule]],
    /// For the types that are split.
    soft: &'static [&'static [Rule]],
}

impl RuleSet {
    pub const ALL: RuleSet = RuleSet { library: library::FAMILIES, ..RuleSet::COMMON };

    /// What any format can reach.
    pub const COMMON: RuleSet = RuleSet { families: FAMILIES, library: &[], soft: soft::FAMILIES };

    /// What the default options can reach in a shader's 16-bit and 32-bit floats.
    #[cfg(feature = "wgsl")]
    pub const GUARDS: RuleSet = RuleSet { families: &[&guards::RULES], library: &[], soft: &[] };

    /// Those for the types that a device has.
    pub fn plain(self) -> impl Iterator<Item = &'static Rule> {
        self.families.iter().chain(self.library).copied().flatten()
    }

    pub fn all(self) -> impl Iterator<Item = &'static Rule> {
        self.plain().chain(self.soft.iter().copied().flatten())
    }

    /// The rule behind a rewrite, if it was a rule and not a pass.
    pub fn named(self, name: &str, op: Op, ty: Type) -> Option<&'static Rule> {
        let fits = |it: &&Rule| it.name == name && it.op == op && it.kinds.contains(ty.kind());
        self.all().find(fits).or((name == APPROXIMATE.name).then_some(&APPROXIMATE))
    }

    /// The first rule that fits.
    pub fn find(
        self,
        op: Op,
        ty: Type,
        mode: Accuracy,
        is_missing: bool,
        reassociates: bool,
    ) -> Option<&'static Rule> {
        #[cfg(all(test, not(target_arch = "wasm32")))]
        if op == super::nested::RULE.op && super::nested::STANDS_IN.get() {
            return Some(&super::nested::RULE);
        }
        let mode = Modes::from_bits_retain(1 << mode as u8);
        self.plain().find(|rule| {
            let modes = if is_missing { rule.if_missing } else { rule.if_unreliable };
            rule.op == op
                && rule.kinds.contains(ty.kind())
                && modes.contains(mode)
                && (reassociates || !rule.is_guard)
        })
    }

    /// `ty` is the operating type, which for a conversion need not be the split one.
    pub fn find_soft(self, op: Op, ty: Type, is_fast: bool) -> Option<&'static Rule> {
        let mode = if is_fast { Modes::FAST } else { Modes::PRECISE };
        self.soft
            .iter()
            .copied()
            .flatten()
            .find(|it| it.op == op && it.kinds.contains(ty.kind()) && it.if_missing.contains(mode))
    }
}

/// Picked from all the rules as the crate is compiled, in their order.
#[cfg(feature = "wgsl")]
mod guards {
    use super::*;
    use crate::ir::{Kinds, Op::*};

    /// Those besides the guards: what has only a plain rule, and the steps that a language may
    /// lack or a source may hide.
    #[rustfmt::skip]
    const PLAIN: &[Op] = &[
        FMod, IsNan, IsNotNan, IsInf, Round,
        Fma, FMulAdd, FAbs, CopySign, MinNum, MaxNum, Abs, SMin, SMax, UMin, UMax, Ctlz, FDot, Frac,
        ReduceAnd, ReduceOr, ReduceSMax, ReduceFMax, ReduceFAdd, Any, All,
        Normalize, Rsqrt, Sqrt, Exp2, Log2,
    ];

    const fn is_picked(rule: &Rule) -> bool {
        let (mut is_listed, mut index) = (rule.is_guard, 0);
        while index < PLAIN.len() {
            is_listed |= PLAIN[index] as u16 == rule.op as u16;
            index += 1;
        }
        is_listed
            && rule.if_missing.union(rule.if_unreliable).contains(Modes::PRECISE)
            && rule.kinds.intersects(Kinds::F16_F32.union(Kinds::I32).union(Kinds::I1))
    }

    /// The first `N` that are picked, and how many there are in all.
    const fn pick<const N: usize>() -> ([Rule; N], usize) {
        let (mut picked, mut count, mut family) = ([FAMILIES[0][0]; N], 0, 0);
        while family < FAMILIES.len() {
            let mut rest = FAMILIES[family];
            while let [rule, others @ ..] = rest {
                if is_picked(rule) {
                    if count < N {
                        picked[count] = *rule;
                    }
                    count += 1;
                }
                rest = others;
            }
            family += 1;
        }
        (picked, count)
    }

    pub const RULES: [Rule; pick::<0>().1] = pick().0;
}
