//! A function: nodes in an arena, and the order in which they run.

use super::{Flags, Node, Op, Slot, Symbol, Symbols, Type, float};
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

/// A parameter, constant, label or instruction.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
pub struct Value(u32);

impl Value {
    /// For side tables: no value.
    pub const NONE: Value = Value(u32::MAX);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a function says about itself.
#[derive(Clone, Copy, Default)]
pub struct Header {
    pub name: Symbol,
    /// The result's type, where a reader gives it.
    pub returns: Option<Type>,
    /// Such as `amdgpu_kernel`.
    pub convention: Option<Symbol>,
    pub cpu: Option<Symbol>,
    pub features: Option<Symbol>,
    /// Only the instructions to be lowered were read, so it cannot be run.
    pub is_excerpt: bool,
    pub role: Role,
}

impl Header {
    /// The same for functions that are compiled for one processor, and so may call each other.
    pub fn processor(&self) -> [u8; 8] {
        let code = |it: Option<Symbol>| it.map_or(0, |symbol| symbol.index() as u64 + 1);
        (code(self.cpu) << 32 | code(self.features)).to_le_bytes()
    }
}

/// Where a function comes from.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum Role {
    #[default]
    Input,
    /// A shared function that is one operation.
    Operation,
    /// A shared function that is a part of some rules.
    Part,
}

/// Begins the name of each shared function.
pub const SHARED_PREFIX: &str = "lowerkit.";

#[derive(Clone, Copy)]
struct History {
    /// The input's value that this one was made for; itself, if it is the input's.
    origin: Value,
    /// Itself, until it is replaced.
    replacement: Value,
}

/// A pass never edits the input's instructions, beyond their operands. It makes new nodes,
/// lists what remains in a new order, and calls [`Function::replace`]; so a writer can copy
/// whatever is left of the input.
#[derive(Default)]
pub struct Function {
    pub header: Header,
    /// Kept from one function to the next.
    pub symbols: Symbols,
    pub params: Vec<Value>,
    /// Labels and instructions. Each block is a label, its phis, its body and a terminator.
    pub order: Vec<Value>,
    /// New values that are one lane of an input's vector: value, vector, lane. Helps naming.
    pub lane_hints: Vec<(Value, Value, u16)>,
    /// What a reader knows of some literals, in their order: an integer's low 64 bits, or a
    /// pointer as an [`Op::ConstantGep`].
    pub literals: Vec<(Value, Value, u64)>,
    nodes: Vec<Node>,
    history: Vec<History>,
    pool: Vec<Value>,
}

impl Function {
    /// Empties the arenas and keeps their memory.
    pub fn clear(&mut self) {
        self.header = Header::default();
        self.params.clear();
        self.order.clear();
        self.lane_hints.clear();
        self.literals.clear();
        self.nodes.clear();
        self.history.clear();
        self.pool.clear();
    }

    /// The size of a side table.
    pub fn value_count(&self) -> usize {
        self.nodes.len()
    }

    /// Drops the newest values and operands, to which nothing may refer.
    pub fn forget_from(&mut self, count: usize, operands: usize) {
        self.pool.truncate(operands);
        while self.literals.pop_if(|it| it.0.index() >= count).is_some() {}
        self.nodes.truncate(count);
        self.history.truncate(count);
    }

    /// Adds a leaf, or a value of the input that [`Function::define`] will fill in.
    #[inline(always)]
    pub fn add(&mut self, node: Node) -> Value {
        self.add_parts(node.op, node.flags, node.ty, node.payload())
    }

    // A node goes to these in parts. Whole, wasm would pass it through memory, and the processor
    // would stall on reading at once what was written in pieces.
    #[inline(never)]
    fn add_parts(&mut self, op: Op, flags: Flags, ty: Type, payload: u64) -> Value {
        self.push(Node::leaf(op, ty, payload).with_flags(flags), self.next_value())
    }

    #[inline(never)]
    fn derive_parts(
        &mut self,
        parent: Value,
        op: Op,
        imm: u8,
        flags: Flags,
        ty: Type,
        operands: &[Value],
    ) -> Value {
        let data = if op.is_leaf() { [0; 2] } else { self.pool(operands.iter().copied()) };
        let node = Node::new(op, ty).with_imm(imm).with_flags(flags);
        self.push(node.with_halves(data), self.origin(parent))
    }

    fn next_value(&self) -> Value {
        Value(self.nodes.len() as u32)
    }

    #[inline(always)]
    fn push(&mut self, node: Node, origin: Value) -> Value {
        let value = self.next_value();
        self.nodes.push(node);
        self.history.push(History { origin, replacement: value });
        value
    }

    #[inline(always)]
    fn pool(&mut self, operands: impl ExactSizeIterator<Item = Value>) -> [usize; 2] {
        let data = [self.pool.len(), operands.len()];
        // One at a time: in wasm, a call to copy so few costs more.
        for operand in operands {
            self.pool.push(operand);
        }
        data
    }

    #[inline(never)]
    pub fn define(&mut self, value: Value, node: Node, operands: &[Value]) {
        self.define_from(value, node, operands.iter().copied());
    }

    #[inline(always)]
    pub fn define_from(
        &mut self,
        value: Value,
        node: Node,
        operands: impl ExactSizeIterator<Item = Value>,
    ) {
        self[value] = if node.op.is_leaf() { node } else { node.with_halves(self.pool(operands)) };
    }

    /// Adds a label or an instruction to the end of a function that has no input.
    pub fn append(&mut self, node: Node, operands: &[Value]) -> Value {
        let value = self.add(node);
        self.define(value, node, operands);
        self.order.push(value);
        value
    }

    /// Makes an instruction, or a label, on behalf of `parent`. The caller puts it in the order.
    #[inline(always)]
    pub fn derive(&mut self, parent: Value, node: Node, operands: &[Value]) -> Value {
        self.derive_parts(parent, node.op, node.imm, node.flags, node.ty, operands)
    }

    pub fn constant(&mut self, ty: Type, bits: u64) -> Value {
        self.add(Node::leaf(Op::Const, ty, bits & ty.mask()))
    }

    /// The address of a function or variable.
    pub fn global(&mut self, name: &str) -> Value {
        let symbol = self.symbols.intern(name);
        self.address_of(symbol)
    }

    pub fn address_of(&mut self, symbol: Symbol) -> Value {
        self.add(Node::leaf(Op::Global, Type::PTR, symbol.index() as u64))
    }

    pub fn poison(&mut self, ty: Type) -> Value {
        self.add(Node::new(Op::Poison, ty))
    }

    #[inline]
    pub fn operands(&self, value: Value) -> &[Value] {
        &self.pool[self[value].operand_range()]
    }

    pub fn operands_mut(&mut self, value: Value) -> &mut [Value] {
        let range = self[value].operand_range();
        &mut self.pool[range]
    }

    /// An operand, seen through the replacements that the running pass has made.
    pub fn operand(&self, value: Value, index: usize) -> Value {
        self.resolve(self.operands(value)[index])
    }

    pub fn origin(&self, value: Value) -> Value {
        self.history[value.index()].origin
    }

    /// Whether a pass made this instruction.
    pub fn is_new(&self, value: Value) -> bool {
        self.origin(value) != value
    }

    /// Whether it stands, unchanged but elsewhere, for an alloca or a call of the input.
    #[inline(always)]
    pub fn is_moved(&self, value: Value) -> bool {
        let node = &self[value];
        node.flags.contains(Flags::AS_WRITTEN)
            && matches!(node.op, Op::Alloca | Op::Call | Op::Intrinsic)
    }

    pub fn resolve(&self, mut value: Value) -> Value {
        loop {
            match self.history[value.index()].replacement {
                same if same == value => return value,
                next => value = next,
            }
        }
    }

    /// Makes every use of `old` a use of `new`, from the next [`Function::commit`].
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = match self.resolve(new) {
            // Only unreachable code can define a value as itself.
            same if same == old => self.poison(self[old].ty),
            other => other,
        };
        self.history[old.index()].replacement = new;
    }

    /// Ends a pass: swaps in its order, and applies its replacements.
    pub fn commit(&mut self, order: &mut Vec<Value>) {
        core::mem::swap(&mut self.order, order);
        let history = &mut self.history[..];
        for operand in &mut self.pool {
            let mut step = *operand;
            while history[operand.index()].replacement != *operand {
                *operand = history[operand.index()].replacement;
            }
            while step != *operand {
                step = core::mem::replace(&mut history[step.index()].replacement, *operand);
            }
        }
    }

    /// The `T` of the operation's signature: the type that tables and rules know it by.
    #[inline]
    pub fn operating_type(&self, value: Value) -> Type {
        let node = &self[value];
        match node.op.signature() {
            Some(signature) if signature.result != Slot::T => {
                let has_start = matches!(node.op, Op::ReduceFAdd | Op::ReduceFMul);
                self.operands(value).get(usize::from(has_start)).map_or(node.ty, |&it| self[it].ty)
            }
            _ => node.ty,
        }
    }

    /// The bits of a constant that is the same in every lane.
    pub fn bits(&self, value: Value) -> Option<u64> {
        (self[value].op == Op::Const).then(|| self[value].payload())
    }

    /// The low 64 bits of a constant integer of a foreign width.
    pub fn odd_bits(&self, value: Value) -> Option<u64> {
        self.literal(value).filter(|it| it.0 == Value::NONE).map(|it| it.1)
    }

    /// A literal that is a `getelementptr`, as an [`Op::ConstantGep`].
    pub fn literal_address(&self, value: Value) -> Option<Value> {
        self.literal(value).map(|it| it.0).filter(|&it| it != Value::NONE)
    }

    fn literal(&self, value: Value) -> Option<(Value, u64)> {
        let (found, base, bits) =
            *self.literals.get(self.literals.partition_point(|it| it.0 < value))?;
        (found == value).then_some((base, bits))
    }

    /// The type of every value, in use or not.
    pub fn types(&self) -> impl Iterator<Item = Type> {
        self.nodes.iter().map(|node| node.ty)
    }

    pub fn float(&self, value: Value) -> Option<f64> {
        let ty = self[value].ty;
        self.bits(value).filter(|_| ty.is_float()).map(|bits| float::from_bits(bits, ty))
    }

    /// A float parameter may be known to be within [`float::ESTIMATE_ERROR`] of these bits.
    pub fn estimate(&self, value: Value) -> Option<u64> {
        Some(self[value].payload()).filter(|&bits| self[value].op == Op::Param && bits != 0)
    }

    pub fn signed(&self, value: Value) -> Option<i64> {
        let ty = self[value].ty;
        let spare = 64 - ty.width();
        self.bits(value).filter(|_| ty.is_int()).map(|bits| (bits << spare) as i64 >> spare)
    }

    pub fn asm_template(&self, asm: Value) -> &str {
        self.symbols.name(Symbol::new(self[asm].halves()[1]))
    }

    /// The name of the function that a call calls directly.
    pub fn callee(&self, call: Value) -> Option<&str> {
        let callee = &self[*self.operands(call).first()?];
        let direct = matches!(self[call].op, Op::Call | Op::Intrinsic) && callee.op == Op::Global;
        direct.then(|| self.symbols.name(callee.symbol()))
    }

    /// The name, after [`SHARED_PREFIX`], of the shared function that a rule's call calls.
    pub fn shared_callee(&self, call: Value) -> Option<&str> {
        self.callee(call)?.strip_prefix(SHARED_PREFIX)
    }

    /// The result of a function of our own, which ends in its only `ret`.
    pub fn returned(&self) -> Value {
        self.operands(self.order[self.order.len() - 1])[0]
    }

    /// The lanes of a vector that the builder made, if `insert` is the last of its steps. The first
    /// lane fills the rest of the array.
    pub fn inserted_lanes(&self, mut insert: Value) -> Option<[Value; 4]> {
        let (mut lanes, count) = ([Value::NONE; 4], self[insert].ty.lanes());
        for lane in (0..count).rev() {
            let &[rest, scalar, index] = self.operands(insert) else { return None };
            if self[insert].op != Op::InsertElement || self.bits(index) != Some(lane as u64) {
                return None;
            }
            (*lanes.get_mut(lane)?, insert) = (scalar, rest);
        }
        let first = lanes[0];
        lanes[count..].fill(first);
        Some(lanes)
    }

    /// The fields of a pair that the builder made, if `insert` is the second of its two steps.
    pub fn pair_fields(&self, insert: Value) -> Option<[Value; 2]> {
        let &[half_made, second] = self.operands(insert) else { return None };
        (self[insert].imm == 1).then(|| [self.operands(half_made)[1], second])
    }
}

impl Index<Value> for Function {
    type Output = Node;

    fn index(&self, value: Value) -> &Node {
        &self.nodes[value.index()]
    }
}

impl IndexMut<Value> for Function {
    fn index_mut(&mut self, value: Value) -> &mut Node {
        &mut self.nodes[value.index()]
    }
}
