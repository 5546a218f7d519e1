//! Takes the 64-bit types out of a shader. A scalar becomes two words, and a vector an array of
//! those, so that memory keeps its bytes and a place stays a place. Each operation becomes a call.
//!
//! `survey` decides whether that is needed and can be done. `recipes` and `built_ins` say what each
//! expression means in the IR's operations, on a `value` that is either a constant or text. So they
//! serve `constants`, which are worked out here, and `expressions` and `assignments`, which are
//! edited. `types` are the carriers, and a `uniform` needs a `twin` of each.

mod assignments;
mod built_ins;
mod constants;
mod expressions;
mod members;
mod recipes;
mod survey;
mod twin;
mod types;
mod uniform;
mod value;
mod wanted;

pub use survey::first_uses;

use super::parse::{NodeId, Syntax};
use super::patches::{MAX_ADDED_BYTES, Patches};
use super::resolve::{Module, Scalar, Shape, Type};
use super::walk::{self, Holders};
use super::{Outcome, enable, helpers, hidden, prefix_of};
use crate::collections::{Dictionary, Span};
use crate::error::{Code, Fault};
use crate::format::Request;
use crate::format::source::{Changes, Draft, Rewriter};
use crate::ir::{self, Kinds, Language, Op, Symbols};
use crate::options::Options;
use crate::rules::{Rank, Risk};
use alloc::{format, string::String, vec, vec::Vec};
use constants::Constant;
use expressions::Chain;
use members::Members;
use twin::Twin;

/// What the added text may name, and so no declaration may hide.
#[rustfmt::skip]
const NEEDED: &[&str] = &[
    "array", "bitcast", "bool", "f16", "f32", "function", "i32", "ptr", "u32",
    "vec2", "vec3", "vec4",
    "mat2x2", "mat2x3", "mat2x4", "mat3x2", "mat3x3", "mat3x4", "mat4x2", "mat4x3", "mat4x4",
];

/// Two for doubles, and two for integers. Newer versions of wgpu ask for the first of each.
const EXTENSIONS: [&str; 4] = ["wgpu_f64", "f64", "wgpu_int64", "int64"];

/// The 64-bit types that the device lacks.
#[derive(Clone, Copy)]
struct Lacking(Kinds);

impl Lacking {
    fn has(self, scalar: Scalar) -> bool {
        match scalar {
            Scalar::F64 => self.0.contains(Kinds::F64),
            Scalar::I64 | Scalar::U64 => self.0.contains(Kinds::I64),
            _ => false,
        }
    }

    /// What an `enable` may name for them.
    fn extensions(self) -> &'static [&'static str] {
        &EXTENSIONS
            [2 * usize::from(!self.has(Scalar::F64))..if self.has(Scalar::I64) { 4 } else { 2 }]
    }

    /// Whether it is a scalar, a vector or a matrix of one of them. Such a type is called wide.
    fn is_wide(self, ty: Type) -> bool {
        self.has(ty.numeric().0)
    }

    /// Whether it is a wide vector or matrix.
    fn has_parts(self, ty: Type) -> bool {
        self.is_wide(ty) && ty.numeric().1 != Shape::Scalar
    }

    /// The lanes of a wide vector.
    fn lanes(self, ty: Type) -> Option<u8> {
        let Type::Numeric(scalar, Shape::Vector(lanes)) = ty else { return None };
        self.has(scalar).then_some(lanes)
    }
}

struct Emulator<'m> {
    module: &'m Module<'m>,
    lacking: Lacking,
    /// Begins each name that is added.
    prefix: &'m str,
    /// By node. A root is its own.
    parents: Vec<NodeId>,
    members: Members,
    /// By node: the scalar that the place where it stands takes, or else unknown.
    wanted: Vec<Scalar>,
    /// By node: how many brackets it has in each other, once it is edited.
    depths: Vec<u16>,
    /// By node, once it has been asked for. `None` if it cannot be worked out.
    constants: Dictionary<Option<Constant>>,
    /// The name of each declaration that was added, by what it is for.
    declared: Dictionary<String>,
    with_vectors: Holders,
    /// Then a matrix's twin is a struct of columns, since immediate data may hold no array.
    has_immediate_matrix: bool,
    /// By type, for arrays whose count the resolver leaves open. `None` if they differ in it.
    counts: Dictionary<Option<u32>>,
    /// By type.
    twins: Dictionary<Twin>,
    chains: Vec<Chain>,
    patches: Patches<'m>,
    out: Rewriter<'m>,
    /// Of the text that stands for constants.
    literal_bytes: usize,
    // Of the node that is under way.
    root: NodeId,
    span: Span,
    source_name: Option<&'static str>,
}

/// For a source whose layouts a preprocessor may yet change. Its 64-bit types may all be in builds
/// for other devices, so they stay, with a warning. Gives the options for its guards.
pub fn leave(draft: &mut Draft, first_uses: [Option<Span>; 2], options: &Options) -> Options {
    for span in first_uses.into_iter().flatten() {
        let reason = "the shader is unfinished, so the type stays; lower it after its preprocessor";
        draft.warn(refusal(span, reason));
    }
    options.with_wide_types_kept()
}

pub fn emulate(module: &Module, request: &Request, symbols: Symbols) -> Outcome<Changes> {
    let (prefix, lacking) = (&prefix_of(module.lexed), Lacking(request.lacking_types()));
    let hides = |name: &str| hidden::hides(module, name) && !NEEDED.contains(&name);
    let members = Members::new(module);
    let mut emulator = Emulator {
        module,
        lacking,
        prefix,
        parents: walk::parents(module.tree),
        wanted: wanted::find(module, &members, lacking),
        members,
        depths: vec![0; module.tree.nodes.len()],
        constants: Dictionary::default(),
        declared: Dictionary::default(),
        with_vectors: Holders::default(),
        has_immediate_matrix: twin::has_immediate_matrix(module, lacking),
        counts: Dictionary::default(),
        twins: Dictionary::default(),
        chains: Vec::new(),
        patches: Patches::new(module),
        out: Rewriter::new(helpers(request, prefix, &hides)?, Language::Wgsl, symbols),
        literal_bytes: 0,
        root: 0,
        span: Span::default(),
        source_name: None,
    };
    emulator.run()?;
    emulator.patches.add_to(&mut emulator.out.edits);
    emulator.out.finish(module.lexed.source)
}

/// Takes what [`first_uses`] gave.
pub fn record(draft: &mut Draft, [float, integer]: [Option<Span>; 2]) {
    let risk = &Risk(Rank::NoFault, "the target lacks this type");
    for (span, ty, rule) in
        [(float, ir::Type::F64, "f64.emulate"), (integer, ir::Type::I64, "i64.emulate")]
    {
        span.into_iter().for_each(|span| draft.record_type(Op::ExtractField, ty, rule, risk, span));
    }
}

impl Emulator<'_> {
    fn run(&mut self) -> Outcome {
        let (module, tree) = (self.module, self.module.tree);
        (0..tree.nodes.len() as NodeId).try_for_each(|id| self.check(id))?;
        enable::remove(module.lexed, self.lacking.extensions(), &mut self.patches);
        self.free_needed_names()?;
        self.compute_counts();
        // A uniform's types quote the structs, so those go first.
        for are_structs in [true, false] {
            for &root in &tree.roots {
                if (tree[root].syntax == Syntax::Struct) == are_structs {
                    self.rewrite(root)?;
                }
            }
        }
        Ok(())
    }

    /// Each declaration that would hide one takes the prefix.
    fn free_needed_names(&mut self) -> Outcome {
        let module = self.module;
        let words = Vec::from_iter(NEEDED.iter().filter_map(|name| module.lexed.find(name)));
        words.iter().try_for_each(|&word| hidden::check_renamable(module, word))?;
        for id in 0..module.tree.nodes.len() as NodeId {
            if hidden::declaration_named(module, id).is_some_and(|it| words.contains(&it.1)) {
                let name = module.lexed.text(module.pivot(id));
                self.patches.replace(module.tree[id].pivot, &[self.prefix, name].concat());
            }
        }
        Ok(())
    }

    /// Children go before their parents, so each node's edits go around its children's.
    fn rewrite(&mut self, root: NodeId) -> Outcome {
        self.root = root;
        for id in self.fold_constants(root)?.into_iter().rev() {
            self.enter(id);
            self.rewrite_type(id)?;
            self.rewrite_expression(id)?;
            self.rewrite_uniform(id)?;
            self.rewrite_assignment(id)?;
        }
        Ok(())
    }

    /// Makes the node the place of any rewrite or error.
    fn enter(&mut self, id: NodeId) {
        (self.span, self.source_name) = (self.module.pivot(id).span, None);
    }

    fn parent(&self, id: NodeId) -> NodeId {
        self.parents[id as usize]
    }

    fn ty(&self, id: NodeId) -> Type {
        self.module.fact(id).ty
    }

    fn is_wide(&self, id: NodeId) -> bool {
        self.lacking.is_wide(self.ty(id))
    }

    fn refuse<T>(&self, reason: &str) -> Outcome<T> {
        Err(refusal(self.span, reason))
    }

    fn past_limit<T>(&self, what: &str) -> Outcome<T> {
        let message = format!("emulating 64-bit types here is past the limit on {what}");
        Err(Fault::new(Code::Limit, self.span, message))
    }

    fn check_size(&self) -> Outcome {
        match self.literal_bytes + self.out.appendix.len() > MAX_ADDED_BYTES {
            true => self.past_limit("added text"),
            false => Ok(()),
        }
    }
}

fn refusal(span: Span, reason: &str) -> Fault<Span> {
    let message = format!("64-bit types cannot be emulated here: {reason}");
    Fault::new(Code::Unsupported, span, message)
}
