//! All the optima of a model, once its region has been narrowed to them.

use base::Numbers;
use base::memory::{collected, filled};

use crate::interval::{Interval, plus};
use crate::intervals::Intervals;
use crate::model::NO_GOAL;
use crate::network::{Graph, Law, Play};
use crate::presolve::{Reduced, Tightener};
use crate::run::Run;
use crate::search;
use crate::step::{Parts, Solver, Stop};
use crate::{Error, Model, Options, Solution};

/// Is given each optimum but the first, and says whether to go on.
pub type Visit<'a> = &'a mut dyn FnMut(&Numbers) -> Result<bool, Error>;

/// What is left to choose among the optima.
pub(crate) enum Face<'s, 'm> {
    Flows(&'s Solver<'m>, Vec<Sheet>),
    Search(&'s Solver<'m>, Box<Reduced>),
}

/// A graph whose first arcs are variables, and whose others are the rows of `part`.
pub(crate) struct Sheet {
    part: Reduced,
    graph: Graph,
    bounds: Intervals,
    unit: i128,
}

/// Keeps a variable at least, or at most, at a value.
#[derive(Clone, Copy)]
struct Restriction {
    variable: usize,
    is_floor: bool,
    value: i128,
}

impl Sheet {
    fn play(&self, values: &Numbers, within: &[Restriction]) -> Result<Vec<Play>, Error> {
        let value = |own: usize| values.get(self.part.variables[own] as usize);
        let first_row = self.part.variables.len();
        let mut play = filled(self.bounds.len(), [false; 2])?;
        for (arc, play) in play.iter_mut().enumerate() {
            let number = match arc.checked_sub(first_row) {
                None => value(arc),
                Some(row) => self
                    .part
                    .matrix
                    .terms(row)
                    .try_fold(0, |sum, (own, sign)| plus(sum, sign * value(own)))?,
            };
            let Interval { lower, upper } = self.bounds.get(arc).times(self.unit)?;
            *play = [upper != Some(number), lower != Some(number)];
        }
        for restriction in
            within.iter().filter(|restriction| values.get(restriction.variable) == restriction.value)
        {
            if let Ok(arc) = self.part.variables.binary_search(&(restriction.variable as u32)) {
                play[arc][usize::from(restriction.is_floor)] = false;
            }
        }
        Ok(play)
    }

    /// Another optimum within the restrictions, and a shown variable in which it differs.
    fn other(
        &self,
        known: &Numbers,
        within: &[Restriction],
        shown: usize,
    ) -> Result<Option<(usize, Numbers)>, Error> {
        let play = self.play(known, within)?;
        let variables = &self.part.variables;
        let movable = self.graph.movable(&play)?;
        let Some(arc) = (0..variables.len()).find(|&arc| movable[arc] && (variables[arc] as usize) < shown)
        else {
            return Ok(None);
        };
        let mut other = known.clone();
        for (moved, sign) in
            self.graph.change(&play, arc)?.into_iter().filter(|moved| moved.0 < variables.len())
        {
            other.set(
                variables[moved] as usize,
                plus(known.get(variables[moved] as usize), sign * self.unit)?,
            )?;
        }
        Ok(Some((variables[arc] as usize, other)))
    }
}

impl<'s, 'm> Face<'s, 'm> {
    /// The solver's region holds just the optima, and its best values are one.
    pub(crate) fn of(solver: &'s mut Solver<'m>, run: &Run) -> Result<Self, Error> {
        let whole = match solver.presolve(&mut Tightener::default(), run) {
            Ok(Ok(whole)) => whole,
            Err(Stop::Failed(error)) => return Err(error),
            _ => {
                return Err(Error::Inapplicable(
                    "the optima cannot be listed, as some need finer fractions".into(),
                ));
            }
        };
        let searched = whole.keeping(|variable| solver.region.is_free(variable))?;
        let Parts { loose, mut flows, rest } = solver.split(whole, run)?;
        if rest.is_some() || !solver.floors.is_empty() {
            return Ok(Face::Search(solver, searched.into()));
        }
        // A variable that no row binds is a loop.
        let loops = Graph {
            law: Law::Conservation,
            node_count: 1,
            ends: filled(loose.len(), [0; 2])?,
            leaves: Vec::new(),
        };
        flows.push((
            Reduced { variables: collected(loose.into_iter().map(|v| v as u32))?, ..Reduced::default() },
            loops,
        ));
        let best = solver.best.clone().unwrap_or_default();
        let sheet = |(part, graph): (Reduced, Graph)| {
            let (bounds, unit) = graph.bounds(&part, &solver.region, Some(&best))?;
            Ok(Sheet { part, graph, bounds, unit })
        };
        let sheets = flows.into_iter().map(sheet).collect::<Result<_, Error>>()?;
        Ok(Face::Flows(solver, sheets))
    }

    fn solver(&self) -> &Solver<'m> {
        let (Face::Flows(solver, _) | Face::Search(solver, _)) = self;
        solver
    }

    pub(crate) fn best(&self) -> Result<&Numbers, Error> {
        self.solver().best.as_ref().ok_or(Error::CheckFailed("there is no optimum to start from".into()))
    }

    /// The program of the optima, the gain of each, and the first.
    fn program(
        &self,
        part: &Reduced,
        spare: usize,
        run: &Run,
    ) -> Result<(search::Program, i128, Vec<i64>), Error> {
        let solver = self.solver();
        let last = solver.floors.last().map_or(&*NO_GOAL, |floor| floor.0);
        let lost = || Error::CheckFailed("the optimum is no longer legal".into());
        let own =
            solver.integers(part, last, &mut self.best()?.clone(), spare as i128, run)?.ok_or_else(lost)?;
        own.require_bounds(part)?;
        let mut program = own.program()?;
        program.show(
            part.variables.partition_point(|&variable| (variable as usize) < solver.model.shown_count()),
        );
        let best = solver.start(part, &program).ok_or_else(lost)?;
        Ok((program, own.gain_of(&best)?, best))
    }

    /// For each shown variable, whether two optima differ in it.
    pub(crate) fn varies(&self, run: &Run) -> Result<Vec<bool>, Error> {
        let mut varies = filled(self.solver().model.variable_count(), false)?;
        let mut mark = |part: &Reduced, own: &mut dyn Iterator<Item = bool>| {
            part.variables.iter().zip(own).for_each(|(&variable, moves)| varies[variable as usize] = moves);
        };
        match self {
            Face::Flows(_, sheets) => {
                for sheet in sheets {
                    mark(&sheet.part, &mut sheet.graph.movable(&sheet.play(self.best()?, &[])?)?.into_iter());
                }
            }
            Face::Search(_, part) => {
                let (program, _, best) = self.program(part, 1, run)?;
                let common =
                    search::backbone(&program, &best, &run.search_watch())?.ok_or(Error::TimedOut)?;
                mark(part, &mut common.iter().map(Option::is_none));
            }
        }
        varies.truncate(self.solver().model.shown_count());
        Ok(varies)
    }

    /// Visits the other optima, of which no more than `most` are wanted. Returns whether those were all.
    pub(crate) fn list(&self, most: usize, run: &Run, visit: Visit) -> Result<bool, Error> {
        let shown = self.solver().model.shown_count();
        let (solver, part) = match self {
            Face::Flows(_, sheets) => return partition(sheets, self.best()?, shown, run, visit),
            Face::Search(solver, part) => (solver, part),
        };
        let (program, optimum, best) = self.program(part, most.min(1 << 30), run)?;
        let shown = part.variables.partition_point(|&variable| (variable as usize) < shown);
        let mut values = self.best()?.clone();
        let mut goes_on = Ok(true);
        let is_all = search::optima(&program, optimum, &run.search_watch(), &mut |own| {
            if own[..shown] != best[..shown] {
                goes_on = solver.scatter(part, own, &mut values).and_then(|()| visit(&values));
            }
            goes_on == Ok(true)
        })?;
        if goes_on? && !is_all { Err(Error::TimedOut) } else { Ok(is_all) }
    }
}

/// Binary partition: two optima differ in a variable, which splits the rest between them. So each optimum takes two
/// searches of a graph, and no solve.
fn partition(sheets: &[Sheet], best: &Numbers, shown: usize, run: &Run, visit: Visit) -> Result<bool, Error> {
    let mut open = vec![(best.clone(), Vec::new())];
    while let Some((known, within)) = open.pop() {
        if run.watch.expired() {
            return Err(Error::TimedOut);
        }
        let found = sheets.iter().find_map(|sheet| sheet.other(&known, &within, shown).transpose());
        let Some((variable, other)) = found.transpose()? else { continue };
        if !visit(&other)? {
            return Ok(false);
        }
        let rises = other.get(variable) > known.get(variable);
        for (optimum, is_floor) in [(other, rises), (known, !rises)] {
            let restriction = Restriction { variable, is_floor, value: optimum.get(variable) };
            open.push((optimum, [&within[..], &[restriction]].concat()));
        }
    }
    Ok(true)
}

impl Model {
    /// What is not found in time is left out.
    pub(crate) fn list_optima(
        &self,
        solver: &mut Solver,
        options: &Options,
        solution: &mut Solution,
        run: &Run,
    ) -> Result<(), Error> {
        let denominator = solver.region.denominator;
        let mut list = || {
            let face = Face::of(solver, run)?;
            let has_reals = (0..self.shown_count()).any(|variable| self.is_real(variable));
            let varies = if options.explain || has_reals { face.varies(run)? } else { Vec::new() };
            solution.fixed = options.explain.then(|| varies.iter().map(|&varies| !varies).collect());
            if options.optima > 0 {
                let is_all = face.list(options.optima, run, &mut |other| {
                    let is_wanted = solution.others.len() + 1 < options.optima;
                    if is_wanted {
                        solution.others.push(self.values(other, denominator)?);
                    }
                    Ok(is_wanted)
                })?;
                // Between two values of a real variable there are endlessly many.
                let is_endless =
                    varies.iter().enumerate().any(|(variable, &varies)| varies && self.is_real(variable));
                solution.has_more = Some(!is_all || is_endless);
            }
            Ok(())
        };
        match list() {
            Err(Error::TimedOut) => Ok(()),
            other => other,
        }
    }
}
