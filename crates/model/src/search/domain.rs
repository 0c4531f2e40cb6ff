//! The values still open to each variable, narrowed by bounds propagation and restored from a trail.

use super::matrix::Matrix;
use base::memory::{collected, push};
use base::{Halt, Meter};

/// A variable keeps to a range within its bounds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Assumption {
    pub(super) variable: usize,
    pub(super) lower: i64,
    pub(super) upper: i64,
}

/// How far a row is from failing, if every variable takes the bound that suits it best.
#[derive(Clone, Copy)]
struct Slack {
    /// The row's maximum, less the least sum.
    up: i128,
    /// The greatest sum, less the row's minimum.
    down: i128,
    /// The most that one variable can change the sum. With this much slack, nothing follows from the row.
    widest: i128,
    queued: bool,
}

pub(super) struct Domain {
    pub(super) lower: Vec<i64>,
    pub(super) upper: Vec<i64>,
    slacks: Vec<Slack>,
    /// How many sides of rows cannot be met.
    failures: usize,
    queue: Vec<u32>,
    /// Variables, with the bounds that they had before each change.
    trail: Vec<(u32, i64, i64)>,
}

impl Domain {
    pub(super) fn new(matrix: &Matrix, meter: &Meter) -> Result<Self, Halt> {
        let mut slacks = Vec::new();
        let mut failures = 0;
        for (row, limits) in matrix.limits.iter().enumerate() {
            meter.spend(4 * matrix.rows[row].len())?;
            let range = matrix.range_of(matrix.row(row));
            let widths = matrix.row(row).map(|(variable, coefficient)| {
                let variable = &matrix.variables[variable];
                coefficient.abs() * i128::from(variable.upper - variable.lower)
            });
            let widest = widths.max().unwrap_or(0);
            let slack =
                Slack { up: limits.max - range.min, down: range.max - limits.min, widest, queued: true };
            failures += usize::from(slack.up < 0) + usize::from(slack.down < 0);
            failures += usize::from(limits.min > limits.max);
            push(&mut slacks, slack)?;
        }
        Ok(Domain {
            lower: collected(matrix.variables.iter().map(|variable| variable.lower))?,
            upper: collected(matrix.variables.iter().map(|variable| variable.upper))?,
            queue: collected(0..slacks.len() as u32)?,
            slacks,
            failures,
            trail: Vec::new(),
        })
    }

    #[inline]
    pub(super) fn is_fixed(&self, variable: usize) -> bool {
        self.lower[variable] == self.upper[variable]
    }

    /// Whether the row's sum could still go over its maximum (if `upward`) or under its minimum.
    pub(super) fn can_break(&self, matrix: &Matrix, row: usize, upward: bool) -> bool {
        let slack = if upward { self.slacks[row].down } else { self.slacks[row].up };
        slack > matrix.limits[row].max - matrix.limits[row].min
    }

    /// A point to which [`Domain::undo`] can return.
    pub(super) fn mark(&self) -> usize {
        self.trail.len()
    }

    /// Keeps only the values in `lower..=upper`, of which there must be one.
    pub(super) fn narrow(
        &mut self,
        matrix: &Matrix,
        variable: usize,
        lower: i64,
        upper: i64,
    ) -> Result<(), Halt> {
        let old = (self.lower[variable], self.upper[variable]);
        let new = (lower.max(old.0), upper.min(old.1));
        debug_assert!(new.0 <= new.1);
        if new != old {
            push(&mut self.trail, (variable as u32, old.0, old.1))?;
            self.set(matrix, variable, new.0, new.1);
        }
        Ok(())
    }

    pub(super) fn undo(&mut self, matrix: &Matrix, mark: usize) {
        while self.trail.len() > mark
            && let Some((variable, lower, upper)) = self.trail.pop()
        {
            self.set(matrix, variable as usize, lower, upper);
        }
    }

    fn set(&mut self, matrix: &Matrix, variable: usize, lower: i64, upper: i64) {
        let raised = i128::from(lower - self.lower[variable]);
        let lowered = i128::from(self.upper[variable] - upper);
        self.lower[variable] = lower;
        self.upper[variable] = upper;
        for (row, coefficient) in matrix.column(variable) {
            let slack = &mut self.slacks[row];
            let (up, down) = if coefficient > 0 { (raised, lowered) } else { (lowered, raised) };
            self.failures -= usize::from(slack.up < 0) + usize::from(slack.down < 0);
            slack.up -= coefficient.abs() * up;
            slack.down -= coefficient.abs() * down;
            self.failures += usize::from(slack.up < 0) + usize::from(slack.down < 0);
            if !slack.queued && (up > 0 && slack.up < slack.widest || down > 0 && slack.down < slack.widest) {
                slack.queued = true;
                self.queue.push(row as u32);
            }
        }
    }

    /// Draws what follows from each row. Returns false if some row cannot be met.
    ///
    /// Rows on large amounts can narrow each other one unit at a time, so the visits are limited. That is safe:
    /// failures are counted whenever a bound changes.
    pub(super) fn propagate(&mut self, matrix: &Matrix, meter: &Meter) -> Result<bool, Halt> {
        let mut visits = 8 * self.slacks.len();
        while let Some(row) = self.queue.pop() {
            let row = row as usize;
            self.slacks[row].queued = false;
            let Slack { up, down, widest, .. } = self.slacks[row];
            if self.failures > 0 || visits == 0 || up.min(down) >= widest {
                continue;
            }
            visits -= 1;
            meter.spend(matrix.rows[row].len())?;
            for (variable, coefficient) in matrix.row(row) {
                let (lower, upper) = (self.lower[variable], self.upper[variable]);
                if lower == upper {
                    continue;
                }
                let steps = |slack: i128| {
                    let steps = if coefficient.abs() == 1 { slack } else { slack / coefficient.abs() };
                    steps.min((upper - lower).into()) as i64
                };
                let (rise, fall) = if coefficient > 0 { (up, down) } else { (down, up) };
                let (least, most) = (upper - steps(fall), lower + steps(rise));
                if (least, most) != (lower, upper) {
                    meter.spend(8 * matrix.columns[variable].len())?;
                    // If no value is left, any one of them makes the row fail.
                    self.narrow(matrix, variable, least.min(most), most)?;
                }
            }
        }
        Ok(self.failures == 0)
    }
}
