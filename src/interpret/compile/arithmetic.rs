//! Compiles the instructions that compute: lane by lane, across lanes, and calls.

use super::{Compiled, Compiler, Register, Scalar, Step};
use crate::interpret::target_calls::{self, Argument};
use crate::ir::{Flags, Node, Op, Predicate, Slot, Type, Value};
use alloc::{vec, vec::Vec};

/// An operand's type and registers.
type Operand = (Type, Vec<Register>);

fn row_of(matrix: &[Register], row: usize, rows: usize) -> Vec<Register> {
    matrix[row..].iter().step_by(rows).copied().collect()
}

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, value: Value) -> Compiled<Vec<Register>> {
        let (f, mut node) = (self.function, self.function[value]);
        let mut operands = Vec::new();
        if node.op == Op::Carried && node.imm >= 2 && self.as_pair(node.ty).is_tuple() {
            node = Node::new(Op::InsertWord, node.ty).with_imm(node.imm - 2);
        }
        match node.op {
            Op::Alloca | Op::Load | Op::Store | Op::Gep | Op::LanePointer => {
                return self.memory(value);
            }
            Op::Call => match target_calls::read(f, value) {
                Some((op, arguments)) => {
                    node.op = op;
                    for argument in arguments {
                        operands.push(self.argument(argument, node.ty)?);
                    }
                }
                None => return self.call(value),
            },
            Op::Intrinsic | Op::Atomic | Op::Carried => return Err(self.cannot_run(value)),
            _ => {
                for &operand in f.operands(value) {
                    operands.push((f[operand].ty, self.of(operand)?));
                }
                if let (Op::Shuffle, &[_, _, mask]) = (node.op, f.operands(value)) {
                    return self.shuffle(value, mask, &operands);
                }
            }
        }
        let results = self.operation(node, &operands)?.ok_or_else(|| self.cannot_run(value))?;
        if self.obeys_flags {
            self.forbid_poison(node, &operands, &results);
            operands.push((node.ty, results.clone()));
            self.forbid(node, &operands);
        }
        Ok(results)
    }

    fn argument(&mut self, argument: Argument, ty: Type) -> Compiled<Operand> {
        match argument {
            Argument::Constant(bits) => Ok((ty, vec![self.constant(ty, bits)])),
            Argument::Value(value, modifiers) => {
                let (ty, mut registers) = (self.function[value].ty, self.of(value)?);
                for &op in modifiers {
                    registers[0] = self.emit(op, ty, &registers);
                }
                Ok((ty, registers))
            }
        }
    }

    fn forbid(&mut self, node: Node, values: &[Operand]) {
        // A NaN's sign and payload are not specified, and these can see them.
        let nan = node.flags.contains(Flags::NNAN) || matches!(node.op, Op::Bitcast | Op::CopySign);
        let infinity = node.flags.contains(Flags::NINF);
        let seen = if node.op == Op::Bitcast { &values[..1] } else { values };
        for (ty, registers) in seen.iter().filter(|it| it.0.is_float() && (nan || infinity)) {
            for &register in registers {
                self.program.steps.push(Step::Forbid { register, ty: ty.element(), nan, infinity });
            }
        }
    }

    /// Where these give poison, a lowering may give anything.
    fn forbid_poison(&mut self, node: Node, operands: &[Operand], results: &[Register]) {
        let (ty, integer) = (operands[0].0.element(), node.ty.element());
        for (lane, (&operand, &result)) in operands[0].1.iter().zip(results).enumerate() {
            let (op, predicate, sides) = match node.op {
                Op::Ctlz | Op::Cttz if self.known(operands[1].1[0]) == Some(1) => {
                    (Op::ICmp, Predicate::Eq, [operand, self.constant(ty, 0)])
                }
                // Wider shifts keep their results, and most random counts would rule them out.
                Op::Shl | Op::LShr | Op::AShr if ty == Type::I8 => {
                    (Op::ICmp, Predicate::AboveEq, [operands[1].1[lane], self.constant(ty, 8)])
                }
                Op::FPToSI | Op::FPToUI => {
                    let op = if node.op == Op::FPToSI { Op::SIToFP } else { Op::UIToFP };
                    let back =
                        self.compute(Scalar { op, imm: 0, ty: integer, result: ty }, &[result]);
                    (Op::FCmp, Predicate::Une, [back, self.emit(Op::FTrunc, ty, &[operand])])
                }
                _ => return,
            };
            let is_poison =
                self.compute(Scalar { op, imm: predicate as u8, ty, result: Type::I1 }, &sides);
            // True becomes all ones, which is a NaN.
            let widen = Scalar { op: Op::SExt, imm: 0, ty: Type::I1, result: Type::I32 };
            let register = self.compute(widen, &[is_poison]);
            let step = Step::Forbid { register, ty: Type::F32, nan: true, infinity: false };
            self.program.steps.push(step);
        }
    }

    fn shuffle(
        &mut self,
        value: Value,
        mask: Value,
        operands: &[Operand],
    ) -> Compiled<Vec<Register>> {
        let (f, lanes) = (self.function, [&operands[0].1[..], &operands[1].1].concat());
        let zero = self.constant(Type::I64, 0);
        let pick = |(lane, &index): (usize, &Register)| match f
            [f.operands(mask).get(lane).copied().unwrap_or(mask)]
        .op
        {
            Op::Poison | Op::Undef => Some(zero),
            _ => lanes.get(self.known(index)? as usize).copied(),
        };
        let picked: Option<_> = operands[2].1.iter().enumerate().map(pick).collect();
        picked.ok_or_else(|| self.cannot_run(value))
    }

    fn call(&mut self, call: Value) -> Compiled<Vec<Register>> {
        let f = self.function;
        let name = match f.callee(call) {
            Some(name) if name.starts_with("llvm.") && f[call].ty == Type::VOID => {
                let is_hint =
                    ["llvm.lifetime.", "llvm.assume"].iter().any(|it| name.starts_with(it));
                return if is_hint { Ok(Vec::new()) } else { Err(self.cannot_run(call)) };
            }
            Some(name) if !name.starts_with("llvm.") && !name.starts_with("dx.op.") => name,
            _ => return Err(self.cannot_run(call)),
        };
        let mut arguments = Vec::new();
        for &argument in &f.operands(call)[1..] {
            arguments.extend(self.of(argument)?);
        }
        let (callee, results) =
            (self.names.intern(name.trim_matches('"')), self.fresh_for(self.as_pair(f[call].ty))?);
        self.program.steps.push(Step::Call { callee, arguments, results: results.clone() });
        Ok(results)
    }

    /// `None` if the operation has no meaning here.
    fn operation(&mut self, node: Node, operands: &[Operand]) -> Compiled<Option<Vec<Register>>> {
        let Some((first_type, first)) = operands.first() else { return Ok(None) };
        let last = &operands[operands.len() - 1].1;
        if matches!(node.op, Op::Word | Op::Member) {
            let half = first.chunks(first.len().div_ceil(2)).nth(node.imm.into());
            return Ok(half.filter(|it| it.len() == node.ty.lanes().max(1)).map(<[_]>::to_vec));
        }
        if node.op == Op::InsertWord {
            if first.len() != 2 * last.len() {
                return Ok(None);
            }
            let fields = if node.imm == 0 {
                [last, &first[last.len()..]]
            } else {
                [&first[..last.len()], last]
            };
            return Ok(Some(fields.concat()));
        }
        let t = self.lane_type(*first_type)?;
        if let Some(step) = node.op.reduces_by() {
            let lanes = operands.iter().flat_map(|it| &it.1).copied();
            return Ok(lanes
                .reduce(|all, lane| self.emit(step, t, &[all, lane]))
                .map(|it| vec![it]));
        }
        let from = |op: Op, result: Type| Scalar { op, imm: 0, ty: t, result };
        Ok(Some(match node.op {
            Op::SplitDouble => {
                let words = self.regroup(first, Type::I64, Type::I32);
                words.iter().step_by(2).chain(words.iter().skip(1).step_by(2)).copied().collect()
            }
            Op::Bitcast => self.regroup(first, t, self.lane_type(node.ty)?),
            Op::ExtractElement => {
                let is_poison = self.known(last[0]).is_some_and(|it| it >= first.len() as u64);
                let start = if is_poison { self.constant(t, 0) } else { first[0] };
                let choose = |rest, lane| self.choose(last[0], lane, first[lane], rest);
                vec![(1..first.len()).fold(start, choose)]
            }
            Op::InsertElement => {
                let choose = |lane| self.choose(last[0], lane, operands[1].1[0], first[lane]);
                (0..first.len()).map(choose).collect()
            }
            Op::PackHalf | Op::EncodeHalves => {
                let op = if node.op == Op::PackHalf { Op::ToHalf } else { Op::EncodeHalf };
                let narrow = |&lane: &Register| self.compute(from(op, Type::F16), &[lane]);
                let halves: Vec<Register> = first.iter().map(narrow).collect();
                self.regroup(&halves, Type::F16, Type::I32)
            }
            Op::UnpackHalf | Op::DecodeHalves => {
                let halves = self.regroup(first, t, Type::F16);
                halves.iter().map(|&half| self.emit(Op::FromHalf, Type::F32, &[half])).collect()
            }
            Op::ExtractField | Op::InsertField => {
                let lane = |lane: usize| {
                    let registers: Vec<Register> = operands.iter().map(|it| it.1[lane]).collect();
                    self.field(t, &registers)
                };
                (0..first.len()).map(lane).collect()
            }
            Op::WordToHalf => first
                .iter()
                .map(|&word| self.compute(from(Op::Trunc, Type::I16), &[word]))
                .collect(),
            Op::AddrSpaceCast | Op::HalfToWord => first.clone(),
            Op::Any | Op::All => {
                let (zero, combine) =
                    (self.constant(t, 0), if node.op == Op::Any { Op::Or } else { Op::And });
                let (op, unequal) = if t.is_float() {
                    (Op::FCmp, Predicate::Une)
                } else {
                    (Op::ICmp, Predicate::Ne)
                };
                let mut all = self.constant(Type::I1, u64::from(node.op == Op::All));
                for &lane in first {
                    let test = self.compute(
                        Scalar { imm: unequal as u8, ..from(op, Type::I1) },
                        &[lane, zero],
                    );
                    all = self.emit(combine, Type::I1, &[all, test]);
                }
                vec![all]
            }
            Op::FDot | Op::SDot | Op::UDot | Op::Dot2 | Op::Dot3 | Op::Dot4 => {
                let lanes: Vec<Register> = operands.iter().flat_map(|it| &it.1).copied().collect();
                let (u, v) = lanes.split_at(lanes.len() / 2);
                vec![self.dot(t, u, v)]
            }
            Op::Length => vec![self.length(t, first)],
            Op::Norm | Op::Direction => self.measure(node.op, t, first),
            Op::Distance
            | Op::FaceForward
            | Op::Reflect
            | Op::Refract
            | Op::Determinant2
            | Op::Determinant3
            | Op::Determinant4 => {
                self.geometry(node.op, &Vec::from_iter(operands.iter().map(|it| &it.1[..])))
            }
            Op::InsertBits => {
                let (offset, count, ones) = (operands[2].1[0], last[0], self.constant(t, !0));
                let lane = |(&word, &new): (&Register, &Register)| {
                    let [old, mask] =
                        [word, ones].map(|it| self.emit(Op::UExtractBits, t, &[it, offset, count]));
                    let new = self.emit(Op::And, t, &[new, mask]);
                    let changes = self.emit(Op::Xor, t, &[old, new]);
                    let changes = self.emit(Op::Shl, t, &[changes, offset]);
                    self.emit(Op::Xor, t, &[word, changes])
                };
                first.iter().zip(&operands[1].1).map(lane).collect()
            }
            Op::MatrixTranspose => {
                let rows = first.len() / self.known(last[0]).unwrap_or(1) as usize;
                (0..rows).flat_map(|row| row_of(first, row, rows)).collect()
            }
            Op::MatrixMultiply => {
                let inner = self.known(operands[3].1[0]).unwrap_or(1) as usize;
                let mut cells = Vec::new();
                for column in operands[1].1.chunks(inner) {
                    for row in 0..first.len() / inner {
                        cells.push(self.dot(t, &row_of(first, row, first.len() / inner), column));
                    }
                }
                cells
            }
            Op::Normalize if !first_type.is_vector() => {
                let size = self.emit(Op::FAbs, t, first);
                vec![self.emit(Op::FDiv, t, &[first[0], size])]
            }
            Op::Normalize => {
                let squared = self.dot(t, first, first);
                let scale = self.emit(Op::Rsqrt, t, &[squared]);
                first.iter().map(|&lane| self.emit(Op::FMul, t, &[lane, scale])).collect()
            }
            Op::Cross => Vec::from([(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
                let products =
                    [(i, j), (j, i)].map(|(i, j)| self.emit(Op::FMul, t, &[first[i], last[j]]));
                self.emit(Op::FSub, t, &products)
            })),
            op => match op.signature().map(|signature| signature.result) {
                // One field after the other, each with its index as `imm`.
                Some(slot @ (Slot::With(_) | Slot::Twice)) => {
                    let second = if let Slot::With(second) = slot { second } else { t };
                    let fields = [(t, 0), (second, 1)]
                        .map(|(ty, imm)| node.with_type(first_type.of(ty)).with_imm(imm));
                    let [first, second] = fields.map(|field| self.lanewise(field, operands));
                    return Ok(first?.zip(second?).map(|(first, second)| [first, second].concat()));
                }
                _ => return self.lanewise(node, operands),
            },
        }))
    }

    fn lanewise(&mut self, node: Node, operands: &[Operand]) -> Compiled<Option<Vec<Register>>> {
        let Some(signature) = node.op.signature().filter(|_| operands.len() <= 3) else {
            return Ok(None);
        };
        let result = self.lane_type(node.ty)?;
        let ty = if signature.result == Slot::T { result } else { self.lane_type(operands[0].0)? };
        let imm =
            if node.op == Op::FDiv { node.flags.contains(Flags::AFN).into() } else { node.imm };
        let scalar = Scalar { op: node.op, imm, ty, result };
        if result == Type::VOID || !signature.kinds.contains(ty.kind()) || !scalar.has_meaning() {
            return Ok(None);
        }
        let mut results = Vec::new();
        for lane in 0..node.ty.lanes().max(1) {
            let mut registers: Vec<Register> =
                operands.iter().map(|it| it.1[lane % it.1.len()]).collect();
            if signature.operands.last() == Some(&Slot::Count) {
                let widen = Scalar {
                    op: Op::SExt,
                    imm: 0,
                    ty: self.lane_type(operands[1].0)?,
                    result: Type::I64,
                };
                registers[1] = self.compute(widen, &registers[1..]);
            }
            results.push(self.compute(scalar, &registers));
        }
        Ok(Some(results))
    }

    fn known(&self, register: Register) -> Option<u64> {
        let constants = &self.program.constants;
        Some(constants[constants.binary_search_by_key(&register, |it| it.0).ok()?].2)
    }

    /// `index == lane ? chosen : rest`
    fn choose(
        &mut self,
        index: Register,
        lane: usize,
        chosen: Register,
        rest: Register,
    ) -> Register {
        if let Some(index) = self.known(index) {
            return if index == lane as u64 { chosen } else { rest };
        }
        let equal =
            Scalar { op: Op::ICmp, imm: Predicate::Eq as u8, ty: Type::I64, result: Type::I1 };
        let lane = self.constant(Type::I64, lane as u64);
        let is_lane = self.compute(equal, &[index, lane]);
        self.emit(Op::Select, Type::I64, &[is_lane, chosen, rest])
    }

    /// Reads a field of a word, or with a fourth operand writes one.
    fn field(&mut self, t: Type, operands: &[Register]) -> Register {
        let (word, offset, width) =
            (operands[0], operands[operands.len() - 2], operands[operands.len() - 1]);
        let all = self.constant(t, t.mask());
        let above = self.emit(Op::Shl, t, &[all, width]);
        let mask = self.emit(Op::Xor, t, &[above, all]);
        let shifted = self.emit(Op::LShr, t, &[word, offset]);
        let &[_, new, _, _] = operands else { return self.emit(Op::And, t, &[shifted, mask]) };
        let changes = self.emit(Op::Xor, t, &[shifted, new]);
        let changes = self.emit(Op::And, t, &[changes, mask]);
        let changes = self.emit(Op::Shl, t, &[changes, offset]);
        self.emit(Op::Xor, t, &[word, changes])
    }

    pub(super) fn dot(&mut self, t: Type, u: &[Register], v: &[Register]) -> Register {
        let (multiply, add) =
            if t.is_float() { (Op::FMul, Op::FMulAdd) } else { (Op::Mul, Op::IMad) };
        let first = self.emit(multiply, t, &[u[0], v[0]]);
        u.iter().zip(v).skip(1).fold(first, |sum, (&u, &v)| self.emit(add, t, &[u, v, sum]))
    }

    /// The same bits, in lanes of another width. Lane 0 is the least significant.
    fn regroup(&mut self, lanes: &[Register], from: Type, to: Type) -> Vec<Register> {
        let [from, to] = [from, to].map(|ty| ty.width().max(1) as usize);
        if from == to {
            return lanes.to_vec();
        }
        let mut results = Vec::new();
        for start in (0..lanes.len() * from).step_by(to) {
            let mut bits = self.constant(Type::I64, 0);
            for (&lane, offset) in lanes[start / from..].iter().zip((0..to).step_by(from)) {
                let (op, count) =
                    if from > to { (Op::LShr, start % from) } else { (Op::Shl, offset) };
                let count = self.constant(Type::I64, count as u64);
                let moved = self.emit(op, Type::I64, &[lane, count]);
                bits = self.emit(Op::Or, Type::I64, &[bits, moved]);
            }
            let mask = self.constant(Type::I64, u64::MAX >> (64 - to));
            results.push(self.emit(Op::And, Type::I64, &[bits, mask]));
        }
        results
    }
}
