//! What annealing asks of a set of moves.

use super::matrix::Matrix;
use base::memory::{collected, filled};
use base::{Halt, Meter};

/// A random walk among legal values.
pub(super) trait Walk {
    /// Where cooling should start and end, as shares of the median gain.
    fn temperatures(&self) -> (f64, f64);

    /// Tries a few moves. One that loses `loss` is made with probability `exp(-loss / temperature)`.
    fn wander(&mut self, matrix: &Matrix, temperature: f64, record: &mut Record, meter: &Meter);
}

/// The best values that a walk has passed. Keeping it up takes time only for the variables that changed.
pub(super) struct Record {
    pub(super) values: Vec<i64>,
    pub(super) gain: i128,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
}

impl Record {
    pub(super) fn new(matrix: &Matrix, start: &[i64]) -> Result<Self, Halt> {
        Ok(Record {
            values: collected(start.iter().copied())?,
            gain: matrix.gain_of(start),
            changed: Vec::new(),
            is_changed: filled(start.len(), false)?,
        })
    }

    #[inline]
    pub(super) fn note_change(&mut self, variable: usize) {
        if !std::mem::replace(&mut self.is_changed[variable], true) {
            self.changed.push(variable as u32);
        }
    }

    #[inline]
    pub(super) fn offer(&mut self, gain: i128, value: impl Fn(usize) -> i64) {
        if gain > self.gain {
            self.gain = gain;
            for variable in self.changed.drain(..) {
                self.values[variable as usize] = value(variable as usize);
                self.is_changed[variable as usize] = false;
            }
        }
    }
}
