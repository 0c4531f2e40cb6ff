//! Annealing moves for any program. A move shifts one variable, repairs the rows that this breaks by an ejection chain,
//! and then takes whatever has become free.

use super::matrix::{Matrix, float};
use super::point::{Point, shuffled_row};
use super::walk::{Record, Walk};
use base::memory::{collected, filled};
use base::{Halt, Meter};

const LONGEST_CHAIN: usize = 16;
/// How many variables of a broken row are compared, and how many of a loosened row are looked at.
const MOST_REPAIRS: usize = 12;
const MOST_FILLERS: usize = 2048;

pub(super) struct Chains {
    point: Point,
    /// The steps of the move in hand. No variable is shifted twice in a move.
    steps: Vec<(usize, i64)>,
    is_shifted: Vec<bool>,
    fillers: Vec<usize>,
    /// Variables start moves in turn, which keeps a large board's memory near at hand.
    next: usize,
    rng: fastrand::Rng,
}

impl Walk for Chains {
    fn temperatures(&self) -> (f64, f64) {
        (0.8, 0.04)
    }

    fn wander(&mut self, matrix: &Matrix, temperature: f64, record: &mut Record, meter: &Meter) {
        self.next = (self.next + self.rng.usize(1..4)) % self.is_shifted.len();
        let upward = self.rng.bool();
        let mut reach = self.point.reach(matrix, self.next, upward);
        if reach == 0 {
            reach = self.point.reach(matrix, self.next, !upward);
        }
        let halvings = self.rng.u32(0..=reach.unsigned_abs().max(1).ilog2());
        let before = self.point.gain;
        self.shift(matrix, self.next, reach / (1 << halvings), meter);

        let is_kept = self.repair(matrix, meter) && {
            self.fill(matrix, meter);
            let loss = before - self.point.gain;
            loss <= 0 || float(loss) < -temperature * (1.0 - self.rng.f64()).ln()
        };
        for (variable, step) in self.steps.drain(..).rev() {
            self.is_shifted[variable] = false;
            if is_kept {
                record.note_change(variable);
            } else {
                self.point.shift(matrix, variable, -step);
            }
        }
        self.point.suspects.clear();
        record.offer(self.point.gain, |variable| self.point.values[variable]);
    }
}

impl Chains {
    pub(super) fn new(matrix: &Matrix, start: &[i64], seed: u64, meter: &Meter) -> Result<Self, Halt> {
        Ok(Chains {
            point: Point::new(matrix, collected(start.iter().copied())?, meter)?,
            steps: Vec::new(),
            is_shifted: filled(start.len(), false)?,
            fillers: Vec::new(),
            next: 0,
            rng: fastrand::Rng::with_seed(seed),
        })
    }

    fn shift(&mut self, matrix: &Matrix, variable: usize, step: i64, meter: &Meter) {
        meter.count(30 + 10 * matrix.columns[variable].len());
        self.point.shift(matrix, variable, step);
        self.steps.push((variable, step));
        self.is_shifted[variable] = true;
    }

    /// Repairs broken rows in the order they broke, each by the step that leaves the fewest broken and then gains most.
    fn repair(&mut self, matrix: &Matrix, meter: &Meter) -> bool {
        let mut place = 0;
        while let Some(&row) = self.point.suspects.get(place) {
            let row = row as usize;
            if !self.point.slacks[row].is_broken() {
                place += 1;
                continue;
            }
            let mut best = None;
            let mut tried = 0;
            for (variable, coefficient) in shuffled_row(matrix, row, &mut self.rng) {
                meter.count(3);
                let step = self.point.repair_step(matrix, row, variable, coefficient);
                if step == 0 || self.is_shifted[variable] {
                    continue;
                }
                meter.count(3 * matrix.columns[variable].len());
                let broken = matrix.column(variable).map(|(row, coefficient)| {
                    let slack = self.point.slacks[row];
                    i32::from(slack.after(coefficient * i128::from(step)).is_broken())
                        - i32::from(slack.is_broken())
                });
                let score = (broken.sum::<i32>(), -matrix.variables[variable].gain * i128::from(step));
                if best.is_none_or(|(best, _, _)| score < best) {
                    best = Some((score, variable, step));
                }
                tried += 1;
                if tried == MOST_REPAIRS {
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
                let slack = if change < 0 { self.point.slacks[row].up } else { self.point.slacks[row].down };
                if slack == 0 || slack > change.abs() {
                    continue;
                }
                meter.count(8 * matrix.rows[row].len().min(MOST_FILLERS));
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
