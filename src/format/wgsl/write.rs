//! Prints a lowered helper as a WGSL function, one `let` for each instruction.
//!
//! Every integer is a `u32`, and a narrower one keeps its high bits clear.

use crate::error::Code;
use crate::ir::Fault;
use crate::ir::{Function, Kinds, Language, Op, Predicate, Type, Value, float};
use crate::target::{Legality, Support};
use alloc::{format, string::String, vec, vec::Vec};

/// The float built-ins that are one operation, for reading and for writing.
#[rustfmt::skip]
const BUILT_INS: &[(&str, Op)] = &[
    ("sin", Op::Sin), ("cos", Op::Cos), ("tan", Op::Tan),
    ("asin", Op::Asin), ("acos", Op::Acos), ("atan", Op::Atan), ("atan2", Op::Atan2),
    ("sinh", Op::Sinh), ("cosh", Op::Cosh), ("tanh", Op::Tanh),
    ("asinh", Op::Asinh), ("acosh", Op::Acosh), ("atanh", Op::Atanh),
    ("exp", Op::Exp), ("exp2", Op::Exp2), ("log", Op::Log), ("log2", Op::Log2),
    ("pow", Op::Pow), ("sqrt", Op::Sqrt), ("fma", Op::Fma),
    ("floor", Op::Floor), ("ceil", Op::Ceil), ("trunc", Op::FTrunc), ("round", Op::RoundEven),
    ("abs", Op::FAbs), ("min", Op::MinNum), ("max", Op::MaxNum),
];

/// `A`, `B` and `C` are the operands, and `X` and `Y` the first two as signed. `T` is the result's
/// type, and `S` and `U` are the signed and unsigned integers of its shape.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &[Op])] = &[
    ("A + B", &[Op::Add, Op::FAdd]), ("A - B", &[Op::Sub, Op::FSub]),
    ("A * B", &[Op::Mul, Op::FMul]), ("A / B", &[Op::UDiv, Op::FDiv]),
    ("A % B", &[Op::URem, Op::FRem]), ("T(X / Y)", &[Op::SDiv]), ("T(X % Y)", &[Op::SRem]),
    ("A << B", &[Op::Shl]), ("A >> B", &[Op::LShr]), ("T(X >> B)", &[Op::AShr]),
    ("A & B", &[Op::And]), ("A | B", &[Op::Or]), ("A ^ B", &[Op::Xor]),
    ("-A", &[Op::FNeg]), ("A * B + C", &[Op::FMulAdd]), ("ldexp(A, Y)", &[Op::Ldexp]),
    ("select(C, B, A)", &[Op::Select]), ("A", &[Op::Freeze, Op::Trunc]),
    ("T(A)", &[Op::ZExt, Op::UIToFP, Op::FPToUI, Op::ToHalf, Op::FromHalf]),
    ("T(X)", &[Op::SExt, Op::SIToFP]), ("T(S(A))", &[Op::FPToSI]),
    ("bitcast<T>(A)", &[Op::Bitcast]), ("A[B]", &[Op::ExtractElement]),
    ("fract(A)", &[Op::Frac]),
    ("min(A, B)", &[Op::UMin]), ("max(A, B)", &[Op::UMax]),
    ("T(min(X, Y))", &[Op::SMin]), ("T(max(X, Y))", &[Op::SMax]), ("T(abs(X))", &[Op::Abs]),
    ("countOneBits(A)", &[Op::CtPop]), ("countLeadingZeros(A)", &[Op::Ctlz]),
    ("countTrailingZeros(A)", &[Op::Cttz]), ("reverseBits(A)", &[Op::BitReverse]),
];

/// In the order of [`Predicate`].
#[rustfmt::skip]
const COMPARISONS: [&str; Predicate::NAMES.len()] = [
    "T(false)", "A == B", "A > B", "A >= B", "A < B", "A <= B", "(A < B) | (A > B)",
    "(A == A) & (B == B)", "(A != A) | (B != B)", "!((A < B) | (A > B))",
    "!(A <= B)", "!(A < B)", "!(A >= B)", "!(A > B)", "A != B", "T(true)",
    "A == B", "A != B", "A > B", "A >= B", "A < B", "A <= B", "X > Y", "X >= Y", "X < Y", "X <= Y",
];

pub fn built_in_named(name: &str) -> Option<Op> {
    BUILT_INS.iter().find(|row| row.0 == name).map(|row| row.1)
}

/// Keeps the rules from using what WGSL cannot say, or what the source's own names hide.
pub fn restrict(legality: &mut Legality, is_hidden: &dyn Fn(&str) -> bool) {
    let is_spelt = |op: &Op| {
        BUILT_INS.iter().any(|row| row.1 == *op) || SPELLINGS.iter().any(|row| row.1.contains(op))
    };
    for &op in Op::ALL.iter().filter(|op| op.is_intrinsic() && !is_spelt(op)) {
        let is_built_in = !op.spellings(Language::Wgsl).is_empty();
        legality.set(op, Kinds::ANY, if is_built_in { Support::Carried } else { Support::Missing });
    }
    // Unlike SPIR-V's, it is defined for negative operands.
    legality.set(Op::SRem, Kinds::INT, Support::Native);
    legality.set(Op::Frac, Kinds::F16_F32, Support::Native);
    // It need not be fused.
    legality.set(Op::Fma, Kinds::ANY, Support::Carried);
    let spelt = SPELLINGS.iter().filter_map(|(spelling, ops)| {
        Some((spelling.trim_start_matches("T(").split_once('(')?.0, ops[0]))
    });
    for (name, op) in BUILT_INS.iter().copied().chain(spelt) {
        if op.is_intrinsic() && is_hidden(name) {
            legality.set(op, Kinds::ANY, Support::Missing);
        }
    }
}

pub fn type_name(ty: Type) -> String {
    let element = match ty.element() {
        Type::I1 => "bool",
        Type::F16 => "f16",
        Type::F32 => "f32",
        _ => "u32",
    };
    shaped(ty, element)
}

fn shaped(ty: Type, element: &str) -> String {
    if ty.is_vector() { format!("vec{}<{element}>", ty.lanes()) } else { element.into() }
}

/// Prints `function`, whose only branches are the builder's.
pub fn helper(function: &Function, name: &str, avoids_select: bool) -> Result<String, Fault> {
    let names = vec![String::new(); function.value_count()];
    let mut printer = Printer { function, names, count: 0, out: String::new(), blocks: Vec::new() };
    let mut parameters = Vec::new();
    for (&parameter, name) in function.params.iter().zip(["a", "b", "c"]) {
        printer.names[parameter.index()] = name.into();
        parameters.push(format!("{name}: {}", type_name(function[parameter].ty)));
    }
    let branches = branches(function);
    for value in outliving_their_loop(function, &branches) {
        let name = printer.fresh();
        printer.line(&format!("var {name}: {};", type_name(function[value].ty)));
        printer.names[value.index()] = name;
    }
    for (position, branch) in branches.into_iter().enumerate() {
        match branch {
            Some(branch) => printer.branch(position, branch),
            None if avoids_select && function[function.order[position]].op == Op::Select => {
                printer.select_by_if(function.order[position]);
            }
            None => printer.statement(function.order[position])?,
        }
    }
    let result = type_name(function[function.params[0]].ty);
    Ok(format!("fn {name}({}) -> {result} {{\n{}}}\n", parameters.join(", "), printer.out))
}

/// What a branch does. The builder nests them properly.
#[derive(Clone, Copy, PartialEq)]
enum Branch {
    OpensLoop,
    ClosesLoop,
    OpensIf,
    ClosesIf,
}

/// The branch at each position, if there is one.
fn branches(function: &Function) -> Vec<Option<Branch>> {
    let mut joins = Vec::new();
    let classify = |pair: &[Value]| match (function[pair[0]].op, function.operands(pair[0])) {
        (Op::Br, &[label]) if joins.pop_if(|join| *join == label).is_some() => {
            Some(Branch::ClosesIf)
        }
        (Op::Br, &[_, taken, join]) if taken == pair[1] => {
            joins.push(join);
            Some(Branch::OpensIf)
        }
        (Op::Br, [_]) => Some(Branch::OpensLoop),
        (op, _) => (op == Op::Br).then_some(Branch::ClosesLoop),
    };
    function.order.windows(2).map(classify).chain([None]).collect()
}

fn outliving_their_loop(function: &Function, branches: &[Option<Branch>]) -> Vec<Value> {
    let (mut found, mut open, mut starts) = (Vec::new(), Vec::new(), Vec::new());
    let mut is_out_of_scope = vec![false; function.value_count()];
    for (&value, branch) in function.order.iter().zip(branches) {
        for &operand in function.operands(value) {
            if core::mem::take(&mut is_out_of_scope[operand.index()]) {
                found.push(operand);
            }
        }
        match branch {
            Some(Branch::OpensLoop) => starts.push(open.len()),
            Some(Branch::ClosesLoop) => {
                let closed = open.drain(starts.pop().unwrap_or(0)..);
                closed.for_each(|value: Value| is_out_of_scope[value.index()] = true);
            }
            _ if function[value].op == Op::Label => {}
            _ => open.push(value),
        }
    }
    found
}

struct Printer<'f> {
    function: &'f Function,
    names: Vec<String>,
    count: usize,
    out: String,
    /// For each open loop or `if`, its phis and their variables.
    blocks: Vec<Vec<(Value, String)>>,
}

impl Printer<'_> {
    fn line(&mut self, text: &str) {
        (0..=self.blocks.len()).for_each(|_| self.out += "  ");
        self.out += text;
        self.out += "\n";
    }

    fn fresh(&mut self) -> String {
        self.count += 1;
        format!("v{}", self.count)
    }

    fn declare(&mut self, keyword: &str, text: &str) -> String {
        let name = self.fresh();
        self.line(&format!("{keyword} {name} = {text};"));
        name
    }

    fn define(&mut self, value: Value, text: &str) {
        match self.names[value.index()].as_str() {
            "" => self.names[value.index()] = self.declare("let", text),
            variable => self.line(&format!("{variable} = {text};")),
        }
    }

    fn statement(&mut self, value: Value) -> Result<(), Fault> {
        let function = self.function;
        match (function[value].op, function.operands(value)) {
            (Op::Label | Op::Phi, _) => {}
            (Op::Ret, &[result]) => {
                let result = self.operand(result);
                self.line(&format!("return {result};"));
            }
            (Op::InsertElement, &[vector, lane, index]) => {
                let [vector, lane, index] = [vector, lane, index].map(|it| self.operand(it));
                let copy = self.declare("var", &vector);
                self.line(&format!("{copy}[{index}] = {lane};"));
                self.define(value, &copy);
            }
            (op, _) => {
                let Some(text) = self.expression(value) else {
                    let ty = function.operating_type(value);
                    let (op, ty) = (op.name(ty), function.symbols.type_name(ty));
                    let message = format!("its lowering needs {op} on {ty}, which WGSL lacks");
                    return Err(Fault::new(Code::Unsupported, value, message));
                };
                self.define(value, &text);
            }
        }
        Ok(())
    }

    fn select_by_if(&mut self, value: Value) {
        let operands = self.function.operands(value);
        let [condition, chosen, other] = [0, 1, 2].map(|index| self.operand(operands[index]));
        let (result, ty) = (self.declare("var", &other), self.function[operands[0]].ty);
        for index in 0..if ty.is_vector() { ty.lanes() } else { 1 } {
            let lane = if ty.is_vector() { format!("[{index}]") } else { String::new() };
            self.line(&format!("if {condition}{lane} {{ {result}{lane} = {chosen}{lane}; }}"));
        }
        self.define(value, &result);
    }

    /// A phi is a variable that starts as its first operand, and takes its second as the block ends.
    fn branch(&mut self, position: usize, branch: Branch) {
        let function = self.function;
        let operands = function.operands(function.order[position]);
        if matches!(branch, Branch::OpensLoop | Branch::OpensIf) {
            let after = function.order[position..].iter();
            let block = after.skip_while(|&value| Some(value) != operands.last()).skip(1);
            let mut phis = Vec::new();
            for &phi in block.take_while(|&&value| function[value].op == Op::Phi) {
                let initial = self.operand(function.operands(phi)[0]);
                phis.push((phi, self.declare("var", &initial)));
            }
            let opener = match branch {
                Branch::OpensIf => format!("if {} {{", self.operand(operands[0])),
                _ => "loop {".into(),
            };
            self.line(&opener);
            self.blocks.push(phis.clone());
            if branch == Branch::OpensLoop {
                phis.iter().for_each(|(phi, variable)| self.define(*phi, variable));
            }
            return;
        }
        let phis = self.blocks.last().cloned().unwrap_or_default();
        for (phi, variable) in &phis {
            let next = self.operand(function.operands(*phi)[2]);
            self.line(&format!("{variable} = {next};"));
        }
        if branch == Branch::ClosesLoop {
            let again = self.operand(operands[0]);
            self.line(&format!("if !{again} {{ break; }}"));
        }
        self.blocks.pop();
        self.line("}");
        if branch == Branch::ClosesIf {
            phis.iter().for_each(|(phi, variable)| self.define(*phi, variable));
        }
    }

    fn expression(&mut self, value: Value) -> Option<String> {
        let function = self.function;
        let (node, operands) = (function[value], function.operands(value));
        let (ty, from) = (node.ty, function[*operands.first()?].ty);
        let is_narrow = |ty: Type| matches!(ty.element(), Type::I8 | Type::I16);
        let counts_bits = matches!(node.op, Op::Ctlz | Op::Cttz | Op::BitReverse);
        if ty.width().max(from.width()) > 32 || counts_bits && is_narrow(ty) {
            return None;
        }
        let texts = self.run_time_operands(value);
        let spelling = match (node.op, from.element(), ty.element()) {
            (Op::ICmp | Op::FCmp, ..) => COMPARISONS[usize::from(node.imm)],
            (Op::Xor, Type::I1, _) if function.bits(operands[1]) == Some(1) => "!A",
            (Op::Xor, Type::I1, _) => "A != B",
            (Op::Trunc, _, Type::I1) => "T(A & U(1))",
            (Op::SExt | Op::SIToFP, Type::I1, _) => "T(-S(A))",
            (Op::Bitcast, Type::F16, _) => {
                return Some(by_lane(ty, &texts[0], "bitcast<u32>(vec2(A, 0h))"));
            }
            (Op::Bitcast, _, Type::F16) => {
                return Some(by_lane(ty, &texts[0], "bitcast<vec2<f16>>(A).x"));
            }
            (op, ..) => match BUILT_INS.iter().find(|row| row.1 == op) {
                Some((name, _)) => return Some(format!("{name}({})", texts.join(", "))),
                None => SPELLINGS.iter().find(|row| row.1.contains(&op))?.0,
            },
        };
        let signed = |index: usize| {
            let ty = function[operands[index]].ty;
            let text = format!("{}({})", shaped(ty, "i32"), texts[index]);
            if is_narrow(ty) { format!("extractBits({text}, 0, {})", ty.width()) } else { text }
        };
        let mut text = String::new();
        for (index, letter) in spelling.char_indices() {
            let is_alone = !spelling[index + 1..].starts_with(char::is_lowercase);
            match letter {
                'A'..='C' if is_alone => text += &texts[letter as usize - 'A' as usize],
                'X' | 'Y' => text += &signed(letter as usize - 'X' as usize),
                'T' if is_alone => text += &type_name(ty),
                'S' => text += &shaped(ty, "i32"),
                'U' => text += &shaped(ty, "u32"),
                _ => text.push(letter),
            }
        }
        Some(if is_narrow(ty) { format!("({text}) & {}", literal(ty, ty.mask())) } else { text })
    }

    /// WGSL refuses a shader whose constant expression overflows, or divides by zero, even if the
    /// result is unused. A `let` is no constant expression.
    fn run_time_operands(&mut self, value: Value) -> Vec<String> {
        let (function, operands) = (self.function, self.function.operands(value));
        let is_checked =
            match (function[value].op, operands.get(1).and_then(|&it| function.bits(it))) {
                (Op::Shl | Op::LShr | Op::AShr, Some(count)) => count >= 32,
                (Op::UDiv | Op::SDiv | Op::URem | Op::SRem | Op::FDiv | Op::FRem, Some(0)) => true,
                (op, _) => op == Op::Ldexp,
            };
        let is_checked = is_checked || operands.iter().all(|&it| function[it].op.is_constant());
        let spell = |&operand: &Value| match self.operand(operand) {
            text if is_checked && function[operand].op.is_constant() => self.declare("let", &text),
            text => text,
        };
        operands.iter().map(spell).collect()
    }

    fn operand(&mut self, value: Value) -> String {
        let node = self.function[value];
        let (ty, bits) = (node.ty, node.payload());
        match node.op {
            Op::Const if ty.is_float() && !float::from_bits(bits, ty).is_finite() => {
                let bits = self.declare("let", &format!("{bits:#x}u"));
                let cast = if ty.width() == 16 { "vec2<f16>" } else { "f32" };
                let lane = if ty.width() == 16 { ".x" } else { "" };
                format!("{}(bitcast<{cast}>({bits}){lane})", type_name(ty))
            }
            Op::Const => literal(ty, bits),
            Op::Poison | Op::Undef => type_name(ty) + "()",
            _ => self.names[value.index()].clone(),
        }
    }
}

/// Applies a scalar `spelling` of `A` to each lane.
fn by_lane(ty: Type, operand: &str, spelling: &str) -> String {
    if !ty.is_vector() {
        return spelling.replace('A', operand);
    }
    let lane = |index| spelling.replace('A', &format!("{operand}[{index}]"));
    format!("{}({})", type_name(ty), (0..ty.lanes()).map(lane).collect::<Vec<_>>().join(", "))
}

fn literal(ty: Type, bits: u64) -> String {
    let scalar = match ty.element() {
        Type::I1 => format!("{}", bits != 0),
        // In full, since a compiler may round a half's literal toward zero.
        Type::F16 => format!("{:?}h", float::from_bits(bits, ty)),
        Type::F32 => {
            let number = f32::from_bits(bits as u32);
            let short = format!("{number:?}");
            // A compiler reads it as a double first, and refuses one above the largest float.
            let is_safe = |read: f64| read as f32 == number && read.abs() <= f32::MAX.into();
            if short.parse().is_ok_and(is_safe) {
                short + "f"
            } else {
                format!("{:?}f", f64::from(number))
            }
        }
        _ if bits > 0xFFFF => format!("{bits:#x}u"),
        _ => format!("{bits}u"),
    };
    if ty.is_vector() { format!("vec{}({scalar})", ty.lanes()) } else { scalar }
}
