//! Solving a model: each goal in turn, among the optima of those before it.

use base::{Number, Numbers, Stage};
use web_time::Instant;

use crate::absolute::Folded;
use crate::bottleneck::Bottleneck;
use crate::interval::{Interval, plus, times};
use crate::model::{Goal, NO_GOAL};
use crate::region::Region;
use crate::run::Run;
use crate::squares::Squares;
use crate::step::{Outcome, Solver, Stop};
use crate::{Certificate, Error, Model, Options, Proof, Solution, Status, Values};

/// The ways to read a model. The first three are tried in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reading {
    Flows,
    Bisections,
    Anything,
    /// Flows whose duals need no tightenings, and nothing else.
    Plain,
    /// The search, and nothing else.
    Search,
}

/// What an earlier solve of much the same model came to. The flows go on from it, and it proves nothing.
#[derive(Clone, Default)]
pub struct Start {
    /// For each variable, over the model's least denominator.
    pub values: Option<Numbers>,
    /// For each goal that was reached.
    pub proofs: Vec<Proof>,
}

/// How far the goals got.
pub(crate) struct Progress<'m> {
    pub(crate) solver: Solver<'m>,
    pub(crate) status: Status,
    pub(crate) certificate: Certificate,
    /// On the gain of the last goal, over the denominator, if the time ran out there.
    pub(crate) bound: Option<i128>,
}

impl Model {
    /// Finds the best values, and checks them and their proof.
    pub fn solve(&self) -> Result<Solution, Error> {
        self.solve_with(&Options::default())
    }

    /// As [`solve`](Self::solve), with a deadline, a named engine, or a list of optima.
    pub fn solve_with(&self, options: &Options) -> Result<Solution, Error> {
        let started = Instant::now();
        let mut run = Run::new(options);
        let mut solution = self.solve_unchecked(options, &mut run)?;
        run.enter(Stage::Checking);
        let solved = Instant::now();
        let refused = |refusal| Error::CheckFailed(format!("{refusal}"));
        self.check(solution.values.as_ref(), &solution.certificate).map_err(refused)?;
        for other in &solution.others {
            if !self.breaches(other)?.is_empty() || self.evaluate(other)? != solution.goals {
                return Err(Error::CheckFailed("a listed optimum is none".into()));
            }
        }
        solution.stats.check = solved.elapsed();
        solution.stats.reduce = (solved - started).saturating_sub(solution.stats.solve);
        if solution.status == Status::Infeasible {
            self.explain_conflict(&mut solution, &run)?;
        }
        Ok(solution)
    }

    pub(crate) fn solve_unchecked(&self, options: &Options, run: &mut Run) -> Result<Solution, Error> {
        run.enter(Stage::Reducing);
        if let Some(folded) = Folded::of(self)?
            && let Some(solution) = folded.solve(self, options, run)?
        {
            return Ok(solution);
        }
        let lists = options.explain || options.optima > 0;
        self.pursue(
            Reading::Flows,
            self.goal_count().max(1),
            lists,
            Start::default(),
            run,
            |progress, run| {
                let mut solution = self.solution(progress, run)?;
                if lists && progress.status == Status::Optimal {
                    self.list_optima(&mut progress.solver, options, &mut solution, &run.explaining())?;
                }
                Ok(solution)
            },
        )
    }

    /// Seeks the first so many goals, and hands on what came of it. With `narrows`, the region holds just their optima.
    pub(crate) fn pursue<T>(
        &self,
        mut reading: Reading,
        goal_count: usize,
        narrows: bool,
        mut start: Start,
        run: &mut Run,
        finish: impl FnOnce(&mut Progress, &mut Run) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        run.has_several_goals = self.goal_count() > 1;
        let mut squares = Squares::of(self, reading == Reading::Plain)?;
        if let Some(values) = &start.values {
            squares.refine_around(values, self.least_denominator()?)?;
        }
        let mut factor = 1;
        let mut obstacle = Vec::new();
        // The best values of an earlier round of chords, in case the time runs out in a later one.
        let mut earlier: Option<(Numbers, i128)> = None;
        loop {
            let mut linear = squares.linear(self)?;
            let mut bottlenecks = Bottleneck::all(&linear)?;
            if reading == Reading::Flows && bottlenecks.is_empty() {
                reading = Reading::Anything;
            }
            bottlenecks.retain(|_| reading == Reading::Bisections);
            bottlenecks.iter().try_for_each(|bottleneck| bottleneck.add_loosest_rows(&mut linear))?;
            let denominator = times(linear.least_denominator()?, factor)?;
            let region = Region::new(&linear, denominator, &Default::default())?;
            let mut last_values = start.values.take().filter(|_| factor == 1);
            last_values.iter_mut().try_for_each(|values| squares.extend(values, denominator))?;
            let mut progress = Progress {
                solver: Solver {
                    obstacle: obstacle.clone(),
                    last_values,
                    ..Solver::new(&linear, region, reading)
                },
                status: Status::Limit,
                certificate: Certificate {
                    denominator,
                    chords: squares.chords.clone(),
                    ..Certificate::default()
                },
                bound: None,
            };
            match progress.seek_each(&squares, &bottlenecks, &start.proofs, goal_count, narrows, run) {
                Ok(()) | Err(Stop::Failed(Error::TimedOut)) => {}
                Err(Stop::Failed(error)) => return Err(error),
                Err(Stop::Finer(more)) => {
                    factor = times(factor, more)?;
                    continue;
                }
                Err(Stop::NoFlow(rows)) => {
                    obstacle = rows;
                    reading = if reading == Reading::Flows { Reading::Bisections } else { Reading::Anything };
                    continue;
                }
            }

            let mut is_final = true;
            if progress.status == Status::Limit && progress.solver.best.is_none() {
                progress.solver.best =
                    earlier.take().filter(|earlier| earlier.1 == denominator).map(|earlier| earlier.0);
            } else if let Some(best) =
                progress.solver.best.as_ref().filter(|_| progress.status != Status::Limit)
            {
                let optima = &progress.certificate.proofs[..progress.certificate.optimum_count()];
                is_final = squares.refine(best, denominator, optima, self.row_count())?;
                if let Some(Proof::Ray(ray)) = progress.certificate.proofs.last() {
                    is_final &= squares.steepen(ray, progress.certificate.proofs.len())?;
                } else if narrows && !progress.solver.floors.is_empty() {
                    is_final &= !squares.complete(&progress.solver.region)?;
                }
            }
            if progress.status == Status::Limit {
                progress.add_what_is_plain()?;
            }
            if is_final {
                run.finish()?;
                return finish(&mut progress, run);
            }
            let own = |best: &Numbers| Numbers::try_from_iter(best.iter().take(self.variable_count()));
            start.values = progress.solver.best.as_ref().map(own).transpose()?;
            let reached = start.proofs.len().min(progress.certificate.proofs.len());
            start.proofs.splice(..reached, progress.certificate.proofs);
            earlier = progress.solver.best.map(|best| (best, denominator));
        }
    }

    /// The model's own values, out of those of its linear form.
    pub(crate) fn values(&self, numerators: &Numbers, denominator: i128) -> Result<Values, Error> {
        Values::of_fractions(
            Numbers::try_from_iter(numerators.iter().take(self.variable_count()))?,
            denominator,
        )
    }

    fn solution(&self, progress: &mut Progress, run: &Run) -> Result<Solution, Error> {
        let denominator = progress.certificate.denominator;
        let values = progress.solver.best.as_ref().map(|best| self.values(best, denominator)).transpose()?;
        let goals = values.as_ref().map_or(Ok(Vec::new()), |values| self.evaluate(values))?;
        let bound = match (progress.status, progress.solver.model.goals.last()) {
            (Status::Optimal, _) => goals.last().copied(),
            (_, Some(goal)) => progress.bound.map(|bound| {
                Number::new(
                    goal.sense.sign() * (goal.constant - (-bound).div_euclid(denominator)),
                    goal.decimals,
                )
            }),
            _ => None,
        };
        let is_own = |row: &crate::Row| row.index() < self.row_count();
        let conflict = match (progress.status, progress.certificate.proofs.last()) {
            (Status::Infeasible, Some(Proof::Farkas(dual))) => {
                dual.rows().into_iter().filter(is_own).collect()
            }
            _ => Vec::new(),
        };
        Ok(Solution {
            status: progress.status,
            values,
            goals,
            bound,
            reduction: run.reduction,
            obstacle: progress.solver.obstacle.iter().copied().filter(is_own).collect(),
            conflict,
            is_conflict_minimal: false,
            remedies: Vec::new(),
            certificate: std::mem::take(&mut progress.certificate),
            others: Vec::new(),
            has_more: None,
            fixed: None,
            stats: run.stats.clone(),
        })
    }
}

impl<'m> Progress<'m> {
    /// If the time ran out early: the values nearest to 0 may be legal, and the bounds alone limit a single goal.
    fn add_what_is_plain(&mut self) -> Result<(), Error> {
        let Solver { model, region, best, .. } = &mut self.solver;
        if best.is_none() {
            let least = Numbers::try_from_iter(
                (0..model.variable_count()).map(|v| region.variables.get(v).clamp(0)),
            )?;
            let is_legal = Values::of_fractions(least.clone(), region.denominator)
                .and_then(|values| model.breaches(&values));
            *best = is_legal.is_ok_and(|breaches| breaches.is_empty()).then_some(least);
        }
        if let ([goal @ Goal { badness: None, .. }], None) = (&model.goals[..], self.bound) {
            let most = |total, (variable, gain)| {
                plus(total, times(gain, region.variables.get(variable).end(gain)?).ok()?).ok()
            };
            self.bound = goal.gains().try_fold(0, most);
        }
        Ok(())
    }

    fn seek_each(
        &mut self,
        squares: &Squares,
        bottlenecks: &[Bottleneck],
        last_proofs: &[Proof],
        goal_count: usize,
        narrows: bool,
        run: &mut Run,
    ) -> Result<(), Stop> {
        let (model, region) = (self.solver.model, &mut self.solver.region);
        if let Some(factor) =
            bottlenecks.iter().map(|own| own.missing_factor(model, region)).find(|&factor| factor > 1)
        {
            return Err(Stop::Finer(factor));
        }
        let lifted: Vec<_> = bottlenecks.iter().map(|own| own.lift(region)).collect::<Result<_, _>>()?;
        self.certificate.bottlenecks = bottlenecks.iter().map(|own| own.goal).collect();
        for position in 0..goal_count {
            let goal = model.goals.get(position).unwrap_or(&NO_GOAL);
            let is_last = position + 1 == model.goals.len().max(1);
            let outcome = match bottlenecks.iter().zip(&lifted).find(|(own, _)| own.goal == position) {
                Some((own, limits)) => self.solver.bisect(own, limits, run),
                None if let Some(badness) = &goal.badness => self.solver.least_worst(badness, run),
                None => {
                    if let Some(Proof::Prices(dual)) = last_proofs.get(position) {
                        self.solver.last_prices = Some(dual.prices.clone());
                    }
                    self.solver.seek(goal, narrows || !is_last, run)
                }
            };
            // A bottleneck that is yet to come must stand above its sums all the same.
            for (own, limits) in bottlenecks.iter().zip(&lifted).filter(|(own, _)| own.goal > position) {
                let Solver { region, best: Some(best), .. } = &mut self.solver else { break };
                let value = own.best_with(model, region, limits, best)?;
                best.set(own.variable, value.unwrap_or(best.get(own.variable)))?;
            }
            let (status, proof) = match outcome? {
                Outcome::Optimal(proof) => (Status::Optimal, proof),
                Outcome::Infeasible(proof) => (Status::Infeasible, proof),
                // The ray would have to move the later bottlenecks too.
                Outcome::Unbounded(_) if bottlenecks.iter().any(|own| own.goal > position) => {
                    return Err(Stop::NoFlow(Vec::new()));
                }
                Outcome::Unbounded(ray) => (Status::Unbounded, Proof::Ray(ray)),
                Outcome::Unfinished(bound) => {
                    self.bound = bound.filter(|_| is_last);
                    return Ok(());
                }
            };
            self.certificate.proofs.push(proof);
            if status != Status::Optimal {
                self.status = status;
                return Ok(());
            }
            // The later goals would have to be sought again, once this one has more chords.
            if let Some(best) = self.solver.best.as_ref().filter(|_| !is_last)
                && !squares.are_exact(best, self.certificate.denominator, position)?
            {
                break;
            }
        }
        self.status = Status::Optimal;
        Ok(())
    }
}

impl Solver<'_> {
    fn bisect(
        &mut self,
        bottleneck: &Bottleneck,
        limits: &[Interval],
        run: &mut Run,
    ) -> Result<Outcome, Stop> {
        run.reduction.is_bisection = true;
        let (model, sign) = (self.model, bottleneck.sign);
        let step = bottleneck.step(model, &self.region);
        let bounds = self.region.variables.get(bottleneck.variable);
        let mut proof = Proof::AtBound;
        let mut trial = bounds.end(-sign);
        // The best value is `reached`, or lies before `beyond`. Until that is known, the trials gallop.
        let mut beyond = bounds.end(sign).map(|end| end + sign * step);
        let mut reached = None;
        let mut stride = step;
        loop {
            let mut probe = Solver::new(model, self.region.clone(), Reading::Bisections);
            probe.last_values.clone_from(&self.best);
            if let Some(trial) = trial.filter(|_| !bounds.is_empty()) {
                bottleneck.settle(&mut probe.region, limits, trial)?;
            }
            match (probe.seek(&NO_GOAL, false, run)?, probe.best) {
                (Outcome::Infeasible(refutation), _) if reached.is_some() => {
                    (proof, beyond) = (refutation, trial)
                }
                (Outcome::Optimal(_), Some(mut values)) => {
                    let value = bottleneck
                        .best_with(model, &self.region, limits, &values)?
                        .ok_or(Stop::NoFlow(Vec::new()))?;
                    values.set(bottleneck.variable, value)?;
                    (self.best, reached) = (Some(values), Some(value));
                }
                (other, _) => return Ok(other),
            }
            let reached = reached.unwrap_or_default();
            let ahead = match beyond {
                Some(beyond) => (beyond - reached).abs() / step / 2 * step,
                None if stride > 1 << 100 => return Err(Stop::NoFlow(Vec::new())),
                None => stride,
            };
            if ahead == 0 {
                bottleneck.settle(&mut self.region, limits, reached)?;
                return Ok(Outcome::Optimal(proof));
            }
            trial = Some(plus(reached, sign * ahead)?);
            stride = stride.saturating_mul(8);
        }
    }
}
