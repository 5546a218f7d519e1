//! Offsets and sizes, kept apart into what is known and what is not. The known part tells whether
//! a value starts on a word, and so whether it can be stored without atomics.

use super::Emulator;
use super::grammar::op;
use super::graph::Number;

/// `id * scale + constant`. With no id, the scale is zero.
#[derive(Clone, Copy, Default)]
pub struct Amount {
    id: u32,
    scale: u32,
    pub constant: u32,
}

impl Amount {
    pub fn known(constant: u32) -> Amount {
        Amount { id: 0, scale: 0, constant }
    }

    pub fn unknown(id: u32, scale: u32) -> Amount {
        Amount { id, scale, constant: 0 }
    }

    pub fn plus(self, bytes: u32) -> Amount {
        Amount { constant: self.constant.wrapping_add(bytes), ..self }
    }

    pub fn as_known(self) -> Option<u32> {
        (self.scale == 0).then_some(self.constant)
    }

    /// What is left over after dividing by a power of two, if that is known.
    pub fn remainder(self, unit: u32) -> Option<u32> {
        self.scale.is_multiple_of(unit).then_some(self.constant % unit)
    }
}

impl Emulator<'_> {
    /// An integer of the input, of any width.
    #[inline(never)]
    pub(super) fn amount(&mut self, id: u32) -> Amount {
        match self.graph.constant(id) {
            Some(constant) => Amount::known(constant),
            None if self.graph.number_of(id).wide().width == 32 => Amount::unknown(id, 1),
            None if self.graph.number_of(id).is_split => Amount::unknown(self.index(id), 1),
            None => Amount::unknown(self.on_words(op::S_CONVERT, &[id]), 1),
        }
    }

    /// An index, which is signed whatever its type says.
    pub(super) fn step(&mut self, id: u32) -> Amount {
        let (amount, width) = (self.amount(id), self.graph.number_of(id).width);
        let spare = 32 - width.clamp(1, 32);
        match amount.as_known() {
            _ if spare == 0 => amount,
            Some(count) => Amount::known(((count << spare) as i32 >> spare) as u32),
            None => {
                let raised = self.word_with(op::SHIFT_LEFT_LOGICAL, amount.id, spare);
                Amount::unknown(self.word_with(op::SHIFT_RIGHT_ARITHMETIC, raised, spare), 1)
            }
        }
    }

    /// A 32-bit integer of either sign.
    #[inline(never)]
    pub(super) fn value(&mut self, amount: Amount) -> u32 {
        let scaled = match amount.scale {
            0 => return self.word(amount.constant),
            1 => amount.id,
            scale => self.with(op::I_MUL, Number::WORD, amount.id, scale),
        };
        if amount.constant == 0 {
            scaled
        } else {
            self.word_with(op::I_ADD, scaled, amount.constant)
        }
    }

    #[inline(never)]
    pub(super) fn sum(&mut self, a: Amount, b: Amount) -> Amount {
        if a.scale == 0 || b.scale == 0 {
            return if a.scale == 0 { b.plus(a.constant) } else { a.plus(b.constant) };
        }
        let unit = 1 << (a.scale | b.scale).trailing_zeros().min(2);
        let first = self.value(Amount::unknown(a.id, a.scale / unit));
        let second = self.value(Amount::unknown(b.id, b.scale / unit));
        let id = self.on_words(op::I_ADD, &[first, second]);
        Amount::unknown(id, unit).plus(a.constant).plus(b.constant)
    }

    #[inline(never)]
    pub(super) fn product(&mut self, a: Amount, b: Amount) -> Amount {
        if a.scale == 0 || b.scale == 0 {
            let (it, factor) = if a.scale == 0 { (b, a.constant) } else { (a, b.constant) };
            return Amount::unknown(it.id, it.scale.wrapping_mul(factor))
                .plus(it.constant.wrapping_mul(factor));
        }
        let unit = 1 << (b.scale | b.constant).trailing_zeros().min(2);
        let units = self.quotient(b, unit);
        let factors = [self.value(a), self.value(units)];
        Amount::unknown(self.on_words(op::I_MUL, &factors), unit)
    }

    /// Divides by a power of two, and rounds down.
    #[inline(never)]
    pub(super) fn quotient(&mut self, it: Amount, unit: u32) -> Amount {
        if it.remainder(unit).is_some() {
            // Beside an unknown part, the constant may be a step back.
            let is_signed = it.scale != 0;
            let back = (it.constant as i32 >> unit.trailing_zeros()) as u32;
            let constant = if is_signed { back } else { it.constant / unit };
            return Amount::unknown(it.id, it.scale / unit).plus(constant);
        }
        let id = self.value(it);
        Amount::unknown(self.word_with(op::SHIFT_RIGHT_LOGICAL, id, unit.trailing_zeros()), 1)
    }

    /// How many units it takes to hold so many bytes.
    pub(super) fn units_for(&mut self, bytes: Amount, unit: u32) -> Amount {
        self.quotient(bytes.plus(unit - 1), unit)
    }

    #[inline(never)]
    pub(super) fn rounded_up(&mut self, bytes: Amount, unit: u32) -> Amount {
        let units = self.units_for(bytes, unit);
        self.product(units, Amount::known(unit))
    }
}
