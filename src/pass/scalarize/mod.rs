//! Turns each vector operation into one scalar operation for each lane.

mod lanes;

use super::{OPERANDS_PER_VALUE, Report, check_size, tuples};
use crate::ir::Fault;
use crate::ir::{Flags, Foreign, Function, Node, Op, Predicate, Type, Value};
use crate::options::Accuracy;
use crate::target::{Legality, Profile, dxil::wave};
use alloc::{format, vec::Vec};
use lanes::{Lanes, Role};

/// DXIL's address space for `groupshared`.
const GROUP_SHARED: u32 = 3;

#[derive(Default)]
pub struct Scalarizer {
    lanes: Lanes,
    /// The operands of the instruction being split, and whether each has its lanes.
    sources: Vec<(Value, bool)>,
    operands: Vec<Value>,
    results: Vec<Value>,
}

impl Scalarizer {
    #[inline(never)]
    pub fn run(
        &mut self,
        f: &mut Function,
        profile: &Profile,
        splits_memory: bool,
        report: &mut Report,
    ) -> Result<(), Fault> {
        let is_vector = |&value: &Value| f[value].ty.is_vector();
        let takes_vector = |&value: &Value| f.operands(value).first().is_some_and(is_vector);
        if !f.order.iter().any(|value| is_vector(value) || takes_vector(value)) {
            return Ok(());
        }
        // Only phis may share a block with a `catchswitch`, so no lane could be moved there.
        let is_catch_switch = |value: Value| (f[value].op, f[value].imm) == (Op::Jump, 1);
        if f.order.windows(2).any(|it| is_catch_switch(it[1]) && f[it[0]].op == Op::Phi) {
            return Ok(());
        }
        let is_pair_of_vectors = |node: &Node| node.ty.is_tuple() && node.ty.is_vector();
        if f.order.iter().any(|&it| !f.is_new(it) && is_pair_of_vectors(&f[it])) {
            let is_split = |node: &Node| node.op.is_intrinsic() && is_pair_of_vectors(node);
            tuples::rebuild_where_whole(f, &mut self.results, &is_split);
        }
        let as_llvm = profile.accuracy == Accuracy::Upstream;
        let choice = Choice { legality: &profile.legality, splits_memory, as_llvm };
        self.lanes.begin(f, as_llvm);
        let mut operands = 0usize;
        for position in 0..f.order.len() {
            let value = f.order[position];
            self.lanes.visit(f, value);
            if !choice.takes_apart(f, value) {
                self.lanes.keep(f, value);
                continue;
            }
            operands = operands
                .saturating_add(f[value].ty.lanes().saturating_mul(f.operands(value).len()));
            check_size(operands / OPERANDS_PER_VALUE, value)?;
            self.results.clear();
            let role = match f[value].op {
                Op::InsertElement => self.insert(f, value),
                Op::ExtractElement => self.extract(f, value),
                Op::Shuffle => self.shuffle(f, value),
                Op::Load | Op::Store => self.access(f, value),
                _ => self.lanewise(f, value),
            };
            if role == Role::Split && !f.is_new(value) {
                report.record(f, value, "scalarize");
            }
            if f[value].ty.is_vector() {
                self.lanes.define(f, value, role, &self.results);
            }
            check_size(f.value_count().max(self.lanes.len()), value)?;
        }
        self.lanes.finish(f);
        Ok(())
    }

    #[inline(never)]
    fn lanewise(&mut self, f: &mut Function, vector: Value) -> Role {
        let (mut node, count) = (f[vector], f[vector].ty.lanes());
        node.ty = node.ty.element();
        node.flags -= Flags::AS_WRITTEN;
        let callee = wave::find(f, vector).map(|(_, (name, _))| {
            let suffix = f.symbols.mangle(f[f.operands(vector)[1]].ty.element());
            f.global(&format!("llvm.dx.{name}{suffix}"))
        });
        self.sources.clear();
        for &operand in f.operands(vector) {
            self.sources.push((operand, f[operand].ty.lanes() == count));
        }
        for lane in 0..count {
            self.operands.clear();
            for &(operand, is_vector) in &self.sources {
                let in_phi = node.op == Op::Phi;
                self.operands.push(if is_vector {
                    self.lanes.take(f, operand, lane, in_phi)
                } else {
                    operand
                });
            }
            if let Some(callee) = callee {
                self.operands[0] = callee;
                self.operands.retain(|&it| !f.symbols.is_token(f[it].ty));
            }
            let scalar = self.lanes.emit(f, vector, node, &self.operands);
            self.lanes.name(f, scalar, vector, lane);
            self.results.push(scalar);
        }
        Role::Split
    }

    #[inline(never)]
    fn insert(&mut self, f: &mut Function, insert: Value) -> Role {
        let [base, element, index] = [0, 1, 2].map(|index| f.operand(insert, index));
        let fixed = f.bits(index);
        for lane in 0..f[insert].ty.lanes() {
            let result = match fixed {
                Some(fixed) if fixed == lane as u64 => element,
                Some(_) => self.lanes.peek(f, base, lane),
                None => {
                    let old = self.lanes.take(f, base, lane, false);
                    self.choose(f, insert, index, lane, element, old)
                }
            };
            self.results.push(result);
        }
        if fixed.is_some() && !self.lanes.is_split(base) { Role::View } else { Role::Split }
    }

    #[inline(never)]
    fn extract(&mut self, f: &mut Function, extract: Value) -> Role {
        let [vector, index] = [0, 1].map(|index| f.operand(extract, index));
        let count = f[vector].ty.lanes();
        let result = match f.bits(index) {
            Some(lane) if lane < count as u64 => self.lanes.take(f, vector, lane as usize, false),
            Some(_) => f.poison(f[extract].ty),
            None => (1..count).fold(self.lanes.take(f, vector, 0, false), |rest, lane| {
                let element = self.lanes.take(f, vector, lane, false);
                self.choose(f, extract, index, lane, element, rest)
            }),
        };
        f.replace(extract, result);
        Role::Split
    }

    /// `index == lane ? chosen : rest`
    fn choose(
        &mut self,
        f: &mut Function,
        parent: Value,
        index: Value,
        lane: usize,
        chosen: Value,
        rest: Value,
    ) -> Value {
        if lane as u64 > f[index].ty.mask() {
            return rest;
        }
        let number = f.constant(f[index].ty, lane as u64);
        let equal = Node::new(Op::ICmp, Type::I1).with_imm(Predicate::Eq as u8);
        let is_lane = self.lanes.emit(f, parent, equal, &[index, number]);
        self.lanes.emit(f, parent, Node::new(Op::Select, f[rest].ty), &[is_lane, chosen, rest])
    }

    #[inline(never)]
    fn shuffle(&mut self, f: &mut Function, shuffle: Value) -> Role {
        let [first, second, mask] = [0, 1, 2].map(|index| f.operand(shuffle, index));
        let count = f[first].ty.lanes() as u64;
        for lane in 0..f[shuffle].ty.lanes() {
            let pick = self.lanes.peek(f, mask, lane);
            self.results.push(match f.bits(pick) {
                Some(pick) if pick < count => self.lanes.peek(f, first, pick as usize),
                Some(pick) if pick < 2 * count => self.lanes.peek(f, second, (pick - count) as _),
                _ => f.poison(f[shuffle].ty.element()),
            });
        }
        Role::Split
    }

    #[inline(never)]
    fn access(&mut self, f: &mut Function, access: Value) -> Role {
        let (node, (ty, base)) = (f[access], accessed(f, access));
        for lane in 0..ty.lanes() {
            let mut pointer = base;
            if lane > 0 {
                let operands = [base, f.constant(Type::I32, lane as u64), f.poison(ty.element())];
                pointer =
                    self.lanes.emit(f, access, Node::new(Op::LanePointer, f[base].ty), &operands);
            }
            let offset = lane as u32 * ty.width() / 8;
            let aligned = node.with_imm(node.imm.min(offset.trailing_zeros() as u8 + 1));
            if node.op == Op::Load {
                let scalar =
                    self.lanes.emit(f, access, aligned.with_type(ty.element()), &[pointer]);
                self.lanes.name(f, scalar, access, lane);
                self.results.push(scalar);
            } else {
                let element = self.lanes.take(f, f.operands(access)[0], lane, false);
                self.lanes.emit(f, access, aligned, &[element, pointer]);
            }
        }
        Role::Split
    }
}

/// The type that a load or store moves, and its pointer.
fn accessed(f: &Function, access: Value) -> (Type, Value) {
    match f[access].op {
        Op::Load => (f[access].ty, f.operand(access, 0)),
        _ => (f[f.operand(access, 0)].ty, f.operand(access, 1)),
    }
}

/// Decides which instructions the pass takes apart, from the instruction alone.
struct Choice<'a> {
    legality: &'a Legality,
    splits_memory: bool,
    as_llvm: bool,
}

impl Choice<'_> {
    fn takes_apart(&self, f: &Function, value: Value) -> bool {
        let (Node { op, ty, .. }, operands) = (f[value], f.operands(value));
        let lanes = |index: usize| f[operands[index]].ty.lanes();
        let suits = match op {
            Op::Load | Op::Store => self.splits_memory && is_plain_vector_access(f, value),
            // A fixed lane of a vector that stays whole is as scalar as it can be.
            Op::ExtractElement if lanes(0) > 0 && f[operands[1]].ty.is_int() => {
                self.as_llvm || f.bits(operands[1]).is_none() || self.takes_apart(f, operands[0])
            }
            _ if !ty.is_vector() => false,
            Op::InsertElement => f[operands[2]].ty.is_int(),
            Op::Shuffle => lanes(0) > 0 && lanes(1) == lanes(0) && lanes(2) == ty.lanes(),
            Op::Bitcast => lanes(0) == ty.lanes(),
            Op::Phi => true,
            Op::Word => self.takes_apart(f, operands[0]),
            Op::Call => {
                operands.len() > 1 && lanes(1) == ty.lanes() && wave::find(f, value).is_some()
            }
            _ => op.is_lanewise() && !self.legality.is_kept(op, f.operating_type(value)),
        };
        // There is no place to extract from the result of an `invoke`.
        suits && !operands.iter().any(|&it| f[it].op == Op::Jump && f[it].ty.is_vector())
    }
}

/// Resources and constant buffers are left for the back end, which needs their accesses whole.
fn is_plain_vector_access(f: &Function, access: Value) -> bool {
    const LONGEST_CHAIN: usize = 32;
    let (ty, pointer) = accessed(f, access);
    if !ty.is_vector() || ty.width() < 8 {
        return false;
    }
    let bases = |&value: &Value| (f[value].op == Op::Gep).then(|| f.operand(value, 0));
    let root = core::iter::successors(Some(pointer), bases).take(LONGEST_CHAIN).last();
    // No resource is reached by a longer chain.
    let is_own = |root: Value| {
        matches!(f[root].op, Op::Alloca | Op::Param | Op::Global | Op::Literal | Op::Gep)
    };
    match f.symbols.foreign(f[pointer].ty) {
        Some(Foreign::Pointer { address_space, typed: false }) => {
            address_space == GROUP_SHARED || address_space == 0 && root.is_some_and(is_own)
        }
        _ => false,
    }
}
