//! The scalar that each expression's place takes. An abstract value is converted to it unseen.

use super::Lacking;
use super::members::Members;
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::predeclared::Gives;
use crate::format::wgsl::resolve::{Module, Scalar, Type};
use crate::format::wgsl::walk::{built_in_name, children, declared_callee};
use alloc::{vec, vec::Vec};

/// By node. It is unknown where the place converts nothing.
pub fn find(module: &Module, members: &Members, lacking: Lacking) -> Vec<Scalar> {
    let (tree, mut wanted) = (module.tree, vec![Scalar::Unknown; module.tree.nodes.len()]);
    let scalar = |id: NodeId| module.types.deepest_scalar(module.fact(id).ty);
    let mut want = |id: NodeId, scalar: Scalar| wanted[id as usize] = scalar;
    for &root in &tree.roots {
        for id in tree[root].first..=root {
            match tree[id].syntax {
                Syntax::Binary | Syntax::Assignment => {
                    let ([left, right], operator) = (tree.pair(id), module.pivot(id));
                    if operator.kind == Kind::Shift
                        || matches!(module.lexed.text(operator), "<<=" | ">>=")
                    {
                        want(right, Scalar::U32);
                    } else {
                        let common = scalar(left).common(scalar(right));
                        want(left, common);
                        want(
                            right,
                            if tree[id].syntax == Syntax::Binary { common } else { scalar(left) },
                        );
                    }
                }
                Syntax::Const | Syntax::Let | Syntax::Var | Syntax::Override => {
                    tree.initializer(id).into_iter().for_each(|value| want(value, scalar(id)))
                }
                Syntax::Return => want(id - 1, scalar(root)),
                Syntax::Call => of_arguments(module, members, id, &mut want),
                _ if ends_in_index(module, id) && lacking.has(scalar(id - 1)) => {
                    want(id - 1, Scalar::U32)
                }
                _ => {}
            }
        }
    }
    wanted
}

/// Whether its last child is an index, a count or an attribute's number.
fn ends_in_index(module: &Module, id: NodeId) -> bool {
    let count = || module.tree.children_backward(id).count();
    match (module.tree[id].syntax, module.fact(id).ty) {
        (Syntax::Index, _) => true,
        (Syntax::Attribute, _) => count() > 0,
        (Syntax::Name, Type::Array(_)) => count() == 2,
        _ => false,
    }
}

fn of_arguments(
    module: &Module,
    members: &Members,
    call: NodeId,
    want: &mut dyn FnMut(NodeId, Scalar),
) {
    let (tree, ty) = (module.tree, module.fact(call).ty);
    let scalar = |id: NodeId| module.types.deepest_scalar(module.fact(id).ty);
    let arguments = &children(tree, call)[1..];
    let receivers = declared_callee(module, call).map(|it| members.of(it));
    let built_in =
        module.built_in(call).map(|(it, _)| (it, module.operating_type(it, arguments).0));
    for (position, &argument) in arguments.iter().enumerate() {
        let wanted = match (receivers, built_in) {
            (Some(receivers), _) => {
                receivers.get(position).map_or(Scalar::Unknown, |&it| scalar(it))
            }
            (_, Some((it, common))) if position < it.same_scalar.into() => {
                if it.gives == Gives::Concrete { common.concrete() } else { common }
            }
            (_, Some(_)) => match built_in_name(module, call) {
                "ldexp" => Scalar::I32,
                "extractBits" | "insertBits" => Scalar::U32,
                "bitcast" => scalar(argument).concrete(),
                _ => Scalar::Unknown,
            },
            // A lone argument may have any type.
            _ if arguments.len() == 1
                && matches!(ty, Type::Numeric(..))
                && !scalar(argument).is_abstract() =>
            {
                Scalar::Unknown
            }
            _ => scalar(call),
        };
        want(argument, wanted);
    }
}
