//! A program made ready for search: it can be read by columns too, and no sum in it can overflow.

use std::ops::Deref;

use super::program::{Code, Limits, Program};
use base::memory::{NONE, collected, filled, push};
use base::{Halt, Lists, Meter};

/// Every row has finite limits, within one of what its variables can reach.
pub(super) struct Matrix {
    program: Program,
    pub(super) columns: Lists<(u32, Code)>,
}

impl Deref for Matrix {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

impl Matrix {
    pub(super) fn new(mut program: Program, meter: &Meter) -> Result<Self, Halt> {
        for row in 0..program.rows.len() {
            meter.spend(4 * program.rows[row].len())?;
            let range = program.range_of(program.row(row));
            let limits = &mut program.limits[row];
            limits.min = limits.min.clamp(range.min, range.max + 1);
            limits.max = limits.max.clamp(range.min - 1, range.max);
        }
        Ok(Matrix { columns: transposed(&program.rows, program.variables.len(), meter)?, program })
    }

    pub(super) fn copy_of(program: &Program, meter: &Meter) -> Result<Self, Halt> {
        let mut copy = program.without_rows()?;
        for row in 0..program.rows.len() {
            meter.spend(program.rows[row].len())?;
            copy.push_row(program.row(row), program.limits[row])?;
        }
        Matrix::new(copy, meter)
    }

    /// The rows of a variable, with its coefficients.
    #[inline]
    pub(super) fn column(&self, variable: usize) -> impl Iterator<Item = (usize, i128)> {
        self.decoded(&self.columns[variable])
    }

    /// The median size of the gains of the variables in use, from a sample. It is at least 1.
    pub(super) fn typical_gain(&self, values: &[i64]) -> f64 {
        let used =
            || self.variables.iter().zip(values).filter(|&(own, &value)| value > own.lower && own.gain != 0);
        let mut sizes: Vec<i128> =
            used().step_by(1 + used().count() / 200).map(|(own, _)| own.gain.abs()).collect();
        sizes.sort_unstable();
        float(sizes.get(sizes.len() / 2).copied().unwrap_or(1))
    }

    /// The largest coefficient of a row, by which floats scale it.
    pub(super) fn row_scale(&self, row: usize) -> f64 {
        float(self.row(row).map(|(_, coefficient)| coefficient.abs()).max().unwrap_or(1))
    }
}

/// The `width` lists of the other dimension, each in rising order.
pub(super) fn transposed<T: Copy + Default>(
    lists: &Lists<(u32, T)>,
    width: usize,
    meter: &Meter,
) -> Result<Lists<(u32, T)>, Halt> {
    meter.spend(2 * lists.entries().len() + lists.len())?;
    Lists::gather(width, || {
        (0..).zip(lists.iter()).flat_map(|(list, entries)| {
            entries.iter().map(move |&(index, value)| (index as usize, (list, value)))
        })
    })
}

/// As `as f64`, which for 128 bits is a slow call.
#[inline]
pub(super) fn float(number: i128) -> f64 {
    #[cold]
    #[inline(never)]
    fn wide(number: i128) -> f64 {
        number as f64
    }
    i64::try_from(number).map_or_else(|_| wide(number), |number| number as f64)
}

/// Values for all variables, legal or not, around which smaller programs are cut out.
pub(super) struct Background {
    pub(super) values: Vec<i64>,
    pub(super) sums: Vec<i128>,
    /// Scratch: each row's number in the program being cut out.
    local_row: Vec<u32>,
}

impl Background {
    pub(super) fn new(matrix: &Matrix, values: &[i64], meter: &Meter) -> Result<Self, Halt> {
        let mut sums = filled(matrix.rows.len(), 0)?;
        for (row, sum) in sums.iter_mut().enumerate() {
            meter.spend(matrix.rows[row].len())?;
            *sum = matrix.sum_of(row, values);
        }
        Ok(Background {
            values: collected(values.iter().copied())?,
            local_row: filled(sums.len(), NONE)?,
            sums,
        })
    }

    pub(super) fn set(&mut self, matrix: &Matrix, variable: usize, value: i64) {
        let change = i128::from(value - self.values[variable]);
        self.values[variable] = value;
        for (row, coefficient) in matrix.column(variable) {
            self.sums[row] += coefficient * change;
        }
    }

    /// Gives `program`, whose variables stand for `free`, the rows that can bind them while all others keep their
    /// values. Takes time in proportion to the columns of `free`.
    pub(super) fn restrict(
        &mut self,
        matrix: &Matrix,
        free: &[u32],
        mut program: Program,
        meter: &Meter,
    ) -> Result<Matrix, Halt> {
        let mut touched = Vec::new();
        let mut columns = Lists::default();
        for &variable in free {
            let column = &matrix.columns[variable as usize];
            meter.spend(4 * column.len())?;
            for &(row, _) in column {
                if self.local_row[row as usize] == NONE {
                    self.local_row[row as usize] = touched.len() as u32;
                    push(&mut touched, row as usize)?;
                }
            }
            columns.push(column.iter().map(|&(row, code)| (self.local_row[row as usize], code)))?;
        }
        let rows = transposed(&columns, touched.len(), meter)?;
        for (local, &row) in touched.iter().enumerate() {
            meter.spend(8 * rows[local].len())?;
            self.local_row[row] = NONE;
            let terms = || matrix.decoded(&rows[local]);
            let own = terms()
                .map(|(place, coefficient)| coefficient * i128::from(self.values[free[place] as usize]));
            let rest = self.sums[row] - own.sum::<i128>();
            let limits = Limits { min: matrix.limits[row].min - rest, max: matrix.limits[row].max - rest };
            let range = program.range_of(terms());
            if range.min < limits.min || range.max > limits.max {
                program.push_row(terms(), limits)?;
            }
        }
        Matrix::new(program, meter)
    }
}
