//! Settles what to lower for, from the options and from what the module says.

use super::{Legality, Support, dxil, dxil::Stages, vulkan};
use crate::error::{Code, Diagnostic, excerpt};
use crate::ir::{Kinds, Language, Op};
use crate::options::{Accuracy, Options, Pass, Target};
use alloc::{format, string::String, vec::Vec};

type Restrict<'a> = &'a dyn Fn(&mut Legality);

/// What a module says of its target.
#[derive(Clone, Copy, Default)]
pub struct ModuleTarget<'a> {
    pub language: Language,
    pub triple: Option<&'a str>,
    /// From DXC's `!dx.shaderModel`: the stage, such as `cs`, and the version.
    pub shader: Option<(&'a str, (u8, u8))>,
    /// Fits the target's table to what the format can say, before `expand` and `keep` apply.
    pub restrict: Option<Restrict<'a>>,
}

#[derive(Clone)]
pub struct Profile<'a> {
    /// The input's, whose names messages use.
    pub language: Language,
    pub target: Target,
    pub accuracy: Accuracy,
    pub legality: Legality,
    pub passes: &'a [Pass],
    /// Whether to check each function first, as a target's own pipeline does.
    pub validates: bool,
    pub shader_model: (u8, u8),
    /// The module's stage, or all of them if it names none.
    pub stages: Stages,
    /// The triple has a shader model, and no stage after it.
    pub omits_stage: bool,
    /// The option. Each function may name its own too.
    pub cpu: Option<&'a str>,
    pub folds_min3: bool,
    pub outlines: bool,
    /// Whether a call to a math library is taken for its operation.
    pub lowers_calls: bool,
}

/// What `keep` takes besides operations and types.
pub const SWITCHES: [&str; 3] = ["min3", "outline", "library"];

const SHADER_MODELS: &[&str] =
    &["6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8", "6.9", "6.10"];

impl<'a> Profile<'a> {
    pub fn new(options: &'a Options, module: ModuleTarget) -> Result<Self, Diagnostic> {
        let triple = options.triple.as_deref().or(module.triple).filter(|it| !it.is_empty());
        // It is written into the module as it is.
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
        if let Some(odd) = options.triple.as_deref().filter(|it| !it.bytes().all(is_plain)) {
            let message = format!("'{}' is not a triple", excerpt(odd));
            return Err(Diagnostic::new(Code::InvalidOption, message));
        }
        let target = choose_target(options, triple);
        let mut parts = triple.unwrap_or_default().split('-');
        let stage = module.shader.map(|(stage, _)| stage).or(parts.clone().next_back());
        let shader_model = match options.shader_model.as_deref() {
            Some(text) if !SHADER_MODELS.contains(&text) => {
                return Err(Diagnostic::unknown("shader model", text, SHADER_MODELS));
            }
            Some(text) => parse_version(text),
            None => parts.find_map(|part| parse_version(part.strip_prefix("shadermodel")?)),
        };
        let shader_model = shader_model.or(module.shader.map(|it| it.1)).unwrap_or((6, 0));
        // A misspelt option is reported before a missing target is.
        let legality = legality(options, target.unwrap_or(Target::Generic), shader_model, module)?;
        let target = target.ok_or_else(|| no_target(triple))?;
        match (target, &options.cpu) {
            (Target::Amdgcn, Some(name)) => super::amdgcn_cpu::check_cpu(name)?,
            (Target::Nvptx, Some(name)) => super::nvptx::check_cpu(name)?,
            (Target::WebGl, _) if module.language != Language::Glsl => {
                let message = "'webgl' applies only to GLSL".into();
                return Err(Diagnostic::new(Code::InvalidOption, message));
            }
            _ => {}
        }
        Ok(Profile {
            language: module.language,
            target,
            accuracy: options.accuracy,
            legality,
            passes: options.passes.as_deref().unwrap_or(target.table().passes),
            validates: options.passes.is_none(),
            shader_model,
            stages: Stages::named(stage.unwrap_or_default()),
            omits_stage: stage.is_some_and(|last| last.starts_with("shadermodel")),
            cpu: options.cpu.as_deref(),
            folds_min3: !options.keep.iter().any(|name| name == "min3"),
            outlines: !options.keep.iter().any(|name| name == "outline"),
            lowers_calls: !options.keep.iter().any(|name| name == "library"),
        })
    }

    /// What [`Profile::new`] makes of a browser's shader when no option is given. A program that
    /// names only this has no other target's table, and no code to read options.
    #[cfg(feature = "wgsl")]
    pub fn of_browser(module: ModuleTarget) -> Self {
        let (target, limits) = match module.language {
            Language::Glsl => (Target::WebGl, &super::limits::VULKAN),
            _ => (Target::WebGpu, &super::limits::WEBGPU),
        };
        let table = &vulkan::TABLE;
        let mut legality = Legality::baseline(table, limits);
        legality.set_rows(table);
        module.restrict.inspect(|restrict| restrict(&mut legality));
        legality.serves_shader = true;
        legality.guard(vulkan::GUARDED);
        legality.guard(vulkan::GUARDED_IF_PRECISE);
        legality.split_types(Kinds::F64 | Kinds::I64, false);
        Profile {
            language: module.language,
            target,
            accuracy: Accuracy::Precise,
            legality,
            passes: table.passes,
            validates: true,
            shader_model: (6, 0),
            stages: Stages::all(),
            omits_stage: false,
            cpu: None,
            folds_min3: true,
            outlines: true,
            lowers_calls: true,
        }
    }
}

fn choose_target(options: &Options, triple: Option<&str>) -> Option<Target> {
    let passes = options.passes.as_deref();
    let has_dxil_pass = passes.unwrap_or_default().iter().any(|it| it.as_str().starts_with("dxil"));
    let implied = match triple.unwrap_or_default() {
        _ if has_dxil_pass => Some(Target::Dxil),
        triple if triple.starts_with("dxil") => Some(Target::Dxil),
        triple if triple.starts_with("amdgcn") => Some(Target::Amdgcn),
        triple if triple.starts_with("nvptx") => Some(Target::Nvptx),
        triple if triple.starts_with("spirv") && triple.contains("vulkan") => Some(Target::Vulkan),
        _ => passes.map(|_| Target::Generic),
    };
    options.target.or(implied)
}

fn no_target(triple: Option<&str>) -> Diagnostic {
    let cause = match triple {
        Some(triple) => format!("the triple '{}' is none of lowerkit's targets", excerpt(triple)),
        None => String::from("no target is given, and no triple names one"),
    };
    let names = Target::NAMES.iter().filter(|&&name| name != Target::WebGl.as_str());
    let names = names.copied().collect::<Vec<_>>().join(", ");
    let message = format!("{cause}; set the target to one of: {names}");
    Diagnostic::new(Code::NoTarget, message)
}

fn parse_version(text: &str) -> Option<(u8, u8)> {
    let (major, minor) = text.split_once('.')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

fn legality(
    options: &Options,
    target: Target,
    model: (u8, u8),
    ModuleTarget { language, restrict, .. }: ModuleTarget,
) -> Result<Legality, Diagnostic> {
    let mut legality = Legality::baseline(target.table(), target.limits());
    if language == Language::Llvm {
        // A library has these, and LLVM IR no name for them.
        for op in [Op::Asinh, Op::Acosh, Op::Atanh, Op::Smoothstep, Op::IsFinite, Op::IsNormal] {
            legality.set(op, Kinds::ANY, Support::Missing);
        }
    }
    if target == Target::Dxil {
        for operation in dxil::OPERATIONS.iter().filter(|it| it.first_shader_model() <= model) {
            legality.set(operation.op, operation.kinds, Support::Native);
        }
        if options.accuracy == Accuracy::Precise {
            dxil::FLUSHING.iter().for_each(|&op| legality.set(op, Kinds::F32, Support::Unreliable));
        }
        if model < dxil::HALF_CLASSIFICATION {
            for (_, op) in dxil::CLASS_TESTS {
                legality.set(op, Kinds::F16, Support::Unreliable);
            }
        }
    }
    legality.set_rows(target.table());
    // DirectX's pass does its own work, whatever the target.
    let is_dxil = options.passes.iter().flatten().any(|&pass| pass == Pass::DxilLegalize);
    for &(action, kinds) in if is_dxil { Target::Dxil } else { target }.table().types {
        legality.set_action(kinds, action);
    }
    restrict.inspect(|restrict| restrict(&mut legality));
    legality.serves_shader = legality.reassociates
        && language != Language::Llvm
        && options.accuracy != Accuracy::Upstream;
    let guarded = match options.accuracy {
        _ if !legality.serves_shader => [&[][..]; 2],
        Accuracy::Precise => [vulkan::GUARDED, vulkan::GUARDED_IF_PRECISE],
        _ => [vulkan::GUARDED, &[]],
    };
    guarded.into_iter().for_each(|rows| legality.guard(rows));
    if let Some(name) = options.keep.iter().find(|&name| options.expand.contains(name)) {
        let message = format!("'{}' is in `expand`, and `keep` names it too", excerpt(name));
        return Err(Diagnostic::new(Code::InvalidOption, message));
    }
    legality.avoids_i64 =
        language == Language::Llvm && matches!(target, Target::Vulkan | Target::WebGpu);
    let split = options.lacking_types() & (Kinds::F64 | Kinds::I64);
    if legality.avoids_i64 {
        // LLVM's SPIR-V back end cannot select these for a shader, so no rule may bring one in.
        for op in [Op::Ctlz, Op::Cttz] {
            legality.set(op, Kinds::INT, Support::Carried);
        }
    }
    legality.split_types(split, target == Target::Dxil);
    for name in options.keep.iter().filter(|&name| !SWITCHES.contains(&name.as_str())) {
        legality.keep(name, language)?;
    }
    options.expand.iter().try_for_each(|name| legality.expand(name, language))?;
    Ok(legality)
}
