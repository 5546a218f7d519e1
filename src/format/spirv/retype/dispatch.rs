//! Sends each instruction of a function to the code that retypes it, or copies it.

use super::grammar::op;
use super::graph::Traits;
use super::operands::{Operands, Role};
use super::{ESCAPES, Emulator, Outcome};
use crate::format::spirv::module::Instruction;

impl Emulator<'_> {
    pub(super) fn instruction(&mut self, it: Instruction) -> Outcome {
        if self.splits && self.split_instruction(it)? {
            return Ok(());
        }
        let shape = self.graph.operands(it);
        let rest = |from: usize| it.words.get(from..).unwrap_or_default();
        let is_changed = |value| self.graph.is_changed(self.graph.type_of(value));
        let pointer = it.word(shape.results + 1);
        let is_concerned = |pointer| {
            let target = self.graph.pointer(self.graph.type_of(pointer));
            self.place(pointer).is_some() || target.is_some_and(|it| self.graph.is_changed(it.1))
        };
        match it.opcode() {
            op::TYPE_BOOL..=op::TYPE_MATRIX
            | op::TYPE_ARRAY..=op::TYPE_STRUCT
            | op::TYPE_POINTER
            | op::TYPE_FUNCTION => return self.declaration(it),
            op::CONSTANT | op::SPEC_CONSTANT if self.graph.has(it.word(1), Traits::HALVES) => {
                self.half_constant(it);
            }
            op::SPEC_CONSTANT_OP | op::SPEC_CONSTANT_COMPOSITE if self.is_global => {
                return self.specialized(it);
            }
            op::VARIABLE if self.is_global => return self.variable(it),
            op::FUNCTION => {
                (self.is_global, self.site.function) = (false, it.word(2));
                let head = [self.wide(it.word(1)), it.word(2), it.word(3), self.wide(it.word(4))];
                self.put(op::FUNCTION, &head, &[]);
            }
            _ if self.is_global => return self.other(it, shape),
            op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN
            | op::IN_BOUNDS_PTR_ACCESS_CHAIN
            | op::COPY_OBJECT
                if let Some(place) = self.place(pointer) =>
            {
                return self.chain(it, place);
            }
            op::ARRAY_LENGTH if let Some(place) = self.place(pointer) => {
                return self.array_length(it, &place);
            }
            op::ATOMIC_LOAD..=op::ATOMIC_XOR if let Some(place) = self.place(pointer) => {
                return self.atomic(it, &place);
            }
            op::ATOMIC_F_MIN_EXT | op::ATOMIC_F_MAX_EXT | op::ATOMIC_F_ADD_EXT
                if self.place(pointer).is_some() && !is_changed(it.word(2)) =>
            {
                return Err("the atomic's float shares a block with them; give it one of its own");
            }
            op::LOAD if is_concerned(pointer) || is_changed(it.word(2)) => {
                let value = self.load(pointer, rest(4))?;
                self.replace(it, value);
            }
            op::STORE if is_concerned(pointer) || is_changed(it.word(2)) => {
                return self.store(pointer, it.word(2), rest(3));
            }
            op::COPY_MEMORY if is_concerned(pointer) || is_concerned(it.word(2)) => {
                return self.copy_memory(it);
            }
            _ => return self.other(it, shape),
        }
        Ok(())
    }

    pub(super) fn is_non_semantic(&self, set: u32) -> bool {
        self.graph.definition(set).string(2).starts_with(b"NonSemantic.")
    }

    /// Whether the set is one of debug information. A printed value would change its form.
    pub(super) fn only_describes(&self, set: u32) -> bool {
        let name = self.graph.definition(set).string(2);
        let is_printing = name == b"NonSemantic.DebugPrintf";
        self.is_non_semantic(set) && !is_printing
            || name == b"DebugInfo"
            || name == b"OpenCL.DebugInfo.100"
    }

    pub(super) fn any_operand(
        &self,
        it: Instruction,
        shape: Operands,
        test: &dyn Fn(u32) -> bool,
    ) -> bool {
        it.words.iter().enumerate().any(|(index, &id)| shape.is_id(index) && test(id))
    }

    /// Whether an operand is a value that holds a lacking type, or is such a type.
    pub(super) fn meets_changed(&self, it: Instruction, shape: Operands) -> bool {
        let graph = &self.graph;
        self.any_operand(it, shape, &|id| {
            graph.is_changed(id) || graph.is_changed(graph.type_of(id))
        })
    }

    pub(super) fn other(&mut self, it: Instruction, mut shape: Operands) -> Outcome {
        let (graph, has_type) = (&self.graph, shape.results == 2);
        // A packed variable is still there, but with another type.
        let is_packed = |id| {
            self.places.get(u64::from(id)).is_some_and(|it| !it.is_address())
                || self.splits && self.is_staged_apart(id)
        };
        let is_gone = |id| graph.has(self.wide(id), Traits::REMOVED);
        match it.opcode() {
            op::EXT_INST if [self.module.glsl, self.module.trinary].contains(&it.word(3)) => {
                shape.role = Role::Computes;
            }
            op::EXT_INST if self.splits && !self.only_describes(it.word(3)) => {
                shape.role = Role::Other
            }
            // The other sets move values, or only describe them.
            op::EXT_INST | op::EXT_INST_WITH_FORWARD_REFS_KHR => {
                let is_removed = |id| graph.has(id, Traits::REMOVED);
                if self.is_non_semantic(it.word(3)) && self.any_operand(it, shape, &is_removed) {
                    self.graph.mark(it.word(2), Traits::REMOVED);
                } else {
                    self.copy(it, true);
                }
                return Ok(());
            }
            op::F_DOT2_MIX_ACC32_VALVE | op::F_DOT2_MIX_ACC16_VALVE => shape.role = Role::Computes,
            op::VECTOR_EXTRACT_DYNAMIC..=op::COMPOSITE_CONSTRUCT
            | op::TRANSPOSE
            | op::CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR
            | op::READ_CLOCK_KHR
                if self.splits =>
            {
                shape.role = Role::Computes;
            }
            op::VARIABLE
            | op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN
            | op::IN_BOUNDS_PTR_ACCESS_CHAIN => {
                shape.role = Role::Moves;
            }
            _ => {}
        }
        let is_address_of_small =
            |id| shape.role == Role::Other && it.opcode() != op::STORE && self.place(id).is_some();
        // Modf and Frexp store through their pointer, whatever has become of it.
        let stores = self.splits && it.opcode() == op::EXT_INST && self.meets_changed(it, shape);
        if !stores && self.any_operand(it, shape, &|id| is_packed(id) || is_address_of_small(id))
            || has_type && is_gone(it.word(1))
        {
            return Err(ESCAPES);
        }
        let is_concerned =
            has_type && graph.is_changed(it.word(1)) || self.meets_changed(it, shape);
        match shape.role {
            Role::Computes if is_concerned && has_type && !self.is_global => {
                let value =
                    if self.splits { self.compute_split(it)? } else { self.compute(it, shape)? };
                self.replace(it, value);
            }
            Role::Other | Role::Computes if is_concerned => {
                return Err(match it.opcode() {
                    op::TYPE_COOPERATIVE_MATRIX_KHR | op::TYPE_COOPERATIVE_MATRIX_NV => {
                        "a cooperative matrix cannot change its type"
                    }
                    op::TYPE_IMAGE => "an image's texels cannot change their type",
                    _ => "the instruction has no form in 32 bits",
                });
            }
            _ => self.copy(it, has_type),
        }
        Ok(())
    }
}
