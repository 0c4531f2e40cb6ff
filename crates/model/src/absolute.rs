//! Absolute values as people write them: a variable `t` with a cost, and the two rows `t >= s + a` and `t >= -s + b`.
//!
//! Those two rows spoil any flow. But `t` is at its least in every optimum, which is `(a + b) / 2` plus the distance
//! of `s` from `(b - a) / 2`. So one row can measure that distance, with a variable for each side: two parallel arcs.

use base::memory::filled;
use base::{Lists, Number};

use crate::run::Run;
use crate::{Domain, Error, Model, Options, Row, Solution, Sum, Values, Variable};

struct Absolute {
    variable: Variable,
    /// `s`, and the value of it at which `t` is least.
    sum: Vec<(Variable, Number)>,
    centre: Number,
    least: Number,
}

/// A model with the same optima and the same rows, in which each such `t` leaves out the distance below the centre.
/// Those distances are further variables.
pub(crate) struct Folded {
    pub(crate) model: Model,
    absolutes: Vec<Absolute>,
}

fn exact<T>(number: Option<T>) -> Result<T, Error> {
    number.ok_or(Error::Overflow)
}

/// A row as `variable >= sum + constant`, if it says no more than that.
fn floor(model: &Model, row: Row, variable: Variable) -> Option<(Vec<(Variable, Number)>, Number)> {
    let own = model.terms(row).find(|term| term.0 == variable)?.1;
    let constant = match model.limits(row) {
        (Some(min), None) if own == Number::ONE => min,
        (None, Some(max)) if own == (-1).into() => max.checked_neg()?,
        _ => return None,
    };
    let moved = |(other, factor): (Variable, Number)| Some((other, factor.checked_mul(own)?.checked_neg()?));
    Some((model.terms(row).filter(|term| term.0 != variable).map(moved).collect::<Option<_>>()?, constant))
}

fn absolute(model: &Model, variable: Variable, rows: [Row; 2]) -> Option<Absolute> {
    let [(sum, a), (mirrored, b)] = [floor(model, rows[0], variable)?, floor(model, rows[1], variable)?];
    let is_mirrored = sum
        .iter()
        .map(|term| (term.0, term.1.checked_neg()))
        .eq(mirrored.iter().map(|term| (term.0, Some(term.1))));
    let half = |number: Number| number.checked_mul(Number::new(5, 1));
    let (centre, least) = (half(b.checked_sub(a)?)?, half(a.checked_add(b)?)?);
    let own = Absolute { variable, sum, centre, least };
    // The distance must suit the variable's domain, and draw no integer to a fraction.
    let is_all_real = own.sum.iter().all(|term| model.domain(term.0) == Domain::Real);
    let fits = match model.domain(variable) {
        Domain::Integer => own.is_whole(model) && least.decimals() == 0,
        Domain::Real => is_all_real || centre.decimals() == 0,
    };
    (is_mirrored && !own.sum.is_empty() && fits && model.bounds(variable).0 <= Some(least)).then_some(own)
}

impl Absolute {
    fn is_whole(&self, model: &Model) -> bool {
        let is_whole =
            |term: &(Variable, Number)| model.domain(term.0) == Domain::Integer && term.1.decimals() == 0;
        self.centre.decimals() == 0 && self.sum.iter().all(is_whole)
    }
}

impl Folded {
    /// `None` if the model has no such variable.
    pub(crate) fn of(model: &Model) -> Result<Option<Folded>, Error> {
        let rows = &model.matrix.rows;
        let one_sided = || (0..rows.len()).filter(|&row| model.limits.units.get(row).width().is_none());
        let mut degrees = filled(model.variable_count(), 0u8)?;
        rows.entries()
            .iter()
            .for_each(|&variable| degrees[variable as usize] = degrees[variable as usize].saturating_add(1));
        model
            .goals
            .iter()
            .flat_map(|goal| goal.squared.rows.entries())
            .for_each(|&squared| degrees[squared as usize] = 0);
        let is_cost = |variable: usize| {
            model
                .goals
                .iter()
                .map(|goal| goal.gain(variable))
                .find(|&gain| gain != 0)
                .is_some_and(|gain| gain < 0)
        };
        (0..degrees.len())
            .for_each(|variable| degrees[variable] *= u8::from(degrees[variable] == 2 && is_cost(variable)));
        if !degrees.contains(&2) {
            return Ok(None);
        }
        let memberships = || {
            one_sided().flat_map(|row| rows[row].iter().map(move |&variable| (variable as usize, row as u32)))
        };
        let rows_of =
            Lists::gather(degrees.len(), || memberships().filter(|&(variable, _)| degrees[variable] == 2))?;

        let mut folded: Option<Folded> = None;
        let mut is_taken = filled(rows.len(), false)?;
        let mut rewritten = Vec::new();
        for (variable, pair) in rows_of.iter().enumerate() {
            let &[first, second] = pair else { continue };
            let pair = [first, second].map(|row| Row::from_index(row as usize));
            let is_alike = rows[first as usize].len() == rows[second as usize].len()
                && rows[first as usize] == rows[second as usize];
            if !is_alike || is_taken[first as usize] {
                continue;
            }
            let Some(own) = absolute(model, Variable::from_index(variable), pair) else { continue };
            (is_taken[first as usize], is_taken[second as usize]) = (true, true);
            let folded = folded.get_or_insert_with(|| Folded { model: model.clone(), absolutes: Vec::new() });
            rewritten.push((pair[0], Some(folded.add(own)?)));
            rewritten.push((pair[1], None));
        }
        let Some(mut folded) = folded else { return Ok(None) };

        // The rows keep their numbers, so that prices and conflicts still name them.
        rewritten.sort_unstable_by_key(|&(row, _)| row);
        let mut rewritten = rewritten.into_iter().peekable();
        (folded.model.matrix, folded.model.limits) = Default::default();
        for row in (0..rows.len()).map(Row::from_index) {
            let (sum, (min, max)): (Sum, _) = match rewritten.next_if(|own| own.0 == row) {
                Some((_, Some((sum, centre)))) => (sum, (Some(centre), Some(centre))),
                Some((_, None)) => Default::default(),
                None => (model.terms(row).collect(), model.limits(row)),
            };
            folded.model.add_row(sum.terms(), min, max)?;
        }
        Ok(Some(folded))
    }

    /// Returns the sum of the row that measures the distance, and what it must come to.
    fn add(&mut self, own: Absolute) -> Result<(Sum, Number), Error> {
        let model = &mut self.model;
        let domain =
            if own.is_whole(model) && own.least.decimals() == 0 { Domain::Integer } else { Domain::Real };
        let reach =
            model.bounds(own.variable).1.map(|upper| exact(upper.checked_sub(own.least))).transpose()?;
        let below = model.add_variable(domain, Some(Number::ZERO), reach)?;
        model.set_bounds(own.variable, Some(own.least), model.bounds(own.variable).1)?;
        model.set_domain(own.variable, domain)?;
        for goal in &mut model.goals {
            goal.set_gain(below.index(), goal.gain(own.variable.index()))?;
        }
        let sum = Sum::from_iter(own.sum.iter().copied()) - own.variable + below;
        let centre = exact(own.centre.checked_sub(own.least))?;
        self.absolutes.push(own);
        Ok((sum, centre))
    }

    fn own_count(&self) -> usize {
        self.model.variable_count() - self.absolutes.len()
    }

    /// Each variable's distance below its centre.
    fn pairs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.absolutes.iter().map(|own| own.variable.index()).zip(self.own_count()..)
    }

    /// Values of the model as it was stated, in which each such variable is at its least.
    fn unfold(&self, values: &Values) -> Result<Values, Error> {
        let mut numbers =
            Vec::from_iter((0..self.own_count()).map(|variable| values.get(Variable::from_index(variable))));
        for own in &self.absolutes {
            let offset = own.offset(values)?;
            numbers[own.variable.index()] =
                exact(own.least.checked_add(offset.max(exact(offset.checked_neg())?)))?;
        }
        Values::new(&numbers)
    }

    /// The solution of the model as it was stated, or `None` if that must be solved itself to tell its optima apart.
    pub(crate) fn solve(
        &self,
        stated: &Model,
        options: &Options,
        run: &mut Run,
    ) -> Result<Option<Solution>, Error> {
        let lists = options.explain || options.optima > 0;
        let mut model = std::borrow::Cow::Borrowed(&self.model);
        if lists && stated.shown_count() < stated.variable_count() {
            return Ok(None);
        } else if lists {
            model.to_mut().shown = None;
        }
        let mut solution = model.solve_unchecked(options, run)?;
        for values in solution.values.iter_mut().chain(&mut solution.others) {
            *values = self.unfold(values)?;
        }
        solution.goals = solution.values.as_ref().map_or(Ok(Vec::new()), |values| stated.evaluate(values))?;
        if let Some(fixed) = &mut solution.fixed {
            // The optima of a flow are convex, so none has the same distance on the other side. Those of a search may.
            if !solution.reduction.is_flow() && self.pairs().any(|(own, below)| !fixed[own] && !fixed[below])
            {
                return Ok(None);
            }
            self.pairs().for_each(|(own, below)| fixed[own] &= fixed[below]);
            fixed.truncate(self.own_count());
        }
        Ok(Some(solution))
    }

    /// The other way. A variable above its least is that much further from its centre both ways.
    pub(crate) fn fold(&self, values: &Values) -> Result<Values, Error> {
        let mut numbers =
            Vec::from_iter((0..values.len()).map(|variable| values.get(Variable::from_index(variable))));
        for own in &self.absolutes {
            let (offset, total) =
                (own.offset(values)?, exact(values.get(own.variable).checked_sub(own.least))?);
            let above =
                exact(total.checked_add(offset).and_then(|twice| twice.checked_mul(Number::new(5, 1))))?;
            numbers[own.variable.index()] = exact(own.least.checked_add(above))?;
            numbers.push(exact(above.checked_sub(offset))?);
        }
        Values::new(&numbers)
    }
}

impl Absolute {
    /// How far the sum is above its centre.
    fn offset(&self, values: &Values) -> Result<Number, Error> {
        let add = |total: Number, &(variable, factor): &(Variable, Number)| {
            total.checked_add(factor.checked_mul(values.get(variable))?)
        };
        exact(self.sum.iter().try_fold(exact(self.centre.checked_neg())?, add))
    }
}
