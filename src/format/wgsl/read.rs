//! Has naga parse the shader, and lists the calls and remainders on floats, with their types.

use super::declarations;
use super::tokens::{self, Token};
use super::view::View;
use crate::error::{Code, Fault, Span, excerpt};
use crate::format::source::{Operand, Operation};
use crate::ir::{Language, Op, Type, float};
use alloc::{format, vec, vec::Vec};
use core::ops::Range;
use naga::front::{Typifier, wgsl::parse_str};
use naga::proc::ResolveContext;
use naga::{Arena, BinaryOperator, Expression, Handle, Literal, Module, Scalar, TypeInner};

#[derive(Clone)]
pub struct Site<'m> {
    pub operation: Operation,
    /// None at module scope, where only an override expression leaves a call unevaluated.
    pub function: Option<&'m str>,
    /// A call's name, or all of `a % b` or `a %= b`.
    pub tokens: Range<usize>,
    /// The name, or the `%`.
    pub pivot: usize,
    /// The operands of a vector `%` that may be written as scalars.
    pub may_be_scalar: [bool; 2],
}

pub struct Parsed<'a> {
    pub module: Module,
    view: View<'a>,
}

pub fn parse<'a>(
    source: &'a str,
    tokens: &[Token],
    hides: &dyn Fn(&str) -> bool,
) -> Result<Parsed<'a>, Fault<Span>> {
    let mut view = View::new(source, tokens);
    let excess = declarations::check(tokens).err();
    if excess.is_some() {
        declarations::check(&view.empty_tables(tokens))?;
    }
    let module = parse_str(&view.text).or_else(|error| {
        view.add_stand_ins(tokens, hides);
        view.has_stand_ins.then(|| parse_str(&view.text).ok()).flatten().ok_or(error)
    });
    module.map(|module| Parsed { module, view }).map_err(|error| {
        // The zeros may be what it objects to.
        if let Some(excess) = excess {
            return excess;
        }
        // It gives neither a place nor, outside its notes, a reason.
        if error.notes().any(|note| note.contains("recursion limit")) {
            let deepest = tokens.iter().max_by_key(|token| token.depth);
            let span = deepest.map_or(Span::new(0, 0), |token| token.span);
            return Fault::new(Code::Limit, span, "brackets or types nest too deeply".into());
        }
        let (span, label) = error.labels().next().unwrap_or_default();
        let range = span.to_range().filter(|range| source.get(range.clone()).is_some());
        let Range { start, end } = range.unwrap_or_default();
        if error.message().starts_with("Not implemented as constant") {
            let message = "naga cannot work this out as a constant; make it a `let`".into();
            return Fault::new(Code::Unsupported, Span::new(start, end), message);
        }
        let message = match error.message() {
            // Such a message leaves the reason to its label.
            terse if !terse.contains(['`', '"', '\'']) && !label.is_empty() && terse != label => {
                format!("{terse}: {label}")
            }
            message => message.into(),
        };
        let is_limit =
            ["limit reached", "exceeds the maximum"].iter().any(|it| message.contains(it));
        let code = if is_limit { Code::Limit } else { Code::Syntax };
        Fault::new(code, Span::new(start, end), excerpt(&message))
    })
}

/// The sites whose operation `is_wanted`, outermost first, in the source's order.
pub fn sites<'m>(
    Parsed { module, view }: &'m Parsed,
    tokens: &[Token],
    is_wanted: &dyn Fn(Op, Type) -> bool,
) -> Result<Vec<Site<'m>>, Fault<Span>> {
    let no_locals = Arena::new();
    let functions = module.functions.iter().map(|(_, function)| function);
    let functions = functions.chain(module.entry_points.iter().map(|entry| &entry.function));
    let scopes = functions.map(|it| {
        (it.name.as_deref(), &it.expressions, &it.local_variables, it.arguments.as_slice())
    });
    let mut sites = Vec::new();
    for (function, expressions, locals, arguments) in
        scopes.chain([(None, &module.global_expressions, &no_locals, &[][..])])
    {
        let context = ResolveContext::with_locals(module, locals, arguments);
        let mut scope =
            Scope { module, view, expressions, context, typifier: Typifier::new(), function };
        for (handle, _) in expressions.iter() {
            sites.extend(scope.site(handle, tokens, is_wanted)?);
        }
    }
    let is_constant = constant_arguments(module, tokens);
    sites.retain(|site| !is_constant[site.pivot]);
    let key = |site: &Site| [site.tokens.start as u32, !site.tokens.end as u32];
    let order = tokens::sorted(&mut sites.iter().map(key));
    let mut sites: Vec<_> = order.map(|index| sites[index].clone()).collect();
    sites.dedup_by_key(|site| site.pivot);
    Ok(sites)
}

/// By token, whether it is in a broadcast's lane. That must be a const expression, which naga
/// leaves as it is if it cannot fold it.
fn constant_arguments(module: &Module, tokens: &[Token]) -> Vec<bool> {
    let mut found = vec![false; tokens.len()];
    for broadcast in ["subgroupBroadcast", "quadBroadcast"] {
        if module.functions.iter().any(|(_, it)| it.name.as_deref() == Some(broadcast)) {
            continue;
        }
        for (at, name) in tokens.iter().enumerate().filter(|(_, it)| it.text == broadcast) {
            let end =
                at + 2 + tokens.iter().skip(at + 2).take_while(|it| it.depth > name.depth).count();
            // The last comma but for a trailing one. A template list may hold others.
            let is_comma =
                |&at: &usize| tokens[at].text == "," && tokens[at].depth == name.depth + 1;
            if let Some(comma) = (at + 2..end - 1).rfind(is_comma) {
                found[comma..end].fill(true);
            }
        }
    }
    found
}

struct Scope<'m, 'c> {
    module: &'m Module,
    view: &'m View<'m>,
    function: Option<&'m str>,
    expressions: &'m Arena<Expression>,
    context: ResolveContext<'c>,
    typifier: Typifier,
}

impl<'m> Scope<'m, '_> {
    fn site(
        &mut self,
        handle: Handle<Expression>,
        tokens: &[Token],
        is_wanted: &dyn Fn(Op, Type) -> bool,
    ) -> Result<Option<Site<'m>>, Fault<Span>> {
        let (is_call, operands) = match self.expressions[handle] {
            Expression::Math { arg, arg1, .. } => (true, [arg, arg1.unwrap_or(arg)]),
            Expression::Binary { op: BinaryOperator::Modulo, left, right } => {
                (false, [left, right])
            }
            _ => return Ok(None),
        };
        let Range { start, end } = self.expressions.get_span(handle).to_range().unwrap_or_default();
        let span = Span::new(start, end);
        let mut range = tokens::within(tokens, span);
        let name = tokens.get(range.start).map_or("", |token| token.text);
        let op = if is_call { built_in_named(name) } else { Some(Op::FRem) };
        let Some(op) = op.filter(|&op| is_wanted(op, Type::F32) || is_wanted(op, Type::F16)) else {
            return Ok(None);
        };
        self.typifier
            .grow(handle, self.expressions, &self.context)
            .map_err(|error| Fault::new(Code::InvalidIr, span, excerpt(&format!("{error}"))))?;
        let [ty, other] = operands.map(|it| float_type(self.typifier.get(it, &self.module.types)));
        let Some(mut ty) = ty.filter(|&ty| Some(ty) == other && is_wanted(op, ty)) else {
            return Ok(None);
        };
        if is_call {
            range.end = range.start + 1;
        }
        let pivot = if is_call {
            Some(range.start)
        } else {
            tokens::remainder_operator(tokens, range.clone())
        };
        let lost =
            || Fault::new(Code::Unsupported, span, "cannot find this remainder's operator".into());
        let pivot = pivot.ok_or_else(lost)?;
        let [first, second] = operands
            .map(|it| self.constant(self.expressions, it).filter(|_| !self.view.has_stand_ins));
        let constants = [first, second].map(|it| it.map(|number| float::to_bits(number, ty)));
        let mut may_be_scalar = operands.map(|it| {
            use Expression::{Compose, Splat, ZeroValue};
            ty.is_vector()
                && matches!(self.expressions[it], Splat { .. } | Compose { .. } | ZeroValue(_))
        });
        if !is_call && tokens[pivot + 1].text == "=" && self.view.has_changed(&tokens[pivot - 1]) {
            // A swizzle, of which naga saw one lane.
            (ty, may_be_scalar) = (ty.with_lanes(tokens[pivot - 1].text.len()), [false, true]);
        }
        let count = op.signature().map_or(0, |signature| signature.operands.len());
        let operand =
            |at| Operand { ty: ty.into(), constant: constants.get(at).copied().flatten() };
        let operands = (0..count).map(operand).collect();
        let (operation, function) = (Operation { op, result: ty.into(), operands }, self.function);
        let site = Site { operation, function, tokens: range, pivot, may_be_scalar };
        Ok((!tokens[pivot].is_kept).then_some(site))
    }

    /// The number in every lane of a constant.
    fn constant(&self, arena: &Arena<Expression>, handle: Handle<Expression>) -> Option<f64> {
        match arena[handle] {
            Expression::Literal(Literal::F32(number)) => Some(number.into()),
            Expression::Literal(Literal::F16(number)) => Some(number.into()),
            Expression::Splat { value, .. } => self.constant(arena, value),
            Expression::Constant(named) => {
                self.constant(&self.module.global_expressions, self.module.constants[named].init)
            }
            _ => None,
        }
    }
}

/// The float built-ins whose operands and result are all of one type.
pub fn built_in_named(name: &str) -> Option<Op> {
    use crate::ir::Slot;
    let is_plain = |op: &Op| {
        op.signature()
            .is_some_and(|it| it.operands.iter().chain([&it.result]).all(|&it| it == Slot::T))
    };
    Op::named(Language::Wgsl, name, Type::F32, false).filter(|op| op.is_intrinsic() && is_plain(op))
}

fn float_type(ty: &TypeInner) -> Option<Type> {
    let (size, scalar) = ty.vector_size_and_scalar()?;
    let element = match scalar {
        Scalar::F32 => Type::F32,
        Scalar::F16 => Type::F16,
        _ => return None,
    };
    Some(element.with_lanes(size.map_or(0, |size| size as usize)))
}

/// Whether the host refers to this declaration by its name.
pub fn is_public(module: &Module, name: &str) -> bool {
    module.entry_points.iter().any(|entry| entry.name == name)
        || module.overrides.iter().any(|(_, it)| it.name.as_deref() == Some(name))
}
