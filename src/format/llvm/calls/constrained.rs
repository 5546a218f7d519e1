//! `llvm.experimental.constrained.*`. No GPU traps, so while the rounding mode stays as it starts,
//! each is its plain operation.

use crate::ir::{Function, Language, Node, Op, Predicate, Type, Value};
use alloc::format;

pub const PREFIX: &str = "llvm.experimental.constrained.";

/// The functions by which a module could tell the difference.
pub fn reaches_environment(name: &str) -> bool {
    const INTRINSICS: &str = "set.rounding set.fpenv set.fpmode get.fpenv amdgcn.s.setreg";
    const IN_C: &str =
        "fesetround fesetenv feupdateenv fetestexcept fegetexceptflag feenableexcept";
    match name.strip_prefix("llvm.") {
        Some(rest) => INTRINSICS.split(' ').any(|it| rest.starts_with(it)),
        None => name.starts_with("fe") && IN_C.split(' ').any(|it| it == name),
    }
}

/// Whether the call, whose text this is, says that it rounds some other way than to nearest.
pub fn has_other_rounding(text: &str) -> bool {
    let mut modes = text.split('"').filter_map(|it| it.strip_prefix("round."));
    modes.any(|mode| mode != "dynamic" && mode != "tonearest")
}

/// The plain operation, without its operands. `name` is what follows the prefix.
pub fn plain(f: &Function, call: Value, name: &str, text: &str) -> Option<Node> {
    let (node, first) = (f[call], f[*f.operands(call).get(1)?].ty);
    let name = name.split('.').next()?;
    let named = |name: &str| Op::all_named(Language::Llvm, name).next();
    let (op, imm) = match name {
        "fptrunc" if node.ty.element() == Type::F16 => (Op::ToHalf, 0),
        "fpext" if first.element() == Type::F16 => (Op::FromHalf, 0),
        "fcmp" | "fcmps" => {
            let predicates = &Predicate::NAMES[..Predicate::FLOATS];
            let position = |word| predicates.iter().position(|&it| it == word);
            (Op::FCmp, text.split('"').find_map(position)? as u8)
        }
        _ => (named(&format!("llvm.{name}")).or_else(|| named(name))?, 0),
    };
    let takes_flags = !op.is_cast();
    let flags = if takes_flags { node.flags } else { Default::default() };
    op.signature().map(|_| Node::new(op, node.ty).with_imm(imm).with_flags(flags))
}
