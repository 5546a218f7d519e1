//! No rule can take apart a scalable or over-wide vector, so one that needs a rule is refused.

use super::legalize::refuse;
use crate::ir::Fault;
use crate::ir::{Function, Op, Type, Value};
use crate::target::{Profile, Support};

pub const TOO_WIDE: &str =
    "lowerkit takes apart only vectors of a fixed size and at most 1024 lanes; split it";

#[inline(never)]
pub fn refuse_unlowered(f: &Function, profile: &Profile) -> Result<(), Fault> {
    if f.symbols.wide_vectors.keys().next().is_none() {
        return Ok(());
    }
    let lane = |value: Value| f.symbols.wide_vectors.get(f[value].ty).copied();
    for &value in f.order.iter().filter(|&&it| f[it].op.signature().is_some()) {
        // The first operand of some reductions is a scalar.
        let Some(from) = f.operands(value).iter().find_map(|&it| lane(it)) else { continue };
        let (op, ty) = match (f[value].op, from, lane(value)) {
            (Op::FPTrunc, _, Some(Type::F16)) => (Op::ToHalf, from),
            (Op::FPExt, Type::F16, Some(to)) => (Op::FromHalf, to),
            (op, ..) => (op, from),
        };
        let legality = &profile.legality;
        if !matches!(legality.support(op, ty), Support::Native | Support::Carried)
            && !legality.is_kept(op, ty)
        {
            return Err(refuse(f, value, profile, TOO_WIDE));
        }
    }
    Ok(())
}
