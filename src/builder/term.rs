//! Arithmetic on values, so that a rule reads as its formula.
//!
//! Everything works on scalars and vectors alike. A Rust number beside a term becomes a
//! constant of that term's type. Instructions are emitted in the order Rust evaluates them.
//! Inlining is held back, since the rules' size adds up and their speed hardly shows.

use super::Builder;
use crate::ir::{Flags, Node, Op, Predicate, Type, Value, float};
use core::ops;

/// One word, so that wasm returns it without going through memory: that halves the rules' size.
#[derive(Clone, Copy)]
pub struct Term<'b>(pub(super) &'b Built<'b>);

pub struct Built<'b> {
    pub(super) builder: &'b Builder,
    pub(super) value: Value,
    pub(super) ty: Type,
}

impl<'b> ops::Deref for Term<'b> {
    type Target = Built<'b>;

    fn deref(&self) -> &Built<'b> {
        self.0
    }
}

/// A term, or a number that takes its type from the term beside it.
pub trait Operand<'b> {
    fn beside(self, other: Term<'b>) -> Term<'b>;
}

impl<'b> Operand<'b> for Term<'b> {
    fn beside(self, _: Term<'b>) -> Term<'b> {
        self
    }
}

impl<'b> Operand<'b> for f64 {
    #[inline(never)]
    fn beside(self, other: Term<'b>) -> Term<'b> {
        other.builder.float(other.ty(), self)
    }
}

impl<'b> Operand<'b> for i64 {
    #[inline(never)]
    fn beside(self, other: Term<'b>) -> Term<'b> {
        match other.ty() {
            ty if ty.is_float() => other.builder.float(ty, self as f64),
            ty => other.builder.int(ty, self),
        }
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident for $number:ty => $int:ident, $float:ident;)*) => {$(
        impl<'b, R: Operand<'b>> ops::$operator<R> for Term<'b> {
            type Output = Term<'b>;

            #[inline(never)]
            fn $method(self, other: R) -> Term<'b> {
                self.binary(Op::$int, Op::$float, other.beside(self))
            }
        }

        impl<'b> ops::$operator<Term<'b>> for $number {
            type Output = Term<'b>;

            fn $method(self, other: Term<'b>) -> Term<'b> {
                self.beside(other).binary(Op::$int, Op::$float, other)
            }
        }
    )*};
}

// Integer division and `>>` are unsigned. An integer on the left needs its `i64` suffix.
operators! {
    Add::add for f64 => Add, FAdd;
    Sub::sub for f64 => Sub, FSub;
    Mul::mul for f64 => Mul, FMul;
    Div::div for f64 => UDiv, FDiv;
    Rem::rem for f64 => URem, FRem;
    BitAnd::bitand for i64 => And, And;
    BitOr::bitor for i64 => Or, Or;
    BitXor::bitxor for i64 => Xor, Xor;
    Shl::shl for i64 => Shl, Shl;
    Shr::shr for i64 => LShr, LShr;
}

impl<'b> ops::Sub<Term<'b>> for i64 {
    type Output = Term<'b>;

    fn sub(self, other: Term<'b>) -> Term<'b> {
        self.beside(other) - other
    }
}

impl<'b> ops::Neg for Term<'b> {
    type Output = Term<'b>;

    #[inline(never)]
    fn neg(self) -> Term<'b> {
        if self.ty().is_float() { self.apply(Op::FNeg) } else { 0i64 - self }
    }
}

impl<'b> ops::Not for Term<'b> {
    type Output = Term<'b>;

    fn not(self) -> Term<'b> {
        self ^ -1
    }
}

macro_rules! comparisons {
    ($($method:ident => $int:ident, $float:ident;)*) => {$(
        pub fn $method(self, other: impl Operand<'b>) -> Term<'b> {
            self.compare_by(Predicate::$int, Predicate::$float, other.beside(self))
        }
    )*};
}

macro_rules! casts {
    ($($method:ident => $op:ident;)*) => {$(
        pub fn $method(self, element: Type) -> Term<'b> {
            self.cast(Op::$op, element)
        }
    )*};
}

impl<'b> Term<'b> {
    pub fn ty(self) -> Type {
        self.ty
    }

    pub fn builder(self) -> &'b Builder {
        self.builder
    }

    /// Its bits, if it is a constant that is the same in every lane.
    #[inline(never)]
    pub fn as_bits(self) -> Option<u64> {
        self.builder.read().bits(self.value)
    }

    /// Its value, if it is a float constant that is the same in every lane.
    #[inline(never)]
    pub fn as_float(self) -> Option<f64> {
        self.builder.read().float(self.value)
    }

    /// As [`Term::as_float`]; or, for a constant that compilers may round differently, a number
    /// within [`float::ESTIMATE_ERROR`] of it. That may choose a sequence, and must not be in one.
    pub fn roughly(self) -> Option<f64> {
        let estimate = self.builder.read().estimate(self.value);
        self.as_float().or(estimate.map(|bits| float::from_bits(bits, self.ty())))
    }

    /// Its signed value, if it is an integer constant that is the same in every lane.
    #[inline(never)]
    pub fn as_int(self) -> Option<i64> {
        self.builder.read().signed(self.value)
    }

    /// A constant of this term's type.
    pub fn constant(self, number: impl Operand<'b>) -> Term<'b> {
        number.beside(self)
    }

    /// Any one-operand operation.
    #[inline(never)]
    pub fn apply(self, op: Op) -> Term<'b> {
        self.builder.apply(op, &[self])
    }

    /// Any two-operand operation.
    pub fn with(self, op: Op, other: impl Operand<'b>) -> Term<'b> {
        self.binary(op, op, other.beside(self))
    }

    #[inline(never)]
    fn binary(self, int: Op, float: Op, other: Term<'b>) -> Term<'b> {
        self.builder.apply(if self.ty().is_float() { float } else { int }, &[self, other])
    }

    // Integers compare as signed, and floats as in C: false for a NaN, except `ne`.
    comparisons! {
        eq => Eq, Oeq;
        ne => Ne, Une;
        lt => Slt, Olt;
        le => Sle, Ole;
        gt => Sgt, Ogt;
        ge => Sge, Oge;
    }

    pub fn compare(self, predicate: Predicate, other: impl Operand<'b>) -> Term<'b> {
        self.compare_by(predicate, predicate, other.beside(self))
    }

    #[inline(never)]
    fn compare_by(self, int: Predicate, float: Predicate, other: Term<'b>) -> Term<'b> {
        let (op, predicate) =
            if self.ty().is_float() { (Op::FCmp, float) } else { (Op::ICmp, int) };
        let node = Node::new(op, self.ty().of(Type::I1)).with_imm(predicate as u8);
        self.builder.emit(node, &[self, other])
    }

    #[inline(never)]
    fn choose(self, yes: Term<'b>, no: Term<'b>) -> Term<'b> {
        self.builder.apply(Op::Select, &[self, yes, no])
    }

    /// `if self { yes } else { no }`.
    pub fn select(self, yes: Term<'b>, no: impl Operand<'b>) -> Term<'b> {
        self.choose(yes, no.beside(yes))
    }

    /// `if condition { instead } else { self }`.
    pub fn unless(self, condition: Term<'b>, instead: impl Operand<'b>) -> Term<'b> {
        condition.select(instead.beside(self), self)
    }

    #[inline(never)]
    pub fn abs(self) -> Term<'b> {
        match self.as_float() {
            Some(number) => self.constant(number.abs()),
            None => self.apply(Op::FAbs),
        }
    }

    /// `minnum`, or the signed minimum.
    pub fn min(self, other: impl Operand<'b>) -> Term<'b> {
        self.binary(Op::SMin, Op::MinNum, other.beside(self))
    }

    /// `maxnum`, or the signed maximum.
    pub fn max(self, other: impl Operand<'b>) -> Term<'b> {
        self.binary(Op::SMax, Op::MaxNum, other.beside(self))
    }

    casts! {
        bitcast => Bitcast;
        trunc => Trunc;
        zext => ZExt;
        fptosi => FPToSI;
        fptoui => FPToUI;
        sitofp => SIToFP;
        uitofp => UIToFP;
    }

    /// Converts each lane to `element`. Emits nothing if it is that already.
    #[inline(never)]
    pub fn cast(self, op: Op, element: Type) -> Term<'b> {
        match self.ty().of(element) {
            same if same == self.ty() => self,
            ty => self.builder.emit(Node::new(op, ty), &[self]),
        }
    }

    /// Widens or narrows a float.
    #[inline(never)]
    pub fn convert(self, element: Type) -> Term<'b> {
        let to_bfloat = self.builder.read().symbols.element_name(element) == "bfloat";
        let op = match (self.ty().element(), element.element()) {
            (Type::F16, _) => Op::FromHalf,
            (_, Type::F16) => Op::ToHalf,
            (Type::F64, Type::F32) => Op::FPTrunc,
            _ if to_bfloat => Op::FPTrunc,
            _ => Op::FPExt,
        };
        self.cast(op, element)
    }

    /// A half's or a float's bits. For a double, see [`Term::split_double`].
    #[inline(never)]
    pub fn to_bits(self) -> Term<'b> {
        self.bitcast(self.ty().as_int())
    }

    /// One value of a pair.
    #[inline(never)]
    pub fn field(self, index: u8) -> Term<'b> {
        let ty = self.ty().field(index.into()).unwrap_or(Type::UNKNOWN);
        self.builder.emit(Node::new(Op::Word, ty).with_imm(index), &[self])
    }

    /// One lane. A scalar is its own lane 0.
    pub fn lane(self, index: usize) -> Term<'b> {
        self.lane_by(self.builder.index_type(), index)
    }

    /// [`Term::lane`], with an index of this type.
    #[inline(never)]
    pub fn lane_by(self, index_type: Type, index: usize) -> Term<'b> {
        if !self.ty().is_vector() {
            return self;
        }
        let index = self.builder.int(index_type, index as i64);
        self.builder.emit(Node::new(Op::ExtractElement, self.ty().element()), &[self, index])
    }

    /// Combines the lanes, first to last.
    #[inline(never)]
    pub fn reduce(self, op: Op) -> Term<'b> {
        (1..self.ty().lanes()).fold(self.lane(0), |all, index| all.with(op, self.lane(index)))
    }

    /// This scalar in each of `lanes` lanes. A vector is returned as it is.
    pub fn splat(self, lanes: usize) -> Term<'b> {
        if self.ty().is_vector() {
            return self;
        }
        self.builder.vector(self.ty().with_lanes(lanes), |_| self)
    }

    /// Takes the target's own version of the instruction just emitted, unreliable or not.
    pub fn primitive(self) -> Term<'b> {
        let (op, ty) = {
            let function = self.builder.read();
            (function[self.value].op, function.operating_type(self.value))
        };
        if self.builder.has(op, ty) { self } else { self.flagged(Flags::PRIMITIVE) }
    }

    /// Gives the call just emitted the `tail` and attributes of the one being replaced.
    pub fn at_call_site(self) -> Term<'b> {
        self.flagged(Flags::AS_WRITTEN)
    }

    #[inline(never)]
    fn flagged(self, flags: Flags) -> Term<'b> {
        let mut function = self.builder.function.borrow_mut();
        if function.is_new(self.value) {
            function[self.value].flags |= flags;
        }
        self
    }
}
