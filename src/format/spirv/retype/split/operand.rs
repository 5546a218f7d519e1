//! Values in the types that helpers take, and calls to those helpers lane by lane.

use super::super::address::PAIR;
use super::super::fields::Origin;
use super::super::grammar::{decoration, op};
use super::super::graph::Number;
use super::super::helpers::Step;
use super::super::{Emulator, Outcome};
use crate::ir::{Flags, Op, Predicate, Type};
use crate::pass::sample::Sample;
use crate::rules::soft::is_cheaper_with;
use alloc::vec::Vec;

/// A scalar or a vector, whose integers are unsigned and whose numbers have 32 or 64 bits.
#[derive(Clone, Copy)]
pub struct Operand {
    pub id: u32,
    pub ty: Type,
    /// Of a constant, by lane.
    bits: Option<[u64; 4]>,
}

impl Operand {
    pub fn new(id: u32, ty: Type) -> Operand {
        Operand { id, ty, bits: None }
    }

    pub fn lane_count(self) -> usize {
        self.ty.lanes().max(1)
    }
}

fn shaped(element: Type, lanes: usize) -> Type {
    element.with_lanes(if lanes > 1 { lanes } else { 0 })
}

/// A narrow number goes as one of 32 bits, since the module may be allowed only to convert it.
pub fn type_for(number: Number) -> Outcome<Type> {
    let element = match (number.width, number.is_float) {
        (0, _) => return Err("a value is not a scalar or a vector of up to four lanes"),
        (1, _) => Type::I1,
        (64, true) => Type::F64,
        (64, false) => Type::I64,
        (_, true) => Type::F32,
        (_, false) => Type::I32,
    };
    Ok(shaped(element, number.lanes as usize))
}

impl Emulator<'_> {
    #[inline(never)]
    pub(in super::super) fn number_for(&self, ty: Type) -> Number {
        let (width, lanes, is_float) = (ty.width(), ty.lanes().max(1) as u32, ty.is_float());
        let is_split = width == 64 && self.graph.lacking.contains(ty.kind());
        Number { width, lanes, is_float, is_split, ..Number::WORD }
    }

    #[inline(never)]
    pub(super) fn make(&mut self, opcode: u16, ty: Type, operands: &[u32]) -> Operand {
        Operand::new(self.typed(opcode, self.number_for(ty), operands), ty)
    }

    pub(super) fn operand(&mut self, id: u32) -> Outcome<Operand> {
        self.operand_read_as(id, false)
    }

    #[inline(never)]
    pub(super) fn operands(&mut self, ids: &[u32]) -> Outcome<Vec<Operand>> {
        let mut operands = Vec::new();
        for &id in ids {
            operands.push(self.operand(id)?);
        }
        Ok(operands)
    }

    /// `is_signed` says how a narrow integer is extended.
    #[inline(never)]
    pub(super) fn operand_read_as(&mut self, id: u32, is_signed: bool) -> Outcome<Operand> {
        let number = self.graph.number_of(id);
        let ty = type_for(number)?;
        let cast = match number.width {
            8 | 16 if number.is_float => op::F_CONVERT,
            8 | 16 if is_signed => op::S_CONVERT,
            8 | 16 => op::U_CONVERT,
            _ if number.is_signed && !number.is_split => op::BITCAST,
            _ => return Ok(Operand { id, ty, bits: self.known_lanes(id) }),
        };
        let bits = self.known_lanes(id).filter(|_| cast == op::BITCAST);
        Ok(Operand { bits, ..self.make(cast, ty, &[id]) })
    }

    fn known_lanes(&self, id: u32) -> Option<[u64; 4]> {
        let scalar = |id| {
            let it = self.graph.definition(id);
            matches!(it.opcode(), op::CONSTANT | op::CONSTANT_NULL)
                .then(|| u64::from(it.word(3)) | u64::from(it.word(4)) << 32)
        };
        let (it, mut bits) = (self.graph.definition(id), [0; 4]);
        // glslang builds the divisor of `v / 2.0` at run time.
        if !matches!(it.opcode(), op::CONSTANT_COMPOSITE | op::COMPOSITE_CONSTRUCT) {
            return scalar(id).map(|it| [it; 4]);
        }
        for (lane, bits) in
            bits.iter_mut().enumerate().take(self.graph.number_of(id).lanes as usize)
        {
            *bits = scalar(it.word(3 + lane))?;
        }
        Some(bits)
    }

    /// The value, with the type that its instruction declares.
    #[inline(never)]
    pub(super) fn declared_as(&mut self, mut value: Operand, to: Number) -> Outcome<u32> {
        // A count of bits may have another width than what is counted.
        match type_for(to)?.element() {
            Type::I32 => value = self.low_words(value),
            Type::I64 if value.ty.element() == Type::I32 => {
                value = self.each_to(Op::SExt, 0, Type::I64, &[value]);
            }
            _ => {}
        }
        let cast = match to.width {
            8 | 16 if to.is_float => op::F_CONVERT,
            8 | 16 => op::S_CONVERT,
            _ if to.is_signed && !to.is_split => op::BITCAST,
            _ => return Ok(value.id),
        };
        Ok(self.typed(cast, to, &[value.id]))
    }

    /// A scalar.
    #[inline(never)]
    pub(super) fn literal(&mut self, ty: Type, bits: u64) -> Operand {
        let (number, [low, high]) = (self.number_for(ty), [bits as u32, (bits >> 32) as u32]);
        let id = match number.width {
            64 if number.is_split => {
                let operands = [self.ty(number), self.word(low), self.word(high)];
                self.declare(op::CONSTANT_COMPOSITE, &operands)
            }
            64 => {
                let ty = self.ty(number);
                self.declare(op::CONSTANT, &[ty, low, high])
            }
            _ => self.constant(number, low),
        };
        Operand { id, ty, bits: Some([bits & ty.mask(); 4]) }
    }

    /// A scalar is each of its own lanes.
    #[inline(never)]
    pub(super) fn lane_of(&mut self, value: Operand, lane: usize) -> Operand {
        let element = value.ty.element();
        match value.bits {
            _ if !value.ty.is_vector() => value,
            Some(bits) => self.literal(element, bits[lane]),
            None => self.part_of(value.id, lane, element),
        }
    }

    #[inline(never)]
    pub(super) fn part_of(&mut self, whole: u32, index: usize, ty: Type) -> Operand {
        match self.origin(whole) {
            Some(Origin::Parts(parts)) if index < parts.len() => Operand::new(parts[index], ty),
            _ => self.make(op::COMPOSITE_EXTRACT, ty, &[whole, index as u32]),
        }
    }

    #[inline(never)]
    pub(super) fn lanes_of(&mut self, value: Operand) -> Vec<Operand> {
        (0..value.lane_count()).map(|lane| self.lane_of(value, lane)).collect()
    }

    /// The vector of these one to four lanes.
    #[inline(never)]
    pub(super) fn gather(&mut self, lanes: &[Operand]) -> Operand {
        if let [scalar] = *lanes {
            return scalar;
        }
        let ids: Vec<u32> = lanes.iter().map(|it| it.id).collect();
        let mut vector = self.make(op::COMPOSITE_CONSTRUCT, shaped(lanes[0].ty, ids.len()), &ids);
        if lanes.iter().all(|it| it.bits.is_some()) {
            let bits = |at: usize| lanes.get(at).and_then(|it| it.bits).map_or(0, |it| it[0]);
            vector.bits = Some(core::array::from_fn(bits));
        }
        // Only a carrier is sure to keep this type when an instruction takes it as its result.
        if self.number_for(vector.ty).is_split {
            self.note_origin(vector.id, Origin::Parts(ids));
        }
        vector
    }

    #[inline(never)]
    pub(super) fn by_lane(
        &mut self,
        count: usize,
        lane: &mut dyn FnMut(&mut Self, usize) -> Operand,
    ) -> Operand {
        let lanes: Vec<Operand> = (0..count).map(|index| lane(self, index)).collect();
        self.gather(&lanes)
    }

    /// Of an integer with 64 bits. Any other value stays as it is.
    #[inline(never)]
    pub(super) fn low_words(&mut self, value: Operand) -> Operand {
        if value.ty.element() != Type::I64 {
            return value;
        }
        self.by_lane(
            value.lane_count(),
            &mut |emulator, lane| match emulator.lane_of(value, lane) {
                Operand { bits: Some(bits), .. } => emulator.literal(Type::I32, bits[0]),
                it if emulator.number_for(it.ty).is_split => emulator.part_of(it.id, 0, Type::I32),
                it => emulator.make(op::U_CONVERT, Type::I32, &[it.id]),
            },
        )
    }

    /// An index or a count, as an instruction that is left to the driver can take it.
    #[inline(never)]
    pub(in super::super) fn index(&mut self, id: u32) -> u32 {
        let is_split = self.graph.number_of(id).is_split;
        let Some(Ok(long)) = is_split.then(|| self.operand(id)) else { return id };
        let short = self.low_words(long);
        if self.graph.is_decorated(id, decoration::NON_UNIFORM) && short.bits.is_none() {
            self.decorate(&[short.id, decoration::NON_UNIFORM]);
        }
        short.id
    }

    /// A shift's count, in the carrier of the shifted integer.
    pub(super) fn zero_extended(&mut self, value: Operand) -> Operand {
        if value.ty.element() == Type::I64 {
            return value;
        }
        self.by_lane(
            value.lane_count(),
            &mut |emulator, lane| match emulator.lane_of(value, lane) {
                Operand { bits: Some(bits), .. } => emulator.literal(Type::I64, bits[0]),
                it => {
                    let words = [it.id, emulator.word(0)];
                    Operand::new(emulator.typed(op::COMPOSITE_CONSTRUCT, PAIR, &words), Type::I64)
                }
            },
        )
    }

    /// One call, on whole operands. `then` is done to the operation's result.
    #[inline(never)]
    fn apply(&mut self, step: Step, then: Option<Step>, operands: &[Operand]) -> Operand {
        let ((op, imm, result), mut operands) = (step, operands.to_vec());
        let helps = |it: &Operand| it.bits.map(|it| it[0]).filter(|&it| is_cheaper_with(op, it));
        if matches!(op, Op::Mul | Op::FMul) && helps(&operands[0]).is_some() {
            operands.reverse();
        }
        let (mut shown, mut arguments) = (Vec::new(), Vec::new());
        for (index, operand) in operands.iter().enumerate() {
            let constant = helps(operand).filter(|_| index == 1);
            shown.push((operand.ty, constant));
            arguments.extend(constant.is_none().then_some(operand.id));
        }
        if op == Op::Abs {
            // The most negative number is its own absolute value.
            shown.push((Type::I1, Some(0)));
        }
        let flags = Flags::empty();
        let sample =
            Sample { op, imm, flags, result, operands: shown, inner: None, is_median: false };
        Operand::new(self.call_helper(sample, then, &arguments), then.unwrap_or(step).2)
    }

    /// For an operation that combines lanes.
    pub(super) fn whole(&mut self, op: Op, to: Type, operands: &[Operand]) -> Operand {
        self.apply((op, 0, to), None, operands)
    }

    /// A call for each lane. The steps have the types of one lane.
    #[inline(never)]
    fn apply_to_lanes(&mut self, step: Step, then: Option<Step>, operands: &[Operand]) -> Operand {
        let count = operands.iter().map(|it| it.lane_count()).max().unwrap_or(1);
        self.by_lane(count, &mut |emulator, lane| {
            let lanes: Vec<Operand> =
                operands.iter().map(|&it| emulator.lane_of(it, lane)).collect();
            emulator.apply(step, then, &lanes)
        })
    }

    pub(super) fn each(&mut self, op: Op, operands: &[Operand]) -> Operand {
        self.each_to(op, 0, operands[0].ty.element(), operands)
    }

    #[inline(never)]
    pub(super) fn each_to(&mut self, op: Op, imm: u8, to: Type, operands: &[Operand]) -> Operand {
        self.apply_to_lanes((op, imm, to), None, operands)
    }

    pub(super) fn each_then(
        &mut self,
        op: Op,
        to: Type,
        then: Step,
        operands: &[Operand],
    ) -> Operand {
        self.apply_to_lanes((op, 0, to), Some(then), operands)
    }

    /// For an operation with two results.
    #[inline(never)]
    pub(super) fn each_pair(
        &mut self,
        op: Op,
        to: [Type; 2],
        operands: &[Operand],
    ) -> [Operand; 2] {
        let pair = to[0].pair(to[1]).unwrap_or(Type::UNKNOWN);
        [0, 1].map(|at| self.each_then(op, pair, (Op::Word, at, to[usize::from(at)]), operands))
    }

    pub(super) fn compare(&mut self, predicate: u8, a: Operand, b: Operand) -> Operand {
        let op = if usize::from(predicate) < Predicate::FLOATS { Op::FCmp } else { Op::ICmp };
        self.each_to(op, predicate, Type::I1, &[a, b])
    }

    /// Any operation whose signature settles its result, on operands that the input chose.
    #[inline(never)]
    pub(super) fn checked(&mut self, op: Op, operands: &[Operand]) -> Outcome<Operand> {
        let count = operands.len() + usize::from(op == Op::Abs);
        let signature = op.signature().filter(|it| it.operands.len() == count);
        let result = signature.and_then(|it| it.result.resolve(operands.first()?.ty));
        let result = result.ok_or("it has the wrong number of operands")?;
        Ok(match op.is_lanewise() {
            true => self.each_to(op, 0, result.element(), operands),
            false => self.whole(op, result, operands),
        })
    }
}
