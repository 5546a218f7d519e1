//! The classes of operations, as a column of the operation table states them.

use super::Op;
use super::signature::{Form, Slot};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(super) struct Attributes: u16 {
        const CONSTANT = 1;
        const CAST = 1 << 1;
        /// A function, where LLVM has an instruction for the others.
        const INTRINSIC = 1 << 2;
        /// Only DirectX's back end knows it.
        const DIRECTX = 1 << 3 | Self::INTRINSIC.bits();
        /// One of AMD's minimums, maximums and medians of three.
        const TRINARY = 1 << 4 | Self::INTRINSIC.bits();
        const TRANSCENDENTAL = 1 << 5 | Self::INTRINSIC.bits();
        /// A lane of the result depends on other lanes, though the signature does not show it.
        const MIXES_LANES = 1 << 6;
        /// How it reads integers, if that matters.
        const SIGNED = 1 << 7;
        const UNSIGNED = 1 << 8;
        /// Undefined for some integers: a divisor of zero, or a count past the width. WGSL defines
        /// it for those too, and a rule need not.
        const PARTIAL = 1 << 9;
        /// No input has it, and no target. It stands in for a type that the device lacks.
        const EMULATION = 1 << 10 | Self::INTRINSIC.bits();
        /// Only a math library has it, so every target lacks it.
        const LIBRARY = 1 << 11 | Self::INTRINSIC.bits();
    }
}

impl Op {
    pub(super) const fn has(self, attribute: Attributes) -> bool {
        self.row().attributes.contains(attribute)
    }

    pub fn is_leaf(self) -> bool {
        matches!(self.form(), Form::Leaf)
    }

    pub fn is_terminator(self) -> bool {
        matches!(self.form(), Form::Terminator)
    }

    pub fn is_constant(self) -> bool {
        self.has(Attributes::CONSTANT)
    }

    pub fn is_cast(self) -> bool {
        self.has(Attributes::CAST)
    }

    pub const fn is_intrinsic(self) -> bool {
        self.has(Attributes::INTRINSIC)
    }

    pub fn is_directx(self) -> bool {
        self.has(Attributes::DIRECTX)
    }

    pub fn is_trinary(self) -> bool {
        self.has(Attributes::TRINARY)
    }

    pub fn is_emulation(self) -> bool {
        self.has(Attributes::EMULATION)
    }

    pub fn is_only_in_libraries(self) -> bool {
        self.has(Attributes::LIBRARY)
    }

    pub fn is_transcendental(self) -> bool {
        self.has(Attributes::TRANSCENDENTAL)
    }

    /// Each lane of the result depends on that lane of the operands alone.
    pub fn is_lanewise(self) -> bool {
        let result = self.signature().map(|signature| signature.result);
        !self.has(Attributes::MIXES_LANES)
            && !matches!(result, None | Some(Slot::Element | Slot::Scalar(_)))
    }
}
