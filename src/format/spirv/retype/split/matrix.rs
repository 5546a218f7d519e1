//! Matrices of doubles, in terms of their elements.

use super::super::grammar::op;
use super::super::{Emulator, Outcome};
use super::operand::{Operand, type_for};
use crate::format::spirv::module::Instruction;
use crate::ir::{Op, Type};
use alloc::vec::Vec;

const MISFIT: &str = "the sizes of its matrices do not fit";

/// Column after column. A vector is one column.
struct Matrix {
    rows: usize,
    columns: usize,
    elements: Vec<Operand>,
}

impl Matrix {
    #[inline(never)]
    fn new(
        columns: usize,
        rows: usize,
        element: &mut dyn FnMut(usize, usize) -> Operand,
    ) -> Matrix {
        let elements = (0..columns * rows).map(|at| element(at / rows, at % rows)).collect();
        Matrix { rows, columns, elements }
    }

    fn at(&self, column: usize, row: usize) -> Operand {
        self.elements[column * self.rows + row]
    }

    fn transposed(&self) -> Matrix {
        Matrix::new(self.rows, self.columns, &mut |column, row| self.at(row, column))
    }

    fn without(&self, column: usize, row: usize) -> Matrix {
        let skipping = |index, gone| index + usize::from(index >= gone);
        Matrix::new(self.columns - 1, self.rows - 1, &mut |across, down| {
            self.at(skipping(across, column), skipping(down, row))
        })
    }
}

impl Emulator<'_> {
    fn matrix(&mut self, id: u32) -> Outcome<Matrix> {
        let (ty, mut elements) = (self.graph.definition(self.graph.type_of(id)), Vec::new());
        if ty.opcode() != op::TYPE_MATRIX {
            let vector = self.operand(id)?;
            return Ok(Matrix {
                rows: vector.lane_count(),
                columns: 1,
                elements: self.lanes_of(vector),
            });
        }
        let (column_type, columns) =
            (type_for(self.graph.number(ty.word(2)))?, ty.word(3) as usize);
        if !(2..=4).contains(&columns) {
            return Err(MISFIT);
        }
        for index in 0..columns {
            let column = self.part_of(id, index, column_type);
            elements.append(&mut self.lanes_of(column));
        }
        Ok(Matrix { rows: elements.len() / columns, columns, elements })
    }

    fn columns_of(&mut self, matrix: &Matrix) -> Vec<Operand> {
        matrix.elements.chunks(matrix.rows).map(|lanes| self.gather(lanes)).collect()
    }

    /// The matrix or the vector, as a value of the input's type `ty`.
    fn assembled(&mut self, matrix: &Matrix, ty: u32) -> u32 {
        match &self.columns_of(matrix)[..] {
            [vector] => vector.id,
            columns => {
                let ids: Vec<u32> = columns.iter().map(|it| it.id).collect();
                self.emit(op::COMPOSITE_CONSTRUCT, self.wide(ty), &ids)
            }
        }
    }

    /// A transpose, or any product that takes or gives a matrix.
    pub(super) fn product_of(&mut self, it: Instruction) -> Outcome<u32> {
        let left = self.matrix(it.word(3))?;
        let result = match it.opcode() {
            op::TRANSPOSE => left.transposed(),
            opcode => match (opcode, self.matrix(it.word(4))?) {
                (op::MATRIX_TIMES_SCALAR, right) => self.scaled(&left, right.at(0, 0)),
                (op::VECTOR_TIMES_MATRIX, right) => self.times(&right.transposed(), &left)?,
                (op::OUTER_PRODUCT, right) => self.times(&left, &right.transposed())?,
                (_, right) => self.times(&left, &right)?,
            },
        };
        Ok(self.assembled(&result, it.word(1)))
    }

    fn scaled(&mut self, matrix: &Matrix, factor: Operand) -> Matrix {
        Matrix::new(matrix.columns, matrix.rows, &mut |column, row| {
            self.each(Op::FMul, &[matrix.at(column, row), factor])
        })
    }

    fn times(&mut self, left: &Matrix, right: &Matrix) -> Outcome<Matrix> {
        if left.columns != right.rows {
            return Err(MISFIT);
        }
        Ok(Matrix::new(right.columns, left.rows, &mut |column, row| {
            let mut sum = self.each(Op::FMul, &[left.at(0, row), right.at(column, 0)]);
            for inner in 1..left.columns {
                let term = self.each(Op::FMul, &[left.at(inner, row), right.at(column, inner)]);
                sum = self.each(Op::FAdd, &[sum, term]);
            }
            sum
        }))
    }

    fn square_matrix(&mut self, id: u32) -> Outcome<Matrix> {
        Some(self.matrix(id)?).filter(|it| it.rows == it.columns && it.rows > 1).ok_or(MISFIT)
    }

    fn determinant_of(&mut self, matrix: &Matrix) -> Operand {
        let op = match matrix.rows {
            1 => return matrix.at(0, 0),
            2 => Op::Determinant2,
            3 => Op::Determinant3,
            _ => Op::Determinant4,
        };
        let columns = self.columns_of(matrix);
        self.whole(op, Type::F64, &columns)
    }

    pub(super) fn determinant(&mut self, id: u32) -> Outcome<Operand> {
        let matrix = self.square_matrix(id)?;
        Ok(self.determinant_of(&matrix))
    }

    /// The adjugate over the determinant.
    pub(super) fn inverse(&mut self, id: u32, ty: u32) -> Outcome<u32> {
        let matrix = self.square_matrix(id)?;
        let adjugate = Matrix::new(matrix.rows, matrix.rows, &mut |column, row| {
            let minor = self.determinant_of(&matrix.without(row, column));
            if (column + row) % 2 == 0 { minor } else { self.each(Op::FNeg, &[minor]) }
        });
        let first_row = Matrix::new(matrix.rows, 1, &mut |column, _| matrix.at(column, 0));
        let first_column = Matrix::new(1, matrix.rows, &mut |_, row| adjugate.at(0, row));
        let determinant = self.times(&first_row, &first_column)?.at(0, 0);
        let one = self.literal(Type::F64, 1f64.to_bits());
        let reciprocal = self.each(Op::FDiv, &[one, determinant]);
        let inverse = self.scaled(&adjugate, reciprocal);
        Ok(self.assembled(&inverse, ty))
    }
}
