//! What one more of each binding limit is worth.
//!
//! A dual price only bounds that: at a degenerate optimum, the unit that one limit lets through is stopped by the
//! next. So each limit is moved and the model solved again. The proof at hand spares most of those solves, for it
//! still holds when a limit that it does not use is moved.

use std::cmp::Reverse;
use std::time::Duration;

use base::Number;
use web_time::Instant;

use crate::run::Run;
use crate::solve::{Reading, Start};
use crate::{Domain, Ends, Error, Model, Options, Part, Proof, Row, Solution, Status, Values, Variable};

/// The limits that are tried: as many as this many terms allow in all, within the range below.
const WORK: usize = 5_000_000;
const TRIALS: (usize, usize) = (8, 2000);

/// The time for all the trials of a search that has no deadline.
const SEARCH_TIME: Duration = Duration::from_secs(60);

/// A limit that is worth moving by one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Worth {
    /// The row or the variable whose limit it is.
    pub part: Part,
    /// The limit as it stands.
    pub limit: Number,
    /// One more than an upper limit, or one less than a lower one.
    pub moved: Number,
    /// What each goal then comes to.
    pub goals: Vec<Number>,
}

/// What [`Model::what_if`] finds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WhatIf {
    /// The best first.
    pub worths: Vec<Worth>,
    /// The number of binding limits that gain nothing if each is moved alone.
    pub worthless: usize,
    /// The number of those for which the time or the effort ran out.
    pub untried: usize,
}

#[derive(Clone, Copy)]
struct Candidate {
    part: Part,
    limit: Number,
    is_upper: bool,
}

impl Model {
    /// Moves each binding limit of an optimum outward by one, alone, and finds the new optimum.
    ///
    /// `counts` chooses the rows and variables. The bounds of a binary or fixed variable and a lower bound of 0 are
    /// no limits, nor is a balance: an equation with terms of both signs. After a search, a row also binds if it has no room for its largest term.
    ///
    /// ```
    /// let mut model = model::Model::new();
    /// let [x, y] = [(); 2].map(|()| model.integer(0..));
    /// let hours = model.constrain(x + y, ..=4)?;
    /// model.constrain(x, ..=3)?;
    /// model.maximize(5 * x + 2 * y)?;
    /// let what_if = model.what_if(&model.solve()?, |_| true, &Default::default())?;
    /// assert_eq!(what_if.worths[1].part, model::Part::Row(hours));
    /// assert_eq!(what_if.worths[1].goals[0].to_string(), "19");
    /// # Ok::<(), model::Error>(())
    /// ```
    pub fn what_if(
        &self,
        best: &Solution,
        counts: impl Fn(Part) -> bool,
        options: &Options,
    ) -> Result<WhatIf, Error> {
        let mut found = WhatIf::default();
        let (Status::Optimal, Some(values), 1..) = (best.status, &best.values, self.goal_count()) else {
            return Ok(found);
        };
        let is_proved = best.certificate.is_proof();
        let mut candidates = self.binding(values, !is_proved, counts)?;
        found.worthless = candidates.len();
        if is_proved {
            self.keep_priced(&mut candidates, best);
        }

        let deadline = options.deadline.or_else(|| (!is_proved).then(|| Instant::now() + SEARCH_TIME));
        let options = Options { deadline, explain: false, optima: 0, ..*options };
        let mut trial = self.clone();
        if !is_proved {
            trial.cut_off(values)?;
        }
        let whole = Some(&values.units).filter(|_| !self.domains.contains(&Domain::Real));
        let start = Start { values: whole.cloned(), proofs: best.certificate.proofs.clone() };
        let trials = (WORK / (1 + self.term_count() + self.variable_count())).clamp(TRIALS.0, TRIALS.1);
        for (position, &Candidate { part, limit, is_upper }) in candidates.iter().enumerate() {
            if position >= trials || options.watch().expired() {
                found.untried += candidates.len() - position;
                break;
            }
            let moved = limit.checked_add(if is_upper { 1 } else { -1 }.into()).ok_or(Error::Overflow)?;
            let (lower, upper) = self.ends(part);
            // A better answer breaks the old limit. Saying so leaves a search much less to look at.
            let other =
                if !is_proved && limit.decimals() == 0 && self.is_whole(part) { Some(moved) } else { None };
            trial.set_ends(
                part,
                if is_upper { (other.or(lower), Some(moved)) } else { (Some(moved), other.or(upper)) },
            )?;
            let is_settled = is_proved && trial.check(Some(values), &best.certificate).is_ok();
            match if is_settled { Ok(None) } else { trial.optimum(start.clone(), &options) } {
                Ok(Some(goals)) if self.turned(&goals) > self.turned(&best.goals) => {
                    found.worths.push(Worth { part, limit, moved, goals });
                }
                Ok(_) => {}
                // Presolve may have dropped a row that now binds, and leaves no flow.
                Err(Error::TimedOut | Error::NoFlow { .. } | Error::Invalid { .. }) => found.untried += 1,
                Err(error) => return Err(error),
            }
            trial.set_ends(part, (lower, upper))?;
        }
        found.worthless -= found.worths.len() + found.untried;
        found.worths.sort_by_cached_key(|worth| Reverse(self.turned(&worth.goals)));
        Ok(found)
    }

    fn ends(&self, part: Part) -> Ends {
        match part {
            Part::Row(row) => self.limits(row),
            Part::Variable(variable) => self.bounds(variable),
        }
    }

    fn set_ends(&mut self, part: Part, (lower, upper): Ends) -> Result<(), Error> {
        match part {
            Part::Row(row) => self.set_limits(row, lower, upper),
            Part::Variable(variable) => self.set_bounds(variable, lower, upper),
        }
    }

    fn is_whole(&self, part: Part) -> bool {
        match part {
            Part::Row(row) => {
                self.terms(row).all(|term| term.1.decimals() == 0 && self.is_whole(Part::Variable(term.0)))
            }
            Part::Variable(variable) => self.domain(variable) == Domain::Integer,
        }
    }

    /// The goals with more being better in each, so that they compare in order.
    fn turned(&self, goals: &[Number]) -> Vec<Number> {
        let turn = |(value, goal): (&Number, &crate::model::Goal)| {
            Number::new(goal.sense.sign() * value.units(), value.decimals())
        };
        goals.iter().zip(&self.goals).map(turn).collect()
    }

    fn binding(
        &self,
        values: &Values,
        is_searched: bool,
        counts: impl Fn(Part) -> bool,
    ) -> Result<Vec<Candidate>, Error> {
        let mut candidates = Vec::new();
        let mut add = |part, total: Number, step: Number, (lower, upper): Ends| {
            for (limit, is_upper) in [(upper, true), (lower, false)] {
                let Some(limit) = limit else { continue };
                let room = if is_upper { limit.checked_sub(total) } else { total.checked_sub(limit) };
                if room.is_some_and(|room| room == Number::ZERO || room < step) && counts(part) {
                    candidates.push(Candidate { part, limit, is_upper });
                }
            }
        };
        let is_balance = |row: Row| {
            let (min, max) = self.limits(row);
            min == max
                && [-1, 1].iter().all(|&sign| self.terms(row).any(|term| term.1.units().signum() == sign))
        };
        for row in (0..self.row_count()).map(Row::from_index).filter(|&row| !is_balance(row)) {
            let plus_term = |total: Number, (variable, factor): (_, Number)| {
                total.checked_add(factor.checked_mul(values.get(variable))?)
            };
            let total = self.terms(row).try_fold(Number::ZERO, plus_term).ok_or(Error::Overflow)?;
            let sizes = self.terms(row).map(|term| Number::new(term.1.units().abs(), term.1.decimals()));
            let step = if is_searched { sizes.max().unwrap_or_default() } else { Number::ZERO };
            add(Part::Row(row), total, step, self.limits(row));
        }
        for variable in (0..self.shown_count()).map(Variable::from_index) {
            let (lower, upper) = self.bounds(variable);
            if lower != upper && (lower, upper) != (Some(Number::ZERO), Some(Number::ONE)) {
                let ends = (lower.filter(|&lower| lower != Number::ZERO), upper);
                add(Part::Variable(variable), values.get(variable), Number::ZERO, ends);
            }
        }
        Ok(candidates)
    }

    /// Drops the rows that the proof does not use, and puts those with the highest prices first.
    fn keep_priced(&self, candidates: &mut Vec<Candidate>, best: &Solution) {
        let mut weights = vec![None; self.row_count()];
        for proof in best.certificate.proofs.iter().rev() {
            let (Proof::Prices(dual) | Proof::Farkas(dual)) = proof else { continue };
            for row in dual.rows().into_iter().map(Row::index).filter(|&row| row < self.row_count()) {
                weights[row] =
                    Some(if row < dual.prices.len() { dual.prices.get(row).unsigned_abs() } else { 0 });
            }
        }
        let weight = |candidate: &Candidate| {
            if let Part::Row(row) = candidate.part { weights[row.index()] } else { Some(0) }
        };
        // A bottleneck's own rows are rewritten for its proof, so there any row may count.
        candidates
            .retain(|candidate| weight(candidate).is_some() || !best.certificate.bottlenecks.is_empty());
        candidates.sort_by_key(|candidate| Reverse(weight(candidate)));
    }

    /// Rules out all that does worse than these values in the first goal, where a row can say so to a search.
    fn cut_off(&mut self, values: &Values) -> Result<(), Error> {
        let goal = &self.goals[0];
        if !goal.squares.is_empty() || self.domains.contains(&Domain::Real) {
            return Ok(());
        }
        let terms: Vec<_> = goal
            .gains()
            .map(|(variable, gain)| (Variable::from_index(variable), Number::from(gain)))
            .collect();
        let least = Number::from(i128::from(self.goal_count() == 1));
        let least = terms
            .iter()
            .try_fold(least, |sum, term| sum.checked_add(term.1.checked_mul(values.get(term.0))?));
        self.add_row(&terms, Some(least.ok_or(Error::Overflow)?), None).map(drop)
    }

    /// The checked goals, or `None` if there is no optimum.
    fn optimum(&self, start: Start, options: &Options) -> Result<Option<Vec<Number>>, Error> {
        if let Some(folded) = crate::absolute::Folded::of(self)? {
            return folded.model.optimum(Start::default(), options);
        }
        self.pursue(Reading::Flows, self.goal_count(), false, start, &mut Run::new(options), |progress, _| {
            let values = match (progress.status, &progress.solver.best) {
                (Status::Limit, _) => return Err(Error::TimedOut),
                (Status::Optimal, Some(best)) => self.values(best, progress.certificate.denominator)?,
                _ => return Ok(None),
            };
            self.check(Some(&values), &progress.certificate)
                .map_err(|refusal| Error::CheckFailed(refusal.to_string()))?;
            self.evaluate(&values).map(Some)
        })
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::Sum;

    /// Rows of consecutive ones make flows, and other coefficients make searches.
    fn random_model(rng: &mut Rng) -> Model {
        let (mut model, most) = (Model::new(), [1, 4][rng.usize(..2)]);
        let variables: Vec<_> = (0..5).map(|_| model.integer(rng.i128(-1..=0)..=rng.i128(1..=3))).collect();
        for _ in 0..4 {
            let start = rng.usize(..4);
            let sum: Sum =
                variables[start..rng.usize(start + 1..=5)].iter().map(|&own| rng.i128(1..=most) * own).sum();
            let lower = rng.i128(-2..=2);
            model.constrain(sum, lower..=lower + rng.i128(0..=3)).unwrap();
        }
        for _ in 0..rng.usize(1..=2) {
            let sense = [crate::Sense::Maximize, crate::Sense::Minimize][rng.usize(..2)];
            model.add_goal(sense, variables.iter().map(|&own| rng.i128(-2..=3) * own).sum::<Sum>()).unwrap();
        }
        model
    }

    #[test]
    fn each_worth_is_what_solving_anew_gives() {
        let (mut rng, mut seen) = (Rng::with_seed(1), [0; 2]);
        for _ in 0..400 {
            let model = random_model(&mut rng);
            let best = model.solve().unwrap();
            let Some(values) = &best.values else { continue };
            let found = model.what_if(&best, |_| true, &Options::default()).unwrap();
            let binding = model.binding(values, !best.certificate.is_proof(), |_| true).unwrap();
            assert_eq!((found.untried, found.worthless + found.worths.len()), (0, binding.len()));
            for Candidate { part, limit, is_upper } in binding {
                let (mut relaxed, (lower, upper)) = (model.clone(), model.ends(part));
                let moved = Some((limit.units() + if is_upper { 1 } else { -1 }).into());
                relaxed.set_ends(part, if is_upper { (lower, moved) } else { (moved, upper) }).unwrap();
                let claimed =
                    found.worths.iter().find(|worth| worth.part == part && Some(worth.moved) == moved);
                assert_eq!(
                    claimed.map_or(&best.goals, |worth| &worth.goals),
                    &relaxed.solve().unwrap().goals,
                    "{model:?}"
                );
            }
            seen[usize::from(best.reduction.is_flow())] += found.worths.len();
        }
        assert!(seen.iter().all(|&count| count > 20), "{seen:?}");
    }

    #[test]
    fn a_price_that_the_next_limit_cancels_is_worth_nothing() {
        let mut model = Model::new();
        let [x, y, z] = [(); 3].map(|()| model.integer(0..));
        model.constrain(x + y, ..=4).unwrap();
        model.constrain(x + z, ..=4).unwrap();
        model.maximize(5 * x - y - z).unwrap();
        let found = model.what_if(&model.solve().unwrap(), |_| true, &Options::default()).unwrap();
        assert_eq!((found.worths.len(), found.worthless), (0, 2));
    }
}
