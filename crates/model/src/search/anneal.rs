//! Simulated annealing. Spells at zero temperature, which pay at once, alternate with spells of cooling, which pay in
//! the end. Each starts from the best values known, and they grow ever longer.

use super::chains::Chains;
use super::matrix::Matrix;
use super::packing::Packing;
use super::walk::{Record, Walk};
use base::{Halt, Meter};

/// Values are sparse if fewer than one variable in so many is in use.
const SPARSE: usize = 40;

pub(super) struct Annealer {
    walk: Box<dyn Walk>,
    pub(super) record: Record,
    /// The scale of the temperatures, which is zero in a cold spell.
    heat: f64,
    /// In units of work.
    spell_length: u64,
    spell_left: u64,
}

impl Annealer {
    pub(super) fn cold(matrix: &Matrix, start: &[i64], length: u64, meter: &Meter) -> Result<Self, Halt> {
        let walk = Box::new(Chains::new(matrix, start, length, meter)?);
        Ok(Annealer {
            walk,
            record: Record::new(matrix, start)?,
            heat: 0.0,
            spell_length: length,
            spell_left: length,
        })
    }

    fn hot(matrix: &Matrix, start: &[i64], length: u64, meter: &Meter) -> Result<Self, Halt> {
        let mut heat = matrix.typical_gain(start);
        // Where long rows leave few variables in use, single swaps are rare and heat only undoes the work.
        let used = start.iter().zip(&matrix.variables).filter(|&(&value, own)| value > own.lower);
        let is_sparse = used.count() * SPARSE < start.len();
        let packing = if is_sparse { None } else { Packing::new(matrix, start, length, meter)? };
        let walk: Box<dyn Walk> = match packing {
            Some(packing) => Box::new(packing),
            None => Box::new(Chains::new(matrix, start, length, meter)?),
        };
        if is_sparse {
            heat /= 20.0;
        }
        Ok(Annealer {
            walk,
            record: Record::new(matrix, start)?,
            heat,
            spell_length: length,
            spell_left: length,
        })
    }

    /// Stops at `until`, or on gaining `enough`. `incumbent` is the best values known to anyone.
    pub(super) fn run(
        &mut self,
        matrix: &Matrix,
        incumbent: &[i64],
        enough: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<(), Halt> {
        while meter.spent() < until && self.record.gain < enough {
            if self.spell_left == 0 {
                let start = if matrix.gain_of(incumbent) > self.record.gain {
                    incumbent
                } else {
                    &self.record.values
                };
                *self = if self.heat > 0.0 {
                    Annealer::cold(matrix, start, self.spell_length / 2, meter)?
                } else {
                    Annealer::hot(matrix, start, 4 * self.spell_length, meter)?
                };
            }
            let before = meter.spent();
            let (hot, cool) = self.walk.temperatures();
            // The last tenth of a spell goes on from cool to zero.
            let left = self.spell_left as f64 / self.spell_length as f64;
            let share = if left > 0.1 { cool + (hot - cool) * (left - 0.1) / 0.9 } else { cool * left / 0.1 };
            self.walk.wander(matrix, share * self.heat, &mut self.record, meter);
            meter.spend(30)?;
            self.spell_left = self.spell_left.saturating_sub(meter.spent() - before);
        }
        Ok(())
    }
}
