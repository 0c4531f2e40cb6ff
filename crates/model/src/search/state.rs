//! What is known of a program so far.

use super::matrix::{Matrix, float};
use super::point::Point;
use super::program::Program;
use super::tree::Outcome;
use base::memory::collected;
use base::{Halt, Meter};

/// The work that repairing a first guess may take, for each entry of the matrix.
const REPAIR_EFFORT: u64 = 60;

/// The incumbent and the bound.
#[derive(Clone)]
pub(super) struct State {
    /// The best legal values, with their gain.
    pub(super) incumbent: Option<(i128, Vec<i64>)>,
    /// No legal values gain more.
    pub(super) bound: i128,
    /// No legal values of interest gain less, so a lower bound shows that there are none.
    floor: i128,
}

impl State {
    pub(super) fn new(program: &Program) -> Self {
        let range = program.range_of(program.gains());
        State { incumbent: None, bound: range.max, floor: range.min }
    }

    /// For finding values that gain `optimum`, which none can exceed.
    pub(super) fn seeking(optimum: i128) -> Self {
        State { incumbent: None, bound: optimum, floor: optimum }
    }

    pub(super) fn value(&self) -> Option<i128> {
        self.incumbent.as_ref().map(|best| best.0)
    }

    /// The least gain that would be news.
    pub(super) fn target(&self) -> i128 {
        self.value().map_or(self.floor, |value| self.floor.max(value + 1))
    }

    pub(super) fn is_proved(&self) -> bool {
        self.bound < self.target()
    }

    /// False once it is proved that nothing is legal.
    pub(super) fn is_feasible(&self) -> bool {
        self.bound >= self.floor
    }

    /// Takes legal values if they are better, and returns whether they were.
    pub(super) fn offer(&mut self, gain: i128, values: &[i64]) -> Result<bool, Halt> {
        let is_better = Some(gain) > self.value();
        if is_better {
            self.incumbent = Some((gain, collected(values.iter().copied())?));
        }
        Ok(is_better)
    }

    /// Values that gain less are of no more interest.
    pub(super) fn require(&mut self, gain: i128) {
        self.floor = self.floor.max(gain);
    }

    /// Takes a bound on the values that would be news.
    pub(super) fn limit(&mut self, bound: i128) {
        self.bound = self.bound.min(bound.max(self.target() - 1));
    }

    /// Takes what a complete search finds, until it pauses. `run` is given the target.
    pub(super) fn follow(
        &mut self,
        program: &Program,
        mut run: impl FnMut(i128) -> Result<Outcome, Halt>,
    ) -> Result<(), Halt> {
        while !self.is_proved() {
            match run(self.target())? {
                Outcome::Found(values) => _ = self.offer(program.gain_of(&values), &values)?,
                Outcome::Exhausted => self.limit(i128::MIN),
                Outcome::Paused => break,
            }
        }
        Ok(())
    }

    /// Offers the greedy answer by gain, or by gain for each row used.
    pub(super) fn guess(&mut self, matrix: &Matrix, by_row: bool, meter: &Meter) -> Result<(), Halt> {
        let mut point = Point::cautious(matrix, meter)?;
        let until = meter.spent() + REPAIR_EFFORT * matrix.size() as u64;
        if !point.repair(matrix, &mut fastrand::Rng::with_seed(by_row.into()), until, meter)? {
            return Ok(());
        }
        let priority = |variable: usize| {
            let rows = if by_row { matrix.columns[variable].len() } else { 0 };
            float(matrix.variables[variable].gain.abs()) / (rows + 1) as f64
        };
        let result = point.fill(matrix, priority, meter);
        self.offer(point.gain, &point.values)?;
        result
    }
}
