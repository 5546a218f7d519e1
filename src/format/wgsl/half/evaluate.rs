//! The value of a constant scalar or vector.
//!
//! The guards' [`Constant`](crate::format::wgsl::resolve::Constant) holds only what every compiler
//! agrees on. Here lowerkit is the compiler, and rounds to nearest.

use super::{built_in_name, children, lane_named};
use crate::collections::Dictionary;
use crate::format::wgsl::lex::Kind;
use crate::format::wgsl::parse::{NodeId, Syntax};
use crate::format::wgsl::resolve::{Module, Scalar, Shape, Stage, Type};
use crate::ir::{self, float};
use alloc::vec::Vec;

/// Bounds the recursion. What lies deeper is left to the compiler.
const MAX_DEPTH: u32 = 128;

/// A double holds every whole number up to this.
const MAX_WHOLE: f64 = (1u64 << 53) as f64;

/// Lanes past the last repeat the first, so a scalar stands for every lane.
type Lanes = [f64; 4];

pub struct Evaluator<'m> {
    module: &'m Module<'m>,
    /// By node, once it has been asked for.
    values: Dictionary<Option<Lanes>>,
    depth: u32,
}

pub fn nearest_half(value: f64) -> f64 {
    float::from_bits(float::to_bits(value, ir::Type::F16), ir::Type::F16)
}

fn converted(value: f64, scalar: Scalar) -> Option<f64> {
    let whole =
        |least: f64, most: f64| (least..=most).contains(&value).then_some(libm::trunc(value) + 0.0);
    let value = match scalar {
        Scalar::F16 => nearest_half(value),
        Scalar::F32 => f64::from(value as f32),
        Scalar::AbstractFloat | Scalar::F64 => value,
        Scalar::Bool => f64::from(value != 0.0),
        Scalar::U32 => whole(0.0, u32::MAX.into())?,
        Scalar::I32 => whole(i32::MIN.into(), i32::MAX.into())?,
        Scalar::AbstractInt => whole(-MAX_WHOLE, MAX_WHOLE)?,
        _ => return None,
    };
    value.is_finite().then_some(value)
}

fn each_lane(lane: &dyn Fn(usize) -> Option<f64>) -> Option<Lanes> {
    Some([lane(0)?, lane(1)?, lane(2)?, lane(3)?])
}

/// From one number, or one for each lane.
fn padded(numbers: &[f64]) -> Option<Lanes> {
    each_lane(&|lane| numbers.get(lane).or(numbers.first()).copied())
}

impl<'m> Evaluator<'m> {
    pub fn new(module: &'m Module<'m>) -> Self {
        Evaluator { module, values: Dictionary::default(), depth: 0 }
    }

    /// That of all its lanes, if they have the same.
    pub fn value(&mut self, id: NodeId) -> Option<f64> {
        let [first, others @ ..] = self.lanes(id)?;
        others.iter().all(|it| it.to_bits() == first.to_bits()).then_some(first)
    }

    /// In the node's own type. A `true` is 1.
    pub fn lanes(&mut self, id: NodeId) -> Option<Lanes> {
        let fact = self.module.fact(id);
        let Type::Numeric(scalar, Shape::Scalar | Shape::Vector(_)) = fact.ty else { return None };
        if fact.stage != Stage::Const || self.depth == MAX_DEPTH {
            return None;
        }
        if let Some(&known) = self.values.get(u64::from(id)) {
            return known;
        }
        self.depth += 1;
        let lanes = self.compute(id, scalar);
        self.depth -= 1;
        let lanes = lanes.and_then(|lanes| each_lane(&|lane| converted(lanes[lane], scalar)));
        *self.values.entry(u64::from(id), || lanes)
    }

    fn lanes_as(&mut self, id: NodeId, scalar: Scalar) -> Option<Lanes> {
        let lanes = self.lanes(id)?;
        each_lane(&|lane| converted(lanes[lane], scalar))
    }

    fn compute(&mut self, id: NodeId, scalar: Scalar) -> Option<Lanes> {
        let (module, pivot) = (self.module, self.module.pivot(id));
        match (module.tree[id].syntax, pivot.kind) {
            (Syntax::Literal, Kind::Number) => Some([module.lexed.number(pivot).nearest()?; 4]),
            (Syntax::Literal, kind) => Some([f64::from(kind == Kind::True); 4]),
            (Syntax::Name, _) => self.lanes(module.declaration_of(id)?),
            (Syntax::Const, _) => self.lanes(module.tree.initializer(id)?),
            (Syntax::Member, _) if let Some(vector) = self.lanes(id - 1) => {
                let letters = module.lexed.text(pivot).bytes();
                padded(&letters.map(|letter| vector[lane_named(letter) % 4]).collect::<Vec<_>>())
            }
            (Syntax::Index, _) if let Some(vector) = self.lanes(module.tree.pair(id)[0]) => {
                Some([*vector.get(self.value(id - 1)? as usize)?; 4])
            }
            (Syntax::Member | Syntax::Index, _) => {
                self.definition(id).and_then(|it| self.lanes(it))
            }
            (Syntax::Parenthesized, _) => self.lanes(id - 1),
            (Syntax::Unary, Kind::Minus) => Some(self.lanes(id - 1)?.map(|x| -x)),
            (Syntax::Unary, Kind::Not) => Some(self.lanes(id - 1)?.map(|x| 1.0 - x)),
            (Syntax::Unary, Kind::Tilde) => {
                let all_ones = if scalar == Scalar::U32 { u32::MAX.into() } else { -1.0 };
                Some(self.lanes(id - 1)?.map(|x| all_ones - x))
            }
            (Syntax::Binary, _) => self.operator(id),
            (Syntax::Call, _) => self.call(id, scalar),
            _ => None,
        }
    }

    /// The expression that a constant was made from, through names and constructors' arguments.
    fn definition(&mut self, id: NodeId) -> Option<NodeId> {
        let (module, tree) = (self.module, self.module.tree);
        if self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let next = match tree[id].syntax {
            Syntax::Name => module.declaration_of(id).and_then(|it| tree.initializer(it)),
            Syntax::Parenthesized => Some(id - 1),
            Syntax::Member | Syntax::Index => self.argument_for(id),
            _ => Some(id),
        };
        let found = next.and_then(|next| if next == id { Some(id) } else { self.definition(next) });
        self.depth -= 1;
        found
    }

    fn argument_for(&mut self, part: NodeId) -> Option<NodeId> {
        let (module, tree) = (self.module, self.module.tree);
        let object = if tree[part].syntax == Syntax::Index { tree.pair(part)[0] } else { part - 1 };
        let ty = module.fact(object).ty;
        let call = self.definition(object)?;
        let (index, count) = match ty {
            Type::Struct(declaration) => {
                let fields = children(tree, declaration);
                (fields.iter().position(|&it| module.word(it) == module.word(part))?, fields.len())
            }
            Type::Array(inner) => {
                (self.value(part - 1)? as usize, module.types.count(inner)? as usize)
            }
            _ => return None,
        };
        let children = children(tree, call);
        let is_constructor = tree[call].syntax == Syntax::Call && module.built_in(call).is_none();
        (is_constructor && children.len() == count + 1 && index < count)
            .then(|| children[index + 1])
    }

    fn operator(&mut self, id: NodeId) -> Option<Lanes> {
        let module = self.module;
        let [left, right] = module.tree.pair(id);
        let [first, second] = [left, right].map(|it| module.fact(it).ty.numeric().0);
        let is_shift = module.pivot(id).kind == Kind::Shift;
        let scalar = if is_shift { first } else { first.common(second) };
        let (a, b) = (self.lanes_as(left, scalar)?, self.lanes_as(right, scalar)?);
        each_lane(&|lane| operate(module.lexed.text(module.pivot(id)), scalar, a[lane], b[lane]))
    }

    fn call(&mut self, id: NodeId, scalar: Scalar) -> Option<Lanes> {
        let (module, mut arguments, mut in_a_row) = (self.module, Vec::new(), Vec::new());
        for &argument in &children(module.tree, id)[1..] {
            let count = match module.fact(argument).ty.numeric().1 {
                Shape::Vector(lanes) => lanes.into(),
                _ => 1,
            };
            in_a_row.extend(&arguments.push_mut(self.lanes_as(argument, scalar)?)[..count]);
        }
        match built_in_name(module, id) {
            "" if arguments.is_empty() => Some([0.0; 4]),
            "" => padded(&in_a_row),
            name => {
                each_lane(&|lane| apply(name, &Vec::from_iter(arguments.iter().map(|it| it[lane]))))
            }
        }
    }
}

fn operate(operator: &str, scalar: Scalar, a: f64, b: f64) -> Option<f64> {
    let (whole_a, whole_b) = (a as i64, b as i64);
    Some(match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" if scalar.is_float() => a / b,
        "/" => whole_a.checked_div(whole_b)? as f64,
        "%" if !scalar.is_float() => whole_a.checked_rem(whole_b)? as f64,
        "<<" if (0..64).contains(&whole_b) => a * float::power_of_two(whole_b as i32),
        ">>" if (0..64).contains(&whole_b) => (whole_a >> whole_b) as f64,
        "&" | "&&" => (whole_a & whole_b) as f64,
        "|" | "||" => (whole_a | whole_b) as f64,
        "^" => (whole_a ^ whole_b) as f64,
        "==" => f64::from(a == b),
        "!=" => f64::from(a != b),
        "<" => f64::from(a < b),
        "<=" => f64::from(a <= b),
        ">" => f64::from(a > b),
        ">=" => f64::from(a >= b),
        _ => return None,
    })
}

fn apply(built_in: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (built_in, arguments) {
        ("abs", &[x]) => x.abs(),
        ("ceil", &[x]) => libm::ceil(x),
        ("floor", &[x]) => libm::floor(x),
        ("sqrt", &[x]) => libm::sqrt(x),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("clamp", &[x, low, high]) => x.max(low).min(high),
        ("select", &[no, yes, condition]) => [no, yes][usize::from(condition != 0.0)],
        _ => return None,
    })
}
