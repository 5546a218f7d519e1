//! One pass over the binary: checks its framing, and finds its sections, types and decorations.

use super::{codes::*, declared::Declared};
use crate::error::{Code, Fault, Span};
use crate::ir::{Flags, Kinds, Op, Type};
use crate::target::Support;
use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

pub const HEADER_WORDS: usize = 5;
pub const BOUND_WORD: usize = 3;
/// The specification's limit.
pub const MAX_BOUND: u32 = 0x3F_FFFF;
/// As an `OpName`, it marks an instruction as [`Marks::LOWERED`]. With its dot, it is no name in a
/// shader's source.
pub const LOWERED_NAME: &[u8] = b"lowerkit.ok";

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Marks: u16 {
        const DECORATED = 1;
        const RELAXED = 1 << 1;
        /// On a function: some number in it has this mark.
        const NO_CONTRACTION = 1 << 2;
        const FAST_MATH = 1 << 3;
        /// Has a rounding mode other than to nearest even.
        const DIRECTED = 1 << 4;
        /// Named by an `OpGroupDecorate`, which we do not edit.
        const GROUPED = 1 << 5;
        const TYPE = 1 << 6;
        const FUNCTION = 1 << 7;
        /// A function's variable or parameter.
        const LOCAL = 1 << 8;
        /// Gone from the output, with its name and decorations.
        const REMOVED = 1 << 9;
        /// No longer a conversion, so it may not have a rounding mode.
        const UNROUNDED = 1 << 10;
        const DEFINED = 1 << 11;
        /// Named [`LOWERED_NAME`]: a built-in that an earlier run made safe to call.
        const LOWERED = 1 << 12;
    }
}

/// What is known of an id.
#[derive(Clone, Copy, Default)]
pub struct Id {
    /// Where a numeric value is defined, or a function is named; else zero.
    pub at: u32,
    /// Of a numeric type or value.
    pub ty: Type,
    pub marks: Marks,
    pub fast_math: Flags,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Default)]
    pub struct Capabilities: u8 {
        /// Linkage or GraphARM.
        const NEEDS_NO_ENTRY_POINT = 1;
        const FLOAT_CONTROLS_2 = 1 << 1;
    }
}

/// The float widths for which some entry point asks for a mode. A function may serve several.
pub struct FloatControls {
    pub keeps_subnormals: Kinds,
    pub flushes: Kinds,
    pub truncates: Kinds,
    pub keeps_specials: Kinds,
    /// As `keeps_specials`, but not for an FPFastMathDefault that gives them up.
    preserves: Kinds,
    /// By [`Type::kind_index`].
    pub fast_math: [Flags; Kinds::COUNT],
}

#[derive(Clone, Copy)]
pub struct Instruction<'a> {
    pub at: usize,
    pub words: &'a [u32],
}

impl<'a> Instruction<'a> {
    /// The module must have been scanned.
    #[inline(never)]
    pub fn new(words: &'a [u32], at: usize) -> Self {
        Instruction { at, words: &words[at..at + (words[at] >> 16) as usize] }
    }

    pub fn opcode(self) -> Opcode {
        self.words[0] as Opcode
    }

    pub fn end(self) -> usize {
        self.at + self.words.len()
    }

    /// Zero, which is no id, past the end.
    #[inline(never)]
    pub fn word(self, index: usize) -> u32 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn string(self, index: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        loop {
            match (self.word(index + bytes.len() / 4) >> (bytes.len() % 4 * 8)) as u8 {
                0 => return bytes,
                byte => bytes.push(byte),
            }
        }
    }

    pub fn span(self) -> Span {
        Span::new(4 * self.at, 4 * self.end())
    }

    #[cold]
    pub fn invalid(self, message: &str) -> Fault<Span> {
        Fault::new(Code::InvalidIr, self.span(), message.into())
    }
}

pub fn instructions(words: &[u32], range: Range<usize>) -> impl Iterator<Item = Instruction<'_>> {
    let mut at = range.start;
    core::iter::from_fn(move || {
        let instruction = (at < range.end).then(|| Instruction::new(words, at))?;
        at = instruction.end();
        Some(instruction)
    })
}

pub struct Module<'a> {
    pub words: &'a [u32],
    /// Only as long as the highest id needs, whatever the header's bound is.
    ids: Vec<Id>,
    /// The types that may not be declared twice.
    pub declared: Declared,
    pub functions: Vec<Range<usize>>,
    /// The end of the decorations, and of everything that must come before them.
    pub preamble_end: usize,
    /// The ids of the two extended instruction sets, or zero.
    pub glsl: u32,
    pub trinary: u32,
    pub trinary_uses: usize,
    pub has_trinary_extension: bool,
    /// The elements that the capabilities allow arithmetic on.
    pub computes_with: Kinds,
    /// Those that it has types for.
    pub elements: Kinds,
    pub capabilities: Capabilities,
    pub controls: FloatControls,
}

#[cold]
fn malformed(at: usize, message: String) -> Fault<Span> {
    Fault::new(Code::Syntax, Span::new(4 * at, 4 * at), message)
}

impl<'a> Module<'a> {
    /// `spare_bytes` follow the last whole word. The `promised` functions are yet to be added.
    pub fn scan(
        words: &'a [u32],
        spare_bytes: usize,
        promised: &[u32],
    ) -> Result<Self, Fault<Span>> {
        let cut_short = |what: &str| malformed(words.len(), format!("the binary ends {what}"));
        let &[_, version, _, bound, _, ..] = words else {
            return Err(cut_short("within its header"));
        };
        if version & !0x700 != 0x1_0000 || version > 0x1_0600 {
            return Err(malformed(1, "the version is not one of SPIR-V 1.0 to 1.6".into()));
        }
        if bound > MAX_BOUND {
            return Err(too_many_ids());
        }
        let none = Kinds::empty();
        let mut module = Module {
            words,
            ids: Vec::new(),
            declared: Declared::default(),
            functions: Vec::new(),
            preamble_end: 0,
            glsl: 0,
            trinary: 0,
            trinary_uses: 0,
            has_trinary_extension: false,
            computes_with: Kinds::I1 | Kinds::I32 | Kinds::F32,
            elements: none,
            capabilities: Capabilities::empty(),
            controls: FloatControls {
                keeps_subnormals: none,
                flushes: none,
                truncates: none,
                keeps_specials: none,
                preserves: none,
                fast_math: [Flags::empty(); Kinds::COUNT],
            },
        };
        let (mut at, mut open_function, mut memory_models) = (HEADER_WORDS, None, 0);
        // These name ids that are defined later.
        let mut deferred = Vec::new();
        while let Some(&first) = words.get(at) {
            let count = (first >> 16) as usize;
            if count == 0 || count > words.len() - at {
                let left = words.len() - at;
                let message = format!("the instruction claims {count} words, and {left} are left");
                return Err(malformed(at, message));
            }
            let it = Instruction::new(words, at);
            match (it.opcode(), open_function) {
                (FUNCTION, None) => {
                    module.define(it, 2)?.marks |= Marks::FUNCTION;
                    open_function = Some(at);
                }
                (FUNCTION_END, Some(start)) => {
                    module.functions.push(start..it.end());
                    open_function = None;
                }
                (FUNCTION | FUNCTION_END, _) => {
                    return Err(it.invalid("OpFunction and OpFunctionEnd must alternate"));
                }
                (opcode, _) => {
                    if matches!(opcode, ENTRY_POINT | FUNCTION_CALL | EXECUTION_MODE_ID) {
                        deferred.push(it);
                    }
                    if open_function.is_none() && module.functions.is_empty() {
                        memory_models += usize::from(opcode == MEMORY_MODEL);
                        module.note_global(it)?;
                    }
                    // In a function it is always an id, and must not name a type that we add.
                    if it.word(1) >= bound && open_function.is_some() {
                        module.entry(it, 1)?;
                    }
                    let precise = module.note_value(it)? & Marks::NO_CONTRACTION;
                    if let Some(start) = open_function.filter(|_| !precise.is_empty()) {
                        module.mark(words[start + 2], precise);
                    }
                }
            }
            at += count;
        }
        if spare_bytes != 0 {
            return Err(cut_short("within a word"));
        }
        if open_function.is_some() {
            return Err(cut_short("within a function"));
        }
        module.controls.preserves = module.controls.keeps_specials;
        let entry_points = module.resolve(&deferred, promised)?;
        if entry_points == 0 && !module.capabilities.contains(Capabilities::NEEDS_NO_ENTRY_POINT) {
            return Err(cut_short("with no OpEntryPoint"));
        }
        if memory_models != 1 {
            return Err(cut_short("without exactly one OpMemoryModel"));
        }
        Ok(module)
    }

    /// Whether the steps of a rule, which may not be contracted, keep NaNs, infinities and the
    /// signs of zeros. Halves are worked as floats.
    pub fn has_ieee_arithmetic(&self) -> bool {
        self.controls.preserves.contains(self.computes_with & Kinds::F32_F64)
    }

    /// Where the types, constants and variables end.
    pub fn functions_start(&self) -> usize {
        self.functions.first().map_or(self.words.len(), |first| first.start)
    }

    /// Above every id that is known.
    pub fn id_count(&self) -> usize {
        self.ids.len()
    }

    #[inline(never)]
    pub fn id(&self, id: u32) -> Id {
        self.ids.get(id as usize).copied().unwrap_or_default()
    }

    /// Where the id is a numeric value's, its definition.
    #[inline(never)]
    pub fn definition(&self, id: u32) -> Option<Instruction<'a>> {
        let Id { at, marks, .. } = self.id(id);
        (at != 0 && !marks.contains(Marks::FUNCTION))
            .then(|| Instruction::new(self.words, at as usize))
    }

    /// Whether an earlier run marked the instruction as one to leave. `expand` still reaches it,
    /// unless it is a conversion by which that run got at a half's bits.
    pub fn is_lowered(&self, it: Instruction, op: Op, support: Support) -> bool {
        let is_marked = |it: Instruction| self.id(it.word(2)).marks.contains(Marks::LOWERED);
        match op {
            Op::ToHalf => self
                .definition(it.word(3))
                .is_some_and(|operand| operand.opcode() == COPY_OBJECT && is_marked(operand)),
            Op::FromHalf | Op::PackHalf | Op::UnpackHalf | Op::IsNotNan => is_marked(it),
            _ => support != Support::Missing && is_marked(it),
        }
    }

    /// The id must have been defined.
    pub fn mark(&mut self, id: u32, marks: Marks) {
        self.ids[id as usize].marks |= marks;
    }

    /// The record of the id that is this word of the instruction.
    #[inline(never)]
    fn entry(&mut self, it: Instruction, index: usize) -> Result<&mut Id, Fault<Span>> {
        let id = it.word(index);
        if id == 0 || id >= self.words[BOUND_WORD] {
            return Err(it.invalid("an id is missing, or is not below the header's bound"));
        }
        if id as usize >= self.ids.len() {
            self.ids.resize(id as usize + 64, Id::default());
        }
        Ok(&mut self.ids[id as usize])
    }

    /// As `entry`, for the instruction's result.
    #[inline(never)]
    fn define(&mut self, it: Instruction, index: usize) -> Result<&mut Id, Fault<Span>> {
        let entry = self.entry(it, index)?;
        if entry.marks.contains(Marks::DEFINED) {
            return Err(it.invalid("its result id is defined twice"));
        }
        entry.marks |= Marks::DEFINED;
        Ok(entry)
    }

    /// An instruction whose first operand is a numeric type defines a value of it. That holds for
    /// unknown instructions too, so no grammar is needed: decorations come before types.
    /// Gives that value's marks.
    #[inline]
    fn note_value(&mut self, it: Instruction) -> Result<Marks, Fault<Span>> {
        let Id { ty, marks, .. } = self.id(it.word(1));
        match it.opcode() {
            TYPE_BOOL..=TYPE_VECTOR => return Ok(Marks::empty()),
            VARIABLE if it.word(3) == 7 => self.entry(it, 2)?.marks |= Marks::LOCAL,
            FUNCTION_PARAMETER => self.entry(it, 2)?.marks |= Marks::LOCAL,
            EXT_INST => {
                self.entry(it, 3)?;
                self.trinary_uses += usize::from(it.word(3) == self.trinary);
            }
            _ => {}
        }
        if marks.contains(Marks::TYPE) && it.words.len() > 2 {
            let entry = self.define(it, 2)?;
            (entry.at, entry.ty) = (it.at as u32, ty);
            return Ok(entry.marks);
        }
        Ok(Marks::empty())
    }

    fn note_global(&mut self, it: Instruction) -> Result<(), Fault<Span>> {
        match it.opcode() {
            // Another capability may imply Kernel, which the OpenCL memory model needs.
            CAPABILITY | MEMORY_MODEL if matches!(it.words, [_, 6] | [_, _, 2]) => {
                let message = "this is an OpenCL kernel, and lowerkit reads SPIR-V shaders";
                return Err(Fault::new(Code::Unsupported, it.span(), message.into()));
            }
            CAPABILITY => self.note_capability(it),
            EXTENSION => self.has_trinary_extension |= it.string(1) == TRINARY_NAME,
            EXT_INST_IMPORT => {
                self.define(it, 1)?;
                match &it.string(2)[..] {
                    GLSL_NAME if self.glsl == 0 => self.glsl = it.word(1),
                    TRINARY_NAME if self.trinary == 0 => self.trinary = it.word(1),
                    GLSL_NAME | TRINARY_NAME => {
                        let message =
                            "the set is imported twice; run spirv-opt --remove-duplicates";
                        return Err(Fault::new(Code::Unsupported, it.span(), message.into()));
                    }
                    _ => {}
                }
            }
            EXECUTION_MODE => {
                let width = float_type(it.word(3)).map_or(Kinds::empty(), Type::kind);
                match it.word(2) {
                    4459 => self.controls.keeps_subnormals |= width,
                    4460 => self.controls.flushes |= width,
                    4461 => self.controls.keeps_specials |= width,
                    4463 => self.controls.truncates |= width,
                    _ => {}
                }
            }
            NAME if it.string(2) == LOWERED_NAME => self.entry(it, 1)?.marks |= Marks::LOWERED,
            DECORATE => note_decoration(self.entry(it, 1)?, it),
            GROUP_DECORATE => {
                let group = self.id(it.word(1));
                for index in 2..it.words.len() {
                    let target = self.entry(it, index)?;
                    target.marks |= group.marks | Marks::GROUPED;
                    target.fast_math |= group.fast_math;
                }
            }
            TYPE_BOOL..=TYPE_VECTOR | TYPE_FUNCTION => return self.note_type(it),
            // The rest of what may come before the types.
            2..=7 | MEMORY_MODEL | ENTRY_POINT | 72..=75 | MODULE_PROCESSED..=DECORATE_ID => {}
            DECORATE_STRING | MEMBER_DECORATE_STRING => {}
            _ => return Ok(()),
        }
        self.preamble_end = it.end();
        Ok(())
    }

    fn note_capability(&mut self, it: Instruction) {
        match it.word(1) {
            5 | 4191 => self.capabilities |= Capabilities::NEEDS_NO_ENTRY_POINT,
            9 => self.computes_with |= Kinds::F16,
            10 => self.computes_with |= Kinds::F64,
            // Int64Atomics implies Int64, and DotProductInput4x8Bit Int8.
            11 | 12 => self.computes_with |= Kinds::I64,
            22 => self.computes_with |= Kinds::I16,
            39 | 6017 => self.computes_with |= Kinds::I8,
            6029 => self.capabilities |= Capabilities::FLOAT_CONTROLS_2,
            _ => {}
        }
    }

    fn note_type(&mut self, it: Instruction) -> Result<(), Fault<Span>> {
        let ty = match (it.opcode(), it.words.get(2..).unwrap_or_default()) {
            (TYPE_BOOL, []) => Some(Type::I1),
            (TYPE_INT, &[width, _]) => sized(Kinds::INT - Kinds::I1, width),
            // With a second operand it is bfloat16 or the like.
            (TYPE_FLOAT, &[width]) => float_type(width),
            (TYPE_VECTOR, &[element, lanes @ 2..=4]) => {
                let Id { ty, marks, .. } = self.id(element);
                (marks.contains(Marks::TYPE) && !ty.is_vector())
                    .then(|| ty.with_lanes(lanes as usize))
            }
            _ => None,
        };
        self.elements |= ty.map_or(Kinds::empty(), Type::kind);
        let entry = self.define(it, 1)?;
        if let Some(ty) = ty {
            entry.ty = ty;
            entry.marks |= Marks::TYPE;
        }
        *self.declared.slot(it.opcode(), &it.words[2..]) = it.word(1);
        Ok(())
    }

    /// Gives the number of entry points.
    fn resolve(
        &mut self,
        deferred: &[Instruction],
        promised: &[u32],
    ) -> Result<usize, Fault<Span>> {
        const FP_FAST_MATH_DEFAULT: u32 = 6028;
        let mut entry_points = 0;
        for &it in deferred {
            let callee = it.word(if it.opcode() == ENTRY_POINT { 2 } else { 3 });
            entry_points += usize::from(it.opcode() == ENTRY_POINT);
            if it.opcode() != EXECUTION_MODE_ID {
                if !self.id(callee).marks.contains(Marks::FUNCTION) && !promised.contains(&callee) {
                    return Err(it.invalid("its function is not defined; is the binary cut short?"));
                }
            } else if it.word(2) == FP_FAST_MATH_DEFAULT {
                self.controls.keeps_specials = Kinds::FLOAT;
                let mask = self.definition(it.word(4)).filter(|it| it.opcode() == CONSTANT);
                if let (Some(mask), 1) = (mask, entry_points) {
                    let width = self.id(it.word(3)).ty.kind_index();
                    let flags = fast_math_flags(mask.word(3));
                    self.controls.fast_math[width] = flags;
                    if !flags.intersects(Flags::NNAN | Flags::NINF | Flags::NSZ) {
                        self.controls.preserves |= self.id(it.word(3)).ty.kind();
                    }
                }
            }
        }
        // An OpName follows the entry point's own name, and so overrides it.
        for it in instructions(self.words, HEADER_WORDS..self.preamble_end) {
            let target = match it.opcode() {
                NAME => it.word(1),
                ENTRY_POINT => it.word(2),
                _ => continue,
            };
            if self.id(target).marks.contains(Marks::FUNCTION) {
                self.ids[target as usize].at = it.at as u32;
            }
        }
        Ok(entry_points)
    }

    pub fn function_name(&self, id: u32) -> String {
        let at = self.id(id).at as usize;
        let name = (at != 0).then(|| {
            let it = Instruction::new(self.words, at);
            String::from_utf8(it.string(if it.opcode() == NAME { 2 } else { 3 })).ok()
        });
        name.flatten().unwrap_or_else(|| format!("%{id}"))
    }
}

#[cold]
pub fn too_many_ids() -> Fault<Span> {
    let message = format!("the module needs more than SPIR-V's limit of {MAX_BOUND} ids");
    Fault::new(Code::Limit, Span::new(4 * BOUND_WORD, 4 * BOUND_WORD + 4), message)
}

fn float_type(width: u32) -> Option<Type> {
    sized(Kinds::FLOAT, width)
}

#[inline(never)]
fn sized(kinds: Kinds, width: u32) -> Option<Type> {
    kinds.types().find(|ty| ty.width() == width)
}

fn note_decoration(target: &mut Id, it: Instruction) {
    target.marks |= Marks::DECORATED;
    match it.word(2) {
        RELAXED_PRECISION => target.marks |= Marks::RELAXED,
        NO_CONTRACTION => target.marks |= Marks::NO_CONTRACTION,
        FP_ROUNDING_MODE if it.word(3) != 0 => target.marks |= Marks::DIRECTED,
        FP_FAST_MATH_MODE => {
            target.marks |= Marks::FAST_MATH;
            target.fast_math = fast_math_flags(it.word(3));
            // Neither Fast nor AllowContract.
            if it.word(3) & 0x1_0010 == 0 {
                target.marks |= Marks::NO_CONTRACTION;
            }
        }
        _ => {}
    }
}

/// NotNaN, NotInf, NSZ and AllowRecip lie in our order. Fast allows everything.
fn fast_math_flags(mask: u32) -> Flags {
    if mask & 0x10 != 0 { Flags::FAST } else { Flags::from_bits_retain((mask as u16 & 0xF) << 1) }
}
