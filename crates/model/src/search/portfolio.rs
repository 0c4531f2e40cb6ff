//! Solves one part, by giving turns to the methods. The tree and the learner prove, the gradient method bounds where the
//! tree is too slow, and annealing and neighbourhood searches find answers.

use super::anneal::Annealer;
use super::gradient::Gradient;
use super::learning::Learner;
use super::matrix::{Matrix, float};
use super::maximise::Search;
use super::neighbourhood::Neighbourhoods;
use super::point::Point;
use super::program::Program;
use super::state::State;
use super::tree::Tree;
use base::memory::collected;
use base::{Halt, Meter};

/// The work of the first turn, for each entry of the matrix. Turns then grow, up to a fraction of a second.
const FIRST_TURN: u64 = 60;
const LONGEST_TURN: u64 = 100_000_000;

/// Up to this size the simplex method is the quicker way to a bound.
const SMALL: usize = 10_000;

/// Beyond this size the learner looks only for a first answer.
const LARGE: usize = 50_000;

/// In typical gains.
const CLOSABLE_GAP: f64 = 6.0;

/// A method's share of each turn. It shrinks while the method finds nothing.
struct Share {
    now: f64,
    least: f64,
}

impl Share {
    fn until(&self, turn: u64, meter: &Meter) -> u64 {
        meter.spent() + (turn as f64 * self.now) as u64
    }

    fn judge(&mut self, has_helped: bool) {
        self.now = if has_helped { 1.0 } else { (self.now * 0.8).max(self.least) };
    }
}

/// A search of a neighbourhood looks into no neighbourhoods of its own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    Whole,
    Neighbourhood,
}

pub(super) struct Portfolio {
    scope: Scope,
    turn: u64,
    has_guessed: bool,
    tree: Option<Tree>,
    learner: Option<Learner>,
    gradient: Option<Gradient>,
    annealer: Option<Annealer>,
    neighbourhoods: Option<Neighbourhoods>,
    /// The search of what is left, once reduced costs have ruled out most variables. It then has all the turns.
    core: Option<Search>,
    /// How often the gradient method has hardly lowered the bound, and the turns that it sits out for that.
    gradient_failures: u64,
    gradient_rest: u64,
    tree_share: Share,
    annealing_share: Share,
    patch_share: Share,
    agreement_share: Share,
    rng: fastrand::Rng,
}

impl Portfolio {
    pub(super) fn new(matrix: &Matrix, scope: Scope) -> Self {
        Portfolio {
            scope,
            turn: FIRST_TURN * matrix.size() as u64,
            has_guessed: false,
            tree: None,
            learner: None,
            gradient: None,
            annealer: None,
            neighbourhoods: None,
            core: None,
            gradient_failures: 0,
            gradient_rest: 0,
            tree_share: Share { now: 1.0, least: 1.0 },
            annealing_share: Share { now: 1.0, least: 0.7 },
            patch_share: Share { now: 0.3, least: 0.15 },
            agreement_share: Share { now: 0.5, least: 0.15 },
            rng: fastrand::Rng::with_seed(0),
        }
    }

    /// Gives each method a turn, or fewer if the part is then solved.
    pub(super) fn take_turns(
        &mut self,
        matrix: &Matrix,
        state: &mut State,
        meter: &Meter,
    ) -> Result<(), Halt> {
        if let Some(core) = &mut self.core {
            return core.take_turns(state, meter);
        }
        if !std::mem::replace(&mut self.has_guessed, true) {
            state.guess(matrix, true, meter)?;
            let gradient = Gradient::new(matrix, meter)?;
            state.limit(gradient.bound(matrix, meter)?);
            if matrix.size() > SMALL {
                self.gradient = Some(gradient);
                // If the two are this near, the bound may well be the optimum, and annealing goes first.
                self.gradient_rest = u64::from(state.bound - state.target() < state.bound.abs() / 20);
            }
        }
        let methods = [
            Portfolio::descend,
            Portfolio::repair,
            Portfolio::learn,
            Portfolio::anneal,
            Portfolio::branch,
            Portfolio::search_patches,
            Portfolio::search_agreement,
            Portfolio::shrink,
        ];
        for method in methods {
            if !state.is_proved() {
                method(self, matrix, state, meter)?;
            }
        }
        if self.turn < LONGEST_TURN {
            self.turn += self.turn / 2;
        }
        Ok(())
    }

    fn descend(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        if self.tree.as_ref().is_some_and(Tree::is_relaxed) {
            self.gradient = None;
        }
        let Some(gradient) = &mut self.gradient else { return Ok(()) };
        if self.gradient_rest > 0 {
            self.gradient_rest -= 1;
            return Ok(());
        }
        let before = state.bound;
        gradient.run(matrix, meter.spent() + 2 * self.turn, meter)?;
        state.limit(gradient.bound(matrix, meter)?);
        let gap = state.bound.saturating_sub(state.target());
        if before - state.bound <= gap / 30 {
            self.gradient_failures += 1;
            self.gradient_rest = self.gradient_failures.pow(2);
        }

        // Rounds the relaxation's values, and fills up with those that came nearest.
        let rounded = matrix.variables.iter().zip(&gradient.values);
        let rounded = rounded
            .map(|(variable, value)| ((value + 0.45).floor() as i64).clamp(variable.lower, variable.upper));
        let mut point = Point::new(matrix, collected(rounded)?, meter)?;
        if point.repair(matrix, &mut self.rng, meter.spent() + self.turn / 2, meter)? {
            let priority = |variable: usize| {
                let (value, own) = (gradient.values[variable], &matrix.variables[variable]);
                if own.gain > 0 { value - own.lower as f64 } else { own.upper as f64 - value }
            };
            point.fill(matrix, priority, meter)?;
            state.offer(point.gain, &point.values)?;
        }
        Ok(())
    }

    fn repair(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        if state.incumbent.is_none() {
            let mut point = Point::cautious(matrix, meter)?;
            if point.repair(matrix, &mut self.rng, meter.spent() + self.turn, meter)? {
                state.offer(point.gain, &point.values)?;
            }
        }
        Ok(())
    }

    fn learn(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        if state.incumbent.is_some() && matrix.size() > LARGE {
            self.learner = None;
        } else if self.learner.is_none() {
            self.learner = Learner::new(matrix, meter)?;
        }
        let Some(learner) = &mut self.learner else { return Ok(()) };
        let mut share = learner.promise();
        match &state.incumbent {
            Some((_, best)) => learner.prefer(best),
            None => share = 2.0 * share.max(0.25),
        }
        let until = meter.spent() + (share * self.turn as f64) as u64;
        state.follow(matrix, |target| learner.run(target, until, meter))
    }

    fn anneal(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        let Some((_, best)) = &state.incumbent else { return Ok(()) };
        let annealer = match &mut self.annealer {
            Some(annealer) => annealer,
            empty => empty.insert(Annealer::cold(matrix, best, self.turn, meter)?),
        };
        let result =
            annealer.run(matrix, best, state.bound, self.annealing_share.until(self.turn, meter), meter);
        self.annealing_share.judge(state.offer(annealer.record.gain, &annealer.record.values)?);
        result
    }

    fn search_patches(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        let Some((_, best)) =
            state.incumbent.as_ref().filter(|_| self.scope == Scope::Whole && self.turn > 2_000_000)
        else {
            return Ok(());
        };
        let search = match &mut self.neighbourhoods {
            Some(search) => search,
            empty => empty.insert(Neighbourhoods::new(matrix, best, meter)?),
        };
        let result = search.run(matrix, best, state.bound, self.patch_share.until(self.turn, meter), meter);
        self.patch_share.judge(state.offer(search.best_gain, &search.best.values)?);
        result
    }

    /// Relaxation-induced neighbourhood search: each variable keeps between its values in the tree and the incumbent.
    fn search_agreement(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        let Some(tree) = self.tree.as_ref().filter(|tree| self.scope == Scope::Whole && tree.is_relaxed())
        else {
            return Ok(());
        };
        let until = self.agreement_share.until(self.turn, meter);
        let mut own = state.clone();
        let near = narrowed(matrix, state, |variable| tree.around(variable), meter)?;
        let mut search = Search::new(near, &mut own, Scope::Neighbourhood, meter)?;
        let mut result = Ok(());
        while result.is_ok() && !own.is_proved() && meter.spent() < until {
            result = search.take_turns(&mut own, meter);
        }
        if let Some((gain, values)) = own.incumbent {
            self.agreement_share.judge(state.offer(gain, &values)?);
        }
        result
    }

    /// Starts again on what reduced costs leave, if that is much less.
    fn shrink(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        let Some(tree) = self.tree.as_ref().filter(|tree| tree.is_relaxed()) else { return Ok(()) };
        let domain = tree.core(state.target(), meter)?;
        let core =
            narrowed(matrix, state, |variable| (domain.lower[variable], domain.upper[variable]), meter)?;
        if 2 * core.variables.iter().filter(|own| own.lower < own.upper).count() < core.variables.len() {
            let core = Some(Search::new(core, state, self.scope, meter)?);
            *self = Portfolio { core, ..Portfolio::new(matrix, self.scope) };
        }
        Ok(())
    }

    fn branch(&mut self, matrix: &Matrix, state: &mut State, meter: &Meter) -> Result<(), Halt> {
        // The root takes about a pivot for each row or variable, whichever are fewer, and each reads the whole matrix.
        let root_work = matrix.rows.len().min(matrix.variables.len()) as u64 * matrix.size() as u64;
        if root_work > 1000 * LONGEST_TURN {
            return Ok(());
        }
        // A proof is in reach only if the gap is worth a few variables. The gradient method's bound tells that early.
        let scale = if root_work > 20 * LONGEST_TURN { 1 } else { 4 };
        if let Some((value, best)) = state.incumbent.as_ref().filter(|_| matrix.size() > SMALL) {
            let gap = float(state.bound - value) / matrix.typical_gain(best);
            self.tree_share.least = (CLOSABLE_GAP / gap).powi(2).clamp(0.05, 1.0);
        }
        // Where the root is in easy reach, its dives are worth a try whatever the gap.
        if scale == 1 {
            self.tree_share.now = self.tree_share.least;
        }
        let (until, before) = (self.tree_share.until(scale * self.turn, meter), state.value());
        let tree = match &mut self.tree {
            Some(tree) => tree,
            empty => empty.insert(Tree::new(Matrix::copy_of(matrix, meter)?, meter)?),
        };
        state.follow(matrix, |target| tree.run(target, until, meter))?;
        state.limit(tree.bound());
        if tree.is_relaxed() {
            self.tree_share.judge(state.value() > before);
        }
        Ok(())
    }
}

/// The program within the given bounds, which are widened to take in the incumbent.
fn narrowed(
    matrix: &Matrix,
    state: &State,
    bounds: impl Fn(usize) -> (i64, i64),
    meter: &Meter,
) -> Result<Matrix, Halt> {
    let mut program = Program::clone(matrix);
    for (variable, own) in program.variables.iter_mut().enumerate() {
        let (lower, upper) = bounds(variable);
        let best = state.incumbent.as_ref().map_or(lower, |best| best.1[variable]);
        (own.lower, own.upper) = (lower.min(best).max(own.lower), upper.max(best).min(own.upper));
    }
    Matrix::new(program, meter)
}
