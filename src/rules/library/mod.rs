//! What only a math library has. LLVM IR alone can name these.

pub mod cbrt;
pub mod erf;
pub mod expm1;
pub mod gamma;
pub mod geometry;
pub mod half_turns;
pub mod hypot;
pub mod log1p;
pub mod neighbours;
pub mod parts;
pub mod powr;
pub mod remainder;
pub mod signs;
pub mod to_integer;
