//! Prices at any size, by the primal-dual hybrid gradient method with Halpern steps and restarts (Lu and Yang's
//! r²HPDHG), and by coordinate descent. A step reads the matrix twice, and nothing is factorised.

use super::matrix::{Matrix, float};
use super::prices::Prices;
use base::memory::{collected, filled, push};
use base::{Halt, Meter};

/// A variable's value or a row's price.
#[derive(Clone, Copy)]
struct Coordinate {
    /// The bounds of the variable, or of the row's sum.
    lower: f64,
    upper: f64,
    /// Pock and Chambolle's step size: one over the sum of its scaled coefficients.
    step: f64,
    anchor: f64,
    current: f64,
}

pub(super) struct Gradient {
    coefficients: Vec<f64>,
    gains: Vec<f64>,
    variables: Vec<Coordinate>,
    rows: Vec<Coordinate>,
    /// The results of the last plain step, which unlike the iterates keep to the bounds.
    pub(super) values: Vec<f64>,
    prices: Vec<f64>,
    reflected: Vec<f64>,
    /// How much faster the prices move than the values.
    balance: f64,
    steps: u32,
    steps_since_restart: u32,
    first_residual: f64,
}

impl Gradient {
    pub(super) fn new(matrix: &Matrix, meter: &Meter) -> Result<Self, Halt> {
        let coefficients = collected(matrix.coefficients.iter().map(|&coefficient| float(coefficient)))?;
        let coordinate = |lower: f64, upper: f64, start: f64| Coordinate {
            lower,
            upper,
            step: 0.0,
            anchor: start,
            current: start,
        };
        let mut variables = collected(
            (matrix.variables.iter())
                .map(|own| coordinate(own.lower as f64, own.upper as f64, own.lower as f64)),
        )?;
        let mut rows = Vec::new();
        for (row, limits) in matrix.limits.iter().enumerate() {
            meter.spend(4 * matrix.rows[row].len())?;
            let scale = matrix.row_scale(row);
            let mut sum = 0.0;
            for &(variable, code) in &matrix.rows[row] {
                sum += coefficients[code as usize].abs();
                variables[variable as usize].step += coefficients[code as usize].abs() / scale;
            }
            let step = 1.0 / (sum.max(1.0) * scale);
            push(&mut rows, Coordinate { step, ..coordinate(float(limits.min), float(limits.max), 0.0) })?;
        }
        for variable in &mut variables {
            variable.step = 0.99 / variable.step.max(1e-3);
        }
        let gains = collected(matrix.variables.iter().map(|variable| float(variable.gain)))?;
        let gain_size: f64 = gains.iter().zip(&variables).map(|(gain, own)| gain * gain * own.step).sum();
        let limit_size: f64 =
            rows.iter().map(|row| row.lower.abs().min(row.upper.abs()).max(1.0).powi(2) * row.step).sum();
        Ok(Gradient {
            values: collected(variables.iter().map(|variable| variable.lower))?,
            prices: filled(rows.len(), 0.0)?,
            reflected: filled(variables.len() + rows.len(), 0.0)?,
            balance: (gain_size.max(1.0) / limit_size.max(1.0)).sqrt(),
            coefficients,
            gains,
            variables,
            rows,
            steps: 0,
            steps_since_restart: 0,
            first_residual: 0.0,
        })
    }

    fn dot(coefficients: &[f64], terms: &[(u32, u32)], vector: &[f64]) -> f64 {
        terms.iter().map(|&(index, code)| coefficients[code as usize] * vector[index as usize]).sum()
    }

    pub(super) fn run(&mut self, matrix: &Matrix, until: u64, meter: &Meter) -> Result<(), Halt> {
        while meter.spent() < until {
            meter.spend(10)?;
            let residual = self.step(matrix, meter)?;
            if self.steps_since_restart == 0 {
                self.first_residual = residual;
            }
            self.steps += 1;
            self.steps_since_restart += 1;
            if residual < 0.04 * self.first_residual || self.steps_since_restart > 10 + self.steps / 3 {
                self.restart();
            }
        }
        Ok(())
    }

    /// Returns the squared length of the plain step.
    fn step(&mut self, matrix: &Matrix, meter: &Meter) -> Result<f64, Halt> {
        let pull = 1.0 / f64::from(self.steps_since_restart + 2);
        let (far_values, current_prices) = self.reflected.split_at_mut(self.variables.len());
        let mut residual = 0.0;
        for (index, variable) in self.variables.iter_mut().enumerate() {
            let column = &matrix.columns[index];
            meter.spend(4 + column.len())?;
            let reduced = self.gains[index] - Gradient::dot(&self.coefficients, column, current_prices);
            let step = variable.step / self.balance;
            let value = (variable.current + step * reduced).max(variable.lower).min(variable.upper);
            residual += (value - variable.current).powi(2) / step;
            self.values[index] = value;
            far_values[index] = 2.0 * value - variable.current;
            variable.current = far_values[index] + pull * (variable.anchor - far_values[index]);
        }
        for (index, row) in self.rows.iter_mut().enumerate() {
            meter.spend(4 + matrix.rows[index].len())?;
            let sum = Gradient::dot(&self.coefficients, &matrix.rows[index], far_values);
            let step = row.step * self.balance;
            let price = (row.current + step * (sum - row.upper)).max(0.0)
                + (row.current + step * (sum - row.lower)).min(0.0);
            residual += (price - row.current).powi(2) / step;
            self.prices[index] = price;
            let far = 2.0 * price - row.current;
            row.current = far + pull * (row.anchor - far);
            current_prices[index] = row.current;
        }
        Ok(residual)
    }

    /// Anchors at the last plain step, and shifts the balance toward the side that has moved further.
    fn restart(&mut self) {
        let anchor = |coordinates: &mut [Coordinate], points: &[f64]| {
            let mut moved = 0.0;
            for (coordinate, &point) in coordinates.iter_mut().zip(points) {
                moved += (point - coordinate.anchor).powi(2) / coordinate.step;
                coordinate.anchor = point;
                coordinate.current = point;
            }
            moved.sqrt()
        };
        let ratio = anchor(&mut self.rows, &self.prices) / anchor(&mut self.variables, &self.values);
        if ratio.is_normal() {
            self.balance = (self.balance * ratio).sqrt().clamp(self.balance / 4.0, self.balance * 4.0);
        }
        self.reflected[self.variables.len()..].copy_from_slice(&self.prices);
        self.steps_since_restart = 0;
    }

    /// The exact bound from the present prices, after each in turn has been set as well as it can be alone.
    ///
    /// Before the first step, rows that share no variable go first, which prices a regular board as a tiling.
    pub(super) fn bound(&self, matrix: &Matrix, meter: &Meter) -> Result<i128, Halt> {
        let mut prices = collected(self.prices.iter().copied())?;
        let mut reduced = collected(self.gains.iter().copied())?;
        for (variable, reduced) in reduced.iter_mut().enumerate() {
            meter.spend(matrix.columns[variable].len())?;
            *reduced -= Gradient::dot(&self.coefficients, &matrix.columns[variable], &prices);
        }
        let mut kinks = Vec::new();
        for is_tiling in [self.steps == 0, false] {
            for (row, price) in prices.iter_mut().enumerate() {
                let terms = &matrix.rows[row];
                meter.spend(12 * terms.len())?;
                if is_tiling
                    && terms.iter().any(|term| reduced[term.0 as usize] != self.gains[term.0 as usize])
                {
                    continue;
                }
                let change = self.best_change(row, terms, *price, &reduced, &mut kinks)?;
                *price += change;
                for &(variable, code) in terms {
                    reduced[variable as usize] -= change * self.coefficients[code as usize];
                }
            }
        }
        let mut exact = Prices::new(matrix)?;
        exact.raise(matrix, prices.into_iter(), meter)?;
        Ok(exact.bound(matrix))
    }

    /// The bound is convex and piecewise linear in one price. Returns the change to the middle of its lowest piece.
    fn best_change(
        &self,
        row: usize,
        terms: &[(u32, u32)],
        price: f64,
        reduced: &[f64],
        kinks: &mut Vec<(f64, f64)>,
    ) -> Result<f64, Halt> {
        // From the right, where nearly always the answer is near.
        let mut slope = self.rows[row].upper;
        kinks.clear();
        kinks.try_reserve(terms.len() + 1)?;
        kinks.push((-price, self.rows[row].upper - self.rows[row].lower));
        for &(variable, code) in terms {
            let coefficient = self.coefficients[code as usize];
            let Coordinate { lower, upper, .. } = self.variables[variable as usize];
            slope -= (coefficient * lower).min(coefficient * upper);
            kinks.push((reduced[variable as usize] / coefficient, coefficient.abs() * (upper - lower)));
        }
        kinks.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut right = None;
        for &(place, bend) in kinks.iter() {
            slope -= bend;
            if slope <= 0.0 {
                let right = *right.get_or_insert(place);
                if slope < 0.0 {
                    return Ok(place.midpoint(right));
                }
            }
        }
        Ok(right.unwrap_or(0.0))
    }
}
