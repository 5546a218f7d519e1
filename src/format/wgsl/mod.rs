//! WGSL, edited in place: each call at risk goes to a helper, which is built in the IR, lowered by
//! the same rules as any other format's code, and printed after the source.

mod declarations;
mod edit;
mod limits;
mod read;
mod tokens;
mod view;
mod write;

use super::{KEEP, MAX_OUTPUT_BYTES, MAX_WARNINGS, identify};
use crate::error::{Code, Diagnostic, Span};
use crate::format::{Lowered, Record, Request};
use crate::ir::Fault;
use crate::ir::{Function, Language, Node, Op, Type, Value};
use crate::options::{Accuracy, Options, Pass, Target};
use crate::pass::{Applied, PassSet, Pipeline};
use crate::target::{Legality, ModuleTarget, Profile, Support};
use alloc::{borrow::Cow, format, string::String, vec::Vec};
use edit::Editor;
use read::{Operation, Site};

/// A helper's name and its rule. None where the pipeline left the operation alone.
type Helper = Option<(String, &'static str)>;

/// Past so many, a constant operand shares the general helper, so that the appendix is bounded.
const MAX_HELPERS: usize = 256;

pub(crate) fn lower_request<'a>(
    input: &'a [u8],
    request: &Request,
) -> Result<Lowered<'a>, Diagnostic> {
    let options = &with_target(request)?;
    let filename = options.filename.as_deref();
    let text = super::as_text(input, filename)?;
    let render =
        |fault: Fault<Span>| identify::explain(fault.render(text, filename), input, identify::WGSL);
    let tokens = tokens::tokenize(text, limits::MAX_TOKENS + 1);
    limits::check(&tokens).map_err(render)?;
    let editor = Editor::new(text, &tokens);
    // Upstream has no sequences to stand in for a built-in.
    let is_hidden = |name: &str| options.accuracy != Accuracy::Upstream && editor.hides(name);
    let restrict = |legality: &mut Legality| write::restrict(legality, &is_hidden);
    let module = || ModuleTarget {
        language: Language::Wgsl,
        restrict: Some(&restrict),
        ..ModuleTarget::default()
    };
    let profile = Profile::new(options, module())?;
    let is_expanding = !options.expand.is_empty() && options.accuracy != Accuracy::Upstream;
    let software = is_expanding.then(|| Profile::new(options, module()).map(in_software));
    let software = software.transpose()?;
    let profiles = [Some(&profile), software.as_ref()].into_iter().flatten();
    let mut pipelines: Vec<_> = profiles
        .map(|it| Pipeline::new(it, PassSet::COMMON).observed_by(request.observer))
        .collect();
    lower_text(editor, &mut pipelines, &profile, filename).map_err(render)
}

/// A software version may lean on none of the driver's approximations, bar those in `keep`.
fn in_software(mut profile: Profile) -> Profile {
    use Op::{Acos, Asin, Atan, Atan2, Cos, Exp, Exp2, Log, Log2, Pow, Sin, Tan};
    for op in [Exp, Exp2, Log, Log2, Pow, Sin, Cos, Tan, Asin, Acos, Atan, Atan2] {
        for ty in [Type::F16, Type::F32] {
            if !profile.legality.is_kept(op, ty) {
                profile.legality.set(op, ty.kind(), Support::Missing);
            }
        }
    }
    profile
}

/// The same options, with `webgpu` as the default target.
fn with_target(options: &Options) -> Result<Options, Diagnostic> {
    let target = options.target.unwrap_or(Target::WebGpu);
    let is_for_llvm = !matches!(target, Target::WebGpu | Target::Vulkan | Target::Generic);
    let mut passes = options.passes.iter().flatten();
    let pass = passes.find(|pass| !matches!(pass, Pass::Legalize | Pass::Verify));
    match is_for_llvm.then(|| target.as_str()).or(pass.map(|pass| pass.as_str())) {
        Some(name) => {
            Err(Diagnostic::new(Code::InvalidOption, format!("'{name}' does not apply to WGSL")))
        }
        None => Ok(Options { target: Some(target), ..options.clone() }),
    }
}

/// The first pipeline builds the guards, and the last what `expand` names.
fn lower_text<'a>(
    mut editor: Editor<'a, '_>,
    pipelines: &mut [Pipeline],
    profile: &Profile,
    filename: Option<&str>,
) -> Result<Lowered<'a>, Fault<Span>> {
    let (text, tokens) = (editor.source, editor.tokens);
    let parsed = read::parse(text, tokens, &|name| editor.hides(name))?;
    let legality = &profile.legality;
    let is_wanted = |op, ty| {
        !matches!(legality.support(op, ty), Support::Native | Support::Carried)
            && !legality.is_kept(op, ty)
    };
    let mut function = Function::default();
    function.symbols.spell_type = Some(write::type_name);
    let (mut helpers, mut calls) = (Vec::<(Operation, Helper)>::new(), Vec::new());
    let (mut records, mut warnings) = (Vec::new(), Vec::new());
    let sites = read::sites(&parsed, tokens, &is_wanted)?;
    let (mut caller_name, mut caller) = ("", Default::default());
    for site in &sites {
        let (mut operation, span) = (site.operation, tokens[site.pivot].span);
        let Some(name) = site.function else {
            warnings.push(left_in_override(site, span));
            continue;
        };
        if !core::ptr::eq(name, caller_name) {
            (caller_name, caller) = (name, function.symbols.intern(name));
        }
        let find = |operation| helpers.iter().position(|(known, _)| *known == operation);
        if helpers.len() >= MAX_HELPERS && find(operation).is_none() {
            operation.constants = [None; 2];
        }
        let known = find(operation);
        if known.is_none() {
            let at_site = |fault: Fault| Fault::new(fault.0.0, span, fault.0.2);
            let name = helper_name(&editor.prefix, operation, helpers.len());
            build(&mut function, operation, &name);
            let is_expanded = legality.support(operation.op, operation.ty) == Support::Missing;
            let pipeline = &mut pipelines[if is_expanded { pipelines.len() - 1 } else { 0 }];
            pipeline.run(&mut function).map_err(at_site)?;
            warnings.extend(pipeline.report.warnings.drain(..).map(at_site));
            let rule = pipeline.report.rewrites.drain(..).next().map(|applied| applied.rule);
            if let Some(rule) = rule {
                let code =
                    write::helper(&function, &name, editor.hides("select")).map_err(at_site)?;
                editor.appendix +=
                    &editor.with_visible_vectors(format!("\n// {KEEP}: {rule}\n{code}"));
            }
            helpers.push((operation, rule.map(|rule| (name, rule))));
        }
        let index = known.unwrap_or(helpers.len() - 1);
        if let Some((_, rule)) = helpers[index].1 {
            let Operation { op, ty, .. } = operation;
            let applied = Applied { instruction: Value::NONE, op, ty, rule };
            let source_name = op.name_in(Language::Wgsl, ty);
            records.push(Record { applied, source_name, function: caller, span });
            calls.push((site, index));
        }
    }
    let mut code = Cow::Borrowed(text);
    if !calls.is_empty() {
        editor.uncover_built_ins(&calls, &|name| read::is_public(&parsed.module, name))?;
        for (site, index) in calls {
            helpers[index].1.iter().for_each(|(name, _)| editor.redirect(site, name));
        }
        code = Cow::Owned(editor.finish());
        if code.len() > MAX_OUTPUT_BYTES {
            return Err(limits::past(&tokens[0], MAX_OUTPUT_BYTES >> 20, "MiB of output"));
        }
    }
    let warnings = warnings.into_iter().take(MAX_WARNINGS);
    let warnings = warnings.map(|fault| fault.render(text, filename)).collect();
    Ok(Lowered { code, warnings, input: text, records, symbols: function.symbols })
}

fn left_in_override(site: &Site, span: Span) -> Fault<Span> {
    let name = site.operation.op.name_in(Language::Wgsl, site.operation.ty);
    let message = format!("{name} is left as it is: an override expression cannot call a helper");
    Fault::new(Code::Imprecise, span, message)
}

/// Such as `f32` or `vec3f16`.
fn short_name(ty: Type) -> String {
    write::type_name(ty).replace(['<', '>'], "")
}

fn helper_name(prefix: &str, operation: Operation, serial: usize) -> String {
    let name = format!("{prefix}{}_{}", operation.op.name(operation.ty), short_name(operation.ty));
    if operation.constants == [None; 2] { name } else { format!("{name}_{serial}") }
}

/// A function of one instruction. A constant operand is still a parameter, which goes unused, so
/// that the call's arguments need no edit.
fn build(function: &mut Function, Operation { op, ty, constants }: Operation, name: &str) {
    function.clear();
    function.header.name = function.symbols.intern(name);
    let mut operands = Vec::new();
    for index in 0..op.signature().map_or(0, |signature| signature.operands.len()) {
        let parameter = function.add(Node::new(Op::Param, ty));
        function.params.push(parameter);
        let constant = constants.get(index).copied().flatten();
        operands.push(constant.map_or(parameter, |bits| function.constant(ty, bits)));
    }
    let nodes = [(Op::Label, Type::LABEL), (op, ty), (Op::Ret, Type::VOID)];
    let [label, value, end] = nodes.map(|(op, ty)| function.add(Node::new(op, ty)));
    function.define(value, function[value], &operands);
    function.define(end, function[end], &[value]);
    function.order.extend([label, value, end]);
}
