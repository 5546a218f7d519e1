//! The words that the reader acts on. The lexer looks each up once, so the reader compares no text.

use crate::ir::{Op, Predicate};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Keyword {
    /// Not a word, or one that means nothing here, such as most attributes.
    None,
    /// With the operation that it is, or is carried as.
    Opcode(Op),
    /// By [`Type::code`](crate::ir::Type::code).
    Type(u8),
    /// By its bit in [`Flags`](crate::ir::Flags).
    Flag(u8),
    /// An index into the predicates' names: the first, if floats and integers share it.
    Predicate(u8),
    ForeignFloat,
    ForeignType,
    /// Begins a constant.
    Constant,
    /// Stands among a carried instruction's operands.
    Clause,
    /// Begins an entity of the module.
    Entity,
    AddressSpace,
    Align,
    Cc,
    Ellipsis,
    False,
    Fast,
    InBounds,
    Metadata,
    Nusw,
    /// `atomic` or `volatile`.
    Ordered,
    Poison,
    Splat,
    Target,
    To,
    True,
    Undef,
    UseListOrder,
    Zero,
}

impl Keyword {
    pub fn begins_constant(self) -> bool {
        use Keyword::*;
        matches!(self, Constant | Opcode(_) | True | False | Undef | Poison | Zero | Splat)
    }

    pub fn is_clause(self) -> bool {
        use Keyword::*;
        matches!(self, Clause | Ordered | Align | AddressSpace | To)
    }

    pub fn begins_entity(self) -> bool {
        matches!(self, Keyword::Entity | Keyword::Target | Keyword::UseListOrder)
    }

    /// Takes a word's [`prefix`](super::scan::prefix).
    #[inline(always)]
    pub fn of((low, high): (u64, u64)) -> Keyword {
        let index = usize::from(TABLE.slots[slot([low, high], TABLE.multiplier)]);
        let key = &TABLE.rows[index].0;
        TABLE.rows[if (key[0] ^ low) | (key[1] ^ high) == 0 { index } else { 0 }].1
    }
}

/// By bit.
#[rustfmt::skip]
pub const FLAG_NAMES: [&str; 13] = [
    "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
    "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
];

#[rustfmt::skip]
const SPELLINGS: &[(Keyword, &[&str])] = {
    use Keyword::*;
    &[
        (Opcode(Op::Call), &["tail", "musttail", "notail", "invoke", "callbr"]),
        (Opcode(Op::Atomic), &["fence", "cmpxchg", "atomicrmw"]),
        (Opcode(Op::Carried), &["va_arg", "landingpad", "catchpad", "cleanuppad"]),
        (Opcode(Op::Jump), &["indirectbr", "resume", "catchswitch", "catchret", "cleanupret"]),
        (ForeignFloat, &["bfloat", "x86_fp80", "fp128", "ppc_fp128"]),
        (ForeignType, &["token", "x86_mmx", "x86_amx"]),
        (Constant, &[
            "null", "none", "c", "asm", "blockaddress", "dso_local_equivalent", "no_cfi", "ptrauth",
        ]),
        (Clause, &[
            "weak", "elementwise", "syncscope", "singlethread", "unordered", "monotonic", "acquire",
            "release", "acq_rel", "seq_cst", "inalloca", "swifterror", "unwind", "caller", "cleanup",
            "catch", "filter",
        ]),
        (Entity, &["define", "declare", "attributes", "source_filename", "module", "deplibs"]),
        (AddressSpace, &["addrspace"]), (Align, &["align"]), (Ellipsis, &["..."]),
        (False, &["false"]), (Fast, &["fast"]), (InBounds, &["inbounds"]),
        (Metadata, &["metadata"]), (Nusw, &["nusw"]), (Ordered, &["atomic", "volatile"]),
        (Poison, &["poison"]), (Splat, &["splat"]), (Target, &["target"]), (To, &["to"]),
        (True, &["true"]), (Undef, &["undef"]), (Zero, &["zeroinitializer"]),
        (Cc, &["cc"]), (UseListOrder, &["uselistorder", "uselistorder_bb"]),
    ]
};

/// Sparse enough that one of the first few multipliers gives each keyword a slot to itself.
const SLOT_BITS: u32 = 12;
const MAX_ROWS: usize = 256;

/// A perfect hash table, which the compiler builds.
struct Table {
    multiplier: u64,
    /// An index into `rows`, whose first is empty.
    slots: [u8; 1 << SLOT_BITS],
    rows: [([u64; 2], Keyword); MAX_ROWS],
}

#[inline(always)]
const fn slot([low, high]: [u64; 2], multiplier: u64) -> usize {
    (low.wrapping_add(high).wrapping_mul(multiplier) >> (64 - SLOT_BITS)) as usize
}

/// A `for` over a slice, which constants cannot have.
macro_rules! each {
    ($index:ident, $item:pat in $items:expr => $body:expr) => {{
        let mut $index = 0;
        while $index < $items.len() {
            let $item = $items[$index];
            $body;
            $index += 1;
        }
    }};
}

static TABLE: Table = {
    let mut multiplier = 1u64;
    loop {
        multiplier = multiplier.wrapping_mul(0x9E37_79B9_7F4A_7C15);
        if let Some(table) = Table::new(multiplier) {
            break table;
        }
    }
};

impl Table {
    /// `None` if two spellings would share a slot.
    const fn new(multiplier: u64) -> Option<Table> {
        let rows = [([0; 2], Keyword::None); MAX_ROWS];
        let mut table = Table { multiplier, slots: [0; 1 << SLOT_BITS], rows };
        let mut count = 1;
        macro_rules! add {
            ($spelling:expr, $keyword:expr) => {
                if !table.add($spelling, $keyword, &mut count) {
                    return None;
                }
            };
        }
        each!(row, (keyword, words) in SPELLINGS => each!(i, word in words => add!(word, keyword)));
        each!(bit, name in FLAG_NAMES => add!(name, Keyword::Flag(bit as u8)));
        each!(index, name in Predicate::NAMES => add!(name, Keyword::Predicate(index as u8)));
        each!(code, name in crate::ir::Type::KEYWORDS => add!(name, Keyword::Type(code as u8)));
        each!(index, op in Op::ALL => if op.is_opcode() { add!(op.llvm_name(), Keyword::Opcode(op)) });
        Some(table)
    }

    /// A spelling keeps the first meaning that it is given.
    const fn add(&mut self, spelling: &str, keyword: Keyword, count: &mut usize) -> bool {
        let mut key = [0; 2];
        each!(at, byte in spelling.as_bytes() => if at < 16 { key[at / 8] |= (byte as u64) << (at % 8 * 8) });
        let index = &mut self.slots[slot(key, self.multiplier)];
        if *index == 0 {
            (*index, self.rows[*count]) = (*count as u8, (key, keyword));
            *count += 1;
        }
        let (holder, _) = self.rows[*index as usize];
        holder[0] == key[0] && holder[1] == key[1]
    }
}
