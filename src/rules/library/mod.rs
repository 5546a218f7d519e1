//! What only a math library has. LLVM IR alone can name these.

mod cbrt;
mod erf;
mod expm1;
mod gamma;
mod geometry;
mod half_turns;
mod hypot;
mod log1p;
mod neighbours;
mod parts;
mod powr;
mod remainder;
mod signs;
mod to_integer;

pub const FAMILIES: &[&[super::Rule]] = &[
    cbrt::RULES,
    erf::RULES,
    expm1::RULES,
    gamma::RULES,
    geometry::RULES,
    half_turns::RULES,
    hypot::RULES,
    log1p::RULES,
    neighbours::RULES,
    parts::RULES,
    powr::RULES,
    remainder::RULES,
    signs::RULES,
    to_integer::RULES,
];
