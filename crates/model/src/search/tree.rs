//! Branch and cut. It can be paused, and looks only for values that gain at least a target.
//!
//! It goes depth first while the bound holds up, and then turns to the open node with the best bound. Between nodes it
//! dives for answers.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::branching::{Fractional, Pseudocosts, nearest_to_rising};
use super::cuts;
use super::domain::{Assumption, Domain};
use super::matrix::{Matrix, float};
use super::prices::Prices;
use super::program::Limits;
use super::relaxation::{Relaxation, Solved};
use super::simplex::Status;
use base::memory::{collected, push};
use base::{Halt, Meter};

/// A value this near to a whole number is taken for it.
const WHOLE: f64 = 1e-6;

/// Cutting stops after this many rounds that hardly lowered the bound.
const WEAK_ROUNDS: u32 = 3;

/// How many columns of saved bases the path may hold, and as many the shelf. A full shelf leaves the search depth first.
const MOST_SAVED: usize = 1 << 24;

/// The search leaves a subtree whose bound has lost this share of the gap between the best bound and the target.
const PLUNGE: f64 = 0.25;

/// A dive is given up after so many dead ends.
const DEAD_ENDS: u32 = 6;

pub(super) enum Outcome {
    Found(Vec<i64>),
    /// Nothing more reaches the target.
    Exhausted,
    Paused,
}

/// An exact bound, and the thousandths that were rounded off it, which only order the nodes.
type Bound = (i128, u32);

/// A split on the path to the current node.
struct Branch {
    /// The domain before the split.
    mark: usize,
    /// The side that is being searched, and the one that is still to be.
    taken: Assumption,
    rest: Option<Assumption>,
    /// The bound of the node that was split.
    bound: Bound,
    /// For the pseudocosts: the variable's value there, and the bound's height above the target.
    measured: Option<(Fractional, f64, i128)>,
    /// The basis there, from which the other side starts too.
    basis: Vec<(Status, f32)>,
}

/// An open node off the path: the sides that lead to its parent, and the parent's split.
struct Shelved {
    sides: Vec<Assumption>,
    branch: Branch,
}

/// A greedy descent, under a split whose two sides are both the whole node. So it may be given up at any time.
#[derive(Clone, Copy)]
struct Dive {
    depth: usize,
    dead_ends: u32,
}

pub(super) struct Tree {
    /// The program, and after its own rows the cuts.
    matrix: Matrix,
    own_rows: usize,
    domain: Domain,
    relaxation: Relaxation,
    pseudocosts: Pseudocosts,
    path: Vec<Branch>,
    /// By bound, and then by age.
    shelf: BTreeMap<(Bound, u64), Shelved>,
    shelved_count: u64,
    shelved_size: usize,
    /// The current node's bound, and whether the node is done with.
    bound: Bound,
    is_closed: bool,
    /// Whether the last split has yet to be recorded in the pseudocosts.
    is_fresh: bool,
    dive: Option<Dive>,
    /// The work that dives may still take. Other nodes earn it.
    dive_credit: i64,
    /// Since the last answer.
    dives: u32,
    rng: fastrand::Rng,
    is_relaxed: bool,
    weak_rounds: u32,
    /// The root's bound before all cuts, and how far it had fallen before the last round.
    uncut: Option<(i128, f64)>,
    /// Those after the last round of cuts.
    root_prices: Option<Prices>,
}

impl Tree {
    pub(super) fn new(matrix: Matrix, meter: &Meter) -> Result<Self, Halt> {
        Ok(Tree {
            own_rows: matrix.rows.len(),
            domain: Domain::new(&matrix, meter)?,
            relaxation: Relaxation::new(&matrix, meter)?,
            pseudocosts: Pseudocosts::new(matrix.variables.len())?,
            path: Vec::new(),
            shelf: BTreeMap::new(),
            shelved_count: 0,
            shelved_size: 0,
            bound: (i128::MAX, 0),
            is_closed: false,
            is_fresh: false,
            is_relaxed: false,
            weak_rounds: 0,
            uncut: None,
            root_prices: None,
            dive: None,
            dive_credit: 0,
            dives: 0,
            rng: fastrand::Rng::with_seed(0),
            matrix,
        })
    }

    /// Nothing that is still to be searched gains more.
    pub(super) fn bound(&self) -> i128 {
        self.best_open().unwrap_or(self.bound).max(self.bound).0
    }

    fn best_open(&self) -> Option<Bound> {
        let on_path = self.path.iter().find(|split| split.rest.is_some()).map(|split| split.bound);
        on_path.max(self.shelf.last_key_value().map(|(key, _)| key.0))
    }

    /// The values that the root's prices leave to answers that reach the target.
    pub(super) fn core(&self, target: i128, meter: &Meter) -> Result<Domain, Halt> {
        // Each round of cuts has made the root's domain the matrix's own.
        let mut domain = Domain::new(&self.matrix, meter)?;
        if let Some(prices) = &self.root_prices {
            prices.narrow(&self.matrix, &mut domain, target)?;
        }
        domain.propagate(&self.matrix, meter)?;
        Ok(domain)
    }

    /// The whole numbers next to the variable's value in the last relaxation, which are one if it is whole.
    pub(super) fn around(&self, variable: usize) -> (i64, i64) {
        let (whole, rest) = self.relaxation.value(&self.domain, variable);
        (whole.saturating_sub((rest < -WHOLE).into()), whole.saturating_add((rest > WHOLE).into()))
    }

    /// Whether the root's relaxation has been solved.
    pub(super) fn is_relaxed(&self) -> bool {
        self.is_relaxed
    }

    fn bounds_of(&self, variable: usize) -> (i64, i64) {
        (self.domain.lower[variable], self.domain.upper[variable])
    }

    /// Solves and cuts the root, and goes no further.
    pub(super) fn solve_root(&mut self, target: i128, until: u64, meter: &Meter) -> Result<(), Halt> {
        self.dive_credit = -1;
        while self.path.is_empty()
            && !self.is_closed
            && meter.spent() < until
            && self.advance(target, until, meter)?.is_none()
        {}
        Ok(())
    }

    /// Starts again from the root, and searches only within these ranges. Cuts and pseudocosts are kept.
    pub(super) fn assume(&mut self, assumptions: &[Assumption]) -> Result<(), Halt> {
        self.shelf.clear();
        self.shelved_size = 0;
        self.dive = None;
        self.go_to(assumptions)
    }

    fn go_to(&mut self, sides: &[Assumption]) -> Result<(), Halt> {
        if let Some(first) = self.path.first() {
            self.domain.undo(&self.matrix, first.mark);
            self.bound = first.bound;
            self.path.clear();
        }
        self.is_closed = false;
        for &side in sides {
            let (lower, upper) = self.bounds_of(side.variable);
            if side.lower > upper || side.upper < lower {
                self.is_closed = true;
                break;
            }
            self.split(side, None, None)?;
        }
        Ok(())
    }

    /// Searches until the meter reaches `until`. The target may rise from call to call, but never fall.
    pub(super) fn run(&mut self, target: i128, until: u64, meter: &Meter) -> Result<Outcome, Halt> {
        loop {
            if self.is_closed && !self.backtrack(target, meter)? {
                return Ok(Outcome::Exhausted);
            }
            let before = meter.spent();
            if before >= until {
                return Ok(Outcome::Paused);
            }
            let was_diving = self.dive.is_some();
            let solution = self.advance(target, until, meter)?;
            // Dives take half of the work at first, and less for each that finds nothing.
            let work = (meter.spent() - before) as i64;
            if was_diving {
                self.dive_credit -= 1 + work * i64::from(1 + self.dives.min(40) / 4);
            } else if !self.path.is_empty() {
                self.dive_credit += work;
            }
            if let Some(solution) = solution {
                self.dives = 0;
                return Ok(Outcome::Found(solution));
            }
        }
    }

    /// Moves to the next open node, and returns whether there is one.
    fn backtrack(&mut self, target: i128, meter: &Meter) -> Result<bool, Halt> {
        if let Some(dive) = &mut self.dive {
            dive.dead_ends += 1;
            if dive.dead_ends > DEAD_ENDS {
                self.path.truncate(dive.depth + 1);
            }
        }
        let is_open = |split: &Branch| split.rest.is_some() && split.bound.0 >= target;
        let deepest = self.path.iter().rposition(is_open);
        let is_in_dive = self.dive.is_some_and(|dive| deepest >= Some(dive.depth));
        self.dive = self.dive.filter(|dive| deepest > Some(dive.depth));
        let Some(best) = self.best_open().filter(|best| best.0 >= target) else { return Ok(false) };
        let height = |bound: Bound| float(bound.0.saturating_sub(target)) + f64::from(bound.1) / 1000.0;
        let stays = |&depth: &usize| {
            is_in_dive
                || self.shelved_size > MOST_SAVED
                || height(self.path[depth].bound) >= (1.0 - PLUNGE) * height(best)
        };
        if let Some(depth) = deepest.filter(stays) {
            self.path.truncate(depth + 1);
        } else {
            self.shelve(target, meter)?;
            let Some((_, Shelved { sides, branch })) = self.shelf.pop_last() else { return Ok(false) };
            self.shelved_size -= 3 * sides.len() + branch.basis.len();
            self.go_to(&sides)?;
            push(&mut self.path, Branch { mark: self.domain.mark(), ..branch })?;
        }
        let depth = self.path.len() - 1;
        let split = &mut self.path[depth];
        self.domain.undo(&self.matrix, split.mark);
        split.taken = split.rest.take().unwrap_or(split.taken);
        self.domain.narrow(&self.matrix, split.taken.variable, split.taken.lower, split.taken.upper)?;
        if !split.basis.is_empty() {
            self.relaxation.simplex.restore(std::mem::take(&mut split.basis));
        }
        self.bound = split.bound;
        self.is_closed = false;
        self.is_fresh = !is_in_dive;
        if is_in_dive && self.dive.is_none() {
            self.path.pop();
        }
        Ok(true)
    }

    /// Moves the path's open sides to the shelf. Once that is half full, they go without their bases.
    fn shelve(&mut self, target: i128, meter: &Meter) -> Result<(), Halt> {
        for depth in 0..self.path.len() {
            let split = &mut self.path[depth];
            let (rest, mut basis) = (split.rest.take(), std::mem::take(&mut split.basis));
            if rest.is_some() && split.bound.0 >= target {
                if 2 * self.shelved_size > MOST_SAVED {
                    basis = Vec::new();
                }
                let branch = Branch { rest, basis, ..*split };
                let sides = collected(self.path[..depth].iter().map(|split| split.taken))?;
                meter.count(100 + 20 * depth);
                self.shelved_size += 3 * depth + branch.basis.len();
                self.shelved_count += 1;
                self.shelf.insert((branch.bound, self.shelved_count), Shelved { sides, branch });
            }
        }
        while let Some(worst) = self.shelf.first_entry().filter(|worst| worst.key().0.0 < target) {
            let Shelved { sides, branch } = worst.remove();
            self.shelved_size -= 3 * sides.len() + branch.basis.len();
        }
        Ok(())
    }

    fn split(
        &mut self,
        taken: Assumption,
        rest: Option<Assumption>,
        measured: Option<(Fractional, f64, i128)>,
    ) -> Result<(), Halt> {
        let has_room = self.path.len() * self.relaxation.simplex.columns.len() < MOST_SAVED;
        let is_saved = rest.is_some() && has_room && self.dive.is_none();
        let basis = if is_saved { self.relaxation.simplex.snapshot()? } else { Vec::new() };
        push(
            &mut self.path,
            Branch { mark: self.domain.mark(), taken, rest, bound: self.bound, measured, basis },
        )?;
        self.is_fresh = true;
        self.domain.narrow(&self.matrix, taken.variable, taken.lower, taken.upper)
    }

    /// The variable's values up to `floor` and those above, with the upper ones first if `upward`.
    fn sides(&self, variable: usize, floor: i64, upward: bool) -> [Assumption; 2] {
        let (lower, upper) = self.bounds_of(variable);
        let below = Assumption { variable, lower, upper: floor };
        let above = Assumption { variable, lower: floor + 1, upper };
        if upward { [above, below] } else { [below, above] }
    }

    /// Works on the current node: closes it, narrows it, cuts it or splits it.
    fn advance(&mut self, target: i128, until: u64, meter: &Meter) -> Result<Option<Vec<i64>>, Halt> {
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
        self.bound = self.bound.min((self.relaxation.bound, (1000.0 * self.relaxation.fraction) as u32));
        match solved {
            Solved::Paused => return Ok(None),
            Solved::Pruned => {
                self.close(target);
                return Ok(None);
            }
            Solved::Open => self.record_fall(target, self.relaxation.gap),
        }

        self.is_relaxed = true;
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
        let starts_dive = self.dive.is_none() && self.dive_credit >= 0;
        if self.path.is_empty() && !starts_dive {
            if self.add_cuts(meter)? {
                return Ok(None);
            }
            self.root_prices = Some(self.relaxation.prices.clone());
        }
        if starts_dive {
            let (lower, upper) = self.bounds_of(0);
            let whole = Assumption { variable: 0, lower, upper };
            self.split(whole, Some(whole), None)?;
            self.dive = Some(Dive { depth: self.path.len() - 1, dead_ends: 0 });
            self.dives += 1;
            self.dive_credit = -1;
        }
        let (chosen, upward) = match self.dive {
            Some(_) => (nearest_to_rising(&candidates, &self.matrix, &mut self.rng), true),
            None => self.pseudocosts.choose(&candidates, &mut self.relaxation, meter)?,
        };
        let [first, rest] = self.sides(chosen.variable, chosen.floor, upward);
        self.split(
            first,
            Some(rest),
            Some((chosen, self.relaxation.gap, target)).filter(|_| self.dive.is_none()),
        )?;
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
            let [first, rest] = self.sides(variable, middle, values[variable] > middle);
            self.split(first, Some(rest), None)?;
        }
        Ok(None)
    }

    /// A round of cutting at the root, which also drops idle cuts. Returns whether anything changed.
    fn add_cuts(&mut self, meter: &Meter) -> Result<bool, Halt> {
        if self.weak_rounds >= WEAK_ROUNDS {
            return Ok(false);
        }
        let (uncut, before) = self.uncut.unwrap_or((self.relaxation.bound.saturating_add(1), 0.0));
        let fall = float(uncut.saturating_sub(self.relaxation.bound)) - self.relaxation.fraction;
        self.weak_rounds += u32::from(fall - before < 0.03 * fall.min(self.relaxation.gap) + 1e-3);
        self.uncut = Some((uncut, fall));
        let mut cuts = Vec::new();
        if self.weak_rounds < WEAK_ROUNDS {
            cuts = cuts::separate(&self.matrix, self.own_rows, &self.domain, &mut self.relaxation, meter)?;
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
        for cut in cuts {
            program.push_row(cut.terms, Limits { min: i128::MIN, max: cut.max })?;
        }
        self.matrix = Matrix::new(program, meter)?;
        self.domain = Domain::new(&self.matrix, meter)?;
        self.relaxation = self.relaxation.carried_over(&self.matrix, &kept, meter)?;
        Ok(true)
    }
}
