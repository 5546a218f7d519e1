//! Copies the input's words, and writes each replacement in place under the id that it replaces,
//! so that nothing else needs patching.

mod bits;
mod control;
mod declare;
mod finish;
mod instruction;
mod lanes;
mod opaque;
mod shared;

use super::codes::*;
use super::module::{BOUND_WORD, Capabilities, Instruction, Marks, Module};
use super::read::{Reader, Typed, decode};
use crate::error::Code;
use crate::ir::{Fault, Function, Kinds, Language, Op, Type, Value, float};
use crate::target::{Legality, Support};
use alloc::{format, vec::Vec};
pub use finish::push_named;

pub struct Writer<'a> {
    pub module: Module<'a>,
    legality: Legality,
    /// Whether chains of mins and maxes are folded. A rule's own are not.
    folds: bool,
    /// Whether calls that were proved safe are marked even in a function that has not changed.
    pub marks_every_proof: bool,
    bound: u32,
    /// The functions, as far as the input's word `copied`.
    code: Vec<u32>,
    copied: usize,
    /// What is added to each section.
    marked: Vec<u32>,
    decorations: Vec<u32>,
    globals: Vec<u32>,
    shared: Vec<u32>,
    identities: Vec<u32>,
    imported: [u32; 2],
    /// By kind and lanes; zero until asked for.
    types: [[u32; 5]; Kinds::COUNT],
    /// For each value of the current function; zero until written.
    values: Vec<Typed>,
    /// Where the newest instruction starts in `code`.
    last: usize,
    /// The label of the block being written, in a function of our own.
    block: u32,
    /// Set on meeting a type that the module may not declare.
    lacks: Option<Type>,
}

#[inline(never)]
pub fn push(out: &mut Vec<u32>, opcode: Opcode, head: &[u32], tail: &[u32]) {
    out.push(((1 + head.len() + tail.len()) as u32) << 16 | u32::from(opcode));
    // One at a time: in wasm, a call to copy so few costs more.
    head.iter().chain(tail).for_each(|&word| out.push(word));
}

impl<'a> Writer<'a> {
    pub fn new(module: Module<'a>, legality: Legality, folds: bool) -> Self {
        Writer {
            legality,
            folds,
            marks_every_proof: false,
            bound: module.words[BOUND_WORD],
            code: Vec::new(),
            copied: module.functions_start(),
            marked: Vec::new(),
            decorations: Vec::new(),
            globals: Vec::new(),
            shared: Vec::new(),
            identities: Vec::new(),
            imported: [module.glsl, module.trinary],
            types: Default::default(),
            values: Vec::new(),
            last: 0,
            block: 0,
            lacks: None,
            module,
        }
    }

    pub fn write_function(&mut self, reader: &Reader) -> Result<(), Fault> {
        let function = &reader.function;
        self.values.clear();
        self.values.extend(reader.definitions.iter().map(|&at| {
            let definition = Instruction::new(self.module.words, at as usize);
            Typed { id: definition.word(2), ty: definition.word(1) }
        }));
        self.values.resize(function.value_count(), Typed::default());
        let (mut rest, copied) = (&function.order[1..], self.copied);
        for &value in &reader.instructions {
            let count = rest.iter().take_while(|&&it| function.origin(it) == value).count();
            let run;
            (run, rest) = rest.split_at(count);
            if run == [value] {
                continue;
            }
            let source = reader.source(&self.module, value);
            self.code.extend_from_slice(&self.module.words[self.copied..source.at]);
            self.copied = source.end();
            self.module.trinary_uses -= usize::from(decode(&self.module, source).0 > TRINARY);
            if function.resolve(value) == value {
                self.module.mark(source.word(2), Marks::REMOVED);
                continue;
            }
            let written = self.replace(function, value, run);
            self.check(function, value, written)?;
        }
        if self.copied != copied || self.marks_every_proof {
            // In the changed function, a later run might not find the same proofs.
            self.marked.extend_from_slice(&reader.spared);
        }
        Ok(())
    }

    /// Says what was lacking, if anything was.
    fn check(&self, f: &Function, at: Value, written: Result<(), Value>) -> Result<(), Fault> {
        let needed = match (written, self.lacks) {
            (Ok(()), None) => return Ok(()),
            (Ok(()), Some(ty)) => ty.builtin_name().unwrap_or_default(),
            (Err(needed), _) => f[needed].op.name_in(Language::Spirv, Type::VOID),
        };
        Err(Fault::new(Code::Unsupported, at, format!("it needs {needed}, which the module lacks")))
    }

    /// Fails with an instruction that SPIR-V cannot say.
    fn replace(&mut self, function: &Function, old: Value, run: &[Value]) -> Result<(), Value> {
        let (wanted, result) = (self.values[old.index()], function.resolve(old));
        let start = self.code.len();
        self.run(function, run)?;
        let mut id = self.operand_as(function, result, wanted.ty);
        let (op, ty) = (function[result].op, function[old].ty);
        let is_own_instruction = op == Op::ToHalf || SPELLING.code[op as usize] > TRINARY;
        // A result that was built from bits has not been through the flush that the mode demands.
        let flushes = self.module.controls.flushes & self.module.computes_with;
        if flushes.contains(ty.kind()) && !is_own_instruction {
            let one = self.constant(ty, float::to_bits(1.0, ty));
            id = self.emit(F_MUL, wanted.ty, &[id, one]);
            self.keep_exact(id, true);
        }
        // The old decorations must not reach an instruction that they were not meant for.
        let marks = self.module.id(wanted.id).marks;
        let is_last = self.code.len() > start && self.code[self.last + 2] == id;
        if !is_last || marks.contains(Marks::DECORATED) && !is_own_instruction {
            id = self.emit(COPY_OBJECT, wanted.ty, &[id]);
        }
        if op != Op::ToHalf {
            self.module.mark(wanted.id, Marks::UNROUNDED);
        }
        self.rename_last(id, wanted.id, marks);
        if function.is_new(result) {
            self.values[result.index()] = wanted;
        }
        Ok(())
    }

    fn rename_last(&mut self, id: u32, wanted: u32, marks: Marks) {
        self.code[self.last + 2] = wanted;
        self.bound -= u32::from(id + 1 == self.bound);
        if let Some(newest) = self.marked.last_mut().filter(|it| **it == id) {
            *newest = wanted;
        }
        let size = if self.has_float_controls() { 4 } else { 3 };
        let Some(newest) = self.decorations.len().checked_sub(size) else { return };
        if self.decorations[newest + 1] == id {
            self.decorations[newest + 1] = wanted;
            if marks.contains(Marks::DECORATED) {
                self.decorations.truncate(newest);
            }
        }
    }

    fn new_id(&mut self) -> u32 {
        self.bound += 1;
        self.bound - 1
    }

    #[inline(never)]
    fn put(&mut self, opcode: Opcode, operands: &[u32]) {
        push(&mut self.code, opcode, operands, &[]);
    }

    /// Writes an instruction that has a result, and gives its id.
    #[inline(never)]
    fn emit(&mut self, code: Opcode, ty: u32, operands: &[u32]) -> u32 {
        self.last = self.code.len();
        if code < GLSL {
            let id = self.new_id();
            push(&mut self.code, code, &[ty, id], operands);
            return id;
        }
        let (set, base) = if code > TRINARY { (1, TRINARY) } else { (0, GLSL) };
        self.module.trinary_uses += set;
        if self.imported[set] == 0 {
            self.imported[set] = self.new_id();
        }
        let head = [ty, self.new_id(), self.imported[set], u32::from(code - base)];
        push(&mut self.code, EXT_INST, &head, operands);
        head[1]
    }

    /// Keeps a later run from lowering an instruction that this one has written.
    #[inline(never)]
    fn mark_if_lowerable(&mut self, id: u32, op: Op, ty: Type) {
        let support = self.legality.support(op, ty);
        let is_left = matches!(support, Support::Native | Support::Carried | Support::FiniteOnly);
        if !is_left || self.folds && op.three_operand_form().is_some() {
            self.marked.push(id);
        }
    }

    fn has_float_controls(&self) -> bool {
        self.module.capabilities.contains(Capabilities::FLOAT_CONTROLS_2)
    }

    /// Forbids the driver to fuse or reorder a step.
    #[inline(never)]
    fn keep_exact(&mut self, id: u32, is_arithmetic: bool) {
        // FPFastMathDefault forbids NoContraction, and would reach comparisons too.
        if self.has_float_controls() {
            push(&mut self.decorations, DECORATE, &[id, FP_FAST_MATH_MODE, 0], &[]);
        } else if is_arithmetic {
            push(&mut self.decorations, DECORATE, &[id, NO_CONTRACTION], &[]);
        }
    }
}
