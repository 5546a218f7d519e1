//! Matrices of doubles, in terms of their elements.

use super::super::grammar::op;
use super::super::{Emulator, Outcome};
use super::loops::Task;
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
                (op::MATRIX_TIMES_SCALAR, right) => self.scaled(left, right.at(0, 0)),
                (op::VECTOR_TIMES_MATRIX, right) => self.times(&right.transposed(), &left)?,
                (op::OUTER_PRODUCT, right) => self.times(&left, &right.transposed())?,
                (_, right) => self.times(&left, &right)?,
            },
        };
        Ok(self.assembled(&result, it.word(1)))
    }

    /// All the elements go as one column.
    fn scaled(&mut self, matrix: Matrix, factor: Operand) -> Matrix {
        let task = Task::Product { rows: matrix.elements.len(), terms: 1, columns: 1 };
        Matrix {
            elements: self.looped(task, &[&matrix.elements[..], &[factor]].concat()),
            ..matrix
        }
    }

    fn times(&mut self, left: &Matrix, right: &Matrix) -> Outcome<Matrix> {
        let (rows, terms, columns) = (left.rows, left.columns, right.columns);
        if terms != right.rows {
            return Err(MISFIT);
        }
        let factors = [&left.transposed().elements[..], &right.elements].concat();
        let elements = self.looped(Task::Product { rows, terms, columns }, &factors);
        Ok(Matrix { rows, columns, elements })
    }

    fn square_matrix(&mut self, id: u32) -> Outcome<Matrix> {
        Some(self.matrix(id)?).filter(|it| it.rows == it.columns && it.rows > 1).ok_or(MISFIT)
    }

    pub(super) fn determinant_of(&mut self, columns: &[Operand]) -> Operand {
        let op = match columns.len() {
            1 => return columns[0],
            2 => Op::Determinant2,
            3 => Op::Determinant3,
            _ => Op::Determinant4,
        };
        self.whole(op, Type::F64, columns)
    }

    pub(super) fn determinant(&mut self, id: u32) -> Outcome<Operand> {
        let matrix = self.square_matrix(id)?;
        let columns = self.columns_of(&matrix);
        Ok(self.determinant_of(&columns))
    }

    /// The adjugate over the determinant.
    pub(super) fn inverse(&mut self, id: u32, ty: u32) -> Outcome<u32> {
        let matrix = self.square_matrix(id)?;
        let size = matrix.rows;
        let minors =
            Matrix { elements: self.looped(Task::Minors(size), &matrix.elements), ..matrix };
        let adjugate = Matrix::new(size, size, &mut |column, row| {
            // For a size of three, wrapping around has changed the sign already.
            let is_negated = size != 3 && (column + row) % 2 == 1;
            let minor = minors.at(row, column);
            if is_negated { self.each(Op::FNeg, &[minor]) } else { minor }
        });
        let first_row = Matrix::new(size, 1, &mut |column, _| matrix.at(column, 0));
        let first_column = Matrix::new(1, size, &mut |_, row| adjugate.at(0, row));
        let determinant = self.times(&first_row, &first_column)?.at(0, 0);
        let one = self.literal(Type::F64, 1f64.to_bits());
        let reciprocal = self.each(Op::FDiv, &[one, determinant]);
        let inverse = self.scaled(adjugate, reciprocal);
        Ok(self.assembled(&inverse, ty))
    }
}
