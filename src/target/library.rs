//! The functions of C's and OpenCL's math libraries, and of NVIDIA's and AMD's. No target has one.

use crate::ir::{Op, Op::*};

/// Where a name is a library's own. Elsewhere a program is free to give it another meaning.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Home {
    /// In `math.h`, and under every other spelling.
    C,
    /// Only when it is mangled, or has a vendor's prefix.
    Gpu,
}

/// Each function's name, less any prefix or suffix, and its operation for each kind of number.
#[rustfmt::skip]
const FUNCTIONS: &[(Home, &[(&str, Op)])] = &[
    (Home::C, &[
        ("sin", Sin), ("cos", Cos), ("tan", Tan), ("sincos", Sincos),
        ("sinpi", Sinpi), ("cospi", Cospi), ("sincospi", Sincospi),
        ("asin", Asin), ("acos", Acos), ("atan", Atan), ("atan2", Atan2),
        ("sinh", Sinh), ("cosh", Cosh), ("tanh", Tanh),
        ("asinh", Asinh), ("acosh", Acosh), ("atanh", Atanh),
        ("exp", Exp), ("exp2", Exp2), ("exp10", Exp10), ("expm1", Expm1),
        ("log", Log), ("log2", Log2), ("log10", Log10), ("log1p", Log1p),
        ("pow", Pow), ("pown", Powi), ("powr", Powr),
        ("sqrt", Sqrt), ("rsqrt", Rsqrt), ("cbrt", Cbrt), ("hypot", Hypot),
        ("erf", Erf), ("erfc", Erfc), ("tgamma", Tgamma), ("lgamma", Lgamma),
        ("floor", Floor), ("ceil", Ceil), ("trunc", FTrunc), ("round", Round),
        ("roundeven", RoundEven), ("rint", Rint), ("nearbyint", NearbyInt),
        ("lround", LRound), ("llround", LLRound), ("lrint", LRint), ("llrint", LLRint),
        ("fmod", FRem), ("remainder", Remainder), ("modf", Modf), ("fma", Fma),
        ("frexp", Frexp), ("ldexp", Ldexp), ("scalbn", Ldexp),
        ("ilogb", ILogb), ("logb", Logb), ("nextafter", NextAfter),
        ("fabs", FAbs), ("copysign", CopySign), ("fdim", Fdim), ("fmin", MinNum), ("fmax", MaxNum),
        ("fminimum", Minimum), ("fmaximum", Maximum),
        ("fminimum_num", MinimumNum), ("fmaximum_num", MaximumNum),
    ]),
    (Home::Gpu, &[
        ("powi", Powi), ("fract", FractAndFloor), ("recip", Rcp), ("divide", FDiv), ("fdivide", FDiv),
        ("mad", FMulAdd), ("fmuladd", FMulAdd), ("mix", Lerp), ("saturate", Saturate),
        ("step", Step), ("smoothstep", Smoothstep), ("sign", Signum),
        ("degrees", Degrees), ("radians", Radians),
        ("dot", FDot), ("cross", Cross), ("length", Norm), ("distance", Norm), ("normalize", Direction),
        ("fast_length", Length), ("fast_distance", Length), ("fast_normalize", Direction),
        ("isnan", IsNan), ("isinf", IsInf), ("isfinite", IsFinite), ("finite", IsFinite),
        ("isnormal", IsNormal),
        ("min", MinNum), ("min", SMin), ("min", UMin), ("umin", UMin),
        ("max", MaxNum), ("max", SMax), ("max", UMax), ("umax", UMax),
        ("clamp", NClamp), ("clamp", SClamp), ("clamp", UClamp), ("abs", Abs), ("abs", Freeze),
        ("mul24", Mul), ("mad24", IMad), ("mad24", UMad),
        ("popcount", CtPop), ("clz", Ctlz), ("ctz", Cttz),
        ("add_sat", SAddSat), ("add_sat", UAddSat), ("sub_sat", SSubSat), ("sub_sat", USubSat),
    ]),
];

/// The rest of those libraries' math, which has no rule.
const OTHERS: [(Home, &str); 2] = [
    (
        Home::C,
        "tanpi asinpi acospi atanpi atan2pi exp2m1 exp10m1 log2p1 log10p1 rootn remquo lgamma_r \
         lgammaf_r scalbln nexttoward nextup nextdown j0 j1 jn y0 y1 yn logp1 llogb drem scalb \
         significand fminimum_mag fmaximum_mag fminimum_mag_num fmaximum_mag_num cabs carg",
    ),
    (
        Home::Gpu,
        "maxmag minmag nan signbit abs_diff mul_hi mad_hi mad_sat hadd rhadd rotate isequal \
         isnotequal isgreater isgreaterequal isless islessequal islessgreater isordered isunordered \
         select bitselect",
    ),
];

fn rows() -> impl Iterator<Item = (Home, &'static str, Op)> {
    FUNCTIONS.iter().flat_map(|&(home, rows)| rows.iter().map(move |&(name, op)| (home, name, op)))
}

pub fn has(op: Op) -> bool {
    names_of(op).next().is_some()
}

/// Those that `expand` and `keep` take. The rest are the names of other operations, or no math.
pub fn names_of(op: Op) -> impl Iterator<Item = &'static str> {
    let is_plain = move |name| {
        name != "divide" && name != "fdivide" && !matches!(op, Mul | IMad | UMad | Freeze)
    };
    rows().filter(move |&(_, name, own)| own == op && is_plain(name)).map(|it| it.1)
}

/// The name as the table holds it, if it is a math function in `home`.
pub fn find(name: &str, home: Home) -> Option<&'static str> {
    let others =
        OTHERS.iter().flat_map(|&(home, names)| names.split(' ').map(move |it| (home, it)));
    let mut all = rows().map(|(home, name, _)| (home, name)).chain(others);
    all.find(|&(own, it)| it == name && (own == Home::C || home == Home::Gpu)).map(|it| it.1)
}

/// On one kind of number or another.
pub fn operations(name: &str) -> impl Iterator<Item = Op> {
    rows().filter(move |row| row.1 == name).map(|row| row.2)
}
