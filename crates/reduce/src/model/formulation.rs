//! A model as an integer program: for the exact search, and for export.

use grid_model::Numbers;

use super::aim::{Aim, add_product};
use super::column::{Column, UNLIMITED};
use super::listing::{Agreement, Optima, Visit};
use super::narrowing::{Banned, Narrowing};
use super::outcome::{Outcome, Plan, Proof};
use super::run::Run;
use crate::Error;
use ::model::search::{self, Program};
use base::memory::{collected, push};

/// The upper bound of a variable that has none. Only an exported program has such variables.
pub(super) const NO_BOUND: i64 = 1 << 62;

const ENGINE: &str = "branch-and-bound";

/// What one unit of a variable adds to each total.
#[derive(Clone, Copy, Default)]
pub(super) struct Term {
    pub(super) count: i128,
    pub(super) weight: i128,
    /// Lost under any linear aim.
    pub(super) penalty: i128,
    /// To the sum of squared loads.
    pub(super) square: i128,
}

#[derive(Default)]
pub(super) struct Formulation {
    pub(super) program: Program,
    /// The variables of the model come first. The rest follow from them in any optimum.
    pub(super) observed: usize,
    /// For export, where a plan is not those variables: each variable's number in the plan, if it has one.
    pub(super) numbers: Option<Vec<Option<usize>>>,
    /// The observed variables of each group whose load is to be even.
    pub(super) even_groups: Vec<Vec<u32>>,
    /// Added to the value.
    pub(super) offset: i128,
    counts: Column,
    pub(super) weights: Column,
    penalties: Column,
    squares: Column,
    /// The latest optimum, and what it gains in the latest aim.
    best: Option<(Vec<i64>, i128)>,
}

impl Formulation {
    pub(super) fn add_variable(&mut self, lower: i128, upper: i128, term: Term) -> Result<usize, Error> {
        let fitted =
            |bound: i128| i64::try_from(bound).ok().filter(|&bound| bound < NO_BOUND).ok_or(Error::Overflow);
        let upper = if upper == UNLIMITED { NO_BOUND } else { fitted(upper)? };
        self.counts.push(term.count)?;
        self.weights.push(term.weight)?;
        self.penalties.push(term.penalty)?;
        self.squares.push(term.square)?;
        Ok(self.program.add_variable(fitted(lower)?, upper, 0)?)
    }

    /// The variables that gain or lose anything, with how much.
    pub(super) fn gains(&self, aim: Aim) -> Result<Vec<(usize, i128)>, Error> {
        let gain = |variable: usize| match aim {
            Aim::Linear { unit, sign } => {
                unit * self.counts.get(variable) + sign * self.weights.get(variable)
                    - self.penalties.get(variable)
            }
            Aim::Even => -self.squares.get(variable),
            Aim::Bottleneck { .. } => 0,
        };
        let all = (0..self.counts.len()).map(|variable| (variable, gain(variable)));
        Ok(collected(all.filter(|&(_, gain)| gain != 0))?)
    }

    /// Keeps the plans that do as well in an aim as these amounts of the observed variables.
    pub(super) fn require(&mut self, aim: Aim, amounts: &Numbers) -> Result<(), Error> {
        let gains = self.gains(aim)?;
        let mut reached = 0;
        match aim {
            Aim::Linear { .. } => {
                for &(variable, gain) in &gains {
                    add_product(&mut reached, gain, amounts.get(variable))?;
                }
            }
            Aim::Even => {
                for group in &self.even_groups {
                    let load: i128 = group.iter().map(|&item| amounts.get(item as usize)).sum();
                    add_product(&mut reached, load, -load)?;
                }
            }
            Aim::Bottleneck { sign } => {
                let badness = |item: usize| Some(sign * self.weights.get(item));
                let worst = amounts.nonzero().filter_map(|(item, _)| badness(item)).max();
                return Formulation::ban_in(&mut self.program, self.observed, &|item| badness(item) > worst)
                    .map(drop);
            }
        }
        Ok(self.program.add_row(gains, Some(reached), None)?)
    }

    /// Returns false if a banned variable cannot be 0.
    fn ban_in(program: &mut Program, observed: usize, banned: Banned) -> Result<bool, Error> {
        let lowers = collected(program.variables().take(observed).map(|(lower, ..)| lower))?;
        for (variable, lower) in lowers.into_iter().enumerate() {
            if banned(variable) {
                if lower > 0 {
                    return Ok(false);
                }
                program.set_bounds(variable, 0, 0);
            }
        }
        Ok(true)
    }

    fn plan(&self, values: &[i64]) -> Result<Plan, Error> {
        Ok(Plan::of(Numbers::try_from_iter(values[..self.observed].iter().map(|&value| value.into()))?))
    }

    /// The last aim stays the objective. It becomes a row only if another follows.
    fn keep_to_best(&mut self) -> Result<Option<Vec<i64>>, Error> {
        let Some((values, reached)) = &mut self.best else { return Ok(None) };
        let mut terms = Vec::new();
        for (variable, (_, _, gain)) in self.program.variables().enumerate() {
            if gain != 0 {
                push(&mut terms, (variable, gain))?;
            }
        }
        if !terms.is_empty() {
            self.program.add_row(terms.iter().copied(), Some(*reached), Some(*reached))?;
        }
        for (variable, _) in terms {
            self.program.set_gain(variable, 0);
        }
        *reached = 0;
        Ok(Some(values.clone()))
    }

    fn outcome(&self, found: &search::Found, bound: Option<i128>) -> Result<Outcome, Error> {
        Ok(match found.best.as_deref().map(|values| self.plan(values)).transpose()? {
            Some(plan) if found.proved => Outcome::Optimal(plan, Proof::Search),
            None if found.proved => Outcome::Impossible(Proof::Search),
            None => Outcome::Unfinished(self.least_plan()?, bound),
            plan => Outcome::Unfinished(plan, bound),
        })
    }

    /// Every variable at its lower bound, if that is legal. It is better than no answer.
    fn least_plan(&self) -> Result<Option<Plan>, Error> {
        let values = collected(self.program.variables().map(|(lower, ..)| lower))?;
        for (terms, min, max) in self.program.rows() {
            let mut sum = 0;
            for (variable, factor) in terms {
                add_product(&mut sum, factor, values[variable].into())?;
            }
            if min.is_some_and(|min| sum < min) || max.is_some_and(|max| sum > max) {
                return Ok(None);
            }
        }
        self.plan(&values).map(Some)
    }

    fn settled(&self) -> Result<&(Vec<i64>, i128), Error> {
        self.best.as_ref().ok_or_else(|| Error::CheckFailed("the search has no optimum to list".into()))
    }
}

impl Narrowing for Formulation {
    fn optimise(&mut self, aim: Aim, run: &mut Run) -> Result<Outcome, Error> {
        let start = self.keep_to_best()?;
        let gains = self.gains(aim)?;
        for &(variable, gain) in &gains {
            self.program.set_gain(variable, gain);
        }
        let value = |gain: i128| self.offset.saturating_add(gain.saturating_mul(aim.meaning().factor));
        let tell = run.reporter(aim);
        let report = |gain: Option<i128>, bound: i128| tell(gain.map(value), Some(value(bound)));
        let found =
            run.search(ENGINE, |watch| search::maximise(&self.program, start.as_deref(), watch, &report))?;
        let outcome = self.outcome(&found, Some(value(found.bound)));
        if let Some(values) = found.best {
            let mut reached = 0;
            for (variable, gain) in gains {
                add_product(&mut reached, gain, values[variable].into())?;
            }
            self.best = Some((values, reached));
        }
        outcome
    }

    fn any_without(&mut self, banned: Banned, run: &mut Run) -> Result<Outcome, Error> {
        let known = self.keep_to_best()?;
        let avoids =
            |values: &Vec<i64>| (0..self.observed).all(|variable| values[variable] == 0 || !banned(variable));
        if let Some(values) = known.filter(avoids) {
            return Ok(Outcome::Optimal(self.plan(&values)?, Proof::Search));
        }
        let mut program = self.program.clone();
        if !Formulation::ban_in(&mut program, self.observed, banned)? {
            return Ok(Outcome::Impossible(Proof::Search));
        }
        let found = run.search(ENGINE, |watch| search::maximise(&program, None, watch, &|_, _| {}))?;
        let outcome = self.outcome(&found, None);
        if let Some(values) = found.best {
            self.best = Some((values, 0));
        }
        outcome
    }

    fn ban(&mut self, banned: Banned) -> Result<(), Error> {
        Formulation::ban_in(&mut self.program, self.observed, banned).map(drop)
    }
}

impl Optima for Formulation {
    fn agreement(&self, run: &Run) -> Result<Agreement, Error> {
        let (values, _) = self.settled()?;
        let backbone =
            search::backbone(&self.program, values, &run.search_watch())?.ok_or(Error::TimedOut)?;
        let varies = collected(backbone[..self.observed].iter().map(Option::is_none))?;
        Ok(Agreement { best: self.plan(values)?.amounts, varies })
    }

    fn list(&self, run: &Run, visit: Visit) -> Result<bool, Error> {
        let mut goes_on = Ok(true);
        let listed_all =
            search::optima(&self.program, self.settled()?.1, &run.search_watch(), &mut |values| {
                goes_on = self.plan(values).and_then(|plan| visit(&plan.amounts));
                goes_on == Ok(true)
            })?;
        match goes_on? {
            true if !listed_all => Err(Error::TimedOut),
            goes_on => Ok(goes_on),
        }
    }
}
