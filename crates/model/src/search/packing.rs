//! Annealing moves for packings, where each row has so many seats for its variables. A move seats one variable and
//! unseats those in its way. It is judged from the seats alone, far sooner than an ejection chain.
//!
//! A cover is a packing of the variables that it leaves out.

use super::matrix::{Matrix, float};
use super::program::ONE;
use super::walk::{Record, Walk};
use base::memory::{NONE, collected, filled, push};
use base::{Halt, Meter};

/// The moves that are tried in one call.
const BATCH: usize = 64;

pub(super) struct Packing {
    /// A seated variable's value: 1 in a packing, and 0 in a cover.
    seated_value: i64,
    is_seated: Vec<bool>,
    /// What each variable gains by its seats.
    worths: Vec<f64>,
    /// Where each row's seats start, and who holds them.
    starts: Vec<u32>,
    seats: Vec<u32>,
    /// For each row, the least worth among its holders if it is full, and else zero.
    tolls: Vec<f32>,
    /// Whether no two variables were seen to meet in two rows, so that the tolls of a variable's rows add up.
    tolls_add: bool,
    gain: i128,
    unseated: Vec<u32>,
    /// Samples of the exponential distribution.
    luck: Vec<f64>,
    next: usize,
    rng: fastrand::Rng,
}

impl Packing {
    /// `None` unless the program is a packing or a cover.
    pub(super) fn new(
        matrix: &Matrix,
        start: &[i64],
        seed: u64,
        meter: &Meter,
    ) -> Result<Option<Self>, Halt> {
        meter.spend(4 * matrix.size())?;
        let is_packing = matrix.limits.iter().all(|limits| limits.min == 0);
        let mut starts = vec![0];
        for (row, limits) in matrix.limits.iter().enumerate() {
            let length = matrix.rows[row].len() as i128;
            let seats = if is_packing { limits.max } else { length - limits.min };
            if seats < 1
                || !is_packing && limits.max < length
                || matrix.rows[row].iter().any(|term| term.1 != ONE)
            {
                return Ok(None);
            }
            let end = starts[row] + seats.min(length) as u32;
            push(&mut starts, end)?;
        }
        if matrix.variables.iter().any(|variable| (variable.lower, variable.upper) != (0, 1)) {
            return Ok(None);
        }
        let sign = if is_packing { 1.0 } else { -1.0 };
        let mut packing = Packing {
            seated_value: is_packing.into(),
            is_seated: filled(start.len(), false)?,
            worths: collected(matrix.variables.iter().map(|variable| sign * float(variable.gain)))?,
            seats: filled(starts[matrix.rows.len()] as usize, NONE)?,
            starts,
            tolls: filled(matrix.rows.len(), 0.0)?,
            tolls_add: rows_meet_once(matrix, meter),
            gain: 0,
            unseated: Vec::new(),
            luck: (0..1024).map(|place| -((f64::from(place) + 0.5) / 1024.0).ln()).collect(),
            next: 0,
            rng: fastrand::Rng::with_seed(seed),
        };
        for (variable, &value) in start.iter().enumerate() {
            if value == packing.seated_value {
                packing.flip(matrix, variable, meter);
                meter.spend(1)?;
            }
        }
        packing.gain = matrix.gain_of(start);
        Ok(Some(packing))
    }

    fn value(&self, variable: usize) -> i64 {
        if self.is_seated[variable] { self.seated_value } else { 1 - self.seated_value }
    }

    #[inline]
    fn flip(&mut self, matrix: &Matrix, variable: usize, meter: &Meter) {
        let (old, new) =
            if self.is_seated[variable] { (variable as u32, NONE) } else { (NONE, variable as u32) };
        for &(row, _) in &matrix.columns[variable] {
            let seats =
                &mut self.seats[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize];
            meter.count(5 + seats.len());
            if let Some(seat) = seats.iter_mut().find(|seat| **seat == old) {
                *seat = new;
            }
            let worths = seats
                .iter()
                .map(|&holder| self.worths.get(holder as usize).map_or(0.0, |&worth| worth as f32));
            self.tolls[row as usize] = worths.fold(f32::INFINITY, f32::min);
        }
        self.is_seated[variable] ^= true;
        let gain = matrix.variables[variable].gain;
        self.gain += if self.value(variable) == 1 { gain } else { -gain };
    }

    /// Chooses whom to unseat for a variable. Returns false as soon as they are worth more than `allowed`.
    #[inline]
    fn make_room(&mut self, matrix: &Matrix, variable: usize, mut allowed: f64, work: &mut usize) -> bool {
        self.unseated.clear();
        for &(row, _) in &matrix.columns[variable] {
            let seats =
                &self.seats[self.starts[row as usize] as usize..self.starts[row as usize + 1] as usize];
            *work += 4 + seats.len();
            if seats.iter().all(|holder| *holder != NONE && !self.unseated.contains(holder)) {
                let holder = if seats.len() == 1 { seats[0] } else { seats[self.rng.usize(..seats.len())] };
                allowed -= self.worths[holder as usize];
                if allowed < 0.0 {
                    return false;
                }
                self.unseated.push(holder);
            }
        }
        true
    }
}

impl Walk for Packing {
    fn temperatures(&self) -> (f64, f64) {
        (0.2, 0.11)
    }

    fn wander(&mut self, matrix: &Matrix, temperature: f64, record: &mut Record, meter: &Meter) {
        let mut work = 3 * BATCH;
        for _ in 0..BATCH {
            let random = self.rng.u32(..) as usize;
            self.next += 1 + (random >> 31);
            if self.next >= self.worths.len() {
                self.next %= self.worths.len();
            }
            let variable = self.next;
            let allowed = self.worths[variable] + temperature * self.luck[random % 1024];
            let tolls = matrix.columns[variable].iter().map(|&(row, _)| self.tolls[row as usize]);
            work += tolls.len();
            let toll = if self.tolls_add { tolls.sum() } else { 0.0 };
            if f64::from(toll) * 0.9999 <= allowed
                && !self.is_seated[variable]
                && self.make_room(matrix, variable, allowed, &mut work)
            {
                self.unseated.insert(0, variable as u32);
                while let Some(changed) = self.unseated.pop() {
                    self.flip(matrix, changed as usize, meter);
                    record.note_change(changed as usize);
                }
                record.offer(self.gain, |variable| self.value(variable));
            }
        }
        meter.count(work);
    }
}

/// Judges by a sample of the variables. A wrong yes only makes some moves look worse than they are.
fn rows_meet_once(matrix: &Matrix, meter: &Meter) -> bool {
    let count = matrix.variables.len();
    (0..count).step_by(1 + count / 16).all(|variable| {
        let rows = matrix.column(variable).flat_map(|(row, _)| matrix.row(row));
        let mut others: Vec<usize> =
            rows.map(|term| term.0).filter(|&other| other != variable).take(4096).collect();
        meter.count(10 * others.len());
        others.sort_unstable();
        others.windows(2).all(|pair| pair[0] != pair[1])
    })
}
