//! One linear goal: presolve, recognise, solve, and keep only the values that are as good.

use base::memory::{NONE, collected, filled};
use base::{Lists, Numbers};

use crate::interval::{Interval, plus, times};
use crate::model::{Goal, NO_GOAL};
use crate::network::{Graph, Law, Verdict, obstacle, recognise};
use crate::presolve::{Eagerness, Presolved, Reduced, Tightener};
use crate::region::Region;
use crate::run::Run;
use crate::solve::Reading;
use crate::{Dual, Error, Model, Proof, Row};

/// The legal values of a linear model that are best in each goal so far.
#[derive(Clone)]
pub(crate) struct Solver<'m> {
    pub(crate) model: &'m Model,
    pub(crate) region: Region,
    /// The latest legal values, over the region's denominator.
    pub(crate) best: Option<Numbers>,
    /// Where the flows start while there are no such values: those of an earlier solve, which need not be legal.
    pub(crate) last_values: Option<Numbers>,
    /// The prices that the next goal had in an earlier solve.
    pub(crate) last_prices: Option<Numbers>,
    pub(crate) reading: Reading,
    /// The goals that a search has sought. It gives no prices to narrow by, so each must keep the gain that it reached.
    pub(crate) floors: Vec<(&'m Goal, i128)>,
    pub(crate) was_searched: Vec<bool>,
    pub(crate) obstacle: Vec<Row>,
}

pub(crate) enum Outcome {
    Optimal(Proof),
    Infeasible(Proof),
    Unbounded(Numbers),
    /// The time ran out, with this bound on the gain, over the denominator.
    Unfinished(Option<i128>),
}

/// Why a solve has to start again, or cannot go on.
pub(crate) enum Stop {
    /// It needs a denominator that is so many times as great.
    Finer(i128),
    /// It needs the search, which it was not allowed. In a bisection, these rows are why.
    NoFlow(Vec<Row>),
    Failed(Error),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Stop {
        Stop::Failed(error.into())
    }
}

/// A presolved model, split by what solves it.
pub(crate) struct Parts {
    /// The free variables that no row binds.
    pub(crate) loose: Vec<usize>,
    pub(crate) flows: Vec<(Reduced, Graph)>,
    pub(crate) rest: Option<Reduced>,
}

impl<'m> Solver<'m> {
    pub(crate) fn new(model: &'m Model, region: Region, reading: Reading) -> Self {
        let was_searched = vec![true; if reading == Reading::Search { model.variable_count() } else { 0 }];
        Solver {
            model,
            region,
            best: None,
            last_values: None,
            last_prices: None,
            reading,
            floors: Vec::new(),
            was_searched,
            obstacle: Vec::new(),
        }
    }

    /// The inner error shows that nothing is legal.
    pub(crate) fn presolve(
        &mut self,
        tightener: &mut Tightener,
        run: &Run,
    ) -> Result<Result<Reduced, Dual>, Stop> {
        let model = self.model;
        if self.region.variables.has_empty() {
            return Ok(Err(Dual::default()));
        }
        let mut prices = Numbers::default();
        let mut last = None;
        if self.reading == Reading::Plain
            || tightener.run(model, &mut self.region, Eagerness::Fixing, &run.watch)?
        {
            match Reduced::of(model, &self.region, &run.watch)? {
                Presolved::Reduced(reduced) => return Ok(Ok(*reduced)),
                Presolved::Finer(factor) => return Err(Stop::Finer(factor)),
                Presolved::Indivisible(row) => last = Some(row as u32),
                Presolved::Clash(clash) => prices = clash,
            }
        } else {
            last = tightener.steps.pop();
        }
        let used = prices.nonzero().map(|(row, _)| row).chain(last.map(|row| row as usize));
        let mut tightenings = tightener.steps_behind(model, used)?;
        tightenings.extend(last);
        Ok(Err(Dual { tightenings, prices }))
    }

    pub(crate) fn split(&self, whole: Reduced, run: &Run) -> Result<Parts, Error> {
        let was_searched = |variable: usize| self.was_searched.get(variable) == Some(&true);
        let mut is_tied = whole.occurring()?;
        let loose = (0..is_tied.len()).filter(|&v| !is_tied[v] && !was_searched(v) && self.region.is_free(v));
        let mut parts = Parts { loose: collected(loose)?, flows: Vec::new(), rest: None };
        (0..self.was_searched.len()).for_each(|v| is_tied[v] |= was_searched(v) && self.region.is_free(v));
        let tied =
            if is_tied.contains(&false) { whole.keeping(|variable| is_tied[variable])? } else { whole };
        if tied.variables.is_empty() {
            return Ok(parts);
        }
        if self.was_searched.is_empty()
            && let Some(graph) = recognise(&tied, &self.region, run)?
        {
            parts.flows.push((tied, graph));
            return Ok(parts);
        }

        // Each independent part may still be a flow of its own sort.
        let roots = tied.parts()?;
        let count = roots.len();
        let mut laws = filled(count, None)?;
        if roots.iter().any(|&root| root != 0) {
            let members =
                Lists::gather(count, || (0..count).map(|variable| (roots[variable] as usize, variable)))?;
            let root_of = |row: usize| roots[tied.matrix.rows[row][0] as usize] as usize;
            let rows = Lists::gather(count, || (0..tied.row_count()).map(|row| (root_of(row), row)))?;
            let mut places = filled(count, NONE)?;
            for root in (0..count).filter(|&root| !members[root].is_empty()) {
                run.watch.tick(root)?;
                if !members[root].iter().any(|&member| was_searched(tied.variables[member] as usize)) {
                    let part =
                        tied.subset(members[root].iter().copied(), rows[root].iter().copied(), &mut places)?;
                    laws[root] = recognise(&part, &self.region, run)?.map(|graph| graph.law);
                }
            }
        } else if !self.was_searched.is_empty() && !tied.variables.iter().any(|&v| was_searched(v as usize)) {
            laws[0] = recognise(&tied, &self.region, run)?.map(|graph| graph.law);
        }
        for law in [Some(Law::Conservation), Some(Law::Potentials), None] {
            let group = tied.keeping(|variable| laws[roots[variable] as usize] == law)?;
            match law {
                _ if group.variables.is_empty() => {}
                None => parts.rest = Some(group),
                Some(_) => {
                    let graph = recognise(&group, &self.region, run)?;
                    parts.flows.push((
                        group,
                        graph.ok_or(Error::CheckFailed("flows side by side are no flow".into()))?,
                    ));
                }
            }
        }
        Ok(parts)
    }

    /// With `narrows`, an optimum leaves the region holding just the optima.
    pub(crate) fn seek(&mut self, goal: &'m Goal, narrows: bool, run: &mut Run) -> Result<Outcome, Stop> {
        let model = self.model;
        let last_prices = self.last_prices.take();
        let mut tightener = Tightener::default();
        let parts = match self.presolve(&mut tightener, run)? {
            Ok(reduced) => self.split(reduced, run)?,
            Err(dual) => return Ok(Outcome::Infeasible(Proof::Farkas(dual))),
        };
        match (&parts.rest, self.reading) {
            (Some(_), Reading::Flows) => return Err(Stop::NoFlow(Vec::new())),
            (Some(rest), Reading::Bisections) => return Err(Stop::NoFlow(obstacle(rest, &run.watch)?)),
            (Some(rest), Reading::Plain) => {
                return Err(Error::NoNetwork { obstacle: obstacle(rest, &run.watch)? }.into());
            }
            (Some(rest), Reading::Anything) if self.obstacle.is_empty() && self.was_searched.is_empty() => {
                self.obstacle = obstacle(rest, &run.watch)?;
            }
            _ => {}
        }
        let count = model.variable_count();
        let mut values = Numbers::try_from_iter((0..count).map(|v| self.region.variables.get(v).clamp(0)))?;
        let mut prices = Numbers::zeros(model.row_count())?;
        let mut ray = None;
        // The variables that would gain by moving, if they could.
        let mut pressed = Vec::new();
        for &variable in parts.loose.iter().filter(|&&variable| goal.gain(variable) != 0) {
            match self.region.variables.get(variable).end(goal.gain(variable)) {
                Some(end) => values.set(variable, end)?,
                None => ray = Some(vec![(variable, goal.gain(variable).signum())]),
            }
            pressed.push(variable);
        }

        for (part, graph) in &parts.flows {
            let (bounds, unit) = graph.bounds(part, &self.region, None)?;
            let gains = part.gather(|variable| goal.gain(variable))?;
            let first_row = part.variables.len();
            let own = |numbers: &Numbers| {
                collected(
                    numbers
                        .nonzero()
                        .take_while(|entry| entry.0 < first_row)
                        .map(|(v, n)| (part.variables[v] as usize, n)),
                )
            };
            let hand_out = |own: &Numbers, prices: &mut Numbers| {
                (0..part.row_count())
                    .try_for_each(|row| part.hand_price(row, own.get(first_row + row), prices))
            };
            let last = match self.best.as_ref().or(self.last_values.as_ref()) {
                Some(values) => graph.last(part, (&bounds, unit), values, last_prices.as_ref())?,
                None => None,
            };
            match graph.solve(&bounds, &gains, last, run)? {
                Verdict::Optimal { values: own_values, prices: own_prices } => {
                    for (&variable, value) in part.variables.iter().zip(own_values.iter()) {
                        values.set(variable as usize, times(value, unit)?)?;
                    }
                    self.require_whole(part, &values, unit)?;
                    hand_out(&own_prices, &mut prices)?;
                    if narrows {
                        pressed.extend(part.pressed(&gains, |row| own_prices.get(first_row + row))?);
                    }
                }
                Verdict::Infeasible { prices: own_prices } => {
                    let mut prices = Numbers::zeros(model.row_count())?;
                    hand_out(&own_prices, &mut prices)?;
                    let tightenings = tightener.steps_behind(model, prices.nonzero().map(|(row, _)| row))?;
                    return Ok(Outcome::Infeasible(Proof::Farkas(Dual { tightenings, prices })));
                }
                Verdict::Unbounded { ray: own_ray } => ray = Some(own(&own_ray)?),
            }
        }
        let mut proof = None;
        if let Some(rest) = parts.rest.as_ref().filter(|_| ray.is_none()) {
            match self.search(rest, goal, &mut values, run)? {
                Outcome::Optimal(searched) => proof = Some(searched),
                Outcome::Unbounded(own) => ray = Some(collected(own.nonzero())?),
                other => return Ok(other),
            }
        }
        if let Some(ray) = ray {
            return self.unbounded(&ray, tightener.steps, run);
        }
        for &(earlier, least) in &self.floors {
            if earlier.total(&values)? < least {
                return Ok(Outcome::Infeasible(Proof::Search));
            }
        }
        if narrows {
            self.narrow(&values, &prices, &pressed)?;
        }
        self.best = Some(values);
        Ok(Outcome::Optimal(proof.unwrap_or(Proof::Prices(Dual { tightenings: tightener.steps, prices }))))
    }

    /// Complementary slackness: the optima are the legal values that keep each priced row and pressed variable put.
    fn narrow(&mut self, values: &Numbers, prices: &Numbers, pressed: &[usize]) -> Result<(), Error> {
        for (row, _) in prices.nonzero() {
            let mut terms = self.model.matrix.terms(row);
            let sum = terms
                .try_fold(0, |sum, (variable, factor)| plus(sum, times(factor, values.get(variable))?))?;
            self.region.rows.set(row, Interval::point(sum))?;
        }
        pressed.iter().try_for_each(|&variable| {
            self.region.variables.set(variable, Interval::point(values.get(variable)))
        })
    }

    /// A ray counts only if something is legal. Its check starts from the region as it was before this goal. So does
    /// that of a refutation, which must begin with the `tightenings` that this goal has made.
    fn unbounded(
        &mut self,
        moves: &[(usize, i128)],
        tightenings: Vec<u32>,
        run: &mut Run,
    ) -> Result<Outcome, Stop> {
        if self.best.is_none() {
            match self.seek(&NO_GOAL, false, &mut run.aside())? {
                Outcome::Optimal(_) => {}
                Outcome::Infeasible(Proof::Farkas(mut dual)) => {
                    dual.tightenings.splice(..0, tightenings);
                    return Ok(Outcome::Infeasible(Proof::Farkas(dual)));
                }
                other => return Ok(other),
            }
        }
        let mut ray = Numbers::zeros(self.model.variable_count())?;
        moves.iter().try_for_each(|&(variable, change)| ray.set(variable, change))?;
        Ok(Outcome::Unbounded(ray))
    }

    /// Reals with decimal bounds can draw the integers of their flow off the whole numbers.
    fn require_whole(&self, part: &Reduced, values: &Numbers, unit: i128) -> Result<(), Error> {
        let denominator = self.region.denominator;
        let is_split =
            |&variable: &usize| !self.model.is_real(variable) && values.get(variable) % denominator != 0;
        let mut variables =
            part.variables.iter().filter(|_| unit < denominator).map(|&variable| variable as usize);
        variables.find(is_split).map_or(Ok(()), |variable| {
            Err(Error::at(
                variable,
                "this variable is an integer, but real ones with decimal bounds give it a fraction in the best flow",
                "make it real, or count the others in a smaller unit as integers",
            ))
        })
    }
}
