//! Takes the types that a device lacks out of a module. See "Small types" in `docs/spirv.md`, and
//! `docs/doubles-spirv.md`.
//!
//! One run widens f16, i16 and i8 to 32 bits, and another splits f64 and i64 into words. Memory
//! whose layout would change is declared anew as words. Both run on what the guards leave, so that
//! those have seen each operation with its own type.

mod address;
mod amount;
mod constants;
mod dispatch;
mod fields;
pub mod grammar;
mod graph;
mod helpers;
mod layout;
mod memory;
mod names;
mod operands;
mod output;
mod place;
mod preamble;
mod small;
mod split;
mod types;
mod variables;

use super::module::{
    BOUND_WORD, HEADER_WORDS, Instruction, MAX_BOUND, Module, instructions, too_many_ids,
};
use crate::collections::Dictionary;
use crate::error::{Code, Fault, Span};
use crate::format::{Record, Request};
use crate::ir::{Kinds, Symbols, Type};
use crate::options::Target;
use crate::target::Profile;
use alloc::{format, vec::Vec};
use grammar::{memory_model, op};
use graph::{Graph, declared_kind, foreign_kind};
pub use names::{code_of, name_of};
pub use operands::Operands;

/// The error says why an instruction cannot be done without the types.
type Outcome<T = ()> = Result<T, &'static str>;

/// The types that are split. Any other is widened.
pub const SPLIT: Kinds = Kinds::F64.union(Kinds::I64);

const ESCAPES: &str = "a pointer among these types is used other than to load or to store";

/// The most parts of types that one instruction may visit. An instruction has fewer operands.
const MAX_STEPS: u32 = 60_000;

struct Emulator<'a> {
    module: Module<'a>,
    graph: Graph<'a>,
    /// Whether the lacking types are those of 64 bits.
    splits: bool,
    /// The lacking types that the input declares, and the narrow ones that stay.
    widened: Kinds,
    remaining: Kinds,
    /// The widths, as integers, of the floats that are not IEEE's. Those still need their storage.
    foreign: Kinds,
    has_vulkan_memory_model: bool,
    packs_workgroup: bool,
    /// The target has no stage that takes or gives an array of vertices.
    has_only_plain_stages: bool,
    casts_addresses: bool,
    /// Between stages: by struct or variable, and by pointer.
    twins: Dictionary<u32>,
    lanes: Dictionary<split::interface::Lane>,
    /// By pointer, and by value.
    places: Dictionary<place::Place>,
    origins: Dictionary<fields::Origin>,
    /// Each block of the input, and the block of words that stands for it.
    namesakes: Vec<(u32, u32)>,
    /// The block of words behind addresses, or zero.
    addressed_block: u32,
    helpers: helpers::Helpers,
    loopings: Vec<split::loops::Looping>,
    /// The instruction being written.
    site: helpers::Site,
    /// Whether functions work out some constants, and whether this one is yet to.
    has_deferred: bool,
    awaits_deferred: bool,
    steps_left: u32,

    bound: u32,
    decorations: Vec<u32>,
    globals: Vec<u32>,
    code: Vec<u32>,
    /// The functions that loop over matrices, and the label of the block being written in one.
    looping_code: Vec<u32>,
    block: u32,
    /// No function has begun yet.
    is_global: bool,
    /// The result of the instruction that was just written, or zero, and where that starts.
    newest: (u32, usize),
    /// Where this block's `OpSelectionMerge` starts, once it is written.
    merge_at: Option<usize>,
}

/// Each lacking type that the module declares, or else only asks the device for, and where.
pub fn mentions(module: &Module, lacking: Kinds) -> Vec<(Type, Span)> {
    let (mut found, mut seen, mut foreign) = (Vec::new(), Kinds::empty(), Kinds::empty());
    // Every shader for WebGPU lacks 64 bits, and few have them.
    let lacking = lacking - (SPLIT - module.elements - module.computes_with);
    let end = if lacking.is_empty() { 0 } else { module.functions_start() };
    for kinds_of in [declared_kind, preamble::served_kinds] {
        for it in instructions(module.words, HEADER_WORDS..end) {
            // 16-bit storage is for either type, and stays if the module keeps one.
            let kinds = kinds_of(it);
            if !kinds.intersects(seen) {
                seen |= kinds;
                found.extend((kinds & lacking).types().last().map(|ty| (ty, it.span())));
            }
            foreign |= foreign_kind(it);
        }
        seen |= foreign;
    }
    found
}

/// What a run needs beside its module.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// As the user gave it, for the places of errors and rewrites.
    pub input: &'a [u32],
    pub profile: &'a Profile<'a>,
    pub request: &'a Request<'a>,
    pub sheds_trinary: bool,
}

/// What a run has to tell, beside the module that it gives.
pub struct Findings<'a> {
    pub records: &'a mut Vec<Record>,
    pub warnings: &'a mut Vec<Fault<Span>>,
    pub symbols: &'a mut Symbols,
}

/// `words`, which earlier steps made of the input, without the `lacking` types. Those are all
/// small, or all have 64 bits. It must have been scanned once.
pub fn emulate(
    words: &[u32],
    lacking: Kinds,
    job: Job,
    findings: Findings,
) -> Result<Vec<u32>, Fault<Span>> {
    // Those steps have moved what follows them, so the input itself tells where a fault is.
    let locate = |fault: Fault<Span>| {
        retyped(job.input, lacking, job).err().unwrap_or(fault.at(Span::default()))
    };
    let (emulator, out) = retyped(words, lacking, job).map_err(locate)?;
    emulator.define_helpers(out, job, findings)
}

/// The output, but for the helpers that it calls.
fn retyped<'a>(
    words: &'a [u32],
    lacking: Kinds,
    job: Job,
) -> Result<(Emulator<'a>, Vec<u32>), Fault<Span>> {
    let mut emulator = Emulator::new(words, lacking)?;
    emulator.has_only_plain_stages = job.profile.target == Target::WebGpu;
    let types =
        emulator.widened.types().filter_map(|ty| ty.suffix()).collect::<Vec<_>>().join(", ");
    let refuse = |emulator: &Emulator, it: Instruction, reason: &str| {
        let message = match name_of(code_of(&emulator.module, it)).filter(|_| emulator.splits) {
            Some(name) => format!("cannot lower {name} without {types}: {reason}"),
            None => format!("cannot do without {types}: {reason}"),
        };
        Fault::new(Code::Unsupported, it.span(), message)
    };
    let preamble_end = emulator.module.preamble_end;
    for it in instructions(words, preamble_end..words.len()) {
        emulator.steps_left = MAX_STEPS;
        (emulator.site.at, emulator.site.code) = (it.at, code_of(&emulator.module, it));
        let outcome = match emulator.has_deferred {
            false => emulator.instruction(it),
            true => emulator.instruction_among_deferred(it),
        };
        outcome.map_err(|reason| refuse(&emulator, it, reason))?;
        if emulator.bound > MAX_BOUND {
            return Err(too_many_ids());
        }
    }
    let mut out = words[..HEADER_WORDS].to_vec();
    out[BOUND_WORD] = emulator.bound;
    for it in instructions(words, HEADER_WORDS..preamble_end) {
        emulator.preface(it, &mut out).map_err(|reason| refuse(&emulator, it, reason))?;
    }
    for section in
        [&emulator.decorations, &emulator.globals, &emulator.code, &emulator.looping_code]
    {
        out.extend_from_slice(section);
    }
    Ok((emulator, out))
}

impl<'a> Emulator<'a> {
    fn new(words: &'a [u32], lacking: Kinds) -> Result<Self, Fault<Span>> {
        let mut module = Module::scan(words, 0, &[])?;
        let (mut declared, mut foreign, mut has_vulkan_memory_model) =
            (Kinds::empty(), Kinds::empty(), false);
        for it in instructions(words, HEADER_WORDS..module.functions_start()) {
            declared |= declared_kind(it);
            foreign |= foreign_kind(it);
            match (it.opcode(), it.word(2)) {
                (op::MEMORY_MODEL, model) => {
                    has_vulkan_memory_model = model == memory_model::VULKAN
                }
                (op::TYPE_MATRIX, column) => {
                    *module.declared.slot(op::TYPE_MATRIX, &[column, it.word(3)]) = it.word(1);
                }
                _ => {}
            }
        }
        let mut emulator = Emulator {
            graph: Graph::new(words, lacking)?,
            module,
            splits: lacking.intersects(SPLIT),
            widened: declared & lacking,
            remaining: declared - lacking,
            foreign,
            has_vulkan_memory_model,
            packs_workgroup: false,
            has_only_plain_stages: false,
            casts_addresses: false,
            twins: Dictionary::default(),
            lanes: Dictionary::default(),
            places: Dictionary::default(),
            origins: Dictionary::default(),
            namesakes: Vec::new(),
            addressed_block: 0,
            helpers: Default::default(),
            loopings: Vec::new(),
            site: Default::default(),
            has_deferred: false,
            awaits_deferred: false,
            steps_left: 0,
            bound: words[BOUND_WORD],
            decorations: Vec::new(),
            globals: Vec::new(),
            code: Vec::new(),
            looping_code: Vec::new(),
            block: 0,
            is_global: true,
            newest: (0, 0),
            merge_at: None,
        };
        emulator.packs_workgroup = !emulator.splits && emulator.must_pack_workgroup();
        Ok(emulator)
    }
}
