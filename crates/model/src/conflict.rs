//! Why nothing is legal: a minimal set of rows that conflict, and how far one of their limits must move.
//!
//! The set is found by deletion. Rows are dropped for as long as the rest still conflict, so the set at hand is a
//! conflict whenever the time or the effort runs out. Each trial is a model of its own, solved as any other, so this
//! serves flows and searches alike.

use std::cmp::Reverse;

use base::Number;
use base::memory::collected;

use crate::run::Run;
use crate::{Error, Model, Options, Row, Sense, Solution, Status, Sum, Values, Variable};

/// The rows and terms that all trials together may have: after a proof, which names its rows itself, and after a search.
const PROOF_EFFORT: usize = 1_000_000;
const SEARCH_EFFORT: usize = 40_000_000;

/// The rows whose limits are moved within the conflict, and how many of those are then tried in the whole model.
const MOST_REMEDIES: usize = 32;
const MOST_CONFIRMED: usize = 4;

/// The least move of one limit that ends a conflict.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Remedy {
    /// The row whose limit it is.
    pub row: Row,
    /// The limit as it stands.
    pub limit: Number,
    /// What it must become at least.
    pub moved: Number,
    /// Whether the whole model is known to have legal values then. Otherwise other conflicts may remain.
    pub is_enough: bool,
}

impl Remedy {
    /// How far the limit moves, which is more than 0.
    pub fn distance(&self) -> Number {
        let (near, far) = (self.limit.min(self.moved), self.limit.max(self.moved));
        far.checked_sub(near).unwrap_or(far)
    }

    /// Of equal moves, that of the larger limit is the milder.
    fn order(&self) -> impl Ord + use<> {
        (
            !self.is_enough,
            self.distance(),
            Reverse(Number::new(self.limit.units().abs(), self.limit.decimals())),
        )
    }
}

/// Some rows of a model, with just the variables that they hold.
struct Excerpt {
    model: Model,
    /// The whole model's variables, in order.
    variables: Vec<Variable>,
}

impl Excerpt {
    fn of(whole: &Model, rows: &[Row]) -> Result<Excerpt, Error> {
        let mut variables = collected(rows.iter().flat_map(|&row| whole.terms(row)).map(|term| term.0))?;
        variables.sort_unstable();
        variables.dedup();
        let mut own = Excerpt { model: Model::new(), variables };
        for &variable in &own.variables {
            let (lower, upper) = whole.bounds(variable);
            own.model.add_variable(whole.domain(variable), lower, upper)?;
        }
        for &row in rows {
            let place =
                |variable| Variable::from_index(own.variables.partition_point(|&other| other < variable));
            let terms = collected(whole.terms(row).map(|(variable, factor)| (place(variable), factor)))?;
            let (min, max) = whole.limits(row);
            own.model.add_row(&terms, min, max)?;
        }
        Ok(own)
    }

    /// Whether a row of the whole model holds at the excerpt's values, for some values of the variables that it lacks.
    /// In doubt, it does not.
    fn surely_keeps(&self, whole: &Model, row: Row, values: &Values) -> bool {
        let total = whole.terms(row).try_fold(Number::ZERO, |total, (variable, factor)| {
            let place = self.variables.binary_search(&variable).ok()?;
            total.checked_add(factor.checked_mul(values.get(Variable::from_index(place)))?)
        });
        let (min, max) = whole.limits(row);
        total.is_some_and(|total| min.is_none_or(|min| min <= total) && max.is_none_or(|max| total <= max))
    }
}

struct Trials<'a> {
    model: &'a Model,
    run: Run<'a>,
    effort: usize,
}

impl Trials<'_> {
    fn is_spent(&self) -> bool {
        self.effort == 0 || self.run.watch.expired()
    }

    /// `None` if there is no verdict. Without its other rows, a model may be no flow or may lack a bound.
    fn solve(&mut self, trial: &Model) -> Result<Option<Solution>, Error> {
        self.effort = self.effort.saturating_sub(200 + trial.row_count() + trial.term_count());
        let solved = trial.solve_unchecked(&Options::default(), &mut self.run.aside());
        match solved {
            Ok(solution) => Ok((solution.status != Status::Limit).then_some(solution)),
            Err(Error::TimedOut | Error::NoFlow { .. } | Error::Invalid { .. } | Error::Overflow) => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Returns rows among `open` that still conflict, and whether none of them can be spared.
    fn minimise(&mut self, mut open: Vec<Row>) -> Result<(Vec<Row>, bool), Error> {
        // Together, `needed` and `open` always conflict.
        let (mut needed, mut is_minimal) = (Vec::new(), true);
        let mut stride = open.len() / 2;
        while !open.is_empty() && !self.is_spent() {
            stride = stride.clamp(1, open.len());
            let kept = open.len() - stride;
            let rows = [&needed[..], &open[..kept]].concat();
            let excerpt = Excerpt::of(self.model, &rows)?;
            match self.solve(&excerpt.model)? {
                Some(Solution { status: Status::Infeasible, conflict, .. }) => {
                    open.truncate(kept);
                    if !conflict.is_empty() {
                        // A proof names the rows that it needs.
                        let named = conflict.iter().filter(|row| row.index() >= needed.len());
                        open = named.map(|row| rows[row.index()]).collect();
                    }
                    stride *= 2;
                }
                Some(Solution { values: Some(values), .. }) => {
                    // If the values keep all the dropped rows but one, every conflict that is left has that one.
                    let mut broken =
                        (kept..open.len()).filter(|&at| !excerpt.surely_keeps(self.model, open[at], &values));
                    match (broken.next(), broken.next()) {
                        (Some(only), None) => needed.push(open.remove(only)),
                        _ if stride == 1 => needed.extend(open.pop()),
                        _ => stride /= 2,
                    }
                }
                _ if stride > 1 => stride /= 2,
                _ => {
                    needed.extend(open.pop());
                    is_minimal = false;
                }
            }
        }
        is_minimal &= open.is_empty();
        needed.append(&mut open);
        needed.sort_unstable();
        Ok((needed, is_minimal))
    }

    /// The row's sum that is nearest to `from` on the side of `sense`, while the other `rows` hold.
    fn nearest(
        &mut self,
        rows: &[Row],
        row: Row,
        from: Number,
        sense: Sense,
    ) -> Result<Option<Number>, Error> {
        let mut trial = Excerpt::of(self.model, rows)?.model;
        let own = Row::from_index(rows.partition_point(|&other| other < row));
        let (min, max) = if sense == Sense::Minimize { (Some(from), None) } else { (None, Some(from)) };
        trial.set_limits(own, min, max)?;
        let sum: Sum = trial.terms(own).map(|(variable, factor)| factor * variable).sum();
        trial.add_goal(sense, sum)?;
        Ok(self.solve(&trial)?.filter(|best| best.status == Status::Optimal).map(|best| best.goals[0]))
    }

    fn remedies(&mut self, conflict: &[Row]) -> Result<Vec<Remedy>, Error> {
        let mut remedies = Vec::new();
        for &row in conflict.iter().step_by(conflict.len().div_ceil(MOST_REMEDIES).max(1)) {
            let (min, max) = self.model.limits(row);
            for (limit, sense) in [(min, Sense::Maximize), (max, Sense::Minimize)] {
                if let Some(limit) = limit.filter(|_| !self.is_spent() && (max.is_none() || min <= max))
                    && let Some(moved) = self.nearest(conflict, row, limit, sense)?
                {
                    let is_enough = conflict.len() == self.model.row_count();
                    remedies.push(Remedy { row, limit, moved, is_enough });
                }
            }
        }
        remedies.sort_by_key(Remedy::order);
        let all = collected((0..self.model.row_count()).map(Row::from_index))?;
        for remedy in remedies.iter_mut().filter(|remedy| !remedy.is_enough).take(MOST_CONFIRMED) {
            let sense = if remedy.moved > remedy.limit { Sense::Minimize } else { Sense::Maximize };
            if !self.is_spent()
                && self.model.term_count() < self.effort
                && let Some(moved) = self.nearest(&all, remedy.row, remedy.moved, sense)?
            {
                (remedy.moved, remedy.is_enough) = (moved, true);
            }
        }
        remedies.sort_by_key(Remedy::order);
        Ok(remedies)
    }
}

impl Model {
    /// Narrows the conflict of a solution that has no legal values, and adds its remedies.
    pub(crate) fn explain_conflict(&self, solution: &mut Solution, run: &Run) -> Result<(), Error> {
        let is_proved = solution.certificate.is_proof();
        let rows = match is_proved {
            true => std::mem::take(&mut solution.conflict),
            false => collected((0..self.row_count()).map(Row::from_index))?,
        };
        let mut run = run.explaining();
        run.watch = run.search_watch();
        let effort = if is_proved { PROOF_EFFORT } else { SEARCH_EFFORT };
        let mut trials = Trials { model: self, run, effort };
        // Each row that stays takes a trial, and a proof has few to spare.
        let terms: usize = rows.iter().map(|&row| self.terms(row).len()).sum();
        if is_proved && rows.len().saturating_mul(terms) > 2 * effort {
            trials.effort = 0;
        }
        (solution.conflict, solution.is_conflict_minimal) = trials.minimise(rows)?;
        trials.effort = effort;
        solution.remedies = trials.remedies(&solution.conflict)?;
        Ok(())
    }
}
