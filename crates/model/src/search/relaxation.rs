//! The linear relaxation of a node: the simplex method's floats, tied to exact numbers by iterative refinement.
//!
//! Prices are kept in integers, and the simplex method sees only the reduced gains that they leave. Values are
//! measured from a whole-numbered origin near the solution. So floats hold only small differences, and gains or
//! amounts beyond 2^53 are resolved to the unit.

use super::domain::Domain;
use super::matrix::{Matrix, float};
use super::prices::Prices;
use super::simplex::{Pivot, Simplex, Status};
use base::memory::{collected, filled};
use base::{Halt, Lists, Meter};

/// Up to this size, floats are accurate to far less than the simplex method's tolerances.
const SMALL: f64 = 1e4;

/// How often one solve may start again after floats and integers disagreed.
const MOST_SETBACKS: u32 = 8;

pub(super) enum Solved {
    /// It is proved that nothing in the domain reaches the target.
    Pruned,
    /// The relaxation is solved as well as floats allow.
    Open,
    Paused,
}

pub(super) struct Relaxation {
    pub(super) simplex: Simplex,
    pub(super) prices: Prices,
    /// Nothing in the domain of the last solve gains more.
    pub(super) bound: i128,
    /// What was rounded off it.
    pub(super) fraction: f64,
    /// How far the bound, before it was rounded down, lies above the target.
    pub(super) gap: f64,
    pub(super) row_scales: Vec<f64>,
    origin: Vec<i64>,
    /// Added to the gains, so that ties do not stall the method. Together they cost the bound a small part of a unit.
    perturbations: Vec<f64>,
    /// Counts for the solve in hand, which may span several pauses.
    setbacks: u32,
    pivots: usize,
}

impl Relaxation {
    pub(super) fn new(matrix: &Matrix, meter: &Meter) -> Result<Self, Halt> {
        let count = matrix.variables.len();
        let row_scales = collected((0..matrix.rows.len()).map(|row| matrix.row_scale(row)))?;
        let mut rows = Lists::default();
        for (row, scale) in row_scales.iter().enumerate() {
            meter.spend(4 * matrix.rows[row].len())?;
            let terms =
                matrix.row(row).map(|(variable, coefficient)| (variable as u32, float(coefficient) / scale));
            rows.push(terms.chain([((count + row) as u32, 1.0)]))?;
        }
        let mut rng = fastrand::Rng::with_seed(0);
        let perturbations = collected(matrix.variables.iter().map(|variable| {
            -0.01 * (1.0 + rng.f64())
                / (count as f64 + 100.0)
                / (variable.upper - variable.lower).max(1) as f64
        }))?;
        let mut relaxation = Relaxation {
            simplex: Simplex::new(rows, count, meter)?,
            prices: Prices::new(matrix)?,
            bound: i128::MAX,
            fraction: 0.0,
            gap: 0.0,
            row_scales,
            origin: filled(count, 0)?,
            perturbations,
            setbacks: 0,
            pivots: 0,
        };
        relaxation.load_row_limits(matrix);
        Ok(relaxation)
    }

    /// The variable's value, as the nearest whole number in the domain and the rest.
    pub(super) fn value(&self, domain: &Domain, variable: usize) -> (i64, f64) {
        let value = self.simplex.columns[variable].value;
        let whole = self.origin[variable].saturating_add((value + 0.5f64.copysign(value)) as i64);
        let whole = whole.clamp(domain.lower[variable], domain.upper[variable]);
        (whole, value - (whole - self.origin[variable]) as f64)
    }

    pub(super) fn rounded(&self, domain: &Domain) -> Result<Vec<i64>, Halt> {
        Ok(collected((0..self.origin.len()).map(|variable| self.value(domain, variable).0))?)
    }

    /// Goes on from the last basis, until the meter reaches `until`.
    pub(super) fn solve(
        &mut self,
        matrix: &Matrix,
        domain: &Domain,
        target: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<Solved, Halt> {
        let solved = self.iterate(matrix, domain, target, until, meter)?;
        if !matches!(solved, Solved::Paused) {
            self.setbacks = 0;
            self.pivots = 0;
        }
        Ok(solved)
    }

    fn iterate(
        &mut self,
        matrix: &Matrix,
        domain: &Domain,
        target: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<Solved, Halt> {
        let mut is_unstable = false;
        loop {
            if is_unstable || self.simplex.is_stale() {
                self.simplex.factorise(meter)?;
            }
            self.refine_prices(matrix, meter)?;
            let (bound, fraction) = self.prices.bound_within(matrix, domain);
            (self.bound, self.fraction) = (bound, fraction);
            self.gap = float(bound.saturating_sub(target)) + fraction;
            if bound < target {
                return Ok(Solved::Pruned);
            }
            self.refine_values(matrix, domain, meter)?;
            let is_cycling = self.pivots > 50 * self.simplex.columns.len();
            if is_cycling || self.setbacks >= MOST_SETBACKS || self.simplex.choose_leaving().is_none() {
                return Ok(Solved::Open);
            }
            if meter.spent() >= until {
                return Ok(Solved::Paused);
            }

            is_unstable = false;
            // The margin covers what the perturbations cost the exact bound.
            let mut gap = self.gap + 0.005;
            while gap >= 0.0 && !is_unstable && !self.simplex.is_stale() {
                self.pivots += 1;
                match self.simplex.pivot(meter)? {
                    Pivot::Made(fall) => gap -= fall,
                    Pivot::Optimal => {
                        self.setbacks += 1;
                        break;
                    }
                    Pivot::Infeasible if self.is_refuted(matrix, domain, meter)? => {
                        return Ok(Solved::Pruned);
                    }
                    Pivot::Infeasible | Pivot::Unstable => {
                        self.setbacks += 1;
                        is_unstable = true;
                    }
                }
            }
        }
    }

    fn is_refuted(&self, matrix: &Matrix, domain: &Domain, meter: &Meter) -> Result<bool, Halt> {
        let ray = self.simplex.ray.iter().zip(&self.row_scales);
        let ray = collected(ray.map(|(entry, scale)| if entry.abs() > 1e-11 { entry / scale } else { 0.0 }))?;
        Prices::refute(matrix, domain, &ray, meter)
    }

    /// Brings the exact prices to those of the basis. Each pass gains about forty bits.
    fn refine_prices(&mut self, matrix: &Matrix, meter: &Meter) -> Result<(), Halt> {
        for _ in 0..4 {
            meter.spend(12 * self.simplex.columns.len())?;
            let (variables, slacks) = self.simplex.columns.split_at_mut(self.origin.len());
            for (variable, column) in variables.iter_mut().enumerate() {
                column.reduced = self.prices.reduced_gain(variable) + self.perturbations[variable];
            }
            for (row, column) in slacks.iter_mut().enumerate() {
                column.reduced = -self.prices.of_row(row) * self.row_scales[row];
            }
            let changes = self.simplex.settle_prices(meter);
            let unscaled = changes.iter().zip(&self.row_scales).map(|(change, scale)| change / scale);
            if !self.prices.raise(matrix, unscaled, meter)?
                || changes.iter().all(|change| change.abs() < SMALL)
            {
                break;
            }
        }
        Ok(())
    }

    /// Solves for the values within the domain, and moves the origin if they are far from it.
    fn refine_values(&mut self, matrix: &Matrix, domain: &Domain, meter: &Meter) -> Result<(), Halt> {
        for moves_left in (0..3).rev() {
            for (variable, origin) in self.origin.iter().enumerate() {
                self.simplex.columns[variable].lower = (domain.lower[variable] - origin) as f64;
                self.simplex.columns[variable].upper = (domain.upper[variable] - origin) as f64;
            }
            self.simplex.settle_values(meter);
            let variables = &self.simplex.columns[..self.origin.len()];
            if moves_left == 0 || variables.iter().all(|column| column.value.abs() < SMALL) {
                break;
            }
            meter.spend(2 * matrix.size())?;
            self.origin = self.rounded(domain)?;
            self.load_row_limits(matrix);
        }
        Ok(())
    }

    fn load_row_limits(&mut self, matrix: &Matrix) {
        for (row, slack) in self.simplex.columns[self.origin.len()..].iter_mut().enumerate() {
            let sum = matrix.sum_of(row, &self.origin);
            slack.lower = float(sum - matrix.limits[row].max) / self.row_scales[row];
            slack.upper = float(sum - matrix.limits[row].min) / self.row_scales[row];
        }
    }

    /// Whether the row's slack is in the basis, so that the row could go without changing the solution.
    pub(super) fn is_idle(&self, row: usize) -> bool {
        self.simplex.columns[self.origin.len() + row].status == Status::Basic
    }

    /// The relaxation of a matrix that starts with the rows `kept`, from the same basis. All others must be idle.
    pub(super) fn carried_over(&self, matrix: &Matrix, kept: &[usize], meter: &Meter) -> Result<Self, Halt> {
        let mut next = Relaxation::new(matrix, meter)?;
        let count = self.origin.len();
        let sources = (0..count).chain(kept.iter().map(|row| count + row));
        let snapshot = self.simplex.snapshot()?;
        next.simplex.restore(sources.map(|source| snapshot[source]));
        Ok(next)
    }
}
