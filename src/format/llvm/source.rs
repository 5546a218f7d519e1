//! Where things lie in the input's text, so that the writer can copy what no pass changed.

use crate::collections::Dictionary;
use crate::error::Span;
use crate::ir::{Op, Symbol, Value};
use crate::target::ModuleTarget;
use alloc::{string::String, vec::Vec};

/// A change outside the function bodies.
pub struct Edit {
    pub span: Span,
    pub text: String,
}

/// A label, instruction or debug record.
#[derive(Clone, Copy)]
pub struct Statement {
    pub value: Value,
    pub span: Span,
    /// Where `, !dbg !5` begins; the span's end if there is none.
    pub attachments: u32,
    /// For a call to an intrinsic that a pass may drop, its index in [`Source::calls`].
    pub call: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct CallSite {
    pub callee: Symbol,
    pub is_tail: bool,
    pub result_attributes: Span,
    pub first_argument_attributes: Span,
    pub function_attributes: Span,
}

/// A parameter, label or instruction.
#[derive(Clone, Copy, Default)]
pub struct Local {
    /// Without its sigil or colon. Empty if it has none, or only an unwritten number.
    pub name: Span,
    pub number: Option<u32>,
    pub statement: Option<u32>,
}

/// An operand as it was read.
#[derive(Clone, Copy)]
pub struct Use {
    pub value: Value,
    pub span: Span,
}

/// The text of the current function.
#[derive(Default)]
pub struct Source {
    /// From `{` to `}`.
    pub body: Span,
    pub statements: Vec<Statement>,
    pub calls: Vec<CallSite>,
    /// By value. It may end before the last constant.
    pub locals: Vec<Local>,
    /// Parallel to the function's operand pool.
    pub uses: Vec<Use>,
    pub named: Dictionary<Value>,
    pub use_list_orders: Vec<Span>,
}

impl Source {
    pub fn clear(&mut self) {
        self.statements.clear();
        self.calls.clear();
        self.locals.clear();
        self.uses.clear();
        self.use_list_orders.clear();
        self.named.clear();
    }

    /// And for the values that come next, since a few at once are as quick as one.
    #[inline(never)]
    pub fn make_room_for(&mut self, value: Value) {
        self.locals.resize(value.index() + 32, Local::default());
    }

    #[inline(always)]
    pub fn local(&self, value: Value) -> &Local {
        const NONE: Local =
            Local { name: Span { start: 0, end: 0 }, number: None, statement: None };
        self.locals.get(value.index()).unwrap_or(&NONE)
    }

    #[inline(always)]
    pub fn statement(&self, value: Value) -> Option<&Statement> {
        Some(&self.statements[self.local(value).statement? as usize])
    }

    #[inline(never)]
    pub fn span_of(&self, value: Value) -> Span {
        self.statement(value).map_or(self.body, |statement| statement.span)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Global {
    pub is_defined: bool,
    /// Its `declare`.
    pub declaration: Option<Span>,
    pub first_use: Option<Span>,
    /// Kept up to date as calls are dropped and added.
    pub uses: u32,
    /// What a call to it is, once one has been read.
    pub call: Option<Op>,
    /// Whether a plain call to it is known to stay.
    pub is_still_called: bool,
    /// For a variable: where its type begins, and the number after its `align`.
    pub contents: u32,
    pub alignment: Option<Span>,
    /// Whether its initial value turns a pointer into a number, or back.
    pub casts_pointer: bool,
}

/// What some attributes say: what a function runs on, and whether it is the library's.
#[derive(Clone, Copy, Default)]
pub struct TargetAttributes {
    pub cpu: Option<Symbol>,
    pub features: Option<Symbol>,
    pub is_nobuiltin: bool,
}

/// What lies outside the function bodies.
#[derive(Default)]
pub struct Module<'a> {
    pub target: ModuleTarget<'a>,
    /// The triple's string, with its quotes.
    pub triple: Option<Span>,
    /// Where each `define` begins.
    pub definitions: Vec<u32>,
    /// By symbol.
    pub globals: Vec<Global>,
    pub attribute_groups: Dictionary<TargetAttributes>,
    pub use_list_orders: Vec<Span>,
    /// A `blockaddress` that names its block by number.
    pub numbered_block_address: Option<Span>,
    /// The named types that begin `%dx.types.`, without that.
    pub dxil_types: Vec<&'a str>,
    /// The attribute groups that definitions name, each with the space before it.
    pub group_uses: Vec<(u64, Span)>,
    /// Where the last constant that was read turns a pointer into a number, or back.
    pub last_pointer_cast: Option<u32>,
    /// Whether it has `!llvm.ident`, and `!opencl.ocl.version`.
    pub names_compiler: bool,
    pub names_opencl: bool,
    // The ends of the entities that new ones of each kind should follow.
    pub end_of_types: Option<u32>,
    pub end_of_functions: u32,
    pub end_of_attributes: Option<u32>,
}

impl Module<'_> {
    /// Otherwise it is C++, say, where a function named `step` is the program's own.
    pub fn may_be_opencl(&self) -> bool {
        self.names_opencl || !self.names_compiler
    }

    pub fn global(&mut self, symbol: Symbol) -> &mut Global {
        if self.globals.len() <= symbol.index() {
            self.globals.resize(symbol.index() + 1, Global::default());
        }
        &mut self.globals[symbol.index()]
    }
}
