//! Reliability branching: split on the variable whose two sides lower the bound most. That is measured by a few
//! pivots at first, and estimated from earlier splits once there are enough.

use super::matrix::Matrix;
use super::relaxation::Relaxation;
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// After this many measurements of each side, a variable's average is trusted.
const RELIABLE: f64 = 2.0;
/// Measuring stops after this many candidates in a row that are no better.
const PATIENCE: usize = 4;
const PROBE_PIVOTS: usize = 12;

/// A variable that the relaxation puts at `floor + fraction`.
#[derive(Clone, Copy)]
pub(super) struct Fractional {
    pub(super) variable: usize,
    pub(super) floor: i64,
    pub(super) fraction: f64,
}

impl Fractional {
    /// How far the value must move to reach the side.
    pub(super) fn distance(&self, upward: bool) -> f64 {
        if upward { 1.0 - self.fraction } else { self.fraction }
    }
}

#[derive(Clone, Copy, Default)]
struct Average {
    sum: f64,
    count: f64,
}

/// Pseudocosts: the fall of the bound for each unit that a variable was moved, downward and upward.
pub(super) struct Pseudocosts {
    of_variables: Vec<[Average; 2]>,
    overall: [Average; 2],
}

impl Pseudocosts {
    pub(super) fn new(variables: usize) -> Result<Self, Halt> {
        let overall = [Average { sum: 1e-6, count: 1.0 }; 2];
        Ok(Pseudocosts { of_variables: filled(variables, Default::default())?, overall })
    }

    pub(super) fn record(&mut self, split: Fractional, upward: bool, fall: f64) {
        let side = usize::from(upward);
        for average in [&mut self.of_variables[split.variable][side], &mut self.overall[side]] {
            average.sum += fall.max(0.0) / split.distance(upward).max(0.01);
            average.count += 1.0;
        }
    }

    fn estimate(&self, split: Fractional) -> [f64; 2] {
        [false, true].map(|upward| {
            let own = self.of_variables[split.variable][usize::from(upward)];
            let average = if own.count > 0.0 { own } else { self.overall[usize::from(upward)] };
            average.sum / average.count * split.distance(upward)
        })
    }

    /// Returns one of the `candidates`, and whether to try its upper side first.
    pub(super) fn choose(
        &mut self,
        candidates: &[Fractional],
        relaxation: &mut Relaxation,
        meter: &Meter,
    ) -> Result<(Fractional, bool), Halt> {
        meter.spend(30 * candidates.len())?;
        let score = |falls: [f64; 2]| falls[0].max(1e-7) * falls[1].max(1e-7);
        let mut ranked = collected(candidates.iter().map(|&split| (score(self.estimate(split)), split)))?;
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let gap = relaxation.gap + 0.005;
        let mut best = (-1.0, candidates[0]);
        let mut failures = 0;
        for (mut value, split) in ranked {
            if self.of_variables[split.variable].iter().any(|average| average.count < RELIABLE) {
                let column = relaxation.simplex.columns[split.variable];
                let floor = column.value - split.fraction;
                let mut falls = [0.0; 2];
                for (upward, bounds) in [(true, (floor + 1.0, column.upper)), (false, (column.lower, floor))]
                {
                    let fall = relaxation.simplex.probe(split.variable, bounds, PROBE_PIVOTS, gap, meter)?;
                    self.record(split, upward, fall.min(gap));
                    // This side will be pruned at once, so the split costs nothing.
                    if fall > gap {
                        return Ok((split, upward));
                    }
                    falls[usize::from(upward)] = fall;
                }
                value = score(falls);
            }
            if value > best.0 {
                best = (value, split);
                failures = 0;
            } else {
                failures += 1;
                if failures == PATIENCE {
                    break;
                }
            }
        }
        Ok((best.1, true))
    }
}

/// For a dive: one of the variables that are nearest to rising. There is some chance in it, so that dives differ.
pub(super) fn nearest_to_rising(
    candidates: &[Fractional],
    matrix: &Matrix,
    rng: &mut fastrand::Rng,
) -> Fractional {
    let scored = candidates.iter().map(|&split| {
        // Wide variables and those in one row tend to be sums and penalties, which follow from the others.
        let own = &matrix.variables[split.variable];
        let is_choice = own.upper - own.lower == 1 && matrix.columns[split.variable].len() > 1;
        (f64::from(u8::from(is_choice)) + split.fraction + 0.1 * rng.f64(), split)
    });
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(candidates[0], |best| best.1)
}
