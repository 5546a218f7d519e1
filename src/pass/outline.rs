//! Replaces a long libm sequence that is used often by calls to one function.
//!
//! A module is lowered one function at a time, so uses are counted up to the end of the current
//! one, and those in earlier functions stay as they were written.

use super::{Legalizer, Report, Scope, check_size};
use crate::ir::Fault;
use crate::ir::{Function, Node, Op, Symbol, Type, Value};
use crate::options::Accuracy;
use crate::pass::sample::{Sample, cost};
use crate::target::{Profile, Support};
use alloc::{format, vec::Vec};

/// A shorter sequence is not worth a call, however often it is used.
const LEAST_COST: usize = 32;

/// In instructions, over all the uses.
const LEAST_SAVING: usize = 400;

/// Keeps the search short. A real module has a few.
const MAX_SEQUENCES: usize = 256;

/// One operation, with its flags, on one processor.
struct Sequence {
    sample: Sample,
    processor: [Option<Symbol>; 2],
    /// `None` if it is to stay in line.
    rule: Option<&'static str>,
    cost: usize,
    /// One for each lane.
    uses: usize,
    name: Option<Symbol>,
}

#[derive(Default)]
pub struct Outliner {
    sequences: Vec<Sequence>,
    /// In the current function: each instruction, and the index of its sequence.
    found: Vec<(Value, usize)>,
}

impl Outliner {
    #[inline(never)]
    pub fn run(
        &mut self,
        function: &mut Function,
        profile: &Profile,
        legalizer: &mut Legalizer,
        report: &mut Report,
    ) -> Result<(), Fault> {
        // AMD's graphics stages cannot call a plain function.
        let convention = function.header.convention.map(|it| function.symbols.name(it));
        if profile.accuracy == Accuracy::Upstream
            || convention.is_some_and(|it| !it.ends_with("_kernel"))
        {
            return Ok(());
        }
        self.found.clear();
        for &value in &function.order {
            let Node { op, ty, .. } = function[value];
            if op.is_transcendental()
                && ty.is_float()
                && profile.legality.support(op, ty) != Support::Native
            {
                self.count(function, value, legalizer);
            }
        }
        self.found.retain(|&(_, index)| {
            let Sequence { cost, uses, .. } = self.sequences[index];
            cost >= LEAST_COST && (uses - 1).saturating_mul(cost) >= LEAST_SAVING
        });
        if self.found.is_empty() {
            return Ok(());
        }
        let (mut order, mut found) = (Vec::new(), self.found.iter().peekable());
        for position in 0..function.order.len() {
            let value = function.order[position];
            let Some(&(_, index)) = found.next_if(|it| it.0 == value) else {
                order.push(value);
                continue;
            };
            let sequence = &mut self.sequences[index];
            sequence.rule.inspect(|rule| report.record(function, value, rule));
            let name = *sequence.name.get_or_insert_with(|| new_name(function, value));
            let result = call(function, value, name, &mut order);
            function.replace(value, result);
            check_size(function.value_count(), value)?;
        }
        function.commit(&mut order);
        Ok(())
    }

    fn count(&mut self, function: &Function, value: Value, legalizer: &mut Legalizer) {
        let sample = Sample::of(function, value);
        // A constant picks a sequence of its own, or is folded.
        if sample.operands.iter().any(|(ty, bits)| bits.is_some() || ty.width() == 0) {
            return;
        }
        let processor = [function.header.cpu, function.header.features];
        let is_it = |it: &Sequence| it.sample == sample && it.processor == processor;
        let index = self.sequences.iter().position(is_it).unwrap_or(self.sequences.len());
        if index == MAX_SEQUENCES {
            return;
        }
        if index == self.sequences.len() {
            let (mut trial, mut report) = (Function::default(), Report::default());
            sample.build(&mut trial);
            // An error is reported with its place when the instruction itself is lowered.
            let works = legalizer.run(&mut trial, Scope::Everything, &mut report).is_ok();
            let rule = report.rewrites.first().map(|it| it.rule).filter(|_| works);
            let cost = rule.map_or(0, |_| cost(&trial));
            self.sequences.push(Sequence { sample, processor, rule, cost, uses: 0, name: None });
        }
        self.sequences[index].uses += function[value].ty.lanes().max(1);
        self.found.push((value, index));
    }

    /// Puts one of the called functions, not yet lowered, in `function`. False if none is left.
    pub fn take(&mut self, function: &mut Function) -> bool {
        self.sequences.iter_mut().any(|sequence| {
            let Some(name) = sequence.name.take() else { return false };
            sequence.sample.build(function);
            // Its own body must not become a call.
            sequence.cost = 0;
            let header = &mut function.header;
            (header.name, [header.cpu, header.features]) = (name, sequence.processor);
            true
        })
    }
}

/// `lowerkit.sin.f32`, numbered if the module has that already.
fn new_name(function: &mut Function, instruction: Value) -> Symbol {
    let Node { op, ty, .. } = function[instruction];
    let stem = format!("lowerkit.{}.{}", op.name(ty), ty.suffix().unwrap_or_default());
    let (mut name, mut number) = (stem.clone(), 0usize);
    loop {
        if let Some(symbol) = function.symbols.intern_new(&name) {
            return symbol;
        }
        number += 1;
        name = format!("{stem}.{number}");
    }
}

/// Calls `name` on each lane of the instruction's operands.
fn call(
    function: &mut Function,
    instruction: Value,
    name: Symbol,
    order: &mut Vec<Value>,
) -> Value {
    let (ty, operands) = (function[instruction].ty, function.operands(instruction).to_vec());
    let mut emit = |function: &mut Function, op, ty, operands: &[Value]| {
        let value = function.derive(instruction, Node::new(op, ty), operands);
        order.push(value);
        value
    };
    let callee = function.add(Node::leaf(Op::Global, Type::PTR, name.index() as u64));
    let mut result = function.poison(ty);
    for lane in 0..ty.lanes().max(1) {
        let index = function.constant(Type::I64, lane as u64);
        let mut arguments = Vec::from([callee]);
        for &operand in &operands {
            arguments.push(match function[operand].ty {
                ty if ty.is_vector() => {
                    emit(function, Op::ExtractElement, ty.element(), &[operand, index])
                }
                _ => operand,
            });
        }
        let value = emit(function, Op::Call, ty.element(), &arguments);
        if !ty.is_vector() {
            return value;
        }
        result = emit(function, Op::InsertElement, ty, &[result, value, index]);
    }
    result
}
