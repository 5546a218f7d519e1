//! exp.

use super::Rule;

pub const RULES: &[Rule] = &[];
