//! atan2.

use super::Rule;

pub const RULES: &[Rule] = &[];
