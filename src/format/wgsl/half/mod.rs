//! Takes f16 out of a shader. Values become f32, and memory that must keep its bytes becomes words.
//!
//! `survey` decides whether that is needed and safe. `values`, `constants` and `places` edit the
//! source. `variables` decides how each variable is held, and `accessors` are its loads and stores.

mod accessors;
mod constants;
mod conversions;
mod cursor;
mod evaluate;
mod exact;
mod layout;
mod names;
mod patches;
mod paths;
mod places;
mod survey;
mod twin;
mod values;
mod variables;

pub use survey::first_use;

use super::hidden;
use super::parse::{NodeId, Syntax, Tree};
use super::resolve::{Module, Scalar, Type};
use super::spelling::WGSL;
use crate::collections::Span;
use crate::error::{Code, Fault};
use crate::format::source::{Edits, Helpers};
use crate::format::{Record, Request};
use crate::ir::{self, Op, Symbols, Value};
use crate::pass::Applied;
use crate::rules::{Rank, Risk};
use alloc::{format, string::String, vec, vec::Vec};
use conversions::Conversions;
use evaluate::Evaluator;
use layout::Layouts;
use names::Names;
use patches::Patches;
use paths::Paths;
use places::Version;
use variables::Variable;

type Outcome<T = ()> = Result<T, Fault<Span>>;

/// For what the added text repeats. Real shaders stay far below it.
const MAX_ADDED_BYTES: usize = 16 << 20;

struct Emulator<'m> {
    module: &'m Module<'m>,
    /// By node. A root is its own.
    parents: Vec<NodeId>,
    /// By node: whether its value may be one that no half has.
    inexact: Vec<bool>,
    evaluator: Evaluator<'m>,
    names: Names<'m>,
    patches: Patches<'m>,
    conversions: Conversions<'m>,
    layouts: Layouts,
    variables: Vec<Variable<'m>>,
    paths: Paths,
    versions: Vec<Version>,
    /// The declarations that go after the source.
    appendix: String,
    repeated_bytes: usize,
}

/// The module's source without f16. `prefix` begins each name that is added.
pub fn emulate(module: &Module, prefix: &str, request: &Request) -> Outcome<String> {
    let hides = |name: &str| hidden::hides(module, name);
    let helpers = Helpers::new(&WGSL, request, prefix, &hides)
        .map_err(|error| Fault::new(error.code, Span::default(), error.message))?;
    let parents = parents(module.tree);
    survey::check_names(module, &parents)?;
    let mut evaluator = Evaluator::new(module);
    let names = Names::new(module, prefix);
    let mut emulator = Emulator {
        module,
        inexact: exact::find_inexact(module, &parents, &mut evaluator),
        parents,
        evaluator,
        names,
        patches: Patches::new(module),
        conversions: Conversions::new(helpers, prefix),
        layouts: Layouts::default(),
        variables: Vec::new(),
        paths: Paths::new(module.tree),
        versions: Vec::new(),
        appendix: String::new(),
        repeated_bytes: 0,
    };
    emulator.run()?;
    let Emulator { patches, conversions, appendix, .. } = emulator;
    let appendix = [&appendix, &conversions.text, conversions.helpers.text()].concat();
    let mut edits = Edits::default();
    patches.add_to(&mut edits);
    Ok(edits.apply(module.lexed.source, &appendix))
}

/// The one rewrite that stands for all of it.
pub fn record(span: Span, symbols: &mut Symbols) -> Record {
    let (op, ty, rule) = (Op::RoundToHalf, ir::Type::F16, "f16.emulate");
    let risk = &Risk(Rank::NoFault, "`expand` names it");
    let applied = Applied { instruction: Value::NONE, op, ty, rule, risk, added: 0 };
    Record { applied, source_name: "f16", function: symbols.intern(""), span }
}

fn parents(tree: &Tree) -> Vec<NodeId> {
    let mut parents = vec![0; tree.nodes.len()];
    for id in 0..tree.nodes.len() as NodeId {
        parents[id as usize] = id;
        tree.children_backward(id).for_each(|child| parents[child as usize] = id);
    }
    parents
}

impl Emulator<'_> {
    fn run(&mut self) -> Outcome {
        let tree = self.module.tree;
        self.remove_directives();
        self.names.free_built_ins()?;
        // The variables' layouts quote these declarations, so they go first.
        for &root in tree.roots.iter().filter(|&&root| tree[root].syntax != Syntax::Function) {
            self.rewrite(root)?;
        }
        self.plan_variables()?;
        self.rewrite_functions()?;
        (0..self.variables.len()).try_for_each(|variable| self.declare_accessors(variable))
    }

    /// Children go before their parents, so each node's edits go around its children's.
    fn rewrite(&mut self, root: NodeId) -> Outcome {
        let (module, nodes) = (self.module, self.module.tree[root].first..=root);
        let has_pointers = nodes.clone().any(|id| {
            matches!(module.tree[id].syntax, Syntax::Let | Syntax::Parameter)
                && matches!(module.fact(id).ty, Type::Pointer(..))
        });
        for id in nodes {
            self.rename(id, has_pointers);
            self.rewrite_value(id)?;
            self.rewrite_place(id)?;
        }
        Ok(())
    }

    fn parent(&self, id: NodeId) -> NodeId {
        self.parents[id as usize]
    }

    fn is_inexact(&self, id: NodeId) -> bool {
        self.inexact[id as usize]
    }
}

/// Whether it is a half, or a vector, a matrix or an array of them.
fn is_of_halves(module: &Module, ty: Type) -> bool {
    module.types.deepest_scalar(ty) == Scalar::F16
}

/// A call's callee and then its arguments, or any other node's children.
fn children(tree: &Tree, id: NodeId) -> Vec<NodeId> {
    let mut children = Vec::new();
    tree.list_children(id, &mut children);
    children
}

fn children_of_kind(tree: &Tree, id: NodeId, syntax: Syntax) -> Vec<NodeId> {
    let mut children = children(tree, id);
    children.retain(|&child| tree[child].syntax == syntax);
    children
}

fn parameters(tree: &Tree, function: NodeId) -> Vec<NodeId> {
    let signature = tree.child(function, Syntax::Signature);
    signature.map(|it| children_of_kind(tree, it, Syntax::Parameter)).unwrap_or_default()
}

/// The function or the struct that a call goes to, through any aliases of a struct.
fn declared_callee(module: &Module, call: NodeId) -> Option<NodeId> {
    let tree = module.tree;
    // Only its template's arguments come before it.
    let callee = (tree[call].first..call).find(|&id| tree[id].start == tree[call].start)?;
    let declaration = module.declaration_of(callee)?;
    match (module.tree[declaration].syntax, module.fact(callee).ty) {
        (Syntax::Function, _) => Some(declaration),
        (_, Type::Struct(structure)) => Some(structure),
        _ => None,
    }
}

/// The name of the built-in that a call goes to, or nothing.
fn built_in_name<'m>(module: &Module<'m>, call: NodeId) -> &'m str {
    module.built_in(call).map_or("", |_| module.lexed.text(module.pivot(call)))
}

/// By its letter in a swizzle.
fn lane_named(letter: u8) -> usize {
    b"xyzwrgba".iter().position(|&it| it == letter).unwrap_or(0) % 4
}

fn refusal(span: Span, reason: &str) -> Fault<Span> {
    Fault::new(Code::Unsupported, span, format!("f16 cannot be emulated here: {reason}"))
}

fn past_limit(span: Span, what: &str) -> Fault<Span> {
    Fault::new(Code::Limit, span, format!("emulating f16 here is past the limit on {what}"))
}
