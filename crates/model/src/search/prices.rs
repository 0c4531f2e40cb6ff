//! The Lagrangian bound, in integers. Every bound and every pruned node rests on this file and on propagation.
//!
//! Give each row any price. The total gain is then the sum of `price * row's sum` and of `reduced gain * variable`,
//! where a variable's reduced gain is its gain less what its rows charge. Bounding each term by itself bounds the
//! total. Floats only suggest the prices: poor ones give a weak bound, never a false one.

use super::domain::Domain;
use super::matrix::{Matrix, float};
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// Divisible by all numbers up to 16, so that most prices at a vertex of the relaxation are held exactly.
const ROUND_NUMBER: i128 = 720_720;

/// All numbers are in units of `1 / scale`. An overflow loses the prices, and with them only the bound.
#[derive(Clone)]
pub(super) struct Prices {
    scale: i128,
    of_rows: Vec<i128>,
    reduced: Vec<i128>,
}

impl Prices {
    /// All prices are zero. The scale is as fine as leaves slack for prices far above the gains.
    pub(super) fn new(matrix: &Matrix) -> Result<Self, Halt> {
        let sizes =
            matrix.variables.iter().map(|variable| variable.gain.abs() * i128::from(variable.magnitude()));
        let largest_sum = matrix.limits.iter().map(|limits| limits.max.max(-limits.min)).max().unwrap_or(0);
        let finest = ((1 << 116) / sizes.sum::<i128>().max(1)).clamp(1, largest_sum.clamp(1, 1 << 60) << 40);
        let unit = if finest >= ROUND_NUMBER { ROUND_NUMBER } else { 1 };
        let scale = unit << (finest / unit).ilog2();
        let reduced = collected(matrix.variables.iter().map(|variable| variable.gain * scale))?;
        Ok(Prices { scale, of_rows: filled(matrix.rows.len(), 0)?, reduced })
    }

    pub(super) fn of_row(&self, row: usize) -> f64 {
        float(self.of_rows[row]) / float(self.scale)
    }

    pub(super) fn reduced_gain(&self, variable: usize) -> f64 {
        float(self.reduced[variable]) / float(self.scale)
    }

    /// Adds to each row's price. On overflow all prices return to zero, and the result is false.
    pub(super) fn raise(
        &mut self,
        matrix: &Matrix,
        changes: impl Iterator<Item = f64>,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        for (row, change) in changes.enumerate().filter(|&(_, change)| change != 0.0) {
            meter.spend(8 + 2 * matrix.rows[row].len())?;
            if self.raise_row(matrix, row, (change * float(self.scale)).round() as i128).is_none() {
                *self = Prices::new(matrix)?;
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn raise_row(&mut self, matrix: &Matrix, row: usize, change: i128) -> Option<()> {
        self.of_rows[row] = self.of_rows[row].checked_add(change)?;
        for (variable, coefficient) in matrix.row(row) {
            self.reduced[variable] = self.reduced[variable].checked_sub(product(change, coefficient)?)?;
        }
        Some(())
    }

    fn scaled_bound(&self, matrix: &Matrix, bounds: impl Fn(usize) -> (i64, i64)) -> Option<i128> {
        let mut total = 0i128;
        for (&price, limits) in self.of_rows.iter().zip(&matrix.limits) {
            total = total.checked_add(product(price, if price > 0 { limits.max } else { limits.min })?)?;
        }
        for (variable, &reduced) in self.reduced.iter().enumerate() {
            let (lower, upper) = bounds(variable);
            total = total.checked_add(product(reduced, if reduced > 0 { upper } else { lower }.into())?)?;
        }
        Some(total)
    }

    /// No legal values gain more.
    pub(super) fn bound(&self, matrix: &Matrix) -> i128 {
        self.scaled_bound(matrix, |variable| {
            (matrix.variables[variable].lower, matrix.variables[variable].upper)
        })
        .map_or(i128::MAX, |total| total.div_euclid(self.scale))
    }

    /// The bound within the domain, and the fraction that was rounded off it.
    pub(super) fn bound_within(&self, matrix: &Matrix, domain: &Domain) -> (i128, f64) {
        match self.scaled_bound(matrix, |variable| (domain.lower[variable], domain.upper[variable])) {
            Some(total) => {
                (total.div_euclid(self.scale), float(total.rem_euclid(self.scale)) / float(self.scale))
            }
            None => (i128::MAX, 0.0),
        }
    }

    /// Reduced-cost fixing: removes the values that alone would bring the bound below `target`.
    pub(super) fn narrow(&self, matrix: &Matrix, domain: &mut Domain, target: i128) -> Result<(), Halt> {
        let total = self.scaled_bound(matrix, |variable| (domain.lower[variable], domain.upper[variable]));
        let gap = total.and_then(|total| total.checked_sub(target.checked_mul(self.scale)?));
        let Some(gap) = gap.and_then(|gap| u128::try_from(gap).ok()) else { return Ok(()) };
        for (variable, &reduced) in self.reduced.iter().enumerate() {
            let (lower, upper) = (domain.lower[variable], domain.upper[variable]);
            if reduced.unsigned_abs().saturating_mul((upper - lower) as u128) > gap {
                let steps = (gap / reduced.unsigned_abs()) as i64;
                let (lower, upper) =
                    if reduced > 0 { (upper - steps, upper) } else { (lower, lower + steps) };
                domain.narrow(matrix, variable, lower, upper)?;
            }
        }
        Ok(())
    }

    /// Farkas' lemma: with all gains zero, a negative bound shows that nothing in the domain is legal.
    pub(super) fn refute(matrix: &Matrix, domain: &Domain, ray: &[f64], meter: &Meter) -> Result<bool, Halt> {
        let largest_term = (ray.iter().zip(&matrix.limits))
            .map(|(price, limits)| price.abs() * float(limits.max.max(-limits.min).max(1)))
            .fold(1.0, f64::max);
        let scale = ROUND_NUMBER << (80.0 - largest_term.log2()).max(0.0) as u32;
        let mut prices =
            Prices { scale, of_rows: filled(ray.len(), 0)?, reduced: filled(matrix.variables.len(), 0)? };
        Ok(prices.raise(matrix, ray.iter().copied(), meter)? && prices.bound_within(matrix, domain).0 < 0)
    }
}

#[inline]
fn product(number: i128, usually_small: i128) -> Option<i128> {
    match usually_small {
        0 => Some(0),
        1 => Some(number),
        _ => number.checked_mul(usually_small),
    }
}
