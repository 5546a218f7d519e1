//! Which constants may bound a clamp.
//!
//! llc 22's GlobalISel crashes if assembly takes a constant in a vector register, and the same
//! constant bounds a clamp: its med3 reuses the assembly's copy, which has no type.

use crate::ir::{Function, Op, Value};

/// Uses by a min, a max, or a select, of which llc may make one. They are counted by a hash of
/// the constant: a collision only costs a fold.
pub struct Bounds([u8; 256]);

fn slot(bits: u64) -> usize {
    ((bits as u32).wrapping_mul(0x9e37_79b9) >> 24) as usize
}

impl Bounds {
    pub fn new(function: &Function) -> Bounds {
        let mut bounds = Bounds([0; 256]);
        for &user in &function.order {
            if function[user].op == Op::Select || function[user].op.three_operand_form().is_some() {
                bounds.count(function, user);
            }
        }
        bounds
    }

    fn count(&mut self, function: &Function, user: Value) {
        for &operand in function.operands(user) {
            if let Some(bits) = function.bits(operand) {
                self.0[slot(bits)] = self.0[slot(bits)].saturating_add(1);
            } else if function[operand].op == Op::Vector {
                self.count(function, operand);
            }
        }
    }

    /// Whether a constant of one pair has such a use elsewhere.
    pub fn is_shared(&self, bits: u64) -> bool {
        self.0[slot(bits)] > 1
    }
}
