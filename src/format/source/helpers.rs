//! Makes a helper for each different operation of one source, and remembers it.

use super::print::{Appendix, Signature};
use super::{Constant, LanguageTable, Operation, SourceType, Tools};
use crate::collections::Dictionary;
use crate::error::{Code, Diagnostic, Span};
use crate::format::{Request, Wanted};
use crate::ir::{Fault, Foreign, Function, Kinds, Op, Predicate, Slot, Symbols, Type, check_types};
use crate::options::Accuracy;
use crate::pass::{Applied, Observer, Pipeline, Sharing};
use crate::rules::Risk;
use crate::target::{Legality, ModuleTarget, Profile, Support};
use alloc::{format, string::String, vec::Vec};
use core::cell::Cell;

/// Past so many, a constant operand shares the general helper, so that the appendix is bounded.
const MAX_HELPERS: usize = 256;

pub struct Helper {
    pub name: String,
    pub rule: &'static str,
    /// The type for a rewrite's record, which [`Helpers::symbols`] can spell.
    pub ty: Type,
    pub added: u32,
    pub report: Option<u32>,
}

pub struct Helpers<'a> {
    profile: Profile<'a>,
    /// The same as if the source hid nothing, where it does. A name may be hidden in one build alone.
    unhidden: Option<Profile<'a>>,
    observer: Option<&'a dyn Observer>,
    pub(super) wanted: Wanted,
    pub(super) tools: &'static Tools,
    /// For guards, and for what the target lacks or `expand` names. Each is made when first used.
    pipelines: [Option<Pipeline<'a>>; 2],
    function: Function,
    appendix: Appendix<'a>,
    /// `None` where the pipeline left the operation alone.
    pub(super) helpers: Vec<Option<Helper>>,
    /// By `key`: a place in `helpers`.
    places: Dictionary<usize>,
    key: Vec<u8>,
    /// Each is at the first site that needed the helper.
    pub warnings: Vec<Fault<Span>>,
}

impl<'a> Helpers<'a> {
    /// `prefix` begins every name that is added. `hides` says whether the source declares a name
    /// at module scope, where it hides any built-in or type that shares it.
    pub fn new(
        language: &'static LanguageTable,
        request: &Request<'a>,
        prefix: &str,
        hides: &'a dyn Fn(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        // Upstream has no sequences to stand in for a built-in.
        let is_avoided = |name: &str| request.accuracy != Accuracy::Upstream && hides(name);
        let profile_without = |avoids: &dyn Fn(&str) -> bool| {
            let restrict = |legality: &mut Legality| language.restrict(legality, avoids);
            let module = ModuleTarget {
                language: language.names,
                restrict: Some(&restrict),
                ..ModuleTarget::default()
            };
            (request.tools.profile)(request.options, module)
        };
        let avoids_any = Cell::new(false);
        let profile = profile_without(&|name| {
            let avoids = is_avoided(name);
            avoids_any.set(avoids_any.get() || avoids);
            avoids
        })?;
        let unhidden = avoids_any.get().then(|| profile_without(&|_| false)).transpose()?;
        let mut function = Function::default();
        function.symbols.spell_type = Some(language.spell_type);
        Ok(Helpers {
            appendix: Appendix::new(language, prefix, hides, profile.legality.split),
            profile,
            unhidden,
            observer: request.observer,
            wanted: request.wanted,
            tools: request.tools,
            pipelines: [None, None],
            function,
            helpers: Vec::new(),
            places: Dictionary::default(),
            key: Vec::new(),
            warnings: Vec::new(),
        })
    }

    /// For a source whose floats may have a half's digits. It comes before any helper is made.
    #[cfg(feature = "glsl")]
    pub fn expect_coarse_floats(&mut self) {
        self.profile.legality.has_coarse_floats = true;
    }

    /// Whether the options and the target ask for the operation to be lowered. Not on a type
    /// that is emulated, which an earlier step takes out of the source.
    pub fn is_wanted(&self, op: Op, ty: Type) -> bool {
        let legality = &self.unhidden.as_ref().unwrap_or(&self.profile).legality;
        !matches!(legality.support(op, ty), Support::Native | Support::Carried)
            && !legality.is_kept(op, ty)
            && !legality.split.contains(ty.kind())
    }

    /// Whether the operation gets a guard, which its operands' ranges may shorten or spare.
    pub fn minds_ranges(&self, op: Op, ty: Type) -> bool {
        self.unhidden.as_ref().unwrap_or(&self.profile).legality.minds_ranges(op, ty)
    }

    /// A helper serves many sites, and each may know more of its operands than the helper does.
    pub fn risk(&self, operation: &Operation, rule: &str) -> &'static Risk {
        let legality = &self.unhidden.as_ref().unwrap_or(&self.profile).legality;
        if self.wanted == Wanted::Rewrites {
            Risk::of(&operation.case(), rule, legality)
        } else {
            Risk::RESHAPED
        }
    }

    /// `None` if no rule applies, so that the site stays as it is. A fault is placed at `site`,
    /// and leaves the text as it was.
    pub fn get(
        &mut self,
        operation: &Operation,
        site: Span,
    ) -> Result<Option<&Helper>, Fault<Span>> {
        self.place_for(operation, site).map(|place| self.helpers[place].as_ref())
    }

    /// As [`Helpers::get`], but gives a place in `helpers`.
    pub(super) fn place_for(
        &mut self,
        operation: &Operation,
        site: Span,
    ) -> Result<usize, Fault<Span>> {
        let mut split = Some(self.profile.legality.split);
        let mut place = self.find(operation, split);
        if place.is_none() && self.helpers.len() >= MAX_HELPERS {
            split = None;
            place = self.find(operation, split);
        }
        if place.is_none() {
            let length = self.appendix.text.len();
            let made = self.make(operation, split, site);
            let helper = made.inspect_err(|_| {
                // They would go on calling the shared functions that are taken back.
                self.pipelines = [None, None];
                self.appendix.truncate(length);
            })?;
            self.places.entry(&self.key[..], || self.helpers.len());
            self.helpers.push(helper);
        }
        Ok(place.unwrap_or(self.helpers.len() - 1))
    }

    /// The type, in names that the source does not hide if there are such.
    pub fn type_name(&mut self, ty: SourceType) -> String {
        self.appendix.declare_pair(ty.ty);
        let start = self.appendix.text.len();
        self.appendix.ty(ty);
        self.appendix.text.split_off(start)
    }

    /// The predeclared names and keywords in the text, and in what [`Helpers::type_name`] gave.
    /// One that the source hides is there only if nothing else would do.
    pub fn relied_on(&self) -> impl Iterator<Item = &str> {
        self.appendix.relied_on()
    }

    /// The helpers so far. Each follows an empty line.
    pub fn text(&self) -> &str {
        &self.appendix.text
    }

    /// For the names in rewrites' records.
    pub fn symbols(&mut self) -> &mut Symbols {
        &mut self.function.symbols
    }

    /// Leaves the operation's key in `self.key`. `split` is for [`Operation::useful_constant`].
    fn find(&mut self, operation: &Operation, split: Option<Kinds>) -> Option<usize> {
        self.key.clear();
        self.key.extend((operation.op as u16).to_le_bytes());
        self.key.push(operation.detail());
        for SourceType { ty, is_signed } in operation.types() {
            self.key.extend([ty.kind_index() as u8, ty.lanes() as u8, is_signed.into()]);
        }
        for index in 0..operation.operands.len() {
            if let Some(constant) = operation.useful_constant(index, split) {
                let (Constant::Exact(bits) | Constant::Estimated(bits)) = constant;
                self.key.extend([index as u8, u8::from(constant == Constant::Exact(bits))]);
                self.key.extend(bits.to_le_bytes());
            }
        }
        self.places.get(&self.key[..]).copied()
    }

    fn make(
        &mut self,
        operation: &Operation,
        split: Option<Kinds>,
        site: Span,
    ) -> Result<Option<Helper>, Fault<Span>> {
        let at_site = |fault: Fault| fault.at(site);
        let name = self.name(operation, split);
        let Helpers { profile, observer, wanted, tools, function, appendix, .. } = self;
        let instruction = operation.build(function, split);
        function.header.name = function.symbols.intern(&name);
        check_types(function, instruction).map_err(|it| Fault::new(Code::InvalidIr, site, it))?;

        let shown = operation.operating_type();
        let site_kinds = operation.types().fold(Kinds::empty(), |all, it| all | it.ty.kind());
        let is_emulated = site_kinds.intersects(profile.legality.split);
        let is_software = is_emulated
            || profile.legality.support(operation.op, shown.ty) == Support::Missing
                && profile.accuracy != Accuracy::Upstream;
        let pipeline = self.pipelines[usize::from(is_software)].get_or_insert_with(|| {
            let profile = if is_software { &in_software(profile.clone()) } else { &*profile };
            Pipeline::new(profile, tools.passes)
                .observed_by(*observer)
                .explaining(*wanted == Wanted::Rewrites)
                .sharing(Sharing::EveryPart)
        });
        if shown.is_signed {
            function.symbols.spell_type = Some(appendix.language.spell_signed_type);
        }
        let outcome = pipeline.run(function);
        function.symbols.spell_type = Some(appendix.language.spell_type);
        outcome.map_err(at_site)?;
        let mut print = |shared: &Function| appendix.shared_function(shared, site_kinds);
        pipeline.lower_shared(function, &mut print).map_err(at_site)?;
        self.warnings.extend(pipeline.report.warnings.drain(..).map(at_site));
        let applied = pipeline.report.rewrites.drain(..).find(|it| it.instruction == instruction);
        let (rule, added, report) = match applied {
            Some(Applied { rule, added, report, .. }) => (rule, added, report),
            // The IR only carries its operand, and the printer knows how.
            None if operation.op == Op::Bitcast => ("bitcast", 0, None),
            None => return Ok(None),
        };
        let parameters: Vec<_> = operation.operands.iter().map(|operand| operand.ty).collect();
        let signature = Signature { parameters: &parameters, result: operation.result, site_kinds };
        appendix.function(function, rule, &signature).map_err(at_site)?;
        // A signed type is no type of the IR, so it goes by its spelling.
        let signed = shown.is_signed.then(|| appendix.language.type_name(shown));
        let ty = signed.and_then(|name| function.symbols.intern_type(&name, Foreign::Other));
        Ok(Some(Helper { name, rule, ty: ty.unwrap_or(shown.ty), added, report }))
    }

    /// Such as `tanh_f32` or `ldexp_vec3f32_vec3i32`, and numbered if it is for some operands only.
    fn name(&self, operation: &Operation, split: Option<Kinds>) -> String {
        let (op, shown) = (operation.op, operation.operating_type());
        let mut name = self.appendix.prefix.clone();
        name.extend(op.name(shown.ty).chars().filter(char::is_ascii_alphanumeric));
        name += operation.predicate.map_or("", |it| Predicate::NAMES[it as usize]);
        let count = match op.signature() {
            _ if self.appendix.language.has_overloads => 0,
            None => operation.operands.len() + 1,
            Some(signature) if signature.result == Slot::Stated => operation.operands.len() + 1,
            _ if operation.operands.iter().all(|operand| operand.ty == shown) => 1,
            _ => operation.operands.len(),
        };
        operation.types().take(count).for_each(|ty| name += &self.appendix.language.tag(ty));
        let mut indices = 0..operation.operands.len();
        let has_constant = indices.any(|index| operation.useful_constant(index, split).is_some());
        if has_constant || !operation.known.is_empty() {
            name += &format!("_{}", self.helpers.len());
        }
        name
    }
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
