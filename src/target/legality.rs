//! A target's table with the `expand` and `keep` options applied, ready for look-up.

use super::{Support, Table, limits::Limits};
use crate::error::{Code, Diagnostic};
use crate::ir::{Kinds, Op, Type};
use crate::options::{Options, Target};
use alloc::{format, vec::Vec};

#[derive(Clone)]
pub struct Legality {
    support: [[Support; Kinds::COUNT]; Op::COUNT],
    kept: [Kinds; Op::COUNT],
    pub limits: &'static Limits,
    pub reassociates: bool,
    pub favored: &'static [Op],
    pub approximate_log2: Option<&'static str>,
}

impl Legality {
    pub fn support(&self, op: Op, ty: Type) -> Support {
        self.support[op as usize][ty.kind_index()]
    }

    pub fn is_kept(&self, op: Op, ty: Type) -> bool {
        self.kept[op as usize].contains(ty.kind())
    }

    /// Whether the operation is native for every type, as most instructions are.
    pub fn is_always_native(&self, op: Op) -> bool {
        self.support[op as usize] == [Support::Native; Kinds::COUNT]
    }

    /// What holds before the table's rows are applied.
    pub(super) fn baseline(target: Target) -> Legality {
        let table = target.table();
        let support = core::array::from_fn(|index| match Op::ALL[index] {
            op if op.is_trinary() => [Support::Missing; Kinds::COUNT],
            op if op.is_directx() => [table.directx; Kinds::COUNT],
            op if op.is_intrinsic() => [table.intrinsics; Kinds::COUNT],
            _ => [Support::Native; Kinds::COUNT],
        });
        let Table { reassociates, favored, approximate_log2, .. } = *table;
        Legality {
            support,
            kept: [Kinds::empty(); Op::COUNT],
            limits: target.limits(),
            reassociates,
            favored,
            approximate_log2,
        }
    }

    pub fn set(&mut self, op: Op, kinds: Kinds, support: Support) {
        for (index, entry) in self.support[op as usize].iter_mut().enumerate() {
            if kinds.bits() & 1 << index != 0 {
                *entry = support;
            }
        }
    }

    pub(super) fn expand(&mut self, name: &str) -> Result<(), Diagnostic> {
        for (op, kinds) in select(name, &[])? {
            if self.kept[op as usize].intersects(kinds) {
                let message = format!("'{name}' is in `expand`, and `keep` names it too");
                return Err(Diagnostic::new(Code::InvalidOption, message));
            }
            self.set(op, kinds, Support::Missing);
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, name: &str) -> Result<(), Diagnostic> {
        for (op, kinds) in select(name, &["min3", "outline"])? {
            self.kept[op as usize] |= kinds;
        }
        Ok(())
    }
}

/// The same options, but with these operations left alone, whatever `expand` says.
pub fn keeping(options: &Options, operations: &[&str]) -> Options {
    let selected = |name: &str| select(name, &[]).unwrap_or_default();
    let kept: Vec<(Op, Kinds)> = operations.iter().flat_map(|name| selected(name)).collect();
    let is_kept =
        |&(op, kinds): &(Op, Kinds)| kept.iter().any(|it| it.0 == op && it.1.intersects(kinds));
    let mut options = options.clone();
    options.expand.retain(|name| !selected(name).iter().any(is_kept));
    options.keep.extend(operations.iter().map(|&name| name.into()));
    options
}

/// What `atan2`, `sin.f64` or `f64-to-f16` names. `also` has more names to suggest.
fn select(selector: &str, also: &[&str]) -> Result<Vec<(Op, Kinds)>, Diagnostic> {
    let (mut selected, mut names) = (Vec::new(), also.to_vec());
    for &op in Op::ALL {
        // `trunc` names the rounding, not the cast.
        let Some(signature) = op.signature().filter(|_| op != Op::Trunc) else { continue };
        let mut kinds = Kinds::empty();
        for ty in signature.kinds.types() {
            let name = op.name(ty);
            let rest = selector.strip_prefix(name);
            if rest == Some("") || rest.and_then(|rest| rest.strip_prefix('.')) == ty.suffix() {
                kinds |= ty.kind();
            }
            if names.last() != Some(&name) {
                names.push(name);
            }
        }
        // Widening to fp128 and its like has no name of its own, and goes through f32.
        if matches!(op, Op::FromHalf | Op::FromHalfBits) && kinds.contains(Kinds::F32) {
            kinds |= Kinds::OTHER;
        }
        if selector == op.name(Type::VOID) {
            kinds = Kinds::ANY;
        }
        selected.extend((!kinds.is_empty()).then_some((op, kinds)));
    }
    if !selected.is_empty() {
        return Ok(selected);
    }
    Err(match selector.rsplit_once('.') {
        Some((name, suffix)) if names.contains(&name) => {
            let ops = Op::ALL.iter().filter(|op| op.name(Type::VOID) == name);
            let types = ops.filter_map(|op| op.signature()).take(1).flat_map(|it| it.kinds.types());
            let suffixes: Vec<&str> = types.filter_map(Type::suffix).collect();
            Diagnostic::unknown(&format!("type for {name}:"), suffix, &suffixes)
        }
        _ => Diagnostic::unknown("operation", selector, &names),
    })
}
