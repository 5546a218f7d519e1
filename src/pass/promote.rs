//! Computes narrow integers, such as i8 and i24, in i32 or i64, as the target's action for each
//! type says.
//!
//! A carrier's spare bits hold anything until an instruction can see them, and are then set from
//! zero or the sign. LLVM never sets them for an i8, and so loses wrap-around.

use super::edit::{Editor, carrier};
use crate::ir::{Flags, Node, Op, Predicate, Type, Value};
use crate::pass::tuples::drop_unused;
use crate::target::{Legality, TypeAction};
use alloc::{vec, vec::Vec};

/// What a carrier's spare bits hold: `ZExt`, `SExt`, or else anything.
type Extension = Op;
const ANYTHING: Extension = Op::Trunc;

struct Promoter<'l> {
    legality: &'l Legality,
    /// By value. A `Forward` stands in for a carrier that is used before it is made.
    carriers: Vec<(Value, Extension)>,
    /// The conversions between narrow values and their carriers, which may turn out unused.
    bridges: Vec<Value>,
    /// Extensions of parameters and constant expressions.
    at_entry: Vec<Value>,
    /// Bridges that must wait for the block's last phi.
    after_phis: Vec<Value>,
}

#[inline(always)]
fn is_narrow(e: &Editor, legality: &Legality, ty: Type) -> bool {
    match legality.action(ty) {
        TypeAction::Native => ty.is_tuple() && is_absent(legality, ty),
        TypeAction::ComputedWider => {
            let is_odd = || e.f.symbols.odd_width(ty).is_some_and(|it| it < 64);
            !ty.is_vector() && (ty.is_int() || ty.symbol().is_some() && is_odd())
        }
        TypeAction::Promoted => true,
    }
}

/// Whether no value may have the type. A pair goes by its fields.
fn is_absent(legality: &Legality, ty: Type) -> bool {
    let mut parts = [Some(ty), ty.field(0), ty.field(1)].into_iter().flatten();
    parts.any(|it| legality.action(it) == TypeAction::Promoted)
}

#[inline(never)]
pub fn run(e: &mut Editor, legality: &Legality) {
    // Nothing can be put straight after an `invoke`.
    if !e.f.types().any(|ty| is_narrow(e, legality, ty)) || e.has(Op::Jump) {
        return;
    }
    let carriers = vec![(Value::NONE, ANYTHING); e.f.value_count()];
    let (bridges, at_entry, after_phis) = Default::default();
    let mut promoter = Promoter { legality, carriers, bridges, at_entry, after_phis };
    promoter.widen_parameters(e);
    e.sweep(&mut |e| promoter.visit(e));
    e.f.order.splice(1..1, promoter.at_entry);
    let mut is_bridge = vec![false; e.f.value_count()];
    promoter.bridges.iter().for_each(|it| is_bridge[it.index()] = true);
    drop_unused(e.f, &|_, value| is_bridge[value.index()]);
}

impl Promoter<'_> {
    fn is_narrow(&self, e: &Editor, ty: Type) -> bool {
        is_narrow(e, self.legality, ty)
    }

    fn carrier(&self, e: &Editor, ty: Type) -> Type {
        let of_field = |it| if self.is_narrow(e, it) { self.carrier(e, it) } else { it };
        match (ty.field(0), ty.field(1)) {
            (Some(first), Some(second)) => of_field(first).pair(of_field(second)).unwrap_or(ty),
            _ => ty.of(carrier(e.width(ty))),
        }
    }

    fn widen_parameters(&mut self, e: &mut Editor) {
        for index in 0..e.f.params.len() {
            let (narrow, ty) = (e.f.params[index], e.f[e.f.params[index]].ty);
            if is_absent(self.legality, ty) {
                e.f.params[index] = e.f.add(Node::new(Op::Param, self.carrier(e, ty)));
                self.carriers[narrow.index()] = (e.f.params[index], ANYTHING);
            }
        }
    }

    fn visit(&mut self, e: &mut Editor) -> Option<&'static str> {
        let (value, node) = (e.at, e.f[e.at]);
        if node.op != Op::Phi {
            e.order.append(&mut self.after_phis);
        }
        if node.op == Op::Gep && !e.as_llvm {
            return self.widen_indices(e);
        }
        let source = e.f.operands(value).iter().copied().find(|&it| self.is_narrow(e, e.f[it].ty));
        if !self.is_narrow(e, node.ty) {
            let (result, _) = source.and_then(|_| self.compute(e))?;
            e.f.replace(value, result);
            return Some("promote");
        }
        let Some((wide, extension)) = self.compute(e) else {
            // Memory, calls and vectors keep the narrow type.
            e.order.push(value);
            let wide = self.bridge(e, Op::ZExt, value, self.carrier(e, node.ty));
            self.define(e, wide, Op::ZExt);
            return Some(Editor::UNCHANGED);
        };
        self.define(e, wide, extension);
        if node.op == Op::Trunc && source.is_none() {
            self.bridges.push(value);
            return None;
        }
        let narrow = self.bridge(e, Op::Trunc, wide, node.ty);
        e.f.replace(value, narrow);
        Some("promote")
    }

    fn widen_indices(&mut self, e: &mut Editor) -> Option<&'static str> {
        let mut operands = e.f.operands(e.at).to_vec();
        let (_held, indices) = operands.split_last_mut()?;
        for index in indices {
            if self.is_narrow(e, e.f[*index].ty) {
                *index = self.widen(e, *index, Op::SExt);
            }
        }
        (operands != e.f.operands(e.at)).then(|| e.replace(e.f[e.at], &operands))?;
        Some("promote")
    }

    fn bridge(&mut self, e: &mut Editor, cast: Op, value: Value, ty: Type) -> Value {
        let bridge = e.f.derive(e.at, Node::new(cast, ty), &[value]);
        if e.f[e.at].op == Op::Phi { &mut self.after_phis } else { &mut *e.order }.push(bridge);
        self.bridges.push(bridge);
        bridge
    }

    fn define(&mut self, e: &mut Editor, wide: Value, extension: Extension) {
        let (early, _) = core::mem::replace(&mut self.carriers[e.at.index()], (wide, extension));
        if early != Value::NONE {
            let fitted = e.resize(Op::SExt, wide, e.f[early].ty);
            e.f.replace(early, fitted);
        }
    }

    /// The instruction done on carriers, if it can be.
    fn compute(&mut self, e: &mut Editor) -> Option<(Value, Extension)> {
        use Op::*;
        let (mut node, mut operands) = (e.f[e.at], e.f.operands(e.at).to_vec());
        let first = *operands.first()?;
        let is_loose = e.as_llvm && (node.ty == Type::I8 || e.f[first].ty == Type::I8);
        let is_absent = |&it: &Value| is_absent(self.legality, e.f[it].ty);
        let must_go = is_absent(&e.at) || operands.iter().any(is_absent);
        let extension = match node.op {
            // LLVM leaves these, and with its carriers they could not be right.
            Phi | Switch if is_loose => return None,
            SDiv | SRem | AShr | SExt | SIToFP | FPToSI => SExt,
            ICmp if node.imm >= Predicate::Sgt as u8 => SExt,
            UDiv | URem | LShr | ZExt | UIToFP | FPToUI | ICmp | Switch => ZExt,
            Add | Sub | Mul | Shl | And | Or | Xor | Select | Phi | Trunc => ANYTHING,
            Bitcast if !is_loose && node.ty == e.f[first].ty => {
                return Some((self.widen(e, first, ANYTHING), ANYTHING));
            }
            Store if is_loose => ANYTHING,
            _ if !must_go => return None,
            SMin | SMax => SExt,
            UMin | UMax => ZExt,
            Call | Ret | Freeze | ExtractElement | InsertElement | Word | InsertWord => ANYTHING,
            Bitcast if e.f[first].ty.element() == Type::F16 => {
                node.op = HalfToWord;
                ZExt
            }
            Bitcast if node.ty.element() == Type::F16 => {
                node.op = WordToHalf;
                ANYTHING
            }
            _ => return None,
        };
        let gives_narrow = self.is_narrow(e, node.ty);
        if node.op.is_cast() && !gives_narrow && !must_go && self.is_kept_narrow(e, first) {
            return None;
        }
        let mut wide = self.carrier(e, if gives_narrow { node.ty } else { e.f[first].ty });
        if is_loose {
            let mut carriers = operands.iter().map(|it| self.carriers[it.index()].0);
            let last = carriers.rfind(|&it| it != Value::NONE);
            let source = (node.op == Trunc && !self.is_narrow(e, e.f[first].ty)).then_some(first);
            let ty = source.or(last).map(|it| e.f[it].ty);
            wide = ty.filter(|ty| ty.is_int()).unwrap_or(wide);
        }
        for (index, operand) in operands.iter_mut().enumerate() {
            if self.is_narrow(e, e.f[*operand].ty) {
                let is_count = index == 1 && matches!(node.op, Shl | AShr);
                *operand = self.widen(e, *operand, if is_count { ZExt } else { extension });
                if is_loose && !node.op.is_cast() {
                    *operand = e.resize(SExt, *operand, wide);
                }
            }
        }
        node.ty = if gives_narrow { wide } else { node.ty };
        node.flags = if is_loose { node.flags } else { Flags::empty() };
        if node.op == Store {
            node.imm = (wide.width() / 8).ilog2() as u8 + 1;
        }
        let result =
            match (node.op, operands.iter().map(|&it| e.f.bits(it)).collect::<Vec<_>>().as_slice())
            {
                (Trunc | ZExt | SExt, _) => {
                    let resized =
                        e.resize(if node.op == SExt { SExt } else { ZExt }, operands[0], node.ty);
                    self.bridges
                        .extend((gives_narrow && resized != operands[0]).then_some(resized));
                    resized
                }
                (Add, &[Some(x), Some(y)]) => e.f.constant(wide, x.wrapping_add(y)),
                (Sub, &[Some(x), Some(y)]) => e.f.constant(wide, x.wrapping_sub(y)),
                _ => e.emit(node, &operands),
            };
        Some((result, extension))
    }

    /// Whether a value exists in its narrow type anyway, so that a cast of it can stay.
    fn is_kept_narrow(&self, e: &Editor, value: Value) -> bool {
        let wide = self.carriers[value.index()].0;
        e.f[value].op == Op::Param || wide != Value::NONE && e.f.operands(wide) == [value]
    }

    fn widen(&mut self, e: &mut Editor, value: Value, wanted: Extension) -> Value {
        let (Node { op, ty, .. }, width) = (e.f[value], e.width(e.f[value].ty));
        let (wide, is_loose) = (self.carrier(e, ty), e.as_llvm && ty == Type::I8);
        if let Some(bits) = e.f.bits(value).or(e.f.odd_bits(value)) {
            let top = bits << (64 - width);
            let is_signed = is_loose || wanted != Op::ZExt;
            return e.f.constant(
                wide,
                if is_signed { (top as i64 >> (64 - width)) as u64 } else { top >> (64 - width) },
            );
        }
        let (known, held) = &mut self.carriers[value.index()];
        if *known == Value::NONE {
            *known = match op {
                Op::Zero => e.f.constant(wide, 0),
                Op::Undef | Op::Poison => e.f.add(Node::new(op, wide)),
                Op::Param | Op::Literal => {
                    *held = Op::ZExt;
                    *self.at_entry.push_mut(e.f.derive(value, Node::new(Op::ZExt, wide), &[value]))
                }
                _ => e.f.add(Node::new(Op::Forward, wide)),
            };
        }
        let spare = u64::from(wide.width() - width);
        match wanted {
            _ if is_loose || wanted == ANYTHING || wanted == *held => *known,
            Op::ZExt => e.with_constant(Op::And, *known, wide.mask() >> spare),
            _ => {
                let raised = e.with_constant(Op::Shl, *known, spare);
                e.with_constant(Op::AShr, raised, spare)
            }
        }
    }
}
