//! Models in whole numbers, for callers that check the answer and its prices on their own.
//!
//! No row tightens a bound here, so a dual is just a price for each row as it was stated.

use base::memory::{MAX_ITEMS, collected, filled, push};
use base::{Column, Numbers};

use crate::interval::{Interval, fitting, plus, times};
use crate::intervals::Intervals;
use crate::model::{Goal, NO_GOAL, Ranges, Square};
pub use crate::network::Optimum;
use crate::optima::Face;
pub use crate::optima::Visit;
pub use crate::run::Run;
use crate::solve::Reading;
pub use crate::solve::Start;
use crate::step::{Outcome, Solver, Stop};
use crate::{Domain, Dual, Error, Model, Proof, Sense, Status};

/// What came of a model.
pub struct Solved {
    /// How it ended.
    pub status: Status,
    /// The best values.
    pub values: Option<Numbers>,
    /// One for each goal that was reached. The rows of the squares follow the model's own.
    pub proofs: Vec<Proof>,
    /// A bound on the last goal's gain, if the time ran out there.
    pub bound: Option<i128>,
}

impl Dual {
    /// Prices that need no tightenings.
    #[doc(hidden)]
    pub fn of(prices: Numbers) -> Dual {
        Dual { tightenings: Vec::new(), prices }
    }
}

/// The optima of a model.
pub struct Optima<'a, 'm> {
    face: Face<'a, 'm>,
    run: &'a Run<'a>,
}

impl Optima<'_, '_> {
    /// One of them. More numbers may follow those of the model's variables.
    pub fn best(&self) -> Result<&Numbers, Error> {
        self.face.best()
    }

    /// For each shown variable, whether two of them differ in it.
    pub fn varies(&self) -> Result<Vec<bool>, Error> {
        self.face.varies(self.run)
    }

    /// Visits the others, of which no more than `most` are wanted. Returns whether those were all.
    pub fn list(&self, most: usize, visit: Visit) -> Result<bool, Error> {
        self.face.list(most, self.run, visit)
    }
}

#[doc(hidden)]
impl Model {
    #[inline]
    pub fn add_whole(&mut self, lower: i128, upper: Option<i128>) -> Result<usize, Error> {
        if self.domains.len() == MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        let upper = upper.map(|upper| fitting(Some(upper))).transpose()?;
        self.bounds.push((Interval { lower: Some(fitting(Some(lower))?), upper }, 0))?;
        push(&mut self.domains, Domain::Integer)?;
        Ok(self.domains.len() - 1)
    }

    /// A model of so many variables from 0 to `upper`.
    pub fn with_wholes(count: usize, upper: Option<u64>) -> Result<Model, Error> {
        let units = Intervals::Same(count, Interval { lower: Some(0), upper: upper.map(i128::from) });
        let bounds = Ranges { units, decimals: Column::same(count, 0) };
        Ok(Model { domains: filled(count, Domain::Integer)?, bounds, ..Model::default() })
    }

    #[inline]
    pub fn members(&self, row: usize) -> &[u32] {
        &self.matrix.rows[row]
    }

    pub fn has_only_ones(&self) -> bool {
        self.matrix.coefficients.uniform() == Some(1)
    }

    /// The variables whose bounds keep them from 0.
    pub fn required(&self) -> impl Iterator<Item = usize> {
        (0..self.variable_count()).filter(|&variable| !self.bounds.units.get(variable).contains(0))
    }

    /// The variables must differ, and no coefficient may be 0.
    pub fn add_whole_row(
        &mut self,
        terms: impl Iterator<Item = (usize, i128)> + Clone,
        lower: Option<i128>,
        upper: Option<i128>,
    ) -> Result<(), Error> {
        if terms.clone().is_sorted() {
            self.matrix.push_whole(terms, 0)?;
        } else {
            let mut sorted = collected(terms)?;
            sorted.sort_unstable();
            self.matrix.push_whole(sorted.iter().copied(), 0)?;
        }
        self.limits.push((Interval { lower, upper }, 0))
    }

    /// The gains and the constant are turned so that more is better, and count in the last of so many decimal places.
    /// The square of each of these rows' sums is lost.
    pub fn add_whole_goal(
        &mut self,
        sense: Sense,
        (gains, constant): (Column, i128),
        decimals: u32,
        squared_rows: &[usize],
    ) -> Result<(), Error> {
        let mut goal = Goal { sense, decimals, constant, gains, ..NO_GOAL.clone() };
        for &row in squared_rows {
            goal.squared.push_whole(self.matrix.terms(row), 0)?;
            goal.squares.push(Square { weight: 1, shift: 0 });
        }
        self.goals.push(goal);
        Ok(())
    }

    /// Seeks the least that the greatest badness can be, among the variables that are not 0. Its gain is the negative.
    /// Its proof is Farkas', without the variables that are as bad.
    pub fn add_worst_goal(&mut self, badness: Column) {
        self.goals.push(Goal { badness: Some(badness), ..NO_GOAL.clone() });
    }

    /// By flows alone, which may give [`Error::NoNetwork`], or by the search alone.
    pub fn solve_plainly(&self, by_search: bool, start: Start, run: &mut Run) -> Result<Solved, Error> {
        let reading = if by_search { Reading::Search } else { Reading::Plain };
        self.pursue(reading, self.goal_count().max(1), false, start, run, |progress, _| {
            let proofs = std::mem::take(&mut progress.certificate.proofs);
            Ok(Solved {
                status: progress.status,
                values: progress.solver.best.take(),
                proofs,
                bound: progress.bound,
            })
        })
    }

    /// The model must have an optimum.
    pub fn with_optima<T>(&self, run: &mut Run, look: impl FnOnce(&Optima) -> T) -> Result<T, Error> {
        self.pursue(Reading::Flows, self.goal_count().max(1), true, Start::default(), run, |progress, run| {
            match progress.status {
                Status::Optimal => Ok(look(&Optima { face: Face::of(&mut progress.solver, run)?, run })),
                Status::Limit => Err(Error::TimedOut),
                _ => Err(Error::CheckFailed("the optimum has been lost".into())),
            }
        })
    }

    /// The last goal's network, with an offset and a factor: its value is the one, plus the other times the optimum.
    pub fn standard_network(&self, run: &mut Run) -> Result<(Optimum, i128, i128), Error> {
        let model = self.with_one_goal(run)?;
        let goal = model.goals.last().unwrap_or(&NO_GOAL);
        let (solver, parts) = model.one_network(Reading::Plain, run)?;
        let mut offset = goal.constant;
        for (variable, gain) in goal.gains() {
            let bounds = solver.region.variables.get(variable);
            if bounds.fixed().is_some() || parts.loose.binary_search(&variable).is_ok() {
                let unbounded =
                    || Error::Inapplicable("there is no network, because nothing limits the value".into());
                offset = plus(offset, times(gain, bounds.end(gain).ok_or_else(unbounded)?)?)?;
            }
        }
        let (optimum, own, factor) = match parts.flows.first() {
            Some((part, graph)) => graph.standard(
                &graph.bounds(part, &solver.region, None)?.0,
                &part.gather(|v| goal.gain(v))?,
                run,
            )?,
            None => (Optimum::MaxFlow(flow::Network::with_nodes(2)), 0, 1),
        };
        Ok((optimum, goal.sense.sign() * plus(offset, own)?, goal.sense.sign() * factor))
    }
}

impl Solver<'_> {
    /// Bisects the distinct badnesses.
    pub(crate) fn least_worst(&mut self, badness: &Column, run: &mut Run) -> Result<Outcome, Stop> {
        let mut levels = collected(badness.iter())?;
        levels.sort_unstable();
        levels.dedup();
        let ban = |solver: &mut Solver, level: Option<&i128>| {
            let mut banned =
                badness.iter().enumerate().filter(|(_, own)| level.is_some_and(|level| own >= level));
            let variables = &mut solver.region.variables;
            banned.try_for_each(|(variable, _)| {
                variables.set(variable, variables.get(variable).meet(Interval::point(0)))
            })
        };
        let mut proof = Proof::Farkas(Default::default());
        // No values do with fewer than `too_few` levels, and the best so far use `enough`.
        let (mut too_few, mut enough) = (0, None);
        while enough != Some(too_few) {
            let trial = enough.map_or(levels.len(), |enough| (too_few + enough) / 2);
            let mut probe = self.clone();
            ban(&mut probe, levels.get(trial))?;
            match (probe.seek(&NO_GOAL, false, run)?, probe.best) {
                (Outcome::Infeasible(refutation), _) if enough.is_some() => {
                    (too_few, proof) = (trial + 1, refutation)
                }
                (Outcome::Optimal(_), Some(values)) => {
                    let used = values.nonzero().take_while(|&(variable, _)| variable < badness.len());
                    let worst = used.map(|(variable, _)| badness.get(variable)).max();
                    enough = Some(levels.partition_point(|&level| Some(level) <= worst));
                    self.best = Some(values);
                }
                (Outcome::Unfinished(_), _) => {
                    return Ok(Outcome::Unfinished(levels.get(too_few).map(|level| -level)));
                }
                (other, _) => return Ok(other),
            }
        }
        ban(self, levels.get(too_few))?;
        Ok(Outcome::Optimal(proof))
    }
}
