//! The capabilities, extensions, modes, names and decorations of the output.

use super::constants::NEEDS_CODE;
use super::grammar::{capability, decoration, mode, op};
use super::graph::{Traits, interface_of};
use super::{Emulator, Outcome};
use crate::format::spirv::module::{HEADER_WORDS, Instruction, instructions};
use crate::format::spirv::write::{push, push_named};
use crate::ir::Kinds;
use alloc::vec::Vec;

const SIXTEEN_BITS: Kinds = Kinds::F16.union(Kinds::I16);

/// The types that a capability or an extension is for.
pub fn served_kinds(it: Instruction) -> Kinds {
    match (it.opcode(), it.word(1)) {
        (op::CAPABILITY, number) => match number {
            capability::FLOAT16
            | capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT32_VALVE
            | capability::DOT_PRODUCT_FLOAT16_ACC_FLOAT16_VALVE
            | capability::FLOAT16_IMAGE_AMD => Kinds::F16,
            capability::INT16 => Kinds::I16,
            capability::FLOAT64
            | capability::ATOMIC_FLOAT64_ADD_EXT
            | capability::ATOMIC_FLOAT64_MIN_MAX_EXT => Kinds::F64,
            capability::INT64 | capability::INT64_ATOMICS | capability::INT64_IMAGE_EXT => {
                Kinds::I64
            }
            capability::STORAGE_BUFFER16_BIT_ACCESS..=capability::STORAGE_INPUT_OUTPUT16
            | capability::WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR => SIXTEEN_BITS,
            capability::INT8
            | capability::DOT_PRODUCT_INPUT4X8_BIT
            | capability::STORAGE_BUFFER8_BIT_ACCESS..=capability::STORAGE_PUSH_CONSTANT8
            | capability::WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR => Kinds::I8,
            _ => Kinds::empty(),
        },
        (op::EXTENSION, _) => match &it.string(1)[..] {
            b"SPV_AMD_gpu_shader_half_float"
            | b"SPV_AMD_gpu_shader_half_float_fetch"
            | b"SPV_VALVE_mixed_float_dot_product" => Kinds::F16,
            b"SPV_AMD_gpu_shader_int16" => Kinds::I16,
            b"SPV_KHR_16bit_storage" => SIXTEEN_BITS,
            b"SPV_EXT_shader_image_int64" => Kinds::I64,
            b"SPV_KHR_8bit_storage" => Kinds::I8,
            _ => Kinds::empty(),
        },
        _ => Kinds::empty(),
    }
}

fn computes_with_bytes(it: Instruction) -> bool {
    matches!(it.word(1), capability::INT8 | capability::DOT_PRODUCT_INPUT4X8_BIT)
}

impl Emulator<'_> {
    /// Writes one instruction of the preamble, once the rest of the module is done.
    pub(super) fn preface(&self, it: Instruction, out: &mut Vec<u32>) -> Outcome {
        let (opcode, target) = (it.opcode(), it.word(1));
        let served = served_kinds(it);
        let is_storage = served == SIXTEEN_BITS || served == Kinds::I8 && !computes_with_bytes(it);
        let in_use = if is_storage { self.remaining | self.foreign } else { self.remaining };
        if served.intersects(self.graph.lacking) && !served.intersects(in_use) {
            // What it implied, or what its instructions now need. The same features enable these.
            let heir = match target {
                _ if opcode != op::CAPABILITY => return Ok(()),
                capability::DOT_PRODUCT_INPUT4X8_BIT => capability::DOT_PRODUCT_INPUT_ALL,
                capability::WORKGROUP_MEMORY_EXPLICIT_LAYOUT8_BIT_ACCESS_KHR
                | capability::WORKGROUP_MEMORY_EXPLICIT_LAYOUT16_BIT_ACCESS_KHR => {
                    capability::WORKGROUP_MEMORY_EXPLICIT_LAYOUT_KHR
                }
                _ => return Ok(()),
            };
            push(out, opcode, &[heir], &[]);
            return Ok(());
        }
        let is_deferred = |&id: &u32| self.graph.has(id, Traits::DEFERRED);
        let is_kept = match opcode {
            op::CAPABILITY
                if let capability::DENORM_PRESERVE..=capability::ROUNDING_MODE_RTZ = target =>
            {
                // The modes are numbered in the order of their capabilities.
                self.keeps_mode(target - capability::DENORM_PRESERVE + mode::DENORM_PRESERVE)
            }
            // The older one cannot cast an address to two words.
            op::EXTENSION
                if self.casts_addresses && it.string(1) == b"SPV_EXT_physical_storage_buffer" =>
            {
                push_named(out, opcode, &[], b"SPV_KHR_physical_storage_buffer");
                false
            }
            op::ENTRY_POINT => {
                let twins: Vec<u32> =
                    interface_of(it).iter().filter_map(|&id| self.twin(id)).collect();
                push(out, opcode, &it.words[1..], &twins);
                false
            }
            op::EXECUTION_MODE_ID if it.words.iter().skip(3).any(is_deferred) => {
                return Err(NEEDS_CODE);
            }
            op::DECORATE if it.word(2) == decoration::BUILT_IN && is_deferred(&target) => {
                return Err(NEEDS_CODE);
            }
            op::EXECUTION_MODE | op::EXECUTION_MODE_ID => return self.execution_mode(it, out),
            op::DECORATION_GROUP => {
                return Err("decorations are grouped; run spirv-opt --flatten-decorations");
            }
            op::NAME
            | op::MEMBER_NAME
            | op::DECORATE
            | op::MEMBER_DECORATE
            | op::DECORATE_ID
            | op::DECORATE_STRING
            | op::MEMBER_DECORATE_STRING => {
                for &(_, words) in
                    self.namesakes.iter().filter(|it| opcode == op::NAME && it.0 == target)
                {
                    push(out, opcode, &[words], it.words.get(2..).unwrap_or_default());
                }
                self.copy_for_twin(it, out);
                !self.graph.has(target, Traits::REMOVED) && !self.no_longer_holds(it)
            }
            _ => true,
        };
        if is_kept {
            out.extend_from_slice(it.words);
        }
        Ok(())
    }

    fn no_longer_holds(&self, it: Instruction) -> bool {
        let target = it.word(1);
        let decoration = match it.opcode() {
            op::DECORATE => it.word(2),
            op::MEMBER_DECORATE => it.word(3),
            _ => return false,
        };
        match decoration {
            decoration::ROW_MAJOR..=decoration::MATRIX_STRIDE | decoration::OFFSET => {
                self.graph.is_reshaped(target)
            }
            decoration::SPEC_ID => self.graph.number_of(target).is_split,
            decoration::FP_ROUNDING_MODE
            | decoration::FP_FAST_MATH_MODE
            | decoration::NO_CONTRACTION
                if self.splits =>
            {
                self.graph.has(target, Traits::EMULATED)
            }
            decoration::FP_ROUNDING_MODE
            | decoration::NO_SIGNED_WRAP
            | decoration::NO_UNSIGNED_WRAP => {
                self.graph.is_changed(self.graph.type_of(target))
                    || self.graph.has(target, Traits::EMULATED)
            }
            decoration::RELAXED_PRECISION if self.splits => {
                let ty = self.graph.type_of(target);
                let pointee = self.graph.pointer(ty).map_or(ty, |it| it.1);
                self.place(target).is_some()
                    || self.graph.is_changed(pointee)
                    || self.graph.is_changed(target)
            }
            // A small integer is wrapped in a word's high bits.
            decoration::RELAXED_PRECISION => {
                self.place(target).is_some() || self.graph.is_reshaped(self.graph.type_of(target))
            }
            decoration::NON_READABLE => self.place(target).is_some(),
            _ => false,
        }
    }

    fn preamble(&self) -> impl Iterator<Item = Instruction<'_>> {
        instructions(self.graph.words, HEADER_WORDS..self.module.preamble_end)
    }

    fn keeps_mode(&self, mode: u32) -> bool {
        let mut written = Vec::new();
        for it in
            self.preamble().filter(|it| it.opcode() == op::EXECUTION_MODE && it.word(2) == mode)
        {
            // Any error is given when the mode's own turn comes.
            _ = self.execution_mode(it, &mut written);
        }
        !written.is_empty()
    }

    /// A mode for halves goes to floats, unless they have their own or always meet it.
    fn execution_mode(&self, it: Instruction, out: &mut Vec<u32>) -> Outcome {
        let is_for_halves = self.graph.lacking.contains(Kinds::F16) && it.word(3) == 16;
        let is_used = self.widened.contains(Kinds::F16);
        let is_for_doubles = self.graph.lacking.contains(Kinds::F64) && it.word(3) == 64;
        let floats = match it.word(2) {
            mode::DENORM_FLUSH_TO_ZERO | mode::ROUNDING_MODE_RTZ
                if is_for_doubles && self.widened.contains(Kinds::F64) =>
            {
                return Err("a mode asks to flush doubles, or to round them toward zero");
            }
            // Integers keep all that these ask for.
            mode::DENORM_PRESERVE..=mode::ROUNDING_MODE_RTZ if is_for_doubles => return Ok(()),
            mode::FP_FAST_MATH_DEFAULT if self.graph.has(it.word(3), Traits::SPLIT) => {
                return Ok(());
            }
            mode::DENORM_FLUSH_TO_ZERO | mode::ROUNDING_MODE_RTZ if is_for_halves && is_used => {
                return Err("a mode asks to flush halves, or to round them toward zero");
            }
            mode::SIGNED_ZERO_INF_NAN_PRESERVE if is_for_halves && is_used => 32,
            mode::DENORM_PRESERVE..=mode::ROUNDING_MODE_RTZ if is_for_halves => return Ok(()),
            mode::FP_FAST_MATH_DEFAULT if self.graph.is_reshaped(it.word(3)) => {
                self.wide(it.word(3))
            }
            _ => {
                out.extend_from_slice(it.words);
                return Ok(());
            }
        };
        let head = [it.word(1), it.word(2), floats];
        if !self
            .preamble()
            .any(|other| other.opcode() == it.opcode() && other.words[1..].starts_with(&head))
        {
            push(out, it.opcode(), &head, it.words.get(4..).unwrap_or_default());
        }
        Ok(())
    }
}
