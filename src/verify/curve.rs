//! Sweeps a rule's inputs in order, for plotting.

use super::inputs::Random;
use super::report::{Curve, Table};
use crate::interpret::math::{Truth, truth};
use crate::interpret::model::{decode, encode};
use crate::ir::{Op, Type, float};
use alloc::{vec, vec::Vec};

/// `measure` gives each row's error under each model.
pub fn trace(lanes: &[Type], measure: &mut dyn FnMut(Table) -> [Vec<f64>; 2]) -> Option<Curve> {
    let (ty, points, cells, tries) = match *lanes {
        [x] if x.is_float() => (x, 512, 512, 4),
        [x, y] if x.is_float() && x == y => (x, 48, 48 * 48, 1),
        _ => return None,
    };
    let at = |point: usize, within: f64| on_axis((point as f64 + within) / points as f64, ty);
    let (mut errors, mut random) = ([vec![f64::NAN; cells], vec![f64::NAN; cells]], Random(0));
    let mut inputs = [(); 2].map(|()| vec![0.0; cells * lanes.len()]);
    for first in (0..cells * tries).step_by(points) {
        let mut columns = Vec::new();
        for index in 0..lanes.len() * points {
            // The last operand runs along the row.
            let point =
                if index / points + 1 == lanes.len() { index % points } else { first / points };
            columns.push(encode(at(point, random.below(1 << 24) as f64 / f64::from(1 << 24)), ty));
        }
        let found = measure(Table { columns: &columns, rows: points });
        for ((errors, inputs), row) in errors.iter_mut().zip(&mut inputs).zip(found) {
            for (point, ulp) in row.into_iter().enumerate() {
                let cell = first % cells + point;
                if errors[cell].is_nan() || errors[cell] < ulp {
                    errors[cell] = ulp;
                    for lane in 0..lanes.len() {
                        inputs[cell * lanes.len() + lane] =
                            decode(columns[lane * points + point], ty);
                    }
                }
            }
        }
    }
    let ([rounded, worst_case], [rounded_inputs, worst_case_inputs]) = (errors, inputs);
    let axis = (0..points).map(|point| at(point, 0.5)).collect();
    Some(Curve { axis, rounded, worst_case, rounded_inputs, worst_case_inputs })
}

/// From 0 to 1, runs through every magnitude of either sign, lingering around ±1.
fn on_axis(position: f64, ty: Type) -> f64 {
    let signed = 2.0 * position - 1.0;
    let from_one = 2.0 * signed.abs() - 1.0;
    let bias = f64::from(float::exponent_bias(ty));
    let reach = if from_one < 0.0 {
        bias - 1.0 + f64::from(float::fraction_bits(ty))
    } else {
        bias + 0.999
    };
    let squared = from_one * from_one;
    let exponent = from_one * (8.0 + (reach - 8.0) * squared * squared);
    truth(Op::Exp2, Type::F32, exponent, 0.0).map_or(0.0, Truth::nearest).copysign(signed)
}
