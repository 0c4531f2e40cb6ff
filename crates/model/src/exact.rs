//! Hands the part of a model that is no flow to the search, which needs a bound on each side of every variable.

use base::memory::{collected, filled};
use base::{Number, Numbers};

use crate::interval::{Interval, plus, times};
use crate::model::Goal;
use crate::presolve::{Eagerness, Reduced, Tightener};
use crate::region::Region;
use crate::run::Run;
use crate::search::{self, Program};
use crate::step::{Outcome, Solver, Stop};
use crate::{Domain, Error, Model, Proof, Variable};

const ENGINE: &str = "branch-and-bound";

/// The part as a model of its own, in whole numbers, with a row for each goal that must not get worse.
pub(crate) struct Integers {
    model: Model,
    region: Region,
    gains: Vec<i128>,
}

impl Integers {
    fn add_floor(&mut self, gains: impl Iterator<Item = i128>, least: i128) -> Result<(), Error> {
        let terms = collected(gains.enumerate().map(|(own, gain)| (Variable::from_index(own), gain.into())))?;
        self.model.add_row(&terms, None, None)?;
        self.region.rows.push(Interval { lower: Some(least), upper: None })
    }

    fn lacking(&self) -> Option<usize> {
        (0..self.gains.len()).find(|&own| self.region.variables.get(own).width().is_none())
    }

    /// Bounds what the rows bound, and then each variable that neither they nor the goal can want any further out.
    /// `spare` more values are kept, for a list of optima. Returns false if nothing is legal.
    fn bound(&mut self, spare: i128, run: &Run) -> Result<bool, Error> {
        let Integers { model, region, gains } = self;
        loop {
            if !Tightener::default().run(model, region, Eagerness::Bounding, &run.watch)? {
                return Ok(false);
            }
            // For each variable, how far down and how far up some row may need it. `None` is any distance.
            let mut needs =
                collected((0..gains.len()).map(|own| [Some(region.variables.get(own).clamp(0)); 2]))?;
            for row in 0..model.row_count() {
                let sum = region.free_sum(model, row)?;
                let limits = region.rows.get(row).plus(-sum.fixed)?;
                for (own, coefficient) in model.matrix.terms(row).filter(|term| region.is_free(term.0)) {
                    let share = region.variables.get(own).times(coefficient)?;
                    for (side, limit) in [limits.lower, limits.upper].into_iter().enumerate() {
                        let Some(limit) = limit else { continue };
                        let end = [share.lower, share.upper][side];
                        let others = (sum.infinite[side] == usize::from(end.is_none()))
                            .then(|| sum.finite[side] - end.unwrap_or(0));
                        let enough = others.map(|others| (limit - others) / coefficient);
                        let (need, sign) = if (side == 0) == (coefficient > 0) { (1, 1) } else { (0, -1) };
                        needs[own][need] =
                            needs[own][need].zip(enough).map(|(a, b)| sign * (sign * a).max(sign * b + 1));
                    }
                }
            }
            let mut has_changed = false;
            for (own, &[down, up]) in needs.iter().enumerate() {
                let old = region.variables.get(own);
                let lower = old.lower.or(down.filter(|_| gains[own] >= 0).map(|down| down - spare));
                let upper = old.upper.or(up.filter(|_| gains[own] <= 0).map(|up| up + spare));
                has_changed |= old != Interval { lower, upper };
                region.variables.set(own, Interval { lower, upper })?;
            }
            if !has_changed {
                return Ok(true);
            }
        }
    }

    /// How far an unbounded variable may go while any legal values are sought. Branching on a range that is far wider
    /// than the model's own numbers can take very long.
    fn trial_reach(&self) -> i128 {
        let intervals = [&self.region.variables, &self.region.rows].into_iter();
        let ends = intervals
            .flat_map(|own| (0..own.len()).flat_map(|item| [own.get(item).lower, own.get(item).upper]));
        let largest = ends.flatten().chain(self.model.matrix.coefficients.iter()).map(i128::abs).max();
        16 * largest.unwrap_or(0).clamp(4, 1 << 36)
    }

    /// A missing bound is taken at a trial distance.
    pub(crate) fn program(&self) -> Result<Program, Error> {
        let mut program = Program::default();
        let reach = self.lacking().map_or(0, |_| self.trial_reach());
        for (own, &gain) in self.gains.iter().enumerate() {
            let bounds = self.region.variables.get(own);
            let narrow = |end: Option<i128>, sign: i128| {
                i64::try_from(end.unwrap_or(bounds.clamp(0) + sign * reach)).map_err(|_| Error::Overflow)
            };
            program.add_variable(narrow(bounds.lower, -1)?, narrow(bounds.upper, 1)?, gain)?;
        }
        for row in 0..self.model.row_count() {
            let Interval { lower, upper } = self.region.rows.get(row);
            program.add_row(self.model.matrix.terms(row), lower, upper)?;
        }
        Ok(program)
    }

    pub(crate) fn gain_of(&self, values: &[i64]) -> Result<i128, Error> {
        self.gains
            .iter()
            .zip(values)
            .try_fold(0, |total, (&gain, &value)| plus(total, times(gain, value.into())?))
    }

    /// A change of the variables that breaks no row and gains, if a short search finds one.
    fn ray(&self, run: &mut Run) -> Result<Option<Vec<i64>>, Error> {
        let mut cone = Program::default();
        for (own, &gain) in self.gains.iter().enumerate() {
            let Interval { lower, upper } = self.region.variables.get(own);
            cone.add_variable(lower.map_or(-(1 << 12), |_| 0), upper.map_or(1 << 12, |_| 0), gain)?;
        }
        for row in 0..self.model.row_count() {
            let Interval { lower, upper } = self.region.rows.get(row);
            cone.add_row(self.model.matrix.terms(row), lower.map(|_| 0), upper.map(|_| 0))?;
        }
        cone.add_row(self.gains.iter().copied().enumerate(), Some(1), None)?;
        (0..self.gains.len()).for_each(|own| cone.set_gain(own, 0));
        Ok(run.search(ENGINE, |watch| search::maximise(&cone, None, watch, &|_, _| {}))?.best)
    }
}

impl<'m> Solver<'m> {
    /// `others` has the values of the other variables, and gets 0 for the part's. `None` if nothing is legal.
    pub(crate) fn integers(
        &self,
        part: &Reduced,
        goal: &Goal,
        others: &mut Numbers,
        spare: i128,
        run: &Run,
    ) -> Result<Option<Integers>, Error> {
        self.scatter(part, &filled(part.variables.len(), 0)?, others)?;
        let denominator = self.region.denominator;
        let variables = || part.variables.iter().map(|&variable| variable as usize);
        if let Some(real) = variables().find(|&variable| self.model.is_real(variable)) {
            return Err(Error::NoFlow { obstacle: self.obstacle.clone(), real: Variable::from_index(real) });
        }
        let model = Model {
            domains: filled(part.variables.len(), Domain::Integer)?,
            matrix: part.matrix.clone(),
            ..Model::new()
        };
        let region = Region { denominator: 1, variables: Default::default(), rows: Default::default() };
        let mut own =
            Integers { model, region, gains: collected(variables().map(|variable| goal.gain(variable)))? };
        variables().try_for_each(|variable| {
            own.region.variables.push(self.region.variables.get(variable).over(denominator))
        })?;
        (0..part.row_count())
            .try_for_each(|row| own.region.rows.push(part.stated_limits(row).over(denominator)))?;
        for &(earlier, least) in &self.floors {
            let lacking = least - earlier.total(others)?;
            own.add_floor(
                variables().map(|variable| earlier.gain(variable)),
                -(-lacking).div_euclid(denominator),
            )?;
        }
        let is_legal = own.lacking().is_none() || own.bound(spare, run)?;
        Ok(is_legal.then_some(own))
    }

    /// The latest legal values, if the program still allows them.
    pub(crate) fn start(&self, part: &Reduced, program: &Program) -> Option<Vec<i64>> {
        let best = self.best.as_ref()?;
        let own = |(&variable, (lower, upper, _)): (&u32, (i64, i64, i128))| {
            let value = i64::try_from(best.get(variable as usize) / self.region.denominator).ok()?;
            (lower..=upper).contains(&value).then_some(value)
        };
        let start: Vec<i64> =
            part.variables.iter().zip(program.variables()).map(own).collect::<Option<_>>()?;
        let holds = program.rows().all(|(mut terms, lower, upper)| {
            let sum = terms.try_fold(0, |sum, (own, factor)| plus(sum, times(factor, start[own].into())?));
            sum.is_ok_and(|sum| Interval { lower, upper }.contains(sum))
        });
        holds.then_some(start)
    }

    pub(crate) fn scatter(&self, part: &Reduced, own: &[i64], values: &mut Numbers) -> Result<(), Error> {
        let mut pairs = part.variables.iter().zip(own);
        pairs.try_for_each(|(&variable, &value)| {
            Ok(values.set(variable as usize, times(value.into(), self.region.denominator)?)?)
        })
    }

    /// `values` has all variables but the part's, and gets those too.
    pub(crate) fn search(
        &mut self,
        part: &Reduced,
        goal: &'m Goal,
        values: &mut Numbers,
        run: &mut Run,
    ) -> Result<Outcome, Stop> {
        run.allow_no_flow("its rules do not make a network")?;
        let Some(mut own) = self.integers(part, goal, values, 0, run)? else {
            return Ok(Outcome::Infeasible(Proof::Search));
        };
        let elsewhere = goal.total(values)?;
        let denominator = self.region.denominator;
        let total = |gain: i128| plus(elsewhere, times(gain, denominator)?);
        let report = run.reporter();
        let shown = |gain: i128| {
            Some(Number::new(
                goal.sense.sign() * (total(gain).ok()? / denominator + goal.constant),
                goal.decimals,
            ))
        };
        let maximise = |own: &Integers, run: &mut Run| {
            let program = own.program()?;
            let start = self.start(part, &program);
            let report = |value: Option<i128>, bound| {
                report(value.and_then(shown), shown(bound).filter(|_| own.lacking().is_none()))
            };
            run.search(ENGINE, |watch| search::maximise(&program, start.as_deref(), watch, &report))
        };

        if own.lacking().is_some()
            && let Some(ray) = own.ray(run)?
        {
            let mut moves = Numbers::zeros(values.len())?;
            self.scatter(part, &ray, &mut moves)?;
            return Ok(Outcome::Unbounded(moves));
        }
        let mut found = maximise(&own, run)?;
        let is_goalless = own.gains.iter().all(|&gain| gain == 0);
        if own.lacking().is_some() && found.proved && !(is_goalless && found.best.is_some()) {
            // Only the trial range has been searched. What is better still must gain more, which may bound it.
            let mut may_improve = true;
            if let Some(best) = &found.best {
                own.add_floor(own.gains.clone().into_iter(), own.gain_of(best)? + 1)?;
                may_improve = own.bound(0, run)?;
            }
            if may_improve {
                own.require_bounds(part)?;
                let program = own.program()?;
                let better =
                    run.search(ENGINE, |watch| search::maximise(&program, None, watch, &|_, _| {}))?;
                found = search::Found {
                    best: better.best.or(found.best),
                    bound: better.bound.max(found.bound),
                    ..better
                };
            }
        }
        if let Some(best) = &found.best {
            self.scatter(part, best, values)?;
        }
        if !found.proved {
            self.best = found.best.map(|_| values.clone()).or(self.best.take());
            return Ok(Outcome::Unfinished(total(found.bound).ok().filter(|_| own.lacking().is_none())));
        }
        if found.best.is_none() {
            return Ok(Outcome::Infeasible(Proof::Search));
        }
        self.floors.push((goal, goal.total(values)?));
        self.was_searched.resize(values.len(), false);
        part.variables.iter().for_each(|&variable| self.was_searched[variable as usize] = true);
        Ok(Outcome::Optimal(Proof::Search))
    }
}

impl Integers {
    pub(crate) fn require_bounds(&self, part: &Reduced) -> Result<(), Error> {
        self.lacking().map_or(Ok(()), |own| {
            Err(Error::at(
                part.variables[own] as usize,
                "the model needs a search, and nothing bounds this variable",
                "give it a lower and an upper bound",
            ))
        })
    }
}
