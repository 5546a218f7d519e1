//! Compiles a function to steps. This part does values and control flow.

mod arithmetic;
mod geometry;
mod memory;

use super::{End, Program, Register, Scalar, Step, width_in_registers};
use crate::collections::Dictionary;
use crate::error::excerpt;
use crate::ir::{Cfg, Foreign, Function, Layout, Op, Symbols, Type, Value, validate};
use alloc::{format, string::String, vec, vec::Vec};

/// A batch of one then takes 32 MiB.
const MAX_REGISTERS: usize = 1 << 22;

/// On failure, the end of a sentence that begins with the function's name.
type Compiled<T = ()> = Result<T, String>;

struct Compiler<'a> {
    function: &'a Function,
    /// The library's, for callees.
    names: &'a mut Symbols,
    layout: Layout<'a>,
    obeys_flags: bool,
    holds_integers: Vec<bool>,
    /// By [`edge`], since one phi may have thousands.
    incoming: Dictionary<Value>,
    /// By value. Moving lanes about shares registers, and takes no step.
    registers: Vec<Vec<Register>>,
    program: Program,
    block_start: usize,
}

fn edge(phi: Value, from: Value) -> u64 {
    (phi.index() as u64) << 32 | from.index() as u64
}

pub fn compile(function: &Function, names: &mut Symbols, obeys_flags: bool) -> Compiled<Program> {
    if function.header.is_excerpt {
        return Err("is SPIR-V, of which only the instructions to lower are read".into());
    }
    let mut cfg = Cfg::default();
    validate(function, &mut cfg).map_err(|flaw| format!("is not valid: {}", flaw.0.2))?;
    let program = Program {
        parameters: function.params.iter().map(|&param| function[param].ty).collect(),
        result: Type::VOID,
        constants: Vec::new(),
        registers: 0,
        steps: Vec::new(),
        blocks: Vec::new(),
    };
    let registers = vec![Vec::new(); function.value_count()];
    let layout = Layout::new(&function.symbols);
    let mut incoming = Dictionary::default();
    for &phi in function.order.iter().filter(|&&it| function[it].op == Op::Phi) {
        for &[value, label] in function.operands(phi).as_chunks().0 {
            incoming.entry(edge(phi, label), || value);
        }
    }
    let holds_integers = memory::roots_of_integers(function);
    let mut compiler = Compiler {
        function,
        names,
        layout,
        obeys_flags,
        holds_integers,
        incoming,
        registers,
        program,
        block_start: 0,
    };
    for &param in &function.params {
        compiler.registers[param.index()] = compiler.fresh_for(function[param].ty)?;
    }
    // The function holds only near an estimate, so that takes the place of the argument.
    for (param, bits) in function.params.iter().filter_map(|&it| Some((it, function.estimate(it)?)))
    {
        let constant = compiler.constant(function[param].ty.element(), bits);
        compiler.registers[param.index()].fill(constant);
    }
    compiler.blocks(&cfg)?;
    Ok(compiler.program)
}

impl Compiler<'_> {
    /// Each block is followed by one for each of its edges, which sets the phis.
    fn blocks(&mut self, cfg: &Cfg) -> Compiled {
        let f = self.function;
        let (mut numbers, mut next) = (vec![0; cfg.block_count()], 0);
        for &block in cfg.reverse_postorder() {
            numbers[block as usize] = next;
            next += 1 + cfg.successors(block).len() as u32;
        }
        for &block in cfg.reverse_postorder() {
            let [label, body @ .., last] = &f.order[cfg.range(block)] else { continue };
            for &value in body.iter().filter(|&&it| !matches!(f[it].op, Op::Phi | Op::Debug)) {
                self.registers[value.index()] = self.instruction(value)?;
                if self.program.registers > MAX_REGISTERS {
                    return Err("is too large to run".into());
                }
            }
            let end = self.terminator(*last, numbers[block as usize] + 1)?;
            self.end_block(end);
            for &successor in cfg.successors(block) {
                self.set_phis(*label, &f.order[cfg.range(successor)][1..])?;
                self.end_block(End::Branch(0, vec![(0, numbers[successor as usize])]));
            }
        }
        self.fresh();
        Ok(())
    }

    fn end_block(&mut self, end: End) {
        let start = core::mem::replace(&mut self.block_start, self.program.steps.len());
        self.program.blocks.push((start..self.block_start, end));
    }

    fn terminator(&mut self, value: Value, first_edge: u32) -> Compiled<End> {
        let (f, operands) = (self.function, self.function.operands(value));
        Ok(match (f[value].op, operands) {
            (Op::Unreachable, _) => End::Unreachable,
            (Op::Ret, []) => End::Return(Vec::new()),
            (Op::Ret, &[result]) => {
                self.program.result = self.as_pair(f[result].ty);
                End::Return(self.of(result)?)
            }
            (Op::Br, [_]) => End::Branch(0, vec![(0, first_edge)]),
            (Op::Br, &[test, _, _]) => {
                End::Branch(self.of(test)?[0], vec![(1, first_edge), (0, first_edge + 1)])
            }
            (Op::Switch, [test, default, cases @ ..]) if f[*default].op == Op::Label => {
                let mut targets = Vec::new();
                for (edge, &[case, label]) in (first_edge + 1..).zip(cases.as_chunks().0) {
                    let case = f.bits(case).filter(|_| f[label].op == Op::Label);
                    targets.push((case.ok_or_else(|| self.cannot_run(value))?, edge));
                }
                targets.push((0, first_edge));
                End::Branch(self.of(*test)?[0], targets)
            }
            _ => return Err(self.cannot_run(value)),
        })
    }

    /// Through copies, since one phi may read another.
    fn set_phis(&mut self, from: Value, block: &[Value]) -> Compiled {
        let (f, mut moves) = (self.function, Vec::new());
        for &phi in block.iter().take_while(|&&it| f[it].op == Op::Phi) {
            let sources = self.of(*self.incoming.get(edge(phi, from)).unwrap_or(&phi))?;
            for (source, to) in sources.into_iter().zip(self.of(phi)?) {
                moves.push((self.emit(Op::Freeze, Type::I64, &[source]), to));
            }
        }
        for (copy, to) in moves {
            let scalar = Scalar { op: Op::Freeze, imm: 0, ty: Type::I64, result: Type::I64 };
            self.program.steps.push(Step::Compute { scalar, operands: [copy; 3], to });
        }
        Ok(())
    }

    fn fresh(&mut self) -> Register {
        self.program.registers += 1;
        self.program.registers as Register - 1
    }

    fn fresh_for(&mut self, ty: Type) -> Compiled<Vec<Register>> {
        self.lane_type(ty)?;
        Ok((0..width_in_registers(ty)).map(|_| self.fresh()).collect())
    }

    /// A struct of two numbers, such as a shared function gives, as a pair. Any other type as it is.
    fn as_pair(&self, ty: Type) -> Type {
        match self.function.symbols.aggregates.get(ty).map(|it| &it.members[..]) {
            Some(&[first, second]) if first.lanes() == second.lanes() => {
                first.pair(second).unwrap_or(ty)
            }
            _ => ty,
        }
    }

    /// What a lane is computed as. A pointer is an offset into the input's own memory.
    fn lane_type(&self, ty: Type) -> Compiled<Type> {
        match self.function.symbols.foreign(ty) {
            // An intrinsic's pair, whose fields are only moved about under this type.
            _ if ty.is_tuple() && ty != Type::QUAD => Ok(Type::I64),
            Some(Foreign::Pointer { .. }) => Ok(Type::I64),
            None if ty.width() > 0 || ty == Type::VOID => Ok(ty.element()),
            _ => Err(format!("uses the type {}", excerpt(&self.function.symbols.type_name(ty)))),
        }
    }

    fn constant(&mut self, ty: Type, bits: u64) -> Register {
        let register = self.fresh();
        self.program.constants.push((register, ty, bits));
        register
    }

    /// A value's registers, one for each lane.
    fn of(&mut self, value: Value) -> Compiled<Vec<Register>> {
        let (f, node) = (self.function, self.function[value]);
        if self.registers[value.index()].is_empty() {
            self.registers[value.index()] = match node.op {
                Op::Phi => self.fresh_for(node.ty)?,
                Op::Const | Op::Zero | Op::Undef | Op::Poison => {
                    let ty = self.as_pair(node.ty);
                    let constant = self.constant(self.lane_type(ty)?, node.payload());
                    vec![constant; width_in_registers(ty)]
                }
                Op::Vector => {
                    let lanes = f.operands(value).iter().map(|&lane| Ok(self.of(lane)?[0]));
                    lanes.collect::<Compiled<_>>()?
                }
                Op::Global => {
                    return Err(format!("uses @{}", excerpt(f.symbols.name(node.symbol()))));
                }
                _ => return Err("uses a constant that cannot be evaluated".into()),
            };
        }
        Ok(self.registers[value.index()].clone())
    }

    /// A step whose result has its operands' type.
    fn emit(&mut self, op: Op, ty: Type, operands: &[Register]) -> Register {
        self.compute(Scalar { op, imm: 0, ty, result: ty }, operands)
    }

    fn compute(&mut self, scalar: Scalar, given: &[Register]) -> Register {
        let (to, operands) = (
            self.fresh(),
            [0, 1, 2].map(|at| given.get(at).or(given.first()).copied().unwrap_or(0)),
        );
        self.program.steps.push(Step::Compute { scalar, operands, to });
        to
    }

    #[cold]
    fn cannot_run(&self, value: Value) -> String {
        let op = self.function[value].op;
        match self.function.callee(value) {
            Some(callee) => format!("calls {}", excerpt(callee)),
            None if op.is_in_llvm() => format!("uses {}", op.llvm_name()),
            None => "uses an instruction that cannot be run".into(),
        }
    }
}
