//! Prints one instruction that does not branch.

use super::Printer;
use super::text::{Atom, Blanks, Kind, WORDS};
use crate::error::Code;
use crate::ir::{Fault, Kinds, Node, Op, Type, Value, float};
use alloc::{format, vec::Vec};

/// No instruction that a language spells has more.
const MAX_OPERANDS: usize = 3;

impl Printer<'_, '_> {
    pub(super) fn instruction(&mut self, value: Value) -> Result<(), Fault> {
        let function = self.function;
        match (function[value].op, function.operands(value)) {
            (Op::Ret, &[result]) => {
                let is_signed =
                    self.signature.result.is_signed && !self.out.is_carried(function[result].ty);
                self.line_on(if is_signed { "return T(A);" } else { "return A;" }, result);
            }
            (Op::InsertElement, _) => {
                if let Some(lanes) = function.inserted_lanes(value) {
                    let (ty, is_splat) = (function[value].ty, lanes == [lanes[0]; 4]);
                    let lanes = lanes.map(|lane| self.operand(lane));
                    self.begin_definition(value);
                    self.vector(ty, lanes, is_splat);
                }
            }
            (Op::Bitcast, &[from])
                if self.changes_carrier(function[from].ty, function[value].ty) =>
            {
                self.carry(value, from)?
            }
            (Op::Call, [callee, arguments @ ..]) if function.shared_callee(value).is_some() => {
                let arguments: Vec<Atom> = arguments.iter().map(|&it| self.operand(it)).collect();
                self.begin_definition(value);
                self.out.function_name(function.symbols.name(function[*callee].symbol()));
                self.out.list(&arguments);
                self.out.text += ";\n";
            }
            (Op::InsertWord, _) => {
                if let Some(fields) = function.pair_fields(value) {
                    let fields = fields.map(|field| self.operand(field));
                    self.define(value, "T(A, B)", Blanks::new(function[value].ty, &fields));
                }
            }
            (Op::Word, &[pair]) => {
                let (pair, name) = (self.operand(pair), Some(Kind::Parameter(function[value].imm)));
                self.define(
                    value,
                    "A.N",
                    Blanks { name, ..Blanks::new(function[value].ty, &[pair]) },
                );
            }
            _ => self.compute(value)?,
        }
        Ok(())
    }

    /// Ends a line with the vector of these lanes.
    pub(super) fn vector(&mut self, ty: Type, lanes: [Atom; 4], is_splat: bool) {
        let is_short = is_splat && !self.out.is_carried(ty);
        self.out.ty(ty.into());
        self.out.list(&lanes[..if is_short { 1 } else { ty.lanes() }]);
        self.out.text += ";\n";
    }

    /// Whether a bitcast has an emulated type, or makes or takes a 64-bit scalar's words.
    fn changes_carrier(&self, from: Type, to: Type) -> bool {
        self.out.is_carried(from)
            || self.out.is_carried(to)
            || (from.width() == 64) != (to.width() == 64)
    }

    fn carry(&mut self, value: Value, from: Value) -> Result<(), Fault> {
        let (from, to) = (self.operand(from), self.function[value].ty);
        let is_words = |ty: Type| ty == WORDS || self.out.is_carried(ty);
        let [to_words, from_words] = self.out.language.syntax.words;
        let template = match (from.ty, to) {
            _ if is_words(from.ty) && is_words(to) => "A",
            (Type::I64, _) if is_words(to) => to_words,
            (_, Type::I64) if is_words(from.ty) => from_words,
            _ => {
                let message = "its lowering needs a double's bits, which only a real u64 can \
                    hold; keep both f64 and i64, or neither";
                return Err(Fault::new(Code::Unsupported, value, message.into()));
            }
        };
        self.define(value, template, Blanks::new(to, &[from]));
        Ok(())
    }

    fn compute(&mut self, value: Value) -> Result<(), Fault> {
        let (function, language) = (self.function, self.out.language);
        let (node @ Node { op, .. }, operands) = (function[value], function.operands(value));
        let from = operands.first().map_or(Type::VOID, |&first| function[first].ty);
        let template = match (op, operands) {
            (Op::ICmp | Op::FCmp, _) => Some(language.comparisons[usize::from(node.imm)]),
            (Op::Xor, &[_, flip])
                if from.element() == Type::I1 && function.bits(flip) == Some(1) =>
            {
                Some(language.syntax.not)
            }
            _ => language.spelling(op, from, node.ty),
        };
        let built_in = language.built_in(op).unwrap_or_default();
        let has = |ty: Type| {
            if self.out.is_carried(ty) { op == Op::ExtractElement } else { self.has(ty) }
        };
        if template.is_none() && built_in.is_empty() || !has(from) || !has(node.ty) {
            let ty = function.operating_type(value);
            let (op, ty) = (op.name_in(language.names, ty), function.symbols.type_name(ty));
            let message = format!("its lowering needs {op} on {ty}, which {} lacks", language.name);
            return Err(Fault::new(Code::Unsupported, value, message));
        }
        if op == Op::Select && !template.is_some_and(|it| self.out.is_visible(it)) {
            self.select_by_if(value);
            return Ok(());
        }
        // The flag that ends these says only whether some input is poison.
        let count = if matches!(op, Op::Abs | Op::Ctlz | Op::Cttz) { 1 } else { operands.len() };
        let atoms = &self.run_time_operands(op, &operands[..count])[..count];
        self.begin_definition(value);
        match template {
            Some(template) => {
                let blanks = Blanks { built_in, ..Blanks::new(node.ty, atoms) };
                self.out.expression(template, blanks);
            }
            None => {
                self.out.name(built_in);
                self.out.list(atoms);
            }
        }
        self.out.text += ";\n";
        Ok(())
    }

    /// A helper must not ask more of the device than its call did. But only a 64-bit integer
    /// reaches a double's bits.
    fn has(&self, ty: Type) -> bool {
        let mut lacking = (Kinds::F16 | Kinds::F64 | Kinds::I64) - self.signature.site_kinds;
        if !lacking.contains(Kinds::F64) {
            lacking -= Kinds::I64;
        }
        if !self.out.language.has_bits {
            lacking |= Kinds::I32;
        }
        self.out.language.scalar(ty.into()).is_some() && !lacking.contains(ty.kind())
    }

    fn select_by_if(&mut self, value: Value) {
        let operands = self.function.operands(value);
        let [condition, chosen] = [0, 1].map(|index| self.operand(operands[index]));
        let result = self.variable(operands[2]);
        for lane in 0..condition.ty.lanes().max(1) {
            let blanks = Blanks { lane, ..Blanks::new(Type::I1, &[]) };
            let holds = self.bind("L", Blanks { operands: &[condition], ..blanks });
            self.begin(self.out.language.syntax.open_if, &[holds]);
            let assignment = if condition.ty.is_vector() { " L = M; }\n" } else { " A = B; }\n" };
            self.out.fill(assignment, Blanks { operands: &[result, chosen], ..blanks });
        }
        self.copy(value, result);
    }

    /// A compiler refuses a shader whose constant expression overflows, or divides by zero, even
    /// if the result is unused. So such constants get names.
    fn run_time_operands(&mut self, op: Op, operands: &[Value]) -> [Atom; MAX_OPERANDS] {
        let function = self.function;
        let is_checked = match (op, operands.get(1).and_then(|&it| function.bits(it))) {
            (Op::Shl | Op::LShr | Op::AShr, Some(count)) => count >= 32,
            (Op::UDiv | Op::SDiv | Op::URem | Op::SRem | Op::FDiv | Op::FRem, Some(0)) => true,
            _ => op == Op::Ldexp,
        };
        let is_checked = is_checked || operands.iter().all(|&it| function[it].op.is_constant());
        let mut atoms = [Atom { ty: Type::VOID, kind: Kind::Literal(0) }; MAX_OPERANDS];
        for (index, (atom, &operand)) in atoms.iter_mut().zip(operands).enumerate() {
            *atom = match (op, index) {
                (Op::ExtractElement, 1) => self.index(operand),
                _ => self.operand(operand),
            };
            // naga cannot convert a constant of 64 bits.
            let is_checked = is_checked || atom.ty.element() == Type::I64;
            if is_checked && matches!(atom.kind, Kind::Literal(_)) {
                *atom = self.bind("A", Blanks::new(atom.ty, &[*atom]));
            }
        }
        atoms
    }

    /// A lane's number, which the IR holds in 64 bits.
    fn index(&mut self, value: Value) -> Atom {
        Atom { ty: Type::I32, ..self.operand(value) }
    }

    /// May write lines of its own, so it comes before the line that uses it is begun.
    pub(super) fn operand(&mut self, value: Value) -> Atom {
        let node = self.function[value];
        let (ty, bits) = (node.ty, node.payload());
        match node.op {
            Op::Const if self.out.is_carried(ty) => Atom { ty, kind: Kind::Literal(bits) },
            Op::Const if ty.is_float() && !float::from_bits(bits, ty).is_finite() => {
                self.not_finite(ty, bits)
            }
            Op::Const => Atom { ty, kind: Kind::Literal(bits) },
            // Poison may be anything.
            _ => Atom { ty, kind: self.names[value.index()].unwrap_or(Kind::Literal(0)) },
        }
    }

    /// No literal is infinite or NaN, and no constant expression may be.
    fn not_finite(&mut self, ty: Type, bits: u64) -> Atom {
        if !self.out.language.has_bits {
            let literal = |number| Atom { ty, kind: Kind::Literal(float::to_bits(number, ty)) };
            let zero = self.bind("A", Blanks::new(ty, &[literal(0.0)]));
            let number = float::from_bits(bits, ty);
            let dividend = if number.is_nan() { zero } else { literal(number.signum()) };
            return self.bind("A / B", Blanks::new(ty, &[dividend, zero]));
        }
        let (op, carrier) =
            if ty.width() == 16 { (Op::WordToHalf, Type::I32) } else { (Op::Bitcast, ty.as_int()) };
        let integer = Atom { ty: ty.of(carrier), kind: Kind::Literal(bits) };
        let integer = self.bind("A", Blanks::new(integer.ty, &[integer]));
        let template = self.out.language.spelling(op, integer.ty, ty).unwrap_or_default();
        self.bind(template, Blanks::new(ty, &[integer]))
    }
}
