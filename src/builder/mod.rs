//! The builder that rules write to. Arithmetic is on [`Term`].

mod carrier;
mod control;
mod fold;
mod shared;
mod term;

pub use shared::{Calls, SharedFunctions};
pub use term::{Operand, Term};

use crate::ir::{Flags, Function, Node, Op, Type, Value, float};
use crate::target::{Legality, Support};
use alloc::vec::Vec;
use bumpalo::Bump;
use core::cell::{Cell, Ref, RefCell};
use term::Built;

/// Builds the replacement of one instruction. Methods take `&self`, so that terms can nest.
pub struct Builder {
    function: RefCell<Function>,
    emitted: RefCell<Vec<Value>>,
    terms: Bump,
    legality: Legality,
    pub functions: RefCell<SharedFunctions>,
    /// Whether float instructions are to be [`Flags::EXACT`].
    pub is_exact: bool,
    /// The instruction being replaced.
    site: Value,
    /// What new values are derived from: `site`, or its stand-in within a shared function.
    parent: Cell<Value>,
    subject: Cell<Subject>,
    /// See [`Builder::folding`].
    folds: Cell<bool>,
}

/// What a rule may know of the instruction that it replaces.
#[derive(Clone, Copy)]
struct Subject {
    node: Node,
    assumed: Flags,
    /// For the float instructions that follow.
    kept: Flags,
}

impl Subject {
    fn of(node: Node) -> Subject {
        Subject { node, assumed: Flags::empty(), kept: Flags::empty() }
    }
}

impl Builder {
    pub fn new(legality: Legality) -> Builder {
        Builder {
            function: RefCell::default(),
            emitted: RefCell::default(),
            terms: Bump::new(),
            legality,
            functions: RefCell::default(),
            is_exact: false,
            site: Value::NONE,
            parent: Cell::new(Value::NONE),
            subject: Cell::new(Subject::of(Node::new(Op::Call, Type::VOID))),
            folds: Cell::new(false),
        }
    }

    /// Runs `build` on an instruction's operands. Gives its result and what it emitted.
    pub fn expand(
        &mut self,
        function: &mut Function,
        instruction: Value,
        assumed: Flags,
        build: &dyn for<'b> Fn(&'b Builder, &[Term<'b>]) -> Term<'b>,
    ) -> (Value, &[Value]) {
        self.site = instruction;
        self.parent.set(instruction);
        self.subject.set(Subject { assumed, ..Subject::of(function[instruction]) });
        self.emitted.get_mut().clear();
        self.terms.reset();
        let count = function.operands(instruction).len();
        core::mem::swap(self.function.get_mut(), function);
        let mut operands = [self.term(instruction); Op::MAX_OPERANDS];
        for (index, operand) in operands[..count].iter_mut().enumerate() {
            *operand = self.term(self.read().operand(instruction, index));
        }
        let result = build(self, &operands[..count]).value;
        core::mem::swap(self.function.get_mut(), function);
        (result, self.emitted.get_mut())
    }

    #[inline(never)]
    fn term(&self, value: Value) -> Term<'_> {
        Term(self.terms.alloc(Built { builder: self, value, ty: self.read()[value].ty }))
    }

    fn read(&self) -> Ref<'_, Function> {
        self.function.borrow()
    }

    /// The operation being replaced.
    #[inline(never)]
    pub fn operation(&self) -> Op {
        self.subject.get().node.op
    }

    /// The `imm` of the instruction being replaced.
    #[inline(never)]
    pub fn immediate(&self) -> u8 {
        self.subject.get().node.imm
    }

    /// The type that the replaced instruction gives; of a pair of floats, that of each.
    #[inline(never)]
    pub fn result_type(&self) -> Type {
        let ty = self.subject.get().node.ty;
        ty.field(1).filter(|it| it.is_float()).unwrap_or(ty)
    }

    /// Whether the replaced instruction rules these cases out, by its flags or by the mode.
    pub fn assumes(&self, flags: Flags) -> bool {
        self.assumed().contains(flags)
    }

    /// All that [`Builder::assumes`] holds for.
    pub fn assumed(&self) -> Flags {
        self.subject.get().assumed
    }

    /// Whether the target has the operation, and gets it right.
    #[inline(never)]
    pub fn has(&self, op: Op, ty: Type) -> bool {
        matches!(
            self.legality.support(op, ty),
            Support::Native | Support::Guarded | Support::Emulated
        )
    }

    /// Whether the target has the operation at all: see [`Term::primitive`].
    #[inline(never)]
    pub fn has_primitive(&self, op: Op, ty: Type) -> bool {
        self.has(op, ty) || self.legality.support(op, ty) == Support::Unreliable
    }

    /// Whether the target has the operation, and a rule that could do without should use it.
    #[inline(never)]
    pub fn favors(&self, op: Op, ty: Type) -> bool {
        // In words, each of these is much shorter than the steps that would stand in for it.
        let saves_steps = match op {
            Op::Fma | Op::Ldexp => self.is_split(ty),
            Op::Br => self.is_split(self.result_type()),
            _ => false,
        };
        (saves_steps || self.legality.favored.contains(&op)) && self.has(op, ty)
    }

    /// Whether the device may lack the type, so that a rule should do without it if it can.
    pub fn shuns(&self, ty: Type) -> bool {
        self.legality.shunned.contains(ty.kind())
    }

    /// Whether the type is computed in words. Its arithmetic is then IEEE 754's, on any device.
    pub fn is_split(&self, ty: Type) -> bool {
        self.legality.split.contains(ty.kind())
    }

    /// A function to [`call`](Builder::call) for the approximate log2 of a float.
    pub fn approximate_log2(&self) -> Option<&'static str> {
        self.legality.approximate_log2
    }

    /// Whether the target may regroup sums and products, and assume that they are finite.
    pub fn reassociates(&self) -> bool {
        self.legality.reassociates && !self.is_split(self.result_type())
    }

    /// Whether an operand just out of a function's domain counts as the edge, and not as in C.
    pub fn serves_shader(&self) -> bool {
        self.legality.serves_shader
    }

    /// Otherwise a guard must do with float arithmetic alone.
    pub fn has_bits(&self) -> bool {
        self.legality.has_bits
    }

    /// The type whose rounding errors the operands may have.
    pub fn rounding_type(&self) -> Type {
        self.legality.rounding_type(self.result_type())
    }

    /// Otherwise a sum, a product or a conversion may go to either neighbour, and an overflow may
    /// stop at the largest finite number.
    pub fn rounds_to_nearest(&self) -> bool {
        self.legality.limits.rounds_to_nearest || self.is_split(self.result_type())
    }

    /// Whether arithmetic may take a subnormal for zero.
    pub fn may_flush(&self, ty: Type) -> bool {
        self.legality.limits.flushes.contains(ty.kind()) && !self.is_split(ty)
    }

    /// Whether a divide is correctly rounded.
    pub fn divides_exactly(&self, ty: Type) -> bool {
        self.legality.limits.divides_exactly.contains(ty.kind()) || self.is_split(ty)
    }

    /// The error that the target's own operation may have however small its result is.
    pub fn absolute_error(&self, op: Op, ty: Type) -> f64 {
        self.legality.limits.absolute_error(op, ty.element())
    }

    /// Puts those of the replaced instruction's flags that are in `mask` on the float
    /// instructions that follow. They get none otherwise: a flag that holds for an operation
    /// need not hold inside its expansion.
    #[inline(never)]
    pub fn keep_flags(&self, mask: Flags) {
        let subject = self.subject.get();
        self.subject.set(Subject { kept: subject.node.flags & mask & Flags::FAST, ..subject });
    }

    /// A constant in every lane, rounded to nearest.
    #[inline(never)]
    pub fn float(&self, ty: Type, value: f64) -> Term<'_> {
        self.bits(ty, float::to_bits(value, ty))
    }

    pub fn int(&self, ty: Type, value: i64) -> Term<'_> {
        self.bits(ty, value as u64)
    }

    /// An integer or float constant in every lane.
    #[inline(never)]
    pub fn bits(&self, ty: Type, bits: u64) -> Term<'_> {
        let constant = self.function.borrow_mut().constant(ty, bits);
        self.term(constant)
    }

    #[inline(never)]
    fn poison(&self, ty: Type) -> Term<'_> {
        let poison = self.function.borrow_mut().poison(ty);
        self.term(poison)
    }

    /// Any operation whose result type follows from its operands.
    #[inline(never)]
    pub fn apply<'b>(&'b self, op: Op, operands: &[Term<'b>]) -> Term<'b> {
        let t = operands[usize::from(op == Op::Select)].ty();
        let result = op.signature().and_then(|signature| signature.result.resolve(t));
        self.emit(Node::new(op, result.unwrap_or(t)), operands)
    }

    #[inline(never)]
    pub fn emit<'b>(&'b self, mut node: Node, operands: &[Term<'b>]) -> Term<'b> {
        if self.folds.get()
            && let Some(known) = self.folded(node, operands)
        {
            return known;
        }
        let takes_flags = node.op.signature().is_some() && !node.op.is_cast();
        if takes_flags && (node.ty.is_float() || node.op == Op::FCmp) {
            node.flags |= self.subject.get().kept;
            node.flags.set(Flags::EXACT, self.is_exact);
        }
        let values: [Value; Op::MAX_OPERANDS] =
            core::array::from_fn(|index| operands.get(index).map_or(Value::NONE, |it| it.value));
        self.place(self.make(node, &values[..operands.len()]))
    }

    #[inline(never)]
    fn make(&self, node: Node, operands: &[Value]) -> Value {
        self.function.borrow_mut().derive(self.parent.get(), node, operands)
    }

    #[inline(never)]
    fn place(&self, value: Value) -> Term<'_> {
        self.emitted.borrow_mut().push(value);
        self.term(value)
    }

    /// Calls a one-operand library function, lane by lane.
    pub fn call<'b>(&'b self, name: &str, element: Type, operand: Term<'b>) -> Term<'b> {
        let callee = self.function.borrow_mut().global(name);
        let callee = self.term(callee);
        self.vector(operand.ty().of(element), |lane| {
            self.emit(Node::new(Op::Call, element), &[callee, operand.lane(lane)])
        })
    }

    /// For the index of a lane.
    pub fn index_type(&self) -> Type {
        self.legality.index_type()
    }

    /// Assembles a value of type `ty` from its lanes. A scalar is its own lane 0.
    pub fn vector<'b>(&'b self, ty: Type, mut lane: impl FnMut(usize) -> Term<'b>) -> Term<'b> {
        if !ty.is_vector() {
            return lane(0);
        }
        let empty = self.poison(ty);
        (0..ty.lanes()).fold(empty, |vector, index| {
            let operands = [vector, lane(index), self.int(self.index_type(), index as i64)];
            self.emit(Node::new(Op::InsertElement, ty), &operands)
        })
    }

    /// `vector` with its lanes moved: lane `i` of the result is lane `source(i)`.
    pub fn permute<'b>(&'b self, vector: Term<'b>, source: &dyn Fn(usize) -> usize) -> Term<'b> {
        let ty = vector.ty();
        let pick = |lane| self.int(Type::I32, source(lane) as i64).value;
        let picks: Vec<Value> = (0..ty.lanes()).map(pick).collect();
        let mask = self.term(self.make(Node::new(Op::Vector, ty.of(Type::I32)), &picks));
        let unused = self.poison(ty);
        self.emit(Node::new(Op::Shuffle, ty), &[vector, unused, mask])
    }

    /// A scalar in every lane, as LLVM builds that: an insert and a shuffle.
    pub fn broadcast<'b>(&'b self, scalar: Term<'b>, ty: Type) -> Term<'b> {
        let empty = self.poison(ty);
        let one = self.emit(
            Node::new(Op::InsertElement, ty),
            &[empty, scalar, self.int(self.index_type(), 0)],
        );
        self.emit(Node::new(Op::Shuffle, ty), &[one, empty, self.int(ty.of(Type::I32), 0)])
    }

    /// The result of an operation that gives two values.
    pub fn pair<'b>(&'b self, first: Term<'b>, second: Term<'b>) -> Term<'b> {
        self.pair_as(self.subject.get().node.ty, first, second)
    }

    #[inline(never)]
    fn pair_as<'b>(&'b self, ty: Type, first: Term<'b>, second: Term<'b>) -> Term<'b> {
        let node = Node::new(Op::InsertWord, ty);
        let empty = self.poison(node.ty);
        self.emit(node.with_imm(1), &[self.emit(node, &[empty, first]), second])
    }
}
