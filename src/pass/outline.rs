//! Decides what is to be a shared function: a whole operation, or a part that its rule names.
//!
//! A module is lowered one function at a time, so uses are counted up to the end of the current
//! one, and those in earlier functions stay as they were written.

use super::sample::{Sample, cost};
use super::{Legalizer, Report, Scope, check_size, tuples};
use crate::builder::Calls;
use crate::collections::Dictionary;
use crate::ir::{Fault, Flags, Function, Node, Op, Role, Symbol, Type, Value};
use crate::options::Accuracy;
use crate::target::{Profile, Support};
use alloc::{format, vec::Vec};

/// A shorter sequence is not worth a call, however often it is used.
const LEAST_COST: usize = 32;

/// In instructions, over all the uses.
const LEAST_SAVING: usize = 400;

/// What a format does with shared functions.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    /// It cannot add any.
    None,
    /// The `outline` pass makes them where that pays. They take scalars, so all vectors share one.
    ByLane,
    /// They are made where that pays, and for each operation whose rule branches. No block of the
    /// input is then split.
    KeepingBlocks,
    /// Each operation has a function already, and each part gets one.
    EveryPart,
}

/// One operation, with its flags, on one processor.
struct Sequence {
    sample: Sample,
    /// `None` if it is to stay in line.
    rule: Option<&'static str>,
    cost: usize,
    branches: bool,
    /// The parts that it uses, once for each use.
    parts: Vec<usize>,
    uses: usize,
    name: Option<Symbol>,
}

#[derive(Default)]
pub struct Outliner {
    sequences: Vec<Sequence>,
    places: Dictionary<usize>,
    key: Vec<u8>,
    /// In the current function: each instruction, and the place of its sequence.
    found: Vec<(Value, usize)>,
    /// By part, how often the sequences that have functions use it.
    shared_uses: Vec<usize>,
}

fn pays(uses: usize, cost: usize) -> bool {
    uses.saturating_sub(1).saturating_mul(cost) >= LEAST_SAVING
}

impl Outliner {
    #[inline(never)]
    pub fn run(
        &mut self,
        function: &mut Function,
        sharing: Sharing,
        profile: &Profile,
        legalizer: &mut Legalizer,
        report: &mut Report,
    ) -> Result<(), Fault> {
        // AMD's graphics stages cannot call a plain function.
        let convention = function.header.convention.map(|it| function.symbols.name(it));
        let is_input = function.header.role == Role::Input;
        let nests = profile.legality.favored.contains(&Op::Call);
        let may_choose = profile.outlines
            && profile.accuracy != Accuracy::Upstream
            && convention.is_none_or(|it| it.ends_with("_kernel"))
            && (is_input || nests);
        let keeps_blocks = sharing == Sharing::KeepingBlocks;
        self.found.clear();
        for &value in function.order.iter().filter(|_| is_input && (may_choose || keeps_blocks)) {
            if (keeps_blocks || function[value].op.is_transcendental())
                && may_be_lowered(function, value, profile)
            {
                self.count(function, value, keeps_blocks, legalizer, report);
            }
        }
        legalizer.functions().calls = if may_choose { Calls::Chosen } else { Calls::None };
        if self.found.is_empty() {
            return Ok(());
        }
        let mut inline_uses = alloc::vec![0; legalizer.functions().parts.len()];
        self.shared_uses.resize(inline_uses.len(), 0);
        let mut found = core::mem::take(&mut self.found);
        found.retain(|&(value, place)| {
            let sequence = &mut self.sequences[place];
            let is_long = sequence.sample.op.is_transcendental() && sequence.cost >= LEAST_COST;
            let is_shared = keeps_blocks && sequence.branches
                || may_choose && is_long && pays(sequence.uses, sequence.cost);
            if is_shared && sequence.name.is_none() {
                sequence.name = Some(define(function, value, &sequence.sample, legalizer));
                sequence
                    .parts
                    .iter()
                    .for_each(|&part| self.shared_uses[part] += usize::from(nests));
            } else if !is_shared && sequence.sample.result == function[value].ty {
                sequence.parts.iter().for_each(|&part| inline_uses[part] += 1);
            }
            is_shared
        });
        for (place, part) in legalizer.functions().parts.iter_mut().enumerate() {
            part.is_chosen |= pays(inline_uses[place] + self.shared_uses[place], part.cost);
        }
        self.found = found;
        self.replace_by_calls(function, profile.legality.index_type(), report)
    }

    fn count(
        &mut self,
        function: &Function,
        value: Value,
        is_whole: bool,
        legalizer: &mut Legalizer,
        report: &mut Report,
    ) {
        // A constant picks a sequence of its own, or is folded.
        let is_apart = |&it: &Value| function[it].op == Op::Const || function[it].ty.width() == 0;
        if !is_whole && function.operands(value).iter().any(is_apart) {
            return;
        }
        write_key(&mut self.key, function, value, is_whole);
        let place = *self.places.entry(&self.key[..], || self.sequences.len());
        if place == self.sequences.len() {
            let sample = if is_whole { Sample::whole } else { Sample::of }(function, value);
            self.sequences.push(try_out(function, value, sample, legalizer, report));
        }
        self.sequences[place].uses += if is_whole { 1 } else { function[value].ty.lanes().max(1) };
        self.found.push((value, place));
    }

    fn replace_by_calls(
        &self,
        function: &mut Function,
        index_type: Type,
        report: &mut Report,
    ) -> Result<(), Fault> {
        if self.found.is_empty() {
            return Ok(());
        }
        let (mut order, mut found) = (Vec::new(), self.found.iter().peekable());
        for position in 0..function.order.len() {
            let value = function.order[position];
            let sequence = found.next_if(|it| it.0 == value).map(|it| &self.sequences[it.1]);
            let Some(&Sequence { ref sample, rule: Some(rule), name: Some(name), .. }) = sequence
            else {
                order.push(value);
                continue;
            };
            report.record(function, value, rule);
            let result = call(function, value, sample, name, index_type, &mut order);
            function.replace(value, result);
            check_size(function.value_count(), value)?;
        }
        function.commit(&mut order);
        if self.found.iter().any(|it| function[it.0].ty.is_tuple()) {
            tuples::forward_inserts(function, Op::InsertWord, &mut order);
        }
        Ok(())
    }
}

/// The same bytes for instructions that have the same sample and processor.
pub fn write_key(key: &mut Vec<u8>, function: &Function, value: Value, is_whole: bool) {
    let Node { op, imm, flags, .. } = function[value];
    let flags = flags & (Flags::FAST | Flags::EXACT);
    let head = (op as u64) << 24 | u64::from(imm) << 16 | u64::from(flags.bits());
    key.clear();
    key.extend(function.header.processor());
    key.extend(head.to_le_bytes());
    for &it in function.operands(value).iter().chain([&value]) {
        let (ty, bits) = (function[it].ty, function.bits(it));
        let ty = if is_whole { ty } else { ty.element() };
        key.extend((ty.code() << 1 | u64::from(bits.is_some())).to_le_bytes());
        key.extend(bits.iter().flat_map(|bits| bits.to_le_bytes()));
    }
}

/// Lowers the operation by itself, with its parts in line.
fn try_out(
    within: &Function,
    value: Value,
    sample: Sample,
    legalizer: &mut Legalizer,
    report: &mut Report,
) -> Sequence {
    let (mut trial, mut outcome) = (Function::default(), Report::default());
    sample.build(&mut trial);
    (trial.header.cpu, trial.header.features) = (within.header.cpu, within.header.features);
    trial.symbols.spell_type = within.symbols.spell_type;
    legalizer.functions().calls = Calls::NoneButNoted;
    // An error is reported with its place when the instruction itself is lowered.
    let works = legalizer.run(&mut trial, Scope::Everything, &mut outcome).is_ok();
    // The legalizer gives each warning only once.
    report.warnings.extend(outcome.warnings.into_iter().map(|it| it.at(value)));
    let rule = outcome.rewrites.first().map(|it| it.rule).filter(|_| works);
    Sequence {
        sample,
        rule,
        cost: rule.map_or(0, |_| cost(&trial)),
        branches: rule.is_some() && trial.order.iter().any(|&it| trial[it].op == Op::Br),
        parts: core::mem::take(&mut legalizer.functions().noted),
        uses: 0,
        name: None,
    }
}

/// Makes a function such as `lowerkit.sin.f32`.
fn define(
    caller: &mut Function,
    site: Value,
    sample: &Sample,
    legalizer: &mut Legalizer,
) -> Symbol {
    let mut body = Function::default();
    let result = sample.begin(&mut body);
    body.append(Node::new(Op::Ret, Type::VOID), &[result]);
    body.header.role = Role::Operation;
    let ty = sample.result.field(0).unwrap_or(sample.result);
    let stem = format!("{}{}", sample.op.name(ty), caller.symbols.mangle(ty));
    legalizer.functions().add(caller, site, &stem, body)
}

/// Calls `name` on the operands that are not constants: lane by lane, if it takes scalars.
fn call(
    function: &mut Function,
    instruction: Value,
    sample: &Sample,
    name: Symbol,
    index_type: Type,
    order: &mut Vec<Value>,
) -> Value {
    let (ty, operands) = (function[instruction].ty, function.operands(instruction).to_vec());
    let mut emit = |function: &mut Function, op, imm, ty, operands: &[Value]| {
        *order.push_mut(function.derive(instruction, Node::new(op, ty).with_imm(imm), operands))
    };
    // The two fields of a pair have one type, and each is gathered by itself.
    let (vector, count) = ty.field(0).map_or((ty, 1), |field| (field, 2));
    let (callee, mut results) = (function.address_of(name), [function.poison(vector); 2]);
    for lane in 0..ty.lanes().max(1) {
        let index = function.constant(index_type, lane as u64);
        let mut arguments = Vec::from([callee]);
        for (&operand, &(taken, constant)) in operands.iter().zip(&sample.operands) {
            arguments.extend(match constant {
                Some(_) => None,
                None if function[operand].ty == taken => Some(operand),
                None => Some(emit(function, Op::ExtractElement, 0, taken, &[operand, index])),
            });
        }
        let value = emit(function, Op::Call, 0, sample.result, &arguments);
        if sample.result == ty {
            return value;
        }
        for (field, result) in (0..count).zip(&mut results) {
            let element = match count {
                1 => value,
                _ => emit(function, Op::Word, field, vector.element(), &[value]),
            };
            *result = emit(function, Op::InsertElement, 0, vector, &[*result, element, index]);
        }
    }
    if count == 1 {
        return results[0];
    }
    let empty = function.poison(ty);
    let first = emit(function, Op::InsertWord, 0, ty, &[empty, results[0]]);
    emit(function, Op::InsertWord, 1, ty, &[first, results[1]])
}

/// A sample has none of the flags that keep an instruction as it is.
fn may_be_lowered(function: &Function, value: Value, profile: &Profile) -> bool {
    match profile.legality.support(function[value].op, function.operating_type(value)) {
        Support::Native => false,
        Support::Unreliable | Support::FiniteOnly => {
            !function[value].flags.contains(Flags::PRIMITIVE)
        }
        _ => true,
    }
}
