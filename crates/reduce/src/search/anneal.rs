//! Simulated annealing among legal values. A move shifts one variable, mends the rows that this breaks by an
//! ejection chain, and then takes whatever has become free.

use super::matrix::{Matrix, float};
use super::meter::{Meter, Stop};
use super::point::{Point, shuffled_row};
use crate::memory::{collected, filled};

const LONGEST_CHAIN: usize = 16;
/// How many variables of a broken row are compared, and how many of a loosened row are looked at.
const MOST_MENDERS: usize = 12;
const MOST_FILLERS: usize = 2048;
/// The first temperature of each cycle, as a share of the median gain.
const HEAT: f64 = 0.25;

pub(super) struct Annealer {
    point: Point,
    pub(super) best: Vec<i64>,
    pub(super) best_gain: i128,
    /// The variables in which `point` may differ from `best`.
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// The steps of the move in hand. No variable is shifted twice in a move.
    steps: Vec<(usize, i64)>,
    is_shifted: Vec<bool>,
    fillers: Vec<usize>,
    /// Variables start moves in turn, which keeps a large board's memory near at hand.
    next: usize,
    typical_gain: f64,
    /// Each cycle cools to zero, and is twice as long as the last. Both are in units of work.
    cycle_length: u64,
    cycle_left: u64,
    rng: fastrand::Rng,
}

impl Annealer {
    pub(super) fn new(matrix: &Matrix, start: &[i64], meter: &Meter) -> Result<Self, Stop> {
        let sizes = matrix.variables.iter().map(|variable| variable.gain.abs());
        let mut sizes = collected(sizes.filter(|&size| size > 0).step_by(1 + start.len() / 1000))?;
        sizes.sort_unstable();
        let point = Point::new(matrix, collected(start.iter().copied())?, meter)?;
        Ok(Annealer {
            best: collected(start.iter().copied())?,
            best_gain: point.gain,
            point,
            changed: Vec::new(),
            is_changed: filled(start.len(), false)?,
            steps: Vec::new(),
            is_shifted: filled(start.len(), false)?,
            fillers: Vec::new(),
            next: 0,
            typical_gain: float(sizes.get(sizes.len() / 2).copied().unwrap_or(0)),
            cycle_length: 100 * matrix.size() as u64,
            cycle_left: 0,
            rng: fastrand::Rng::with_seed(0),
        })
    }

    /// Stops at `until`, or on gaining `enough`. Each cycle starts from `leader`, the best values known to anyone.
    pub(super) fn run(
        &mut self,
        matrix: &Matrix,
        leader: &[i64],
        enough: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<(), Stop> {
        while meter.spent() < until && self.best_gain < enough {
            if self.cycle_left == 0 {
                self.start_cycle(matrix, leader, meter)?;
            }
            let before = meter.spent();
            let share_left = self.cycle_left as f64 / self.cycle_length as f64;
            self.try_move(matrix, HEAT * self.typical_gain * (1.1 * share_left - 0.1).max(0.0), meter);
            meter.spend(30)?;
            self.cycle_left = self.cycle_left.saturating_sub(meter.spent() - before);
        }
        Ok(())
    }

    fn start_cycle(&mut self, matrix: &Matrix, leader: &[i64], meter: &Meter) -> Result<(), Stop> {
        if matrix.gain_of(leader) > self.best_gain {
            self.point = Point::new(matrix, collected(leader.iter().copied())?, meter)?;
            self.best.copy_from_slice(leader);
            self.best_gain = self.point.gain;
        }
        self.cycle_length = self.cycle_length.saturating_mul(2);
        self.cycle_left = self.cycle_length;
        Ok(())
    }

    fn shift(&mut self, matrix: &Matrix, variable: usize, step: i64, meter: &Meter) {
        meter.count(10 + 6 * matrix.columns[variable].len());
        self.point.shift(matrix, variable, step);
        self.steps.push((variable, step));
        self.is_shifted[variable] = true;
    }

    fn try_move(&mut self, matrix: &Matrix, temperature: f64, meter: &Meter) {
        self.next = (self.next + self.rng.usize(1..4)) % self.best.len();
        let upward = self.rng.bool();
        let mut reach = self.point.reach(matrix, self.next, upward);
        if reach == 0 {
            reach = self.point.reach(matrix, self.next, !upward);
        }
        let halvings = self.rng.u32(0..=reach.unsigned_abs().max(1).ilog2());
        let before = self.point.gain;
        self.shift(matrix, self.next, reach / (1 << halvings), meter);

        let is_kept = self.mend(matrix, meter) && {
            self.fill(matrix, meter);
            let loss = before - self.point.gain;
            loss <= 0 || float(loss) < -temperature * (1.0 - self.rng.f64()).ln()
        };
        for (variable, step) in self.steps.drain(..).rev() {
            self.is_shifted[variable] = false;
            if !is_kept {
                self.point.shift(matrix, variable, -step);
            } else if !std::mem::replace(&mut self.is_changed[variable], true) {
                self.changed.push(variable as u32);
            }
        }
        self.point.suspects.clear();
        if self.point.gain > self.best_gain {
            self.best_gain = self.point.gain;
            for variable in self.changed.drain(..) {
                self.best[variable as usize] = self.point.values[variable as usize];
                self.is_changed[variable as usize] = false;
            }
        }
    }

    /// Mends broken rows in the order they broke, each by the step that leaves the fewest broken and then gains most.
    fn mend(&mut self, matrix: &Matrix, meter: &Meter) -> bool {
        let mut place = 0;
        while let Some(&row) = self.point.suspects.get(place) {
            let row = row as usize;
            if !self.point.rooms[row].is_broken() {
                place += 1;
                continue;
            }
            let mut best = None;
            let mut tried = 0;
            for (variable, coefficient) in shuffled_row(matrix, row, &mut self.rng) {
                meter.count(2);
                let step = self.point.mending_step(matrix, row, variable, coefficient);
                if step == 0 || self.is_shifted[variable] {
                    continue;
                }
                meter.count(3 * matrix.columns[variable].len());
                let broken = matrix.column(variable).map(|(row, coefficient)| {
                    let room = self.point.rooms[row];
                    i32::from(room.after(coefficient * i128::from(step)).is_broken())
                        - i32::from(room.is_broken())
                });
                let score = (broken.sum::<i32>(), -matrix.variables[variable].gain * i128::from(step));
                if best.is_none_or(|(best, _, _)| score < best) {
                    best = Some((score, variable, step));
                }
                tried += 1;
                if tried == MOST_MENDERS {
                    break;
                }
            }
            match best {
                Some((_, variable, step)) if self.steps.len() < LONGEST_CHAIN => {
                    self.shift(matrix, variable, step, meter)
                }
                _ => return false,
            }
        }
        true
    }

    /// Takes the free steps in rows that the move has loosened, those of the largest gain first.
    fn fill(&mut self, matrix: &Matrix, meter: &Meter) {
        let mut fillers = std::mem::take(&mut self.fillers);
        for &(variable, step) in &self.steps {
            for (row, coefficient) in matrix.column(variable) {
                let change = coefficient * i128::from(step);
                let room = if change < 0 { self.point.rooms[row].up } else { self.point.rooms[row].down };
                if room == 0 || room > change.abs() {
                    continue;
                }
                meter.count(4 * matrix.rows[row].len().min(MOST_FILLERS));
                for (other, _) in shuffled_row(matrix, row, &mut self.rng).take(MOST_FILLERS) {
                    if self.point.free_step(matrix, other) != 0 && !self.is_shifted[other] {
                        fillers.push(other);
                    }
                }
            }
        }
        fillers.sort_by_key(|&variable| -matrix.variables[variable].gain.abs());
        for variable in fillers.drain(..) {
            let step = self.point.free_step(matrix, variable);
            if step != 0 && !self.is_shifted[variable] {
                self.shift(matrix, variable, step, meter);
            }
        }
        self.fillers = fillers;
    }
}
