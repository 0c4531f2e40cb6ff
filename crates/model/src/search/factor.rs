//! The inverse of a simplex basis, as a product of elementary matrices: a sparse LU factorisation with Markowitz
//! pivoting, and then one more factor for each change of basis.

use std::ops::Range;

use super::matrix::transposed;
use base::memory::{NONE, filled, push};
use base::{Halt, Lists, Meter};

/// Smaller entries are rounding noise.
const NOISE: f64 = 1e-11;

/// Elementary matrices, each of which differs from the identity in one column.
#[derive(Default)]
struct Factors {
    /// Each one's column, without its pivot.
    columns: Lists<(u32, f64)>,
    /// Each one's pivot row, and one over the pivot.
    pivots: Vec<(u32, f64)>,
}

impl Factors {
    fn push(
        &mut self,
        row: u32,
        pivot: f64,
        column: impl IntoIterator<Item = (u32, f64)>,
    ) -> Result<(), Halt> {
        self.columns.push(column)?;
        Ok(push(&mut self.pivots, (row, 1.0 / pivot))?)
    }

    fn clear(&mut self) {
        self.columns.clear();
        self.pivots.clear();
    }

    /// Skips the factors whose pivot row holds zero, which in a sparse vector are most.
    fn apply(&self, vector: &mut [f64]) {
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

    /// Appends the transposes of triangular `factors`, so that those too can skip zeros.
    fn push_transposed(
        &mut self,
        factors: &Factors,
        range: Range<usize>,
        rows: usize,
        meter: &Meter,
    ) -> Result<(), Halt> {
        let mut part = Lists::default();
        let mut has_factor = filled(rows, false)?;
        for factor in range.clone() {
            let pivot = factors.pivots[factor].0;
            has_factor[pivot as usize] = true;
            part.push(factors.columns[factor].iter().copied())?;
        }
        let by_row = transposed(&part, rows, meter)?;
        let pivots = &factors.pivots[range];
        let plain =
            (0..rows).filter(|&row| !has_factor[row] && !by_row[row].is_empty()).map(|row| (row as u32, 1.0));
        for (row, reciprocal) in plain.chain(pivots.iter().rev().copied()) {
            let entries =
                by_row[row as usize].iter().map(|&(factor, entry)| (pivots[factor as usize].0, entry));
            if reciprocal != 1.0 || entries.len() > 0 {
                self.push(row, 1.0 / reciprocal, entries)?;
            }
        }
        Ok(())
    }
}

/// The elementary matrix of one change of basis.
struct Update {
    position: usize,
    reciprocal: f64,
    /// The rows of the entries, or none if they are given for all rows. The pivot's own is zero or left out.
    rows: Vec<u32>,
    entries: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Inverse {
    /// L and then U, and the same for the transpose.
    forward: Factors,
    backward: Factors,
    updates: Vec<Update>,
    update_size: usize,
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

impl Update {
    fn size(&self) -> usize {
        4 + if self.rows.is_empty() { self.entries.len() / 4 } else { self.entries.len() }
    }
}

impl Inverse {
    /// The changes of basis since it was factorised.
    pub(super) fn update_count(&self) -> usize {
        self.updates.len()
    }

    /// The work that those changes add to each solve.
    pub(super) fn update_size(&self) -> usize {
        self.update_size
    }

    /// The work of one solve, at most.
    pub(super) fn size(&self) -> usize {
        self.forward.columns.entries().len() + self.forward.pivots.len() + self.update_size
    }

    /// Forgets all but the first `count` changes of basis.
    pub(super) fn truncate(&mut self, count: usize) {
        self.update_size -= self.updates.drain(count..).map(|update| update.size()).sum::<usize>();
    }

    /// Multiplies a column by the inverse.
    pub(super) fn solve(&self, vector: &mut [f64]) {
        self.forward.apply(vector);
        for update in &self.updates {
            if vector[update.position].abs() > NOISE {
                let value = vector[update.position] * update.reciprocal;
                vector[update.position] = value;
                if update.rows.is_empty() {
                    for (own, entry) in vector.iter_mut().zip(&update.entries) {
                        *own -= entry * value;
                    }
                } else {
                    for (&row, entry) in update.rows.iter().zip(&update.entries) {
                        vector[row as usize] -= entry * value;
                    }
                }
            }
        }
    }

    /// Multiplies a row by the inverse.
    pub(super) fn solve_transposed(&self, vector: &mut [f64]) {
        for update in self.updates.iter().rev() {
            let sum = if update.rows.is_empty() {
                dot(&update.entries, vector)
            } else {
                update
                    .rows
                    .iter()
                    .zip(&update.entries)
                    .map(|(&row, entry)| entry * vector[row as usize])
                    .sum()
            };
            vector[update.position] = (vector[update.position] - sum) * update.reciprocal;
        }
        self.backward.apply(vector);
    }

    /// Puts a column into the basis at `position`. It is given already solved, with the rows that are not zero.
    pub(super) fn replace(&mut self, position: usize, solved: &[f64], nonzero: &[u32]) -> Result<(), Halt> {
        let mut update =
            Update { position, reciprocal: 1.0 / solved[position], rows: Vec::new(), entries: Vec::new() };
        if 4 * nonzero.len() > solved.len() {
            update.entries.extend_from_slice(solved);
            update.entries[position] = 0.0;
        } else {
            update.rows.extend(nonzero.iter().filter(|&&row| row as usize != position));
            update.entries.extend(update.rows.iter().map(|&row| solved[row as usize]));
        }
        self.update_size += update.size();
        Ok(push(&mut self.updates, update)?)
    }

    /// Factorises the `basis` among `columns`, of which the last are the unit columns of the rows. Reorders it so
    /// that each column stands at its pivot row, and replaces dependent columns by unit ones.
    pub(super) fn factorise(
        &mut self,
        columns: &Lists<(u32, f64)>,
        basis: &mut [u32],
        meter: &Meter,
    ) -> Result<(), Halt> {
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
        self.forward.clear();
        self.backward.clear();
        self.active.load(others.iter().map(|&column| &columns[column as usize]), &is_unit, meter)?;

        let mut order = Vec::new();
        let mut place_of = filled(basis.len(), NONE)?;
        let mut multipliers = Vec::new();
        while let Some((row, column)) = self.active.choose_pivot() {
            let pivot = self.active.eliminate(row, column, &mut multipliers, &mut place_of, meter)?;
            if !multipliers.is_empty() {
                self.forward.push(row, 1.0, multipliers.iter().copied())?;
            }
            basis[row as usize] = others[column];
            push(&mut order, (row, column, pivot))?;
        }
        let lower = self.forward.pivots.len();
        for &(row, column, pivot) in order.iter().rev() {
            self.forward.push(row, pivot, self.active.finished[column].iter().copied())?;
        }
        meter.count(8 * self.size());
        self.backward.push_transposed(&self.forward, lower..self.forward.pivots.len(), basis.len(), meter)?;
        self.backward.push_transposed(&self.forward, 0..lower, basis.len(), meter)
    }
}

impl Active {
    fn load<'a>(
        &mut self,
        columns: impl ExactSizeIterator<Item = &'a [(u32, f64)]>,
        is_unit: &[bool],
        meter: &Meter,
    ) -> Result<(), Halt> {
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
    ) -> Result<f64, Halt> {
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

/// Eight sums side by side keep the processor from waiting on each addition.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let (eights, rest) = left.as_chunks::<8>();
    let mut sums = [0.0; 8];
    for (left, right) in eights.iter().zip(right.as_chunks::<8>().0) {
        for lane in 0..8 {
            sums[lane] += left[lane] * right[lane];
        }
    }
    let tail = rest.iter().zip(&right[8 * eights.len()..]).map(|(left, right)| left * right);
    sums.into_iter().chain(tail).sum()
}

/// Lists the places of the entries that are more than noise. Free of branches, since no pattern predicts them.
pub(super) fn list_nonzero(vector: &[f64], places: &mut Vec<u32>) {
    places.resize(vector.len() + 1, 0);
    let mut count = 0;
    for (start, chunk) in (0..).step_by(16).zip(vector.chunks(16)) {
        if chunk.iter().fold(0, |bits, entry| bits | entry.to_bits()) << 1 != 0 {
            for (place, entry) in (start..).zip(chunk) {
                places[count] = place;
                count += usize::from(entry.abs() > NOISE);
            }
        }
    }
    places.truncate(count);
}
