//! What the resolver finds. tests/node/wgsl*.test.js have what users see of it.

#[cfg(not(target_arch = "wasm32"))]
mod naga;

use super::parse::{NodeId, Syntax};
use super::resolve::{Constant, Fact, Module, Scalar, Shape, Space, Stage, Type};
use super::{lex, parse, resolve};
use alloc::format;

fn with_module<T>(source: &str, look: impl FnOnce(&Module) -> T) -> T {
    let mut lexed = lex::lex(source).unwrap();
    let tree = parse::parse(&mut lexed).unwrap();
    look(&resolve::resolve(&lexed, &tree))
}

const GLOBALS: &str = "
    @group(0) @binding(0) var<storage, read_write> buffer: Buffer;
    struct Buffer { count: atomic<u32>, rows: array<Row, 2 * N> }
    alias Row = mat2x3<f16>;
    const N = 2;
    override gain = 1.0;
    import lights::{sun, moon as step};";

/// Looks at the expression, in a function beside `GLOBALS`.
fn with_expression<T>(expression: &str, look: impl FnOnce(&Module, NodeId) -> T) -> T {
    let source = format!("{GLOBALS} fn f(x: f32, v: vec3f, i: u32) {{ _ = {expression}; }}");
    with_module(&source, |module| {
        let nodes = &module.tree.nodes;
        let block = nodes.iter().rposition(|node| node.syntax == Syntax::Block).unwrap();
        look(module, block as NodeId - 1)
    })
}

fn fact(expression: &str) -> Fact {
    with_expression(expression, |module, id| module.fact(id))
}

#[test]
fn an_expression_has_its_stage_and_only_a_constant_is_abstract() {
    for (expression, ty, stage) in [
        ("N * 0.5", Type::scalar(Scalar::AbstractFloat), Stage::Const),
        ("pow(2, N)", Type::scalar(Scalar::AbstractFloat), Stage::Const),
        ("frexp(vec2(1.5)).exp", Type::vector(Scalar::AbstractInt, 2), Stage::Const),
        ("gain + N", Type::scalar(Scalar::F32), Stage::Override),
        ("array(1, 2.0)[i]", Type::scalar(Scalar::F32), Stage::RunTime),
        ("select(1, 2, x > 0)", Type::scalar(Scalar::I32), Stage::RunTime),
        ("dpdx(1)", Type::scalar(Scalar::F32), Stage::RunTime),
        ("vec2(1lf, N) / 2", Type::vector(Scalar::F64, 2), Stage::Const),
        ("1lu << i", Type::scalar(Scalar::U64), Stage::RunTime),
    ] {
        assert_eq!(fact(expression), Fact { ty, stage, space: None }, "{expression}");
    }
}

#[test]
fn a_place_in_memory_has_its_space() {
    let half = Type::scalar(Scalar::F16);
    let stored = Fact { ty: half, stage: Stage::RunTime, space: Some(Space::Storage) };
    for place in ["buffer.rows[i][1].z", "(*&buffer.rows)[0][1][2]", "(&buffer).rows[0][0].x"] {
        assert_eq!(fact(place), stored, "{place}");
    }
    assert_eq!(fact("buffer.rows[i][1].z * 2"), Fact { space: None, ..stored });
}

#[test]
fn arrays_are_alike_if_their_counts_are() {
    let is_alike = |other: &str| {
        with_expression(&format!("buffer.rows == {other}()"), |module, id| {
            let [rows, other] = module.tree.pair(id);
            module.fact(rows).ty == module.fact(other).ty
        })
    };
    assert!(is_alike("array<mat2x3h, 1 << 2>"));
    assert!(!is_alike("array<mat2x3h, 5>"));
}

#[test]
fn an_unknown_name_leaves_known_what_cannot_depend_on_it() {
    use Scalar::{F32, Unknown};
    for (expression, scalar, shape) in [
        ("sun + v", F32, Shape::Vector(3)),
        ("sun * v", F32, Shape::Unknown),
        ("sun / x", F32, Shape::Unknown),
        ("(sun * v).xy", F32, Shape::Vector(2)),
        ("max(sun, x)", F32, Shape::Scalar),
        ("dot(sun, sun) * 0.5", Unknown, Shape::Scalar),
        ("vec2(sun, 1.0)", Unknown, Shape::Vector(2)),
        ("select(1.0, 2.0, sun)", Unknown, Shape::Scalar),
        ("textureSample(sun, sun, v).rgb", F32, Shape::Vector(3)),
    ] {
        assert_eq!(fact(expression).ty, Type::Numeric(scalar, shape), "{expression}");
    }
    for expression in ["sun.xyz", "step(x, x)", "lights::min(x, x)", "neverHeardOf(x)", "${x}"] {
        assert_eq!(fact(expression).ty, Type::Unknown, "{expression}");
    }
    assert_eq!(fact("f32(sun)").stage, Stage::Unknown);
}

#[test]
fn a_constant_is_exact_only_where_no_compiler_may_round() {
    let value = |expression, scalar| with_expression(expression, |it, id| it.constant(id, scalar));
    let exact = |expression, scalar| value(expression, scalar).and_then(Constant::exact);
    assert_eq!(exact("-(vec3(0.375, 0.375, 3.75e-1)).y", Scalar::F16), Some(-0.375));
    assert_eq!(exact("f32(7 / N)", Scalar::F32), Some(3.0));
    assert_eq!(exact("2049", Scalar::F32), Some(2049.0));
    for rounded in ["0.3", "2049", "f32(0.3h)", "6.0 / 3.0", "1e-7"] {
        assert_eq!(exact(rounded, Scalar::F16), None, "{rounded}");
    }
    for unknown in ["vec2(1, 2).x", "acos(-1.0)", "1.0 - 0.5", "gain", "-0.0", "x", "abs(2.0)"] {
        assert_eq!(value(unknown, Scalar::F32), None, "{unknown}");
    }
    let near = value("1.0 / 2.2", Scalar::F32).unwrap();
    assert!(near.value == 1.0 / 2.2 && near.error > 0.0 && near.error < 1e-6);
}
