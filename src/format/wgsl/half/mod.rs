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
mod paths;
mod places;
mod survey;
mod twin;
mod values;
mod variables;

pub use survey::first_use;

use super::parse::{NodeId, Syntax};
use super::patches::{MAX_ADDED_BYTES, Patches};
use super::resolve::{Module, Scalar, Type};
use super::walk::{built_in_name, children, children_of_kind, declared_callee};
use super::walk::{first_unfinished, is_stepped, lane_named, parameters, parents};
use super::{Outcome, enable, helpers, hidden, prefix_of};
use crate::collections::Span;
use crate::error::{Code, Fault};
use crate::format::Request;
use crate::format::source::{Changes, Draft, Edits};
use crate::ir::{self, Op, Symbols};
use crate::rules::{Rank, Risk};
use alloc::{format, string::String, vec::Vec};
use conversions::Conversions;
use evaluate::Evaluator;
use layout::Layouts;
use names::Names;
use paths::Paths;
use places::Version;
use variables::Variable;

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

pub fn emulate(module: &Module, request: &Request, symbols: Symbols) -> Outcome<Changes> {
    let prefix = &prefix_of(module.lexed);
    let hides = |name: &str| hidden::hides(module, name);
    let helpers = helpers(request, prefix, &hides)?;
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
    let code = Some(edits.apply(module.lexed.source, &appendix));
    Ok(Changes { code, edits, symbols, ..Changes::default() })
}

pub fn record(draft: &mut Draft, first_use: Span) {
    let risk = &Risk(Rank::NoFault, "`expand` names it");
    draft.record_type(Op::RoundToHalf, ir::Type::F16, "f16.emulate", risk, first_use);
}

impl Emulator<'_> {
    fn run(&mut self) -> Outcome {
        let tree = self.module.tree;
        enable::remove(self.module.lexed, &["f16"], &mut self.patches);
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

fn refusal(span: Span, reason: &str) -> Fault<Span> {
    Fault::new(Code::Unsupported, span, format!("f16 cannot be emulated here: {reason}"))
}

fn past_limit(span: Span, what: &str) -> Fault<Span> {
    Fault::new(Code::Limit, span, format!("emulating f16 here is past the limit on {what}"))
}
