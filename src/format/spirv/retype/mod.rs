//! Takes the types that a device lacks out of a module. See "Small types" in `docs/spirv.md`, and
//! `docs/doubles-spirv.md`.
//!
//! One run widens f16, i16 and i8 to 32 bits, and another splits f64 and i64 into words. Memory
//! whose layout would change is declared anew as words. Both run on what the guards leave, so that
//! those have seen each operation with its own type.

mod address;
mod amount;
mod constants;
mod fields;
mod grammar;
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
use graph::{Graph, Traits, declared_kind, foreign_kind};
use names::{code_of, name_of};
use operands::{Operands, Role};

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

    fn instruction(&mut self, it: Instruction) -> Outcome {
        if self.splits && self.split_instruction(it)? {
            return Ok(());
        }
        let shape = self.graph.operands(it);
        let rest = |from: usize| it.words.get(from..).unwrap_or_default();
        let is_changed = |value| self.graph.is_changed(self.graph.type_of(value));
        let pointer = it.word(shape.results + 1);
        let is_concerned = |pointer| {
            let target = self.graph.pointer(self.graph.type_of(pointer));
            self.place(pointer).is_some() || target.is_some_and(|it| self.graph.is_changed(it.1))
        };
        match it.opcode() {
            op::TYPE_BOOL..=op::TYPE_MATRIX
            | op::TYPE_ARRAY..=op::TYPE_STRUCT
            | op::TYPE_POINTER
            | op::TYPE_FUNCTION => return self.declaration(it),
            op::CONSTANT | op::SPEC_CONSTANT if self.graph.has(it.word(1), Traits::HALVES) => {
                self.half_constant(it);
            }
            op::SPEC_CONSTANT_OP | op::SPEC_CONSTANT_COMPOSITE if self.is_global => {
                return self.specialized(it);
            }
            op::VARIABLE if self.is_global => return self.variable(it),
            op::FUNCTION => {
                (self.is_global, self.site.function) = (false, it.word(2));
                let head = [self.wide(it.word(1)), it.word(2), it.word(3), self.wide(it.word(4))];
                self.put(op::FUNCTION, &head, &[]);
            }
            _ if self.is_global => return self.other(it, shape),
            op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN
            | op::IN_BOUNDS_PTR_ACCESS_CHAIN
            | op::COPY_OBJECT
                if let Some(place) = self.place(pointer) =>
            {
                return self.chain(it, place);
            }
            op::ARRAY_LENGTH if let Some(place) = self.place(pointer) => {
                return self.array_length(it, &place);
            }
            op::ATOMIC_LOAD..=op::ATOMIC_XOR if let Some(place) = self.place(pointer) => {
                return self.atomic(it, &place);
            }
            op::ATOMIC_F_MIN_EXT | op::ATOMIC_F_MAX_EXT | op::ATOMIC_F_ADD_EXT
                if self.place(pointer).is_some() && !is_changed(it.word(2)) =>
            {
                return Err("the atomic's float shares a block with them; give it one of its own");
            }
            op::LOAD if is_concerned(pointer) || is_changed(it.word(2)) => {
                let value = self.load(pointer, rest(4))?;
                self.replace(it, value);
            }
            op::STORE if is_concerned(pointer) || is_changed(it.word(2)) => {
                return self.store(pointer, it.word(2), rest(3));
            }
            op::COPY_MEMORY if is_concerned(pointer) || is_concerned(it.word(2)) => {
                return self.copy_memory(it);
            }
            _ => return self.other(it, shape),
        }
        Ok(())
    }

    fn is_non_semantic(&self, set: u32) -> bool {
        self.graph.definition(set).string(2).starts_with(b"NonSemantic.")
    }

    /// Whether the set is one of debug information. A printed value would change its form.
    fn only_describes(&self, set: u32) -> bool {
        let name = self.graph.definition(set).string(2);
        let is_printing = name == b"NonSemantic.DebugPrintf";
        self.is_non_semantic(set) && !is_printing
            || name == b"DebugInfo"
            || name == b"OpenCL.DebugInfo.100"
    }

    fn any_operand(&self, it: Instruction, shape: Operands, test: &dyn Fn(u32) -> bool) -> bool {
        it.words.iter().enumerate().any(|(index, &id)| shape.is_id(index) && test(id))
    }

    /// Whether an operand is a value that holds a lacking type, or is such a type.
    fn meets_changed(&self, it: Instruction, shape: Operands) -> bool {
        let graph = &self.graph;
        self.any_operand(it, shape, &|id| {
            graph.is_changed(id) || graph.is_changed(graph.type_of(id))
        })
    }

    fn other(&mut self, it: Instruction, mut shape: Operands) -> Outcome {
        let (graph, has_type) = (&self.graph, shape.results == 2);
        // A packed variable is still there, but with another type.
        let is_packed = |id| {
            self.places.get(u64::from(id)).is_some_and(|it| !it.is_address())
                || self.splits && self.is_staged_apart(id)
        };
        let is_gone = |id| graph.has(self.wide(id), Traits::REMOVED);
        match it.opcode() {
            op::EXT_INST if [self.module.glsl, self.module.trinary].contains(&it.word(3)) => {
                shape.role = Role::Computes;
            }
            op::EXT_INST if self.splits && !self.only_describes(it.word(3)) => {
                shape.role = Role::Other
            }
            // The other sets move values, or only describe them.
            op::EXT_INST | op::EXT_INST_WITH_FORWARD_REFS_KHR => {
                let is_removed = |id| graph.has(id, Traits::REMOVED);
                if self.is_non_semantic(it.word(3)) && self.any_operand(it, shape, &is_removed) {
                    self.graph.mark(it.word(2), Traits::REMOVED);
                } else {
                    self.copy(it, true);
                }
                return Ok(());
            }
            op::F_DOT2_MIX_ACC32_VALVE | op::F_DOT2_MIX_ACC16_VALVE => shape.role = Role::Computes,
            op::VECTOR_EXTRACT_DYNAMIC..=op::COMPOSITE_CONSTRUCT
            | op::TRANSPOSE
            | op::CONVERT_U_TO_ACCELERATION_STRUCTURE_KHR
            | op::READ_CLOCK_KHR
                if self.splits =>
            {
                shape.role = Role::Computes;
            }
            op::VARIABLE
            | op::ACCESS_CHAIN..=op::PTR_ACCESS_CHAIN
            | op::IN_BOUNDS_PTR_ACCESS_CHAIN => {
                shape.role = Role::Moves;
            }
            _ => {}
        }
        let is_address_of_small =
            |id| shape.role == Role::Other && it.opcode() != op::STORE && self.place(id).is_some();
        // Modf and Frexp store through their pointer, whatever has become of it.
        let stores = self.splits && it.opcode() == op::EXT_INST && self.meets_changed(it, shape);
        if !stores && self.any_operand(it, shape, &|id| is_packed(id) || is_address_of_small(id))
            || has_type && is_gone(it.word(1))
        {
            return Err(ESCAPES);
        }
        let is_concerned =
            has_type && graph.is_changed(it.word(1)) || self.meets_changed(it, shape);
        match shape.role {
            Role::Computes if is_concerned && has_type && !self.is_global => {
                let value =
                    if self.splits { self.compute_split(it)? } else { self.compute(it, shape)? };
                self.replace(it, value);
            }
            Role::Other | Role::Computes if is_concerned => {
                return Err(match it.opcode() {
                    op::TYPE_COOPERATIVE_MATRIX_KHR | op::TYPE_COOPERATIVE_MATRIX_NV => {
                        "a cooperative matrix cannot change its type"
                    }
                    op::TYPE_IMAGE => "an image's texels cannot change their type",
                    _ => "the instruction has no form in 32 bits",
                });
            }
            _ => self.copy(it, has_type),
        }
        Ok(())
    }
}
