//! Where each id is defined, what type it has, and which types hold a lacking one.

use super::grammar::{capability, class, decoration, model, op};
use super::operands::Operands;
use crate::collections::Dictionary;
use crate::error::{Fault, Span};
use crate::format::spirv::module::{BOUND_WORD, HEADER_WORDS, Instruction, instructions};
use crate::ir::Kinds;
use alloc::vec::Vec;

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Traits: u16 {
        /// Of a type: it is, or holds, a lacking float or integer. A pointer holds nothing.
        const HALVES = 1;
        const SMALL_INTEGERS = 1 << 1;
        const SMALL = 0b11;
        /// Of a type: it is, or ends in, a runtime array.
        const UNSIZED = 1 << 2;
        /// Of a value: it is an argument of a call.
        const PASSED = 1 << 3;
        /// Of a constant: each function works it out.
        const DEFERRED = 1 << 4;
        /// Its definition is in the output.
        const WRITTEN = 1 << 5;
        /// Gone from the output, with its name and decorations.
        const REMOVED = 1 << 6;
        /// Of a type: it is, or holds, a lacking type of 64 bits; a vector of one; one of three lanes.
        const SPLIT = 1 << 7;
        const SPLIT_LANES = 1 << 8;
        const SPLIT_TRIPLES = 1 << 9;
        /// Of a variable: it is a vertex shader's input.
        const ATTRIBUTE = 1 << 10;
        /// Of a value: an operation on 64 bits gave it, and now other instructions do.
        const EMULATED = 1 << 11;
    }
}

#[derive(Clone, Copy, Default)]
pub struct Node {
    /// The word at which it is defined, or zero.
    pub at: u32,
    /// Of a value.
    pub ty: u32,
    /// What takes the place of a type or a deferred constant, or zero.
    pub wide: u32,
    /// Of a type: at least its bytes in workgroup memory, once small types have 32 bits.
    pub wide_size: u32,
    pub wide_alignment: u8,
    /// Of a type, where the layout is ours to choose. Nothing needs more than a word's.
    pub alignment: u8,
    /// How deeply a type's parts nest.
    pub depth: u8,
    pub traits: Traits,
}

/// A scalar or a vector. Its width is 1 for booleans, and 0 for any other type.
#[derive(Clone, Copy, PartialEq, Default)]
pub struct Number {
    pub width: u32,
    pub lanes: u32,
    pub is_float: bool,
    pub is_signed: bool,
    /// The output may not have it, and widens it or else carries it in two words.
    pub is_small: bool,
    pub is_split: bool,
}

impl Number {
    pub const WORD: Number = Number {
        width: 32,
        lanes: 1,
        is_float: false,
        is_signed: false,
        is_small: false,
        is_split: false,
    };
    pub const FLOAT: Number = Number { is_float: true, ..Number::WORD };
    pub const BOOL: Number = Number { width: 1, ..Number::WORD };

    pub fn with_lanes(self, lanes: u32) -> Number {
        Number { lanes, ..self }
    }

    /// As the output has it.
    pub fn wide(self) -> Number {
        if self.is_small { Number { width: 32, is_small: false, ..self } } else { self }
    }

    pub fn is_small_integer(self) -> bool {
        self.is_small && !self.is_float
    }

    /// Of one lane, in memory.
    pub fn bytes(self) -> u32 {
        if self.width == 1 { 4 } else { self.width / 8 }
    }
}

/// In place of a member's index, for a decoration of the id itself.
pub const WHOLE: u32 = u32::MAX;

/// Among the decorations, each SpecId that is taken is a member of this.
const NO_ID: u32 = 0;

pub struct Graph<'a> {
    pub words: &'a [u32],
    pub lacking: Kinds,
    /// Some input or output begins in the second half of a location.
    pub has_components: bool,
    /// A buffer may be longer than a word can count.
    pub has_long_indices: bool,
    nodes: Vec<Node>,
    /// By id, member and decoration: its first operand, or zero.
    decorations: Dictionary<u32>,
}

fn decoration_key(id: u32, member: u32, decoration: u32) -> (u64, u64) {
    (u64::from(id) << 32 | u64::from(member), decoration.into())
}

/// The kind of type that an instruction declares, if it is one that `expand` can name.
pub fn declared_kind(it: Instruction) -> Kinds {
    match (it.opcode(), it.words.get(2..).unwrap_or_default()) {
        (op::TYPE_FLOAT, [16]) => Kinds::F16,
        (op::TYPE_INT, [16, _]) => Kinds::I16,
        (op::TYPE_INT, [8, _]) => Kinds::I8,
        (op::TYPE_FLOAT, [64]) => Kinds::F64,
        (op::TYPE_INT, [64, _]) => Kinds::I64,
        _ => Kinds::empty(),
    }
}

/// If it declares bfloat16 or a float of a byte, the integer that needs the same storage.
pub fn foreign_kind(it: Instruction) -> Kinds {
    match (it.opcode(), it.words.get(2..).unwrap_or_default()) {
        (op::TYPE_FLOAT, [16, _]) => Kinds::I16,
        (op::TYPE_FLOAT, [8, _]) => Kinds::I8,
        _ => Kinds::empty(),
    }
}

/// The variables that an `OpEntryPoint` lists after its name.
pub fn interface_of(entry_point: Instruction<'_>) -> &[u32] {
    entry_point.words.get(4 + entry_point.string(3).len() / 4..).unwrap_or_default()
}

impl<'a> Graph<'a> {
    /// The module must have been scanned.
    pub fn new(words: &'a [u32], lacking: Kinds) -> Result<Self, Fault<Span>> {
        let decorations = Dictionary::default();
        let (has_components, has_long_indices, nodes) = (false, false, Vec::new());
        let mut graph =
            Graph { words, lacking, has_components, has_long_indices, nodes, decorations };
        let mut vertex_stages = Vec::new();
        for it in instructions(words, HEADER_WORDS..words.len()) {
            let results = graph.operands(it).results;
            if results > 0 {
                let id = it.word(results);
                if id == 0 || id >= words[BOUND_WORD] || graph.node(id).at != 0 {
                    return Err(it.invalid("its result id is out of bounds, or is defined twice"));
                }
                let ty = if results == 2 { it.word(1) } else { 0 };
                let node = if results == 1 { graph.describe_type(it) } else { Node::default() };
                *graph.node_mut(id) = Node { at: it.at as u32, ty, ..node };
            }
            match it.opcode() {
                op::CAPABILITY => {
                    graph.has_long_indices |= it.word(1) == capability::SHADER64_BIT_INDEXING_EXT;
                }
                op::ENTRY_POINT if it.word(1) == model::VERTEX => vertex_stages.push(it),
                op::DECORATE => graph.decorate(it, WHOLE, 2),
                op::MEMBER_DECORATE => graph.decorate(it, it.word(2), 3),
                op::FUNCTION_CALL => {
                    it.words.iter().skip(4).for_each(|&id| graph.mark(id, Traits::PASSED));
                }
                _ => {}
            }
        }
        for &id in vertex_stages.into_iter().flat_map(interface_of) {
            if graph.definition(id).word(3) == class::INPUT {
                graph.mark(id, Traits::ATTRIBUTE);
            }
        }
        Ok(graph)
    }

    fn decorate(&mut self, it: Instruction, member: u32, index: usize) {
        let key = decoration_key(it.word(1), member, it.word(index));
        let operand = *self.decorations.entry(key, || it.word(index + 1));
        self.has_components |= it.word(index) == decoration::COMPONENT && operand >= 2;
        if it.word(index) == decoration::SPEC_ID {
            self.decorations.entry(decoration_key(NO_ID, operand, decoration::SPEC_ID), || 0);
        }
    }

    pub fn has_spec_id(&self, number: u32) -> bool {
        self.decoration(NO_ID, number, decoration::SPEC_ID).is_some()
    }

    fn describe_type(&self, it: Instruction) -> Node {
        let mut node = Node { alignment: 1, wide_alignment: 4, ..Node::default() };
        let parts = match it.opcode() {
            op::TYPE_STRUCT => &it.words[2..],
            op::TYPE_VECTOR | op::TYPE_MATRIX | op::TYPE_ARRAY | op::TYPE_RUNTIME_ARRAY => {
                it.words.get(2..3).unwrap_or_default()
            }
            opcode => {
                let is_number = matches!(opcode, op::TYPE_BOOL..=op::TYPE_FLOAT);
                let bytes = if is_number { it.word(2) / 8 } else { 8 };
                if self.lacking.intersects(declared_kind(it)) {
                    node.traits = match opcode {
                        _ if bytes == 8 => Traits::SPLIT,
                        op::TYPE_FLOAT => Traits::HALVES,
                        _ => Traits::SMALL_INTEGERS,
                    };
                }
                node.alignment = if matches!(bytes, 1 | 2) { bytes as u8 } else { 4 };
                node.wide_alignment = if bytes > 4 { 8 } else { 4 };
                return Node { wide_size: node.wide_alignment.into(), ..node };
            }
        };
        let padded = |size: u32, alignment: u8| {
            size.checked_next_multiple_of(alignment.max(1).into()).unwrap_or(u32::MAX)
        };
        // Only an address may be used before it is declared.
        let address = Node { alignment: 4, wide_alignment: 8, wide_size: 8, ..Node::default() };
        for part in parts.iter().map(|&it| self.node(it)) {
            let part = if part.at == 0 { address } else { part };
            let split = Traits::SPLIT | Traits::SPLIT_LANES | Traits::SPLIT_TRIPLES;
            node.traits |= part.traits & (Traits::SMALL | Traits::UNSIZED | split);
            node.depth = node.depth.max(part.depth.saturating_add(1));
            node.alignment = node.alignment.max(part.alignment);
            node.wide_alignment = node.wide_alignment.max(part.wide_alignment);
            node.wide_size = padded(node.wide_size, part.wide_alignment);
            node.wide_size = node.wide_size.saturating_add(part.wide_size);
        }
        let count = match it.opcode() {
            op::TYPE_VECTOR => {
                if node.traits.contains(Traits::SPLIT) {
                    node.traits |= Traits::SPLIT_LANES;
                    node.traits.set(Traits::SPLIT_TRIPLES, it.word(3) == 3);
                }
                let lanes = if it.word(3) > 2 { 4 } else { 2 };
                node.alignment = (node.alignment * lanes).min(4);
                node.wide_alignment = node.wide_alignment.min(8) * lanes;
                it.word(3)
            }
            op::TYPE_MATRIX => it.word(3),
            op::TYPE_ARRAY => self.constant(it.word(3)).unwrap_or(u32::MAX),
            _ => 1,
        };
        node.wide_size = match it.opcode() {
            op::TYPE_VECTOR => padded(node.wide_size.saturating_mul(count), node.wide_alignment),
            _ => padded(node.wide_size, node.wide_alignment).saturating_mul(count),
        };
        if it.opcode() == op::TYPE_RUNTIME_ARRAY {
            node.traits |= Traits::UNSIZED;
        }
        node
    }

    #[inline(never)]
    pub fn operands(&self, it: Instruction) -> Operands {
        let is_type = |id| self.node(id).wide_alignment != 0;
        Operands::of(it.opcode())
            .unwrap_or_else(|| Operands::guessed(it.words.len() > 2 && is_type(it.word(1))))
    }

    /// Empty for an id that the input does not define.
    #[inline(never)]
    pub fn node(&self, id: u32) -> Node {
        self.nodes.get(id as usize).copied().unwrap_or_default()
    }

    /// The id must be below the bound.
    #[inline(never)]
    pub fn node_mut(&mut self, id: u32) -> &mut Node {
        if id as usize >= self.nodes.len() {
            self.nodes.resize(id as usize + 64, Node::default());
        }
        &mut self.nodes[id as usize]
    }

    #[inline(never)]
    pub fn mark(&mut self, id: u32, traits: Traits) {
        if let Some(node) = self.nodes.get_mut(id as usize) {
            node.traits |= traits;
        }
    }

    #[inline(never)]
    pub fn has(&self, id: u32, traits: Traits) -> bool {
        self.node(id).traits.intersects(traits)
    }

    /// Whether what takes the type's place has another layout in memory.
    pub fn is_reshaped(&self, ty: u32) -> bool {
        self.has(ty, Traits::SMALL.union(Traits::SPLIT_LANES))
    }

    /// Whether the type is, or holds, a lacking one.
    pub fn is_changed(&self, ty: u32) -> bool {
        self.has(ty, Traits::SMALL.union(Traits::SPLIT))
    }

    #[inline(never)]
    pub fn type_of(&self, value: u32) -> u32 {
        self.node(value).ty
    }

    /// An `OpNop` for an id that the input does not define.
    #[inline(never)]
    pub fn definition(&self, id: u32) -> Instruction<'a> {
        match self.node(id).at {
            0 => Instruction { at: 0, words: &[1 << 16] },
            at => Instruction::new(self.words, at as usize),
        }
    }

    /// The value of an integer that no specialization changes, if it fits a word.
    #[inline(never)]
    pub fn constant(&self, id: u32) -> Option<u32> {
        let it = self.definition(id);
        (matches!(it.opcode(), op::CONSTANT | op::CONSTANT_NULL) && it.word(4) == 0)
            .then(|| it.word(3))
    }

    #[inline(never)]
    pub fn number(&self, ty: u32) -> Number {
        let (mut it, mut lanes) = (self.definition(ty), 1);
        if it.opcode() == op::TYPE_VECTOR && (2..=4).contains(&it.word(3)) {
            (it, lanes) = (self.definition(it.word(2)), it.word(3));
        }
        let width = match (it.opcode(), it.words.len(), it.word(2)) {
            (op::TYPE_BOOL, ..) => 1,
            // With a second operand, a float is bfloat16 or the like.
            (op::TYPE_INT, _, width @ (8 | 16 | 32 | 64))
            | (op::TYPE_FLOAT, 3, width @ (16 | 32 | 64)) => width,
            _ => return Number::default(),
        };
        let (is_float, is_signed) = (it.opcode() == op::TYPE_FLOAT, it.word(3) == 1);
        let (is_small, is_split) = (self.has(ty, Traits::SMALL), self.has(ty, Traits::SPLIT));
        Number { width, lanes, is_float, is_signed, is_small, is_split }
    }

    pub fn number_of(&self, value: u32) -> Number {
        self.number(self.type_of(value))
    }

    /// A pointer type's storage class, and the type that it points to.
    #[inline(never)]
    pub fn pointer(&self, ty: u32) -> Option<(u32, u32)> {
        let it = self.definition(ty);
        (it.opcode() == op::TYPE_POINTER).then(|| (it.word(2), it.word(3)))
    }

    pub fn is_address(&self, ty: u32) -> bool {
        matches!(self.pointer(ty), Some((class::PHYSICAL_STORAGE_BUFFER, _)))
    }

    #[inline(never)]
    pub fn decoration(&self, id: u32, member: u32, decoration: u32) -> Option<u32> {
        self.decorations.get(decoration_key(id, member, decoration)).copied()
    }

    pub fn is_decorated(&self, id: u32, decoration: u32) -> bool {
        self.decoration(id, WHOLE, decoration).is_some()
    }
}
