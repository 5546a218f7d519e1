//! What `verify` finds.

use crate::error::Diagnostic;
use crate::interpret::{model::decode, signed};
use crate::ir::Type;
use alloc::{string::String, vec::Vec};

macro_rules! reports {
    ($($item:item)*) => {$(
        #[derive(Clone, Default, Debug)]
        #[cfg_attr(feature = "wasm", derive(serde::Serialize), serde(rename_all = "camelCase"))]
        #[non_exhaustive]
        $item
    )*};
}

reports! {
    pub struct Verification {
        /// Nothing failed, and if there are rewrites, some were checked.
        pub ok: bool,
        /// One sentence: the verdict, and what was and was not checked.
        pub summary: String,
        pub rules: Vec<RuleReport>,
        pub functions: Vec<FunctionReport>,
        /// As `lower` gives them.
        #[cfg_attr(feature = "wasm", serde(skip))]
        pub warnings: Vec<Diagnostic>,
    }

    /// One rule, on one type, with one set of flags and constant operands.
    pub struct RuleReport {
        pub operation: &'static str,
        /// As the input's format names the operation.
        pub source_name: &'static str,
        #[cfg_attr(feature = "wasm", serde(rename = "type"))]
        pub ty: String,
        pub rule: &'static str,
        /// Fast-math flags, such as `nnan afn`, and then a comparison's predicate.
        pub flags: String,
        /// For each operand, its value if it is a constant.
        pub constants: Vec<Datum>,
        /// An earlier report that differs only in a constant which compilers may round
        /// differently, such as an exponent of 2.2.
        pub resembles: Option<u32>,
        /// The operands that are not constants, and the result, if the rule can be run.
        pub parameters: Vec<NumberType>,
        pub result: Option<NumberType>,
        /// What it is held to with correctly rounded primitives.
        pub bound: String,
        /// What it is held to with the target's primitives at their worst.
        pub worst_case_bound: String,
        /// In instructions.
        pub cost: u32,
        /// `passed`, `failed`, or `skipped` for one that cannot be run.
        pub status: &'static str,
        /// Why it was skipped.
        pub reason: Option<String>,
        /// The inputs that were within the promise, and so were judged.
        pub samples: f64,
        pub exhaustive: bool,
        /// With correctly rounded primitives.
        pub rounded: Measure,
        /// With primitives as bad as the target allows.
        pub worst_case: Measure,
        /// For a float result of one or two float inputs.
        pub curve: Option<Curve>,
    }

    pub struct NumberType {
        /// Such as `f32` or `i1`.
        pub element: &'static str,
        /// 0 for a scalar.
        pub lanes: u32,
    }

    /// A rule, run on one input.
    pub struct Trial {
        /// As its parameters' types hold it.
        pub input: Vec<Datum>,
        /// The true value, rounded.
        pub expected: Datum,
        pub rounded: Outcome,
        pub worst_case: Outcome,
    }

    pub struct Outcome {
        pub actual: Datum,
        /// As a [`Witness`] has it, for the worst lane.
        pub ulp: f64,
        /// Whether the rule promises anything for this input.
        pub promised: bool,
        pub broken: bool,
    }

    pub struct Measure {
        /// The first input that breaks the promise.
        pub failure: Option<Witness>,
        /// The largest error among the results that are not counted below.
        pub worst: Option<Witness>,
        #[cfg_attr(feature = "wasm", serde(rename = "wrongNaNs"))]
        pub wrong_nans: Tally,
        pub wrong_infinities: Tally,
        /// Zeros of the wrong sign.
        pub wrong_zeros: Tally,
    }

    pub struct Tally {
        pub count: f64,
        pub first: Option<Witness>,
    }

    pub struct Witness {
        pub input: Vec<Datum>,
        pub expected: Datum,
        pub actual: Datum,
        /// In units in the last place. Infinite for a wrong NaN or infinity.
        pub ulp: f64,
    }

    /// Error against input: the worst of a few inputs around each point.
    pub struct Curve {
        /// Points that ascend through the whole range, closest together around ±1.
        #[cfg_attr(feature = "wasm", serde(serialize_with = "typed_array"))]
        pub axis: Vec<f64>,
        /// In ULP; NaN outside the promise. With two inputs, a row for each point of the first.
        #[cfg_attr(feature = "wasm", serde(serialize_with = "typed_array"))]
        pub rounded: Vec<f64>,
        #[cfg_attr(feature = "wasm", serde(serialize_with = "typed_array"))]
        pub worst_case: Vec<f64>,
        /// For each error, the one or two operands that had it.
        #[cfg_attr(feature = "wasm", serde(serialize_with = "typed_array"))]
        pub rounded_inputs: Vec<f64>,
        #[cfg_attr(feature = "wasm", serde(serialize_with = "typed_array"))]
        pub worst_case_inputs: Vec<f64>,
    }

    /// A function, run before and after lowering with correctly rounded primitives.
    pub struct FunctionReport {
        pub name: String,
        /// `same`; `differs`, by its inexact rules alone; `failed` if its exact rewrites change a
        /// result; or `skipped` for one that cannot run on its own.
        pub status: &'static str,
        /// Why it was skipped.
        pub reason: Option<String>,
        /// Its rewrites that are no rule's, such as scalarizing. Only running it can check them.
        pub rewrites: u32,
        pub samples: f64,
        /// The largest difference.
        pub worst: Option<Witness>,
    }
}

impl NumberType {
    pub(super) fn of(ty: Type) -> NumberType {
        NumberType { element: ty.element().suffix().unwrap_or_default(), lanes: ty.lanes() as u32 }
    }
}

/// An argument or a result.
#[derive(Clone, PartialEq, Debug, Default)]
#[cfg_attr(feature = "wasm", derive(serde::Serialize), serde(untagged))]
pub enum Datum {
    /// What a void function returns.
    #[default]
    Nothing,
    /// A float, or an integer of up to 32 bits, which is signed unless it is an i1.
    Number(f64),
    Long(i64),
    Vector(Vec<Datum>),
}

impl Datum {
    /// Takes as many lanes as `ty` has.
    pub(crate) fn read(ty: Type, lanes: &mut dyn Iterator<Item = u64>) -> Datum {
        if ty.is_vector() {
            return Datum::Vector(
                (0..ty.lanes()).map(|_| Datum::read(ty.element(), lanes)).collect(),
            );
        }
        match (ty, lanes.next().unwrap_or(0)) {
            (Type::I1, bits) => Datum::Number(bits as f64),
            (Type::I64, bits) => Datum::Long(bits as i64),
            (_, bits) if ty.is_int() => Datum::Number(signed(bits, ty) as f64),
            (_, bits) if ty.is_float() => Datum::Number(decode(bits, ty)),
            _ => Datum::Nothing,
        }
    }
}

/// Inputs or results: a column for each lane, and a row for each input.
#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    pub columns: &'a [u64],
    pub rows: usize,
}

impl Table<'_> {
    #[inline]
    pub fn row(self, row: usize) -> impl Iterator<Item = u64> {
        let places = (0..).map(move |column| column * self.rows + row);
        places.map_while(move |place| self.columns.get(place).copied())
    }

    pub fn data(self, row: usize, types: &[Type]) -> Vec<Datum> {
        let mut lanes = self.row(row);
        types.iter().map(|&ty| Datum::read(ty, &mut lanes)).collect()
    }
}

#[cfg(feature = "wasm")]
fn typed_array<S: serde::Serializer>(values: &[f64], serializer: S) -> Result<S::Ok, S::Error> {
    serde_wasm_bindgen::preserve::serialize(&js_sys::Float64Array::from(values), serializer)
}
