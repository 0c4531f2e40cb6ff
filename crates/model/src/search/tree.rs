//! Branch and cut, depth first. It can be paused, and looks only for values that gain at least a target.

use std::cmp::Reverse;

use super::branching::{Fractional, Pseudocosts};
use super::cuts;
use super::domain::Domain;
use super::matrix::Matrix;
use super::program::Limits;
use super::relaxation::{Relaxation, Solved};
use super::simplex::Status;
use base::memory::{collected, push};
use base::{Halt, Meter};

/// A value this near to a whole number is taken for it.
const WHOLE: f64 = 1e-6;

/// Cutting stops after this many rounds that hardly lowered the bound.
const WEAK_ROUNDS: u32 = 3;

/// How many columns of saved bases the path may hold.
const MOST_SAVED: usize = 1 << 24;

pub(super) enum Step {
    Found(Vec<i64>),
    /// Nothing more reaches the target.
    Exhausted,
    Paused,
}

/// A split on the path to the current node.
struct Branch {
    /// The domain before the split.
    mark: usize,
    variable: usize,
    /// The variable's values on the side that is still to be searched.
    rest: Option<(i64, i64)>,
    /// The bound of the node that was split.
    bound: i128,
    /// For the pseudocosts: the variable's value there, and the bound's height above the target.
    measured: Option<(Fractional, f64, i128)>,
    /// The basis there, from which the other side starts too.
    basis: Vec<(Status, f32)>,
}

pub(super) struct Tree {
    /// The program, and after its own rows the cuts.
    matrix: Matrix,
    own_rows: usize,
    domain: Domain,
    relaxation: Relaxation,
    pseudocosts: Pseudocosts,
    path: Vec<Branch>,
    /// The current node's bound, and whether the node is done with.
    bound: i128,
    is_closed: bool,
    /// Whether the last split has yet to be recorded in the pseudocosts.
    is_fresh: bool,
    weak_rounds: u32,
    gap_before_cuts: f64,
}

impl Tree {
    pub(super) fn new(matrix: Matrix, meter: &Meter) -> Result<Self, Halt> {
        Ok(Tree {
            own_rows: matrix.rows.len(),
            domain: Domain::new(&matrix, meter)?,
            relaxation: Relaxation::new(&matrix, meter)?,
            pseudocosts: Pseudocosts::new(matrix.variables.len())?,
            path: Vec::new(),
            bound: i128::MAX,
            is_closed: false,
            is_fresh: false,
            weak_rounds: 0,
            gap_before_cuts: f64::INFINITY,
            matrix,
        })
    }

    /// Nothing that is still to be searched gains more.
    pub(super) fn bound(&self) -> i128 {
        self.path.iter().find(|split| split.rest.is_some()).map_or(self.bound, |split| split.bound)
    }

    pub(super) fn has_branched(&self) -> bool {
        !self.path.is_empty()
    }

    fn bounds_of(&self, variable: usize) -> (i64, i64) {
        (self.domain.lower[variable], self.domain.upper[variable])
    }

    /// Returns to the root. Cuts, pseudocosts and what was deduced at the root are kept.
    pub(super) fn restart(&mut self) {
        if let Some(first) = self.path.first() {
            self.domain.undo(&self.matrix, first.mark);
            self.bound = first.bound;
            self.path.clear();
        }
        self.is_closed = false;
        self.is_fresh = false;
    }

    /// Searches only where the variable is in this range, until the next restart.
    pub(super) fn assume(&mut self, variable: usize, range: (i64, i64)) -> Result<(), Halt> {
        let (lower, upper) = self.bounds_of(variable);
        self.is_closed |= range.0 > upper || range.1 < lower;
        self.split(variable, if self.is_closed { (lower, upper) } else { range }, None, None)
    }

    /// Searches until the meter reaches `until`. The target may rise from call to call, but never fall.
    pub(super) fn run(&mut self, target: i128, until: u64, meter: &Meter) -> Result<Step, Halt> {
        loop {
            if self.is_closed && !self.backtrack(target)? {
                return Ok(Step::Exhausted);
            }
            if meter.spent() >= until {
                return Ok(Step::Paused);
            }
            if let Some(solution) = self.advance(target, until, meter)? {
                return Ok(Step::Found(solution));
            }
        }
    }

    fn backtrack(&mut self, target: i128) -> Result<bool, Halt> {
        let Some(depth) = self.path.iter().rposition(|split| split.rest.is_some() && split.bound >= target)
        else {
            return Ok(false);
        };
        self.path.truncate(depth + 1);
        let split = &mut self.path[depth];
        self.domain.undo(&self.matrix, split.mark);
        if let Some((lower, upper)) = split.rest.take() {
            self.domain.narrow(&self.matrix, split.variable, lower, upper)?;
        }
        if !split.basis.is_empty() {
            self.relaxation.simplex.restore(std::mem::take(&mut split.basis));
        }
        self.bound = split.bound;
        self.is_closed = false;
        self.is_fresh = true;
        Ok(true)
    }

    fn split(
        &mut self,
        variable: usize,
        first: (i64, i64),
        rest: Option<(i64, i64)>,
        measured: Option<(Fractional, f64, i128)>,
    ) -> Result<(), Halt> {
        let has_room = self.path.len() * self.relaxation.simplex.columns.len() < MOST_SAVED;
        let basis =
            if measured.is_some() && has_room { self.relaxation.simplex.snapshot()? } else { Vec::new() };
        push(
            &mut self.path,
            Branch { mark: self.domain.mark(), variable, rest, bound: self.bound, measured, basis },
        )?;
        self.is_fresh = true;
        self.domain.narrow(&self.matrix, variable, first.0, first.1)
    }

    /// Works on the current node: closes it, narrows it, cuts it or splits it.
    pub(super) fn advance(
        &mut self,
        target: i128,
        until: u64,
        meter: &Meter,
    ) -> Result<Option<Vec<i64>>, Halt> {
        meter.spend(8 * self.matrix.variables.len())?;
        if !self.domain.propagate(&self.matrix, meter)? {
            self.close(target);
            return Ok(None);
        }
        if self.domain.lower == self.domain.upper {
            self.is_closed = true;
            let is_wanted = self.matrix.gain_of(&self.domain.lower) >= target;
            return Ok(is_wanted.then(|| self.domain.lower.clone()));
        }
        let solved = self.relaxation.solve(&self.matrix, &self.domain, target, until, meter)?;
        self.bound = self.bound.min(self.relaxation.bound);
        match solved {
            Solved::Paused => return Ok(None),
            Solved::Pruned => {
                self.close(target);
                return Ok(None);
            }
            Solved::Open => self.record_fall(target, self.relaxation.gap),
        }

        let mark = self.domain.mark();
        self.relaxation.prices.narrow(&self.matrix, &mut self.domain, target)?;
        if !self.domain.propagate(&self.matrix, meter)? {
            self.close(target);
            return Ok(None);
        }
        let mut candidates = Vec::new();
        for variable in 0..self.matrix.variables.len() {
            let (whole, rest) = self.relaxation.value(&self.domain, variable);
            if rest.abs() > WHOLE {
                let floor = whole - i64::from(rest < 0.0);
                if (self.domain.lower[variable]..self.domain.upper[variable]).contains(&floor) {
                    push(&mut candidates, Fractional { variable, floor, fraction: rest - rest.floor() })?;
                } else if self.domain.mark() > mark {
                    // Propagation has cut off the relaxation's solution.
                    return Ok(None);
                }
            }
        }
        if candidates.is_empty() {
            return self.advance_from_whole_values(target, meter);
        }
        if self.path.is_empty() && self.add_cuts(meter)? {
            return Ok(None);
        }
        let (chosen, upward) = self.pseudocosts.choose(&candidates, &mut self.relaxation, meter)?;
        let (lower, upper) = self.bounds_of(chosen.variable);
        let (below, above) = ((lower, chosen.floor), (chosen.floor + 1, upper));
        let (first, rest) = if upward { (above, below) } else { (below, above) };
        self.split(chosen.variable, first, Some(rest), Some((chosen, self.relaxation.gap, target)))?;
        Ok(None)
    }

    fn close(&mut self, target: i128) {
        self.is_closed = true;
        self.record_fall(target, 0.0);
    }

    fn record_fall(&mut self, target: i128, gap: f64) {
        if std::mem::take(&mut self.is_fresh)
            && let Some(&Branch { measured: Some((split, gap_before, target_before)), .. }) = self.path.last()
            && target == target_before
        {
            self.pseudocosts.record(split, self.domain.lower[split.variable] > split.floor, gap_before - gap);
        }
    }

    /// The relaxation's values seem whole. They are a solution unless floats have misled.
    fn advance_from_whole_values(&mut self, target: i128, meter: &Meter) -> Result<Option<Vec<i64>>, Halt> {
        meter.spend(2 * self.matrix.size())?;
        let values = self.relaxation.rounded(&self.domain)?;
        let is_solution = self.matrix.gain_of(&values) >= target && self.matrix.is_legal(&values);
        if is_solution {
            return Ok(Some(values));
        } else if let Some(variable) =
            (0..values.len()).filter(|&variable| !self.domain.is_fixed(variable)).min_by_key(|&variable| {
                let width = self.domain.upper[variable] - self.domain.lower[variable];
                Reverse((
                    width,
                    values[variable] > self.domain.lower[variable],
                    self.matrix.variables[variable].gain.abs(),
                ))
            })
        {
            let (lower, upper) = self.bounds_of(variable);
            let middle = lower + (upper - lower) / 2;
            let (below, above) = ((lower, middle), (middle + 1, upper));
            let (first, rest) = if values[variable] > middle { (above, below) } else { (below, above) };
            self.split(variable, first, Some(rest), None)?;
        }
        Ok(None)
    }

    /// A round of cutting at the root, which also drops idle cuts. Returns whether anything changed.
    fn add_cuts(&mut self, meter: &Meter) -> Result<bool, Halt> {
        if self.weak_rounds >= WEAK_ROUNDS {
            return Ok(false);
        }
        if self.relaxation.gap > 0.98 * self.gap_before_cuts {
            self.weak_rounds += 1;
        }
        self.gap_before_cuts = self.relaxation.gap.max(1e-3) * 0.999;
        let mut cuts = Vec::new();
        if self.weak_rounds < WEAK_ROUNDS {
            cuts = cuts::separate(&self.matrix, &self.domain, &mut self.relaxation, meter)?;
        }
        let rows = 0..self.matrix.rows.len();
        let kept = collected(rows.filter(|&row| row < self.own_rows || !self.relaxation.is_idle(row)))?;
        if cuts.is_empty() {
            self.weak_rounds = WEAK_ROUNDS;
            if kept.len() == self.matrix.rows.len() {
                return Ok(false);
            }
        }

        let mut program = self.matrix.without_rows()?;
        for variable in 0..program.variables.len() {
            program.set_bounds(variable, self.domain.lower[variable], self.domain.upper[variable]);
        }
        for &row in &kept {
            program.push_row(self.matrix.row(row), self.matrix.limits[row])?;
        }
        for cut in cuts.into_iter().take(20 + self.own_rows / 4) {
            program.push_row(cut.terms, Limits { min: i128::MIN, max: cut.max })?;
        }
        self.matrix = Matrix::new(program, meter)?;
        self.domain = Domain::new(&self.matrix, meter)?;
        self.relaxation = self.relaxation.carried_over(&self.matrix, &kept, meter)?;
        Ok(true)
    }
}
