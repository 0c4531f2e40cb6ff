//! Values for all variables, legal or not, with each row's slack kept up to date: what local search moves about.

use std::collections::BTreeMap;

use super::matrix::{Matrix, float};
use base::memory::{collected, filled, push};
use base::{Halt, Meter};

/// How far a row's sum may rise and fall. One of the two is negative if the row is broken.
#[derive(Clone, Copy)]
pub(super) struct Slack {
    pub(super) up: i128,
    pub(super) down: i128,
}

impl Slack {
    #[inline]
    pub(super) fn is_broken(self) -> bool {
        (self.up | self.down) < 0
    }

    #[inline]
    pub(super) fn after(self, change: i128) -> Slack {
        Slack { up: self.up - change, down: self.down + change }
    }

    #[inline]
    pub(super) fn violation(self) -> i128 {
        -self.up.min(self.down).min(0)
    }
}

pub(super) struct Point {
    pub(super) values: Vec<i64>,
    pub(super) slacks: Vec<Slack>,
    pub(super) gain: i128,
    /// Every broken row, and some that were repaired or are listed twice.
    pub(super) suspects: Vec<u32>,
}

impl Point {
    pub(super) fn new(matrix: &Matrix, values: Vec<i64>, meter: &Meter) -> Result<Self, Halt> {
        let mut slacks = filled(matrix.rows.len(), Slack { up: 0, down: 0 })?;
        let mut suspects = Vec::new();
        for (row, limits) in matrix.limits.iter().enumerate() {
            meter.spend(2 * matrix.rows[row].len())?;
            slacks[row] = Slack { up: limits.max, down: -limits.min }.after(matrix.sum_of(row, &values));
            if slacks[row].is_broken() {
                push(&mut suspects, row as u32)?;
            }
        }
        Ok(Point { gain: matrix.gain_of(&values), values, slacks, suspects })
    }

    /// Each variable at its lower bound, unless only lowering it can break a row.
    pub(super) fn cautious(matrix: &Matrix, meter: &Meter) -> Result<Self, Halt> {
        let mut is_safe_high = filled(matrix.variables.len(), true)?;
        let mut is_safe_low = filled(matrix.variables.len(), true)?;
        for (row, limits) in matrix.limits.iter().enumerate() {
            meter.spend(4 * matrix.rows[row].len())?;
            let range = matrix.range_of(matrix.row(row));
            let (can_exceed, can_lack) = (range.max > limits.max, range.min < limits.min);
            for (variable, coefficient) in matrix.row(row) {
                let (high, low) =
                    if coefficient > 0 { (can_exceed, can_lack) } else { (can_lack, can_exceed) };
                is_safe_high[variable] &= !high;
                is_safe_low[variable] &= !low;
            }
        }
        let values = matrix.variables.iter().enumerate().map(|(index, variable)| {
            if is_safe_high[index] && !is_safe_low[index] { variable.upper } else { variable.lower }
        });
        Point::new(matrix, collected(values)?, meter)
    }

    #[inline]
    pub(super) fn shift(&mut self, matrix: &Matrix, variable: usize, step: i64) {
        self.values[variable] += step;
        self.gain += matrix.variables[variable].gain * i128::from(step);
        for (row, coefficient) in matrix.column(variable) {
            let slack = &mut self.slacks[row];
            let was_broken = slack.is_broken();
            *slack = slack.after(coefficient * i128::from(step));
            if slack.is_broken() && !was_broken {
                self.suspects.push(row as u32);
            }
        }
    }

    /// How far the variable's own bounds let it go.
    #[inline]
    pub(super) fn reach(&self, matrix: &Matrix, variable: usize, upward: bool) -> i64 {
        let own = &matrix.variables[variable];
        (if upward { own.upper } else { own.lower }) - self.values[variable]
    }

    /// The longest step that gains and breaks no row.
    #[inline(always)]
    pub(super) fn free_step(&self, matrix: &Matrix, variable: usize) -> i64 {
        let gain = matrix.variables[variable].gain;
        let mut length = self.reach(matrix, variable, gain >= 0).abs();
        if length == 0 || gain == 0 {
            return 0;
        }
        for (row, coefficient) in matrix.column(variable) {
            let slack =
                if (coefficient > 0) == (gain > 0) { self.slacks[row].up } else { self.slacks[row].down };
            if slack < coefficient.abs() {
                return 0;
            }
            if length > 1 {
                length = (slack / coefficient.abs()).min(length.into()) as i64;
            }
        }
        if gain > 0 { length } else { -length }
    }

    /// The step by which a variable does most to repair a broken row.
    #[inline]
    pub(super) fn repair_step(&self, matrix: &Matrix, row: usize, variable: usize, coefficient: i128) -> i64 {
        let slack = self.slacks[row];
        let reach = self.reach(matrix, variable, (slack.down < 0) == (coefficient > 0));
        if reach.abs() <= 1 {
            return reach;
        }
        let needed = (slack.violation() - 1) / coefficient.abs() + 1;
        reach.signum() * needed.min(reach.abs().into()) as i64
    }

    /// Takes each variable's free step, in order of falling `priority`.
    pub(super) fn fill(
        &mut self,
        matrix: &Matrix,
        priority: impl Fn(usize) -> f64,
        meter: &Meter,
    ) -> Result<(), Halt> {
        // Floats that are not negative have the order of their bits. Sorting in buckets lets the meter stop it.
        let key = |variable: usize| !(priority(variable).max(0.0) as f32).abs().to_bits();
        let mut buckets: BTreeMap<u32, Vec<(u32, u32)>> = BTreeMap::new();
        for variable in 0..self.values.len() {
            meter.spend(20)?;
            let key = key(variable);
            push(buckets.entry(key >> 20).or_default(), (key, variable as u32))?;
        }
        for mut bucket in buckets.into_values() {
            bucket.sort_unstable();
            for (_, variable) in bucket {
                meter.spend(20 + matrix.columns[variable as usize].len())?;
                let step = self.free_step(matrix, variable as usize);
                if step != 0 {
                    self.shift(matrix, variable as usize, step);
                }
            }
        }
        Ok(())
    }

    /// Morris' breakout method: repairs a random broken row by the step that least breaks others, and gives more weight
    /// to a row that stays broken. Returns whether all rows hold before the meter reaches `until`.
    pub(super) fn repair(
        &mut self,
        matrix: &Matrix,
        rng: &mut fastrand::Rng,
        until: u64,
        meter: &Meter,
    ) -> Result<bool, Halt> {
        if self.suspects.is_empty() {
            return Ok(true);
        }
        let units = collected((0..matrix.rows.len()).map(|row| 1.0 / matrix.row_scale(row)))?;
        let mut weights = collected(units.iter().copied())?;
        let mut last_moved = usize::MAX;
        while !self.suspects.is_empty() {
            let place = rng.usize(..self.suspects.len());
            let row = self.suspects[place] as usize;
            if !self.slacks[row].is_broken() {
                self.suspects.swap_remove(place);
                continue;
            }
            if meter.spent() >= until {
                return Ok(false);
            }
            meter.spend(20)?;
            let mut best = None;
            let mut tried = 0;
            for (variable, coefficient) in shuffled_row(matrix, row, rng) {
                meter.count(2);
                let step = self.repair_step(matrix, row, variable, coefficient);
                if step == 0 || variable == last_moved {
                    continue;
                }
                meter.spend(6 * matrix.columns[variable].len())?;
                let harm = matrix.column(variable).map(|(row, coefficient)| {
                    let slack = self.slacks[row];
                    weights[row]
                        * float(slack.after(coefficient * i128::from(step)).violation() - slack.violation())
                });
                let score = (harm.sum::<f64>(), -matrix.variables[variable].gain * i128::from(step));
                if best.is_none_or(|(best, _, _)| score < best) {
                    best = Some((score, variable, step));
                }
                tried += 1;
                if tried == 64 {
                    break;
                }
            }
            last_moved = usize::MAX;
            if best.is_none_or(|((harm, _), _, _)| harm >= 0.0) {
                weights[row] += units[row];
            }
            if let Some(((harm, _), variable, step)) = best
                && harm <= 0.0
            {
                self.shift(matrix, variable, step);
                last_moved = variable;
            }
        }
        Ok(true)
    }
}

/// The terms of a row, from a random one round to the one before it.
#[inline]
pub(super) fn shuffled_row<'a>(
    matrix: &'a Matrix,
    row: usize,
    rng: &mut fastrand::Rng,
) -> impl Iterator<Item = (usize, i128)> + use<'a> {
    let terms = &matrix.rows[row];
    let (before, after) = terms.split_at(rng.u32(..=terms.len().saturating_sub(1) as u32) as usize);
    matrix.decoded(after).chain(matrix.decoded(before))
}
