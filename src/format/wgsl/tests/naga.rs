//! Our type for each run-time expression is naga's. `WGSL_FOLDER=…` judges a folder's shaders too.

extern crate std;

use super::{Module, NodeId, Scalar, Shape, Space, Stage, Syntax, Type, lex, with_module};
use alloc::{collections::BTreeMap, format, string::String, vec::Vec};
use naga::front::{Typifier, wgsl::parse_str};
use naga::proc::ResolveContext;
use naga::{AddressSpace, ScalarKind, TypeInner};
use std::{fs, path::Path, println};

/// A number, vector or matrix, and where it lies if it is a place in memory.
type Seen = (Type, Option<Space>);

fn numeric(ty: &TypeInner) -> Option<Type> {
    let (scalar, shape) = match *ty {
        TypeInner::Scalar(scalar) => (scalar, Shape::Scalar),
        TypeInner::Vector { size, scalar } => (scalar, Shape::Vector(size as u8)),
        TypeInner::Matrix { columns, rows, scalar } => {
            (scalar, Shape::Matrix { columns: columns as u8, rows: rows as u8 })
        }
        _ => return None,
    };
    let scalar = match (scalar.kind, scalar.width) {
        (ScalarKind::Bool, _) => Scalar::Bool,
        (ScalarKind::Sint, 4) => Scalar::I32,
        (ScalarKind::Uint, 4) => Scalar::U32,
        (ScalarKind::Sint, 8) => Scalar::I64,
        (ScalarKind::Uint, 8) => Scalar::U64,
        (ScalarKind::Float, 2) => Scalar::F16,
        (ScalarKind::Float, 4) => Scalar::F32,
        (ScalarKind::Float, 8) => Scalar::F64,
        _ => return None,
    };
    Some(Type::Numeric(scalar, shape))
}

fn seen(ty: &TypeInner, module: &naga::Module) -> Option<Seen> {
    let Some(target) = ty.pointer_base_type() else { return Some((numeric(ty)?, None)) };
    let space = match ty.pointer_space()? {
        AddressSpace::Function => Space::Function,
        AddressSpace::Private => Space::Private,
        AddressSpace::WorkGroup => Space::Workgroup,
        AddressSpace::Uniform | AddressSpace::Immediate => Space::Uniform,
        AddressSpace::Storage { .. } => Space::Storage,
        _ => Space::Unknown,
    };
    Some((numeric(target.inner_with(&module.types))?, Some(space)))
}

/// By span. What naga adds, a load or a splat, shares the span of what it is added to.
fn types_by_naga(module: &naga::Module) -> BTreeMap<(usize, usize), Vec<Seen>> {
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    for function in module.functions.iter().map(|it| it.1).chain(entry_points) {
        let (expressions, mut typifier) = (&function.expressions, Typifier::new());
        let context =
            ResolveContext::with_locals(module, &function.local_variables, &function.arguments);
        for (handle, _) in expressions.iter() {
            if let (Ok(()), Some(span)) = (
                typifier.grow(handle, expressions, &context),
                expressions.get_span(handle).to_range(),
            ) {
                let types = found.entry((span.start, span.end)).or_default();
                types.extend(seen(typifier.get(handle, &module.types), module));
            }
        }
    }
    found
}

/// How many expressions were compared, and those that differ. `None` if naga cannot read it.
fn compare(source: &str) -> Option<(usize, Vec<String>)> {
    let theirs = types_by_naga(&parse_str(source).ok()?);
    let judge = |module: &Module| {
        let (mut compared, mut differences) = (0, Vec::new());
        for (id, node) in (0 as NodeId..).zip(&module.tree.nodes) {
            let (fact, tokens) = (module.fact(id), &module.lexed.tokens);
            let start = tokens[node.start as usize].span.start as usize;
            let end = tokens[node.end as usize - 1].span.end as usize;
            // To naga, the span of a call to a built-in is its name.
            let name_end = tokens[node.pivot as usize].span.end as usize;
            let by_name = theirs.get(&(start, name_end)).filter(|_| node.syntax == Syntax::Call);
            let is_judged = node.syntax.is_expression()
                && tokens[node.end as usize].kind != lex::Kind::OpenParen
                && fact.stage != Stage::Const
                && matches!(fact.ty, Type::Numeric(..) | Type::Unknown);
            let Some(types) =
                theirs.get(&(start, end)).or(by_name).filter(|it| is_judged && !it.is_empty())
            else {
                continue;
            };
            // To naga, a swizzle of a place is a value, and some names are only their loads.
            let may_be_value = matches!(node.syntax, Syntax::Name | Syntax::Member | Syntax::Unary);
            let is_place = types.iter().any(|it| it.1.is_some());
            let space = fact.space.filter(|_| is_place || !may_be_value);
            compared += 1;
            if !types.contains(&(fact.ty, space)) {
                differences.push(format!("{}: {fact:?}, not {types:?}", &source[start..end]));
            }
        }
        (compared, differences)
    };
    Some(with_module(source, judge))
}

#[test]
fn in_an_assorted_shader() {
    let (compared, differences) = compare(include_str!("assorted.wgsl")).unwrap();
    assert_eq!(differences, Vec::<String>::new());
    assert!(compared > 150, "{compared}");
}

/// Adds to the counts of files, expressions and differences.
fn compare_folder(folder: &Path, counts: &mut [usize; 3]) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            compare_folder(&path, counts);
        } else if path.extension().is_some_and(|it| it == "wgsl" || it == "wesl")
            && let Some((compared, differences)) =
                fs::read_to_string(&path).ok().and_then(|it| compare(&it))
        {
            differences.iter().for_each(|it| println!("{}: {it}", path.display()));
            *counts = [counts[0] + 1, counts[1] + compared, counts[2] + differences.len()];
        }
    }
}

#[test]
#[ignore = "needs a folder of shaders"]
fn in_a_folder() {
    let mut counts = [0; 3];
    compare_folder(std::env::var("WGSL_FOLDER").unwrap().as_ref(), &mut counts);
    let [files, compared, differences] = counts;
    println!("naga reads {files} files; {differences} of {compared} expressions differ");
    assert!(compared > 0 && differences == 0);
}
