//! Arithmetic on a buffer's address, as two words, since the device may have no 64-bit integers.

use super::Emulator;
use super::amount::Amount;
use super::grammar::{class, op};
use super::graph::Number;
use super::place::Place;

pub const PAIR: Number = Number { lanes: 2, ..Number::WORD };

impl Emulator<'_> {
    /// The low and the high word of an address, or of any value of 64 bits.
    #[inline(never)]
    pub(super) fn halves_of_address(&mut self, value: u32) -> [u32; 2] {
        self.casts_addresses |= self.graph.is_address(self.graph.type_of(value));
        let pair = self.typed(op::BITCAST, PAIR, &[value]);
        self.words_of(pair)
    }

    /// Likewise, for a value of the input's type `ty`, which may be carried in two words already.
    pub(super) fn halves_of(&mut self, value: u32, ty: u32) -> [u32; 2] {
        if self.graph.number(ty).is_split {
            self.words_of(value)
        } else {
            self.halves_of_address(value)
        }
    }

    fn words_of(&mut self, pair: u32) -> [u32; 2] {
        [self.lane(PAIR, pair, 0), self.lane(PAIR, pair, 1)]
    }

    /// A pointer, or any value of 64 bits.
    #[inline(never)]
    pub(super) fn address_from(&mut self, halves: [u32; 2], ty: u32) -> u32 {
        let pair = self.typed(op::COMPOSITE_CONSTRUCT, PAIR, &halves);
        self.casts_addresses |= self.graph.is_address(ty);
        if self.graph.number(ty).is_split { pair } else { self.emit(op::BITCAST, ty, &[pair]) }
    }

    /// Adds `stride`: once, or `index` times. An index is signed.
    pub(super) fn moved_address(
        &mut self,
        from: [u32; 2],
        index: Option<u32>,
        stride: u32,
    ) -> [u32; 2] {
        let known = index.map_or(Some(1), |index| {
            let sign = 1 << (self.graph.number_of(index).width.clamp(1, 32) - 1);
            self.graph.constant(index).filter(|&count| count < sign)
        });
        let [low, high] = match known.map(|count| u64::from(count) * u64::from(stride)) {
            Some(0) => return from,
            Some(bytes) => [self.word(bytes as u32), self.word((bytes >> 32) as u32)],
            None => self.long_product(index.unwrap_or(0), stride),
        };
        let (sum, carry) = self.two_results(op::I_ADD_CARRY, [from[0], low]);
        let high = self.on_words(op::I_ADD, &[from[1], high]);
        [sum, self.on_words(op::I_ADD, &[high, carry])]
    }

    fn long_product(&mut self, index: u32, stride: u32) -> [u32; 2] {
        let [low, high] = if self.graph.number_of(index).width == 64 {
            self.halves_of(index, self.graph.type_of(index))
        } else {
            let index = self.step(index);
            let index = self.value(index);
            // Whatever its type was, the sum's is unsigned.
            let low = self.word_with(op::I_ADD, index, 0);
            [low, self.word_with(op::SHIFT_RIGHT_ARITHMETIC, low, 31)]
        };
        let factor = self.word(stride);
        let (low, carry) = self.two_results(op::U_MUL_EXTENDED, [low, factor]);
        let high = self.on_words(op::I_MUL, &[high, factor]);
        [low, self.on_words(op::I_ADD, &[high, carry])]
    }

    fn two_results(&mut self, opcode: u16, operands: [u32; 2]) -> (u32, u32) {
        let word = self.ty(Number::WORD);
        let ty = self.declare(op::TYPE_STRUCT, &[word, word]);
        let both = self.emit(opcode, ty, &operands);
        (self.lane(PAIR, both, 0), self.lane(PAIR, both, 1))
    }

    /// Makes the root the word that the address is in, and the offset the rest.
    pub(super) fn start_on_word(&mut self, place: &mut Place, stated_alignment: u32) {
        let block = self.addressed_words();
        let ty = self.declare(op::TYPE_POINTER, &[class::PHYSICAL_STORAGE_BUFFER, block]);
        let [mut low, high] = self.halves_of_address(place.root);
        // A compiler may state the alignment of the whole for a part, so both must agree.
        if stated_alignment < 4 || place.offset.constant != 0 {
            place.offset = self.within_four(Amount::unknown(low, 1));
            low = self.word_with(op::BITWISE_AND, low, !3);
        }
        place.root = self.address_from([low, high], ty);
    }
}
