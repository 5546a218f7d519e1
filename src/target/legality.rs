//! A target's table with the `expand` and `keep` options applied, ready for look-up.

use super::{
    Support, Table, TypeAction,
    limits::Limits,
    selector::{TYPE_NAMES, WIDE_TYPE_NAMES, select},
};
use crate::error::{Code, Diagnostic};
use crate::ir::{Kinds, Language, Op, Type};
use alloc::format;

#[derive(Clone)]
pub struct Legality {
    support: [[Support; Kinds::COUNT]; Op::COUNT],
    kept: [Kinds; Op::COUNT],
    expanded: [Kinds; Op::COUNT],
    actions: [TypeAction; Kinds::COUNT],
    pub limits: &'static Limits,
    pub reassociates: bool,
    /// An operand just out of a function's domain counts as the edge, and not as in C.
    pub serves_shader: bool,
    pub favored: &'static [Op],
    pub approximate_log2: Option<&'static str>,
    /// Types that the device may lack, and that a rule should do without if it can.
    pub shunned: Kinds,
    /// The 64-bit types that the device lacks.
    pub split: Kinds,
    /// No rule may bring in an i64, even to reach a double's words.
    pub avoids_i64: bool,
    /// False for GLSL ES 1.00, where nothing reaches a float's bits.
    pub has_bits: bool,
    /// A float operand may have been computed with a half's digits, as GLSL's `mediump` allows.
    pub has_coarse_floats: bool,
}

impl Legality {
    pub fn support(&self, op: Op, ty: Type) -> Support {
        self.support[op as usize][ty.kind_index()]
    }

    /// Whether the operation gets a guard, which its operands' ranges may shorten or spare.
    pub fn minds_ranges(&self, op: Op, ty: Type) -> bool {
        self.serves_shader
            && !self.is_kept(op, ty)
            && matches!(self.support(op, ty), Support::Guarded | Support::Unreliable)
    }

    /// The type whose rounding errors an operand of `ty` may have.
    pub fn rounding_type(&self, ty: Type) -> Type {
        if self.has_coarse_floats { Type::F16 } else { ty }
    }

    /// A pair is kept with both its fields, so that `sincos` stays a call where `sin` and `cos` do.
    pub fn is_kept(&self, op: Op, ty: Type) -> bool {
        let is_named = |op| self.is_named_in_keep(op, ty);
        is_named(op)
            || op.fields().is_some_and(|it| it.into_iter().all(is_named))
                && !self.is_expanded(op, ty)
    }

    pub fn is_named_in_keep(&self, op: Op, ty: Type) -> bool {
        self.kept[op as usize].contains(ty.kind())
    }

    pub fn is_expanded(&self, op: Op, ty: Type) -> bool {
        self.expanded[op as usize].contains(ty.kind())
    }

    /// Whether the operation is native for every type, as most instructions are.
    pub fn is_always_native(&self, op: Op) -> bool {
        self.support[op as usize] == [Support::Native; Kinds::COUNT]
    }

    pub fn action(&self, ty: Type) -> TypeAction {
        self.actions[ty.kind_index()]
    }

    pub fn lacks_types(&self) -> bool {
        self.actions.contains(&TypeAction::Promoted)
    }

    /// What holds before the table's rows are applied.
    pub(super) fn baseline(table: &Table, limits: &'static Limits) -> Legality {
        let support = core::array::from_fn(|index| match Op::ALL[index] {
            op if op.is_trinary() || op.is_emulation() || op.is_only_in_libraries() => {
                [Support::Missing; Kinds::COUNT]
            }
            op if op.is_directx() => [table.directx; Kinds::COUNT],
            op if op.is_intrinsic() => [table.intrinsics; Kinds::COUNT],
            _ => [Support::Native; Kinds::COUNT],
        });
        let Table { reassociates, favored, approximate_log2, .. } = *table;
        Legality {
            support,
            kept: [Kinds::empty(); Op::COUNT],
            expanded: [Kinds::empty(); Op::COUNT],
            actions: [TypeAction::Native; Kinds::COUNT],
            limits,
            reassociates,
            serves_shader: false,
            favored,
            approximate_log2,
            shunned: Kinds::empty(),
            split: Kinds::empty(),
            avoids_i64: false,
            has_bits: true,
            has_coarse_floats: false,
        }
    }

    pub(super) fn set_rows(&mut self, table: &Table) {
        for &(support, kinds, ops) in table.rows {
            ops.iter().for_each(|&op| self.set(op, kinds, support));
        }
    }

    /// Has the input's own uses of these guarded, where they were native.
    pub(super) fn guard(&mut self, rows: &[(Kinds, &[Op])]) {
        for &(kinds, ops) in rows {
            ops.iter().for_each(|&op| self.change(op, kinds, Support::Native, Support::Guarded));
        }
    }

    pub fn set(&mut self, op: Op, kinds: Kinds, support: Support) {
        for (index, entry) in self.support[op as usize].iter_mut().enumerate() {
            if kinds.bits() & 1 << index != 0 {
                *entry = support;
            }
        }
    }

    /// Turns each `from` among these into `to`.
    pub fn change(&mut self, op: Op, kinds: Kinds, from: Support, to: Support) {
        for ty in kinds.types() {
            if self.support(op, ty) == from {
                self.set(op, ty.kind(), to);
            }
        }
    }

    pub fn set_action(&mut self, kinds: Kinds, action: TypeAction) {
        for (index, entry) in self.actions.iter_mut().enumerate() {
            if kinds.bits() & 1 << index != 0 {
                *entry = action;
            }
        }
        // Promotion knows the instructions, the minimums and the maximums. Rules do the rest.
        for &op in Op::ALL.iter().filter(|_| action == TypeAction::Promoted) {
            if let Some(signature) = op.signature()
                && op.is_intrinsic()
                && op.three_operand_form().is_none()
            {
                self.set(op, kinds & signature.kinds, Support::Missing);
            }
        }
    }

    pub(super) fn expand(&mut self, name: &str, language: Language) -> Result<(), Diagnostic> {
        if TYPE_NAMES.contains(&name)
            && !WIDE_TYPE_NAMES.contains(&name)
            && language == Language::Llvm
        {
            let message = format!("`expand` takes the type '{name}' only for WGSL and SPIR-V");
            return Err(Diagnostic::new(Code::InvalidOption, message));
        }
        if TYPE_NAMES.contains(&name) {
            return Ok(());
        }
        for (op, kinds) in select(name, language, &TYPE_NAMES)? {
            if self.kept[op as usize].intersects(kinds) {
                let message = format!("'{name}' is in `expand`, and `keep` names it too");
                return Err(Diagnostic::new(Code::InvalidOption, message));
            }
            // A pair would still need the target's own version of it.
            let pairs = Op::ALL.iter().filter(|it| it.fields().is_some_and(|it| it.contains(&op)));
            for &op in pairs.chain([&op]) {
                self.set(op, kinds - self.split, Support::Missing);
                self.expanded[op as usize] |= kinds;
            }
        }
        Ok(())
    }

    pub(super) fn keep(&mut self, name: &str, language: Language) -> Result<(), Diagnostic> {
        if WIDE_TYPE_NAMES.contains(&name) {
            return Ok(());
        }
        if TYPE_NAMES.contains(&name) {
            let message = format!("'{name}' is a type, which only `expand` takes");
            return Err(Diagnostic::new(Code::InvalidOption, message));
        }
        for (op, kinds) in select(name, language, &super::profile::SWITCHES)? {
            self.kept[op as usize] |=
                if language == Language::Llvm { kinds } else { kinds - self.split };
        }
        Ok(())
    }
}
