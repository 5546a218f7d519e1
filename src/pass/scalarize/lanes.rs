//! Knows each vector's lanes. It extracts from a vector that stays whole, and gathers one that
//! was split, only where some instruction asks.

use crate::collections::order_by;
use crate::ir::{Function, Node, Op, Type, Value};
use alloc::vec::Vec;

#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub enum Role {
    #[default]
    Whole,
    /// Replaced by its lanes.
    Split,
    /// An `insertelement` that lanes are read through. It stays if it is wanted whole.
    View,
}

#[derive(Clone, Copy, Default)]
struct State {
    /// One more than where its lanes start in the table; 0 if it has none yet.
    lanes: u32,
    /// The block that defines it, counted from 1; 0 until it is reached.
    block: u32,
    /// Its place in the draft.
    position: u32,
    role: Role,
    is_wanted: bool,
}

// Every lane of a whole vector has an `extractelement`, whose `imm` says how far it has come.
const PLACED: u8 = 0;
const UNUSED: u8 = 1;
/// Used where it could not be placed, so it goes right after its vector.
const DEFERRED: u8 = 2;

#[derive(Default)]
pub struct Lanes {
    states: Vec<State>,
    table: Vec<Value>,
    /// The constants 0, 1, 2...
    indices: Vec<Value>,
    /// Parameters and constant expressions, whose lanes can be extracted on entry.
    at_entry: Vec<Value>,
    wanted: Vec<Value>,
    /// The new order, with each vector still in its place.
    draft: Vec<Value>,
    order: Vec<Value>,
    block: u32,
    gives_names: bool,
    /// Where LLVM would put each extract, if that is asked for.
    hoisting: Option<Hoisting>,
}

/// LLVM puts an instruction's extracts straight after their vector, or on entry for a parameter,
/// and so ahead of those that earlier instructions put there.
#[derive(Default)]
struct Hoisting {
    /// Each with the draft position that it follows. Each instruction's are in reverse.
    extracts: Vec<(u32, Value)>,
    /// How many of them earlier instructions asked for.
    settled: usize,
    /// A vector from this draft position on has nothing between it and this instruction.
    adjacent: u32,
    next_adjacent: u32,
}

impl Lanes {
    pub fn begin(&mut self, f: &Function, as_llvm: bool) {
        self.hoisting = as_llvm.then(Hoisting::default);
        self.states.clear();
        self.states.resize(f.value_count(), State::default());
        self.table.clear();
        self.indices.clear();
        self.at_entry.clear();
        self.wanted.clear();
        self.draft.clear();
        self.block = 0;
        // A second run would give a second value the same name.
        self.gives_names = f.lane_hints.is_empty();
    }

    /// Comes before anything is done with an instruction.
    #[inline]
    pub fn visit(&mut self, f: &Function, value: Value) {
        if let Some(it) = &mut self.hoisting {
            it.extracts[it.settled..].reverse();
            (it.settled, it.adjacent) = (it.extracts.len(), it.next_adjacent);
            if !matches!(f[value].op, Op::Phi | Op::Debug) {
                it.next_adjacent = self.draft.len() as u32;
            }
            self.states[value.index()].position = self.draft.len() as u32;
        }
    }

    pub fn len(&self) -> usize {
        self.table.len()
    }

    pub fn is_split(&self, vector: Value) -> bool {
        self.states[vector.index()].role == Role::Split
    }

    /// Leaves an instruction as it is.
    pub fn keep(&mut self, f: &Function, value: Value) {
        self.block += u32::from(f[value].op == Op::Label);
        self.states[value.index()].block = self.block;
        self.draft.push(value);
        if f[value].op != Op::Debug {
            let vectors = f.operands(value).iter().filter(|&&it| f[it].ty.is_vector());
            self.wanted.extend(vectors);
        }
    }

    #[inline(always)]
    pub fn emit(&mut self, f: &mut Function, parent: Value, node: Node, with: &[Value]) -> Value {
        let value = f.derive(parent, node, with);
        self.draft.push(value);
        value
    }

    #[inline(always)]
    pub fn name(&self, f: &mut Function, scalar: Value, vector: Value, lane: usize) {
        if self.gives_names && !f.is_new(vector) && !f[vector].op.is_constant() {
            f.lane_hints.push((scalar, vector, lane as u16));
        }
    }

    /// States the lanes of a vector that was taken apart.
    pub fn define(&mut self, f: &mut Function, vector: Value, role: Role, lanes: &[Value]) {
        let early = self.states[vector.index()].lanes as usize;
        let state = &mut self.states[vector.index()];
        (state.lanes, state.block, state.role) = (self.table.len() as u32 + 1, self.block, role);
        for &lane in lanes {
            self.table.push(lane);
        }
        self.draft.push(vector);
        // A phi may have asked before now, and been given extracts to stand in.
        for (index, &lane) in lanes.iter().enumerate().filter(|_| early != 0) {
            let stand_in = self.table[early - 1 + index];
            f.replace(stand_in, lane);
            if f[stand_in].imm == DEFERRED {
                self.put_to_use(f, lane, true);
            }
        }
    }

    /// A lane, for passing on. Use [`Lanes::take`] for an operand.
    #[inline(always)]
    pub fn peek(&mut self, f: &mut Function, vector: Value, lane: usize) -> Value {
        if self.states[vector.index()].lanes == 0 {
            self.open(f, vector);
        }
        self.table[self.states[vector.index()].lanes as usize - 1 + lane]
    }

    #[inline(never)]
    pub fn take(&mut self, f: &mut Function, vector: Value, lane: usize, in_phi: bool) -> Value {
        let value = self.peek(f, vector, lane);
        self.put_to_use(f, value, in_phi)
    }

    #[inline(always)]
    fn put_to_use(&mut self, f: &mut Function, lane: Value, defer: bool) -> Value {
        let lane = f.resolve(lane);
        if f[lane].op == Op::ExtractElement && f[lane].imm == UNUSED {
            self.place(f, lane, defer);
        }
        lane
    }

    #[inline(never)]
    fn place(&mut self, f: &mut Function, lane: Value, defer: bool) {
        // Here it comes before every later use only if this block defines the vector.
        let State { block, position, .. } = self.states[f.operands(lane)[0].index()];
        f[lane].imm = PLACED;
        match &mut self.hoisting {
            _ if defer || block == 0 => f[lane].imm = DEFERRED,
            Some(it) if position < it.adjacent => it.extracts.push((position, lane)),
            _ if block == self.block => self.draft.push(lane),
            _ => f[lane].imm = DEFERRED,
        }
    }

    #[inline(never)]
    fn open(&mut self, f: &mut Function, vector: Value) {
        let node = f[vector];
        let scalar = node.with_type(node.ty.element());
        self.states[vector.index()].lanes = self.table.len() as u32 + 1;
        if matches!(node.op, Op::Param | Op::Literal | Op::Global | Op::Asm) {
            self.states[vector.index()].block = 1;
            self.at_entry.push(vector);
        }
        match node.op {
            Op::Vector => self.table.extend(f.operands(vector)),
            Op::Const | Op::Zero | Op::Undef | Op::Poison => {
                self.table.extend(core::iter::repeat_n(f.add(scalar), node.ty.lanes()));
            }
            _ => {
                for lane in 0..node.ty.lanes() {
                    let extract = Node::new(Op::ExtractElement, scalar.ty).with_imm(UNUSED);
                    let operands = [vector, self.index(f, lane)];
                    let extract = f.derive(vector, extract, &operands);
                    self.name(f, extract, vector, lane);
                    self.table.push(extract);
                }
            }
        }
    }

    fn index(&mut self, f: &mut Function, lane: usize) -> Value {
        while self.indices.len() <= lane {
            self.indices.push(f.constant(Type::I64, self.indices.len() as u64));
        }
        self.indices[lane]
    }

    /// Places the deferred extracts and the gathers, and commits.
    #[inline(never)]
    pub fn finish(&mut self, f: &mut Function) {
        while let Some(vector) = self.wanted.pop() {
            let state = &mut self.states[vector.index()];
            match (core::mem::replace(&mut state.is_wanted, true), state.role) {
                (false, Role::View) => self.wanted.push(f.operands(vector)[0]),
                (false, Role::Split) => {
                    for lane in 0..f[vector].ty.lanes() {
                        self.take(f, vector, lane, true);
                    }
                }
                _ => {}
            }
        }
        self.order.clear();
        let hoisted = self.hoisting.take().map(|it| it.extracts).unwrap_or_default();
        // By position, the latest asked for first. The function's last instruction has settled them all.
        let mut queue = order_by(&hoisted, |it| !it.0).rev().map(|it| hoisted[it]).peekable();
        let mut waiting = core::mem::take(&mut self.at_entry);
        for position in 0..self.draft.len() {
            let value = self.draft[position];
            let Node { op, imm, ty, .. } = f[value];
            let leads_block = matches!((op, imm), (Op::Label | Op::Phi, _) | (Op::Carried, 1));
            while let Some((_, extract)) =
                queue.next_if(|it| !leads_block && it.0 < position as u32)
            {
                self.order.push(extract);
            }
            if !leads_block && !waiting.is_empty() {
                self.follow_up(f, &mut waiting);
            }
            if !ty.is_vector() {
                self.order.push(value);
                continue;
            }
            let State { role, is_wanted, .. } = self.states[value.index()];
            if role == Role::Whole || role == Role::View && is_wanted {
                self.order.push(value);
            }
            waiting.push(value);
        }
        self.at_entry = waiting;
        f.commit(&mut self.order);
    }

    /// Adds what must come right after these vectors. A gather may need any of the extracts.
    #[inline(never)]
    fn follow_up(&mut self, f: &mut Function, vectors: &mut Vec<Value>) {
        for &vector in vectors.iter() {
            let State { lanes, role, .. } = self.states[vector.index()];
            if role == Role::Whole && lanes != 0 {
                for &extract in &self.table[lanes as usize - 1..][..f[vector].ty.lanes()] {
                    if core::mem::replace(&mut f[extract].imm, PLACED) == DEFERRED {
                        self.order.push(extract);
                    }
                }
            }
        }
        for vector in vectors.drain(..) {
            let State { role, is_wanted, .. } = self.states[vector.index()];
            if role == Role::Split && is_wanted {
                self.gather(f, vector);
            }
        }
    }

    fn gather(&mut self, f: &mut Function, vector: Value) {
        let ty = f[vector].ty;
        let mut gathered = f.poison(ty);
        for lane in 0..ty.lanes() {
            let operands = [gathered, self.peek(f, vector, lane), self.index(f, lane)];
            if f[f.resolve(operands[1])].op != Op::Poison {
                gathered = f.derive(vector, Node::new(Op::InsertElement, ty), &operands);
                self.order.push(gathered);
            }
        }
        f.replace(vector, gathered);
    }
}
