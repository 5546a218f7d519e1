//! Compiles OpenCL's and the shading languages' functions of vectors, by their definitions.

use super::{Compiler, Register, Scalar};
use crate::ir::{Op, Predicate, Type, float::power_of_two};
use alloc::{vec, vec::Vec};

const DOUBLE: Type = Type::F64;

impl Compiler<'_> {
    /// Of doubles. Each operand is its lanes.
    pub(super) fn geometry(&mut self, op: Op, operands: &[&[Register]]) -> Vec<Register> {
        let [zero, one] = [0f64, 1.0].map(|it| self.constant(DOUBLE, it.to_bits()));
        let (first, second) = (operands[0], operands[1]);
        match op {
            Op::Distance => {
                let between = self.each(Op::FSub, &[first, second]);
                vec![self.length(DOUBLE, &between)]
            }
            Op::FaceForward => {
                let (cosine, flipped) =
                    (self.dot(DOUBLE, second, operands[2]), self.each(Op::FNeg, &[first]));
                let faces = self.is_less(cosine, zero);
                self.each(Op::Select, &[&[faces], first, &flipped])
            }
            Op::Reflect => {
                let cosine = [self.dot(DOUBLE, second, first)];
                let twice = self.each(Op::FAdd, &[&cosine, &cosine]);
                let along = self.each(Op::FMul, &[second, &twice]);
                self.each(Op::FSub, &[first, &along])
            }
            Op::Refract => {
                let (cosine, ratio) = (self.dot(DOUBLE, second, first), operands[2][0]);
                let mut step = |op, x, y| self.emit(op, DOUBLE, &[x, y]);
                let [cosine_squared, ratio_squared] =
                    [cosine, ratio].map(|it| step(Op::FMul, it, it));
                let sine_squared = step(Op::FSub, one, cosine_squared);
                let bent_squared = step(Op::FMul, ratio_squared, sine_squared);
                let (k, scaled) =
                    (step(Op::FSub, one, bent_squared), step(Op::FMul, ratio, cosine));
                let root = step(Op::Sqrt, k, k);
                let factor = step(Op::FAdd, scaled, root);
                let [through, along] = [(first, ratio), (second, factor)]
                    .map(|(v, by)| self.each(Op::FMul, &[v, &[by]]));
                let (bent, is_lost) =
                    (self.each(Op::FSub, &[&through, &along]), self.is_less(k, zero));
                self.each(Op::Select, &[&[is_lost], &[zero], &bent])
            }
            _ => vec![self.minor(operands, &Vec::from_iter(0..operands.len()))],
        }
    }

    pub(super) fn length(&mut self, t: Type, lanes: &[Register]) -> Register {
        if lanes.len() == 1 && t == DOUBLE {
            return self.emit(Op::FAbs, t, lanes);
        }
        let squared = self.dot(t, lanes, lanes);
        self.emit(Op::Sqrt, t, &[squared])
    }

    /// OpenCL's `length` or `normalize`, worked in doubles.
    pub(super) fn measure(&mut self, op: Op, ty: Type, lanes: &[Register]) -> Vec<Register> {
        let [zero, one, infinity, far, near] =
            [0.0, 1.0, f64::INFINITY, power_of_two(600), power_of_two(-600)]
                .map(|it| self.constant(DOUBLE, it.to_bits()));
        let v = self.converted(lanes, ty, DOUBLE);
        let sizes = self.each(Op::FAbs, &[&v]);
        let largest =
            sizes.iter().fold(zero, |most, &it| self.emit(Op::MaxNum, DOUBLE, &[most, it]));
        let square = self.emit(Op::FMul, DOUBLE, &[largest, largest]);
        let (is_large, is_small) = (self.is_less(far, square), self.is_less(square, near));
        let scale = self.emit(Op::Select, DOUBLE, &[is_large, near, one]);
        let scale = self.emit(Op::Select, DOUBLE, &[is_small, far, scale]);
        let mut scaled = self.each(Op::FMul, &[&v, &[scale]]);
        if op == Op::Norm {
            let length = self.length(DOUBLE, &scaled);
            let length = self.emit(Op::FDiv, DOUBLE, &[length, scale]);
            return self.converted(&[length], DOUBLE, ty);
        }
        let is_bounded = self.is_less(largest, infinity);
        for (lane, (&x, &size)) in scaled.iter_mut().zip(v.iter().zip(&sizes)) {
            let is_finite = self.is_less(size, infinity);
            let limit = self.emit(Op::Select, DOUBLE, &[is_finite, zero, one]);
            let limit = self.emit(Op::CopySign, DOUBLE, &[limit, x]);
            let limit = self.emit(Op::Select, DOUBLE, &[is_bounded, *lane, limit]);
            let is_nan = self.emit(Op::IsNan, DOUBLE, &[x]);
            *lane = self.emit(Op::Select, DOUBLE, &[is_nan, x, limit]);
        }
        let length = self.length(DOUBLE, &scaled);
        let divisor = self.emit(Op::Maximum, DOUBLE, &[length, near]);
        let direction = self.each(Op::FDiv, &[&scaled, &[divisor]]);
        self.converted(&direction, DOUBLE, ty)
    }

    fn converted(&mut self, lanes: &[Register], ty: Type, result: Type) -> Vec<Register> {
        let op = if result == DOUBLE { Op::FPExt } else { Op::FPTrunc };
        lanes.iter().map(|&lane| self.compute(Scalar { op, imm: 0, ty, result }, &[lane])).collect()
    }

    /// The determinant of these rows, in as many of the first columns.
    fn minor(&mut self, columns: &[&[Register]], rows: &[usize]) -> Register {
        let (column, last) = (columns[rows.len() - 1], rows.len() - 1);
        let mut sum = column[rows[last]];
        for place in (0..=last).rev().filter(|_| last > 0) {
            let rest = self.minor(columns, &[&rows[..place], &rows[place + 1..]].concat());
            let term = self.emit(Op::FMul, DOUBLE, &[column[rows[place]], rest]);
            let op = if (last - place) % 2 == 0 { Op::FAdd } else { Op::FSub };
            sum = if place == last { term } else { self.emit(op, DOUBLE, &[sum, term]) };
        }
        sum
    }

    /// Lane by lane. An operand of one lane stands for all.
    fn each(&mut self, op: Op, operands: &[&[Register]]) -> Vec<Register> {
        let lanes = operands.iter().map(|it| it.len()).max().unwrap_or(0);
        let of_lane = |lane: usize| Vec::from_iter(operands.iter().map(|it| it[lane % it.len()]));
        (0..lanes).map(|lane| self.emit(op, DOUBLE, &of_lane(lane))).collect()
    }

    fn is_less(&mut self, x: Register, y: Register) -> Register {
        let imm = Predicate::Olt as u8;
        self.compute(Scalar { op: Op::FCmp, imm, ty: DOUBLE, result: Type::I1 }, &[x, y])
    }
}
