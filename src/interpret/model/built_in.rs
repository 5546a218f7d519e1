//! A device's square root and transcendental functions, as far off as its limits allow.

use super::{Model, decode, encode};
use crate::interpret::math::{Truth, truth};
use crate::ir::{Op, Type};
use crate::target::limits::{NEAR_ONE, Tolerance};
use core::f64::consts::{LOG2_10, LOG10_2};

impl Model {
    /// A square root or a transcendental function. `None` for any other operation.
    pub fn built_in(self, op: Op, x: f64, y: f64, ty: Type) -> Option<u64> {
        let exact = match op {
            Op::Sqrt => libm::sqrt(x),
            _ => truth(op, ty, x, y).map(Truth::nearest)?,
        };
        let (size, off) = (x.abs(), self.direction(x));
        // Where a specification has a table of special values, zero is in it.
        let is_listed = x == 0.0 && (exact == 0.0 || self.limits.built_ins_keep_specials);
        let is_special = is_listed || !x.is_finite() || !exact.is_finite();
        let value = match (self.limits.tolerance)(op, ty) {
            _ if is_special => exact,
            Tolerance::Rounded => exact,
            Tolerance::Ulp(units) => return Some(self.off_by(units, exact, off, ty)),
            Tolerance::GrowingUlp(units) => {
                return Some(self.off_by(units + 2.0 * size, exact, off, ty));
            }
            Tolerance::Absolute { reach, .. } if size > reach => f64::NAN,
            Tolerance::Absolute { error, .. } => exact + off * error,
            Tolerance::Logarithm { absolute, .. } if NEAR_ONE.contains(&x) => {
                exact + off * absolute
            }
            Tolerance::Logarithm { relative, .. } | Tolerance::Relative(relative) => {
                exact * (1.0 + off * relative)
            }
            Tolerance::Inherited { absolute } => match self.by_formula(op, x, y, ty)? {
                value if (value - exact).abs() < absolute => exact + off * absolute,
                value => return Some(encode(value, ty)),
            },
        };
        Some(self.flush(no_further_than(value, exact, ty), ty))
    }

    /// The formulas that Vulkan and WGSL let a built-in inherit its error from.
    fn by_formula(self, op: Op, x: f64, y: f64, ty: Type) -> Option<f64> {
        let call = |op, x, y| self.built_in(op, x, y, ty).map_or(f64::NAN, |it| decode(it, ty));
        let of = |op, x| call(op, x, 0.0);
        let add = |x, y| decode(self.add(x, y, ty), ty);
        let times = |x, y| decode(self.multiply(x, y, ty), ty);
        let over = |x, y| decode(self.divide(x, y, ty, false), ty);
        Some(match op {
            Op::Sqrt => over(1.0, of(Op::Rsqrt, x)),
            Op::Pow | Op::Powi => of(Op::Exp2, times(y, of(Op::Log2, x))),
            Op::Exp10 => of(Op::Exp2, times(x, LOG2_10)),
            Op::Log10 => times(of(Op::Log2, x), LOG10_2),
            Op::Tan => over(of(Op::Sin, x), of(Op::Cos, x)),
            Op::Asin => call(Op::Atan2, x, of(Op::Sqrt, add(1.0, -times(x, x)))),
            Op::Acos => call(Op::Atan2, of(Op::Sqrt, add(1.0, -times(x, x))), x),
            Op::Sinh => times(add(of(Op::Exp, x), -of(Op::Exp, -x)), 0.5),
            Op::Cosh => times(add(of(Op::Exp, x), of(Op::Exp, -x)), 0.5),
            Op::Tanh => over(of(Op::Sinh, x), of(Op::Cosh, x)),
            Op::Asinh => of(Op::Log, add(x, of(Op::Sqrt, add(times(x, x), 1.0)))),
            Op::Acosh => of(Op::Log, add(x, of(Op::Sqrt, add(times(x, x), -1.0)))),
            Op::Atanh => times(of(Op::Log, over(add(1.0, x), add(1.0, -x))), 0.5),
            _ => return None,
        })
    }
}

/// The float that is nearest `limit` without being further from `exact`, or else nearest `exact`.
fn no_further_than(limit: f64, exact: f64, ty: Type) -> u64 {
    let (bits, value) = (encode(limit, ty), decode(encode(limit, ty), ty));
    if bits == encode(exact, ty) || !(value - exact).abs().gt(&(limit - exact).abs()) {
        return bits;
    }
    if value.abs() > limit.abs() { bits - 1 } else { bits + 1 }
}
