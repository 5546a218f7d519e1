use super::{Helpers, Operand, Operation, SourceType};
use crate::error::{Code, Span};
use crate::format::wgsl::spelling::WGSL;
use crate::ir::{Kinds, Op, Slot, Type};
use crate::options::{Options, Target};
use alloc::{string::String, vec::Vec};

const I32: SourceType = SourceType { ty: Type::I32, is_signed: true };

fn operation(op: Op, result: SourceType, operands: &[SourceType]) -> Operation {
    let operands = operands.iter().map(|&ty| Operand { ty, constant: None }).collect();
    Operation::new(op, result, operands)
}

fn vec3(SourceType { ty, is_signed }: SourceType) -> SourceType {
    SourceType { ty: ty.with_lanes(3), is_signed }
}

fn with_helpers<T>(expand: &[&str], hidden: &[&str], run: impl FnOnce(&mut Helpers) -> T) -> T {
    let keep =
        ["f64", "i64"].into_iter().filter(|it| !expand.contains(it)).map(String::from).collect();
    let expand = expand.iter().map(|&name| name.into()).collect();
    let options = Options { target: Some(Target::WebGpu), expand, keep, ..Options::default() };
    let hides = |name: &str| hidden.contains(&name);
    run(&mut Helpers::new(&WGSL, &(&options).into(), "lk_", &hides).unwrap())
}

fn text(expand: &[&str], operation: &Operation) -> String {
    with_helpers(expand, &[], |helpers| {
        assert!(helpers.get(operation, Span::default()).unwrap().is_some());
        helpers.text().into()
    })
}

#[test]
fn signed_integers_are_converted_at_the_edges() {
    let expected = "
// lowerkit-keep: smin
fn lk_smin_i32(a: i32, b: i32) -> i32 {
  let v1 = u32(a);
  let v2 = u32(b);
  let v3 = i32(v1) < i32(v2);
  let v4 = select(v2, v1, v3);
  return i32(v4);
}
";
    assert_eq!(text(&["smin"], &operation(Op::SMin, I32, &[I32, I32])), expected);
}

#[test]
fn operands_may_differ_in_type_and_in_shape() {
    let (float, floats) = (Type::F32.into(), vec3(Type::F32.into()));
    let ldexp = text(&["ldexp"], &operation(Op::Ldexp, floats, &[floats, vec3(I32)]));
    assert!(ldexp.contains("lk_ldexp_vec3f32_vec3i32(a: vec3<f32>, b: vec3<i32>) -> vec3<f32>"));
    let remainder = text(&[], &operation(Op::FRem, floats, &[floats, float]));
    assert!(remainder.contains("b: f32) -> vec3<f32> {\n  let v1 = vec3<f32>(b);"));
}

#[test]
fn only_useful_constants_get_a_helper_of_their_own() {
    with_helpers(&[], &[], |helpers| {
        let mut name = |op, constants: [Option<f32>; 2]| {
            let bits = constants
                .map(|it| it.map(|number| super::Constant::Exact(number.to_bits().into())));
            let operands = bits.map(|constant| Operand { ty: Type::F32.into(), constant }).into();
            let operation = Operation::new(op, Type::F32.into(), operands);
            helpers.get(&operation, Span::default()).unwrap().unwrap().name.clone()
        };
        assert_eq!(name(Op::FRem, [Some(2.0), None]), "lk_frem_f32");
        assert_eq!(name(Op::FRem, [None, Some(2.0)]), "lk_frem_f32_1");
        assert_eq!(name(Op::FRem, [Some(3.0), Some(2.0)]), "lk_frem_f32_1");
        assert_eq!(name(Op::Pow, [None, Some(2.0)]), "lk_pow_f32_2");
        assert_eq!(name(Op::Pow, [Some(2.0), None]), "lk_pow_f32");
    });
}

#[test]
fn a_hidden_name_is_relied_on_only_if_nothing_else_will_do() {
    let (hidden, floats) = (["select", "min", "abs", "vec3", "bitcast"], vec3(Type::F32.into()));
    with_helpers(&[], &hidden, |helpers| {
        helpers.get(&operation(Op::FRem, floats, &[floats, floats]), Span::default()).unwrap();
        let needed = Vec::from_iter(helpers.relied_on().filter(|name| hidden.contains(name)));
        assert_eq!(needed, ["bitcast"]);
        assert!(helpers.relied_on().any(|name| name == "vec3f"));
    });
}

/// Whatever is expanded, the helper is made or refused, and asks no more of the device.
#[test]
fn a_helper_adds_no_type_that_a_device_may_lack() {
    let mut made = 0;
    for &op in Op::ALL.iter().filter(|op| op.is_lanewise()) {
        let Some(signature) = op.signature().filter(|it| it.result == Slot::T) else { continue };
        let kinds = signature.kinds - Kinds::I1;
        for scalar in WGSL.scalars.iter().filter(|it| kinds.contains(it.ty.ty.kind())) {
            let operands = signature.operands.iter().filter_map(|&slot| match slot {
                Slot::T => Some(vec3(scalar.ty)),
                Slot::Count => Some(vec3(I32)),
                _ => None,
            });
            let operation = operation(op, vec3(scalar.ty), &Vec::from_iter(operands));
            with_helpers(&[op.name(scalar.ty.ty)], &[], |helpers| {
                match helpers.get(&operation, Span::default()) {
                    Ok(helper) => made += usize::from(helper.is_some()),
                    Err(fault) => assert!(matches!(fault.0.0, Code::Unsupported | Code::InvalidIr)),
                }
                let allowed: &[&str] = match scalar.name {
                    "i64" => &["u64"],
                    "f64" if op != Op::FRem => &["f64", "u64"],
                    name => &[name],
                };
                for name in ["f16", "f64", "u64"].into_iter().filter(|it| !allowed.contains(it)) {
                    assert!(helpers.relied_on().all(|it| it != name), "{}", helpers.text());
                }
            });
        }
    }
    assert!(made > 200, "{made}");
}
