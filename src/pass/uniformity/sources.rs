//! Values that are divergent, or uniform, whatever their operands are.

use crate::ir::{Foreign, Function, Op, Value};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    Divergent,
    Uniform,
    /// Divergent if an operand is.
    Operands,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convention {
    /// The host starts it, with the same arguments for all lanes.
    Kernel,
    /// A stage of the graphics pipeline.
    Shader,
    Callable,
}

impl Convention {
    pub fn of(function: &Function) -> Convention {
        match function.header.convention.map(|name| function.symbols.name(name)) {
            Some("amdgpu_kernel" | "spir_kernel") => Convention::Kernel,
            Some(
                "amdgpu_vs" | "amdgpu_ls" | "amdgpu_hs" | "amdgpu_es" | "amdgpu_gs" | "amdgpu_ps"
                | "amdgpu_cs",
            ) => Convention::Shader,
            _ => Convention::Callable,
        }
    }
}

/// Beginnings of `llvm.amdgcn.` names. Atomics are found by that word.
#[rustfmt::skip]
const DIVERGENT: &[&str] = &[
    "workitem.id.", "mbcnt.", "interp.", "lds.param.load", "lds.direct.load", "ps.live",
    "live.mask", "inverse.ballot", "init.whole.wave", "writelane", "dead",
    "mov.dpp", "update.dpp", "permlane16", "permlanex16", "permlane32", "permlane.", "ds.swizzle", "ds.ordered.", "ds.read.tr", "ds.load.tr",
    "global.load.tr", "mfma.", "smfmac.", "wmma.", "swmmac.", "call.whole.wave",
];

const UNIFORM: &[&str] = &["readfirstlane", "readlane", "ballot", "icmp", "fcmp", "if.break"];

const FLAT_MEMORY: u32 = 0;
const PRIVATE_MEMORY: u32 = 5;

pub(super) fn classify(function: &Function, value: Value) -> Source {
    let node = &function[value];
    let operands = function.operands(value);
    let divergent_if = |it| if it { Source::Divergent } else { Source::Operands };
    match node.op {
        Op::Param => divergent_if(node.imm == 0 && Convention::of(function) != Convention::Kernel),
        Op::Atomic if operands.len() > 1 => Source::Divergent,
        // Each lane has its own private memory, and a flat pointer may point into it.
        Op::Load | Op::Atomic => {
            let space = operands.first().and_then(|&pointer| address_space(function, pointer));
            divergent_if(matches!(space, None | Some(FLAT_MEMORY | PRIVATE_MEMORY)))
        }
        Op::Call | Op::Intrinsic => classify_call(function, value),
        Op::Jump => Source::Divergent,
        _ => Source::Operands,
    }
}

fn classify_call(function: &Function, call: Value) -> Source {
    if let Some(name) = amdgcn_intrinsic(function, call) {
        let is_in = |list: &[&str]| list.iter().any(|start| name.starts_with(start));
        return match () {
            () if is_in(UNIFORM) => Source::Uniform,
            () if is_in(DIVERGENT) || name.contains("atomic") => Source::Divergent,
            () => Source::Operands,
        };
    }
    if function.callee(call).is_some_and(|name| name.starts_with("llvm.")) {
        return Source::Operands;
    }
    match function.operands(call).first().map(|&callee| &function[callee]) {
        Some(asm) if asm.op == Op::Asm && gives_scalars(function.symbols.name(asm.symbol())) => {
            Source::Uniform
        }
        _ => Source::Divergent,
    }
}

fn gives_scalars(constraints: &str) -> bool {
    let mut outputs =
        constraints.trim_matches('"').split(',').filter_map(|it| it.strip_prefix('='));
    outputs.all(|output| output.trim_start_matches(['&', '{']).starts_with('s'))
}

/// What follows `llvm.amdgcn.` in the name that a call calls.
pub fn amdgcn_intrinsic(function: &Function, call: Value) -> Option<&str> {
    function.callee(call)?.strip_prefix("llvm.amdgcn.")
}

pub fn address_space(function: &Function, pointer: Value) -> Option<u32> {
    match function.symbols.foreign(function[pointer].ty)? {
        Foreign::Pointer { address_space, .. } => Some(address_space),
        _ => None,
    }
}
