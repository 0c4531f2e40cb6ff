//! Conflict-driven clause learning over the bounds of integers (lazy clause generation, with no encoding into bits).
//!
//! It solves no relaxation, so it tries thousands of nodes where the tree tries one, and it wins where propagation
//! decides. The objective is one more inequality. Floats only order the decisions.

mod activity;
mod analysis;
mod clauses;
mod inequalities;
mod trail;

use activity::Activity;
use analysis::Mark;
use clauses::Clauses;
use inequalities::{Inequalities, Term};
use trail::{Literal, Reason, Trail};

use super::domain::Assumption;
use super::matrix::Matrix;
use super::tree::Outcome;
use base::memory::{collected, push};
use base::{Halt, Meter};

/// The conflicts between restarts are this many times Luby's sequence.
const RESTART_UNIT: u64 = 100;

/// The conflicts before learnt clauses are first reduced. The gaps then grow with the square root of all conflicts.
const FIRST_REDUCTION: u64 = 2000;

/// Inequalities on wide variables can narrow each other a unit at a time. The learner gives up at so many steps for
/// each variable.
const LONGEST_TRAIL: usize = 1000;

pub(super) struct Learner {
    trail: Trail,
    /// The steps before this one have been propagated.
    head: usize,
    clauses: Clauses,
    /// The last is the objective's.
    inequalities: Inequalities,
    objective: u32,
    target: i128,
    assumptions: Vec<Literal>,
    activity: Activity,
    /// The value that each variable had last, which a decision tries again.
    phases: Vec<i64>,
    is_exhausted: bool,
    has_given_up: bool,
    conflicts: u64,
    /// A moving average of the length of learnt clauses.
    clause_length: f64,
    /// Knuth's reluctant doubling, whose second number runs through Luby's sequence.
    luby: (u64, u64),
    next_restart: u64,
    next_reduction: u64,
    /// Scratch for the analysis.
    marks: Vec<Mark>,
    causes: Vec<Literal>,
}

impl Learner {
    /// `None` if a gain or a coefficient needs more than 64 bits.
    pub(super) fn new(matrix: &Matrix, meter: &Meter) -> Result<Option<Self>, Halt> {
        let mut numbers = matrix.coefficients.iter().copied().chain(matrix.gains().map(|term| term.1));
        if numbers.any(|number| i64::try_from(number.abs()).is_err()) {
            return Ok(None);
        }
        let count = matrix.variables.len();
        let phases = matrix.variables.iter().map(|own| if own.gain > 0 { own.upper } else { own.lower });
        let mut learner = Learner {
            trail: Trail::new(matrix)?,
            head: 0,
            clauses: Clauses::new(2 * count)?,
            inequalities: Inequalities::default(),
            objective: 0,
            target: matrix.range_of(matrix.gains()).min,
            assumptions: Vec::new(),
            activity: Activity::new(count)?,
            phases: collected(phases)?,
            is_exhausted: false,
            has_given_up: false,
            conflicts: 0,
            clause_length: 0.0,
            luby: (1, 1),
            next_restart: RESTART_UNIT,
            next_reduction: FIRST_REDUCTION,
            marks: Vec::new(),
            causes: Vec::new(),
        };
        for (row, limits) in matrix.limits.iter().enumerate() {
            meter.spend(100 + 20 * matrix.rows[row].len())?;
            let range = matrix.range_of(matrix.row(row));
            for (sign, max, most) in [(1, limits.max, range.max), (-1, -limits.min, -range.min)] {
                if most > max {
                    learner.add_row(&terms(matrix.row(row), sign)?, max, most - max)?;
                }
            }
        }
        learner.inequalities.add(&terms(matrix.gains(), -1)?, -learner.target, &learner.trail)?;
        learner.objective = learner.inequalities.index(2 * count)? - 1;
        for own in 0..learner.objective {
            learner.is_exhausted |= learner.inequalities.propagate(own, &mut learner.trail, meter)?.is_some();
        }
        Ok(Some(learner))
    }

    /// The terms' greatest sum is `excess` above `max`. If lowering any one of them cures that, the row is a clause.
    fn add_row(&mut self, terms: &[Term], max: i128, excess: i128) -> Result<(), Halt> {
        let below_upper =
            |&(view, _): &Term| Literal { view: view ^ 1, bound: self.trail.lower[view as usize ^ 1] + 1 };
        let clause = collected(terms.iter().map(below_upper))?;
        if terms.len() > 1
            && terms.iter().all(|term| i128::from(term.1) >= excess)
            && !clause.iter().any(|&literal| self.trail.fails(literal))
        {
            self.clauses.add(&clause, 0).map(drop)
        } else {
            self.inequalities.add(terms, max, &self.trail)
        }
    }

    /// The share of a turn that it deserves. Short clauses cut off much, and so promise a proof.
    pub(super) fn promise(&self) -> f64 {
        if self.conflicts < 10 { 0.3 } else { (30.0 / self.clause_length).powi(2).clamp(0.02, 2.0) }
    }

    /// Starts again from the root, and tries these values first.
    pub(super) fn prefer(&mut self, values: &[i64]) {
        self.backjump(0);
        self.phases.copy_from_slice(values);
    }

    /// Searches only within these ranges from now on. What it learns holds without them.
    pub(super) fn assume(&mut self, assumptions: &[Assumption]) -> Result<(), Halt> {
        self.backjump(0);
        let literals = assumptions.iter().rev().flat_map(|own| {
            [Literal::at_least(own.variable, own.lower), Literal::at_most(own.variable, own.upper)]
        });
        self.assumptions = collected(literals)?;
        Ok(())
    }

    /// Searches until the meter reaches `until`. The target may rise from call to call, but never fall.
    pub(super) fn run(&mut self, target: i128, until: u64, meter: &Meter) -> Result<Outcome, Halt> {
        if target > self.target {
            self.backjump(0);
            self.target = target;
            self.inequalities.lower_maximum(self.objective, -target);
            self.is_exhausted |=
                self.inequalities.propagate(self.objective, &mut self.trail, meter)?.is_some();
        }
        while !self.is_exhausted {
            if self.has_given_up || meter.spent() >= until {
                return Ok(Outcome::Paused);
            }
            meter.spend(20)?;
            if let Some(&step) = self.trail.steps.get(self.head) {
                self.head += 1;
                self.has_given_up = self.head / LONGEST_TRAIL > self.phases.len();
                let mut conflict = self.inequalities.count(step, &mut self.trail, meter)?;
                if conflict.is_none() {
                    conflict = self.clauses.propagate(step.literal.view, &mut self.trail, meter)?;
                }
                if let Some(conflict) = conflict {
                    self.learn(conflict, meter)?;
                }
            } else if self.conflicts >= self.next_restart {
                self.restart(meter)?;
            } else if let Some(literal) = self.next_assumption().or_else(|| self.choose(meter)) {
                if self.trail.fails(literal) {
                    break;
                }
                push(&mut self.trail.decisions, self.trail.steps.len())?;
                if !self.trail.holds(literal) {
                    self.trail.assign(literal, Reason::Decision)?;
                }
            } else {
                return Ok(Outcome::Found(collected(self.trail.lower.iter().step_by(2).copied())?));
            }
        }
        Ok(Outcome::Exhausted)
    }

    /// Each assumption has a level of its own, even if it holds already.
    fn next_assumption(&self) -> Option<Literal> {
        self.assumptions.get(self.trail.decisions.len()).copied()
    }

    /// A step toward the most active variable's phase. `None` if all are fixed.
    fn choose(&mut self, meter: &Meter) -> Option<Literal> {
        loop {
            let variable = self.activity.top()?;
            let (lower, upper) = self.trail.bounds_of(variable);
            let phase = self.phases[variable].clamp(lower, upper);
            if phase > lower {
                return Some(Literal::at_least(variable, phase));
            } else if phase < upper {
                return Some(Literal::at_most(variable, phase));
            }
            meter.count(40);
            self.activity.remove_top();
        }
    }

    fn learn(&mut self, conflict: Reason, meter: &Meter) -> Result<(), Halt> {
        let (clause, glue) = self.analyse(conflict, meter)?;
        self.conflicts += 1;
        self.clause_length += (clause.len() as f64 - self.clause_length) / self.conflicts.min(1000) as f64;
        self.activity.decay();
        let second = clause.get(1).and_then(|second| self.trail.place_of(second.negated()));
        self.backjump(second.map_or(0, |place| self.trail.steps[place].level as usize));
        match clause[..] {
            [] => self.is_exhausted = true,
            [only] => self.trail.assign(only, Reason::Decision)?,
            [first, ..] => self.trail.assign(first, self.clauses.add(&clause, glue)?)?,
        }
        Ok(())
    }

    fn restart(&mut self, meter: &Meter) -> Result<(), Halt> {
        self.backjump(0);
        let (index, term) = self.luby;
        self.luby = if index & index.wrapping_neg() == term { (index + 1, 1) } else { (index, 2 * term) };
        self.next_restart = self.conflicts + RESTART_UNIT * self.luby.1;
        if self.conflicts >= self.next_reduction {
            self.next_reduction = self.conflicts + FIRST_REDUCTION + 10 * self.conflicts.isqrt();
            self.clauses.reduce(&self.trail, meter)?;
        }
        Ok(())
    }

    /// Keeps so many decisions, and what follows from them.
    fn backjump(&mut self, level: usize) {
        let Some(&length) = self.trail.decisions.get(level) else { return };
        for place in (length..self.trail.steps.len()).rev() {
            let step = self.trail.steps[place];
            if place < self.head {
                self.inequalities.uncount(step);
            }
            let variable = step.literal.variable();
            let (lower, upper) = self.trail.bounds_of(variable);
            self.phases[variable] = self.phases[variable].max(lower).min(upper);
            self.activity.insert(variable);
            self.trail.undo_last();
        }
        self.trail.decisions.truncate(level);
        self.head = self.head.min(length);
    }
}

/// The terms of a sum times `sign`, each on the view that makes its coefficient positive.
fn terms(sum: impl Iterator<Item = (usize, i128)>, sign: i128) -> Result<Vec<Term>, Halt> {
    let term = |(variable, coefficient): (usize, i128)| {
        (2 * variable as u32 + u32::from(sign * coefficient < 0), coefficient.abs() as i64)
    };
    Ok(collected(sum.map(term))?)
}
