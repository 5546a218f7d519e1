//! Reads whole functions into the IR, so that `evaluate` can run them.
//!
//! Numbers and vectors have their own types. Any other composite is a vector of *slots*, an i64 for
//! each number in it, and memory holds every value in that way.

mod compute;
mod shapes;
mod slots;

use super::codes::*;
use super::module::{HEADER_WORDS, Instruction, Module, instructions};
use super::retype::{code_of, grammar::op, name_of};
use crate::collections::Dictionary;
use crate::error::{Fault, Span};
use crate::interpret::Library;
use crate::ir::{Function, Node, Op, Type, Value, check_types};
use alloc::{format, string::String, vec::Vec};
use shapes::Shapes;

const NOP: Opcode = 0;
const RETURN: Opcode = 253;
const UNREACHABLE: Opcode = 255;
const COPY_LOGICAL: Opcode = 400;

struct Reader<'r, 'a> {
    module: &'r Module<'a>,
    shapes: &'r Shapes<'a>,
    f: Function,
    /// By id: its value, and its type's id.
    values: Dictionary<(Value, u32)>,
}

/// Each function goes by its id, as in `%4`. Under its name it takes values in place of pointers.
pub fn library(words: &[u32], spare_bytes: usize) -> Result<Library, Fault<Span>> {
    let module = &Module::scan(words, spare_bytes, &[])?;
    let shapes = &Shapes::new(instructions(words, HEADER_WORDS..module.functions_start()));
    let mut reader =
        Reader { module, shapes, f: Function::default(), values: Dictionary::default() };
    let mut library = Library::default();
    for range in &module.functions {
        let body: Vec<_> = instructions(words, range.clone()).collect();
        let (id, name) = (id_name(body[0].word(2)), module.function_name(body[0].word(2)));
        // glslang adds the parameters' types: `wrap(f1;`.
        let stem = name.split('(').next().unwrap_or_default();
        for (name, is_entry) in [(&id[..], false), (&name, true), (stem, true)] {
            let symbol = library.names.intern(name);
            if library.get(symbol).is_some() || is_entry && name.starts_with('%') {
                continue;
            }
            match reader.function(name, &body, is_entry) {
                Ok(()) => _ = library.add(&reader.f, false),
                Err(why) => library.set(symbol, Err(why)),
            }
        }
    }
    Ok(library)
}

fn id_name(id: u32) -> String {
    format!("%{id}")
}

impl Reader<'_, '_> {
    /// The error ends a sentence that begins with the function's name.
    fn function(&mut self, name: &str, body: &[Instruction], is_entry: bool) -> Result<(), String> {
        self.f.clear();
        self.values.clear();
        self.f.header.name = self.f.symbols.intern(name);
        self.f.append(Node::new(Op::Label, Type::LABEL), &[]);
        let module = self.module;
        let cannot_run = |it: &Instruction| {
            let name = name_of(code_of(module, *it)).unwrap_or("instruction");
            format!("cannot run the {name} at word {}", it.at)
        };
        let mut entry = None;
        for it in body.iter().filter(|it| it.opcode() == LABEL) {
            let label = self.f.add(Node::new(Op::Label, Type::LABEL));
            entry.get_or_insert(label);
            if self.values.entry(u64::from(it.word(1)), || (label, 0)).0 != label {
                return Err(cannot_run(it));
            }
        }
        for it in body.iter().filter(|it| it.opcode() == FUNCTION_PARAMETER) {
            self.parameter(*it, is_entry)
                .ok_or("takes something other than numbers and vectors")?;
        }
        self.emit(Op::Br, Type::VOID, &[entry.ok_or("is not defined in the module")?]);
        let result = body[0].word(1);
        if is_entry && self.shapes.is_packed(result) {
            return Err("returns a matrix, an array or a struct".into());
        }
        let blocks = body[..body.len() - 1].iter().skip_while(|it| it.opcode() != LABEL);
        for it in blocks {
            self.instruction(*it, result).ok_or_else(|| cannot_run(it))?;
        }
        if !self.is_block_closed() {
            return Err(cannot_run(&body[body.len() - 1]));
        }
        // A phi may name what follows it.
        for it in body.iter().filter(|it| it.opcode() == PHI) {
            self.phi(*it).ok_or_else(|| cannot_run(it))?;
        }
        Ok(())
    }

    fn parameter(&mut self, it: Instruction, is_entry: bool) -> Option<()> {
        let pointee = self.shapes.pointee(it.word(1)).filter(|_| is_entry);
        let ty = pointee.unwrap_or(it.word(1));
        (!is_entry || !self.shapes.is_packed(ty)).then_some(())?;
        let mut value = self.f.add(Node::new(Op::Param, self.shapes.ty(ty)?));
        self.f.params.push(value);
        if pointee.is_some() {
            value = self.variable(ty, Some(value))?;
        }
        self.values.entry(u64::from(it.word(2)), || (value, it.word(1)));
        Some(())
    }

    fn phi(&mut self, it: Instruction) -> Option<()> {
        let (phi, mut operands) = (self.values.get(u64::from(it.word(2)))?.0, Vec::new());
        for &[value, label] in it.words.get(3..)?.as_chunks().0 {
            operands.extend([
                self.value_as(value, self.f[phi].ty)?,
                self.value_as(label, Type::LABEL)?,
            ]);
        }
        self.f.define(phi, self.f[phi], &operands);
        Some(())
    }

    fn is_block_closed(&self) -> bool {
        let last = self.f[self.f.order[self.f.order.len() - 1]].op;
        matches!(last, Op::Br | Op::Switch | Op::Ret | Op::Unreachable)
    }

    /// `None` for one that cannot be run, or is not valid.
    fn instruction(&mut self, it: Instruction, result: u32) -> Option<()> {
        let is_debug = it.opcode() == EXT_INST && self.shapes.ty(it.word(1)) == Some(Type::VOID);
        if is_debug || matches!(it.opcode(), NOP | LINE | NO_LINE | LOOP_MERGE | SELECTION_MERGE) {
            return Some(());
        }
        (self.is_block_closed() == (it.opcode() == LABEL)).then_some(())?;
        let (op, operands) = match it.opcode() {
            LABEL => {
                let label = self.value_as(it.word(1), Type::LABEL)?;
                self.f.order.push(label);
                return Some(());
            }
            STORE => {
                let ((pointer, ty), value) = (self.typed(it.word(1))?, self.value(it.word(2))?);
                return self.store(pointer, self.shapes.pointee(ty)?, value);
            }
            BRANCH => (Op::Br, [self.value(it.word(1))?].into()),
            BRANCH_CONDITIONAL => (Op::Br, self.all(it.words.get(1..4)?)?),
            SWITCH => (Op::Switch, self.cases(it)?),
            RETURN if self.shapes.ty(result)? == Type::VOID => (Op::Ret, Vec::new()),
            RETURN_VALUE => (Op::Ret, [self.value_as(it.word(1), self.shapes.ty(result)?)?].into()),
            UNREACHABLE => (Op::Unreachable, Vec::new()),
            _ => {
                let value = self.result(it)?;
                (self.f[value].ty == self.shapes.ty(it.word(1))?).then_some(())?;
                self.values.entry(u64::from(it.word(2)), || (value, it.word(1)));
                return Some(());
            }
        };
        self.emit(op, Type::VOID, &operands).map(drop)
    }

    fn cases(&mut self, it: Instruction) -> Option<Vec<Value>> {
        let mut operands =
            Vec::from([self.value(it.word(1))?, self.value_as(it.word(2), Type::LABEL)?]);
        let ty = self.f[operands[0]].ty;
        for case in it.words.get(3..)?.chunks_exact(if ty == Type::I64 { 3 } else { 2 }) {
            let bits = u64::from(case[0]) | u64::from(case[1]) << 32;
            operands.extend([
                self.f.constant(ty, bits),
                self.value_as(case[case.len() - 1], Type::LABEL)?,
            ]);
        }
        Some(operands)
    }

    fn result(&mut self, it: Instruction) -> Option<Value> {
        let (shape, operands) = (it.word(1), it.words.get(3..)?);
        let ty = self.shapes.ty(shape)?;
        match it.opcode() {
            UNDEF => Some(self.f.constant(ty, 0)),
            PHI => Some(self.f.append(Node::new(Op::Phi, ty), &[])),
            COPY_OBJECT | COPY_LOGICAL => self.value(it.word(3)),
            FUNCTION_CALL => {
                let mut arguments = self.all(operands.get(1..)?)?;
                arguments.insert(0, self.f.global(&id_name(it.word(3))));
                self.emit(Op::Call, ty, &arguments)
            }
            VARIABLE => {
                let initial = self.all(operands.get(1..)?)?;
                self.variable(self.shapes.pointee(shape)?, initial.first().copied())
            }
            LOAD => self.load(it.word(3), shape),
            ACCESS_CHAIN | IN_BOUNDS_ACCESS_CHAIN => self.address(it.word(3), operands.get(1..)?),
            VECTOR_SHUFFLE..=COMPOSITE_INSERT => self.regroup(it),
            op::I_ADD_CARRY..=op::S_MUL_EXTENDED => self.extended(it),
            _ => self.compute(it, ty),
        }
    }

    /// `None` if the types do not fit.
    #[inline(never)]
    fn emit(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.emit_node(Node::new(op, ty), operands)
    }

    #[inline(never)]
    fn emit_node(&mut self, node: Node, operands: &[Value]) -> Option<Value> {
        let value = self.f.append(node, operands);
        check_types(&self.f, value).ok().map(|()| value)
    }

    /// `None` for a variable of the module, or a constant that has to be worked out.
    #[inline(never)]
    fn typed(&mut self, id: u32) -> Option<(Value, u32)> {
        self.values.get(u64::from(id)).copied().or_else(|| self.constant(id))
    }

    fn value(&mut self, id: u32) -> Option<Value> {
        Some(self.typed(id)?.0)
    }

    #[inline(never)]
    fn value_as(&mut self, id: u32, ty: Type) -> Option<Value> {
        self.value(id).filter(|&it| self.f[it].ty == ty)
    }

    #[inline(never)]
    fn all(&mut self, ids: &[u32]) -> Option<Vec<Value>> {
        let mut values = Vec::new();
        for &id in ids {
            values.push(self.value(id)?);
        }
        Some(values)
    }
}
