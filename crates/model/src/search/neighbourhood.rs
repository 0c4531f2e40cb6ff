//! Large neighbourhood search: frees a connected patch of the best values, and solves it by branch and cut.

use super::domain::Domain;
use super::matrix::{Background, Matrix};
use super::parts::cut_out;
use super::point::shuffled_row;
use super::program::Program;
use super::tree::{Outcome, Tree};
use base::memory::filled;
use base::{Halt, Meter};

/// The work that one patch may take.
const EFFORT: u64 = 4_000_000;
/// How many variables of one row are looked at.
const MOST_TERMS: usize = 1024;

pub(super) struct Neighbourhoods {
    pub(super) best: Background,
    pub(super) best_gain: i128,
    /// The variables in a patch's core. It grows while patches are solved within their effort.
    size: f64,
    is_free: Vec<bool>,
    rng: fastrand::Rng,
}

impl Neighbourhoods {
    pub(super) fn new(matrix: &Matrix, start: &[i64], meter: &Meter) -> Result<Self, Halt> {
        Ok(Neighbourhoods {
            best: Background::new(matrix, start, meter)?,
            best_gain: matrix.gain_of(start),
            size: 30.0,
            is_free: filled(start.len(), false)?,
            rng: fastrand::Rng::with_seed(0),
        })
    }

    /// Stops at `until`, or on gaining `enough`. Starts from `incumbent` if that is better than its own best.
    pub(super) fn run(
        &mut self,
        matrix: &Matrix,
        incumbent: &[i64],
        enough: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<(), Halt> {
        if matrix.gain_of(incumbent) > self.best_gain {
            self.best = Background::new(matrix, incumbent, meter)?;
            self.best_gain = matrix.gain_of(incumbent);
        }
        while meter.spent() < until && self.best_gain < enough {
            let mut free = self.choose_patch(matrix, meter);
            self.add_slacks(matrix, &mut free, meter);
            free.iter().for_each(|&variable| self.is_free[variable as usize] = false);
            let is_solved = self.improve(matrix, &free, meter)?;
            self.size =
                (self.size * if is_solved { 1.1 } else { 0.8 }).clamp(4.0, incumbent.len().max(4) as f64);
        }
        Ok(())
    }

    /// Grows a core breadth first, taking from each row a few variables that are in use and a few that are not. Then
    /// adds all that could take the place of those in use.
    fn choose_patch(&mut self, matrix: &Matrix, meter: &Meter) -> Vec<u32> {
        let is_used = |variable: usize| self.best.values[variable] > matrix.variables[variable].lower;
        let mut free = vec![self.rng.u32(..self.is_free.len() as u32)];
        self.is_free[free[0] as usize] = true;
        let mut place = 0;
        while let Some(&variable) = free.get(place) {
            place += 1;
            for &(row, _) in &matrix.columns[variable as usize] {
                let mut wanted = [2, 4];
                for (other, _) in shuffled_row(matrix, row as usize, &mut self.rng).take(MOST_TERMS) {
                    meter.count(2);
                    let wanted = &mut wanted[usize::from(is_used(other))];
                    if free.len() >= self.size as usize {
                        break;
                    } else if *wanted > 0 && !std::mem::replace(&mut self.is_free[other], true) {
                        *wanted -= 1;
                        free.push(other as u32);
                    }
                }
            }
        }
        for place in 0..free.len() {
            if is_used(free[place] as usize) {
                for &(row, _) in &matrix.columns[free[place] as usize] {
                    for (other, _) in shuffled_row(matrix, row as usize, &mut self.rng).take(MOST_TERMS) {
                        meter.count(2);
                        if !is_used(other) && !std::mem::replace(&mut self.is_free[other], true) {
                            free.push(other as u32);
                        }
                    }
                }
            }
        }
        free
    }

    /// Frees the variables that are in one or two rows only, such as the penalties of soft rules, in the patch's rows.
    fn add_slacks(&mut self, matrix: &Matrix, free: &mut Vec<u32>, meter: &Meter) {
        let columns = free.iter().flat_map(|&variable| &matrix.columns[variable as usize]);
        let mut rows: Vec<u32> = columns.map(|entry| entry.0).collect();
        rows.sort_unstable();
        rows.dedup();
        for row in rows {
            meter.count(40 + matrix.rows[row as usize].len().min(MOST_TERMS));
            let terms = shuffled_row(matrix, row as usize, &mut self.rng).take(MOST_TERMS);
            let slacks = terms.map(|term| term.0).filter(|&other| matrix.columns[other].len() <= 2).take(4);
            free.extend(
                slacks
                    .filter(|&other| !std::mem::replace(&mut self.is_free[other], true))
                    .map(|other| other as u32),
            );
        }
    }

    /// Returns whether the patch was solved to the end.
    fn improve(&mut self, matrix: &Matrix, free: &[u32], meter: &Meter) -> Result<bool, Halt> {
        let variables = free.iter().map(|&variable| matrix.variables[variable as usize]).collect();
        let patch = self.best.restrict(matrix, free, Program { variables, ..Program::default() }, meter)?;
        // The variables outside rule out many inside, which the relaxation need not carry.
        let mut domain = Domain::new(&patch, meter)?;
        domain.propagate(&patch, meter)?;
        let open: Vec<u32> =
            (0..free.len() as u32).filter(|&place| !domain.is_fixed(place as usize)).collect();
        let mut background = Background::new(&patch, &domain.lower, meter)?;
        let (patch, unit) = cut_out(&patch, &domain, &mut background, &open, meter)?;
        let open: Vec<usize> = open.iter().map(|&place| free[place as usize] as usize).collect();

        let values: Vec<i64> = open.iter().map(|&variable| self.best.values[variable]).collect();
        let mut gain = patch.gain_of(&values);
        let gains: Vec<i128> = patch.variables.iter().map(|variable| variable.gain).collect();
        let mut tree = Tree::new(patch, meter)?;
        let until = meter.spent() + EFFORT;
        // A first solution as good as the old one is taken too, so that the search drifts across plateaus.
        let mut target = gain;
        loop {
            match tree.run(target, until, meter)? {
                Outcome::Found(values) => {
                    let found: i128 =
                        gains.iter().zip(&values).map(|(gain, &value)| gain * i128::from(value)).sum();
                    for (&variable, &value) in open.iter().zip(&values) {
                        self.best.set(matrix, variable, value);
                    }
                    self.best_gain += (found - gain) * unit;
                    gain = found;
                    target = found + 1;
                }
                Outcome::Exhausted => return Ok(true),
                Outcome::Paused => return Ok(false),
            }
        }
    }
}
