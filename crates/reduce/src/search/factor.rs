//! The inverse of a simplex basis, as a product of elementary matrices: a sparse LU factorisation with Markowitz
//! pivoting, and then one more factor for each change of basis.

use super::lists::Lists;
use super::meter::{Meter, Stop};
use crate::memory::{NONE, filled, push};

/// Smaller entries are rounding noise.
pub(super) const NOISE: f64 = 1e-11;

#[derive(Default)]
pub(super) struct Inverse {
    /// Each factor's column, without its pivot.
    columns: Lists<f64>,
    /// Each factor's pivot row, and one over the pivot.
    pivots: Vec<(u32, f64)>,
    active: Active,
}

/// What is left to eliminate. It is kept between factorisations only to reuse its memory.
#[derive(Default)]
struct Active {
    /// Entries in rows that have no pivot yet.
    columns: Vec<Vec<(u32, f64)>>,
    /// Entries in the other rows: the columns of U.
    finished: Vec<Vec<(u32, f64)>>,
    /// The columns with an active entry in each row.
    rows: Vec<Vec<u32>>,
    /// Columns by their length. A column is listed anew whenever that changes, so entries may be stale.
    by_length: Vec<Vec<u32>>,
    /// Rows that have had just one entry.
    singletons: Vec<u32>,
}

/// Longer columns are not told apart in choosing a pivot.
const LONG: usize = 63;

impl Inverse {
    pub(super) fn len(&self) -> usize {
        self.pivots.len()
    }

    /// The work of one solve.
    pub(super) fn size(&self) -> usize {
        self.columns.entry_count() + 2 * self.len()
    }

    /// Forgets the changes of basis since there were `len` factors.
    pub(super) fn truncate(&mut self, len: usize) {
        self.columns.truncate(len);
        self.pivots.truncate(len);
    }

    /// Multiplies a column by the inverse.
    pub(super) fn solve(&self, vector: &mut [f64]) {
        for (factor, &(pivot, reciprocal)) in self.pivots.iter().enumerate() {
            if vector[pivot as usize].abs() > NOISE {
                let value = vector[pivot as usize] * reciprocal;
                vector[pivot as usize] = value;
                for &(row, entry) in &self.columns[factor] {
                    vector[row as usize] -= entry * value;
                }
            }
        }
    }

    /// Multiplies a row by the inverse.
    pub(super) fn solve_transposed(&self, vector: &mut [f64]) {
        for (factor, &(pivot, reciprocal)) in self.pivots.iter().enumerate().rev() {
            // Four sums side by side keep the processor from waiting on each addition.
            let (fours, rest) = self.columns[factor].as_chunks::<4>();
            let mut sums = [0.0; 4];
            for four in fours {
                for (sum, &(row, entry)) in sums.iter_mut().zip(four) {
                    *sum += entry * vector[row as usize];
                }
            }
            for &(row, entry) in rest {
                sums[0] += entry * vector[row as usize];
            }
            let sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
            vector[pivot as usize] = (vector[pivot as usize] - sum) * reciprocal;
        }
    }

    /// Puts a column into the basis at `position`. It is given already solved.
    pub(super) fn replace(&mut self, position: usize, solved: &[f64]) -> Result<(), Stop> {
        let entries = (0..).zip(solved.iter().copied());
        self.columns.push(entries.filter(|&(row, entry)| entry.abs() > NOISE && row as usize != position))?;
        Ok(push(&mut self.pivots, (position as u32, 1.0 / solved[position]))?)
    }

    /// Factorises the `basis` among `columns`, of which the last are the unit columns of the rows. Reorders it so
    /// that each column stands at its pivot row, and replaces dependent columns by unit ones.
    pub(super) fn factorise(
        &mut self,
        columns: &Lists<f64>,
        basis: &mut [u32],
        meter: &Meter,
    ) -> Result<(), Stop> {
        let first_unit = (columns.len() - basis.len()) as u32;
        let mut is_unit = filled(basis.len(), false)?;
        let mut others = Vec::new();
        for &column in basis.iter() {
            match column.checked_sub(first_unit) {
                Some(row) => is_unit[row as usize] = true,
                None => push(&mut others, column)?,
            }
        }
        for (row, column) in (0..).zip(basis.iter_mut()) {
            *column = first_unit + row;
        }
        self.truncate(0);
        self.active.load(others.iter().map(|&column| &columns[column as usize]), &is_unit, meter)?;

        let mut order = Vec::new();
        let mut place_of = filled(basis.len(), NONE)?;
        let mut multipliers = Vec::new();
        while let Some((row, column)) = self.active.choose_pivot() {
            let pivot = self.active.eliminate(row, column, &mut multipliers, &mut place_of, meter)?;
            if !multipliers.is_empty() {
                self.columns.push(multipliers.iter().copied())?;
                push(&mut self.pivots, (row, 1.0))?;
            }
            basis[row as usize] = others[column];
            push(&mut order, (row, column, pivot))?;
        }
        for &(row, column, pivot) in order.iter().rev() {
            self.columns.push(self.active.finished[column].iter().copied())?;
            push(&mut self.pivots, (row, 1.0 / pivot))?;
        }
        Ok(())
    }
}

impl Active {
    fn load<'a>(
        &mut self,
        columns: impl ExactSizeIterator<Item = &'a [(u32, f64)]>,
        is_unit: &[bool],
        meter: &Meter,
    ) -> Result<(), Stop> {
        fn reset<T: Clone>(lists: &mut Vec<Vec<T>>, len: usize) {
            lists.resize(len.max(lists.len()), Vec::new());
            for list in lists {
                list.clear();
            }
        }
        reset(&mut self.columns, columns.len());
        reset(&mut self.finished, columns.len());
        reset(&mut self.rows, is_unit.len());
        reset(&mut self.by_length, LONG + 1);
        for (column, entries) in columns.enumerate() {
            meter.spend(4 * entries.len())?;
            for &(row, entry) in entries {
                if is_unit[row as usize] {
                    self.finished[column].push((row, entry));
                } else {
                    self.columns[column].push((row, entry));
                    self.rows[row as usize].push(column as u32);
                }
            }
            self.by_length[self.columns[column].len().min(LONG)].push(column as u32);
        }
        self.singletons =
            (0..).zip(&self.rows).filter(|(_, row)| row.len() == 1).map(|(row, _)| row).collect();
        meter.spend(4 * is_unit.len())
    }

    /// A row with one entry; or else, in a shortest column, the shortest row whose entry is large enough.
    fn choose_pivot(&mut self) -> Option<(u32, usize)> {
        while let Some(row) = self.singletons.pop() {
            if let [column] = self.rows[row as usize][..]
                && self.columns[column as usize].iter().any(|entry| entry.0 == row && entry.1.abs() > 1e-3)
            {
                return Some((row, column as usize));
            }
        }
        for length in 1..=LONG {
            while let Some(column) = self.by_length[length].pop() {
                let entries = &self.columns[column as usize];
                if entries.len().min(LONG) != length {
                    continue;
                }
                let largest = entries.iter().map(|entry| entry.1.abs()).fold(1e-8, f64::max);
                let stable = entries.iter().filter(|entry| entry.1.abs() >= 0.1 * largest);
                if let Some(&(row, _)) = stable.min_by_key(|entry| self.rows[entry.0 as usize].len()) {
                    return Some((row, column as usize));
                }
            }
        }
        None
    }

    /// One step of Gaussian elimination. Returns the pivot, and leaves the column of L in `multipliers`.
    fn eliminate(
        &mut self,
        pivot_row: u32,
        pivot_column: usize,
        multipliers: &mut Vec<(u32, f64)>,
        place_of: &mut [u32],
        meter: &Meter,
    ) -> Result<f64, Stop> {
        let take = |entries: &mut Vec<(u32, f64)>| {
            let place = entries.iter().position(|entry| entry.0 == pivot_row);
            place.map_or(0.0, |place| entries.swap_remove(place).1)
        };
        let pivot = take(&mut self.columns[pivot_column]);
        multipliers.clear();
        for (row, entry) in self.columns[pivot_column].drain(..) {
            let columns = &mut self.rows[row as usize];
            meter.count(8 + columns.len());
            columns.retain(|&column| column as usize != pivot_column);
            if columns.len() == 1 {
                self.singletons.push(row);
            }
            if entry.abs() > NOISE {
                multipliers.push((row, entry / pivot));
            }
        }
        while let Some(column) = self.rows[pivot_row as usize].pop() {
            if column as usize == pivot_column {
                continue;
            }
            let entries = &mut self.columns[column as usize];
            meter.spend(16 + 3 * (entries.len() + multipliers.len()))?;
            let above = take(entries);
            if above.abs() > NOISE {
                self.finished[column as usize].push((pivot_row, above));
                for (place, &(row, _)) in (0..).zip(entries.iter()) {
                    place_of[row as usize] = place;
                }
                for &(row, multiplier) in multipliers.iter() {
                    // A place left from another column is told by its row.
                    match entries.get_mut(place_of[row as usize] as usize) {
                        Some(entry) if entry.0 == row => entry.1 -= multiplier * above,
                        _ => {
                            push(entries, (row, -multiplier * above))?;
                            push(&mut self.rows[row as usize], column)?;
                        }
                    }
                }
            }
            self.by_length[entries.len().min(LONG)].push(column);
        }
        Ok(pivot)
    }
}
