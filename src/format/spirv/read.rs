//! Reads into the IR just those instructions of a function that a pass may change.
//!
//! They form one block. An operand is a constant or a parameter that stands for its id, save that
//! a min or max sees the mins and maxes of its own block. One carried instruction stands for the
//! rest of the function.

use super::codes::*;
use super::definitions::Flow;
use super::module::{Id, Instruction, Marks, Module, instructions};
use crate::error::{Fault, Span};
use crate::ir::{self, Flags, Function, Node, Op, Ranges, Slot, Type, Value, check_types, float};
use crate::rules::Known;
use crate::target::{Legality, Support, TypeAction};
use alloc::vec::Vec;
use core::ops::Range;

/// A value's id in the module, and its type's.
#[derive(Clone, Copy, Default)]
pub struct Typed {
    pub id: u32,
    pub ty: u32,
}

#[derive(Default)]
pub struct Reader {
    pub function: Function,
    /// For each value that was read, its definition's word offset.
    pub definitions: Vec<u32>,
    /// The instructions that were read, in order.
    pub instructions: Vec<Value>,
    /// The ids of those that were proved not to need their guards.
    pub spared: Vec<u32>,
    /// By id, what it means to mins and maxes, and the word at which that was noted.
    chained: Vec<(Value, usize)>,
    /// By operation.
    is_always_left: Vec<bool>,
    block_start: usize,
    /// Since here, nothing can have written to memory.
    quiet_from: usize,
    words: Range<usize>,
    /// Of this function, once a site needs it.
    flow: Option<Flow>,
    ranges: Ranges,
}

impl Reader {
    /// With `folds`, mins and maxes are read even where they are native.
    pub fn new(module: &Module, legality: &Legality, folds: bool) -> Reader {
        let count = if folds { module.id_count() } else { 0 };
        let is_always_left = Op::ALL.iter().map(|&op| is_always_left(legality, op)).collect();
        Reader {
            chained: alloc::vec![(Value::NONE, 0); count],
            is_always_left,
            ..Reader::default()
        }
    }

    fn folds(&self, op: Op) -> bool {
        !self.chained.is_empty() && op.three_operand_form().is_some()
    }

    pub fn read(
        &mut self,
        module: &Module,
        range: Range<usize>,
        legality: &Legality,
    ) -> Result<(), Fault<Span>> {
        self.function.clear();
        self.definitions.clear();
        self.instructions.clear();
        self.spared.clear();
        (self.words, self.flow) = (range.clone(), None);
        let start = Instruction::new(module.words, range.start);
        let name = module.function_name(start.word(2));
        self.function.header.name = self.function.symbols.intern(&name);
        self.function.header.is_excerpt = true;
        let label = self.add(Node::new(Op::Label, Type::LABEL), start.at);
        let mut has_chains = false;
        for it in instructions(module.words, range.clone()) {
            let (code, operands) = decode(module, it);
            let mut is_link = false;
            if let Some(&Some(op)) = SPELLING.operation.get(usize::from(code)) {
                is_link = self.folds(op);
                has_chains |= is_link;
                if is_link || op == Op::FPExt || !self.is_always_left[op as usize] {
                    self.read_instruction(module, it, op, operands, legality)?;
                }
            }
            if let (F_ORD_EQUAL | F_UNORD_NOT_EQUAL, &[first, second]) = (code, operands)
                && legality.serves_shader
                && self.flow(module).definitions(module, legality).compute_alike(first, second)
            {
                let op = if code == F_ORD_EQUAL { Op::IsNotNan } else { Op::IsNan };
                self.read_instruction(module, it, op, &[first], legality)?;
            }
            if matches!(it.opcode(), FUNCTION | LABEL) {
                self.block_start = it.at;
            }
            if !is_link && !matches!(it.opcode(), LOAD | LINE) {
                self.quiet_from = it.at;
            }
        }
        let escaping = if has_chains { self.escaping(module, range) } else { Vec::new() };
        self.function.order.push(label);
        self.function.order.extend_from_slice(&self.instructions);
        for (op, operands) in [(Op::Carried, &escaping[..]), (Op::Ret, &[])] {
            let value = self.add(Node::new(op, Type::VOID), start.at);
            self.function.define(value, Node::new(op, Type::VOID), operands);
            self.function.order.push(value);
        }
        Ok(())
    }

    /// The instruction of the input that the value is, or was made for.
    #[inline(never)]
    pub fn source<'a>(&self, module: &Module<'a>, value: Value) -> Instruction<'a> {
        let at = self.definitions[self.function.origin(value).index()];
        Instruction::new(module.words, at as usize)
    }

    fn flow(&mut self, module: &Module) -> &Flow {
        self.flow.get_or_insert_with(|| Flow::of(module, self.words.clone()))
    }

    /// Those of the operands, where a guard has a use for them.
    fn operand_ranges(
        &mut self,
        module: &Module,
        legality: &Legality,
        (op, ty): (Op, Type),
        ids: &[u32],
    ) -> [ir::Range; 3] {
        if !legality.minds_ranges(op, ty) || !Known::minds(op) {
            return [ir::Range::ANY; 3];
        }
        let mut ranges = core::mem::take(&mut self.ranges);
        let operands =
            ranges.of_operands(&self.flow(module).definitions(module, legality), ty, ids);
        self.ranges = ranges;
        operands
    }

    #[inline(never)]
    fn add(&mut self, node: Node, at: usize) -> Value {
        self.definitions.push(at as u32);
        self.function.add(node)
    }

    fn read_instruction(
        &mut self,
        module: &Module,
        it: Instruction,
        mut op: Op,
        ids: &[u32],
        legality: &Legality,
    ) -> Result<(), Fault<Span>> {
        let result = module.id(it.word(2));
        let first = ids.first().and_then(|&id| module.definition(id).map(|_| module.id(id).ty));
        // Cooperative matrices, bfloat16 and their like are the driver's affair.
        if result.at as usize != it.at || op == Op::FPExt && first.is_none() {
            return Ok(());
        }
        // A later step takes those types out, with all their operations.
        let is_split = |&id: &u32| legality.split.contains(module.id(id).ty.kind());
        if is_split(&it.word(2)) || ids.iter().any(is_split) {
            return Ok(());
        }
        let from = first.unwrap_or_default();
        let truncates = module.controls.truncates.intersects(from.kind() | result.ty.kind());
        let mut ty =
            if op.signature().is_some_and(|it| it.result == Slot::T) { result.ty } else { from };
        if op == Op::FPExt {
            (op, ty) = match (from.element(), result.ty.element()) {
                (Type::F16, _) => (Op::FromHalf, result.ty),
                // Directed roundings compose, so going through f32 does no harm.
                _ if truncates || result.marks.contains(Marks::DIRECTED) => return Ok(()),
                (_, Type::F16) => (Op::ToHalf, from),
                (Type::F64, _) => (Op::FPTrunc, from),
                _ => (op, from),
            };
        }
        let support = legality.support(op, ty);
        let is_left = matches!(support, Support::Native | Support::Carried | Support::FiniteOnly);
        if module.is_lowered(it, op, support) {
            return Ok(());
        }
        let is_link = self.folds(op) && is_left;
        if is_left && !is_link {
            return Ok(());
        }
        let ranges = self.operand_ranges(module, legality, (op, ty), ids);
        let Some(known) = Known::assess(op, ranges) else {
            self.spared.push(it.word(2));
            return Ok(());
        };
        let code = decode(module, it).0;
        let (mut operands, start) = (Vec::with_capacity(3), self.definitions[0] as usize);
        for &id in ids {
            let definition = module.definition(id).filter(|definition| {
                definition.at < module.functions[0].start || (start..it.at).contains(&definition.at)
            });
            let definition =
                definition.ok_or_else(|| it.invalid("an operand is not a number defined above"))?;
            operands.push(self.operand(module, definition, it.at, is_link));
        }
        // glslang builds the divisor of `mod(v, 2.0)` at run time.
        if let (Some(number), &[_, second]) = (ranges[1].only_number(), &operands[..]) {
            let ty = self.function[second].ty;
            self.function[second] = Node::leaf(Op::Const, ty, float::to_bits(number, ty));
        }
        let mut types = operands.iter().map(|&operand| self.function[operand].ty).chain([ty]);
        if types.any(|ty| legality.action(ty) == TypeAction::Promoted) {
            return Err(it.invalid("the module lacks the capability to compute with this integer"));
        }
        if op == Op::Abs {
            // The most negative number is its own absolute value.
            operands.push(self.add(Node::leaf(Op::Const, Type::I1, 0), it.at));
        }
        let node = Node::new(op, result.ty).with_flags(flags(module, result, code, ty));
        let node = node.with_imm(known.bits());
        let value = self.add(node, it.at);
        self.function.define(value, node, &operands);
        let is_pair = !matches!(op, Op::PackHalf | Op::UnpackHalf) || ty == Type::F32.with_lanes(2);
        match check_types(&self.function, value) {
            Ok(()) if is_pair => {}
            Ok(()) => return Err(it.invalid("only a vector of two floats packs into a word")),
            // SPIR-V lets a shift's or a count's width differ from its operand's; the IR does not.
            Err(_) if ty.is_int() && code < GLSL => return Ok(()),
            Err(message) => return Err(it.invalid(&message)),
        }
        self.instructions.push(value);
        if is_link {
            self.chained[it.word(2) as usize] = (value, it.at);
        }
        Ok(())
    }

    fn operand(
        &mut self,
        module: &Module,
        definition: Instruction,
        at: usize,
        is_link: bool,
    ) -> Value {
        let mut id = definition.word(2);
        let ty = module.id(id).ty;
        if is_link {
            // Unoptimized code loads a variable anew for each use.
            let marks = module.id(definition.word(3)).marks;
            let is_plain_load = definition.words[0] == 4 << 16 | u32::from(LOAD)
                && marks.contains(Marks::LOCAL)
                && definition.at > self.quiet_from;
            if is_plain_load {
                id = definition.word(3);
            }
            let (known, noted_at) = self.chained[id as usize];
            let is_fresh = || self.definitions[known.index()] as usize > self.quiet_from;
            if noted_at > self.block_start && (!is_plain_load || is_fresh()) {
                return known;
            }
        }
        let node = match splat_bits(module, definition) {
            Some(bits) => Node::leaf(Op::Const, ty, bits & ty.mask()),
            None => Node::new(Op::Param, ty),
        };
        let value = self.add(node, definition.at);
        if is_link {
            self.chained[id as usize] = (value, at);
        }
        value
    }

    /// The instructions read that something unread uses. Any word that equals an id counts, so
    /// an unknown instruction can at worst hold back a fold.
    fn escaping(&mut self, module: &Module, range: Range<usize>) -> Vec<Value> {
        let mut uses = alloc::vec![0u32; self.function.value_count()];
        for &value in &self.instructions {
            let id = self.source(module, value).word(2);
            // A parameter of a later block may have taken its place.
            self.chained[id as usize] = (value, range.end - 1);
            uses[value.index()] = module.id(id).marks.contains(Marks::GROUPED).into();
            for operand in self.function.operands(value) {
                uses[operand.index()] = uses[operand.index()].wrapping_sub(1);
            }
        }
        for it in instructions(module.words, range.clone()) {
            for &id in used_ids(it) {
                if let Some(&(value, noted_at)) = self.chained.get(id as usize)
                    && noted_at == range.end - 1
                {
                    uses[value.index()] = uses[value.index()].wrapping_add(1);
                }
            }
        }
        let mut escaping = self.instructions.clone();
        escaping.retain(|value| uses[value.index()] != 0);
        escaping
    }
}

/// The words that may be values that it uses. A load's or a store's pointer is not among them.
pub fn used_ids(it: Instruction<'_>) -> &[u32] {
    let ids = match it.opcode() {
        LINE | LOAD | VARIABLE | LOOP_MERGE | SELECTION_MERGE => 0..0,
        SWITCH => 1..2,
        STORE => 2..3,
        COMPOSITE_EXTRACT => 3..4,
        VECTOR_SHUFFLE | COMPOSITE_INSERT => 3..5,
        EXT_INST => 5..it.words.len(),
        _ => 1..it.words.len(),
    };
    it.words.get(ids).unwrap_or_default()
}

/// The instruction's code in [`SPELLING`], or zero, and its operands after the result.
#[inline]
pub fn decode<'a>(module: &Module, it: Instruction<'a>) -> (Opcode, &'a [u32]) {
    match *it.words {
        [_, _, _, set, number, ref operands @ ..] if it.opcode() == EXT_INST => match number {
            1..=81 if set == module.glsl => (GLSL + number as Opcode, operands),
            1..=9 if set == module.trinary => (TRINARY + number as Opcode, operands),
            _ => (0, &[]),
        },
        [_, _, _, ref operands @ ..] if it.opcode() < GLSL => (it.opcode(), operands),
        _ => (0, &[]),
    }
}

/// What the module lets an instruction assume. That a driver may ignore NaNs by default is no
/// reason for a rule to.
fn flags(module: &Module, result: Id, code: Opcode, ty: Type) -> Flags {
    let is_stated = result.marks.contains(Marks::FAST_MATH);
    let mut flags =
        if is_stated { result.fast_math } else { module.controls.fast_math[ty.kind_index()] };
    if result.marks.contains(Marks::RELAXED) && !result.marks.contains(Marks::NO_CONTRACTION) {
        flags |= Flags::AFN;
    }
    let ignores_nan = code > TRINARY || IGNORING_NAN.iter().any(|it| it.0 == code);
    if ignores_nan && !is_stated && !module.controls.keeps_specials.contains(ty.kind()) {
        flags |= Flags::NNAN | Flags::NSZ;
    }
    if ty.is_float() { flags } else { Flags::empty() }
}

/// The bits of a constant that is the same in every lane, and that no specialization changes.
fn splat_bits(module: &Module, definition: Instruction) -> Option<u64> {
    let scalar = |it: Instruction| match it.opcode() {
        CONSTANT => Some(u64::from(it.word(3)) | u64::from(it.word(4)) << 32),
        CONSTANT_NULL => Some(0),
        _ => None,
    };
    if definition.opcode() != CONSTANT_COMPOSITE {
        return scalar(definition);
    }
    let mut lanes = definition.words[3..].iter().take(4).map(|&id| scalar(module.definition(id)?));
    let first = lanes.next()?;
    lanes.all(|lane| lane == first).then_some(first)?
}
