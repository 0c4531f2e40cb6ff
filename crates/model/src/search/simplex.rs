//! The dual simplex method in floats, with steepest-edge pricing and the bound-flipping ratio test.
//!
//! Each row has a slack column, equal to minus its sum. All columns have two finite bounds, so any basis is dual
//! feasible once each other column stands at the bound that its reduced gain prefers. Nothing here is trusted.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::factor::{Inverse, dot, list_nonzero};
use super::matrix::transposed;
use base::memory::{collected, filled};
use base::{Halt, Lists, Meter};

/// How far a value may lie outside its bounds.
const PRIMAL_TOLERANCE: f64 = 1e-7;
/// How far a reduced gain may have the wrong sign.
const DUAL_TOLERANCE: f64 = 1e-10;
const SMALLEST_PIVOT: f64 = 1e-7;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Basic,
    AtLower,
    AtUpper,
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub(super) lower: f64,
    pub(super) upper: f64,
    pub(super) value: f64,
    pub(super) reduced: f64,
    /// If basic, the squared length of its row of the inverse.
    pub(super) weight: f64,
    pub(super) status: Status,
}

impl Column {
    /// Whether the upper bound is the nearer.
    pub(super) fn is_high(&self) -> bool {
        self.upper - self.value < self.value - self.lower
    }

    /// How far the nearer bound is.
    pub(super) fn distance(&self) -> f64 {
        (self.upper - self.value).min(self.value - self.lower)
    }

    /// How much a basic column asks to leave the basis.
    fn score(&self) -> f64 {
        let excess = (self.value - self.upper).max(self.lower - self.value);
        if excess > PRIMAL_TOLERANCE { excess * excess / self.weight } else { 0.0 }
    }
}

pub(super) enum Pivot {
    /// The bound fell by this much.
    Made(f64),
    Optimal,
    /// [`Simplex::ray`] holds the evidence.
    Infeasible,
    /// The inverse has lost its accuracy.
    Unstable,
}

pub(super) struct Simplex {
    rows: Lists<(u32, f64)>,
    entries: Lists<(u32, f64)>,
    /// The variables, and then the slacks.
    pub(super) columns: Vec<Column>,
    pub(super) basis: Vec<u32>,
    pub(super) inverse: Inverse,
    /// The last row of the inverse that was used, signed so that prices may move along it.
    pub(super) ray: Vec<f64>,
    /// What the last factorisation cost, and what the updates since then have added to the solves.
    factorising_work: u64,

    wasted_work: u64,
    /// Scratch: the pivot row, dense and sparse; the ratio test's heap; and a column.
    dense_row: Vec<f64>,
    pivot_row: Vec<(u32, f64)>,
    ratios: Vec<Reverse<u128>>,
    vector: Vec<f64>,
    nonzero: Vec<u32>,
    /// For each place in the basis, the squared excess over the weight.
    scores: Vec<f64>,
}

impl Simplex {
    /// Each row must end with its slack. The slacks are the first basis.
    pub(super) fn new(rows: Lists<(u32, f64)>, variables: usize, meter: &Meter) -> Result<Self, Halt> {
        let width = variables + rows.len();
        let column =
            Column { lower: 0.0, upper: 0.0, value: 0.0, reduced: 0.0, weight: 1.0, status: Status::Basic };
        let mut columns = filled(width, column)?;
        columns[..variables].fill(Column { status: Status::AtLower, ..column });
        Ok(Simplex {
            entries: transposed(&rows, width, meter)?,
            columns,
            basis: collected(variables as u32..width as u32)?,
            inverse: Inverse::default(),
            ray: filled(rows.len(), 0.0)?,
            factorising_work: rows.len() as u64,

            wasted_work: 0,
            dense_row: filled(width, 0.0)?,
            pivot_row: Vec::new(),
            ratios: Vec::new(),
            nonzero: Vec::new(),
            scores: filled(rows.len(), 0.0)?,
            vector: filled(rows.len(), 0.0)?,
            rows,
        })
    }

    /// Each column's status and weight, to come back to.
    pub(super) fn snapshot(&self) -> Result<Vec<(Status, f32)>, Halt> {
        Ok(collected(self.columns.iter().map(|column| (column.status, column.weight as f32)))?)
    }

    /// Columns beyond the snapshot keep their statuses. The basis must then be factorised.
    pub(super) fn restore(&mut self, snapshot: impl IntoIterator<Item = (Status, f32)>) {
        for (column, (status, weight)) in self.columns.iter_mut().zip(snapshot) {
            column.status = status;
            column.weight = weight.into();
        }
        self.wasted_work = u64::MAX;
    }

    /// Whether a new factorisation is needed, or would pay for itself.
    pub(super) fn is_stale(&self) -> bool {
        self.wasted_work > self.factorising_work
    }

    /// Takes the basis from the columns' statuses, which it repairs if they make none.
    pub(super) fn factorise(&mut self, meter: &Meter) -> Result<(), Halt> {
        let before = meter.spent();
        let basic = (0..).zip(&self.columns).filter(|(_, column)| column.status == Status::Basic);
        let basic = collected(basic.map(|(index, _)| index))?;
        self.basis.copy_from_slice(&basic);
        self.inverse.factorise(&self.entries, &mut self.basis, meter)?;
        for &index in &basic {
            self.columns[index as usize].status = Status::AtLower;
        }
        for &index in &self.basis {
            self.columns[index as usize].status = Status::Basic;
        }
        meter.count(4 * self.columns.len());
        self.factorising_work = meter.spent() - before;

        self.wasted_work = 0;
        Ok(())
    }

    /// Changes the prices so that the basic columns' reduced gains are zero, and returns the changes.
    pub(super) fn settle_prices(&mut self, meter: &Meter) -> &[f64] {
        meter.count(self.inverse.size() + self.rows.entries().len());
        for (change, &index) in self.vector.iter_mut().zip(&self.basis) {
            *change = self.columns[index as usize].reduced;
        }
        self.inverse.solve_transposed(&mut self.vector);
        for (row, &change) in self.vector.iter().enumerate().filter(|(_, change)| **change != 0.0) {
            for &(index, entry) in &self.rows[row] {
                self.columns[index as usize].reduced -= change * entry;
            }
        }
        &self.vector
    }

    /// Puts each column outside the basis at its better bound, and solves for those inside.
    pub(super) fn settle_values(&mut self, meter: &Meter) {
        meter.count(self.inverse.size() + 3 * self.columns.len());
        self.vector.fill(0.0);
        for (index, column) in self.columns.iter_mut().enumerate() {
            if column.status == Status::Basic {
                continue;
            }
            if column.reduced.abs() > 10.0 * DUAL_TOLERANCE {
                column.status = if column.reduced > 0.0 { Status::AtUpper } else { Status::AtLower };
            }
            column.value = if column.status == Status::AtUpper { column.upper } else { column.lower };
            if column.value != 0.0 {
                for &(row, entry) in &self.entries[index] {
                    self.vector[row as usize] -= entry * column.value;
                }
            }
        }
        self.inverse.solve(&mut self.vector);
        for (position, &index) in self.basis.iter().enumerate() {
            self.columns[index as usize].value = self.vector[position];
            self.scores[position] = self.columns[index as usize].score();
        }
    }

    /// The basic column that is furthest outside its bounds for its weight, and how far above or below it is.
    pub(super) fn choose_leaving(&self) -> Option<(usize, f64)> {
        let mut best = None;
        let mut best_score = 0.0;
        for (position, &score) in self.scores.iter().enumerate() {
            if score > best_score {
                best_score = score;
                best = Some(position);
            }
        }
        let column = &self.columns[self.basis[best?] as usize];
        Some((best?, column.value - if column.value > column.upper { column.upper } else { column.lower }))
    }

    /// Sets `ray` to a row of the inverse, times `sign`.
    pub(super) fn load_ray(&mut self, position: usize, sign: f64) {
        self.ray.fill(0.0);
        self.ray[position] = sign;
        self.inverse.solve_transposed(&mut self.ray);
    }

    pub(super) fn pivot(&mut self, meter: &Meter) -> Result<Pivot, Halt> {
        meter.spend(self.basis.len() / 2)?;
        let Some((position, excess)) = self.choose_leaving() else { return Ok(Pivot::Optimal) };
        meter.count(3 * self.inverse.size() / 2 + self.basis.len() + self.columns.len() / 2);
        self.wasted_work += 2 * self.inverse.update_size() as u64;
        let sign = -excess.signum();
        self.load_ray(position, sign);
        self.load_pivot_row(meter);
        let mut passed = Vec::new();
        let Some((entering, slope)) = self.choose_entering(excess.abs(), &mut passed) else {
            return Ok(Pivot::Infeasible);
        };

        let mut solved = std::mem::take(&mut self.vector);
        solved.fill(0.0);
        for &(row, entry) in &self.entries[entering] {
            solved[row as usize] = entry;
        }
        self.inverse.solve(&mut solved);
        let pivot = solved[position];
        if (pivot * sign - slope).abs() > 1e-5 * slope.abs() || !pivot.is_finite() {
            self.vector = solved;
            return Ok(Pivot::Unstable);
        }

        // Prices move `step` along the ray. The bound falls at the rate `excess`, less each flip from where it is passed.
        let step = (self.columns[entering].reduced / slope).max(0.0);
        for &(index, entry) in &self.pivot_row {
            self.columns[index as usize].reduced -= step * entry;
        }
        let fall = step * excess.abs() - self.flip(&passed, meter);

        let leaving = self.basis[position] as usize;
        let column = self.columns[leaving];
        let (status, value) =
            if excess > 0.0 { (Status::AtUpper, column.upper) } else { (Status::AtLower, column.lower) };
        let change = (column.value - value) / pivot;
        let weight = dot(&self.ray, &self.ray);
        self.inverse.solve(&mut self.ray);
        list_nonzero(&solved, &mut self.nonzero);
        meter.count(6 * self.nonzero.len());
        for &row in &self.nonzero {
            let row = row as usize;
            let column = &mut self.columns[self.basis[row] as usize];
            let ratio = solved[row] / pivot;
            column.value -= change * solved[row];
            column.weight = (column.weight + ratio * (ratio * weight - 2.0 * sign * self.ray[row])).max(1e-4);
            self.scores[row] = column.score();
        }
        self.columns[leaving] = Column { status, value, reduced: -step * sign, ..column };
        let column = &mut self.columns[entering];
        column.status = Status::Basic;
        column.value += change;
        column.reduced = 0.0;
        column.weight = (weight / (pivot * pivot)).max(1e-4);
        self.scores[position] = column.score();
        self.basis[position] = entering as u32;
        self.inverse.replace(position, &solved, &self.nonzero)?;
        self.vector = solved;
        Ok(Pivot::Made(fall))
    }

    /// The ray times each column that is free to move. Fixed ones get their reduced gains anew with the prices.
    fn load_pivot_row(&mut self, meter: &Meter) {
        list_nonzero(&self.ray, &mut self.nonzero);
        for &row in &self.nonzero {
            meter.count(4 + self.rows[row as usize].len());
            let factor = self.ray[row as usize];
            for &(index, entry) in &self.rows[row as usize] {
                self.dense_row[index as usize] += factor * entry;
            }
        }
        list_nonzero(&self.dense_row, &mut self.nonzero);
        self.pivot_row.resize(self.nonzero.len(), (0, 0.0));
        let mut count = 0;
        for &index in &self.nonzero {
            let column = &self.columns[index as usize];
            self.pivot_row[count] = (index, self.dense_row[index as usize]);
            count += usize::from((column.status != Status::Basic) & (column.lower < column.upper));
        }
        self.pivot_row.truncate(count);
        self.dense_row.fill(0.0);
        meter.count(6 * self.nonzero.len());
    }

    /// Passes the columns whose reduced gains reach zero first, as long as flipping them leaves some `excess`.
    /// Returns the one at which that ends, with its entry in the pivot row.
    fn choose_entering(&mut self, mut excess: f64, passed: &mut Vec<u32>) -> Option<(usize, f64)> {
        let mut ratios = std::mem::take(&mut self.ratios);
        ratios.resize(self.pivot_row.len(), Reverse(0));
        let mut count = 0;
        for (place, &(index, entry)) in (0..).zip(&self.pivot_row) {
            let column = &self.columns[index as usize];
            // Floats that are not negative have the order of their bits.
            let ratio = (column.reduced / entry).max(0.0).abs().to_bits();
            ratios[count] = Reverse(u128::from(ratio) << 64 | place);
            count += usize::from(
                (entry.abs() > SMALLEST_PIVOT) & ((entry > 0.0) == (column.status == Status::AtUpper)),
            );
        }
        ratios.truncate(count);
        let mut heap = BinaryHeap::from(ratios);
        let mut best: Option<(usize, f64)> = None;
        let mut limit = f64::INFINITY;
        while let Some(Reverse(key)) = heap.pop()
            && let ratio = f64::from_bits((key >> 64) as u64)
            && ratio <= limit
        {
            let (index, entry) = self.pivot_row[key as u32 as usize];
            let column = &self.columns[index as usize];
            excess -= entry.abs() * (column.upper - column.lower);
            if excess > PRIMAL_TOLERANCE {
                passed.push(index);
                continue;
            }
            // Harris' rule: among ratios that are equal within the tolerance, the largest pivot.
            limit = limit.min(ratio + DUAL_TOLERANCE / entry.abs());
            if best.is_none_or(|(_, best)| entry.abs() > best.abs()) {
                best = Some((index as usize, entry));
            }
        }
        self.ratios = heap.into_vec();
        best
    }

    /// Moves columns to their other bounds. Returns what that adds to the bound.
    fn flip(&mut self, passed: &[u32], meter: &Meter) -> f64 {
        if passed.is_empty() {
            return 0.0;
        }
        meter.count(self.inverse.size() + self.basis.len());
        let mut rise = 0.0;
        let changes = &mut self.dense_row[..self.basis.len()];
        for &index in passed {
            let column = &mut self.columns[index as usize];
            let before = column.value;
            (column.status, column.value) = match column.status {
                Status::AtUpper => (Status::AtLower, column.lower),
                _ => (Status::AtUpper, column.upper),
            };
            rise += column.reduced * (column.value - before);
            for &(row, entry) in &self.entries[index as usize] {
                changes[row as usize] += entry * (column.value - before);
            }
        }
        self.inverse.solve(changes);
        list_nonzero(changes, &mut self.nonzero);
        for &row in &self.nonzero {
            let column = &mut self.columns[self.basis[row as usize] as usize];
            column.value -= changes[row as usize];
            self.scores[row as usize] = column.score();
        }
        changes.fill(0.0);
        rise
    }

    /// Strong branching: how far the bound falls in a few pivots if a basic column has these bounds, up to `enough`.
    pub(super) fn probe(
        &mut self,
        index: usize,
        bounds: (f64, f64),
        pivots: usize,
        enough: f64,
        meter: &Meter,
    ) -> Result<f64, Halt> {
        meter.count(2 * self.columns.len());
        let columns = collected(self.columns.iter().copied())?;
        let basis = collected(self.basis.iter().copied())?;

        let factors = self.inverse.update_count();
        let wasted_work = self.wasted_work;
        let scores = collected(self.scores.iter().copied())?;
        (self.columns[index].lower, self.columns[index].upper) = bounds;
        if let Some(position) = basis.iter().position(|&basic| basic as usize == index) {
            self.scores[position] = self.columns[index].score();
        }
        let mut fallen = 0.0;
        for _ in 0..pivots {
            match self.pivot(meter)? {
                Pivot::Made(fall) => fallen += fall,
                Pivot::Infeasible => fallen = f64::INFINITY,
                Pivot::Optimal | Pivot::Unstable => break,
            }
            if fallen > enough {
                break;
            }
        }
        self.columns = columns;
        self.basis = basis;
        self.scores = scores;
        self.inverse.truncate(factors);
        self.wasted_work = wasted_work;
        Ok(fallen)
    }
}
