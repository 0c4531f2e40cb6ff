//! A model as it is stated: variables, rows and goals.

use std::ops::{Bound, RangeBounds};
use std::sync::LazyLock;

use base::memory::{MAX_ITEMS, push};
use base::{Column, Lists, Number, Numbers};

use crate::interval::{Interval, fitting, plus, times};
use crate::intervals::Intervals;
use crate::{Error, Objective, Row, Sum, Variable};

/// What values a variable takes between its bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Whole numbers.
    Integer,
    /// Any. The model must then be a flow.
    Real,
}

/// Whether a goal seeks the most or the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// The most.
    Maximize,
    /// The least.
    Minimize,
}

impl Sense {
    pub(crate) fn sign(self) -> i128 {
        if self == Sense::Maximize { 1 } else { -1 }
    }
}

/// Variables, linear rows, and goals in order. Each goal is sought among the optima of the goals before it.
///
/// A model holds no names. Keep your own by [`Variable::index`] and [`Row::index`].
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub(crate) domains: Vec<Domain>,
    pub(crate) bounds: Ranges,
    pub(crate) matrix: Matrix,
    pub(crate) limits: Ranges,
    pub(crate) goals: Vec<Goal>,
    pub(crate) shown: Option<usize>,
    /// The first failure of a call that returns no `Result`. Solving reports it.
    pub(crate) failure: Option<Error>,
}

/// Sums of variables. Each is kept in whole numbers, by moving its decimal point.
#[derive(Clone, Debug, Default)]
pub(crate) struct Matrix {
    /// The variables of a row are in order, and none is there twice.
    pub(crate) rows: Lists<u32>,
    /// None is 0.
    pub(crate) coefficients: Column,
    pub(crate) decimals: Column,
}

impl Matrix {
    #[inline]
    pub(crate) fn terms(&self, row: usize) -> impl ExactSizeIterator<Item = (usize, i128)> + Clone + '_ {
        let terms = self.rows[row].iter().zip(self.rows.span(row));
        terms.map(|(&variable, entry)| (variable as usize, self.coefficients.get(entry)))
    }

    #[inline]
    pub(crate) fn push_whole(
        &mut self,
        terms: impl Iterator<Item = (usize, i128)> + Clone,
        decimals: u32,
    ) -> Result<(), Error> {
        self.rows.push(terms.clone().map(|(variable, _)| variable as u32))?;
        self.coefficients.extend(terms.map(|(_, coefficient)| coefficient))?;
        Ok(self.decimals.push(decimals.into())?)
    }

    /// Adds a row with at least so many decimal places, and returns how many it has.
    fn push(&mut self, terms: &[(Variable, Number)], variables: usize, decimals: u32) -> Result<u32, Error> {
        if !terms.is_sorted_by(|a, b| a.0 < b.0) {
            let mut sorted = terms.to_vec();
            sorted.sort_unstable_by_key(|term| term.0);
            let add_up = |repeats: &[(Variable, Number)]| {
                let total = repeats.iter().try_fold(Number::ZERO, |total, term| total.checked_add(term.1));
                Ok((repeats[0].0, total.ok_or(Error::Overflow)?))
            };
            let merged: Result<Vec<_>, Error> = sorted.chunk_by(|a, b| a.0 == b.0).map(add_up).collect();
            return self.push(&merged?, variables, decimals);
        }
        terms.last().map_or(Ok(0), |term| known(term.0.index(), variables, "variable"))?;
        let decimals = terms.iter().map(|term| term.1.decimals()).fold(decimals, u32::max);
        terms.iter().try_for_each(|term| fitting(term.1.in_units(decimals)).map(drop))?;
        let whole = terms.iter().map(|term| (term.0.index(), term.1.in_units(decimals).unwrap_or(0)));
        self.push_whole(whole.filter(|term| term.1 != 0), decimals)?;
        Ok(decimals)
    }
}

/// Intervals with decimal ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ranges {
    pub(crate) units: Intervals,
    pub(crate) decimals: Column,
}

/// The lower and the upper end of a range. `None` is infinity.
pub type Ends = (Option<Number>, Option<Number>);

impl Ranges {
    #[inline]
    fn whole((lower, upper): Ends) -> Result<(Interval, i128), Error> {
        let decimals = lower.map_or(0, Number::decimals).max(upper.map_or(0, Number::decimals));
        let units = |end: Option<Number>| end.map(|end| fitting(end.in_units(decimals))).transpose();
        Ok((Interval { lower: units(lower)?, upper: units(upper)? }, decimals.into()))
    }

    #[inline]
    pub(crate) fn push(&mut self, (units, decimals): (Interval, i128)) -> Result<(), Error> {
        self.units.push(units)?;
        Ok(self.decimals.push(decimals)?)
    }

    fn set(&mut self, item: usize, ends: Ends, what: &str) -> Result<(), Error> {
        let (units, decimals) = Ranges::whole(ends)?;
        self.units.set(known(item, self.units.len(), what)?, units)?;
        Ok(self.decimals.set(item, decimals)?)
    }

    #[inline]
    fn get(&self, item: usize) -> Ends {
        let Interval { lower, upper } = self.units.get(item);
        let number = |units| Number::new(units, self.decimals.get(item) as u32);
        (lower.map(number), upper.map(number))
    }
}

/// A goal, turned so that more is better, in units of its last decimal place.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub(crate) sense: Sense,
    pub(crate) decimals: u32,
    pub(crate) constant: i128,
    /// Variables that came after the goal have no entry.
    pub(crate) gains: Column,
    /// If it is given, the goal is instead that the worst variable which is not 0 be as good as it can.
    pub(crate) badness: Option<Column>,
    /// Square `k` costs `weight * (sum + shift)²`, where `sum` is row `k` of `squared`.
    pub(crate) squares: Vec<Square>,
    pub(crate) squared: Matrix,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Square {
    pub(crate) weight: i128,
    pub(crate) shift: i128,
}

/// What a model without goals seeks.
pub(crate) static NO_GOAL: LazyLock<Goal> = LazyLock::new(|| {
    let (gains, squares, squared) = Default::default();
    Goal { sense: Sense::Maximize, decimals: 0, constant: 0, gains, badness: None, squares, squared }
});

impl Goal {
    /// The variable comes after all that have a gain so far.
    pub(crate) fn set_gain(&mut self, variable: usize, gain: i128) -> Result<(), Error> {
        (self.gains.len()..variable).try_for_each(|_| self.gains.push(0))?;
        Ok(self.gains.push(fitting(Some(gain))?)?)
    }

    #[inline]
    pub(crate) fn gain(&self, variable: usize) -> i128 {
        if variable < self.gains.len() { self.gains.get(variable) } else { 0 }
    }

    /// The linear part's gain.
    pub(crate) fn total(&self, values: &Numbers) -> Result<i128, Error> {
        self.gains().try_fold(0, |total, (variable, gain)| plus(total, times(gain, values.get(variable))?))
    }

    pub(crate) fn gains(&self) -> impl Iterator<Item = (usize, i128)> + '_ {
        self.gains.nonzero()
    }
}

impl Model {
    /// A model with nothing in it.
    pub fn new() -> Model {
        Model::default()
    }

    /// Adds a variable that is 0 or 1.
    pub fn binary(&mut self) -> Variable {
        self.integer(0..=1)
    }

    /// Adds a whole-numbered variable. Either end of the range may be missing.
    pub fn integer(&mut self, range: impl RangeBounds<i128>) -> Variable {
        let whole = |end: Bound<&i128>, inward| match end {
            Bound::Included(&end) => Some(end.into()),
            Bound::Excluded(end) => Some(end.saturating_add(inward).into()),
            Bound::Unbounded => None,
        };
        let added =
            self.add_variable(Domain::Integer, whole(range.start_bound(), 1), whole(range.end_bound(), -1));
        self.deferring(added)
    }

    /// Adds a real variable. The range includes its ends, and either may be missing.
    pub fn real(&mut self, range: impl RangeBounds<i128>) -> Variable {
        let added = closed(range).and_then(|(lower, upper)| self.add_variable(Domain::Real, lower, upper));
        self.deferring(added)
    }

    fn deferring(&mut self, added: Result<Variable, Error>) -> Variable {
        added.unwrap_or_else(|error| {
            self.failure.get_or_insert(error);
            Variable::from_index(usize::MAX)
        })
    }

    /// Adds a variable whose bounds may be decimals. `None` is infinity.
    pub fn add_variable(
        &mut self,
        domain: Domain,
        lower: Option<Number>,
        upper: Option<Number>,
    ) -> Result<Variable, Error> {
        if self.domains.len() == MAX_ITEMS {
            return Err(Error::TooLarge);
        }
        self.bounds.push(Ranges::whole((lower, upper))?)?;
        push(&mut self.domains, domain)?;
        Ok(Variable::from_index(self.domains.len() - 1))
    }

    /// Keeps a sum within a range, such as `..=40`, `3..` or `1..=1`.
    pub fn constrain(&mut self, sum: impl Into<Sum>, range: impl RangeBounds<i128>) -> Result<Row, Error> {
        let (terms, constant) = sum.into().exact()?;
        let (min, max) = closed(range)?;
        let moved = |end: Option<Number>| end.map(|end| end.checked_sub(constant).ok_or(Error::Overflow));
        self.add_row(&terms, moved(min).transpose()?, moved(max).transpose()?)
    }

    /// Keeps a sum between limits that may be decimals. A variable that is there twice is added up.
    pub fn add_row(
        &mut self,
        terms: &[(Variable, Number)],
        min: Option<Number>,
        max: Option<Number>,
    ) -> Result<Row, Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let limits = Ranges::whole((min, max))?;
        self.matrix.push(terms, self.domains.len(), 0)?;
        self.limits.push(limits)?;
        Ok(Row::from_index(self.row_count() - 1))
    }

    /// Seeks the most of this, among the optima so far.
    pub fn maximize(&mut self, objective: impl Into<Objective>) -> Result<(), Error> {
        self.add_goal(Sense::Maximize, objective)
    }

    /// Seeks the least of this, among the optima so far.
    pub fn minimize(&mut self, objective: impl Into<Objective>) -> Result<(), Error> {
        self.add_goal(Sense::Minimize, objective)
    }

    /// Adds a goal after those so far.
    ///
    /// For a bottleneck, keep a variable above each of several sums and minimise it, or the reverse.
    pub fn add_goal(&mut self, sense: Sense, objective: impl Into<Objective>) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let Objective { linear, squares } = objective.into();
        let (terms, constant) = linear.exact()?;
        let mut goal = Goal { sense, ..NO_GOAL.clone() };
        let mut weights = Vec::new();
        for (weight, sum) in squares.into_iter().filter(|square| square.0 != Number::ZERO) {
            if weight.units().signum() == sense.sign() {
                return Err(Error::invalid(
                    "a square is rewarded, so the goal is not convex",
                    "minimize squares, or subtract them from what is maximized",
                ));
            }
            let (terms, shift) = sum.exact()?;
            let decimals = goal.squared.push(&terms, self.domains.len(), shift.decimals())?;
            let weight = weight.checked_mul(Number::new(1, 2 * decimals)).ok_or(Error::Overflow)?;
            weights.push((weight, fitting(shift.in_units(decimals))?));
        }
        let numbers = terms.iter().map(|term| term.1).chain(weights.iter().map(|square| square.0));
        goal.decimals = numbers.map(Number::decimals).fold(constant.decimals(), u32::max);
        let gain = |number: Number| Ok::<_, Error>(sense.sign() * fitting(number.in_units(goal.decimals))?);
        goal.constant = gain(constant)?;
        for (weight, shift) in weights {
            goal.squares.push(Square { weight: -gain(weight)?, shift });
        }
        goal.gains = Column::same(self.domains.len(), 0);
        for (variable, coefficient) in terms {
            let variable = known(variable.index(), self.domains.len(), "variable")?;
            goal.gains.set(variable, fitting(Some(goal.gains.get(variable) + gain(coefficient)?))?)?;
        }
        self.goals.push(goal);
        Ok(())
    }

    /// Lets only the first so many variables tell one optimum from another.
    pub fn show(&mut self, count: usize) {
        self.shown = Some(count);
    }

    /// Replaces the bounds of a variable.
    pub fn set_bounds(
        &mut self,
        variable: Variable,
        lower: Option<Number>,
        upper: Option<Number>,
    ) -> Result<(), Error> {
        self.bounds.set(variable.index(), (lower, upper), "variable")
    }

    /// Replaces the limits of a row.
    pub fn set_limits(&mut self, row: Row, min: Option<Number>, max: Option<Number>) -> Result<(), Error> {
        self.limits.set(row.index(), (min, max), "row")
    }

    /// Makes a variable an integer, or a real.
    pub fn set_domain(&mut self, variable: Variable, domain: Domain) -> Result<(), Error> {
        let variable = known(variable.index(), self.domains.len(), "variable")?;
        self.domains[variable] = domain;
        Ok(())
    }

    /// Removes all goals.
    pub fn clear_goals(&mut self) {
        self.goals.clear();
    }

    /// The number of variables.
    pub fn variable_count(&self) -> usize {
        self.domains.len()
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.matrix.rows.len()
    }

    /// The number of terms in all rows.
    pub fn term_count(&self) -> usize {
        self.matrix.coefficients.len()
    }

    /// The number of goals.
    pub fn goal_count(&self) -> usize {
        self.goals.len()
    }

    /// Whether a variable is an integer. Like the readers below, it panics on one that the model lacks.
    pub fn domain(&self, variable: Variable) -> Domain {
        self.domains[variable.index()]
    }

    /// The bounds of a variable.
    pub fn bounds(&self, variable: Variable) -> Ends {
        self.bounds.get(variable.index())
    }

    /// The terms of a row, in the order of their variables.
    pub fn terms(&self, row: Row) -> impl ExactSizeIterator<Item = (Variable, Number)> + Clone + '_ {
        let decimals = self.matrix.decimals.get(row.index()) as u32;
        let terms = self.matrix.terms(row.index());
        terms.map(move |(variable, units)| (Variable::from_index(variable), Number::new(units, decimals)))
    }

    /// The limits of a row.
    pub fn limits(&self, row: Row) -> Ends {
        self.limits.get(row.index())
    }

    /// Whether a goal seeks the most or the least.
    pub fn sense(&self, goal: usize) -> Sense {
        self.goals[goal].sense
    }

    /// The decimal places of a goal, in whose units its prices are. 0 for a goal that there is not.
    pub fn goal_decimals(&self, goal: usize) -> u32 {
        self.goals.get(goal).map_or(0, |goal| goal.decimals)
    }

    pub(crate) fn shown_count(&self) -> usize {
        self.shown.unwrap_or(usize::MAX).min(self.domains.len())
    }
}

fn closed(range: impl RangeBounds<i128>) -> Result<Ends, Error> {
    let end = |end: Bound<&i128>| match end {
        Bound::Included(&end) => Ok(Some(end.into())),
        Bound::Excluded(_) => Err(Error::invalid("a range leaves out its end", "write it with `..=`")),
        Bound::Unbounded => Ok(None),
    };
    Ok((end(range.start_bound())?, end(range.end_bound())?))
}

fn known(index: usize, count: usize, what: &str) -> Result<usize, Error> {
    if index < count {
        return Ok(index);
    }
    Err(Error::invalid(format!("the model has no {what} {index}"), "use only what this model gave you"))
}
